//! What the user can say about how a listing is to be read.

use tac_ir::{Mode, Notation};

use crate::lexicon::Alias;

/// How to read a listing.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// Its notation, if that is not to be recognised from the content.
    pub from: Option<Notation>,
    /// How to pass the parameters that state no mode.
    pub passing: Mode,
    /// Spellings to add to the table.
    pub aliases: Vec<Alias>,
}
