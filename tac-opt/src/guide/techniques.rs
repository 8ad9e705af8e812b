//! From the name that a course gives a technique to the pass, or the tool, that has it.
//!
//! A pass answers to its own name, to the textbook's name that opens its summary, and to its synonyms here.

use super::invocation::{Invocation, Tool};

/// Other names for the passes of `tac-opt`, and for those of `tac-peep` that are called the same.
const SYNONYMS: &[(&str, &str)] = &[
    (
        "const-prop",
        "sccp, sparse conditional constant propagation",
    ),
    (
        "algebra",
        "algebraic identities, identities, simplify, instcombine",
    ),
    ("strength", "reduction in strength"),
    ("copy-prop", "copy propagation, variable propagation"),
    ("coalesce", "coalescing, copy coalescing"),
    ("cse", "global cse, local cse"),
    (
        "cse",
        "gcse, gvn, global value numbering, common expression, redundant expression, available expressions",
    ),
    ("dag", "lvn, value numbering, directed acyclic graph"),
    (
        "dce",
        "dead, adce, useless code, dead variable, dead assignment",
    ),
    ("unreachable", "dead blocks"),
    (
        "jumps",
        "control flow, jump to jump, jumps over jumps, branch chaining, branch, simplifycfg",
    ),
    (
        "load-elim",
        "redundant load, dead store, dse, store forwarding",
    ),
    (
        "load-store",
        "redundant load, redundant store, redundant instruction",
    ),
    (
        "idioms",
        "hardware instructions, auto increment, auto decrement",
    ),
    ("hoist", "code hoisting"),
    (
        "licm",
        "code motion, code movement, invariant, frequency reduction",
    ),
    ("promote", "register promotion, scalar promotion, migration"),
    (
        "iv-strength",
        "induction variable, induction, iv, indvars, osr",
    ),
    (
        "iv-elim",
        "induction variable, induction, iv, indvars, linear function test replacement, lftr",
    ),
    (
        "carry",
        "predictive commoning, recurrence, loop-carried load",
    ),
    ("iv-merge", "congruent counters, redundant counters"),
    (
        "closed-form",
        "loop deletion, final value replacement, scalar evolution, scev",
    ),
    ("fuse", "merging, combining"),
    ("interchange", "exchange, permutation"),
    ("unroll", "unwinding"),
    (
        "bounds",
        "bounds checks, range checks, range analysis, value range propagation, vrp, abcd",
    ),
    ("scalarize", "sroa, escape analysis"),
    (
        "devirtualize",
        "devirtualisation, virtual calls, indirect calls",
    ),
    ("layout", "code placement, straightening"),
    ("inline", "procedure integration"),
    ("tail-call", "tco, tail call"),
    ("dead-procs", "dead function"),
];

/// The techniques that are no pass, and the command for each.
const ELSEWHERE: &[(&str, &str)] = &[
    ("tac-peep", "peephole, peep, window"),
    ("tac-opt --local", "local"),
    ("tac-opt -O2", "global, all, loop"),
    (
        "tac-gen",
        "register allocation, register assignment, regalloc, graph coloring, graph colouring, spilling",
    ),
    ("tac-asm", "assembly, mips, risc-v, riscv, shrink wrapping"),
    ("tac-gen", "instruction selection, code generation, codegen"),
    (
        "tac-blocks",
        "basic blocks, leaders, flow graph, control flow graph, cfg",
    ),
    (
        "tac-dom",
        "dominators, dominator tree, dominance frontiers, natural loops, back edges",
    ),
    ("tac-flow --analysis live", "live variables, liveness"),
    ("tac-flow --analysis reaching", "reaching definitions"),
    ("tac-flow --analysis available", "available expressions"),
    (
        "tac-flow --analysis chains",
        "ud chains, du chains, use def chains, def use chains",
    ),
    ("tac-flow --analysis next-use", "next use"),
    (
        "tac-flow --analysis busy",
        "very busy expressions, anticipated expressions",
    ),
    (
        "tac-flow --analysis ssa",
        "ssa, static single assignment, phi functions",
    ),
    ("tac-flow --analysis conflicts", "interference graph"),
    (
        "tac-flow --analysis schedule",
        "list scheduling, instruction scheduling",
    ),
    ("tac-dom --post", "post dominators, control dependence"),
    ("tac-flow", "data flow"),
];

/// Words that tell no two techniques apart.
const FILLERS: &[&str] = &[
    "elimination",
    "elim",
    "removal",
    "remove",
    "optimization",
    "optimisation",
    "opt",
    "analysis",
    "loop",
    "of",
];

/// Something to suggest.
struct Entry {
    /// What the user would type, in backquotes.
    command: String,
    names: Vec<&'static str>,
    /// Whether it is a pass of the tool that was asked.
    is_own: bool,
}

/// Asks whether the user of a tool meant the technique whose name is closest to this one, if any is close.
pub(super) fn suggest(tool: Tool, name: &str) -> Option<String> {
    let typed = key(name);
    let mut ranked = Vec::new();
    for entry in entries(tool) {
        let distances = entry
            .names
            .iter()
            .filter_map(|name| distance(&typed, &key(name)));
        if let Some(distance) = distances.min() {
            // Of two that are equally close, the tool's own pass wins.
            ranked.push(((distance, !entry.is_own), entry.command));
        }
    }
    let best = ranked.iter().map(|&(rank, _)| rank).min()?;
    let closest: Vec<_> = ranked
        .into_iter()
        .filter(|&(rank, _)| rank == best)
        .map(|(_, command)| command)
        .collect();
    Some(format!("did you mean {}?", closest.join(" or ")))
}

fn entries(tool: Tool) -> Vec<Entry> {
    let of_opt = crate::table::passes()
        .iter()
        .map(|pass| (Invocation::opt(pass.name()), pass.summary()));
    let of_peep = tac_peep::passes().map(|(name, summary)| (Invocation::peep(name), summary));
    let mut entries = Vec::new();
    for (command, summary) in of_opt.chain(of_peep) {
        let (title, _) = summary
            .split_once(':')
            .expect("a summary opens with the technique's name");
        let mut names = vec![command.passes];
        names.extend(title.split(", or "));
        for (_, synonyms) in SYNONYMS.iter().filter(|&&(pass, _)| pass == command.passes) {
            names.extend(synonyms.split(", "));
        }
        entries.push(Entry {
            command: command.written_for(tool),
            names,
            is_own: command.tool == tool,
        });
    }
    for (command, names) in ELSEWHERE {
        entries.push(Entry {
            command: format!("`{command}`"),
            names: names.split(", ").collect(),
            is_own: false,
        });
    }
    entries
}

/// A name without its capitals, spaces, hyphens and filler words. One that is all filler keeps its first word.
fn key(name: &str) -> String {
    let name = name.to_lowercase();
    let mut words = name.split(|c: char| !c.is_alphanumeric());
    let key: String = words
        .clone()
        .filter(|word| !FILLERS.contains(word))
        .collect();
    if key.is_empty() {
        words.next().unwrap_or_default().into()
    } else {
        key
    }
}

/// How what was typed resembles a name, the closest way first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Likeness {
    AlmostEqual,
    OneContainsTheOther,
    Misspelt,
    SameEnding,
}

/// How far what was typed is from a name, if it is near: first the likeness, and then the edit distance.
fn distance(typed: &str, name: &str) -> Option<(Likeness, usize)> {
    // Three letters turn up inside a longer word by chance.
    let contains = |whole: &str, part: &str| part.len() >= 4 && whole.contains(part);
    let edits = strsim::damerau_levenshtein(typed, name);
    let likeness = if edits <= name.len() / 8 {
        Likeness::AlmostEqual
    } else if contains(name, typed) || contains(typed, name) {
        Likeness::OneContainsTheOther
    } else if edits <= name.len() / 3 {
        Likeness::Misspelt
    } else if typed.ends_with(name) && name.len() > 2 {
        Likeness::SameEnding
    } else {
        return None;
    };
    Some((likeness, edits))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_synonym_belongs_to_a_pass() {
        let mut names: Vec<_> = crate::table::passes()
            .iter()
            .map(|pass| pass.name())
            .collect();
        names.extend(tac_peep::passes().map(|(name, _)| name));
        for (pass, _) in SYNONYMS {
            assert!(names.contains(pass), "there is no pass `{pass}`");
        }
    }

    #[test]
    fn every_name_finds_its_technique() {
        for tool in [Tool::Opt, Tool::Peep] {
            for entry in entries(tool).iter().filter(|entry| entry.is_own) {
                for name in &entry.names {
                    let hint = suggest(tool, &name.replace(' ', "-")).unwrap_or_default();
                    assert!(hint.contains(&entry.command), "`{name}` gives: {hint}");
                }
            }
        }
    }
}
