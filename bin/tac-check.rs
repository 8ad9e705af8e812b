fn main() -> std::process::ExitCode {
    tac_check::main()
}
