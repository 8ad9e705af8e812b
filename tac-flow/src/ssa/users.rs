//! From each scalar value to its uses. A phi counts as one only if its own value is used, so a value with no users is
//! dead, unless other code can reach its variable.
//!
//! This asks *whether* a value is used, and follows only phis. For the blocks *where* it is live, see
//! [`tac_blocks::LiveRange`].

use std::ops::Index;

use tac_blocks::{Block, Lists};
use tac_ir::{EntityRef, Kind, Scope};

use crate::{Def, Facts, Ssa, Val};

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
        let ssa = facts.ssa();
        let mut pairs = Vec::with_capacity(2 * facts.proc.code.len());
        for at in 0..facts.proc.code.len() {
            for &value in ssa.uses(at).iter().flatten() {
                pairs.push((value, User::Stmt(at as u32)));
            }
        }
        add_exit_uses(facts, &mut pairs);
        add_phi_uses(ssa, &mut pairs);
        let mut users = Self {
            lists: Lists::new(ssa.count(), pairs.iter().copied()),
            may_be_unset: Vec::new(),
        };
        if facts.header.meaning().unset_variables_trap {
            users.find_unset(facts);
        }
        users
    }

    /// Follows the first value of each local, which is no value at all, through the phis that it comes to.
    fn find_unset(&mut self, facts: &Facts) {
        let ssa = facts.ssa();
        let vars = &facts.proc.vars;
        let locals = vars.iter().filter(|&var| vars[var].scope == Scope::Local);
        let mut pending: Vec<_> = locals.map(|var| ssa.entry(var)).collect();
        // A tangled variable has no phis to follow, so it may be unset wherever it is clobbered.
        let values = (0..ssa.count()).map(Val::new);
        pending.extend(values.filter(|&value| matches!(ssa.def(value), Def::Clobber(_))));
        self.may_be_unset = vec![false; ssa.count()];
        while let Some(value) = pending.pop() {
            if self.may_be_unset[value.index()] {
                continue;
            }
            self.may_be_unset[value.index()] = true;
            for user in &self.lists[value] {
                if let User::Phi(phi, _) = *user {
                    pending.push(phi);
                }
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

/// Adds the values that the live variables have when the procedure ends.
fn add_exit_uses(facts: &Facts, pairs: &mut Vec<(Val, User)>) {
    let ssa = facts.ssa();
    let exit = facts.cfg().exit();
    if !facts.dominators().is_reachable(exit) {
        return;
    }
    for var in facts.proc.vars.iter() {
        if !facts.escapes().is_live_out(var) || facts.proc.vars[var].kind == Kind::Array {
            continue;
        }
        if let Some(value) = ssa.value_at(var, ssa.start_of(exit)) {
            pairs.push((value, User::Exit));
        }
    }
}

/// Adds the arguments of each phi that is used. The list grows as we go, and is the worklist.
fn add_phi_uses(ssa: &Ssa, pairs: &mut Vec<(Val, User)>) {
    let mut is_done = vec![false; ssa.count()];
    let mut next = 0;
    while let Some(&(value, _)) = pairs.get(next) {
        next += 1;
        if is_done[value.index()] || !matches!(ssa.def(value), Def::Phi(_)) {
            continue;
        }
        is_done[value.index()] = true;
        for (pred, arg) in ssa.args(value) {
            if let Some(arg) = arg {
                pairs.push((arg, User::Phi(value, pred)));
            }
        }
    }
}

impl Index<Val> for Users {
    type Output = [User];

    #[inline]
    fn index(&self, value: Val) -> &[User] {
        &self.lists[value]
    }
}
