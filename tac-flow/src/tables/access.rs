//! What each statement reads and writes, by name or not.
//!
//! A call or a store through a pointer *may* change a variable, and a store changes only part of an array. Such an
//! ambiguous definition spoils what was known of the variable, but does not replace its earlier definitions.

use smallvec::SmallVec;
use tac_ir::{Fault, Kind, Mode, Op, Proc, Role, Scope, Stmt, Var};

use super::Budget;
use crate::{Effects, Escapes, unnamed};

/// In the order in which they happen: the reads, the possible writes, the sure writes.
pub(super) struct Access {
    pub uses: SmallVec<[Var; 4]>,
    pub may_define: SmallVec<[Var; 4]>,
    pub defines: SmallVec<[Var; 4]>,
    /// It may change something that a pointer can reach, with or without a name in this procedure.
    pub writes_memory: bool,
}

impl Access {
    /// Every variable that it may or must write.
    pub(super) fn writes(&self) -> impl Iterator<Item = Var> {
        self.may_define.iter().chain(&self.defines).copied()
    }
}

/// Whether a listing shows a variable. The slot of a `param` has no name there.
pub(super) fn is_shown(proc: &Proc, var: Var) -> bool {
    proc.vars[var].kind != Kind::Slot
}

pub(super) fn of_statements(
    effects: &Effects,
    escapes: &Escapes,
    proc: &Proc,
    vars: &[Var],
    budget: &Budget,
) -> Result<Vec<Access>, Fault> {
    /// How many steps of the solver one question about aliases is worth.
    const QUESTION: usize = 10;
    let exposed: Vec<_> = vars
        .iter()
        .copied()
        .filter(|&var| !escapes.is_private(var))
        .collect();
    let of_statement = |stmt| {
        let mut access = named(proc, stmt);
        access.writes_memory = unnamed::writes_memory(effects, escapes, proc, stmt);
        if unnamed::goes_beyond_names(effects, escapes, proc, stmt) {
            budget.spend(QUESTION * exposed.len())?;
            let (uses, defines) = (access.uses.clone(), access.writes().collect::<Vec<_>>());
            let reads = exposed
                .iter()
                .filter(|&&var| escapes.may_read(effects, proc, stmt, var));
            access
                .uses
                .extend(reads.filter(|var| !uses.contains(var)).copied());
            let writes = exposed
                .iter()
                .filter(|&&var| escapes.may_write(effects, proc, stmt, var));
            access
                .may_define
                .extend(writes.filter(|var| !defines.contains(var)).copied());
            budget.keep(access.uses.len() + access.may_define.len())?;
        }
        Ok(access)
    };
    proc.code.iter().map(of_statement).collect()
}

fn named(proc: &Proc, stmt: &Stmt) -> Access {
    // `&x` does not read x, and whether a callee reads what it gets by reference is a question for its summary.
    let read = stmt
        .args
        .iter()
        .zip(stmt.roles())
        .filter(|&(_, role)| role != Role::Location);
    let mut uses: SmallVec<_> = read
        .filter_map(|(arg, _)| arg.var())
        .filter(|&var| is_shown(proc, var))
        .collect();
    uses.sort_unstable();
    uses.dedup();
    // A formal by name may stand for another cell each time.
    let is_ambiguous = |&var: &Var| proc.vars[var].scope == Scope::Param(Mode::Name);
    let (mut may_define, mut defines): (SmallVec<_>, SmallVec<_>) = stmt
        .defs()
        .filter(|&var| is_shown(proc, var))
        .partition(is_ambiguous);
    defines.dedup();
    let base = stmt
        .args
        .first()
        .and_then(|base| base.var())
        .filter(|_| stmt.op == Op::Store);
    may_define.extend(base.filter(|&base| proc.vars[base].kind == Kind::Array));
    Access {
        uses,
        may_define,
        defines,
        writes_memory: false,
    }
}
