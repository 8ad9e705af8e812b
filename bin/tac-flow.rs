fn main() -> std::process::ExitCode {
    tac_flow::main()
}
