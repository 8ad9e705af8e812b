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
use tac_ir::{Edits, EntityRef, Kind, Op, Operand, Role, Scope, Value};

use crate::settings::Settings;
use crate::words;

pub(crate) fn run(facts: &Facts, settings: &Settings, edits: &mut Edits) {
    let mut solver = Solver::new(facts, settings);
    solver.solve();
    for (at, stmt) in facts
        .statements()
        .filter(|(_, stmt)| !facts.is_volatile(stmt))
    {
        let constant = |index: usize| match solver.operand(at, index) {
            Lattice::Constant(constant)
                if stmt.args[index] != constant && stmt.roles()[index] == Role::Value =>
            {
                Some(constant)
            }
            _ => None,
        };
        if (0..stmt.args.len()).any(|index| constant(index).is_some()) {
            let mut new = stmt.clone();
            new.args
                .iter_mut()
                .enumerate()
                .for_each(|(index, arg)| *arg = constant(index).unwrap_or(*arg));
            let reason = || {
                let known = stmt
                    .args
                    .iter()
                    .zip(&new.args)
                    .filter(|(old, new)| old != new);
                let mut phrases: Vec<_> = known
                    .map(|(&old, &new)| {
                        format!(
                            "{} is always {}",
                            words::operand(facts, old),
                            words::operand(facts, new)
                        )
                    })
                    .collect();
                phrases.dedup();
                phrases.join(" and ") + " here"
            };
            edits.change(at, reason).replace(at, new.clone());
        }
    }
}

/// What is known of a value. It only ever moves down this list.
#[derive(Clone, Copy, PartialEq)]
enum Lattice {
    Unknown,
    Constant(Operand),
    Varying,
}

/// Where control has been seen to go from a node.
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
    lowered: Vec<Val>,
    opened: Vec<(Block, Block)>,
}

impl<'a> Solver<'a> {
    fn new(facts: &'a Facts<'a>, settings: &'a Settings) -> Self {
        let (ssa, proc) = (facts.ssa(), facts.proc);
        let starts_at_zero = !facts.header.meaning().unset_variables_trap
            && !(proc.is_main() && facts.header.meaning().main_is_top_level);
        let initial = |value| match (ssa.def(value), ssa.var(value).map(|var| &proc.vars[var])) {
            (Def::Stmt(_) | Def::Phi(_), _) => Lattice::Unknown,
            (Def::Entry, Some(var))
                if starts_at_zero && (var.scope, var.kind) == (Scope::Local, Kind::Scalar) =>
            {
                Value::Int(0)
                    .constant(var.ty)
                    .map_or(Lattice::Varying, Lattice::Constant)
            }
            _ => Lattice::Varying,
        };
        let (values, flow) = (
            (0..ssa.count()).map(Val::new).map(initial).collect(),
            vec![Flow::Unreached; facts.cfg().size()],
        );
        Self {
            facts,
            settings,
            values,
            flow,
            lowered: Vec::new(),
            opened: Vec::new(),
        }
    }

    fn solve(&mut self) {
        let (cfg, ssa, users) = (self.facts.cfg(), self.facts.ssa(), self.facts.users());
        self.reach(cfg.entry());
        loop {
            if let Some(value) = self.lowered.pop() {
                for &user in &users[value] {
                    match user {
                        User::Stmt(at)
                            if self.flow[cfg.block_of(at as usize).index()] != Flow::Unreached =>
                        {
                            self.evaluate(at as usize)
                        }
                        User::Phi(phi, pred) if self.is_open(pred, ssa.block(phi)) => {
                            self.meet(phi, self.values[value.index()])
                        }
                        _ => {}
                    }
                }
            } else if let Some((from, to)) = self.opened.pop() {
                for phi in ssa.phis(to) {
                    if self.values[phi.index()] != Lattice::Varying && !users[phi].is_empty() {
                        self.meet(
                            phi,
                            ssa.arg(phi, from)
                                .map_or(Lattice::Varying, |arg| self.values[arg.index()]),
                        );
                    }
                }
                self.reach(to);
            } else {
                return;
            }
        }
    }

    fn is_open(&self, from: Block, to: Block) -> bool {
        [Flow::To(to), Flow::Everywhere].contains(&self.flow[from.index()])
    }

    fn reach(&mut self, block: Block) {
        if self.flow[block.index()] == Flow::Unreached {
            self.flow[block.index()] = Flow::Nowhere;
            self.facts
                .cfg()
                .range(block)
                .for_each(|at| self.evaluate(at));
            if self.facts.cfg().ways(self.facts.proc, block).is_none() {
                self.open(block, Flow::Everywhere);
            }
        }
    }

    fn open(&mut self, block: Block, flow: Flow) {
        let old = self.flow[block.index()];
        if old != flow && old != Flow::Everywhere {
            self.flow[block.index()] = if old == Flow::Nowhere {
                flow
            } else {
                Flow::Everywhere
            };
            for &succ in self.facts.cfg().succs(block) {
                self.opened.extend(
                    (old != Flow::To(succ) && self.is_open(block, succ)).then_some((block, succ)),
                );
            }
        }
    }

    #[inline]
    fn meet(&mut self, value: Val, with: Lattice) {
        let old = &mut self.values[value.index()];
        if with != Lattice::Unknown && *old != with && *old != Lattice::Varying {
            *old = if *old == Lattice::Unknown {
                with
            } else {
                Lattice::Varying
            };
            self.lowered.push(value);
        }
    }

    #[inline]
    fn operand(&self, at: usize, index: usize) -> Lattice {
        let ssa = self.facts.ssa();
        match ssa.uses(at)[index] {
            None => Lattice::Constant(self.facts.proc.code[at].args[index]),
            Some(value)
                if self.settings.local
                    && !ssa
                        .assigned_at(value)
                        .is_some_and(|from| self.settings.sees(self.facts, from, at)) =>
            {
                Lattice::Varying
            }
            Some(value) => self.values[value.index()],
        }
    }

    #[inline]
    fn evaluate(&mut self, at: usize) {
        let (facts, stmt) = (self.facts, &self.facts.proc.code[at]);
        let (result, target) = (facts.ssa().def_at(at), facts.header.target());
        if result.map_or(stmt.op != Op::Branch, |result| {
            self.values[result.index()] == Lattice::Varying
        }) {
            return;
        }
        let operands =
            match (stmt.op.is_operator() || stmt.op == Op::Branch) && !facts.is_volatile(stmt) {
                true => match (self.operand(at, 0), self.operand(at, stmt.args.len() - 1)) {
                    (Lattice::Constant(left), Lattice::Constant(right)) => {
                        target.value(left).zip(target.value(right))
                    }
                    (Lattice::Varying, _) | (_, Lattice::Varying) => None,
                    _ => return,
                },
                false => None,
            };
        if let Some((result, dest)) = result.zip(stmt.dest) {
            let value = operands.and_then(|(left, right)| {
                target.constant(
                    stmt.op.eval(stmt.ty, left, right).ok()?,
                    facts.proc.vars[dest].ty,
                )
            });
            self.meet(result, value.map_or(Lattice::Varying, Lattice::Constant));
        } else {
            let block = facts.cfg().block_of(at);
            let way = operands
                .zip(facts.cfg().ways(facts.proc, block))
                .filter(|_| !self.settings.local);
            let to = way.map(|((left, right), (taken, other))| {
                if stmt.test.jumps(stmt.ty, left, right) {
                    taken
                } else {
                    other
                }
            });
            self.open(block, to.map_or(Flow::Everywhere, Flow::To));
        }
    }
}
