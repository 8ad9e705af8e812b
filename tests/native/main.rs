//! `tac-print --to c` against `tac-run`: the case files and random programs, before and after `-O3`.
//!
//! Each is compiled with every warning as an error and with the sanitizer of undefined behaviour. The C compiler takes
//! most of the time, so a run tries one case file in `EVERY` and `PROGRAMS` random programs, from `SEED` on. CI
//! tries all the cases. The programs in the folder beside this file aim at the support, and are always tried.

mod compiled;
#[path = "../support/pipeline.rs"]
#[allow(dead_code)]
mod pipeline;
#[path = "../support/shell.rs"]
#[allow(dead_code)]
mod shell;

use std::path::Path;
use std::process::ExitCode;

use libtest_mimic::Trial;
use tac_generator::Flavour;
use tac_ir::{Kind, Program, Scope, Value};
use tac_run::{Datum, Inputs};

use self::compiled::{Compiled, Run};
use self::shell::{comments, setting};

const RUNS: u64 = 4;

fn main() -> ExitCode {
    let is_ci = std::env::var_os("CI").is_some();
    let (every, programs) = if is_ci { (1, 60) } else { (10, 20) };
    let mut trials = Vec::new();
    let tests = Path::new(shell::ROOT).join("tests");
    for path in shell::files(&tests.join("native/programs")) {
        trials.extend(file_trial(&tests, &path, "-O2"));
    }
    let cases = shell::files(&tests.join("cases"));
    let cases = cases
        .iter()
        .filter_map(|path| file_trial(&tests, path, "-O0"));
    trials.extend(cases.step_by(setting("EVERY", every) as usize));
    let first = setting("SEED", 0);
    for seed in first..first + setting("PROGRAMS", programs) {
        let name = format!("random/{seed}");
        trials.push(shell::trial(name, "cc", move || random_program(seed)));
    }
    libtest_mimic::run(&libtest_mimic::Arguments::from_args(), trials).exit_code()
}

/// The test of a file, if it has runs. A case says `run: VALUES => OUTPUT`, and a program of this test's own says
/// `compare: ARGUMENTS`, with `< TEXT` for stdin.
fn file_trial(tests: &Path, path: &Path, level: &'static str) -> Option<Trial> {
    let text = String::from_utf8_lossy(&std::fs::read(path).expect("a file")).into_owned();
    let mut runs = Vec::new();
    for comment in comments(&text, "run") {
        let values = comment.rsplit_once("=>")?.0.replace(['\'', '"'], "");
        runs.push(Run::new(&format!("-- {values}"), ""));
    }
    for comment in comments(&text, "compare") {
        let (arguments, stdin) = comment.split_once(" < ").unwrap_or((comment, ""));
        runs.push(Run::new(
            arguments,
            &stdin.replace("\\n", "\n").replace("\\r", "\r"),
        ));
    }
    if runs.is_empty() {
        return None;
    }
    let name = path.strip_prefix(tests).expect("it was found there");
    Some(shell::trial(name.display().to_string(), "cc", move || {
        for (stage, ir) in versions(&text, &["tac-opt -O3"])? {
            let compiled =
                Compiled::new(&ir, level).map_err(|error| format!("{stage}: {error}"))?;
            for run in &runs {
                compiled
                    .compare(run)
                    .map_err(|error| format!("{stage}: {error}"))?;
            }
        }
        Ok(())
    }))
}

/// The IR of a listing, and what each of some pipelines makes of it if that is something else.
fn versions(listing: &str, pipelines: &[&str]) -> Result<Vec<(String, String)>, String> {
    let original = pipeline::run("tac-parse", listing).map_err(|error| error.to_string())?;
    let mut versions = vec![("tac-parse".to_string(), original.clone())];
    for pipeline in pipelines {
        let changed = pipeline::run(pipeline, &original).map_err(|error| error.to_string())?;
        if changed != original {
            versions.push((format!("tac-parse | {pipeline}"), changed));
        }
    }
    Ok(versions)
}

fn random_program(seed: u64) -> Result<(), String> {
    let flavour = Flavour::of(seed);
    let listing = tac_generator::listing(flavour, seed);
    let mut pipelines = vec!["tac-opt -O3"];
    if seed.is_multiple_of(7) {
        pipelines.push("tac-gen --registers 4 | tac-peep");
    }
    // A few are compiled with optimization, which finds more to warn of.
    let level = if seed.is_multiple_of(11) {
        "-O2"
    } else {
        "-O0"
    };
    for (stage, ir) in versions(&listing, &pipelines)? {
        let explained = |error| format!("{listing}\n{stage}: {error}");
        let program = pipeline::load(&ir, &stage).map_err(|error| error.to_string())?;
        let compiled = Compiled::new(&ir, level).map_err(explained)?;
        for number in 0..RUNS {
            let inputs = tac_generator::inputs(flavour, RUNS * seed + number);
            let run = run_of(&inputs, &program, compiled.takes_addresses());
            compiled.compare(&run).map_err(explained)?;
        }
    }
    Ok(())
}

/// The generator has one input for all programs. This leaves out the settings that one of them would refuse.
fn run_of(inputs: &Inputs, program: &Program, takes_addresses: bool) -> Run {
    let main = program.main().expect("a random program has a main");
    let has = |name| program.top_level_names().any(|own| own == name);
    let mut run = Run::default();
    for (place, datum) in &inputs.set {
        let tables = [&main.vars, &program.header.globals];
        let Some(info) = tables
            .iter()
            .find_map(|vars| Some(&vars[vars.get(&place.name)?]))
        else {
            continue;
        };
        let fits_type = match datum {
            Datum::Float(_) => info.ty.is_float(),
            Datum::Int(_) => true,
            Datum::Address(target) => takes_addresses && has(&target.name),
            Datum::Text(_) => takes_addresses,
        };
        let fits_kind = (info.kind == Kind::Array) != place.subscripts.is_empty();
        if fits_type && fits_kind && !matches!(info.scope, Scope::Param(_)) {
            run.arguments.push("--set".into());
            run.arguments.push(format!("{place}={}", datum.spelling()));
        }
    }
    for value in &inputs.values {
        if let Value::Int(value) = value {
            run.stdin += &format!("{value}\n");
        }
    }
    run
}
