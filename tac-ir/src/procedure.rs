//! A procedure: a list of statements, with the variables, labels and strings that they name.
//!
//! A statement is known by its position in [`Proc::code`], counted from 0. Labels are no statements: each points at a
//! position, and `code.len()` is the end of the procedure.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};
use smol_str::ToSmolStr;

use crate::{
    Annotations, EntityRef, Extra, Kind, Name, Op, Operand, PrimaryMap, Stmt, Type, Var, Vars,
    handle,
};

handle! {
    /// A label of one procedure: an index into its [`Labels`].
    pub Label
}

handle! {
    /// A string constant of one procedure.
    pub Text
}

/// A procedure, or the main program.
#[derive(Clone, Debug, Default)]
pub struct Proc {
    /// Its name. Statements outside any procedure form `main`.
    pub name: Name,
    /// The source line of its header, or 0.
    pub line: u32,
    /// Its formal parameters, first to last.
    pub params: Vec<Var>,
    /// The type of the value that it returns, if it returns one.
    pub result: Option<Type>,
    /// Every variable that it mentions, the globals among them.
    pub vars: Vars,
    /// Its labels.
    pub labels: Labels,
    /// Its string constants.
    pub texts: PrimaryMap<Text, Name>,
    /// Its statements.
    pub code: Vec<Stmt>,
    /// The flow graph that the user gave in place of code.
    pub graph: Option<BareGraph>,
    /// What earlier filters found out about it.
    pub annotations: Annotations,
    /// What a user's script has attached to it.
    pub extra: Option<Extra>,
}

impl Proc {
    /// Whether a run starts here.
    #[inline]
    pub fn is_main(&self) -> bool {
        self.name == "main"
    }

    /// The static type of an operand. An array stands for its address, which is an integer.
    #[inline]
    pub fn type_of(&self, operand: Operand) -> Type {
        match operand {
            Operand::Var(var) if self.vars[var].kind == Kind::Array => Type::INT,
            Operand::Var(var) => self.vars[var].ty,
            Operand::Int(_) => Type::INT,
            Operand::Float(_) => Type::FLOAT,
            Operand::Float32(_) => Type::FLOAT32,
            Operand::Bool(_) => Type::BOOL,
            Operand::Char(_) => Type::CHAR,
            Operand::Text(_) => Type::STRING,
        }
    }

    /// Derives [`Stmt::ty`] from the operands, and tells a copy from a conversion. An instruction on registers
    /// states its own type, and is left as it is.
    pub fn infer_type(&self, stmt: &mut Stmt) {
        let is_register =
            |var: Option<Var>| var.is_some_and(|var| self.vars[var].kind == Kind::Register);
        if is_register(stmt.dest) {
            return;
        }
        let mut of_operands = Type::INT;
        for &arg in &stmt.args {
            if is_register(arg.var()) {
                return;
            }
            of_operands = of_operands.common(self.type_of(arg));
        }
        let of_dest = stmt
            .dest
            .map_or(Type::INT, |dest| self.vars[dest].ty.arithmetic());
        if matches!(stmt.op, Op::Copy | Op::Convert) {
            let is_copy = stmt
                .args
                .iter()
                .all(|&source| self.is_of_type(source, of_dest));
            stmt.op = if is_copy { Op::Copy } else { Op::Convert };
        }
        stmt.ty = match stmt.op {
            Op::Copy | Op::Convert | Op::Read => of_dest,
            // Its operands may all be constants, and then only the destination says how wide it is.
            op if op.is_operator() && !op.gives_truth() && of_dest.is_narrow() => of_dest,
            op if op.needs_floats() => Type::FLOAT,
            op if op.is_operator() || op == Op::Branch => of_operands,
            _ => Type::INT,
        };
    }

    /// Whether it has a formal by `ref` or `name`.
    pub fn takes_locations(&self) -> bool {
        let mut formals = self.params.iter();
        formals.any(|&formal| self.vars[formal].scope.is_bound())
    }

    /// Whether `dest = source` changes nothing. A formal by `ref` or `name` may stand for a location of another
    /// type, and then even `x = x` converts what the location holds.
    #[inline]
    pub fn is_idle_copy(&self, dest: Var, source: Operand) -> bool {
        source == dest.into() && !self.vars[dest].scope.is_bound()
    }

    /// Whether an operation of this type takes an operand as it is. An integer constant has any width that it fits in,
    /// and the address of an array or of a string has any width at all.
    #[inline]
    pub fn is_of_type(&self, operand: Operand, ty: Type) -> bool {
        if ty != Type::INT32 {
            return self.type_of(operand).arithmetic() == ty;
        }
        match operand {
            Operand::Var(var) => self.vars[var].kind == Kind::Array || self.vars[var].ty == ty,
            Operand::Int(value) => ty.integers().contains(&value),
            Operand::Bool(_) | Operand::Char(_) | Operand::Text(_) => true,
            Operand::Float(_) | Operand::Float32(_) => false,
        }
    }

    /// Infers the type of every statement, those of thunks too.
    pub fn infer_types(&mut self) {
        let mut code = std::mem::take(&mut self.code);
        for stmt in &mut code {
            stmt.visit_mut(&mut |stmt| self.infer_type(stmt));
        }
        self.code = code;
    }

    /// Visits every statement, those of thunks too.
    pub fn visit<'a>(&'a self, mut visit: impl FnMut(&'a Stmt)) {
        for stmt in &self.code {
            stmt.visit(&mut visit);
        }
    }

    /// For each variable, whether a statement wants its location: as in `&x`, or to pass it by `ref` or by `name`.
    pub fn addresses_taken(&self) -> Vec<bool> {
        let mut is_taken = vec![false; self.vars.len()];
        self.visit(|stmt| {
            for var in stmt.locations() {
                is_taken[var.index()] = true;
            }
        });
        is_taken
    }

    /// Whether an operator's result changes type on its way into the destination, as in `f = i + 1`.
    #[inline]
    pub fn converts_result(&self, stmt: &Stmt) -> bool {
        let Some(dest) = stmt.dest else { return false };
        if !stmt.op.is_operator() || self.vars[dest].kind == Kind::Register {
            return false;
        }
        if stmt.op.gives_truth() {
            return self.vars[dest].ty.is_float();
        }
        self.vars[dest].ty.arithmetic() != stmt.ty
    }

    /// The number by which the user knows a position: the listing's own, else its place counted from 1.
    pub fn number(&self, at: usize) -> u64 {
        match self.code.get(at) {
            Some(stmt) => stmt.number.map_or(at as u64 + 1, u64::from),
            None => at.checked_sub(1).map_or(1, |last| self.number(last) + 1),
        }
    }

    /// What the tables call each statement: its label if that is like the textbook's `d1`, and else its number.
    pub fn statement_names(&self) -> Vec<Name> {
        let mut names: Vec<Name> = (0..self.code.len())
            .map(|at| self.number(at).to_smolstr())
            .collect();
        for (at, label) in self.labels.in_order() {
            if self.labels.names_definition(label) && at < names.len() {
                names[at] = self.labels.name(label).clone();
            }
        }
        names
    }

    /// For each label, whether some jump names it.
    pub fn named_labels(&self) -> Vec<bool> {
        let mut is_named = vec![false; self.labels.len()];
        for label in self.code.iter().flat_map(Stmt::labels) {
            is_named[label.index()] = true;
        }
        is_named
    }

    /// Takes those of these labels out of the listing that no jump names.
    pub fn remove_unused_labels(&mut self, labels: &[Label]) {
        if labels.is_empty() {
            return;
        }
        let is_named = self.named_labels();
        for &label in labels {
            if !is_named[label.index()] {
                self.labels.place(label, None);
            }
        }
    }

    /// Numbers the statements from this one on, or else takes their numbers away.
    pub fn number_from(&mut self, first: Option<u32>) {
        for (at, stmt) in self.code.iter_mut().enumerate() {
            stmt.number = first.map(|first| first.saturating_add(at as u32));
        }
    }

    /// For each variable, whether it is a parameter or some statement mentions it.
    pub fn mentioned_vars(&self) -> Vec<bool> {
        let mut is_mentioned = vec![false; self.vars.len()];
        for param in &self.params {
            is_mentioned[param.index()] = true;
        }
        for stmt in &self.code {
            stmt.visit_vars(&mut |var| is_mentioned[var.index()] = true);
        }
        is_mentioned
    }
}

/// A table of labels. A jump to one that has no position leaves the fragment.
#[derive(Clone, Debug, Default)]
pub struct Labels(IndexMap<Name, Option<u32>, FxBuildHasher>);

impl Labels {
    /// The label of this name, which has no position if it is new.
    pub fn intern(&mut self, name: &str) -> Label {
        self.get(name)
            .unwrap_or_else(|| Label::new(self.0.insert_full(name.into(), None).0))
    }

    /// The label of this name, if there is one.
    pub fn get(&self, name: &str) -> Option<Label> {
        self.0.get_index_of(name).map(Label::new)
    }

    /// A label's name.
    pub fn name(&self, label: Label) -> &Name {
        self.0
            .get_index(label.index())
            .expect("a label of this table")
            .0
    }

    /// Whether a label is like `d1`, which the textbook puts on a definition.
    pub fn names_definition(&self, label: Label) -> bool {
        let number = self
            .name(label)
            .strip_prefix(['d', 'D'])
            .unwrap_or_default();
        number.trim_start_matches('_').parse::<u32>().is_ok()
    }

    /// The position of the statement that a label stands before.
    #[inline]
    pub fn position(&self, label: Label) -> Option<usize> {
        self.0[label.index()].map(|at| at as usize)
    }

    /// Moves a label, or takes it out of the listing.
    #[inline]
    pub fn place(&mut self, label: Label, position: Option<usize>) {
        self.0[label.index()] = position.map(|at| at as u32);
    }

    /// How many labels there are.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Every label, oldest first.
    pub fn iter(&self) -> impl Iterator<Item = Label> + use<> {
        (0..self.len()).map(Label::new)
    }

    /// The labels that have a position, in the order in which a listing shows them.
    pub fn in_order(&self) -> Vec<(usize, Label)> {
        let mut placed: Vec<_> = self
            .iter()
            .filter_map(|label| Some((self.position(label)?, label)))
            .collect();
        placed.sort_by_key(|&(at, label)| (at, self.name(label).len(), self.name(label)));
        placed
    }
}

/// A flow graph without code. Its first node is the entry.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BareGraph {
    /// The nodes' names.
    pub nodes: Vec<Name>,
    /// The edges, as indices into `nodes`.
    pub edges: Vec<(usize, usize)>,
}
