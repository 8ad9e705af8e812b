//! The addresses of procedures and of tables, and the calls through them.
//!
//! Each is an object of its own. So an address is a choice among a few of them, and a call through it splits the state
//! as a branch does.

use tac_ir::{Holds, Name, Stmt};

use super::executor::{Ended, Executor, Location};
use super::memory::Holding;
use super::state::State;
use super::value::Symbolic;

impl<'a> Executor<'a> {
    pub(super) fn symbol(&mut self, name: &Name) -> Symbolic {
        Symbolic::address(self.terms, self.pair.symbol_number(name))
    }

    /// What a load gives where it is from a table, and the location that is left to load from elsewhere.
    pub(super) fn load_from_tables(
        &mut self,
        location: &Location,
        state: &mut State,
    ) -> (Option<Symbolic>, Location) {
        let mut value = None;
        let mut elsewhere = location.clone();
        let objects = self.terms.choices(location.object);
        let table_of = |object: i64| self.program.header.table(self.pair.symbol_name(object)?);
        let tables: Vec<_> = objects
            .iter()
            .map(|&object| (object, table_of(object)))
            .collect();
        if location.subscripts.len() > 1 || tables.iter().all(|(_, table)| table.is_none()) {
            return (None, elsewhere);
        }
        elsewhere.object = self.terms.int(0);
        for (object, table) in tables {
            let mut misses = self.terms.is(location.object, object);
            let Some(table) = table else {
                let object = self.terms.int(object);
                elsewhere.object = self.terms.ite(misses, object, elsewhere.object);
                continue;
            };
            for (index, name) in (0..).zip(&table.procs) {
                let is_at_entry = self
                    .terms
                    .is(location.subscripts[0], index * i64::from(table.step));
                let hits = self.terms.and(misses, is_at_entry);
                let entry = self.symbol(name);
                value = Some(value.map_or(entry, |others| {
                    Symbolic::ite(self.terms, hits, entry, others)
                }));
                misses = self.terms.unless(misses, is_at_entry);
            }
            state.trap_if(self.terms, misses);
        }
        (value, elsewhere)
    }

    /// Gives the callee's result.
    pub(super) fn call_through_address(
        &mut self,
        stmt: &'a Stmt,
        state: &mut State,
    ) -> Result<Symbolic, Ended> {
        let address = self.read(stmt.args[0], state)?;
        // Only a caller can hand over the address of a procedure.
        let has_caller = self.terms.bool(self.pair.subject.is_some());
        self.doubt_number(address, has_caller, state);
        let mut callees = Vec::new();
        for object in self.terms.choices(address.object) {
            let callee = self
                .pair
                .symbol_name(object)
                .and_then(|name| self.procs.get(name));
            if let Some(&callee) = callee.filter(|callee| callee.params.len() < stmt.args.len()) {
                callees.push((callee, self.terms.is(address.object, object)));
            }
        }
        let is_some_callee = self
            .terms
            .any(callees.iter().map(|&(_, is_called)| is_called));
        let is_at_its_start = self.terms.is(address.int, 0);
        let can_be_called = self.terms.and(is_some_callee, is_at_its_start);
        let is_wild = self.terms.not(can_be_called);
        state.trap_if(self.terms, is_wild);
        // The paths that have trapped go with the last callee.
        let Some((last, _)) = callees.pop() else {
            return Ok(Holds::Ints.zero(self.terms));
        };
        let mut rest = state.clone();
        let mut calls = Vec::new();
        for (callee, is_called) in callees {
            let mut own = rest.clone();
            own.path.push(is_called);
            rest.path.push(self.terms.not(is_called));
            calls.push((callee, own));
        }
        calls.push((last, rest));
        let mut returned = Vec::new();
        for (callee, mut own) in calls {
            if let Ok(result) = self.call(stmt, callee, &mut own) {
                own.result = result;
                returned.push(own);
            }
        }
        *state = State::merge(self.terms, &self.objects, returned).ok_or(Ended)?;
        Ok(state.take_result(self.terms))
    }
}
