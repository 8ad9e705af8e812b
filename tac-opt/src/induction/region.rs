//! What a part of a loop does, as far as that decides whether it may change places with another.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};
use tac_blocks::Block;
use tac_flow::{Def, Facts, User, Val};
use tac_ir::{Actual, Effect, Kind, Op, Var};

use super::Counted;

/// The most blocks in a region, and the most cells, as each pair of those needs a test.
const BLOCKS: usize = 200;
const CELLS: usize = 200;

type Vars = IndexSet<Var, FxBuildHasher>;

/// Blocks that an iteration enters once.
#[derive(Default)]
pub(crate) struct Region {
    blocks: FxHashSet<Block>,
    /// The scalars that it assigns.
    pub(crate) written: Vars,
    /// The scalars that it may read before it assigns them.
    pub(crate) exposed: Vars,
    /// The positions of its loads and stores.
    pub(crate) cells: Vec<usize>,
    pub(crate) io: bool,
    pub(crate) may_trap: bool,
    pub(crate) may_loop: bool,
    /// The header of the loop that it is part of.
    header: Option<Block>,
}

impl Region {
    /// Looks at the statements that `counts` accepts. The error is the position of one whose effects are out of sight.
    pub(crate) fn new(
        facts: &Facts,
        header: Option<Block>,
        blocks: &[Block],
        counts: impl Fn(usize) -> bool,
    ) -> Result<Self, usize> {
        let (cfg, dominators) = (facts.cfg(), facts.dominators());
        let mut region = Self {
            blocks: blocks.iter().copied().collect(),
            header,
            ..Self::default()
        };
        for &block in blocks {
            for at in cfg.range(block).filter(|&at| counts(at)) {
                if blocks.len() > BLOCKS || region.cells.len() > CELLS || !is_plain(facts, at) {
                    return Err(at);
                }
                region.add(facts, at);
            }
            let goes_back =
                |to: Block| Some(to) != header && dominators.rank(to) <= dominators.rank(block);
            let ends = |to: Block| {
                let inner = facts
                    .loops()
                    .headed_by(to)
                    .filter(|_| dominators.dominates(to, block));
                inner
                    .and_then(|l| Counted::of(facts, l))
                    .is_some_and(|counted| counted.ends(facts))
            };
            let mut inside = cfg
                .succs(block)
                .iter()
                .filter(|to| region.blocks.contains(to));
            region.may_loop |= inside.any(|&to| goes_back(to) && !ends(to));
        }
        Ok(region)
    }

    fn add(&mut self, facts: &Facts, at: usize) {
        let stmt = &facts.proc.code[at];
        for (arg, &value) in stmt.args.iter().zip(facts.ssa().uses(at)) {
            let scalar = arg
                .var()
                .filter(|&var| facts.proc.vars[var].kind != Kind::Array);
            self.exposed
                .extend(scalar.filter(|_| !self.sets(facts, value)));
        }
        self.written.extend(stmt.dest);
        self.cells.extend(stmt.cell().map(|_| at));
        let hidden = facts.effects.hidden(facts.proc, stmt);
        self.io |= stmt.op.effect() == Effect::Io || hidden.is_some_and(|hidden| hidden.io);
        self.may_loop |= hidden.is_some_and(|hidden| hidden.may_loop);
        self.may_trap |= facts.may_fail(at);
    }

    /// Whether a value was assigned since control last entered the region, on every path.
    pub(crate) fn sets(&self, facts: &Facts, value: Option<Val>) -> bool {
        let (ssa, mut seen, mut pending) = (facts.ssa(), FxHashSet::default(), vec![value]);
        while let Some(value) = pending.pop() {
            let Some(value) = value.filter(|&value| self.blocks.contains(&ssa.block(value))) else {
                return false;
            };
            match ssa.def(value) {
                Def::Stmt(_) => {}
                Def::Phi(block) if Some(block) != self.header => pending.extend(
                    seen.insert(value)
                        .then(|| ssa.args(value).map(|(_, arg)| arg))
                        .into_iter()
                        .flatten(),
                ),
                _ => return false,
            }
        }
        true
    }

    /// Whether anything may look at what a variable holds when control leaves a loop by its only exit.
    pub(crate) fn outlives(facts: &Facts, counted: &Counted, var: Var) -> bool {
        let (ssa, is_outside) = (facts.ssa(), |block| {
            !facts.loops().contains(counted.l, block)
        });
        let looks = |user: &User| match *user {
            User::Stmt(at) => is_outside(facts.cfg().block_of(at as usize)),
            User::Phi(phi, _) => is_outside(ssa.block(phi)),
            User::Exit => true,
        };
        let last = ssa.value_at(var, ssa.before(counted.test));
        !facts.escapes().is_private(var)
            || last.is_some_and(|last| facts.users()[last].iter().any(looks))
    }
}

/// Whether a statement touches no storage but the scalars and the cell that it names.
fn is_plain(facts: &Facts, at: usize) -> bool {
    let (stmt, escapes) = (&facts.proc.code[at], facts.escapes());
    let is_own = |var| {
        facts.proc.vars[var].kind == Kind::Array
            || !(escapes.in_memory(var) || escapes.is_bound(var))
    };
    let hides_nothing = facts.effects.hidden(facts.proc, stmt).is_none_or(|hidden| {
        hidden.reads.is_empty()
            && hidden.writes.is_empty()
            && !hidden.reads_memory
            && !hidden.writes_memory
    });
    !matches!(stmt.op, Op::Alloc | Op::Free | Op::Halt)
        && stmt
            .actuals()
            .all(|actual| matches!(actual, Actual::Value(_)))
        && stmt.vars().all(is_own)
        && hides_nothing
}
