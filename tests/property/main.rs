//! The property test: random programs mean the same after every way to change them.
//!
//! `pipelines` chooses the ways, `subject` says what "the same" is, and `shrink` makes a failure small.
//! `PROGRAMS` and `SEED` in the environment say how many programs to try, and from which on. `fuzz` damages
//! such programs, as many as `MUTANTS` says. `awkward` gives them names and strings that are hard to write down, `schema`
//! checks their JSON, and `nanjing` runs them as the course's simulators would.

mod awkward;
mod fuzz;
mod nanjing;
#[path = "../support/pipeline.rs"]
mod pipeline;
mod pipelines;
mod schema;
mod shrink;
mod subject;

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::subject::{Failure, Subject};

const QUICK: u64 = 600;
const MOST_FAILURES: u64 = 12;

fn setting(name: &str) -> Option<u64> {
    std::env::var(name).ok().map(|text| {
        text.parse()
            .unwrap_or_else(|_| panic!("{name} must be a number"))
    })
}

/// How often each thing happened.
#[derive(Default)]
struct Tally(Mutex<BTreeMap<String, u64>>);

impl Tally {
    fn add(&self, what: &str) {
        *self.0.lock().unwrap().entry(what.into()).or_default() += 1;
    }

    fn count(&self, what: &str) -> u64 {
        self.0.lock().unwrap().get(what).copied().unwrap_or(0)
    }
}

#[test]
fn random_programs_keep_their_meaning() {
    let (first, count) = (
        setting("SEED").unwrap_or(0),
        setting("PROGRAMS").unwrap_or(QUICK),
    );
    let (next, tally) = (AtomicU64::new(first), Tally::default());
    let work = || {
        let seeds = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        for seed in seeds
            .take_while(|&seed| seed < first + count && tally.count("failures") < MOST_FAILURES)
        {
            if let Err(report) = examine(seed, &tally) {
                println!("SEED={seed} PROGRAMS=1\n{report}");
                tally.add("failures");
            }
        }
    };
    let threads = std::thread::available_parallelism().map_or(1, usize::from);
    std::thread::scope(|scope| (0..threads).for_each(|_| _ = scope.spawn(work)));
    tally
        .0
        .lock()
        .unwrap()
        .iter()
        .for_each(|(what, count)| println!("{count:10}  {what}"));
    assert_eq!(tally.count("failures"), 0, "programs changed their meaning");
    if count >= QUICK {
        // Otherwise the test could pass by trying nothing.
        let passes = tac_opt::passes()
            .iter()
            .map(|pass| format!("changed by {}", pass.name()));
        let others = [
            "runs that trap",
            "runs that go on",
            "written as bril",
            "written as nju",
            "programs that run missing code",
            "programs that run isolated code",
            "programs with undeclared names",
        ]
        .map(String::from);
        let unseen: Vec<_> = passes
            .chain(others)
            .filter(|what| tally.count(what) == 0)
            .collect();
        assert!(
            unseen.is_empty(),
            "there were no programs or runs of these kinds: {unseen:?}"
        );
        assert!(
            tally.count("runs that end")
                > 2 * (tally.count("runs that trap") + tally.count("runs that go on"))
        );
    }
}

/// Tries one program, and reports the first pipeline that fails it.
fn examine(seed: u64, tally: &Tally) -> Result<(), String> {
    let listing = tac_generator::listing(tac_generator::Flavour::of(seed), seed);
    let subject = match Subject::new(&listing, seed) {
        // A float that is stored through a pointer makes its target a float, which the generator does not foresee.
        Err(error)
            if error.contains("works on integers")
                && tally.count("ill-typed") <= tally.count("programs") / 5000 =>
        {
            tally.add("ill-typed");
            return Ok(());
        }
        subject => subject.map_err(|error| format!("{listing}{error}"))?,
    };
    tally.add("programs");
    subject.endings().for_each(|ending| tally.add(ending));
    subject
        .missing_code()
        .into_iter()
        .for_each(|kind| tally.add(kind));
    if let Some(declared) = tac_generator::declared(&listing) {
        tally.add("programs with undeclared names");
        let twin = tac_parse::parse(&declared).map_err(|fault| format!("{declared}{fault}"))?;
        let misread = |failure: Failure| {
            format!(
                "{listing}with its declarations {}\n{}",
                failure.kind, failure.details
            )
        };
        subject.compare(&twin).map_err(misread)?;
    }
    for pipeline in pipelines::choose(seed) {
        tally.add("pipelines");
        match subject.judge(&pipeline) {
            Ok(false) => {}
            Ok(true) => pipelines::credit(&pipeline)
                .into_iter()
                .for_each(|what| tally.add(&what)),
            Err(failure) => return Err(shrink::report(&listing, seed, &pipeline, failure)),
        }
    }
    Ok(())
}

/// Optimizing as if missing code touched only what it is given has to go wrong, or the programs test nothing of it.
#[test]
fn a_pass_that_ignores_missing_code_is_noticed() {
    let is_noticed = |seed: &u64| {
        let listing = tac_generator::listing(tac_generator::Flavour::of(*seed), *seed);
        let (Ok(subject), Ok(mut program)) =
            (Subject::new(&listing, *seed), tac_parse::parse(&listing))
        else {
            return false;
        };
        if subject.missing_code() != Some("programs that run missing code") {
            return false;
        }
        program.header.assume.isolated_calls = true;
        let optimized = pipeline::apply("tac-opt -O2", &program).unwrap();
        optimized.is_some_and(|optimized| subject.compare(&optimized).is_err())
    };
    assert_eq!((0..QUICK).filter(is_noticed).take(10).count(), 10);
}

#[test]
fn a_wrong_rewrite_is_noticed() {
    let right = Subject::new("read n\nx = n / 2\nprint x\nL1: if n == 3 goto L1\n", 0).unwrap();
    let wrong = [
        "read n\nx = n / 2 + 1\nprint x",
        "read n\nx = n / 2\nprint x\nprint x",
        "read n\nx = n / 2\nprint x\ny = 1 / 0",
        "read n\nx = n / 2\nprint x\nL1: goto L1",
        "read n\nx = n / 2\nprint x\nreturn 1",
    ];
    for listing in wrong {
        assert!(
            right.compare(&tac_parse::parse(listing).unwrap()).is_err(),
            "{listing}"
        );
    }
    let differs = |one, other| {
        Subject::new(one, 0)
            .unwrap()
            .compare(&tac_parse::parse(other).unwrap())
            .is_err()
    };
    assert!(differs("print 1\nL1: goto L1", "print 1"));
    assert!(differs("print 1\nx = 1 / 0", "x = 1 / 0\nprint 1"));
    assert!(differs("A[n] = 1", "A[n] = 2"));
    assert!(differs("a = 100\nS1\na = 2", "S1\na = 2"));
    assert!(!differs("print 1\nx = 1 / 0", "print 1\nprint 2"));
}
