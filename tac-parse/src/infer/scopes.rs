//! Gives every variable of the whole program one place, which the procedures that share it have in common.

use rustc_hash::FxHashMap;
use tac_ir::{Actual, EntityRef, Kind, Op, Operand, Proc, Scope, Var, handle};

use super::sharing::Sharing;
use super::{Declared, Stated};

handle! {
    /// A variable of the whole program, or a procedure's result. Procedures that share a global share its place.
    pub(crate) Place
}

pub(super) struct Scopes {
    places: Vec<Vec<Place>>,
    /// The globals come first, and then the result of each procedure.
    globals: usize,
    /// The index of each procedure.
    pub procs: FxHashMap<tac_ir::Name, usize>,
    /// The type of the result that each prototype states.
    pub prototypes: FxHashMap<tac_ir::Name, tac_ir::Type>,
    pub declared: FxHashMap<Place, Declared>,
    /// For each place, whether it is a parameter or some statement assigns it by name.
    pub is_assigned: Vec<bool>,
    /// The same, or whether its location is handed out.
    pub may_be_set: Vec<bool>,
}

impl Scopes {
    pub(super) fn new(procs: &[Proc], stated: &Stated, sharing: &Sharing) -> Self {
        let assigned: Vec<_> = procs.iter().map(assigned_vars).collect();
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
        };
        let main = procs.iter().position(Proc::is_main);
        for (name, declared) in &stated.top {
            let in_main = main.and_then(|main| {
                let var = procs[main].vars.get(name)?;
                is_plain_variable(&procs[main], var).then(|| this.place(main, var))
            });
            if let Some(place) = globals.get(name.as_str()).copied().or(in_main) {
                this.declared.insert(place, declared.clone());
            }
        }
        for (index, proc) in procs.iter().enumerate() {
            for (&var, declared) in &stated.procs[index].own {
                this.declared
                    .entry(this.place(index, var))
                    .or_default()
                    .merge(declared);
            }
            let result = this.result(index);
            if let Some(ty) = stated.procs[index]
                .result
                .or(stated.prototypes.get(&proc.name).copied())
            {
                this.declared.insert(
                    result,
                    Declared {
                        ty: Some(ty),
                        ..Declared::default()
                    },
                );
            }
            this.is_assigned[result.index()] = proc
                .code
                .iter()
                .any(|stmt| stmt.op == Op::Return && !stmt.args.is_empty());
            for (var, &(by_name, by_location)) in proc.vars.iter().zip(&assigned[index]) {
                let place = this.place(index, var).index();
                this.is_assigned[place] |= by_name;
                this.may_be_set[place] |= by_name || by_location;
            }
        }
        this
    }

    /// How many places there are.
    pub(super) fn len(&self) -> usize {
        self.is_assigned.len()
    }

    #[inline]
    pub(super) fn place(&self, proc: usize, var: Var) -> Place {
        self.places[proc][var.index()]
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

/// For each variable, whether it is assigned by name, and whether its location is handed out.
fn assigned_vars(proc: &Proc) -> Vec<(bool, bool)> {
    let mut assigned = vec![(false, false); proc.vars.len()];
    proc.params
        .iter()
        .for_each(|param| assigned[param.index()].0 = true);
    for stmt in &proc.code {
        stmt.visit(&mut |stmt| {
            stmt.dest
                .into_iter()
                .for_each(|dest| assigned[dest.index()].0 = true);
            if let (Op::Addr, &[Operand::Var(var)]) = (stmt.op, &stmt.args[..]) {
                assigned[var.index()].1 = true;
            }
            for actual in stmt.actuals() {
                if let Actual::Variable(var) = actual {
                    assigned[var.index()].1 = true;
                }
            }
        });
    }
    assigned
}
