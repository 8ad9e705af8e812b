fn main() -> std::process::ExitCode {
    tac_dot::main()
}
