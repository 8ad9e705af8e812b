//! What a pass is told about the job.

use tac_flow::Facts;

/// Why a pass is running.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Goal {
    /// The user named it, so it applies wherever it is legal.
    Named,
    /// `-O1` and `-O2`: where it pays, with little growth.
    Balanced,
    /// `-O3`: for the fewest steps.
    Speed,
    /// `-Os`: for the fewest statements.
    Size,
}

/// The options of one run of a pass.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Settings {
    pub(crate) goal: Goal,
    /// `--local`: nothing is carried from one block to another.
    pub(crate) local: bool,
    pub(crate) unroll_factor: Option<u32>,
    /// How many statements a pass that copies code may add to the procedure.
    pub(crate) growth_budget: usize,
}

impl Goal {
    /// How large the passes of one stage may make code of this size. `share` is its part of [`remaining_growth`].
    pub(crate) fn size_limit(self, size: usize, share: usize) -> usize {
        match self {
            Self::Named => 16 * size + 100_000,
            Self::Balanced => size + size / 8 + 24,
            Self::Speed => size + share,
            Self::Size => 0,
        }
    }
}

/// How much a program may still grow under `-O3`. Its many stages share one budget, or each could double the code.
pub(crate) fn remaining_growth(original_size: usize, size: usize) -> usize {
    (2 * original_size + 100).saturating_sub(size)
}

impl Settings {
    /// Whether the statement at one position may use what is known from another.
    #[inline]
    pub(crate) fn sees(&self, facts: &Facts, from: usize, at: usize) -> bool {
        if !self.local {
            return true;
        }
        from < at && facts.cfg().block_of(from) == facts.cfg().block_of(at)
    }
}
