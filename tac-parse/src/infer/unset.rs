//! Warns of a temporary that is read and never set, which is most often a typing mistake.

use rustc_hash::FxHashSet;
use tac_ir::{Kind, Proc, Scope, Var, is_temporary};

use super::conclusions::Conclusions;
use crate::diagnostics::Diagnostics;
use crate::source::Source;

pub(super) fn warn_of_unset_temporaries(
    proc: &Proc,
    index: usize,
    conclusions: &Conclusions,
    source: &Source,
    diagnostics: &mut Diagnostics,
) {
    let is_unset = |&var: &Var| {
        !conclusions.may_be_set(index, var)
            && proc.vars[var].kind == Kind::Scalar
            && is_temporary(proc.vars.name(var))
    };
    let mut unset: FxHashSet<_> = proc.vars.iter().filter(is_unset).collect();
    for stmt in proc.code.iter() {
        if unset.is_empty() || !diagnostics.wants_more_warnings() {
            return;
        }
        for var in stmt.uses() {
            // One message for each name is enough.
            if !unset.remove(&var) {
                continue;
            }
            let place = source.word(stmt.line, proc.vars.name(var));
            let may_be_set = |var: Var| conclusions.may_be_set(index, var);
            report(proc, var, place, may_be_set, diagnostics);
        }
    }
}

fn report(
    proc: &Proc,
    var: Var,
    place: &str,
    may_be_set: impl Fn(Var) -> bool,
    diagnostics: &mut Diagnostics,
) {
    let name = proc.vars.name(var);
    let is_meant =
        |&other: &Var| proc.vars.name(other).eq_ignore_ascii_case(name) && may_be_set(other);
    if let Some(meant) = proc.vars.iter().find(is_meant) {
        let meant = proc.vars.name(meant);
        diagnostics
            .error(place, format!("the temporary `{name}` is never set"))
            .help(format!("did you mean `{meant}`? Names keep their case"));
    } else if proc.is_main() || proc.vars[var].scope == Scope::Global {
        let message = format!("the temporary `{name}` is never set, so it counts as an input");
        diagnostics.warning(place, message);
    } else {
        let message = format!(
            "`{}` never sets the temporary `{name}`, so it is 0",
            proc.name
        );
        diagnostics
            .warning(place, message)
            .help("procedures share a temporary only if it is declared at top level");
    }
}
