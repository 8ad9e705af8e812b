//! The IR as JSON. `docs/json.md` describes the format.
//!
//! `statement` holds the shape of one statement, and `declaration` that of a variable; `read` and `write` convert.
//! `mistakes` and `stale` deal with what a user's own filter may have done on the way.

mod code;
mod declaration;
mod mistakes;
mod read;
mod stale;
mod statement;
mod write;

pub use read::{is_ir, read};
pub use write::write;

/// The format version, which stands under the key `tac`.
const VERSION: u32 = 1;

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
