fn main() -> std::process::ExitCode {
    tac_run::main()
}
