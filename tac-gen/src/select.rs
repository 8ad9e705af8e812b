//! Instruction selection: each statement becomes the fewest instructions that the machine needs for it.
//!
//! ```text
//! g = 2 * g + x       %1 = g;  %2 = %1 * 2;  %3 = %2 + x;  g = %3
//! ```
//!
//! A variable that only its own name can reach, such as `x`, is a virtual register. Any other, such as `g`, stays in
//! memory and is loaded and stored at each mention. A constant is an immediate wherever the machine takes one, and an
//! operator is turned round to make it the second operand.

use rustc_hash::FxHashMap;
use tac_blocks::{Block, Graph};
use tac_ir::{
    Actual, Auto, EntityRef, Fault, Kind, Mode, Op, Operand, Operands, PrimaryMap, Proc, Scope,
    Stmt, Thunk, Type, Value, Var,
};

use crate::body::{Body, Piece, Virtual, VirtualInfo, read_late};
use crate::generate::Generator;

pub(crate) struct Selector<'g, 'a> {
    generator: &'g mut Generator<'a>,
    pieces: Vec<Piece>,
    edges: Vec<(Block, Block)>,
    virtuals: PrimaryMap<Virtual, VirtualInfo>,
    virtual_of: FxHashMap<Var, Virtual>,
    /// The source line of the statement in hand.
    line: u32,
    extra: Option<tac_ir::Extra>,
}

impl<'g, 'a> Selector<'g, 'a> {
    pub(crate) fn new(generator: &'g mut Generator<'a>) -> Self {
        let (pieces, edges, virtuals, virtual_of) = Default::default();
        Self {
            generator,
            pieces,
            edges,
            virtuals,
            virtual_of,
            line: 0,
            extra: None,
        }
    }

    /// Starts a piece, which takes the instructions to come.
    pub(crate) fn open(&mut self, piece: Piece) -> Block {
        self.pieces
            .last_mut()
            .into_iter()
            .for_each(|done| done.code.shrink_to_fit());
        self.pieces.push(piece);
        self.current()
    }

    pub(crate) fn current(&self) -> Block {
        Block::new(self.pieces.len() - 1)
    }

    /// The source positions where control goes from the current piece. `None` is the next one.
    pub(crate) fn successors(&self) -> Vec<Option<usize>> {
        let Some(last) = self.pieces[self.current().index()].code.last() else {
            return vec![None];
        };
        let jumps = last
            .labels()
            .filter_map(|label| self.proc().labels.position(label))
            .map(Some);
        jumps.chain(last.falls_through().then_some(None)).collect()
    }

    /// The code, given the edges between its blocks.
    pub(crate) fn finish(mut self, edges: Vec<(Block, Block)>) -> Body {
        self.edges.extend(edges);
        Body {
            graph: Graph::new(self.pieces.len(), self.edges),
            pieces: self.pieces,
            virtuals: self.virtuals,
        }
    }

    /// Selects the instructions for the statement at a position.
    pub(crate) fn statement(&mut self, mut stmt: Stmt, at: usize) -> Result<(), Fault> {
        (self.line, stmt.number) = (stmt.line, None);
        self.extra = stmt.extra.take();
        let stepped = stmt.auto.zip(stmt.defs().next());
        if let Some((auto, stepped)) = stepped {
            return self.without_auto(stmt, auto, stepped);
        }
        match stmt.op {
            Op::Copy | Op::Convert => self.copy(&stmt),
            Op::Load | Op::Store | Op::Addr => self.access(stmt),
            Op::Call => self.call(&stmt)?,
            Op::Branch => self.branch(stmt, at),
            Op::Print => self.print(stmt),
            _ => self.operation(stmt),
        }
        Ok(())
    }

    /// Ends a thunk with a `Return` whose operands are its result.
    pub(crate) fn result(&mut self, thunk: &Thunk) {
        let result = match thunk.is_cell {
            true => self.cell(&thunk.result, 2),
            false => thunk
                .result
                .iter()
                .map(|&operand| self.value(operand))
                .collect(),
        };
        self.emit(Stmt::new(Op::Return, None, result));
    }

    fn proc(&self) -> &Proc {
        self.generator.frame.proc
    }

    fn emit(&mut self, mut stmt: Stmt) {
        stmt.extra.clone_from(&self.extra);
        let leaves = matches!(stmt.op, Op::Return | Op::Halt)
            || stmt
                .labels()
                .any(|label| self.proc().labels.position(label).is_none());
        let piece = self.pieces.last_mut().expect("an open piece");
        piece.leaves |= leaves;
        piece.code.push(stmt.at_line(self.line));
    }

    fn intermediate(&mut self, ty: Type) -> Virtual {
        self.virtuals.push(VirtualInfo {
            ty,
            ..VirtualInfo::default()
        })
    }

    /// The virtual register that is a variable, unless the variable has to stay in memory.
    fn virtual_for(&mut self, var: Var) -> Option<Virtual> {
        if let Some(&known) = self.virtual_of.get(&var) {
            return Some(known);
        }
        let Generator {
            frame,
            escapes,
            runs_thunks,
            thunk_temporaries,
            ..
        } = &*self.generator;
        let (info, is_global) = (&frame.proc.vars[var], escapes.global(var).is_some());
        let is_private = thunk_temporaries.contains(&var) && !escapes.is_live_out(var);
        let is_free = match info.kind {
            Kind::Scalar => is_private || !(escapes.in_memory(var) || is_global && *runs_thunks),
            kind => kind == Kind::Register,
        };
        let info = VirtualInfo {
            ty: info.ty,
            name: Some(var),
            home: (info.kind == Kind::Scalar).then_some(var),
            seen_at_exit: escapes.is_live_out(var) && info.kind == Kind::Scalar,
            seen_by_calls: is_global,
        };
        is_free.then(|| {
            *self
                .virtual_of
                .entry(var)
                .or_insert(self.virtuals.push(info))
        })
    }

    fn kind(&self, operand: Operand) -> Option<Kind> {
        operand.var().map(|var| self.proc().vars[var].kind)
    }

    /// An operand as a register or an immediate.
    fn value(&mut self, operand: Operand) -> Operand {
        let var = match operand {
            Operand::Var(var) if self.kind(operand) != Some(Kind::Slot) => var,
            Operand::Bool(truth) => return i64::from(truth).into(),
            Operand::Char(character) => return i64::from(u32::from(character)).into(),
            _ => return operand,
        };
        if let Some(register) = self.virtual_for(var) {
            return register.into();
        }
        let is_array = self.kind(operand) == Some(Kind::Array);
        // Until its statement has run, the variable itself is a place to reload it from, if no thunk can change it.
        let home = (!is_array && !self.generator.runs_thunks).then_some(var);
        let info = VirtualInfo {
            ty: self.proc().type_of(operand),
            home,
            ..VirtualInfo::default()
        };
        let register = self.virtuals.push(info);
        self.emit(Stmt::new(
            if is_array { Op::Addr } else { Op::Copy },
            Some(register.var()),
            [operand],
        ));
        register.into()
    }

    /// A register or an immediate, as a register.
    fn in_register(&mut self, value: Operand) -> Operand {
        if value.var().is_some() {
            return value;
        }
        let register = self.intermediate(self.proc().type_of(value));
        self.emit(Stmt::copy(register.var(), value));
        register.into()
    }

    /// Hands an operand to `ARG`, and gives its place in the queue.
    fn queue(&mut self, operand: Operand) -> Operand {
        if self.kind(operand) == Some(Kind::Slot) {
            return operand;
        }
        let (ty, value) = (self.proc().type_of(operand), self.value(operand));
        let slot = self.generator.frame.slot(ty);
        self.emit(Stmt::new(Op::Arg, Some(slot), [value]));
        slot.into()
    }

    /// Emits an instruction whose result is assigned to a variable. `gives_float` is `None` if only a run can tell.
    fn assign(&mut self, var: Var, gives_float: Option<bool>, mut stmt: Stmt) {
        let (register, ty) = (self.virtual_for(var), self.proc().vars[var].ty);
        let fits = gives_float == Some(ty.is_float());
        if let Some(register) =
            register.filter(|&register| fits && read_late(&stmt) != Some(register))
        {
            stmt.dest = Some(register.var());
            return self.emit(stmt);
        }
        let result = match stmt.args.first().and_then(|&arg| Virtual::in_operand(arg)) {
            Some(source) if stmt.op == Op::Copy => source,
            _ => {
                let own = if gives_float == Some(true) {
                    Type::FLOAT
                } else {
                    Type::INT
                };
                let result = self.intermediate(if fits { ty } else { own });
                stmt.dest = Some(result.var());
                self.emit(stmt);
                result
            }
        };
        // A store converts by itself.
        let converts = register.is_some() && !fits;
        let dest = register.map_or(var, Virtual::var);
        let mut last = Stmt::new(
            if converts { Op::Convert } else { Op::Copy },
            Some(dest),
            [result.into()],
        );
        last.ty = if converts { ty.arithmetic() } else { Type::INT };
        self.emit(last);
    }

    fn copy(&mut self, stmt: &Stmt) {
        let (Some(dest), mut source) = (stmt.dest, stmt.args[0]) else {
            return;
        };
        let ty = if self.proc().vars[dest].ty.is_float() {
            Type::FLOAT
        } else {
            Type::INT
        };
        source = Value::of(source)
            .and_then(|value| value.constant(ty))
            .unwrap_or(source);
        let op = if self.kind(source) == Some(Kind::Array) {
            Op::Addr
        } else {
            Op::Copy
        };
        let value = source
            .var()
            .and_then(|var| self.virtual_for(var))
            .map_or(source, Operand::from);
        self.assign(
            dest,
            Some(self.proc().type_of(source).is_float()),
            Stmt::new(op, None, [value]),
        );
    }

    fn operation(&mut self, mut stmt: Stmt) {
        stmt.args = stmt.args.iter().map(|&arg| self.value(arg)).collect();
        if let (Some(mirror), true) = (
            stmt.op.mirror(),
            stmt.args.first().is_some_and(|arg| arg.var().is_none()),
        ) {
            stmt.op = mirror;
            stmt.args.reverse();
        }
        match stmt.dest.filter(|_| stmt.op != Op::Arg) {
            Some(dest) => self.assign(
                dest,
                Some(stmt.ty.is_float() && !stmt.op.gives_truth()),
                stmt,
            ),
            None => self.emit(stmt),
        }
    }

    /// A cell whose base and subscripts take up no more than `room` registers.
    fn cell(&mut self, cell: &[Operand], room: usize) -> Operands {
        let variables = cell[1..]
            .iter()
            .filter(|subscript| subscript.var().is_some())
            .count();
        let queues = variables > room.min(1);
        let base = match self.kind(cell[0]) {
            Some(Kind::Array) => cell[0],
            _ if queues || variables >= room => self.queue(cell[0]),
            _ => {
                let base = self.value(cell[0]);
                self.in_register(base)
            }
        };
        let subscript = |&arg: &Operand| {
            if queues && arg.var().is_some() {
                self.queue(arg)
            } else {
                self.value(arg)
            }
        };
        [base]
            .into_iter()
            .chain(cell[1..].iter().map(subscript))
            .collect()
    }

    fn access(&mut self, mut stmt: Stmt) {
        let (base, registers) = (stmt.args[0], self.generator.registers);
        let Some(dest) = stmt.dest else {
            let Some(value) = stmt.args.pop() else { return };
            stmt.args = self.cell(&stmt.args, registers - 1);
            let value = self.value(value);
            stmt.args.push(self.in_register(value));
            return self.emit(stmt);
        };
        let gives_float = match base.var() {
            _ if stmt.op == Op::Addr => Some(false),
            Some(array) if self.kind(base) == Some(Kind::Array) => {
                Some(self.proc().vars[array].ty.is_float())
            }
            _ if self.generator.frame.header.target().is_strictly_typed => {
                Some(self.proc().vars[dest].ty.is_float())
            }
            Some(pointer) if self.generator.float_pointers.contains(&pointer) => Some(true),
            _ => self.generator.memory_is_integral.then_some(false),
        };
        if stmt.op == Op::Load || stmt.args.len() > 1 {
            stmt.args = self.cell(&stmt.args, registers);
        }
        self.assign(dest, gives_float, stmt);
    }

    fn without_auto(&mut self, mut access: Stmt, auto: Auto, stepped: Var) -> Result<(), Fault> {
        let op = if auto == Auto::PreDecrement {
            Op::Sub
        } else {
            Op::Add
        };
        let step = Stmt::binary(stepped, stepped, op, 1).at_line(access.line);
        access.auto = None;
        let statements = match auto {
            Auto::PreDecrement => vec![step, access],
            Auto::PostIncrement if access.dest == Some(stepped) => vec![access],
            Auto::PostIncrement => vec![access, step],
        };
        statements
            .into_iter()
            .try_for_each(|stmt| self.statement(stmt, 0))
    }

    /// One register is printed directly. A truth value or a character goes through the queue, which knows its type.
    fn print(&mut self, mut stmt: Stmt) {
        let several = stmt.uses().count() > 1;
        for arg in &mut stmt.args {
            let is_typed = matches!(self.proc().type_of(*arg), Type::BOOL | Type::CHAR);
            *arg = if is_typed || (several && arg.var().is_some()) {
                self.queue(*arg)
            } else {
                self.value(*arg)
            };
        }
        self.emit(stmt);
    }

    fn branch(&mut self, mut stmt: Stmt, at: usize) {
        stmt.args = stmt.args.iter().map(|&arg| self.value(arg)).collect();
        if stmt.args[0].var().is_none() {
            stmt.test.relation = stmt.test.relation.and_then(Op::mirror);
            stmt.args.reverse();
            stmt.args[0] = self.in_register(stmt.args[0]);
        }
        let is_next = |label: Option<_>| {
            label.and_then(|label| self.proc().labels.position(label)) == Some(at + 1)
        };
        if is_next(stmt.otherwise) {
            stmt.otherwise = None;
        } else if stmt.otherwise.is_some() && is_next(stmt.target) {
            (stmt.test.negated, stmt.target) = (!stmt.test.negated, stmt.otherwise.take());
        }
        self.emit(stmt);
    }

    /// Every value goes through the queue, so that the call itself reads no register and can start a piece.
    fn call(&mut self, stmt: &Stmt) -> Result<(), Fault> {
        let callee = stmt.callee().cloned().unwrap_or_default();
        let mut parts = Vec::new();
        for actual in stmt.actuals() {
            let (code, is_cell) = (Vec::new(), false);
            parts.push(match actual {
                Actual::Value(value) => Thunk {
                    code,
                    result: [self.queue(value)][..].into(),
                    is_cell,
                },
                Actual::Variable(_) => Thunk {
                    code,
                    result: Operands::new(),
                    is_cell,
                },
                Actual::Cell(cell) => Thunk {
                    code,
                    result: self.cell(cell, 0),
                    is_cell,
                },
                Actual::Thunk(thunk) => self.generator.thunk(thunk)?,
            });
        }
        let actuals = stmt
            .actuals()
            .zip(&parts)
            .map(|(actual, part)| match actual {
                Actual::Value(_) => Actual::Value(part.result[0]),
                Actual::Variable(_) => actual,
                Actual::Cell(_) => Actual::Cell(&part.result),
                Actual::Thunk(_) => Actual::Thunk(part),
            });
        let gives_float = (self.generator.returns_float)(&callee);
        let call = if stmt.is_opaque() {
            stmt.clone()
        } else {
            Stmt::call(None, callee, actuals)
        };

        let before = self.current();
        let piece = &mut self.pieces[before.index()];
        piece.before_call = true;
        let weight = piece.weight;
        let after = self.open(Piece {
            weight,
            starts_empty: true,
            ..Piece::default()
        });
        self.edges.push((before, after));
        match stmt.dest {
            Some(dest) => self.assign(dest, Some(gives_float), call),
            None => self.emit(call),
        }
        Ok(())
    }
}

/// Whether an instruction reads a formal by name, or takes its address, and so runs its thunk.
pub(crate) fn runs_thunk(proc: &Proc, stmt: &Stmt) -> bool {
    stmt.uses()
        .any(|var| Virtual::of(var).is_none() && proc.vars[var].scope == Scope::Param(Mode::Name))
}
