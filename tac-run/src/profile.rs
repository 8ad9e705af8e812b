//! What a run costs: a count of each kind of statement, and cycles under a small model of a cache.
//!
//! The cache is small enough that an exercise's arrays overflow it. Which cells share a line follows the layout: those
//! that differ a little in the last subscript, or by columns in the first.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;
use serde::Serialize;
use tac_ir::{Layout, Op};

use crate::memory::{Address, Memory};

const LINES: usize = 32;
/// A line holds 16 consecutive subscripts.
const LINE_BITS: u32 = 4;
const MISS_CYCLES: u64 = 100;

/// What a run cost. It serializes to what `tac-run --profile` prints.
#[derive(Clone, Debug, Serialize)]
pub struct Profile {
    /// How many statements ran.
    pub steps: u64,
    /// What they cost together.
    pub cycles: u64,
    /// How many loads and stores found their cell outside the cache.
    pub misses: u64,
    /// How many statements of each kind ran, for the kinds that did.
    pub ops: BTreeMap<&'static str, u64>,
}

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

    pub(crate) fn touch(&mut self, memory: &Memory, address: Address, layout: Layout) {
        // The subscripts come last first. One of them varies along a line, and the others together choose the line.
        let (mut along, mut others) = (None, FxHasher::default());
        let whole = memory.climb(address, |subscript| match (along, layout) {
            (Some(_), Layout::Row) => (subscript, 1).hash(&mut others),
            _ => along
                .replace(subscript)
                .into_iter()
                .for_each(|later| (later, 1).hash(&mut others)),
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
        let ran = Op::ALL
            .iter()
            .zip(self.counts)
            .filter(|&(_, count)| count > 0);
        let cycles = ran
            .clone()
            .map(|(op, count)| u64::from(op.cycles()) * count)
            .sum::<u64>();
        let cycles = cycles + self.misses * (MISS_CYCLES - u64::from(Op::Load.cycles()));
        Profile {
            steps,
            cycles,
            misses: self.misses,
            ops: ran.map(|(op, count)| (op.name(), count)).collect(),
        }
    }
}
