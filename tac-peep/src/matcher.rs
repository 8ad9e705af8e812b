//! Finds the rules that fit a statement, and works out what each would put in its place.

use std::sync::LazyLock;

use tac_ir::{Kind, Mode, Op, Operand, Operands, Proc, Scope, Stmt, Type, Value, Var};

use crate::rule::{Family, Rule, Term, rules};

/// What a rule makes of a statement.
pub(crate) enum Outcome {
    Constant(Value),
    Variable(Var),
    Operation(Op, Operands),
}

/// What a pattern can tell about an operand at a glance. Most rules are rejected on this alone.
#[derive(Clone, Copy, PartialEq)]
enum Shape {
    Any,
    Constant,
    Computed(Op),
}

/// A rule, with the operands of its pattern in one particular order.
struct Variant {
    rule: &'static Rule,
    operands: Vec<Term>,
    shapes: [Shape; 2],
}

fn slot(family: Family, op: Op, float: bool) -> usize {
    (op as usize * 2 + family as usize) * 2 + usize::from(float)
}

static VARIANTS: LazyLock<Vec<Vec<Variant>>> = LazyLock::new(|| {
    let mut variants: Vec<Vec<_>> = (0..Op::ALL.len() * 4).map(|_| Vec::new()).collect();
    for rule in rules() {
        for order in rule.pattern.orders() {
            let Term::Apply(op, operands) = order else {
                unreachable!("a pattern is an operation")
            };
            let shapes = [0, 1].map(|side| match operands.get(side) {
                Some(Term::Letter('c' | 'd' | 'n') | Term::Number(_)) => Shape::Constant,
                Some(term) if exponent_of(term).is_some() => Shape::Constant,
                Some(Term::Apply(op, _)) => Shape::Computed(*op),
                _ => Shape::Any,
            });
            variants[slot(rule.family, op, rule.float)].push(Variant {
                rule,
                operands,
                shapes,
            });
        }
    }
    variants
});

/// The `k` of the pattern `1 << k`, which matches a constant.
fn exponent_of(term: &Term) -> Option<&Term> {
    match term {
        Term::Apply(Op::Shl, operands) if operands[0] == Term::Number(1) => Some(&operands[1]),
        _ => None,
    }
}

/// Whether a statement mentions a formal by name, every use of which runs code.
pub(crate) fn runs_thunk(proc: &Proc, stmt: &Stmt) -> bool {
    stmt.vars()
        .any(|var| proc.vars[var].scope == Scope::Param(Mode::Name))
}

/// Where the variables that a statement sees came from.
pub trait Origins {
    /// The position of the statement that gave a variable its value.
    fn defined_by(&self, var: Var) -> Option<usize>;
    /// Whether the operands of that statement still hold the same values.
    fn is_intact(&self, from: usize) -> bool;
}

/// The statement that computed an operand, if the operand is exactly its operator's result.
pub(crate) fn definition<'a>(
    proc: &'a Proc,
    origins: &dyn Origins,
    operand: Operand,
) -> Option<&'a Stmt> {
    let stmt = &proc.code[origins
        .defined_by(operand.var()?)
        .filter(|&from| origins.is_intact(from))?];
    (stmt.op.is_operator() && !proc.converts_result(stmt) && !runs_thunk(proc, stmt))
        .then_some(stmt)
}

/// An operation to be matched: a statement's, or the test of a branch.
pub(crate) struct Subject<'a> {
    pub proc: &'a Proc,
    pub origins: &'a dyn Origins,
    pub op: Op,
    pub float: bool,
    pub args: &'a [Operand],
}

/// What each letter stands for.
#[derive(Default)]
struct Bindings([Option<Operand>; 8]);

fn letter_index(letter: char) -> usize {
    b"xyzpcdkn"
        .iter()
        .position(|&known| char::from(known) == letter)
        .expect("a letter of the table")
}

impl Subject<'_> {
    /// The rules of a family that fit, in the table's order, whether or not their flags are given.
    pub(crate) fn matches(&self, family: Family) -> impl Iterator<Item = (&'static Rule, Outcome)> {
        let variants = &VARIANTS[slot(family, self.op, self.float)];
        let shapes = [0, 1].map(|side| match self.args.get(side) {
            Some(&operand @ Operand::Var(_))
                if family == Family::Algebra && !variants.is_empty() =>
            {
                let from = operand.var().and_then(|var| self.origins.defined_by(var));
                from.map_or(Shape::Any, |from| Shape::Computed(self.proc.code[from].op))
            }
            Some(Operand::Var(_)) | None => Shape::Any,
            Some(_) => Shape::Constant,
        });
        let may_fit = move |variant: &&Variant| {
            variant
                .shapes
                .iter()
                .zip(shapes)
                .all(|(&wanted, found)| wanted == Shape::Any || wanted == found)
        };
        variants
            .iter()
            .filter(may_fit)
            .filter_map(|variant| Some((variant.rule, self.outcome(variant)?)))
    }

    fn definition(&self, operand: Operand) -> Option<&Stmt> {
        definition(self.proc, self.origins, operand)
    }

    fn outcome(&self, Variant { rule, operands, .. }: &Variant) -> Option<Outcome> {
        let mut bound = Bindings::default();
        if !self.all_match(operands, self.args, &mut bound) {
            return None;
        }
        if let Some(condition) = &rule.condition {
            self.fold(condition, &bound)
                .filter(|verdict| verdict.is_true())?;
        }
        if let Some(value) = self.fold(&rule.result, &bound) {
            return Some(Outcome::Constant(value));
        }
        match &rule.result {
            Term::Apply(op, operands) => {
                let args: Operands = operands
                    .iter()
                    .map(|term| self.operand(term, &bound))
                    .collect::<Option<_>>()?;
                args.iter()
                    .any(|arg| arg.var().is_some())
                    .then_some(Outcome::Operation(*op, args))
            }
            term => self.operand(term, &bound)?.var().map(Outcome::Variable),
        }
    }

    fn all_match(&self, terms: &[Term], operands: &[Operand], bound: &mut Bindings) -> bool {
        terms
            .iter()
            .zip(operands)
            .all(|(term, &operand)| self.term_matches(term, operand, bound))
    }

    fn term_matches(&self, term: &Term, operand: Operand, bound: &mut Bindings) -> bool {
        if let Some(exponent) = exponent_of(term) {
            let power = operand
                .int()
                .filter(|&power| power > 2 && power.count_ones() == 1);
            return power.is_some_and(|power| {
                self.term_matches(exponent, i64::from(power.ilog2()).into(), bound)
            });
        }
        match term {
            Term::Number(number) => match (self.value(operand), self.float) {
                (Some(Value::Float(value)), true) => value.to_bits() == (*number as f64).to_bits(),
                (value, _) => value == Some(Value::Int(*number)),
            },
            Term::Letter(letter) => {
                *bound.0[letter_index(*letter)].get_or_insert(operand) == operand
                    && self.may_stand_for(*letter, operand)
            }
            Term::Apply(op, operands) => self.definition(operand).is_some_and(|stmt| {
                (stmt.op, stmt.ty.is_float()) == (*op, self.float)
                    && self.all_match(operands, &stmt.args, bound)
            }),
        }
    }

    fn may_stand_for(&self, letter: char, operand: Operand) -> bool {
        match letter {
            'c' | 'd' | 'k' => self.value(operand).is_some(),
            'n' => {
                matches!(self.value(operand), Some(Value::Float(n)) if n.is_normal() && n.to_bits() << 12 == 0)
            }
            'p' => {
                self.proc.type_of(operand) == Type::BOOL
                    || self
                        .definition(operand)
                        .is_some_and(|stmt| stmt.op.gives_truth() && stmt.op != Op::Cmp)
            }
            // An integer among floats is converted on the way in, which a simpler statement might not do.
            _ => operand.var().is_none_or(|var| {
                self.proc.vars[var].kind == Kind::Register
                    || self.proc.type_of(operand).is_float() == self.float
            }),
        }
    }

    fn value(&self, operand: Operand) -> Option<Value> {
        Value::of(operand).map(|value| value.convert(self.float))
    }

    /// A term as a single operand.
    fn operand(&self, term: &Term, bound: &Bindings) -> Option<Operand> {
        match term {
            Term::Letter(letter) if !self.float => bound.0[letter_index(*letter)],
            _ => match (self.fold(term, bound), term) {
                (Some(value), _) => {
                    value.constant(if self.float { Type::FLOAT } else { Type::INT })
                }
                (None, Term::Letter(letter)) => bound.0[letter_index(*letter)],
                (None, _) => None,
            },
        }
    }

    /// The value of a term of constants, unless it traps or wraps.
    fn fold(&self, term: &Term, bound: &Bindings) -> Option<Value> {
        let (op, operands) = match term {
            Term::Number(number) => return self.value((*number).into()),
            Term::Letter(letter) => return self.value(bound.0[letter_index(*letter)]?),
            Term::Apply(op, operands) => (*op, operands),
        };
        let left = self.fold(&operands[0], bound)?;
        let right = operands
            .get(1)
            .map_or(Some(left), |right| self.fold(right, bound))?;
        match (op, left, right) {
            (Op::Add, Value::Int(left), Value::Int(right)) => {
                left.checked_add(right).map(Value::Int)
            }
            (Op::Sub, Value::Int(left), Value::Int(right)) => {
                left.checked_sub(right).map(Value::Int)
            }
            (Op::Mul, Value::Int(left), Value::Int(right)) => {
                left.checked_mul(right).map(Value::Int)
            }
            (Op::Neg, Value::Int(value), _) => value.checked_neg().map(Value::Int),
            _ => op.eval(tac_ir::Type::of_flag(self.float), left, right).ok(),
        }
    }
}
