//! The places that a procedure's jumps go to: labels, statement numbers, and the ends of structured statements.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use smol_str::format_smolstr;
use tac_ir::{EntityRef, Label, Name, Proc};

use super::fresh;
use super::misspellings::Misspellings;
use crate::diagnostics::Diagnostics;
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
    generated: u32,
}

impl<'a> Labels<'a> {
    /// A new label, for a condition that is lowered to jumps.
    pub(super) fn make(&mut self) -> Target<'a> {
        // These count down, so that they never meet those of structured statements, which count up from 1.
        self.generated += 1;
        Target::Generated(u32::MAX - self.generated)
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
        let entry = self.entries.entry(target).or_default();
        if entry.position.replace(position).is_some() {
            diagnostics.error(place, format!("the label `{place}` is defined twice"));
        }
    }

    pub(super) fn claim(&mut self, position: usize, place: &'a str) {
        self.claims.push((position, place));
    }

    /// Gives the procedure its labels.
    pub(super) fn finish(mut self, proc: &mut Proc, diagnostics: &mut Diagnostics) {
        self.place_numbers(proc.code.len(), diagnostics);
        let mut undefined = Vec::new();
        for ((target, entry), name) in self.entries.iter().zip(self.names()) {
            let label = proc.labels.intern(&name);
            let is_unused = name.starts_with('#');
            proc.labels
                .place(label, if is_unused { None } else { entry.position });
            if let (None, Some(place)) = (entry.position, entry.jump) {
                undefined.push((*target, place));
            }
        }
        if !undefined.is_empty() {
            let mut misspellings = self.misspellings(proc);
            for (target, place) in undefined {
                self.report_undefined(target, place, proc, &mut misspellings, diagnostics);
            }
        }
        self.check_claims(proc, diagnostics);
    }

    /// The name of each entry. A generated label to which nothing jumps gets `#` and a number, and is never placed.
    fn names(&self) -> Vec<Name> {
        let mut names = Vec::with_capacity(self.entries.len());
        let mut generated = Vec::new();
        let mut clashing = Vec::new();
        for (at, (&target, entry)) in self.entries.iter().enumerate() {
            let name = match target {
                Target::Name(name) => name.into(),
                Target::Number(number) => format_smolstr!("L{number}"),
                Target::Generated(_) => format_smolstr!("#{at}"),
            };
            match target {
                Target::Generated(_) if entry.jump.is_some() => {
                    generated.push((entry.position, at))
                }
                Target::Number(_) if self.entries.contains_key(&Target::Name(&name)) => {
                    clashing.push(at)
                }
                _ => {}
            }
            names.push(name);
        }
        if generated.is_empty() && clashing.is_empty() {
            return names;
        }
        // New labels are numbered down the page.
        generated.sort_unstable();
        let mut series = fresh::labels(self.entries.keys().copied());
        for at in generated.into_iter().map(|(_, at)| at).chain(clashing) {
            names[at] = series.next(|_| false);
        }
        names
    }

    /// Finds the statements whose numbers the jumps name. One past the last number is the exit, at `end`.
    fn place_numbers(&mut self, end: usize, diagnostics: &mut Diagnostics) {
        for &(number, position, place) in &self.numbers {
            let Some(entry) = self.entries.get_mut(&Target::Number(number)) else {
                continue;
            };
            if entry.position.replace(position).is_some() {
                diagnostics.error(
                    place,
                    format!("two statements have the number {number}, and a jump names it"),
                );
            }
        }
        if let Some(&(last, ..)) = self.numbers.last()
            && let Some(exit) = self.entries.get_mut(&Target::Number(last + 1))
        {
            exit.position.get_or_insert(end);
        }
    }

    /// Whether a missing number lies among those that are there, so that a jump to it cannot leave the fragment.
    fn is_among_numbers(&self, target: Target) -> bool {
        match (target, &self.numbers[..]) {
            (Target::Number(number), &[(first, ..), .., (last, ..)]) => {
                (first..last).contains(&number)
            }
            _ => false,
        }
    }

    fn misspellings<'p>(&'p self, proc: &'p Proc) -> Misspellings<'p> {
        let mut misspellings = Misspellings::default();
        for stmt in &proc.code {
            if stmt.is_opaque()
                && let Some(name) = stmt.callee()
            {
                misspellings.add(name, true);
            }
        }
        for (target, entry) in &self.entries {
            if let (&Target::Name(name), Some(_)) = (target, entry.position) {
                misspellings.add(name, entry.jump.is_some());
            }
        }
        misspellings
    }

    fn report_undefined(
        &self,
        target: Target,
        place: &str,
        proc: &Proc,
        misspellings: &mut Misspellings,
        diagnostics: &mut Diagnostics,
    ) {
        if diagnostics.is_full() {
            return;
        }
        let (missing, place, name) = match target {
            Target::Name(name) => (format!("the label `{name}` is not defined"), name, name),
            Target::Number(number) | Target::Generated(number) => {
                (format!("there is no statement {number}"), place, "")
            }
        };
        let meant = misspellings.meant_by(name);
        let diagnostic = if !proc.is_main() {
            diagnostics.error(place, format!("{missing} in `{}`", proc.name))
        } else if self.is_among_numbers(target) || meant.is_some() {
            diagnostics.error(place, missing)
        } else {
            diagnostics.warning(
                place,
                format!("{missing}, so this jump leaves the fragment"),
            )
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
        for entry in self.entries.values() {
            if entry.jump.is_some()
                && let Some(at) = entry.position
            {
                is_leader[at] = true;
            }
        }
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
