//! Seeded inputs: small numbers first, then the programs' own constants and their neighbours, and the extremes.
//!
//! A value depends only on the seed, the input's serial number and the place that it is for. So the ordinary inputs,
//! on which steps are counted, are the same whatever AFTER is.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{BuildHasher, Hash};

use fastrand::Rng;
use rustc_hash::FxBuildHasher;
use tac_ir::{Holds, Kind, Name, Op, Operand, Scope, Type, Value};
use tac_run::{Datum, Effect, End, Inputs, Outcome, Place};

use crate::judge::datum;
use crate::pair::{Pair, result_of};

/// How many of the first inputs have only small positive values.
pub(crate) const ORDINARY: u64 = 10;
/// The most cells that one input sets.
const MOST_CELLS: usize = 3000;
/// The most effects that one input gives to missing code, the most runs of one piece that get any, and the most
/// variables and cells that one run changes.
const MOST_EFFECTS: usize = 300;
const MOST_RUNS: u64 = 32;
const MOST_CHANGES: usize = 8;

const EXTREME_INTS: [i64; 12] = [
    i64::MIN,
    i64::MIN + 1,
    i64::MAX,
    i64::MAX - 1,
    1 << 62,
    -(1 << 62),
    1 << 32,
    1 << 31,
    (1 << 53) + 1,
    63,
    64,
    -1,
];
const EXTREME_FLOATS: [f64; 12] = [
    f64::NAN,
    f64::INFINITY,
    f64::NEG_INFINITY,
    -0.0,
    0.0,
    f64::MAX,
    f64::MIN,
    5e-324,
    1e-300,
    1e16,
    -1e19,
    0.1,
];

#[derive(Clone, Copy, PartialEq)]
enum Style {
    Ordinary,
    /// So few values that subscripts and operands are often equal.
    Few,
    Small,
    Medium,
    Constant,
    Extreme,
    /// Any bits.
    Wild,
}

pub(crate) struct Sampler<'a> {
    pair: &'a Pair,
    seed: u64,
    constants: Vec<Value>,
    parameters: Vec<Type>,
    /// For each `read`, whether it takes a float.
    reads: Vec<bool>,
}

/// How far a number is from zero, in whole steps.
pub(crate) fn magnitude(number: Value) -> u64 {
    if let Value::Int(whole) = number.convert(false) {
        whole.unsigned_abs()
    } else {
        0
    }
}

impl<'a> Sampler<'a> {
    pub(crate) fn new(pair: &'a Pair, seed: u64) -> Self {
        let (mut constants, mut reads) = (BTreeSet::from([Operand::Int(0)]), Vec::new());
        pair.visit(&mut |_, stmt| {
            constants.extend(&stmt.args);
            reads.extend((stmt.op == Op::Read).then_some(stmt.ty.is_float()));
        });
        let main = pair.programs[0].main().expect("a program that can be run");
        let parameters = main
            .params
            .iter()
            .map(|&param| main.vars[param].ty)
            .collect();
        Self {
            pair,
            seed,
            constants: constants.into_iter().filter_map(Value::of).collect(),
            parameters,
            reads,
        }
    }

    /// The largest number that is tried for being near a constant of the programs.
    pub(crate) fn largest_constant(&self) -> u64 {
        self.constants
            .iter()
            .map(|&constant| magnitude(constant))
            .max()
            .unwrap_or(0)
            .saturating_add(1)
    }

    /// The input with this serial number, before any cell is set.
    pub(crate) fn start(&self, serial: u64) -> Inputs {
        let scalars = self.pair.globals.iter().filter(|(_, global)| {
            let is_input = |info: &tac_ir::VarInfo| {
                matches!(info.kind, Kind::Scalar | Kind::Register)
                    && !matches!(info.scope, Scope::Param(_))
            };
            global.info.iter().flatten().all(is_input)
        });
        let set = scalars
            .map(|(name, _)| self.setting(serial, Place::variable(name)))
            .collect();
        let most = self.parameters.len()
            + if self.reads.is_empty() {
                0
            } else {
                16 + self.reads.len()
            };
        Inputs {
            values: (0..most)
                .map(|position| self.value(serial, position))
                .collect(),
            set,
            effects: Vec::new(),
        }
    }

    /// Adds what two runs found missing: more values, the cells that they touched, and something for missing code to
    /// do. Says whether there was any.
    pub(crate) fn extend(&self, serial: u64, inputs: &mut Inputs, outcomes: &[Outcome; 2]) -> bool {
        let (given, set) = (inputs.values.len(), inputs.set.len());
        if !self.reads.is_empty()
            && outcomes[0].values_read == given
            && matches!(outcomes[0].end, End::Trapped(_))
        {
            inputs
                .values
                .extend((given..given * 8).map(|position| self.value(serial, position)));
        }
        // Only the addresses that an input gives are known to the command that shows it.
        let is_array = |place: &&Place| {
            let is_array = |global: &crate::pair::Global| {
                global
                    .info
                    .iter()
                    .flatten()
                    .all(|info| info.kind == Kind::Array)
            };
            !place.subscripts.is_empty() && self.pair.globals.get(&place.name).is_some_and(is_array)
        };
        let touched = outcomes
            .iter()
            .flat_map(|outcome| outcome.blank_reads.iter().chain(outcome.state.keys()));
        let mut cells: BTreeSet<_> = touched.filter(is_array).collect();
        inputs
            .set
            .iter()
            .for_each(|(place, _)| _ = cells.remove(place));
        let room = MOST_CELLS.saturating_sub(set);
        inputs.set.extend(
            cells
                .into_iter()
                .take(room)
                .map(|place| self.setting(serial, place.clone())),
        );
        let effects = inputs.effects.len();
        self.add_effects(serial, inputs, &outcomes[0]);
        (inputs.values.len(), inputs.set.len(), inputs.effects.len()) != (given, set, effects)
    }

    /// Has the runs of missing code that do nothing so far return something, and change some of what they can reach.
    fn add_effects(&self, serial: u64, inputs: &mut Inputs, before: &Outcome) {
        if before.sights.is_empty() {
            return;
        }
        let busy: BTreeSet<_> = inputs
            .effects
            .iter()
            .map(|effect| (effect.callee.clone(), effect.run))
            .collect();
        let sights = before.sights.iter().filter(|sight| sight.run <= MOST_RUNS);
        let places = self.changeable(inputs, before);
        // The ordinary inputs count steps, so there it leaves the loops alone.
        let share = if serial < ORDINARY {
            0.0
        } else {
            [1.0, 0.5, 0.1][self.rng(serial, "share").usize(..3)]
        };
        for sight in sights.filter(|sight| !busy.contains(&(sight.callee.clone(), Some(sight.run))))
        {
            if inputs.effects.len() >= MOST_EFFECTS {
                break;
            }
            let mut rng = self.rng(serial, (&sight.callee, sight.run));
            let effect = |place, value| Effect {
                callee: sight.callee.clone(),
                run: Some(sight.run),
                place,
                value,
            };
            if let Some(holds) = sight.result {
                let value = self.content(
                    serial,
                    &mut rng,
                    &result_of(&sight.callee),
                    holds == Holds::Floats,
                );
                inputs.effects.push(effect(None, value));
            }
            for (place, &float) in rng.choose_multiple(&places, MOST_CHANGES) {
                if rng.f32() < share {
                    inputs.effects.push(effect(
                        Some(place.clone()),
                        self.content(serial, &mut rng, &place.name, float),
                    ));
                }
            }
        }
    }

    /// The variables and cells that missing code may be able to reach, each with whether it holds floats.
    fn changeable(&self, inputs: &Inputs, before: &Outcome) -> BTreeMap<Place, bool> {
        let is_float = |place: &Place| {
            self.pair
                .globals
                .get(&place.name)
                .is_some_and(|global| global.info().ty.is_float())
        };
        let known = inputs
            .set
            .iter()
            .map(|(place, _)| place)
            .chain(&before.blank_reads);
        let known = known.filter(|place| {
            !place.subscripts.is_empty() || self.pair.exposed.contains(&place.name)
        });
        let mut places: BTreeMap<_, _> = known
            .map(|place| (place.clone(), is_float(place)))
            .collect();
        for sight in before.sights.iter().take(MOST_EFFECTS) {
            let changed = sight
                .changes
                .iter()
                .map(|change| (&change.place, &change.new));
            for (place, value) in
                changed.chain(sight.handed.iter().map(|(place, value)| (place, value)))
            {
                places.insert(place.clone(), matches!(value, Datum::Float(_)));
            }
        }
        places
    }

    fn rng(&self, serial: u64, purpose: impl Hash) -> Rng {
        Rng::with_seed(FxBuildHasher.hash_one((self.seed, serial, purpose)))
    }

    fn setting(&self, serial: u64, place: Place) -> (Place, Datum) {
        let float = self.pair.globals[&place.name].info().ty.is_float();
        let content = self.content(serial, &mut self.rng(serial, &place), &place.name, float);
        (place, content)
    }

    /// A number, or for a pointer mostly an address.
    fn content(&self, serial: u64, rng: &mut Rng, name: &Name, float: bool) -> Datum {
        if self.pair.pointers.contains(name) && (serial < ORDINARY || rng.u8(..8) > 0) {
            let any = rng
                .choice(&self.pair.targets)
                .filter(|_| serial >= ORDINARY && rng.bool());
            let target = any
                .filter(|target| self.pair.may_point_to(name, target))
                .unwrap_or(&self.pair.outside);
            let is_array = self.pair.globals[target].info().kind == Kind::Array;
            let subscripts = is_array.then(|| rng.i64(0..if serial < ORDINARY { 100 } else { 3 }));
            return Datum::Address(Place::cell(target, Vec::from_iter(subscripts)));
        }
        datum(self.number(serial, rng, float))
    }

    fn value(&self, serial: u64, position: usize) -> Value {
        let mut rng = self.rng(serial, position);
        match self.parameters.get(position) {
            Some(&Type::BOOL) => Value::Int(rng.i64(0..2)),
            Some(&Type::CHAR) => Value::Int(
                u32::from(if rng.bool() {
                    rng.char('a'..='c')
                } else {
                    rng.alphanumeric()
                })
                .into(),
            ),
            Some(ty) => self.number(serial, &mut rng, ty.is_float()),
            None => {
                let float = rng.choice(&self.reads) == Some(&true);
                self.number(serial, &mut rng, float)
            }
        }
    }

    /// Most values of an input are of one modest style, so that its loops end. A few are of another.
    fn style(&self, serial: u64, rng: &mut Rng) -> Style {
        use Style::*;
        let mut whole = self.rng(serial, ());
        let usual = [Ordinary, Few, Few, Small, Small, Medium][whole.usize(..6)];
        let unusual =
            [Small, Constant, Constant, Constant, Extreme, Extreme, Wild][whole.usize(..7)];
        match serial / ORDINARY {
            0 => Ordinary,
            1..5 => usual,
            _ if rng.f32() < whole.f32() => unusual,
            _ => usual,
        }
    }

    fn number(&self, serial: u64, rng: &mut Rng, float: bool) -> Value {
        let whole = match (self.style(serial, rng), float) {
            (Style::Constant, _) => {
                let constant = self.constants[rng.usize(..self.constants.len())].convert(float);
                let (op, step) = [
                    (Op::Add, 0),
                    (Op::Add, 0),
                    (Op::Add, 1),
                    (Op::Sub, 1),
                    (Op::Mul, -1),
                ][rng.usize(..5)];
                return op
                    .eval(tac_ir::Type::of_flag(float), constant, Value::Int(step))
                    .unwrap_or(constant);
            }
            (Style::Extreme, true) => {
                return Value::Float(EXTREME_FLOATS[rng.usize(..EXTREME_FLOATS.len())]);
            }
            (Style::Wild, true) => return Value::Float(f64::from_bits(rng.u64(..))),
            (Style::Medium, true) => return Value::Float(f64::from(rng.i32(-9999..=9999)) / 100.0),
            (Style::Ordinary | Style::Small, true) if rng.bool() => {
                return Value::Float(f64::from(rng.i32(1..100)) / 10.0);
            }
            (Style::Extreme, _) => EXTREME_INTS[rng.usize(..EXTREME_INTS.len())],
            (Style::Wild, _) => rng.i64(..) >> rng.u32(..48),
            (Style::Ordinary, _) => rng.i64(1..=12),
            (Style::Few, _) => rng.i64(0..=2),
            (Style::Small, _) => rng.i64(-8..=8),
            (Style::Medium, _) => rng.i64(-100..=300),
        };
        Value::Int(whole).convert(float)
    }
}
