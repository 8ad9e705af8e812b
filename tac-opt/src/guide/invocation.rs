//! A command line that the guide may try, or tell the user of.

use tac_ir::{Journal, Program};

use crate::plan::Plan;

/// A tool that has passes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Tool {
    Opt,
    Peep,
}

/// A tool with its named passes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Invocation<'a> {
    pub(super) tool: Tool,
    /// What follows `--pass`.
    pub(super) passes: &'a str,
    pub(super) local: bool,
    pub(super) unroll_factor: Option<u32>,
}

impl<'a> Invocation<'a> {
    pub(super) const fn opt(passes: &'a str) -> Self {
        Self {
            tool: Tool::Opt,
            passes,
            local: false,
            unroll_factor: None,
        }
    }

    pub(super) const fn peep(passes: &'a str) -> Self {
        Self {
            tool: Tool::Peep,
            ..Self::opt(passes)
        }
    }

    /// Runs it in silence, and says whether that changed the program.
    pub(super) fn changes(self, program: &mut Program) -> bool {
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
    pub(super) fn written_for(self, tool: Tool) -> String {
        match self.tool {
            _ if self.tool == tool => format!("`{}`", self.passes),
            Tool::Opt => format!("`tac-opt --pass {}`", self.passes),
            Tool::Peep => format!("`tac-peep --pass {}`", self.passes),
        }
    }
}
