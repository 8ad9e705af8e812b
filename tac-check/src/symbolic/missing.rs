//! Missing code: an undefined procedure, a bare `S1`, or dots.
//!
//! All that it can reach goes to the output, since it may read it, and then becomes unknown, since it may change it.
//! The unknowns belong to the callee and the number of its run, so the same call does the same in both programs.

use std::collections::BTreeMap;
use std::rc::Rc;

use tac_ir::{Holds, Stmt};

use super::executor::{Executor, Home};
use super::memory::{Cells, any_value};
use super::state::{Gap, State};
use super::value::{Symbolic, Tag};
use crate::formula::{Sort, Term, Unknown};
use crate::pair::result_of;

/// A run is numbered by its callee's place in [`Pair::missing`](crate::pair::Pair::missing) times this, plus its count.
pub(crate) const RUNS: i64 = 1 << 32;

impl Executor<'_> {
    /// Gives the result.
    pub(super) fn call_missing(
        &mut self,
        stmt: &Stmt,
        values: &[Symbolic],
        holds: Holds,
        state: &mut State,
    ) -> Symbolic {
        let (pair, callee) = (self.pair, stmt.callee().expect("a call has a callee"));
        let index = pair
            .missing
            .binary_search(callee)
            .expect("the pair lists all missing code");
        let run = self.terms.plus(state.runs[index], 1);
        state.runs[index] = run;
        let name = self.text(
            Tag::Callee,
            &format!("{callee}{}", if stmt.is_opaque() { "" } else { "(" }),
        );
        state.output.push(self.terms, name);
        self.print(stmt, values, state);

        let (mut leads, mut reached) = (values.to_vec(), BTreeMap::new());
        for name in &pair.exposed {
            let number = pair.object_number(name);
            let Home::Slot(slot) = self.globals[name] else {
                reached.insert(number, self.terms.bool(true));
                continue;
            };
            let (seen, info) = (state.slots[slot], &pair.globals[name].info[self.side]);
            state.output.push(self.terms, seen);
            leads.push(seen);
            let holds = info.as_ref().map_or(Holds::Ints, Holds::of);
            state.slots[slot] = any_value(
                self.terms,
                holds,
                Unknown::Left(number),
                &[run],
                &pair.targets_of(name),
            );
        }
        let exposed: Vec<_> = reached.keys().copied().collect();
        self.follow(&leads, &mut reached, state);
        for (number, is_reached) in reached {
            // The addresses that the formula lets it make up lead only to the names that it knows.
            let may_hand_back = !pair.pointers.is_empty()
                && !pair.assume.isolated_calls
                && !exposed.contains(&number);
            let leads_anywhere =
                pair.assume.isolated_calls && self.objects[&number].may_hold_any_address();
            if may_hand_back || leads_anywhere {
                state.gap_if(self.terms, Gap::HandedPointer, is_reached);
            }
            self.read_and_change(number, is_reached, run, state);
        }
        any_value(
            self.terms,
            holds,
            Unknown::Returned(callee.clone()),
            &[run],
            &pair.targets_of(&result_of(callee)),
        )
    }

    /// Adds the objects that were handed out before, those that these values point into, and those that their cells
    /// point into in turn, each with the condition under which it is reached.
    fn follow(&mut self, leads: &[Symbolic], reached: &mut BTreeMap<i64, Term>, state: &State) {
        let always = self.terms.bool(true);
        for (&number, cells) in &state.objects {
            if self.terms.as_bool(cells.is_known) != Some(false) {
                reached.entry(number).or_insert(cells.is_known);
            }
        }
        leads
            .iter()
            .for_each(|&lead| self.reach_through(lead, always, reached, state));
        let mut stored = Vec::new();
        for (&number, cells) in &state.objects {
            let addresses = cells
                .values()
                .filter(|value| self.terms.as_int(value.object) != Some(0));
            stored.push((number, addresses.collect::<Vec<_>>()));
        }
        stored.retain(|(_, addresses)| !addresses.is_empty());
        // No chain of pointers is longer than the number of objects that hold any.
        for _ in 0..stored.len() {
            for (number, addresses) in &stored {
                let Some(&condition) = reached.get(number) else {
                    continue;
                };
                addresses
                    .iter()
                    .for_each(|&address| self.reach_through(address, condition, reached, state));
            }
        }
    }

    fn reach_through(
        &mut self,
        lead: Symbolic,
        condition: Term,
        reached: &mut BTreeMap<i64, Term>,
        state: &State,
    ) {
        for number in self
            .terms
            .choices(lead.object)
            .into_iter()
            .filter(|number| state.objects.contains_key(number))
        {
            let points_here = self.terms.is(lead.object, number);
            let now = self.terms.and(condition, points_here);
            let known = reached.entry(number).or_insert(now);
            *known = self.terms.or(*known, now);
        }
    }

    fn read_and_change(&mut self, number: i64, is_reached: Term, run: Term, state: &mut State) {
        let (object, cells) = (&self.objects[&number], state.objects[&number].clone());
        let any: Vec<_> = (0..self.pair.rank)
            .map(|at| {
                self.terms
                    .unknown(Unknown::AnySubscript(at), &[], Sort::Int)
            })
            .collect();
        let unseen = Symbolic::tagged(self.terms, Tag::Handed, number);
        for rank in 1..=any.len() {
            let cell = cells.load(self.terms, object, &any[..rank]);
            let seen = Symbolic::ite(self.terms, is_reached, cell, unseen);
            [unseen, seen]
                .into_iter()
                .for_each(|word| state.output.push(self.terms, word));
        }
        let mut changed = Cells::ite(
            self.terms,
            object,
            is_reached,
            &cells.after_event(run),
            &cells,
        );
        if !self.pair.assume.isolated_calls {
            changed.is_known = is_reached;
        }
        state.objects.insert(number, Rc::new(changed));
    }
}
