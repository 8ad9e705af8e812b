//! Copying blocks, or moving them: what has to follow a block's statements so that control goes on as before.
//!
//! The code is not in SSA form, so a copy keeps its variables, and only its jumps need care.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};
use tac_blocks::Block;
use tac_dom::Loop;
use tac_flow::Facts;
use tac_ir::{Change, Edits, Item, Label, Op, Stmt};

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
}

/// How a block ends, wherever it may stand.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Ending {
    /// With a return or a halt, which counts among its statements.
    Stops,
    Goes(Spot),
    /// With the branch at a position, which jumps to the first spot or else goes to the second.
    Branches(usize, Spot, Spot),
}

impl Ending {
    pub(crate) fn of(facts: &Facts, block: Block) -> Self {
        let end = facts.cfg().range(block).end;
        let last = &facts.proc.code[end - 1];
        let spot = |label: Option<Label>| {
            label.map_or(Spot::At(end), |label| {
                facts
                    .proc
                    .labels
                    .position(label)
                    .map_or(Spot::Label(label), Spot::At)
            })
        };
        match last.op {
            Op::Return | Op::Halt => Self::Stops,
            Op::Branch => Self::Branches(end - 1, spot(last.target), spot(last.otherwise)),
            _ => Self::Goes(spot(last.target)),
        }
    }

    /// The same ending, if its branch is known to jump or not to.
    pub(crate) fn decided(self, jumps: impl Fn(usize) -> Option<bool>) -> Self {
        let Self::Branches(at, taken, other) = self else {
            return self;
        };
        jumps(at).map_or(self, |jumps| Self::Goes(if jumps { taken } else { other }))
    }

    pub(crate) fn map(self, mut change: impl FnMut(Spot) -> Spot) -> Self {
        match self {
            Self::Stops => self,
            Self::Goes(to) => Self::Goes(change(to)),
            Self::Branches(at, taken, other) => Self::Branches(at, change(taken), change(other)),
        }
    }

    /// Its jumps, given what will come next in the listing. `label` names the spots that it jumps to.
    pub(crate) fn jumps(
        self,
        facts: &Facts,
        next: Option<Spot>,
        mut label: impl FnMut(Spot) -> Label,
    ) -> SmallVec<[Stmt; 2]> {
        let (mut code, then) = match self {
            Self::Stops => return smallvec![],
            Self::Goes(to) => (smallvec![], to),
            Self::Branches(at, taken, other) => {
                let mut branch = facts.proc.code[at].clone();
                let (taken, other) = if Some(taken) == next {
                    (other, taken)
                } else {
                    (taken, other)
                };
                if Some(other) == next && !matches!(self, Self::Branches(_, _, old) if old == other)
                {
                    branch.test = branch.test.opposite(branch.ty);
                }
                (branch.target, branch.otherwise) = (Some(label(taken)), None);
                (smallvec![branch], other)
            }
        };
        code.extend((Some(then) != next).then(|| Stmt::jump(label(then))));
        code
    }
}

/// The positions of a block's statements, without the jump or branch at its end.
pub(crate) fn body(facts: &Facts, block: Block) -> std::ops::Range<usize> {
    let range = facts.cfg().range(block);
    range.start..range.end - usize::from(facts.proc.code[range.end - 1].target.is_some())
}

/// How many statements some blocks have.
pub(crate) fn size(facts: &Facts, blocks: &[Block]) -> usize {
    blocks
        .iter()
        .map(|&block| facts.cfg().range(block).len())
        .sum()
}

/// A loop's blocks as the listing has them, but starting at the header, and what would follow a copy in that one's place.
pub(crate) fn from_header(facts: &Facts, l: Loop) -> (Vec<Block>, Spot) {
    let mut blocks = facts.loops().sorted_blocks(l);
    let above = blocks.partition_point(|&block| block < facts.loops().header(l));
    blocks.rotate_left(above);
    let next = successor(facts, &blocks);
    (blocks, next)
}

/// What would follow the place of the first of these blocks, if they were all gone.
pub(crate) fn successor(facts: &Facts, blocks: &[Block]) -> Spot {
    let mut ranges: Vec<_> = blocks
        .iter()
        .map(|&block| facts.cfg().range(block))
        .collect();
    let first = ranges[0].start;
    ranges.sort_by_key(|range| range.start);
    Spot::At(ranges.into_iter().fold(
        first,
        |next, range| if range.start == next { range.end } else { next },
    ))
}

/// Deletes some blocks, and puts new code in the place of the first, so that every way into that meets it.
pub(crate) fn replace(facts: &Facts, change: &mut Change, blocks: &[Block], items: Vec<Item>) {
    blocks
        .iter()
        .flat_map(|&block| facts.cfg().range(block))
        .for_each(|at| _ = change.delete(at));
    items
        .into_iter()
        .for_each(|item| _ = change.insert_before(facts.cfg().range(blocks[0]).start, item));
}

/// A copy of a loop that goes `onward` in place of back to its header. `ending` may decide tests.
pub(crate) fn iteration(
    facts: &Facts,
    edits: &mut Edits,
    l: Loop,
    onward: Spot,
    next: Option<Spot>,
    ending: impl Fn(Ending) -> Ending,
) -> Vec<Item> {
    rewritten_iteration(facts, edits, l, onward, next, ending, |_, stmt| Some(stmt))
}

/// As [`iteration`], where `rewrite` may alter or drop the copy of the statement at a position.
pub(crate) fn rewritten_iteration(
    facts: &Facts,
    edits: &mut Edits,
    l: Loop,
    onward: Spot,
    next: Option<Spot>,
    ending: impl Fn(Ending) -> Ending,
    rewrite: impl Fn(usize, Stmt) -> Option<Stmt>,
) -> Vec<Item> {
    let (mut blocks, _) = from_header(facts, l);
    let header = Spot::At(facts.cfg().range(blocks[0]).start);
    let ending = |_, old| ending(old).map(|spot| if spot == header { onward } else { spot });
    let (mut unseen, mut pending): (FxHashSet<_>, _) =
        (blocks.iter().copied().collect(), vec![blocks[0]]);
    while let Some(block) = pending.pop() {
        if unseen.remove(&block) {
            ending(block, Ending::of(facts, block)).map(|spot| {
                pending.extend(if let Spot::At(at) = spot {
                    Some(facts.cfg().block_of(at))
                } else {
                    None
                });
                spot
            });
        }
    }
    blocks.retain(|block| !unseen.contains(block));
    rewritten(facts, edits, &blocks, next, ending, rewrite)
}

/// A copy of some blocks, in the order given, to be entered from above and to stand straight before `next`.
///
/// `ending` may alter how each block ends. A spot that is then still the start of a copied block means the copy.
pub(crate) fn duplicate(
    facts: &Facts,
    edits: &mut Edits,
    blocks: &[Block],
    next: Option<Spot>,
    ending: impl FnMut(Block, Ending) -> Ending,
) -> Vec<Item> {
    rewritten(facts, edits, blocks, next, ending, |_, stmt| Some(stmt))
}

/// As [`duplicate`], where `rewrite` may alter or drop the copy of the statement at a position.
pub(crate) fn rewritten(
    facts: &Facts,
    edits: &mut Edits,
    blocks: &[Block],
    next: Option<Spot>,
    mut ending: impl FnMut(Block, Ending) -> Ending,
    rewrite: impl Fn(usize, Stmt) -> Option<Stmt>,
) -> Vec<Item> {
    let start = |&block: &Block| facts.cfg().range(block).start;
    let mut labels: FxHashMap<usize, Option<Label>> =
        blocks.iter().map(|block| (start(block), None)).collect();
    // A copied block hides the original from these jumps, even where the original is what comes next.
    let next = next.filter(|next| !matches!(next, Spot::At(at) if labels.contains_key(at)));
    let mut endings = Vec::with_capacity(blocks.len());
    for (index, &block) in blocks.iter().enumerate() {
        let next = blocks
            .get(index + 1)
            .map(|block| Spot::At(start(block)))
            .or(next);
        endings.push(
            ending(block, Ending::of(facts, block)).jumps(facts, next, |spot| match spot {
                Spot::At(at) if labels.contains_key(&at) => *labels
                    .entry(at)
                    .or_default()
                    .get_or_insert_with(|| edits.label()),
                _ => spot.label(edits),
            }),
        );
    }
    let mut items = Vec::new();
    for (block, ending) in blocks.iter().zip(endings) {
        items.extend(labels[&start(block)].map(Item::Label));
        let (body, last) = (body(facts, *block), facts.cfg().range(*block).end - 1);
        let ending = ending.into_iter().filter_map(|stmt| {
            if stmt.op == Op::Jump {
                Some(stmt)
            } else {
                rewrite(last, stmt)
            }
        });
        items.extend(
            body.filter_map(|at| rewrite(at, facts.proc.code[at].clone()))
                .chain(ending)
                .map(Item::Stmt),
        );
    }
    items
}
