//! Where each virtual register is live, found one register at a time by walking back from its uses.
//!
//! That takes time in proportion to the answer, and the answer is kept from growing with the square of the code: only
//! so many walks may pass through one piece. Short ranges go first, and a long one that finds no room is given up. It
//! then counts as live everywhere, and is kept in memory between pieces.

use tac_blocks::{Block, Lists};
use tac_ir::EntityRef;

use crate::body::{Body, Piece, Virtual, reads, written};
use crate::marks::Marks;

/// How many more values than there are registers may be live at a point before some are spilled outright.
pub(crate) const SURPLUS: usize = 32;

/// What one piece does with a virtual register.
#[derive(Clone, Copy)]
pub(crate) struct Mention {
    pub piece: Block,
    /// It reads the register before any write.
    pub is_exposed: bool,
    pub writes: bool,
}

/// For each virtual register, the pieces that mention it, in order.
pub(crate) struct Mentions(Lists<Virtual, Mention>);

impl Mentions {
    pub(crate) fn new(body: &Body) -> Self {
        let mut all: Vec<(Virtual, Mention)> = Vec::with_capacity(body.virtuals.len());
        let mut latest = vec![u32::MAX; body.virtuals.len()];
        for piece in body.graph.nodes() {
            for stmt in &body.piece(piece).code {
                for (register, writes) in reads(stmt)
                    .map(|read| (read, false))
                    .chain(written(stmt).zip(Some(true)))
                {
                    match all
                        .get_mut(latest[register.index()] as usize)
                        .filter(|(_, known)| known.piece == piece)
                    {
                        Some((_, known)) => known.writes |= writes,
                        None => {
                            latest[register.index()] = all.len() as u32;
                            all.push((
                                register,
                                Mention {
                                    piece,
                                    is_exposed: !writes,
                                    writes,
                                },
                            ));
                        }
                    }
                }
            }
        }
        Self(Lists::new(body.virtuals.len(), all.iter().copied()))
    }

    pub(crate) fn of(&self, register: Virtual) -> &[Mention] {
        &self.0[register]
    }

    pub(crate) fn exposed(&self, register: Virtual) -> impl Iterator<Item = Block> {
        self.of(register)
            .iter()
            .filter(|mention| mention.is_exposed)
            .map(|mention| mention.piece)
    }

    pub(crate) fn writers(&self, register: Virtual) -> impl Iterator<Item = Block> {
        self.of(register)
            .iter()
            .filter(|mention| mention.writes)
            .map(|mention| mention.piece)
    }

    /// Whether no value of it ever crosses from one piece to another, or is seen from outside.
    pub(crate) fn is_local(&self, body: &Body, register: Virtual) -> bool {
        let info = &body.virtuals[register];
        !info.seen_at_exit && !info.seen_by_calls && self.exposed(register).next().is_none()
    }
}

/// The pieces at whose start and end one value is wanted.
pub(crate) struct Range {
    pub starts: Marks<Block>,
    pub ends: Marks<Block>,
    /// The pieces that make the value, which a walk does not pass.
    pub writers: Marks<Block>,
}

impl Range {
    pub(crate) fn new(body: &Body) -> Self {
        let [starts, ends, writers] = [(); 3].map(|()| Marks::new(body.pieces.len()));
        Self {
            starts,
            ends,
            writers,
        }
    }

    /// Walks back from the pieces that want the value at their start, and those that want it at their end. The walk
    /// goes no further than the start of a piece that `stops` it, and fails at the end of one that does not `admit` it.
    pub(crate) fn trace(
        &mut self,
        body: &Body,
        (at_start, at_end): (impl Iterator<Item = Block>, impl Iterator<Item = Block>),
        stops: impl Fn(&Piece) -> bool,
        mut admit: impl FnMut(Block) -> bool,
    ) -> bool {
        self.starts.reset(at_start);
        self.ends.reset([]);
        let mut reach = |range: &mut Self, piece: Block| {
            let is_new = range.ends.insert(piece);
            if is_new && !range.writers.contains(piece) {
                range.starts.insert(piece);
            }
            !is_new || admit(piece)
        };
        if !{ at_end }.all(|piece| reach(self, piece)) {
            return false;
        }
        let mut next = 0;
        while let Some(&piece) = self.starts.members().get(next) {
            next += 1;
            if !stops(body.piece(piece))
                && !body
                    .graph
                    .preds(piece)
                    .iter()
                    .all(|&pred| reach(self, pred))
            {
                return false;
            }
        }
        true
    }
}

/// Visits every virtual register that is not local, with the range where its value is wanted, if that was found.
pub(crate) fn for_each_range(
    body: &Body,
    mentions: &Mentions,
    registers: usize,
    mut visit: impl FnMut(Virtual, Option<&Range>),
) {
    let pieces_that = |wanted: fn(&Piece) -> bool| {
        body.graph
            .nodes()
            .filter(move |&piece| wanted(body.piece(piece)))
    };
    let (exits, calls): (Vec<_>, Vec<_>) = (
        pieces_that(|piece| piece.leaves).collect(),
        pieces_that(|piece| piece.before_call).collect(),
    );
    let length = |register: Virtual| {
        let (info, own) = (&body.virtuals[register], mentions.of(register));
        let (first, last) = (own.first()?.piece.index(), own.last()?.piece.index());
        let span = if info.seen_at_exit || info.seen_by_calls {
            body.pieces.len() - first
        } else {
            last + 1 - first
        };
        Some(
            span as f32
                / own
                    .iter()
                    .map(|mention| body.piece(mention.piece).weight)
                    .sum::<f32>(),
        )
    };
    let crossing = body
        .virtuals
        .keys()
        .filter(|&register| !mentions.is_local(body, register));
    let mut order: Vec<_> = crossing
        .filter_map(|register| Some((length(register)?.to_bits(), register)))
        .collect();
    order.sort_unstable();

    let (mut range, mut room) = (
        Range::new(body),
        vec![registers + 2 * SURPLUS; body.pieces.len()],
    );
    for (_, register) in order {
        range.writers.reset(mentions.writers(register));
        // What is never written is in its home all along.
        let (info, is_written) = (
            &body.virtuals[register],
            !range.writers.members().is_empty(),
        );
        let seen = [(info.seen_at_exit, &exits), (info.seen_by_calls, &calls)];
        let seen = seen
            .into_iter()
            .filter(|&(is_seen, _)| is_seen && is_written)
            .flat_map(|(_, at)| at.iter().copied());
        let admit = |piece: Block| {
            room[piece.index()]
                .checked_sub(1)
                .map(|left| room[piece.index()] = left)
                .is_some()
        };
        let is_found = range.trace(body, (mentions.exposed(register), seen), |_| false, admit);
        visit(register, is_found.then_some(&range));
    }
}
