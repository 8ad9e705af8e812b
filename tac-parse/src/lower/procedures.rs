//! Parts a flat listing into its procedures. Whatever is outside them all is main.

use rustc_hash::FxHashSet;
use tac_ir::{Mode, Type};

use super::calls;
use crate::Diagnostics;
use crate::syntax::{Bracket, Declaration, Exprs, Item, Node, Target, What};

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
pub(super) fn part<'a>(
    items: &'a [Item<'a>],
    exprs: &Exprs<'a>,
    diagnostics: &mut Diagnostics,
) -> (Vec<&'a Declaration<'a>>, Vec<Unit<'a>>) {
    let (mut outside, mut units, mut is_inside) = (Vec::<&Item>::new(), Vec::<Unit>::new(), false);
    let mut seen = FxHashSet::default();
    for item in items {
        let current = units
            .last_mut()
            .filter(|_| is_inside)
            .map_or(&mut outside, |unit| &mut unit.items);
        match &item.what {
            What::Header(header) => {
                if !seen.insert(header.name) {
                    diagnostics.error(
                        header.name,
                        format!("the procedure `{}` is defined twice", header.name),
                    );
                }
                let number = current
                    .pop_if(|last| last.line == item.line && matches!(last.what, What::Number(_)));
                let (name, line, result, has_list) = (
                    header.name,
                    item.line,
                    header.result,
                    header.formals.is_some(),
                );
                let (formals, items) = (
                    header.formals.clone().unwrap_or_default(),
                    Vec::from_iter(number),
                );
                units.push(Unit {
                    name,
                    line,
                    formals,
                    result,
                    items,
                    has_list,
                    ..Unit::default()
                });
                is_inside = true;
            }
            What::End(Bracket::Proc) => {
                units
                    .last_mut()
                    .into_iter()
                    .for_each(|unit| unit.is_closed = true);
                is_inside = false;
            }
            _ => current.push(item),
        }
    }
    drop_outer_dots(&mut outside);
    let passes_with_arg = !units.is_empty()
        && items
            .iter()
            .any(|item| matches!(item.what, What::Param { is_arg: true, .. }));
    units
        .iter_mut()
        .for_each(|unit| take_formals(unit, exprs, passes_with_arg));
    let main = find_main(&units, &outside, exprs);
    if main.is_none() {
        units
            .iter_mut()
            .filter(|unit| !unit.is_closed)
            .for_each(|unit| give_back_tail(unit, &mut outside));
    }
    let declared = outside.iter().filter_map(|item| {
        if let What::Declare(declared) = &item.what {
            Some(&**declared)
        } else {
            None
        }
    });
    let top = declared.collect();
    outside.retain(|item| !matches!(item.what, What::Declare(_)));
    if let Some(main) = main.map(|at| &mut units[at]) {
        drop_entry(&mut outside, main.name, exprs);
        (main.name, main.outside) = ("main", outside.len());
        main.items.splice(..0, outside);
    } else if units.is_empty() || outside.iter().any(|item| item.is_statement()) {
        let first = outside
            .iter()
            .find(|item| item.is_statement())
            .map_or(0, |item| item.line);
        let at = units.iter().take_while(|unit| unit.line < first).count();
        units.insert(
            at,
            Unit {
                name: "main",
                outside: outside.len(),
                items: outside,
                ..Unit::default()
            },
        );
    }
    (top, units)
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
        calls::takers(&unit.items, exprs, |_| None)
    } else {
        Vec::new()
    };
    let (mut at, mut params, mut popped_first) = (0, 0, Vec::new());
    unit.items.retain(|item| {
        at += 1;
        let name = match item.what {
            _ if at > preamble => return true,
            What::Formal { name, popped: true } => {
                popped_first.push(name);
                return false;
            }
            What::Formal { name, .. } => name,
            What::Param { value, .. } if has_params => {
                params += 1;
                match exprs[value]
                    .name()
                    .filter(|_| takers.get(params - 1).is_none_or(Option::is_none))
                {
                    Some(name) => name,
                    None => return true,
                }
            }
            _ => return true,
        };
        unit.formals
            .extend((!unit.has_list).then(|| Declaration::of(name)));
        false
    });
    unit.formals.extend(
        popped_first
            .into_iter()
            .rev()
            .filter(|_| !unit.has_list)
            .map(Declaration::of),
    );
}

/// The procedure where a run starts: `main`, or else the only one that halts and that nothing calls.
fn find_main(units: &[Unit], outside: &[&Item], exprs: &Exprs) -> Option<usize> {
    let named = |is_it: fn(&str) -> bool| units.iter().position(|unit| is_it(unit.name));
    let has_code = outside
        .iter()
        .any(|item| item.is_statement() && !matches!(item.what, What::Goto(_)));
    let is_called = |unit: &Unit| {
        exprs
            .nodes()
            .iter()
            .any(|node| node.callee() == Some(unit.name))
    };
    let halts = |unit: &Unit| {
        unit.items
            .iter()
            .rev()
            .find(|item| item.is_statement())
            .is_some_and(|last| matches!(last.what, What::Halt))
    };
    let by_halt = || {
        units
            .iter()
            .rposition(halts)
            .filter(|&at| !has_code && !units[at].has_list && !is_called(&units[at]))
    };
    named(|name| name == "main")
        .or_else(|| named(is_main))
        .or_else(by_halt)
}

/// A procedure that nothing closes ends where control can go no further. What follows is main's.
fn give_back_tail<'a>(unit: &mut Unit<'a>, outside: &mut Vec<&'a Item<'a>>) {
    let (mut awaited, mut passed) = (FxHashSet::default(), FxHashSet::default());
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
        What::Eval(value) | What::Assign { value, .. } => {
            matches!(exprs[value], Node::Call(name, _) | Node::CallAfterParams(name, _) if name == main)
        }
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
