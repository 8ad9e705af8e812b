//! Colouring a graph with K colours: coalesce, simplify and select.
//!
//! A node with fewer than K neighbours can always be coloured, so it is taken out of the graph, which may bring others
//! below K. When none is left below K, the one with the least cost for its degree is taken out as a candidate for
//! spilling. Then the nodes come back in reverse, each with a colour that its neighbours do not have, if there is one.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use tac_blocks::Lists;
use tac_ir::EntityRef;

use super::graph::Graph;
use super::webs::{Partition, Webs};
use crate::body::Virtual;
use crate::marks::Marks;

/// Nodes with more edges than this between them are not coalesced, as testing them over and over would take quadratic
/// time. They still get the same colour where it is free.
const MOST_EDGES_TO_COALESCE: u32 = 200;

/// One thing that the colouring did to a node.
#[derive(Clone, Copy)]
pub(super) enum Step {
    /// The other node became part of it.
    Coalesced(Virtual),
    Simplified,
    /// It was taken out with too many neighbours.
    Candidate {
        cost: f32,
        degree: u32,
    },
    Selected(Option<u8>),
}

pub(super) struct Coloring {
    /// Each web's register, or none if it has to be spilled.
    pub colors: Vec<Option<u8>>,
    pub steps: Vec<(Virtual, Step)>,
}

/// The graph, with coalesced webs as one node. A node is known by one of its webs.
struct Nodes<'a> {
    graph: &'a Graph,
    partition: Partition,
    /// The webs of each node form a ring.
    next_member: Vec<Virtual>,
    degrees: Vec<u32>,
    costs: Vec<f32>,
    registers: u32,
    steps: Option<Vec<(Virtual, Step)>>,
}

impl Coloring {
    pub(super) fn new(graph: &Graph, webs: &Webs, registers: usize, keeps_steps: bool) -> Self {
        let all = || (0..graph.size()).map(Virtual::new);
        let mut nodes = Nodes {
            graph,
            partition: Partition::new(graph.size()),
            next_member: all().collect(),
            degrees: all()
                .map(|web| graph.neighbours(web).len() as u32)
                .collect(),
            costs: webs.costs.clone(),
            registers: registers as u32,
            steps: keeps_steps.then(Vec::new),
        };
        nodes.coalesce();
        let stack = nodes.simplify();
        let colors = nodes.select(stack);
        Self {
            colors: all().map(|web| colors[nodes.node(web).index()]).collect(),
            steps: nodes.steps.unwrap_or_default(),
        }
    }
}

impl Nodes<'_> {
    #[inline]
    fn node(&mut self, web: Virtual) -> Virtual {
        Virtual::new(self.partition.find(web.index()))
    }

    fn note(&mut self, node: Virtual, step: Step) {
        self.steps
            .iter_mut()
            .for_each(|steps| steps.push((node, step)));
    }

    fn find_neighbours(&mut self, node: Virtual, found: &mut Marks<Virtual>) {
        found.reset([]);
        let mut member = node;
        loop {
            self.graph
                .neighbours(member)
                .iter()
                .for_each(|&web| _ = found.insert(self.node(web)));
            member = self.next_member[member.index()];
            if member == node {
                return;
            }
        }
    }

    /// Merges the two ends of a move wherever that cannot make the graph harder to colour.
    fn coalesce(&mut self) {
        let [mut of_one, mut of_other] = [(); 2].map(|()| Marks::new(self.graph.size()));
        let mut edges: Vec<u32> = self.degrees.iter().map(|degree| degree + 1).collect();
        for &(source, dest) in &self.graph.moves {
            let (one, other) = (self.node(dest), self.node(source));
            if one == other || edges[one.index()] + edges[other.index()] > MOST_EDGES_TO_COALESCE {
                continue;
            }
            self.find_neighbours(one, &mut of_one);
            if of_one.contains(other) {
                continue;
            }
            self.find_neighbours(other, &mut of_other);
            let significant = |own: &Marks<Virtual>, theirs: &Marks<Virtual>, is_shared: bool| {
                let neighbours = own
                    .members()
                    .iter()
                    .filter(|&&node| theirs.contains(node) == is_shared);
                neighbours
                    .filter(|node| {
                        self.degrees[node.index()] - u32::from(is_shared) >= self.registers
                    })
                    .count()
            };
            let own = [
                significant(&of_one, &of_other, false),
                significant(&of_other, &of_one, false),
            ];
            // Briggs: the merged node has fewer than K significant neighbours. George: one end brings no new ones.
            let briggs =
                own[0] + own[1] + significant(&of_one, &of_other, true) < self.registers as usize;
            if !briggs && !own.contains(&0) {
                continue;
            }
            for &neighbour in of_other.members() {
                match of_one.contains(neighbour) {
                    true => self.degrees[neighbour.index()] -= 1,
                    false => self.degrees[one.index()] += 1,
                }
            }
            // Only the members that can be spilled would be.
            let costs = [one, other].map(|node| self.costs[node.index()]);
            self.costs[one.index()] = costs
                .into_iter()
                .filter(|cost| cost.is_finite())
                .reduce(|a, b| a + b)
                .unwrap_or(costs[0]);
            edges[one.index()] += edges[other.index()];
            self.next_member.swap(one.index(), other.index());
            self.partition.union(one.index(), other.index());
            self.note(one, Step::Coalesced(other));
        }
    }

    /// Takes the graph apart, and gives its nodes in the order in which they went.
    fn simplify(&mut self) -> Vec<Virtual> {
        let all = (0..self.graph.size()).map(Virtual::new);
        let nodes: Vec<_> = all.filter(|&web| self.node(web) == web).collect();
        let (mut stack, high): (Vec<_>, Vec<_>) = nodes
            .iter()
            .partition(|node| self.degrees[node.index()] < self.registers);
        let (mut is_out, mut neighbours) = (
            vec![false; self.graph.size()],
            Marks::new(self.graph.size()),
        );
        for &node in &stack {
            is_out[Virtual::index(node)] = true;
            self.note(node, Step::Simplified);
        }
        let mut candidates = None;
        for next in 0..nodes.len() {
            if next == stack.len() {
                let left = high
                    .iter()
                    .copied()
                    .filter(|node: &Virtual| !is_out[node.index()]);
                let candidates = candidates
                    .get_or_insert_with(|| left.map(|node| self.priority(node)).collect());
                let node = self.cheapest(candidates, &is_out);
                self.note(
                    node,
                    Step::Candidate {
                        cost: self.costs[node.index()],
                        degree: self.degrees[node.index()],
                    },
                );
                is_out[node.index()] = true;
                stack.push(node);
            }
            self.find_neighbours(stack[next], &mut neighbours);
            for &neighbour in neighbours.members() {
                self.degrees[neighbour.index()] -= 1;
                if self.degrees[neighbour.index()] < self.registers && !is_out[neighbour.index()] {
                    is_out[neighbour.index()] = true;
                    stack.push(neighbour);
                    self.note(neighbour, Step::Simplified);
                }
            }
        }
        stack
    }

    /// The bits of floats that are not negative are in the same order as their values.
    fn priority(&self, node: Virtual) -> Reverse<(u32, Virtual)> {
        Reverse((
            (self.costs[node.index()] / self.degrees[node.index()] as f32).to_bits(),
            node,
        ))
    }

    /// Degrees only fall, so an entry whose priority is out of date is put back.
    fn cheapest(
        &self,
        candidates: &mut BinaryHeap<Reverse<(u32, Virtual)>>,
        is_out: &[bool],
    ) -> Virtual {
        loop {
            let entry @ Reverse((_, node)) = candidates.pop().expect("a node is left in the graph");
            match self.priority(node) {
                _ if is_out[node.index()] => {}
                now if now == entry => return node,
                now => candidates.push(now),
            }
        }
    }

    /// Gives each node a free colour: for choice, that of a node which it is moved from or to.
    fn select(&mut self, stack: Vec<Virtual>) -> Vec<Option<u8>> {
        let moves = self
            .graph
            .moves
            .iter()
            .map(|&(source, dest)| (self.node(source), self.node(dest)));
        let moves: Vec<_> = moves.filter(|(source, dest)| source != dest).collect();
        let partners = Lists::new(
            self.graph.size(),
            moves
                .iter()
                .flat_map(|&(one, other)| [(one, other), (other, one)]),
        );
        let (mut colors, mut neighbours) = (
            vec![None::<u8>; self.graph.size()],
            Marks::new(self.graph.size()),
        );
        for node in stack.into_iter().rev() {
            self.find_neighbours(node, &mut neighbours);
            let taken = neighbours
                .members()
                .iter()
                .filter_map(|other| colors[other.index()]);
            let free = taken.fold(u64::MAX >> (64 - self.registers), |free, color| {
                free & !(1 << color)
            });
            let wished = partners[node]
                .iter()
                .filter_map(|partner| colors[partner.index()]);
            let lowest = (free != 0).then(|| free.trailing_zeros() as u8);
            colors[node.index()] = { wished }.find(|color| free >> color & 1 == 1).or(lowest);
            self.note(node, Step::Selected(colors[node.index()]));
        }
        colors
    }
}
