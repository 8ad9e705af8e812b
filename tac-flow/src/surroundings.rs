//! What the rest of a procedure means to a *part* of it: a run of its statements that is optimized by itself.
//!
//! ```text
//! p = &x          the part above
//! ─────────
//! y = n + 1       the part: n holds anything, a pointer may reach x, and y is live at its end
//! x = 0
//! ─────────
//! print y         the part below
//! ```
//!
//! Control enters a part only at its top, but may do so again and again, and from any other part.

use tac_blocks::Cfg;
use tac_dom::Dominators;
use tac_ir::{EntityRef, Proc, Var};

use crate::addresses::visit_escaping;
use crate::read_before_set;

/// What the other parts do with the variables of one.
#[derive(Clone, Debug, Default)]
pub struct Surroundings {
    /// Another part puts these in reach of pointers.
    pub(crate) in_memory: Vec<Var>,
    /// Some part may read what this one leaves in these.
    pub(crate) live_out: Vec<Var>,
}

/// Which parts put a variable in reach of pointers.
#[derive(Clone, Copy, PartialEq)]
enum Escapes {
    Nowhere,
    OnlyIn(usize),
    InSeveral,
}

impl Surroundings {
    /// The surroundings of each part. A part comes with what each of its variables is in the `whole`.
    pub fn of_parts(whole: &Proc, parts: &[(&Proc, &[Var])]) -> Vec<Self> {
        let mut is_read = vec![false; whole.vars.len()];
        let mut escapes = vec![Escapes::Nowhere; whole.vars.len()];
        for (index, &(part, in_whole)) in parts.iter().enumerate() {
            let cfg = Cfg::new(part);
            for var in read_before_set(part, &cfg, &Dominators::new(&cfg, cfg.entry())) {
                is_read[in_whole[var.index()].index()] = true;
            }
            for stmt in &part.code {
                visit_escaping(part, stmt, &mut |var| {
                    let known = &mut escapes[in_whole[var.index()].index()];
                    if *known == Escapes::Nowhere {
                        *known = Escapes::OnlyIn(index);
                    } else if *known != Escapes::OnlyIn(index) {
                        *known = Escapes::InSeveral;
                    }
                });
            }
        }

        let mut all = Vec::new();
        for (index, &(_, in_whole)) in parts.iter().enumerate() {
            let mut surroundings = Self::default();
            for (own, var) in in_whole.iter().enumerate() {
                if is_read[var.index()] {
                    surroundings.live_out.push(Var::new(own));
                }
                let escapes = escapes[var.index()];
                if escapes != Escapes::Nowhere && escapes != Escapes::OnlyIn(index) {
                    surroundings.in_memory.push(Var::new(own));
                }
            }
            all.push(surroundings);
        }
        all
    }
}
