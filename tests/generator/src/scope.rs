//! What the generator remembers: the procedures that it can call, and what the current one has done so far.

use tac_ir::Mode;

/// `left relation right`
#[derive(Clone)]
pub(crate) struct Condition(pub String, pub &'static str, pub String);

impl Condition {
    /// The opposite condition, if there is no NaN.
    pub(crate) fn negated(&self) -> Self {
        let relation = match self.1 {
            "==" => "!=",
            "!=" => "==",
            "<" => ">=",
            "<=" => ">",
            ">" => "<=",
            _ => "<",
        };
        Self(self.0.clone(), relation, self.2.clone())
    }

    /// The same condition, with its operands exchanged.
    pub(crate) fn mirrored(&self) -> Self {
        let relation = match self.1 {
            "<" => ">",
            "<=" => ">=",
            ">" => "<",
            ">=" => "<=",
            symmetric => symmetric,
        };
        Self(self.2.clone(), relation, self.0.clone())
    }
}

/// `left op right`, and whether it is on floats.
#[derive(Clone)]
pub(crate) struct Expression(pub String, pub &'static str, pub String, pub bool);

/// An array or a pointer, and its subscripts.
#[derive(Clone)]
pub(crate) struct Cell(pub String, pub Vec<String>);

impl Cell {
    /// In the core notation.
    pub(crate) fn text(&self) -> String {
        if self.1.is_empty() {
            format!("*{}", self.0)
        } else {
            format!("{}[{}]", self.0, self.1.join(", "))
        }
    }
}

#[derive(Clone)]
pub(crate) struct Signature {
    pub name: String,
    /// Each has a mode, and perhaps a constant that most calls pass.
    pub formals: Vec<(&'static str, Mode, Option<String>)>,
    pub result: Option<&'static str>,
    /// Its first formal is `n`, which falls with each call.
    pub is_recursive: bool,
}

impl Signature {
    pub(crate) fn takes_arrays(&self) -> bool {
        self.formals
            .iter()
            .any(|formal| matches!(formal.0, "A" | "B" | "F"))
    }
}

/// What is known of the procedure that is being written.
#[derive(Default)]
pub(crate) struct Scope {
    /// Its place among the signatures. Main has none.
    pub index: Option<usize>,
    /// How many more shapes it should have.
    pub shapes_left: i32,
    /// How deep the current shape is.
    pub depth: u32,
    pub prints: bool,
    pub has_memory: bool,
    pub may_recur: bool,
    pub ints: Vec<String>,
    /// The arrays and pointers that lead to integers.
    pub bases: Vec<String>,
    /// The arrays that it declares or allocates.
    pub owned: Vec<String>,
    /// The counters of the loops around the current shape, and the labels that leave or continue them.
    pub counters: Vec<String>,
    pub exits: Vec<String>,
    /// The labels of stray jumps.
    pub pending: Vec<String>,
    pub placed: Vec<String>,
    /// What it has done, to do again.
    pub expressions: Vec<Expression>,
    pub conditions: Vec<Condition>,
    pub cells: Vec<Cell>,
}
