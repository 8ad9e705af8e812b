//! The flow graph: basic blocks, and the edges by which control passes between them.

use std::ops::{Deref, Range};

use tac_ir::{BareGraph, EntityRef, Label, Name, Op, Proc};

use crate::{Block, Graph, leaders};

/// A procedure's flow graph. ENTRY and EXIT are nodes of the [`Graph`] that it derefs to, but they are not blocks.
#[derive(Clone, Debug)]
pub struct Cfg {
    graph: Graph,
    /// Where each node's statements start, and at last where they all end.
    starts: Vec<u32>,
    block_of: Vec<Block>,
    names: Vec<Name>,
}

impl Cfg {
    /// Splits a procedure at its leaders, and joins the pieces.
    pub fn new(proc: &Proc) -> Self {
        if let Some(graph) = &proc.graph {
            return Self::bare(graph);
        }
        let leaders = leaders(proc);
        let blocks = leaders.iter().filter(|leader| leader.leads()).count();
        let mut starts = Vec::with_capacity(blocks + 3);
        starts.push(0);
        let mut block_of = Vec::with_capacity(proc.code.len() + 1);
        for (at, leader) in leaders.into_iter().enumerate() {
            if leader.leads() {
                starts.push(at as u32);
            }
            block_of.push(Block::new(starts.len() - 1));
        }
        let exit = Block::new(starts.len());
        block_of.push(exit);
        starts.extend([proc.code.len() as u32; 2]);

        let mut edges = Vec::with_capacity(2 * blocks + 1);
        edges.push((Block::new(0), block_of[0]));
        for block in (1..exit.index()).map(Block::new) {
            let end = starts[block.index() + 1] as usize;
            let last = &proc.code[end - 1];
            if last.falls_through() {
                edges.push((block, block_of[end]));
            }
            for label in last.labels() {
                let target = proc.labels.position(label).map_or(exit, |at| block_of[at]);
                edges.push((block, target));
            }
            if matches!(last.op, Op::Return | Op::Halt) {
                edges.push((block, exit));
            }
        }
        Self {
            graph: Graph::new(exit.index() + 1, edges),
            starts,
            block_of,
            names: Vec::new(),
        }
    }

    /// Control enters a bare graph at its first node, and leaves from those without successors. If the graph has its
    /// own ENTRY or EXIT, that is no block.
    fn bare(bare: &BareGraph) -> Self {
        let mut has_preds = vec![false; bare.nodes.len()];
        let mut has_succs = vec![false; bare.nodes.len()];
        for &(from, to) in &bare.edges {
            has_succs[from] = true;
            has_preds[to] = true;
        }
        let is_named = |node: usize, name: &str| bare.nodes[node].eq_ignore_ascii_case(name);
        let has_own_entry = is_named(0, "entry") && !has_preds[0] && has_succs[0];
        let own_exit =
            (1..bare.nodes.len()).find(|&node| is_named(node, "exit") && !has_succs[node]);

        let entry = Block::new(0);
        let blocks =
            bare.nodes.len() - usize::from(has_own_entry) - usize::from(own_exit.is_some());
        let exit = Block::new(blocks + 1);
        let mut names = Vec::new();
        let mut block_of_node = Vec::new();
        let mut edges = Vec::new();
        for (node, name) in bare.nodes.iter().enumerate() {
            if node == 0 && has_own_entry {
                block_of_node.push(entry);
            } else if Some(node) == own_exit {
                block_of_node.push(exit);
            } else {
                names.push(name.clone());
                let block = Block::new(names.len());
                block_of_node.push(block);
                if !has_succs[node] {
                    edges.push((block, exit));
                }
            }
        }
        if !has_own_entry {
            edges.push((entry, block_of_node[0]));
        }
        for &(from, to) in &bare.edges {
            edges.push((block_of_node[from], block_of_node[to]));
        }
        let size = exit.index() + 1;
        Self {
            graph: Graph::new(size, edges),
            starts: vec![0; size + 1],
            block_of: vec![exit],
            names,
        }
    }

    /// The node before the first block.
    #[inline]
    pub fn entry(&self) -> Block {
        Block::new(0)
    }

    /// The node after every way out.
    #[inline]
    pub fn exit(&self) -> Block {
        Block::new(self.size() - 1)
    }

    /// The basic blocks, in program order.
    pub fn blocks(
        &self,
    ) -> impl DoubleEndedIterator<Item = Block> + ExactSizeIterator + Clone + use<> {
        (1..self.size() - 1).map(Block::new)
    }

    /// The positions of a node's statements. ENTRY, EXIT and the nodes of a bare graph have none.
    #[inline]
    pub fn range(&self, node: Block) -> Range<usize> {
        self.starts[node.index()] as usize..self.starts[node.index() + 1] as usize
    }

    /// The block of the statement at a position. The end of the code is in EXIT.
    #[inline]
    pub fn block_of(&self, at: usize) -> Block {
        self.block_of[at]
    }

    /// The node that a jump to this label goes to.
    #[inline]
    pub fn target(&self, proc: &Proc, label: Label) -> Block {
        proc.labels
            .position(label)
            .map_or(self.exit(), |at| self.block_of(at))
    }

    /// Where the branch that ends a block goes when it jumps to its target, and where it goes otherwise.
    #[inline]
    pub fn ways(&self, proc: &Proc, block: Block) -> Option<(Block, Block)> {
        let at = self.range(block).next_back()?;
        let branch = &proc.code[at];
        if branch.op != Op::Branch {
            return None;
        }
        let otherwise = branch
            .otherwise
            .map_or(self.block_of(at + 1), |label| self.target(proc, label));
        Some((self.target(proc, branch.target?), otherwise))
    }

    /// What the condition of a branch is when control takes this edge: `true`, `false`, or `true or false`.
    pub fn outcome(&self, proc: &Proc, from: Block, to: Block) -> Option<&'static str> {
        let (taken, otherwise) = self.ways(proc, from)?;
        if taken == otherwise {
            return Some("true or false");
        }
        let branch = &proc.code[self.range(from).end - 1];
        let when_true = if branch.test.negated {
            otherwise
        } else {
            taken
        };
        Some(if to == when_true { "true" } else { "false" })
    }

    /// Whether a node is a basic block, and not ENTRY or EXIT.
    #[inline]
    pub fn is_block(&self, node: Block) -> bool {
        node != self.entry() && node != self.exit()
    }

    /// `ENTRY`, `B1`, `B2`, … `EXIT`, or the name that a bare graph gave.
    pub fn name(&self, node: Block) -> Name {
        if node == self.entry() {
            return "ENTRY".into();
        }
        if node == self.exit() {
            return "EXIT".into();
        }
        match self.names.get(node.index() - 1) {
            Some(name) => name.clone(),
            None => format!("B{}", node.index()).into(),
        }
    }

    /// The names of several nodes.
    pub fn names(&self, nodes: &[Block]) -> Vec<Name> {
        nodes.iter().map(|&node| self.name(node)).collect()
    }
}

impl Deref for Cfg {
    type Target = Graph;

    #[inline]
    fn deref(&self) -> &Graph {
        &self.graph
    }
}
