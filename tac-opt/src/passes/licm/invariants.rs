//! In which loops each value is invariant, given what `licm` has hoisted so far.

use tac_dom::Loop;
use tac_flow::{Facts, Val};
use tac_ir::{EntityRef, Operand};

use crate::loop_parts::{is_inside, outward};

pub(super) struct Invariants<'a> {
    facts: &'a Facts<'a>,
    /// By value.
    hoisted: Vec<Option<Hoisted>>,
}

#[derive(Clone, Copy)]
struct Hoisted {
    /// The outermost loop that the value has left.
    out_of: Loop,
    /// What holds it in that loop's preheader, and all through the loop.
    holder: Operand,
}

impl<'a> Invariants<'a> {
    pub(super) fn new(facts: &'a Facts<'a>) -> Self {
        Self {
            facts,
            hoisted: vec![None; facts.ssa().count()],
        }
    }

    /// Notes that a value is now there in the preheader of a loop.
    pub(super) fn record(&mut self, value: Val, out_of: Loop, holder: Operand) {
        self.hoisted[value.index()] = Some(Hoisted { out_of, holder });
    }

    /// The outermost loop, from `inner` outward, that defines none of these values.
    pub(super) fn outermost_loop(
        &self,
        inner: Loop,
        values: impl IntoIterator<Item = Val>,
    ) -> Option<Loop> {
        let loops = self.facts.loops();
        // The depth of the deepest loop around `inner` that defines one of them.
        let mut depth = 0;
        for value in values {
            let Some(home) = self.defining_loop(value) else {
                continue;
            };
            if let Some(shared) = outward(self.facts, home).find(|&lp| loops.encloses(lp, inner)) {
                depth = depth.max(loops.depth(shared));
            }
        }
        outward(self.facts, inner)
            .take_while(|&lp| loops.depth(lp) > depth)
            .last()
    }

    /// The innermost loop in which a value is now defined.
    fn defining_loop(&self, value: Val) -> Option<Loop> {
        let loops = self.facts.loops();
        match self.hoisted[value.index()] {
            Some(hoisted) => loops.parent(hoisted.out_of),
            None => loops.innermost(self.facts.ssa().block(value)),
        }
    }

    /// What an invariant operand of a statement is called in the preheader.
    pub(super) fn operand_in_preheader(&self, at: usize, index: usize) -> Operand {
        let value = self.facts.ssa().uses(at)[index];
        match value.and_then(|value| self.hoisted[value.index()]) {
            // With `c = i` in one loop, `i` stands for `c` only there: it may be assigned before a later loop reads `c`.
            Some(hoisted) if is_inside(self.facts, hoisted.out_of, at) => hoisted.holder,
            _ => self.facts.proc.code[at].args[index],
        }
    }
}
