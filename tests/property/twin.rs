//! `tac-run`, with its shortcuts and quick forms on, does what the plain interpreter does.

use std::path::Path;

use tac_generator::Flavour;
use tac_ir::{FloatFormat, Kind, Program, Value};
use tac_run::{Datum, End, Executable, Inputs, Limit, Limits, Outcome, Place, Probes};

use crate::plain::{self, Run, Stop};
use crate::programs::{apply, listing, parse, seeds};
use crate::shell;

const DEFAULT_PROGRAMS: u64 = 600;
const STEPS: u64 = 10_000;
/// The plain interpreter recurses for each call, and every step may be a call.
const STACK_BYTES: usize = 1 << 28;

#[test]
fn the_interpreters_agree_on_random_programs() {
    with_deep_stack(|| {
        let seeds = seeds("PROGRAMS", DEFAULT_PROGRAMS);
        let mut endings = [0; 3];
        for seed in seeds.clone() {
            let Ok(source) = parse(&listing(seed)) else {
                continue;
            };
            let machine = apply("tac-gen --registers 3 | tac-peep", &source)
                .unwrap()
                .unwrap();
            for (form, program) in [("as it is", &source), ("as machine code", &machine)] {
                for index in 0..2 {
                    let inputs = fitting(
                        program,
                        tac_generator::inputs(Flavour::of(seed), 2 * seed + index),
                    );
                    match compare(program, &inputs) {
                        Ok(End::Trapped(_)) => endings[0] += 1,
                        Ok(End::Stopped(..)) => endings[1] += 1,
                        Ok(_) => endings[2] += 1,
                        Err(difference) => panic!(
                            "SEED={seed} PROGRAMS=1, {form}: {difference}\ntac-run{}",
                            inputs.arguments()
                        ),
                    }
                }
            }
        }
        println!("runs that trap, go on and end: {endings:?}");
        if seeds.end - seeds.start >= DEFAULT_PROGRAMS {
            assert!(!endings.contains(&0), "some way to end was never compared");
        }
    });
}

#[test]
fn the_interpreters_agree_on_the_case_files() {
    with_deep_stack(|| {
        let mut compared = 0;
        for path in shell::files(&Path::new(shell::ROOT).join("tests/cases")) {
            let text = String::from_utf8_lossy(&std::fs::read(&path).unwrap()).into_owned();
            let Ok(program) = parse(&text) else { continue };
            if Executable::new(&program).is_err() {
                continue;
            }
            for values in inputs_of_case(&text) {
                let inputs = Inputs {
                    values,
                    ..Inputs::default()
                };
                if let Err(difference) = compare(&program, &inputs) {
                    panic!(
                        "{}: {difference}\ntac-run{}",
                        path.display(),
                        inputs.arguments()
                    );
                }
                compared += 1;
            }
        }
        println!("{compared} runs");
        assert!(compared > 300, "only {compared} runs were compared");
    });
}

/// Each misses a shortcut by one condition. Random programs seldom do, as they seldom copy into a temporary.
const NEAR_MISSES: [&str; 12] = [
    // The source of a copy changes before the use: by name, through a pointer, in a call, or in a thunk.
    "proc f(x) { t1 = x; x = 5; print t1, x }\ncall f(1)",
    "proc f(x) { p = &x; t1 = x; *p = 5; print t1, x }\ncall f(1)",
    "int g\nproc f() { g = 5 }\nt1 = g; call f(); print t1, g",
    "proc g(name a) { a = 5 }\nproc f(x) { t1 = x; call g(x); print t1, x }\ncall f(1)",
    // The copy converts.
    "proc f(float x) { int i; t1 = x * 1.5; i = t1; print i }\ncall f(1)",
    // The result is used again, after the copy or the branch.
    "proc f(x) { t1 = x + 1; x = t1; x = x * 2; print t1, x }\ncall f(1)",
    "proc f(x) { t1 = x < 2; if t1 goto L; print 0; L: print t1 }\ncall f(1)",
    // The temporary is read before it is written, written twice, or written on one path only.
    "proc f(x) { L: print t1; t1 = x; x = x + 1; if x < 3 goto L }\ncall f(1)",
    "proc f(x) { t1 = x; print t1; t1 = 7; print t1, x }\ncall f(1)",
    "proc f(x) { if x goto L; t1 = x; L: print t1 }\ncall f(1)",
    // Bril traps at the copy of an unset variable.
    "@main {\n jmp .on;\n.set:\n x: int = const 1;\n.on:\n t: int = id x;\n one: int = const 1;\n print one;\n print t;\n}",
    // A jump to a block counts none of the skipped statements before it.
    "proc f(x) { if x goto L; t1 = x; L: print x }\ncall f(1)",
];

#[test]
fn the_interpreters_agree_where_a_shortcut_nearly_applies() {
    for listing in NEAR_MISSES {
        let program = parse(listing).unwrap_or_else(|error| panic!("{listing}\n{error}"));
        if let Err(difference) = compare(&program, &Inputs::default()) {
            panic!("{listing}\n{difference}");
        }
    }
}

fn with_deep_stack(test: fn()) {
    let thread = std::thread::Builder::new()
        .stack_size(STACK_BYTES)
        .spawn(test);
    thread.unwrap().join().expect("the interpreters agree");
}

/// The numbers on a case's `run` lines, and one input for the cases that have none.
fn inputs_of_case(text: &str) -> Vec<Vec<Value>> {
    let mut inputs = vec![vec![Value::Int(1); 8]];
    for line in text.lines() {
        let Some((_, expectation)) = line.split_once(" run: ") else {
            continue;
        };
        let mut values = Vec::new();
        for word in expectation
            .split_whitespace()
            .map_while(|word| word.parse().ok())
        {
            match word {
                Datum::Int(value) => values.push(Value::Int(value)),
                Datum::Float(value) => values.push(Value::Float(value)),
                _ => {}
            }
        }
        inputs.push(values);
    }
    inputs
}

/// The part of an input that names variables and cells which the program has.
fn fitting(program: &Program, mut inputs: Inputs) -> Inputs {
    let names = plain::top_level(program);
    let exists = |place: &Place| match names.get(&place.name) {
        Some(info) if info.kind == Kind::Array => !place.subscripts.is_empty(),
        Some(_) => place.subscripts.is_empty(),
        None => false,
    };
    inputs.set.retain(|(place, datum)| match datum {
        Datum::Address(target) => exists(place) && exists(target),
        _ => exists(place),
    });
    inputs.effects.clear();
    inputs
}

/// Runs a program in both interpreters, and gives how it ended or else how they differ.
fn compare(program: &Program, inputs: &Inputs) -> Result<End, String> {
    let mut probes = Probes::default();
    for (_, datum) in &inputs.set {
        if let Datum::Address(target) = datum {
            probes.addressed.push(target.name.clone());
        }
    }
    let fast = Executable::with(program, &probes)
        .unwrap()
        .run(inputs, Limits::steps(STEPS));
    let plain = plain::run(program, inputs, STEPS);
    if !prints_alike(program, &fast.output, &plain.output) {
        return Err(format!(
            "tac-run prints\n{}and the plain interpreter\n{}",
            fast.output, plain.output
        ));
    }
    if !ends_alike(&fast, &plain) {
        return Err(format!(
            "{:?}, and not {:?} at line {}",
            fast.end, plain.end, plain.line
        ));
    }
    if fast.state != plain.state {
        return Err(format!(
            "the state is {:?}, and not {:?}",
            fast.state, plain.state
        ));
    }
    // A comparison and its branch are counted at once, so a trap in the comparison has one step too many.
    let slack = u64::from(matches!(fast.end, End::Trapped(_)));
    if !(plain.steps..=plain.steps + slack).contains(&fast.steps) {
        return Err(format!("{} steps, and not {}", fast.steps, plain.steps));
    }
    Ok(fast.end)
}

fn ends_alike(fast: &Outcome, plain: &Run) -> bool {
    match (&fast.end, &plain.end) {
        (End::Trapped(message), Err(Stop::Trap(cause))) => {
            let names_the_line =
                plain.line == 0 || message.starts_with(&format!("line {}:", plain.line));
            names_the_line && message.contains(cause)
        }
        (End::Stopped(Limit::Steps, _), Err(Stop::OutOfSteps)) => true,
        (fast, Ok(plain)) => fast == plain,
        _ => false,
    }
}

/// Bril prints a float with 17 decimals, which the plain interpreter leaves to the case files to check.
fn prints_alike(program: &Program, fast: &str, plain: &str) -> bool {
    if program.header.meaning().float_format == FloatFormat::Shortest {
        return fast == plain;
    }
    let fast: Vec<_> = fast.split_inclusive([' ', '\n']).collect();
    let plain: Vec<_> = plain.split_inclusive([' ', '\n']).collect();
    let is_alike = |(fast, plain): (&&str, &&str)| match (fast.parse(), plain.parse()) {
        (Ok(Datum::Float(fast)), Ok(Datum::Float(plain)))
            if fast == plain || (fast - plain).abs() < 1e-16 =>
        {
            true
        }
        _ => fast == plain,
    };
    fast.len() == plain.len() && fast.iter().zip(&plain).all(is_alike)
}
