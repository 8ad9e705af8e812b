use tac_tools as _;

fn main() -> std::process::ExitCode {
    tac_opt::main()
}
