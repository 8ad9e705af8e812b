//! The lines of one function of the Nanjing IR.
//!
//! The reader gives an operand `*p` or `&x` a statement of its own. Here it is folded back into its line:
//!
//! ```text
//! _t1 = *p;  x = _t1 - k     =>     x := *p - k
//! ```

use rustc_hash::FxHashMap;
use tac_ir::{EntityRef, Kind, Label, Name, Op, Operand, Proc, Stmt, Var};

use crate::lines::{self, Line};

/// `DEC` takes a multiple of this many bytes.
const WORD: u64 = 4;

pub(super) struct Function<'a> {
    proc: &'a Proc,
    functions: &'a FxHashMap<&'a Name, Name>,
    labels: &'a FxHashMap<Label, Name>,
    vars: &'a [Name],
    /// How often each variable is mentioned.
    mentions: Vec<u32>,
    /// The temporaries that are written as `*p` or `&x` where they are used.
    folded: FxHashMap<Var, String>,
}

impl<'a> Function<'a> {
    /// Takes the spellings of the program's functions, and of this one's labels and variables.
    pub(super) fn new(
        proc: &'a Proc,
        functions: &'a FxHashMap<&'a Name, Name>,
        labels: &'a FxHashMap<Label, Name>,
        vars: &'a [Name],
    ) -> Self {
        let mut mentions = vec![0; proc.vars.len()];
        for param in &proc.params {
            mentions[param.index()] += 1;
        }
        for var in proc.code.iter().flat_map(Stmt::vars) {
            mentions[var.index()] += 1;
        }
        Self {
            proc,
            functions,
            labels,
            vars,
            mentions,
            folded: FxHashMap::default(),
        }
    }

    /// The function's text, or the statement that cannot be written.
    pub(super) fn write(mut self) -> Result<String, &'a Stmt> {
        let proc = self.proc;
        let mut text = self.heading();
        let lines = lines::of(proc);
        let mut merged_store = None;
        for (index, &line) in lines.iter().enumerate() {
            let at = match line {
                Line::Label(label) => {
                    text += &format!("LABEL {} :\n", self.labels[&label]);
                    continue;
                }
                Line::Stmt(at) if merged_store == Some(at) => continue,
                Line::Stmt(at) => at,
            };
            let stmt = &proc.code[at];
            let mut dest = stmt.dest.map(|dest| self.operand(dest.into()));
            if let Some(result) = stmt.dest
                && let Some(user) = self.only_user(stmt, result, &lines[index + 1..])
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
            text += &self.statement(stmt, dest).ok_or(stmt)?;
            text.push('\n');
        }
        Ok(text)
    }

    /// The `FUNCTION`, `PARAM` and `DEC` lines.
    fn heading(&self) -> String {
        let proc = self.proc;
        let mut text = format!("FUNCTION {} :\n", self.functions[&proc.name]);
        for param in &proc.params {
            text += &format!("PARAM {}\n", self.vars[param.index()]);
        }
        for var in proc.vars.iter() {
            if proc.vars[var].kind == Kind::Array && self.mentions[var.index()] > 0 {
                let bytes = proc.vars[var]
                    .sizes
                    .first()
                    .map_or(WORD, |&size| size.max(1));
                let rounded = bytes.checked_next_multiple_of(WORD).unwrap_or(bytes);
                text += &format!("DEC {} {rounded}\n", self.vars[var.index()]);
            }
        }
        text
    }

    /// The position of the one statement that takes a result, if the two came from one line and can be one again.
    fn only_user(&self, stmt: &Stmt, result: Var, following: &[Line]) -> Option<usize> {
        if !self.is_from_reader(result) || self.mentions[result.index()] != 2 {
            return None;
        }
        // A line has two operands, so the other one's statement may stand in between.
        for &line in following.iter().take(2) {
            let Line::Stmt(at) = line else { return None };
            let next = &self.proc.code[at];
            if self.is_other_operand(next, stmt) {
                continue;
            }
            // The address in a cell has to be a name, and so is no place for an operand.
            let cell_length = next.cell().map_or(0, |cell| cell.len());
            let takes_result = next.args[cell_length..].contains(&result.into());
            let can_fold = takes_result && next.line == stmt.line && next.op != Op::Call;
            return can_fold.then_some(at);
        }
        None
    }

    /// Whether `other` stands for an operand `*p` or `&x`, and changes nothing that `stmt` reads.
    fn is_other_operand(&self, other: &Stmt, stmt: &Stmt) -> bool {
        let (Op::Load | Op::Addr, Some(dest)) = (other.op, other.dest) else {
            return false;
        };
        self.is_from_reader(dest) && !stmt.args.contains(&dest.into())
    }

    /// Whether a variable is one of the temporaries with which the reader splits a line.
    fn is_from_reader(&self, var: Var) -> bool {
        self.proc.vars.name(var).starts_with("_t")
    }

    fn statement(&self, stmt: &Stmt, dest: Option<String>) -> Option<String> {
        let target = stmt.target.map(|label| &self.labels[&label]);
        Some(match (stmt.op, &stmt.args[..]) {
            (Op::Jump, _) => format!("GOTO {}", target?),
            (Op::Branch, &[left, right]) => {
                let mut relation = stmt.test.relation?;
                if stmt.test.negated {
                    relation = relation.negation(stmt.ty)?;
                }
                format!("IF {} GOTO {}", self.binary(left, relation, right), target?)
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
        match (stmt.op, &stmt.args[..]) {
            (Op::Copy, &[value]) => Some(self.operand(value)),
            (Op::Add | Op::Sub | Op::Mul | Op::Div, &[left, right]) => {
                Some(self.binary(left, stmt.op, right))
            }
            (Op::Addr, &[Operand::Var(var)]) => Some(format!("&{}", self.vars[var.index()])),
            (Op::Load, &[pointer]) => self.cell(pointer),
            (Op::Call, _) => Some(format!("CALL {}", self.functions.get(stmt.callee()?)?)),
            _ => None,
        }
    }

    fn binary(&self, left: Operand, op: Op, right: Operand) -> String {
        format!(
            "{} {} {}",
            self.operand(left),
            op.symbol(),
            self.operand(right)
        )
    }

    /// An array's name alone is its first cell.
    fn cell(&self, pointer: Operand) -> Option<String> {
        let name = &self.vars[pointer.var()?.index()];
        let star = if self.is_array(pointer) { "" } else { "*" };
        Some(format!("{star}{name}"))
    }

    fn operand(&self, operand: Operand) -> String {
        let Some(var) = operand.var() else {
            return format!("#{}", operand.int().unwrap_or_default());
        };
        let name = &self.vars[var.index()];
        if self.is_array(operand) {
            return format!("&{name}");
        }
        match self.folded.get(&var) {
            Some(text) => text.clone(),
            None => name.to_string(),
        }
    }

    fn is_array(&self, operand: Operand) -> bool {
        operand
            .var()
            .is_some_and(|var| self.proc.vars[var].kind == Kind::Array)
    }
}
