//! Reusing an expression that is *available*: computed on every path to here, from operands that have not changed.
//! `cse`, `load-elim` and `pre` are this with different expressions.
//!
//! Most often a dominating statement has the same value number. Otherwise a search goes backward along all paths until
//! each meets a *source*, a statement that has the value. At a join the expression is translated, since each path
//! brings its own operands. The sources then leave the value in one temporary.

use rustc_hash::FxHashMap;
use tac_blocks::{Block, Lists};
use tac_flow::{Def, Facts, Num, Numbering};
use tac_ir::{ChangeId, Edits, EntityRef, Op, Operand, Stmt, Var, is_temporary};

use crate::settings::{Goal, Settings};
use crate::words;

/// How many blocks one search visits.
const REACH: usize = 200;

/// Finds and removes the redundant computations of one procedure.
pub(crate) struct Redundancy<'a> {
    facts: &'a Facts<'a>,
    settings: &'a Settings,
    numbering: &'a Numbering,
    /// For each expression, the positions of the statements that have its value, in order.
    sources: Lists<Num, u32>,
    /// What each statement that has been replaced now copies.
    replaced: FxHashMap<usize, Operand>,
    /// Sources that have to leave their value in a temporary.
    saves: Vec<(usize, Var, ChangeId)>,
    own_temporary: FxHashMap<usize, Var>,
}

/// A search in progress.
#[derive(Default)]
pub(crate) struct Search {
    /// The expression that has to be available at the end of each block.
    wanted: Vec<(Block, Num)>,
    pub(crate) sources: Vec<usize>,
}

impl<'a> Redundancy<'a> {
    pub(crate) fn new(facts: &'a Facts<'a>, settings: &'a Settings) -> Self {
        let numbering = facts.numbering();
        let computed =
            (0..facts.proc.code.len()).filter_map(|at| Some((numbering.computes(at)?, at as u32)));
        let sources = Lists::new(numbering.count(), computed);
        Self {
            facts,
            settings,
            numbering,
            sources,
            replaced: Default::default(),
            saves: Vec::new(),
            own_temporary: Default::default(),
        }
    }

    /// Removes the statements of one kind whose expressions are available.
    pub(crate) fn eliminate(&mut self, edits: &mut Edits, is_of_kind: impl Fn(&Stmt) -> bool) {
        let mut twins = FxHashMap::default();
        self.each_candidate(|this, at, leader| {
            let stmt = &this.facts.proc.code[at];
            if !is_of_kind(stmt) {
                return;
            }
            let twin = edits
                .explains()
                .then(|| twins.insert((stmt.op, stmt.callee(), &stmt.args), at))
                .flatten();
            if let Some(leader) = leader {
                this.reuse(edits, at, leader);
            } else if let Some(search) = this.search_all(at) {
                let reason = || {
                    format!(
                        "every path here has {} already",
                        words::expression(this.facts, at)
                    )
                };
                let change = edits.change(at, reason).id();
                this.join(edits, change, at, &search);
            } else if let Some(twin) = twin {
                this.near_miss(edits, at, twin);
            }
        });
    }

    /// Visits every computation, with a dominating source if it has one.
    pub(crate) fn each_candidate(
        &mut self,
        mut visit: impl FnMut(&mut Self, usize, Option<usize>),
    ) {
        // Once the walk has left a statement's subtree it never comes back, so one leader for each number will do.
        let mut leaders = vec![u32::MAX; self.numbering.count()];
        for (at, stmt) in self.facts.statements() {
            let Some(num) = self.numbering.computes(at) else {
                continue;
            };
            let leader = Some(leaders[num.index()] as usize).filter(|&leader| {
                leader != u32::MAX as usize
                    && self.facts.precedes(leader, at)
                    && self.settings.sees(self.facts, leader, at)
            });
            leaders[num.index()] = leader.unwrap_or(at) as u32;
            if stmt.op != Op::Store {
                visit(self, at, leader);
            }
        }
    }

    fn reuse(&mut self, edits: &mut Edits, at: usize, source: usize) {
        let (facts, ssa, from) = (self.facts, self.facts.ssa(), &self.facts.proc.code[source]);
        let verb = if from.op == Op::Store {
            "stored"
        } else {
            "computed"
        };
        let change = edits
            .change(at, || {
                format!(
                    "{} was {verb} on {}",
                    words::expression(facts, source),
                    words::line(facts, source)
                )
            })
            .id();
        let (holder, value) = match from.dest {
            Some(dest) => (dest.into(), ssa.def_at(source)),
            None => (
                from.args[from.args.len() - 1],
                ssa.uses(source)[from.args.len() - 1],
            ),
        };
        // By itself the pass stops at a temporary, and leaves the user's variables to `copy-prop`.
        let may_hold = self.settings.goal != Goal::Named
            || from
                .dest
                .is_none_or(|dest| is_temporary(facts.proc.vars.name(dest)));
        let holder = match may_hold && value.is_none_or(|value| ssa.holds(value, ssa.before(at))) {
            true => holder,
            false => Operand::Var(*self.own_temporary.entry(source).or_insert_with(|| {
                let temporary = edits.temporary(facts.proc.type_of(holder));
                self.saves.push((source, temporary, change));
                temporary
            })),
        };
        self.replace(edits, change, at, holder);
    }

    /// Makes the sources of a search leave the value in a new temporary, which the statement then copies.
    pub(crate) fn join(
        &mut self,
        edits: &mut Edits,
        change: ChangeId,
        at: usize,
        search: &Search,
    ) -> Var {
        let temporary = edits.temporary(self.facts.proc.vars[self.dest(at)].ty);
        self.saves.extend(
            search
                .sources
                .iter()
                .map(|&source| (source, temporary, change)),
        );
        self.replace(edits, change, at, temporary.into());
        temporary
    }

    fn dest(&self, at: usize) -> Var {
        self.facts.proc.code[at]
            .dest
            .expect("a computation has a destination")
    }

    fn replace(&mut self, edits: &mut Edits, change: ChangeId, at: usize, holder: Operand) {
        self.replaced.insert(at, holder);
        match holder == self.dest(at).into() {
            true => edits.resume(change).delete(at),
            false => edits
                .resume(change)
                .replace(at, Stmt::copy(self.dest(at), holder)),
        };
    }

    /// Makes the edits at the sources, now that it is known which of those are replaced themselves.
    pub(crate) fn finish(mut self, edits: &mut Edits) {
        for (at, temporary, change) in self.saves {
            let (mut source, mut change) = (self.facts.proc.code[at].clone(), edits.resume(change));
            match (source.dest, self.replaced.get(&at)) {
                (None, _) => {
                    _ = change.insert_before(
                        at,
                        Stmt::copy(temporary, source.args[source.args.len() - 1])
                            .at_line(source.line),
                    )
                }
                (Some(_), Some(&holder)) if holder == temporary.into() => {}
                (Some(dest), Some(_)) => {
                    _ = change.insert_after(at, Stmt::copy(temporary, dest).at_line(source.line))
                }
                (Some(dest), None) => {
                    source.dest = Some(temporary);
                    change
                        .insert_before(at, source.clone())
                        .replace(at, Stmt::copy(dest, temporary).at_line(source.line));
                    self.replaced.insert(at, temporary.into());
                }
            }
        }
    }

    /// Whether a search from a statement stands a chance.
    pub(crate) fn has_other_sources(&self, at: usize) -> bool {
        let (ssa, Some(num)) = (self.facts.ssa(), self.numbering.computes(at)) else {
            return false;
        };
        let is_phi = |num| {
            self.numbering
                .born(num)
                .filter(|&born| matches!(ssa.def(born), Def::Phi(_)))
        };
        let translates = |join: Block| {
            let before = |&pred: &Block| {
                self.numbering
                    .translate(self.facts, num, self.numbering.access(at), (pred, join))
            };
            let earlier = ssa.preds(join).iter().take(8).filter_map(before);
            earlier
                .into_iter()
                .any(|num| !self.sources[num].is_empty() || is_phi(num).is_some())
        };
        !self.settings.local
            && (self.sources[num].len() > 1
                || is_phi(num).is_some_and(|phi| translates(ssa.block(phi))))
    }

    fn search_all(&self, at: usize) -> Option<Search> {
        let (mut search, block) = (Search::default(), self.facts.cfg().block_of(at));
        let preds = self.facts.ssa().preds(block);
        (self.has_other_sources(at)
            && preds
                .iter()
                .all(|&pred| self.search(at, (pred, block), &mut search)))
        .then_some(search)
    }

    /// Extends a search to an edge on the way to a statement. If some path there has no source, it stays as it was.
    pub(crate) fn search(&self, at: usize, edge: (Block, Block), search: &mut Search) -> bool {
        let (wanted, sources) = (search.wanted.len(), search.sources.len());
        let found = self.search_from(at, edge, search).is_some();
        if !found {
            search.wanted.truncate(wanted);
            search.sources.truncate(sources);
        }
        found
    }

    fn search_from(&self, at: usize, edge: (Block, Block), search: &mut Search) -> Option<()> {
        let (facts, cfg, cell) = (self.facts, self.facts.cfg(), self.numbering.access(at));
        let mut pending = vec![(edge, self.numbering.computes(at)?)];
        while let Some((edge @ (block, _), num)) = pending.pop() {
            let num = self.numbering.translate(facts, num, cell, edge)?;
            // One temporary cannot hold two expressions at one place.
            if let Some(&(_, known)) = search.wanted.iter().find(|&&(visited, _)| visited == block)
            {
                (known == num).then_some(())?;
                continue;
            }
            (block != cfg.entry() && search.wanted.len() < REACH).then_some(())?;
            search.wanted.push((block, num));
            let (range, sources) = (cfg.range(block), &self.sources[num]);
            let last =
                sources[..sources.partition_point(|&source| (source as usize) < range.end)].last();
            // Round a loop, a source above the statement would overwrite the temporary before it is read.
            let lowest = if range.contains(&at) { at } else { range.start };
            match last
                .map(|&last| last as usize)
                .filter(|&last| last >= lowest)
            {
                Some(source) => search.sources.push(source),
                None if range.contains(&at) => return None,
                None => pending.extend(
                    facts
                        .ssa()
                        .preds(block)
                        .iter()
                        .map(|&pred| ((pred, block), num)),
                ),
            }
        }
        Some(())
    }

    /// Says why a statement is not redundant although an earlier one looks the same.
    fn near_miss(&self, edits: &mut Edits, at: usize, twin: usize) {
        let (facts, ssa) = (self.facts, self.facts.ssa());
        let operands = ssa
            .uses(at)
            .iter()
            .zip(ssa.uses(twin))
            .zip(&facts.proc.code[at].args);
        let changed = operands
            .filter(|((now, then), _)| now != then)
            .find_map(|((now, _), &operand)| Some((words::operand(facts, operand), (*now)?)));
        let written = self
            .numbering
            .last_write(at)
            .filter(|&now| Some(now) != self.numbering.last_write(twin));
        edits.held_back(at, || {
            let why = match changed.or(written.map(|cells| ("the cell".into(), cells))) {
                Some((what, value)) => words::changed(facts, &what, value),
                None if self.settings.local => {
                    "that is in another block, and --local is set".into()
                }
                None => "not every path here passes that".into(),
            };
            format!(
                "{} is also on {}, but {why}",
                words::expression(facts, at),
                words::line(facts, twin)
            )
        });
    }
}
