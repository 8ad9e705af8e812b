//! How values are shown. An address is shown by the name of what it points to, which no pass changes.

use std::fmt::{self, Display, Formatter};

use tac_ir::{Dialect, Name, Type, Value};

use crate::Datum;
use crate::memory::{Address, Memory};

#[derive(Clone, Copy)]
pub(crate) struct Format<'a> {
    pub rules: Dialect,
    pub memory: &'a Memory,
    pub texts: &'a [Name],
}

impl<'a> Format<'a> {
    pub(crate) fn datum(self, value: Value) -> Datum {
        match value {
            Value::Int(value) => Datum::Int(value),
            Value::Float(value) => Datum::Float(value),
            Value::Text(text) => Datum::Text(self.texts.get(text as usize).map_or("(unset)", Name::as_str).into()),
            Value::Address { object, offset } => match self.memory.place(Address { object, offset }) {
                Some(mut place) => {
                    place.subscripts.truncate(if place.subscripts == [0] { 0 } else { usize::MAX });
                    Datum::Address(place)
                }
                None => Datum::Text(Datum::DANGLING.into()),
            },
        }
    }

    /// A value as `print` writes it, given its static type.
    pub(crate) fn value(self, value: Value, ty: Type) -> impl Display + 'a {
        fmt::from_fn(move |f| match (value, ty) {
            (Value::Int(truth), Type::BOOL) => write!(f, "{}", truth != 0),
            (Value::Int(code), Type::CHAR) => {
                write!(f, "{}", code.try_into().ok().and_then(char::from_u32).unwrap_or(char::REPLACEMENT_CHARACTER))
            }
            (Value::Float(value), _) if self.rules == Dialect::Bril => write_bril_float(value, f),
            _ => self.datum(value).fmt(f),
        })
    }
}

fn write_bril_float(value: f64, f: &mut Formatter) -> fmt::Result {
    if value.is_infinite() {
        f.write_str(if value > 0.0 { "Infinity" } else { "-Infinity" })
    } else if value != 0.0 && value.abs().log10().abs() >= 10.0 {
        f.write_str(&format!("{value:.17e}").replace('e', if value.abs() > 1.0 { "e+" } else { "e" }))
    } else {
        write!(f, "{value:.17}")
    }
}
