//! Rewrites what a listing would not carry: names that cannot be read, `param`s out of order, and arguments whose
//! text would mean something else.

use rustc_hash::{FxHashMap, FxHashSet};
use tac_ir::{
    Actual, Dialect, Edits, EntityRef, Fault, Form, Header, Kind, Labels, Mode, Name, Notation, Op,
    Operand, Operands, Proc, Program, Scope, Stmt, Thunk, Var, VarInfo, gather_arguments,
    is_temporary, is_temporary_or_register,
};

use super::plain;
use crate::names::respell_unless;

pub(super) fn prepare(program: &Program, notation: Notation) -> Result<Program, Fault> {
    let mut program = Program {
        header: program.header.clone(),
        procs: program.procs.clone(),
        steps: Vec::new(),
    };
    let read_in = program.header.notation;
    match (program.header.dialect, notation) {
        (Dialect::Machine, Notation::Machine) => {}
        (_, Notation::Machine) => {
            program = tac_gen::generate(program, tac_gen::Config::default(), None)?
        }
        (Dialect::Plain, _) if plain::is_plain(&program) => {}
        _ => plain::translate(&mut program)?,
    }
    program.header.notation = read_in;
    rename_procedures(&mut program, notation);
    rename_variables(&mut program, notation);
    let Program { header, procs, .. } = &mut program;
    let has_references = procs
        .iter()
        .flat_map(|proc| proc.vars.iter().map(|var| &proc.vars[var]))
        .any(is_reference);
    let shows_locations = procs.iter().any(takes_address_of_reference);
    let modes = |proc: &Proc| {
        proc.params
            .iter()
            .map(|&param| proc.vars[param].scope)
            .collect()
    };
    let modes: Modes = procs
        .iter()
        .map(|proc| (proc.name.clone(), modes(proc)))
        .collect();
    let called: FxHashSet<_> = procs
        .iter()
        .flat_map(|proc| &proc.code)
        .filter_map(Stmt::callee)
        .cloned()
        .collect();
    for proc in procs.iter_mut() {
        if notation == Notation::Machine {
            // These types say how a value is printed and read.
            let is_kept = |proc: &Proc, var| {
                proc.vars[var].kind == Kind::Slot || proc.is_main() && proc.params.contains(&var)
            };
            plain::erase_types(proc, is_kept);
        } else {
            if !params_are_in_order(proc, &modes) {
                gather_arguments(header, proc);
            }
            if has_references {
                protect_arguments(header, proc, &modes, shows_locations);
            }
        }
        rename_labels(proc, &called, notation);
    }
    if notation == Notation::Numbered {
        number(procs);
    }
    Ok(program)
}

/// How each procedure takes its parameters.
type Modes = FxHashMap<Name, Vec<Scope>>;

/// Keeps the listing's own numbers if they still rise, and otherwise counts on from the first.
fn number(procs: &mut [Proc]) {
    let numbers = || {
        procs
            .iter()
            .flat_map(|proc| &proc.code)
            .map(|stmt| stmt.number)
    };
    if numbers().all(|number| number.is_some()) && numbers().is_sorted_by(|one, next| one < next) {
        return;
    }
    let first = numbers().next().flatten().unwrap_or(1);
    procs
        .iter_mut()
        .flat_map(|proc| &mut proc.code)
        .zip(first..)
        .for_each(|(stmt, number)| stmt.number = Some(number));
}

/// Renames the procedures that cannot be read or that would hide a built-in in use. In a listing nothing calls main, so
/// one that is called gets another name, and a new main calls that.
fn rename_procedures(program: &mut Program, notation: Notation) {
    let (mut built_ins, mut calls_main) = (FxHashSet::default(), false);
    for stmt in program.procs.iter().flat_map(|proc| &proc.code) {
        stmt.visit(&mut |stmt| {
            built_ins.extend((stmt.op.form() == Form::Function).then(|| stmt.op.symbol()));
            calls_main |= stmt.callee().is_some_and(|callee| callee == "main")
                && program.header.meaning().main_is_top_level;
        });
    }
    let is_fine = |name: &str| match name {
        "main" => !calls_main,
        _ => {
            tac_parse::is_name(name, notation)
                && !built_ins.contains(name)
                && !looks_like_main(name)
        }
    };
    let old: Vec<_> = program.procs.iter().map(|proc| proc.name.clone()).collect();
    let new = respell_unless(old.iter(), is_fine);
    if new == old {
        return;
    }
    let renamed: FxHashMap<_, _> = old.iter().zip(&new).collect();
    let mut starter = None;
    for proc in &mut program.procs {
        if proc.is_main() && calls_main {
            let mut main = Proc {
                name: proc.name.clone(),
                ..Proc::default()
            };
            main.params = proc
                .params
                .iter()
                .map(|&param| {
                    main.vars
                        .declare(proc.vars.name(param).clone(), proc.vars[param].clone())
                })
                .collect();
            main.code.push(Stmt::call(
                None,
                renamed[&proc.name].clone(),
                main.params.iter().map(|&param| Actual::Value(param.into())),
            ));
            starter = Some(main);
        }
        proc.name = renamed[&proc.name].clone();
        for stmt in &mut proc.code {
            stmt.visit_mut(&mut |stmt| {
                if let Some(&callee) = stmt.callee().and_then(|callee| renamed.get(callee)) {
                    *stmt =
                        Stmt::call(stmt.dest, callee.clone(), stmt.actuals()).at_line(stmt.line);
                }
            });
        }
    }
    program.procs.extend(starter);
}

fn looks_like_main(name: &str) -> bool {
    name.trim_matches(['_', '@', '.', '$'])
        .eq_ignore_ascii_case("main")
}

/// Renames the variables that cannot be read. A name changes alike everywhere, as it may be a global's or a live one.
fn rename_variables(program: &mut Program, notation: Notation) {
    let Program { header, procs, .. } = program;
    let is_shown = |info: &VarInfo| !matches!(info.kind, Kind::Slot | Kind::Register);
    let is_fine = |name: &str| tac_parse::is_name(name, notation);
    let mut names = header.live_out.clone();
    for vars in procs.iter().map(|proc| &proc.vars).chain([&header.globals]) {
        names.extend(
            vars.iter()
                .filter(|&var| is_shown(&vars[var]))
                .map(|var| vars.name(var).clone()),
        );
    }
    if names.iter().all(|name| is_fine(name)) {
        return;
    }
    let renamed: FxHashMap<_, _> = names
        .iter()
        .zip(respell_unless(names.iter(), is_fine))
        .collect();
    for vars in procs
        .iter_mut()
        .map(|proc| &mut proc.vars)
        .chain([&mut header.globals])
    {
        let old = std::mem::take(vars);
        for var in old.iter() {
            let name = if is_shown(&old[var]) {
                &renamed[old.name(var)]
            } else {
                old.name(var)
            };
            vars.declare(name.clone(), old[var].clone());
        }
    }
    header.live_out = header
        .live_out
        .iter()
        .map(|name| renamed[name].clone())
        .collect();
}

/// Renames the labels that cannot be read, or that would open a procedure.
fn rename_labels(proc: &mut Proc, called: &FxHashSet<Name>, notation: Notation) {
    let is_fine = |name: &str| {
        let opens = called.contains(name) || looks_like_main(name);
        // In a row, a comparison's result is a label if there is one of that name.
        let clashes = notation == Notation::Quads && proc.vars.get(name).is_some();
        let looks_like_register =
            name.starts_with(['$', '%']) || is_temporary_or_register(name) && !is_temporary(name);
        let clashes = clashes || notation == Notation::Machine && looks_like_register;
        tac_parse::is_name(name.strip_prefix('.').unwrap_or(name), notation) && !opens && !clashes
    };
    let (old, mut labels): (Vec<_>, _) = (
        proc.labels
            .iter()
            .map(|label| proc.labels.name(label))
            .collect(),
        Labels::default(),
    );
    for (label, name) in proc
        .labels
        .iter()
        .zip(respell_unless(old.into_iter(), is_fine))
    {
        let new = labels.intern(&name);
        labels.place(new, proc.labels.position(label));
    }
    proc.labels = labels;
}

/// Whether each call takes the last `param`s above it, as a reader has it do.
fn params_are_in_order(proc: &Proc, modes: &Modes) -> bool {
    let mut waiting: Vec<Operand> = Vec::new();
    proc.code.iter().all(|stmt| {
        if stmt.uses().all(|var| proc.vars[var].kind != Kind::Slot) {
            waiting.extend(stmt.dest.filter(|_| stmt.op == Op::Arg).map(Operand::Var));
            return true;
        }
        let by_value = |callee| {
            modes
                .get(callee)
                .is_none_or(|modes| modes.iter().all(|&mode| mode == Scope::Param(Mode::Value)))
        };
        let fits = stmt.callee().is_some_and(by_value) && waiting.ends_with(&stmt.args);
        waiting.truncate(waiting.len().saturating_sub(stmt.args.len()));
        fits
    })
}

fn is_reference(info: &VarInfo) -> bool {
    matches!(info.scope, Scope::Param(Mode::Ref | Mode::Name))
}

/// Whether it could reach the cells beside an argument, or tell the location of one call's from that of the next.
fn takes_address_of_reference(proc: &Proc) -> bool {
    let mut found = false;
    for outer in &proc.code {
        outer.visit(&mut |stmt| {
            found |= stmt.op == Op::Addr && stmt.uses().any(|var| is_reference(&proc.vars[var]))
        });
    }
    found
}

/// In a listing, a name that is passed by reference is its location, and a cell that is passed by name is found anew at
/// each use. So where a call passes only a value or a fixed cell, a temporary stands in. A temporary is the same place
/// at every call, though, so if the program `shows_locations`, a value is written in braces: `f({t1})`.
fn protect_arguments(header: &Header, proc: &mut Proc, modes: &Modes, shows_locations: bool) {
    let mut mentions = vec![0; proc.vars.len()];
    proc.code
        .iter()
        .for_each(|stmt| stmt.visit_vars(&mut |var| mentions[var.index()] += 1));
    let starts: FxHashSet<_> = proc
        .labels
        .in_order()
        .into_iter()
        .map(|(at, _)| at)
        .collect();
    let mut guard = Guard {
        proc,
        modes,
        shows_locations,
        edits: Edits::new(header, proc, false),
        mentions,
        fresh: FxHashSet::default(),
    };
    for (at, stmt) in proc.code.iter().enumerate() {
        if starts.contains(&at) {
            guard.fresh.clear();
        }
        let mut code = Vec::new();
        guard.statement(stmt, &mut code);
        if let [before @ .., last] = &code[..]
            && (last != stmt || !before.is_empty())
        {
            let mut change = guard.edits.change(at, String::new);
            before
                .iter()
                .for_each(|stmt| _ = change.insert_before(at, stmt.clone()));
            change.replace(at, last.clone());
        }
        guard.fresh.extend(
            stmt.dest
                .filter(|&dest| !header.live_out.contains(proc.vars.name(dest))),
        );
    }
    guard.edits.finish().apply(header, proc);
}

struct Guard<'a> {
    proc: &'a Proc,
    modes: &'a Modes,
    shows_locations: bool,
    edits: Edits<'a>,
    mentions: Vec<u32>,
    /// The variables that the current block has assigned.
    fresh: FxHashSet<Var>,
}

impl Guard<'_> {
    fn statement(&mut self, stmt: &Stmt, code: &mut Vec<Stmt>) {
        let Some((callee, modes)) = stmt
            .callee()
            .and_then(|callee| self.modes.get_key_value(callee))
        else {
            return code.push(stmt.clone());
        };
        let mut parts: Vec<(Operands, Option<Thunk>)> = Vec::new();
        for (index, actual) in stmt.actuals().enumerate() {
            parts.push(match (actual, modes.get(index)) {
                (Actual::Value(Operand::Var(var)), Some(Scope::Param(Mode::Ref)))
                    if self.shows_locations && self.proc.vars[var].kind == Kind::Scalar =>
                {
                    let result = [var.into()].into_iter().collect();
                    (
                        Operands::new(),
                        Some(Thunk {
                            code: Vec::new(),
                            result,
                            is_cell: false,
                        }),
                    )
                }
                (Actual::Value(value), Some(Scope::Param(Mode::Ref | Mode::Name))) => {
                    ([self.held(value, code)].into_iter().collect(), None)
                }
                (Actual::Cell(cell), Some(Scope::Param(Mode::Name))) => (
                    cell.iter().map(|&part| self.held(part, code)).collect(),
                    None,
                ),
                (Actual::Thunk(thunk), _) => {
                    let mut code = Vec::new();
                    thunk
                        .code
                        .iter()
                        .for_each(|stmt| self.statement(stmt, &mut code));
                    (
                        Operands::new(),
                        Some(Thunk {
                            code,
                            ..thunk.clone()
                        }),
                    )
                }
                _ => Default::default(),
            });
        }
        let actuals = stmt
            .actuals()
            .zip(&parts)
            .map(
                |(actual, (operands, thunk))| match (actual, &operands[..], thunk) {
                    (_, _, Some(thunk)) => Actual::Thunk(thunk),
                    (Actual::Value(_), &[value], _) => Actual::Value(value),
                    (Actual::Cell(_), [_, ..], _) => Actual::Cell(operands),
                    _ => actual,
                },
            );
        let mut call = Stmt::call(stmt.dest, callee.clone(), actuals).at_line(stmt.line);
        call.number = stmt.number;
        code.push(call);
    }

    /// An operand of the same value that nothing else reads or writes.
    fn held(&mut self, operand: Operand, code: &mut Vec<Stmt>) -> Operand {
        let Some(var) = operand
            .var()
            .filter(|&var| self.proc.vars[var].kind == Kind::Scalar)
        else {
            return operand;
        };
        let is_own =
            self.proc.vars[var].scope == Scope::Local && is_temporary(self.proc.vars.name(var));
        if is_own && self.mentions[var.index()] == 2 && self.fresh.contains(&var) {
            return operand;
        }
        let temporary = self.edits.temporary(self.proc.vars[var].ty);
        code.push(Stmt::copy(temporary, var));
        temporary.into()
    }
}
