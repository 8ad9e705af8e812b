//! What a run starts from: the values that it reads, the contents of its globals, and its limits.

use std::fmt;
use std::str::FromStr;

use tac_ir::{Name, Value};

use crate::Effect;

/// A variable, or a cell of an array. Places sort by name, and then by subscripts.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    /// The variable or array.
    pub name: Name,
    /// The cell's subscripts. A variable has none.
    pub subscripts: Vec<i64>,
}

impl Place {
    /// The variable of this name.
    pub fn variable(name: &str) -> Self {
        Self::cell(name, [])
    }

    /// A cell of the array of this name.
    pub fn cell(name: &str, subscripts: impl Into<Vec<i64>>) -> Self {
        Self {
            name: name.into(),
            subscripts: subscripts.into(),
        }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.subscripts.is_empty() {
            true => f.write_str(&self.name),
            false => write!(f, "{}{:?}", self.name, self.subscripts),
        }
    }
}

/// Reads `x`, `a[4]`, `a[1, 2]` or `a[1][2]`.
impl FromStr for Place {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let wrong = || format!("`{text:.40}` is no variable or cell: write x, a[4] or a[1,2]");
        let tight: String = text.split_whitespace().collect();
        let (name, subscripts) = match tight.split_once('[') {
            Some((name, rest)) => {
                let list = rest.strip_suffix(']').ok_or_else(wrong)?.replace("][", ",");
                (
                    name,
                    list.split(',')
                        .map(|word| word.parse().map_err(|_| wrong()))
                        .collect::<Result<_, _>>()?,
                )
            }
            None => (&*tight, Vec::new()),
        };
        if name.is_empty() {
            Err(wrong())
        } else {
            Ok(Self::cell(name, subscripts))
        }
    }
}

/// A value as it is known outside a run. Two floats are equal if they print alike.
#[derive(Clone, Debug)]
pub enum Datum {
    /// An integer.
    Int(i64),
    /// A float.
    Float(f64),
    /// The address of a place. An array's own address is that of the variable with its name.
    Address(Place),
    /// A string, or a description of an address that leads to no object.
    Text(String),
}

impl Datum {
    /// How an address is shown whose object is gone.
    pub(crate) const DANGLING: &str = "&(no object)";

    /// Whether this is an address whose object is gone.
    pub fn dangles(&self) -> bool {
        matches!(self, Self::Text(text) if text == Self::DANGLING)
    }

    /// Whether this is what a cell holds before it is written.
    pub fn is_zero(&self) -> bool {
        *self == Self::Int(0) || *self == Self::Float(0.0)
    }
}

impl PartialEq for Datum {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Int(a), Self::Int(b)) => a == b,
            (Self::Float(a), Self::Float(b)) => {
                a.to_bits() == b.to_bits() || (a.is_nan() && b.is_nan())
            }
            (Self::Address(a), Self::Address(b)) => a == b,
            (Self::Text(a), Self::Text(b)) => a == b,
            _ => false,
        }
    }
}

impl fmt::Display for Datum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Int(value) => write!(f, "{value}"),
            Self::Float(value) => write!(f, "{value:?}"),
            Self::Address(place) => write!(f, "&{place}"),
            Self::Text(text) => f.write_str(text),
        }
    }
}

/// Reads a number, `true`, `false`, or an address such as `&a[4]`.
impl FromStr for Datum {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let word = text.trim().replace('−', "-");
        let is_integer = word
            .trim_start_matches(['-', '+'])
            .bytes()
            .all(|byte| byte.is_ascii_digit());
        match (&*word, word.strip_prefix('&')) {
            (_, Some(place)) => place.parse().map(Self::Address),
            ("true" | "false", _) => Ok(Self::Int((word == "true").into())),
            _ if is_integer && word.len() > 1 => word
                .parse()
                .map(Self::Int)
                .map_err(|_| format!("`{word:.40}` does not fit in 64 bits")),
            _ => (word
                .parse()
                .map(Self::Int)
                .or_else(|_| word.parse().map(Self::Float)))
            .map_err(|_| format!("`{word:.40}` is no number")),
        }
    }
}

/// The input of one run. Each value converts to the type of what receives it.
#[derive(Clone, Debug, Default)]
pub struct Inputs {
    /// The values for main's parameters, and then for `read`.
    pub values: Vec<Value>,
    /// What main's names hold at the start, where that is not 0. Names that the program lacks are passed over.
    pub set: Vec<(Place, Datum)>,
    /// What missing code does, if [`Probes::missing_code`](crate::Probes::missing_code) lets it do anything.
    pub effects: Vec<Effect>,
}

impl Inputs {
    /// The options that make `tac-run` start from this input, quoted for a shell, each after a space.
    pub fn arguments(&self) -> String {
        let mut text = String::new();
        let set = self
            .set
            .iter()
            .map(|(place, datum)| ("set", format!("{place}={datum}")));
        let effects = self
            .effects
            .iter()
            .map(|effect| ("effect", effect.to_string()));
        for (option, setting) in set.chain(effects) {
            let setting = setting.replace(' ', "");
            let is_plain = setting
                .chars()
                .all(|c| c.is_alphanumeric() || "_=-.".contains(c));
            text += &format!(" --{option} ");
            text += &if is_plain {
                setting
            } else {
                format!("'{}'", setting.replace('\'', r"'\''"))
            };
        }
        text += if self.values.is_empty() { "" } else { " --" };
        for value in &self.values {
            text += &match value {
                Value::Int(value) => format!(" {value}"),
                Value::Float(value) => format!(" {value:?}"),
                Value::Address { .. } | Value::Text(_) => " 0".into(),
            };
        }
        text
    }
}

/// How far a run may go.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// The most statements that it runs.
    pub steps: u64,
    /// The most calls, and evaluations of arguments by name, that are under way at once.
    pub depth: usize,
    /// The most mebibytes that its variables and cells take.
    pub memory: usize,
}

impl Limits {
    /// The default limits, with this one on steps.
    pub fn steps(steps: u64) -> Self {
        Self {
            steps,
            ..Self::default()
        }
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            steps: u64::MAX,
            depth: 2_000_000,
            memory: 1024,
        }
    }
}
