//! Compares two runs in all that is observable: the output, what missing code sees, how they end, and the live names.

use std::collections::BTreeSet;
use std::fmt;

use tac_ir::Kind;
use tac_run::{Datum, End, Limit, Outcome, Place, Sight};

use crate::pair::{AFTER, BEFORE, Pair};
use crate::words::count_of;

/// Where two runs part.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Site {
    /// In this line of the output, counted from 1.
    Line(usize),
    /// AFTER has a trap that BEFORE does not.
    Trap,
    /// In the label that they leave by, or the value that they return.
    Exit,
    Final(Place),
    /// In what this run of missing code, such as `update#1`, can read, or in whether it runs.
    Call(String),
    /// The program of this index comes back to the same state, where the other goes on.
    Endless(usize),
    /// AFTER's procedure reads only this many values, and leaves its caller one that BEFORE's reads.
    Input(usize),
}

impl Site {
    /// What the JSON report calls it.
    pub(crate) fn kind(&self) -> &'static str {
        match self {
            Self::Line(_) => "output",
            Self::Trap => "trap",
            Self::Exit => "exit",
            Self::Final(_) => "state",
            Self::Call(_) => "call",
            Self::Endless(_) => "endless",
            Self::Input(_) => "input",
        }
    }
}

impl fmt::Display for Site {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Line(line) => write!(f, "line {line} of the output differs"),
            Self::Trap => f.write_str("AFTER traps where BEFORE does not"),
            Self::Exit => f.write_str("the programs end in different ways"),
            Self::Final(place) => write!(f, "the final value of {place} differs"),
            Self::Call(call) => write!(
                f,
                "the programs differ at {call}, which is not in the listing"
            ),
            Self::Endless(BEFORE) => {
                f.write_str("BEFORE never ends, on an input where AFTER goes on")
            }
            Self::Endless(_) => f.write_str("AFTER never ends: it comes back to the same state"),
            Self::Input(_) => {
                f.write_str("AFTER reads less of the input, so its caller reads other values")
            }
        }
    }
}

/// Whether two results count as the same, given as they are printed.
pub(crate) type Alike = fn(&str, &str) -> bool;

/// The first thing that tells two runs apart.
#[derive(Clone, Debug)]
pub(crate) struct Difference {
    pub site: Site,
    /// What each program has there.
    pub results: [String; 2],
}

impl Difference {
    /// A run that was stopped at a limit might have gone on to anything, and AFTER may do anything once BEFORE
    /// has trapped. What they had printed by then still counts.
    pub(crate) fn between(pair: &Pair, outcomes: &[Outcome; 2], alike: Alike) -> Option<Self> {
        Self::in_output(outcomes, alike)
            .or_else(|| Self::in_calls(outcomes, alike))
            .or_else(|| Self::at_the_end(pair, outcomes, alike))
    }

    fn in_output(outcomes: &[Outcome; 2], alike: Alike) -> Option<Self> {
        let [before, after] = outcomes;
        if before.output == after.output {
            return None;
        }
        let mut before_lines = before.output.split_inclusive('\n');
        let mut after_lines = after.output.split_inclusive('\n');
        for number in 1.. {
            let lines = [before_lines.next(), after_lines.next()];
            let site = match lines {
                [None, None] => break,
                [Some(a), Some(b)] if are_alike_lines(a, b, alike) => continue,
                // A run may stop in the middle of a line.
                [Some(a), Some(b)] if a.starts_with(b) => {
                    stops_short(outcomes, AFTER, Site::Line(number))?
                }
                [Some(a), Some(b)] if b.starts_with(a) => {
                    stops_short(outcomes, BEFORE, Site::Line(number))?
                }
                [Some(_), Some(_)] => Site::Line(number),
                [Some(_), None] => stops_short(outcomes, AFTER, Site::Line(number))?,
                [None, Some(_)] => stops_short(outcomes, BEFORE, Site::Line(number))?,
            };
            let results = [BEFORE, AFTER].map(|side| match lines[side] {
                Some(line) => match line.strip_suffix('\n') {
                    Some(line) => format!("prints {line}"),
                    None => format!(
                        "prints {line} with no end of line, and {}",
                        ending(&outcomes[side].end)
                    ),
                },
                None => ending(&outcomes[side].end),
            });
            return Some(Self { site, results });
        }
        None
    }

    /// Missing code may read all that it can reach, so that has to be the same each time that it runs.
    fn in_calls(outcomes: &[Outcome; 2], alike: Alike) -> Option<Self> {
        for index in 0.. {
            let sights = outcomes.each_ref().map(|outcome| outcome.sights.get(index));
            let site = match sights {
                [None, None] => break,
                [Some(one), Some(other)]
                    if one.callee == other.callee
                        && (one.line, one.column) == (other.line, other.column) =>
                {
                    match Self::in_sight(one, other, alike) {
                        Some(difference) => return Some(difference),
                        None => continue,
                    }
                }
                [Some(one), Some(_)] => Site::Call(call(one)),
                [Some(only), None] => stops_short(outcomes, AFTER, Site::Call(call(only)))?,
                [None, Some(only)] => stops_short(outcomes, BEFORE, Site::Call(call(only)))?,
            };
            let results = [BEFORE, AFTER].map(|side| match sights[side] {
                Some(sight) => format!(
                    "runs {} before line {} of the output",
                    call(sight),
                    sight.line + 1
                ),
                None => ending(&outcomes[side].end),
            });
            return Some(Self { site, results });
        }
        None
    }

    /// Compares what one run of missing code can see in each program.
    fn in_sight(one: &Sight, other: &Sight, alike: Alike) -> Option<Self> {
        let mut differences = one.differences(other).into_iter();
        let (place, values) =
            differences.find(|(_, [a, b])| !alike(&a.to_string(), &b.to_string()))?;
        Some(Self {
            site: Site::Call(call(one)),
            results: values.map(|value| format!("{} sees {place} = {value}", call(one))),
        })
    }

    fn at_the_end(pair: &Pair, outcomes: &[Outcome; 2], alike: Alike) -> Option<Self> {
        let [before, after] = outcomes;
        let site = match (&before.end, &after.end) {
            (End::Stopped(Limit::Endless, _), end) if end.is_normal() => Site::Endless(BEFORE),
            (end, _) if !end.is_normal() => return None,
            (_, end) if !end.is_normal() => stops_short(outcomes, AFTER, Site::Exit)?,
            (one, other) if !alike(&ending(one), &ending(other)) => Site::Exit,
            _ => {
                return Self::in_state(pair, outcomes, alike)
                    .or_else(|| Self::in_input(pair, outcomes));
            }
        };
        Some(Self {
            site,
            results: [before, after].map(|outcome| ending(&outcome.end)),
        })
    }

    /// A caller goes on reading where its callee has stopped. An AFTER that reads more shows as a trap.
    fn in_input(pair: &Pair, outcomes: &[Outcome; 2]) -> Option<Self> {
        let counts = outcomes.each_ref().map(|outcome| outcome.values_read);
        let has_result = pair.programs[BEFORE].main()?.result.is_some();
        let has_halted = has_result && outcomes[BEFORE].end == End::Finished;
        if !pair.compares_reading() || has_halted || counts[BEFORE] <= counts[AFTER] {
            return None;
        }
        Some(Self {
            site: Site::Input(counts[AFTER]),
            results: counts.map(|count| format!("reads {}", count_of(count as u64, "value"))),
        })
    }

    fn in_state(pair: &Pair, outcomes: &[Outcome; 2], alike: Alike) -> Option<Self> {
        if outcomes[BEFORE].state == outcomes[AFTER].state {
            return None;
        }
        let places: BTreeSet<_> = outcomes
            .iter()
            .flat_map(|outcome| outcome.state.keys())
            .collect();
        for place in places {
            let values = [BEFORE, AFTER].map(|side| final_value(pair, outcomes, side, place));
            let [before, after] = &values;
            // An address of something that no longer exists is of no use to anyone, so AFTER may leave anything there.
            if before == after || before.dangles() || alike(&before.to_string(), &after.to_string())
            {
                continue;
            }
            return Some(Self {
                site: Site::Final(place.clone()),
                results: values.map(|value| format!("{place} = {value}")),
            });
        }
        None
    }
}

fn are_alike_lines(one: &str, other: &str, alike: Alike) -> bool {
    match [one, other].map(|line| line.strip_suffix('\n')) {
        [Some(one), Some(other)] => alike(one, other),
        [None, None] => alike(one, other),
        _ => false,
    }
}

/// What it shows that one program does less than the other. If it came to its own end, they differ at `site`.
fn stops_short(outcomes: &[Outcome; 2], side: usize, site: Site) -> Option<Site> {
    match outcomes[side].end {
        End::Stopped(Limit::Endless, _) => Some(Site::Endless(side)),
        End::Stopped(..) => None,
        End::Trapped(_) if side == AFTER => Some(Site::Trap),
        // AFTER may go on where BEFORE traps: it may have lost a dead division.
        End::Trapped(_) => None,
        _ => Some(site),
    }
}

pub(crate) fn ending(end: &End) -> String {
    match end {
        End::Finished => "ends".into(),
        End::Returned(value) => format!("returns {value}"),
        End::Left(label) => format!("leaves by goto {label}"),
        End::Trapped(message) => format!("traps: {message}"),
        End::Stopped(Limit::Endless, message) => format!("never ends: {message}"),
        End::Stopped(_, message) => message.clone(),
    }
}

/// A cell that was neither set nor written holds zero.
fn final_value(pair: &Pair, outcomes: &[Outcome; 2], side: usize, place: &Place) -> Datum {
    if let Some(value) = outcomes[side].state.get(place) {
        return value.clone();
    }
    let global = pair.globals.get(&place.name);
    match global.and_then(|global| global.info[side].as_ref()) {
        Some(info) if info.ty.is_float() && info.kind != Kind::Register => Datum::Float(0.0),
        _ => Datum::Int(0),
    }
}

/// Such as `update#1`, for the first run of `update`.
fn call(sight: &Sight) -> String {
    format!("{}#{}", sight.callee, sight.run)
}
