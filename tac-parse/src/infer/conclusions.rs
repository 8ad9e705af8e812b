//! Runs the inferences in turn: first the scopes, then which names are arrays, then the types.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use tac_ir::{EntityRef, Kind, Name, Op, Operand, Proc, Type, Var, VarInfo};

use super::scopes::Scopes;
use super::spread::Graph;
use super::targets::Targets;
use super::temporaries::Versions;
use super::values::Split;
use super::{arrays, sharing, types, values};
use crate::stated::Stated;

/// What a reader makes of every variable and result.
pub(super) struct Conclusions {
    scopes: Scopes,
    kinds: Vec<Kind>,
    types: Vec<Type>,
    /// Whether every name has the default type.
    pub is_all_integers: bool,
    has_registers: bool,
    /// The names that are shared by a guess.
    pub guessed: BTreeSet<Name>,
    /// If any name is reused for several values: each procedure split by value, and the types that those need.
    pub reused: Vec<(Split, Versions)>,
}

impl Conclusions {
    /// Of the variables' own descriptions, it looks only at which are parameters, slots and registers.
    pub(super) fn draw(procs: &[Proc], stated: &Stated) -> Self {
        let sharing = sharing::decide(procs, stated);
        let is_all_integers = types::is_all_integers(procs, stated);
        let has_registers = procs.iter().any(|proc| {
            proc.vars
                .iter()
                .any(|var| proc.vars[var].kind == Kind::Register)
        });
        let mut splits = Vec::new();
        if has_registers || !is_all_integers {
            splits = values::split_all(procs, stated);
        }
        let by_value: Vec<Proc> = splits
            .iter_mut()
            .map(|split| std::mem::take(&mut split.proc))
            .collect();
        let inferred_on = if by_value.is_empty() {
            procs
        } else {
            &by_value
        };
        let scopes = Scopes::new(inferred_on, stated, &sharing);
        let kinds = arrays::kinds(inferred_on, &scopes);
        let types = if is_all_integers {
            vec![stated.integer; scopes.len()]
        } else {
            let targets = Targets::new(procs, stated, &scopes, &kinds);
            types::types(&Graph::new(inferred_on, &scopes, &kinds, &targets))
        };
        let mut this = Self {
            scopes,
            kinds,
            types,
            is_all_integers,
            has_registers,
            guessed: sharing.guessed,
            reused: Vec::new(),
        };
        for (index, (split, proc)) in splits.into_iter().zip(by_value).enumerate() {
            this.type_temporaries(index, Split { proc, ..split });
        }
        this
    }

    /// Gives each reused temporary the type of the values that keep its name.
    fn type_temporaries(&mut self, index: usize, split: Split) {
        let value_types = split
            .proc
            .vars
            .iter()
            .map(|var| self.types[self.scopes.place(index, var).index()]);
        let versions = Versions::new(&split, value_types.collect());
        for (&var, types) in &versions.of_temporary {
            let place = self.scopes.place(index, var).index();
            self.types[place] = types[0];
            self.scopes.may_be_set[place] = true;
        }
        self.reused.push((split, versions));
    }

    /// Whether anything may set a variable of the procedure at this index.
    pub(super) fn may_be_set(&self, index: usize, var: Var) -> bool {
        self.scopes.may_be_set[self.scopes.place(index, var).index()]
    }

    /// Whether a temporary is read as two variables of different types.
    pub(super) fn has_several_types(&self, index: usize, var: Var) -> bool {
        let Some((_, versions)) = self.reused.get(index) else {
            return false;
        };
        versions
            .of_temporary
            .get(&var)
            .is_some_and(|types| types.len() > 1)
    }

    /// Makes an instruction work on floats if it is given one, as a statement does.
    pub(super) fn type_instructions(&self, index: usize, proc: &mut Proc) {
        let Some((split, _)) = self.reused.get(index) else {
            return;
        };
        for (stmt, split) in proc.code.iter_mut().zip(&split.proc.code) {
            let is_float = |&arg: &Operand| match arg {
                Operand::Var(var) => {
                    let place = self.scopes.place(index, var).index();
                    self.types[place].is_float() && self.kinds[place] != Kind::Array
                }
                constant => matches!(constant, Operand::Float(_)),
            };
            let moves = matches!(stmt.op, Op::Copy | Op::Convert);
            let computes = stmt.op == Op::Branch || (stmt.op.is_operator() && !moves);
            if computes && !stmt.ty.is_narrow() && split.args.iter().any(is_float) {
                stmt.ty = Type::FLOAT;
            }
        }
    }

    /// A variable of the procedure at this index.
    pub(super) fn info(&self, index: usize, proc: &Proc, var: Var) -> VarInfo {
        let place = self.scopes.place(index, var);
        let scope = self.scopes.scope(index, proc, var);
        let declared = self.scopes.declared.get(&place);
        let declared = declared.cloned().unwrap_or_default();
        let kind = self.kinds[place.index()];
        let mut ty = self.types[place.index()];
        // A register may hold 64 bits, so a machine's `ARG` narrows only if it says so.
        if kind == Kind::Slot && self.has_registers && declared.ty.is_none() && ty.is_narrow() {
            ty = if ty.is_float() {
                Type::FLOAT
            } else {
                Type::INT
            };
        } else if kind == Kind::Register {
            ty = Type::INT;
        }
        // A record on the heap has a size, but only for its allocation.
        let has_sizes = kind == Kind::Array || declared.record.is_none();
        VarInfo {
            ty,
            kind,
            scope,
            sizes: if has_sizes {
                declared.sizes
            } else {
                Box::default()
            },
            lower_bounds: declared.lower_bounds,
            width: declared.width,
            record: self.scopes.record_name(place),
        }
    }

    /// The pointers of the procedure at this index whose stores have to convert, each with the type of its cells.
    pub(super) fn cell_types(&self, index: usize) -> FxHashMap<Var, Type> {
        let places = self.scopes.places(index).filter(|_| self.scopes.has_heap);
        places
            .filter_map(|(var, place)| Some((var, self.scopes.declared.get(&place)?.points_to?)))
            .collect()
    }

    /// The type that the procedure at this index returns, if it returns a value.
    pub(super) fn result(&self, index: usize) -> Option<Type> {
        let place = self.scopes.result(index).index();
        self.scopes.is_assigned[place].then_some(self.types[place])
    }
}
