//! Gives every variable of the whole program one place, which the procedures that share it have in common.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use tac_ir::{Actual, EntityRef, Kind, Name, Op, Operand, Proc, Record, Scope, Type, Var, handle};

use super::sharing::Sharing;
use crate::stated::{Declared, Stated};

handle! {
    /// A variable of the whole program, or a procedure's result. Procedures that share a global share its place.
    pub(crate) Place
}

pub(super) struct Scopes {
    places: Vec<Vec<Place>>,
    /// The globals come first, and then the result of each procedure.
    globals: usize,
    /// The index of each procedure.
    pub procs: FxHashMap<Name, usize>,
    /// The type of the result that each prototype states.
    pub prototypes: FxHashMap<Name, Type>,
    pub declared: FxHashMap<Place, Declared>,
    /// For each place, whether it is a parameter or some statement assigns it by name.
    pub is_assigned: Vec<bool>,
    /// The same, or whether its location is handed out.
    pub may_be_set: Vec<bool>,
    /// The type of undeclared integers.
    pub integer: Type,
    /// The record that a place is or points to.
    pub records: FxHashMap<Place, Rc<Record>>,
    /// The places whose fields are selected with a dot.
    pub dotted: FxHashSet<Place>,
    pub has_heap: bool,
}

impl Scopes {
    pub(super) fn new(procs: &[Proc], stated: &Stated, sharing: &Sharing) -> Self {
        let mut globals = FxHashMap::default();
        for (proc, vars) in procs.iter().zip(&sharing.globals) {
            for &var in vars {
                let next = Place::new(globals.len());
                globals.entry(proc.vars.name(var).as_str()).or_insert(next);
            }
        }
        let mut count = globals.len() + procs.len();
        let mut places = Vec::new();
        for (proc, shared) in procs.iter().zip(&sharing.globals) {
            let mut own_places = Vec::with_capacity(proc.vars.len());
            for var in proc.vars.iter() {
                if shared.binary_search(&var).is_ok() {
                    own_places.push(globals[proc.vars.name(var).as_str()]);
                } else {
                    own_places.push(Place::new(count));
                    count += 1;
                }
            }
            places.push(own_places);
        }
        let mut this = Self {
            places,
            globals: globals.len(),
            procs: procs
                .iter()
                .enumerate()
                .map(|(index, proc)| (proc.name.clone(), index))
                .collect(),
            prototypes: stated.prototypes.clone(),
            declared: FxHashMap::default(),
            is_assigned: vec![false; count],
            may_be_set: vec![false; count],
            integer: stated.integer,
            records: FxHashMap::default(),
            dotted: FxHashSet::default(),
            has_heap: false,
        };
        this.note_top_level(procs, stated, &globals);
        for (index, proc) in procs.iter().enumerate() {
            this.note_declarations(index, proc, stated);
            this.note_assignments(index, proc);
        }
        this.note_records(procs, stated);
        this
    }

    /// Whose a variable of the procedure at this index is.
    pub(super) fn scope(&self, index: usize, proc: &Proc, var: Var) -> Scope {
        match proc.vars[var].scope {
            scope @ Scope::Param(_) => scope,
            _ if self.is_global(self.place(index, var)) => Scope::Global,
            _ => Scope::Local,
        }
    }

    /// A declaration at top level is about a global, or else about main's variable of that name.
    fn note_top_level(
        &mut self,
        procs: &[Proc],
        stated: &Stated,
        globals: &FxHashMap<&str, Place>,
    ) {
        let main = procs.iter().position(Proc::is_main);
        for (name, declared) in &stated.top {
            if let Some(&place) = globals.get(name.as_str()) {
                self.declared.insert(place, declared.clone());
            } else if let Some(main) = main
                && let Some(var) = procs[main].vars.get(name)
                && is_plain_variable(&procs[main], var)
            {
                self.declared
                    .insert(self.place(main, var), declared.clone());
            }
        }
    }

    fn note_declarations(&mut self, index: usize, proc: &Proc, stated: &Stated) {
        let within = &stated.procs[index];
        for (&var, declared) in &within.own {
            let place = self.place(index, var);
            self.declared.entry(place).or_default().merge(declared);
        }
        let in_prototype = stated.prototypes.get(&proc.name).copied();
        if let Some(ty) = within.result.or(in_prototype) {
            self.declared
                .insert(self.result(index), Declared::of_type(ty));
        }
    }

    fn note_records(&mut self, procs: &[Proc], stated: &Stated) {
        if stated.records.is_empty() {
            return;
        }
        let records: FxHashMap<&Name, Rc<Record>> = stated
            .records
            .iter()
            .map(|record| (&record.name, Rc::new(record.clone())))
            .collect();
        for (index, proc) in procs.iter().enumerate() {
            for var in proc.vars.iter() {
                let place = self.place(index, var);
                let declared = self.declared.get(&place).and_then(Declared::own_record);
                let name = declared.or(proc.vars[var].record.as_ref());
                if let Some(record) = name.and_then(|name| records.get(name)) {
                    self.records.insert(place, record.clone());
                }
                if stated.procs[index].dotted.contains(&var) {
                    self.dotted.insert(place);
                }
            }
        }
    }

    pub(super) fn record_name(&self, place: Place) -> Option<Name> {
        Some(self.records.get(&place)?.name.clone())
    }

    fn note_assignments(&mut self, index: usize, proc: &Proc) {
        let result = self.result(index).index();
        let places = &self.places[index];
        for param in &proc.params {
            let place = places[param.index()].index();
            self.is_assigned[place] = true;
            self.may_be_set[place] = true;
        }
        for outer in &proc.code {
            if outer.op == Op::Return && !outer.args.is_empty() {
                self.is_assigned[result] = true;
            }
            outer.visit(&mut |stmt| {
                self.has_heap |= stmt.op == Op::Alloc;
                if let Some(dest) = stmt.dest {
                    let place = places[dest.index()].index();
                    self.is_assigned[place] = true;
                    self.may_be_set[place] = true;
                }
                if let (Op::Addr, &[Operand::Var(var)]) = (stmt.op, &stmt.args[..]) {
                    self.may_be_set[places[var.index()].index()] = true;
                }
                for actual in stmt.actuals() {
                    if let Actual::Variable(var) = actual {
                        self.may_be_set[places[var.index()].index()] = true;
                    }
                }
            });
        }
    }

    /// How many places there are.
    pub(super) fn len(&self) -> usize {
        self.is_assigned.len()
    }

    #[inline]
    pub(super) fn place(&self, proc: usize, var: Var) -> Place {
        self.places[proc][var.index()]
    }

    /// Each variable of a procedure, with its place.
    pub(super) fn places(&self, proc: usize) -> impl Iterator<Item = (Var, Place)> {
        self.places[proc]
            .iter()
            .enumerate()
            .map(|(at, &place)| (Var::new(at), place))
    }

    pub(super) fn result(&self, proc: usize) -> Place {
        Place::new(self.globals + proc)
    }

    pub(super) fn is_global(&self, place: Place) -> bool {
        place.index() < self.globals
    }
}

fn is_plain_variable(proc: &Proc, var: Var) -> bool {
    let info = &proc.vars[var];
    !matches!(info.scope, Scope::Param(_)) && matches!(info.kind, Kind::Scalar | Kind::Array)
}
