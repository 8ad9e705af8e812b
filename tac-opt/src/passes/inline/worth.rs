//! Which calls are worth inlining, and the budget that keeps a program from growing without end.

use tac_flow::CallGraph;
use tac_ir::{Actual, EntityRef, Proc, Program, Stmt};

use crate::settings::{Goal, Settings};

/// A call that might be inlined.
pub(super) struct Site<'a> {
    pub caller: usize,
    pub callee: usize,
    pub call: &'a Stmt,
    /// Whether it may be in a loop.
    pub repeats: bool,
}

/// How long a callee is, with the code of the arguments that it passes by name.
pub(super) struct Size {
    statements: usize,
    /// How often it mentions each formal.
    mentions: Vec<usize>,
}

impl Size {
    pub(super) fn of(callee: &Proc) -> Self {
        let mut mentions = vec![0; callee.vars.len()];
        for stmt in &callee.code {
            stmt.visit_vars(&mut |var| mentions[var.index()] += 1);
        }
        let mentions = callee
            .params
            .iter()
            .map(|formal| mentions[formal.index()])
            .collect();
        Self {
            statements: length(&callee.code),
            mentions,
        }
    }

    /// What a copy gains from a call's arguments by name: each is written out at every mention of its formal.
    fn of_arguments(&self, call: &Stmt) -> usize {
        let mut size = 0;
        for (actual, mentions) in call.actuals().zip(&self.mentions) {
            if let Actual::Thunk(thunk) = actual {
                size += mentions * length(&thunk.code);
            }
        }
        size
    }
}

/// The number of statements, those in thunks too.
fn length(code: &[Stmt]) -> usize {
    let mut length = 0;
    for stmt in code {
        stmt.visit(&mut |_| length += 1);
    }
    length
}

/// The largest callees that a goal inlines, in statements.
struct Largest {
    anywhere: usize,
    /// At a call that runs often.
    hot: usize,
    /// At its only call, where it moves and costs no growth_budget.
    only: usize,
    /// Into its own recursive group, counting all the copies that one caller gets.
    recursive: usize,
}

impl Largest {
    fn of(goal: Goal) -> Self {
        let (anywhere, hot, only, recursive) = match goal {
            Goal::Named => (usize::MAX, usize::MAX, usize::MAX, 0),
            Goal::Speed => (60, 160, 2000, 90),
            Goal::Balanced => (8, 24, 60, 0),
            Goal::Size => (0, 0, 2000, 0),
        };
        Self {
            anywhere,
            hot,
            only,
            recursive,
        }
    }
}

pub(super) struct Budget<'a> {
    calls: &'a CallGraph,
    goal: Goal,
    /// How many statements the program may still grow by. Calls that run seldom leave the `reserve` alone.
    growth_budget: usize,
    reserve: usize,
    /// How many statements may still be copied. A chain of single calls copies the first body once for each link.
    effort: usize,
    /// For each procedure, how many calls name it, and whether it runs often.
    sites: Vec<usize>,
    is_hot: Vec<bool>,
}

impl<'a> Budget<'a> {
    pub(super) fn new(program: &Program, calls: &'a CallGraph, settings: &Settings) -> Self {
        // Main, and every procedure of a library, is also called from outside.
        let is_library = program.main().is_none();
        let mut sites: Vec<_> = program
            .procs
            .iter()
            .map(|proc| usize::from(is_library || proc.is_main()))
            .collect();
        let mut is_hot = vec![false; sites.len()];
        for &caller in calls.bottom_up().iter().rev().flatten() {
            is_hot[caller] |= calls.is_recursive(caller);
            for (stmt, repeats) in program.procs[caller]
                .code
                .iter()
                .zip(may_repeat(&program.procs[caller]))
            {
                stmt.visit(&mut |stmt| {
                    if let Some(callee) = stmt.callee().and_then(|name| calls.find(name)) {
                        sites[callee] += 1;
                        is_hot[callee] |= repeats || is_hot[caller];
                    }
                });
            }
        }
        let size: usize = program.procs.iter().map(|proc| length(&proc.code)).sum();
        let growth_budget = if settings.goal == Goal::Named {
            8 * size + 1000
        } else {
            settings.growth_budget
        };
        let reserve = if settings.goal == Goal::Named {
            0
        } else {
            growth_budget / 3
        };
        Self {
            calls,
            goal: settings.goal,
            growth_budget,
            reserve,
            effort: growth_budget + 4 * size + 10_000,
            sites,
            is_hot,
        }
    }

    /// Takes what a call costs from the budget. Either way it gives the reason, to follow the callee's name.
    pub(super) fn spend(
        &mut self,
        procs: &[Proc],
        site: &Site,
        size: &Size,
    ) -> Result<&'static str, &'static str> {
        let (largest, callee) = (Largest::of(self.goal), &procs[site.callee]);
        let arguments = size.of_arguments(site.call);
        let size = size.statements + arguments;
        let is_hot = site.repeats || self.is_hot[site.caller];
        let is_only = self.sites[site.callee] == 1;
        let growth = if is_only {
            arguments
        } else {
            size.saturating_sub(2)
        };
        let reason = match self.calls.is_recursive(site.callee) {
            true if self.calls.same_group(site.caller, site.callee)
                && self.may_unfold(procs, site) =>
            {
                "is recursive, and one level of it saves every other call"
            }
            true => return Err("is recursive"),
            _ if self.goal == Goal::Named => {
                "is copied in, with its formals bound to the arguments"
            }
            _ if size <= 2 + site.call.args.len() / 2 && self.goal != Goal::Size || size <= 2 => {
                "is no longer than a call to it"
            }
            _ if is_only && size <= largest.only => "has no other call",
            _ if size <= largest.anywhere => "is small",
            _ if is_hot && size <= largest.hot => "is called often",
            _ => return Err("is too long for a copy to pay"),
        };
        if growth
            > self
                .growth_budget
                .saturating_sub(if is_hot { 0 } else { self.reserve })
            || size > self.effort
        {
            return Err("does not fit in what is left of the budget for growth");
        }
        (self.growth_budget, self.effort) = (self.growth_budget - growth, self.effort - size);
        self.sites[site.callee] -= 1;
        for stmt in callee.code.iter().filter(|_| !is_only) {
            stmt.visit(&mut |stmt| {
                stmt.callee()
                    .and_then(|name| self.calls.find(name))
                    .into_iter()
                    .for_each(|inner| self.sites[inner] += 1)
            });
        }
        Ok(reason)
    }

    fn may_unfold(&self, procs: &[Proc], site: &Site) -> bool {
        let (caller, largest) = (&procs[site.caller], Largest::of(self.goal).recursive);
        let in_group = caller
            .code
            .iter()
            .filter_map(|stmt| self.calls.find(stmt.callee()?))
            .filter(|&callee| self.calls.same_group(site.caller, callee));
        caller.code.len() <= largest
            && in_group
                .map(|callee| procs[callee].code.len())
                .sum::<usize>()
                <= largest
    }
}

/// For each statement, whether a jump goes back over it. Every statement on a cycle has such a jump.
pub(super) fn may_repeat(proc: &Proc) -> Vec<bool> {
    let (mut repeats, mut earliest) = (vec![false; proc.code.len()], usize::MAX);
    for (at, stmt) in proc.code.iter().enumerate().rev() {
        earliest = stmt
            .labels()
            .filter_map(|label| proc.labels.position(label))
            .fold(earliest, usize::min);
        repeats[at] = earliest <= at;
    }
    repeats
}
