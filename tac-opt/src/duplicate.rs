//! Copying blocks, or moving them: what has to follow a block's statements so that control goes on as before.
//!
//! ```text
//! L1: if c goto L2          a copy of the first block,      if c goto L2
//!     x = 1                 to stand anywhere else:         goto L3
//! L2:                                                       (and `x = 1` gets the label L3)
//! ```
//!
//! The code is not in SSA form, so a copy keeps its variables, and only its jumps need care. An [`Ending`] says where
//! a block goes, whatever its place. A pass may alter that, and it is then written as the fewest jumps.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use tac_blocks::Block;
use tac_dom::Loop;
use tac_flow::Facts;
use tac_ir::{Change, Edits, Item, Label, Op, Stmt, Var};

/// Where control goes on from a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Spot {
    /// To the statement at a position, or to the end.
    At(usize),
    /// To a label that has no position: a new one, or a way out of a fragment.
    Label(Label),
}

impl Spot {
    pub(crate) fn label(self, edits: &mut Edits) -> Label {
        match self {
            Self::At(at) => edits.label_at(at),
            Self::Label(label) => label,
        }
    }

    /// The node of the flow graph that it leads to, if it has a position.
    pub(crate) fn block(self, facts: &Facts) -> Option<Block> {
        match self {
            Self::At(at) => Some(facts.cfg().block_of(at)),
            Self::Label(_) => None,
        }
    }
}

/// How a block ends, wherever it may stand.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Ending {
    /// With a return or a halt, which counts among its statements.
    Stops,
    /// With a jump, or by falling into the next block.
    Goes(Spot),
    /// With the branch at a position, which jumps to the first spot or else goes to the second.
    Branches(usize, Spot, Spot),
}

impl Ending {
    pub(crate) fn of(facts: &Facts, block: Block) -> Self {
        let end = facts.cfg().range(block).end;
        let last = &facts.proc.code[end - 1];
        let spot = |label: Option<Label>| match label {
            Some(label) => facts
                .proc
                .labels
                .position(label)
                .map_or(Spot::Label(label), Spot::At),
            None => Spot::At(end),
        };
        match last.op {
            Op::Return | Op::Halt => Self::Stops,
            Op::Branch => Self::Branches(end - 1, spot(last.target), spot(last.otherwise)),
            _ => Self::Goes(spot(last.target)),
        }
    }

    /// The same ending, if `jumps` knows the outcome of the branch at its position.
    pub(crate) fn decided(self, jumps: impl Fn(usize) -> Option<bool>) -> Self {
        let Self::Branches(at, taken, not_taken) = self else {
            return self;
        };
        let Some(jumps) = jumps(at) else { return self };
        Self::Goes(if jumps { taken } else { not_taken })
    }

    /// The same ending, where the branch at position `test` is known to jump, or not to.
    pub(crate) fn with_outcome(self, test: usize, jumps: bool) -> Self {
        self.decided(|at| (at == test).then_some(jumps))
    }

    pub(crate) fn map(self, mut change: impl FnMut(Spot) -> Spot) -> Self {
        match self {
            Self::Stops => self,
            Self::Goes(to) => Self::Goes(change(to)),
            Self::Branches(at, taken, other) => Self::Branches(at, change(taken), change(other)),
        }
    }

    /// The same ending, going to `new` wherever it went to `old`.
    pub(crate) fn redirected(self, old: Spot, new: Spot) -> Self {
        self.map(|spot| if spot == old { new } else { spot })
    }

    fn spots(self) -> [Option<Spot>; 2] {
        match self {
            Self::Stops => [None, None],
            Self::Goes(to) => [Some(to), None],
            Self::Branches(_, taken, other) => [Some(taken), Some(other)],
        }
    }

    /// Its jumps, given what will come next in the listing. `label` names the spots that it jumps to.
    pub(crate) fn jumps(
        self,
        facts: &Facts,
        next: Option<Spot>,
        mut label: impl FnMut(Spot) -> Label,
    ) -> SmallVec<[Stmt; 2]> {
        let mut code = SmallVec::new();
        let onward = match self {
            Self::Stops => return code,
            Self::Goes(to) => to,
            Self::Branches(at, mut taken, mut not_taken) => {
                let mut branch = facts.proc.code[at].clone();
                // A branch to the next statement is inverted, which saves the jump behind it.
                if Some(taken) == next && taken != not_taken {
                    std::mem::swap(&mut taken, &mut not_taken);
                    branch.test = branch.test.opposite(branch.ty);
                }
                branch.target = Some(label(taken));
                branch.otherwise = None;
                code.push(branch);
                not_taken
            }
        };
        if Some(onward) != next {
            code.push(Stmt::jump(label(onward)));
        }
        code
    }
}

/// The positions of a block's statements, without the jump or branch at its end.
pub(crate) fn body(facts: &Facts, block: Block) -> Range<usize> {
    let mut range = facts.cfg().range(block);
    if facts.proc.code[range.end - 1].target.is_some() {
        range.end -= 1;
    }
    range
}

/// How many statements some blocks have.
pub(crate) fn size(facts: &Facts, blocks: &[Block]) -> usize {
    blocks
        .iter()
        .map(|&block| facts.cfg().range(block).len())
        .sum()
}

/// A loop's blocks in the listing's order, but starting at the header.
pub(crate) fn from_header(facts: &Facts, lp: Loop) -> Vec<Block> {
    let mut blocks = facts.loops().sorted_blocks(lp);
    let above = blocks.partition_point(|&block| block < facts.loops().header(lp));
    blocks.rotate_left(above);
    blocks
}

/// What will follow the code that [`replace`] puts in the place of these blocks.
pub(crate) fn spot_after(facts: &Facts, blocks: &[Block]) -> Spot {
    let mut ranges: Vec<_> = blocks
        .iter()
        .map(|&block| facts.cfg().range(block))
        .collect();
    let mut next = ranges[0].start;
    ranges.sort_by_key(|range| range.start);
    for range in ranges {
        if range.start == next {
            next = range.end;
        }
    }
    Spot::At(next)
}

/// Deletes some blocks, and puts new code in the place of the first, so that every way into that meets it.
pub(crate) fn replace(facts: &Facts, change: &mut Change, blocks: &[Block], items: Vec<Item>) {
    for &block in blocks {
        for at in facts.cfg().range(block) {
            change.delete(at);
        }
    }
    let start = facts.cfg().range(blocks[0]).start;
    for item in items {
        change.insert_before(start, item);
    }
}

/// Makes a statement read and assign `new` in place of `old`.
pub(crate) fn rename_variable(stmt: &mut Stmt, old: Var, new: Var) {
    for arg in stmt.args.iter_mut() {
        if *arg == old.into() {
            *arg = new.into();
        }
    }
    if stmt.dest == Some(old) {
        stmt.dest = Some(new);
    }
}

/// The `rewrite` of a copy whose statements stay as they are.
pub(crate) fn unchanged(_at: usize, stmt: Stmt) -> Option<Stmt> {
    Some(stmt)
}

/// A copy of a loop that goes `onward` in place of back to its header. The other arguments are as for [`copy_blocks`].
///
/// If `ending` decides a test, the blocks that can no longer be reached are left out.
pub(crate) fn copy_iteration(
    facts: &Facts,
    edits: &mut Edits,
    lp: Loop,
    onward: Spot,
    next: Option<Spot>,
    ending: impl Fn(Ending) -> Ending,
    rewrite: impl Fn(usize, Stmt) -> Option<Stmt>,
) -> Vec<Item> {
    let mut blocks = from_header(facts, lp);
    let header = Spot::At(facts.cfg().range(blocks[0]).start);
    let new_ending = |block| ending(Ending::of(facts, block)).redirected(header, onward);

    let mut unreached: FxHashSet<_> = blocks.iter().copied().collect();
    let mut pending = vec![blocks[0]];
    while let Some(block) = pending.pop() {
        if unreached.remove(&block) {
            let spots = new_ending(block).spots().into_iter().flatten();
            pending.extend(spots.filter_map(|spot| spot.block(facts)));
        }
    }
    blocks.retain(|block| !unreached.contains(block));
    copy_blocks(facts, edits, &blocks, next, new_ending, rewrite)
}

/// A copy of some blocks, in the order given, to be entered from above and to stand straight before `next`.
///
/// `ending` says how each block is to end. In it, the start of a copied block means the copy. `rewrite` may alter or
/// drop the copy of the statement at a position.
pub(crate) fn copy_blocks(
    facts: &Facts,
    edits: &mut Edits,
    blocks: &[Block],
    next: Option<Spot>,
    ending: impl Fn(Block) -> Ending,
    rewrite: impl Fn(usize, Stmt) -> Option<Stmt>,
) -> Vec<Item> {
    let start = |block: Block| facts.cfg().range(block).start;
    // The copy of a block gets a label once something jumps to it.
    let mut labels: FxHashMap<usize, Option<Label>> =
        blocks.iter().map(|&block| (start(block), None)).collect();
    // A jump to a copied block means the copy, so it cannot be left to fall into the original.
    let after_last = match next {
        Some(Spot::At(at)) if labels.contains_key(&at) => None,
        _ => next,
    };

    let mut all_jumps = Vec::with_capacity(blocks.len());
    for (index, &block) in blocks.iter().enumerate() {
        let next = match blocks.get(index + 1) {
            Some(&below) => Some(Spot::At(start(below))),
            None => after_last,
        };
        all_jumps.push(ending(block).jumps(facts, next, |spot| {
            if let Spot::At(at) = spot
                && let Some(label) = labels.get_mut(&at)
            {
                return *label.get_or_insert_with(|| edits.label());
            }
            spot.label(edits)
        }));
    }

    let mut items = Vec::new();
    for (&block, jumps) in blocks.iter().zip(all_jumps) {
        if let Some(label) = labels[&start(block)] {
            items.push(Item::Label(label));
        }
        for at in body(facts, block) {
            if let Some(stmt) = rewrite(at, facts.proc.code[at].clone()) {
                items.push(Item::Stmt(stmt));
            }
        }
        let last = facts.cfg().range(block).end - 1;
        for jump in jumps {
            if jump.op == Op::Jump {
                items.push(Item::Stmt(jump));
            } else if let Some(branch) = rewrite(last, jump) {
                items.push(Item::Stmt(branch));
            }
        }
    }
    items
}
