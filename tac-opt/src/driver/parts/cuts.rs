//! Where to cut a long procedure. No jump may lead into the middle of another part.
//!
//! So a cut goes between loops and conditionals. Only one that is far longer than a part is cut itself, and then the
//! targets of its jumps are cuts too.

use tac_ir::{Op, Proc};

/// A procedure is cut if it is as long as this many parts.
const FEWEST_PARTS: usize = 5;
/// A jump is *far* if it goes over more statements than this many parts have.
const FAR: usize = 20;

#[derive(Clone, Copy)]
struct Jump {
    from: usize,
    to: usize,
}

/// Whether a procedure is long enough to be cut into parts of this size.
pub(in crate::driver) fn is_long(proc: &Proc, part_size: usize) -> bool {
    proc.code.len() >= FEWEST_PARTS * part_size
}

/// The position at which each part starts, if there are to be several of about this size.
pub(super) fn starts(proc: &Proc, part_size: usize) -> Option<Vec<usize>> {
    let size = proc.code.len();
    if !is_long(proc, part_size) {
        return None;
    }
    // A `param` has to stay with its call.
    if proc.code.iter().any(|stmt| stmt.op == Op::Arg) {
        return None;
    }
    let jumps = jumps(proc);
    let is_far = |jump: &Jump| jump.from.abs_diff(jump.to) > FAR * part_size;
    let (far, near): (Vec<Jump>, Vec<Jump>) = jumps.iter().copied().partition(is_far);
    let mut must_cut = targets(size, &far);
    let mut is_inside = inside_jumps(size, &near);
    let forced: Vec<usize> = (0..=size).filter(|&at| must_cut[at]).collect();
    if forced.len() > size / part_size || forced.iter().any(|&at| is_inside[at]) {
        must_cut.fill(false);
        is_inside = inside_jumps(size, &jumps);
    }

    let is_target = targets(size, &jumps);
    let backward: Vec<Jump> = (jumps.iter().copied())
        .filter(|jump| jump.to <= jump.from)
        .collect();
    let is_header = targets(size, &backward);
    let mut starts = vec![0];
    let mut length = 0;
    for at in 1..size {
        length += 1;
        // Less is lost at a join than in the middle of a block. And a loop stays with the first values of its counters.
        let is_due = length >= 2 * part_size || (length >= part_size && is_target[at]);
        if must_cut[at] || (is_due && !is_inside[at] && !is_header[at]) {
            starts.push(at);
            length = 0;
        }
    }
    // A jump to the end must not depend on what the last part does with its label, so it gets an empty part.
    if must_cut[size] {
        starts.push(size);
    }
    (starts.len() > 1).then_some(starts)
}

fn jumps(proc: &Proc) -> Vec<Jump> {
    let mut jumps = Vec::new();
    for (from, stmt) in proc.code.iter().enumerate() {
        for label in stmt.labels() {
            if let Some(to) = proc.labels.position(label) {
                jumps.push(Jump { from, to });
            }
        }
    }
    jumps
}

/// For each position, whether one of these jumps goes there.
fn targets(size: usize, jumps: &[Jump]) -> Vec<bool> {
    let mut is_target = vec![false; size + 1];
    for jump in jumps {
        is_target[jump.to] = true;
    }
    is_target
}

/// For each position, whether a cut above it would come between one of these jumps and a target that is not at the cut.
fn inside_jumps(size: usize, jumps: &[Jump]) -> Vec<bool> {
    // How many more jumps go over each position than over the one before.
    let mut changes = vec![0i32; size + 2];
    for &Jump { from, to } in jumps {
        let over = if from < to {
            from + 1..to
        } else {
            to + 1..from + 1
        };
        changes[over.start] += 1;
        changes[over.end] -= 1;
    }
    let mut is_inside = Vec::with_capacity(changes.len());
    let mut count = 0;
    for change in changes {
        count += change;
        is_inside.push(count > 0);
    }
    is_inside
}

#[cfg(test)]
mod tests {
    use tac_ir::Stmt;

    use super::*;

    /// A procedure of this many statements, which do nothing but for these jumps.
    fn with_jumps(size: usize, jumps: &[(usize, usize)]) -> Proc {
        let mut proc = Proc {
            code: vec![Stmt::new(Op::Nop, None, []); size],
            ..Proc::default()
        };
        for &(from, to) in jumps {
            let label = proc.labels.intern(&format!("L{to}"));
            proc.labels.place(label, Some(to));
            proc.code[from] = Stmt::jump(label);
        }
        proc
    }

    #[test]
    fn a_short_procedure_stays_whole() {
        assert_eq!(starts(&with_jumps(9, &[]), 2), None);
        assert_eq!(starts(&with_jumps(10, &[]), 2), Some(vec![0, 4, 8]));
    }

    #[test]
    fn a_loop_is_not_cut_and_keeps_the_statement_above_it() {
        assert_eq!(starts(&with_jumps(12, &[(9, 4)]), 2), Some(vec![0, 10]));
    }

    #[test]
    fn a_very_long_loop_is_cut_and_its_header_starts_a_part() {
        let starts = starts(&with_jumps(100, &[(99, 1)]), 2).unwrap();
        assert_eq!(starts[..3], [0, 1, 5]);
    }

    #[test]
    fn a_far_jump_into_a_loop_is_not_cut() {
        let proc = with_jumps(100, &[(0, 95), (99, 90)]);
        assert_eq!(starts(&proc, 2), None);
    }
}
