//! Gives a program its input in the one way that the target has: as main's parameters, or by `read`.
//!
//! ```text
//! proc main() {              proc main(n) {
//!     read n         <=>         print n
//!     print n                }
//! }
//! ```

use tac_blocks::Cfg;
use tac_dom::{Dominators, Loops};
use tac_ir::{Edits, EntityRef, Fault, Header, Mode, Op, Proc, Scope, Stmt, Target, Var};

use crate::refusal::cannot_write;

/// Makes a parameter of each `read`, and then of each of the `inputs`.
pub(super) fn take_as_parameters(
    header: &Header,
    proc: &mut Proc,
    inputs: &[Var],
    proc_runs_once: bool,
    target: &Target,
) -> Result<(), Fault> {
    let cfg = Cfg::new(proc);
    let dominators = Dominators::new(&cfg, cfg.entry());
    let loops = Loops::new(&cfg, &dominators);
    let is_reducible = dominators.is_reducible(&cfg);
    let mut blocks = dominators.reverse_postorder().to_vec();
    blocks.extend(
        cfg.blocks()
            .filter(|&block| !dominators.is_reachable(block)),
    );

    let mut is_in_use = vec![false; proc.vars.len()];
    for var in proc.params.iter().chain(inputs) {
        is_in_use[var.index()] = true;
    }
    let mut edits = Edits::new(header, proc, false);
    let mut params = Vec::new();
    for block in blocks {
        // A `read` in a loop takes many values, and one that is skipped leaves its value to the next `read`.
        let is_first = cfg.preds(block) == [cfg.entry()];
        let is_outside_cycles = is_reducible && loops.nesting(block) == 0;
        let runs_once = is_first || (is_outside_cycles && dominators.dominates(block, cfg.exit()));
        for at in cfg.range(block) {
            let stmt = &proc.code[at];
            if let (Op::Read, Some(dest)) = (stmt.op, stmt.dest) {
                if !proc_runs_once || !runs_once {
                    let reason = "its only input is main's arguments, so a `read` has to run exactly once, in main";
                    return Err(cannot_write(header, proc, stmt, target, reason));
                }
                if is_in_use[dest.index()] {
                    // In `x = 1; print x; read x`, the parameter cannot be `x` itself.
                    let param = edits.temporary(proc.vars[dest].ty);
                    edits
                        .change(at, String::new)
                        .replace(at, Stmt::copy(dest, param));
                    params.push(param);
                } else {
                    edits.change(at, String::new).delete(at);
                    params.push(dest);
                }
            }
            for var in stmt.vars() {
                is_in_use[var.index()] = true;
            }
        }
    }
    edits.finish().apply(header, proc);
    for &param in params.iter().chain(inputs) {
        proc.vars[param].scope = Scope::Param(Mode::Value);
        proc.params.push(param);
    }
    Ok(())
}

/// Starts main with a `read` for each of its parameters, and then for each of the `inputs`.
pub(super) fn take_by_reading(header: &Header, main: &mut Proc, inputs: &[Var]) {
    let params = std::mem::take(&mut main.params);
    for &param in &params {
        main.vars[param].scope = Scope::Local;
    }
    let mut edits = Edits::new(header, main, false);
    for &var in params.iter().chain(inputs) {
        let read = Stmt::new(Op::Read, Some(var), []);
        edits.change(0, String::new).insert_above(0, read);
    }
    edits.finish().apply(header, main);
}
