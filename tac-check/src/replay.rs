//! The `tac-run` command with which users can see a result for themselves, such as `tac-run --state --set x=-1`.

use tac_ir::{Kind, Name, Operand, Value};
use tac_run::{Datum, Inputs, Place};

use crate::difference::Site;
use crate::numbers::datum;
use crate::pair::{BEFORE, Pair};

/// The command that shows a difference at this site. The longer of the two runs took `steps`.
pub(crate) fn difference(pair: &Pair, inputs: &Inputs, site: &Site, steps: u64) -> String {
    let flags = match site {
        Site::Line(_) | Site::Trap => String::new(),
        Site::Final(place) if pair.changes_live_out && pair.subject.is_none() => {
            format!(" --state --live-out {}", live_names(pair, &place.name))
        }
        Site::Final(_) | Site::Exit | Site::Input(_) => " --state".into(),
        Site::Call(_) => " --show-calls".into(),
        Site::Endless(_) => format!(" --max-steps {}", steps.saturating_mul(2).max(1000)),
    };
    let shows_calls = matches!(site, Site::Call(_));
    let mut inputs = inputs.clone();
    // Given only what AFTER reads, BEFORE runs out of input.
    if let Site::Input(count) = site {
        inputs.values.truncate(*count);
    }
    format!("tac-run{flags}{}", arguments(pair, &inputs, shows_calls))
}

/// The command under which one program ends, and the other reaches the limit.
pub(crate) fn up_to_limit(pair: &Pair, inputs: &Inputs, limit: u64) -> String {
    format!(
        "tac-run --max-steps {limit}{}",
        arguments(pair, inputs, false)
    )
}

/// Main's arguments and the values to read, as words of a command line.
pub(crate) fn values(pair: &Pair, inputs: &Inputs) -> Vec<String> {
    let mut types = pair.parameter_types().into_iter();
    let mut words = Vec::new();
    for &value in &inputs.values {
        words.push(
            match types.next().and_then(|ty| Value::constant(value, ty)) {
                Some(Operand::Char(character)) => quoted(&character.to_string()),
                Some(Operand::Bool(truth)) => truth.to_string(),
                _ => datum(value).to_string(),
            },
        );
    }
    words
}

/// The tools refuse a live name that a program has only in another case, so those are left out if they can be.
fn live_names(pair: &Pair, differing: &Name) -> String {
    let names: Vec<_> = pair
        .live_out()
        .iter()
        .filter(|name| *name == differing || other_cases(pair, name).is_empty())
        .map(Name::as_str)
        .collect();
    quoted(&names.join(","))
}

/// The options that give `tac-run` this input, each after a space.
fn arguments(pair: &Pair, inputs: &Inputs, shows_calls: bool) -> String {
    let mut options = String::new();
    if let Some(subject) = &pair.subject {
        options += &format!(" --proc {}", quoted(&subject.call(BEFORE).to_string()));
    }
    if shows_calls || inputs.effects.iter().any(|effect| effect.place.is_some()) {
        options += &reach_of_missing_code(pair);
    }
    options += &settings(pair, inputs).arguments();
    if !inputs.values.is_empty() {
        options += &format!(" -- {}", values(pair, inputs).join(" "));
    }
    options
}

/// The option that has missing code reach the same names in both programs.
fn reach_of_missing_code(pair: &Pair) -> String {
    if pair.assume.isolated_calls {
        return " --isolated-calls".into();
    }
    if !pair.changes_exposed {
        return String::new();
    }
    let names: Vec<_> = pair
        .exposed
        .iter()
        .filter(|name| **name != pair.outside || pair.subject.is_some())
        .map(Name::as_str)
        .collect();
    format!(" --exposed={}", quoted(&names.join(",")))
}

/// The input without its values. `tac-run` takes `--set x=1` for a typing error if the program has only `X`, unless
/// both are given. So `X` is set too, to the 0 that it would hold anyway.
fn settings(pair: &Pair, inputs: &Inputs) -> Inputs {
    let mut settings = inputs.clone();
    settings.values.clear();
    let set = inputs.set.iter().map(|(place, _)| place);
    let changed = inputs
        .effects
        .iter()
        .filter_map(|effect| effect.place.as_ref());
    for place in set.chain(changed) {
        for other in other_cases(pair, &place.name) {
            if settings.set.iter().any(|(place, _)| place.name == *other) {
                continue;
            }
            let place = match pair.globals[other].info().kind {
                Kind::Array => Place::cell(other, [0]),
                _ => Place::variable(other),
            };
            settings.set.push((place, Datum::Int(0)));
        }
    }
    settings
}

/// The names that differ from this one only by case, unless both programs have both.
fn other_cases<'a>(pair: &'a Pair, name: &Name) -> Vec<&'a Name> {
    pair.globals
        .keys()
        .filter(|other| *other != name && other.eq_ignore_ascii_case(name))
        .filter(|other| !is_in_both(pair, other) || !is_in_both(pair, name))
        .collect()
}

fn is_in_both(pair: &Pair, name: &Name) -> bool {
    pair.programs.iter().all(|program| {
        program
            .main()
            .is_some_and(|main| main.vars.get(name).is_some())
    })
}

/// A word that a shell leaves as it is.
fn quoted(word: &str) -> String {
    if word
        .chars()
        .all(|c| c.is_alphanumeric() || "_,.".contains(c))
    {
        return word.into();
    }
    format!("'{}'", word.replace('\'', r"'\''"))
}
