fn main() -> std::process::ExitCode {
    tac_opt::main()
}
