//! Finds the rules that fit a statement, and works out what each would put in its place.
//!
//! ```text
//! t1 = i + 2
//! j = t1 + 3    fits  (x + c) + d => x + (c + d)  with x = i, c = 2, d = 3,  and gives  i + 5
//! ```

use tac_ir::{Kind, Op, Operand, Operands, Proc, Stmt, Type, Value, Var};

use crate::origins::{Origins, definition};
use crate::rule::{Family, Rule};
use crate::term::Term;
use crate::variants::{Shape, Variant, exponent_of, variants};

/// An operation to be matched: a statement's, or the test of a branch.
pub(crate) struct Subject<'a> {
    pub proc: &'a Proc,
    pub origins: &'a dyn Origins,
    pub op: Op,
    pub ty: Type,
    pub args: &'a [Operand],
}

/// What a rule makes of a statement.
pub(crate) enum Outcome {
    Constant(Value),
    Variable(Var),
    Operation(Op, Operands),
}

impl Subject<'_> {
    /// The rules of a family that fit, in the table's order, whether or not their flags are given.
    pub(crate) fn matches(&self, family: Family) -> impl Iterator<Item = (&'static Rule, Outcome)> {
        let variants = variants(family, self.op, self.ty);
        // Finding a definition costs a search, and only the patterns of algebra look into one.
        let looks_through = family == Family::Algebra && !variants.is_empty();
        let shapes = [self.shape(0, looks_through), self.shape(1, looks_through)];
        let are_same = self.args.first() == self.args.last();
        variants
            .admitting(shapes, are_same)
            .filter_map(|variant| Some((&*variant.rule, self.outcome(variant)?)))
    }

    fn shape(&self, side: usize, looks_through: bool) -> Shape {
        match self.args.get(side) {
            Some(&Operand::Var(var)) if looks_through => match self.origins.defined_by(var) {
                Some(from) => Shape::Computed(self.proc.code[from].op),
                None => Shape::Any,
            },
            Some(Operand::Var(_)) | None => Shape::Any,
            Some(_) => Shape::Constant,
        }
    }

    /// The rule's right side, if its left side matches and its condition holds.
    fn outcome(&self, variant: &Variant) -> Option<Outcome> {
        let rule = &variant.rule;
        let mut bindings = Bindings::default();
        if !self.all_match(&variant.operands, self.args, &mut bindings) {
            return None;
        }
        if let Some(condition) = &rule.condition
            && !self.fold(condition, &bindings)?.is_true()
        {
            return None;
        }
        if let Some(value) = self.fold(&rule.result, &bindings) {
            return Some(Outcome::Constant(value));
        }
        let Term::Apply(op, terms) = &rule.result else {
            return self
                .operand(&rule.result, &bindings)?
                .var()
                .map(Outcome::Variable);
        };
        let mut args = Operands::new();
        for term in terms {
            args.push(self.operand(term, &bindings)?);
        }
        // An operation on constants alone, which did not fold, wraps or traps.
        let has_variable = args.iter().any(|arg| arg.var().is_some());
        has_variable.then_some(Outcome::Operation(*op, args))
    }

    fn all_match(&self, terms: &[Term], operands: &[Operand], bindings: &mut Bindings) -> bool {
        terms
            .iter()
            .zip(operands)
            .all(|(term, &operand)| self.term_matches(term, operand, bindings))
    }

    fn term_matches(&self, term: &Term, operand: Operand, bindings: &mut Bindings) -> bool {
        if let Some(exponent) = exponent_of(term) {
            let Some(power) = operand.int() else {
                return false;
            };
            // Products by 1 and by 2 have better rules than a shift.
            if power <= 2 || power.count_ones() != 1 {
                return false;
            }
            return self.term_matches(exponent, i64::from(power.ilog2()).into(), bindings);
        }
        match term {
            Term::Number(number) => match self.value(operand) {
                // The bits tell `-0.0` from `0.0`.
                Some(Value::Float(value)) => value.to_bits() == (*number as f64).to_bits(),
                value => value == Some(Value::Int(*number)),
            },
            Term::Letter(letter) => {
                bindings.bind(*letter, operand) && self.may_stand_for(*letter, operand)
            }
            Term::Apply(op, terms) => {
                let Some(stmt) = self.definition(operand) else {
                    return false;
                };
                stmt.op == *op && stmt.ty == self.ty && self.all_match(terms, &stmt.args, bindings)
            }
        }
    }

    /// Whether an operand is of the kind that `laws` reserves a letter for.
    fn may_stand_for(&self, letter: char, operand: Operand) -> bool {
        match letter {
            'c' | 'd' | 'k' => self.value(operand).is_some(),
            'n' => matches!(self.value(operand), Some(Value::Float(n)) if is_power_of_two(n)),
            'p' => self.is_truth_value(operand),
            _ => !self.is_converted(operand),
        }
    }

    fn is_truth_value(&self, operand: Operand) -> bool {
        if self.proc.type_of(operand) == Type::BOOL {
            return true;
        }
        // `CMP` may give -1.
        self.definition(operand)
            .is_some_and(|stmt| stmt.op.gives_truth() && stmt.op != Op::Cmp)
    }

    /// An integer variable among floats is converted on the way in, which a simpler statement might not do.
    fn is_converted(&self, operand: Operand) -> bool {
        let Some(var) = operand.var() else {
            return false;
        };
        self.proc.vars[var].kind != Kind::Register
            && self.proc.type_of(operand).arithmetic() != self.ty
    }

    fn definition(&self, operand: Operand) -> Option<&Stmt> {
        definition(self.proc, self.origins, operand)
    }

    /// A constant, as the operation sees it.
    fn value(&self, operand: Operand) -> Option<Value> {
        // `x && 4294967296` is not `x && 0`, though `x` has 32 bits.
        if let Operand::Int(integer) = operand
            && !self.ty.integers().contains(&integer)
        {
            return None;
        }
        Value::of(operand).map(|value| value.convert(self.ty))
    }

    /// A term as a single operand.
    fn operand(&self, term: &Term, bindings: &Bindings) -> Option<Operand> {
        let Term::Letter(letter) = term else {
            return self.fold(term, bindings)?.constant(self.ty);
        };
        let operand = bindings.get(*letter)?;
        match self.value(operand) {
            // The `2` of `f * 2` is written `2.0`, so that the new statement is on floats too.
            Some(value) if self.ty.is_float() => value.constant(self.ty),
            _ => Some(operand),
        }
    }

    /// The value of a term of constants, unless it traps or wraps.
    fn fold(&self, term: &Term, bindings: &Bindings) -> Option<Value> {
        let (op, operands) = match term {
            Term::Number(number) => return self.value((*number).into()),
            Term::Letter(letter) => return self.value(bindings.get(*letter)?),
            Term::Apply(op, operands) => (*op, operands),
        };
        let left = self.fold(&operands[0], bindings)?;
        let right = match operands.get(1) {
            Some(right) => self.fold(right, bindings)?,
            None => left,
        };
        if self.wraps(op, left, right) {
            return None;
        }
        op.eval(self.ty, left, right).ok()
    }

    /// `(x / c) / d` is not `x / (c * d)` if that product wraps.
    fn wraps(&self, op: Op, left: Value, right: Value) -> bool {
        let (Value::Int(left), Value::Int(right)) = (left, right) else {
            return false;
        };
        let true_result = match op {
            Op::Add => left.checked_add(right),
            Op::Sub => left.checked_sub(right),
            Op::Mul => left.checked_mul(right),
            Op::Neg => left.checked_neg(),
            _ => return false,
        };
        !true_result.is_some_and(|result| self.ty.integers().contains(&result))
    }
}

/// Whether a float is a power of two, or the negative of one: its 52 bits of fraction are all zero.
fn is_power_of_two(float: f64) -> bool {
    float.is_normal() && float.to_bits().trailing_zeros() >= 52
}

const LETTERS: [char; 8] = ['x', 'y', 'z', 'p', 'c', 'd', 'k', 'n'];

/// What each letter stands for.
#[derive(Default)]
struct Bindings([Option<Operand>; LETTERS.len()]);

impl Bindings {
    fn index(letter: char) -> usize {
        LETTERS
            .iter()
            .position(|&other| other == letter)
            .expect("a letter of the table")
    }

    fn get(&self, letter: char) -> Option<Operand> {
        self.0[Self::index(letter)]
    }

    /// Lets a letter stand for an operand. It fails if the letter stands for another already.
    fn bind(&mut self, letter: char, operand: Operand) -> bool {
        *self.0[Self::index(letter)].get_or_insert(operand) == operand
    }
}
