//! The `tac-check` command.

use std::io::{self, ErrorKind, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::CommandFactory;
use tac_ir::{Fault, Program, shell};

use crate::{Effort, Progress, Verdict, check};

/// Tell whether two programs mean the same: proved, no difference found, different, or no verdict
#[derive(clap::Parser)]
#[command(name = "tac-check", version, after_help = EXAMPLES)]
struct Options {
    /// The original's IR, as tac-parse writes it, or - for stdin. Its live names and assumptions are the ones that count
    before: PathBuf,
    /// The IR that is to mean the same, or - for stdin
    after: PathBuf,
    /// Give the verdict and its grounds as one line of JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    effort: Effort,
    #[command(flatten)]
    assume: shell::Assume,
}

const EXAMPLES: &str = "Exit status:
  0 proved or no difference found, 1 different, 2 no verdict or trouble

Examples:
  tac-check <(tac-parse before.tac) <(tac-parse after.tac)
  tac-parse f.tac | tac-opt | tac-check <(tac-parse f.tac) -
  tac-check --json --no-overflow before.json after.json | jq -r .verdict";

/// The `tac-check` command.
pub fn main() -> ExitCode {
    // As with `diff`, status 1 means "different", so any other fault has to be 2.
    shell::run(|options, out| match run(options, out) {
        Ok(Verdict::Different) => Err(Fault::Reported(1)),
        Ok(Verdict::NoVerdict) => Err(Fault::Reported(2)),
        Ok(Verdict::Proved | Verdict::NoDifferenceFound) => Ok(()),
        Err(fault) => Err(Fault::Usage(fault.to_string())),
    })
}

/// The command line of `tac-check`.
pub fn command() -> clap::Command {
    Options::command()
}

fn run(options: Options, out: &mut shell::Output) -> Result<Verdict, Fault> {
    if options.before.as_os_str() == "-" && options.after.as_os_str() == "-" {
        return Err(Fault::Usage("only one of BEFORE and AFTER can come from stdin".into()));
    }
    let (mut before, after) = (load("BEFORE", &options.before)?, load("AFTER", &options.after)?);
    options.assume.apply(&mut before)?;
    let report = check(&before, &after, &options.effort, &mut Progress::on_terminal("tac-check"))?;
    let text =
        if options.json { serde_json::to_string(&report).expect("a report is plain data") } else { report.to_string() };
    // Whoever takes the report from a pipe or throws it away still learns why the status is 2.
    if report.verdict() == Verdict::NoVerdict && !io::stdout().is_terminal() {
        let _ = writeln!(io::stderr(), "tac-check: no verdict: {}", report.summary());
    }
    match writeln!(out, "{text}").and_then(|()| out.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(report.verdict()),
    }
}

fn load(side: &str, file: &Path) -> Result<Program, Fault> {
    shell::read_program(Some(file)).map_err(|fault| Fault::Input(format!("{side}: {fault}")))
}
