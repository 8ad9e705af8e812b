//! Registers and temporaries hold an integer now and a float later. So for the inference of types, each value that
//! one of them takes gets a name of its own, and each use the type of the definitions that reach it.
//!
//! ```text
//! t1 = i + 1           v1 = i + 1
//! t2 = t1 / 2    =>    t2 = v1 / 2
//! t1 = r * 3.14        v2 = r * 3.14
//! ```
//!
//! A value that comes into a block from its predecessors has a name too, into which theirs are copied.

use rustc_hash::FxHashMap;
use smol_str::format_smolstr;
use tac_blocks::{Block, Cfg};
use tac_ir::{EntityRef, Kind, Operand, Proc, Role, Scope, Stmt, Var, Vars, is_temporary};

use crate::stated::{Stated, StatedIn};

/// A procedure in which each value of a reused name has a variable of its own.
pub(super) struct Split {
    /// The statements keep their positions. The copies of `joins` follow them.
    pub proc: Proc,
    /// For each value, the variable that it is a value of.
    pub origins: FxHashMap<Var, Var>,
    /// A value, and the value at the start of a later block that it flows into.
    pub joins: Vec<(Var, Var)>,
    /// The values that are there when the procedure starts.
    pub inputs: Vec<Var>,
}

/// Every procedure split by value, or none if no name is reused.
pub(super) fn split_all(procs: &[Proc], stated: &Stated) -> Vec<Split> {
    let reused: Vec<Vec<bool>> = procs
        .iter()
        .zip(&stated.procs)
        .map(|(proc, within)| reused_names(proc, within, stated))
        .collect();
    if !reused.iter().any(|is_reused| is_reused.contains(&true)) {
        return Vec::new();
    }
    procs
        .iter()
        .zip(&reused)
        .map(|(proc, is_reused)| split(proc, is_reused))
        .collect()
}

/// For each variable, whether it is a register, or an undeclared temporary that is assigned more than once.
fn reused_names(proc: &Proc, within: &StatedIn, stated: &Stated) -> Vec<bool> {
    let mut assignments = vec![0u32; proc.vars.len()];
    // Other code may read or write these, so they need one place.
    let mut has_location = vec![false; proc.vars.len()];
    for stmt in &proc.code {
        if let Some(dest) = stmt.dest {
            assignments[dest.index()] += 1;
        }
        if stmt.thunks().next().is_some() {
            stmt.visit_vars(&mut |var| has_location[var.index()] = true);
        }
        for (arg, role) in stmt.args.iter().zip(stmt.roles()) {
            if let (Some(var), Role::Location) = (arg.var(), role) {
                has_location[var.index()] = true;
            }
        }
    }
    let is_reused = |var: Var| {
        let name = proc.vars.name(var);
        let info = &proc.vars[var];
        let is_declared = within.own.contains_key(&var) || stated.top.contains_key(name);
        let is_temporary =
            info.kind == Kind::Scalar && info.scope == Scope::Local && is_temporary(name);
        let is_free = is_temporary && !is_declared && !has_location[var.index()];
        info.kind == Kind::Register || (is_free && assignments[var.index()] > 1)
    };
    proc.vars.iter().map(is_reused).collect()
}

fn split(proc: &Proc, is_reused: &[bool]) -> Split {
    let mut split = proc.clone();
    let mut splitter = Splitter {
        vars: &mut split.vars,
        is_reused,
        origins: FxHashMap::default(),
        at_start: FxHashMap::default(),
        unjoined: Vec::new(),
    };
    let cfg = Cfg::new(proc);
    let mut at_end = FxHashMap::default();
    for block in cfg.blocks() {
        let mut held = FxHashMap::default();
        for stmt in &mut split.code[cfg.range(block)] {
            splitter.rename(stmt, &mut held, Some(block));
        }
        at_end.extend(held.into_iter().map(|(var, value)| ((block, var), value)));
    }

    let is_reachable = cfg.reachable_from(cfg.entry());
    let mut joins = Vec::new();
    let mut inputs = Vec::new();
    while let Some((block, var, value)) = splitter.unjoined.pop() {
        if block == cfg.entry() {
            inputs.push(value);
        }
        for &pred in cfg.preds(block) {
            if is_reachable[pred.index()] || !is_reachable[block.index()] {
                let from = at_end
                    .get(&(pred, var))
                    .copied()
                    .unwrap_or_else(|| splitter.value_at_start(pred, var));
                joins.push((from, value));
            }
        }
    }
    let origins = splitter.origins;
    split
        .code
        .extend(joins.iter().map(|&(from, to)| Stmt::copy(to, from)));
    Split {
        proc: split,
        origins,
        joins,
        inputs,
    }
}

struct Splitter<'a> {
    vars: &'a mut Vars,
    is_reused: &'a [bool],
    origins: FxHashMap<Var, Var>,
    at_start: FxHashMap<(Block, Var), Var>,
    /// The values at the starts of blocks that are not yet joined to those of the predecessors.
    unjoined: Vec<(Block, Var, Var)>,
}

impl Splitter<'_> {
    /// `held` has the value of each name so far. The code of a thunk is in no block, and starts afresh.
    fn rename(&mut self, stmt: &mut Stmt, held: &mut FxHashMap<Var, Var>, block: Option<Block>) {
        for thunk in stmt.thunks_mut() {
            let mut held = FxHashMap::default();
            for stmt in &mut thunk.code {
                self.rename(stmt, &mut held, None);
            }
            self.read(&mut thunk.result, &mut held, None);
        }
        self.read(&mut stmt.args, held, block);
        if let Some(dest) = stmt.dest.filter(|dest| self.is_reused[dest.index()]) {
            let value = self.new_value(dest);
            held.insert(dest, value);
            stmt.dest = Some(value);
        }
    }

    fn read(
        &mut self,
        operands: &mut [Operand],
        held: &mut FxHashMap<Var, Var>,
        block: Option<Block>,
    ) {
        for operand in operands {
            let Some(var) = operand.var().filter(|var| self.is_reused[var.index()]) else {
                continue;
            };
            let value = held.entry(var).or_insert_with(|| match block {
                Some(block) => self.value_at_start(block, var),
                None => self.new_value(var),
            });
            *operand = Operand::Var(*value);
        }
    }

    fn value_at_start(&mut self, block: Block, var: Var) -> Var {
        if let Some(&value) = self.at_start.get(&(block, var)) {
            return value;
        }
        let value = self.new_value(var);
        self.at_start.insert((block, var), value);
        self.unjoined.push((block, var, value));
        value
    }

    fn new_value(&mut self, var: Var) -> Var {
        // No name in a listing has a space in it.
        let name = format_smolstr!(" {}", self.vars.len());
        let value = self.vars.declare(name, self.vars[var].clone());
        self.origins.insert(value, var);
        value
    }
}
