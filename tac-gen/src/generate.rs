//! The phases, in the order in which a procedure goes through them.

use std::fmt::Write;

use rustc_hash::{FxHashMap, FxHashSet};
use tac_blocks::Cfg;
use tac_dom::{Dominators, Loops};
use tac_flow::{Effects, Escapes};
use tac_ir::{
    Dialect, EntityRef, Fault, Kind, Mode, Notation, Op, Proc, Program, Scope, Stmt, Thunk, Type,
    Var, gather_arguments, is_temporary, verify,
};

use crate::body::{Body, Piece};
use crate::frame::Frame;
use crate::select::Selector;
use crate::{Allocator, Target, color, local, trees};

/// The most registers that are used, however many the machine has. A set of them fits a word.
const MOST_REGISTERS: u32 = 64;
/// Loops that nest deeper than this count as no hotter, so that costs stay finite.
const DEEPEST_WEIGHT: u32 = 12;

/// Turns a program into machine code. If there is an `explanation`, the allocator's steps are added to it.
pub fn generate(
    mut program: Program,
    target: Target,
    mut explanation: Option<&mut String>,
) -> Result<Program, Fault> {
    if target.registers < 2 {
        return Err(Fault::Usage(
            "the machine needs at least 2 registers".into(),
        ));
    }
    if program.procs.iter().any(|proc| proc.graph.is_some()) {
        return Err(Fault::Input(
            "a bare graph has no statements to generate code for".into(),
        ));
    }
    if !program.header.target().has_registers {
        program
            .procs
            .iter_mut()
            .for_each(|proc| gather_arguments(&program.header, proc));
    } else if let Some(obstacle) = fixed_registers(&program) {
        return keep_registers(program, target, obstacle);
    }
    let (effects, prefix) = (Effects::new(&program), register_prefix(&program));
    let float_results: Vec<_> = program
        .procs
        .iter()
        .map(|proc| proc.result.is_some_and(|ty| ty.is_float()))
        .collect();
    for proc in &mut program.procs {
        if let Some(text) = &mut explanation {
            let _ = writeln!(text, "{}:", proc.name);
        }
        proc.annotations = Default::default();
        let cfg = Cfg::new(proc);
        let mut generator = Generator {
            escapes: Escapes::new(&program.header, &effects, proc),
            memory_is_integral: effects.memory_is_integral(),
            float_pointers: float_pointers(proc),
            runs_thunks: proc
                .params
                .iter()
                .any(|&formal| proc.vars[formal].scope == Scope::Param(Mode::Name)),
            thunk_temporaries: thunk_temporaries(proc),
            registers: target.registers.min(MOST_REGISTERS) as usize,
            allocator: target.allocator,
            returns_float: &|callee| {
                effects
                    .calls()
                    .find(callee)
                    .is_some_and(|index| float_results[index])
            },
            explanation: explanation.as_deref_mut(),
            frame: Frame::new(&program.header, proc, &prefix),
        };
        generator.procedure(&cfg)?;
    }
    let header = &mut program.header;
    header.origin = header
        .origin
        .or(Some(header.dialect).filter(|from| !from.target().has_registers));
    (header.dialect, header.notation, header.registers) =
        (Dialect::Machine, Notation::Machine, Some(target.registers));
    program.steps.clear();
    if cfg!(debug_assertions) {
        verify(&program)
            .map_err(|fault| Fault::Input(format!("the generated code is wrong: {fault}")))?;
    }
    Ok(program)
}

/// The variables that are declared as `float *p`, and the temporaries whose one assignment steps on from such a pointer.
fn float_pointers(proc: &Proc) -> FxHashSet<Var> {
    let mut pointers: FxHashSet<Var> = proc
        .vars
        .iter()
        .filter(|&var| proc.vars[var].ty == Type::FLOAT_POINTER)
        .collect();
    if pointers.is_empty() {
        return pointers;
    }
    // Taking an address counts twice, since anything may then be assigned.
    let mut assignments = vec![0; proc.vars.len()];
    for outer in &proc.code {
        outer.visit(&mut |stmt| {
            for (arg, role) in stmt.args.iter().zip(stmt.roles()) {
                if let (Some(var), tac_ir::Role::Location) = (arg.var(), role) {
                    assignments[var.index()] += 2;
                }
            }
            if let Some(dest) = stmt.dest {
                assignments[dest.index()] += 1;
            }
        });
    }
    for stmt in &proc.code {
        let Some(dest) = stmt.dest else { continue };
        let sources = match stmt.op {
            Op::Copy | Op::Add => &stmt.args[..],
            Op::Sub => &stmt.args[..1],
            Op::Addr if stmt.args.len() > 1 => &stmt.args[..1],
            _ => continue,
        };
        let is_temporary =
            proc.vars[dest].scope == Scope::Local && is_temporary(proc.vars.name(dest));
        let steps_on = sources
            .iter()
            .filter_map(|source| source.var())
            .any(|source| pointers.contains(&source));
        if is_temporary && assignments[dest.index()] == 1 && steps_on {
            pointers.insert(dest);
        }
    }
    pointers
}

/// What the phases know about the procedure in hand.
pub(crate) struct Generator<'a> {
    pub frame: Frame<'a>,
    pub escapes: Escapes,
    /// Whether a load through a pointer is sure to give an integer.
    pub memory_is_integral: bool,
    /// The variables through which a load is sure to give a float.
    pub float_pointers: FxHashSet<Var>,
    /// Whether the procedure has a formal by name, whose actual may touch any global.
    pub runs_thunks: bool,
    pub thunk_temporaries: FxHashSet<Var>,
    /// Whether the procedure of this name returns a float.
    pub returns_float: &'a dyn Fn(&str) -> bool,
    pub registers: usize,
    pub allocator: Allocator,
    pub explanation: Option<&'a mut String>,
}

impl Generator<'_> {
    fn procedure(&mut self, cfg: &Cfg) -> Result<(), Fault> {
        let loops = Loops::new(cfg, &Dominators::new(cfg, cfg.entry()));
        let length = self.frame.proc.code.len();
        let mut code = std::mem::take(&mut self.frame.proc.code)
            .into_iter()
            .enumerate();
        let mut selector = Selector::new(self);
        let (mut first, mut edges) = (Vec::with_capacity(cfg.size()), Vec::new());
        for block in cfg.nodes() {
            let (range, weight) = (
                cfg.range(block),
                10f32.powi(loops.nesting(block).min(DEEPEST_WEIGHT) as i32),
            );
            let starts_empty = cfg.preds(block).iter().all(|&pred| pred == cfg.entry());
            let start = (block != cfg.entry()).then_some(range.start);
            first.push(selector.open(Piece {
                start,
                weight,
                starts_empty,
                leaves: block == cfg.exit(),
                ..Piece::default()
            }));
            for (at, stmt) in code.by_ref().take(range.len()) {
                selector.statement(stmt, at)?;
            }
            let onward = selector
                .successors()
                .into_iter()
                .map(|to| cfg.block_of(to.unwrap_or(range.end)));
            edges.extend(
                onward
                    .filter(|_| block != cfg.exit())
                    .map(|succ| (selector.current(), succ)),
            );
        }
        drop(code);
        let body = selector.finish(
            edges
                .into_iter()
                .map(|(piece, succ)| (piece, first[succ.index()]))
                .collect(),
        );
        let pieces = self.allocate(body, true)?;

        let proc = &mut *self.frame.proc;
        let mut moved_to = vec![None; length + 1];
        proc.code
            .reserve_exact(pieces.iter().map(|piece| piece.code.len()).sum());
        for piece in pieces {
            piece
                .start
                .into_iter()
                .for_each(|start| moved_to[start] = Some(proc.code.len()));
            proc.code.extend(piece.code);
        }
        // A label inside a block is one that no jump names, and its statement has no place of its own any more.
        proc.labels.iter().for_each(|label| {
            proc.labels.place(
                label,
                proc.labels.position(label).and_then(|at| moved_to[at]),
            )
        });
        Ok(())
    }

    /// A thunk is code of its own, which starts with no register set and ends with its result in registers.
    pub(crate) fn thunk(&mut self, thunk: &Thunk) -> Result<Thunk, Fault> {
        let explanation = self.explanation.take();
        let mut selector = Selector::new(self);
        selector.open(Piece {
            weight: 1.0,
            starts_empty: true,
            ..Piece::default()
        });
        thunk
            .code
            .iter()
            .try_for_each(|stmt| selector.statement(stmt.clone(), 0))?;
        selector.result(thunk);
        let body = selector.finish(Vec::new());
        let mut code: Vec<_> = self
            .allocate(body, false)?
            .into_iter()
            .flat_map(|piece| piece.code)
            .collect();
        self.explanation = explanation;
        let result = code
            .pop()
            .expect("the instruction that holds the result")
            .args;
        Ok(Thunk {
            code,
            result,
            is_cell: thunk.is_cell,
        })
    }

    fn allocate(&mut self, mut body: Body, is_whole: bool) -> Result<Vec<Piece>, Fault> {
        trees::order(&mut body, self.registers, self.frame.proc);
        let explanation = self.explanation.as_deref_mut();
        match self.allocator {
            Allocator::Local => {
                local::allocate(&mut body, self.registers, &mut self.frame, explanation)
            }
            Allocator::Color => {
                let graph =
                    color::allocate(&mut body, self.registers, &mut self.frame, explanation)?;
                graph
                    .filter(|_| is_whole)
                    .into_iter()
                    .for_each(|graph| graph.annotate(self.frame.proc));
            }
        }
        Ok(body.pieces)
    }
}

/// The temporaries that carry a value from one statement of a thunk to the next, and that nothing else mentions.
fn thunk_temporaries(proc: &Proc) -> FxHashSet<Var> {
    let mut inside = FxHashMap::<Var, usize>::default();
    let thunks = proc.code.iter().flat_map(Stmt::thunks);
    for thunk in thunks.filter(|thunk| {
        thunk
            .code
            .iter()
            .all(|stmt| !matches!(stmt.op, Op::Call | Op::Addr))
    }) {
        let mut own = FxHashMap::<Var, usize>::default();
        for stmt in &thunk.code {
            stmt.uses()
                .for_each(|var| _ = own.entry(var).and_modify(|count| *count += 1));
            stmt.dest
                .into_iter()
                .for_each(|dest| *own.entry(dest).or_default() += 1);
        }
        thunk
            .result
            .iter()
            .filter_map(|operand| operand.var())
            .for_each(|var| _ = own.entry(var).and_modify(|count| *count += 1));
        own.into_iter()
            .for_each(|(var, count)| *inside.entry(var).or_default() += count);
    }
    if inside.is_empty() {
        return FxHashSet::default();
    }
    let mut mentions = vec![0; proc.vars.len()];
    proc.code
        .iter()
        .for_each(|stmt| stmt.visit_vars(&mut |var| mentions[var.index()] += 1));
    let is_own =
        |var: Var| proc.vars[var].scope == Scope::Local && is_temporary(proc.vars.name(var));
    inside
        .into_iter()
        .filter(|&(var, count)| count == mentions[var.index()] && is_own(var))
        .map(|(var, _)| var)
        .collect()
}

/// `R`, or with as many `%` before it as keep the registers apart from the user's variables.
fn register_prefix(program: &Program) -> String {
    let tables = program
        .procs
        .iter()
        .map(|proc| &proc.vars)
        .chain([&program.header.globals]);
    let names = tables.flat_map(|vars| {
        vars.iter()
            .filter(|&var| vars[var].kind != Kind::Register)
            .map(|var| vars.name(var))
    });
    let clashes = names.chain(&program.header.live_out).filter_map(|name| {
        let (marks, number) = name.split_once('R')?;
        (marks.bytes().all(|mark| mark == b'%') && number.parse::<u32>().is_ok())
            .then_some(marks.len() + 1)
    });
    "%".repeat(clashes.max().unwrap_or(0)) + "R"
}

/// Why the registers of machine code cannot be allocated anew, if they cannot.
fn fixed_registers(program: &Program) -> Option<&'static str> {
    let globals = &program.header.globals;
    if globals
        .iter()
        .any(|var| globals[var].kind == Kind::Register)
    {
        return Some("its procedures share them");
    }
    program
        .has_floats()
        .then_some("a register does not say whether it holds a float, as memory has to")
}

/// Leaves machine code as it is, if it fits the machine.
fn keep_registers(program: Program, target: Target, obstacle: &str) -> Result<Program, Fault> {
    let mut used = FxHashSet::default();
    for proc in &program.procs {
        let mentioned = proc.mentioned_vars();
        let registers = proc
            .vars
            .iter()
            .filter(|&var| mentioned[var.index()] && proc.vars[var].kind == Kind::Register);
        used.extend(
            registers
                .map(|var| proc.vars.name(var))
                .filter(|&name| name != tac_ir::CONDITION_CODE),
        );
    }
    match used.len() {
        count if count <= target.registers as usize => Ok(program),
        count => Err(Fault::Input(format!(
            "this is machine code already, with {count} registers, and they cannot be allocated anew: {obstacle}"
        ))),
    }
}
