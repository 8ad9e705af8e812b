//! Marks an optimized listing: on whether it is right, on whether the task is done, and on its steps.

use std::time::Duration;

use tac_check::{Effort, Question, Report, Verdict};
use tac_command::System;
use tac_ir::{Fault, Program};

use super::inputs;
use super::report::{Marked, percent};
use crate::exercise::Exercise;
use crate::solution::Solution;
use crate::topics::{Answer, Measure};

/// Of the mark for doing a pass's work, this share depends on the steps.
const SHARE_OF_STEPS: f64 = 0.3;
/// Without inputs of the exercise's own, steps are counted on so many.
const INPUTS_CHOSEN: usize = 3;
/// So many of the changes that are left are named.
const MOST_NAMED: usize = 2;
/// An answer may have so many times the statements of the exercise, and a few more.
const MOST_GROWTH: usize = 50;

pub(super) struct ListingKey {
    pub exercise: Exercise,
    solution: Solution,
    question: Question,
    effort: Effort,
    system: System,
    /// The steps of the exercise and of its key, on all the inputs together.
    pub steps: [u64; 2],
}

fn size(program: &Program) -> usize {
    program.procs.iter().map(|proc| proc.code.len()).sum()
}

impl ListingKey {
    /// It fails if no answer could be marked.
    pub(super) fn new(
        mut exercise: Exercise,
        effort: Effort,
        system: System,
    ) -> Result<Self, Fault> {
        let solution = Solution::new(exercise.topic, &exercise.program)?;
        let quick = Effort {
            inputs: 20,
            timeout: Duration::ZERO,
            ..effort.clone()
        };
        let compare = |tries: &[String]| {
            let question = Question::new(&exercise.conditions, tries, tac_parse::parse)?;
            let report = tac_check::ask(
                [&exercise.program, &solution.program],
                &question,
                &quick,
                None,
            )?;
            Ok::<_, Fault>((question, report))
        };
        let mut tries = exercise.tries.clone();
        if tries.is_empty() {
            let candidates = inputs::candidates(&exercise.program);
            let steps = compare(&candidates)?.1.steps_on_own_inputs();
            let usable = candidates
                .into_iter()
                .zip(steps)
                .filter(|(_, steps)| steps.is_some());
            tries = usable.map(|(input, _)| input).take(INPUTS_CHOSEN).collect();
        }
        let (question, report) = compare(&tries)?;
        if report.verdict() == Verdict::NoVerdict {
            return Err(Fault::Input(format!(
                "no answer could be checked: {}",
                report.summary()
            )));
        }
        let Some(steps) = total_steps(&report) else {
            return Err(Fault::Input("steps need inputs that meet its conditions, and on which it ends: give them as `// try: n=10`".into()));
        };
        if exercise.topic.answer == Answer::Pass && solution.changes.is_empty() {
            return Err(Fault::Input(format!(
                "the pass {} finds nothing to do in it",
                exercise.topic.name
            )));
        }
        exercise.tries = tries;
        Ok(Self {
            exercise,
            solution,
            question,
            effort,
            system,
            steps,
        })
    }

    pub(super) fn mark(&self, text: &str) -> Marked {
        match self.check(text) {
            Ok(checked) => self.mark_right_answer(checked),
            Err(marked) => marked,
        }
    }

    /// The answer and its steps if it is right, and else the row that says what is wrong.
    pub(super) fn check(&self, text: &str) -> Result<Checked, Marked> {
        let first_line = |fault: Fault| {
            fault
                .to_string()
                .lines()
                .next()
                .unwrap_or_default()
                .to_string()
        };
        let given = &self.exercise.program;
        let settings = tac_parse::Settings {
            integer: Some(given.header.integer).filter(|ty| ty.is_narrow()),
            ..Default::default()
        };
        let code = code_in(text, &self.exercise.listing);
        let mut program = tac_parse::parse_with(code, &settings)
            .map_err(|fault| Marked::zero("unreadable", &first_line(fault)))?;
        let most = MOST_GROWTH * (size(given) + 20);
        if size(&program) > most {
            return Err(Marked::zero(
                "too large",
                &format!(
                    "It has {} statements, and the limit is {most}.",
                    size(&program)
                ),
            ));
        }
        let report = tac_check::ask(
            [given, &program],
            &self.question,
            &self.effort,
            Some(self.system),
        );
        let report = report
            .map_err(|fault| Marked::zero("unreadable", &in_our_words(&first_line(fault))))?;
        let summary = in_our_words(report.summary());
        let steps = match (report.verdict(), total_steps(&report)) {
            (Verdict::Proved | Verdict::NoDifferenceFound, Some([_, steps]))
                if !report.after_runs_on() =>
            {
                steps
            }
            (Verdict::Different, _) => {
                let mut marked = Marked::zero(
                    if report.after_runs_on() {
                        "endless"
                    } else {
                        "wrong"
                    },
                    &format!("It is wrong: {summary}."),
                );
                if let Some([input, before, after]) = report.counterexample() {
                    marked.feedback.push(in_our_words(&format!(
                        "Input: {input}. Exercise: {before}. Answer: {after}."
                    )));
                }
                return Err(marked);
            }
            (Verdict::NoVerdict, _) if !report.after_runs_on() => {
                return Err(Marked::zero(
                    "no verdict",
                    &format!("It could not be checked: {summary}."),
                ));
            }
            _ => {
                let limit = self.effort.max_steps;
                return Err(Marked::zero(
                    "endless",
                    &format!(
                        "It was still running after {limit} steps, on an input on which the exercise ends."
                    ),
                ));
            }
        };
        // What the pass may still do is decided by the exercise's assumptions, and not by the answer's.
        program.header.assume = given.header.assume;
        program.header.live_out.clone_from(&given.header.live_out);
        Ok(Checked {
            program,
            steps,
            is_proved: report.verdict() == Verdict::Proved,
        })
    }

    /// How much of the key's gain an answer has. Where the key gains nothing, it is enough not to lose.
    pub(super) fn share_of_gain(&self, steps: u64) -> f64 {
        let [given, key] = self.steps.map(|steps| steps as f64);
        match steps as f64 {
            steps if steps <= key => 1.0,
            steps if key < given => ((given - steps) / (given - key)).max(0.0),
            steps => key / steps,
        }
    }

    fn mark_right_answer(&self, answer: Checked) -> Marked {
        let [given, key] = self.steps;
        let mut feedback = vec![String::from(if answer.is_proved {
            "It is proved right."
        } else {
            "It is right on every input that was tried."
        })];
        let gain = self.share_of_gain(answer.steps);
        let mut share = gain;
        let mut done = None;
        let measure = self.exercise.topic.measure();
        if self.solution.is_finished && measure != Measure::Steps {
            let all = self.solution.changes.len();
            let left = self.solution.left_in(self.exercise.topic, &answer.program);
            let left = left.unwrap_or_else(|_| self.solution.changes.clone());
            let made = all.saturating_sub(left.len());
            share = made as f64 / all as f64;
            if measure == Measure::Both {
                share *= 1.0 - SHARE_OF_STEPS + SHARE_OF_STEPS * gain;
            }
            done = Some([made, all]);
            feedback.extend(
                left.iter()
                    .take(MOST_NAMED)
                    .map(|note| format!("Still to do, at {note}.")),
            );
        } else if key >= given && self.is_unchanged(&answer.program) {
            share = 0.0;
        }
        feedback.push(format!(
            "It takes {} steps. The exercise takes {given}, and the key {key}.",
            answer.steps
        ));
        let mark = percent(share);
        let result = match mark {
            0 => "not done",
            100 => "right",
            _ => "partly done",
        };
        Marked {
            mark,
            result,
            done,
            steps: Some(answer.steps),
            feedback,
            ..Marked::zero("", "")
        }
    }

    /// Where the key saves no step, only the operations can show that an answer has done something.
    fn is_unchanged(&self, answer: &Program) -> bool {
        let operations = |program: &Program| -> Vec<_> {
            program
                .procs
                .iter()
                .flat_map(|proc| &proc.code)
                .map(|stmt| stmt.op)
                .collect()
        };
        let given = operations(&self.exercise.program);
        operations(answer) == given && operations(&self.solution.program) != given
    }
}

/// An answer that is right.
pub(super) struct Checked {
    program: Program,
    pub steps: u64,
    is_proved: bool,
}

/// The steps of both programs on all the inputs, if both ended on each.
fn total_steps(report: &Report) -> Option<[u64; 2]> {
    let each: Option<Vec<[u64; 2]>> = report.steps_on_own_inputs().into_iter().collect();
    each?
        .into_iter()
        .reduce(|[given, own], [more_given, more_own]| [given + more_given, own + more_own])
}

fn in_our_words(text: &str) -> String {
    text.replace("BEFORE", "the exercise")
        .replace("AFTER", "the answer")
}

/// An answer in Markdown has its listing in a fenced block: the first that is not the question's.
fn code_in<'a>(text: &'a str, question: &str) -> &'a str {
    let mut fences = text
        .match_indices("```")
        .map(|(at, _)| at)
        .filter(|&at| at == 0 || text[..at].ends_with('\n'));
    let mut code = text;
    while let (Some(start), Some(end)) = (fences.next(), fences.next()) {
        code = text[start..end]
            .split_once('\n')
            .map_or("", |(_, code)| code);
        if !code.split_whitespace().eq(question.split_whitespace()) {
            break;
        }
    }
    code
}
