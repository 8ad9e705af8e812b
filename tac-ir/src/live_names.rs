//! Checks the names that a user says are live at the exit. A slip among them would make the real results dead.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use crate::{Name, Program};

/// What is wrong with a list of live names.
#[derive(Debug, PartialEq, Eq)]
pub enum LiveNamesProblem {
    /// The first name is missing, and the second is the same in another case.
    WrongCase(Name, Name),
    /// None of the names is there.
    NoneIsThere,
    /// This name is missing, as when an exercise lists more than one block uses.
    Missing(Name),
}

impl LiveNamesProblem {
    /// Whether the list has to be refused.
    pub fn is_error(&self) -> bool {
        !matches!(self, Self::Missing(_))
    }
}

impl std::fmt::Display for LiveNamesProblem {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::WrongCase(written, meant) => {
                write!(f, "`{written}` is listed as live, but the name is `{meant}`: names keep their case")
            }
            Self::NoneIsThere => f.write_str(
                "none of the names that are listed as live is a global or a name of the main program, \
                 so every result would be dead",
            ),
            Self::Missing(name) => write!(f, "`{name}` is listed as live, but the main program does not have it"),
        }
    }
}

/// The worst problem of a list of live names, given the names that are there.
pub fn check_live_names<'a>(
    listed: &BTreeSet<Name>,
    present: impl Iterator<Item = &'a Name>,
) -> Option<LiveNamesProblem> {
    let present: BTreeSet<&Name> = present.collect();
    let missing: Vec<&Name> = listed
        .iter()
        .filter(|name| !present.contains(name))
        .collect();
    let &first_missing = missing.first()?;
    let unlisted = present.iter().filter(|name| !listed.contains(**name));
    let in_lower_case: FxHashMap<String, &Name> =
        unlisted.map(|&name| (name.to_lowercase(), name)).collect();
    for &name in &missing {
        if let Some(&meant) = in_lower_case.get(&name.to_lowercase()) {
            return Some(LiveNamesProblem::WrongCase(name.clone(), meant.clone()));
        }
    }
    if missing.len() == listed.len() {
        return Some(LiveNamesProblem::NoneIsThere);
    }
    Some(LiveNamesProblem::Missing(first_missing.clone()))
}

impl Program {
    /// The globals, and the names of main.
    pub fn top_level_names(&self) -> impl Iterator<Item = &Name> {
        let tables = self
            .main()
            .map(|main| &main.vars)
            .into_iter()
            .chain([&self.header.globals]);
        tables.flat_map(|vars| vars.iter().map(|var| vars.name(var)))
    }
}
