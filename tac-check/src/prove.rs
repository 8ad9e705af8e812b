//! The proof: no input makes the programs differ, and no run goes further than the formula follows it.

use std::io;
use std::rc::Rc;
use std::time::{Duration, Instant};

use tac_ir::Assumptions;

use crate::difference::Site;
use crate::formula::{
    Answer, Floats, Head, Integers, Model, Script, Term, Terms, Theory, Unknown, solve,
};
use crate::judge::Judge;
use crate::model::inputs;
use crate::search::{Search, Witness};
use crate::symbolic::{Bound, Encoding, Gap, encode};
use crate::{Effort, Progress};

/// The first turn that each theory gets. Each later one is four times as long.
const FIRST_TURN: Duration = Duration::from_millis(300);

/// Why there is no proof.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Obstacle {
    NotAsked,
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

enum Decision {
    Never,
    /// With an input that shows a difference, if one that the solver gave does.
    Sometimes(Option<Witness>),
    Undecided(Obstacle),
}

struct Prover<'a> {
    judge: &'a Judge<'a>,
    assume: Assumptions,
    effort: &'a Effort,
    deadline: Instant,
    progress: &'a mut Progress,
    search: &'a mut Search,
}

/// Takes the time that it spends off `time_left`, which all the proofs of one check share.
pub(crate) fn prove(
    judge: &Judge,
    assume: Assumptions,
    effort: &Effort,
    time_left: &mut Duration,
    search: &mut Search,
    progress: &mut Progress,
) -> Proof {
    if effort.timeout.is_zero() {
        return Proof::None(Obstacle::NotAsked);
    }
    let deadline = Instant::now() + *time_left;
    let proof = Prover {
        judge,
        assume,
        effort,
        deadline,
        progress,
        search,
    }
    .prove();
    *time_left = deadline.saturating_duration_since(Instant::now());
    proof.unwrap_or_else(|error| {
        Proof::None(Obstacle::Solver(match error.kind() {
            io::ErrorKind::NotFound => "Z3 is not installed (as by apt-get install z3)".into(),
            _ => format!("Z3 cannot be started: {error}"),
        }))
    })
}

impl Prover<'_> {
    fn prove(&mut self) -> io::Result<Proof> {
        // A loop that the input does not decide is followed to its end, if the runs so far say that it has one.
        let steps = self
            .search
            .steps
            .iter()
            .flatten()
            .max()
            .map_or(0, |&steps| steps.min(500_000));
        let (work, watches_overflow) = (2_000_000 + 100 * steps, self.assume.no_overflow);
        let (most, share) = (self.effort.rounds, self.effort.timeout / 8);
        let (mut rounds, mut clean) = (most.min(1), None);
        // What stands in the way if the time runs out before the next formula is made.
        let mut so_far = Obstacle::NoFormula;
        loop {
            self.progress.show(format_args!(
                "following the paths, and each loop for {rounds} rounds"
            ));
            let bound = Bound {
                rounds,
                work,
                watches_overflow,
            };
            let Some(encoding) = encode(self.judge.pair, bound, self.deadline) else {
                return Ok(Proof::None(so_far));
            };
            let (gap, doubt) = match self.first_gap(&encoding, share)? {
                Some((_, Decision::Sometimes(Some(witness)))) => {
                    return Ok(Proof::Refuted(witness));
                }
                Some((gap, Decision::Undecided(obstacle))) => (Some(gap), Some(obstacle)),
                Some((gap, _)) => (Some(gap), None),
                None => (None, None),
            };
            // Where there is a gap there will be no proof, so the look for a counterexample is short.
            let limit = if gap.is_some() {
                share
            } else {
                self.effort.timeout
            };
            let decision = self.decide(&encoding.terms, encoding.differs, limit)?;
            let agree = matches!(decision, Decision::Never);
            clean = if agree { Some(rounds) } else { clean };
            // A gap is not to blame if Z3 failed, or has answered nothing at all.
            let fault = match (&decision, doubt) {
                (_, Some(failure @ Obstacle::Solver(_))) => Some(failure),
                (Decision::Undecided(failure @ Obstacle::Solver(_)), _) => Some(failure.clone()),
                (Decision::Undecided(_), Some(timeout)) => Some(timeout),
                _ => None,
            };
            let obstacle = match (decision, gap) {
                (Decision::Sometimes(Some(witness)), _) => return Ok(Proof::Refuted(witness)),
                (_, Some(gap)) => {
                    let has_failed = matches!(fault, Some(Obstacle::Solver(_)));
                    so_far = fault
                        .filter(|_| has_failed || clean.is_none())
                        .unwrap_or(Obstacle::Gap(gap, clean));
                    if matches!(gap, Gap::Loop | Gap::Recursion) && rounds < most && !has_failed {
                        rounds = most.min(rounds.saturating_mul(4));
                        continue;
                    }
                    so_far
                }
                (Decision::Undecided(obstacle), _) => obstacle,
                (Decision::Sometimes(None), _) => unconfirmed(&encoding.terms, encoding.differs),
                (Decision::Never, _) if self.search.allowed_agreements > 0 => {
                    return Ok(Proof::Proved);
                }
                (Decision::Never, _) => {
                    match self.decide(&encoding.terms, encoding.ends_normally, share)? {
                        Decision::Never => Obstacle::Vacuous,
                        Decision::Undecided(obstacle) => obstacle,
                        Decision::Sometimes(_) => return Ok(Proof::Proved),
                    }
                }
            };
            return Ok(Proof::None(obstacle));
        }
    }

    /// The first gap that cannot be ruled out. A run that comes to it is worth trying too.
    fn first_gap(
        &mut self,
        encoding: &Encoding,
        limit: Duration,
    ) -> io::Result<Option<(Gap, Decision)>> {
        for &(gap, reached) in &encoding.gaps {
            match self.decide(&encoding.terms, reached, limit)? {
                Decision::Never => {}
                decision => return Ok(Some((gap, decision))),
            }
        }
        Ok(None)
    }

    /// Gives the theories their turns, until one rules the formula out or finds a difference.
    fn decide(&mut self, terms: &Terms, formula: Term, limit: Duration) -> io::Result<Decision> {
        if terms.as_bool(formula) == Some(false) {
            return Ok(Decision::Never);
        }
        let (deadline, mut turn) = (self.deadline.min(Instant::now() + limit), FIRST_TURN);
        let mut scripts = Vec::new();
        // The exact script, unless real numbers are what is meant.
        let mut exact = None;
        for theory in theories(self.assume.fast_math) {
            if Instant::now() >= self.deadline {
                return Ok(Decision::Undecided(Obstacle::Timeout));
            }
            let script = Rc::new(Script::new(terms, formula, theory));
            if theory == Theory(Integers::Bits, Floats::Ieee) {
                exact = Some(script.clone());
            }
            if !scripts.contains(&script) {
                scripts.push(script);
            }
        }
        let mut failure = None;
        while !scripts.is_empty() {
            let is_last = scripts.len() == 1;
            for script in std::mem::take(&mut scripts) {
                let left = deadline.saturating_duration_since(Instant::now());
                if left.is_zero() {
                    return Ok(Decision::Undecided(Obstacle::Timeout));
                }
                self.progress.show(format_args!(
                    "asking Z3, for at most {} s more",
                    left.as_secs() + 1
                ));
                match solve(terms, &script, if is_last { left } else { turn.min(left) })? {
                    Answer::Never => return Ok(Decision::Never),
                    Answer::OutOfTime => scripts.push(script),
                    // Another theory may still do, but this one would only fail again.
                    Answer::Failed(what) => failure = Some(Obstacle::Solver(what)),
                    Answer::Sometimes(model) => {
                        let witness = self.confirm(terms, &model);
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
        let (inputs, mut steps) = (
            inputs(self.judge.pair, terms, model),
            self.effort.max_steps.min(1_000_000),
        );
        let mut trial = self.judge.trial(&inputs, steps, self.assume);
        if trial.difference.is_none()
            && trial.straggler == Some(1)
            && self.search.stragglers[1].is_none()
        {
            steps = self.effort.max_steps;
            trial = self.judge.trial(&inputs, steps, self.assume);
            self.search.stragglers[1] = (trial.straggler == Some(1)).then(|| inputs.clone());
        }
        let counts = trial.difference?.site != Site::Endless(0) || self.search.has_compared();
        counts.then_some(Witness { inputs, steps })
    }
}

/// The quickest first. Those that the formula does not tell apart are asked once.
fn theories(fast_math: bool) -> Vec<Theory> {
    use Floats::{Ieee, Opaque, Reals};
    use Integers::{Bits, LinearBits, Numbers};
    let floats = if fast_math {
        [Theory(Numbers, Reals), Theory(Bits, Reals)]
    } else {
        [Theory(Bits, Ieee), Theory(LinearBits, Ieee)]
    };
    [
        Theory(LinearBits, Opaque),
        Theory(Numbers, Opaque),
        Theory(Bits, Opaque),
    ]
    .into_iter()
    .chain(floats)
    .collect()
}

fn unconfirmed(terms: &Terms, formula: Term) -> Obstacle {
    let (mut callees, mut operators) = (false, Vec::new());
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
