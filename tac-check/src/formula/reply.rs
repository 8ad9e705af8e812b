//! The values in Z3's reply to `get-value`, such as `((w1 #x0000000000000007) (w2 (- 3)))`.

use tac_ir::Value;

use super::terms::Sort;

/// The words of each value in a reply, in order. No value needs its parentheses to be understood.
pub(super) fn values(reply: &str) -> Vec<Vec<&str>> {
    let mut pairs: Vec<Vec<&str>> = Vec::new();
    let mut depth = 0;
    for piece in reply.split_inclusive(['(', ')']) {
        if let Some(pair) = pairs.last_mut() {
            pair.extend(piece.trim_end_matches(['(', ')']).split_whitespace());
        }
        if piece.ends_with('(') {
            depth += 1;
            if depth == 2 {
                pairs.push(Vec::new());
            }
        } else if piece.ends_with(')') {
            depth -= 1;
        }
    }
    // Each pair starts with the name that was asked for.
    pairs
        .into_iter()
        .map(|pair| pair.into_iter().skip(1).collect())
        .collect()
}

/// The value that some words spell. There is none for a root of a polynomial, which the reals may give.
pub(super) fn value(words: &[&str], sort: Sort) -> Option<Value> {
    Some(match (sort, words) {
        (Sort::Bool, ["true"]) => Value::Int(1),
        (Sort::Bool, ["false"]) => Value::Int(0),
        (Sort::Int, [word]) if word.starts_with('#') => Value::Int(bits(word)? as i64),
        (Sort::Int, [digits]) => Value::Int(digits.parse().ok()?),
        (Sort::Int, ["-", digits]) => Value::Int(format!("-{digits}").parse().ok()?),
        (Sort::Float, _) => Value::Float(float(words)?),
        _ => return None,
    })
}

fn bits(word: &str) -> Option<u64> {
    match word.split_at_checked(2)? {
        ("#x", digits) => u64::from_str_radix(digits, 16).ok(),
        ("#b", digits) => u64::from_str_radix(digits, 2).ok(),
        _ => None,
    }
}

/// A float as any theory gives it: as its bits, its three fields, its name, or a fraction.
fn float(words: &[&str]) -> Option<f64> {
    match words {
        [word] if word.starts_with('#') => bits(word).map(f64::from_bits),
        ["fp", sign, exponent, fraction] => Some(f64::from_bits(
            bits(sign)? << 63 | bits(exponent)? << 52 | bits(fraction)?,
        )),
        ["_", "+zero", _, _] => Some(0.0),
        ["_", "-zero", _, _] => Some(-0.0),
        ["_", "+oo", _, _] => Some(f64::INFINITY),
        ["_", "-oo", _, _] => Some(f64::NEG_INFINITY),
        ["_", "NaN", _, _] => Some(f64::NAN),
        [decimal] => decimal.parse().ok(),
        ["-", decimal] => Some(-float(&[decimal])?),
        ["/", above, below] => Some(float(&[above])? / float(&[below])?),
        ["-", "/", above, below] | ["/", "-", above, below] => {
            Some(-float(&[above])? / float(&[below])?)
        }
        _ => None,
    }
}

#[test]
fn every_spelling_of_a_value_is_read() {
    let reply = "((a true)\n (b #xffffffffffffffff) (c (- 9223372036854775808)) (d (- (/ 1.0 4.0)))\n \
                 (e (fp #b1 #b10000000000 #x8000000000000)) (f (_ -oo 11 53)) (g (root-obj (+ (^ x 2) (- 2)) 1)))";
    let sorts = [
        Sort::Bool,
        Sort::Int,
        Sort::Int,
        Sort::Float,
        Sort::Float,
        Sort::Float,
        Sort::Float,
    ];
    let read: Vec<_> = values(reply)
        .iter()
        .zip(sorts)
        .map(|(words, sort)| value(words, sort))
        .collect();
    let ints = [1, -1, i64::MIN].map(|int| Some(Value::Int(int)));
    let floats = [-0.25, -3.0, f64::NEG_INFINITY].map(|float| Some(Value::Float(float)));
    assert_eq!(read, [&ints[..], &floats, &[None]].concat());
}
