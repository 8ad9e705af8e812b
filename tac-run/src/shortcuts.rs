//! Statements that need no instruction of their own. They still count as steps.
//!
//! ```text
//! t1 = x
//! t2 = 0             one instruction, for four steps:
//! t3 = t1 == t2      if x == 0 goto L
//! if t3 goto L
//! ```
//!
//! Front ends write much of this. All of it rests on *transients*: variables that are assigned once and used only
//! later in the same block. A profile or a trace takes no shortcut, and the tests compare the two kinds of run.

use tac_ir::{EntityRef, Header, Kind, Mode, Op, Operand, Proc, Scope, Var};

/// What becomes of a statement.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fate {
    Runs,
    /// A copy whose two sides share a slot, or a branch that the statement before it has made.
    Skipped,
    /// A comparison that only the next statement tests.
    Branches,
}

pub(crate) struct Shortcuts {
    pub fates: Vec<Fate>,
    /// For each variable, whether it is always written before it is read, so that a call need not clear it.
    pub is_transient: Vec<bool>,
    /// For each variable, the operand whose slot it shares.
    pub shares: Vec<Option<Operand>>,
}

/// Where one variable is mentioned.
#[derive(Clone, Default)]
struct Mentions {
    defs: Vec<usize>,
    first_use: Option<usize>,
    last_use: Option<usize>,
    in_thunk: bool,
}

impl Shortcuts {
    pub(crate) fn none(proc: &Proc) -> Self {
        let vars = proc.vars.len();
        Self {
            fates: vec![Fate::Runs; proc.code.len()],
            is_transient: vec![false; vars],
            shares: vec![None; vars],
        }
    }

    /// Finds the shortcuts of a procedure, given the variables that a pointer may reach.
    pub(crate) fn new(header: &Header, proc: &Proc, in_memory: impl Fn(Var) -> bool) -> Self {
        let (mentions, block, mut found) = (mentions(proc), block_starts(proc), Self::none(proc));
        let is_private = |var: Var| {
            matches!(proc.vars[var].kind, Kind::Scalar | Kind::Slot)
                && matches!(
                    proc.vars[var].scope,
                    Scope::Local | Scope::Param(Mode::Value)
                )
                && !(in_memory(var) || mentions[var.index()].in_thunk)
        };
        for var in proc
            .vars
            .iter()
            .filter(|&var| is_private(var) && proc.vars[var].scope == Scope::Local)
        {
            let Mentions {
                defs,
                first_use,
                last_use,
                ..
            } = &mentions[var.index()];
            found.is_transient[var.index()] = !(proc.is_main()
                && header.live_out.contains(proc.vars.name(var)))
                && matches!(defs[..], [def] if first_use.zip(*last_use)
                    .is_none_or(|(first, last)| def < first && block[last] == block[def]));
        }
        // Bril traps at the copy of an unset variable, and not later.
        let is_set = |var: Var, at: usize| {
            let defs = &mentions[var.index()].defs;
            let earlier = &defs[..defs.partition_point(|&def| def < at)];
            !header.dialect.meaning().unset_variables_trap
                || proc.vars[var].scope != Scope::Local
                || earlier
                    .first()
                    .zip(earlier.last())
                    .is_some_and(|(&first, &last)| block[first] == 0 || last >= block[at])
        };
        let lasts = |var: Var, from: usize, to: Option<usize>| {
            let defs = &mentions[var.index()].defs;
            defs.get(defs.partition_point(|&def| def < from))
                .is_none_or(|&next| Some(next) >= to)
        };
        for (at, stmt) in proc.code.iter().enumerate() {
            // The transient that the statement before computed, for this one alone.
            let handed = stmt.args.first().and_then(|arg| arg.var()).filter(|&var| {
                let Mentions { defs, last_use, .. } = &mentions[var.index()];
                found.is_transient[var.index()]
                    && (defs[0] + 1, *last_use, found.fates[defs[0]]) == (at, Some(at), Fate::Runs)
            });
            match (stmt.op, stmt.dest, &stmt.args[..]) {
                (Op::Copy | Op::Arg, Some(dest), &[source])
                    if proc.type_of(source) == proc.vars[dest].ty =>
                {
                    let source = source
                        .var()
                        .and_then(|var| found.shares[var.index()])
                        .unwrap_or(source);
                    let last_use = mentions[dest.index()].last_use;
                    let is_steady =
                        |var| is_private(var) && is_set(var, at) && lasts(var, at, last_use);
                    if found.is_transient[dest.index()] && source.var().is_none_or(is_steady) {
                        (found.shares[dest.index()], found.fates[at]) =
                            (Some(source), Fate::Skipped);
                    } else if let Some(result) = handed.filter(|_| is_private(dest)) {
                        (found.shares[result.index()], found.fates[at]) =
                            (Some(dest.into()), Fate::Skipped);
                    }
                }
                (Op::Branch, _, [_]) if handed.is_some() && proc.code[at - 1].op.is_relation() => {
                    (found.fates[at - 1], found.fates[at]) = (Fate::Branches, Fate::Skipped);
                }
                _ => {}
            }
        }
        found
    }
}

fn mentions(proc: &Proc) -> Vec<Mentions> {
    let mut mentions = vec![Mentions::default(); proc.vars.len()];
    for (at, stmt) in proc.code.iter().enumerate() {
        for var in stmt.uses() {
            mentions[var.index()].first_use.get_or_insert(at);
            mentions[var.index()].last_use = Some(at);
        }
        stmt.defs()
            .for_each(|var| mentions[var.index()].defs.push(at));
        if stmt.thunks().next().is_some() {
            stmt.visit_vars(&mut |var| mentions[var.index()].in_thunk = true);
        }
    }
    mentions
}

/// For each position, and the end, where its block starts.
pub(crate) fn block_starts(proc: &Proc) -> Vec<usize> {
    let mut starts = vec![0; proc.code.len() + 1];
    for (at, stmt) in proc.code.iter().enumerate() {
        let targets = stmt
            .labels()
            .filter_map(|label| proc.labels.position(label));
        targets
            .chain(stmt.op.ends_block().then_some(at + 1))
            .for_each(|leader| starts[leader] = leader);
    }
    (1..starts.len()).for_each(|at| starts[at] = starts[at].max(starts[at - 1]));
    starts
}
