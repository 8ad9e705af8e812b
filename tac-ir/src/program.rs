//! A whole program: its procedures, and what holds for all of them.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use crate::{
    Dialect, Extra, Meaning, Name, Op, Operand, Proc, Record, Step, Table, Target, Type, Vars,
};

/// A program in three-address code.
#[derive(Clone, Debug, Default)]
pub struct Program {
    /// What holds for every procedure. It stands apart so that procedures can change while it is borrowed.
    pub header: Header,
    /// The procedures, in the order of the listing. Without one named `main`, the program is a library.
    pub procs: Vec<Proc>,
    /// How the program came to be, if `--steps` recorded that.
    pub steps: Vec<Step>,
}

impl Program {
    /// The procedure where a run starts.
    pub fn main(&self) -> Option<&Proc> {
        self.procs.iter().find(|proc| proc.is_main())
    }

    /// Whether it stands for code that is not there: it calls an undefined procedure, or has a bare `S1` or dots.
    pub fn has_missing_code(&self) -> bool {
        has_missing_code(&self.procs)
    }

    /// Whether it has an `alloc`.
    pub fn has_heap(&self) -> bool {
        let mut found = false;
        for proc in &self.procs {
            proc.visit(|stmt| found |= stmt.op == Op::Alloc);
        }
        found
    }

    /// Whether any variable, constant or operation is a float.
    pub fn has_floats(&self) -> bool {
        let mut found = false;
        for proc in &self.procs {
            found |= proc.result.is_some_and(Type::is_float);
            found |= proc.vars.iter().any(|var| proc.vars[var].ty.is_float());
            proc.visit(|stmt| {
                found |= stmt.ty.is_float();
                found |= stmt
                    .args
                    .iter()
                    .any(|arg| matches!(arg, Operand::Float(_) | Operand::Float32(_)));
            });
        }
        found
    }
}

/// The procedures that a call through an address may reach: those that an `addressof` names, itself or by their table.
pub fn addressed_procedures<'a>(header: &'a Header, procs: &'a [Proc]) -> BTreeSet<&'a Name> {
    let mut symbols = BTreeSet::new();
    for proc in procs {
        proc.visit(|stmt| {
            if let (Op::Symbol, &[Operand::Text(text)]) = (stmt.op, &stmt.args[..]) {
                symbols.insert(&proc.texts[text]);
            }
        });
    }
    let mut addressed = BTreeSet::new();
    for table in &header.tables {
        if symbols.remove(&table.name) {
            addressed.extend(&table.procs);
        }
    }
    addressed.extend(symbols);
    addressed
}

/// Whether one of these procedures calls a procedure that is not among them.
pub fn has_missing_code(procs: &[Proc]) -> bool {
    let defined: FxHashSet<&Name> = procs.iter().map(|proc| &proc.name).collect();
    let mut found = false;
    for stmt in procs.iter().flat_map(|proc| &proc.code) {
        stmt.visit(&mut |stmt| {
            found |= stmt
                .callee()
                .is_some_and(|callee| !defined.contains(callee) && !stmt.is_indirect())
        });
    }
    found
}

/// The facts that `tac-parse` settles once, so that deleting a statement cannot change them.
#[derive(Clone, Debug, Default)]
pub struct Header {
    /// Which operations the code may use.
    pub dialect: Dialect,
    /// The dialect that machine code was generated from, whose rules it keeps.
    pub origin: Option<Dialect>,
    /// How many registers generated machine code may use. A listing that someone wrote has no limit.
    pub registers: Option<u32>,
    /// The notation that the program was read in, and is written in unless the user names another.
    pub notation: Notation,
    /// What the user lets the tools assume.
    pub assume: Assumptions,
    /// The names of main, and the globals, whose final contents are observable. Output always is.
    pub live_out: BTreeSet<Name>,
    /// Whether the user chose `live_out`, rather than the rule for fragments.
    pub live_out_given: bool,
    /// The names that procedures share, with one another and with code that is not in the listing. Main's other names
    /// are inputs too, but no other code can see them.
    pub globals: Vars,
    /// The type of a listing's undeclared integers, and of the truth values and counters that a pass adds.
    pub integer: Type,
    /// Its records.
    pub records: Vec<Record>,
    /// Its tables of procedures.
    pub tables: Vec<Table>,
    /// What a user's script has attached to the program.
    pub extra: Option<Extra>,
}

impl Header {
    /// The table of this name.
    pub fn table(&self, name: &str) -> Option<&Table> {
        self.tables.iter().find(|table| table.name == name)
    }

    /// What the program means: how values print, and what traps.
    #[inline]
    pub fn meaning(&self) -> &'static Meaning {
        self.origin.unwrap_or(self.dialect).meaning()
    }

    /// What its statements can say.
    #[inline]
    pub fn target(&self) -> &'static Target {
        self.dialect.target()
    }
}

/// A way to write a program down.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Notation {
    /// Statements with labels.
    #[default]
    Tac,
    /// Statements with numbers.
    Numbered,
    /// Quadruples.
    Quads,
    /// Triples.
    Triples,
    /// Machine instructions.
    Machine,
    /// The Nanjing University IR.
    Nju,
    /// The TAC of the Decaf project.
    Decaf,
    /// Tiger-IR.
    Tiger,
    /// ILOC.
    Iloc,
    /// Bril text.
    Bril,
    /// Bril JSON.
    BrilJson,
    /// A bare flow graph.
    Dot,
}

/// What the user lets every tool assume.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Assumptions {
    /// Integers never wrap.
    pub no_overflow: bool,
    /// Floats behave as reals.
    pub fast_math: bool,
    /// Code that is not in the listing touches only what it is given.
    pub isolated_calls: bool,
    /// How an array with several subscripts lies in memory.
    pub layout: Layout,
}

/// Which cells of an array are neighbours.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Layout {
    /// The last subscript varies fastest.
    #[default]
    Row,
    /// The first subscript varies fastest.
    Column,
}
