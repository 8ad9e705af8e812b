//! Loop fusion, or jamming: make one loop of two neighbours that run equally often.
//!
//! ```text
//!     j = 1                       j = 1
//! L1: a[j] = 0                L1: a[j] = 0
//!     j = j + 1                   b[j] = 5
//!     if j <= 100 goto L1   =>    j = j + 1
//!     j = 1                       if j <= 100 goto L1
//! L2: b[j] = 5
//!     j = j + 1
//!     if j <= 100 goto L2
//! ```
//!
//! An iteration of the second loop then runs before the later ones of the first, so it must not depend on those. Each
//! loop is cut in two halves at its test. The result runs both first halves, the second test, and both second halves.

use rustc_hash::FxHashSet;
use tac_blocks::Block;
use tac_flow::{Facts, User};
use tac_ir::{Edits, Item, Stmt, Var};

use crate::duplicate::{Ending, Spot, body, replace, rewritten, successor};
use crate::edge_insertions::{entries, latches};
use crate::induction::{Affine, Basic, Counted, Direction, Iterations, Region, by_depth};
use crate::settings::{Goal, Settings};
use crate::words;

pub(crate) fn run(facts: &Facts, settings: &Settings, edits: &mut Edits) {
    let (loops, mut taken) = (facts.loops(), FxHashSet::default());
    for l in by_depth(facts) {
        // A fused loop, and those inside it, wait for the next run.
        if loops.parent(l).is_some_and(|outer| taken.contains(&outer)) || taken.contains(&l) {
            taken.insert(l);
            continue;
        }
        let Some(pair) =
            Neighbours::ending_with(facts, l).filter(|pair| !taken.contains(&pair.first.l))
        else {
            continue;
        };
        match pair.check() {
            Err(why) => edits.held_back(pair.second.test, || {
                format!("this loop cannot join the one before it: {why}")
            }),
            Ok(())
                if settings.goal != Goal::Named
                    && pair.shares_name()
                    && pair.spare_increment().is_none() => {}
            Ok(()) => {
                taken.extend([pair.first.l, l]);
                pair.fuse(edits);
            }
        }
    }
}

/// Two counted loops, with nothing but straight code from the only exit of one to the only entry of the other.
struct Neighbours<'a> {
    facts: &'a Facts<'a>,
    first: Counted,
    between: Vec<Block>,
    second: Counted,
}

impl<'a> Neighbours<'a> {
    fn ending_with(facts: &'a Facts<'a>, l: tac_dom::Loop) -> Option<Self> {
        let (cfg, loops, mut ways_in) = (facts.cfg(), facts.loops(), entries(facts, l));
        let (mut block, mut between) = (
            ways_in.next().filter(|_| ways_in.next().is_none())?,
            Vec::new(),
        );
        while let (&[above], 1, ..8) = (cfg.preds(block), cfg.succs(block).len(), between.len()) {
            between.insert(0, block);
            block = above;
        }
        let other = loops
            .innermost(block)
            .filter(|&other| loops.parent(other) == loops.parent(l))?;
        let (first, second) = (Counted::of(facts, other)?, Counted::of(facts, l)?);
        first.only_exit(facts).and(second.only_exit(facts))?;
        Some(Self {
            facts,
            first,
            between,
            second,
        })
    }

    /// Why fusing would change the meaning, if it might.
    fn check(&self) -> Result<(), String> {
        let (facts, Self { first, second, .. }) = (self.facts, self);
        let story = |of: &Counted| {
            Some((
                of.first(facts)?,
                of.counter.step,
                of.relation,
                of.bound.clone().expanded(facts),
            ))
        };
        let same_count = first
            .passes(facts)
            .is_some_and(|passes| second.passes(facts) == Some(passes));
        if !same_count && (story(first).is_none() || story(first) != story(second)) {
            return Err("the two may not run equally often".into());
        }
        let region = |header, blocks: &[Block]| {
            Region::new(facts, header, blocks, |_| true).map_err(|at| {
                format!(
                    "the statement on {} may touch what the other loop does",
                    words::line(facts, at)
                )
            })
        };
        let halves = |of: &Counted| {
            let (header, [before, after]) = (Some(facts.loops().header(of.l)), of.halves(facts));
            Ok::<_, String>([region(header, &before)?, region(header, &after)?])
        };
        let (ones, between, others) = (
            halves(first)?,
            region(None, &self.between)?,
            halves(second)?,
        );
        let is_simple =
            between.cells.is_empty() && !(between.io || between.may_trap || between.may_loop);
        let reads_counter = between.exposed.contains(&first.counter.var);
        if !is_simple
            || reads_counter
            || ones
                .iter()
                .any(|one| self.shared(one, &between).next().is_some())
        {
            return Err("the statements between them cannot move out of the way".into());
        }
        for (half, one) in ones.iter().enumerate() {
            for (other_half, other) in others.iter().enumerate() {
                self.check_scalars(one, other, &ones, &others)?;
                self.check_effects(one, other)?;
                self.check_cells(
                    one,
                    other,
                    if half > other_half {
                        Direction::NotEarlier
                    } else {
                        Direction::Later
                    },
                )?;
            }
        }
        Ok(())
    }

    fn shares_name(&self) -> bool {
        self.first.counter.var == self.second.counter.var
    }

    /// The scalars that one region assigns and the other mentions, but for a counter that both loops have.
    fn shared<'r>(&'r self, one: &'r Region, other: &'r Region) -> impl Iterator<Item = Var> + 'r {
        let mentioned = one
            .written
            .iter()
            .filter(|&var| other.written.contains(var) || other.exposed.contains(var));
        let all = mentioned
            .chain(one.exposed.intersection(&other.written))
            .copied();
        all.filter(|&var| !self.shares_name() || var != self.first.counter.var)
    }

    /// Both loops may use a name as scratch, if the second is sure to have the last word.
    fn check_scalars(
        &self,
        one: &Region,
        other: &Region,
        ones: &[Region; 2],
        others: &[Region; 2],
    ) -> Result<(), String> {
        let (facts, ssa, second) = (self.facts, self.facts.ssa(), &self.second);
        let has_last_word = |var| {
            others[0].sets(facts, ssa.value_at(var, ssa.before(second.test)))
                || !ones[0].written.contains(&var)
                    && latches(facts, second.l)
                        .all(|latch| others[1].sets(facts, ssa.value_at(var, ssa.end_of(latch))))
        };
        let is_scratch = |var| {
            !one.exposed.contains(&var)
                && !other.exposed.contains(&var)
                && (!Region::outlives(facts, second, var) || has_last_word(var))
        };
        match self.shared(one, other).find(|&var| !is_scratch(var)) {
            Some(var) => Err(format!("both use {}", words::operand(facts, var))),
            None => Ok(()),
        }
    }

    fn check_effects(&self, one: &Region, other: &Region) -> Result<(), String> {
        let first_may_loop = one.may_loop || !self.first.ends(self.facts);
        match () {
            _ if one.io && other.io => Err("their input and output would mix".into()),
            _ if one.io && (other.may_trap || other.may_loop) => {
                Err("it may fail before the first has printed all".into())
            }
            _ if first_may_loop && (other.io || other.may_trap) => {
                Err("the first may never end".into())
            }
            _ => Ok(()),
        }
    }

    fn check_cells(
        &self,
        one: &Region,
        other: &Region,
        direction: Direction,
    ) -> Result<(), String> {
        let iterations = Iterations {
            facts: self.facts,
            ordered: &[(self.first.l, self.second.l, direction)],
        };
        match iterations.conflict(one, other) {
            Some(cells) => {
                let [one, other] = cells.map(|at| words::cell(self.facts, at));
                Err(format!("{other} may be {one} of a later iteration"))
            }
            None => Ok(()),
        }
    }

    /// The first loop's increment, if the second loop's counter can serve both.
    fn spare_increment(&self) -> Option<usize> {
        let (facts, Self { first, second, .. }) = (self.facts, self);
        let start = |of: &Counted| Some(Affine::from(of.counter.start?).expanded(facts));
        (self.shares_name()
            && first.counter.step == second.counter.step
            && start(first)? == start(second)?)
        .then_some(())?;
        let [own, other] = [first, second].map(|of| Basic::of(facts, of.l, of.counter.var));
        let ([(increment, _)], other) = (&own?.increments[..], other?) else {
            return None;
        };
        // Nothing but its test may see the incremented counter, or run after the second loop's increment.
        let is_test = |user: &User| match *user {
            User::Stmt(at) if at as usize == first.compares => {
                facts.ssa().def_at(first.compares).is_none_or(|verdict| {
                    facts.users()[verdict] == [User::Stmt(first.test as u32)]
                        && !Region::outlives(
                            facts,
                            first,
                            facts.ssa().var(verdict).unwrap_or(first.counter.var),
                        )
                })
            }
            User::Phi(phi, _) => phi == first.counter.phi,
            _ => false,
        };
        let is_late = |&(at, _): &(usize, Affine)| facts.precedes(second.test, at);
        let is_early = first.halves(facts)[1]
            .iter()
            .all(|&block| body(facts, block).all(|at| at == *increment));
        let is_unseen = facts.users()[facts.ssa().def_at(*increment)?]
            .iter()
            .all(is_test);
        (is_unseen && (is_early || other.increments.iter().all(is_late))).then_some(*increment)
    }

    fn fuse(&self, edits: &mut Edits) {
        let (facts, Self { first, second, .. }) = (self.facts, self);
        let (counter, spare) = (first.counter.var, self.spare_increment());
        let own_name = (self.shares_name() && spare.is_none())
            .then(|| edits.temporary(facts.proc.vars[counter].ty));
        // The counter has its start already, unless something between the loops assigns it first.
        let is_first = |start| {
            facts
                .ssa()
                .previous(start)
                .is_some_and(|old| !self.between.contains(&facts.ssa().block(old)))
        };
        let restart = spare
            .and(second.counter.start)
            .filter(|&start| facts.users()[start].len() == 1 && is_first(start));
        let is_needed =
            |&at: &usize| restart.is_none_or(|restart| facts.ssa().def_at(at) != Some(restart));
        let moved = self
            .between
            .iter()
            .flat_map(|&block| body(facts, block))
            .filter(is_needed);
        let front = own_name
            .map(|own| Stmt::copy(own, counter))
            .into_iter()
            .chain(moved.map(|at| facts.proc.code[at].clone()));
        let mut items: Vec<_> = front.map(Item::from).collect();

        let header = |of: &Counted| Spot::At(facts.cfg().range(facts.loops().header(of.l)).start);
        let stay = |of: &Counted| of.way(facts, true);
        let onward = |spot| {
            let spot = if spot == header(first) {
                stay(second)
            } else {
                spot
            };
            if spot == header(second) {
                header(first)
            } else {
                spot
            }
        };
        let ending = |block, ending: Ending| match facts.cfg().range(block).end - 1 {
            last if last == first.test => Ending::Goes(header(second)),
            last if last == second.test => ending.map(|spot| {
                if spot == stay(second) {
                    onward(stay(first))
                } else {
                    spot
                }
            }),
            _ => ending.map(onward),
        };
        let rewrite = |at, mut stmt: Stmt| {
            if let Some(own) =
                own_name.filter(|_| facts.loops().contains(first.l, facts.cfg().block_of(at)))
            {
                stmt.args
                    .iter_mut()
                    .filter(|arg| **arg == counter.into())
                    .for_each(|arg| *arg = own.into());
                stmt.dest = stmt
                    .dest
                    .map(|dest| if dest == counter { own } else { dest });
            }
            (spare != Some(at)).then_some(stmt)
        };
        let ([before, after], [other_before, other_after]) =
            (first.halves(facts), second.halves(facts));
        let blocks = [before, other_before, after, other_after].concat();
        let old = [&blocks[..], &self.between].concat();
        items.extend(rewritten(
            facts,
            edits,
            &blocks,
            Some(successor(facts, &old)),
            ending,
            rewrite,
        ));
        let [one, other] = [first.l, second.l].map(|l| move || words::the_loop(facts, l));
        let reason = || {
            format!(
                "{} runs as often as {}, and needs nothing from its later iterations",
                other(),
                one()
            )
        };
        replace(facts, &mut edits.change(second.test, reason), &old, items);
    }
}
