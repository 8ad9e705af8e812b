//! `a[i] = a[i]` changes nothing, so it should not put the cell among those that `--state` lists.
//!
//! In three-address code it is a load and a store. Within a block, each loaded value is followed through copies, and a
//! store of one is told which cell it came from.

use tac_ir::{Op, Stmt, Var};

use super::Decoder;
use crate::instruction::{Action, Cell};

impl Decoder<'_, '_> {
    /// Keeps the address of a load, whose own operands may change before the store.
    pub(super) fn note_load(&mut self, dest: Var, cell: Cell) {
        if !self.probes.self_assignments || self.program.header.live_out.is_empty() {
            return;
        }
        let kept = Cell {
            base: self.new_slot(),
            index: self.new_slot(),
        };
        self.emit(Action::Copy {
            dest: kept.base,
            source: cell.base,
        });
        self.emit(Action::Copy {
            dest: kept.index,
            source: cell.index,
        });
        self.loaded_from.insert(dest, kept);
    }

    /// The cell that the value of a copy or a store came from.
    pub(super) fn source_cell(&self, stmt: &Stmt) -> Option<Cell> {
        self.loaded_from.get(&stmt.args.last()?.var()?).copied()
    }

    /// Brings what is known up to date, after a statement.
    pub(super) fn follow_loaded_values(&mut self, stmt: &Stmt) {
        if self.loaded_from.is_empty() || stmt.op == Op::Load {
            return;
        }
        let copied = if stmt.op == Op::Copy {
            self.source_cell(stmt)
        } else {
            None
        };
        for var in stmt.defs() {
            self.loaded_from.remove(&var);
        }
        if let Some((dest, cell)) = stmt.dest.zip(copied) {
            self.loaded_from.insert(dest, cell);
        }
    }
}
