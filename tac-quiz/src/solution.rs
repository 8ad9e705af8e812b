//! The key of an exercise whose answer is a listing: what the topic's pass makes of it.

use tac_ir::{Fault, Journal, Note, Program};
use tac_opt::{Observer, PassResult, Plan};

use crate::topics::{Answer, Topic, UNROLL};

/// One change may clear the way for another, so the pass runs until it finds nothing, but no more often than this.
const MOST_ROUNDS: usize = 6;
/// The task asks for so many turns in one. Left to itself, the pass writes a short loop out in full.
const TURNS_IN_ONE: u32 = 4;
/// The passes that see through a disguise such as `k = 2; y = k * x`.
const SIMPLIFIERS: [&str; 2] = ["const-prop", "algebra"];

pub(crate) struct Solution {
    pub program: Program,
    /// What was changed.
    pub changes: Vec<Note>,
    /// What looks as if it could be changed, and why it cannot.
    pub near_misses: Vec<Note>,
    /// Whether the pass finds nothing more to do in it. One that copies code may always find more.
    pub is_finished: bool,
}

impl Solution {
    pub(crate) fn new(topic: &Topic, question: &Program) -> Result<Self, Fault> {
        let mut program = question.clone();
        let (near_misses, changes) = notes_of(topic, &mut program)?
            .into_iter()
            .partition(|note| note.held_back);
        let once = Self {
            program,
            changes,
            near_misses,
            is_finished: false,
        };
        if topic.answer != Answer::Pass || topic.name == UNROLL {
            return Ok(once);
        }
        let mut program = once.program.clone();
        let mut changes = once.changes.clone();
        for _ in 1..MOST_ROUNDS {
            let (near_misses, more): (_, Vec<Note>) = notes_of(topic, &mut program)?
                .into_iter()
                .partition(|note| note.held_back);
            if more.is_empty() {
                return Ok(Self {
                    program,
                    changes,
                    near_misses,
                    is_finished: true,
                });
            }
            changes.extend(more);
        }
        Ok(once)
    }

    /// The changes that the topic's pass would still make in an answer.
    pub(crate) fn left_in(&self, topic: &Topic, answer: &Program) -> Result<Vec<Note>, Fault> {
        let in_sight = Self::new(topic, answer)?.changes;
        // `t = g + 0` only hides a copy. But simplifying may bring new work to light, in the key as well.
        let mut hidden = left_when_simplified(topic, answer)?;
        let in_key = left_when_simplified(topic, &self.program)?;
        hidden.truncate(hidden.len().saturating_sub(in_key.len()));
        if hidden.len() > in_sight.len() {
            return Ok(hidden);
        }
        Ok(in_sight)
    }
}

fn left_when_simplified(topic: &Topic, program: &Program) -> Result<Vec<Note>, Fault> {
    let mut passes = SIMPLIFIERS.to_vec();
    passes.retain(|&pass| pass != topic.name);
    let mut program = program.clone();
    Plan::passes(&passes)?.run(&mut program, &mut Journal::default())?;
    Ok(Solution::new(topic, &program)?.changes)
}

/// Runs the topic's pass, or `-O2`, and gives its notes.
fn notes_of(topic: &Topic, program: &mut Program) -> Result<Vec<Note>, Fault> {
    let mut plan = match topic.answer {
        Answer::Pass => Plan::passes(&[topic.name])?,
        _ => Plan::level("2")?,
    };
    if topic.name == UNROLL {
        plan.unroll_factor = Some(TURNS_IN_ONE);
    }
    let mut notebook = Notebook(Vec::new());
    plan.run_observed(program, &mut Journal::default(), vec![&mut notebook])?;
    Ok(notebook.0)
}

struct Notebook(Vec<Note>);

impl Observer for Notebook {
    fn after_pass(&mut self, result: &PassResult, _: &mut Journal) -> Result<(), Fault> {
        self.0.extend_from_slice(result.notes);
        Ok(())
    }
}
