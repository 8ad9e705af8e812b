//! Pointers that are copied to one another form a group, as in Steensgaard's analysis.
//!
//! This is coarse, since all the pointers that pass through cells fall into one group. But it has an answer for every
//! pointer, also for one that is passed by reference or has no `alloc` in the listing.

use petgraph::unionfind::UnionFind;
use tac_ir::EntityRef;

use super::flow::{Cell, Flow, Value};
use super::implications::Implications;
use super::scopes::Place;
use super::spread::Graph;

pub(super) struct Groups {
    members: UnionFind<usize>,
    /// For each place, whether it may point into the heap.
    pub is_on_heap: Vec<bool>,
    /// Whether it may point into the middle of its object, so that its offsets are not the object's.
    pub is_shifted: Vec<bool>,
}

impl Groups {
    /// None if nothing is allocated, and no field is undeclared.
    pub(super) fn of(graph: &Graph) -> Option<Self> {
        let has_heap =
            |flow: &Flow| matches!(flow, Flow::Allocate { .. }) || field_base(flow).is_some();
        if !graph.flows.iter().any(has_heap) {
            return None;
        }
        // One more place stands for every cell that holds an address.
        let memory = graph.len();
        let mut groups = UnionFind::new(memory + 1);
        let mut on_heap = Implications::default();
        let mut shifted = Implications::default();
        let mut shifted_pointers = Implications::default();
        let is_base = graph.bases();
        let mut moves = Vec::new();
        let mut first_with_field = None;
        for flow in &graph.flows {
            // Fields of one name have one type, wherever their records come from.
            if let Some(base) = field_base(flow) {
                on_heap.assume(base.index());
                groups.union(base.index(), *first_with_field.get_or_insert(base.index()));
            }
            match *flow {
                Flow::Allocate { to } => on_heap.assume(to.index()),
                Flow::Copy {
                    from: Value::Of(from),
                    to,
                }
                | Flow::Pass {
                    from: Value::Of(from),
                    to,
                } => {
                    moves.push((from.index(), to.index()));
                }
                Flow::Binds { formal, actual } => {
                    moves.extend([
                        (actual.index(), formal.index()),
                        (formal.index(), actual.index()),
                    ]);
                }
                Flow::Operand {
                    from: Value::Of(from),
                    to,
                    is_offset: true,
                } => {
                    moves.push((from.index(), to.index()));
                    shifted.assume(to.index());
                    if is_base[from.index()] {
                        shifted_pointers.assume(to.index());
                    }
                }
                Flow::Store {
                    from: Value::Of(from),
                    ..
                } => moves.push((from.index(), memory)),
                Flow::Load { to, .. } => moves.push((memory, to.index())),
                // Such a name is a cell too.
                Flow::Address { of: name, .. } | Flow::BindsCell { formal: name, .. } => {
                    moves.extend([(name.index(), memory), (memory, name.index())]);
                }
                _ => {}
            }
        }
        let mut followed = Implications::default();
        for &(from, to) in &moves {
            on_heap.add(from, to);
            // Most of what is stored are numbers, so there a sum counts only if a term is seen to be a pointer.
            shifted_pointers.add(from, to);
            if to != memory {
                shifted.add(from, to);
            }
            followed.add(to, from);
        }
        let is_shifted_pointer = shifted_pointers.solve(memory + 1);
        for place in 0..memory {
            if is_base[place] {
                followed.assume(place);
            }
            if is_shifted_pointer[place] {
                shifted.assume(place);
            }
        }
        let is_on_heap = on_heap.solve(memory + 1);
        let is_followed = followed.solve(memory + 1);
        for (from, to) in moves {
            if is_on_heap[from] && is_followed[to] {
                groups.union(from, to);
            }
        }
        Some(Self {
            members: groups,
            is_on_heap,
            is_shifted: shifted.solve(memory + 1),
        })
    }

    /// The number of a pointer's group.
    pub(super) fn find(&self, pointer: Place) -> usize {
        self.members.find(pointer.index())
    }
}

/// The base of a load or a store of a field that has no declared type.
fn field_base(flow: &Flow) -> Option<Place> {
    match *flow {
        Flow::Load {
            base,
            cell: Cell::Field(_),
            ..
        }
        | Flow::Store {
            base,
            cell: Cell::Field(_),
            ..
        } => Some(base),
        _ => None,
    }
}
