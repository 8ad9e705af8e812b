//! How many cells each object gets. In a listing every subscript has a cell, but a processor's memory has to be shared out.
//!
//! ```text
//! int a[10]        a[-16] to a[87], since `a[i]` may start at 1, and `a[8 * i]` counts bytes
//! int m[3][5]      rows of 6 cells
//! b, undeclared    as many as the processor assumes
//! ```
//!
//! A pointer does not say how long the rows of its array are. So all the arrays that a pointer with several subscripts
//! may reach get rows of one length.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;
use tac_ir::{Fault, Kind, Meaning, Name, Op, Proc, Program, Scope, Stmt, Var, VarInfo};

use super::places::{Place, Places};
use super::pointees::Pointees;
use super::ranks;

/// The cells below the first of an array, for such subscripts as `i - 1`. As many lie on each side of a scalar that
/// needs them.
const MARGIN: i64 = 16;
/// A procedure's own array is cleared at every call, so one without a size gets no more cells than this.
const MOST_ASSUMED_IN_A_FRAME: u64 = 1024;
/// An array that is too large for its subscripts to count bytes still gets this many cells to spare.
const MOST_TO_SPARE: i64 = 1 << 22;

/// The cells of an object.
#[derive(Clone, Debug)]
pub struct Room {
    /// The offsets that have a cell. 0 is among them.
    pub offsets: RangeInclusive<i64>,
    /// What each of several subscripts is multiplied by.
    pub strides: Vec<i64>,
}

/// The cells of all the arrays, and of the scalars that a pointer may reach.
pub struct Rooms {
    arrays: FxHashMap<Place, Room>,
    scalar: Room,
    /// For each number of subscripts that a pointer has, their strides.
    shared_strides: BTreeMap<usize, Vec<i64>>,
    /// What had to be assumed, each in a sentence for the user.
    pub assumptions: Vec<String>,
}

/// What the program shows of one array.
struct Array<'a> {
    name: &'a Name,
    info: &'a VarInfo,
    is_in_frame: bool,
    /// How many subscripts it is given, under its own name or that of a pointer, if any.
    rank: Option<usize>,
    /// The range of the constants that are its only subscript.
    constants: RangeInclusive<i64>,
    has_computed_subscript: bool,
}

impl Rooms {
    /// The room of an array, or of a scalar.
    pub fn of(&self, place: Place) -> &Room {
        self.arrays.get(&place).unwrap_or(&self.scalar)
    }

    /// The strides for a base, which may be an array or a pointer, with several subscripts.
    pub fn strides(&self, base: Option<Place>, rank: usize) -> &[i64] {
        match base.and_then(|base| self.arrays.get(&base)) {
            Some(room) => &room.strides,
            None => &self.shared_strides[&rank],
        }
    }

    pub(super) fn new(
        program: &Program,
        places: &Places,
        pointees: &Pointees,
        assumed_cells: u64,
    ) -> Result<Self, Fault> {
        let mut survey = Survey {
            places,
            pointees,
            arrays: BTreeMap::new(),
            pointer_lengths: BTreeMap::new(),
            goes_beside: None,
        };
        for (id, proc) in program.procs.iter().enumerate() {
            for stmt in &proc.code {
                survey.statement(id, proc, stmt)?;
            }
        }
        let accesses = ranks::trace_back(program, places);
        for (place, array) in &mut survey.arrays {
            for access in accesses.get(place).into_iter().flatten() {
                array.set_rank(access.rank, access.line)?;
            }
        }
        let planner = Planner {
            meaning: program.header.meaning(),
            assumed_cells,
        };

        let mut shared_lengths = survey.pointer_lengths;
        for (&place, array) in &survey.arrays {
            for (&rank, shared) in &mut shared_lengths {
                if pointees.is_exposed(place) && array.may_have_rank(rank) {
                    let own = planner.ranges(array, rank);
                    for (shared, own) in shared.iter_mut().zip(&own) {
                        *shared = length(own).max(*shared);
                    }
                }
            }
        }
        let shared_strides = shared_lengths
            .into_iter()
            .map(|(rank, lengths)| (rank, strides(&lengths)));
        let mut rooms = Self {
            arrays: FxHashMap::default(),
            scalar: Room {
                offsets: 0..=0,
                strides: Vec::new(),
            },
            shared_strides: shared_strides.collect(),
            assumptions: Vec::new(),
        };
        for (&place, array) in &survey.arrays {
            rooms.add_array(&planner, place, array, pointees.is_exposed(place));
        }
        // Where addresses count bytes, a listing declares all the memory that it uses.
        if let Some(line) = survey.goes_beside
            && planner.meaning.integer_stride == 1
        {
            rooms.scalar.offsets = -MARGIN..=MARGIN;
            rooms.assumptions.push(format!(
                "line {line} may use a cell beside a variable whose address is taken: it is taken to be within {MARGIN} cells of it"
            ));
        }
        Ok(rooms)
    }

    fn add_array(&mut self, planner: &Planner, place: Place, array: &Array, is_exposed: bool) {
        let mut room = Room {
            offsets: 0..=0,
            strides: Vec::new(),
        };
        let mut ranks = vec![array.rank.unwrap_or(1)];
        if is_exposed {
            let shared = self.shared_strides.keys();
            ranks.extend(shared.filter(|&&rank| array.may_have_rank(rank)));
        }
        for &rank in &ranks {
            let ranges = planner.ranges(array, rank);
            let lengths: Vec<i64> = ranges.iter().map(length).collect();
            let shared = self.shared_strides.get(&rank).filter(|_| is_exposed);
            let strides = shared.cloned().unwrap_or_else(|| strides(&lengths));
            let offset = |end: fn(&RangeInclusive<i64>) -> &i64| {
                let terms = ranges.iter().zip(&strides);
                terms.fold(0i64, |sum, (range, &stride)| {
                    sum.saturating_add(end(range).saturating_mul(stride))
                })
            };
            let needed = offset(RangeInclusive::start)..=offset(RangeInclusive::end);
            room.offsets = span(&room.offsets, &needed);
            if Some(rank) == array.rank {
                room.strides = strides;
            }
        }
        let rank = ranks[ranks.len() - 1];
        if array.has_computed_subscript || is_exposed {
            self.assumptions.extend(planner.assumption(array, rank));
        } else if array.rank == Some(1) || !is_declared(array, rank) && rank == 1 {
            room.offsets = array.constants.clone();
        }
        self.arrays.insert(place, room);
    }
}

impl Array<'_> {
    /// Notes that a line gives it so many subscripts, which all lines have to agree on.
    fn set_rank(&mut self, rank: usize, line: u32) -> Result<(), Fault> {
        if *self.rank.get_or_insert(rank) == rank {
            return Ok(());
        }
        let name = self.name;
        let message = format!(
            "`{name}` is given different numbers of subscripts, and a processor's memory cannot keep such cells apart"
        );
        Err(Fault::at(line, message))
    }

    /// Whether a pointer with this many subscripts may mean it.
    fn may_have_rank(&self, rank: usize) -> bool {
        match (self.rank, self.info.sizes.len()) {
            (Some(own), _) => own == rank,
            (None, declared) => declared == rank || declared == 0,
        }
    }
}

/// A walk through the statements, which notes how each array and pointer is subscripted.
struct Survey<'a> {
    places: &'a Places,
    pointees: &'a Pointees,
    arrays: BTreeMap<Place, Array<'a>>,
    /// For each number of subscripts above 1 that a pointer is given, the least length of each dimension.
    pointer_lengths: BTreeMap<usize, Vec<i64>>,
    /// A line that may touch the cells beside a scalar.
    goes_beside: Option<u32>,
}

impl<'a> Survey<'a> {
    fn statement(&mut self, id: usize, proc: &'a Proc, stmt: &Stmt) -> Result<(), Fault> {
        for var in stmt.uses() {
            self.array(id, proc, var);
        }
        let cell = match stmt.op {
            Op::Addr | Op::Load => &stmt.args[..],
            Op::Store => &stmt.args[..stmt.args.len() - 1],
            // Its count bounds its subscripts.
            Op::Fill => &stmt.args[..2],
            _ => return Ok(()),
        };
        if stmt.op != Op::Addr && self.pointees.may_go_beside(self.places, id, proc, stmt) {
            self.goes_beside.get_or_insert(stmt.line);
        }
        let rank = cell.len() - 1;
        let base = cell[0].var();
        if let Some(array) = base.and_then(|base| self.array(id, proc, base)) {
            if let Some(rank) = ranks::rank_of(stmt) {
                array.set_rank(rank, stmt.line)?;
            }
            match cell[1..] {
                [] => {}
                [only] if let Some(at) = only.int() => {
                    array.constants = span(&array.constants, &(at..=at));
                }
                _ => array.has_computed_subscript = true,
            }
        } else if rank > 1 {
            // After `p = m + 1`, `p[i][j]` is a row further on, but `p[j]` only a cell.
            if base.is_some_and(|base| self.pointees.may_be_inside_array(self.places.of(id, base)))
            {
                let message =
                    "a pointer with several subscripts has to point to the start of its array";
                return Err(Fault::at(stmt.line, message));
            }
            self.pointer_lengths.entry(rank).or_insert(vec![1; rank]);
        }
        Ok(())
    }

    fn array(&mut self, id: usize, proc: &'a Proc, var: Var) -> Option<&mut Array<'a>> {
        let info = &proc.vars[var];
        if info.kind != Kind::Array {
            return None;
        }
        let array = self.arrays.entry(self.places.of(id, var));
        Some(array.or_insert_with(|| Array {
            name: proc.vars.name(var),
            info,
            is_in_frame: info.scope != Scope::Global && !proc.is_main(),
            rank: None,
            constants: 0..=0,
            has_computed_subscript: false,
        }))
    }
}

struct Planner {
    meaning: &'static Meaning,
    assumed_cells: u64,
}

impl Planner {
    /// The values that each of so many subscripts may have.
    fn ranges(&self, array: &Array, rank: usize) -> Vec<RangeInclusive<i64>> {
        if rank == 1 {
            return vec![span(&self.only_subscript(array), &array.constants)];
        }
        if !is_declared(array, rank) {
            let side = (self.assumed(array) as f64).powf(1.0 / rank as f64).round() as i64;
            return vec![-1..=side; rank];
        }
        let mut ranges = Vec::new();
        for (position, &size) in array.info.sizes.iter().enumerate() {
            let low = array.info.lower_bounds.get(position).copied().unwrap_or(0);
            // One more, since a listing may count from 1.
            ranges.push(low..=low.saturating_add_unsigned(size));
        }
        ranges
    }

    fn only_subscript(&self, array: &Array) -> RangeInclusive<i64> {
        let info = array.info;
        if !is_declared(array, 1) {
            let end = self.assumed(array) as i64 * i64::from(self.meaning.integer_stride);
            return -(end / MARGIN)..=end - 1;
        }
        let sizes = info
            .sizes
            .iter()
            .map(|&size| size.try_into().unwrap_or(i64::MAX));
        let size = sizes.fold(1, i64::saturating_mul);
        if self.meaning.arrays_are_checked || self.meaning.integer_stride > 1 {
            return 0..=size - 1;
        }
        let width = info.width.map_or((info.ty.bits() / 8).into(), i64::from);
        let in_bytes = |cells: i64| {
            let spare = cells.saturating_mul(width - 1).min(MOST_TO_SPARE);
            cells.saturating_add(spare)
        };
        let low = info.lower_bounds.first().copied().unwrap_or(0);
        let below = in_bytes(low.saturating_neg().max(0));
        let above = in_bytes(low.max(0).saturating_add(size).saturating_add(1));
        (-below).saturating_sub(MARGIN)..=above - 1
    }

    fn assumed(&self, array: &Array) -> u64 {
        if array.is_in_frame {
            return self.assumed_cells.min(MOST_ASSUMED_IN_A_FRAME);
        }
        self.assumed_cells
    }

    fn assumption(&self, array: &Array, rank: usize) -> Option<String> {
        if is_declared(array, rank) {
            return None;
        }
        let name = array.name;
        let range = &self.ranges(array, rank)[0];
        let (low, high) = (range.start(), range.end());
        let (ty, sizes) = (array.info.ty, "[100]".repeat(rank));
        Some(format!(
            "`{name}` has no declared size, so its subscripts are taken to stay within {low}..{high}: declare it, as in `{ty} {name}{sizes}`, or give --array-size"
        ))
    }
}

/// Whether an array's declaration says how far so many subscripts go. A single one may be an offset into all its rows.
fn is_declared(array: &Array, rank: usize) -> bool {
    let sizes = &array.info.sizes;
    (sizes.len() == rank || rank == 1) && !sizes.is_empty() && !sizes.contains(&0)
}

fn length(range: &RangeInclusive<i64>) -> i64 {
    range.end().saturating_sub(*range.start()).saturating_add(1)
}

fn span(one: &RangeInclusive<i64>, other: &RangeInclusive<i64>) -> RangeInclusive<i64> {
    *one.start().min(other.start())..=*one.end().max(other.end())
}

/// The last subscript steps by one cell, and each other by all that comes after it.
fn strides(lengths: &[i64]) -> Vec<i64> {
    let mut strides = vec![1i64; lengths.len()];
    for position in (1..lengths.len()).rev() {
        strides[position - 1] = strides[position].saturating_mul(lengths[position]);
    }
    strides
}
