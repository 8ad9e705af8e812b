//! Gen, kill, IN and OUT with their rounds; chains; and next uses.

use tac_flow::Effects;
use tac_flow::tables::{Analysis, Budget, Chain, Fact, FactSet, Table, Tables};
use tac_ir::{Fault, Proc};

use super::Subject;
use crate::document::{Cell, Document, counted};

pub(super) fn is_carried(proc: &Proc) -> bool {
    let mut keys = Analysis::ALL
        .iter()
        .map(|analysis| analysis.key())
        .chain(["chains", "next_use"]);
    proc.graph.is_none() && keys.any(|key| proc.annotations.has(key))
}

pub(super) fn add(
    document: &mut Document,
    subject: &Subject,
    effects: &Effects,
    budget: &Budget,
) -> Result<(), Fault> {
    let Subject {
        program,
        proc,
        cfg,
        level,
        ..
    } = *subject;
    let tables = Tables::new(&program.header, effects, proc, cfg, budget)?;
    for &analysis in Analysis::ALL
        .iter()
        .filter(|analysis| proc.annotations.has(analysis.key()))
    {
        let table = tables.solve(analysis, proc.annotations.has(analysis.rounds_key()))?;
        add_sets(document, subject, analysis, &table, budget)?;
    }
    if proc.annotations.has("chains") {
        let chains = tables.chains()?;
        budget.show(
            chains
                .ud
                .iter()
                .chain(&chains.du)
                .map(|chain| chain.links.len())
                .sum(),
        )?;
        document.heading(level, "Use-definition chains");
        add_chains(
            document,
            subject,
            &chains.ud,
            ["Uses", "Defined at"],
            "entry",
        );
        document.heading(level, "Definition-use chains");
        add_chains(
            document,
            subject,
            &chains.du,
            ["Defines", "Used at"],
            "exit",
        );
    }
    if proc.annotations.has("next_use") {
        document.heading(level, "Next uses");
        add_next_uses(document, subject, &tables)?;
    }
    Ok(())
}

/// How the textbook states an analysis.
struct Statement {
    title: &'static str,
    equations: &'static str,
    start: &'static str,
}

fn statement(analysis: Analysis) -> Statement {
    match analysis {
        Analysis::Live => Statement {
            title: "Live variables",
            equations: "OUT[B] = ∪ IN[S] over the successors S\nIN[B]  = use[B] ∪ (OUT[B] − def[B])\n",
            start: "Every IN starts empty, and a round goes from the last block to the first.",
        },
        Analysis::Reaching => Statement {
            title: "Reaching definitions",
            equations: "IN[B]  = ∪ OUT[P] over the predecessors P\nOUT[B] = gen[B] ∪ (IN[B] − kill[B])\n",
            start: "Every OUT starts empty, and a round goes from the first block to the last.",
        },
        Analysis::Available => Statement {
            title: "Available expressions",
            equations: "IN[B]  = ∩ OUT[P] over the predecessors P\nOUT[B] = gen[B] ∪ (IN[B] − kill[B])\n",
            start: "Every OUT but ENTRY's starts with all the expressions, and a round goes from the first block to the last.",
        },
    }
}

fn add_sets(
    document: &mut Document,
    subject: &Subject,
    analysis: Analysis,
    table: &Table,
    budget: &Budget,
) -> Result<(), Fault> {
    let (
        cfg,
        Statement {
            title,
            equations,
            start,
        },
    ) = (subject.cfg, statement(analysis));
    let cell = |facts: FactSet| {
        budget
            .show(facts.iter().len())
            .map(|()| Cell::set(facts.iter()))
    };
    document.heading(subject.level, title);
    document.listing(equations.into());
    match analysis {
        Analysis::Live if subject.proc.is_main() => {
            document.paragraph(subject.program.header.observed())
        }
        Analysis::Reaching => document.paragraph(definitions_legend(table)),
        _ => {}
    }
    let row = |block| {
        let sets = table
            .gen_and_kill(block)
            .into_iter()
            .chain(table.in_and_out(block));
        [Ok(subject.name(block))]
            .into_iter()
            .chain(sets.map(cell))
            .collect()
    };
    let [generates, kills] = analysis.gen_and_kill();
    document.table(
        &["Block", generates, kills, "IN", "OUT"],
        cfg.blocks().map(row).collect::<Result<Vec<_>, _>>()?,
    );
    if table.rounds() == 0 {
        return Ok(());
    }

    let mut order: Vec<_> = cfg.blocks().collect();
    if analysis == Analysis::Live {
        order.reverse();
    }
    let mut rows = Vec::new();
    for round in 0..table.rounds() {
        for (index, &block) in order.iter().enumerate() {
            let sets = table.after_round(round, block);
            let before = round
                .checked_sub(1)
                .map(|before| table.after_round(before, block));
            let differs = |side: usize| {
                before.is_some_and(|before| !before[side].iter().eq(sets[side].iter()))
            };
            let changed = Cell::list(
                ["IN", "OUT"]
                    .iter()
                    .zip(0..)
                    .filter(|&(_, side)| differs(side))
                    .map(|(name, _)| name),
            );
            let number = Cell::count(round + 1).only_if(index == 0);
            budget.show(1)?;
            rows.push(vec![
                number,
                subject.name(block),
                cell(sets[0])?,
                cell(sets[1])?,
                changed,
            ]);
        }
    }
    document.paragraph(start);
    document.table(&["Round", "Block", "IN", "OUT", "Changed"], rows);
    let result = if analysis == Analysis::Live {
        "IN"
    } else {
        "OUT"
    };
    document.paragraph(format!(
        "{}: the last changes no {result}, so the iteration stops.",
        counted(table.rounds(), "round")
    ));
    Ok(())
}

fn definitions_legend(table: &Table) -> String {
    let shared = table
        .universe()
        .iter()
        .find(|fact| matches!(fact, Fact::Definition { name: Some(_), .. }));
    let more = shared.map(|fact| {
        format!(" If that may change several variables, each has its own, such as `{fact}`.")
    });
    format!(
        "A definition goes by the number of its statement.{}",
        more.unwrap_or_default()
    )
}

/// `end` stands for the world outside the procedure, at the open end of a chain.
fn add_chains(
    document: &mut Document,
    subject: &Subject,
    chains: &[Chain],
    [name, links]: [&str; 2],
    end: &str,
) {
    let rows = chains
        .chunk_by(|one, other| one.at == other.at)
        .flat_map(|chains| chains.iter().enumerate());
    let rows = rows.map(|(index, chain)| {
        let links = chain
            .links
            .iter()
            .map(|&at| subject.proc.number(at).to_string());
        let links = Cell::set(links.chain(chain.is_open.then(|| end.into())));
        let [number, statement] = [subject.number(chain.at), subject.statement(chain.at)]
            .map(|cell| cell.only_if(index == 0));
        vec![number, statement, Cell::code(&chain.name), links]
    });
    if chains.is_empty() {
        document.paragraph("There are none.");
    }
    document.table(&["No.", "Statement", name, links], rows);
}

fn add_next_uses(document: &mut Document, subject: &Subject, tables: &Tables) -> Result<(), Fault> {
    let (cfg, next_uses) = (subject.cfg, tables.next_uses()?);
    let mut rows = Vec::new();
    for (at, names) in next_uses.iter().enumerate() {
        let block = cfg.block_of(at);
        let mut start = [
            subject.name(block).only_if(cfg.range(block).start == at),
            subject.number(at),
            subject.statement(at),
        ];
        let entries = names.iter().map(|entry| {
            let state = Cell::Prose(if entry.is_live { "live" } else { "dead" }.into());
            let next = entry.next.map_or_else(
                || "none".into(),
                |next| subject.proc.number(next).to_string(),
            );
            [Cell::code(&entry.name), state, Cell::Prose(next)]
        });
        for entry in entries.chain(names.is_empty().then_some([const { Cell::Empty }; 3])) {
            rows.push(
                std::mem::replace(&mut start, [const { Cell::Empty }; 3])
                    .into_iter()
                    .chain(entry)
                    .collect(),
            );
        }
    }
    document.paragraph(
        "Just after each statement: whether the variables that it names are live, and where the block reads them next.",
    );
    document.table(
        &["Block", "No.", "Statement", "Variable", "State", "Next use"],
        rows,
    );
    Ok(())
}
