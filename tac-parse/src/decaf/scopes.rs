//! Which names are global. A listing declares none, so a name is taken for a global if some function reads it, and
//! neither assigns it nor has it as a formal. It is then the same variable in every function where it is no formal.

use rustc_hash::{FxHashMap, FxHashSet};
use tac_blocks::Cfg;
use tac_dom::Dominators;
use tac_ir::{Name, Proc, Program, Scope, Type, Var, VarInfo, is_temporary};

use crate::diagnostics::Diagnostics;
use crate::source::Source;

/// The names that some function reads, and neither assigns nor has as a formal.
pub(super) fn only_read(program: &Program) -> Vec<Name> {
    let mut names = Vec::new();
    for proc in &program.procs {
        let assigned = assigned(proc);
        for var in proc.vars.iter() {
            if proc.vars[var].scope == Scope::Local && !assigned.contains(&var) {
                names.push(proc.vars.name(var).clone());
            }
        }
    }
    names
}

/// Makes each of these names one variable, in every function where it is no formal.
pub(super) fn make_global(program: &mut Program, names: Vec<Name>) {
    let word = VarInfo {
        ty: Type::INT32,
        scope: Scope::Global,
        ..VarInfo::default()
    };
    let globals = &mut program.header.globals;
    for name in names {
        globals.declare(name, word.clone());
    }
    for proc in &mut program.procs {
        for var in proc.vars.iter() {
            if proc.vars[var].scope == Scope::Local && globals.get(proc.vars.name(var)).is_some() {
                proc.vars[var] = word.clone();
            }
        }
    }
}

pub(super) fn assigned(proc: &Proc) -> FxHashSet<Var> {
    proc.code.iter().filter_map(|stmt| stmt.dest).collect()
}

/// The variables that a function may read before it assigns them, but for its formals.
pub(super) fn read_first(proc: &Proc) -> Vec<Var> {
    let cfg = Cfg::new(proc);
    let dominators = Dominators::new(&cfg, cfg.entry());
    let mut vars = tac_flow::read_before_set(proc, &cfg, &dominators);
    vars.retain(|&var| !matches!(proc.vars[var].scope, Scope::Param(_)));
    vars
}

/// The rule misses a global that all its functions assign, and takes a misspelt temporary for one.
pub(super) fn warn_of_doubtful_names(
    program: &Program,
    source: &Source,
    diagnostics: &mut Diagnostics,
) {
    let mut assigners: FxHashMap<&Name, usize> = FxHashMap::default();
    for proc in &program.procs {
        for var in assigned(proc) {
            if !matches!(proc.vars[var].scope, Scope::Param(_)) {
                *assigners.entry(proc.vars.name(var)).or_default() += 1;
            }
        }
    }
    let mut warned = FxHashSet::default();
    for proc in &program.procs {
        for var in read_first(proc) {
            let name = proc.vars.name(var);
            let assigners = assigners.get(name).copied().unwrap_or(0);
            let message = match proc.vars[var].scope {
                Scope::Local if assigners > 1 && !is_temporary(name) => format!(
                    "each function that uses `{name}` assigns it, so each has its own, which starts at 0: \
                     a name is global only if some function reads it and never assigns it"
                ),
                Scope::Global if assigners == 0 => format!("nothing assigns `{name}`, so it is 0"),
                _ => continue,
            };
            if !diagnostics.wants_more_warnings() {
                return;
            }
            let first_read = proc
                .code
                .iter()
                .find(|stmt| stmt.uses().any(|used| used == var));
            if let Some(stmt) = first_read
                && warned.insert(name)
            {
                diagnostics.warning(source.word(stmt.line, name), message);
            }
        }
    }
}
