//! Compares two runs in all that is observable.

use std::collections::BTreeMap;
use std::fmt;

use tac_ir::Kind;
use tac_run::{Datum, End, Outcome, Place};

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
}

impl fmt::Display for Site {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Line(line) => write!(f, "line {line} of the output differs"),
            Self::Trap => f.write_str("AFTER traps where BEFORE does not"),
            Self::Exit => f.write_str("the programs end in different ways"),
            Self::Final(place) => write!(f, "the final value of {place} differs"),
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
        let [before, after] = outcomes;
        let (mut one, mut other) = (before.output.lines(), after.output.lines());
        for line in (1..).take_while(|_| before.output != after.output) {
            let lines = [one.next(), other.next()];
            let site = match (lines, &after.end) {
                ([None, None], _) | ([Some(_), None], End::Stopped(..)) => break,
                ([None, _], _) if !before.end.is_normal() => break,
                ([Some(a), Some(b)], _) if alike(a, b) => continue,
                ([_, None], End::Trapped(_)) => Site::Trap,
                _ => Site::Line(line),
            };
            let shown =
                |side: usize| lines[side].map_or_else(|| ending(&outcomes[side].end), |line| format!("prints {line}"));
            return Some(Self { site, results: [0, 1].map(shown) });
        }
        let site = match &after.end {
            _ if !before.end.is_normal() => return None,
            End::Stopped(..) => return None,
            End::Trapped(_) => Site::Trap,
            end if !alike(&ending(&before.end), &ending(end)) => Site::Exit,
            _ => return Self::in_state(pair, outcomes, alike),
        };
        Some(Self { site, results: [before, after].map(|outcome| ending(&outcome.end)) })
    }

    fn in_state(pair: &Pair, outcomes: &[Outcome; 2], alike: Alike) -> Option<Self> {
        if outcomes[0].state == outcomes[1].state {
            return None;
        }
        // A cell that was neither set nor written holds zero.
        let value = |side: usize, place: &Place| {
            let info = pair.globals.get(&place.name).and_then(|global| global.info[side].as_ref());
            let float = info.is_some_and(|info| info.ty.is_float() && info.kind != Kind::Register);
            outcomes[side].state.get(place).cloned().unwrap_or(if float { Datum::Float(0.0) } else { Datum::Int(0) })
        };
        let places: BTreeMap<_, _> = outcomes.iter().flat_map(|outcome| &outcome.state).collect();
        let differ = |a: Datum, b: Datum| a != b && !alike(&a.to_string(), &b.to_string());
        let place = places.into_keys().find(|place| differ(value(0, place), value(1, place)))?;
        Some(Self {
            site: Site::Final(place.clone()),
            results: [0, 1].map(|side| format!("{place} = {}", value(side, place))),
        })
    }
}

fn ending(end: &End) -> String {
    match end {
        End::Finished => "ends".into(),
        End::Returned(value) => format!("returns {value}"),
        End::Left(label) => format!("leaves by goto {label}"),
        End::Trapped(message) => format!("traps: {message}"),
        End::Stopped(_, message) => message.clone(),
    }
}
