//! The key that belongs to users' scripts, on a program, a procedure or a statement.

use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::value::RawValue;

/// Any JSON, which the tools carry along and never read.
#[derive(Clone, Debug)]
// The box keeps the pointer thin, and every statement has room for one.
#[allow(clippy::redundant_allocation)]
pub struct Extra(Arc<Box<RawValue>>);

impl Serialize for Extra {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.as_ref().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Extra {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self(Arc::new(Box::deserialize(deserializer)?)))
    }
}

impl PartialEq for Extra {
    fn eq(&self, other: &Self) -> bool {
        self.0.get() == other.0.get()
    }
}
