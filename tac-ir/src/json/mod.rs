//! The IR as JSON. `docs/json.md` describes the format.
//!
//! `statement` holds the shape of one statement, and `declaration` that of a variable; `read` and `write` convert.

mod declaration;
mod read;
mod statement;
mod write;

pub use read::read;
pub use write::write;

/// The format version, which stands under the key `tac`.
const VERSION: u32 = 1;

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
