//! Tells a jump that leaves the fragment from a jump to a misspelled label.
//!
//! ```text
//! loop: i = i + 1
//!       if i < n goto lopp      a slip, since nothing goes to `loop`
//!       goto done               a way out
//! ```

use rustc_hash::FxHashMap;

use crate::diagnostics::nearest;

/// Each search for a near miss reads every unused label, so only so many missing labels get one.
pub const MOST_SEARCHES: usize = 100;

/// The labels that a missing one may be a misspelling of.
#[derive(Default)]
pub(super) struct Misspellings<'a> {
    /// Every label and bare name, by its spelling in lower case.
    in_lower_case: FxHashMap<String, &'a str>,
    /// The labels to which no jump goes.
    unused: Vec<&'a str>,
    searches: usize,
}

impl<'a> Misspellings<'a> {
    /// Adds a label, or a bare name that may have lost its colon.
    pub(super) fn add(&mut self, name: &'a str, is_used: bool) {
        self.in_lower_case.insert(name.to_lowercase(), name);
        if !is_used {
            self.unused.push(name);
        }
    }

    pub(super) fn meant_by(&mut self, missing: &str) -> Option<&'a str> {
        if let Some(&other_case) = self.in_lower_case.get(&missing.to_lowercase()) {
            return Some(other_case);
        }
        if self.searches == MOST_SEARCHES {
            return None;
        }
        self.searches += 1;
        // `L3` for `L2` is another label rather than a misspelling.
        let own_digits = digits(missing);
        let unused = self.unused.iter().copied();
        nearest(missing, unused.filter(|other| digits(other) == own_digits))
    }
}

/// Whether a jump to a missing label would be refused as a slip for this label.
pub fn is_slip_for(missing: &str, label: &str, is_used: bool) -> bool {
    let mut misspellings = Misspellings::default();
    misspellings.add(label, is_used);
    misspellings.meant_by(missing).is_some()
}

fn digits(name: &str) -> String {
    name.chars().filter(char::is_ascii_digit).collect()
}
