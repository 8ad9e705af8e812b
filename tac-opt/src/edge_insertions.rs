//! Putting statements on the edges of the flow graph, as for a loop's preheader or its exits.
//!
//! An edge from a block with one successor, or to one with one predecessor, has a place already. Any other is
//! *critical* and needs a block of its own: straight above its target if nothing else falls into that, else behind
//! its branch with a jump.

use std::collections::BTreeMap;

use tac_blocks::Block;
use tac_dom::Loop;
use tac_flow::Facts;
use tac_ir::{ChangeId, Edits, Label, Op, Stmt};

type Code = Vec<(ChangeId, Stmt)>;

/// Statements for edges. They become edits all at once, since several may need one branch rewritten.
#[derive(Default)]
pub(crate) struct EdgeInsertions {
    /// By target, then source.
    edges: BTreeMap<(Block, Block), Code>,
    branches: BTreeMap<usize, Rewrite>,
}

struct Rewrite {
    change: ChangeId,
    branch: Stmt,
    /// What to run on the way to its target, and on the other way.
    ways: [Code; 2],
}

impl EdgeInsertions {
    /// Runs a statement whenever control takes an edge, after those that are on it already.
    pub(crate) fn on_edge(&mut self, (from, to): (Block, Block), change: ChangeId, stmt: Stmt) {
        self.edges
            .entry((to, from))
            .or_default()
            .push((change, stmt));
    }

    /// Runs a statement whenever control enters a loop.
    pub(crate) fn before_loop(&mut self, facts: &Facts, l: Loop, change: ChangeId, stmt: Stmt) {
        let header = facts.loops().header(l);
        entries(facts, l).for_each(|from| self.on_edge((from, header), change, stmt.clone()));
    }

    /// Replaces a statement. A branch that may get a splice has to be replaced through this, and keep its labels.
    pub(crate) fn replace(&mut self, edits: &mut Edits, at: usize, change: ChangeId, stmt: Stmt) {
        if stmt.op == Op::Branch {
            self.branches.insert(
                at,
                Rewrite {
                    change,
                    branch: stmt,
                    ways: Default::default(),
                },
            );
        } else {
            edits.resume(change).replace(at, stmt);
        }
    }

    /// Makes the edits. Call it last, so that insertions at the end of a block follow all else that goes there.
    pub(crate) fn finish(mut self, facts: &Facts, edits: &mut Edits) {
        let edges: Vec<_> = std::mem::take(&mut self.edges).into_iter().collect();
        let mut pads = Vec::new();
        for into_one in edges.chunk_by(|one, other| one.0.0 == other.0.0) {
            let to = into_one[0].0.0;
            let pad = landing_pad(facts, into_one);
            for ((_, from), code) in into_one
                .iter()
                .filter(|(_, code)| pad.is_none_or(|pad| !is_same(pad, code)))
            {
                self.place(facts, edits, (*from, to), code);
            }
            pads.extend(pad.map(|code| (to, code, into_one)));
        }
        for (to, code, into_one) in pads {
            let (start, mut label) = (facts.cfg().range(to).start, None);
            for ((_, from), _) in into_one.iter().filter(|(_, other)| is_same(code, other)) {
                self.redirect(facts, edits, (*from, to), code[0].0, &mut label);
            }
            label
                .into_iter()
                .for_each(|label| _ = edits.resume(code[0].0).insert_above(start, label));
            code.iter().for_each(|(change, stmt)| {
                _ = edits.resume(*change).insert_above(start, stmt.clone())
            });
        }
        self.branches
            .into_iter()
            .for_each(|(at, rewrite)| rewrite.emit(facts, edits, at));
    }

    fn place(&mut self, facts: &Facts, edits: &mut Edits, (from, to): (Block, Block), code: &Code) {
        let (cfg, last) = (facts.cfg(), facts.cfg().range(from).next_back());
        for (change, stmt) in code.iter().cloned() {
            match last {
                None => _ = edits.resume(change).insert_above(0, stmt),
                Some(last) if !facts.proc.code[last].op.ends_block() => {
                    _ = edits.resume(change).insert_after(last, stmt)
                }
                Some(last) if cfg.succs(from).len() == 1 => {
                    _ = edits.resume(change).insert_before(last, stmt)
                }
                _ if cfg.preds(to).len() == 1 && to != cfg.exit() => {
                    _ = edits.resume(change).insert_first(cfg.range(to).start, stmt)
                }
                Some(last) => {
                    let is_taken = cfg
                        .ways(facts.proc, from)
                        .is_some_and(|(taken, _)| taken == to);
                    self.rewrite(facts, last, change).ways[usize::from(!is_taken)]
                        .push((change, stmt));
                }
            }
        }
    }

    fn rewrite(&mut self, facts: &Facts, at: usize, change: ChangeId) -> &mut Rewrite {
        let unchanged = || Rewrite {
            change,
            branch: facts.proc.code[at].clone(),
            ways: Default::default(),
        };
        self.branches.entry(at).or_insert_with(unchanged)
    }

    /// Sends an edge's jump, if it has one, to a landing pad.
    fn redirect(
        &mut self,
        facts: &Facts,
        edits: &mut Edits,
        (from, to): (Block, Block),
        change: ChangeId,
        pad: &mut Option<Label>,
    ) {
        let goes_there = |label: &Label| facts.cfg().target(facts.proc, *label) == to;
        let Some(last) = facts.cfg().range(from).next_back() else {
            return;
        };
        if facts.proc.code[last]
            .labels()
            .any(|label| goes_there(&label))
        {
            let pad = *pad.get_or_insert_with(|| edits.label());
            let Stmt {
                target, otherwise, ..
            } = &mut self.rewrite(facts, last, change).branch;
            let old = &facts.proc.code[last];
            for (new, old) in [(target, old.target), (otherwise, old.otherwise)] {
                *new = if old.as_ref().is_some_and(goes_there) {
                    Some(pad)
                } else {
                    *new
                };
            }
        }
    }
}

/// The blocks from which control enters a loop.
pub(crate) fn entries<'a>(
    facts: &Facts<'a>,
    l: Loop,
) -> impl Iterator<Item = Block> + Clone + use<'a> {
    let (loops, dominators) = (facts.loops(), facts.dominators());
    facts
        .cfg()
        .preds(loops.header(l))
        .iter()
        .copied()
        .filter(move |&pred| dominators.is_reachable(pred) && !loops.contains(l, pred))
}

/// The blocks from which control goes back to a loop's header.
pub(crate) fn latches<'a>(
    facts: &Facts<'a>,
    l: Loop,
) -> impl Iterator<Item = Block> + Clone + use<'a> {
    let loops = facts.loops();
    facts
        .cfg()
        .preds(loops.header(l))
        .iter()
        .copied()
        .filter(move |&pred| loops.contains(l, pred))
}

/// The edges by which control leaves a loop.
pub(crate) fn exits<'a>(
    facts: &Facts<'a>,
    l: Loop,
) -> impl Iterator<Item = (Block, Block)> + use<'a> {
    let (cfg, loops) = (facts.cfg(), facts.loops());
    let edges = loops
        .blocks(l)
        .iter()
        .flat_map(move |&from| cfg.succs(from).iter().map(move |&to| (from, to)));
    edges.filter(move |&(_, to)| !loops.contains(l, to))
}

/// Whether statements on an edge would cost a jump of their own.
pub(crate) fn needs_jump(facts: &Facts, (from, to): (Block, Block)) -> bool {
    is_critical(facts, (from, to)) && falls_into(facts, to).is_some_and(|above| above != from)
}

fn is_critical(facts: &Facts, (from, to): (Block, Block)) -> bool {
    facts.cfg().succs(from).len() > 1 && facts.cfg().preds(to).len() > 1
}

/// The node above a block, if control can run from that into it without a jump.
fn falls_into(facts: &Facts, block: Block) -> Option<Block> {
    match facts.cfg().range(block).start.checked_sub(1) {
        None => Some(facts.cfg().entry()),
        Some(above) => facts.proc.code[above]
            .falls_through()
            .then(|| facts.cfg().block_of(above)),
    }
}

/// The code that is best put straight above the target of these edges, for all of them that have just that code.
fn landing_pad<'a>(facts: &Facts, edges: &'a [((Block, Block), Code)]) -> Option<&'a Code> {
    let to = edges[0].0.0;
    let gains = |&&((_, from), ref code): &&((Block, Block), Code)| {
        is_critical(facts, (from, to))
            || edges
                .iter()
                .take(8)
                .any(|((_, other), same)| *other != from && is_same(code, same))
    };
    let owner = match falls_into(facts, to) {
        Some(above) => edges
            .iter()
            .filter(|((_, from), _)| *from == above)
            .find(gains),
        None => edges.iter().find(gains),
    };
    owner
        .filter(|_| to != facts.cfg().exit())
        .map(|(_, code)| code)
}

fn is_same(one: &Code, other: &Code) -> bool {
    one.iter()
        .map(|(_, stmt)| stmt)
        .eq(other.iter().map(|(_, stmt)| stmt))
}

impl Rewrite {
    fn emit(self, facts: &Facts, edits: &mut Edits, at: usize) {
        let Self {
            change,
            mut branch,
            ways: [taken, other],
        } = self;
        let put = |edits: &mut Edits, code: Code, then: Option<Label>| {
            code.into_iter()
                .for_each(|(change, stmt)| _ = edits.resume(change).insert_after(at, stmt));
            then.into_iter()
                .for_each(|label| _ = edits.resume(change).insert_after(at, Stmt::jump(label)));
        };
        if taken.is_empty() {
            let then = branch.otherwise.take_if(|_| !other.is_empty());
            put(edits, other, then);
        } else {
            // The branch is turned round, so that it falls into the code for its old target.
            let (target, otherwise) = (branch.target, branch.otherwise.take());
            let skip = otherwise
                .filter(|_| other.is_empty())
                .unwrap_or_else(|| edits.label());
            (branch.test, branch.target) = (branch.test.opposite(branch.ty), Some(skip));
            put(edits, taken, target);
            if Some(skip) != otherwise {
                edits.resume(change).insert_after(at, skip);
                put(edits, other, otherwise);
            }
        }
        if branch != facts.proc.code[at] {
            edits.resume(change).replace(at, branch);
        }
    }
}
