//! Reusing an expression that is *available*: computed on every path to here, from operands that have not changed.
//! `cse`, `load-elim`, `pre` and `carry` are this with different expressions.
//!
//! Most often a dominating statement has the same value number. Otherwise a search goes backward along all paths until
//! each meets a *source*, a statement that has the value. At a join the expression is translated, since each path
//! brings its own operands. The sources then leave the value in one temporary.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use tac_blocks::{Block, Lists};
use tac_flow::{Def, Facts, Num, Numbering, Sought, Val};
use tac_ir::{ChangeId, Edits, EntityRef, Op, Operand, Stmt, Type, Var, is_temporary};

use crate::settings::{Goal, Settings};
use crate::words;

/// How many blocks one search visits.
const SEARCH_LIMIT: usize = 200;

/// How many of the ways into a join are tried, to guess whether a search is worth making.
const PREDECESSORS_TRIED: usize = 8;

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
    saves: Vec<(usize, Var, Type, ChangeId)>,
    /// The temporary of each dominating source that needs one.
    temporary_of: FxHashMap<usize, Var>,
}

/// A search in progress.
#[derive(Default)]
pub(crate) struct Search {
    /// The expression that has to be available at the end of each block.
    wanted: IndexMap<Block, Sought, FxBuildHasher>,
    /// The positions of the sources that it has met.
    pub(crate) sources: Vec<usize>,
    /// The position at which the temporary will be read, if that is above the statement itself.
    read_at: Option<usize>,
}

impl Search {
    /// A search for a value that will be taken from its temporary at this position.
    pub(crate) fn for_reading_at(position: usize) -> Self {
        Self {
            read_at: Some(position),
            ..Self::default()
        }
    }
}

impl<'a> Redundancy<'a> {
    pub(crate) fn new(facts: &'a Facts<'a>, settings: &'a Settings) -> Self {
        let numbering = facts.numbering();
        let computed =
            (0..facts.proc.code.len()).filter_map(|at| Some((numbering.computes(at)?, at as u32)));
        Self {
            facts,
            settings,
            numbering,
            sources: Lists::new(numbering.count(), computed),
            replaced: FxHashMap::default(),
            saves: Vec::new(),
            temporary_of: FxHashMap::default(),
        }
    }

    /// Removes the statements of one kind whose expressions are available.
    pub(crate) fn eliminate(&mut self, edits: &mut Edits, is_of_kind: impl Fn(&Stmt) -> bool) {
        let facts = self.facts;
        // The last statement with each spelling, for explanations.
        let mut lookalikes = FxHashMap::default();
        self.each_candidate(|this, at, leader| {
            let stmt = &facts.proc.code[at];
            if !is_of_kind(stmt) {
                return;
            }
            let mut lookalike = None;
            if edits.explains() {
                lookalike = lookalikes.insert((stmt.op, stmt.callee(), &stmt.args), at);
            }
            if let Some(leader) = leader {
                this.reuse(edits, at, leader);
            } else if let Some(search) = this.search_all_paths(at) {
                let reason = || {
                    format!(
                        "every path here has {} already",
                        words::expression(facts, at)
                    )
                };
                let change = edits.change(at, reason).id();
                this.join(edits, change, at, &search);
            } else if let Some(lookalike) = lookalike {
                edits.held_back(at, || this.near_miss(at, lookalike));
            }
        });
    }

    /// Visits every computation, with its *leader* if it has one: a source that dominates it.
    pub(crate) fn each_candidate(
        &mut self,
        mut visit: impl FnMut(&mut Self, usize, Option<usize>),
    ) {
        let facts = self.facts;
        // Once the walk has left a statement's subtree it never comes back, so one leader for each number will do.
        let mut leaders: Vec<Option<u32>> = vec![None; self.numbering.count()];
        for (at, stmt) in facts.statements() {
            let Some(num) = self.numbering.computes(at) else {
                continue;
            };
            let leader = leaders[num.index()]
                .map(|leader| leader as usize)
                .filter(|&leader| {
                    facts.precedes(leader, at) && self.settings.sees(facts, leader, at)
                });
            leaders[num.index()] = Some(leader.unwrap_or(at) as u32);
            // A store is a source for later loads, but computes nothing itself.
            if stmt.op != Op::Store {
                visit(self, at, leader);
            }
        }
    }

    /// Makes a statement copy the value of a source that dominates it.
    fn reuse(&mut self, edits: &mut Edits, at: usize, source: usize) {
        let facts = self.facts;
        let ssa = facts.ssa();
        let stmt = &facts.proc.code[source];
        let reason = || {
            let verb = if stmt.op == Op::Store {
                "stored"
            } else {
                "computed"
            };
            let expression = words::expression(facts, source);
            format!("{expression} was {verb} on {}", words::line(facts, source))
        };
        let change = edits.change(at, reason).id();

        let (holder, value) = match stmt.dest {
            Some(dest) => (dest.into(), ssa.def_at(source)),
            None => (stored(stmt), ssa.uses(source)[stmt.args.len() - 1]),
        };
        // In `x = a * b; x = 0; y = a * b`, `x` has lost the value.
        let still_holds = value.is_none_or(|value| ssa.holds(value, ssa.before(at)));
        // By itself the pass stops at a temporary, as the textbook does, and leaves the user's variables to `copy-prop`.
        let wants_temporary = self.settings.goal == Goal::Named
            && stmt
                .dest
                .is_some_and(|dest| !is_temporary(facts.proc.vars.name(dest)));
        if still_holds && !wants_temporary {
            self.replace(edits, change, at, holder);
            return;
        }
        let temporary = match self.temporary_of.get(&source) {
            Some(&temporary) => temporary,
            None => {
                let ty = facts.proc.type_of(holder);
                let temporary = edits.temporary(ty);
                self.temporary_of.insert(source, temporary);
                self.saves.push((source, temporary, ty, change));
                temporary
            }
        };
        self.replace(edits, change, at, temporary.into());
    }

    /// Makes the sources of a search leave the value in a new temporary, which the statement then copies.
    pub(crate) fn join(
        &mut self,
        edits: &mut Edits,
        change: ChangeId,
        at: usize,
        search: &Search,
    ) -> Var {
        let ty = self.facts.proc.vars[self.dest(at)].ty;
        let temporary = edits.temporary(ty);
        for &source in &search.sources {
            self.saves.push((source, temporary, ty, change));
        }
        let mut holder = temporary;
        if let Some(position) = search.read_at {
            holder = edits.temporary(ty);
            edits
                .resume(change)
                .insert_first(position, Stmt::copy(holder, temporary));
        }
        self.replace(edits, change, at, holder.into());
        temporary
    }

    fn dest(&self, at: usize) -> Var {
        self.facts.proc.code[at]
            .dest
            .expect("a computation has a destination")
    }

    fn replace(&mut self, edits: &mut Edits, change: ChangeId, at: usize, holder: Operand) {
        self.replaced.insert(at, holder);
        let dest = self.dest(at);
        if self.facts.proc.is_idle_copy(dest, holder) {
            edits.resume(change).delete(at);
        } else {
            edits.resume(change).replace(at, Stmt::copy(dest, holder));
        }
    }

    /// Makes the edits at the sources, now that it is known which of those are replaced themselves.
    pub(crate) fn finish(mut self, edits: &mut Edits) {
        for (at, temporary, ty, change) in self.saves {
            let source = &self.facts.proc.code[at];
            let mut change = edits.resume(change);
            let Some(dest) = source.dest else {
                change.insert_before(
                    at,
                    Stmt::copy(temporary, stored(source)).at_line(source.line),
                );
                continue;
            };
            match self.replaced.get(&at) {
                Some(&holder) if holder == temporary.into() => {}
                // `x = a * b` becomes `t = a * b; x = t`. But `x - x` is 0 at both widths, and only a copy converts.
                None if self.facts.proc.vars[dest].ty.bits() == ty.bits() => {
                    let mut computation = source.clone();
                    computation.dest = Some(temporary);
                    change.insert_before(at, computation);
                    change.replace(at, Stmt::copy(dest, temporary).at_line(source.line));
                    self.replaced.insert(at, temporary.into());
                }
                _ => {
                    change.insert_after(at, Stmt::copy(temporary, dest).at_line(source.line));
                }
            }
        }
    }

    /// Whether a search from a statement stands a chance.
    pub(crate) fn has_other_sources(&self, at: usize) -> bool {
        if self.settings.local {
            return false;
        }
        let Some(num) = self.numbering.computes(at) else {
            return false;
        };
        if self.sources[num].len() > 1 {
            return true;
        }
        // Above a join at which an operand is born, the expression goes by other numbers.
        let Some(phi) = self.phi_behind(num) else {
            return false;
        };
        let ssa = self.facts.ssa();
        let join = ssa.block(phi);
        let cell = self.numbering.access(at);
        ssa.preds(join)
            .iter()
            .take(PREDECESSORS_TRIED)
            .filter_map(|&pred| {
                self.numbering
                    .translate(self.facts, Sought::Number(num), cell, (pred, join))
            })
            .any(|sought| match sought {
                Sought::Number(num) => {
                    !self.sources[num].is_empty() || self.phi_behind(num).is_some()
                }
                Sought::Contents { .. } => false,
            })
    }

    /// The value with which an expression comes into being, if that is a phi.
    fn phi_behind(&self, num: Num) -> Option<Val> {
        let born = self.numbering.born(num);
        born.filter(|&value| matches!(self.facts.ssa().def(value), Def::Phi(_)))
    }

    /// The sources on all the paths to a statement, if each path has one.
    fn search_all_paths(&self, at: usize) -> Option<Search> {
        if !self.has_other_sources(at) {
            return None;
        }
        let block = self.facts.cfg().block_of(at);
        let mut search = Search::default();
        for &pred in self.facts.ssa().preds(block) {
            if !self.search(at, (pred, block), &mut search) {
                return None;
            }
        }
        Some(search)
    }

    /// Extends a search to an edge on the way to a statement. If some path there has no source, it stays as it was.
    pub(crate) fn search(&self, at: usize, edge: (Block, Block), search: &mut Search) -> bool {
        let wanted_before = search.wanted.len();
        let sources_before = search.sources.len();
        let found = self.search_backward(at, edge, search);
        if !found {
            search.wanted.truncate(wanted_before);
            search.sources.truncate(sources_before);
        }
        found
    }

    /// Walks backward from an edge, and says whether every path meets a source.
    fn search_backward(&self, at: usize, edge: (Block, Block), search: &mut Search) -> bool {
        let facts = self.facts;
        let cfg = facts.cfg();
        let cell = self.numbering.access(at);
        let Some(num) = self.numbering.computes(at) else {
            return false;
        };
        let read_at = search.read_at.unwrap_or(at);
        let mut pending = vec![(edge, Sought::Number(num))];
        while let Some((edge, sought)) = pending.pop() {
            let (block, _) = edge;
            let Some(sought) = self.numbering.translate(facts, sought, cell, edge) else {
                return false;
            };
            match search.wanted.get(&block) {
                Some(&wanted) if wanted == sought => continue,
                // One temporary cannot hold two expressions at one place.
                Some(_) => return false,
                None => {}
            }
            if block == cfg.entry() || search.wanted.len() >= SEARCH_LIMIT {
                return false;
            }
            search.wanted.insert(block, sought);

            let range = cfg.range(block);
            // Round a loop, a source above the statement would overwrite the temporary before it is read.
            let is_own_block = range.contains(&read_at);
            let start = if is_own_block { read_at } else { range.start };
            if let Some(source) = self.last_source(sought, start, range.end) {
                search.sources.push(source);
            } else if is_own_block {
                return false;
            } else {
                for &pred in facts.ssa().preds(block) {
                    pending.push(((pred, block), sought));
                }
            }
        }
        true
    }

    /// The last source of an expression among the positions `start..end`.
    fn last_source(&self, sought: Sought, start: usize, end: usize) -> Option<usize> {
        let Sought::Number(num) = sought else {
            return None;
        };
        let sources = &self.sources[num];
        let before_end = sources.partition_point(|&source| (source as usize) < end);
        let last = *sources[..before_end].last()? as usize;
        (last >= start).then_some(last)
    }

    /// Why a statement is not redundant although an earlier one looks the same.
    fn near_miss(&self, at: usize, lookalike: usize) -> String {
        let why = self.difference(at, lookalike);
        let expression = words::expression(self.facts, at);
        let line = words::line(self.facts, lookalike);
        format!("{expression} is also on {line}, but {why}")
    }

    fn difference(&self, at: usize, lookalike: usize) -> String {
        let facts = self.facts;
        let ssa = facts.ssa();
        let values = ssa.uses(at).iter().zip(ssa.uses(lookalike));
        for ((&now, &then), &operand) in values.zip(&facts.proc.code[at].args) {
            if now != then
                && let Some(now) = now
            {
                return words::changed(facts, &words::operand(facts, operand), now);
            }
        }
        if let Some(write) = self.numbering.last_write(at)
            && Some(write) != self.numbering.last_write(lookalike)
        {
            return words::changed(facts, "the cell", write);
        }
        if self.settings.local {
            "that is in another block, and --local is set".into()
        } else {
            "not every path here passes that".into()
        }
    }
}

/// Whether a value was defined no later than the start of a join, where its phis stand.
pub(crate) fn is_there_at(facts: &Facts, join: Block, value: Val) -> bool {
    facts.ssa().since(value) <= facts.ssa().start_of(join)
}

/// Whether what a statement reads of memory is the same at the start of a join that dominates it.
pub(crate) fn has_same_memory_at(facts: &Facts, join: Block, at: usize) -> bool {
    // Memory counts as one more operand, defined by the last store that may reach the cell.
    let last_write = facts.numbering().last_write(at);
    let Some(memory) = last_write.or(facts.ssa().cells_at(at)) else {
        return true;
    };
    is_there_at(facts, join, memory)
}

/// What a store puts in its cell.
fn stored(store: &Stmt) -> Operand {
    store.args[store.args.len() - 1]
}
