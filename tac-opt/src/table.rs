//! The pass table. A new pass is a file under `passes`, a row here, and a case file.

use tac_flow::{Effects, Facts};
use tac_ir::{Edits, Note, Program};

use crate::passes::*;
use crate::settings::Settings;

/// A named optimization.
#[derive(Debug)]
pub struct Pass {
    name: &'static str,
    summary: &'static str,
    pub(crate) run: Run,
    /// It can keep within blocks, so it runs under `--local`.
    pub(crate) local: bool,
    /// It runs on machine code, which must keep its registers and operand forms.
    pub(crate) machine: bool,
    /// One run changes a loop only once, so it runs again until nothing changes.
    pub(crate) repeats: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Run {
    /// It edits one procedure, and so may run on several at once.
    Proc(fn(&Facts, &Settings, &mut Edits)),
    /// It changes the program itself, and says whether it did. It gives its reasons if there is a list for them.
    Program(fn(&mut Program, &Effects, &Settings, Option<&mut Vec<Note>>) -> bool),
}

impl Pass {
    /// The name that `--pass` takes.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The textbook's name for it, a colon, and what it does.
    pub fn summary(&self) -> &'static str {
        self.summary
    }
}

macro_rules! table {
    ($($name:literal $run:ident $module:ident [$($can:ident)*] $summary:literal;)*) => {
        &[$(Pass {
            $($can: true,)*
            ..Pass { name: $name, summary: $summary, run: Run::$run($module::run), local: false, machine: false, repeats: false }
        }),*]
    };
}

const PASSES: &[Pass] = table! {
    "fold"        Proc    fold        [local]         "Constant folding: compute operations on constants";
    "const-prop"  Proc    const_prop  [local]         "Constant propagation: replace variables by the constants that they must hold";
    "algebra"     Proc    algebra     [local]         "Algebraic simplification: apply identities such as x + 0 = x";
    "strength"    Proc    strength    [local]         "Strength reduction: replace operations by cheaper ones";
    "copy-prop"   Proc    copy_prop   [local]         "Forward copy propagation: use the source of a copy in place of its destination";
    "coalesce"    Proc    coalesce    [local]         "Backward copy propagation: compute a value straight into the variable that it is copied to";
    "cse"         Proc    cse         [local]         "Common subexpression elimination: reuse expressions that every path has computed";
    "dag"         Proc    dag         [local]         "Local value numbering: rebuild each block from its DAG, computing every value once";
    "dce"         Proc    dce         [local machine] "Dead code elimination: remove statements whose results are never used";
    "unreachable" Proc    unreachable [local machine] "Unreachable code elimination: remove blocks that no path reaches";
    "jumps"       Proc    jumps       [local machine] "Flow-of-control optimization: shorten jumps to jumps, over jumps and to the next statement";
    "load-elim"   Proc    load_elim   [local]         "Redundant load and dead store elimination: reuse what a cell is known to hold";
    "pre"         Proc    pre         []              "Partial redundancy elimination: reuse what some paths have computed, and compute it on the others";
    "licm"        Proc    licm        []              "Loop-invariant code motion: move computations that never change in a loop out of it";
    "promote"     Proc    promote     []              "Global variable migration: keep a cell or a global in a local for the length of a loop";
    "iv-strength" Proc    iv_strength []              "Induction variable strength reduction: keep the multiples of a counter up to date by adding";
    "iv-elim"     Proc    iv_elim     []              "Induction variable elimination: drop a counter that is only tested, and test one in step with it";
    "fuse"        Proc    fuse        [repeats]       "Loop fusion, or jamming: make one loop of two neighbours that run equally often";
    "interchange" Proc    interchange [repeats]       "Loop interchange: swap nested loops, so that the inner one walks along memory";
    "unroll"      Proc    unroll      []              "Loop unrolling: put several iterations of a counted loop in one";
    "rotate"      Proc    rotate      []              "Loop inversion, or rotation: test a loop at its bottom";
    "unswitch"    Proc    unswitch    []              "Loop unswitching: make a test that never changes in a loop once, in front of two loops";
    "double"      Proc    double      []              "Loop doubling: run a body twice over, so that values take turns in place of being copied";
    "conditions"  Proc    conditions  []              "Redundant test elimination: decide tests from the tests that led to them";
    "thread"      Proc    thread      []              "Jump threading: send a path that decides a later test straight to the outcome";
    "and-or"      Proc    and_or      []              "Short-circuit evaluation: test the two halves of a compound condition one after the other";
    "returns"     Proc    returns     []              "Return elimination: let a procedure without a result run off its end";
    "reassociate" Proc    reassociate [local]         "Reassociation: compute an integer from one that is a constant away";
    "rename"      Proc    rename      []              "Variable renaming: give a value a name of its own where the reuse of a name keeps a copy alive";
    "scalarize"   Proc    scalarize   []              "Scalar replacement of aggregates: turn the cells of a small local object into variables";
    "sink"        Proc    sink        []              "Code sinking: move a computation down to the one branch that uses it";
    "tail-dup"    Proc    tail_dup    []              "Tail duplication: replace a jump by a copy of the short code that it leads to";
    "layout"      Proc    layout      []              "Basic block reordering: order the blocks so that frequent jumps fall away";
    "inline"      Program inline      []              "Inline expansion, or inlining: put a procedure's body in the place of a call to it";
    "ipcp"        Program ipcp        []              "Interprocedural constant propagation: carry constants across calls, and drop unused parameters";
    "tail-call"   Proc    tail_call   []              "Tail recursion elimination: turn a procedure's last call to itself into a jump";
    "dead-procs"  Program dead_procs  []              "Dead procedure elimination: remove the procedures that main never comes to call";
};

/// Every pass.
pub fn passes() -> &'static [Pass] {
    PASSES
}
