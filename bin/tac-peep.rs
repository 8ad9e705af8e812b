fn main() -> std::process::ExitCode {
    tac_peep::main()
}
