//! Tables can grow as the square of a program. This counts them as they grow, and refuses before time or memory run out.

use std::cell::{Cell, RefCell};

use tac_ir::{Fault, Name, Proc};

/// The most set members in the tables of one program.
const MEMBERS: usize = 20_000_000;
/// The most set members that may be handled on the way to them.
const WORK: usize = 20 * MEMBERS;
/// The most set members that are put before a reader, in text or in a picture.
const SHOWN: usize = 2_000_000;

/// What the tables of one program have used so far.
#[derive(Debug, Default)]
pub struct Budget {
    members: Cell<usize>,
    work: Cell<usize>,
    shown: Cell<usize>,
    /// The table that is being made, and its procedure.
    table: RefCell<(&'static str, Name)>,
}

impl Budget {
    /// Names the table that is about to be made, for the message if it is refused.
    pub fn begin(&self, table: &'static str, proc: &Proc) {
        self.table.replace((table, proc.name.clone()));
    }

    /// Counts members that are about to be printed or drawn.
    pub fn show(&self, members: usize) -> Result<(), Fault> {
        self.shown.set(self.shown.get() + members);
        self.check(
            self.shown.get(),
            SHOWN,
            "set members printed or drawn (the JSON can still be read with jq)",
        )
    }

    /// Counts members that stay.
    pub(super) fn keep(&self, members: usize) -> Result<(), Fault> {
        self.members.set(self.members.get() + members);
        self.check(self.members.get(), MEMBERS, "set members in all")
    }

    /// Takes back members that have gone.
    pub(super) fn release(&self, members: usize) {
        self.members.set(self.members.get() - members);
    }

    /// Counts members that are only looked at.
    pub(super) fn spend(&self, members: usize) -> Result<(), Fault> {
        self.work.set(self.work.get() + members);
        self.check(self.work.get(), WORK, "steps to work them out")
    }

    fn check(&self, used: usize, limit: usize, unit: &str) -> Result<(), Fault> {
        if used <= limit {
            return Ok(());
        }
        let (table, proc) = &*self.table.borrow();
        Err(Fault::Input(format!(
            "the tables grow too large at the {table} of `{proc}`: the limit is {} million {unit}",
            limit / 1_000_000
        )))
    }
}
