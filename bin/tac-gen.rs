fn main() -> std::process::ExitCode {
    tac_gen::main()
}
