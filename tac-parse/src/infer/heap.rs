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
use super::targets::Targets;

/// Which stores some places collect.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Stores {
    /// Those through the pointers of a group that are known to reach the objects of an `alloc`. Each analysis keeps
    /// some pointers apart that the other mixes up.
    ToSite { group: usize, site: u32 },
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
    let mut is_followed = vec![false; graph.len()];
    for flow in &graph.flows {
        if let Flow::Access { base, .. } = flow {
            is_followed[base.index()] = true;
        }
    }
    let count = graph.flows.len();
    let mut heap = Heap {
        graph,
        places: FxHashMap::default(),
    };
    for at in 0..count {
        let (base, cell, position, from, to) = match heap.graph.flows[at] {
            Flow::Load {
                base,
                cell,
                to,
                position,
            } => (base, cell, Some(position), None, Some(to)),
            Flow::Store {
                base,
                cell,
                from,
                position,
            } => (base, cell, Some(position), Some(from), None),
            Flow::BindsCell { formal, base, cell } => {
                (base, cell, None, Some(Value::Of(formal)), Some(formal))
            }
            _ => continue,
        };
        if !groups.is_on_heap[base.index()] {
            continue;
        }
        let known = position.and_then(|position| targets.cells.get(&position));
        let (offset, known) = match cell {
            Cell::Typed(_) => continue,
            // Fields of one name have one type, wherever their records come from.
            Cell::Field(offset) => (Some(offset), None),
            Cell::At(offset) if !groups.is_shifted[base.index()] => (Some(offset), known),
            _ => (None, known),
        };
        let access = Access {
            group: groups.find(base),
            offset,
            known: known.map(Vec::as_slice),
        };
        if let Some(from) = from {
            heap.store(access, from);
        }
        // What is followed is an address, whatever else its cell may hold.
        if let Some(to) = to.filter(|to| !is_followed[to.index()]) {
            heap.load(access, to);
        }
    }
}

/// Where a load or a store goes.
#[derive(Clone, Copy)]
struct Access<'a> {
    group: usize,
    /// Its offset in the objects of the group, if that is always the same.
    offset: Option<i64>,
    /// Its sites with their offsets, if they are known.
    known: Option<&'a [(u32, Option<i64>)]>,
}

struct Heap<'g, 'a> {
    graph: &'g mut Graph<'a>,
    places: FxHashMap<(Stores, Part), Place>,
}

impl Heap<'_, '_> {
    fn store(&mut self, access: Access, from: Value) {
        self.write(Stores::OfGroup(access.group), access.offset, from);
        let Some(cells) = access.known else {
            return self.write(Stores::Stray(access.group), access.offset, from);
        };
        let group = access.group;
        for &(site, offset) in cells {
            self.write(
                Stores::ToSite { group, site },
                offset.or(access.offset),
                from,
            );
        }
    }

    fn load(&mut self, access: Access, to: Place) {
        let Some(cells) = access.known else {
            return self.read(Stores::OfGroup(access.group), access.offset, to);
        };
        let group = access.group;
        for &(site, offset) in cells {
            let offset = offset.or(access.offset);
            self.read(Stores::ToSite { group, site }, offset, to);
            self.read(Stores::Stray(group), offset, to);
        }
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
