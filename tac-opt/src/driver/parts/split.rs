//! Taking a procedure apart. Each part gets tables of just the names that it mentions.

use rustc_hash::FxHashMap;
use tac_flow::Surroundings;
use tac_ir::{EntityRef, Label, Proc, Series, Text, Var};

use super::{Part, Translation, cuts};

/// Moves the code of a long procedure into parts of about this size. A short one stays as it is, and has none.
pub(in crate::driver) fn split(whole: &mut Proc, part_size: usize) -> Vec<(Part, Surroundings)> {
    let Some(starts) = cuts::starts(whole, part_size) else {
        return Vec::new();
    };
    let size = whole.code.len();
    let part_of = |at: usize| starts.partition_point(|&start| start <= at) - 1;
    let mut code = std::mem::take(&mut whole.code).into_iter();
    let mut labels = whole.labels.in_order().into_iter().peekable();
    let mut new_names = NewNames::after(whole);
    let mut entries = Vec::new();
    let mut parts = Vec::new();
    for (index, &start) in starts.iter().enumerate() {
        let end = starts.get(index + 1).copied().unwrap_or(size);
        let mut builder = Builder::new(whole, start, end);
        // A label that no jump names is still the user's.
        while let Some((_, label)) = labels.next_if(|&(at, _)| part_of(at) == index) {
            builder.label(label);
        }
        for mut stmt in code.by_ref().take(end - start) {
            for label in stmt.labels() {
                let home = whole.labels.position(label).map(part_of);
                if let Some(home) = home.filter(|&home| home != index) {
                    entries.push((home, label));
                }
            }
            builder.statement(&mut stmt);
            builder.part.proc.code.push(stmt);
        }
        new_names.reserve_for(&mut builder.part.proc);
        parts.push(builder.part);
    }
    for (home, label) in entries {
        parts[home].entries.push(label);
    }

    let views: Vec<_> = parts
        .iter()
        .map(|part| (&part.proc, &part.vars[..]))
        .collect();
    let surroundings = Surroundings::of_parts(whole, &views);
    parts.into_iter().zip(surroundings).collect()
}

/// Makes the part that has the positions `start..end` of the whole.
struct Builder<'a> {
    whole: &'a Proc,
    start: usize,
    end: usize,
    part: Part,
    own_vars: FxHashMap<Var, Var>,
}

impl<'a> Builder<'a> {
    fn new(whole: &'a Proc, start: usize, end: usize) -> Self {
        let proc = Proc {
            name: whole.name.clone(),
            line: whole.line,
            result: whole.result,
            code: Vec::with_capacity(end - start),
            ..Proc::default()
        };
        let part = Part {
            proc,
            vars: Vec::new(),
            labels: Vec::new(),
            entries: Vec::new(),
        };
        let mut builder = Self {
            whole,
            start,
            end,
            part,
            own_vars: FxHashMap::default(),
        };
        for &param in &whole.params {
            let own = builder.var(param);
            builder.part.proc.params.push(own);
        }
        builder
    }
}

impl Translation for Builder<'_> {
    fn var(&mut self, var: Var) -> Var {
        let vars = &self.whole.vars;
        *self.own_vars.entry(var).or_insert_with(|| {
            self.part.vars.push(var);
            let name = vars.name(var).clone();
            self.part.proc.vars.declare(name, vars[var].clone())
        })
    }

    fn label(&mut self, label: Label) -> Label {
        let labels = &mut self.part.proc.labels;
        let own = labels.intern(self.whole.labels.name(label));
        if own.index() == self.part.labels.len() {
            self.part.labels.push(label);
            let position = self.whole.labels.position(label);
            let inside = position.filter(|at| (self.start..=self.end).contains(at));
            labels.place(own, inside.map(|at| at - self.start));
        }
        own
    }

    fn text(&mut self, text: Text) -> Text {
        self.part.proc.texts.push(self.whole.texts[text].clone())
    }
}

/// Gives each part its own run of new names, so that those in the explanations are those in the result.
struct NewNames {
    temporaries: Series,
    labels: Series,
}

impl NewNames {
    fn after(whole: &Proc) -> Self {
        Self {
            temporaries: Series::temporaries(&whole.vars),
            labels: Series::labels(&whole.labels),
        }
    }

    /// A pass goes on from the highest name that it finds, even from one that nothing mentions.
    fn reserve_for(&mut self, part: &mut Proc) {
        part.vars.intern(&self.temporaries.next(|_| false));
        part.labels.intern(&self.labels.next(|_| false));
        self.temporaries.skip(part.code.len());
        self.labels.skip(part.code.len());
    }
}
