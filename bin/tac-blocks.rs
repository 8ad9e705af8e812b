fn main() -> std::process::ExitCode {
    tac_blocks::main()
}
