//! Splits a flat listing into its procedures. Whatever is outside them all is main.

use rustc_hash::FxHashSet;
use tac_ir::{Mode, Type};

use super::params;
use crate::diagnostics::Diagnostics;
use crate::syntax::{Bracket, Declaration, Exprs, Item, Target, What};

/// A procedure's part of the listing.
#[derive(Default)]
pub(super) struct Unit<'a> {
    pub name: &'a str,
    pub line: u32,
    pub formals: Vec<Declaration<'a>>,
    pub result: Option<Type>,
    pub items: Vec<&'a Item<'a>>,
    /// How many of the items stood outside any procedure, before those of a `main` that has a header.
    pub outside: usize,
    /// Whether its header lists its formals, if only as `()`.
    pub has_list: bool,
    is_closed: bool,
}

impl Unit<'_> {
    pub(super) fn modes(&self, passing: Mode) -> impl Iterator<Item = Mode> {
        let unstated = if self.name == "main" {
            Mode::Value
        } else {
            passing
        };
        self.formals
            .iter()
            .map(move |formal| formal.mode.unwrap_or(unstated))
    }
}

pub(super) fn is_main(name: &str) -> bool {
    name.trim_matches(['_', '@', '.', '$'])
        .eq_ignore_ascii_case("main")
}

/// The declarations at top level, and the procedures in the order of the listing.
pub(super) fn split<'a>(
    items: &'a [Item<'a>],
    exprs: &Exprs<'a>,
    diagnostics: &mut Diagnostics,
) -> (Vec<&'a Declaration<'a>>, Vec<Unit<'a>>) {
    let (mut outside, mut units) = split_at_headers(items, diagnostics);
    drop_outer_dots(&mut outside);
    let is_arg = |item: &Item| matches!(item.what, What::Param { is_arg: true, .. });
    let passes_with_arg = !units.is_empty() && items.iter().any(is_arg);
    for unit in &mut units {
        take_formals(unit, exprs, passes_with_arg);
    }

    let main = find_main(&units, &outside, exprs);
    if main.is_none() {
        for unit in units.iter_mut().filter(|unit| !unit.is_closed) {
            give_back_tail(unit, &mut outside);
        }
    }
    let mut top = Vec::new();
    for &item in &outside {
        if let What::Declare(declaration) = &item.what {
            top.push(&**declaration);
        }
    }
    outside.retain(|item| !matches!(item.what, What::Declare(_)));

    match main {
        Some(at) => {
            let main = &mut units[at];
            drop_entry(&mut outside, main.name, exprs);
            main.name = "main";
            main.outside = outside.len();
            main.items.splice(..0, outside);
        }
        None => add_main(&mut units, outside),
    }
    (top, units)
}

/// The items outside any procedure, and the procedures that have headers.
fn split_at_headers<'a>(
    items: &'a [Item<'a>],
    diagnostics: &mut Diagnostics,
) -> (Vec<&'a Item<'a>>, Vec<Unit<'a>>) {
    let mut outside = Vec::new();
    let mut units: Vec<Unit> = Vec::new();
    let mut names = FxHashSet::default();
    for item in items {
        let current = match units.last_mut() {
            Some(unit) if !unit.is_closed => &mut unit.items,
            _ => &mut outside,
        };
        match &item.what {
            What::Header(header) => {
                let name = header.name;
                if !names.insert(name) {
                    diagnostics.error(name, format!("the procedure `{name}` is defined twice"));
                }
                // A number before the header belongs to the new procedure.
                let number = current
                    .pop_if(|last| last.line == item.line && matches!(last.what, What::Number(_)));
                units.push(Unit {
                    name,
                    line: item.line,
                    formals: header.formals.clone().unwrap_or_default(),
                    result: header.result,
                    items: Vec::from_iter(number),
                    has_list: header.formals.is_some(),
                    ..Unit::default()
                });
            }
            What::End(Bracket::Proc) => {
                if let Some(unit) = units.last_mut() {
                    unit.is_closed = true;
                }
            }
            _ => current.push(item),
        }
    }
    (outside, units)
}

/// Makes a main of the code outside the procedures. A listing that has only procedures gets none.
fn add_main<'a>(units: &mut Vec<Unit<'a>>, outside: Vec<&'a Item<'a>>) {
    let at = match outside.iter().find(|item| item.is_statement()) {
        Some(first) => units
            .iter()
            .take_while(|unit| unit.line < first.line)
            .count(),
        None if units.is_empty() => 0,
        None => return,
    };
    let main = Unit {
        name: "main",
        outside: outside.len(),
        items: outside,
        ..Unit::default()
    };
    units.insert(at, main);
}

/// Dots above or below all the code only say that the listing is cut out of a longer one. A `;` makes them a statement.
fn drop_outer_dots(outside: &mut Vec<&Item>) {
    let is_dots = |item: &Item| {
        matches!(item.what, What::Dots) && item.place.chars().all(|c| c == '.' || c == ' ')
    };
    while outside.pop_if(|last| is_dots(last)).is_some() {}
    let mut is_above_code = true;
    outside.retain(|item| {
        is_above_code &= is_dots(item) || matches!(item.what, What::Declare(_));
        !(is_above_code && is_dots(item))
    });
}

/// Moves the parameters that are declared under a header into its list.
fn take_formals<'a>(unit: &mut Unit<'a>, exprs: &Exprs<'a>, passes_with_arg: bool) {
    let is_preamble = |item: &&&Item| {
        !item.is_statement() || matches!(item.what, What::Param { is_arg: false, .. })
    };
    let preamble = unit.items.iter().take_while(is_preamble).count();
    let has_params = unit.items[..preamble]
        .iter()
        .any(|item| item.is_statement())
        && !unit.has_list;
    let takers = if has_params && !passes_with_arg {
        params::takers(&unit.items, exprs, |_| None)
    } else {
        Vec::new()
    };
    let mut takers = takers.into_iter();
    let mut names = Vec::new();
    let mut popped_names = Vec::new();
    let mut kept = Vec::new();
    for &item in &unit.items[..preamble] {
        match item.what {
            What::Formal { name, popped: true } => popped_names.push(name),
            What::Formal { name, .. } => names.push(name),
            // `param x` declares a formal, unless a call below takes it as an argument.
            What::Param { value, .. } if has_params => {
                let is_argument = takers.next().flatten().is_some();
                match exprs[value].name() {
                    Some(name) if !is_argument => names.push(name),
                    _ => kept.push(item),
                }
            }
            _ => kept.push(item),
        }
    }
    unit.items.splice(..preamble, kept);
    if !unit.has_list {
        names.extend(popped_names.into_iter().rev());
        unit.formals.extend(names.into_iter().map(Declaration::of));
    }
}

/// The procedure where a run starts: `main`, or else the only one that halts and that nothing calls.
fn find_main(units: &[Unit], outside: &[&Item], exprs: &Exprs) -> Option<usize> {
    if let Some(at) = units.iter().position(|unit| unit.name == "main") {
        return Some(at);
    }
    if let Some(at) = units.iter().position(|unit| is_main(unit.name)) {
        return Some(at);
    }
    let at = units.iter().rposition(ends_in_halt)?;
    let is_work = |item: &&Item| item.is_statement() && !matches!(item.what, What::Goto(_));
    let is_called = exprs
        .nodes()
        .iter()
        .any(|node| node.callee() == Some(units[at].name));
    if is_called || units[at].has_list || outside.iter().any(is_work) {
        return None;
    }
    Some(at)
}

fn ends_in_halt(unit: &Unit) -> bool {
    let last = unit.items.iter().rfind(|item| item.is_statement());
    last.is_some_and(|last| matches!(last.what, What::Halt))
}

/// A procedure that nothing closes ends where control can go no further. What follows is main's.
fn give_back_tail<'a>(unit: &mut Unit<'a>, outside: &mut Vec<&'a Item<'a>>) {
    // The labels below to which a jump has gone, and the labels above.
    let mut awaited = FxHashSet::default();
    let mut passed = FxHashSet::default();
    let defined: FxHashSet<Target> = unit.items.iter().filter_map(|item| item.mark()).collect();
    let last_work = unit
        .items
        .iter()
        .rposition(|item| item.is_statement() && item.falls_through());
    for at in 0..last_work.unwrap_or(0) {
        let item = unit.items[at];
        if let Some(mark) = item.mark() {
            awaited.remove(&mark);
            passed.insert(mark);
        }
        awaited.extend(
            item.targets()
                .filter(|target| defined.contains(target) && !passed.contains(target)),
        );
        if awaited.is_empty() && !item.falls_through() {
            let jumps_back = |item: &&Item| item.targets().any(|target| passed.contains(&target));
            if !unit.items[at + 1..].iter().any(jumps_back) {
                let place = outside.partition_point(|other| other.line < item.line);
                outside.splice(place..place, unit.items.drain(at + 1..));
            }
            return;
        }
    }
}

/// Drops the code whose only work is to start main: `call main`, `halt`.
fn drop_entry(outside: &mut Vec<&Item>, main: &str, exprs: &Exprs) {
    let calls_main = |item: &&Item| match item.what {
        What::Eval(value) | What::Assign { value, .. } => exprs[value].callee() == Some(main),
        _ => false,
    };
    if let Some(call) = outside.iter().position(calls_main)
        && outside[call + 1..]
            .iter()
            .all(|item| !item.is_statement() || matches!(item.what, What::Halt | What::Return(_)))
    {
        outside.truncate(call);
    }
}
