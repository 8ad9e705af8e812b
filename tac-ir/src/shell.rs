//! The shell that every filter runs in: its input, the assumptions, its output, messages and exit status.

use std::io::{self, BufWriter, ErrorKind, IsTerminal, Read, StdoutLock, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use crate::{Fault, Layout, Name, Program, check_live_names, json, manual};

/// The most bytes that a tool reads.
const INPUT_LIMIT: u64 = 2 << 30;

/// A tool's stdout.
pub type Output = BufWriter<StdoutLock<'static>>;

/// Runs a tool: parses its command line, lends it stdout, and turns its result into a message and an exit status.
pub fn run<Options: clap::Parser>(tool: impl FnOnce(Options, &mut Output) -> Result<(), Fault>) -> ExitCode {
    let mut command = manual::add_flags(Options::command());
    let mut matches = command.get_matches_mut();
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    let result = match manual::requested(&matches, &mut command) {
        Some(text) => text.and_then(|text| out.write_all(&text)).map_err(Fault::from),
        None => tool(Options::from_arg_matches_mut(&mut matches).unwrap_or_else(|error| error.exit()), &mut out),
    };
    let fault = match result.and(out.flush().map_err(Fault::from)) {
        Ok(()) => return ExitCode::SUCCESS,
        Err(Fault::Output(error)) if error.kind() == ErrorKind::BrokenPipe => return ExitCode::SUCCESS,
        Err(Fault::Reported(status)) => return status.into(),
        Err(fault) => fault,
    };
    // Nobody is left to tell if stderr is closed.
    let _ = writeln!(io::stderr(), "{}: {fault}", command.get_name());
    if matches!(fault, Fault::Usage(_)) { 2 } else { 1 }.into()
}

/// Writes a filter's result as JSON.
pub fn emit(program: Program, out: &mut Output) -> Result<(), Fault> {
    json::write(&program, out)?;
    // The process is about to end, and freeing a million statements one by one takes time.
    std::mem::forget(program);
    Ok(())
}

/// The text of a file, or of stdin if there is none or it is `-`. It is UTF-8, unless a byte-order mark says UTF-16.
pub fn read_text(file: Option<&Path>) -> Result<String, Fault> {
    let file = file.filter(|path| path.as_os_str() != "-");
    let name = file.map_or("stdin".into(), |path| path.display().to_string());
    if file.is_none() && io::stdin().is_terminal() {
        let _ = writeln!(io::stderr(), "reading from the terminal: end with Ctrl-D, or name a file (see --help)");
    }
    let too_large = || Fault::Input(format!("{name} is too large: the limit is {} GiB", INPUT_LIMIT >> 30));
    // A file is refused by its size, unread. A pipe has none.
    if std::fs::metadata(file.unwrap_or(Path::new("/dev/stdin"))).is_ok_and(|known| known.len() >= INPUT_LIMIT) {
        return Err(too_large());
    }
    let mut bytes = Vec::new();
    match file {
        Some(path) => std::fs::File::open(path).and_then(|file| file.take(INPUT_LIMIT).read_to_end(&mut bytes)),
        None => io::stdin().take(INPUT_LIMIT).read_to_end(&mut bytes),
    }
    .map_err(|error| Fault::Input(format!("cannot read {name}: {error}")))?;
    if bytes.len() as u64 == INPUT_LIMIT {
        return Err(too_large());
    }
    let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
    if let Some(bad) = text.find(if malformed { char::REPLACEMENT_CHARACTER } else { '\0' }) {
        let line = text[..bad].matches('\n').count() as u32 + 1;
        return Err(Fault::at(line, format!("{name} is not text in UTF-8: if it is a listing, save it as UTF-8")));
    }
    Ok(text.into_owned())
}

/// Reads the IR from a file or stdin, with a hint if something else is there.
pub fn read_program(file: Option<&Path>) -> Result<Program, Fault> {
    let text = read_text(file)?;
    let hint = match text.trim_start().chars().next() {
        Some('{') => return json::read(&text),
        Some(_) => "the input is not the JSON IR: if it is a listing, pipe it through tac-parse first",
        None => "the input is empty: did the command before this one fail?",
    };
    Err(Fault::Input(hint.into()))
}

/// The input of a filter.
#[derive(Debug, clap::Args)]
pub struct Input {
    /// The IR to read, as tac-parse writes it [default: stdin]
    pub file: Option<PathBuf>,
    #[allow(missing_docs)]
    #[command(flatten)]
    pub assume: Assume,
}

impl Input {
    /// Reads the program, and adds the command line's assumptions to it.
    pub fn load(&self) -> Result<Program, Fault> {
        let mut program = read_program(self.file.as_deref())?;
        self.assume.apply(&mut program)?;
        Ok(program)
    }
}

/// The assumptions that every tool accepts.
#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Assumptions (they travel in the IR)")]
pub struct Assume {
    /// The names whose final values matter, in place of the default for a fragment
    #[arg(long, value_name = "a,b", value_delimiter = ',')]
    live_out: Option<Vec<String>>,
    /// Integers never wrap
    #[arg(long)]
    no_overflow: bool,
    /// Floats behave as reals
    #[arg(long)]
    fast_math: bool,
    /// Undefined procedures, S1 and dots touch only what they are given
    #[arg(long)]
    isolated_calls: bool,
    /// How arrays lie in memory [default: row]
    #[arg(long, value_name = "row|column", hide_possible_values = true)]
    layout: Option<Layout>,
}

impl Assume {
    /// Adds these assumptions to those that the program carries.
    pub fn apply(&self, program: &mut Program) -> Result<(), Fault> {
        if let Some(names) = &self.live_out {
            let names = names.iter().map(|name| Name::from(name.trim())).filter(|name| !name.is_empty());
            let names: std::collections::BTreeSet<_> = names.collect();
            let header = &program.header;
            if !header.main_is_global() && !names.is_empty() {
                return Err(Fault::Usage("--live-out does not apply: in Bril and nju only the output counts".into()));
            }
            match check_live_names(&names, program.top_level_names().chain(&header.live_out)) {
                Some(problem) if problem.is_error() => return Err(Fault::Usage(format!("--live-out: {problem}"))),
                Some(problem) => _ = writeln!(io::stderr(), "warning: --live-out: {problem}"),
                None => {}
            }
            (program.header.live_out, program.header.live_out_given) = (names, true);
        }
        let assume = &mut program.header.assume;
        assume.no_overflow |= self.no_overflow;
        assume.fast_math |= self.fast_math;
        assume.isolated_calls |= self.isolated_calls;
        assume.layout = self.layout.unwrap_or(assume.layout);
        Ok(())
    }
}
