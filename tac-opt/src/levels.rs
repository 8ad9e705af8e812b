//! The `-O` levels: which passes they run, and in what order.
//!
//! A level lists a pass as often as it might help. `plan` skips it on a procedure that has hardly changed since.

use crate::settings::Goal;

/// Constants come first, since they decide branches, and what is unreachable then no longer spoils the joins.
/// Identities leave copies, so `copy-prop` follows them.
const SIMPLIFY: &str = "const-prop fold unreachable jumps algebra copy-prop";

/// A reused expression leaves a copy, and a propagated copy is dead. The copies that stay are coalesced.
const SHARE: &str = "cse copy-prop dce coalesce";

/// The same, for cells too. Their addresses are shared first, so that two cells are known to be one.
const SHARE_CELLS: &str = "cse load-elim copy-prop dce coalesce";

/// Tail calls go first, as a procedure that is a loop can be inlined. Only calls that stay count for `ipcp`.
const ACROSS_CALLS: &str = "tail-call dead-procs inline dead-procs ipcp";

/// A decided test leaves blocks that nothing reaches, and jumps to jumps.
const BRANCHES: &str = "conditions thread unreachable jumps";

/// A rotated loop is sure to run its body, so `licm` and `promote` can take out what may trap.
const HOIST: &str = "rotate licm promote";

/// Nests are reshaped while they are still as they were written: a rotated one has guards between its loops.
const NESTS: &str = "fuse interchange";

/// These follow `cse`, so that one product stands for all its uses. Copies of the new variables would hide them.
const COUNTERS: &str = "iv-strength copy-prop dce coalesce iv-elim";

/// `strength` hides products from the loop passes, so it waits for them.
const FINISH: &str = "strength jumps unreachable dce";

/// `-O1` and `-O2` end with rounds that find little more. A program of this many statements goes without them.
pub(crate) const POLISH_BELOW: usize = 5_000;

const O1: [&[&str]; 3] = [
    &[SIMPLIFY, SHARE, SIMPLIFY, SHARE],
    &[SIMPLIFY, SHARE],
    &[FINISH],
];

const O2: [&[&str]; 3] = [
    &[
        ACROSS_CALLS,
        "scalarize const-prop fold unreachable jumps copy-prop",
        SHARE_CELLS,
        NESTS,
        BRANCHES,
        HOIST,
        "unroll unswitch pre reassociate iv-strength",
        SIMPLIFY,
        "dce iv-elim",
    ],
    &[
        SHARE_CELLS,
        SIMPLIFY,
        SHARE_CELLS,
        COUNTERS,
        SIMPLIFY,
        SHARE_CELLS,
    ],
    &["sink strength jumps unreachable layout"],
];

/// What `-O3` does after each pass that copies or moves code.
const TIDY: &str =
    "const-prop fold unreachable jumps algebra copy-prop cse load-elim copy-prop dce coalesce";

const O3: &[&str] = &[
    // `inline` weighs procedures, so they are made small first.
    "returns",
    TIDY,
    "and-or and-or",
    BRANCHES,
    TIDY,
    ACROSS_CALLS,
    TIDY,
    "and-or",
    BRANCHES,
    TIDY,
    // A recursive procedure is unfolded once it has taken in its helpers, and again if it has stayed small.
    ACROSS_CALLS,
    TIDY,
    BRANCHES,
    TIDY,
    ACROSS_CALLS,
    "returns",
    TIDY,
    "scalarize",
    BRANCHES,
    TIDY,
    NESTS,
    HOIST,
    "unswitch pre reassociate",
    TIDY,
    BRANCHES,
    HOIST,
    "unswitch pre reassociate",
    TIDY,
    COUNTERS,
    TIDY,
    "unroll",
    TIDY,
    "reassociate",
    "sink rename",
    TIDY,
    "double rename",
    TIDY,
    // Copied tails hide loops and joins from the passes above.
    "sink coalesce layout tail-dup rename",
    BRANCHES,
    TIDY,
    BRANCHES,
    "sink",
    TIDY,
    "layout tail-dup",
    TIDY,
    FINISH,
    "layout",
];

const OS: &[&str] = &[
    SIMPLIFY,
    SHARE_CELLS,
    SIMPLIFY,
    SHARE_CELLS,
    ACROSS_CALLS,
    SIMPLIFY,
    SHARE_CELLS,
    "scalarize reassociate fuse",
    COUNTERS,
    BRANCHES,
    SIMPLIFY,
    SHARE_CELLS,
    SIMPLIFY,
    SHARE_CELLS,
    FINISH,
    "layout",
];

/// The goal of a level, and its passes in order: those before the polish, the polish, and those after it.
pub(crate) fn level(name: &str) -> Option<(Goal, [Vec<&'static str>; 3])> {
    let (goal, parts) = match name {
        "0" => (Goal::Balanced, [&[][..]; 3]),
        "1" => (Goal::Balanced, O1),
        "2" => (Goal::Balanced, O2),
        "3" => (Goal::Speed, [O3, &[], &[]]),
        "s" => (Goal::Size, [OS, &[], &[]]),
        _ => return None,
    };
    Some((
        goal,
        parts.map(|lists| {
            lists
                .iter()
                .flat_map(|list| list.split_whitespace())
                .collect()
        }),
    ))
}
