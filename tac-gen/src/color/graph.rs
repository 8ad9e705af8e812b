//! Building the interference graph: two webs are neighbours if one is defined where the other is live.
//!
//! ```text
//!                  live after it     new edges
//! read a           a
//! read b           a, b              b - a
//! c = a            b, c              c - b
//! d = c - b        d                 d - b, as the machine sets d before it reads b
//! ```

use tac_ir::EntityRef;

use super::webs::Webs;
use crate::body::{Body, Virtual, moved, read_late, reads, reusable, written};
use crate::marks::Marks;

pub(super) struct Graph {
    /// Each web's part of `neighbours`.
    spans: Vec<Span>,
    neighbours: Vec<Virtual>,
    /// The sources and destinations that save a `MOV` if they share a register, the most often run first.
    pub moves: Vec<(Virtual, Virtual)>,
}

#[derive(Clone, Copy, Default)]
struct Span {
    start: usize,
    end: usize,
}

impl Graph {
    pub(super) fn build(body: &Body, webs: &Webs) -> Self {
        // Counting the edges first lets all the lists lie in one allocation.
        let mut counts = vec![0u32; body.virtuals.len()];
        for_each_edge(body, webs, |one, other| {
            counts[one.index()] += 1;
            counts[other.index()] += 1;
        });
        let mut spans = Vec::with_capacity(counts.len());
        let mut total = 0;
        for count in counts {
            spans.push(Span {
                start: total,
                end: total,
            });
            total += count as usize;
        }

        let mut graph = Self {
            spans,
            neighbours: vec![Virtual::new(0); total],
            moves: moves(body),
        };
        for_each_edge(body, webs, |one, other| {
            graph.add_neighbour(one, other);
            graph.add_neighbour(other, one);
        });
        graph.remove_repeated_edges();
        graph
    }

    pub(super) fn size(&self) -> usize {
        self.spans.len()
    }

    pub(super) fn webs(&self) -> impl Iterator<Item = Virtual> + use<> {
        (0..self.size()).map(Virtual::new)
    }

    #[inline]
    pub(super) fn neighbours(&self, web: Virtual) -> &[Virtual] {
        let Span { start, end } = self.spans[web.index()];
        &self.neighbours[start..end]
    }

    fn add_neighbour(&mut self, web: Virtual, neighbour: Virtual) {
        let span = &mut self.spans[web.index()];
        self.neighbours[span.end] = neighbour;
        span.end += 1;
    }

    /// A web that is defined twice meets the same neighbours twice.
    fn remove_repeated_edges(&mut self) {
        let mut distinct = Marks::new(self.size());
        for span in &mut self.spans {
            distinct.reset(self.neighbours[span.start..span.end].iter().copied());
            span.end = span.start + distinct.members().len();
            self.neighbours[span.start..span.end].copy_from_slice(distinct.members());
        }
    }
}

/// Walks each piece backwards with the set of live webs, and reports each pair that cannot share a register.
fn for_each_edge(body: &Body, webs: &Webs, mut edge: impl FnMut(Virtual, Virtual)) {
    let mut live = Vec::new();
    for piece in body.graph.nodes() {
        live.clear();
        live.extend_from_slice(&webs.live_out[piece]);
        for stmt in body.piece(piece).code.iter().rev() {
            if let Some(dest) = written(stmt) {
                live.retain(|&web| web != dest);
                // Even a result that nobody reads overwrites its register. But the two ends of a copy hold the same
                // value, so they may share one.
                let source = moved(stmt);
                for &web in &live {
                    if Some(web) != source {
                        edge(dest, web);
                    }
                }
                // `x = y - z` is `MOV x, y; SUB x, z`, so `x` cannot take the register of `z` even if that dies here.
                if let Some(late) = read_late(stmt)
                    && late != dest
                {
                    edge(dest, late);
                }
            }
            for web in reads(stmt) {
                if !live.contains(&web) {
                    live.push(web);
                }
            }
        }
    }
}

/// Each copy is a move, and on a machine with two addresses so is the step from `y` to `x` in `x = y + z`.
fn moves(body: &Body) -> Vec<(Virtual, Virtual)> {
    let mut hottest_first: Vec<_> = body.pieces.iter().collect();
    hottest_first.sort_by(|one, other| other.weight.total_cmp(&one.weight));
    let mut moves = Vec::new();
    for stmt in hottest_first.iter().flat_map(|piece| &piece.code) {
        let Some(dest) = written(stmt) else { continue };
        for source in reusable(stmt) {
            if source != dest {
                moves.push((source, dest));
            }
        }
    }
    moves
}
