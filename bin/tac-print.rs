fn main() -> std::process::ExitCode {
    tac_print::main()
}
