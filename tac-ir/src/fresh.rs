//! Names for new temporaries and labels, which continue the user's numbering.

use smol_str::format_smolstr;

use crate::{Labels, Name, Vars};

/// The stem and the number of a name such as `t12`. A number too large to count on from is taken for none.
fn split_number(name: &str) -> Option<(&str, u64)> {
    let stem = stem(name);
    let number: u64 = name[stem.len()..].parse().ok()?;
    (number < 1 << 62).then_some((stem, number))
}

/// A name without the digits at its end.
fn stem(name: &str) -> &str {
    let digits = name.bytes().rev().take_while(u8::is_ascii_digit).count();
    &name[..name.len() - digits]
}

/// The temporary into which `if ? goto L` reads the way that it goes. It is no name of the listing's own.
pub const EITHER_WAY: &str = "_either";

/// Whether a name is spelled like a compiler's temporary: `t1`, `T1`, `_t1`, `$t1`, `t_1`, `tmp1` or `temp1`.
pub fn is_temporary(name: &str) -> bool {
    let stem = stem(name);
    if stem.len() == name.len() {
        return name == EITHER_WAY;
    }
    if stem.len() == 1 {
        return stem.eq_ignore_ascii_case("t");
    }
    let word = stem
        .trim_start_matches(['_', '$', '@', '%'])
        .trim_end_matches('_');
    ["t", "tmp", "temp"]
        .iter()
        .any(|known| word.eq_ignore_ascii_case(known))
}

/// Whether a name is spelled like a temporary or like a register: `r1`, `R1` or `$r1`. Such a name has no address
/// unless the listing takes it, so neither a pointer of unknown origin nor code that is not there can reach it.
pub fn is_temporary_or_register(name: &str) -> bool {
    let is_register = split_number(name).is_some_and(|(stem, _)| {
        let word = stem.trim_start_matches(['$', '%']);
        word.eq_ignore_ascii_case("r")
    });
    is_register || is_temporary(name)
}

/// A run of names such as `t8`, `t9`, `t10`.
#[derive(Clone)]
pub struct Series {
    stem: Name,
    last: u64,
}

impl Series {
    /// Starts at 1.
    pub fn new(stem: &str) -> Self {
        Self {
            stem: stem.into(),
            last: 0,
        }
    }

    /// Continues the numbering of a procedure's temporaries.
    pub fn temporaries(vars: &Vars) -> Self {
        let names = vars.iter().map(|var| vars.name(var));
        Self::after(names.filter(|name| is_temporary(name)), "t")
    }

    /// Continues the numbering of a procedure's labels.
    pub fn labels(labels: &Labels) -> Self {
        Self::after(labels.iter().map(|label| labels.name(label)), "L")
    }

    /// Continues from the highest of these names, or else starts at 1 with the given stem.
    pub fn after<'a, S: AsRef<str> + ?Sized + 'a>(
        names: impl Iterator<Item = &'a S>,
        stem: &str,
    ) -> Self {
        let numbered = names.filter_map(|name| split_number(name.as_ref()));
        match numbered.max_by_key(|&(stem, number)| (number, stem)) {
            Some((stem, last)) => Self {
                stem: stem.into(),
                last,
            },
            None => Self::new(stem),
        }
    }

    /// Leaves out every number up to this one.
    pub fn skip_past(&mut self, number: u64) {
        self.last = self.last.max(number);
    }

    /// Leaves out this many numbers.
    pub fn skip(&mut self, count: usize) {
        self.last += count as u64;
    }

    /// The next name that is not taken.
    pub fn next(&mut self, taken: impl Fn(&str) -> bool) -> Name {
        loop {
            self.last += 1;
            let name = format_smolstr!("{}{}", self.stem, self.last);
            if !taken(&name) {
                return name;
            }
        }
    }
}
