//! Live ranges, as intervals of the listing, worked out only for the variables that a copy joins.
//!
//! Statement `k` reads its operands at slot `2k` and assigns at slot `2k + 1`. Two intervals *interfere* if they
//! overlap, unless they hold copies of one value. A web can move to a variable if it interferes with nothing there.

use std::collections::BTreeMap;

use petgraph::unionfind::UnionFind;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use tac_blocks::{Block, Lists, LiveRange};
use tac_flow::{Def, Facts, User, Val};
use tac_ir::{ChangeId, EntityRef, Var};

use crate::passes::copy_prop::copied;

/// The work allowed for each statement. Many long ranges would take quadratic time, so the last copies then stay.
const FUEL: usize = 64;

/// The slots `first..=last`, in all of which a value is live.
#[derive(Clone, Copy)]
struct Interval {
    first: u32,
    last: u32,
    value: Val,
}

#[derive(Default)]
struct Web {
    /// The first slots of its intervals. Some of those may since have been joined to others.
    starts: Vec<u32>,
    /// It comes from outside or is seen outside, so it keeps its name.
    is_pinned: bool,
    /// The variable that holds it, once it has been merged, and the change that explains that.
    name: Option<Var>,
    change: Option<ChangeId>,
}

/// The webs of a procedure, and which variable holds each.
pub(super) struct Ranges<'a> {
    facts: &'a Facts<'a>,
    values: Lists<Var, Val>,
    /// The value at the start of each one's chain of copies.
    origins: Vec<Val>,
    /// Which values are in one web.
    sets: UnionFind<u32>,
    /// Each web, by the value that stands for its set.
    webs: FxHashMap<u32, Web>,
    /// For each variable that has been looked at, its disjoint intervals by their first slots.
    intervals: FxHashMap<Var, BTreeMap<u32, Interval>>,
    /// For each block, the last value whose walk went through it.
    range: LiveRange,
    fuel: usize,
}

impl<'a> Ranges<'a> {
    pub(super) fn new(facts: &'a Facts<'a>) -> Self {
        let ssa = facts.ssa();
        let values = (0..ssa.count()).map(Val::new);
        let mut origins: Vec<_> = values.clone().collect();
        for value in values.clone() {
            if let Some(source) = ssa.assigned_at(value).and_then(|at| copied(facts, at)) {
                origins[value.index()] = origins[source.index()];
            }
        }
        let values_by_var = values.filter_map(|value| Some((ssa.var(value)?, value)));
        Self {
            facts,
            values: Lists::new(facts.proc.vars.len(), values_by_var),
            origins,
            sets: UnionFind::new(ssa.count()),
            webs: FxHashMap::default(),
            intervals: FxHashMap::default(),
            range: LiveRange::new(facts.cfg()),
            fuel: FUEL * facts.proc.code.len() + 100_000,
        }
    }

    /// The variable that holds a value by now.
    pub(super) fn name(&self, value: Val) -> Var {
        let new_name = self.webs.get(&self.root(value)).and_then(|web| web.name);
        new_name
            .or(self.facts.ssa().var(value))
            .expect("a value of a variable")
    }

    /// The change that gave a value a new variable, if one did.
    #[inline]
    pub(super) fn renaming(&self, value: Val) -> Option<ChangeId> {
        let web = self.webs.get(&self.root(value))?;
        if web.name == self.facts.ssa().var(value) {
            return None;
        }
        web.change
    }

    /// Records the change that explains the renaming of a value's web.
    pub(super) fn explain(&mut self, value: Val, change: ChangeId) {
        self.web(value).change = Some(change);
    }

    /// Gives one value's web the name of another's, and says whether it could.
    pub(super) fn merge(&mut self, one: Val, other: Val) -> bool {
        if self.fuel == 0 {
            return false;
        }
        let from = self.name(one);
        let to = self.name(other);
        self.analyse(from);
        self.analyse(to);
        if from != to && !self.move_web(one, from, to) {
            return false;
        }
        self.unite(one, other);
        self.web(other).name = Some(to);
        true
    }

    /// Moves the intervals of a value's web to another variable, and says whether it could.
    fn move_web(&mut self, value: Val, from: Var, to: Var) -> bool {
        let root = self.root(value);
        let Some(web) = self.webs.get(&root) else {
            return false;
        };
        if web.is_pinned {
            return false;
        }
        self.fuel = self.fuel.saturating_sub(web.starts.len());
        let own = web
            .starts
            .iter()
            .filter_map(|first| self.intervals[&from].get(first))
            .filter(|interval| self.root(interval.value) == root);
        if own.clone().any(|&interval| self.interferes(interval, to)) {
            return false;
        }
        let starts: Vec<u32> = own.map(|interval| interval.first).collect();
        self.web(value).starts.clear();
        for first in starts {
            if let Some(interval) = self.intervals_of(from).remove(&first) {
                self.add_interval(to, interval);
            }
        }
        true
    }

    /// Whether a variable holds something different during an interval.
    fn interferes(&self, interval: Interval, var: Var) -> bool {
        let origin = self.origins[interval.value.index()];
        self.overlapping(interval, var)
            .any(|other| self.origins[other.value.index()] != origin)
    }

    /// The intervals of a variable that overlap this one, the last first.
    fn overlapping(&self, interval: Interval, var: Var) -> impl Iterator<Item = Interval> {
        self.intervals[&var]
            .range(..=interval.last)
            .rev()
            .map(|(_, &other)| other)
            .take_while(move |other| other.last >= interval.first)
    }

    /// Adds an interval to a variable. Those that it overlaps hold the same, and become one with it.
    fn add_interval(&mut self, var: Var, mut interval: Interval) {
        loop {
            let Some(other) = self.overlapping(interval, var).next() else {
                break;
            };
            self.intervals_of(var).remove(&other.first);
            self.unite(interval.value, other.value);
            interval.first = interval.first.min(other.first);
            interval.last = interval.last.max(other.last);
        }
        self.intervals_of(var).insert(interval.first, interval);
        self.web(interval.value).starts.push(interval.first);
    }

    /// Finds the webs and intervals of a variable, the first time that it is looked at.
    fn analyse(&mut self, var: Var) {
        if self.intervals.contains_key(&var) {
            return;
        }
        let facts = self.facts;
        let mut intervals = Vec::with_capacity(4 * self.values[var].len());
        for index in 0..self.values[var].len() {
            let value = self.values[var][index];
            let users = &facts.users()[value];
            let is_input = facts.ssa().def(value) == Def::Entry && !users.is_empty();
            if is_input || users.contains(&User::Exit) {
                self.web(value).is_pinned = true;
            }
            for &user in users {
                if let User::Phi(phi, _) = user {
                    self.unite(value, phi);
                }
            }
            self.find_live_range(value, &mut intervals);
        }
        join_adjacent(&mut intervals);
        for interval in &intervals {
            self.web(interval.value).starts.push(interval.first);
        }
        let by_start = intervals
            .into_iter()
            .map(|interval| (interval.first, interval));
        self.intervals.insert(var, by_start.collect());
    }

    /// Walks backward from each use of a value to its definition.
    fn find_live_range(&mut self, value: Val, intervals: &mut Vec<Interval>) {
        let ssa = self.facts.ssa();
        let cfg = self.facts.cfg();
        let assigned = ssa.assigned_at(value).map(|at| 2 * at as u32 + 1);
        // Even an assignment that nothing reads overwrites its variable.
        if let Some(slot) = assigned {
            intervals.push(Interval {
                first: slot,
                last: slot,
                value,
            });
        }
        let home = ssa.block(value);
        // Adds the part of a block from its start, or from the assignment, up to but not including a slot.
        let mut add_until = |block: Block, end: u32| {
            let first = match assigned {
                Some(slot) if block == home => slot,
                _ => 2 * cfg.range(block).start as u32,
            };
            if first < end {
                let last = end - 1;
                push_joined(intervals, Interval { first, last, value });
            }
        };
        let mut needed_at_start = SmallVec::<[Block; 8]>::new();
        let mut needed_at_end = SmallVec::<[Block; 8]>::new();
        for &user in &self.facts.users()[value] {
            match user {
                User::Stmt(at) => {
                    let block = cfg.block_of(at as usize);
                    add_until(block, 2 * at + 1);
                    if block != home {
                        needed_at_start.push(block);
                    }
                }
                User::Phi(_, pred) => needed_at_end.push(pred),
                User::Exit => needed_at_end.push(cfg.exit()),
            }
        }
        let dominators = self.facts.dominators();
        let is_reachable = |pred, _| dominators.is_reachable(pred);
        self.range.reset([home]);
        self.range
            .walk_back(cfg, needed_at_start, needed_at_end, is_reachable, |_| true);
        for &block in self.range.live_out() {
            add_until(block, 2 * cfg.range(block).end as u32);
        }
        let work = 1 + self.facts.users()[value].len() + self.range.live_out().len();
        self.fuel = self.fuel.saturating_sub(work);
    }

    fn intervals_of(&mut self, var: Var) -> &mut BTreeMap<u32, Interval> {
        self.intervals.entry(var).or_default()
    }

    #[inline]
    fn root(&self, value: Val) -> u32 {
        self.sets.find(value.index() as u32)
    }

    fn web(&mut self, value: Val) -> &mut Web {
        self.webs.entry(self.root(value)).or_default()
    }

    /// Makes one web of those of two values.
    fn unite(&mut self, one: Val, other: Val) {
        let roots = [self.root(one), self.root(other)];
        if !self.sets.union(roots[0], roots[1]) {
            return;
        }
        let [mut small, mut large] = roots.map(|root| self.webs.remove(&root).unwrap_or_default());
        // Moving the shorter list keeps the total work near-linear.
        if small.starts.len() > large.starts.len() {
            std::mem::swap(&mut small, &mut large);
        }
        large.is_pinned |= small.is_pinned;
        large.starts.append(&mut small.starts);
        self.webs.insert(self.root(one), large);
    }
}

/// Adds an interval to a list. A walk mostly goes from a block to the one above, so joining the two at once leaves
/// little to sort.
fn push_joined(intervals: &mut Vec<Interval>, new: Interval) {
    if let Some(previous) = intervals.last_mut()
        && previous.value == new.value
        && new.first <= previous.last + 1
        && previous.first <= new.last + 1
    {
        previous.first = previous.first.min(new.first);
        previous.last = previous.last.max(new.last);
    } else {
        intervals.push(new);
    }
}

/// Sorts intervals, and joins those of one value that touch or overlap.
fn join_adjacent(intervals: &mut Vec<Interval>) {
    intervals.sort_unstable_by_key(|interval| interval.first);
    intervals.dedup_by(|next, kept| {
        let touches = next.value == kept.value && next.first <= kept.last + 1;
        if touches {
            kept.last = kept.last.max(next.last);
        }
        touches
    });
}
