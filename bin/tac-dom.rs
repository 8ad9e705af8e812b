fn main() -> std::process::ExitCode {
    tac_dom::main()
}
