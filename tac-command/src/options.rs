//! The flags that several tools share.

use std::collections::BTreeSet;
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use tac_ir::{Fault, Journal, Layout, Mode, Name, Program, check_live_names};

use crate::Host;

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
    pub fn load(&self, host: &mut Host) -> Result<Program, Fault> {
        let mut program = host.read_program(self.file.as_deref())?;
        self.assume.apply(&mut program, host)?;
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
    #[arg(long, value_name = "row|column", value_parser = layout_parser(), hide_possible_values = true)]
    layout: Option<Layout>,
}

impl Assume {
    /// Adds these assumptions to those that the program carries.
    pub fn apply(&self, program: &mut Program, host: &mut Host) -> Result<(), Fault> {
        if let Some(names) = &self.live_out {
            set_live_names(program, names, host)?;
        }
        let assume = &mut program.header.assume;
        assume.no_overflow |= self.no_overflow;
        assume.fast_math |= self.fast_math;
        assume.isolated_calls |= self.isolated_calls;
        assume.layout = self.layout.unwrap_or(assume.layout);
        Ok(())
    }
}

fn set_live_names(program: &mut Program, names: &[String], host: &mut Host) -> Result<(), Fault> {
    let names: BTreeSet<Name> = names
        .iter()
        .map(|name| Name::from(name.trim()))
        .filter(|name| !name.is_empty())
        .collect();
    if !program.header.meaning().main_is_top_level && !names.is_empty() {
        return Err(Fault::Usage(
            "--live-out does not apply: in Bril and nju only the output counts".into(),
        ));
    }
    let present = program.top_level_names().chain(&program.header.live_out);
    match check_live_names(&names, present) {
        Some(problem) if problem.is_error() => {
            return Err(Fault::Usage(format!("--live-out: {problem}")));
        }
        Some(problem) => host.warn(format!("--live-out: {problem}")),
        None => {}
    }
    program.header.live_out = names;
    program.header.live_out_given = true;
    Ok(())
}

/// The flags that ask a pass for its reasons.
#[derive(Debug, clap::Args)]
pub struct Explain {
    /// Say on stderr what changed and why, and what nearly did
    #[arg(long)]
    pub explain: bool,
    /// Record the program after each pass, for tac-print to show as a worked solution
    #[arg(long)]
    pub steps: bool,
}

impl Explain {
    /// A journal that keeps what these flags ask for.
    pub fn journal(&self) -> Journal {
        Journal::new(self.explain, self.steps)
    }
}

fn layout_parser() -> impl TypedValueParser<Value = Layout> {
    PossibleValuesParser::new(["row", "column"]).map(|word| {
        if word == "row" {
            Layout::Row
        } else {
            Layout::Column
        }
    })
}

/// Reads `value`, `ref` or `name`.
pub fn mode_parser() -> impl TypedValueParser<Value = Mode> {
    PossibleValuesParser::new(["value", "ref", "name"]).map(|word| match word.as_str() {
        "ref" => Mode::Ref,
        "name" => Mode::Name,
        _ => Mode::Value,
    })
}
