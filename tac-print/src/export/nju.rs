//! The Nanjing IR.
//!
//! What is written suits both of the course's simulators. The one in Python has one table of variables, and one of labels
//! and functions. The one in C++ wants a function above its calls, and only an operand after `*p :=`.
//!
//! Every call has a destination and every function ends in `RETURN`. An operand `*p` or `&x`, which the reader gave a
//! statement of its own, is put back in its line.

use std::fmt::Write;

use rustc_hash::FxHashMap;
use tac_ir::{
    Dialect, Edits, EntityRef, Fault, Header, Kind, Label, Name, Op, Operand, Proc, Program, Stmt,
    Type, Var, gather_arguments, spread_arguments,
};

use super::close::runs_off_the_end;
use super::refuse::refusal;
use crate::names::respell_unless;

const KEYWORDS: [&str; 11] = [
    "FUNCTION", "LABEL", "GOTO", "IF", "DEC", "PARAM", "ARG", "CALL", "READ", "WRITE", "RETURN",
];

/// The program in the Nanjing IR.
pub(crate) fn nju(program: &Program) -> Result<String, Fault> {
    let unit = if program.header.dialect == Dialect::Nju {
        1
    } else {
        4
    };
    let Program {
        header, mut procs, ..
    } = super::translate(program, Dialect::Nju)?;
    procs.iter_mut().for_each(|proc| legalize(&header, proc));
    let procs = callees_first(&procs);
    let placed: Vec<_> = procs.iter().map(|proc| proc.labels.in_order()).collect();
    let shown: Vec<_> = procs.iter().map(|proc| shown_vars(proc)).collect();

    // The first to have a name keeps it, so the functions go ahead of the labels. Only a function can be `main`.
    let main = Name::from("main");
    let mut places: Vec<_> = procs.iter().map(|proc| &proc.name).collect();
    places.push(&main);
    let mut vars = Vec::new();
    for (index, proc) in procs.iter().enumerate() {
        places.extend(
            placed[index]
                .iter()
                .map(|&(_, label)| proc.labels.name(label)),
        );
        vars.extend(shown[index].iter().map(|&var| proc.vars.name(var)));
    }
    let mut place_names =
        respell_unless(places.into_iter(), |name| is_name(name) && name != "MAIN").into_iter();
    let mut var_names = respell_unless(vars.into_iter(), is_name).into_iter();
    let functions = procs
        .iter()
        .map(|proc| &proc.name)
        .zip(&mut place_names)
        .collect();
    let mut label_names = place_names.skip(1);

    let mut text = String::new();
    for ((proc, placed), shown) in procs.into_iter().zip(&placed).zip(shown) {
        let labels = placed
            .iter()
            .map(|&(_, label)| label)
            .zip(&mut label_names)
            .collect();
        let mut vars = vec![Name::default(); proc.vars.len()];
        for (var, name) in shown.into_iter().zip(&mut var_names) {
            vars[var.index()] = name;
        }
        let mut writer = Writer {
            proc,
            functions: &functions,
            labels,
            vars,
            folded: FxHashMap::default(),
        };
        text += if text.is_empty() { "" } else { "\n" };
        writer.function(placed, unit, &mut text).map_err(|stmt| {
            refusal(
                &header,
                proc,
                stmt,
                Dialect::Nju,
                "it has no such statement",
            )
        })?;
    }
    Ok(text)
}

fn is_name(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        && !KEYWORDS
            .iter()
            .any(|keyword| keyword.eq_ignore_ascii_case(name))
}

fn shown_vars(proc: &Proc) -> Vec<Var> {
    let is_mentioned = proc.mentioned_vars();
    proc.vars
        .iter()
        .filter(|&var| is_mentioned[var.index()] && proc.vars[var].kind != Kind::Slot)
        .collect()
}

/// Each function below those that it calls, as far as recursion allows, and main last. Otherwise they keep their order.
fn callees_first(procs: &[Proc]) -> Vec<&Proc> {
    let others = procs.iter().filter(|proc| !proc.is_main());
    let mut unvisited: FxHashMap<_, _> = others.clone().map(|proc| (&proc.name, proc)).collect();
    let mut order = Vec::new();
    for root in others {
        let Some(root) = unvisited.remove(&root.name) else {
            continue;
        };
        let mut path = vec![(root, root.code.iter())];
        while let Some((proc, rest)) = path.last_mut() {
            match rest.find_map(|stmt| unvisited.remove(stmt.callee()?)) {
                Some(callee) => path.push((callee, callee.code.iter())),
                None => {
                    order.push(*proc);
                    path.pop();
                }
            }
        }
    }
    order.extend(procs.iter().find(|proc| proc.is_main()));
    order
}

/// Leaves only statements that have a line of their own.
fn legalize(header: &Header, proc: &mut Proc) {
    if !arguments_are_stacked(proc) {
        gather_arguments(header, proc);
        spread_arguments(header, proc);
    }
    let mut edits = Edits::new(header, proc, false);
    for (at, old) in proc.code.iter().enumerate() {
        let (mut stmt, mut before) = (old.clone(), None);
        match (stmt.op, &old.args[..]) {
            (Op::Call, _) if stmt.dest.is_none() => stmt.dest = Some(edits.temporary(Type::INT)),
            (Op::Return, []) => stmt.args.push(0.into()),
            (Op::Branch, [_]) => (stmt.test.relation, _) = (Some(Op::Ne), stmt.args.push(0.into())),
            (Op::Addr, &[base, offset]) => stmt = Stmt::new(Op::Add, old.dest, [base, offset]),
            (Op::Load, &[_, Operand::Int(0)]) | (Op::Store, &[_, Operand::Int(0), _]) => {
                _ = stmt.args.remove(1)
            }
            (Op::Load, &[base, offset]) | (Op::Store, &[base, offset, _]) => {
                let address = edits.temporary(Type::INT);
                before = Some(Stmt::binary(address, base, Op::Add, offset));
                stmt.args.remove(1);
                stmt.args[0] = address.into();
            }
            _ => {}
        }
        if let Some(&[address @ Operand::Int(_)]) = stmt.cell() {
            let pointer = edits.temporary(Type::INT);
            before = Some(Stmt::copy(pointer, address));
            stmt.args[0] = pointer.into();
        }
        let mut change = edits.change(at, String::new);
        before.map(|address| change.insert_before(at, address));
        stmt.otherwise
            .take()
            .map(|otherwise| change.insert_after(at, Stmt::jump(otherwise)));
        change.replace(at, stmt);
    }
    if runs_off_the_end(proc) {
        let end = proc.code.len();
        edits
            .change(end, String::new)
            .insert_before(end, Stmt::new(Op::Return, None, [0.into()]));
    }
    edits.finish().apply(header, proc);
}

/// Whether each call takes just the latest `ARG`s, last argument first, as the reader will assume.
fn arguments_are_stacked(proc: &Proc) -> bool {
    let mut waiting = Vec::new();
    let fits = |stmt: &Stmt| {
        waiting.extend(stmt.dest.filter(|_| stmt.op == Op::Arg).map(Operand::Var));
        stmt.op != Op::Call || stmt.args.iter().all(|&arg| waiting.pop() == Some(arg))
    };
    proc.code.iter().all(fits) && waiting.is_empty()
}

struct Writer<'a> {
    proc: &'a Proc,
    functions: &'a FxHashMap<&'a Name, Name>,
    labels: FxHashMap<Label, Name>,
    vars: Vec<Name>,
    /// The temporaries that are written as `*p` or `&x` where they are used.
    folded: FxHashMap<Var, String>,
}

impl<'a> Writer<'a> {
    /// Writes the function, or gives the statement that cannot be written.
    fn function(
        &mut self,
        labels: &[(usize, Label)],
        unit: u64,
        text: &mut String,
    ) -> Result<(), &'a Stmt> {
        let proc = self.proc;
        let _ = writeln!(text, "FUNCTION {} :", self.functions[&proc.name]);
        proc.params
            .iter()
            .for_each(|param| _ = writeln!(text, "PARAM {}", self.vars[param.index()]));
        let mut mentions = vec![0; proc.vars.len()];
        proc.code
            .iter()
            .flat_map(Stmt::vars)
            .chain(proc.params.iter().copied())
            .for_each(|var| mentions[var.index()] += 1);
        for array in proc
            .vars
            .iter()
            .filter(|&var| proc.vars[var].kind == Kind::Array && mentions[var.index()] > 0)
        {
            let bytes = proc.vars[array]
                .sizes
                .first()
                .map_or(4, |size| size.saturating_mul(unit));
            let bytes = bytes.max(1).checked_next_multiple_of(4).unwrap_or(bytes);
            let _ = writeln!(text, "DEC {} {bytes}", self.vars[array.index()]);
        }
        let mut labels = labels.iter().peekable();
        let mut merged_store = None;
        for at in 0..=proc.code.len() {
            while let Some((_, label)) = labels.next_if(|(position, _)| *position == at) {
                let _ = writeln!(text, "LABEL {} :", self.labels[label]);
            }
            let Some(stmt) = proc.code.get(at).filter(|_| merged_store != Some(at)) else {
                continue;
            };
            let end = labels
                .peek()
                .map_or(proc.code.len(), |&&(position, _)| position);
            let mut dest = stmt.dest.map(|dest| self.operand(dest.into()));
            if let Some(result) = stmt.dest.filter(|result| mentions[result.index()] == 2)
                && let Some(user) = self.user(at, end)
            {
                if matches!(stmt.op, Op::Load | Op::Addr) {
                    self.folded.insert(result, self.value(stmt).ok_or(stmt)?);
                    continue;
                }
                // An array's first cell has a name, so unlike `*p` it can take the result of any statement.
                let store = &proc.code[user];
                if user == at + 1 && store.op == Op::Store && self.is_array(store.args[0]) {
                    dest = self.cell(store.args[0]);
                    merged_store = Some(user);
                }
            }
            let _ = writeln!(text, "{}", self.stmt(stmt, dest).ok_or(stmt)?);
        }
        Ok(())
    }

    /// The statement of the same source line that takes the result of the one at a position as a value, with at most
    /// a harmless one between them.
    fn user(&self, at: usize, end: usize) -> Option<usize> {
        let (code, stmt) = (&self.proc.code, &self.proc.code[at]);
        let result = stmt
            .dest
            .filter(|&dest| self.proc.vars.name(dest).starts_with("_t"))?;
        let takes = |user: &Stmt| {
            user.args
                .iter()
                .skip(user.cell().map_or(0, <[_]>::len))
                .any(|&arg| arg == result.into())
        };
        let is_harmless = |other: &Stmt| {
            matches!(other.op, Op::Load | Op::Addr)
                && other.dest.is_some_and(|dest| {
                    !stmt.args.contains(&dest.into()) && self.proc.vars.name(dest).starts_with("_t")
                })
        };
        let user = (at + 1..end.min(at + 3)).find(|&next| !is_harmless(&code[next]))?;
        (code[user].line == stmt.line && takes(&code[user]) && code[user].op != Op::Call)
            .then_some(user)
    }

    fn stmt(&self, stmt: &Stmt, dest: Option<String>) -> Option<String> {
        let target = stmt.target.map(|label| &self.labels[&label]);
        Some(match (stmt.op, &stmt.args[..]) {
            (Op::Jump, _) => format!("GOTO {}", target?),
            (Op::Branch, &[left, right]) => {
                let relation = if stmt.test.negated {
                    stmt.test.relation?.negation(Type::INT)?
                } else {
                    stmt.test.relation?
                };
                format!(
                    "IF {} {} {} GOTO {}",
                    self.operand(left),
                    relation.symbol(),
                    self.operand(right),
                    target?
                )
            }
            (Op::Arg, &[value]) => format!("ARG {}", self.operand(value)),
            (Op::Print, &[value]) => format!("WRITE {}", self.operand(value)),
            (Op::Return, &[value]) => format!("RETURN {}", self.operand(value)),
            (Op::Read, _) => format!("READ {}", dest?),
            (Op::Store, &[pointer, value]) => {
                format!("{} := {}", self.cell(pointer)?, self.operand(value))
            }
            _ => format!("{} := {}", dest?, self.value(stmt)?),
        })
    }

    /// What stands to the right of `:=`.
    fn value(&self, stmt: &Stmt) -> Option<String> {
        Some(match (stmt.op, &stmt.args[..]) {
            (Op::Copy, &[value]) => self.operand(value),
            (Op::Add | Op::Sub | Op::Mul | Op::Div, &[left, right]) => {
                format!(
                    "{} {} {}",
                    self.operand(left),
                    stmt.op.symbol(),
                    self.operand(right)
                )
            }
            (Op::Addr, &[Operand::Var(var)]) => format!("&{}", self.vars[var.index()]),
            (Op::Load, &[pointer]) => self.cell(pointer)?,
            (Op::Call, _) => format!("CALL {}", self.functions.get(stmt.callee()?)?),
            _ => return None,
        })
    }

    fn is_array(&self, operand: Operand) -> bool {
        operand
            .var()
            .is_some_and(|var| self.proc.vars[var].kind == Kind::Array)
    }

    /// An array's name alone is its first cell.
    fn cell(&self, pointer: Operand) -> Option<String> {
        let var = pointer.var()?;
        Some(format!(
            "{}{}",
            if self.proc.vars[var].kind == Kind::Array {
                ""
            } else {
                "*"
            },
            self.vars[var.index()]
        ))
    }

    fn operand(&self, operand: Operand) -> String {
        match operand {
            Operand::Var(var) if self.proc.vars[var].kind == Kind::Array => {
                format!("&{}", self.vars[var.index()])
            }
            Operand::Var(var) => self
                .folded
                .get(&var)
                .cloned()
                .unwrap_or_else(|| self.vars[var.index()].to_string()),
            constant => format!("#{}", constant.int().unwrap_or_default()),
        }
    }
}
