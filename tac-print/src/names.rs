//! Names that a stricter notation accepts.

use rustc_hash::{FxHashMap, FxHashSet};
use tac_ir::Name;

/// Respells the names that hold anything but ASCII letters, digits, `_` and the `extra` characters, that start with a
/// digit or a dot, or that came earlier in the list. The others keep their spelling.
pub(crate) fn respell<'a>(names: impl Iterator<Item = &'a Name> + Clone, extra: &str) -> Vec<Name> {
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || c == '_' || extra.contains(c);
    respell_unless(names, |name| {
        starts_well(name) && name.chars().all(is_allowed)
    })
}

fn starts_well(name: &str) -> bool {
    name.starts_with(|c: char| !c.is_ascii_digit() && c != '.')
}

/// Respells in ASCII letters, digits and `_` the names that are not fine, or that came earlier in the list.
pub(crate) fn respell_unless<'a>(
    names: impl Iterator<Item = &'a Name> + Clone,
    is_fine: impl Fn(&str) -> bool,
) -> Vec<Name> {
    let mut taken: FxHashSet<Name> = names.clone().cloned().collect();
    let (mut seen, mut serials) = (FxHashSet::default(), FxHashMap::default());
    let respelled = names.map(|name| {
        if seen.insert(name) && is_fine(name) {
            return name.clone();
        }
        let body: String = name
            .chars()
            .map(|c| if c.is_ascii_alphanumeric() { c } else { '_' })
            .collect();
        let stems = [
            body.clone(),
            format!("_{body}"),
            body.trim_start_matches('_').into(),
        ];
        let can_be_numbered = |stem: &String| starts_well(stem) && is_fine(&format!("{stem}_2"));
        let stem = stems
            .into_iter()
            .find(can_be_numbered)
            .unwrap_or_else(|| format!("v{body}"));
        let (mut fresh, serial) = (Name::from(&stem), serials.entry(stem.clone()).or_insert(1));
        while !is_fine(&fresh) || !taken.insert(fresh.clone()) {
            *serial += 1;
            fresh = format!("{stem}_{serial}").into();
        }
        fresh
    });
    respelled.collect()
}
