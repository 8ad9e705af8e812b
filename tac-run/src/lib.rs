//! The interpreter. A program is decoded once, and can then run any number of times.
//!
//! Read it in this order: `executable` is the way in, with `inputs` and `outcome` at its two ends; `code` is what a
//! program is decoded to, by `storage`, `shortcuts` and `decode`; `machine` runs that on the objects of `memory`, and
//! leaves its inner loop to `hot` and `quick`. `missing` stands in for code that is not there, as `effects` tells it
//! to, and `cycle` notices a run that never ends. `format`, `profile` and `trace` say what happened, and `cli` is the
//! command, with `settings`.

mod cli;
mod code;
mod cycle;
mod decode;
mod effects;
mod executable;
mod format;
mod hot;
mod inputs;
mod machine;
mod memory;
mod missing;
mod outcome;
mod profile;
mod quick;
mod settings;
mod shortcuts;
mod storage;
mod trace;

pub use cli::{Options, run};
pub use effects::{Change, Effect, Reach, Sight};
pub use executable::{Executable, Probes};
pub use inputs::{Datum, Inputs, Limits, Place};
pub use outcome::{End, Limit, Outcome};
pub use profile::Profile;
