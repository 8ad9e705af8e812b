//! What a run costs: a count of each kind of statement, and cycles under a small model of a cache.
//!
//! The cache is small enough that an exercise's arrays overflow it. Which cells share a line follows the layout: those
//! that differ a little in the last subscript, or by columns in the first.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;
use tac_ir::{Layout, Op};

use crate::memory::{Address, Memory};
use crate::outcome::Profile;

const LINES: usize = 32;
/// A line holds 16 consecutive subscripts.
const LINE_BITS: u32 = 4;
const MISS_CYCLES: u64 = 100;

/// The counters of a run.
pub(crate) struct Meter {
    counts: [u64; Op::ALL.len()],
    /// The lines in the cache, the most recently used first.
    lines: Vec<(i32, u64, i64)>,
    misses: u64,
}

impl Meter {
    pub(crate) fn new() -> Self {
        Self {
            counts: [0; _],
            lines: Vec::new(),
            misses: 0,
        }
    }

    #[inline(always)]
    pub(crate) fn count(&mut self, op: Op) {
        self.counts[op as usize] += 1;
    }

    /// Brings the line of a cell into the cache.
    pub(crate) fn touch(&mut self, memory: &Memory, address: Address, layout: Layout) {
        // The subscripts come last first. One of them varies along a line, and the others together choose the line.
        let mut along = None;
        let mut others = FxHasher::default();
        let whole = memory.climb(address, |subscript| match (along, layout) {
            (None, _) => along = Some(subscript),
            (Some(_), Layout::Row) => (subscript, 1).hash(&mut others),
            (Some(later), Layout::Column) => {
                (later, 1).hash(&mut others);
                along = Some(subscript);
            }
        });
        let Some(((object, _), along)) = whole.zip(along) else {
            return;
        };
        let line = (object, others.finish(), along >> LINE_BITS);
        match self.lines.iter().position(|&held| held == line) {
            Some(at) => self.lines[..=at].rotate_right(1),
            None => {
                self.misses += 1;
                self.lines.truncate(LINES - 1);
                self.lines.insert(0, line);
            }
        }
    }

    pub(crate) fn profile(&self, steps: u64) -> Profile {
        // A miss takes the place of an ordinary access, which is counted below.
        let mut cycles = self.misses * (MISS_CYCLES - u64::from(Op::Load.cycles()));
        let mut ops = BTreeMap::new();
        for (op, count) in Op::ALL.iter().zip(self.counts) {
            if count > 0 {
                cycles += u64::from(op.cycles()) * count;
                ops.insert(op.name(), count);
            }
        }
        Profile {
            steps,
            cycles,
            misses: self.misses,
            ops,
        }
    }
}
