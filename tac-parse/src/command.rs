//! The `tac-parse` command.

use std::path::PathBuf;

use tac_command::Host;
use tac_ir::{Fault, Mode, Notation};

use crate::lexicon::Alias;
use crate::readers;
use crate::render::render;
use crate::settings::Settings;

/// Read three-address code, in any notation, into the JSON that the other tools take
#[derive(clap::Parser)]
#[command(name = "tac-parse", version, after_help = EXAMPLES)]
pub struct Options {
    /// The listing to read [default: stdin]
    file: Option<PathBuf>,
    /// Its notation [default: recognised from the content]
    #[arg(long, value_name = "NOTATION", value_parser = readers::notation_parser())]
    from: Option<Notation>,
    /// How to pass the parameters that state no mode
    #[arg(long, value_name = "value|ref|name", default_value = "value", value_parser = tac_command::mode_parser(), hide_possible_values = true)]
    passing: Mode,
    /// Read WORD as this keyword or operator, as in salta=goto (repeatable)
    #[arg(long, value_name = "WORD=KEYWORD")]
    alias: Vec<Alias>,
    #[command(flatten)]
    assume: tac_command::Assume,
}

const EXAMPLES: &str = "Examples:
  echo 'x = (a + b) * (a + b)' | tac-parse | tac-print
  tac-parse f.tac | tac-opt --pass cse | tac-dot | dot -Tsvg > f.svg
  tac-parse --passing name f.tac | tac-run";

/// The `tac-parse` command.
pub fn run(options: Options, host: &mut Host) -> Result<(), Fault> {
    let text = host.read_text(options.file.as_deref())?;
    let name = match &options.file {
        Some(path) if path != "-" => path.display().to_string(),
        _ => "stdin".into(),
    };
    let settings = Settings {
        from: options.from,
        passing: options.passing,
        aliases: options.alias,
    };
    let reading = readers::read(&text, &settings);
    let messages = render(&reading, &name, host.terminal.colours_messages);
    host.say(&messages);
    let Some(mut program) = reading.program else {
        return Err(Fault::Reported(1));
    };
    options.assume.apply(&mut program, host)?;
    host.write_program(program)
}
