//! The `tac-run` command.

use std::io::{self, BufWriter, LineWriter, Write};
use std::path::PathBuf;

use tac_command::Host;
use tac_ir::{Fault, Op, Program, Type};

use crate::datum::Place;
use crate::driver::{Call, declare_memory};
use crate::effects::Effect;
use crate::executable::Executable;
use crate::inputs::{Inputs, Limits};
use crate::outcome::{End, Outcome};
use crate::probes::Probes;
use crate::reader::{Reader, read_value};
use crate::settings;

/// Run a program, and count what it costs
#[derive(clap::Parser)]
#[command(name = "tac-run", version, after_help = EXAMPLES)]
pub struct Options {
    /// Start a global or a cell at this value, not at 0: x=3, 'a[4]=7', 'p=&x' or 's="text"'
    #[arg(long, value_name = "NAME=VALUE", value_parser = setting)]
    set: Vec<(Place, String)>,
    /// Say what the Nth run of an undefined procedure, S1 or ... does: 'next#1:return=5' or 'S1#2:a[4]=7'
    #[arg(long = "effect", value_name = "CALL#N:NAME=VALUE")]
    effects: Vec<Effect>,
    /// Show what each run of an undefined procedure, S1 or ... could read
    #[arg(long)]
    show_calls: bool,
    /// The names that such code can read and change, in place of those that the program gives it
    #[arg(
        long,
        value_name = "a,b",
        value_delimiter = ',',
        conflicts_with = "isolated_calls"
    )]
    exposed: Option<Vec<String>>,
    /// Call this procedure in place of main. --set gives its arguments, by its formals' names or as in 'f(a, n)'
    #[arg(long = "proc", value_name = "NAME")]
    call: Option<Call>,
    /// The program's input as text, which is read after the values on the command line
    #[arg(long = "input", value_name = "FILE")]
    input_file: Option<PathBuf>,
    /// End the output with the variables and written cells that are live at the exit
    #[arg(long)]
    state: bool,
    /// End stderr with the steps, the cycles and a count of each operation, as JSON
    #[arg(long)]
    profile: bool,
    /// Show on stderr each statement as it runs, what it changes, and what formals are bound to
    #[arg(long)]
    trace: bool,
    /// Stop after this many statements [default: no limit]
    #[arg(long, value_name = "N")]
    max_steps: Option<u64>,
    /// Stop when calls are nested deeper than this
    #[arg(long, value_name = "N", default_value_t = Limits::default().depth)]
    max_depth: usize,
    /// Stop when variables and cells need more mebibytes than this
    #[arg(long, value_name = "MIB", default_value_t = Limits::default().memory)]
    max_memory: usize,
    #[command(flatten)]
    program: tac_command::Input,
    /// The values for main's parameters, and then for `read` and `readline`
    #[arg(last = true, value_name = "VALUE", help_heading = "Arguments")]
    values: Vec<String>,
}

const EXAMPLES: &str = "Examples:
  tac-parse f.tac | tac-run -- 3 4
  tac-parse f.tac | tac-run --input lines.txt
  tac-parse f.tac | tac-run --set n=10 --set 'a[4]=7' --state
  tac-parse f.tac | tac-run --effect 'next#1:return=5' --effect 'S1#2:x=3' --show-calls
  tac-parse f.tac | tac-opt | tac-run --profile -- 3 4
  tac-parse --passing name f.tac | tac-run --trace";

fn setting(text: &str) -> Result<(Place, String), String> {
    let (place, datum) = text.split_once('=').ok_or("write NAME=VALUE, as in x=3")?;
    Ok((place.parse()?, datum.into()))
}

/// The `tac-run` command.
pub fn run(options: Options, host: &mut Host) -> Result<(), Fault> {
    refuse_misplaced_value(&options, host)?;
    let mut program = options.program.load(host)?;
    if let Some(call) = &options.call {
        program = call.as_main(&program)?;
    }
    let mut inputs = Inputs {
        set: settings::read_values(&options.set, &program)?,
        effects: options.effects.clone(),
        ..Inputs::default()
    };
    if options.call.is_some() {
        declare_memory(&mut program, &inputs.set);
    }
    let executable = Executable::with(&program, &probes(&options, &program, &inputs))?;
    settings::check_set(&inputs, &program, &executable, &mut host.messages)?;
    settings::check_effects(&inputs, &program)?;
    add_input(&mut inputs, &options, &program, host)?;
    let limits = Limits {
        steps: options.max_steps.unwrap_or(u64::MAX),
        depth: options.max_depth,
        memory: options.max_memory,
    };

    let mut log = BufWriter::new(&mut *host.messages);
    // A person who is watching wants each line as it comes.
    let mut out: Box<dyn Write> = if host.terminal.shows_output {
        Box::new(LineWriter::new(&mut *host.output))
    } else {
        Box::new(BufWriter::new(&mut *host.output))
    };
    let trace = options.trace.then_some(&mut log as &mut dyn Write);
    let outcome = executable.run_into(&inputs, limits, &mut *out, trace)?;
    if options.state {
        write_state(&outcome, &mut out)?;
    }
    out.flush()?;

    let hints_at_state = !options.state && host.terminal.shows_output;
    report(&outcome, &inputs, &program, hints_at_state, &mut log)?;
    if !outcome.end.is_normal() {
        return Err(Fault::Reported(1));
    }
    Ok(())
}

/// In `tac-run 3`, the 3 is taken for the name of a file.
fn refuse_misplaced_value(options: &Options, host: &Host) -> Result<(), Fault> {
    let Some(file) = &options.program.file else {
        return Ok(());
    };
    let is_number = file.to_string_lossy().parse::<f64>().is_ok();
    if is_number && host.read_text(Some(file)).is_err() {
        return Err(Fault::Usage(format!(
            "values go after `--`, as in: tac-run -- {}",
            file.display()
        )));
    }
    Ok(())
}

fn probes(options: &Options, program: &Program, inputs: &Inputs) -> Probes {
    let watches_calls =
        options.show_calls || options.exposed.is_some() || !inputs.effects.is_empty();
    Probes {
        profile: options.profile,
        trace: options.trace,
        addressed: settings::addressed(inputs),
        missing_code: watches_calls
            .then(|| settings::reach(program, options.exposed.as_deref(), inputs)),
        follows_result: options.call.is_some(),
        shows_calls: options.show_calls,
        self_assignments: options.state,
        is_command: true,
        ..Probes::default()
    }
}

/// Adds the values of the command line, and the text of the file.
fn add_input(
    inputs: &mut Inputs,
    options: &Options,
    program: &Program,
    host: &Host,
) -> Result<(), Fault> {
    let main = program.main().expect("it is executable");
    let mut types = main.params.iter().map(|&param| main.vars[param].ty);
    let mut text = String::new();
    let takes_lines = takes_lines(program);
    for word in &options.values {
        // Only the run can tell whether it wants a number or a line next.
        if takes_lines {
            text += word;
            text += "\n";
        } else {
            inputs
                .values
                .push(read_value(word, types.next()).map_err(Fault::Usage)?);
        }
    }
    let mut given = options.values.len();
    if let Some(file) = &options.input_file {
        let content = host.read_text(Some(file))?;
        given += Reader::new(&content)
            .words_left()
            .max(content.lines().count());
        text += &content;
    }
    inputs.text = Some(text);
    if given < main.params.len() {
        let names: Vec<_> = main
            .params
            .iter()
            .map(|&param| main.vars.name(param).as_str())
            .collect();
        let names = names.join(", ");
        return Err(Fault::Usage(format!(
            "main({names}) needs a value for each parameter after `--`, and has {given}"
        )));
    }
    Ok(())
}

/// Whether some of a program's input may be strings.
fn takes_lines(program: &Program) -> bool {
    let mut found = false;
    for proc in &program.procs {
        let is_string = |&param| proc.vars[param].ty == Type::STRING;
        found |= proc.is_main() && proc.params.iter().any(is_string);
        proc.visit(|stmt| found |= stmt.op == Op::ReadLine);
    }
    found
}

fn write_state(outcome: &Outcome, out: &mut impl Write) -> io::Result<()> {
    let has_exit = matches!(outcome.end, End::Returned(_) | End::Left(_));
    if outcome.ends_in_line && (has_exit || !outcome.state.is_empty()) {
        writeln!(out)?;
    }
    match &outcome.end {
        End::Returned(value) => writeln!(out, "return {value}")?,
        End::Left(label) => writeln!(out, "goto {label}")?,
        _ => {}
    }
    for (place, value) in &outcome.state {
        writeln!(out, "{place} = {value}")?;
    }
    Ok(())
}

/// Writes the warnings, the reason for a stop, and last the profile.
fn report(
    outcome: &Outcome,
    inputs: &Inputs,
    program: &Program,
    hints_at_state: bool,
    log: &mut impl Write,
) -> io::Result<()> {
    for &index in &outcome.idle_effects {
        let effect = &inputs.effects[index];
        writeln!(
            log,
            "warning: --effect {effect} did nothing: there was no such run, or it could not reach that name"
        )?;
    }
    let given = inputs.values.len() + outcome.text_read + outcome.text_left;
    let read = outcome.values_read + outcome.text_read;
    match &outcome.end {
        End::Trapped(message) | End::Stopped(_, message) => writeln!(log, "tac-run: {message}")?,
        _ if read == 0 && given > 0 && program.header.meaning().main_is_top_level => writeln!(
            log,
            "warning: the program read none of the {given} values: --set x=3 gives a name its value"
        )?,
        _ if read < given => writeln!(
            log,
            "warning: the program read only {read} of the {given} values"
        )?,
        _ if hints_at_state && !program.header.live_out.is_empty() => writeln!(
            log,
            "note: --state shows the final values of a fragment's variables"
        )?,
        _ => {}
    }
    if let Some(profile) = &outcome.profile {
        serde_json::to_writer(&mut *log, profile)?;
        writeln!(log)?;
    }
    log.flush()
}
