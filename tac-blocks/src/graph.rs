//! A directed graph in two flat arrays, and the orders in which analyses walk it.

use std::marker::PhantomData;
use std::ops::Index;

use tac_ir::{EntityRef, handle};

handle! {
    /// A node of a graph. In a flow graph, node 0 is ENTRY, node `k` is the block `Bk`, and the last is EXIT.
    pub Block
}

/// A list for each key, all in one allocation.
#[derive(Clone, Debug)]
pub struct Lists<K, T> {
    starts: Vec<u32>,
    items: Vec<T>,
    key: PhantomData<K>,
}

impl<K: EntityRef, T: Copy> Lists<K, T> {
    /// Groups items by their keys, of which there are `keys`. Each list keeps the order of its items.
    pub fn new(keys: usize, pairs: impl Iterator<Item = (K, T)> + Clone) -> Self {
        let mut starts = vec![0u32; keys + 2];
        pairs
            .clone()
            .for_each(|(key, _)| starts[key.index() + 2] += 1);
        for key in 2..starts.len() {
            starts[key] += starts[key - 1];
        }
        let total = starts[keys + 1] as usize;
        let mut items = pairs
            .clone()
            .next()
            .map_or(Vec::new(), |(_, any)| vec![any; total]);
        pairs.for_each(|(key, item)| {
            let next = &mut starts[key.index() + 1];
            items[*next as usize] = item;
            *next += 1;
        });
        starts.pop();
        Self {
            starts,
            items,
            key: PhantomData,
        }
    }
}

impl<K: EntityRef, T> Index<K> for Lists<K, T> {
    type Output = [T];

    #[inline]
    fn index(&self, key: K) -> &[T] {
        &self.items[self.starts[key.index()] as usize..self.starts[key.index() + 1] as usize]
    }
}

/// A directed graph without parallel edges.
#[derive(Clone, Debug)]
pub struct Graph {
    size: usize,
    succs: Lists<Block, Block>,
    preds: Lists<Block, Block>,
}

impl Graph {
    /// The graph with these edges between `size` nodes.
    pub fn new(size: usize, mut edges: Vec<(Block, Block)>) -> Self {
        edges.sort();
        edges.dedup();
        let succs = Lists::new(size, edges.iter().copied());
        Self {
            size,
            succs,
            preds: Lists::new(size, edges.iter().map(|&(from, to)| (to, from))),
        }
    }

    /// How many nodes it has.
    #[inline]
    pub fn size(&self) -> usize {
        self.size
    }

    /// Every node, in order.
    pub fn nodes(&self) -> impl DoubleEndedIterator<Item = Block> + Clone + use<> {
        (0..self.size).map(Block::new)
    }

    /// Every edge, in order.
    pub fn edges(&self) -> impl Iterator<Item = (Block, Block)> + Clone {
        self.nodes()
            .flat_map(|from| self.succs(from).iter().map(move |&to| (from, to)))
    }

    /// A node's successors, in order.
    #[inline]
    pub fn succs(&self, node: Block) -> &[Block] {
        &self.succs[node]
    }

    /// A node's predecessors, in order.
    #[inline]
    pub fn preds(&self, node: Block) -> &[Block] {
        &self.preds[node]
    }

    /// The same graph with every edge turned round.
    pub fn reversed(&self) -> Self {
        Self {
            size: self.size,
            succs: self.preds.clone(),
            preds: self.succs.clone(),
        }
    }

    /// Searches depth first from a root. It takes later successors first, so that reverse postorder stays close to
    /// the order of the listing.
    pub fn depth_first(
        &self,
        root: Block,
        mut enter: impl FnMut(Block, Block),
        mut leave: impl FnMut(Block),
    ) {
        let mut seen = vec![false; self.size];
        let mut path = vec![(root, self.succs(root).iter())];
        seen[root.index()] = true;
        while let Some((node, succs)) = path.last_mut() {
            let node = *node;
            if let Some(&next) = succs.rfind(|succ| !seen[succ.index()]) {
                seen[next.index()] = true;
                enter(node, next);
                path.push((next, self.succs(next).iter()));
            } else {
                leave(node);
                path.pop();
            }
        }
    }

    /// For each node, whether some path leads to it from a root.
    pub fn reachable_from(&self, root: Block) -> Vec<bool> {
        let mut is_reachable = vec![false; self.size];
        self.depth_first(root, |_, _| {}, |node| is_reachable[node.index()] = true);
        is_reachable
    }

    /// The nodes that a root reaches, each before its successors except along a cycle.
    pub fn reverse_postorder(&self, root: Block) -> Vec<Block> {
        let mut order = Vec::with_capacity(self.size);
        self.depth_first(root, |_, _| {}, |node| order.push(node));
        order.reverse();
        order
    }
}
