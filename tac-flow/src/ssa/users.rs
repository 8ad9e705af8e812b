//! From each scalar value to its uses. A phi counts as one only if its own value is used, so a value with no users is
//! dead, unless other code can reach its variable.

use std::ops::Index;

use tac_blocks::{Block, Lists};
use tac_ir::{EntityRef, Kind, Scope};

use crate::{Def, Facts, Val};

/// What uses a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum User {
    /// The statement at this position, once for each such operand.
    Stmt(u32),
    /// A phi, when control comes from this predecessor.
    Phi(Val, Block),
    /// Whoever looks at the variable after the procedure ends.
    Exit,
}

/// The users of every value, by indexing.
pub struct Users {
    lists: Lists<Val, User>,
    may_be_unset: Vec<bool>,
}

impl Users {
    pub(crate) fn new(facts: &Facts) -> Self {
        let (ssa, vars, exit) = (facts.ssa(), &facts.proc.vars, facts.cfg().exit());
        let mut pairs = Vec::with_capacity(2 * facts.proc.code.len());
        for at in 0..facts.proc.code.len() {
            pairs.extend(
                ssa.uses(at)
                    .iter()
                    .flatten()
                    .map(|&value| (value, User::Stmt(at as u32))),
            );
        }
        if facts.dominators().is_reachable(exit) {
            let shown = vars
                .iter()
                .filter(|&var| facts.escapes().is_live_out(var) && vars[var].kind != Kind::Array);
            pairs.extend(
                shown.filter_map(|var| Some((ssa.value_at(var, ssa.start_of(exit))?, User::Exit))),
            );
        }
        let (mut is_used, mut next) = (vec![false; ssa.count()], 0);
        while let Some(&(value, _)) = pairs.get(next) {
            next += 1;
            if !std::mem::replace(&mut is_used[value.index()], true)
                && matches!(ssa.def(value), Def::Phi(_))
            {
                pairs.extend(
                    ssa.args(value)
                        .filter_map(|(pred, arg)| Some((arg?, User::Phi(value, pred)))),
                );
            }
        }
        let mut users = Self {
            lists: Lists::new(ssa.count(), pairs.iter().copied()),
            may_be_unset: Vec::new(),
        };
        if facts.header.meaning().unset_variables_trap {
            users.find_unset(facts);
        }
        users
    }

    fn find_unset(&mut self, facts: &Facts) {
        let (ssa, vars) = (facts.ssa(), &facts.proc.vars);
        let locals = vars.iter().filter(|&var| vars[var].scope == Scope::Local);
        let mut pending: Vec<_> = locals.map(|var| ssa.entry(var)).collect();
        // A tangled variable has no phis to follow.
        pending.extend(
            (0..ssa.count())
                .map(Val::new)
                .filter(|&value| matches!(ssa.def(value), Def::Clobber(_))),
        );
        self.may_be_unset = vec![false; ssa.count()];
        while let Some(value) = pending.pop() {
            if !std::mem::replace(&mut self.may_be_unset[value.index()], true) {
                let phis = self.lists[value].iter();
                pending.extend(phis.filter_map(|user| {
                    if let User::Phi(phi, _) = user {
                        Some(*phi)
                    } else {
                        None
                    }
                }));
            }
        }
    }

    /// Whether reading a value that has users may trap, because by Bril's rules its variable was never set.
    #[inline]
    pub fn may_be_unset(&self, value: Val) -> bool {
        self.may_be_unset.get(value.index()) == Some(&true)
    }

    /// Whether statements are a value's only users.
    pub fn only_statements(&self, value: Val) -> bool {
        self[value].iter().all(|user| matches!(user, User::Stmt(_)))
    }
}

impl Index<Val> for Users {
    type Output = [User];

    #[inline]
    fn index(&self, value: Val) -> &[User] {
        &self.lists[value]
    }
}
