//! One question to Z3, in a process of its own, so that a limit on its time and memory always holds.

use std::collections::BTreeMap;
use std::io;
use std::time::Duration;

use easy_smt::{Context, ContextBuilder, Response, SExpr, SExprData};
use tac_ir::Value;

use super::{Script, Sort, Term, Terms};

const MEMORY_MEGABYTES: u32 = 2048;

/// The values of the unknowns, and of their operands. A truth value is 1 or 0.
pub(crate) type Model = BTreeMap<Term, Value>;

/// Whether a formula can hold.
#[derive(Debug, PartialEq)]
pub(crate) enum Answer {
    Never,
    Sometimes(Model),
    Undecided,
}

/// Fails if Z3 cannot be started, or refuses the formula.
pub(crate) fn solve(terms: &Terms, script: &Script, limit: Duration) -> io::Result<Answer> {
    // Z3 looks at the first limit only now and then. At the second it ends itself.
    let limits = [format!("-t:{}", limit.as_millis().max(1)), format!("-T:{}", limit.as_secs() + 2)];
    let args = ["-smt2".into(), "-in".into(), format!("-memory:{MEMORY_MEGABYTES}")].into_iter().chain(limits);
    let mut z3 = ContextBuilder::new().solver("z3").solver_args(args).build()?;
    match state(&mut z3, script) {
        Err(error) if error.to_string().contains("(error") => return Err(error),
        // It met a limit, and ended.
        Err(_) => return Ok(Answer::Undecided),
        Ok(()) => {}
    }
    Ok(match z3.check() {
        Ok(Response::Unsat) => Answer::Never,
        Ok(Response::Sat) => model(&mut z3, terms, script).map_or(Answer::Undecided, Answer::Sometimes),
        Ok(Response::Unknown) | Err(_) => Answer::Undecided,
    })
}

fn state(z3: &mut Context, script: &Script) -> io::Result<()> {
    for (name, (operands, result)) in &script.functions {
        z3.declare_fun(name, operands.iter().map(|&sort| z3.atom(sort)).collect(), z3.atom(*result))?;
    }
    z3.assert(z3.atom(&script.assertion))
}

fn model(z3: &mut Context, terms: &Terms, script: &Script) -> io::Result<Model> {
    let values = z3.get_value(script.watched.values().map(|name| z3.atom(name)).collect())?;
    let values = script.watched.keys().zip(values).filter_map(|(&term, (_, value))| {
        let int = || z3.get_u64(value).map(|bits| bits as i64).or_else(|| z3.get_i128(value)?.try_into().ok());
        let value = match terms.node(term).sort {
            Sort::Bool => Value::Int((z3.get_atom(value)? == "true").into()),
            Sort::Int => Value::Int(int()?),
            Sort::Float => Value::Float(float(z3, value)?),
        };
        Some((term, value))
    });
    Ok(values.collect())
}

/// A float as any theory gives it: as its bits, its three fields, its name, or a fraction.
fn float(z3: &Context, value: SExpr) -> Option<f64> {
    match z3.get(value) {
        SExprData::Atom(bits) if bits.starts_with('#') => z3.get_u64(value).map(f64::from_bits),
        SExprData::List(&[head, sign, exponent, fraction]) if z3.get_atom(head) == Some("fp") => {
            Some(f64::from_bits(z3.get_u64(sign)? << 63 | z3.get_u64(exponent)? << 52 | z3.get_u64(fraction)?))
        }
        SExprData::List(&[_, name, _, _]) => match z3.get_atom(name)? {
            "+zero" => Some(0.0),
            "-zero" => Some(-0.0),
            "+oo" => Some(f64::INFINITY),
            "-oo" => Some(f64::NEG_INFINITY),
            _ => Some(f64::NAN),
        },
        _ => z3.get_f64(value),
    }
}
