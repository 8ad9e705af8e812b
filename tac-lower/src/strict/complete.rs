//! Makes a whole program of a listing, by spelling out its inputs, its results, and the zeros that it counts on.
//!
//! ```text
//!                     proc main(a, b) {
//! x = a + b     =>        x = a + b
//!                         print x
//!                     }
//! ```

use rustc_hash::{FxHashMap, FxHashSet};
use tac_blocks::Cfg;
use tac_dom::Dominators;
use tac_flow::read_before_set;
use tac_ir::{
    Actual, EITHER_WAY, Edits, Fault, Header, Kind, Name, Op, Operand, Proc, Program, Scope, Stmt,
    Target, Var, VarInfo, Vars, gather_arguments,
};

use super::inputs;
use super::operators::zero;
use crate::refusal::{cannot_write, cannot_write_program};

/// Gives each call its arguments as operands, and no more of them than the callee takes.
pub(super) fn calls(program: &mut Program) {
    let Program { header, procs, .. } = program;
    let arities: FxHashMap<Name, usize> = procs
        .iter()
        .map(|proc| (proc.name.clone(), proc.params.len()))
        .collect();
    for proc in procs {
        gather_arguments(header, proc);
        drop_extra_arguments(proc, &arities);
    }
}

pub(super) fn run(program: &mut Program, target: &Target) -> Result<(), Fault> {
    let Program { header, procs, .. } = program;
    let main_is_called = procs
        .iter()
        .flat_map(|proc| &proc.code)
        .any(|stmt| stmt.callee().is_some_and(|name| name == "main"));
    let shared = shared_globals(header, procs);
    let has_own_input = procs.iter().any(takes_input);
    for proc in procs {
        let runs_once = proc.is_main() && !main_is_called;
        if runs_once {
            import_results(header, proc, &shared);
            print_results(header, proc, target)?;
        }
        let starting_at_zero = starting_at_zero(header, proc, has_own_input);
        make_variables_local(proc, &shared);
        let (zeros, inputs): (Vec<Var>, Vec<Var>) = unset_locals(header, proc)
            .into_iter()
            .partition(|var| starting_at_zero.contains(var));
        write_zeros(header, proc, &zeros);

        if !target.has(Op::Read) {
            inputs::take_as_parameters(header, proc, &inputs, runs_once, target)?;
        } else if proc.is_main() && !target.main_has_parameters {
            // A call of main passes values, for which a `read` is no substitute.
            if main_is_called && !proc.params.is_empty() {
                let reason = "its main takes no parameters";
                return Err(cannot_write_program(proc.line, target, reason));
            }
            inputs::take_by_reading(header, proc, &inputs);
        }
    }
    header.globals = shared;
    Ok(())
}

/// Whether a procedure takes values from the user. The `read` behind a test that may go either way is not the author's.
fn takes_input(proc: &Proc) -> bool {
    let reads = |stmt: &Stmt| match (stmt.op, stmt.dest) {
        (Op::Read | Op::ReadLine, Some(dest)) => proc.vars.name(dest) != EITHER_WAY,
        _ => false,
    };
    (proc.is_main() && !proc.params.is_empty()) || proc.code.iter().any(reads)
}

/// The variables that start at 0 if they are read before they are set. The others are then inputs.
fn starting_at_zero(header: &Header, proc: &Proc, has_own_input: bool) -> FxHashSet<Var> {
    // Only the top level of a listing gets names from outside.
    if !proc.is_main() || !header.meaning().main_is_top_level {
        return proc.vars.iter().collect();
    }
    let mut vars = FxHashSet::default();
    for var in proc.code.iter().filter_map(|stmt| stmt.dest) {
        // In `read n; if n > 0 then m = 1; print m`, an input `m` would take the value that is meant for `n`.
        // A global starts at 0 also when `inline` has left it to main alone.
        if has_own_input || proc.vars[var].scope == Scope::Global {
            vars.insert(var);
        }
    }
    vars
}

/// The globals that a procedure other than main mentions.
fn shared_globals(header: &Header, procs: &[Proc]) -> Vars {
    let mut shared = Vars::default();
    for proc in procs.iter().filter(|proc| !proc.is_main()) {
        for var in proc.code.iter().flat_map(Stmt::vars) {
            let name = proc.vars.name(var);
            if proc.vars[var].scope == Scope::Global
                && let Some(global) = header.globals.get(name)
            {
                shared.declare(name.clone(), header.globals[global].clone());
            }
        }
    }
    shared
}

/// A listing may pass more arguments than the callee has parameters. They are ignored.
fn drop_extra_arguments(proc: &mut Proc, arities: &FxHashMap<Name, usize>) {
    for stmt in &mut proc.code {
        if let Some(callee) = stmt.callee()
            && let Some(&arity) = arities.get(callee)
            && arity < stmt.args.len()
        {
            let taken = stmt.args[..arity].iter().copied().map(Actual::Value);
            *stmt = Stmt::call(stmt.dest, callee.clone(), taken).at_line(stmt.line);
        }
    }
}

/// A global is a result also if only other procedures assign it.
fn import_results(header: &Header, main: &mut Proc, shared: &Vars) {
    for name in &header.live_out {
        if let Some(global) = shared.get(name) {
            main.vars.declare(name.clone(), shared[global].clone());
        }
    }
}

/// Makes every way out of main a `return`, which first prints the results of a fragment.
fn print_results(header: &Header, main: &mut Proc, target: &Target) -> Result<(), Fault> {
    let prints = result_prints(header, main, target)?;
    let mut edits = Edits::new(header, main, false);
    for (at, stmt) in main.code.iter().enumerate() {
        if !matches!(stmt.op, Op::Return | Op::Halt) {
            continue;
        }
        let mut value = stmt.args.first().copied();
        if !target.main_returns_value {
            // `return 0` only says that all went well. Any other value would be lost.
            if value.is_some_and(|value| value != Operand::Int(0)) {
                let reason = "its main returns nothing, so print the value";
                return Err(cannot_write(header, main, stmt, target, reason));
            }
            value = None;
        }
        let mut change = edits.change(at, String::new);
        for print in &prints {
            change.insert_before(at, print.clone());
        }
        change.replace(at, Stmt::new(Op::Return, None, value));
    }
    if runs_off_the_end(main) {
        let end = main.code.len();
        for print in prints {
            edits.change(end, String::new).insert_before(end, print);
        }
    }
    edits.finish().apply(header, main);
    if !target.main_returns_value {
        main.result = None;
    }
    Ok(())
}

/// A `print` for each name that is live at the exit.
fn result_prints(header: &Header, main: &Proc, target: &Target) -> Result<Vec<Stmt>, Fault> {
    let mut prints = Vec::new();
    for name in &header.live_out {
        let Some(var) = main.vars.get(name) else {
            continue;
        };
        let info = &main.vars[var];
        let lacks_type = info.ty.is_float() && !target.has_floats;
        if info.kind == Kind::Array || lacks_type {
            return Err(Fault::Input(format!(
                "only output counts in {}, and it cannot print `{name}` (see --live-out)",
                target.title
            )));
        }
        prints.push(Stmt::new(Op::Print, None, [var.into()]));
    }
    Ok(prints)
}

/// A global that only main mentions becomes its own. A variable that nothing mentions loses its declaration, which
/// the target might not allow.
fn make_variables_local(proc: &mut Proc, shared: &Vars) {
    for (var, is_mentioned) in proc.vars.iter().zip(proc.mentioned_vars()) {
        if proc.vars[var].scope == Scope::Global && shared.get(proc.vars.name(var)).is_some() {
            continue;
        }

        if !is_mentioned {
            proc.vars[var] = VarInfo::default();
        } else if proc.vars[var].scope == Scope::Global {
            proc.vars[var].scope = Scope::Local;
        }
    }
}

/// The local scalars whose first value matters.
fn unset_locals(header: &Header, proc: &Proc) -> Vec<Var> {
    if header.meaning().unset_variables_trap {
        return Vec::new();
    }
    let cfg = Cfg::new(proc);
    let dominators = Dominators::new(&cfg, cfg.entry());
    let mut unset = read_before_set(proc, &cfg, &dominators);
    unset.retain(|&var| {
        let info = &proc.vars[var];
        info.scope == Scope::Local && info.kind == Kind::Scalar
    });
    unset
}

/// Writes out the 0 that these locals start with, and the 0 that a procedure returns by default.
fn write_zeros(header: &Header, proc: &mut Proc, locals: &[Var]) {
    let mut edits = Edits::new(header, proc, false);
    for &var in locals {
        edits
            .change(0, String::new)
            .insert_above(0, Stmt::copy(var, 0));
    }
    if proc.result.is_some() && !header.meaning().missing_result_traps {
        return_zero_by_default(&mut edits, proc);
    }
    edits.finish().apply(header, proc);
}

/// Puts `return 0` wherever a procedure ends without a value.
pub(super) fn return_zero_by_default(edits: &mut Edits, proc: &Proc) {
    let zero = zero(proc.result.unwrap_or_default());
    let return_zero = Stmt::new(Op::Return, None, [zero]);
    for (at, stmt) in proc.code.iter().enumerate() {
        if stmt.op == Op::Return && stmt.args.is_empty() {
            edits
                .change(at, String::new)
                .replace(at, return_zero.clone());
        }
    }
    if runs_off_the_end(proc) {
        let end = proc.code.len();
        edits
            .change(end, String::new)
            .insert_before(end, return_zero);
    }
}

/// Whether control may pass the last statement, or jump to a label below it.
fn runs_off_the_end(proc: &Proc) -> bool {
    if proc.code.last().is_none_or(Stmt::falls_through) {
        return true;
    }
    let mut targets = proc.code.iter().flat_map(Stmt::labels);
    targets.any(|label| proc.labels.position(label) == Some(proc.code.len()))
}
