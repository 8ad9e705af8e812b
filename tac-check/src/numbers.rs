//! The numbers in an input. The evaluator calls one a [`Value`], and the interpreter's input a [`Datum`].

use tac_ir::{Type, Value};
use tac_run::{Datum, Inputs};

/// If AFTER alone overflows, on inputs no larger than this, then it is AFTER that breaks `--no-overflow`.
pub(crate) const MODEST: i64 = 1000;

/// Every number that an input gives.
pub(crate) fn numbers(inputs: &Inputs) -> impl Iterator<Item = Value> {
    let data = inputs
        .set
        .iter()
        .map(|(_, datum)| datum)
        .chain(inputs.effects.iter().map(|effect| &effect.value));
    data.filter_map(number).chain(inputs.values.iter().copied())
}

pub(crate) fn number(datum: &Datum) -> Option<Value> {
    match *datum {
        Datum::Int(value) => Some(Value::Int(value)),
        Datum::Float(value) => Some(Value::Float(value)),
        _ => None,
    }
}

pub(crate) fn datum(number: Value) -> Datum {
    match number {
        Value::Float(value) => Datum::Float(value),
        Value::Int(value) => Datum::Int(value),
        Value::Address { .. } | Value::Text(_) => unreachable!("an input value is a number"),
    }
}

/// How far a number is from zero, without its fraction.
pub(crate) fn magnitude(number: Value) -> u64 {
    match number.convert(Type::INT) {
        Value::Int(whole) => whole.unsigned_abs(),
        _ => 0,
    }
}
