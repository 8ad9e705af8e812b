//! Loop unrolling: put several iterations of a counted loop in one, so that they share a test.
//!
//! ```text
//!     i = 0                       i = 0
//! L1: call f(i)               L1: call f(i)
//!     i = i + 1         =>        t1 = i + 1
//!     if i < 100 goto L1          call f(t1)
//!                                 i = i + 2
//!                                 if i < 100 goto L1
//! ```
//!
//! With a constant count it is known which copy's test will leave, and the others go. A short loop goes altogether.
//! With an unknown count the copies run while all their tests would pass, and the old loop does the remainder.
//! `steps` lets the copies share one step of the counter.

mod steps;

use tac_flow::Facts;
use tac_ir::{Edits, Item, Op, Operand};

use self::steps::Steps;
use crate::duplicate::{Ending, Spot, from_header, iteration, replace, rewritten_iteration, size};
use crate::induction::{Affine, Counted};
use crate::settings::{Goal, Settings};
use crate::words;

const FACTOR: u64 = 4;

pub(crate) fn run(facts: &Facts, settings: &Settings, edits: &mut Edits) {
    let (loops, mut room) = (facts.loops(), settings.growth_budget);
    let mut inner: Vec<_> = loops.iter().filter(|&l| loops.is_inner(l)).collect();
    // The room goes to the loops that gain most for their size.
    let worth =
        |&l: &_| facts.frequencies().of(loops.header(l)) / size(facts, loops.blocks(l)) as f64;
    inner.sort_by(|one, other| worth(other).total_cmp(&worth(one)));
    for l in inner {
        let Some(counted) = Counted::of(facts, l) else {
            let start = facts.cfg().range(loops.header(l)).start;
            edits.held_back(start, || {
                "no test in this loop compares a counter with a fixed bound".into()
            });
            continue;
        };
        let (body, passes) = (size(facts, loops.blocks(l)), counted.passes(facts));
        let Some(copies) = copies(settings, body, passes) else {
            continue;
        };
        let growth = copies as usize * body + if passes.is_some() { 0 } else { body + 4 } - body;
        if growth > room {
            edits.held_back(counted.test, || {
                "unrolling the loop would copy too much code".into()
            });
            continue;
        }
        let steps = Steps::new(facts, settings, &counted);
        let items = match passes {
            Some(passes) => Some(exactly(facts, edits, &counted, steps, copies, passes)),
            None => with_remainder(facts, edits, &counted, steps, copies),
        };
        let Some(items) = items else { continue };
        room -= growth;
        let outcome = match passes {
            Some(passes) if passes < copies => "is so short that it needs no test".into(),
            Some(_) => format!("has a constant count, so {copies} iterations can share a test"),
            None => format!(
                "is counted, so {copies} iterations can share a test while that many remain"
            ),
        };
        let mut change = edits.change(counted.test, || {
            format!("{} {outcome}", words::the_loop(facts, l))
        });
        replace(facts, &mut change, &from_header(facts, l).0, items);
    }
}

/// How many copies to make of a body of this size.
fn copies(settings: &Settings, body: usize, passes: Option<u64>) -> Option<u64> {
    // The most statements in a loop that is written out in full, and in a body that is repeated.
    let (whole, repeated) = match settings.goal {
        Goal::Named => (128, usize::MAX),
        Goal::Speed => (160, 12),
        Goal::Balanced => (24, 0),
        Goal::Size => (0, 0),
    };
    let all = passes.map(|passes| passes.saturating_add(1));
    match settings.unroll_factor.map(u64::from) {
        Some(factor) => Some(factor.min(all.unwrap_or(factor))).filter(|_| factor > 1),
        None if all.is_some_and(|all| all == 1 || all.saturating_mul(body as u64) <= whole) => all,
        None => (body <= repeated).then_some(FACTOR.min(all.unwrap_or(FACTOR))),
    }
}

/// The copies of a loop whose test passes a known number of times.
fn exactly(
    facts: &Facts,
    edits: &mut Edits,
    counted: &Counted,
    mut steps: Steps,
    copies: u64,
    passes: u64,
) -> Vec<Item> {
    let labels: Vec<_> = (0..copies).map(|_| edits.label()).collect();
    let mut items = Vec::new();
    let tested = passes % copies;
    for (copy, &label) in labels.iter().enumerate() {
        let onward = Spot::Label(*labels.get(copy + 1).unwrap_or(&labels[0]));
        let next = if copy + 1 < labels.len() {
            onward
        } else {
            from_header(facts, counted.l).1
        };
        let test = |ending: Ending| match copy as u64 == tested {
            true if passes < copies => counted.decide(ending, false),
            true => ending,
            false => counted.decide(ending, true),
        };
        items.push(label.into());
        // The counter has to be up to date at the test that stays, and on the way back to the first copy.
        let catches_up = steps.next_test(copy as u64) == tested || copy + 1 == labels.len();
        let rewrite = steps.next_copy(edits, catches_up);
        items.extend(rewritten_iteration(
            facts,
            edits,
            counted.l,
            onward,
            Some(next),
            test,
            rewrite,
        ));
    }
    items
}

/// Copies without their tests, behind one test that looks ahead, and then the loop as it was.
fn with_remainder(
    facts: &Facts,
    edits: &mut Edits,
    counted: &Counted,
    mut steps: Steps,
    copies: u64,
) -> Option<Vec<Item>> {
    let Counted {
        counter, offset, l, ..
    } = *counted;
    let relation = match counted.relation {
        Op::Ne if counter.step > 0 => Op::Lt,
        Op::Ne => Op::Gt,
        relation => relation,
    };
    // The last copy's test sees the counter plus `ahead`. That moves to the bound's side, so that it cannot wrap.
    let target = facts.header.target();
    let ahead = target.exact(
        counter
            .step
            .checked_mul(copies as i64 - 1)?
            .checked_add(offset)?,
    )?;
    (offset.signum() != -counter.step.signum() && ahead != i64::MIN).then_some(())?;
    let (fails, [again, bottom, rest]) = (
        relation.negation(tac_ir::Type::INT)?,
        [(); 3].map(|()| edits.label()),
    );
    let (mut code, limit) = (Vec::new(), counted.bound.clone().plus(-1, &ahead.into()));
    let start = counter
        .start
        .and_then(|start| target.exact(Affine::from(start).expanded(facts).as_constant()?));
    let limit = if let Some(bound) = counted.bound.as_constant() {
        let limit = Operand::Int(target.exact(target.exact(bound)?.checked_sub(ahead)?)?);
        code.push(Counted::branch(fails, [counter.var.into(), limit], rest));
        limit
    } else {
        let bound = counted.bound.compute(facts, edits, &mut code);
        // The limit must not wrap either. If the start is known, the first look ahead shows that it does not.
        let (least, greatest) = target.exact_integers.clone().into_inner();
        let extreme = if counter.step > 0 { least } else { greatest };
        let lowest = start.or(facts.header.assume.no_overflow.then_some(extreme));
        if let Some(lowest) = lowest {
            code.push(Counted::branch(
                fails.mirror()?,
                [bound, target.exact(lowest.checked_add(ahead)?)?.into()],
                rest,
            ));
        }
        let limit = limit.compute(facts, edits, &mut code);
        // This test serves for addresses too, which numbers do not order. `--no-overflow` would fold it away.
        code.extend(
            lowest
                .is_none()
                .then(|| Counted::branch(fails, [limit, bound], rest)),
        );
        code.extend(
            start
                .is_none()
                .then(|| Counted::branch(fails, [counter.var.into(), limit], rest)),
        );
        limit
    };
    let mut items: Vec<Item> = code
        .into_iter()
        .map(Item::from)
        .chain([again.into()])
        .collect();
    for copy in 1..=copies {
        let label = if copy < copies { edits.label() } else { bottom };
        let onward = Spot::Label(label);
        let stay = |ending| counted.decide(ending, true);
        let rewrite = steps.next_copy(edits, copy == copies);
        items.extend(rewritten_iteration(
            facts,
            edits,
            l,
            onward,
            Some(onward),
            stay,
            rewrite,
        ));
        items.push(label.into());
    }
    items.extend([
        Counted::branch(relation, [counter.var.into(), limit], again).into(),
        rest.into(),
    ]);
    items.extend(iteration(
        facts,
        edits,
        l,
        Spot::Label(rest),
        Some(from_header(facts, l).1),
        |ending| ending,
    ));
    Some(items)
}
