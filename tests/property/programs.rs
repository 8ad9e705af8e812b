//! Programs in memory: where they come from, and what a pipeline makes of one.

use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};

use tac_generator::Flavour;
use tac_ir::{Fault, Journal, Program};
use tac_opt::Plan;

use crate::pipeline::{self, Error};

/// What follows a level, and comes before a number, to cut even a random program into parts. No flag does that.
pub const IN_PARTS_OF: &str = ", in parts of ";

/// The seeds to try: from `SEED` on, as many as the environment variable `count` says, or else `default`.
pub fn seeds(count: &str, default: u64) -> Range<u64> {
    let first = setting("SEED").unwrap_or(0);
    first..first + setting(count).unwrap_or(default)
}

fn setting(name: &str) -> Option<u64> {
    let text = std::env::var(name).ok()?;
    Some(
        text.parse()
            .unwrap_or_else(|_| panic!("{name} must be a number")),
    )
}

/// The random listing of a seed.
pub fn listing(seed: u64) -> String {
    tac_generator::listing(Flavour::of(seed), seed)
}

/// The program of a listing, or what `tac-parse` says against it.
pub fn parse(listing: &str) -> Result<Program, String> {
    let program =
        pipeline::run("tac-parse", listing).and_then(|ir| pipeline::load(&ir, "tac-parse"));
    program.map_err(|error| error.to_string())
}

/// A program as it crosses a pipe.
pub fn json(program: &Program) -> String {
    let mut json = Vec::new();
    tac_ir::json::write(program, &mut json).expect("a vector takes any output");
    String::from_utf8(json).expect("JSON is text")
}

/// What a pipeline makes of a program, or nothing if it leaves the program as it is.
///
/// Most pipelines are a plain list of passes. Those skip the JSON, which would cost more than the passes do, and run
/// under the verifier. All others go through the tools' own entries, as they ship.
pub fn apply(pipeline: &str, program: &Program) -> Result<Option<Program>, Error> {
    if let Some(passes) = pipeline.strip_prefix("tac-opt --pass ")
        && !passes.contains(' ')
    {
        let passes: Vec<_> = passes.split(',').collect();
        return verified(Plan::passes(&passes), Journal::default(), program);
    }
    if let Some((level, size)) = pipeline.split_once(IN_PARTS_OF) {
        let journal = Journal::new(false, size.ends_with(" --steps"));
        let size = size.trim_end_matches(" --steps");
        let mut plan = Plan::level(level.trim_start_matches("tac-opt -O"));
        if let Ok(plan) = &mut plan {
            plan.part_size = size.parse().expect("a part's size");
        }
        return verified(plan, journal, program);
    }
    let before = json(program);
    let after = pipeline::run(pipeline, &before)?;
    if after == before {
        return Ok(None);
    }
    pipeline::load(&after, "the last tool").map(Some)
}

/// Runs a plan with the verifier after each pass.
fn verified(
    plan: Result<Plan, Fault>,
    mut journal: Journal,
    program: &Program,
) -> Result<Option<Program>, Error> {
    let mut plan = plan.expect("the tests name real passes and levels");
    plan.verify = true;
    let mut program = program.clone();
    journal.open(&mut program);
    let run = AssertUnwindSafe(|| plan.run(&mut program, &mut journal));
    match catch_unwind(run) {
        Ok(Ok(true)) => {
            journal.close(&mut program);
            Ok(Some(program))
        }
        Ok(Ok(false)) => Ok(None),
        Ok(Err(fault)) => Err(Error::Broke(format!("tac-opt: {fault}"))),
        Err(_) => Err(Error::Broke("tac-opt: it panicked".into())),
    }
}

#[test]
fn a_level_gives_the_same_with_the_verifier_as_it_ships() {
    for seed in seeds("PROGRAMS", 200) {
        let Ok(program) = parse(&listing(seed)) else {
            continue;
        };
        // The flavours repeat, and each should meet each level.
        let round = seed / Flavour::MIXTURE.len() as u64;
        let level = ["1", "2", "3", "s"][(round + seed) as usize % 4];
        let results = [
            verified(Plan::level(level), Journal::default(), &program),
            apply(&format!("tac-opt -O{level}"), &program),
        ];
        let [checked, shipped] = results.map(|result| match result {
            Ok(changed) => json(changed.as_ref().unwrap_or(&program)),
            Err(error) => panic!("SEED={seed} PROGRAMS=1: {error}"),
        });
        assert!(
            checked == shipped,
            "SEED={seed} PROGRAMS=1: -O{level} differs"
        );
    }
}
