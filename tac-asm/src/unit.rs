//! A lowered program, with the plan of its memory. The user's program is one unit, and the run-time library another.
//!
//! In a listing, `p + 1` is the next cell, whatever a cell holds. So an address is the *number* of a cell, which a load
//! or a store shifts left to get the number of a byte. For that, all the cells of a program have one size.

use rustc_hash::FxHashMap;
use tac_ir::{Dialect, EntityRef, Fault, Kind, Name, Op, Proc, Program, Scope, Type, Var};
use tac_lower::{Cell, Native, Place, Processor, to_native};

use crate::inst::Ty;
use crate::target::Target;

/// A cell with a tag: eight bytes for the value, and then the tag.
const TAGGED_CELL_BYTES: i64 = 16;

pub(crate) struct Unit {
    pub native: Native,
    pub is_runtime: bool,
    /// The index of each procedure.
    pub procedures: FxHashMap<Name, usize>,
    /// For each place, whether it is a global that a procedure other than main mentions.
    is_shared: Vec<bool>,
    word: Ty,
    pub cell_bytes: i64,
    /// What the addresses of bytes are computed in. If names of 32 bits may hold addresses, all memory lies low.
    pub address: Ty,
    /// Whether some statement takes input.
    pub reads_input: bool,
}

impl Unit {
    pub(crate) fn new(
        program: Program,
        target: &Target,
        processor: Processor,
        is_runtime: bool,
    ) -> Result<Self, Fault> {
        let native = to_native(program, processor)?;
        let procs = &native.program.procs;
        let mut code = procs.iter().flat_map(|proc| &proc.code);
        let mut unit = Self {
            is_runtime,
            procedures: procs
                .iter()
                .map(|proc| proc.name.clone())
                .zip(0..)
                .collect(),
            is_shared: vec![false; native.places.count()],
            word: target.word,
            cell_bytes: 4,
            address: target.word,
            reads_input: code.any(|stmt| matches!(stmt.op, Op::Read | Op::ReadLine)),
            native,
        };
        for id in 0..unit.native.program.procs.len() {
            unit.survey_variables(id);
            unit.survey_cells(id);
        }
        Ok(unit)
    }

    fn survey_variables(&mut self, id: usize) {
        let Native {
            program,
            places,
            pointees,
            ..
        } = &self.native;
        let proc = &program.procs[id];
        for (var, is_mentioned) in proc.vars.iter().zip(proc.mentioned_vars()) {
            if !is_mentioned {
                continue;
            }
            let info = &proc.vars[var];
            let place = places.of(id, var);
            if info.scope == Scope::Global && !proc.is_main() {
                self.is_shared[place.index()] = true;
            }
            if self.is_object(id, var) {
                self.cell_bytes = self.cell_bytes.max(self.ty(info.ty).bytes());
            }
            if info.ty == Type::INT32 && pointees.may_be_address(place) {
                self.address = Ty::Int32;
            }
        }
        if proc.result == Some(Type::INT32) || program.header.integer == Type::INT32 {
            self.address = Ty::Int32;
        }
    }

    fn survey_cells(&mut self, id: usize) {
        let Native {
            program,
            places,
            pointees,
            ..
        } = &self.native;
        let proc = &program.procs[id];
        for stmt in &proc.code {
            if matches!(stmt.op, Op::Load | Op::Store | Op::Fill) {
                let bytes = match pointees.cell(places, id, proc, stmt) {
                    Cell::Of(ty) => self.ty(ty).bytes(),
                    Cell::Tagged => TAGGED_CELL_BYTES,
                };
                self.cell_bytes = self.cell_bytes.max(bytes);
            }
        }
    }

    pub(crate) fn proc(&self, id: usize) -> &Proc {
        &self.native.program.procs[id]
    }

    /// The type that the processor holds a value in.
    pub(crate) fn ty(&self, ty: Type) -> Ty {
        match ty {
            Type::FLOAT => Ty::Float64,
            Type::FLOAT32 => Ty::Float32,
            Type::INT32 => Ty::Int32,
            _ => self.word,
        }
    }

    /// The type that memory holds a value in. All integers lie alike, so that a pointer need not know their width.
    pub(crate) fn in_memory(&self, ty: Ty) -> Ty {
        if ty.is_float() || self.cell_bytes == 4 {
            ty
        } else {
            self.word
        }
    }

    pub(crate) fn has_tags(&self) -> bool {
        self.cell_bytes == TAGGED_CELL_BYTES
    }

    /// How far to shift a subscript or a size, to get bytes. Where a listing's own count bytes, that is less.
    pub(crate) fn scale(&self) -> i64 {
        let header = &self.native.program.header;
        // A listing in ILOC picks its own addresses, and the words at 1024 and 1026 do not overlap.
        let stride = match header.dialect {
            Dialect::Iloc => 1,
            _ => header.meaning().integer_stride,
        };
        (self.cell_bytes / i64::from(stride)).ilog2().into()
    }

    /// How far to shift an address, to get bytes. A typed pointer holds bytes already, as `p + 1` is known for what it is.
    pub(crate) fn shift(&self) -> i64 {
        if self.native.program.header.meaning().has_typed_pointers {
            0
        } else {
            self.scale()
        }
    }

    /// Whether a variable has cells: it is an array, or a pointer may reach it.
    pub(crate) fn is_object(&self, id: usize, var: Var) -> bool {
        let place = self.native.places.of(id, var);
        self.proc(id).vars[var].kind == Kind::Array || self.native.pointees.is_exposed(place)
    }

    pub(crate) fn is_shared(&self, place: Place) -> bool {
        self.is_shared[place.index()]
    }

    /// The bytes of an object below its address, and from there up. Both are whole cells.
    pub(crate) fn extent(&self, place: Place) -> (i64, i64) {
        /// No target has so many cells, and so many bytes still fit in an integer.
        const TOO_MANY: i64 = 1 << 40;
        let offsets = &self.native.rooms.of(place).offsets;
        let in_bytes = |count: i64| {
            let bytes = (count.min(TOO_MANY) << self.scale()) as u64;
            bytes.next_multiple_of(self.cell_bytes as u64) as i64
        };
        let below = offsets.start().saturating_neg();
        let above = offsets.end().saturating_add(1);
        (in_bytes(below), in_bytes(above.max(1)))
    }
}
