//! A statement in the JSON: one flat object.

use std::fmt;

use serde::de::{self, MapAccess, Visitor, value::MapAccessDeserializer};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use smallvec::SmallVec;

use super::is_default;
use crate::{Auto, Name, Op, Operand, Type};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Statement {
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub labels: Vec<Name>,
    pub op: Op,
    #[serde(default, rename = "type", skip_serializing_if = "is_default")]
    pub ty: Type,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub dest: Option<Name>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub callee: Option<Name>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub opaque: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub test: Option<Op>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub negated: bool,
    #[serde(default, skip_serializing_if = "SmallVec::is_empty")]
    pub args: SmallVec<[Argument; 3]>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub auto: Option<Auto>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub target: Option<Name>,
    #[serde(default, rename = "else", skip_serializing_if = "Option::is_none")]
    pub otherwise: Option<Name>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub number: Option<u32>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub line: u32,
}

/// An operand, or a call's argument.
pub(super) enum Argument {
    Name(Name),
    Constant(Operand),
    Tagged(Box<Tagged>),
}

/// What JSON has no safe spelling for. `jq` turns `2.0` into `2`, and rounds integers beyond 2^53.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
pub(super) enum Tagged {
    Int(String),
    Float(String),
    Char(char),
    Text(Name),
    Variable(Name),
    Cell(Vec<Argument>),
    Thunk { code: Vec<Statement>, result: Argument },
}

impl Serialize for Argument {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Name(name) => serializer.serialize_str(name),
            Self::Constant(Operand::Int(value)) if value.unsigned_abs() < 1 << 53 => serializer.serialize_i64(*value),
            Self::Constant(Operand::Int(value)) => Tagged::Int(value.to_string()).serialize(serializer),
            Self::Constant(Operand::Float(value)) => Tagged::Float(format!("{:?}", value.get())).serialize(serializer),
            Self::Constant(Operand::Bool(value)) => serializer.serialize_bool(*value),
            Self::Constant(Operand::Char(value)) => Tagged::Char(*value).serialize(serializer),
            Self::Constant(Operand::Var(_) | Operand::Text(_)) => unreachable!("these are written by name"),
            Self::Tagged(tagged) => tagged.serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for Argument {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ArgumentVisitor)
    }
}

struct ArgumentVisitor;

impl<'de> Visitor<'de> for ArgumentVisitor {
    type Value = Argument;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an operand: a name, a number, or an object such as {\"text\": \"hello\"}")
    }

    fn visit_str<E>(self, name: &str) -> Result<Self::Value, E> {
        Ok(Argument::Name(name.into()))
    }

    fn visit_bool<E>(self, value: bool) -> Result<Self::Value, E> {
        Ok(Argument::Constant(Operand::Bool(value)))
    }

    fn visit_i64<E>(self, value: i64) -> Result<Self::Value, E> {
        Ok(Argument::Constant(value.into()))
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<Self::Value, E> {
        self.visit_i64(value.try_into().map_err(|_| E::custom(format!("{value} does not fit in 64 bits")))?)
    }

    fn visit_f64<E: de::Error>(self, value: f64) -> Result<Self::Value, E> {
        value
            .is_finite()
            .then(|| Argument::Constant(value.into()))
            .ok_or_else(|| E::custom("a constant must be finite"))
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Self::Value, A::Error> {
        let no_number = |text: &str| de::Error::custom(format!("`{text:.40}` is no number of that type"));
        match Tagged::deserialize(MapAccessDeserializer::new(map))? {
            Tagged::Int(text) => self.visit_i64(text.parse().map_err(|_| no_number(&text))?),
            Tagged::Float(text) => self.visit_f64(text.parse().map_err(|_| no_number(&text))?),
            Tagged::Char(value) => Ok(Argument::Constant(Operand::Char(value))),
            tagged => Ok(Argument::Tagged(Box::new(tagged))),
        }
    }
}

impl Serialize for Op {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

impl<'de> Deserialize<'de> for Op {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let name = Name::deserialize(deserializer)?;
        Op::named(&name).ok_or_else(|| {
            let known: Vec<_> = Op::ALL.iter().map(|op| op.name()).collect();
            de::Error::custom(format!("`{name:.40}` is no opcode: they are {}", known.join(" ")))
        })
    }
}
