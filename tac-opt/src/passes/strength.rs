//! Reduction in strength: replace an operation by a cheaper one, as `x ^ 2` by `x * x` and `x * 8` by `x << 3`.
//!
//! ```text
//! y = x ^ 2          y = x * x
//! z = y * 8    =>    z = y << 3
//! ```
//!
//! The rules are those of `tac-peep`. Products of a loop's counter are left to `iv-strength`.

use tac_flow::Facts;
use tac_ir::Edits;
use tac_peep::Family;

use crate::settings::Settings;

pub(crate) fn run(facts: &Facts, settings: &Settings, edits: &mut Edits) {
    super::algebra::apply(Family::Strength, facts, settings, edits);
}
