//! The last step in building the overlay: walk down the dominator tree with the current value of each place.
//!
//! The textbook renames each variable here. We leave the code alone, and record which value each operand sees.

use tac_blocks::{Block, Lists};
use tac_ir::EntityRef;

use super::writes::Write;
use super::{Def, Info, Place, Point, Ssa, Val, flag};
use crate::Facts;

impl Ssa {
    pub(super) fn rename(&mut self, facts: &Facts, writes: &[Write], phis: &Lists<Block, Place>) {
        let cfg = facts.cfg();
        let dominators = facts.dominators();
        self.allocate_arguments(facts, phis);
        let mut walk = Walk {
            current: (0..self.flags.len()).map(Val::new).collect(),
            shadowed: Vec::with_capacity(writes.len() + phis.total()),
            path: Vec::with_capacity(cfg.size()),
            events: Vec::with_capacity(2 * (writes.len() + phis.total())),
            now: Point(0),
        };
        // The writes are in the order of this walk.
        let mut writes = writes;
        for &block in dominators.preorder() {
            self.climb_to(&mut walk, dominators.idom(block));
            walk.path.push((block, walk.shadowed.len()));
            self.define_phis(&mut walk, block, &phis[block]);
            for at in cfg.range(block) {
                self.before[at] = walk.now;
                self.read_operands(facts, &walk, at);
                walk.now.0 += 1;
                while let [write, rest @ ..] = writes
                    && write.at as usize == at
                {
                    writes = rest;
                    if write.is_exact {
                        let value = self.define(&mut walk, write.place, Def::Stmt(write.at), block);
                        self.defs[at].get_or_insert(value);
                    } else {
                        self.define(&mut walk, write.place, Def::Effect(write.at), block);
                    }
                }
            }
            self.blocks[block.index()].end = walk.now;
            for &succ in cfg.succs(block) {
                self.fill_arguments(&walk, block, succ, &phis[succ]);
            }
            walk.now.0 += 1;
        }
        for &(block, _) in &walk.path {
            self.blocks[block.index()].beyond = walk.now;
        }
        self.timelines = Lists::new(self.flags.len(), walk.events.iter().copied());
        self.singles = walk.current;
    }

    /// Climbs back up the dominator tree to a block, and undoes the definitions on the way.
    fn climb_to(&mut self, walk: &mut Walk, dominator: Option<Block>) {
        while let Some((block, height)) = walk.path.pop_if(|(above, _)| Some(*above) != dominator) {
            self.blocks[block.index()].beyond = walk.now;
            for (place, value) in walk.shadowed.drain(height..).rev() {
                walk.current[place.index()] = value;
                walk.events.push((place, (walk.now, value)));
            }
        }
    }

    /// Gives each block its part of `incoming`.
    fn allocate_arguments(&mut self, facts: &Facts, phis: &Lists<Block, Place>) {
        let mut arguments = 0;
        for block in facts.cfg().nodes() {
            self.blocks[block.index()].incoming = arguments;
            arguments += phis[block].len() * self.preds[block].len();
        }
        self.incoming = vec![Val::new(0); arguments];
    }

    fn define_phis(&mut self, walk: &mut Walk, block: Block, places: &[Place]) {
        let first = self.values.len() as u32;
        for &place in places {
            self.define(walk, place, Def::Phi(block), block);
        }
        let info = &mut self.blocks[block.index()];
        info.start = walk.now;
        info.phis = (first, self.values.len() as u32);
    }

    /// Records what an edge brings to the phis of these places.
    fn fill_arguments(&mut self, walk: &Walk, pred: Block, join: Block, places: &[Place]) {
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
        let first = self.spans[at].0 as usize;
        for (index, arg) in stmt.args.iter().enumerate() {
            let Some(var) = arg.var() else { continue };
            let value = if self.flags[var.index()] & (flag::ANY_EPOCH | flag::ARRAY) == 0 {
                walk.current[var.index()]
            } else if self.is_array(var) {
                self.entry(var)
            } else {
                self.read(walk, Place::new(var.index()))
            };
            self.uses[first + index] = Some(value);
        }
        if let Some(cells) = self.cells_of(facts, stmt) {
            self.cells[at] = Some(self.read(walk, cells));
        }
    }

    /// The value that a place has now. If an epoch has clobbered it, the first read makes a value for that.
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
        let old = std::mem::replace(&mut walk.current[place.index()], value);
        // A single definition hides no other, and nothing reads its variable beyond it.
        if self.flags[place.index()] & flag::SINGLE == 0 {
            walk.shadowed.push((place, old));
            walk.events.push((place, (walk.now, value)));
        }
        value
    }
}

/// The state of the walk down the dominator tree.
struct Walk {
    current: Vec<Val>,
    /// The values that come back into force when the walk leaves the definitions that hid them.
    shadowed: Vec<(Place, Val)>,
    /// The dominators of the current block, each with the height that `shadowed` had when the walk entered it.
    path: Vec<(Block, usize)>,
    /// Every change of `current`, from which the timelines are made.
    events: Vec<(Place, (Point, Val))>,
    now: Point,
}
