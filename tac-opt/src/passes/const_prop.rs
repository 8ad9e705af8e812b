//! Constant propagation: replace a variable by the constant that it holds on every path that can be taken.
//!
//! ```text
//! k = 4                 k = 4
//! m = k * 2        =>   m = 4 * 2
//! if m < 5 goto L1      if 8 < 5 goto L1
//! ```
//!
//! This is Wegman and Zadeck's sparse conditional algorithm. Every value starts as unknown and every block as
//! unreached, and a branch on constants opens only one of its ways. The operations are left to `fold`.

use tac_blocks::Block;
use tac_flow::{Def, Facts, User, Val};
use tac_ir::{Edits, EntityRef, Kind, Op, Operand, Role, Scope, Stmt, Value};

use super::fold::{is_on_strings, result_on_strings};
use crate::settings::Settings;
use crate::words;

pub(crate) fn run(facts: &Facts, settings: &Settings, edits: &mut Edits) {
    let mut solver = Solver::new(facts, settings);
    solver.solve();
    for (at, stmt) in facts.statements() {
        if facts.is_volatile(stmt) {
            continue;
        }
        let mut new: Option<Stmt> = None;
        for (index, &arg) in stmt.args.iter().enumerate() {
            let Lattice::Constant(constant) = solver.operand(at, index) else {
                continue;
            };
            if arg != constant && takes_constant(stmt, index, constant) {
                new.get_or_insert_with(|| stmt.clone()).args[index] = constant;
            }
        }
        if let Some(new) = new {
            let mut change = edits.change(at, || reason(facts, stmt, &new));
            change.replace(at, new);
        }
    }
}

fn takes_constant(stmt: &Stmt, index: usize, constant: Operand) -> bool {
    // `"a" + 1` is no statement. A string goes only where `fold` can use it, and into the output.
    if matches!(constant, Operand::Text(_)) {
        return is_on_strings(stmt.op) || stmt.op == Op::Put;
    }
    // `&x`, `*p` and `(*p)(x)` need the variable itself.
    let is_called = index == 0 && stmt.is_indirect();
    stmt.roles()[index] == Role::Value && !is_called
}

/// What is known of a value. It only ever moves down this list.
#[derive(Clone, Copy, PartialEq)]
enum Lattice {
    Unknown,
    Constant(Operand),
    Varying,
}

/// Where control has been seen to go from a block. It too only ever moves down.
#[derive(Clone, Copy, PartialEq)]
enum Flow {
    Unreached,
    Nowhere,
    To(Block),
    Everywhere,
}

struct Solver<'a> {
    facts: &'a Facts<'a>,
    settings: &'a Settings,
    values: Vec<Lattice>,
    flow: Vec<Flow>,
    /// The values that have moved down, and whose users have yet to be looked at.
    value_worklist: Vec<Val>,
    /// The edges that have become executable, and whose targets have yet to be looked at.
    edge_worklist: Vec<(Block, Block)>,
}

impl<'a> Solver<'a> {
    fn new(facts: &'a Facts<'a>, settings: &'a Settings) -> Self {
        let values = (0..facts.ssa().count()).map(Val::new);
        Self {
            facts,
            settings,
            values: values.map(|value| initial(facts, value)).collect(),
            flow: vec![Flow::Unreached; facts.cfg().size()],
            value_worklist: Vec::with_capacity(facts.ssa().count()),
            edge_worklist: Vec::new(),
        }
    }

    fn solve(&mut self) {
        self.reach(self.facts.cfg().entry());
        loop {
            if let Some(value) = self.value_worklist.pop() {
                self.visit_users(value);
            } else if let Some((from, to)) = self.edge_worklist.pop() {
                self.visit_edge(from, to);
            } else {
                return;
            }
        }
    }

    fn visit_users(&mut self, value: Val) {
        let facts = self.facts;
        for &user in &facts.users()[value] {
            match user {
                User::Stmt(at) => {
                    let block = facts.cfg().block_of(at as usize);
                    if self.flow[block.index()] != Flow::Unreached {
                        self.evaluate(at as usize);
                    }
                }
                User::Phi(phi, pred) => {
                    if self.is_executable(pred, facts.ssa().block(phi)) {
                        self.meet(phi, self.values[value.index()]);
                    }
                }
                User::Exit => {}
            }
        }
    }

    fn visit_edge(&mut self, from: Block, to: Block) {
        let ssa = self.facts.ssa();
        let users = self.facts.users();
        for phi in ssa.phis(to) {
            if self.values[phi.index()] == Lattice::Varying || users[phi].is_empty() {
                continue;
            }
            let incoming = match ssa.arg(phi, from) {
                Some(arg) => self.values[arg.index()],
                None => Lattice::Varying,
            };
            self.meet(phi, incoming);
        }
        self.reach(to);
    }

    /// Evaluates a block, the first time that control gets there.
    fn reach(&mut self, block: Block) {
        if self.flow[block.index()] != Flow::Unreached {
            return;
        }
        self.flow[block.index()] = Flow::Nowhere;
        let cfg = self.facts.cfg();
        for at in cfg.range(block) {
            self.evaluate(at);
        }
        let ends_in_branch = cfg.ways(self.facts.proc, block).is_some();
        if !ends_in_branch {
            self.add_flow(block, Flow::Everywhere);
        }
    }

    fn is_executable(&self, from: Block, to: Block) -> bool {
        let flow = self.flow[from.index()];
        flow == Flow::Everywhere || flow == Flow::To(to)
    }

    /// Records that control can leave a block this way.
    fn add_flow(&mut self, block: Block, flow: Flow) {
        let old = self.flow[block.index()];
        if old == flow || old == Flow::Everywhere {
            return;
        }
        self.flow[block.index()] = if old == Flow::Nowhere {
            flow
        } else {
            Flow::Everywhere
        };
        for &succ in self.facts.cfg().succs(block) {
            if old != Flow::To(succ) && self.is_executable(block, succ) {
                self.edge_worklist.push((block, succ));
            }
        }
    }

    #[inline]
    fn meet(&mut self, value: Val, incoming: Lattice) {
        let old = self.values[value.index()];
        if incoming == Lattice::Unknown || incoming == old || old == Lattice::Varying {
            return;
        }
        self.values[value.index()] = if old == Lattice::Unknown {
            incoming
        } else {
            Lattice::Varying
        };
        self.value_worklist.push(value);
    }

    /// What is known of one operand of a statement.
    #[inline(always)]
    fn operand(&self, at: usize, index: usize) -> Lattice {
        let ssa = self.facts.ssa();
        let Some(value) = ssa.uses(at)[index] else {
            return Lattice::Constant(self.facts.proc.code[at].args[index]);
        };
        if self.settings.local {
            let from = ssa.assigned_at(value);
            if !from.is_some_and(|from| self.settings.sees(self.facts, from, at)) {
                return Lattice::Varying;
            }
        }
        self.values[value.index()]
    }

    /// Works out the result of a statement, or where a branch goes, from what is known of its operands.
    #[inline]
    fn evaluate(&mut self, at: usize) {
        let facts = self.facts;
        let stmt = &facts.proc.code[at];
        let result = facts.ssa().def_at(at);
        let has_nothing_to_learn = match result {
            Some(result) => self.values[result.index()] == Lattice::Varying,
            None => stmt.op != Op::Branch,
        };
        if has_nothing_to_learn {
            return;
        }
        let is_computable =
            stmt.op.is_operator() || stmt.op == Op::Branch || is_on_strings(stmt.op);
        let mut operands = None;
        if is_computable && !facts.is_volatile(stmt) {
            match (self.operand(at, 0), self.operand(at, stmt.args.len() - 1)) {
                (Lattice::Constant(left), Lattice::Constant(right)) => {
                    operands = Some([left, right]);
                }
                (Lattice::Varying, _) | (_, Lattice::Varying) => {}
                // It is evaluated again once more is known.
                _ => return,
            }
        }
        match result {
            Some(result) => {
                let constant = operands.and_then(|operands| fold(facts, stmt, operands));
                self.meet(result, constant.map_or(Lattice::Varying, Lattice::Constant));
            }
            None => {
                let block = facts.cfg().block_of(at);
                self.add_flow(block, self.branch_flow(block, stmt, operands));
            }
        }
    }

    /// Where a branch goes, given its operands if they are constants.
    fn branch_flow(&self, block: Block, branch: &Stmt, operands: Option<[Operand; 2]>) -> Flow {
        if self.settings.local {
            return Flow::Everywhere;
        }
        let Some((left, right)) = operands.and_then(|operands| numbers(self.facts, operands))
        else {
            return Flow::Everywhere;
        };
        match self.facts.cfg().ways(self.facts.proc, block) {
            Some((taken, _)) if branch.test.jumps(branch.ty, left, right) => Flow::To(taken),
            Some((_, not_taken)) => Flow::To(not_taken),
            None => Flow::Everywhere,
        }
    }
}

/// What is known of a value before anything is evaluated.
fn initial(facts: &Facts, value: Val) -> Lattice {
    match facts.ssa().def(value) {
        Def::Stmt(_) | Def::Phi(_) => Lattice::Unknown,
        Def::Entry => initial_zero(facts, value).map_or(Lattice::Varying, Lattice::Constant),
        Def::Effect(_) | Def::Clobber(_) => Lattice::Varying,
    }
}

/// The 0 with which a local starts, unless it starts unset, as in Bril, or is an input, as at a listing's top level.
fn initial_zero(facts: &Facts, value: Val) -> Option<Operand> {
    let meaning = facts.header.meaning();
    let is_top_level = meaning.main_is_top_level && facts.proc.is_main();
    if meaning.unset_variables_trap || is_top_level || facts.is_part() {
        return None;
    }
    let var = &facts.proc.vars[facts.ssa().var(value)?];
    if var.scope != Scope::Local || var.kind != Kind::Scalar {
        return None;
    }
    Value::Int(0).constant(var.ty)
}

/// What a statement assigns, unless it traps or the dialect cannot write the result.
fn fold(facts: &Facts, stmt: &Stmt, operands: [Operand; 2]) -> Option<Operand> {
    if is_on_strings(stmt.op) {
        return result_on_strings(facts, stmt, operands);
    }
    if let (Op::Copy | Op::Convert, [string @ Operand::Text(_), _]) = (stmt.op, operands) {
        return (!stmt.ty.is_float()).then_some(string);
    }
    let (left, right) = numbers(facts, operands)?;
    let value = stmt.op.eval(stmt.ty, left, right).ok()?;
    facts
        .header
        .target()
        .constant(value, facts.proc.vars[stmt.dest?].ty)
}

/// The values of two constants, if both are numbers that a pass may compute with.
fn numbers(facts: &Facts, [left, right]: [Operand; 2]) -> Option<(Value, Value)> {
    let target = facts.header.target();
    target.value(left).zip(target.value(right))
}

fn reason(facts: &Facts, old: &Stmt, new: &Stmt) -> String {
    let name = |operand| words::operand(facts, operand);
    let phrase = |old, new| format!("{} is always {}", name(old), name(new));
    words::replacements(old, new, phrase).join(" and ") + " here"
}
