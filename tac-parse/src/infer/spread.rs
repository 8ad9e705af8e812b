//! Spreads a property of values, such as being a float, along the flows of a program: by name, and through addresses.

use tac_ir::{EntityRef, Kind, Proc, Type};

use super::flow::{self, Cell, Flow, Value};
use super::implications::Implications;
use super::scopes::{Place, Scopes};
use super::targets::Targets;
use super::{heap, indirect};

/// All the flows of a program. Beyond the places of `scopes` it has some for the heap and for calls through addresses.
pub(super) struct Graph<'a> {
    pub scopes: &'a Scopes,
    pub flows: Vec<Flow>,
    kinds: Vec<Kind>,
    /// The formals by reference or by name.
    bound: Vec<Place>,
}

/// What is spread.
#[derive(Clone, Copy)]
pub(super) struct Property<'a> {
    /// Whether a constant has it. A declaration counts as a constant of its type.
    pub is_had_by: &'a dyn Fn(Value) -> bool,
    /// The undeclared places that have it whatever reaches them, and those that can have it at all.
    pub starts_at: &'a dyn Fn(usize) -> bool,
    pub is_possible_at: &'a dyn Fn(usize) -> bool,
    pub survives_arithmetic: bool,
    pub survives_memory: bool,
}

impl Property<'_> {
    /// One that could go anywhere, but starts nowhere.
    pub(super) const NONE: Property<'static> = Property {
        is_had_by: &|_| false,
        starts_at: &|_| false,
        is_possible_at: &|_| true,
        survives_arithmetic: true,
        survives_memory: true,
    };
}

/// Where a property has got to.
pub(super) struct Reach {
    pub places: Vec<bool>,
    /// Whether a pointer that stores such values may point to what is declared otherwise.
    pub contradicts_declaration: bool,
}

impl<'a> Graph<'a> {
    pub(super) fn new(
        procs: &[Proc],
        scopes: &'a Scopes,
        kinds: &[Kind],
        targets: &Targets,
    ) -> Self {
        let mut graph = Self {
            scopes,
            flows: Vec::new(),
            kinds: kinds.to_vec(),
            bound: Vec::new(),
        };
        flow::each(procs, scopes, |flow| graph.flows.push(flow));
        for (index, proc) in procs.iter().enumerate() {
            for &param in &proc.params {
                if proc.vars[param].scope.is_bound() {
                    graph.bound.push(scopes.place(index, param));
                }
            }
        }
        indirect::add_flows(procs, targets, &mut graph);
        heap::add_flows(targets, &mut graph);
        graph
    }

    /// How many places there are.
    pub(super) fn len(&self) -> usize {
        self.kinds.len()
    }

    pub(super) fn new_place(&mut self) -> Place {
        self.kinds.push(Kind::Scalar);
        Place::new(self.len() - 1)
    }

    /// For each place, whether some statement goes to a cell from it.
    pub(super) fn bases(&self) -> Vec<bool> {
        let mut is_base = vec![false; self.len()];
        for flow in &self.flows {
            if let Flow::Access { base, .. } = flow {
                is_base[base.index()] = true;
            }
        }
        is_base
    }

    /// Whether a declaration or a constant has this type.
    pub(super) fn mentions(&self, ty: Type) -> bool {
        let mut declarations = self.scopes.declared.values();
        declarations.any(|declared| declared.ty == Some(ty) || declared.points_to == Some(ty))
            || self
                .flows
                .iter()
                .any(|flow| flow.source().is_some_and(|from| from.is(|own| own == ty)))
    }

    pub(super) fn spread(&self, property: &Property) -> Reach {
        let mut rules = Rules {
            graph: self,
            property,
            facts: Implications::default(),
            declared: vec![None; self.len() + 1],
            is_bound: vec![false; self.len() + 1],
            memory: Place::new(self.len()),
        };
        rules.start();
        for &flow in &self.flows {
            rules.follow(flow);
        }
        let contradiction = fact(Fact::Has, rules.memory);
        let holds = rules.facts.solve(FACTS * (self.len() + 1));
        Reach {
            places: (0..self.len())
                .map(|at| holds[fact(Fact::Has, Place::new(at))])
                .collect(),
            contradicts_declaration: holds[contradiction],
        }
    }
}

#[derive(Clone, Copy)]
enum Fact {
    /// It has the property, or is an array whose cells have.
    Has,
    /// It is a formal by reference or by name, and such a value is assigned to what it stands for.
    Given,
    /// It may point to such a value.
    Loads,
    /// Such a value is stored where it points.
    Stores,
}

const FACTS: usize = 4;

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

struct Rules<'a> {
    graph: &'a Graph<'a>,
    property: &'a Property<'a>,
    facts: Implications,
    /// For each place that is declared, whether its type has the property.
    declared: Vec<Option<bool>>,
    is_bound: Vec<bool>,
    /// Stands for every cell, as the holder of an address. It has the property if a declaration is contradicted.
    memory: Place,
}

impl Rules<'_> {
    /// Adds what holds before any value moves.
    fn start(&mut self) {
        let graph = self.graph;
        let is_had_by = |ty| (self.property.is_had_by)(Value::Constant(ty));
        for (&place, declared) in &graph.scopes.declared {
            self.declared[place.index()] = declared.ty.map(is_had_by);
            if declared.ty.is_some_and(is_had_by) {
                self.facts.assume(fact(Fact::Has, place));
            }
            if declared.points_to.is_some_and(is_had_by) {
                self.facts.assume(fact(Fact::Loads, place));
                self.facts.assume(fact(Fact::Stores, place));
            }
        }
        for &place in &graph.bound {
            self.is_bound[place.index()] = true;
            self.gives(When::Holds(fact(Fact::Given, place)), Fact::Has, place);
        }
        for place in (0..graph.len()).map(Place::new) {
            if (self.property.starts_at)(place.index()) {
                self.gives(When::Always, Fact::Has, place);
            }
            if graph.kinds[place.index()] == Kind::Array {
                self.points_to(place, place);
            }
        }
    }

    /// Adds the rules by which the property follows one flow.
    fn follow(&mut self, flow: Flow) {
        match flow {
            Flow::Copy { from, to } => {
                self.assigns(self.has(from), to);
                self.moves_address(from, to);
            }
            Flow::Pass { from, to } => {
                self.gives(self.has(from), Fact::Has, to);
                self.moves_address(from, to);
            }
            Flow::Operand {
                from,
                to,
                is_offset,
            } => {
                if self.property.survives_arithmetic {
                    self.assigns(self.has(from), to);
                }
                if is_offset {
                    self.moves_address(from, to);
                }
            }
            Flow::Address { of, to } => self.points_to(to, of),
            Flow::Load { base, cell, to, .. } => {
                match cell {
                    Cell::Typed(ty, _) => self.assigns(self.has(Value::Constant(ty)), to),
                    _ => self.assigns(self.loads(base), to),
                }
                self.moves_address(Value::Of(self.memory), to);
            }
            Flow::Store {
                base, cell, from, ..
            } => {
                if !matches!(cell, Cell::Typed(..)) {
                    self.follows(self.has(from), fact(Fact::Stores, base));
                }
                self.moves_address(from, self.memory);
            }
            Flow::Binds { formal, actual } => {
                self.follow(Flow::Pass {
                    from: Value::Of(actual),
                    to: formal,
                });
                if self.graph.kinds[actual.index()] != Kind::Array {
                    self.assigns(When::Holds(fact(Fact::Given, formal)), actual);
                    self.moves_address(Value::Of(formal), actual);
                }
            }
            Flow::BindsCell { formal, base, cell } => {
                if let Cell::Typed(ty, _) = cell {
                    return self.gives(self.has(Value::Constant(ty)), Fact::Has, formal);
                }
                self.gives(self.loads(base), Fact::Has, formal);
                self.facts
                    .add(fact(Fact::Given, formal), fact(Fact::Stores, base));
            }
            Flow::Access { .. } | Flow::Allocate { .. } => {}
        }
    }

    /// When a value has the property. The value of an array is its address, which has none.
    fn has(&self, value: Value) -> When {
        match value {
            Value::Of(place) if self.graph.kinds[place.index()] == Kind::Array => When::Never,
            Value::Of(place) => When::Holds(fact(Fact::Has, place)),
            constant if (self.property.is_had_by)(constant) => When::Always,
            _ => When::Never,
        }
    }

    fn loads(&self, base: Place) -> When {
        if !self.property.survives_memory {
            return When::Never;
        }
        When::Holds(fact(Fact::Loads, base))
    }

    fn follows(&mut self, cause: When, effect: usize) {
        match cause {
            When::Holds(cause) => self.facts.add(cause, effect),
            When::Always => self.facts.assume(effect),
            When::Never => {}
        }
    }

    fn gives(&mut self, cause: When, kind: Fact, to: Place) {
        let at = to.index();
        let is_shut_out = at >= self.graph.scopes.len() && !self.property.survives_memory;
        if self.declared[at].is_none() && !is_shut_out && (self.property.is_possible_at)(at) {
            self.follows(cause, fact(kind, to));
        }
    }

    fn assigns(&mut self, cause: When, to: Place) {
        let kind = if self.is_bound[to.index()] {
            Fact::Given
        } else {
            Fact::Has
        };
        self.gives(cause, kind, to);
    }

    fn points_to(&mut self, pointer: Place, object: Place) {
        if !self.property.survives_memory {
            return;
        }
        self.facts
            .add(fact(Fact::Has, object), fact(Fact::Loads, pointer));
        self.assigns(When::Holds(fact(Fact::Stores, pointer)), object);
        if self.declared[object.index()] == Some(false) {
            self.facts
                .add(fact(Fact::Stores, pointer), fact(Fact::Has, self.memory));
        }
    }

    fn moves_address(&mut self, from: Value, to: Place) {
        if let Value::Of(from) = from {
            self.facts
                .add(fact(Fact::Loads, from), fact(Fact::Loads, to));
            self.facts
                .add(fact(Fact::Stores, to), fact(Fact::Stores, from));
        }
    }
}
