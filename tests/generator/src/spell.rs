//! Statements, in the notation of each flavour. Operands are given as the core notation writes them.

use std::fmt::Display;

use crate::Flavour::{Bril, Nju};
use crate::Generator;
use crate::scope::Condition;

/// Bril's name for each operator. `!=` is `eq`, followed by a `not`.
const BRIL_OPERATORS: [(&str, &str); 12] = [
    ("+", "add"),
    ("-", "sub"),
    ("*", "mul"),
    ("/", "div"),
    ("<", "lt"),
    ("<=", "le"),
    (">", "gt"),
    (">=", "ge"),
    ("==", "eq"),
    ("!=", "eq"),
    ("&&", "and"),
    ("||", "or"),
];

pub(crate) fn is_constant(operand: &str) -> bool {
    operand.starts_with(|c: char| c == '-' || c.is_ascii_digit())
}

/// The type of an operand, as Bril writes it.
pub(crate) fn type_of(operand: &str) -> &'static str {
    match operand.as_bytes()[0] {
        b'f' | b'g' | b'h' => "float",
        b'p' | b'q' | b'A' | b'B' | b'S' => "ptr<int>",
        b'r' | b'F' => "ptr<float>",
        b'u' => "bool",
        _ if operand.contains('.') => "float",
        _ => "int",
    }
}

impl Generator {
    pub(crate) fn line(&mut self, text: impl Display) {
        self.text += &format!(
            "    {text}{}\n",
            if self.flavour == Bril { ";" } else { "" }
        );
    }

    pub(crate) fn margin(&mut self, text: impl Display) {
        self.text += &format!("{text}\n");
    }

    /// `dest = value`, where the value is already in the flavour's notation.
    pub(crate) fn define(&mut self, dest: &str, value: impl Display) {
        match self.flavour {
            Bril => self.line(format!("{dest}: {} = {value}", type_of(dest))),
            Nju => self.line(format!("{dest} := {value}")),
            _ => self.line(format!("{dest} = {value}")),
        }
    }

    /// An operand as the flavour takes it. Bril first has to put a constant in a variable.
    pub(crate) fn operand(&mut self, operand: &str) -> String {
        match self.flavour {
            Bril if is_constant(operand) => {
                let name = self.fresh(if type_of(operand) == "float" {
                    'f'
                } else {
                    't'
                });
                self.assign(&name, operand);
                name
            }
            Nju if is_constant(operand) => format!("#{operand}"),
            _ => operand.into(),
        }
    }

    pub(crate) fn assign(&mut self, dest: &str, source: &str) {
        let value = match self.flavour {
            Bril => format!(
                "{} {source}",
                if is_constant(source) { "const" } else { "id" }
            ),
            _ => self.operand(source),
        };
        self.define(dest, value);
    }

    pub(crate) fn binary(&mut self, dest: &str, left: &str, op: &str, right: &str) {
        let left = self.operand(left);
        let right = self.operand(right);
        if self.flavour != Bril {
            return match op {
                "min" | "max" => self.define(dest, format!("{op}({left}, {right})")),
                _ => self.define(dest, format!("{left} {op} {right}")),
            };
        }
        let (_, name) = BRIL_OPERATORS
            .iter()
            .find(|(symbol, _)| *symbol == op)
            .expect("an operator that Bril has");
        let prefix = match type_of(&left) {
            "float" => "f",
            "int" | "bool" => "",
            _ => "ptr",
        };
        self.define(dest, format!("{prefix}{name} {left} {right}"));
        if op == "!=" {
            self.define(dest, format!("not {dest}"));
        }
    }

    /// A new name for `left op right`.
    pub(crate) fn temporary(&mut self, letter: char, left: &str, op: &str, right: &str) -> String {
        let dest = self.fresh(letter);
        self.binary(&dest, left, op, right);
        dest
    }

    pub(crate) fn label(&mut self, label: &str) {
        match self.flavour {
            Bril => self.margin(format!(".{label}:")),
            Nju => self.margin(format!("LABEL {label} :")),
            _ => self.margin(format!("{label}:")),
        }
    }

    pub(crate) fn jump(&mut self, label: &str) {
        match self.flavour {
            Bril => self.line(format!("jmp .{label}")),
            Nju => self.line(format!("GOTO {label}")),
            _ => self.line(format!("goto {label}")),
        }
    }

    /// Jumps if the condition holds, in one of the many ways to say so.
    pub(crate) fn branch(&mut self, condition: &Condition, label: &str) {
        let mut condition = if self.chance(15) {
            condition.mirrored()
        } else {
            condition.clone()
        };
        let on_false = self.flavour != Nju && self.chance(25);
        if on_false {
            condition = condition.negated();
        }
        let Condition(left, relation, right) = condition;
        let flavour = self.flavour;
        let test = match flavour {
            Nju => format!(
                "{} {relation} {}",
                self.operand(&left),
                self.operand(&right)
            ),
            _ if self.flavour == Bril || self.chance(15) => {
                self.temporary('u', &left, relation, &right)
            }
            _ if (relation, &*right) == ("!=", "0") => left,
            _ => format!("{left} {relation} {right}"),
        };
        self.branch_on(&test, on_false, label);
    }

    pub(crate) fn branch_on(&mut self, test: &str, on_false: bool, label: &str) {
        let next = self.fresh('L');
        let flavour = self.flavour;
        match flavour {
            Nju => return self.line(format!("IF {test} GOTO {label}")),
            Bril if on_false => self.line(format!("br {test} .{next} .{label}")),
            Bril => self.line(format!("br {test} .{label} .{next}")),
            _ if on_false => return self.line(format!("ifFalse {test} goto {label}")),
            _ if self.chance(90) => return self.line(format!("if {test} goto {label}")),
            _ => self.line(format!("if {test} goto {label} else goto {next}")),
        }
        self.label(&next);
    }

    pub(crate) fn print(&mut self, value: &str) {
        let value = self.operand(value);
        self.line(format!(
            "{} {value}",
            if self.flavour == Nju {
                "WRITE"
            } else {
                "print"
            }
        ));
    }

    pub(crate) fn read(&mut self, dest: &str) {
        self.line(format!(
            "{} {dest}",
            if self.flavour == Nju { "READ" } else { "read" }
        ));
    }
}
