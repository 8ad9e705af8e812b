//! Where each variable lives.
//!
//! Constants, globals and the names of a main that runs only once have fixed slots, and all else is in a frame.
//! A scalar whose address is taken lives in an object, and its slot holds the address, just as a `ref` formal's does.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};
use tac_ir::{
    EntityRef, Holds, Kind, Mode, Name, Operand, Proc, Program, Role, Scope, Value, Var, VarInfo,
};

use crate::Probes;
use crate::code::{Routine, Slot};
use crate::shortcuts::Shortcuts;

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
    pub texts: Vec<Name>,
    constants: FxHashMap<Operand, Slot>,
}

impl Storage {
    /// Places every variable, and says how large that makes each frame.
    pub(crate) fn new(program: &Program, probes: &Probes) -> (Self, Vec<Routine>) {
        let (header, addressed) = (&program.header, &probes.addressed);
        let is_fixed = |proc: &Proc, var: Var| {
            proc.vars[var].scope == Scope::Global
                || (proc.is_main() && header.meaning().main_is_top_level)
        };
        let taken: Vec<_> = program.procs.iter().map(addresses_taken).collect();
        let mut in_memory: FxHashSet<_> = addressed.iter().collect();
        let (scalar, array) = (
            VarInfo::default(),
            VarInfo {
                kind: Kind::Array,
                ..VarInfo::default()
            },
        );
        // A name stays observable, and can be pointed to, after a pass has removed its last mention.
        let mut globals: BTreeMap<_, _> = addressed.iter().map(|name| (name, &array)).collect();
        globals.extend(header.live_out.iter().map(|name| (name, &scalar)));
        if let Some(reach) = &probes.missing_code {
            globals.extend(
                reach
                    .names
                    .iter()
                    .map(|var| (reach.names.name(var), &reach.names[var])),
            );
            in_memory.extend(reach.exposed());
        }
        globals.extend(
            header
                .globals
                .iter()
                .map(|var| (header.globals.name(var), &header.globals[var])),
        );
        for (proc, taken) in program.procs.iter().zip(&taken) {
            for var in proc.vars.iter().filter(|&var| is_fixed(proc, var)) {
                globals.insert(proc.vars.name(var), &proc.vars[var]);
                in_memory.extend(taken[var.index()].then(|| proc.vars.name(var)));
            }
        }
        let mut fixed = vec![Value::Int(0); 2];
        let globals = globals.into_iter().map(|(name, info)| {
            fixed.push(Holds::of(info).convert(Value::Int(0)));
            (
                name.clone(),
                home(Slot::fixed(fixed.len() - 1), info, in_memory.contains(name)),
            )
        });
        let globals: BTreeMap<_, _> = globals.collect();
        let (mut homes, mut routines, mut shortcuts) = (Vec::new(), Vec::new(), Vec::new());
        for (proc, taken) in program.procs.iter().zip(&taken) {
            let found = match probes.profile || probes.trace {
                true => Shortcuts::none(proc),
                false => Shortcuts::new(header, proc, |var| {
                    taken[var.index()] || in_memory.contains(proc.vars.name(var))
                }),
            };
            let (own, routine) = frame(proc, taken, &found, |var| {
                is_fixed(proc, var).then(|| globals[proc.vars.name(var)])
            });
            homes.push(own);
            routines.push(routine);
            shortcuts.push(found);
        }
        let constants = FxHashMap::from_iter([(Operand::Int(0), Slot::ZERO)]);
        (
            Self {
                fixed,
                globals,
                homes,
                shortcuts,
                texts: Vec::new(),
                constants,
            },
            routines,
        )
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
            self.texts.push(proc.texts[text].clone());
            return add(Value::Text(self.texts.len() as u32 - 1));
        }
        *self
            .constants
            .entry(constant)
            .or_insert_with(|| add(Value::of(constant).expect("a constant")))
    }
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
    let mut place = |var: Var, index: u32| {
        let own = home(Slot::in_frame(index), &proc.vars[var], taken[var.index()]);
        homes[var.index()].get_or_insert(own).slot == own.slot
    };
    let formals = proc.params.len() as u32;
    proc.params
        .iter()
        .zip(0..)
        .for_each(|(&param, index)| _ = place(param, index));
    let (mut slots, mentioned) = (formals, proc.mentioned_vars());
    let [cleared, slots] = [false, true].map(|transient| {
        for var in proc
            .vars
            .iter()
            .filter(|var| mentioned[var.index()] && shortcuts.shares[var.index()].is_none())
        {
            slots +=
                u32::from(shortcuts.is_transient[var.index()] == transient && place(var, slots));
        }
        slots
    });
    let homes = proc
        .vars
        .iter()
        .map(|var| homes[var.index()].unwrap_or(home(Slot::DISCARD, &VarInfo::default(), false)));
    (
        homes.collect(),
        Routine {
            entry: 0,
            formals,
            blanks: cleared - formals,
            slots,
        },
    )
}

/// For each variable, whether a statement wants its location.
fn addresses_taken(proc: &Proc) -> Vec<bool> {
    let mut taken = vec![false; proc.vars.len()];
    for stmt in &proc.code {
        stmt.visit(&mut |stmt| {
            let located = stmt
                .args
                .iter()
                .zip(stmt.roles())
                .filter(|(_, role)| *role == Role::Location);
            located
                .filter_map(|(arg, _)| arg.var())
                .for_each(|var| taken[var.index()] = true);
        });
    }
    taken
}
