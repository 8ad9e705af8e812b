//! The pass table. A new pass is a file under `passes`, a row here, and a case file.

use tac_flow::{Effects, Facts};
use tac_ir::{Edits, Note, Program};

use crate::passes::*;
use crate::settings::Settings;

/// A named optimization.
#[derive(Debug)]
pub struct Pass {
    id: PassId,
    name: &'static str,
    summary: &'static str,
    pub(crate) run: Run,
    /// It can keep within blocks, so it runs under `--local`.
    pub(crate) local: bool,
    /// It runs on machine code, which must keep its registers and operand forms.
    pub(crate) machine: bool,
    /// One run changes a loop only once, so it runs again until nothing changes.
    pub(crate) repeats: bool,
    /// It has to see where a procedure starts and ends, so it never runs on a part.
    pub(crate) whole: bool,
}

/// How a pass is run.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Run {
    /// It edits one procedure, and so may run on several at once.
    Proc(fn(&Facts, &Settings, &mut Edits)),
    Program(ProgramPass),
}

/// A pass that changes the program itself, and says whether it did. It gives its reasons if there is a list for them.
pub(crate) type ProgramPass = fn(&mut Program, &Effects, &Settings, Option<&mut Vec<Note>>) -> bool;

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

impl PassId {
    /// The pass that `--pass` knows by this name.
    pub(crate) fn named(name: &str) -> Option<Self> {
        let pass = PASSES.iter().find(|pass| pass.name == name)?;
        Some(pass.id)
    }

    pub(crate) fn name_and_summary(self) -> (&'static str, &'static str) {
        (self.pass().name, self.pass().summary)
    }

    /// Its place in the table.
    pub(crate) fn index(self) -> usize {
        self as usize
    }

    pub(crate) fn pass(self) -> &'static Pass {
        &PASSES[self.index()]
    }
}

/// Makes `PassId` and `PASSES` from the same rows. The words in brackets are the flags of `Pass` that are set.
macro_rules! table {
    ($($id:ident $name:literal $run:ident $module:ident [$($flag:ident)*] $summary:literal;)*) => {
        /// Names a pass in a way that the compiler checks.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum PassId {
            $($id),*
        }

        const PASSES: &[Pass] = &[$(Pass {
            $($flag: true,)*
            ..Pass {
                id: PassId::$id,
                name: $name,
                summary: $summary,
                run: Run::$run($module::run),
                local: false,
                machine: false,
                repeats: false,
                whole: false,
            }
        }),*];
    };
}

table! {
    Fold        "fold"        Proc    fold        [local]         "Constant folding: compute operations on constants";
    ConstProp   "const-prop"  Proc    const_prop  [local]         "Constant propagation: replace variables by the constants that they must hold";
    Algebra     "algebra"     Proc    algebra     [local]         "Algebraic simplification: apply identities such as x + 0 = x";
    Strength    "strength"    Proc    strength    [local]         "Strength reduction: replace operations by cheaper ones";
    CopyProp    "copy-prop"   Proc    copy_prop   [local]         "Forward copy propagation: use the source of a copy in place of its destination";
    Coalesce    "coalesce"    Proc    coalesce    [local]         "Backward copy propagation: compute a value straight into the variable that it is copied to";
    Cse         "cse"         Proc    cse         [local]         "Common subexpression elimination: reuse expressions that every path has computed";
    Dag         "dag"         Proc    dag         [local]         "Local value numbering: rebuild each block from its DAG, computing every value once";
    Dce         "dce"         Proc    dce         [local machine] "Dead code elimination: remove statements whose results are never used";
    Unreachable "unreachable" Proc    unreachable [local machine] "Unreachable code elimination: remove blocks that no path reaches";
    Jumps       "jumps"       Proc    jumps       [local machine] "Flow-of-control optimization: shorten jumps to jumps, over jumps and to the next statement";
    LoadElim    "load-elim"   Proc    load_elim   [local]         "Redundant load and dead store elimination: reuse what a cell is known to hold";
    Pre         "pre"         Proc    pre         []              "Partial redundancy elimination at nearby joins: reuse what some paths have computed, and compute it on the others";
    Lcm         "lcm"         Proc    lcm         []              "Lazy code motion: compute each expression at the latest of the earliest places that leave no redundancy";
    Hoist       "hoist"       Proc    hoist       []              "Code hoisting: compute a very busy expression once, before the branch whose ways all compute it";
    Licm        "licm"        Proc    licm        []              "Loop-invariant code motion: move computations that never change in a loop out of it";
    Promote     "promote"     Proc    promote     []              "Global variable migration: keep a cell or a global in a local for the length of a loop";
    Carry       "carry"       Proc    carry       []              "Predictive commoning: keep what one iteration has loaded or stored for the next, which would load it";
    IvStrength  "iv-strength" Proc    iv_strength []              "Induction variable strength reduction: keep the multiples of a counter up to date by adding";
    IvElim      "iv-elim"     Proc    iv_elim     []              "Induction variable elimination: drop a counter that is only tested, and test one in step with it";
    IvMerge     "iv-merge"    Proc    iv_merge    []              "Induction variable merging: use one counter for two that step alike and start a constant apart";
    ClosedForm  "closed-form" Proc    closed_form []              "Closed forms: replace a loop that only counts and adds by the formulas for its results";
    Fuse        "fuse"        Proc    fuse        [repeats]       "Loop fusion, or jamming: make one loop of two neighbours that run equally often";
    Interchange "interchange" Proc    interchange [repeats]       "Loop interchange: swap nested loops, so that the inner one walks along memory";
    Unroll      "unroll"      Proc    unroll      []              "Loop unrolling: put several iterations of a counted loop in one";
    Rotate      "rotate"      Proc    rotate      []              "Loop inversion, or rotation: test a loop at its bottom";
    Unswitch    "unswitch"    Proc    unswitch    []              "Loop unswitching: make a test that never changes in a loop once, in front of two loops";
    Double      "double"      Proc    double      []              "Loop doubling: run a body twice over, so that values take turns in place of being copied";
    Conditions  "conditions"  Proc    conditions  []              "Redundant test elimination: decide tests from the tests that led to them";
    Bounds      "bounds"      Proc    bounds      []              "Bounds check elimination: decide tests from the ranges of their operands";
    Equalities  "equalities"  Proc    equalities  []              "Equality propagation: behind a test that shows a variable to equal a constant or another, compute with that";
    Thread      "thread"      Proc    thread      []              "Jump threading: send a path that decides a later test straight to the outcome";
    AndOr       "and-or"      Proc    and_or      []              "Short-circuit evaluation: test the two halves of a compound condition one after the other";
    Returns     "returns"     Proc    returns     [whole]         "Return elimination: let a procedure without a result run off its end";
    Reassociate "reassociate" Proc    reassociate [local]         "Reassociation: compute an integer from one that is a constant away";
    Rename      "rename"      Proc    rename      []              "Variable renaming: give a value a name of its own where the reuse of a name keeps a copy alive";
    Scalarize   "scalarize"   Proc    scalarize   [whole]         "Scalar replacement of aggregates: turn the cells of a small local object into variables";
    Sink        "sink"        Proc    sink        []              "Code sinking: move a computation down to the one branch that uses it";
    TailDup     "tail-dup"    Proc    tail_dup    []              "Tail duplication: replace a jump by a copy of the short code that it leads to";
    Layout      "layout"      Proc    layout      []              "Basic block reordering: order the blocks so that frequent jumps fall away";
    Devirtualize "devirtualize" Program devirtualize []           "Devirtualization: call a procedure by name where a call through an address can reach no other";
    Inline      "inline"      Program inline      []              "Inline expansion, or inlining: put a procedure's body in the place of a call to it";
    Ipcp        "ipcp"        Program ipcp        []              "Interprocedural constant propagation: carry constants across calls, and drop unused parameters";
    TailCall    "tail-call"   Proc    tail_call   [whole]         "Tail recursion elimination: turn a procedure's last call to itself into a jump";
    DeadProcs   "dead-procs"  Program dead_procs  []              "Dead procedure elimination: remove the procedures that main never comes to call";
}

/// Every pass.
pub fn passes() -> &'static [Pass] {
    PASSES
}
