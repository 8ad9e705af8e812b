//! The interference graph: two webs are neighbours if one is defined where the other is live.

use tac_ir::EntityRef;

use super::webs::Webs;
use crate::body::{Body, Virtual, moved, read_late, reads, reusable, written};

pub(super) struct Graph {
    /// Each web's part of `neighbours`.
    spans: Vec<(usize, u32)>,
    neighbours: Vec<Virtual>,
    /// The pairs that save a `MOV` if they share a register, the most often run first.
    pub moves: Vec<(Virtual, Virtual)>,
}

impl Graph {
    pub(super) fn build(body: &Body, webs: &Webs) -> Self {
        // Counting first lets all the lists lie in one allocation.
        let mut spans = vec![(0, 0); body.virtuals.len()];
        for_each_edge(body, webs, |one, other| {
            [one, other]
                .into_iter()
                .for_each(|web| spans[web.index()].1 += 1)
        });
        let mut total = 0;
        for (start, length) in &mut spans {
            (*start, total) = (total, total + std::mem::take(length) as usize);
        }
        let mut neighbours = vec![Virtual::new(0); total];
        for_each_edge(body, webs, |one, other| {
            for (web, neighbour) in [(one, other), (other, one)] {
                let (start, length) = &mut spans[web.index()];
                neighbours[*start + *length as usize] = neighbour;
                *length += 1;
            }
        });
        let mut listed_by = vec![u32::MAX; spans.len()];
        for (web, (start, length)) in (0..).zip(&mut spans) {
            for at in *start..*start + std::mem::take(length) as usize {
                if std::mem::replace(&mut listed_by[neighbours[at].index()], web) != web {
                    neighbours[*start + *length as usize] = neighbours[at];
                    *length += 1;
                }
            }
        }
        let mut pieces: Vec<_> = body.pieces.iter().collect();
        pieces.sort_by(|one, other| other.weight.total_cmp(&one.weight));
        let code = pieces.into_iter().flat_map(|piece| &piece.code);
        let moves = code
            .flat_map(|stmt| reusable(stmt).filter_map(|source| Some((source, written(stmt)?))));
        Self {
            spans,
            neighbours,
            moves: moves.filter(|(source, dest)| source != dest).collect(),
        }
    }

    pub(super) fn size(&self) -> usize {
        self.spans.len()
    }

    #[inline]
    pub(super) fn neighbours(&self, web: Virtual) -> &[Virtual] {
        let (start, length) = self.spans[web.index()];
        &self.neighbours[start..start + length as usize]
    }
}

fn for_each_edge(body: &Body, webs: &Webs, mut edge: impl FnMut(Virtual, Virtual)) {
    let mut live = Vec::new();
    for piece in body.graph.nodes() {
        live.clear();
        live.extend_from_slice(&webs.live_out[piece]);
        for stmt in body.piece(piece).code.iter().rev() {
            if let Some(dest) = written(stmt) {
                live.retain(|&web| web != dest);
                // The two ends of a copy hold the same value, so they may share a register.
                let source = moved(stmt);
                live.iter()
                    .filter(|&&web| Some(web) != source)
                    .for_each(|&web| edge(dest, web));
                read_late(stmt)
                    .filter(|&late| late != dest)
                    .into_iter()
                    .for_each(|late| edge(dest, late));
            }
            for web in reads(stmt) {
                if !live.contains(&web) {
                    live.push(web);
                }
            }
        }
    }
}

/// The cheapest webs without which no more than `most` are live at once. They would be spilled anyway, and spilling
/// them before the graph is built keeps its size in proportion to the code.
pub(super) fn crowded_out(body: &Body, webs: &Webs, most: usize) -> Vec<Virtual> {
    let (mut is_out, mut live) = (vec![false; body.virtuals.len()], Vec::new());
    let mut enter = |web: Virtual, live: &mut Vec<Virtual>| {
        if is_out[web.index()] || live.contains(&web) {
            return;
        }
        live.push(web);
        if live.len() > most {
            let cost = |at: &usize| webs.costs[live[*at].index()];
            let cheapest = (0..live.len())
                .min_by(|one, other| cost(one).total_cmp(&cost(other)))
                .unwrap_or(0);
            is_out[live.swap_remove(cheapest).index()] = true;
        }
    };
    for piece in body.graph.nodes() {
        live.clear();
        webs.live_out[piece]
            .iter()
            .for_each(|&web| enter(web, &mut live));
        for stmt in body.piece(piece).code.iter().rev() {
            live.retain(|&web| Some(web) != written(stmt));
            reads(stmt).for_each(|web| enter(web, &mut live));
        }
    }
    body.virtuals
        .keys()
        .filter(|web| is_out[web.index()])
        .collect()
}
