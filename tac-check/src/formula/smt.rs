//! A formula in SMT-LIB.
//!
//! The exact reading, bit-vectors and IEEE floats, can take a solver hours on one multiplication. So there are others,
//! which keep only some of the facts about an operator. What cannot happen under fewer facts cannot happen at all, so
//! each of them proves soundly, and what it finds is only a guess to be tried.
//!
//! Symbols are numbered: none of the user's text is sent.

use indexmap::IndexMap;
use tac_ir::{EntityRef, Op};

use super::{Head, Node, Sort, Term, Terms};

/// How integers are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Integers {
    /// As 64-bit vectors: exact.
    Bits,
    /// The same, with products and quotients uninterpreted.
    LinearBits,
    /// As numbers modulo 2^64, with most bitwise operators uninterpreted. Division by a constant is easy here.
    Numbers,
}

/// How floats are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Floats {
    /// As IEEE doubles: exact.
    Ieee,
    /// With every operator uninterpreted.
    Opaque,
    /// As real numbers, which is what `--fast-math` assumes.
    Reals,
}

/// A reading of a formula.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Theory(pub Integers, pub Floats);

/// A formula, ready to be sent.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Script {
    /// Each function, with the sorts of its operands and of its result.
    pub(super) functions: IndexMap<String, (Vec<&'static str>, &'static str)>,
    pub(super) assertion: String,
    /// The unknowns and their operands, each with the constant that a model gives its value to.
    pub(super) watched: IndexMap<Term, String>,
}

const HALF: &str = "9223372036854775808";
const MODULUS: &str = "18446744073709551616";

impl Script {
    pub(crate) fn new(terms: &Terms, formula: Term, theory: Theory) -> Self {
        let script = Self {
            functions: IndexMap::new(),
            assertion: String::new(),
            watched: IndexMap::new(),
        };
        let mut writer = Writer {
            terms,
            theory,
            script,
            facts: Vec::new(),
            heads: IndexMap::new(),
        };
        let parts = terms.parts(formula);
        for &term in &parts {
            let definition = writer.define(term);
            writer.script.assertion += &format!("(let (({} {definition}))\n", name(term));
        }
        let Writer {
            mut script, facts, ..
        } = writer;
        script.assertion += &format!(
            "(and {} true {}){}",
            name(formula),
            facts.join("\n"),
            ")".repeat(parts.len())
        );
        script
    }
}

fn name(term: Term) -> String {
    format!("t{}", term.index())
}

struct Writer<'t> {
    terms: &'t Terms,
    theory: Theory,
    script: Script,
    /// What else holds of the terms.
    facts: Vec<String>,
    /// The uninterpreted heads, each with the sorts of its operands.
    heads: IndexMap<(Head, Vec<Sort>), ()>,
}

impl Writer<'_> {
    fn define(&mut self, term: Term) -> String {
        let node = self.terms.node(term);
        let args: Vec<_> = node.args.iter().map(|&arg| name(arg)).collect();
        let apply = |function| Some(format!("({function} {})", args.join(" ")));
        let exact = match node.head {
            Head::Bool(value) => Some(value.to_string()),
            Head::Int(value) => Some(self.int(value.into())),
            Head::Not => apply("not"),
            Head::And => apply("and"),
            Head::Ite => apply("ite"),
            Head::Same => apply("="),
            Head::Unknown(..) => {
                node.args
                    .iter()
                    .chain([&term])
                    .for_each(|&term| self.watch(term));
                None
            }
            Head::Float(_) | Head::OnFloats(_) | Head::ToFloat | Head::ToInt => match self.theory.1
            {
                Floats::Ieee => self.ieee(node, &args),
                Floats::Reals => self.reals(node, &args),
                Floats::Opaque => {
                    if let Head::Float(bits) = node.head {
                        Some(format!("#x{bits:016x}"))
                    } else {
                        None
                    }
                }
            },
            _ if self.theory.0 == Integers::Numbers => self.numbers(node, &args),
            _ => self.bits(node, &args),
        };
        exact.unwrap_or_else(|| self.uninterpreted(node, &args))
    }

    fn sort(&self, sort: Sort) -> &'static str {
        match (sort, self.theory) {
            (Sort::Bool, _) => "Bool",
            (Sort::Int, Theory(Integers::Numbers, _)) => "Int",
            (Sort::Float, Theory(_, Floats::Ieee)) => "Float64",
            (Sort::Float, Theory(_, Floats::Reals)) => "Real",
            _ => "(_ BitVec 64)",
        }
    }

    fn int(&self, value: i128) -> String {
        match self.theory.0 {
            Integers::Numbers => numeral(value),
            _ => format!("#x{:016x}", value as i64),
        }
    }

    fn watch(&mut self, term: Term) {
        let constant = format!("w{}", term.index());
        if self.script.watched.insert(term, constant.clone()).is_none() {
            self.facts.push(format!("(= {constant} {})", name(term)));
            self.script.functions.insert(
                constant,
                (Vec::new(), self.sort(self.terms.node(term).sort)),
            );
        }
    }

    /// An application of a function of which nothing is known, except that equal operands give equal results.
    fn uninterpreted(&mut self, node: &Node, args: &[String]) -> String {
        let sorts: Vec<_> = node
            .args
            .iter()
            .map(|&arg| self.terms.node(arg).sort)
            .collect();
        let signature = (
            sorts.iter().map(|&sort| self.sort(sort)).collect(),
            self.sort(node.sort),
        );
        let function = format!(
            "f{}",
            self.heads.insert_full((node.head.clone(), sorts), ()).0
        );
        let apply = |args: &[String]| format!("({function} {})", args.join(" "));
        let applied = if args.is_empty() {
            function.clone()
        } else {
            apply(args)
        };
        let commutes = match node.head {
            Head::OnInts(op) | Head::OnFloats(op) | Head::Wraps(op) => op.commutes(),
            _ => node.head == Head::Product,
        };
        if let ([a, b], true) = (args, commutes) {
            self.facts
                .push(format!("(= {applied} {})", apply(&[b.clone(), a.clone()])));
        }
        if signature.1 == "Int" {
            self.facts.push(fits(&applied));
        }
        self.script.functions.insert(function, signature);
        applied
    }

    fn sum(
        &self,
        plus: &str,
        times: &str,
        constant: i64,
        coefficients: &[i64],
        args: &[String],
    ) -> String {
        let addends = args
            .iter()
            .zip(coefficients)
            .map(|(arg, &by)| format!("({times} {} {arg})", self.int(by.into())));
        format!(
            "({plus} {} {})",
            self.int(constant.into()),
            addends.collect::<Vec<_>>().join(" ")
        )
    }

    fn bits(&self, node: &Node, args: &[String]) -> Option<String> {
        let operands = args.join(" ");
        let function = match &node.head {
            Head::Sum(constant, coefficients) => {
                return Some(self.sum("bvadd", "bvmul", *constant, coefficients, args));
            }
            Head::Product | Head::OnInts(Op::Div) | Head::Wraps(Op::Mul)
                if self.theory.0 == Integers::LinearBits =>
            {
                return None;
            }
            Head::Wraps(op) => {
                let more = if *op == Op::Mul { 64 } else { 1 };
                let widen = |value: &str| format!("((_ sign_extend {more}) {value})");
                let wrapped = widen(&format!("(bv{} {operands})", op.name()));
                return Some(format!(
                    "(distinct {wrapped} (bv{} {} {}))",
                    op.name(),
                    widen(&args[0]),
                    widen(&args[1])
                ));
            }
            Head::Product => "bvmul",
            Head::OnInts(Op::Div) => "bvsdiv",
            Head::OnInts(Op::And) => "bvand",
            Head::OnInts(Op::Or) => "bvor",
            Head::OnInts(Op::Xor) => "bvxor",
            Head::OnInts(Op::Shl) => "bvshl",
            Head::OnInts(Op::Shr) => "bvashr",
            Head::OnInts(Op::Lt) => "bvslt",
            _ => return None,
        };
        Some(format!("({function} {operands})"))
    }

    fn numbers(&self, node: &Node, args: &[String]) -> Option<String> {
        let operands = args.join(" ");
        let constant = |index: usize| self.terms.as_int(node.args[index]).map(i128::from);
        Some(match (&node.head, args) {
            (Head::Sum(constant, coefficients), _) => {
                wrap(&self.sum("+", "*", *constant, coefficients, args))
            }
            (Head::Product, _) => wrap(&format!("(* {operands})")),
            (Head::Wraps(op), _) => {
                format!("(not {})", fits(&format!("({} {operands})", op.symbol())))
            }
            (Head::OnInts(Op::Lt), _) => format!("(< {operands})"),
            // SMT-LIB's `div` leaves a remainder that is never negative, so it truncates when the dividend is not.
            (Head::OnInts(Op::Div), [a, b]) => wrap(&format!(
                "(ite (>= {a} 0) (div {a} {b}) (- (div (- {a}) {b})))"
            )),
            (Head::OnInts(Op::Shr), [a, _]) => format!("(div {a} {})", 1i128 << constant(1)?),
            (Head::OnInts(Op::And), _) => {
                let (other, mask) =
                    (0..2).find_map(|index| Some((&args[1 - index], constant(index)?)))?;
                let is_low = |mask: i128| mask >= 0 && mask & (mask + 1) == 0;
                match mask {
                    _ if is_low(mask) => format!("(mod {other} {})", mask + 1),
                    _ if is_low(!mask) => format!("(- {other} (mod {other} {}))", -mask),
                    _ => return None,
                }
            }
            _ => return None,
        })
    }

    fn ieee(&self, node: &Node, args: &[String]) -> Option<String> {
        let (operands, double) = (args.join(" "), |value: f64| {
            format!("((_ to_fp 11 53) #x{:016x})", value.to_bits())
        });
        Some(match node.head {
            Head::Float(bits) => double(f64::from_bits(bits)),
            Head::OnFloats(op @ (Op::Add | Op::Mul | Op::Div | Op::Sqrt)) => {
                format!("(fp.{} RNE {operands})", op.name())
            }
            Head::OnFloats(op @ (Op::Neg | Op::Abs | Op::Lt | Op::Eq)) => {
                format!("(fp.{} {operands})", op.name())
            }
            _ if self.theory.0 == Integers::Numbers => return None,
            Head::ToFloat => format!("((_ to_fp 11 53) RNE {operands})"),
            Head::ToInt => format!(
                "(ite (fp.isNaN {operands}) {} (ite (fp.geq {operands} {}) {} (ite (fp.leq {operands} {}) {} {})))",
                self.int(0),
                double(i64::MAX as f64),
                self.int(i64::MAX.into()),
                double(i64::MIN as f64),
                self.int(i64::MIN.into()),
                format_args!("((_ fp.to_sbv 64) RTZ {operands})"),
            ),
            _ => return None,
        })
    }

    fn reals(&mut self, node: &Node, args: &[String]) -> Option<String> {
        let operands = args.join(" ");
        Some(match (&node.head, args) {
            (&Head::Float(bits), _) => real(f64::from_bits(bits))?,
            (Head::OnFloats(op @ (Op::Add | Op::Mul | Op::Neg | Op::Lt)), _) => {
                format!("({} {operands})", op.symbol())
            }
            (Head::OnFloats(Op::Eq), _) => format!("(= {operands})"),
            (Head::OnFloats(Op::Abs), [a]) => format!("(ite (< {a} 0.0) (- {a}) {a})"),
            // As a product with the reciprocal, so that quotients regroup without a case for a zero divisor.
            (Head::OnFloats(Op::Div), [a, b]) => format!("(* {a} (/ 1.0 {b}))"),
            _ if self.theory.0 != Integers::Numbers => return None,
            (Head::ToFloat, [a]) => format!("(to_real {a})"),
            (Head::ToInt, [a]) => format!(
                "(ite (>= {a} {HALF}.0) (- {HALF} 1) (ite (<= {a} (- {HALF}.0)) (- {HALF}) \
                 (ite (< {a} 0.0) (- (to_int (- {a}))) (to_int {a}))))"
            ),
            _ => return None,
        })
    }
}

fn numeral(value: i128) -> String {
    if value < 0 {
        format!("(- {})", -value)
    } else {
        value.to_string()
    }
}

fn fits(number: &str) -> String {
    format!("(and (<= (- {HALF}) {number}) (< {number} {HALF}))")
}

fn wrap(number: &str) -> String {
    format!(
        "(let ((n {number})) (ite {} n (- (mod (+ n {HALF}) {MODULUS}) {HALF})))",
        fits("n")
    )
}

/// The real number that a constant stands for: the short fraction that rounds to it, so that `0.2` is a fifth and
/// `0.3333333333333333` a third, or else its decimal digits.
fn real(value: f64) -> Option<String> {
    let size = Some(value.abs()).filter(|size| size.is_finite())?;
    // The convergents of the continued fraction.
    let (mut rest, mut above, mut below) = (size, (1.0, 0.0), (0.0, 1.0));
    let text = loop {
        above = (rest.floor() * above.0 + above.1, above.0);
        below = (rest.floor() * below.0 + below.1, below.0);
        if above.0 / below.0 == size {
            break format!("(/ {:.1} {:.1})", above.0, below.0);
        }
        rest = 1.0 / rest.fract();
        if !rest.is_finite() || below.0 > 1e7 {
            break format!("{size}");
        }
    };
    Some(if value < 0.0 {
        format!("(- {text})")
    } else {
        text
    })
}
