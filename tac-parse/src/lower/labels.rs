//! The places that a procedure's jumps go to: labels, statement numbers, and the ends of structured statements.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smol_str::format_smolstr;
use tac_ir::{EntityRef, Label, Name, Proc};

use super::fresh;
use crate::Diagnostics;
use crate::diagnostics::nearest;
use crate::syntax::Target;

#[derive(Default)]
struct Entry<'a> {
    position: Option<usize>,
    /// The text of the first jump to it.
    jump: Option<&'a str>,
}

#[derive(Default)]
pub(super) struct Labels<'a> {
    /// In the order of their handles.
    entries: IndexMap<Target<'a>, Entry<'a>, FxBuildHasher>,
    /// Every printed number, with its position and text. Only those that a jump names become labels.
    numbers: Vec<(u32, usize, &'a str)>,
    /// Where the listing says that blocks start.
    claims: Vec<(usize, &'a str)>,
    made: u32,
}

impl<'a> Labels<'a> {
    pub(super) fn make(&mut self) -> Target<'a> {
        // Those of structured statements count up from 1.
        self.made += 1;
        Target::Made(u32::MAX - self.made)
    }

    pub(super) fn jump(&mut self, target: Target<'a>, place: &'a str) -> Label {
        let entry = self.entries.entry(target);
        let label = Label::new(entry.index());
        entry.or_default().jump.get_or_insert(place);
        label
    }

    pub(super) fn define(
        &mut self,
        target: Target<'a>,
        position: usize,
        place: &'a str,
        diagnostics: &mut Diagnostics,
    ) {
        if let Target::Number(number) = target {
            return self.numbers.push((number, position, place));
        }
        if self
            .entries
            .entry(target)
            .or_default()
            .position
            .replace(position)
            .is_some()
        {
            diagnostics.error(place, format!("the label `{place}` is defined twice"));
        }
    }

    pub(super) fn claim(&mut self, position: usize, place: &'a str) {
        self.claims.push((position, place));
    }

    /// Gives the procedure its labels.
    pub(super) fn finish(mut self, proc: &mut Proc, diagnostics: &mut Diagnostics) {
        self.place_numbers(proc.code.len(), diagnostics);
        let mut series = None;
        let mut fresh = || {
            series
                .get_or_insert_with(|| fresh::labels(self.entries.keys().copied()))
                .next()
        };
        let is_made = |(_, (target, entry)): &(usize, (&Target, &Entry))| {
            matches!(target, Target::Made(_)) && entry.jump.is_some()
        };
        let mut made: Vec<_> = self
            .entries
            .iter()
            .enumerate()
            .filter(is_made)
            .map(|(at, (_, entry))| (entry.position, at))
            .collect();
        made.sort_unstable();
        let mut made: FxHashMap<_, _> = made.into_iter().map(|(_, at)| (at, fresh())).collect();
        let mut undefined = Vec::new();
        for (at, (target, entry)) in self.entries.iter().enumerate() {
            let name: Name = match *target {
                Target::Name(name) => name.into(),
                Target::Number(number) => {
                    let name = format_smolstr!("L{number}");
                    if self.entries.contains_key(&Target::Name(&name)) {
                        fresh()
                    } else {
                        name
                    }
                }
                Target::Made(_) => made.remove(&at).unwrap_or_else(|| format_smolstr!("#{at}")),
            };
            let label = proc.labels.intern(&name);
            proc.labels
                .place(label, entry.position.filter(|_| !name.starts_with('#')));
            if let (None, Some(place)) = (entry.position, entry.jump) {
                undefined.push((*target, place));
            }
        }
        if !undefined.is_empty() {
            let slips = Slips::new(&self, proc);
            for (target, place) in undefined {
                self.report_undefined(target, place, proc, &slips, diagnostics);
            }
        }
        self.check_claims(proc, diagnostics);
    }

    fn place_numbers(&mut self, end: usize, diagnostics: &mut Diagnostics) {
        for &(number, position, place) in &self.numbers {
            let entry = self.entries.get_mut(&Target::Number(number));
            if entry.is_some_and(|entry| entry.position.replace(position).is_some()) {
                diagnostics.error(
                    place,
                    format!("two statements have the number {number}, and a jump names it"),
                );
            }
        }
        let exit = self
            .numbers
            .last()
            .and_then(|&(last, ..)| self.entries.get_mut(&Target::Number(last + 1)));
        exit.into_iter()
            .for_each(|exit| _ = exit.position.get_or_insert(end));
    }

    fn report_undefined(
        &self,
        target: Target,
        place: &str,
        proc: &Proc,
        slips: &Slips,
        diagnostics: &mut Diagnostics,
    ) {
        if diagnostics.is_full() {
            return;
        }
        let (missing, is_among) = match (target, self.numbers.first().zip(self.numbers.last())) {
            (Target::Name(name), _) => (format!("the label `{name}` is not defined"), false),
            (Target::Number(number) | Target::Made(number), ends) => (
                format!("there is no statement {number}"),
                ends.is_some_and(|(first, last)| (first.0..last.0).contains(&number)),
            ),
        };
        let (place, name) = if let Target::Name(name) = target {
            (name, name)
        } else {
            (place, "")
        };
        let meant = slips.meant_by(name, diagnostics);
        let diagnostic = match proc.is_main() {
            true if is_among || meant.is_some() => diagnostics.error(place, missing),
            true => diagnostics.warning(
                place,
                format!("{missing}, so this jump leaves the fragment"),
            ),
            false => diagnostics.error(place, format!("{missing} in `{}`", proc.name)),
        };
        if let Some(meant) = meant {
            diagnostic.help(format!("did you mean `{meant}`?"));
        }
    }

    /// Warns where the block names in the margin and the leaders differ.
    fn check_claims(&self, proc: &Proc, diagnostics: &mut Diagnostics) {
        if self.claims.is_empty() {
            return;
        }
        let mut is_leader: Vec<_> = std::iter::once(true)
            .chain(proc.code.iter().map(|stmt| stmt.op.ends_block()))
            .collect();
        let targets = self
            .entries
            .values()
            .filter(|entry| entry.jump.is_some())
            .filter_map(|entry| entry.position);
        targets.for_each(|at| is_leader[at] = true);
        let ends = self
            .claims
            .iter()
            .skip(1)
            .map(|&(at, _)| at)
            .chain([proc.code.len()]);
        for (&(start, place), end) in self.claims.iter().zip(ends) {
            if !is_leader[start] && start < proc.code.len() {
                diagnostics
                    .warning(place, format!("no block starts at `{place}`"))
                    .help(
                        "no jump goes here and none comes just before, so the block above goes on",
                    );
            }
            if let Some(inner) = (start + 1..end).find(|&at| is_leader[at]) {
                let message = format!(
                    "`{place}` is more than one block: line {} starts another",
                    proc.code[inner].line
                );
                diagnostics
                    .warning(place, message)
                    .help("a block starts at the target of a jump, and after a jump");
            }
        }
    }
}

/// The labels that a missing one may be a slip for. A jump to it would leave the fragment, which its author never meant.
struct Slips<'a> {
    /// Every label and bare name, by its spelling in lower case.
    in_lower_case: FxHashMap<String, &'a str>,
    /// The labels to which no jump goes.
    unused: Vec<&'a str>,
}

impl<'a> Slips<'a> {
    fn new(labels: &Labels<'a>, proc: &'a Proc) -> Self {
        let mut slips = Self {
            in_lower_case: FxHashMap::default(),
            unused: Vec::new(),
        };
        for name in proc
            .code
            .iter()
            .filter(|stmt| stmt.is_opaque())
            .filter_map(|stmt| stmt.callee())
        {
            slips.in_lower_case.insert(name.to_lowercase(), name);
        }
        for (target, entry) in &labels.entries {
            if let (&Target::Name(name), Some(_)) = (target, entry.position) {
                slips.in_lower_case.insert(name.to_lowercase(), name);
                if entry.jump.is_none() {
                    slips.unused.push(name);
                }
            }
        }
        slips
    }

    fn meant_by(&self, written: &str, diagnostics: &Diagnostics) -> Option<&'a str> {
        if let Some(&other_case) = self.in_lower_case.get(&written.to_lowercase()) {
            return Some(other_case);
        }
        // Each search reads every label, so only the first few missing ones get one.
        if !diagnostics.wants_more(false) {
            return None;
        }
        // `L3` for `L2` is another label rather than a slip.
        let digits = |name: &str| {
            name.matches(|c: char| c.is_ascii_digit())
                .collect::<String>()
        };
        nearest(
            written,
            self.unused
                .iter()
                .copied()
                .filter(|other| digits(other) == digits(written)),
        )
    }
}
