//! Solves a set of rules "if this fact holds, so does that one": a search of a graph, from the facts that are given.

/// Facts that follow from one another, each known by its number.
#[derive(Default)]
pub(super) struct Implications {
    edges: Vec<(u32, u32)>,
    given: Vec<usize>,
}

impl Implications {
    pub(super) fn assume(&mut self, fact: usize) {
        self.given.push(fact);
    }

    #[inline]
    pub(super) fn add(&mut self, from: usize, to: usize) {
        self.edges.push((from as u32, to as u32));
    }

    /// Which of the facts hold.
    pub(super) fn solve(mut self, count: usize) -> Vec<bool> {
        // The edges from each fact are chained together: `first` has one, and each holds the next in place of its source.
        let mut first = vec![u32::MAX; count];
        for (at, edge) in (0..).zip(&mut self.edges) {
            edge.0 = std::mem::replace(&mut first[edge.0 as usize], at);
        }
        let mut holds = vec![false; count];
        while let Some(fact) = self.given.pop() {
            if holds[fact] {
                continue;
            }
            holds[fact] = true;
            let mut edge = first[fact];
            while let Some(&(next, implied)) = self.edges.get(edge as usize) {
                self.given.push(implied as usize);
                edge = next;
            }
        }
        holds
    }
}
