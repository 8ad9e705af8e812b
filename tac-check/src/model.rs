//! From the solver's model to an input that the interpreter can run.

use std::collections::BTreeMap;

use tac_ir::{Kind, Name, Scope, Value};
use tac_run::{Datum, Effect, Inputs, Place};

use crate::formula::{Head, Model, Term, Terms, Unknown};
use crate::judge::datum;
use crate::pair::Pair;
use crate::symbolic::RUNS;

/// The most values that an input from the solver has.
const MOST_VALUES: i64 = 100_000;

/// What an unknown is the value of.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Subject {
    Start(Place),
    /// A place, or else the result, after the run of missing code that has this number.
    After(i64, Option<Place>),
}

/// The input that a model describes.
pub(crate) fn inputs(pair: &Pair, terms: &Terms, model: &Model) -> Inputs {
    let (mut data, mut targets) = (BTreeMap::new(), Vec::new());
    let (mut values, mut length) = (Vec::new(), 0);
    let integer = |term: &Term| {
        if let Some(&Value::Int(value)) = model.get(term) {
            value
        } else {
            0
        }
    };
    for (term, &value) in model {
        let node = terms.node(*term);
        let Head::Unknown(unknown, _) = &node.head else {
            continue;
        };
        let args: Vec<_> = node.args.iter().map(integer).collect();
        match unknown {
            Unknown::Input => values.push((args[0], value)),
            Unknown::InputLength => length = integer(term).clamp(0, MOST_VALUES),
            Unknown::Target(pointer) => {
                targets.extend(subject(pair, pointer, &args).zip(Some(integer(term))))
            }
            _ => data.extend(subject(pair, unknown, &args).zip(Some(datum(value)))),
        }
    }
    for (subject, number) in targets {
        if let Some(target) = pair
            .object_name(number)
            .filter(|name| pair.targets.contains(name))
        {
            let offset = if let Some(&Datum::Int(offset)) = data.get(&subject) {
                offset
            } else {
                0
            };
            data.insert(subject, Datum::Address(Place::cell(target, [offset])));
        }
    }
    let main = pair.programs[0].main().expect("it can be run");
    let mut inputs = Inputs {
        values: vec![Value::Int(0); main.params.len().max(length as usize)],
        ..Inputs::default()
    };
    for (position, value) in values {
        if let Some(own) = usize::try_from(position)
            .ok()
            .and_then(|at| inputs.values.get_mut(at))
        {
            *own = value;
        }
    }
    for (subject, value) in data {
        match subject {
            Subject::Start(place) => inputs.set.push((place, value)),
            Subject::After(run, place) => {
                // On a path where no call has run yet, the number is that of none.
                let Some(callee) = pair
                    .missing
                    .get((run / RUNS) as usize)
                    .filter(|_| run % RUNS > 0)
                else {
                    continue;
                };
                inputs.effects.push(Effect {
                    callee: callee.clone(),
                    run: Some((run % RUNS) as u64),
                    place,
                    value,
                });
            }
        }
    }
    inputs
}

fn subject(pair: &Pair, unknown: &Unknown, args: &[i64]) -> Option<Subject> {
    match unknown {
        Unknown::Initial(name) => {
            let info = pair.globals[name].info();
            let is_input = !matches!(info.scope, Scope::Param(_))
                && args.is_empty() == (info.kind != Kind::Array);
            is_input.then(|| Subject::Start(Place::cell(name, args)))
        }
        Unknown::Returned(_) => Some(Subject::After(args[0], None)),
        Unknown::Left(number) => Some(Subject::After(
            args[0],
            Some(place(pair, pair.object_name(*number)?, &args[1..])),
        )),
        _ => None,
    }
}

/// The first cell of a scalar is the scalar itself.
fn place(pair: &Pair, name: &Name, subscripts: &[i64]) -> Place {
    let is_variable = pair.globals[name].info().kind != Kind::Array && subscripts == [0];
    if is_variable {
        Place::variable(name)
    } else {
        Place::cell(name, subscripts)
    }
}
