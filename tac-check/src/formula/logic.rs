//! Truth values, choices and identity. Each is simplified as it is made: `a and not a` is `false`.

use std::collections::BTreeSet;

use super::terms::{Head, Sort, Term, Terms};

impl Terms {
    pub(crate) fn not(&mut self, a: Term) -> Term {
        if let Some(value) = self.as_bool(a) {
            return self.bool(!value);
        }
        if let Some(original) = self.negated(a) {
            return original;
        }
        self.make(Head::Not, &[a], Sort::Bool)
    }

    /// `a`, if the term is `not a`.
    fn negated(&self, term: Term) -> Option<Term> {
        let node = self.node(term);
        match node.head {
            Head::Not => Some(node.args[0]),
            _ => None,
        }
    }

    pub(crate) fn and(&mut self, a: Term, b: Term) -> Term {
        match (self.as_bool(a), self.as_bool(b)) {
            (Some(false), _) | (_, Some(true)) => a,
            (_, Some(false)) | (Some(true), _) => b,
            _ if a == b => a,
            _ if self.negated(a) == Some(b) || self.negated(b) == Some(a) => self.bool(false),
            _ => self.make(Head::And, &[a.min(b), a.max(b)], Sort::Bool),
        }
    }

    pub(crate) fn or(&mut self, a: Term, b: Term) -> Term {
        let not_a = self.not(a);
        let not_b = self.not(b);
        let neither = self.and(not_a, not_b);
        self.not(neither)
    }

    /// `a`, and not `b`.
    pub(crate) fn unless(&mut self, a: Term, b: Term) -> Term {
        let not_b = self.not(b);
        self.and(a, not_b)
    }

    pub(crate) fn all(&mut self, terms: impl IntoIterator<Item = Term>) -> Term {
        terms
            .into_iter()
            .fold(self.bool(true), |all, term| self.and(all, term))
    }

    pub(crate) fn any(&mut self, terms: impl IntoIterator<Item = Term>) -> Term {
        terms
            .into_iter()
            .fold(self.bool(false), |any, term| self.or(any, term))
    }

    /// `then` if the condition holds, else `otherwise`.
    pub(crate) fn ite(&mut self, condition: Term, then: Term, otherwise: Term) -> Term {
        if then == otherwise {
            return then;
        }
        if let Some(holds) = self.as_bool(condition) {
            return if holds { then } else { otherwise };
        }
        if let Some(opposite) = self.negated(condition) {
            return self.ite(opposite, otherwise, then);
        }
        // An arm that tests the same condition again can only go the same way.
        let arm = |term, index| match self.choice(term) {
            Some(choice) if choice[0] == condition => choice[index],
            _ => term,
        };
        let then = arm(then, 1);
        let otherwise = arm(otherwise, 2);
        match (self.as_bool(then), self.as_bool(otherwise)) {
            _ if then == otherwise => then,
            (Some(true), _) => self.or(condition, otherwise),
            (Some(false), _) => self.unless(otherwise, condition),
            (_, Some(false)) => self.and(condition, then),
            _ => self.make(
                Head::Ite,
                &[condition, then, otherwise],
                self.node(then).sort,
            ),
        }
    }

    /// The condition and the two arms, if the term is a choice.
    fn choice(&self, term: Term) -> Option<[Term; 3]> {
        let node = self.node(term);
        match node.head {
            Head::Ite => Some([node.args[0], node.args[1], node.args[2]]),
            _ => None,
        }
    }

    /// Every value that a tree of choices among integer constants may take.
    pub(crate) fn choices(&mut self, term: Term) -> BTreeSet<i64> {
        let mut found = BTreeSet::new();
        let mut seen = BTreeSet::new();
        let mut pending = vec![term];
        while let Some(term) = pending.pop() {
            self.work += 1;
            let Some([_, then, otherwise]) = self.choice(term) else {
                found.insert(self.as_int(term).expect("a choice among constants"));
                continue;
            };
            for arm in [then, otherwise] {
                if seen.insert(arm) {
                    pending.push(arm);
                }
            }
        }
        found
    }

    /// Whether two numbers of one sort are the very same.
    pub(crate) fn same(&mut self, a: Term, b: Term) -> Term {
        if a == b {
            return self.bool(true);
        }
        if self.are_never_equal(a, b) {
            return self.bool(false);
        }
        // A comparison that was kept as 1 or 0 and is now tested.
        for (choice, constant) in [(a, b), (b, a)] {
            let Some([condition, then, otherwise]) = self.choice(choice) else {
                continue;
            };
            if self.are_constants(&[then, otherwise, constant]) {
                let then = self.bool(then == constant);
                let otherwise = self.bool(otherwise == constant);
                return self.ite(condition, then, otherwise);
            }
        }
        self.make(Head::Same, &[a.min(b), a.max(b)], Sort::Bool)
    }

    /// Whether it is plain that two different terms have different values.
    fn are_never_equal(&self, a: Term, b: Term) -> bool {
        if self.node(a).sort != Sort::Int {
            return self.are_constants(&[a, b]);
        }
        let (a_least, a_greatest) = self.bounds(a);
        let (b_least, b_greatest) = self.bounds(b);
        a_greatest < b_least || b_greatest < a_least || self.differ_by_a_constant(a, b)
    }

    fn are_constants(&self, terms: &[Term]) -> bool {
        terms.iter().all(|&term| self.as_value(term).is_some())
    }

    /// Whether an integer is this constant.
    pub(crate) fn is(&mut self, term: Term, constant: i64) -> Term {
        match self.as_int(term) {
            Some(value) => self.bool(value == constant),
            None => {
                let constant = self.int(constant);
                self.same(term, constant)
            }
        }
    }

    /// 1 if the condition holds, else 0.
    pub(crate) fn one_or_zero(&mut self, condition: Term) -> Term {
        let one = self.int(1);
        let zero = self.int(0);
        self.ite(condition, one, zero)
    }
}
