//! A listing as it was written: a flat list of items, and the expressions in them.
//!
//! Statements, quadruples, triples and instructions are all read into this, so that `lower` serves them alike.

use std::ops::Index;

use tac_ir::{Auto, Mode, Name, Op, Record, Type};

use crate::stated::Declared;

/// How deep an expression may nest. A long chain such as `a + b + c` is not deep.
pub(crate) const DEPTH_LIMIT: usize = 200;

/// A whole listing.
#[derive(Default)]
pub(crate) struct Listing<'a> {
    pub items: Vec<Item<'a>>,
    pub exprs: Exprs<'a>,
    /// For machine code, which names are registers, and the dialect that it was generated from.
    pub is_register: Option<fn(&str) -> bool>,
    pub origin: Option<tac_ir::Dialect>,
    /// The procedures that are announced, as in `float sample();`.
    pub prototypes: Vec<Header<'a>>,
    /// The type of `int`.
    pub integer: Type,
    pub records: Vec<Record>,
    pub tables: Vec<TableDefinition<'a>>,
}

/// `table T step 4 = f, g`
pub(crate) struct TableDefinition<'a> {
    pub name: &'a str,
    pub step: u8,
    pub procs: Vec<&'a str>,
}

/// A statement, a label, a declaration, or a part of a structured statement such as `else`.
#[derive(Clone, Debug)]
pub(crate) struct Item<'a> {
    pub what: What<'a>,
    /// Its text, for messages.
    pub place: &'a str,
    pub line: u32,
    /// The column where the code on its line starts.
    pub indent: u16,
}

impl<'a> Item<'a> {
    /// Another item, from the same place.
    pub(crate) fn with(&self, what: What<'a>) -> Self {
        Self {
            what,
            place: self.place,
            line: self.line,
            indent: self.indent,
        }
    }

    /// Whether it only marks a position.
    pub(crate) fn is_mark(&self) -> bool {
        matches!(self.what, What::Label(_) | What::Number(_) | What::Claim)
    }

    /// Whether it does something when the program runs.
    pub(crate) fn is_statement(&self) -> bool {
        use What::*;
        !self.is_mark()
            && !matches!(
                self.what,
                Declare(_)
                    | Header(_)
                    | Formal { .. }
                    | Begin(_)
                    | End(_)
                    | Else
                    | Empty
                    | Successors(_)
            )
    }

    /// The name by which a jump can reach it, if it is a label or a number.
    pub(crate) fn mark(&self) -> Option<Target<'a>> {
        match self.what {
            What::Label(target) => Some(target),
            What::Number(number) => Some(Target::Number(number)),
            _ => None,
        }
    }

    /// The call that it makes, if that is all of its value.
    pub(crate) fn call(&self, exprs: &Exprs<'a>) -> Option<Expr> {
        let (What::Eval(value) | What::Assign { value, .. } | What::Return(Some(value))) =
            self.what
        else {
            return None;
        };
        exprs[value].callee().map(|_| value)
    }

    /// Where it may jump.
    pub(crate) fn targets(&self) -> impl Iterator<Item = Target<'a>> + use<'a> {
        let (first, second) = match &self.what {
            What::Goto(target) => (Some(*target), None),
            What::CaseJump(_, target) => (Some(**target), None),
            What::Branch { targets, .. } => (Some(targets.0), targets.1),
            _ => (None, None),
        };
        first.into_iter().chain(second)
    }

    /// Whether it closes a procedure.
    pub(crate) fn ends_procedure(&self) -> bool {
        matches!(self.what, What::End(Bracket::Proc))
    }

    /// The names that it declares.
    pub(crate) fn declared(&self) -> Vec<&'a str> {
        match &self.what {
            What::Declare(declaration) => vec![declaration.name],
            What::Formal { name, .. } => vec![name],
            What::Header(header) => header
                .formals
                .iter()
                .flatten()
                .map(|formal| formal.name)
                .collect(),
            _ => Vec::new(),
        }
    }

    /// Visits every node of its expressions, once `structure` has left only simple statements.
    pub(crate) fn visit(&self, exprs: &Exprs<'a>, mut visit: impl FnMut(Node<'a>)) {
        let mut unseen = self.expressions(exprs);
        while let Some(expr) = unseen.pop() {
            visit(exprs[expr]);
            match exprs[expr] {
                Node::Unary(_, child)
                | Node::Address(child)
                | Node::Cast(_, child)
                | Node::Step { name: child, .. }
                | Node::New(_, Some(child)) => unseen.push(child),
                Node::Binary(_, left, right) => unseen.extend([left, right]),
                Node::Choice(condition, yes, no) => unseen.extend([condition, yes, no]),
                Node::Cell(base, list) => unseen.extend(exprs[list].iter().chain([&base])),
                Node::Call(_, list) | Node::Phi { parts: list, .. } => unseen.extend(&exprs[list]),
                Node::Thunk(body, result) => {
                    unseen.push(result);
                    unseen.extend(
                        exprs.bodies[body as usize]
                            .iter()
                            .flat_map(|item| item.expressions(exprs)),
                    );
                }
                _ => {}
            }
        }
    }

    fn expressions(&self, exprs: &Exprs<'a>) -> Vec<Expr> {
        use What::*;
        match self.what {
            Assign { place, value } | Update { place, value, .. } => vec![place, value],
            Eval(value)
            | Value(value)
            | Free(value)
            | Return(Some(value))
            | Param { value, .. }
            | Queue { value, .. }
            | Branch {
                condition: value, ..
            } => vec![value],
            Print(list) | Command(_, list) => exprs[list].to_vec(),
            _ => Vec::new(),
        }
    }

    /// Whether control may go on to the next item.
    pub(crate) fn falls_through(&self) -> bool {
        !matches!(self.what, What::Goto(_) | What::Return(_) | What::Halt)
            && self.targets().count() < 2
    }
}

/// A position that a jump can name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Target<'a> {
    Name(&'a str),
    Number(u32),
    /// A label that the reader made up.
    Generated(u32),
}

#[derive(Clone, Debug)]
pub(crate) enum What<'a> {
    Label(Target<'a>),
    /// The number printed before a statement.
    Number(u32),
    /// A block's name in the margin, which claims that a block starts here.
    Claim,
    /// A name by itself: a label if a jump names it, else an opaque statement.
    Bare,
    /// Dots that stand for code which is left out.
    Dots,
    /// A name before a statement, without a colon.
    Margin,
    Declare(Box<Declaration<'a>>),
    Header(Box<Header<'a>>),
    /// A parameter that is declared under its header. Those that are popped come last first.
    Formal {
        name: &'a str,
        popped: bool,
        /// Which one it is, if the listing says so.
        position: Option<u16>,
    },

    Assign {
        place: Expr,
        value: Expr,
    },
    /// `place op= value`
    Update {
        place: Expr,
        op: Op,
        value: Expr,
    },
    /// A call whose result is not used.
    Eval(Expr),
    Param {
        value: Expr,
        word: Passer,
        /// Which argument it is, if the listing says so.
        position: Option<u16>,
    },
    /// An expression by itself: an exercise, or the test of the branch that follows.
    Value(Expr),
    /// A machine's `ARG`, with the type that it states.
    Queue {
        slot: Expr,
        value: Expr,
        ty: Option<Type>,
    },
    /// How the next item, which is an instruction, differs from a statement.
    Variant {
        ty: Type,
        auto: Option<Auto>,
    },
    Free(Expr),
    Print(List),
    /// `fill`, `put` or `putchar`, with its operands.
    Command(Op, List),
    Return(Option<Expr>),
    Halt,
    Nop,
    Goto(Target<'a>),
    /// Jumps to the first target when the condition's truth is `when`, and else to the second, if there is one.
    /// `structure` makes these out of `If` and `Goto`.
    Branch {
        condition: Expr,
        when: bool,
        targets: Box<(Target<'a>, Option<Target<'a>>)>,
        /// Whether the author wrote this very jump, so that its test must keep its wording.
        is_written: bool,
    },

    If {
        condition: Expr,
        when: bool,
        style: Style,
    },
    Else,
    /// The head of a `while` loop, or the tail of a `do`.
    While {
        condition: Expr,
        style: Style,
    },
    /// The head of a `for` loop. The next `starts` items run before it, and the `steps` after them end each iteration.
    For {
        condition: Option<Expr>,
        starts: u32,
        steps: u32,
        style: Style,
    },
    /// The head of a `switch`.
    Switch(Expr),
    /// `case 1:`, or without a value `default:`.
    Case(Option<Expr>),
    /// A line `case V L` of the textbook's table, which does not repeat what it compares `V` with.
    CaseJump(Expr, Box<Target<'a>>),
    /// The blocks to which control may go from the block that this stands in.
    Successors(Box<[Target<'a>]>),
    Do,
    Repeat,
    Until(Expr),
    Break,
    Continue,
    /// A lone `;`.
    Empty,
    Begin(Bracket),
    End(Bracket),
}

/// The word that passes an argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Passer {
    Param,
    Arg,
    /// `push`, in no fixed order.
    Push,
    /// `PushParam`, whose course pushes the last argument first.
    PushParam,
    /// `refparam`, which passes an array, or the place for the result.
    Reference,
}

/// How the head of an `if` or a loop is written, which says where its body may end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Style {
    /// `if (a < b)`
    C,
    /// `if a < b then`, `while a < b do` or `if a < b:`
    Words,
    /// `if a < b`
    Unmarked,
}

/// What opens or closes a run of statements.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Bracket {
    Curly,
    /// `begin` or `end`
    Word,
    If,
    Loop,
    Proc,
}

#[derive(Clone, Debug)]
pub(crate) struct Declaration<'a> {
    pub name: &'a str,
    pub declared: Declared,
    /// Whether it says `global`, which in a procedure names the global rather than a local.
    pub is_global: bool,
    /// Whether it says `static` and not `const`, so that in a procedure it would keep its value between calls.
    pub is_static: bool,
    /// A parameter's mode, if it states one.
    pub mode: Option<Mode>,
}

impl<'a> Declaration<'a> {
    pub(crate) fn of(name: &'a str) -> Self {
        Self {
            name,
            declared: Declared::default(),
            is_global: false,
            is_static: false,
            mode: None,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Header<'a> {
    pub name: &'a str,
    /// Its parameters, unless it has no list of them.
    pub formals: Option<Vec<Declaration<'a>>>,
    pub result: Option<Type>,
    /// The record to which its result points.
    pub returned_record: Option<Name>,
    /// Whether it is written as `int f()` with nothing behind it, as a prototype without its `;` is too.
    pub is_like_prototype: bool,
    /// Whether it is written as `proc f() {`, which leaves nothing about its procedure to be guessed.
    pub is_core: bool,
}

/// An index into [`Exprs`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Expr(u32);

/// Several expressions.
#[derive(Clone, Copy, Debug)]
pub(crate) struct List(u32, u32);

#[derive(Clone, Copy, Debug)]
pub(crate) enum Node<'a> {
    Name(&'a str),
    /// A temporary that the reader made up, such as the value of a triple.
    Generated(u32),
    /// What a machine's `ARG` has queued.
    Slot(u32),
    /// The register that `CMP` sets.
    ConditionCode,
    /// A truth value that prints as a word.
    Bool(bool),
    Int(i64),
    Float(f64),
    /// `0.1f`, in a listing that has 32-bit floats.
    Single(f32),
    Char(char),
    /// A string, with its escapes still in it.
    Text(&'a str),
    Unary(Op, Expr),
    Binary(Op, Expr, Expr),
    /// A base and its subscripts. With none, it is `*p`.
    Cell(Expr, List),
    /// The subscript of a cell that is a field, as in `p->name` and `r.name`.
    Member {
        name: &'a str,
        is_arrow: bool,
    },
    /// `new Node`, or with a count `new Node[n]`.
    New(&'a str, Option<Expr>),
    /// `sizeof(Node)`
    SizeOf(&'a str),
    Address(Expr),
    Cast(Type, Expr),
    /// `condition ? yes : no`
    Choice(Expr, Expr, Expr),
    /// `++i`, or `i++` if the value is the one from before.
    Step {
        name: Expr,
        op: Op,
        gives_old: bool,
    },
    Call(&'a str, List),
    /// `call f, 2`: a call that takes its arguments from the `param`s before it.
    CallAfterParams(&'a str, Option<u32>),
    /// The next value of the input.
    Input(Type),
    /// The `?` of `if ? goto L`.
    EitherWay,
    /// `{t1 = i + 1; a[t1]}`: which of the bodies it has, and its result.
    Thunk(u32, Expr),
    /// A phi function. If it is tagged, its parts are pairs of an operand and a block, in either order.
    Phi {
        parts: List,
        is_tagged: bool,
    },
}

impl<'a> Node<'a> {
    pub(crate) fn name(&self) -> Option<&'a str> {
        if let Self::Name(name) = *self {
            Some(name)
        } else {
            None
        }
    }

    pub(crate) fn callee(&self) -> Option<&'a str> {
        if let Self::Call(name, _) | Self::CallAfterParams(name, _) = *self {
            Some(name)
        } else {
            None
        }
    }
}

/// All the expressions of a listing. Nothing owns another, so a long chain is dropped without recursion.
#[derive(Default)]
pub(crate) struct Exprs<'a> {
    nodes: Vec<Node<'a>>,
    depths: Vec<u8>,
    /// Whether evaluating each may trap or have an effect.
    has_effect: Vec<bool>,
    lists: Vec<Expr>,
    /// The statements of each thunk.
    pub bodies: Vec<Vec<Item<'a>>>,
    /// Whether the listing has a phi function, or a cell that looks like one.
    pub may_have_phis: bool,
    temporaries: u32,
}

impl<'a> Exprs<'a> {
    #[inline]
    pub(crate) fn add(&mut self, node: Node<'a>) -> Expr {
        let mut depth = 0;
        let mut has_effect = false;
        let mut include = |child: Expr, nests: bool| {
            depth = depth.max(self.depths[child.0 as usize].saturating_add(nests.into()));
            has_effect |= self.has_effect[child.0 as usize];
        };
        match node {
            Node::Unary(_, child)
            | Node::Address(child)
            | Node::Cast(_, child)
            | Node::New(_, Some(child))
            | Node::Thunk(_, child) => include(child, true),
            Node::Binary(op, left, right) => {
                include(left, !self.continues_chain(left, op));
                include(right, true);
            }
            Node::Choice(condition, yes, no) => {
                for child in [condition, yes, no] {
                    include(child, true);
                }
            }
            Node::Cell(base, subscripts) => {
                include(base, true);
                for &child in &self[subscripts] {
                    include(child, true);
                }
            }
            Node::Call(_, arguments) => {
                for &child in &self[arguments] {
                    include(child, true);
                }
            }
            _ => {}
        }
        has_effect |= match node {
            Node::Binary(op, ..) | Node::Unary(op, _) => op.may_trap(Type::INT),
            Node::New(..) => true,
            Node::Cell(..)
            | Node::Step { .. }
            | Node::Call(..)
            | Node::Input(_)
            | Node::EitherWay
            | Node::Thunk(..) => true,
            _ => false,
        };
        self.nodes.push(node);
        self.depths.push(depth);
        self.has_effect.push(has_effect);
        Expr(self.nodes.len() as u32 - 1)
    }

    /// Whether `left op …` goes on with a chain such as `a + b - c`, which lowering walks without recursion.
    fn continues_chain(&self, left: Expr, op: Op) -> bool {
        let Node::Binary(inner, ..) = self[left] else {
            return false;
        };
        if is_logical(inner) || is_logical(op) {
            inner == op
        } else {
            true
        }
    }

    /// Puts a node in the place of another, which nests at least as deep.
    pub(crate) fn replace(&mut self, expr: Expr, node: Node<'a>) {
        self.nodes[expr.0 as usize] = node;
    }

    /// The cell `base->path` or `base.path`, where the path may go on with dots, as in `p->a.b`.
    pub(crate) fn select(&mut self, mut base: Expr, path: &'a str, mut is_arrow: bool) -> Expr {
        // `(*p).x` is `p->x`.
        if let Node::Cell(pointer, subscripts) = self[base]
            && self[subscripts].is_empty()
            && !is_arrow
        {
            (base, is_arrow) = (pointer, true);
        }
        for name in path.split('.') {
            let member = self.add(Node::Member { name, is_arrow });
            let subscripts = self.list(&[member]);
            base = self.add(Node::Cell(base, subscripts));
            is_arrow = false;
        }
        base
    }

    /// The field that a cell is, and whether an arrow selects it.
    pub(crate) fn member(&self, cell: Expr) -> Option<(&'a str, bool)> {
        let Node::Cell(_, subscripts) = self[cell] else {
            return None;
        };
        match self[*self[subscripts].first()?] {
            Node::Member { name, is_arrow } => Some((name, is_arrow)),
            _ => None,
        }
    }

    /// Every expression so far.
    pub(crate) fn all(&self) -> impl Iterator<Item = Expr> + use<> {
        (0..self.nodes.len() as u32).map(Expr)
    }

    /// A new temporary. These count down, so that they never meet the numbers of triples.
    pub(crate) fn temporary(&mut self) -> Expr {
        self.temporaries += 1;
        self.add(Node::Generated(u32::MAX - self.temporaries))
    }

    /// The names whose values some expressions use. The name of an array is not among them.
    pub(crate) fn scalars_in(&self, mut unseen: Vec<Expr>) -> Vec<&'a str> {
        let mut names = Vec::new();
        while let Some(expr) = unseen.pop() {
            match self[expr] {
                Node::Name(name) => names.push(name),
                Node::Unary(_, child) | Node::Cast(_, child) => unseen.push(child),
                Node::Binary(_, left, right) => unseen.extend([left, right]),
                Node::Choice(condition, yes, no) => unseen.extend([condition, yes, no]),
                Node::Cell(_, list) | Node::Call(_, list) | Node::Phi { parts: list, .. } => {
                    unseen.extend(&self[list])
                }
                _ => {}
            }
        }
        names
    }

    pub(crate) fn list(&mut self, exprs: &[Expr]) -> List {
        let start = self.lists.len() as u32;
        self.lists.extend_from_slice(exprs);
        List(start, self.lists.len() as u32)
    }

    pub(crate) fn is_too_deep(&self, expr: Expr) -> bool {
        usize::from(self.depths[expr.0 as usize]) > DEPTH_LIMIT
    }

    /// Whether evaluating an expression may trap or have an effect, so that `&&` and `||` must really skip it.
    pub(crate) fn may_have_effect(&self, expr: Expr) -> bool {
        self.has_effect[expr.0 as usize]
    }

    pub(crate) fn nodes(&self) -> &[Node<'a>] {
        &self.nodes
    }
}

/// Whether it is `&&` or `||`.
pub(crate) fn is_logical(op: Op) -> bool {
    matches!(op, Op::LogicalAnd | Op::LogicalOr)
}

impl<'a> Index<Expr> for Exprs<'a> {
    type Output = Node<'a>;

    #[inline]
    fn index(&self, expr: Expr) -> &Node<'a> {
        &self.nodes[expr.0 as usize]
    }
}

impl Index<List> for Exprs<'_> {
    type Output = [Expr];

    #[inline]
    fn index(&self, list: List) -> &[Expr] {
        &self.lists[list.0 as usize..list.1 as usize]
    }
}
