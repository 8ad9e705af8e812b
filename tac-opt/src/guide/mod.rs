//! Help with choosing a pass, for `tac-opt` and `tac-peep` alike.
//!
//! `techniques` finds the pass that a textbook's name stands for. `advice` finds what would let an idle pass change a
//! program, by trying the `remedies` on a copy.

mod advice;
mod remedies;
mod techniques;

pub(crate) use advice::advise;
use tac_ir::{Journal, Program};
pub(crate) use techniques::suggest;

use crate::Plan;

/// What `tac-peep` asks for help.
pub const PEEPHOLE_GUIDE: tac_peep::Guide = tac_peep::Guide {
    suggest: |name| suggest(Tool::Peep, name),
    advise: |name, program| advise(Command::peep(name), program),
};

/// A tool that has passes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tool {
    Opt,
    Peep,
}

/// A tool with its named passes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Command<'a> {
    pub(crate) tool: Tool,
    /// What follows `--pass`.
    pub(crate) passes: &'a str,
    pub(crate) local: bool,
    pub(crate) unroll_factor: Option<u32>,
}

impl<'a> Command<'a> {
    pub(crate) const fn opt(passes: &'a str) -> Self {
        Self {
            tool: Tool::Opt,
            passes,
            local: false,
            unroll_factor: None,
        }
    }

    const fn peep(passes: &'a str) -> Self {
        Self {
            tool: Tool::Peep,
            ..Self::opt(passes)
        }
    }

    /// Runs it in silence, and says whether that changed the program.
    fn changes(self, program: &mut Program) -> bool {
        let names: Vec<_> = self.passes.split(',').collect();
        let journal = &mut Journal::default();
        if self.tool == Tool::Peep {
            return tac_peep::peephole(program, &names, journal)
                .is_ok_and(|fired| !fired.is_empty());
        }
        let mut plan = Plan::passes(&names).expect("the guide names only passes that exist");
        plan.local = self.local;
        plan.unroll_factor = self.unroll_factor;
        plan.run(program, journal).unwrap_or(false)
    }

    /// How to tell it to the user of a tool, who needs no reminder of that tool's name.
    fn written_for(self, tool: Tool) -> String {
        match self.tool {
            _ if self.tool == tool => format!("`{}`", self.passes),
            Tool::Opt => format!("`tac-opt --pass {}`", self.passes),
            Tool::Peep => format!("`tac-peep --pass {}`", self.passes),
        }
    }
}
