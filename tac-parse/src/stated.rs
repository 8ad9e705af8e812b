//! What a listing's declarations state. `lower` collects it, and `infer` works out the rest.

use rustc_hash::{FxHashMap, FxHashSet};
use tac_ir::{Header, Kind, Name, Record, Table, Type, Var};

/// What declarations say about a name.
#[derive(Clone, Debug, Default)]
pub(crate) struct Declared {
    pub ty: Option<Type>,
    pub kind: Option<Kind>,
    pub sizes: Box<[u64]>,
    pub lower_bounds: Box<[i64]>,
    pub width: Option<u8>,
    /// The type of its cells, if it is declared as in `float *p`.
    pub points_to: Option<Type>,
    /// Whether the IR records that type, as it does for all but `int *p`.
    pub is_typed_pointer: bool,
    /// The record in its type, and how many stars follow that.
    pub record: Option<(Name, usize)>,
}

impl Declared {
    /// A declaration that gives only a type.
    pub(crate) fn of_type(ty: Type) -> Self {
        Self {
            ty: Some(ty),
            ..Self::default()
        }
    }

    /// Its own type, if that is a pointer's.
    pub(crate) fn pointer_type(&self) -> Option<Type> {
        self.points_to.filter(|_| self.is_typed_pointer)?.pointer()
    }

    /// The record that it is or points to. An array of pointers has none.
    pub(crate) fn own_record(&self) -> Option<&Name> {
        let (name, stars) = self.record.as_ref()?;
        (stars + usize::from(self.kind == Some(Kind::Array)) <= 1).then_some(name)
    }

    /// Adds what another declaration says, unless the two disagree.
    pub(crate) fn merge(&mut self, other: &Self) -> bool {
        let agrees = self.ty.zip(other.ty).is_none_or(|(a, b)| a == b)
            && self.kind.zip(other.kind).is_none_or(|(a, b)| a == b);
        self.ty = self.ty.or(other.ty);
        self.kind = self.kind.or(other.kind);
        self.width = self.width.or(other.width);
        self.points_to = self.points_to.or(other.points_to);
        self.is_typed_pointer |= other.is_typed_pointer;
        if self.record.is_none() {
            self.record = other.record.clone();
        }
        if self.sizes.is_empty() {
            self.sizes = other.sizes.clone();
            self.lower_bounds = other.lower_bounds.clone();
        }
        agrees
    }
}

/// All the declarations of a listing.
#[derive(Default)]
pub(crate) struct Stated {
    /// Those outside any procedure.
    pub top: FxHashMap<Name, Declared>,
    /// Those of each procedure, in the order of the program.
    pub procs: Vec<StatedIn>,
    /// The type of the result that each prototype states.
    pub prototypes: FxHashMap<Name, Type>,
    /// The counters of the `for` loops.
    pub counters: FxHashSet<Name>,
    /// The names in a comment `// private: i`, which missing code leaves alone.
    pub private: FxHashSet<Name>,
    /// The type of undeclared integers.
    pub integer: Type,
    pub records: Vec<Record>,
    pub tables: Vec<Table>,
}

impl Stated {
    /// Takes over what a program's header says about types.
    pub(crate) fn state_header(&mut self, header: &Header) {
        self.integer = header.integer;
        self.records = header.records.clone();
        self.tables = header.tables.clone();
    }
}

/// The declarations of one procedure.
#[derive(Default)]
pub(crate) struct StatedIn {
    /// What it says of the types and kinds of its variables.
    pub own: FxHashMap<Var, Declared>,
    /// The names that it declares as its own.
    pub locals: FxHashSet<Var>,
    /// The names that it calls `global`.
    pub globals: FxHashSet<Var>,
    /// The names whose fields it selects with a dot, so that they may be records rather than pointers.
    pub dotted: FxHashSet<Var>,
    pub result: Option<Type>,
}

/// The names in a comment's list.
pub(crate) fn names_in(list: &str) -> impl Iterator<Item = Name> {
    let words = list.split([',', ' ', '\t', '{', '}']);
    let is_name =
        |word: &&str| !["", "*/", "∅"].contains(word) && (*word != "none" || list.contains(','));
    words.filter(is_name).map(Name::from)
}
