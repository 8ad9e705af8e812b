use tac_tools as _;

fn main() -> std::process::ExitCode {
    tac_peep::main(tac_opt::PEEPHOLE_GUIDE)
}
