//! The flows through the heap, where each cell may hold another type.
//!
//! ```text
//! p = alloc 2
//! p[0] = 1.5;  p[1] = 7
//! x = p[0];  n = p[1]        x is a float, and n is not
//! ```
//!
//! Each offset in the objects of each `alloc` gets a place, through which its stores reach its loads. Where the
//! `targets` of an access are not known, it may reach whatever the pointers of its `groups` do.

use rustc_hash::FxHashMap;
use tac_ir::EntityRef;

use super::flow::{Cell, Flow, Value};
use super::groups::Groups;
use super::scopes::Place;
use super::spread::Graph;
use super::targets::{Cells, Targets};

/// Which stores some places collect.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Stores {
    /// Those that are known to reach the objects of this `alloc`.
    ToSite(u32),
    /// Those through the pointers of this group whose targets are not known.
    Stray(usize),
    /// All those through the pointers of this group.
    OfGroup(usize),
}

/// Which of those one place collects.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Part {
    At(i64),
    /// What is stored at offsets that are not known.
    Somewhere,
    /// All that is stored.
    Everything,
}

pub(super) fn add_flows(targets: &Targets, graph: &mut Graph) {
    let Some(groups) = Groups::of(graph) else {
        return;
    };
    let is_followed = graph.bases();
    let count = graph.flows.len();
    let mut heap = Heap {
        graph,
        groups,
        places: FxHashMap::default(),
    };
    for at in 0..count {
        match heap.graph.flows[at] {
            Flow::Store {
                base,
                cell,
                from,
                position,
            } => {
                heap.store(base, cell, targets.cells.get(&position), from);
            }
            Flow::Load {
                base,
                cell,
                to,
                position,
            } => {
                let known = targets.cells.get(&position);
                // What is followed is an address, whatever else its cell may hold.
                let may_be_address = known.is_none_or(|cells| cells.may_give_address);
                if !(is_followed[to.index()] && may_be_address) {
                    heap.load(base, cell, known, to);
                }
            }
            Flow::BindsCell { formal, base, cell } => {
                heap.store(base, cell, None, Value::Of(formal));
                if !is_followed[formal.index()] {
                    heap.load(base, cell, None, formal);
                }
            }
            _ => {}
        }
    }
}

struct Heap<'g, 'a> {
    graph: &'g mut Graph<'a>,
    groups: Groups,
    places: FxHashMap<(Stores, Part), Place>,
}

impl Heap<'_, '_> {
    fn store(&mut self, base: Place, cell: Cell, known: Option<&Cells>, mut from: Value) {
        // The value is converted, and may be loaded through a pointer that does not say so.
        if let Cell::Typed(ty, _) = cell {
            from = Value::Constant(ty);
        }
        for &(site, offset) in known.map_or(&[][..], |cells| &cells.sites) {
            self.write(Stores::ToSite(site), offset, from);
        }
        let Some((group, offset)) = self.in_group(base, cell) else {
            return;
        };
        self.write(Stores::OfGroup(group), offset, from);
        if known.is_none() {
            self.write(Stores::Stray(group), offset, from);
        }
    }

    fn load(&mut self, base: Place, cell: Cell, known: Option<&Cells>, to: Place) {
        if let Cell::Typed(..) = cell {
            return;
        }
        for &(site, offset) in known.map_or(&[][..], |cells| &cells.sites) {
            self.read(Stores::ToSite(site), offset, to);
            self.read(Stores::Stray(self.groups.find(base)), offset, to);
        }
        // Fields of one name have one type, wherever their records come from.
        if (known.is_none() || matches!(cell, Cell::Field(_)))
            && let Some((group, offset)) = self.in_group(base, cell)
        {
            self.read(Stores::OfGroup(group), offset, to);
        }
    }

    /// The group of a pointer that may point into the heap, and the offset of a cell in its objects if that is known.
    fn in_group(&self, base: Place, cell: Cell) -> Option<(usize, Option<i64>)> {
        if !self.groups.is_on_heap[base.index()] {
            return None;
        }
        let offset = match cell {
            Cell::Field(offset) => Some(offset),
            _ if self.groups.is_shifted[base.index()] => None,
            Cell::At(offset) => Some(offset),
            Cell::Typed(_, offset) => offset,
            Cell::Anywhere => None,
        };
        Some((self.groups.find(base), offset))
    }

    fn write(&mut self, stores: Stores, offset: Option<i64>, from: Value) {
        for part in [offset.map_or(Part::Somewhere, Part::At), Part::Everything] {
            let to = self.place(stores, part);
            self.graph.flows.push(Flow::Copy { from, to });
        }
    }

    fn read(&mut self, stores: Stores, offset: Option<i64>, to: Place) {
        for part in [offset.map_or(Part::Everything, Part::At), Part::Somewhere] {
            let from = Value::Of(self.place(stores, part));
            self.graph.flows.push(Flow::Copy { from, to });
        }
    }

    fn place(&mut self, stores: Stores, part: Part) -> Place {
        let place = self.places.entry((stores, part));
        *place.or_insert_with(|| self.graph.new_place())
    }
}
