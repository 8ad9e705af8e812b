//! Which names are floats: those that are declared so, and those that a float is assigned to, by name or through an
//! address. Strings spread in the same way, through copies only.

use tac_ir::{EntityRef, Kind, Mode, Op, Operand, Proc, Scope, Type};

use super::flow::{self, Flow, Value};
use super::implications::Implications;
use super::scopes::{Place, Scopes};
use crate::stated::{Declared, Stated};

#[derive(Clone, Copy)]
enum Fact {
    /// It is a float, or an array of them.
    Float,
    /// It is a formal by reference or by name, and a float is assigned to what it stands for.
    GivenFloat,
    /// It may point to a float.
    LoadsFloat,
    /// A float is stored where it points.
    StoresFloat,
    String,
}

const FACTS: usize = 5;

fn fact(fact: Fact, place: Place) -> usize {
    FACTS * place.index() + fact as usize
}

/// The condition of a rule.
#[derive(Clone, Copy)]
enum When {
    Always,
    Never,
    /// When the fact of this number holds.
    Holds(usize),
}

struct Inference<'a> {
    facts: Implications,
    kinds: &'a [Kind],
    is_declared: Vec<bool>,
    /// Whether it is declared, and not as a float.
    is_declared_otherwise: Vec<bool>,
    /// Whether it is a formal by reference or by name.
    is_bound: Vec<bool>,
    /// Stands for every cell, as the holder of an address. It counts as a float if a pointer to floats may point to
    /// a declared integer, and then no declaration of such a pointer is believed.
    memory: Place,
}

/// The type of each place.
pub(super) fn types(procs: &[Proc], scopes: &Scopes, kinds: &[Kind]) -> Vec<Type> {
    let mut types = vec![Type::INT; scopes.len()];
    let mut this = Inference {
        facts: Implications::default(),
        kinds,
        is_declared: vec![false; scopes.len()],
        is_declared_otherwise: vec![false; scopes.len()],
        is_bound: vec![false; scopes.len()],
        memory: Place::new(scopes.len()),
    };
    for (&place, declared) in &scopes.declared {
        this.declare(place, declared);
    }
    for (index, proc) in procs.iter().enumerate() {
        for &param in proc
            .params
            .iter()
            .filter(|&&param| proc.vars[param].scope != Scope::Param(Mode::Value))
        {
            let place = scopes.place(index, param);
            this.is_bound[place.index()] = true;
            this.gives_type(
                When::Holds(fact(Fact::GivenFloat, place)),
                Fact::Float,
                place,
            );
        }
    }
    for array in (0..scopes.len())
        .filter(|&at| kinds[at] == Kind::Array)
        .map(Place::new)
    {
        this.points_to(array, array);
    }
    flow::each(procs, scopes, |flow| this.follow(flow));
    let mixes_types = fact(Fact::Float, this.memory);
    let holds = this.facts.solve(FACTS * (scopes.len() + 1));
    for (at, ty) in types.iter_mut().enumerate() {
        let place = Place::new(at);
        if holds[fact(Fact::String, place)] {
            *ty = Type::STRING;
        } else if holds[fact(Fact::Float, place)] {
            *ty = Type::FLOAT;
        }
    }
    // Bril's truth values and characters spread nowhere: they only say how a value is read and printed.
    for (place, declared) in &scopes.declared {
        types[place.index()] = declared.ty.unwrap_or(types[place.index()]);
        if declared.points_to_float && !holds[mixes_types] {
            types[place.index()] = Type::FLOAT_POINTER;
        }
    }
    types
}

/// Whether no declaration, constant or operator brings in another type, so that there is nothing to infer.
pub(super) fn is_all_integers(procs: &[Proc], stated: &Stated) -> bool {
    let mut declared = stated
        .top
        .values()
        .chain(stated.procs.iter().flat_map(|within| within.own.values()));
    let mut results = stated
        .prototypes
        .values()
        .chain(stated.procs.iter().flat_map(|within| &within.result));
    let mut found = declared
        .any(|declared| declared.points_to_float || declared.ty.is_some_and(|ty| ty != Type::INT));
    found |= results.any(|&ty| ty != Type::INT);
    let is_other = |arg: &Operand| matches!(arg, Operand::Float(_) | Operand::Text(_));
    for stmt in procs
        .iter()
        .flat_map(|proc| &proc.code)
        .filter(|stmt| stmt.op != Op::Print)
    {
        stmt.visit(&mut |stmt| {
            found |= stmt.ty.is_float()
                || stmt.op.needs_floats()
                || stmt
                    .args
                    .iter()
                    .chain(stmt.thunks().flat_map(|thunk| &thunk.result))
                    .any(is_other);
        });
    }
    !found
}

impl Inference<'_> {
    fn declare(&mut self, place: Place, declared: &Declared) {
        self.is_declared[place.index()] = declared.ty.is_some();
        self.is_declared_otherwise[place.index()] = declared.ty.is_some_and(|ty| !ty.is_float());
        match declared.ty {
            Some(Type::FLOAT) => self.facts.assume(fact(Fact::Float, place)),
            Some(Type::STRING) => self.facts.assume(fact(Fact::String, place)),
            _ => {}
        }
        if declared.points_to_float {
            self.facts.assume(fact(Fact::LoadsFloat, place));
            self.facts.assume(fact(Fact::StoresFloat, place));
        }
    }

    /// Adds the rules by which types follow one flow.
    fn follow(&mut self, flow: Flow) {
        match flow {
            Flow::Copy { from, to } => {
                self.assigns_float(self.has(Fact::Float, from), to);
                self.gives_type(self.has(Fact::String, from), Fact::String, to);
                self.moves_address(from, to);
            }
            Flow::Pass { from, to } => {
                self.gives_type(self.has(Fact::Float, from), Fact::Float, to);
                self.gives_type(self.has(Fact::String, from), Fact::String, to);
                self.moves_address(from, to);
            }
            Flow::Operand {
                from,
                to,
                is_offset,
            } => {
                self.assigns_float(self.has(Fact::Float, from), to);
                if is_offset {
                    self.moves_address(from, to);
                }
            }
            Flow::Address { of, to } => self.points_to(to, of),
            Flow::Load { base, to } => {
                self.assigns_float(When::Holds(fact(Fact::LoadsFloat, base)), to);
                self.moves_address(Value::Of(self.memory), to);
            }
            Flow::Store { base, from } => {
                self.follows(self.has(Fact::Float, from), fact(Fact::StoresFloat, base));
                self.moves_address(from, self.memory);
            }
            Flow::Binds { formal, actual } => {
                self.follow(Flow::Pass {
                    from: Value::Of(actual),
                    to: formal,
                });
                if self.kinds[actual.index()] != Kind::Array {
                    self.assigns_float(When::Holds(fact(Fact::GivenFloat, formal)), actual);
                    self.moves_address(Value::Of(formal), actual);
                }
            }
            Flow::BindsCell { formal, base } => {
                self.gives_type(
                    When::Holds(fact(Fact::LoadsFloat, base)),
                    Fact::Float,
                    formal,
                );
                self.facts.add(
                    fact(Fact::GivenFloat, formal),
                    fact(Fact::StoresFloat, base),
                );
            }
            Flow::Access { .. } => {}
        }
    }

    /// When a value is a float, or a string. The value of an array is its address, which is neither.
    fn has(&self, kind: Fact, value: Value) -> When {
        match (value, kind) {
            (Value::Of(place), _) if self.kinds[place.index()] != Kind::Array => {
                When::Holds(fact(kind, place))
            }
            (Value::Constant(Type::FLOAT), Fact::Float)
            | (Value::Constant(Type::STRING), Fact::String) => When::Always,
            _ => When::Never,
        }
    }

    fn follows(&mut self, cause: When, effect: usize) {
        match cause {
            When::Holds(cause) => self.facts.add(cause, effect),
            When::Always => self.facts.assume(effect),
            When::Never => {}
        }
    }

    fn gives_type(&mut self, cause: When, kind: Fact, to: Place) {
        if !self.is_declared[to.index()] {
            self.follows(cause, fact(kind, to));
        }
    }

    fn assigns_float(&mut self, cause: When, to: Place) {
        let kind = if self.is_bound[to.index()] {
            Fact::GivenFloat
        } else {
            Fact::Float
        };
        self.gives_type(cause, kind, to);
    }

    fn points_to(&mut self, pointer: Place, object: Place) {
        self.facts
            .add(fact(Fact::Float, object), fact(Fact::LoadsFloat, pointer));
        self.assigns_float(When::Holds(fact(Fact::StoresFloat, pointer)), object);
        if self.is_declared_otherwise[object.index()] {
            self.facts.add(
                fact(Fact::StoresFloat, pointer),
                fact(Fact::Float, self.memory),
            );
        }
    }

    fn moves_address(&mut self, from: Value, to: Place) {
        if let Value::Of(from) = from {
            self.facts
                .add(fact(Fact::LoadsFloat, from), fact(Fact::LoadsFloat, to));
            self.facts
                .add(fact(Fact::StoresFloat, to), fact(Fact::StoresFloat, from));
        }
    }
}
