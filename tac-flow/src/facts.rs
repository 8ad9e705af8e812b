//! All that is known about one procedure. Each analysis is built when a pass first asks for it, and kept until the
//! code changes.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;
use tac_blocks::{Block, Cfg, Lists};
use tac_dom::{Dominators, Frequencies, Loops};
use tac_ir::{Header, Note, Patch, Proc, Stmt};

use crate::objects::Objects;
use crate::points_to::Footprints;
use crate::ranges::least_offsets;
use crate::{Effects, Escapes, Numbering, Ssa, Surroundings, Users};

/// The analyses of one procedure that have been built so far.
#[derive(Default)]
pub struct Analyses {
    flow: FlowAnalyses,
    values: ValueAnalyses,
    surroundings: Option<Surroundings>,
}

/// Those that only a change of the flow graph outdates.
#[derive(Default)]
struct FlowAnalyses {
    cfg: OnceCell<Cfg>,
    dominators: OnceCell<Dominators>,
    frontiers: OnceCell<Option<Lists<Block, Block>>>,
    loops: OnceCell<Loops>,
    frequencies: OnceCell<Frequencies>,
}

/// Those that any edit may outdate.
#[derive(Default)]
struct ValueAnalyses {
    escapes: OnceCell<Escapes>,
    ssa: OnceCell<Ssa>,
    users: OnceCell<Users>,
    objects: OnceCell<Objects>,
    footprints: OnceCell<Footprints>,
    numbering: OnceCell<Numbering>,
    rough_numbering: OnceCell<Numbering>,
    least_offsets: OnceCell<FxHashMap<usize, i64>>,
}

impl Analyses {
    /// None yet, of what is only a part of a procedure.
    pub fn of_part(surroundings: Surroundings) -> Self {
        Self {
            surroundings: Some(surroundings),
            ..Self::default()
        }
    }

    /// Applies a patch to the procedure, drops what that outdates, and gives the patch's notes.
    pub fn apply(
        &mut self,
        patch: Patch,
        header: &Header,
        effects: &Effects,
        proc: &mut Proc,
    ) -> Vec<Note> {
        if patch.is_empty() {
            return patch.apply(header, proc);
        }
        let old = std::mem::take(&mut self.values);
        if !patch.keeps_flow(proc) {
            self.flow = FlowAnalyses::default();
            return patch.apply(header, proc);
        }
        // With formals by name, even a read may run code that writes.
        let keeps_writes = !effects.passes_by_name()
            && patch
                .statements()
                .all(|(at, new)| Ssa::survives(&proc.code[at], new));
        if !keeps_writes {
            return patch.apply(header, proc);
        }

        // Only operands change, so the overlay can be mended, which is cheaper than building it again.
        let edited: Vec<usize> = patch.statements().map(|(at, _)| at).collect();
        let vars_before = proc.vars.len();
        let notes = patch.apply(header, proc);
        if let Some(mut ssa) = old.ssa.into_inner()
            && proc.vars.len() == vars_before
            && ssa.reread(&Facts::new(header, effects, proc, self), &edited)
        {
            self.values.escapes = old.escapes;
            self.values.ssa = ssa.into();
        }
        notes
    }
}

/// A procedure, with its analyses on demand.
#[derive(Clone, Copy)]
pub struct Facts<'a> {
    /// What holds for the whole program.
    pub header: &'a Header,
    /// What calls may do.
    pub effects: &'a Effects,
    /// The procedure.
    pub proc: &'a Proc,
    analyses: &'a Analyses,
    /// Ranges tell cells apart for the numbering, but need a numbering themselves. That first one does without them.
    is_rough: bool,
}

impl<'a> Facts<'a> {
    /// `analyses` is empty, or else about the procedure as it now stands.
    pub fn new(
        header: &'a Header,
        effects: &'a Effects,
        proc: &'a Proc,
        analyses: &'a Analyses,
    ) -> Self {
        Self {
            header,
            effects,
            proc,
            analyses,
            is_rough: false,
        }
    }

    /// Whether this is only a part of a procedure, so that its variables may hold anything at its entry.
    #[inline]
    pub fn is_part(&self) -> bool {
        self.analyses.surroundings.is_some()
    }

    /// The flow graph.
    #[inline]
    pub fn cfg(&self) -> &'a Cfg {
        self.analyses.flow.cfg.get_or_init(|| Cfg::new(self.proc))
    }

    /// The dominator tree.
    #[inline]
    pub fn dominators(&self) -> &'a Dominators {
        self.analyses
            .flow
            .dominators
            .get_or_init(|| Dominators::new(self.cfg(), self.cfg().entry()))
    }

    /// The dominance frontiers, unless they are out of proportion to the flow graph.
    pub(crate) fn frontiers(&self) -> Option<&'a Lists<Block, Block>> {
        let most = 20_000 + 32 * self.cfg().size();
        let find = || tac_dom::frontiers_within(self.cfg(), self.dominators(), most);
        self.analyses.flow.frontiers.get_or_init(find).as_ref()
    }

    /// The natural loops.
    #[inline]
    pub fn loops(&self) -> &'a Loops {
        self.analyses
            .flow
            .loops
            .get_or_init(|| Loops::new(self.cfg(), self.dominators()))
    }

    /// How often each block and edge is likely to run.
    pub fn frequencies(&self) -> &'a Frequencies {
        let guess = || Frequencies::new(self.proc, self.cfg(), self.dominators(), self.loops());
        self.analyses.flow.frequencies.get_or_init(guess)
    }

    /// Which variables other code can reach.
    #[inline]
    pub fn escapes(&self) -> &'a Escapes {
        self.analyses
            .values
            .escapes
            .get_or_init(|| self.find_escapes())
    }

    fn find_escapes(&self) -> Escapes {
        let mut escapes = Escapes::new(self.header, self.effects, self.proc);
        if let Some(surroundings) = &self.analyses.surroundings {
            escapes.add_surroundings(surroundings);
        }
        // Only building the overlay shows which variables have too many phis.
        if Ssa::may_tangle(self) {
            let ssa = self
                .analyses
                .values
                .ssa
                .get_or_init(|| Ssa::new(self, &escapes));
            for var in self.proc.vars.iter().filter(|&var| ssa.is_tangled(var)) {
                escapes.tangle(var);
            }
        }
        escapes
    }

    /// The value of each use and definition.
    #[inline]
    pub fn ssa(&self) -> &'a Ssa {
        match self.analyses.values.ssa.get() {
            Some(ssa) => ssa,
            None => self.build_ssa(),
        }
    }

    #[cold]
    fn build_ssa(&self) -> &'a Ssa {
        // Finding the escapes may build the overlay too.
        let escapes = self.escapes();
        let ssa = &self.analyses.values.ssa;
        ssa.get_or_init(|| Ssa::new(self, escapes))
    }

    /// The uses of each value.
    #[inline]
    pub fn users(&self) -> &'a Users {
        self.analyses.values.users.get_or_init(|| Users::new(self))
    }

    pub(crate) fn objects(&self) -> &'a Objects {
        self.analyses
            .values
            .objects
            .get_or_init(|| Objects::new(self))
    }

    /// Whether the procedure may compute the distance between two objects, as in `d = b - a`.
    pub fn computes_distance(&self) -> bool {
        self.objects().has_distance()
    }

    pub(crate) fn footprints(&self) -> &'a Footprints {
        let footprints = &self.analyses.values.footprints;
        footprints.get_or_init(|| Footprints::new(self))
    }

    /// Which values are equal, and which cells may be one.
    #[inline]
    pub fn numbering(&self) -> &'a Numbering {
        let values = &self.analyses.values;
        let numbering = if self.is_rough {
            &values.rough_numbering
        } else {
            &values.numbering
        };
        numbering.get_or_init(|| Numbering::new(self))
    }

    /// How far from the start of its object the cell of a store on the heap is at least, by the range of its subscript.
    pub(crate) fn least_offset(&self, store: usize) -> Option<i64> {
        if self.is_rough {
            return None;
        }
        let rough = Self {
            is_rough: true,
            ..*self
        };
        let all = &self.analyses.values.least_offsets;
        all.get_or_init(|| least_offsets(&rough))
            .get(&store)
            .copied()
    }

    /// The reachable statements with their positions, each after all that dominate it.
    #[inline]
    pub fn statements(&self) -> impl Iterator<Item = (usize, &'a Stmt)> + Clone + use<'a> {
        let (cfg, code) = (self.cfg(), &self.proc.code);
        self.dominators()
            .preorder()
            .iter()
            .flat_map(move |&block| cfg.range(block))
            .map(move |at| (at, &code[at]))
    }

    /// Whether every path to the statement at `below` has run the one at `above` before it.
    #[inline]
    pub fn precedes(&self, above: usize, below: usize) -> bool {
        let (one, other) = (self.cfg().block_of(above), self.cfg().block_of(below));
        if one == other {
            above < below
        } else {
            self.dominators().dominates(one, other)
        }
    }

    /// Whether a statement runs code that was passed by name. Then not even its own operands hold still.
    #[inline]
    pub fn is_volatile(&self, stmt: &Stmt) -> bool {
        self.effects.is_volatile(self.proc, stmt)
    }

    /// Whether a statement may trap or never end, so that it must not run where it did not before.
    pub fn may_fail(&self, at: usize) -> bool {
        if self.effects.may_fail(self.proc, &self.proc.code[at]) {
            return true;
        }
        let mut operands = self.ssa().uses(at).iter().flatten();
        operands.any(|&value| self.users().may_be_unset(value))
    }
}
