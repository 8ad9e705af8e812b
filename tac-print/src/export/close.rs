//! Spells out what a listing leaves unsaid: its inputs, its results, and the zeros that it counts on.
//!
//! ```text
//!                     proc main(a, b) {
//! x = a + b     =>        x = a + b
//!                         print x
//!                     }
//! ```

use rustc_hash::FxHashMap;
use tac_blocks::Cfg;
use tac_dom::{Dominators, Loops};
use tac_flow::read_before_set;
use tac_ir::{
    Actual, Dialect, Edits, EntityRef, Fault, Header, Kind, Mode, Op, Operand, Proc, Program,
    Scope, Stmt, Type, Var, gather_arguments,
};

use super::refuse::{refusal, title};

pub(super) fn close(program: &mut Program, target: Dialect) -> Result<(), Fault> {
    let Program { header, procs, .. } = program;
    let main_is_called = procs
        .iter()
        .flat_map(|proc| &proc.code)
        .any(|stmt| stmt.callee().is_some_and(|name| name == "main"));
    let arities: FxHashMap<_, _> = procs
        .iter()
        .map(|proc| (proc.name.clone(), proc.params.len()))
        .collect();
    for proc in procs {
        gather_arguments(header, proc);
        for stmt in &mut proc.code {
            if let Some(callee) = stmt
                .callee()
                .filter(|callee| arities[*callee] < stmt.args.len())
            {
                let taken = stmt.args[..arities[callee]]
                    .iter()
                    .copied()
                    .map(Actual::Value);
                *stmt = Stmt::call(stmt.dest, callee.clone(), taken).at_line(stmt.line);
            }
        }
        let runs_once = proc.is_main() && !main_is_called;
        if runs_once {
            finish_main(header, proc, target)?;
        }
        let inputs = set_locals(header, proc);
        match target {
            Dialect::Bril => reads_to_params(header, proc, inputs, runs_once)?,
            _ if proc.is_main() && !runs_once && !proc.params.is_empty() => {
                return Err(Fault::at(
                    proc.line,
                    "cannot write this in the Nanjing IR: its main takes no parameters",
                ));
            }
            _ if proc.is_main() => params_to_reads(header, proc, inputs),
            _ => {}
        }
    }
    header.globals = Default::default();
    Ok(())
}

/// Makes every way out of main a `return`, which first prints the results of a fragment.
fn finish_main(header: &Header, proc: &mut Proc, target: Dialect) -> Result<(), Fault> {
    let mut results = Vec::new();
    for var in header
        .live_out
        .iter()
        .filter_map(|name| proc.vars.get(name))
    {
        let (info, name) = (&proc.vars[var], proc.vars.name(var));
        if info.kind == Kind::Array || (info.ty.is_float() && target == Dialect::Nju) {
            let message = format!(
                "only output counts in {}, and it cannot print `{name}` (see --live-out)",
                title(target)
            );
            return Err(Fault::Input(message));
        }
        results.push(Stmt::new(Op::Print, None, [var.into()]));
    }
    let mut edits = Edits::new(header, proc, false);
    for (at, stmt) in proc
        .code
        .iter()
        .enumerate()
        .filter(|(_, stmt)| matches!(stmt.op, Op::Return | Op::Halt))
    {
        let value = stmt.args.first().copied();
        if target == Dialect::Bril && value.is_some_and(|value| value != Operand::Int(0)) {
            return Err(refusal(
                header,
                proc,
                stmt,
                target,
                "its main returns nothing, so print the value",
            ));
        }
        let mut change = edits.change(at, String::new);
        results
            .iter()
            .for_each(|print| _ = change.insert_before(at, print.clone()));
        change.replace(
            at,
            Stmt::new(Op::Return, None, value.filter(|_| target == Dialect::Nju)),
        );
    }
    let end = proc.code.len();
    if runs_off_the_end(proc) {
        for print in results {
            edits.change(end, String::new).insert_before(end, print);
        }
    }
    edits.finish().apply(header, proc);
    proc.result = None;
    Ok(())
}

/// Writes out the 0 that a local starts with, and that a procedure returns by default. Gives main's inputs.
fn set_locals(header: &Header, proc: &mut Proc) -> Vec<Var> {
    for (var, is_mentioned) in proc.vars.iter().zip(proc.mentioned_vars()) {
        if !is_mentioned {
            proc.vars[var] = Default::default();
        } else if proc.vars[var].scope == Scope::Global {
            proc.vars[var].scope = Scope::Local;
        }
    }
    if header.dialect == Dialect::Bril {
        return Vec::new();
    }
    let cfg = Cfg::new(proc);
    let mut unset = read_before_set(proc, &cfg, &Dominators::new(&cfg, cfg.entry()));
    unset
        .retain(|&var| proc.vars[var].scope == Scope::Local && proc.vars[var].kind == Kind::Scalar);
    let inputs = if proc.is_main() && header.meaning().main_is_top_level {
        std::mem::take(&mut unset)
    } else {
        Vec::new()
    };
    let mut edits = Edits::new(header, proc, false);
    unset.into_iter().for_each(|var| {
        _ = edits
            .change(0, String::new)
            .insert_above(0, Stmt::copy(var, 0))
    });
    if proc.result.is_some() {
        let (zero, end) = (Stmt::new(Op::Return, None, [0.into()]), proc.code.len());
        for (at, _) in proc
            .code
            .iter()
            .enumerate()
            .filter(|(_, stmt)| stmt.op == Op::Return && stmt.args.is_empty())
        {
            edits.change(at, String::new).replace(at, zero.clone());
        }
        if runs_off_the_end(proc) {
            edits.change(end, String::new).insert_before(end, zero);
        }
    }
    edits.finish().apply(header, proc);
    inputs
}

pub(super) fn runs_off_the_end(proc: &Proc) -> bool {
    let is_end = |label| proc.labels.position(label) == Some(proc.code.len());
    proc.code.last().is_none_or(Stmt::falls_through)
        || proc.code.iter().flat_map(Stmt::labels).any(is_end)
}

/// Bril's only input is main's arguments, which can stand for the `read`s that run exactly once.
fn reads_to_params(
    header: &Header,
    proc: &mut Proc,
    inputs: Vec<Var>,
    runs_once: bool,
) -> Result<(), Fault> {
    let cfg = Cfg::new(proc);
    let dominators = Dominators::new(&cfg, cfg.entry());
    let (loops, is_reducible) = (Loops::new(&cfg, &dominators), dominators.is_reducible(&cfg));
    let mut edits = Edits::new(header, proc, false);
    let mut params = Vec::new();
    let mut seen = vec![false; proc.vars.len()];
    proc.params
        .iter()
        .chain(&inputs)
        .for_each(|&var| seen[var.index()] = true);
    let unreachable = cfg
        .blocks()
        .filter(|&block| !dominators.is_reachable(block));
    for block in dominators
        .reverse_postorder()
        .iter()
        .copied()
        .chain(unreachable)
    {
        let is_first = cfg.preds(block) == [cfg.entry()];
        let is_sure = is_first
            || (is_reducible
                && loops.nesting(block) == 0
                && dominators.dominates(block, cfg.exit()));
        for at in cfg.range(block) {
            let stmt = &proc.code[at];
            if let (Op::Read, Some(dest)) = (stmt.op, stmt.dest) {
                if !runs_once || !is_sure {
                    let reason = "its only input is main's arguments, so a `read` has to run exactly once, in main";
                    return Err(refusal(header, proc, stmt, Dialect::Bril, reason));
                }
                let param = if seen[dest.index()] {
                    edits.temporary(proc.vars[dest].ty)
                } else {
                    dest
                };
                let mut change = edits.change(at, String::new);
                if param == dest {
                    change.delete(at)
                } else {
                    change.replace(at, Stmt::copy(dest, param))
                };
                params.push(param);
            }
            stmt.vars().for_each(|var| seen[var.index()] = true);
        }
    }
    edits.finish().apply(header, proc);
    for param in params.into_iter().chain(inputs) {
        proc.vars[param].scope = Scope::Param(Mode::Value);
        proc.params.push(param);
    }
    Ok(())
}

/// The Nanjing IR's only input is `READ`.
fn params_to_reads(header: &Header, proc: &mut Proc, inputs: Vec<Var>) {
    let params = std::mem::take(&mut proc.params);
    params
        .iter()
        .for_each(|&param| proc.vars[param].scope = Scope::Local);
    let mut edits = Edits::new(header, proc, false);
    for var in params.into_iter().chain(inputs) {
        edits
            .change(0, String::new)
            .insert_above(0, Stmt::new(Op::Read, Some(var), []));
    }
    edits.finish().apply(header, proc);
    proc.result = Some(Type::INT);
}
