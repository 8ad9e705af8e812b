//! Finds the inputs that BEFORE uses as pointers.
//!
//! The fragment `x = *p` never sets `p`. If `p` started as a number, every run would trap and nothing would be
//! compared. So `p` is noted as a pointer, and the search and the proof let it start as an address.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use tac_ir::{Kind, Name, Op, Operand, Program, Role, Scope, Value};
use tac_run::{Datum, Executable, Inputs, Limits, Place, Probes};

use crate::formula::{Head, Term, Terms, Unknown};
use crate::pair::{BEFORE, Pair, result_of};
use crate::sources::FirstValues;
use crate::symbolic::{Symbolic, Uses, uses_of_values};

/// The most inputs that are tried as pointers.
const MOST_POINTERS: usize = 32;
/// How many rounds a loop gets when pointers are looked for by running it.
const LARGE: i64 = 5000;

/// Adds them one at a time, since a run gets further with each and may then meet another.
pub(crate) fn find_pointers(pair: &mut Pair) {
    let before = &pair.programs[BEFORE];
    if !before.header.meaning().main_is_top_level || !follows_pointers(before) {
        return;
    }
    let references = pair
        .subject
        .as_ref()
        .map(|subject| subject.references.clone());
    for reference in references.unwrap_or_default() {
        pair.add_pointer(reference);
    }
    while pair.pointers.len() < MOST_POINTERS
        && let Some(pointer) = next_pointer(pair).or_else(|| next_late_pointer(pair))
    {
        pair.add_pointer(pointer);
    }
    pair.narrow_unnamed_memory();
    pair.may_lack_a_pointer = is_an_input_copied_to_a_base(pair);
}

/// Whether the text lets an input that was taken for a number become a base, as `p` does in `q = p + 4; x = *q`. No run
/// that was tried has done that, but one might in a late turn of a loop.
fn is_an_input_copied_to_a_base(pair: &Pair) -> bool {
    let before = &pair.programs[BEFORE];
    let mut bases = BTreeSet::new();
    // For each name, those that it may get its value from.
    let mut sources = BTreeMap::<&Name, Vec<&Name>>::new();
    for proc in &before.procs {
        proc.visit(|stmt| {
            let name = |var| proc.vars.name(var);
            bases.extend(stmt.cell().and_then(|cell| cell[0].var()).map(name));
            let keeps_an_address =
                matches!(stmt.op, Op::Copy | Op::Add | Op::Sub) && stmt.uses().count() == 1;
            if keeps_an_address && let Some(dest) = stmt.dest {
                sources
                    .entry(name(dest))
                    .or_default()
                    .extend(stmt.uses().map(name));
            }
        });
    }
    let mut pending: Vec<_> = bases.iter().copied().collect();
    while let Some(base) = pending.pop() {
        for &source in sources.get(base).into_iter().flatten() {
            if bases.insert(source) {
                pending.push(source);
            }
        }
    }
    let main = before.main().expect("it can be run");
    let first_values = FirstValues::of(before);
    let mut inputs = bases.into_iter().filter_map(|name| main.vars.get(name));
    inputs.any(|var| {
        let is_number =
            main.vars[var].kind != Kind::Array && !pair.pointers.contains(main.vars.name(var));
        is_number && first_values.may_be_read(var)
    })
}

/// Whether a cell is reached through anything but the name of an array.
pub(crate) fn follows_pointers(program: &Program) -> bool {
    let mut found = false;
    for proc in &program.procs {
        let is_array = |base: &Operand| {
            base.var()
                .is_some_and(|var| proc.vars[var].kind == Kind::Array)
        };
        proc.visit(|stmt| {
            for (arg, role) in stmt.args.iter().zip(stmt.roles()) {
                found |= role == Role::Base && !is_array(arg);
            }
            for thunk in stmt.thunks() {
                found |= thunk.is_cell && !is_array(&thunk.result[0]);
            }
        });
    }
    found
}

/// An input that BEFORE follows as a pointer or compares with one, and that is not yet known to be one.
fn next_pointer(pair: &mut Pair) -> Option<Name> {
    let (mut terms, uses) = uses_of_values(pair);
    // Of `p + i`, either could be the pointer. What is followed on its own is the better guess.
    let unexplained = unexplained_addresses(pair, &mut terms, &uses);
    let Some(names) = unexplained.into_iter().min_by_key(BTreeSet::len) else {
        return compared_with_a_pointer(pair, &mut terms, &uses);
    };
    if names.contains(&pair.outside) {
        return Some(pair.outside.clone());
    }
    let is_declared = |name: &&Name| {
        let global = pair.globals.get(*name);
        global.is_some_and(|global| global.info().ty.pointee().is_some())
    };
    if let Some(declared) = names.iter().find(is_declared) {
        return Some(declared.clone());
    }
    pair.has_guessed_a_pointer |= names.len() > 1;
    // A subscript is more often tested against a bound than a base is.
    let mut ordered = BTreeSet::new();
    for (relation, operands) in &uses.comparisons {
        if names.len() > 1 && !matches!(relation, Op::Eq | Op::Ne) {
            for operand in operands {
                ordered.extend(input_names(pair, &terms, operand.int));
            }
        }
    }
    // Of several that are as likely, this takes the last.
    names.into_iter().max_by_key(|name| !ordered.contains(name))
}

/// For each address that no pointer explains, the inputs that it may come from. One that is `p` on one path and `q` on
/// another counts as two.
fn unexplained_addresses(pair: &Pair, terms: &mut Terms, uses: &Uses) -> Vec<BTreeSet<Name>> {
    let has_pointer = |names: &BTreeSet<Name>| !names.is_disjoint(&pair.pointers);
    let mut unexplained = Vec::new();
    let mut seen = BTreeSet::new();
    let mut pending = VecDeque::from(uses.addresses.clone());
    while let Some([object, offset]) = pending.pop_front() {
        if !seen.insert([object, offset]) || !terms.choices(object).contains(&0) {
            continue;
        }
        let names = input_names(pair, terms, offset);
        // What a pointer leads to is a choice among all its targets, and the unnamed memory stands for them.
        let is_loaded = names.contains(&pair.outside);
        let node = terms.node(offset);
        if node.head == Head::Ite && !is_loaded {
            let objects = terms.node(object);
            let is_same_choice = objects.head == Head::Ite && objects.args[0] == node.args[0];
            for arm in [1, 2] {
                let own = if is_same_choice {
                    objects.args[arm]
                } else {
                    object
                };
                pending.push_back([own, node.args[arm]]);
            }
        } else if !has_pointer(&names) {
            unexplained.push(names);
        } else if !is_loaded && !matches!(node.head, Head::Unknown(..)) {
            // The addend that has the pointer may have it on some paths only.
            for &addend in &node.args {
                if has_pointer(&input_names(pair, terms, addend)) {
                    pending.push_back([object, addend]);
                }
            }
        }
    }
    unexplained.retain(|names| !names.is_empty());
    unexplained
}

/// An input such as `end` in `p < end`. As a number it would never let that loop run.
fn compared_with_a_pointer(pair: &Pair, terms: &mut Terms, uses: &Uses) -> Option<Name> {
    for &(_, [a, b]) in &uses.comparisons {
        for (address, other) in [(a, b), (b, a)] {
            if terms.as_int(other.object) != Some(0) || !is_from_a_pointer(pair, terms, address) {
                continue;
            }
            let mut names = input_names(pair, terms, other.int);
            if let Some(name) = names.pop_first()
                && names.is_empty()
                && !is_array(pair, &name)
                && !pair.pointers.contains(&name)
            {
                return Some(name);
            }
        }
    }
    None
}

/// Whether a value is a known pointer plus an offset, and neither a distance such as `p - q` nor what a cell holds.
fn is_from_a_pointer(pair: &Pair, terms: &mut Terms, value: Symbolic) -> bool {
    if terms.as_int(value.object).is_some() {
        return false;
    }
    let added = input_names(pair, terms, value.int);
    let negated = terms.neg(value.int);
    let subtracted = input_names(pair, terms, negated);
    !added.is_disjoint(&pair.pointers)
        && subtracted.is_empty()
        && !added.iter().any(|name| is_array(pair, name))
}

fn is_array(pair: &Pair, name: &Name) -> bool {
    let global = pair.globals.get(name);
    global.is_some_and(|global| global.info().kind == Kind::Array)
}

/// The inputs that a term may be, give or take an offset.
fn input_names(pair: &Pair, terms: &Terms, term: Term) -> BTreeSet<Name> {
    let bases = terms.bases(term).into_iter();
    bases.filter_map(|base| input_name(pair, base)).collect()
}

fn input_name(pair: &Pair, unknown: &Unknown) -> Option<Name> {
    match unknown {
        Unknown::Initial(name) => Some(name.clone()),
        Unknown::Left(number) => pair.object_name(*number).cloned(),
        Unknown::Returned(callee) => Some(result_of(callee)),
        _ => None,
    }
}

/// The formula follows each loop for only two rounds. A pointer that is first followed later is found by running:
/// BEFORE traps on a number, and gets further if that input is an address.
fn next_late_pointer(pair: &Pair) -> Option<Name> {
    let mut probes = Probes::default();
    probes.addressed = vec![pair.outside.clone()];
    let executable = Executable::with(&pair.programs[BEFORE], &probes).ok()?;
    let main = pair.programs[BEFORE].main()?;
    let first_values = FirstValues::of(&pair.programs[BEFORE]);
    let mut numbers = Vec::new();
    for (name, global) in &pair.globals {
        let is_integer = global.info[BEFORE].as_ref().is_some_and(|info| {
            let is_parameter = matches!(info.scope, Scope::Param(_));
            info.kind == Kind::Scalar && !info.ty.is_float() && !is_parameter
        });
        let is_input = || {
            main.vars
                .get(name)
                .is_none_or(|var| first_values.may_be_read(var))
        };
        if is_integer
            && numbers.len() < MOST_POINTERS
            && !pair.pointers.contains(name)
            && is_input()
        {
            numbers.push(name);
        }
    }
    let run = |large: Option<&Name>, address: Option<&Name>| {
        let inputs = trial_input(pair, &numbers, large, address);
        executable.run(&inputs, Limits::steps(20 * LARGE as u64))
    };
    // Any one number may be the one that a loop counts to, or else a value that is read.
    for large in numbers.iter().copied().map(Some).chain([None]) {
        let trapped = run(large, None);
        if !trapped.end.follows_a_number() {
            continue;
        }
        let with_address = numbers.iter().map(|&name| (run(large, Some(name)), name));
        let further = with_address.filter(|(outcome, _)| {
            outcome.steps > trapped.steps
                || (outcome.steps == trapped.steps && outcome.end.is_normal())
        });
        if let Some((_, name)) = further.max_by_key(|(outcome, _)| outcome.steps) {
            return Some(name.clone());
        }
    }
    None
}

/// The known pointers and `address` are addresses. Of the other `numbers`, `large` is large and the rest are 1.
fn trial_input(
    pair: &Pair,
    numbers: &[&Name],
    large: Option<&Name>,
    address: Option<&Name>,
) -> Inputs {
    let mut inputs = Inputs {
        values: vec![Value::Int(LARGE); pair.parameter_types().len() + LARGE as usize],
        ..Inputs::default()
    };
    for &name in numbers {
        let number = if Some(name) == large { LARGE } else { 1 };
        inputs.set.push((Place::variable(name), Datum::Int(number)));
    }
    for name in pair.pointers.iter().chain(address) {
        let start = Datum::Address(Place::variable(&pair.outside));
        inputs.set.push((Place::variable(name), start));
    }
    inputs
}
