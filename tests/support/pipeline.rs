//! Pipelines of the tools that change a program, run through their libraries.
//!
//! A test tries far more of them than it could start processes for. They are still written as a shell would take
//! them, so that a failure can be pasted.

use std::panic::{AssertUnwindSafe, catch_unwind};

use clap::ValueEnum;
use tac_gen::{Allocator, Target};
use tac_ir::{Fault, Journal, Program};
use tac_opt::Plan;
use tac_print::Format;

/// Each pass alone, each level, and tac-peep.
pub fn optimizers() -> Vec<String> {
    let passes = tac_opt::passes()
        .iter()
        .map(|pass| format!("tac-opt --pass {}", pass.name()));
    let levels = ["1", "2", "3", "s", "2 --local"].map(|level| format!("tac-opt -O{level}"));
    passes.chain(levels).chain(["tac-peep".into()]).collect()
}

/// Both allocators, with few registers and with many.
pub fn generators() -> Vec<String> {
    let with = |allocator| {
        [2, 3, 8].map(|count| format!("tac-gen --registers {count} --allocator {allocator}"))
    };
    ["color", "local"].map(with).concat()
}

/// What a pipeline makes of a program, or nothing if no tool touched it. A panic is an error like any other.
pub fn apply(pipeline: &str, program: &Program) -> Result<Option<Program>, String> {
    let run = || {
        let (mut program, mut text, mut changed) = (program.clone(), String::new(), false);
        for command in pipeline.split(" | ") {
            let words: Vec<_> = command.split(' ').collect();
            changed |= tool(&words, &mut program, &mut text)
                .map_err(|fault| format!("{}: {fault}", words[0]))?;
        }
        Ok(changed.then_some(program))
    };
    catch_unwind(AssertUnwindSafe(run)).unwrap_or_else(|_| Err("a tool panicked".into()))
}

fn tool(words: &[&str], program: &mut Program, text: &mut String) -> Result<bool, Fault> {
    let option = |name: &str| {
        words
            .iter()
            .position(|&word| word == name)
            .map(|at| words[at + 1])
    };
    let number = |name| option(name).map(|word| word.parse().expect("a number"));
    let passes: Vec<_> = option("--pass").map_or(Vec::new(), |list| list.split(',').collect());
    match words[0] {
        "tac-opt" => {
            let level = words
                .iter()
                .find_map(|word| word.strip_prefix("-O"))
                .unwrap_or("2");
            let mut plan = if passes.is_empty() {
                Plan::level(level)
            } else {
                Plan::passes(&passes)
            }?;
            (plan.local, plan.unroll_factor) =
                (words.contains(&"--local"), number("--unroll-factor"));
            let mut journal = Journal::new(false, words.contains(&"--steps"));
            if !plan.run(program, &mut journal)? {
                return Ok(false);
            }
        }
        "tac-peep" => _ = tac_peep::peephole(program, &passes, &mut Journal::default())?,
        "tac-gen" => {
            let allocator = Allocator::from_str(option("--allocator").unwrap_or("color"), false)
                .map_err(Fault::Usage)?;
            let target = Target::new(number("--registers").unwrap_or(8), allocator);
            *program = tac_gen::generate(std::mem::take(program), target, None)?;
        }
        "tac-print" => {
            let format = option("--to")
                .map(|name| Format::from_str(name, false))
                .transpose()
                .map_err(Fault::Usage)?;
            *text = tac_print::write(program, format)?;
        }
        // Shrinking may have dropped the writer.
        "tac-parse" if text.is_empty() => return Ok(false),
        "tac-parse" => *program = tac_parse::parse(text)?,
        // The others hand the program on in memory. This one stands for the JSON that really crosses a pipe.
        "cat" => {
            let mut json = Vec::new();
            tac_ir::json::write(program, &mut json)?;
            *program = tac_ir::json::read(std::str::from_utf8(&json).expect("JSON is text"))?;
        }
        other => panic!("`{other}` is not a tool that changes a program"),
    }
    tac_ir::verify(program).map(|()| true)
}
