//! Whose each name is. Main's names are the globals. A scalar that a procedure assigns is its own, unless it is
//! declared at top level, and a name that it only reads is main's.

use rustc_hash::FxHashMap;
use tac_ir::{Actual, EntityRef, Kind, Op, Operand, Proc, Scope, Var, handle};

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
    pub declared: FxHashMap<Place, Declared>,
    /// For each place, whether it is a parameter or some statement assigns it by name.
    pub is_assigned: Vec<bool>,
    /// The same, or whether its location is handed out.
    pub may_be_set: Vec<bool>,
}

impl Scopes {
    pub(super) fn new(procs: &[Proc], stated: &Stated) -> Self {
        let assigned: Vec<_> = procs.iter().map(assigned_vars).collect();
        let mut globals = FxHashMap::default();
        let mut shares: Vec<Vec<bool>> = vec![Vec::new(); procs.len()];
        for (index, proc) in procs.iter().enumerate().filter(|(_, proc)| !proc.is_main()) {
            let (within, mentioned) = (&stated.procs[index], proc.mentioned_vars());
            let is_shared = |var: Var| {
                let is_own = || {
                    within.own.contains_key(&var)
                        || assigned[index][var.index()].0 && !stated.top.contains_key(proc.vars.name(var))
                };
                mentioned[var.index()] && may_be_global(proc, var) && (within.globals.contains(&var) || !is_own())
            };
            shares[index] = proc.vars.iter().map(is_shared).collect();
            for var in proc.vars.iter().filter(|var| shares[index][var.index()]) {
                let next = Place::new(globals.len());
                globals.entry(proc.vars.name(var).as_str()).or_insert(next);
            }
        }
        let mut count = globals.len() + procs.len();
        let mut places = Vec::new();
        for (proc, shares) in procs.iter().zip(shares) {
            let place = |var: Var| {
                let is_shared =
                    if proc.is_main() { !globals.is_empty() && may_be_global(proc, var) } else { shares[var.index()] };
                is_shared.then(|| globals.get(proc.vars.name(var).as_str()).copied()).flatten().unwrap_or_else(|| {
                    count += 1;
                    Place::new(count - 1)
                })
            };
            places.push(proc.vars.iter().map(place).collect());
        }
        let mut this = Self {
            places,
            globals: globals.len(),
            procs: procs.iter().enumerate().map(|(index, proc)| (proc.name.clone(), index)).collect(),
            declared: FxHashMap::default(),
            is_assigned: vec![false; count],
            may_be_set: vec![false; count],
        };
        let main = procs.iter().position(Proc::is_main);
        for (name, declared) in &stated.top {
            let in_main = || {
                Some(this.place(
                    main?,
                    procs[main?].vars.get(name).filter(|&var| may_be_global(&procs[main.unwrap_or(0)], var))?,
                ))
            };
            this.declared
                .extend(globals.get(name.as_str()).copied().or_else(in_main).map(|place| (place, declared.clone())));
        }
        for (index, proc) in procs.iter().enumerate() {
            for (&var, declared) in &stated.procs[index].own {
                this.declared.entry(this.place(index, var)).or_default().merge(declared);
            }
            let result = this.result(index);
            this.declared.extend(
                stated.procs[index].result.map(|ty| (result, Declared { ty: Some(ty), ..Declared::default() })),
            );
            this.is_assigned[result.index()] =
                proc.code.iter().any(|stmt| stmt.op == Op::Return && !stmt.args.is_empty());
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

fn may_be_global(proc: &Proc, var: Var) -> bool {
    let info = &proc.vars[var];
    !matches!(info.scope, Scope::Param(_)) && matches!(info.kind, Kind::Scalar | Kind::Array)
}

/// For each variable, whether it is assigned by name, and whether its location is handed out.
fn assigned_vars(proc: &Proc) -> Vec<(bool, bool)> {
    let mut assigned = vec![(false, false); proc.vars.len()];
    proc.params.iter().for_each(|param| assigned[param.index()].0 = true);
    for stmt in &proc.code {
        stmt.visit(&mut |stmt| {
            stmt.dest.into_iter().for_each(|dest| assigned[dest.index()].0 = true);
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
