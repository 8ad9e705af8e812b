fn main() -> std::process::ExitCode {
    tac_parse::main()
}
