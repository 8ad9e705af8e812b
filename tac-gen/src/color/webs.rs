//! Live ranges, or webs: the definitions and uses that have to agree on a register. A name that is used for unrelated
//! values has a web for each.

use tac_blocks::{Block, Lists};
use tac_ir::{EntityRef, PrimaryMap};

use crate::body::{Body, Virtual, reads, replace_reads, written};
use crate::liveness::{Mentions, Range};

/// What is known of each web, once each is a virtual register of its own.
pub(super) struct Webs {
    /// The virtual register that each was part of.
    pub origins: Vec<Virtual>,
    /// Whether each is live from one piece into another.
    pub crosses: Vec<bool>,
    /// How many more loads and stores would run if each were spilled. It is infinite where that would free no register.
    pub costs: Vec<f32>,
    pub live_out: Lists<Block, Virtual>,
}

/// Disjoint sets of numbers.
pub(super) struct Partition(Vec<u32>);

impl Partition {
    pub(super) fn new(size: usize) -> Self {
        Self((0..size as u32).collect())
    }

    #[inline]
    pub(super) fn find(&mut self, mut member: usize) -> usize {
        while self.0[member] as usize != member {
            self.0[member] = self.0[self.0[member] as usize];
            member = self.0[member] as usize;
        }
        member
    }

    /// Joins two sets, under the first one's representative.
    pub(super) fn union(&mut self, one: usize, other: usize) {
        let (one, other) = (self.find(one), self.find(other));
        self.0[other] = one as u32;
    }
}

/// A virtual register that crosses the border of a piece, and the number of its web among those that cross.
type Crossing = (Block, (Virtual, u32));

impl Webs {
    /// Finds the webs, and renames the code so that each is a virtual register, numbered in the order of the listing.
    pub(super) fn find(body: &mut Body) -> Self {
        let (entering, leaving, count) = crossings(body);
        let [entering, leaving] =
            [entering, leaving].map(|all| Lists::new(body.pieces.len(), all.iter().copied()));
        let (mut origins, mut crosses) = (Vec::new(), Vec::new());
        let mut numbered: Vec<Option<Virtual>> = vec![None; count];
        let mut web = |origin: Virtual, crossing: Option<u32>| {
            let mut new = || {
                origins.push(origin);
                crosses.push(crossing.is_some());
                Virtual::new(origins.len() - 1)
            };
            match crossing {
                Some(crossing) => *numbered[crossing as usize].get_or_insert_with(new),
                None => new(),
            }
        };
        let (mut current, mut leaves_as) = (
            vec![None; body.virtuals.len()],
            vec![None; body.virtuals.len()],
        );
        let (mut live_out, mut last_writes) = (Vec::new(), Vec::new());
        for (index, piece) in body.pieces.iter_mut().enumerate() {
            let block = Block::new(index);
            entering[block]
                .iter()
                .for_each(|&(old, crossing)| current[old.index()] = Some(web(old, Some(crossing))));
            leaving[block]
                .iter()
                .for_each(|&(old, crossing)| leaves_as[old.index()] = Some(crossing));
            last_writes.extend(
                piece
                    .code
                    .iter()
                    .rev()
                    .map(|stmt| leaves_as[written(stmt)?.index()].take()),
            );
            for (stmt, crossing) in piece.code.iter_mut().zip(last_writes.drain(..).rev()) {
                replace_reads(stmt, |old| {
                    current[old.index()]
                        .expect("a value that is read is live")
                        .var()
                });
                if let Some(old) = written(stmt) {
                    stmt.dest = Some(current[old.index()].insert(web(old, crossing)).var());
                }
            }
            for &(old, crossing) in &leaving[block] {
                leaves_as[old.index()] = None;
                live_out.push((block, web(old, Some(crossing))));
            }
        }
        body.virtuals = origins
            .iter()
            .map(|&origin| body.virtuals[origin])
            .collect::<PrimaryMap<_, _>>();
        let costs = spill_costs(body, &crosses);
        Self {
            origins,
            crosses,
            costs,
            live_out: Lists::new(body.pieces.len(), live_out.iter().copied()),
        }
    }
}

/// The values that enter a piece and are read there, those that leave a piece, and a bound on their webs' numbers.
fn crossings(body: &Body) -> (Vec<Crossing>, Vec<Crossing>, usize) {
    let (mentions, mut range) = (Mentions::new(body), Range::new(body));
    let (mut entering, mut leaving, mut count) = (Vec::new(), Vec::new(), 0);
    let [mut start_of, mut end_of] = [(); 2].map(|()| vec![0; body.pieces.len()]);
    for register in body
        .virtuals
        .keys()
        .filter(|&register| mentions.exposed(register).next().is_some())
    {
        range.writers.reset(mentions.writers(register));
        range.trace(
            body,
            (mentions.exposed(register), std::iter::empty()),
            |_| false,
            |_| true,
        );
        // The points of the range are numbered, starts and then ends, and joined along the edges.
        let (starts, ends) = (range.starts.members(), range.ends.members());
        starts
            .iter()
            .enumerate()
            .for_each(|(point, piece)| start_of[piece.index()] = point);
        for (point, &piece) in ends.iter().enumerate() {
            end_of[piece.index()] = if range.writers.contains(piece) {
                starts.len() + point
            } else {
                start_of[piece.index()]
            };
        }
        let mut points = Partition::new(starts.len() + ends.len());
        for &piece in starts {
            body.graph
                .preds(piece)
                .iter()
                .for_each(|pred| points.union(start_of[piece.index()], end_of[pred.index()]));
        }
        let mut crossing = |piece: Block, point: &[usize]| {
            (
                piece,
                (register, (count + points.find(point[piece.index()])) as u32),
            )
        };
        entering.extend(
            mentions
                .exposed(register)
                .map(|piece| crossing(piece, &start_of)),
        );
        leaving.extend(ends.iter().map(|&piece| crossing(piece, &end_of)));
        count += starts.len() + ends.len();
    }
    (entering, leaving, count)
}

/// Each use and definition of a spilled web costs a load or a store, and those that it has already go away.
fn spill_costs(body: &Body, crosses: &[bool]) -> Vec<f32> {
    let (mut costs, mut spans_work) = (vec![0f32; crosses.len()], crosses.to_vec());
    // A clock that counts the instructions other than such loads and stores, and its time at each definition.
    let (mut clock, mut born) = (0u32, vec![0; crosses.len()]);
    for piece in &body.pieces {
        for stmt in &piece.code {
            let is_work = body.transferred(stmt).is_none();
            reads(stmt).for_each(|web| spans_work[web.index()] |= born[web.index()] != clock);
            clock += u32::from(is_work);
            written(stmt)
                .into_iter()
                .for_each(|web| born[web.index()] = clock);
            let cost = if is_work { piece.weight } else { -piece.weight };
            reads(stmt)
                .chain(written(stmt))
                .for_each(|web| costs[web.index()] += cost);
        }
    }
    costs
        .into_iter()
        .zip(spans_work)
        .map(|(cost, spans)| if spans { cost.max(0.0) } else { f32::INFINITY })
        .collect()
}
