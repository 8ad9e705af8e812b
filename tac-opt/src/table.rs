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

    /// What it does, in a line.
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
    "fold"        Proc    fold        [local]         "Compute operations on constants";
    "const-prop"  Proc    const_prop  [local]         "Replace variables by the constants that they must hold";
    "algebra"     Proc    algebra     [local]         "Apply identities such as x + 0 = x";
    "strength"    Proc    strength    [local]         "Replace operations by cheaper ones";
    "copy-prop"   Proc    copy_prop   [local]         "Use the source of a copy in place of its destination";
    "coalesce"    Proc    coalesce    [local]         "Compute a value straight into the variable that it is copied to";
    "cse"         Proc    cse         [local]         "Reuse expressions that every path has computed";
    "dag"         Proc    dag         [local]         "Rebuild each block from its DAG, computing every value once";
    "dce"         Proc    dce         [local machine] "Remove statements whose results are never used";
    "unreachable" Proc    unreachable [local machine] "Remove blocks that no path reaches";
    "jumps"       Proc    jumps       [local machine] "Shorten jumps to jumps, over jumps and to the next statement";
    "load-elim"   Proc    load_elim   [local]         "Remove redundant loads and dead stores";
    "pre"         Proc    pre         []              "Remove expressions that some paths have computed, by computing them on the others";
    "licm"        Proc    licm        []              "Move computations that never change in a loop out of it";
    "promote"     Proc    promote     []              "Keep a cell or a global in a local for the length of a loop";
    "iv-strength" Proc    iv_strength []              "Keep the multiples of a counter up to date by adding";
    "iv-elim"     Proc    iv_elim     []              "Remove a counter that is only tested, and test a variable in step with it";
    "fuse"        Proc    fuse        [repeats]       "Make one loop of two neighbours that run equally often";
    "interchange" Proc    interchange [repeats]       "Let nested loops change places, so that the inner one walks along memory";
    "unroll"      Proc    unroll      []              "Put several iterations of a counted loop in one";
    "rotate"      Proc    rotate      []              "Test a loop at its bottom";
    "unswitch"    Proc    unswitch    []              "Make a test that never changes in a loop once, in front of two loops";
    "double"      Proc    double      []              "Run a loop's body twice over, so that values take turns in place of being copied";
    "conditions"  Proc    conditions  []              "Decide tests from the tests that led to them";
    "thread"      Proc    thread      []              "Send a path that decides a later test straight to the outcome";
    "and-or"      Proc    and_or      []              "Test the two halves of a compound condition one after the other";
    "returns"     Proc    returns     []              "Let a procedure without a result run off its end";
    "reassociate" Proc    reassociate [local]         "Compute an integer from one that is a constant away";
    "rename"      Proc    rename      []              "Give a value a name of its own where the reuse of a name keeps a copy alive";
    "scalarize"   Proc    scalarize   []              "Turn the cells of a small local object into variables";
    "sink"        Proc    sink        []              "Move a computation down to the one branch that uses it";
    "tail-dup"    Proc    tail_dup    []              "Replace a jump by a copy of the short code that it leads to";
    "layout"      Proc    layout      []              "Order the blocks so that frequent jumps fall away";
    "inline"      Program inline      []              "Put a procedure's body in the place of a call to it";
    "ipcp"        Program ipcp        []              "Carry constants into and out of procedures, and drop unused parameters";
    "tail-call"   Proc    tail_call   []              "Turn a procedure's last call to itself into a jump, with accumulators if need be";
    "dead-procs"  Program dead_procs  []              "Remove the procedures that main never comes to call";
};

/// Every pass.
pub fn passes() -> &'static [Pass] {
    PASSES
}
