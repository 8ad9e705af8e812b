//! Seeded inputs: small numbers first, then the programs' own constants and their neighbours, and the extremes.
//!
//! A value depends only on the seed, the input's serial number and the place that it is for. So the ordinary inputs,
//! on which steps are counted, are the same whatever AFTER is.

use std::collections::BTreeSet;
use std::hash::{BuildHasher, Hash};

use fastrand::Rng;
use rustc_hash::FxBuildHasher;
use tac_ir::{Kind, Op, Operand, Scope, Type, Value};
use tac_run::{Datum, End, Inputs, Outcome, Place};

use crate::judge::datum;
use crate::pair::Pair;

/// How many of the first inputs have only small positive values.
pub(crate) const ORDINARY: u64 = 10;
/// The most cells that one input sets.
const MOST_CELLS: usize = 3000;

const EXTREME_INTS: [i64; 12] =
    [i64::MIN, i64::MIN + 1, i64::MAX, i64::MAX - 1, 1 << 62, -(1 << 62), 1 << 32, 1 << 31, (1 << 53) + 1, 63, 64, -1];
const EXTREME_FLOATS: [f64; 12] =
    [f64::NAN, f64::INFINITY, f64::NEG_INFINITY, -0.0, 0.0, f64::MAX, f64::MIN, 5e-324, 1e-300, 1e16, -1e19, 0.1];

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

impl<'a> Sampler<'a> {
    pub(crate) fn new(pair: &'a Pair, seed: u64) -> Self {
        let (mut constants, mut reads) = (BTreeSet::from([Operand::Int(0)]), Vec::new());
        pair.visit(&mut |_, stmt| {
            constants.extend(&stmt.args);
            reads.extend((stmt.op == Op::Read).then_some(stmt.float));
        });
        let main = pair.programs[0].main().expect("a program that can be run");
        let parameters = main.params.iter().map(|&param| main.vars[param].ty).collect();
        Self { pair, seed, constants: constants.into_iter().filter_map(Value::of).collect(), parameters, reads }
    }

    /// The input with this serial number, before any cell is set.
    pub(crate) fn start(&self, serial: u64) -> Inputs {
        let scalars = self.pair.globals.iter().filter(|(_, global)| {
            let is_input = |info: &tac_ir::VarInfo| {
                matches!(info.kind, Kind::Scalar | Kind::Register) && !matches!(info.scope, Scope::Param(_))
            };
            global.info.iter().flatten().all(is_input)
        });
        let set = scalars.map(|(name, _)| self.setting(serial, Place::variable(name))).collect();
        let most = self.parameters.len() + if self.reads.is_empty() { 0 } else { 16 + self.reads.len() };
        Inputs { values: (0..most).map(|position| self.value(serial, position)).collect(), set }
    }

    /// Adds what two runs found missing: more values, and the cells that they touched. Says whether there was any.
    pub(crate) fn extend(&self, serial: u64, inputs: &mut Inputs, outcomes: &[Outcome; 2]) -> bool {
        let (given, set) = (inputs.values.len(), inputs.set.len());
        if !self.reads.is_empty() && outcomes[0].values_read == given && matches!(outcomes[0].end, End::Trapped(_)) {
            inputs.values.extend((given..given * 8).map(|position| self.value(serial, position)));
        }
        // Only the addresses that an input gives are known to the command that shows it.
        let is_array = |place: &&Place| {
            let is_array =
                |global: &crate::pair::Global| global.info.iter().flatten().all(|info| info.kind == Kind::Array);
            !place.subscripts.is_empty() && self.pair.globals.get(&place.name).is_some_and(is_array)
        };
        let touched = outcomes.iter().flat_map(|outcome| outcome.blank_reads.iter().chain(outcome.state.keys()));
        let mut cells: BTreeSet<_> = touched.filter(is_array).collect();
        inputs.set.iter().for_each(|(place, _)| _ = cells.remove(place));
        let room = MOST_CELLS.saturating_sub(set);
        inputs.set.extend(cells.into_iter().take(room).map(|place| self.setting(serial, place.clone())));
        (inputs.values.len(), inputs.set.len()) != (given, set)
    }

    fn rng(&self, serial: u64, purpose: impl Hash) -> Rng {
        Rng::with_seed(FxBuildHasher.hash_one((self.seed, serial, purpose)))
    }

    fn setting(&self, serial: u64, place: Place) -> (Place, Datum) {
        let mut rng = self.rng(serial, &place);
        if self.pair.pointers.contains(&place.name) && (serial < ORDINARY || rng.u8(..8) > 0) {
            let any = rng.choice(&self.pair.targets).filter(|_| serial >= ORDINARY && rng.bool());
            let target = any.unwrap_or(&self.pair.outside);
            let is_array = self.pair.globals[target].info().kind == Kind::Array;
            let subscripts = is_array.then(|| rng.i64(0..if serial < ORDINARY { 100 } else { 3 }));
            return (place, Datum::Address(Place::cell(target, Vec::from_iter(subscripts))));
        }
        let float = self.pair.globals[&place.name].info().ty.is_float();
        (place, datum(self.number(serial, &mut rng, float)))
    }

    fn value(&self, serial: u64, position: usize) -> Value {
        let mut rng = self.rng(serial, position);
        match self.parameters.get(position) {
            Some(&Type::BOOL) => Value::Int(rng.i64(0..2)),
            Some(&Type::CHAR) => {
                Value::Int(u32::from(if rng.bool() { rng.char('a'..='c') } else { rng.alphanumeric() }).into())
            }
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
        let unusual = [Small, Constant, Constant, Constant, Extreme, Extreme, Wild][whole.usize(..7)];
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
                let (op, step) =
                    [(Op::Add, 0), (Op::Add, 0), (Op::Add, 1), (Op::Sub, 1), (Op::Mul, -1)][rng.usize(..5)];
                return op.eval(float, constant, Value::Int(step)).unwrap_or(constant);
            }
            (Style::Extreme, true) => return Value::Float(EXTREME_FLOATS[rng.usize(..EXTREME_FLOATS.len())]),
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
