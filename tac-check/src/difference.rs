//! Compares two runs in all that is observable.

use std::collections::BTreeMap;
use std::fmt;

use tac_ir::Kind;
use tac_run::{Datum, End, Limit, Outcome, Place, Sight};

use crate::pair::Pair;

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
            Self::Endless(0) => f.write_str("BEFORE never ends, on an input where AFTER goes on"),
            Self::Endless(_) => f.write_str("AFTER never ends: it comes back to the same state"),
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
    /// A run that was stopped at a limit might have gone on to anything, and so might the successor of one that
    /// trapped. What they had printed by then still counts.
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
        let (mut one, mut other) = (before.output.lines(), after.output.lines());
        for line in 1.. {
            let lines = [one.next(), other.next()];
            let site = match lines {
                [None, None] => break,
                [Some(a), Some(b)] if alike(a, b) => continue,
                [Some(_), Some(_)] => Site::Line(line),
                [first, _] => {
                    stops_short(outcomes, usize::from(first.is_some()), Site::Line(line))?
                }
            };
            let shown = |side: usize| {
                lines[side].map_or_else(
                    || ending(&outcomes[side].end),
                    |line| format!("prints {line}"),
                )
            };
            return Some(Self {
                site,
                results: [0, 1].map(shown),
            });
        }
        None
    }

    /// Missing code may read all that it can reach, so that has to be the same each time that it runs.
    fn in_calls(outcomes: &[Outcome; 2], alike: Alike) -> Option<Self> {
        let call = |sight: &Sight| format!("{}#{}", sight.callee, sight.run);
        for index in 0.. {
            let sights = outcomes.each_ref().map(|outcome| outcome.sights.get(index));
            let site = match sights {
                [None, None] => break,
                [Some(one), Some(other)]
                    if (&one.callee, one.line) == (&other.callee, other.line) =>
                {
                    let mut differences = one.differences(other).into_iter();
                    let Some((place, values)) =
                        differences.find(|(_, [a, b])| !alike(&a.to_string(), &b.to_string()))
                    else {
                        continue;
                    };
                    let results =
                        values.map(|value| format!("{} sees {place} = {value}", call(one)));
                    return Some(Self {
                        site: Site::Call(call(one)),
                        results,
                    });
                }
                [Some(one), Some(_)] => Site::Call(call(one)),
                [Some(only), None] => stops_short(outcomes, 1, Site::Call(call(only)))?,
                [None, Some(only)] => stops_short(outcomes, 0, Site::Call(call(only)))?,
            };
            let shown = |side: usize| match sights[side] {
                Some(sight) => format!(
                    "runs {} before line {} of the output",
                    call(sight),
                    sight.line + 1
                ),
                None => ending(&outcomes[side].end),
            };
            return Some(Self {
                site,
                results: [0, 1].map(shown),
            });
        }
        None
    }

    fn at_the_end(pair: &Pair, outcomes: &[Outcome; 2], alike: Alike) -> Option<Self> {
        let [before, after] = outcomes;
        let site = match (&before.end, &after.end) {
            (End::Stopped(Limit::Endless, _), end) if end.is_normal() => Site::Endless(0),
            (end, _) if !end.is_normal() => return None,
            (_, end) if !end.is_normal() => stops_short(outcomes, 1, Site::Exit)?,
            (one, other) if !alike(&ending(one), &ending(other)) => Site::Exit,
            _ => return Self::in_state(pair, outcomes, alike),
        };
        Some(Self {
            site,
            results: [before, after].map(|outcome| ending(&outcome.end)),
        })
    }

    fn in_state(pair: &Pair, outcomes: &[Outcome; 2], alike: Alike) -> Option<Self> {
        if outcomes[0].state == outcomes[1].state {
            return None;
        }
        // A cell that was neither set nor written holds zero.
        let value = |side: usize, place: &Place| {
            let info = pair
                .globals
                .get(&place.name)
                .and_then(|global| global.info[side].as_ref());
            let float = info.is_some_and(|info| info.ty.is_float() && info.kind != Kind::Register);
            outcomes[side]
                .state
                .get(place)
                .cloned()
                .unwrap_or(if float {
                    Datum::Float(0.0)
                } else {
                    Datum::Int(0)
                })
        };
        let places: BTreeMap<_, _> = outcomes.iter().flat_map(|outcome| &outcome.state).collect();
        let differ =
            |a: Datum, b: Datum| a != b && !a.dangles() && !alike(&a.to_string(), &b.to_string());
        let place = places
            .into_keys()
            .find(|place| differ(value(0, place), value(1, place)))?;
        Some(Self {
            site: Site::Final(place.clone()),
            results: [0, 1].map(|side| format!("{place} = {}", value(side, place))),
        })
    }
}

/// What it shows that one program does less than the other. If it came to its own end, they differ at `site`.
fn stops_short(outcomes: &[Outcome; 2], side: usize, site: Site) -> Option<Site> {
    match outcomes[side].end {
        End::Stopped(Limit::Endless, _) => Some(Site::Endless(side)),
        End::Stopped(..) => None,
        End::Trapped(_) => (side == 1).then_some(Site::Trap),
        _ => Some(site),
    }
}

fn ending(end: &End) -> String {
    match end {
        End::Finished => "ends".into(),
        End::Returned(value) => format!("returns {value}"),
        End::Left(label) => format!("leaves by goto {label}"),
        End::Trapped(message) => format!("traps: {message}"),
        End::Stopped(Limit::Endless, message) => format!("never ends: {message}"),
        End::Stopped(_, message) => message.clone(),
    }
}
