//! Which variables can be read or changed without being named: by a callee, through a pointer, or as a `ref` formal.
//!
//! ```text
//! p = &x          x is now *in memory*
//! *p = 1          may write x, and every other variable that is in memory
//! call f()        may write the globals that f writes, and x too if f writes memory
//! ```

use rustc_hash::FxHashMap;
use tac_ir::{EntityRef, Header, Op, Proc, Stmt, Var};

use crate::addresses::{as_global, has_address, visit_escaping};
use crate::pointers::{goes_through_pointer, is_pointer, writes_cells, written_by_name};
use crate::{Effects, Summary, Surroundings};

/// How one variable can be reached. The methods of [`Escapes`] say what each field means.
#[derive(Clone, Copy, Debug, Default)]
struct Reach {
    is_global: bool,
    in_memory: bool,
    is_bound: bool,
    is_live_out: bool,
    is_tangled: bool,
}

/// How each variable of one procedure can be reached.
#[derive(Clone, Debug)]
pub struct Escapes {
    reach: Vec<Reach>,
    /// From the handles of `Header::globals` to the procedure's own, and back.
    own: FxHashMap<Var, Var>,
    global: FxHashMap<Var, Var>,
    has_bound_formal: bool,
}

impl Escapes {
    /// Classifies the variables of a procedure.
    pub fn new(header: &Header, effects: &Effects, proc: &Proc) -> Self {
        let addresses = &effects.addresses;
        let mut escapes = Self {
            reach: vec![Reach::default(); proc.vars.len()],
            own: FxHashMap::default(),
            global: FxHashMap::default(),
            has_bound_formal: false,
        };
        let is_main = effects.runs_once(proc);
        for var in proc.vars.iter() {
            let reach = &mut escapes.reach[var.index()];
            if let Some(global) = as_global(header, proc, var) {
                reach.in_memory = addresses.in_memory(global);
                // A global that no other code touches is as good as main's own.
                if effects.is_shared(global) || !is_main {
                    reach.is_global = true;
                    escapes.own.insert(global, var);
                    escapes.global.insert(var, global);
                }
            } else if proc.vars[var].scope.is_bound() {
                reach.in_memory = true;
                reach.is_bound = true;
                escapes.has_bound_formal = true;
            } else if addresses.has_unknown_pointer {
                reach.in_memory = has_address(&proc.vars, var);
            }

            if !is_main {
                reach.is_live_out = reach.is_global || reach.is_bound;
            } else if header.live_out.contains(proc.vars.name(var)) {
                reach.is_live_out = true;
                // In `x = 1; call f(); x = 2`, the first value is the one that is seen if f halts.
                reach.in_memory |= addresses.halts_in_callee;
            }
        }
        for stmt in &proc.code {
            visit_escaping(proc, stmt, &mut |var| {
                escapes.reach[var.index()].in_memory = true
            });
        }
        escapes
    }

    /// Adds what the other parts do, if the procedure is a part of a longer one.
    pub(crate) fn add_surroundings(&mut self, surroundings: &Surroundings) {
        for var in &surroundings.in_memory {
            self.reach[var.index()].in_memory = true;
        }
        for var in &surroundings.live_out {
            self.reach[var.index()].is_live_out = true;
        }
        // They may read these without naming them.
        for reach in &mut self.reach {
            reach.is_live_out |= reach.in_memory || reach.is_global;
        }
    }

    /// Records that the SSA overlay cannot list a variable's uses, so that anything has to be taken to read it.
    pub(crate) fn tangle(&mut self, var: Var) {
        self.reach[var.index()].is_tangled = true;
    }

    /// Whether only the statements that name it can read or change it, and the overlay lists them all.
    #[inline]
    pub fn is_private(&self, var: Var) -> bool {
        let reach = self.reach[var.index()];
        !reach.is_global && !reach.in_memory && !reach.is_tangled
    }

    /// Whether a pointer may reach it.
    #[inline]
    pub fn in_memory(&self, var: Var) -> bool {
        self.reach[var.index()].in_memory
    }

    /// Whether it is a formal by `ref` or `name`, and so another name for something in memory.
    #[inline]
    pub fn is_bound(&self, var: Var) -> bool {
        self.reach[var.index()].is_bound
    }

    /// Whether it matters what it holds when the procedure ends.
    #[inline]
    pub fn is_live_out(&self, var: Var) -> bool {
        self.reach[var.index()].is_live_out
    }

    /// Whether it is a global that other procedures may name.
    #[inline]
    pub(crate) fn is_global(&self, var: Var) -> bool {
        self.reach[var.index()].is_global
    }

    /// Its handle in [`Header::globals`], if it is a global.
    #[inline]
    pub fn global(&self, var: Var) -> Option<Var> {
        self.is_global(var).then(|| self.global[&var])
    }

    /// The procedure's own handle for a global, if it mentions that global.
    pub fn own(&self, global: Var) -> Option<Var> {
        self.own.get(&global).copied()
    }

    /// Whether a statement may read a variable, or an array's cells, without naming it.
    pub fn may_read(&self, effects: &Effects, proc: &Proc, stmt: &Stmt, var: Var) -> bool {
        if self.reach[var.index()].is_tangled {
            return true;
        }
        if effects
            .hidden(proc, stmt)
            .is_some_and(|callee| self.callee_may_read(callee, var))
        {
            return true;
        }
        if !self.in_memory(var) {
            return false;
        }
        if stmt.op == Op::Load && goes_through_pointer(proc, stmt) {
            return true;
        }
        // A store reads no cell of an array that it names.
        let is_read = |&used: &Var| !writes_cells(stmt) || is_pointer(proc, used.into());
        stmt.uses()
            .filter(is_read)
            .any(|used| self.may_be_aliases(used, var))
    }

    /// Whether a statement may change a variable, or an array's cells, without naming it.
    pub fn may_write(&self, effects: &Effects, proc: &Proc, stmt: &Stmt, var: Var) -> bool {
        if effects
            .hidden(proc, stmt)
            .is_some_and(|callee| self.callee_may_write(callee, var))
        {
            return true;
        }
        if !self.in_memory(var) {
            return false;
        }
        if writes_cells(stmt) && goes_through_pointer(proc, stmt) {
            return true;
        }
        let mut written = written_by_name(proc, stmt);
        written.any(|written| self.may_be_aliases(written, var))
    }

    /// Whether code with this summary may read a variable. To name a global that is in memory counts as reading memory.
    pub(crate) fn callee_may_read(&self, callee: &Summary, var: Var) -> bool {
        if self.in_memory(var) {
            return callee.reads_memory;
        }
        self.global(var)
            .is_some_and(|global| callee.reads.contains(global))
    }

    /// Whether code with this summary may change a variable.
    pub(crate) fn callee_may_write(&self, callee: &Summary, var: Var) -> bool {
        if self.in_memory(var) {
            return callee.writes_memory;
        }
        self.global(var)
            .is_some_and(|global| callee.writes.contains(global))
    }

    /// Whether two different names may be one variable, as the formals of `f(ref a, ref b)` are in `call f(x, x)`.
    fn may_be_aliases(&self, one: Var, other: Var) -> bool {
        let both_in_memory = self.in_memory(one) && self.in_memory(other);
        let either_is_bound = self.is_bound(one) || self.is_bound(other);
        one != other && both_in_memory && either_is_bound
    }

    /// Whether a statement may touch any variable that it does not name. If not, there is no need to ask about each.
    pub(crate) fn may_touch_unnamed(&self, effects: &Effects, proc: &Proc, stmt: &Stmt) -> bool {
        if effects.hidden(proc, stmt).is_some() || goes_through_pointer(proc, stmt) {
            return true;
        }
        self.has_bound_formal && stmt.vars().any(|var| self.in_memory(var))
    }

    /// Whether a statement may change anything that a pointer can reach.
    pub(crate) fn may_write_memory(&self, effects: &Effects, proc: &Proc, stmt: &Stmt) -> bool {
        if effects
            .hidden(proc, stmt)
            .is_some_and(|callee| callee.writes_memory)
        {
            return true;
        }
        match stmt.op {
            Op::Free => return true,
            Op::Store | Op::Fill if goes_through_pointer(proc, stmt) => return true,
            _ => {}
        }
        let mut written = written_by_name(proc, stmt);
        written.any(|var| self.in_memory(var))
    }
}
