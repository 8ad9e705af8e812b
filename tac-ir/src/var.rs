//! Variables: their interned names, and where they are stored.

use std::ops::{Index, IndexMut};

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

use crate::{EntityRef, Type, handle};

/// A name as the user spelled it. Short ones need no allocation.
pub type Name = smol_str::SmolStr;

handle! {
    /// A variable of one procedure: an index into its [`Vars`].
    pub Var
}

/// What a variable is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// One value, which may be an address. A parameter that receives an array is one of these.
    #[default]
    Scalar,
    /// An object of cells. As an operand it stands for its own address, and it is never assigned.
    Array,
    /// A machine register. It has no type, so assigning to it converts nothing.
    Register,
    /// Where `param x` or `ARG R1` keeps its value until the statement that takes it. Listings do not show its name.
    Slot,
}

/// Whose a variable is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Scope {
    /// The procedure's own.
    #[default]
    Local,
    /// A formal parameter.
    Param(Mode),
    /// The variable of this name in [`Header::globals`](crate::Header::globals).
    Global,
}

impl Scope {
    /// Whether it is a formal by `ref` or `name`, and so stands for a location of the caller's.
    #[inline]
    pub fn is_bound(self) -> bool {
        matches!(self, Self::Param(Mode::Ref | Mode::Name))
    }

    /// What marks a parameter's mode in a header, with the space after it. By value needs no mark.
    pub fn mode_word(self) -> &'static str {
        match self {
            Self::Param(Mode::Ref) => "ref ",
            Self::Param(Mode::Name) => "name ",
            _ => "",
        }
    }
}

/// How an argument is passed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    /// The formal is a copy of the actual.
    #[default]
    Value,
    /// The formal is the actual's location, found at the call.
    Ref,
    /// Every use of the formal evaluates the actual again.
    Name,
}

/// Everything about a variable but its name. The default is a local integer.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct VarInfo {
    /// The type of its value, or of an array's cells.
    pub ty: Type,
    /// What it is.
    pub kind: Kind,
    /// Whose it is.
    pub scope: Scope,
    /// An array's declared sizes, which are not enforced.
    pub sizes: Box<[u64]>,
    /// The first value of each subscript, if the declaration gives ranges such as `1..10`.
    pub lower_bounds: Box<[i64]>,
    /// The bytes in a cell of an array that is declared with one of [`INTEGER_WIDTHS`]. Only offsets depend on it.
    pub width: Option<u8>,
    /// The [record](crate::Record) that it points to, or that an array is. Only how its cells are written depends on it.
    pub record: Option<Name>,
}

/// The integer types whose cells are not 4 bytes wide.
pub const INTEGER_WIDTHS: [(&str, u8); 3] = [("char", 1), ("short", 2), ("long", 8)];

/// A table of variables, each with a name of its own. It may hold some that the code no longer mentions.
#[derive(Clone, Debug, Default)]
pub struct Vars {
    names: IndexSet<Name, FxBuildHasher>,
    infos: Vec<VarInfo>,
}

impl Vars {
    /// The variable of this name, which starts as a local integer if it is new.
    #[inline]
    pub fn intern(&mut self, name: &str) -> Var {
        self.get(name)
            .unwrap_or_else(|| self.declare(name.into(), VarInfo::default()))
    }

    /// Makes room for this many more.
    pub fn reserve(&mut self, count: usize) {
        self.names.reserve(count);
        self.infos.reserve(count);
    }

    /// Adds a variable, or describes anew the one that has this name.
    pub fn declare(&mut self, name: Name, info: VarInfo) -> Var {
        let (index, is_new) = self.names.insert_full(name);
        if is_new {
            self.infos.push(info);
        } else {
            self.infos[index] = info;
        }
        Var::new(index)
    }

    /// Gives a variable a name that no other has.
    pub fn rename(&mut self, var: Var, name: Name) {
        assert!(
            self.names.replace_index(var.index(), name).is_ok(),
            "the new name is taken"
        );
    }

    /// The variable of this name, if there is one.
    #[inline]
    pub fn get(&self, name: &str) -> Option<Var> {
        self.names.get_index_of(name).map(Var::new)
    }

    /// A variable's name.
    #[inline]
    pub fn name(&self, var: Var) -> &Name {
        &self.names[var.index()]
    }

    /// How many variables there are.
    #[inline]
    pub fn len(&self) -> usize {
        self.infos.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.infos.is_empty()
    }

    /// Every variable, oldest first.
    pub fn iter(&self) -> impl Iterator<Item = Var> + use<> {
        (0..self.len()).map(Var::new)
    }
}

impl Index<Var> for Vars {
    type Output = VarInfo;

    #[inline]
    fn index(&self, var: Var) -> &VarInfo {
        &self.infos[var.index()]
    }
}

impl IndexMut<Var> for Vars {
    #[inline]
    fn index_mut(&mut self, var: Var) -> &mut VarInfo {
        &mut self.infos[var.index()]
    }
}
