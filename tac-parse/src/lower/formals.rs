//! Finds the formals of a procedure whose header names none, although its calls pass arguments.
//!
//! ```text
//! square:                      proc square(z) {
//!     t1 = z * z        =>         t1 = z * z
//!     return t1                    return t1
//! ```
//!
//! They are the names that its body reads without setting them. Where those do not fit the calls, the listing is refused.

use rustc_hash::FxHashMap;
use tac_blocks::Cfg;
use tac_dom::Dominators;
use tac_flow::read_by_name_before_set;
use tac_ir::{Kind, Mode, Name, Proc, Scope, Stmt, Var};

use crate::diagnostics::Diagnostics;
use crate::source::Source;
use crate::stated::Stated;

/// `has_list` says for each procedure whether its header lists its formals, if only as `()`.
pub(super) fn infer(
    procs: &mut [Proc],
    has_list: &[bool],
    stated: &Stated,
    source: &Source,
    diagnostics: &mut Diagnostics,
) {
    let mut passed: FxHashMap<Name, usize> = FxHashMap::default();
    for_each_call(procs, |call, callee| {
        let most = passed.entry(callee.clone()).or_default();
        *most = call.actuals().count().max(*most);
    });
    for (proc, &has_list) in procs.iter_mut().zip(has_list) {
        let arguments = passed.get(&proc.name).copied().unwrap_or(0);
        if has_list || !proc.params.is_empty() || arguments == 0 {
            continue;
        }
        let formals = unset_names(proc, stated);
        // The order of first use is only a guess, so the order of the alphabet has to agree with it.
        let is_in_order = formals.is_sorted_by_key(|&var| proc.vars.name(var));
        if formals.len() != arguments || !is_in_order {
            continue;
        }
        let names: Vec<&str> = formals
            .iter()
            .map(|&var| proc.vars.name(var).as_str())
            .collect();
        let message = format!(
            "`{0}` names no parameters, so it is read as `{0}({1})`",
            proc.name,
            names.join(", ")
        );
        diagnostics.warning(source.word(proc.line, &proc.name), message);
        for &var in &formals {
            proc.vars[var].scope = Scope::Param(Mode::Value);
        }
        proc.params = formals;
    }
}

/// The scalars that a procedure may read before it sets them, in the order of their first mention.
fn unset_names(proc: &Proc, stated: &Stated) -> Vec<Var> {
    let cfg = Cfg::new(proc);
    let mut unset = read_by_name_before_set(proc, &cfg, &Dominators::new(&cfg, cfg.entry()));
    unset.retain(|&var| {
        proc.vars[var].kind == Kind::Scalar && !stated.top.contains_key(proc.vars.name(var))
    });
    unset
}

/// Refuses a call that passes more or fewer arguments than its procedure takes.
pub(super) fn check_calls(procs: &[Proc], source: &Source, diagnostics: &mut Diagnostics) {
    let arities: FxHashMap<&Name, usize> = procs
        .iter()
        .map(|proc| (&proc.name, proc.params.len()))
        .collect();
    for_each_call(procs, |call, callee| {
        let given = call.actuals().count();
        let Some(&wanted) = arities.get(callee) else {
            return;
        };
        if wanted == given {
            return;
        }
        let plural = if wanted == 1 { "" } else { "s" };
        let message = format!("`{callee}` takes {wanted} argument{plural}, and is given {given}");
        let error = diagnostics.error(source.word(call.line, callee), message);
        if wanted == 0 {
            error.help(format!(
                "name its parameters in its header, as in `proc {callee}(a, b)`"
            ));
        }
    });
}

fn for_each_call(procs: &[Proc], mut visit: impl FnMut(&Stmt, &Name)) {
    for outer in procs.iter().flat_map(|proc| &proc.code) {
        outer.visit(&mut |stmt| {
            if let Some(callee) = stmt.callee() {
                visit(stmt, callee);
            }
        });
    }
}
