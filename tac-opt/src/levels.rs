//! The `-O` levels: which passes they run, and in what order.
//!
//! A level lists a pass as often as it might help. `plan` skips it on a procedure that has hardly changed since.

use crate::settings::Goal;

/// Constants come first, since they decide branches, and what is unreachable then no longer spoils the joins.
/// Identities leave copies, so `copy-prop` follows them.
const SIMPLIFY: &str = "const-prop fold unreachable jumps algebra copy-prop";

/// A reused expression leaves a copy, and a propagated copy is dead.
const SHARE: &str = "cse load-elim copy-prop dce";

/// Tail calls go first, as a procedure that is a loop can be inlined. Only calls that stay count for `ipcp`.
const ACROSS_CALLS: &str = "tail-call dead-procs inline dead-procs ipcp";

/// The lists of passes that make up a level.
pub(crate) fn level(name: &str) -> Option<(Goal, Vec<&'static str>)> {
    let scalar = [SIMPLIFY, "cse copy-prop dce coalesce"];
    let round = [SIMPLIFY, SHARE, "coalesce"];
    // `strength` hides products from the loop passes, so it waits for them.
    let finish = ["strength jumps unreachable dce"];
    let (goal, stages): (_, &[&[&str]]) = match name {
        "0" => (Goal::Balanced, &[]),
        "1" => (Goal::Balanced, &[&scalar, &scalar, &scalar, &finish]),
        "2" => (Goal::Balanced, &[&[ACROSS_CALLS], &round, &["licm pre"], &round, &round, &finish]),
        "3" => (
            Goal::Speed,
            &[
                &round,
                &round,
                &[ACROSS_CALLS],
                &round,
                &round,
                &["licm pre"],
                &round,
                &["licm pre"],
                &round,
                &round,
                &finish,
            ],
        ),
        "s" => (Goal::Size, &[&round, &round, &[ACROSS_CALLS], &round, &round, &round, &finish]),
        _ => return None,
    };
    Some((goal, stages.concat().iter().flat_map(|list| list.split_whitespace()).collect()))
}
