//! Names that a stricter notation accepts.

use rustc_hash::{FxHashMap, FxHashSet};
use tac_ir::Name;

/// Respells the names that hold anything but ASCII letters, digits, `_` and the `extra` characters, that start with a
/// digit or a dot, or that came earlier in the list. The others keep their spelling.
pub(super) fn respell<'a>(names: impl Iterator<Item = &'a Name> + Clone, extra: &str) -> Vec<Name> {
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || c == '_' || extra.contains(c);
    let starts_well = |name: &str| name.starts_with(|c: char| !c.is_ascii_digit() && c != '.');
    let mut taken: FxHashSet<Name> = names.clone().cloned().collect();
    let (mut seen, mut serials) = (FxHashSet::default(), FxHashMap::default());
    let respelled = names.map(|name| {
        if seen.insert(name) && starts_well(name) && name.chars().all(is_allowed) {
            return name.clone();
        }
        let body: String = name.chars().map(|c| if is_allowed(c) { c } else { '_' }).collect();
        let stem = if starts_well(&body) { body } else { format!("_{body}") };
        let (mut fresh, serial) = (Name::from(&stem), serials.entry(stem.clone()).or_insert(1));
        while !taken.insert(fresh.clone()) {
            *serial += 1;
            fresh = format!("{stem}_{serial}").into();
        }
        fresh
    });
    respelled.collect()
}
