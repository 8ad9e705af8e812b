//! Loop interchange: let two nested loops change places, so that the inner one walks along memory.
//!
//! ```text
//! for (k = 1; k <= 200; k++)          for (j = 1; j <= 4; j++)
//!     for (j = 1; j <= 4; j++)  =>        for (k = 1; k <= 200; k++)
//!         a[j, k] = 0                         a[j, k] = 0
//! ```
//!
//! The nest must be *perfect*, with only counting outside the inner loop, and neither range may depend on the other
//! counter. The order of two iterations changes if one is earlier in one loop and later in the other, so no dependence
//! may run that way. The counting is written anew round a copy of the body.

use rustc_hash::FxHashSet;
use tac_dom::Loop;
use tac_flow::{Facts, Val};
use tac_ir::{Edits, Item, Layout, Op, Operand, Stmt, Var};

use crate::duplicate::{Spot, from_header, replace, rewritten};
use crate::edge_insertions::latches;
use crate::induction::{Affine, Counted, Direction, Iterations, Region, by_depth, is_invariant};
use crate::settings::Settings;
use crate::words;

/// A stride of this many cells misses the cache every time.
const FAR: i128 = 64;
/// The largest nest that is looked at, in blocks.
const BLOCKS: usize = 200;

pub(crate) fn run(facts: &Facts, settings: &Settings, edits: &mut Edits) {
    let (loops, mut taken, mut room) =
        (facts.loops(), FxHashSet::default(), settings.growth_budget);
    for inner in by_depth(facts) {
        let Some(outer) = loops.parent(inner) else {
            continue;
        };
        // A nest that has changed waits for the next run.
        if taken.contains(&outer) {
            taken.insert(inner);
        } else if let Some(nest) =
            Nest::new(facts, outer, inner).filter(|nest| nest.misses(inner) > nest.misses(outer))
        {
            match nest.check() {
                Err(why) => edits.held_back(nest.inner.test, || {
                    format!("the loops cannot change places: {why}")
                }),
                Ok(()) if room < 8 => {}
                Ok(()) => {
                    (_, room) = (taken.insert(inner), room - 8);
                    nest.interchange(edits);
                }
            }
        }
    }
}

struct Nest<'a> {
    facts: &'a Facts<'a>,
    outer: Counted,
    inner: Counted,
    /// The positions of the statements that only count.
    control: FxHashSet<usize>,
}

impl<'a> Nest<'a> {
    fn new(facts: &'a Facts<'a>, outer: Loop, inner: Loop) -> Option<Self> {
        let (ssa, size) = (facts.ssa(), facts.loops().blocks(outer).len());
        (size <= BLOCKS && size - facts.loops().blocks(inner).len() <= 6).then_some(())?;
        let (outer, inner) = (Counted::of(facts, outer)?, Counted::of(facts, inner)?);
        outer.only_exit(facts).and(inner.only_exit(facts))?;
        let mut control = FxHashSet::from_iter([outer.test, inner.test]);
        let counters = [&outer, &inner]
            .into_iter()
            .flat_map(|of| ssa.args(of.counter.phi).map(|(_, arg)| arg));
        let mut pending: Vec<_> = ssa
            .uses(outer.test)
            .iter()
            .chain(ssa.uses(inner.test))
            .copied()
            .chain(counters)
            .collect();
        while let Some(value) = pending.pop() {
            let at = ssa.assigned_at(value.unwrap_or(outer.counter.phi));
            let at = at.filter(|&at| {
                facts.loops().contains(outer.l, facts.cfg().block_of(at)) && control.insert(at)
            });
            pending.extend(at.map_or(&[][..], |at| ssa.uses(at)));
        }
        Some(Self {
            facts,
            outer,
            inner,
            control,
        })
    }

    fn code(&self, l: Loop) -> impl Iterator<Item = usize> + Clone {
        self.facts
            .loops()
            .blocks(l)
            .iter()
            .flat_map(|&block| self.facts.cfg().range(block))
    }

    fn is_work(&self, at: usize) -> bool {
        !self.control.contains(&at) && self.facts.proc.code[at].op != Op::Jump
    }

    /// How badly the body would use the cache with this loop inside.
    fn misses(&self, l: Loop) -> i128 {
        let cells = self
            .code(self.inner.l)
            .filter(|&at| self.facts.proc.code[at].cell().is_some());
        let misses = |at| {
            let subscripts = Iterations::subscripts(self.facts, self.outer.l, at);
            let fastest = if self.facts.header.assume.layout == Layout::Column {
                0
            } else {
                subscripts.len() - 1
            };
            let strides = subscripts
                .iter()
                .map(|subscript| subscript.as_ref().map_or(FAR, |own| own.stride(l).abs()));
            strides
                .enumerate()
                .map(|(index, stride)| {
                    if index == fastest {
                        stride
                    } else {
                        stride * FAR
                    }
                })
                .sum::<i128>()
        };
        cells.map(|at| misses(at).min(FAR)).sum()
    }

    /// Why interchanging would change the meaning, if it might.
    fn check(&self) -> Result<(), String> {
        let (facts, ssa, Self { outer, inner, .. }) = (self.facts, self.facts.ssa(), self);
        let line = |at| words::line(facts, at);
        let work = self.code(outer.l).filter(|&at| self.is_work(at));
        let is_counting = |value: Val| {
            let is_counter = ssa
                .var(value)
                .is_some_and(|var| [outer.counter.var, inner.counter.var].contains(&var));
            let is_control = ssa
                .assigned_at(value)
                .is_some_and(|at| self.control.contains(&at));
            is_control || is_counter && value != outer.counter.phi && value != inner.counter.phi
        };
        // Each test stands before all the work with the counter as it is, or after all of it with the counter stepped.
        let is_inside = |of: &Counted, at| {
            of.offset
                == if facts.precedes(of.test, at) {
                    0
                } else {
                    of.counter.step
                }
        };
        let fits = |at: usize| {
            facts.loops().contains(inner.l, facts.cfg().block_of(at))
                && is_inside(outer, at)
                && is_inside(inner, at)
                && !ssa
                    .uses(at)
                    .iter()
                    .flatten()
                    .any(|&value| is_counting(value))
        };
        if let Some(at) = work.clone().find(|&at| !fits(at)) {
            return Err(format!(
                "the nest is not perfect, because of the statement on {}",
                line(at)
            ));
        }
        if self.inner_start().is_none()
            || !inner
                .bound
                .clone()
                .within(facts, outer.l)
                .is_invariant(facts, outer.l)
        {
            return Err("the range of the inner loop changes".into());
        }
        let header = facts.loops().header(inner.l);
        let unseen = |at| format!("the statement on {} may touch anything", line(at));
        let body = Region::new(facts, Some(header), facts.loops().blocks(inner.l), |at| {
            self.is_work(at)
        })
        .map_err(unseen)?;
        if body.io || body.may_trap && (body.may_loop || !outer.ends(facts) || !inner.ends(facts)) {
            return Err("its output or its failure would come in another order".into());
        }
        self.check_scalars(&body)?;
        let ordered = [
            (outer.l, outer.l, Direction::Earlier),
            (inner.l, inner.l, Direction::Later),
        ];
        match (Iterations {
            facts,
            ordered: &ordered,
        })
        .conflict(&body, &body)
        {
            Some(cells) => {
                let [one, other] = cells.map(|at| words::cell(facts, at));
                Err(format!(
                    "{one} may be {other} of an iteration that is later in one loop and earlier in the other"
                ))
            }
            None => Ok(()),
        }
    }

    fn check_scalars(&self, body: &Region) -> Result<(), String> {
        let (facts, ssa, Self { outer, inner, .. }) = (self.facts, self.facts.ssa(), self);
        let is_counter = |var| [outer.counter.var, inner.counter.var].contains(&var);
        // The last iteration is the last in either order.
        let is_always_set = |var| {
            latches(facts, inner.l)
                .all(|latch| body.sets(facts, ssa.value_at(var, ssa.end_of(latch))))
        };
        let is_ordered = |&var: &Var| match body.exposed.contains(&var) {
            _ if is_counter(var) => true,
            true => !self.is_reduction(var),
            false => Region::outlives(facts, outer, var) && !is_always_set(var),
        };
        let counting = self
            .code(outer.l)
            .filter(|at| self.control.contains(at))
            .filter_map(|at| facts.proc.code[at].dest);
        let is_seen = |&var: &Var| match is_counter(var) {
            true => {
                facts.escapes().in_memory(var)
                    || facts.escapes().is_bound(var)
                    || outer.counter.var == inner.counter.var
            }
            false => body.exposed.contains(&var) || Region::outlives(facts, outer, var),
        };
        match body
            .written
            .iter()
            .copied()
            .find(is_ordered)
            .or_else(|| counting.clone().find(is_seen))
        {
            Some(var) => Err(format!(
                "{} depends on the order of the iterations",
                words::operand(facts, var)
            )),
            None => Ok(()),
        }
    }

    /// Whether the body only gathers into a variable, with an operation that takes its terms in any order.
    fn is_reduction(&self, var: Var) -> bool {
        let (facts, own) = (self.facts, Operand::Var(var));
        let mentions = self
            .code(self.inner.l)
            .map(|at| &facts.proc.code[at])
            .filter(|stmt| stmt.vars().any(|named| named == var));
        let gathers = |stmt: &Stmt| {
            let is_exact = stmt.ty.is_float() == facts.proc.vars[var].ty.is_float()
                && (!stmt.ty.is_float() || facts.header.assume.fast_math);
            let op = match (stmt.op, &stmt.args[..]) {
                (Op::Sub, &[left, right]) if left == own && right != own => Op::Add,
                (op, &[left, right]) if (left == own) != (right == own) => op,
                _ => return None,
            };
            let is_free = matches!(
                op,
                Op::Add | Op::Mul | Op::Min | Op::Max | Op::And | Op::Or | Op::Xor
            );
            (is_free && is_exact && stmt.dest == Some(var)).then_some(op)
        };
        let mut ops = mentions.map(gathers);
        ops.next()
            .flatten()
            .is_some_and(|first| ops.all(|op| op == Some(first)))
    }

    fn inner_start(&self) -> Option<Affine> {
        let start = Affine::from(self.inner.counter.start?).within(self.facts, self.outer.l);
        start
            .is_invariant(self.facts, self.outer.l)
            .then_some(start)
    }

    fn interchange(&self, edits: &mut Edits) {
        let (facts, ssa, Self { outer, inner, .. }) = (self.facts, self.facts.ssa(), self);
        let ((blocks, next), mut code) = (from_header(facts, outer.l), Vec::new());
        let [outside, inside, step, alone] = [(); 4].map(|()| edits.label());
        let exit = outer.way(facts, false);
        let mut tested = |of: &Counted| {
            [
                of.counter.var.into(),
                of.bound
                    .clone()
                    .within(facts, outer.l)
                    .compute(facts, edits, &mut code),
            ]
        };
        let (outer_test, inner_test) = (tested(outer), tested(inner));
        let may_skip =
            |of: &Counted| of.offset == 0 && of.passes(facts).is_none_or(|passes| passes == 0);
        let skips = |of: &Counted, test, to| {
            Counted::branch(
                of.relation
                    .negation(tac_ir::Type::INT)
                    .unwrap_or(of.relation),
                test,
                to,
            )
        };
        code.extend(may_skip(outer).then(|| skips(outer, outer_test, exit.label(edits))));

        let constant = outer
            .counter
            .start
            .and_then(|start| Affine::from(start).expanded(facts).as_constant());
        let start = constant.map_or_else(
            || {
                edits
                    .temporary(facts.proc.vars[outer.counter.var].ty)
                    .into()
            },
            Operand::Int,
        );
        code.extend(
            start
                .var()
                .map(|saved| Stmt::copy(saved, outer.counter.var)),
        );
        let inner_start = self
            .inner_start()
            .expect("it was checked")
            .compute(facts, edits, &mut code);
        code.push(Stmt::copy(inner.counter.var, inner_start));
        // Without a body the outer loop still counts, which shows if its counter is used later, or if it never ends.
        let counts_alone = may_skip(inner)
            && (Region::outlives(facts, outer, outer.counter.var) || !outer.ends(facts));
        code.extend(may_skip(inner).then(|| {
            skips(
                inner,
                inner_test,
                if counts_alone {
                    alone
                } else {
                    exit.label(edits)
                },
            )
        }));

        let mut items: Vec<_> = code.into_iter().map(Item::from).collect();
        items.extend([
            outside.into(),
            Stmt::copy(outer.counter.var, start).into(),
            inside.into(),
        ]);
        let (header, onward) = (
            Spot::At(facts.cfg().range(facts.loops().header(inner.l)).start),
            Spot::Label(step),
        );
        let ending = |_, ending| {
            inner
                .decide(ending, true)
                .map(|spot| if spot == header { onward } else { spot })
        };
        let keep = |at, stmt| (!self.control.contains(&at)).then_some(stmt);
        items.extend(rewritten(
            facts,
            edits,
            &from_header(facts, inner.l).0,
            Some(onward),
            ending,
            keep,
        ));
        let count = |of: &Counted, test, to| {
            [
                of.counter.increment(),
                Counted::branch(of.relation, test, to),
            ]
            .map(Item::from)
        };
        items.push(step.into());
        items.extend(
            count(outer, outer_test, inside)
                .into_iter()
                .chain(count(inner, inner_test, outside)),
        );
        if counts_alone {
            items.extend([Stmt::jump(exit.label(edits)).into(), alone.into()]);
            items.extend(count(outer, outer_test, alone));
        }
        items.extend((exit != next).then(|| Stmt::jump(exit.label(edits)).into()));

        let [outer_name, inner_name] =
            [outer, inner].map(|of| move || words::operand(facts, of.counter.var));
        let reason = || {
            format!(
                "with {} inside {}, the cells are visited closer to their order in memory",
                outer_name(),
                inner_name()
            )
        };
        let mut change = edits.change(inner.test, reason);
        replace(facts, &mut change, &blocks, items);
        let is_spare = |&start: &Val| {
            constant.is_some()
                && !may_skip(outer)
                && !counts_alone
                && facts.users()[start].len() == 1
        };
        let is_own = facts.escapes().is_private(outer.counter.var);
        let old_start = outer
            .counter
            .start
            .filter(is_spare)
            .filter(|&start| is_own && self.is_beside(start));
        old_start
            .and_then(|start| ssa.assigned_at(start))
            .into_iter()
            .for_each(|at| _ = change.delete(at));
    }

    /// Whether a value arises next to the nest, and so in no loop that this run may copy.
    fn is_beside(&self, value: Val) -> bool {
        let loops = self.facts.loops();
        is_invariant(self.facts, self.outer.l, value)
            && loops.innermost(self.facts.ssa().block(value)) == loops.parent(self.outer.l)
    }
}
