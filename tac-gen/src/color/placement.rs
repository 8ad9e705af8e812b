//! The loads and stores that no choice of registers can avoid.
//!
//! At the entry and after a call, a variable is only in its home, and has to be loaded before it is read. At a call
//! that it lives across, and at an exit where it is seen, its home has to be up to date. It is stored after its
//! definitions, or else just before those calls and exits, whichever runs less often. If it would take no more loads
//! and stores to keep it in memory between pieces, it is kept there and leaves the registers to others.

use tac_blocks::{Block, Lists};
use tac_ir::{EntityRef, Stmt};

use crate::body::{Body, Piece, Virtual, reads, written};
use crate::frame::Frame;
use crate::liveness::{Mentions, Range, for_each_range};
use crate::marks::Marks;

/// The pieces where one variable is loaded and stored.
#[derive(Default)]
struct Plan {
    loads: Vec<Block>,
    stores: Vec<Block>,
}

fn cost<'a>(body: &Body, pieces: impl IntoIterator<Item = &'a Block>) -> f32 {
    pieces
        .into_iter()
        .map(|&piece| body.piece(piece).weight)
        .sum()
}

impl Plan {
    fn cost(&self, body: &Body) -> f32 {
        cost(body, self.loads.iter().chain(&self.stores))
    }
}

pub(super) fn place(body: &mut Body, registers: usize, frame: &mut Frame) {
    let mentions = Mentions::new(body);
    let mut planner = Planner {
        body,
        mentions: &mentions,
        range: Range::new(body),
        dirty: Marks::new(body.pieces.len()),
    };
    let (mut loads, mut stores) = (Vec::new(), Vec::new());
    for_each_range(body, &mentions, registers, |variable, live| {
        let written = mentions
            .writers(variable)
            .filter(|&piece| live.is_none_or(|live| live.ends.contains(piece)));
        let in_memory = Plan {
            loads: mentions.exposed(variable).collect(),
            stores: written.collect(),
        };
        let in_register = live.map(|live| planner.plan(variable, live));
        let plan = in_register
            .filter(|plan| plan.cost(body) < in_memory.cost(body))
            .unwrap_or(in_memory);
        loads.extend(plan.loads.into_iter().map(|piece| (piece, variable)));
        stores.extend(plan.stores.into_iter().map(|piece| (piece, variable)));
    });
    let [loads, stores] = [loads, stores].map(|mut pairs| {
        pairs.sort_unstable();
        Lists::new(body.pieces.len(), pairs.iter().copied())
    });
    let mut done = Marks::new(body.virtuals.len());
    for piece in body
        .graph
        .nodes()
        .filter(|&piece| loads[piece].len() + stores[piece].len() > 0)
    {
        let code = std::mem::take(&mut body.pieces[piece.index()].code);
        let mut home = |variable| frame.home(&mut body.virtuals[variable]);
        let code = with_loads(code, &loads[piece], &mut done, &mut home);
        body.pieces[piece.index()].code = with_stores(code, &stores[piece], &mut done, &mut home);
    }
}

struct Planner<'a> {
    body: &'a Body,
    mentions: &'a Mentions,
    range: Range,
    /// The pieces at whose end the home may be out of date.
    dirty: Marks<Block>,
}

impl Planner<'_> {
    /// The plan that keeps a variable in a register wherever it can.
    fn plan(&mut self, variable: Virtual, live: &Range) -> Plan {
        let Self {
            body,
            mentions,
            range,
            dirty,
        } = self;
        let (info, starts_empty) = (&body.virtuals[variable], |piece: &Piece| piece.starts_empty);
        let needs_home = |&piece: &Block| {
            let Piece {
                before_call,
                leaves,
                ..
            } = *body.piece(piece);
            live.ends.contains(piece) && (before_call || (leaves && info.seen_at_exit))
        };
        range.writers.reset(mentions.writers(variable));
        let wanting = live.ends.members().iter().copied().filter(needs_home);
        range.trace(body, (std::iter::empty(), wanting), starts_empty, |_| true);
        let after_writes: Vec<_> = mentions
            .writers(variable)
            .filter(|&piece| range.ends.contains(piece))
            .collect();

        dirty.reset(after_writes.iter().copied());
        let mut next = 0;
        while let Some(&piece) = dirty.members().get(next) {
            next += 1;
            let onward = body
                .graph
                .succs(piece)
                .iter()
                .filter(|&&succ| !body.piece(succ).starts_empty);
            onward
                .filter(|&&succ| range.starts.contains(succ))
                .for_each(|&succ| _ = dirty.insert(succ));
        }
        let at_last: Vec<_> = dirty.members().iter().copied().filter(needs_home).collect();
        let stores = if cost(body, &at_last) < cost(body, &after_writes) {
            at_last
        } else {
            after_writes
        };

        let storing = stores
            .iter()
            .copied()
            .filter(|&piece| !live.writers.contains(piece));
        range.trace(
            body,
            (
                mentions.exposed(variable).chain(storing),
                std::iter::empty(),
            ),
            starts_empty,
            |_| true,
        );
        let loads = range
            .starts
            .members()
            .iter()
            .copied()
            .filter(|&piece| body.piece(piece).starts_empty)
            .collect();
        Plan { loads, stores }
    }
}

/// Loads each variable as late as can be: before its first use, or else at the end but ahead of a jump.
fn with_loads(
    code: Vec<Stmt>,
    loads: &[Virtual],
    done: &mut Marks<Virtual>,
    home: &mut impl FnMut(Virtual) -> tac_ir::Var,
) -> Vec<Stmt> {
    let mut out = Vec::with_capacity(code.len() + loads.len());
    let mut load = |variable: Virtual, line, out: &mut Vec<Stmt>, done: &mut Marks<Virtual>| {
        if loads.binary_search(&variable).is_ok() && done.insert(variable) {
            out.push(Stmt::copy(variable.var(), home(variable)).at_line(line));
        }
    };
    done.reset([]);
    let last_line = code.last().map_or(0, |stmt| stmt.line);
    for stmt in code {
        reads(&stmt).for_each(|variable| load(variable, stmt.line, &mut out, done));
        if stmt.op.ends_block() {
            loads
                .iter()
                .for_each(|&variable| load(variable, stmt.line, &mut out, done));
        }
        out.push(stmt);
    }
    loads
        .iter()
        .for_each(|&variable| load(variable, last_line, &mut out, done));
    out
}

/// Stores each variable as early as can be: after its last definition, or else at the start.
fn with_stores(
    code: Vec<Stmt>,
    stores: &[Virtual],
    done: &mut Marks<Virtual>,
    home: &mut impl FnMut(Virtual) -> tac_ir::Var,
) -> Vec<Stmt> {
    let mut backwards = Vec::with_capacity(code.len() + stores.len());
    let first_line = code.first().map_or(0, |stmt| stmt.line);
    done.reset([]);
    for stmt in code.into_iter().rev() {
        let stored = written(&stmt)
            .filter(|variable| stores.binary_search(variable).is_ok() && done.insert(*variable));
        backwards
            .extend(stored.map(|variable| Stmt::copy(home(variable), variable).at_line(stmt.line)));
        backwards.push(stmt);
    }
    let rest = stores
        .iter()
        .rev()
        .filter(|&&variable| done.insert(variable));
    backwards
        .extend(rest.map(|&variable| Stmt::copy(home(variable), variable).at_line(first_line)));
    backwards.reverse();
    backwards
}
