//! Statements. Every one has the same flat shape, so most code needs no case analysis.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::{Extra, Label, Name, Op, Operand, Operands, Type, Var};

/// The name of the opaque statement that stands where a listing leaves code out.
pub const DOTS: &str = "...";

/// The callee of a call through an address, as in `x = (*p)(a)`. Its first argument is the address.
pub const INDIRECT: &str = "*";

/// How deep arguments by name may nest. Walks through them recurse.
pub const THUNK_DEPTH: usize = 200;

/// What a branch asks of its operands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Test {
    /// The comparison of its two operands. Without one, it asks whether its only operand is not zero.
    pub relation: Option<Op>,
    /// Whether it jumps when the answer is no, as `ifFalse` does.
    pub negated: bool,
}

impl Test {
    /// The test that jumps exactly when this one does not. With a NaN, "not less" is not "greater or equal".
    pub fn opposite(self, ty: Type) -> Self {
        match self.relation.and_then(|relation| relation.negation(ty)) {
            Some(relation) if !self.negated => Self {
                relation: Some(relation),
                negated: false,
            },
            _ => Self {
                negated: !self.negated,
                ..self
            },
        }
    }
}

/// A machine's addressing mode that steps the subscript register of a load or a store.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Auto {
    /// `a[R2++]`
    PostIncrement,
    /// `a[--R2]`
    PreDecrement,
}

/// One argument of a call.
///
/// A value fits any formal, and gets a fresh location if that is by `ref` or `name`. A variable or a cell fits those
/// two. A thunk fits only a formal by `name`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Actual<'a> {
    /// A value.
    Value(Operand),
    /// The location of a scalar. If that is itself a formal by `ref` or `name`, its binding is passed on.
    Variable(Var),
    /// The location of a cell: a base and its subscripts, as in a load.
    Cell(&'a [Operand]),
    /// Code that is run at every use of the formal.
    Thunk(&'a Thunk),
}

/// An [`Actual`] that owns its parts, for building a new call.
pub enum OwnedActual {
    /// A value.
    Value(Operand),
    /// The location of a scalar.
    Variable(Var),
    /// The location of a cell.
    Cell(Operands),
    /// Code that is run at every use of the formal.
    Thunk(Thunk),
}

impl OwnedActual {
    /// The form that [`Stmt::call`] takes.
    pub fn as_actual(&self) -> Actual<'_> {
        match self {
            Self::Value(value) => Actual::Value(*value),
            Self::Variable(var) => Actual::Variable(*var),
            Self::Cell(cell) => Actual::Cell(cell),
            Self::Thunk(thunk) => Actual::Thunk(thunk),
        }
    }
}

/// Straight-line code in the caller's scope, which works out an argument by name.
#[derive(Clone, Debug, PartialEq)]
pub struct Thunk {
    /// The statements to run first. They do not count among the caller's.
    pub code: Vec<Stmt>,
    /// The argument: a value, to which a write is lost, or else a cell's base and subscripts.
    pub result: Operands,
    /// Whether `result` is a cell.
    pub is_cell: bool,
}

/// What a statement wants of an operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Its value.
    Value,
    /// Its value, as the address that a cell is found from.
    Base,
    /// The variable itself, as in `&x`. No other variable will do, whatever it holds.
    Location,
}

/// How one argument lies in a call's operands. They stay in `args`, so that passes find every use in one place.
#[derive(Clone, Debug, PartialEq)]
enum Shape {
    Value,
    Variable,
    Cell(usize),
    Thunk(Thunk),
}

impl Shape {
    fn operands(&self) -> usize {
        match self {
            Self::Value | Self::Variable => 1,
            Self::Cell(length) => *length,
            Self::Thunk(_) => 0,
        }
    }
}

/// What a call runs.
#[derive(Clone, Debug, PartialEq)]
pub enum Callee {
    /// The procedure of this name, which the program may leave undefined.
    Procedure(Name),
    /// Code that a bare name such as `S1`, or dots, stand for.
    Opaque(Name),
}

#[derive(Clone, Debug, PartialEq)]
struct Call {
    callee: Callee,
    shapes: Vec<Shape>,
}

/// One statement. [`Op`] says what each opcode keeps in `dest` and `args`.
#[derive(Clone, Debug, PartialEq)]
pub struct Stmt {
    /// What it does.
    pub op: Op,
    /// The type that it works on, to which it first converts its operands. See [`Proc::infer_type`](crate::Proc::infer_type).
    pub ty: Type,
    /// The variable that it assigns, after converting the result to that variable's type.
    pub dest: Option<Var>,
    /// Its operands, which it evaluates from left to right.
    pub args: Operands,
    /// A branch's test.
    pub test: Test,
    /// Where a jump goes, or a branch whose test holds.
    pub target: Option<Label>,
    /// Where a branch goes otherwise, if not to the next statement.
    pub otherwise: Option<Label>,
    /// How a machine's load or store steps its subscript.
    pub auto: Option<Auto>,
    /// The source line that it came from, or 0.
    pub line: u32,
    /// Its number in a numbered listing.
    pub number: Option<u32>,
    /// What a user's script has attached to it.
    pub extra: Option<Extra>,
    call: Option<Box<Call>>,
}

impl Stmt {
    /// Any statement but a jump, a branch or a call.
    #[inline]
    pub fn new(op: Op, dest: Option<Var>, args: impl IntoIterator<Item = Operand>) -> Self {
        Self {
            op,
            ty: Type::INT,
            dest,
            args: args.into_iter().collect(),
            test: Test::default(),
            target: None,
            otherwise: None,
            auto: None,
            line: 0,
            number: None,
            extra: None,
            call: None,
        }
    }

    /// `dest = source`
    pub fn copy(dest: Var, source: impl Into<Operand>) -> Self {
        Self::new(Op::Copy, Some(dest), [source.into()])
    }

    /// `dest = left op right`
    pub fn binary(dest: Var, left: impl Into<Operand>, op: Op, right: impl Into<Operand>) -> Self {
        Self::new(op, Some(dest), [left.into(), right.into()])
    }

    /// `goto target`
    pub fn jump(target: Label) -> Self {
        Self {
            target: Some(target),
            ..Self::new(Op::Jump, None, [])
        }
    }

    /// `if test(args) goto target`
    pub fn branch(test: Test, args: impl IntoIterator<Item = Operand>, target: Label) -> Self {
        Self {
            test,
            target: Some(target),
            ..Self::new(Op::Branch, None, args)
        }
    }

    /// `dest = callee(actuals)`
    pub fn call<'a>(
        dest: Option<Var>,
        callee: Name,
        actuals: impl IntoIterator<Item = Actual<'a>>,
    ) -> Self {
        let mut args = Operands::new();
        let shapes = actuals.into_iter().map(|actual| match actual {
            Actual::Value(operand) => {
                args.push(operand);
                Shape::Value
            }
            Actual::Variable(var) => {
                args.push(var.into());
                Shape::Variable
            }
            Actual::Cell(operands) => {
                args.extend_from_slice(operands);
                Shape::Cell(operands.len())
            }
            Actual::Thunk(thunk) => Shape::Thunk(thunk.clone()),
        });
        let call = Some(Box::new(Call {
            callee: Callee::Procedure(callee),
            shapes: shapes.collect(),
        }));
        Self {
            call,
            ..Self::new(Op::Call, dest, args)
        }
    }

    /// A statement such as `S1`, which stands for unknown code: a call that is written as a bare name.
    pub fn opaque(name: Name) -> Self {
        let call = Call {
            callee: Callee::Opaque(name),
            shapes: Vec::new(),
        };
        Self {
            call: Some(Box::new(call)),
            ..Self::new(Op::Call, None, [])
        }
    }

    /// The same statement, from the given source line.
    #[inline]
    pub fn at_line(self, line: u32) -> Self {
        Self { line, ..self }
    }

    /// The procedure that a call names. If the program does not define it, the call is an observable event.
    #[inline]
    pub fn callee(&self) -> Option<&Name> {
        match &self.call.as_ref()?.callee {
            Callee::Procedure(name) | Callee::Opaque(name) => Some(name),
        }
    }

    /// Makes a call go to another procedure, with the same arguments.
    pub fn redirect(&mut self, callee: Name) {
        if let Some(call) = &mut self.call {
            call.callee = Callee::Procedure(callee);
        }
    }

    /// Whether this was made by [`Stmt::opaque`].
    pub fn is_opaque(&self) -> bool {
        self.call
            .as_ref()
            .is_some_and(|call| matches!(call.callee, Callee::Opaque(_)))
    }

    /// Whether it is a call through an address. That may reach any procedure whose address the program takes.
    #[inline]
    pub fn is_indirect(&self) -> bool {
        self.callee().is_some_and(|name| name == INDIRECT)
    }

    /// Whether it is the dots that stand where a listing leaves code out.
    pub fn is_dots(&self) -> bool {
        self.is_opaque() && self.callee().is_some_and(|name| name == DOTS)
    }

    /// How the arguments lie in a call's operands. Any other statement has none.
    #[inline]
    fn shapes(&self) -> &[Shape] {
        self.call.as_ref().map_or(&[], |call| &call.shapes)
    }

    /// A call's arguments, first to last. Those beyond the callee's formals are evaluated and ignored.
    #[inline]
    pub fn actuals(&self) -> impl Iterator<Item = Actual<'_>> {
        let mut rest = &self.args[..];
        self.shapes().iter().map(move |shape| {
            let own;
            (own, rest) = rest.split_at(shape.operands());
            match (shape, own) {
                (Shape::Thunk(thunk), _) => Actual::Thunk(thunk),
                (Shape::Cell(_), _) => Actual::Cell(own),
                (Shape::Variable, &[Operand::Var(var)]) => Actual::Variable(var),
                _ => Actual::Value(own[0]),
            }
        })
    }

    /// The role of each operand.
    #[inline]
    pub fn roles(&self) -> SmallVec<[Role; 8]> {
        let mut roles = SmallVec::from_elem(Role::Value, self.args.len());
        match self.op {
            Op::Addr if roles.len() == 1 => roles[0] = Role::Location,
            Op::Addr | Op::Load | Op::Store | Op::Fill => roles[0] = Role::Base,
            _ => {}
        }
        let mut next = 0;
        for shape in self.shapes() {
            match shape {
                Shape::Variable => roles[next] = Role::Location,
                Shape::Cell(_) => roles[next] = Role::Base,
                Shape::Value | Shape::Thunk(_) => {}
            }
            next += shape.operands();
        }
        roles
    }

    /// The thunks among a call's arguments.
    #[inline]
    pub fn thunks(&self) -> impl Iterator<Item = &Thunk> {
        self.shapes().iter().filter_map(|shape| {
            if let Shape::Thunk(thunk) = shape {
                Some(thunk)
            } else {
                None
            }
        })
    }

    /// The thunks among a call's arguments, to change.
    pub fn thunks_mut(&mut self) -> impl Iterator<Item = &mut Thunk> {
        let shapes = self.call.iter_mut().flat_map(|call| &mut call.shapes);
        shapes.filter_map(|shape| {
            if let Shape::Thunk(thunk) = shape {
                Some(thunk)
            } else {
                None
            }
        })
    }

    /// The base and subscripts of the cell that a load or a store touches.
    #[inline]
    pub fn cell(&self) -> Option<&[Operand]> {
        match self.op {
            Op::Load => Some(&self.args),
            Op::Store => self.args.split_last().map(|(_, cell)| cell),
            _ => None,
        }
    }

    /// The variables among its operands, those that only give a location too.
    #[inline]
    pub fn uses(&self) -> impl Iterator<Item = Var> {
        self.args.iter().filter_map(|arg| arg.var())
    }

    /// The variables that it assigns by name: its destination, and the register that an addressing mode steps.
    #[inline]
    pub fn defs(&self) -> impl Iterator<Item = Var> {
        let stepped = match (self.auto, self.cell()) {
            (Some(_), Some([.., subscript])) => subscript.var(),
            _ => None,
        };
        stepped.into_iter().chain(self.dest)
    }

    /// Its operands' variables and its destination.
    #[inline]
    pub fn vars(&self) -> impl Iterator<Item = Var> {
        self.uses().chain(self.dest)
    }

    /// The labels that it may jump to.
    #[inline]
    pub fn labels(&self) -> impl Iterator<Item = Label> + use<> {
        self.target.into_iter().chain(self.otherwise)
    }

    /// Whether control may go on to the next statement without a jump.
    #[inline]
    pub fn falls_through(&self) -> bool {
        !self.op.ends_block() || (self.op == Op::Branch && self.otherwise.is_none())
    }

    /// Visits the statements of its thunks, and then the statement itself. Readers bound how deep thunks nest.
    #[inline]
    pub fn visit<'a>(&'a self, visit: &mut impl FnMut(&'a Stmt)) {
        if self.call.is_some() {
            self.visit_thunks(visit);
        }
        visit(self);
    }

    /// The recursion stands apart, so that `visit` can be inlined into the loops over all statements.
    #[inline(never)]
    fn visit_thunks<'a>(&'a self, visit: &mut impl FnMut(&'a Stmt)) {
        for stmt in self.thunks().flat_map(|thunk| &thunk.code) {
            stmt.visit(visit);
        }
    }

    /// As [`Stmt::visit`], to change them.
    #[inline]
    pub fn visit_mut(&mut self, visit: &mut impl FnMut(&mut Stmt)) {
        if self.call.is_some() {
            self.visit_thunks_mut(visit);
        }
        visit(self);
    }

    #[inline(never)]
    fn visit_thunks_mut(&mut self, visit: &mut impl FnMut(&mut Stmt)) {
        for stmt in self.thunks_mut().flat_map(|thunk| &mut thunk.code) {
            stmt.visit_mut(visit);
        }
    }

    /// Visits every variable that it mentions, in its thunks too.
    #[inline]
    pub fn visit_vars(&self, visit: &mut impl FnMut(Var)) {
        self.visit(&mut |stmt| {
            for var in stmt.uses() {
                visit(var);
            }
            if let Some(dest) = stmt.dest {
                visit(dest);
            }
            if stmt.call.is_some() {
                for var in stmt.thunk_results() {
                    visit(var);
                }
            }
        });
    }

    /// The variables in the results of its thunks.
    pub fn thunk_results(&self) -> impl Iterator<Item = Var> {
        let results = self.thunks().flat_map(|thunk| &thunk.result);
        results.filter_map(|operand| operand.var())
    }

    /// The variables whose locations it takes: the `x` of `&x`, and those that it passes by `ref` or by `name`.
    #[inline]
    pub fn locations(&self) -> impl Iterator<Item = Var> {
        let addressed = match (self.op, &self.args[..]) {
            (Op::Addr, [only]) => only.var(),
            _ => None,
        };
        let passed = self.actuals().filter_map(|actual| match actual {
            Actual::Variable(var) => Some(var),
            _ => None,
        });
        addressed.into_iter().chain(passed)
    }
}
