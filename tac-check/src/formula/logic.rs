//! Truth values, choices and identity.

use std::collections::BTreeSet;

use super::{Head, Sort, Term, Terms};

impl Terms {
    pub(crate) fn not(&mut self, a: Term) -> Term {
        match self.as_bool(a) {
            Some(value) => self.bool(!value),
            None => self
                .negated(a)
                .unwrap_or_else(|| self.make(Head::Not, &[a], Sort::Bool)),
        }
    }

    /// `a`, if the term is `not a`.
    fn negated(&self, term: Term) -> Option<Term> {
        Some(self.node(term))
            .filter(|node| node.head == Head::Not)
            .map(|node| node.args[0])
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
        let (not_a, not_b) = (self.not(a), self.not(b));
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
        let arm = |term, index| match self.choice(term) {
            Some(choice) if choice[0] == condition => choice[index],
            _ => term,
        };
        let (then, otherwise) = (arm(then, 1), arm(otherwise, 2));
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
        Some(self.node(term))
            .filter(|node| node.head == Head::Ite)
            .map(|node| [0, 1, 2].map(|at| node.args[at]))
    }

    /// Every value that a tree of choices among integer constants may take.
    pub(crate) fn choices(&mut self, term: Term) -> BTreeSet<i64> {
        let (mut found, mut seen, mut pending) = (BTreeSet::new(), BTreeSet::new(), vec![term]);
        while let Some(term) = pending.pop() {
            self.work += 1;
            match self.choice(term) {
                Some([_, arms @ ..]) => {
                    pending.extend(arms.into_iter().filter(|&arm| seen.insert(arm)))
                }
                None => drop(found.insert(self.as_int(term).expect("a choice among constants"))),
            }
        }
        found
    }

    /// Whether two numbers of one sort are the very same.
    pub(crate) fn same(&mut self, a: Term, b: Term) -> Term {
        if a == b {
            return self.bool(true);
        }
        let is_constant = |term| self.as_value(term).is_some();
        let apart = match self.node(a).sort {
            Sort::Int => {
                let (one, other) = (self.bounds(a), self.bounds(b));
                one.1 < other.0 || other.1 < one.0 || self.differ_by_a_constant(a, b)
            }
            _ => is_constant(a) && is_constant(b),
        };
        if apart {
            return self.bool(false);
        }
        // A comparison that was kept as 1 or 0 and is now tested.
        for (choice, constant) in [(a, b), (b, a)] {
            if let Some([condition, then, otherwise]) = self.choice(choice)
                && [then, otherwise, constant].into_iter().all(is_constant)
            {
                let (then, otherwise) = (
                    self.bool(then == constant),
                    self.bool(otherwise == constant),
                );
                return self.ite(condition, then, otherwise);
            }
        }
        self.make(Head::Same, &[a.min(b), a.max(b)], Sort::Bool)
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

    /// 1 or 0.
    pub(crate) fn verdict(&mut self, condition: Term) -> Term {
        let (one, zero) = (self.int(1), self.int(0));
        self.ite(condition, one, zero)
    }
}
