//! Finds the inputs that BEFORE uses as pointers.
//!
//! The fragment `x = *p` never sets `p`. If `p` started as a number, every run would trap and nothing would be
//! compared. So `p` is noted as a pointer, and the search and the proof let it start as an address.

use tac_ir::{Kind, Name, Op, Program};

use crate::formula::Unknown;
use crate::pair::{BEFORE, Pair, result_of};
use crate::symbolic::numbers_used_as_addresses;

/// The most inputs that are tried as pointers.
const MOST_POINTERS: usize = 32;

/// Adds them one at a time, since a run gets further with each and may then meet another.
pub(crate) fn find_pointers(pair: &mut Pair) {
    let before = &pair.programs[BEFORE];
    if !before.header.meaning().main_is_top_level || !may_follow_pointers(before) {
        return;
    }
    while pair.pointers.len() < MOST_POINTERS
        && let Some(pointer) = next_pointer(pair)
    {
        pair.add_pointer(pointer);
    }
}

fn may_follow_pointers(program: &Program) -> bool {
    for proc in &program.procs {
        for stmt in &proc.code {
            let base = stmt.cell().and_then(|cell| cell[0].var());
            let is_indirect = base.is_some_and(|base| proc.vars[base].kind != Kind::Array);
            if is_indirect || stmt.op == Op::Call {
                return true;
            }
        }
    }
    false
}

/// An input that BEFORE follows as a pointer, and that is not yet known to be one.
fn next_pointer(pair: &Pair) -> Option<Name> {
    let (terms, addresses) = numbers_used_as_addresses(pair);
    // For each address that no pointer explains, the inputs that it may come from.
    let mut unexplained = Vec::new();
    for address in addresses {
        let names: Vec<Name> = terms
            .bases(address)
            .into_iter()
            .filter_map(|base| input_name(pair, base))
            .collect();
        let is_explained = names.iter().any(|name| pair.pointers.contains(name));
        if !names.is_empty() && !is_explained {
            unexplained.push(names);
        }
    }
    // Of `p + i`, either could be the pointer. What is followed on its own is the better guess.
    let names = unexplained.into_iter().min_by_key(Vec::len)?;
    if names.contains(&pair.outside) {
        return Some(pair.outside.clone());
    }
    names.into_iter().max()
}

fn input_name(pair: &Pair, unknown: &Unknown) -> Option<Name> {
    match unknown {
        Unknown::Initial(name) => Some(name.clone()),
        Unknown::Left(number) => pair.object_name(*number).cloned(),
        Unknown::Returned(callee) => Some(result_of(callee)),
        _ => None,
    }
}
