//! What a run is to watch, beyond its output.

use tac_ir::Name;

use crate::effects::Reach;

/// What to prepare a program for, beyond running. Each slows it down.
#[derive(Clone, Debug, Default)]
pub struct Probes {
    /// Leave a cell out of the final state if it was only assigned to itself.
    pub self_assignments: bool,
    /// Fill in [`Outcome::profile`](crate::Outcome::profile).
    pub profile: bool,
    /// Fill in [`Outcome::overflowed`](crate::Outcome::overflowed).
    pub overflow: bool,
    /// Fill in [`Outcome::blank_reads`](crate::Outcome::blank_reads).
    pub blank_reads: bool,
    /// The scalars that an input's address may name. A name that the program lacks becomes an array.
    pub addressed: Vec<Name>,
    /// The global arrays whose cells take each value as it comes, as those of the heap do. No statement may name one.
    pub untyped: Vec<Name>,
    /// Let missing code reach this much, carry out the input's effects, and record what each of its runs sees.
    pub missing_code: Option<Reach>,
    /// Stop with [`Limit::Endless`](crate::Limit::Endless) when the run comes back to a state that it has been in.
    pub cycles: bool,
    /// Add the allocations that the result leads to to the final state. A procedure's caller can read them.
    pub follows_result: bool,
    pub(crate) trace: bool,
    pub(crate) shows_calls: bool,
    /// A person gave the input, and has to hear of a fraction that would be cut off.
    pub(crate) is_command: bool,
}
