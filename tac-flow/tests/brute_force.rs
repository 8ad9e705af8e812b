//! Each table against its definition in terms of paths, on seeded random programs with arbitrary jumps.
//!
//! The twin knows nothing of blocks, gen or kill. It has its own account of what each statement touches.

use std::collections::BTreeSet;

use tac_blocks::{Block, Cfg};
use tac_dom::Dominators;
use tac_flow::Effects;
use tac_flow::tables::{Analysis, Budget, Fact, FactSet, Table, Tables};
use tac_ir::{EntityRef, Program, json};

/// `x` has its address in `p`; the procedure `f` reads `g` and writes `h`; `a` is an array.
const SCALARS: [&str; 6] = ["u", "v", "w", "x", "g", "h"];
const LIVE_OUT: [&str; 2] = ["a", "u"];

#[derive(Default)]
struct Statement {
    json: String,
    reads: Vec<&'static str>,
    writes: Option<&'static str>,
    may_write: Vec<&'static str>,
    /// The expression that it computes, and what that depends on.
    computes: Option<(String, Vec<&'static str>)>,
    next: Vec<usize>,
}

fn random_statement(rng: &mut fastrand::Rng, at: usize, length: usize) -> Statement {
    let [x, y, z] = [(); 3].map(|()| SCALARS[rng.usize(..SCALARS.len())]);
    let (target, plain) = (
        rng.usize(..=length),
        Statement {
            next: vec![at + 1],
            ..Statement::default()
        },
    );
    let assign =
        |op: &str, reads: Vec<&'static str>, operands: usize, text: Option<String>| Statement {
            json: format!(
                r#""op":"{op}","dest":"{x}","args":{:?}"#,
                &reads[..operands]
            ),
            computes: text.map(|text| (text, reads.clone())),
            reads,
            writes: Some(x),
            next: vec![at + 1],
            ..Statement::default()
        };
    let effect = |json: String, reads, may_write| Statement {
        json,
        reads,
        may_write,
        next: vec![at + 1],
        ..Statement::default()
    };
    match rng.u8(..20) {
        0..6 => assign("add", vec![y, "u"], 2, Some(format!("{y} + u"))),
        6 => assign("mul", vec![y, z], 2, Some(format!("{y} * {z}"))),
        7 => assign("copy", vec![y], 1, None),
        8 => assign("load", vec!["a", "v"], 2, Some("a[v]".into())),
        9 => assign("load", vec!["p", "x"], 1, Some("*p".into())),
        10 => effect(
            format!(r#""op":"store","args":["a","{y}","{z}"]"#),
            vec!["a", y, z],
            vec!["a"],
        ),
        11 => effect(
            format!(r#""op":"store","args":["p","{y}"]"#),
            vec!["p", y],
            vec!["x"],
        ),
        12 => Statement {
            writes: Some(x),
            ..effect(
                format!(r#""op":"call","callee":"f","dest":"{x}""#),
                vec!["g"],
                if x == "h" { vec![] } else { vec!["h"] },
            )
        },
        13 => Statement {
            json: format!(r#""op":"jump","target":"L{target}""#),
            next: vec![target],
            ..plain
        },
        14 => effect(format!(r#""op":"print","args":["{y}"]"#), vec![y], vec![]),
        _ => Statement {
            json: format!(r#""op":"branch","args":["{y}"],"target":"L{target}""#),
            reads: vec![y],
            next: vec![at + 1, target],
            ..plain
        },
    }
}

fn random_code(seed: u64) -> Vec<Statement> {
    let mut rng = fastrand::Rng::with_seed(seed);
    let length = rng.usize(3..30);
    let mut code: Vec<_> = (0..length)
        .map(|at| random_statement(&mut rng, at, length))
        .collect();
    let first = |at: usize, json: &str| Statement {
        json: json.into(),
        next: vec![at + 1],
        ..Statement::default()
    };
    code[0] = Statement {
        writes: Some("p"),
        ..first(0, r#""op":"addr","dest":"p","args":["x"]"#)
    };
    // The tables list only the names that a procedure mentions.
    code[1] = Statement {
        reads: vec!["a", "u", "g", "h"],
        ..first(1, r#""op":"store","args":["a","u","g","h"]"#)
    };
    code[1].may_write = vec!["a"];
    code
}

fn program(code: &[Statement]) -> Program {
    let lines: Vec<_> = code
        .iter()
        .enumerate()
        .map(|(at, stmt)| format!(r#"{{"labels":["L{at}"],{}}}"#, stmt.json))
        .collect();
    let text = format!(
        r#"{{"tac":1,"live_out":{LIVE_OUT:?},"globals":[{{"name":"g"}},{{"name":"h"}}],"procs":[
            {{"name":"main","locals":[{{"name":"a","kind":"array"}}],"code":[{}],"end_labels":["L{}"]}},
            {{"name":"f","result":"int","code":[{{"op":"copy","dest":"h","args":["g"]}},{{"op":"return","args":[1]}}]}}]}}"#,
        lines.join(","),
        code.len()
    );
    json::read(&text).unwrap()
}

/// The points that paths from `starts` come to, going on only through statements that `pass`. Point `n` is just before
/// statement `n`, and the last is the exit.
fn reached(
    code: &[Statement],
    starts: &[usize],
    pass: impl Fn(&Statement) -> bool,
) -> BTreeSet<usize> {
    let (mut seen, mut pending) = (BTreeSet::new(), starts.to_vec());
    while let Some(at) = pending.pop() {
        if seen.insert(at) {
            pending.extend(
                code.get(at)
                    .filter(|stmt| pass(stmt))
                    .iter()
                    .flat_map(|stmt| &stmt.next),
            );
        }
    }
    seen
}

/// The points that a variable's value comes to from `starts`.
fn lasts(code: &[Statement], starts: &[usize], name: &str) -> BTreeSet<usize> {
    reached(code, starts, |stmt| stmt.writes != Some(name))
}

fn runs(code: &[Statement], point: usize) -> bool {
    reached(code, &[0], |_| true).contains(&point)
}

/// The points that a definition reaches. One that never runs reaches none that does.
fn reach_of(code: &[Statement], at: usize, name: &str) -> BTreeSet<usize> {
    let points = lasts(code, &code[at].next, name);
    if runs(code, at) {
        points
    } else {
        &points - &reached(code, &[0], |_| true)
    }
}

fn is_live(code: &[Statement], starts: &[usize], name: &str) -> bool {
    lasts(code, starts, name).iter().any(|&at| {
        code.get(at)
            .map_or(LIVE_OUT.contains(&name), |stmt| stmt.reads.contains(&name))
    })
}

fn definitions(code: &[Statement]) -> impl Iterator<Item = (usize, &'static str)> {
    code.iter().enumerate().flat_map(|(at, stmt)| {
        stmt.may_write
            .iter()
            .chain(&stmt.writes)
            .map(move |&name| (at, name))
    })
}

fn live_at(code: &[Statement], point: usize) -> BTreeSet<String> {
    let names = SCALARS.into_iter().chain(["a", "p"]);
    names
        .filter(|name| is_live(code, &[point], name))
        .map(String::from)
        .collect()
}

fn reaching_at(code: &[Statement], point: usize) -> BTreeSet<String> {
    let reaching =
        definitions(code).filter(|&(at, name)| reach_of(code, at, name).contains(&point));
    let is_alone = |at| definitions(code).filter(|&(other, _)| other == at).count() == 1;
    reaching
        .map(|(at, name)| {
            if is_alone(at) {
                format!("{}", at + 1)
            } else {
                format!("{}:{name}", at + 1)
            }
        })
        .collect()
}

/// An expression is unavailable where a path comes from the entry, or from a change to an operand, without computing it.
fn available_at(code: &[Statement], point: usize) -> BTreeSet<String> {
    let is_available = |(text, inputs): &&(String, Vec<&str>)| {
        let spoils = |stmt: &&Statement| {
            stmt.may_write
                .iter()
                .chain(&stmt.writes)
                .any(|name| inputs.contains(name))
        };
        let counted = (0..code.len())
            .filter(|&at| runs(code, at) || !runs(code, point))
            .map(|at| &code[at]);
        let starts: Vec<_> = counted
            .filter(spoils)
            .flat_map(|stmt| stmt.next.clone())
            .chain([0])
            .collect();
        !reached(code, &starts, |stmt| {
            stmt.computes
                .as_ref()
                .is_none_or(|(other, _)| other != text)
        })
        .contains(&point)
    };
    code.iter()
        .filter_map(|stmt| stmt.computes.as_ref())
        .filter(is_available)
        .map(|(text, _)| text.clone())
        .collect()
}

fn texts(facts: FactSet) -> BTreeSet<String> {
    facts.iter().map(Fact::to_string).collect()
}

fn for_random_programs(mut check: impl FnMut(u64, &[Statement], &Cfg, &Tables)) {
    let mut irreducible = 0;
    for seed in 0..1500 {
        let code = random_code(seed);
        let (program, budget) = (program(&code), Budget::default());
        let (main, effects) = (&program.procs[0], Effects::new(&program));
        let cfg = Cfg::new(main);
        irreducible += usize::from(!Dominators::new(&cfg, cfg.entry()).is_reducible(&cfg));
        check(
            seed,
            &code,
            &cfg,
            &Tables::new(&program.header, &effects, main, &cfg, &budget).unwrap(),
        );
    }
    assert!(
        irreducible > 100,
        "only {irreducible} of the graphs are irreducible"
    );
}

#[test]
fn in_sets_agree_with_paths() {
    type Twin = fn(&[Statement], usize) -> BTreeSet<String>;
    let twins: [(_, Twin); 3] = [
        (Analysis::Live, live_at),
        (Analysis::Reaching, reaching_at),
        (Analysis::Available, available_at),
    ];
    for_random_programs(|seed, code, cfg, tables| {
        for (analysis, twin) in twins {
            let table = tables.solve(analysis, false).unwrap();
            for block in cfg.blocks() {
                let expected = twin(code, cfg.range(block).start);
                assert_eq!(
                    texts(table.in_and_out(block)[0]),
                    expected,
                    "seed {seed}, {analysis:?}, {block:?}"
                );
            }
        }
    });
}

/// The textbook's loop as it stands, which gives IN and OUT of each node after each round.
fn textbook_rounds(
    cfg: &Cfg,
    analysis: Analysis,
    table: &Table,
) -> Vec<Vec<[BTreeSet<String>; 2]>> {
    let everything: BTreeSet<_> = table.universe().iter().map(Fact::to_string).collect();
    let start = if analysis == Analysis::Available {
        everything
    } else {
        BTreeSet::new()
    };
    let mut sets = vec![[start.clone(), start.clone()]; cfg.size()];
    sets[cfg.entry().index()][1].clear();
    sets[cfg.exit().index()][0] = LIVE_OUT.map(String::from).into();
    let backward = analysis == Analysis::Live;
    let (before, after) = if backward { (1, 0) } else { (0, 1) };
    let order: Vec<Block> = if backward {
        cfg.blocks().rev().collect()
    } else {
        cfg.blocks().collect()
    };
    let is_reachable = cfg.reachable_from(cfg.entry());
    let (mut rounds, mut changed) = (Vec::new(), true);
    while std::mem::take(&mut changed) {
        for &block in &order {
            let inflow = if backward {
                cfg.succs(block)
            } else {
                cfg.preds(block)
            };
            let meet = |so_far, set| {
                if analysis == Analysis::Available {
                    &so_far & set
                } else {
                    &so_far | set
                }
            };
            let counts = |node: &&Block| is_reachable[node.index()] || !is_reachable[block.index()];
            let met = inflow
                .iter()
                .filter(counts)
                .map(|node| &sets[node.index()][after])
                .fold(start.clone(), meet);
            let [generates, kills] = table.gen_and_kill(block).map(texts);
            let result = &generates | &(&met - &kills);
            changed |= result != sets[block.index()][after];
            (sets[block.index()][before], sets[block.index()][after]) = (met, result);
        }
        rounds.push(sets.clone());
    }
    rounds
}

#[test]
fn rounds_are_the_textbooks_and_end_at_the_same_sets() {
    for_random_programs(|seed, _, cfg, tables| {
        for &analysis in Analysis::ALL {
            let (table, quick) = (
                tables.solve(analysis, true).unwrap(),
                tables.solve(analysis, false).unwrap(),
            );
            let expected = textbook_rounds(cfg, analysis, &table);
            assert_eq!(table.rounds(), expected.len(), "seed {seed}, {analysis:?}");
            for block in cfg.blocks() {
                for (round, sets) in expected.iter().enumerate() {
                    assert_eq!(
                        table.after_round(round, block).map(texts),
                        sets[block.index()],
                        "seed {seed}"
                    );
                }
                assert_eq!(
                    quick.in_and_out(block).map(texts),
                    expected[expected.len() - 1][block.index()],
                    "seed {seed}"
                );
            }
        }
    });
}

#[test]
fn chains_agree_with_paths() {
    for_random_programs(|seed, code, _, tables| {
        let chains = tables.chains().unwrap();
        let flat = |chains: &[tac_flow::tables::Chain]| -> BTreeSet<_> {
            chains
                .iter()
                .map(|chain| {
                    (
                        chain.at,
                        chain.name.to_string(),
                        chain.links.clone(),
                        chain.is_open,
                    )
                })
                .collect()
        };
        let uses = code
            .iter()
            .enumerate()
            .flat_map(|(at, stmt)| stmt.reads.iter().map(move |&name| (at, name)));
        let ud = uses.map(|(at, name)| {
            let reaches = |&(from, other): &(usize, &str)| {
                other == name && reach_of(code, from, name).contains(&at)
            };
            let sources = definitions(code)
                .filter(reaches)
                .map(|(from, _)| from)
                .collect();
            (
                at,
                name.to_string(),
                sources,
                lasts(code, &[0], name).contains(&at),
            )
        });
        assert_eq!(flat(&chains.ud), ud.collect(), "seed {seed}");
        let du = definitions(code).map(|(at, name)| {
            let points = reach_of(code, at, name);
            let uses = points
                .iter()
                .copied()
                .filter(|&to| code.get(to).is_some_and(|stmt| stmt.reads.contains(&name)));
            (
                at,
                name.to_string(),
                uses.collect(),
                points.contains(&code.len()) && LIVE_OUT.contains(&name),
            )
        });
        assert_eq!(flat(&chains.du), du.collect(), "seed {seed}");
    });
}

#[test]
fn next_uses_agree_with_a_forward_scan() {
    for_random_programs(|seed, code, cfg, tables| {
        for (at, entries) in tables.next_uses().unwrap().iter().enumerate() {
            assert!(
                code[at].writes.is_none_or(|dest| entries[0].name == dest),
                "seed {seed}"
            );
            for entry in entries {
                let name = entry.name.as_str();
                let mut rest = at + 1..cfg.range(cfg.block_of(at)).end;
                let touch = rest
                    .find(|&to| code[to].reads.contains(&name) || code[to].writes == Some(name));
                let expected = (
                    is_live(code, &code[at].next, name),
                    touch.filter(|&to| code[to].reads.contains(&name)),
                );
                assert_eq!(
                    (entry.is_live, entry.next),
                    expected,
                    "seed {seed}, {name} after {at}"
                );
            }
        }
    });
}

/// A variable holds what a statement gave it exactly where no other write to it reaches, nor its first value.
#[test]
fn the_overlay_knows_where_a_variable_holds_a_value() {
    let (mut held, mut lost) = (0, 0);
    for seed in 0..2000 {
        let code = random_code(seed);
        let program = program(&code);
        let (effects, analyses) = (Effects::new(&program), tac_flow::Analyses::default());
        let facts = tac_flow::Facts::new(&program.header, &effects, &program.procs[0], &analyses);
        for (from, name) in facts
            .statements()
            .filter_map(|(at, _)| Some((at, code[at].writes?)))
        {
            // The pairs of a position, and whether the last write on the way there was this one.
            let (mut seen, mut pending) = (BTreeSet::new(), vec![(0, false)]);
            while let Some((at, is_own)) = pending.pop() {
                if let Some(stmt) = code.get(at).filter(|_| seen.insert((at, is_own))) {
                    let changes = stmt.writes == Some(name) || stmt.may_write.contains(&name);
                    pending.extend(
                        stmt.next
                            .iter()
                            .map(|&next| (next, at == from || is_own && !changes)),
                    );
                }
            }
            let value = facts.ssa().def_at(from).unwrap();
            for (at, _) in facts.statements() {
                let holds = !seen.contains(&(at, false));
                assert_eq!(
                    facts.ssa().holds(value, facts.ssa().before(at)),
                    holds,
                    "seed {seed}: {from} at {at}"
                );
                *if holds { &mut held } else { &mut lost } += 1;
            }
        }
    }
    assert!(held > 10_000 && lost > 10_000, "{held} held, {lost} lost");
}
