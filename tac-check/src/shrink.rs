//! Makes an input as plain as it can be while it still shows something: few settings, and small round numbers.

use tac_ir::Value;
use tac_run::{Datum, Inputs};

use crate::judge::{Judge, datum, number};

/// The most steps that shrinking may cost.
const BUDGET: u64 = 30_000_000;

pub(crate) fn shrink(judge: &Judge, mut inputs: Inputs, shows: impl Fn(&Inputs) -> bool) -> Inputs {
    let (budget, main) = (
        judge.spent() + BUDGET,
        judge.pair.programs[0].main().expect("it can be run"),
    );
    let attempt = |inputs: &mut Inputs, change: &dyn Fn(&mut Inputs)| {
        if judge.spent() > budget {
            return false;
        }
        let mut changed = inputs.clone();
        change(&mut changed);
        shows(&changed).then(|| *inputs = changed).is_some()
    };
    // One number may be able to get smaller only after another has.
    for _ in 0..4 {
        let old = inputs.arguments();
        for length in halves(inputs.effects.len()) {
            for start in (0..inputs.effects.len()).step_by(length).rev() {
                attempt(&mut inputs, &|inputs| {
                    drop(
                        inputs
                            .effects
                            .drain(start..inputs.effects.len().min(start + length)),
                    )
                });
            }
        }
        for length in halves(inputs.set.len()) {
            for start in (0..inputs.set.len()).step_by(length).rev() {
                attempt(&mut inputs, &|inputs| {
                    drop(
                        inputs
                            .set
                            .drain(start..inputs.set.len().min(start + length)),
                    )
                });
            }
        }
        for length in halves(inputs.values.len()) {
            while inputs.values.len() >= length + main.params.len()
                && attempt(&mut inputs, &|inputs| {
                    inputs.values.truncate(inputs.values.len() - length)
                })
            {}
        }
        for at in 0..inputs.set.len() {
            let plainer = plainer_data(&inputs.set[at].1);
            plainer
                .iter()
                .any(|datum| attempt(&mut inputs, &|inputs| inputs.set[at].1 = datum.clone()));
        }
        for at in 0..inputs.effects.len() {
            let plainer = plainer_data(&inputs.effects[at].value);
            plainer.iter().any(|datum| {
                attempt(&mut inputs, &|inputs| {
                    inputs.effects[at].value = datum.clone()
                })
            });
        }
        let is_character = |at: &usize| {
            main.params
                .get(*at)
                .is_some_and(|&param| main.vars[param].ty == tac_ir::Type::CHAR)
        };
        for at in (0..inputs.values.len()).filter(|at| !is_character(at)) {
            // A fraction that goes to an integer is cut off here, and tac-run would refuse it.
            let whole = inputs.values[at].convert(false);
            if whole != inputs.values[at] {
                attempt(&mut inputs, &|inputs| inputs.values[at] = whole);
            }
            plainer(inputs.values[at])
                .into_iter()
                .any(|value| attempt(&mut inputs, &|inputs| inputs.values[at] = value));
        }
        if inputs.arguments() == old {
            break;
        }
    }
    inputs
}

fn plainer_data(value: &Datum) -> Vec<Datum> {
    match value {
        Datum::Address(place) if place.subscripts.iter().any(|&subscript| subscript != 0) => {
            vec![Datum::Address(tac_run::Place::variable(&place.name))]
        }
        other => number(other)
            .into_iter()
            .flat_map(plainer)
            .map(datum)
            .collect(),
    }
}

fn halves(length: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(length), |length| Some(length / 2)).take_while(|&length| length > 0)
}

/// The numbers that are plainer than this one, the plainest first.
fn plainer(value: Value) -> Vec<Value> {
    let small = (0..=10).flat_map(|number| [number, -number]).skip(1);
    let all: Vec<_> = match value {
        Value::Int(value) => {
            let round = (2..19)
                .map(|power| 10i64.pow(power))
                .flat_map(|round| [1, 2, 5].map(|times| round * times));
            let nearer = round
                .chain([value / 2, value / 10 * 10])
                .filter(|round| round.unsigned_abs() < value.unsigned_abs());
            small
                .chain(nearer.map(|round| round.abs() * value.signum()))
                .map(Value::Int)
                .collect()
        }
        Value::Float(value) => {
            let shorter = (0..4).filter_map(|digits| format!("{value:.digits$e}").parse().ok());
            small
                .map(|number| number as f64)
                .chain([0.5, 0.1])
                .chain(shorter)
                .map(Value::Float)
                .collect()
        }
        Value::Address { .. } | Value::Text(_) => Vec::new(),
    };
    all.into_iter()
        .take_while(|&other| datum(other) != datum(value))
        .collect()
}
