//! Damaged input: whatever a reader is given, it refuses it, or gives a program that every tool can take.

use std::panic::{AssertUnwindSafe, catch_unwind};

use fastrand::Rng;
use tac_generator::Flavour;
use tac_ir::Program;
use tac_run::{Executable, Inputs, Limits};

use crate::{pipeline, setting};

const QUICK: u64 = 1500;
const FORMATS: [&str; 8] = [
    "tac",
    "numbered",
    "quads",
    "triples",
    "machine",
    "nju",
    "bril",
    "bril-json",
];
const PIPELINES: [&str; 6] = [
    "tac-opt -O3 --steps | tac-print --to markdown",
    "tac-peep | tac-print",
    "tac-gen --registers 2 | tac-peep | tac-print",
    "tac-print --to bril",
    "tac-print --to nju",
    "tac-print --to triples",
];
const SCRAPS: &str = "( ) [ ] { } : ; , . = - * & # \" ' \\ @ % é ← 0 1.5 -9223372036854775808 99999999999999999999 \
    if goto else call param return proc float ref name main null true R1 t1 L1 -> <bb> [] {}";

#[test]
fn damaged_input_never_panics() {
    let (first, count) = (
        setting("SEED").unwrap_or(0),
        setting("MUTANTS").unwrap_or(QUICK),
    );
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases/notations");
    let mut paths: Vec<_> = std::fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    paths.sort();
    let samples: Vec<_> = paths
        .iter()
        .map(|path| std::fs::read_to_string(path).unwrap())
        .collect();
    let (mut accepted, mut failures) = (0, 0);
    for seed in first..first + count {
        let rng = &mut Rng::with_seed(seed);
        let (text, is_ir) = original(seed, &samples, rng);
        let text = (0..rng.u8(1..4)).fold(text, |text, _| damage(&text, rng));
        match catch_unwind(AssertUnwindSafe(|| {
            read(&text, is_ir).map(|program| survives(&program))
        })) {
            Ok(None) => {}
            Ok(Some(true)) => accepted += 1,
            _ => {
                println!("SEED={seed} MUTANTS=1\n{text}");
                failures += 1;
            }
        }
    }
    println!("{count} mutants, of which {accepted} were accepted");
    assert_eq!(failures, 0, "tools panicked");
    assert!(
        count < QUICK || (count / 20..count * 19 / 20).contains(&accepted),
        "the damage is too heavy or too light"
    );
}

/// A sound text in some notation, and whether it is the IR.
fn original(seed: u64, samples: &[String], rng: &mut Rng) -> (String, bool) {
    let listing = tac_generator::listing(Flavour::of(seed), seed);
    let mut program = tac_parse::parse(&listing).unwrap_or_default();
    match rng.u8(..4) {
        0 => {
            let lines = samples[rng.usize(..samples.len())]
                .lines()
                .filter(|line| !line.starts_with("// "));
            (lines.collect::<Vec<_>>().join("\n"), false)
        }
        1 => {
            if rng.u8(..4) == 0 {
                program = pipeline::apply("tac-gen --registers 3", &program)
                    .unwrap()
                    .unwrap();
            }
            let mut json = Vec::new();
            tac_ir::json::write(&program, &mut json).unwrap();
            (String::from_utf8(json).unwrap(), true)
        }
        _ => {
            let format = clap::ValueEnum::from_str(FORMATS[rng.usize(..FORMATS.len())], false).ok();
            (tac_print::write(&program, format).unwrap_or(listing), false)
        }
    }
}

/// Changes one word, one character or one line.
fn damage(text: &str, rng: &mut Rng) -> String {
    let mut parts: Vec<_> = match rng.u8(..4) {
        0 => text.split_inclusive('\n').collect(),
        1 => text.split_inclusive(|_| true).collect(),
        _ => {
            let is_word = |c: char| c.is_alphanumeric();
            let edges = text
                .char_indices()
                .zip(text.chars().skip(1))
                .filter(|&((_, one), next)| is_word(one) != is_word(next));
            let ends: Vec<_> = [0]
                .into_iter()
                .chain(edges.map(|((at, c), _)| at + c.len_utf8()))
                .chain([text.len()])
                .collect();
            ends.windows(2)
                .map(|pair| &text[pair[0]..pair[1]])
                .collect()
        }
    };
    if parts.is_empty() {
        return String::new();
    }
    let (at, scraps) = (
        rng.usize(..parts.len()),
        SCRAPS.split(' ').collect::<Vec<_>>(),
    );
    // Words and signs take turns, so an even distance finds a part of the same kind.
    let alike = (rng.usize(..parts.len()) & !1 | at & 1).min(parts.len() - 1);
    match rng.u8(..8) {
        0 => _ = parts.remove(at),
        1 => parts.insert(at, parts[at]),
        2 => parts.insert(at, scraps[rng.usize(..scraps.len())]),
        3 => parts[at] = scraps[rng.usize(..scraps.len())],
        4 => parts.swap(at, alike),
        _ => parts[at] = parts[alike],
    }
    parts.concat()
}

fn read(text: &str, is_ir: bool) -> Option<Program> {
    if is_ir {
        tac_ir::json::read(text)
    } else {
        tac_parse::parse(text)
    }
    .ok()
}

/// A tool may refuse a program, but not panic on it or break it.
fn survives(program: &Program) -> bool {
    if let Ok(executable) = Executable::new(program) {
        executable.run(
            &Inputs {
                values: vec![tac_ir::Value::Int(3); 30],
                ..Inputs::default()
            },
            Limits::steps(2000),
        );
    }
    let is_fault = |error: &String| error.contains("panicked") || error.contains("faulty program");
    let mut faults = PIPELINES.iter().filter_map(|pipeline| {
        Some((
            pipeline,
            pipeline::apply(pipeline, program).err().filter(is_fault)?,
        ))
    });
    faults
        .next()
        .inspect(|(pipeline, error)| println!("{pipeline}: {error}"))
        .is_none()
}
