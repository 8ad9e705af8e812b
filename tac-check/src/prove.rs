//! The proof: no input makes the programs differ, and no run goes further than the formula follows it.
//!
//! This is bounded model checking. Both programs become one formula, with each loop unrolled for some rounds. Z3 is
//! asked whether a run can reach a *gap*, where the formula stops following it, and whether the programs can differ.
//! Two noes are a proof. If only a loop stands in the way, it is unrolled further.

use std::io;
use std::rc::Rc;
use std::time::Duration;

use tac_ir::Assumptions;

use crate::deadline::Deadline;
use crate::difference::Site;
use crate::effort::Resources;
use crate::formula::{
    Answer, Floats, Head, Integers, Model, Script, Term, Terms, Theory, Unknown, solve,
};
use crate::judge::{Judge, Witness};
use crate::model::inputs;
use crate::pair::{AFTER, BEFORE};
use crate::search::Search;
use crate::symbolic::{Bound, Encoding, Gap, encode};

/// The first turn that each theory gets. Each later one is four times as long.
const FIRST_TURN: Duration = Duration::from_millis(300);

/// Why there is no proof.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Obstacle {
    NotAsked,
    /// The check was given no leave to read the clock and start Z3.
    NoSystem,
    /// Z3 is missing, crashed or gave up. This says which.
    Solver(String),
    /// The time ran out while Z3 was at work.
    Timeout,
    /// The time ran out before there was a formula to give it.
    NoFormula,
    /// Some run goes where the formula does not follow. The programs agree on those that stay within these rounds.
    Gap(Gap, Option<u32>),
    /// The formula allows a difference that running does not show, and has these unknowns that a run does not.
    Unconfirmed {
        callees: bool,
        operators: Vec<&'static str>,
    },
    /// BEFORE traps, shows nothing, or breaks an assumption, whatever the input.
    Vacuous,
}

pub(crate) enum Proof {
    Proved,
    Refuted(Witness),
    None(Obstacle),
}

/// Whether a formula can hold, after all the theories have had their say.
enum Decision {
    Never,
    /// With an input that shows a difference, if one that the solver gave does.
    Sometimes(Option<Witness>),
    Undecided(Obstacle),
}

struct Prover<'a> {
    judge: &'a Judge<'a>,
    assume: Assumptions,
    resources: Resources<'a>,
    deadline: Deadline,
    search: &'a mut Search,
}

/// Takes the time that it spends off `time_left`, which all the proofs of one check share.
pub(crate) fn prove(
    judge: &Judge,
    assume: Assumptions,
    resources: Resources,
    time_left: &mut Duration,
    search: &mut Search,
) -> Proof {
    if resources.effort.timeout.is_zero() {
        return Proof::None(Obstacle::NotAsked);
    }
    let Some(system) = resources.system else {
        return Proof::None(Obstacle::NoSystem);
    };
    let deadline = Deadline::after(system, *time_left);
    let mut prover = Prover {
        judge,
        assume,
        resources,
        deadline,
        search,
    };
    let proof = prover.prove();
    *time_left = deadline.time_left();
    proof.unwrap_or_else(|error| {
        Proof::None(Obstacle::Solver(match error.kind() {
            io::ErrorKind::NotFound => "Z3 is not installed (as by apt-get install z3)".into(),
            _ => format!("Z3 cannot be started: {error}"),
        }))
    })
}

impl Prover<'_> {
    fn prove(&mut self) -> io::Result<Proof> {
        let most_rounds = self.resources.effort.rounds;
        let mut rounds = most_rounds.min(1);
        let mut proved_rounds = None;
        // What stands in the way if the time runs out before the next formula is made.
        let mut obstacle = Obstacle::NoFormula;
        loop {
            let Some(encoding) = self.encode(rounds) else {
                return Ok(Proof::None(obstacle));
            };
            let Some((gap, reaches_gap)) = self.first_gap(&encoding)? else {
                return self.prove_without_gaps(&encoding);
            };
            if let Decision::Sometimes(Some(witness)) = reaches_gap {
                return Ok(Proof::Refuted(witness));
            }

            // With a gap there will be no proof, so the look for a counterexample is short.
            let differs = self.decide(&encoding.terms, encoding.differs, self.short_limit())?;
            match differs {
                Decision::Sometimes(Some(witness)) => return Ok(Proof::Refuted(witness)),
                Decision::Never => proved_rounds = Some(rounds),
                _ => {}
            }
            obstacle = match (reaches_gap, differs) {
                // The gap is not to blame if Z3 failed, or has answered nothing at all.
                (Decision::Undecided(failure @ Obstacle::Solver(_)), _)
                | (_, Decision::Undecided(failure @ Obstacle::Solver(_))) => {
                    return Ok(Proof::None(failure));
                }
                (Decision::Undecided(timeout), Decision::Undecided(_))
                    if proved_rounds.is_none() =>
                {
                    timeout
                }
                _ => Obstacle::Gap(gap, proved_rounds),
            };
            if !gap.depends_on_rounds() || rounds >= most_rounds {
                return Ok(Proof::None(obstacle));
            }
            rounds = most_rounds.min(rounds.saturating_mul(4));
        }
    }

    /// The formula follows every run to its end, so what holds of it holds of the programs.
    fn prove_without_gaps(&mut self, encoding: &Encoding) -> io::Result<Proof> {
        let terms = &encoding.terms;
        match self.decide(terms, encoding.differs, self.resources.effort.timeout)? {
            Decision::Never => {}
            Decision::Sometimes(Some(witness)) => return Ok(Proof::Refuted(witness)),
            Decision::Sometimes(None) => {
                return Ok(Proof::None(unconfirmed(terms, encoding.differs)));
            }
            Decision::Undecided(obstacle) => return Ok(Proof::None(obstacle)),
        }
        // A BEFORE that always traps, such as `x = 1 / 0`, differs from no program. Some input has to count.
        if self.search.allowed_agreements > 0 {
            return Ok(Proof::Proved);
        }
        Ok(
            match self.decide(terms, encoding.ends_normally, self.short_limit())? {
                Decision::Sometimes(_) => Proof::Proved,
                Decision::Never => Proof::None(Obstacle::Vacuous),
                Decision::Undecided(obstacle) => Proof::None(obstacle),
            },
        )
    }

    fn encode(&self, rounds: u32) -> Option<Encoding> {
        self.resources.announce(&format!(
            "following the paths, and each loop for {rounds} rounds"
        ));
        // A loop that the input does not decide is followed to its end, if the runs so far say that it has one.
        let steps = self.search.longest_run().min(500_000);
        let bound = Bound {
            rounds,
            work: 2_000_000 + 100 * steps,
            watches_overflow: self.assume.no_overflow,
        };
        encode(self.judge.pair, bound, self.deadline)
    }

    /// The time for any question but the main one.
    fn short_limit(&self) -> Duration {
        self.resources.effort.timeout / 8
    }

    /// The first gap that cannot be ruled out. A run that comes to it is worth trying too.
    fn first_gap(&mut self, encoding: &Encoding) -> io::Result<Option<(Gap, Decision)>> {
        for &(gap, reached) in &encoding.gaps {
            match self.decide(&encoding.terms, reached, self.short_limit())? {
                Decision::Never => {}
                decision => return Ok(Some((gap, decision))),
            }
        }
        Ok(None)
    }

    /// Gives the theories their turns, until one rules the formula out or finds a difference.
    fn decide(&mut self, terms: &Terms, formula: Term, limit: Duration) -> io::Result<Decision> {
        if terms.is_false(formula) {
            return Ok(Decision::Never);
        }
        let deadline = self.deadline.within(limit);
        let mut scripts = Vec::new();
        // The exact script, unless real numbers are what is meant.
        let mut exact = None;
        for theory in theories(self.assume.fast_math) {
            if self.deadline.has_passed() {
                return Ok(Decision::Undecided(Obstacle::Timeout));
            }
            let script = Rc::new(Script::new(terms, formula, theory));
            if theory == Theory::EXACT {
                exact = Some(script.clone());
            }
            if !scripts.contains(&script) {
                scripts.push(script);
            }
        }
        let mut turn = FIRST_TURN;
        let mut failure = None;
        while !scripts.is_empty() {
            let is_last = scripts.len() == 1;
            for script in std::mem::take(&mut scripts) {
                let left = deadline.time_left();
                if left.is_zero() {
                    return Ok(Decision::Undecided(Obstacle::Timeout));
                }
                self.resources.announce(&format!(
                    "asking Z3, for at most {} s more",
                    left.as_secs() + 1
                ));
                let end_of_turn = if is_last {
                    deadline
                } else {
                    deadline.within(turn)
                };
                match solve(terms, &script, end_of_turn)? {
                    Answer::Never => return Ok(Decision::Never),
                    Answer::OutOfTime => scripts.push(script),
                    // Another theory may still do, but this one would only fail again.
                    Answer::Failed(what) => failure = Some(Obstacle::Solver(what)),
                    Answer::Sometimes(model) => {
                        let witness = self.confirm(terms, &model);
                        // What an inexact theory finds may not be real, so the others go on.
                        if witness.is_some() || Some(script) == exact {
                            return Ok(Decision::Sometimes(witness));
                        }
                    }
                }
            }
            turn = turn.saturating_mul(4);
        }
        Ok(failure.map_or(Decision::Sometimes(None), Decision::Undecided))
    }

    /// Runs the programs on what a model describes.
    fn confirm(&mut self, terms: &Terms, model: &Model) -> Option<Witness> {
        let inputs = inputs(self.judge.pair, terms, model);
        let max_steps = self.resources.effort.max_steps;
        let mut steps = max_steps.min(1_000_000);
        let mut trial = self.judge.trial(&inputs, steps, self.assume);
        if trial.difference.is_none() && self.search.verdict_waits_for(&trial) {
            steps = max_steps;
            trial = self.judge.trial(&inputs, steps, self.assume);
            if trial.straggler == Some(AFTER) {
                self.search.stragglers[AFTER] = Some(inputs.clone());
            }
        }
        let difference = trial.difference?;
        // That BEFORE never ends tells against AFTER only if BEFORE ends on some other input.
        if difference.site == Site::Endless(BEFORE) && !self.search.has_compared() {
            return None;
        }
        Some(Witness { inputs, steps })
    }
}

/// The quickest first. Those that the formula does not tell apart are asked once.
fn theories(fast_math: bool) -> Vec<Theory> {
    use Floats::{Ieee, Opaque, Reals};
    use Integers::{Bits, LinearBits, Numbers};
    let mut theories = vec![
        Theory(LinearBits, Opaque),
        Theory(Numbers, Opaque),
        Theory(Bits, Opaque),
    ];
    if fast_math {
        theories.extend([Theory(Numbers, Reals), Theory(Bits, Reals)]);
    } else {
        theories.extend([Theory(Bits, Ieee), Theory(LinearBits, Ieee)]);
    }
    theories
}

/// Why Z3 may see a difference that no run shows.
fn unconfirmed(terms: &Terms, formula: Term) -> Obstacle {
    let mut callees = false;
    let mut operators = Vec::new();
    for part in terms.parts(formula) {
        match terms.node(part).head {
            Head::Unknown(
                Unknown::Returned(_) | Unknown::Left(_) | Unknown::AnySubscript(_),
                _,
            ) => callees = true,
            Head::Unknown(Unknown::Operator(op), _) if !operators.contains(&op.symbol()) => {
                operators.push(op.symbol())
            }
            _ => {}
        }
    }
    Obstacle::Unconfirmed { callees, operators }
}
