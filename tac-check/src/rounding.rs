//! Tells a difference that is only rounding from one that real numbers would show too.
//!
//! Results that agree in their leading digits are alike. But rounding can also flip a comparison, or survive a
//! cancellation, so the programs are run again with every float result nudged up or down: a difference that is real
//! stays where it is.

use tac_ir::{Edits, Op, Program, Stmt, Type};

/// How far two floats may be apart, relative to their size.
const TOLERANCE: f64 = 1e-7;
/// How far a result is nudged: well above a rounding error, and well below the tolerance.
const NUDGE: f64 = 1e-12;
/// How many nudged copies of each program are run.
pub(crate) const NUDGES: u64 = 6;

/// Whether two results differ only in the last digits of their floats.
pub(crate) fn nearly(one: &str, other: &str) -> bool {
    same_but_for_floats(one, other, |a, b| {
        (a - b).abs() <= TOLERANCE * a.abs().max(b.abs())
    })
}

/// Whether two results differ only in their floats, by however much.
pub(crate) fn differ_only_in_floats(one: &str, other: &str) -> bool {
    same_but_for_floats(one, other, |_, _| true)
}

fn same_but_for_floats(one: &str, other: &str, are_close: impl Fn(f64, f64) -> bool) -> bool {
    let float = |word: &str| {
        word.parse::<f64>()
            .ok()
            .filter(|_| word.contains(['.', 'e']))
    };
    let words = |text| str::split(text, [' ', ',', '(', ')']);
    let agree = |(a, b)| a == b || float(a).zip(float(b)).is_some_and(|(a, b)| are_close(a, b));
    words(one).count() == words(other).count() && words(one).zip(words(other)).all(agree)
}

/// Whether a float is so large or small that a few operators might take it out of range.
pub(crate) fn is_extreme(value: f64) -> bool {
    value != 0.0 && !(1e-20..1e20).contains(&value.abs())
}

/// A copy whose float results are a little off: all up for serial 0, all down for 1, and else at random.
/// If it is to be `finite`, it traps on a result that is no real number.
pub(crate) fn nudged(program: &Program, serial: u64, finite: bool) -> Program {
    let (mut program, mut rng) = (program.clone(), fastrand::Rng::with_seed(serial));
    for proc in &mut program.procs {
        let mut edits = Edits::new(&program.header, proc, false);
        let [result, gap, verdict] =
            [Type::FLOAT, Type::FLOAT, Type::INT].map(|ty| edits.temporary(ty));
        for (at, stmt) in proc.code.iter().enumerate() {
            let exact = matches!(stmt.op, Op::Copy | Op::Neg | Op::Abs | Op::Min | Op::Max)
                || stmt.op.gives_truth();
            let Some(dest) = stmt
                .dest
                .filter(|_| stmt.ty.is_float() && stmt.op.is_operator() && !exact)
            else {
                continue;
            };
            let up = if serial < 2 { serial == 0 } else { rng.bool() };
            let factor = 1.0 + NUDGE * (1.0 + rng.f64()) * if up { 1.0 } else { -1.0 };
            let (mut computed, mut nudge) =
                (stmt.clone(), Stmt::binary(dest, result, Op::Mul, factor));
            (computed.dest, nudge.ty) = (Some(result), Type::FLOAT);
            let mut change = edits.change(at, String::new);
            change.insert_before(at, computed).replace(at, nudge);
            if finite {
                change.insert_before(at, Stmt::binary(gap, result, Op::Sub, result));
                change.insert_before(at, Stmt::binary(verdict, gap, Op::Eq, gap));
                change.insert_before(at, Stmt::binary(verdict, 1, Op::Div, verdict));
            }
        }
        edits.finish().apply(&program.header, proc);
    }
    program
}
