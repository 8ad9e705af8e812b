//! Where a run is: its registers, and the calls that wait for a result.

use crate::instruction::Slot;
use crate::outcome::Limit;
use crate::stop::Stop;

#[derive(Clone, Copy)]
pub(crate) struct Registers {
    /// The instruction after the one that is running.
    pub next: u32,
    /// Where the current frame starts. While a thunk runs, that is the frame of its call.
    pub frame: u32,
    /// Where the next frame will start.
    pub top: u32,
    /// How many steps are left.
    pub fuel: u64,
}

/// Where to go on when a procedure or a thunk has its result.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Caller {
    pub next: u32,
    pub frame: u32,
    pub dest: Slot,
}

/// Adds a caller. The stack of them never has room beyond the limit, so a quick call has only the room to check.
pub(crate) fn push(callers: &mut Vec<Caller>, caller: Caller, limit: usize) -> Result<(), Stop> {
    let allowed = limit
        .checked_sub(callers.len())
        .ok_or(Stop::Limit(Limit::Depth))?;
    if callers.len() == callers.capacity() {
        callers.reserve_exact(allowed.min(callers.len() + 64) + 1);
    }
    callers.push(caller);
    Ok(())
}
