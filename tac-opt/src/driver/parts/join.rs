//! Putting the parts of a procedure together again. A name that two parts have made is changed in the second.

use tac_ir::{Annotations, EntityRef, Header, Label, Proc, Series, Text, Var};

use super::{Part, Translation};

impl Part {
    /// Gives its code back to the procedure that these parts were taken from.
    pub(in crate::driver) fn join(header: &Header, whole: &mut Proc, parts: Vec<Self>) {
        let size = parts.iter().map(|part| part.proc.code.len()).sum();
        let first_number = parts.iter().find_map(|part| part.proc.code.first()?.number);
        let mut labels_to_check = place_shared_labels(whole, &parts);
        whole.annotations = Annotations::default();
        whole.code = Vec::with_capacity(size);
        let mut temporaries = Series::temporaries(&whole.vars);
        let mut labels = Series::labels(&whole.labels);
        for mut part in parts {
            let code = std::mem::take(&mut part.proc.code);
            let mut joiner = Joiner {
                header,
                whole,
                part: &part,
                labels: Vec::new(),
                new_vars: vec![None; part.proc.vars.len()],
                temporaries: &mut temporaries,
            };
            joiner.place_labels(&mut labels, &mut labels_to_check);
            for mut stmt in code {
                joiner.statement(&mut stmt);
                joiner.whole.code.push(stmt);
            }
        }
        whole.remove_unused_labels(&labels_to_check);
        whole.number_from(first_number);
    }
}

/// Places the labels that lead from one part to another, and gives them. The others are left to their parts.
fn place_shared_labels(whole: &mut Proc, parts: &[Part]) -> Vec<Label> {
    let mut shared = Vec::new();
    let mut places = Vec::new();
    let mut start = 0;
    for part in parts {
        for &label in &part.entries {
            shared.push(label);
            places.push(start);
        }
        start += part.proc.code.len();
    }
    for label in whole.labels.iter() {
        whole.labels.place(label, None);
    }
    for (&label, at) in shared.iter().zip(places) {
        whole.labels.place(label, Some(at));
    }
    shared
}

/// Adds one part to the end of the whole.
struct Joiner<'a> {
    header: &'a Header,
    whole: &'a mut Proc,
    part: &'a Part,
    /// What each label of the part is in the whole.
    labels: Vec<Label>,
    /// The same for the variables that passes have made, once they have been met.
    new_vars: Vec<Option<Var>>,
    temporaries: &'a mut Series,
}

impl Joiner<'_> {
    /// `renamed` gets those that need a new name.
    fn place_labels(&mut self, series: &mut Series, renamed: &mut Vec<Label>) {
        let start = self.whole.code.len();
        let own_labels = &self.part.proc.labels;
        let labels = &mut self.whole.labels;
        for own in own_labels.iter() {
            let name = own_labels.name(own);
            let old = self.part.labels.get(own.index()).copied();
            let Some(at) = own_labels.position(own).map(|at| start + at) else {
                // It leads out of the part, or else nothing names it.
                self.labels.push(old.unwrap_or_else(|| labels.intern(name)));
                continue;
            };
            let label = match old {
                Some(old) if labels.position(old).is_none_or(|other| other == at) => old,
                None if labels.get(name).is_none() => labels.intern(name),
                // Its name is taken, or a pass has put code above a label that another part comes in by.
                _ => {
                    let new = labels.intern(&series.next(|name| labels.get(name).is_some()));
                    renamed.push(new);
                    new
                }
            };
            labels.place(label, Some(at));
            self.labels.push(label);
        }
    }

    fn declare(&mut self, own: Var) -> Var {
        let header = self.header;
        let vars = &mut self.whole.vars;
        let mut name = self.part.proc.vars.name(own).clone();
        if vars.get(&name).is_some() {
            name = self.temporaries.next(|name| {
                let is_outer = header.globals.get(name).is_some() || header.live_out.contains(name);
                is_outer || vars.get(name).is_some()
            });
        }
        vars.declare(name, self.part.proc.vars[own].clone())
    }
}

impl Translation for Joiner<'_> {
    fn var(&mut self, own: Var) -> Var {
        if let Some(&old) = self.part.vars.get(own.index()) {
            return old;
        }
        if let Some(new) = self.new_vars[own.index()] {
            return new;
        }
        let new = self.declare(own);
        self.new_vars[own.index()] = Some(new);
        new
    }

    fn label(&mut self, own: Label) -> Label {
        self.labels[own.index()]
    }

    fn text(&mut self, own: Text) -> Text {
        self.whole.texts.push(self.part.proc.texts[own].clone())
    }
}
