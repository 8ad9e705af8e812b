//! From a program to JSON, with a line for each statement so that it reads and diffs well.

use std::io::{self, Write};

use serde::Serialize;

use super::VERSION;
use super::declaration::Declaration;
use super::statement::{Argument, Statement, Tagged};
use crate::{Actual, EntityRef, Header, Kind, Name, Op, Operand, Proc, Program, Scope, Stmt, Type, VarInfo};

/// Writes a program as JSON.
pub fn write(program: &Program, out: &mut impl Write) -> io::Result<()> {
    let header = &program.header;
    write!(out, "{{\"tac\":{VERSION}")?;
    key(out, "dialect", header.dialect)?;
    header.origin.iter().try_for_each(|origin| key(out, "origin", origin))?;
    header.registers.iter().try_for_each(|registers| key(out, "registers", registers))?;
    key(out, "notation", header.notation)?;
    key(out, "assume", header.assume)?;
    key(out, "live_out", &header.live_out)?;
    key(out, "live_out_given", header.live_out_given)?;
    key(out, "globals", header.globals.iter().map(|var| Declaration::of(&header.globals, var)).collect::<Vec<_>>())?;
    lines(out, "procs", &program.procs, |out, proc| write_proc(header, proc, out))?;
    if !program.steps.is_empty() {
        lines(out, "steps", &program.steps, |out, step| {
            write!(out, "{{\"pass\":{}", serde_json::to_string(&step.pass)?)?;
            key(out, "summary", &step.summary)?;
            lines(out, "notes", &step.notes, value)?;
            out.write_all(b",\"program\":")?;
            write(&step.program, out)?;
            out.write_all(b"}")
        })?;
    }
    out.write_all(b"}\n")
}

fn write_proc<W: Write>(header: &Header, proc: &Proc, out: &mut W) -> io::Result<()> {
    out.write_all(b"{\"name\":")?;
    value(out, &proc.name)?;
    key(out, "line", proc.line)?;
    key(out, "params", proc.params.iter().map(|&param| Declaration::of(&proc.vars, param)).collect::<Vec<_>>())?;
    proc.result.iter().try_for_each(|result| key(out, "result", result))?;
    let mentioned = proc.mentioned_vars();
    let locals = proc.vars.iter().filter(|&var| {
        let (info, name) = (&proc.vars[var], proc.vars.name(var));
        let implied = info.ty == Type::INT && info.kind == Kind::Slot
            || *info == VarInfo::default() && header.globals.get(name).is_none();
        info.scope == Scope::Local
            && !implied
            && (mentioned[var.index()] || proc.is_main() && header.live_out.contains(name))
    });
    let mut locals: Vec<_> = locals.map(|var| Declaration::of(&proc.vars, var)).collect();
    locals.sort_by(|a, b| a.name.cmp(&b.name));
    key(out, "locals", locals)?;
    let mut labels = proc.labels.in_order().into_iter().peekable();
    let mut labels_at = |at| -> Vec<Name> {
        let here = std::iter::from_fn(|| labels.next_if(|&(position, _)| position == at));
        here.map(|(_, label)| proc.labels.name(label).clone()).collect()
    };
    lines(out, "code", proc.code.iter().enumerate(), |out, (at, stmt)| {
        value(out, statement(proc, stmt, labels_at(at)))
    })?;
    key(out, "end_labels", labels_at(proc.code.len()))?;
    proc.graph.iter().try_for_each(|graph| key(out, "graph", graph))?;
    proc.annotations.blocks.iter().try_for_each(|blocks| lines(out, "blocks", blocks, value))?;
    proc.annotations.others.iter().try_for_each(|(name, annotation)| key(out, name, annotation))?;
    out.write_all(b"}")
}

fn statement(proc: &Proc, stmt: &Stmt, labels: Vec<Name>) -> Statement {
    let label = |label| proc.labels.name(label).clone();
    Statement {
        labels,
        op: stmt.op,
        ty: if stmt.float { Type::FLOAT } else { Type::INT },
        dest: stmt.dest.map(|dest| proc.vars.name(dest).clone()),
        callee: stmt.callee().cloned(),
        opaque: stmt.is_opaque(),
        test: stmt.test.relation,
        negated: stmt.test.negated,
        args: match stmt.op {
            Op::Call => stmt.actuals().map(|actual| argument(proc, actual)).collect(),
            _ => stmt.args.iter().map(|&arg| argument(proc, Actual::Value(arg))).collect(),
        },
        auto: stmt.auto,
        target: stmt.target.map(label),
        otherwise: stmt.otherwise.map(label),
        number: stmt.number,
        line: stmt.line,
    }
}

fn argument(proc: &Proc, actual: Actual) -> Argument {
    Argument::Tagged(Box::new(match actual {
        Actual::Value(Operand::Var(var)) => return Argument::Name(proc.vars.name(var).clone()),
        Actual::Value(Operand::Text(text)) => Tagged::Text(proc.texts[text].clone()),
        Actual::Value(constant) => return Argument::Constant(constant),
        Actual::Variable(var) => Tagged::Variable(proc.vars.name(var).clone()),
        Actual::Cell(cell) => Tagged::Cell(cell.iter().map(|&arg| argument(proc, Actual::Value(arg))).collect()),
        Actual::Thunk(thunk) => Tagged::Thunk {
            code: thunk.code.iter().map(|stmt| statement(proc, stmt, Vec::new())).collect(),
            result: argument(
                proc,
                if thunk.is_cell { Actual::Cell(&thunk.result) } else { Actual::Value(thunk.result[0]) },
            ),
        },
    }))
}

fn value<W: Write>(out: &mut W, value: impl Serialize) -> io::Result<()> {
    Ok(serde_json::to_writer(out, &value)?)
}

fn key<W: Write>(out: &mut W, name: &str, content: impl Serialize) -> io::Result<()> {
    out.write_all(b",")?;
    value(out, name)?;
    out.write_all(b":")?;
    value(out, content)
}

/// A key whose value is an array with one item on each line.
fn lines<W: Write, T>(
    out: &mut W,
    name: &str,
    items: impl IntoIterator<Item = T>,
    mut write: impl FnMut(&mut W, T) -> io::Result<()>,
) -> io::Result<()> {
    write!(out, ",\"{name}\":[")?;
    for (index, item) in items.into_iter().enumerate() {
        out.write_all(if index == 0 { b"\n" } else { b",\n" })?;
        write(out, item)?;
    }
    out.write_all(b"\n]")
}
