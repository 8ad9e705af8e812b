//! The SSA overlay: side tables that give every use of a name the one definition or join that it sees.
//!
//! ```text
//!     x = 1                       x₁ = 1
//!     if c goto L1                if c₀ goto L1
//!     x = 2              is       x₂ = 2
//! L1: print x                 L1: x₃ = phi(x₁, x₂); print x₃
//! ```
//!
//! The code keeps its names, so a pass often asks "does `x` still hold this value here?". The answer comes from a
//! timeline. Walking the dominator tree gives every point a time, and each name has the sorted list of the times at
//! which its value changes. Every join of two definitions has a phi, live or not, or the timeline would miss it.
//!
//! Cells are tracked in bulk: an array that no pointer reaches has versions of its own, and the rest share those of
//! *memory*. A call or a store through a pointer does not define each name that it might change. It starts an *epoch*,
//! and a name that is exposed to it is *clobbered* wherever the epoch is later than its own definition.
//!
//! `build` makes the tables in three steps: `writes`, `phis` and `rename`. `revise` keeps them through small edits, and
//! `users` turns them round.

mod build;
mod phis;
mod rename;
mod revise;
mod users;
mod writes;

use rustc_hash::FxHashMap;
use tac_blocks::{Block, Lists};
use tac_ir::{EntityRef, Var, handle};
pub use users::{User, Users};

handle! {
    /// What a variable holds from one definition or join on, or a version of some cells.
    pub Val
}

handle! {
    /// What has values: a variable, by its index, or after those an epoch.
    Place
}

/// Where a value comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Def {
    /// It is there when the procedure starts. As an operand, an array always has this one: its address.
    Entry,
    /// Several values meet at the start of a block.
    Phi(Block),
    /// The statement at this position assigns it.
    Stmt(u32),
    /// The statement at this position changes it in another way, as a store or a call does.
    Effect(u32),
    /// It is what was left when this epoch began.
    Clobber(Val),
}

/// A point between two statements. Of two that both dominate a third, the greater is the closer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Point(u32);

/// What is recorded of a value.
#[derive(Clone, Copy)]
struct Info {
    place: Place,
    def: Def,
    block: Block,
    since: Point,
}

/// What changes a place besides its own definitions. The first four are also places, after the variables.
mod flag {
    /// A write through a pointer or a `ref` formal.
    pub(super) const POINTER_WRITES: u8 = 1;
    /// A call that may write any global.
    pub(super) const GLOBAL_WRITES: u8 = 2;
    /// Any write to something that a pointer may reach.
    pub(super) const MEMORY: u8 = 4;
    /// A join of the definitions of any variable that has no phis of its own.
    pub(super) const TANGLED: u8 = 8;
    pub(super) const EPOCHS: [u8; 4] = [POINTER_WRITES, GLOBAL_WRITES, MEMORY, TANGLED];
    pub(super) const ANY_EPOCH: u8 = POINTER_WRITES | GLOBAL_WRITES | MEMORY | TANGLED;
    /// It is assigned once, before all its uses, so it has no phis.
    pub(super) const SINGLE: u8 = 16;
    /// It is an array: its values are versions of its cells.
    pub(super) const ARRAY: u8 = 32;
}

/// The SSA form of a procedure. Unreachable statements have no values.
pub struct Ssa {
    values: Vec<Info>,
    /// For each place, its bits of [`flag`].
    flags: Vec<u8>,
    /// For each statement, where its operands start and end in `uses`.
    spans: Vec<(u32, u32)>,
    uses: Vec<Option<Val>>,
    defs: Vec<Option<Val>>,
    cells: Vec<Option<Val>>,
    before: Vec<Point>,
    blocks: Vec<BlockInfo>,
    preds: Lists<Block, Block>,
    /// Phi by phi, what each predecessor brings: the place's own value, or the epoch that clobbers it.
    incoming: Vec<Val>,
    /// The one value of each variable that has a single definition.
    singles: Vec<Val>,
    /// For each other place, the points at which its value changes, in order.
    timelines: Lists<Place, (Point, Val)>,
    /// The value that an epoch leaves in a place. There is one only if some statement reads it.
    clobbers: FxHashMap<(Place, Val), Val>,
}

#[derive(Clone, Copy, Default)]
struct BlockInfo {
    start: Point,
    end: Point,
    /// The first point after all the blocks that it dominates.
    beyond: Point,
    /// Where its phis start and end among the values.
    phis: (u32, u32),
    /// Where the arguments of its phis start in `incoming`.
    incoming: usize,
}

impl Ssa {
    /// How many values there are.
    #[inline]
    pub fn count(&self) -> usize {
        self.values.len()
    }

    /// The value of each operand of a statement. A constant has none.
    #[inline]
    pub fn uses(&self, at: usize) -> &[Option<Val>] {
        let (first, end) = self.spans[at];
        &self.uses[first as usize..end as usize]
    }

    /// The value that a statement gives its destination, unless that may read back as something else.
    #[inline]
    pub fn def_at(&self, at: usize) -> Option<Val> {
        self.defs[at]
    }

    /// The version of the cells that a load, a store or a call that reads memory finds.
    #[inline]
    pub fn cells_at(&self, at: usize) -> Option<Val> {
        self.cells[at]
    }

    /// Where a value comes from.
    #[inline]
    pub fn def(&self, value: Val) -> Def {
        self.values[value.index()].def
    }

    /// The position of the statement that assigns a value, if one does.
    #[inline]
    pub fn assigned_at(&self, value: Val) -> Option<usize> {
        if let Def::Stmt(at) = self.def(value) {
            Some(at as usize)
        } else {
            None
        }
    }

    /// The block in which a value arises.
    #[inline]
    pub fn block(&self, value: Val) -> Block {
        self.values[value.index()].block
    }

    /// The first point at which a value is there.
    #[inline]
    pub fn since(&self, value: Val) -> Point {
        self.values[value.index()].since
    }

    /// The variable or array that holds a value. A version of memory has none.
    #[inline]
    pub fn var(&self, value: Val) -> Option<Var> {
        let place = self.values[value.index()].place.index();
        (place + flag::EPOCHS.len() < self.flags.len()).then(|| Var::new(place))
    }

    /// What a variable holds when the procedure starts.
    #[inline]
    pub fn entry(&self, var: Var) -> Val {
        Val::new(var.index())
    }

    /// Whether a variable is private and has one definition, which comes before all its uses.
    #[inline]
    pub fn is_single(&self, var: Var) -> bool {
        self.flags[var.index()] & flag::SINGLE != 0
    }

    #[inline]
    fn is_array(&self, var: Var) -> bool {
        self.flags[var.index()] & flag::ARRAY != 0
    }

    /// The phis at the start of a block, those that nothing uses too.
    #[inline]
    pub fn phis(&self, block: Block) -> impl Iterator<Item = Val> + Clone + use<> {
        let (first, end) = self.blocks[block.index()].phis;
        (first as usize..end as usize).map(Val::new)
    }

    /// A block's reachable predecessors.
    #[inline]
    pub fn preds(&self, block: Block) -> &[Block] {
        &self.preds[block]
    }

    /// What comes into a phi from each reachable predecessor. `None` is a clobbered value that nothing else sees.
    #[inline]
    pub fn args(&self, phi: Val) -> impl Iterator<Item = (Block, Option<Val>)> + Clone {
        let place = self.values[phi.index()].place;
        let ways = self.preds(self.block(phi)).iter().zip(self.incoming(phi));
        ways.map(move |(&pred, &latest)| (pred, self.value_of(place, latest)))
    }

    /// What comes into a phi from one reachable predecessor.
    #[inline]
    pub fn arg(&self, phi: Val, pred: Block) -> Option<Val> {
        let Info { place, block, .. } = self.values[phi.index()];
        self.value_of(place, self.incoming(phi)[self.pred_index(pred, block)])
    }

    #[inline(always)]
    fn incoming(&self, phi: Val) -> &[Val] {
        let block = self.block(phi);
        let info = &self.blocks[block.index()];
        let ways = self.preds[block].len();
        let phis_before = phi.index() - info.phis.0 as usize;
        let first = info.incoming + phis_before * ways;
        &self.incoming[first..first + ways]
    }

    #[inline]
    fn pred_index(&self, pred: Block, block: Block) -> usize {
        self.preds[block]
            .binary_search(&pred)
            .expect("a reachable predecessor, and those are in order")
    }

    /// The point straight before a reachable statement.
    #[inline]
    pub fn before(&self, at: usize) -> Point {
        self.before[at]
    }

    /// The point straight after a reachable statement.
    #[inline]
    pub fn after(&self, at: usize) -> Point {
        Point(self.before[at].0 + 1)
    }

    /// The point after a reachable block's phis.
    #[inline]
    pub fn start_of(&self, block: Block) -> Point {
        self.blocks[block.index()].start
    }

    /// The point after a reachable block's last statement.
    #[inline]
    pub fn end_of(&self, block: Block) -> Point {
        self.blocks[block.index()].end
    }

    /// What a variable would give as an operand at a point, if that is a value which the overlay knows.
    #[inline]
    pub fn value_at(&self, var: Var, point: Point) -> Option<Val> {
        if self.is_array(var) {
            Some(self.entry(var))
        } else {
            self.version(self.entry(var), point)
        }
    }

    /// Whether a value's variable holds it at a point.
    #[inline]
    pub fn holds(&self, value: Val, point: Point) -> bool {
        self.var(value)
            .is_some_and(|var| self.value_at(var, point) == Some(value))
    }

    /// What there is at a point in the variable, or the cells, that `like` belongs to.
    #[inline]
    pub fn version(&self, like: Val, point: Point) -> Option<Val> {
        let place = self.values[like.index()].place;
        if self.flags[place.index()] & flag::SINGLE != 0 {
            return self.single_at(place, point);
        }
        let latest = self.latest(place, |place| self.on_timeline(place, point));
        self.value_of(place, latest)
    }

    /// A variable with a single definition has no phis, so where that does not dominate we cannot tell what it holds.
    #[inline]
    fn single_at(&self, place: Place, point: Point) -> Option<Val> {
        let value = self.singles[place.index()];
        let Info { block, since, .. } = self.values[value.index()];
        let is_dominated = since <= point && point < self.blocks[block.index()].beyond;
        is_dominated.then_some(value)
    }

    /// A place's own value at a point, whatever may have clobbered it.
    #[inline]
    fn on_timeline(&self, place: Place, point: Point) -> Val {
        let timeline = &self.timelines[place];
        match timeline.partition_point(|&(since, _)| since <= point) {
            // The values at the entry are numbered like their places.
            0 => Val::new(place.index()),
            passed => timeline[passed - 1].1,
        }
    }

    /// What a place holds, given the latest of its own value and the epochs that clobber it.
    #[inline]
    fn value_of(&self, place: Place, latest: Val) -> Option<Val> {
        if self.values[latest.index()].place == place {
            return Some(latest);
        }
        self.clobbers.get(&(place, latest)).copied()
    }

    /// The version that a statement's definition or effect replaces.
    #[inline]
    pub fn previous(&self, value: Val) -> Option<Val> {
        self.version(value, Point(self.since(value).0.checked_sub(1)?))
    }

    /// A place's own value, or else a later epoch that clobbers it.
    #[inline]
    fn latest(&self, place: Place, current: impl Fn(Place) -> Val) -> Val {
        let flags = self.flags[place.index()];
        let mut latest = current(place);
        if flags & flag::ANY_EPOCH == 0 {
            return latest;
        }
        for epoch in flag::EPOCHS {
            if flags & epoch == 0 {
                continue;
            }
            let began = current(self.epoch(epoch));
            if self.since(began) > self.since(latest) {
                latest = began;
            }
        }
        latest
    }

    /// The place of an epoch, given its flag.
    #[inline]
    fn epoch(&self, epoch: u8) -> Place {
        Place::new(self.flags.len() - flag::EPOCHS.len() + epoch.trailing_zeros() as usize)
    }
}
