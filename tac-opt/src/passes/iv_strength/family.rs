//! A family of induction variables: a basic one, and a tree of those that are derived from it.

use tac_dom::Loop;
use tac_flow::{Facts, Val};
use tac_ir::{Op, Operand, Var};

use crate::induction::Basic;

pub(super) struct Family {
    pub(super) lp: Loop,
    pub(super) basic: Basic,
    /// Each comes after its parent.
    pub(super) members: Vec<Derived>,
}

/// A statement that computes a derived induction variable.
#[derive(Clone, Copy)]
pub(super) struct Derived {
    pub(super) at: usize,
    pub(super) dest: Var,
    pub(super) value: Val,
    /// Which operand is of the family.
    pub(super) side: usize,
    /// The member that this operand is, unless it is the basic variable.
    pub(super) parent: Option<usize>,
    /// The value of the basic variable that the chain starts from.
    pub(super) base: Val,
}

/// What one link of a chain does to the link before it.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Operation {
    op: Op,
    /// It is `invariant - link`, and not `link - invariant`.
    is_reversed: bool,
    invariant: Option<Operand>,
}

impl Derived {
    /// The invariant operand, if the statement has two.
    pub(super) fn other_operand(&self, facts: &Facts) -> Option<Operand> {
        facts.proc.code[self.at].args.get(1 - self.side).copied()
    }
}

impl Family {
    pub(super) fn new(lp: Loop, basic: Basic) -> Self {
        Self {
            lp,
            basic,
            members: Vec::new(),
        }
    }

    /// A member, its parent, and so on back to the one that reads the basic variable.
    pub(super) fn chain(&self, member: usize) -> impl Iterator<Item = &Derived> + Clone {
        std::iter::successors(Some(&self.members[member]), |link| {
            Some(&self.members[link.parent?])
        })
    }

    /// What a member's chain does. Two members with the same operations are the same function of the basic variable.
    pub(super) fn operations(&self, facts: &Facts, member: usize) -> Vec<Operation> {
        let operation = |link: &Derived| {
            let op = facts.proc.code[link.at].op;
            Operation {
                op,
                is_reversed: op == Op::Sub && link.side == 1,
                invariant: link.other_operand(facts),
            }
        };
        self.chain(member).map(operation).collect()
    }
}
