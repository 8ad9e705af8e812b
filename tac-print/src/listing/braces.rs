//! Spells a variable's value in braces where a reader would take the bare name for its location: `swap({x}, y)`.
//!
//! Lowering puts a temporary there instead, unless the program could tell the difference. A thunk without code is what
//! is written in braces, so the program that results is only fit to be written.

use rustc_hash::FxHashMap;
use tac_ir::{Actual, Kind, Mode, Name, Operand, Operands, Proc, Scope, Stmt, Thunk, Vars};

pub(super) fn around_values(procs: &mut [Proc]) {
    if !tac_lower::shows_locations(procs) {
        return;
    }
    let mut formals: FxHashMap<Name, Vec<Scope>> = FxHashMap::default();
    for proc in procs.iter() {
        let scopes = proc.params.iter().map(|&param| proc.vars[param].scope);
        formals.insert(proc.name.clone(), scopes.collect());
    }
    for proc in procs {
        for outer in &mut proc.code {
            outer.visit_mut(&mut |stmt| {
                if let Some(callee) = stmt.callee()
                    && let Some(scopes) = formals.get(callee)
                {
                    *stmt = with_braces(stmt, callee, scopes, &proc.vars);
                }
            });
        }
    }
}

fn with_braces(call: &Stmt, callee: &Name, formals: &[Scope], vars: &Vars) -> Stmt {
    let mut braced = FxHashMap::default();
    for (index, actual) in call.actuals().enumerate() {
        if let Actual::Value(Operand::Var(var)) = actual
            && vars[var].kind == Kind::Scalar
            && formals.get(index) == Some(&Scope::Param(Mode::Ref))
        {
            let thunk = Thunk {
                code: Vec::new(),
                result: Operands::from_slice(&[var.into()]),
                is_cell: false,
            };
            braced.insert(index, thunk);
        }
    }
    let actuals = call
        .actuals()
        .enumerate()
        .map(|(index, actual)| braced.get(&index).map_or(actual, Actual::Thunk));
    let mut stmt = Stmt::call(call.dest, callee.clone(), actuals).at_line(call.line);
    stmt.number = call.number;
    stmt
}
