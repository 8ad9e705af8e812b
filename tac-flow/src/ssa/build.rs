//! Building the overlay, after Cytron and others: list the definitions, put phis at their iterated dominance
//! frontiers, and walk down the dominator tree with the current value of each place.

use rustc_hash::FxHashMap;
use tac_blocks::{Block, Lists};
use tac_ir::{Effect, EntityRef, Kind, Op, Stmt, Var};

use super::{BlockInfo, Def, Info, Place, Point, Ssa, Val, flag};
use crate::{Escapes, Facts};

/// A statement changes a place. It is `exact` if the place then holds the statement's result.
#[derive(Clone, Copy)]
pub(super) struct Write {
    pub(super) at: u32,
    pub(super) place: Place,
    exact: bool,
}

impl Ssa {
    pub(crate) fn new(facts: &Facts, escapes: &Escapes) -> Self {
        let (cfg, dominators, code) = (facts.cfg(), facts.dominators(), &facts.proc.code);
        let flags = flags(facts, escapes);
        let entry = |place| Info {
            place: Place::new(place),
            def: Def::Entry,
            block: cfg.entry(),
            since: Point(0),
        };
        let mut operands = 0;
        let span = |stmt: &Stmt| {
            let end = operands + stmt.args.len() as u32;
            (std::mem::replace(&mut operands, end), end)
        };
        let spans = code.iter().map(span).collect();
        let mut values = Vec::with_capacity(flags.len() + 2 * code.len());
        values.extend((0..flags.len()).map(entry));
        let edges = cfg
            .edges()
            .filter(|&(from, _)| dominators.is_reachable(from));
        let mut ssa = Self {
            values,
            flags,
            spans,
            uses: vec![None; operands as usize],
            defs: vec![None; code.len()],
            cells: vec![None; code.len()],
            before: vec![Point(0); code.len()],
            blocks: vec![BlockInfo::default(); cfg.size()],
            preds: Lists::new(cfg.size(), edges.map(|(from, to)| (to, from))),
            incoming: Vec::new(),
            timelines: Lists::new(0, std::iter::empty()),
            clobbers: FxHashMap::default(),
        };
        let writes = ssa.writes(facts, escapes);
        ssa.find_singles(facts, escapes, &writes);
        let phis = ssa.place_phis(facts, &writes);
        ssa.rename(facts, &writes, &phis);
        ssa
    }

    /// The place whose versions cover the cell of a load or a store.
    #[inline]
    fn cells_of(&self, stmt: &Stmt) -> Place {
        let has_own = |var: &Var| {
            self.flags[var.index()] & (flag::ARRAY | flag::POINTER_WRITES) == flag::ARRAY
        };
        stmt.args[0]
            .var()
            .filter(has_own)
            .map_or(self.epoch(flag::MEMORY), |var| Place::new(var.index()))
    }

    /// Every write, in the order of [`Facts::statements`].
    fn writes(&self, facts: &Facts, escapes: &Escapes) -> Vec<Write> {
        let mut writes = Vec::with_capacity(facts.proc.code.len());
        for (at, stmt) in facts.statements() {
            let mut write = |place, exact| {
                writes.push(Write {
                    at: at as u32,
                    place,
                    exact,
                })
            };
            let mut epochs = 0;
            if stmt.op == Op::Store && self.cells_of(stmt) != self.epoch(flag::MEMORY) {
                write(self.cells_of(stmt), false);
            } else if stmt.op.effect() == Effect::Writes {
                let by_name = stmt.args[0]
                    .var()
                    .is_some_and(|var| self.flags[var.index()] & flag::ARRAY != 0);
                epochs |= if by_name {
                    flag::MEMORY
                } else {
                    flag::MEMORY | flag::POINTER_WRITES
                };
            }
            if let Some(hidden) = facts.effects.hidden(facts.proc, stmt) {
                epochs |= if hidden.writes_memory {
                    flag::MEMORY | flag::POINTER_WRITES
                } else {
                    0
                };
                epochs |= if hidden.writes.few().is_none() {
                    flag::GLOBAL_WRITES
                } else {
                    0
                };
                let globals = hidden
                    .writes
                    .few()
                    .into_iter()
                    .flatten()
                    .filter_map(|&global| escapes.own(global));
                globals.for_each(|var| write(Place::new(var.index()), false));
            }
            for var in stmt.defs() {
                epochs |= if escapes.in_memory(var) {
                    flag::MEMORY
                } else {
                    0
                };
                epochs |= if escapes.is_bound(var) {
                    flag::POINTER_WRITES
                } else {
                    0
                };
                // What a formal is bound to may be of another type, and then it converts what it is given.
                let converts = escapes.is_bound(var) && !facts.effects.memory_is_integral();
                // An assignment to a compound argument by name is lost.
                let loses = facts.proc.vars[var].scope == tac_ir::Scope::Param(tac_ir::Mode::Name);
                write(
                    Place::new(var.index()),
                    Some(var) == stmt.dest && !converts && !loses,
                );
            }
            if epochs != 0 {
                flag::EPOCHS
                    .into_iter()
                    .filter(|e| epochs & e != 0)
                    .for_each(|epoch| write(self.epoch(epoch), false));
            }
        }
        writes
    }

    /// Most names are temporaries that are set once and then used, and phis for those would be wasted.
    fn find_singles(&mut self, facts: &Facts, escapes: &Escapes, writes: &[Write]) {
        const NEVER: u32 = u32::MAX;
        let mut only = vec![NEVER; self.flags.len()];
        for &Write { at, place, .. } in writes {
            let (flags, is_first) = (&mut self.flags[place.index()], only[place.index()] == NEVER);
            let is_private = *flags == 0 && place.index() < facts.proc.vars.len();
            only[place.index()] = at;
            *flags &= !flag::SINGLE;
            if is_first && is_private && !escapes.is_live_out(Var::new(place.index())) {
                *flags |= flag::SINGLE;
            }
        }
        for (at, stmt) in facts.statements() {
            for var in stmt.uses() {
                if self.is_single(var) && !facts.precedes(only[var.index()] as usize, at) {
                    self.flags[var.index()] &= !flag::SINGLE;
                }
            }
        }
    }

    fn rename(&mut self, facts: &Facts, writes: &[Write], phis: &Lists<Block, Place>) {
        let (cfg, dominators) = (facts.cfg(), facts.dominators());
        let mut walk = Walk {
            current: (0..self.flags.len()).map(Val::new).collect(),
            hidden: Vec::with_capacity(writes.len()),
            events: Vec::with_capacity(4 * writes.len()),
            now: Point(0),
        };
        let mut arguments = 0;
        for block in cfg.nodes() {
            self.blocks[block.index()].incoming = arguments;
            arguments += phis[block].len() * self.preds[block].len();
        }
        self.incoming = vec![Val::new(0); arguments];
        let (mut path, mut writes) = (
            Vec::<(Block, usize)>::with_capacity(32),
            writes.iter().peekable(),
        );
        for &block in dominators.preorder() {
            while let Some((_, height)) =
                path.pop_if(|(above, _)| Some(*above) != dominators.idom(block))
            {
                walk.leave(height);
            }
            path.push((block, walk.hidden.len()));
            let (start, first_phi) = (walk.now, self.values.len() as u32);
            for &place in &phis[block] {
                self.define(&mut walk, place, Def::Phi(block), block);
            }
            let own_phis = (first_phi, self.values.len() as u32);
            for at in cfg.range(block) {
                self.before[at] = walk.now;
                self.read_operands(facts, &walk, at);
                walk.now.0 += 1;
                while let Some(write) = writes.next_if(|write| write.at as usize == at) {
                    let def = if write.exact {
                        Def::Stmt(write.at)
                    } else {
                        Def::Effect(write.at)
                    };
                    let value = self.define(&mut walk, write.place, def, block);
                    self.defs[at] = self.defs[at].or(write.exact.then_some(value));
                }
            }
            let incoming = self.blocks[block.index()].incoming;
            self.blocks[block.index()] = BlockInfo {
                start,
                end: walk.now,
                phis: own_phis,
                incoming,
            };
            for &succ in cfg.succs(block) {
                self.fill_arguments(&walk, (block, succ), &phis[succ]);
            }
            walk.now.0 += 1;
        }
        self.timelines = Lists::new(self.flags.len(), walk.events.iter().copied());
    }

    /// Records what an edge brings to the phis of these places.
    fn fill_arguments(&mut self, walk: &Walk, (pred, join): (Block, Block), places: &[Place]) {
        if places.is_empty() {
            return;
        }
        let first = self.blocks[join.index()].incoming + self.pred_index(pred, join);
        let ways = self.preds[join].len();
        for (index, &place) in places.iter().enumerate() {
            self.incoming[first + index * ways] =
                self.latest(place, |place| walk.current[place.index()]);
        }
    }

    #[inline]
    fn read_operands(&mut self, facts: &Facts, walk: &Walk, at: usize) {
        let stmt = &facts.proc.code[at];
        for (index, arg) in stmt.args.iter().enumerate() {
            let Some(var) = arg.var() else { continue };
            let is_array = self.flags[var.index()] & flag::ARRAY != 0;
            let value = if is_array {
                self.entry(var)
            } else {
                self.read(walk, Place::new(var.index()))
            };
            self.uses[self.spans[at].0 as usize + index] = Some(value);
        }
        self.cells[at] = match stmt.op {
            Op::Load | Op::Store => Some(self.read(walk, self.cells_of(stmt))),
            Op::Call
                if facts
                    .effects
                    .hidden(facts.proc, stmt)
                    .is_some_and(|hidden| hidden.reads_memory) =>
            {
                Some(self.read(walk, self.epoch(flag::MEMORY)))
            }
            _ => None,
        };
    }

    #[inline]
    fn read(&mut self, walk: &Walk, place: Place) -> Val {
        let latest = self.latest(place, |place| walk.current[place.index()]);
        if latest == walk.current[place.index()] {
            return latest;
        }
        *self.clobbers.entry((place, latest)).or_insert_with(|| {
            self.values.push(Info {
                place,
                def: Def::Clobber(latest),
                ..self.values[latest.index()]
            });
            Val::new(self.values.len() - 1)
        })
    }

    #[inline]
    fn define(&mut self, walk: &mut Walk, place: Place, def: Def, block: Block) -> Val {
        let value = Val::new(self.values.len());
        self.values.push(Info {
            place,
            def,
            block,
            since: walk.now,
        });
        walk.hidden.push((
            place,
            std::mem::replace(&mut walk.current[place.index()], value),
        ));
        walk.events.push((place, (walk.now, value)));
        value
    }
}

fn flags(facts: &Facts, escapes: &Escapes) -> Vec<u8> {
    let of = |var| {
        let when = |holds, flag| if holds { flag } else { 0 };
        when(escapes.in_memory(var), flag::POINTER_WRITES)
            | when(escapes.is_bound(var), flag::MEMORY)
            | when(escapes.is_global(var), flag::GLOBAL_WRITES)
            | when(facts.proc.vars[var].kind == Kind::Array, flag::ARRAY)
    };
    facts
        .proc
        .vars
        .iter()
        .map(of)
        .chain(flag::EPOCHS.map(|_| 0))
        .collect()
}

/// The state of the walk down the dominator tree.
struct Walk {
    current: Vec<Val>,
    /// The values that come back into force when the walk leaves the definitions that hid them.
    hidden: Vec<(Place, Val)>,
    events: Vec<(Place, (Point, Val))>,
    now: Point,
}

impl Walk {
    fn leave(&mut self, height: usize) {
        for (place, value) in self.hidden.drain(height..).rev() {
            self.current[place.index()] = value;
            self.events.push((place, (self.now, value)));
        }
    }
}
