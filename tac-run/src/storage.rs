//! Where each variable lives.
//!
//! Constants, globals and the names of a main that runs only once have fixed slots, and all else is in a frame.
//! A scalar whose address is taken lives in an object, and its slot holds the address, just as a `ref` formal's does.

use std::collections::BTreeMap;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use tac_ir::{
    EntityRef, Header, Holds, Kind, Mode, Name, Operand, Proc, Program, Scope, Value, Var, VarInfo,
};

use crate::instruction::{Routine, Slot};
use crate::probes::Probes;
use crate::shortcuts::Shortcuts;
use crate::strings::Strings;

/// What a variable's slot holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Access {
    /// Its value.
    Direct,
    /// The address of its cells, which is also its value.
    Array,
    /// The address of its value.
    Indirect,
    /// The address of its value, or a thunk.
    ByName,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Home {
    pub slot: Slot,
    pub access: Access,
    pub holds: Holds,
}

pub(crate) struct Storage {
    /// The fixed slots, as a run finds them.
    pub fixed: Vec<Value>,
    /// The variables that have fixed slots. Their order numbers their objects, so that no pass changes how they compare.
    pub globals: BTreeMap<Name, Home>,
    /// For each procedure, the home of each variable.
    pub homes: Vec<Vec<Home>>,
    pub shortcuts: Vec<Shortcuts>,
    /// The strings that the program spells out.
    pub strings: Strings,
    /// The slots for the addresses of procedures and tables, which a run fills at its start.
    pub symbols: BTreeMap<Name, Slot>,
    /// The bounds of the global arrays that are checked.
    pub bounds: FxHashMap<Name, Range<i64>>,
    constants: FxHashMap<Operand, Slot>,
}

impl Storage {
    /// Places every variable, and says how large that makes each frame.
    pub(crate) fn new(program: &Program, probes: &Probes) -> (Self, Vec<Routine>) {
        let address_taken: Vec<_> = program.procs.iter().map(Proc::addresses_taken).collect();
        let in_memory = globals_in_memory(program, probes, &address_taken);
        let mut storage = Self {
            // `Slot::ZERO` and `Slot::DISCARD`.
            fixed: vec![Value::Int(0); 2],
            globals: BTreeMap::new(),
            homes: Vec::new(),
            shortcuts: Vec::new(),
            strings: Strings::default(),
            symbols: BTreeMap::new(),
            bounds: FxHashMap::default(),
            constants: FxHashMap::from_iter([(Operand::Int(0), Slot::ZERO)]),
        };
        for (name, info) in globals(program, probes) {
            let slot = Slot::fixed(storage.fixed.len());
            storage.fixed.push(Holds::of(&info).convert(Value::Int(0)));
            let mut global = home(slot, &info, in_memory.contains(name));
            if probes.untyped.contains(name) {
                global.holds = Holds::Anything;
            }
            storage.globals.insert(name.clone(), global);
            if let Some(bounds) = bounds(&program.header, &info) {
                storage.bounds.insert(name.clone(), bounds);
            }
        }
        let mut routines = Vec::new();
        for (proc, taken) in program.procs.iter().zip(&address_taken) {
            let is_in_memory =
                |var: Var| taken[var.index()] || in_memory.contains(proc.vars.name(var));
            let shortcuts = if probes.profile || probes.trace {
                Shortcuts::none(proc)
            } else {
                Shortcuts::new(&program.header, proc, &is_in_memory)
            };
            let fixed_home = |var| {
                has_fixed_slot(program, proc, var).then(|| storage.globals[proc.vars.name(var)])
            };
            let (homes, routine) = frame(proc, taken, &shortcuts, fixed_home);
            storage.homes.push(homes);
            storage.shortcuts.push(shortcuts);
            routines.push(routine);
        }
        (storage, routines)
    }

    /// Gives the transients that share a slot their homes.
    pub(crate) fn share(&mut self, proc: &Proc, index: usize) {
        for var in proc.vars.iter() {
            let Some(shared) = self.shortcuts[index].shares[var.index()] else {
                continue;
            };
            let slot = match shared {
                Operand::Var(other) => self.homes[index][other.index()].slot,
                constant => self.constant(proc, constant),
            };
            self.homes[index][var.index()] = home(slot, &proc.vars[var], false);
        }
    }

    /// The integer constants.
    pub(crate) fn integers(&self) -> impl Iterator<Item = (Slot, i64)> {
        self.constants
            .iter()
            .filter_map(|(&constant, &slot)| match Value::of(constant)? {
                Value::Int(value) => Some((slot, value)),
                _ => None,
            })
    }

    /// The slot that holds a constant of a procedure.
    pub(crate) fn constant(&mut self, proc: &Proc, constant: Operand) -> Slot {
        let mut add = |value| {
            self.fixed.push(value);
            Slot::fixed(self.fixed.len() - 1)
        };
        if let Operand::Text(text) = constant {
            return add(self.strings.intern(&proc.texts[text]));
        }
        *self
            .constants
            .entry(constant)
            .or_insert_with(|| add(Value::of(constant).expect("a constant")))
    }

    /// The slot that holds the address of a procedure or a table.
    pub(crate) fn symbol(&mut self, name: &Name) -> Slot {
        *self.symbols.entry(name.clone()).or_insert_with(|| {
            self.fixed.push(Value::Int(0));
            Slot::fixed(self.fixed.len() - 1)
        })
    }
}

/// The subscripts that an array has cells for, in a language that checks them.
pub(crate) fn bounds(header: &Header, info: &VarInfo) -> Option<Range<i64>> {
    if !header.meaning().arrays_are_checked || info.kind != Kind::Array {
        return None;
    }
    let [size] = info.sizes[..] else {
        return None;
    };
    let first = info.lower_bounds.first().copied().unwrap_or(0);
    Some(first..first.saturating_add(i64::try_from(size).ok()?))
}

fn has_fixed_slot(program: &Program, proc: &Proc, var: Var) -> bool {
    let runs_once = proc.is_main() && program.header.meaning().main_is_top_level;
    runs_once || proc.vars[var].scope == Scope::Global
}

/// The names that get fixed slots. What the program says of one overrides what the probes suppose.
fn globals<'a>(program: &'a Program, probes: &'a Probes) -> BTreeMap<&'a Name, VarInfo> {
    let mut globals = BTreeMap::new();
    // A name can be pointed to, and stays observable, after a pass has removed its last mention.
    for name in &probes.addressed {
        globals.insert(
            name,
            VarInfo {
                kind: Kind::Array,
                ..VarInfo::default()
            },
        );
    }
    for name in &program.header.live_out {
        globals.insert(name, VarInfo::default());
    }
    let reached = probes.missing_code.iter().map(|reach| &reach.names);
    for vars in reached.chain([&program.header.globals]) {
        for var in vars.iter() {
            globals.insert(vars.name(var), vars[var].clone());
        }
    }
    for proc in &program.procs {
        for var in proc.vars.iter() {
            if has_fixed_slot(program, proc, var) {
                globals.insert(proc.vars.name(var), proc.vars[var].clone());
            }
        }
    }
    globals
}

/// The globals that a pointer or missing code may reach, and which therefore live in objects.
fn globals_in_memory<'a>(
    program: &'a Program,
    probes: &'a Probes,
    address_taken: &[Vec<bool>],
) -> FxHashSet<&'a Name> {
    let mut names: FxHashSet<_> = probes.addressed.iter().collect();
    if let Some(reach) = &probes.missing_code {
        names.extend(reach.exposed());
    }
    for (proc, taken) in program.procs.iter().zip(address_taken) {
        for var in proc.vars.iter() {
            if taken[var.index()] && has_fixed_slot(program, proc, var) {
                names.insert(proc.vars.name(var));
            }
        }
    }
    names
}

fn home(slot: Slot, info: &VarInfo, in_memory: bool) -> Home {
    let access = match info.scope {
        _ if info.kind == Kind::Array => Access::Array,
        Scope::Param(Mode::Name) => Access::ByName,
        Scope::Param(Mode::Ref) => Access::Indirect,
        _ if in_memory => Access::Indirect,
        _ => Access::Direct,
    };
    Home {
        slot,
        access,
        holds: Holds::of(info),
    }
}

/// Lays out a frame: the formals, the slots that a call clears, and then the transients.
fn frame(
    proc: &Proc,
    taken: &[bool],
    shortcuts: &Shortcuts,
    fixed: impl Fn(Var) -> Option<Home>,
) -> (Vec<Home>, Routine) {
    let mut homes: Vec<_> = proc.vars.iter().map(fixed).collect();
    let in_frame =
        |var: Var, index| home(Slot::in_frame(index), &proc.vars[var], taken[var.index()]);
    for (&param, index) in proc.params.iter().zip(0..) {
        homes[param.index()].get_or_insert(in_frame(param, index));
    }
    let formals = proc.params.len() as u32;
    let mentioned = proc.mentioned_vars();
    let needs_slot = |var: &Var| {
        mentioned[var.index()]
            && homes[var.index()].is_none()
            && shortcuts.shares[var.index()].is_none()
    };
    let (transients, cleared): (Vec<Var>, Vec<Var>) = proc
        .vars
        .iter()
        .filter(needs_slot)
        .partition(|var| shortcuts.is_transient[var.index()]);
    let mut slots = formals;
    for &var in cleared.iter().chain(&transients) {
        homes[var.index()] = Some(in_frame(var, slots));
        slots += 1;
    }
    let unused = home(Slot::DISCARD, &VarInfo::default(), false);
    let homes = homes
        .into_iter()
        .map(|home| home.unwrap_or(unused))
        .collect();
    (
        homes,
        Routine {
            entry: 0,
            formals,
            blanks: cleared.len() as u32,
            slots,
        },
    )
}
