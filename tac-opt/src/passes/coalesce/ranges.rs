//! Live ranges, as stretches of the listing, worked out only for the variables that a copy joins.
//!
//! Statement `k` reads its operands at slot `2k` and assigns at slot `2k + 1`. Two stretches may overlap in one
//! variable if they are copies of one value.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use tac_blocks::{Block, Lists};
use tac_flow::{Def, Facts, User, Val};
use tac_ir::{ChangeId, EntityRef, Var};

use crate::passes::copy_prop::copied;

/// The work allowed for each statement. Many long ranges would take quadratic time, so the last copies then stay.
const FUEL: usize = 64;

#[derive(Clone, Copy)]
struct Stretch {
    last: u32,
    value: Val,
}

#[derive(Default)]
struct Web {
    /// How many other values it has.
    size: usize,
    /// The first slots of its stretches.
    stretches: Vec<u32>,
    /// It comes from outside or is seen outside, so it keeps its name.
    is_pinned: bool,
    name: Option<Var>,
    change: Option<ChangeId>,
}

/// The webs of a procedure, and which variable holds each.
pub(super) struct Ranges<'a> {
    facts: &'a Facts<'a>,
    values: Lists<Var, Val>,
    /// The value at the start of each one's chain of copies.
    origins: Vec<Val>,
    /// Union-find: following it leads to the value that stands for a web.
    parents: Vec<Val>,
    webs: FxHashMap<Val, Web>,
    /// For each variable that has been looked at, its disjoint stretches by their first slots.
    held: FxHashMap<Var, BTreeMap<u32, Stretch>>,
    visited: Vec<Option<Val>>,
    fuel: usize,
}

impl<'a> Ranges<'a> {
    pub(super) fn new(facts: &'a Facts<'a>) -> Self {
        let (ssa, all) = (facts.ssa(), (0..facts.ssa().count()).map(Val::new));
        let mut origins: Vec<_> = all.clone().collect();
        for value in all.clone() {
            if let Some(source) = ssa.assigned_at(value).and_then(|at| copied(facts, at)) {
                origins[value.index()] = origins[source.index()];
            }
        }
        Self {
            facts,
            values: Lists::new(
                facts.proc.vars.len(),
                all.clone()
                    .filter_map(|value| Some((ssa.var(value)?, value))),
            ),
            origins,
            parents: all.collect(),
            webs: FxHashMap::default(),
            held: FxHashMap::default(),
            visited: vec![None; facts.cfg().size()],
            fuel: FUEL * facts.proc.code.len() + 100_000,
        }
    }

    /// The variable that holds a value by now.
    pub(super) fn name(&self, value: Val) -> Var {
        let moved = self.webs.get(&self.root(value)).and_then(|web| web.name);
        moved
            .or(self.facts.ssa().var(value))
            .expect("a value of a variable")
    }

    /// A value's new variable and the change that gave it that, if it has one.
    #[inline]
    pub(super) fn renamed(&self, value: Val) -> Option<(Var, ChangeId)> {
        let web = self.webs.get(&self.root(value))?;
        web.name
            .filter(|&name| Some(name) != self.facts.ssa().var(value))
            .zip(web.change)
    }

    /// Records the change that explains the renaming of a value's web.
    pub(super) fn blame(&mut self, value: Val, change: ChangeId) {
        self.web(value).change = Some(change);
    }

    /// Gives one value's web the name of another's, if that variable has room for it.
    pub(super) fn merge(&mut self, one: Val, other: Val) -> bool {
        let (from, to) = (self.name(one), self.name(other));
        if self.fuel == 0 {
            return false;
        }
        [from, to].into_iter().for_each(|var| self.survey(var));
        if from != to {
            let Some(firsts) = self.fits(one, from, to) else {
                return false;
            };
            for first in firsts {
                let stretch = self
                    .held
                    .get_mut(&from)
                    .and_then(|held| held.remove(&first));
                stretch
                    .into_iter()
                    .for_each(|stretch| self.hold(to, first, stretch));
            }
        }
        self.unite(one, other);
        self.web(other).name = Some(to);
        true
    }

    /// Takes the stretches of a web, if they all fit in another variable.
    fn fits(&mut self, value: Val, from: Var, to: Var) -> Option<Vec<u32>> {
        let root = self.root(value);
        let web = self.webs.get(&root).filter(|web| !web.is_pinned)?;
        self.fuel = self.fuel.saturating_sub(web.stretches.len());
        let own = web
            .stretches
            .iter()
            .filter_map(|first| self.held[&from].get_key_value(first));
        let own = own.filter(|(_, stretch)| self.root(stretch.value) == root);
        let fits = |(&first, stretch): (&u32, &Stretch)| {
            let mut others = self.held[&to]
                .range(..=stretch.last)
                .rev()
                .take_while(|(_, other)| other.last >= first);
            others.all(|(_, other)| {
                self.origins[other.value.index()] == self.origins[stretch.value.index()]
            })
        };
        let firsts = own
            .clone()
            .all(fits)
            .then(|| own.map(|(&first, _)| first).collect())?;
        self.web(value).stretches.clear();
        Some(firsts)
    }

    /// Adds a stretch to a variable. Those that it overlaps hold the same, and become one with it.
    fn hold(&mut self, var: Var, mut first: u32, mut stretch: Stretch) {
        let overlapped = |held: &BTreeMap<u32, Stretch>, first, last| {
            held.range(..=last)
                .next_back()
                .filter(|(_, other)| other.last >= first)
                .map(|(&first, &other)| (first, other))
        };
        while let Some((start, other)) = overlapped(&self.held[&var], first, stretch.last) {
            self.held.entry(var).or_default().remove(&start);
            self.unite(stretch.value, other.value);
            (first, stretch.last) = (first.min(start), stretch.last.max(other.last));
        }
        self.held.entry(var).or_default().insert(first, stretch);
        self.web(stretch.value).stretches.push(first);
    }

    /// Finds the webs and ranges of a variable, the first time that it is looked at.
    fn survey(&mut self, var: Var) {
        if self.held.contains_key(&var) {
            return;
        }
        let (ssa, users, mut stretches) = (self.facts.ssa(), self.facts.users(), Vec::new());
        for index in 0..self.values[var].len() {
            let value = self.values[var][index];
            let def = ssa.def(value);
            if !users[value].is_empty() && (def == Def::Entry || users[value].contains(&User::Exit))
            {
                self.web(value).is_pinned = true;
            }
            for &user in &users[value] {
                if let User::Phi(phi, _) = user {
                    self.unite(value, phi);
                }
            }
            self.trace(value, &mut stretches);
        }
        self.fuel = self.fuel.saturating_sub(stretches.len());
        stretches.sort_unstable_by_key(|&(first, _)| first);
        stretches.dedup_by(|(first, next), (_, kept)| {
            let joins = next.value == kept.value && *first <= kept.last + 1;
            kept.last = if joins {
                kept.last.max(next.last)
            } else {
                kept.last
            };
            joins
        });
        stretches
            .iter()
            .for_each(|&(first, stretch)| self.web(stretch.value).stretches.push(first));
        self.held.insert(var, stretches.into_iter().collect());
    }

    /// Walks backward from each use of a value to its definition.
    fn trace(&mut self, value: Val, stretches: &mut Vec<(u32, Stretch)>) {
        let (ssa, cfg) = (self.facts.ssa(), self.facts.cfg());
        let born = ssa.assigned_at(value).map(|at| 2 * at as u32 + 1);
        stretches.extend(born.map(|slot| (slot, Stretch { last: slot, value })));
        // Each is a block, with the slot after the last one in which the value is live there.
        let end = |block: Block| (block, 2 * cfg.range(block).end as u32);
        let users = self.facts.users()[value].iter().map(|&user| match user {
            User::Stmt(at) => (cfg.block_of(at as usize), 2 * at + 1),
            User::Phi(_, pred) => end(pred),
            User::Exit => end(cfg.exit()),
        });
        let mut pending: Vec<_> = users.collect();
        while let Some((block, after)) = pending.pop() {
            let is_home = block == ssa.block(value);
            let first = born
                .filter(|_| is_home)
                .unwrap_or(2 * cfg.range(block).start as u32);
            stretches.extend((first < after).then(|| {
                (
                    first,
                    Stretch {
                        last: after - 1,
                        value,
                    },
                )
            }));
            if !is_home && self.visited[block.index()].replace(value) != Some(value) {
                pending.extend(ssa.preds(block).iter().map(|&pred| end(pred)));
            }
        }
    }

    #[inline]
    fn root(&self, mut value: Val) -> Val {
        while self.parents[value.index()] != value {
            value = self.parents[value.index()];
        }
        value
    }

    fn web(&mut self, value: Val) -> &mut Web {
        self.webs.entry(self.root(value)).or_default()
    }

    fn unite(&mut self, one: Val, other: Val) {
        let (one, other) = (self.root(one), self.root(other));
        if one != other {
            let [mut small, mut large] =
                [one, other].map(|root| (root, self.webs.remove(&root).unwrap_or_default()));
            if small.1.size > large.1.size {
                std::mem::swap(&mut small, &mut large);
            }
            self.parents[small.0.index()] = large.0;
            large.1.size += small.1.size + 1;
            large.1.is_pinned |= small.1.is_pinned;
            large.1.stretches.append(&mut small.1.stretches);
            self.webs.insert(large.0, large.1);
        }
    }
}
