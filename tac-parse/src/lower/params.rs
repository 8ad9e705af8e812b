//! Matches each `param` with the call that takes it. The `param`s wait on a stack, so calls may nest.
//!
//! ```text
//! param a              taken by f
//! param b              taken by g
//! t1 = call g, 1
//! param t1             taken by f
//! call f, 2
//! ```

use crate::syntax::{Exprs, Item, Node, What};

/// The call that takes a `param`.
#[derive(Clone, Copy)]
pub(super) struct Taker<'a> {
    pub callee: &'a str,
    /// Which argument it is.
    pub index: usize,
    /// Whether only other `param`s come between the two.
    pub is_next: bool,
}

/// How many of the waiting `param`s a call takes: as many as it says, else as many as the callee has, else all.
pub(super) fn taken(count: Option<u32>, arity: Option<usize>, waiting: usize) -> usize {
    count
        .map(|count| count as usize)
        .or(arity.filter(|&arity| arity > 0))
        .unwrap_or(waiting)
}

/// For each `param` in turn, the call that takes it.
pub(super) fn takers<'a>(
    items: &[&Item<'a>],
    exprs: &Exprs<'a>,
    arity: impl Fn(&str) -> Option<usize>,
) -> Vec<Option<Taker<'a>>> {
    let mut takers = Vec::new();
    let mut waiting = Vec::new();
    // The first `param` of the latest unbroken run of them.
    let mut run_start = 0;
    for item in items {
        match item.what {
            What::Param { .. } => {
                waiting.push(takers.len());
                takers.push(None);
                continue;
            }
            What::Number(_) => continue,
            _ if waiting.is_empty() => {}
            What::Eval(value) | What::Assign { value, .. } | What::Return(Some(value)) => {
                if let Node::CallAfterParams(callee, count) = exprs[value] {
                    let count = taken(count, arity(callee), waiting.len());
                    let first = waiting.len().saturating_sub(count);
                    for (index, param) in waiting.drain(first..).enumerate() {
                        takers[param] = Some(Taker {
                            callee,
                            index,
                            is_next: param >= run_start,
                        });
                    }
                }
            }
            _ => {}
        }
        run_start = takers.len();
    }
    takers
}
