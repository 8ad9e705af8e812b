//! The pipelines to try on a program.

use fastrand::Rng;
use tac_generator::Flavour;

use crate::pipeline::{generators, optimizers};
use crate::programs::IN_PARTS_OF;

/// Tidies a program, so that the passes which want their loops in a regular form find them.
const TIDY: &str = "const-prop,copy-prop,dce,coalesce,unreachable,jumps";

/// Every pass and level, and a sample of the ways to combine the tools.
pub fn choose(seed: u64) -> Vec<String> {
    let rng = &mut Rng::with_seed(!seed);
    let mut pipelines = optimizers();
    for length in [4, 12, 25] {
        let start = if rng.bool() {
            format!("{TIDY},")
        } else {
            String::new()
        };
        pipelines.push(format!(
            "tac-opt --pass {start}{}{}",
            order(length, rng),
            unroll_factor(rng)
        ));
    }
    // A pass that gives its reasons runs code that is otherwise skipped.
    if rng.u8(..4) == 0 {
        let passes = order(8, rng);
        pipelines.push(format!(
            "tac-opt --steps --pass {passes} | tac-peep --steps"
        ));
    }
    let optimizer = match rng.u8(..8) {
        0 => "tac-opt -O0".into(),
        1 => format!("tac-opt --pass {}", order(8, rng)),
        2 | 3 => format!("tac-peep | tac-opt --pass {}", order(8, rng)),
        _ => format!("tac-opt -O{}", pick(&["1", "2", "3", "s"], rng)),
    };
    let formats: &[_] = match Flavour::of(seed) {
        Flavour::Printing | Flavour::Fragment | Flavour::Narrow => {
            &["tac", "tac", "numbered", "quads", "triples"]
        }
        Flavour::Portable => &["bril", "nju"],
        Flavour::Decaf => &["decaf"],
        Flavour::Tiger => &["tiger"],
        Flavour::Iloc => &["iloc"],
        Flavour::Bril => &["bril", "bril", "bril-json"],
        Flavour::Nju => &["nju"],
    };
    pipelines.push(format!(
        "{optimizer} | tac-print --to {} | tac-parse",
        pick(formats, rng)
    ));
    // What a course's language has been read as is then optimized in that language, and written again.
    if let [course @ ("decaf" | "tiger" | "iloc")] = formats {
        let trip = format!("tac-print --to {course} | tac-parse");
        pipelines.push(format!("{trip} | {optimizer} | {trip}"));
        pipelines.push(format!(
            "{trip} | tac-opt -O3 | tac-print --to tac | tac-parse | {trip}"
        ));
    }
    let generators = generators();
    let ending = pick(
        &[
            "",
            " | tac-peep | tac-opt",
            " | tac-peep | tac-print | tac-parse",
        ],
        rng,
    );
    pipelines.push(format!("{optimizer} | {}{ending}", pick(&generators, rng)));
    pipelines.push(format!("{} | tac-peep", pick(&generators, rng)));
    let level = pick(&["1", "2", "2", "3", "3", "s"], rng);
    let part_size = pick(&[1, 2, 4, 8, 16], rng);
    pipelines.push(format!("tac-opt -O{level}{IN_PARTS_OF}{part_size}"));
    pipelines
}

fn pick<T: Clone>(choices: &[T], rng: &mut Rng) -> T {
    choices[rng.usize(..choices.len())].clone()
}

fn order(length: usize, rng: &mut Rng) -> String {
    let passes = tac_opt::passes();
    (0..length)
        .map(|_| passes[rng.usize(..passes.len())].name())
        .collect::<Vec<_>>()
        .join(",")
}

fn unroll_factor(rng: &mut Rng) -> &'static str {
    pick(&["", "", " --unroll-factor 2", " --unroll-factor 3"], rng)
}

/// What it shows that this pipeline changed a program.
pub fn credit(pipeline: &str) -> Option<String> {
    if let Some(pass) = pipeline.strip_prefix("tac-opt --pass ")
        && !pass.contains([',', ' '])
    {
        return Some(format!("changed by {pass}"));
    }
    let (_, rest) = pipeline.split_once("--to ")?;
    Some(format!("written as {}", rest.split(' ').next()?))
}
