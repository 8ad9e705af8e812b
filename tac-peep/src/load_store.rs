//! Redundant loads, stores and moves.
//!
//! ```text
//! LOAD R1, y             LOAD R1, y
//! STORE x, R1            STORE x, R1
//! LOAD R1, x      =>
//! LOAD R2, y             MOV R2, R1
//! ```
//!
//! A transfer leaves its two ends equal until something changes either, and a second one between them does nothing.
//! The window ends at a label that is jumped to, because control can come there without the first transfer.

use tac_ir::{Edits, Effect, EntityRef, Kind, Op, Operand, Stmt, Type, Var};

use crate::origins::runs_thunk;
use crate::window::Window;

/// Deletes each transfer whose ends are equal already, and turns a load of what a register holds into a move.
pub(crate) fn redundant(window: &Window, edits: &mut Edits) {
    let show = window.show();
    let text = |at: usize| show.stmt(&window.proc.code[at]);
    for at in 0..window.proc.code.len() {
        if let Some(copy) = needless_narrowing(window, at) {
            edits
                .change(at, || "the value has 32 bits already".into())
                .replace(at, copy);
        }
        let Some(this) = transfer(window, at) else {
            continue;
        };
        let is_bound = |var: Var| window.proc.vars[var].scope.is_bound();
        if this.to == this.from && !this.to.var().is_some_and(is_bound) {
            edits
                .change(at, || "it copies a value onto itself".into())
                .delete(at);
        } else if let Some(above) = earlier_twin(window, at, this) {
            edits
                .change(at, || format!("`{}` has left the value there", text(above)))
                .delete(at);
        } else if let Some(dest) = this.to.var()
            && let Some((above, holder)) = holder(window, at, this.from)
            // A load may turn a string into a float, and no copy may.
            && !(window.proc.type_of(holder) == Type::STRING && window.proc.vars[dest].ty.is_float())
        {
            let reason = || format!("after `{}` the value is at hand", text(above));
            edits
                .change(at, reason)
                .replace(at, Stmt::copy(dest, holder));
        } else if edits.explains() && label_hides_twin(window, at, this) {
            edits.held_back(at, || {
                format!("a jump can come here without running `{}`", text(at - 1))
            });
        }
    }
}

/// The move that can stand for a `CONVERT32` of a register whose value has that type.
fn needless_narrowing(window: &Window, at: usize) -> Option<Stmt> {
    let stmt = &window.proc.code[at];
    if stmt.op != Op::Convert || !stmt.ty.is_narrow() {
        return None;
    }
    let source = stmt.args[0].var().filter(|&var| window.is_register(var))?;
    let has_type = window.type_in_register(at, source) == Some(stmt.ty);
    has_type.then_some(Stmt::copy(stmt.dest?, source))
}

/// Deletes the transfers of machine code whose value nobody reads. In three-address code that is the job of `dce`.
pub(crate) fn dead(window: &Window, edits: &mut Edits) {
    let proc = window.proc;
    let mut is_read = vec![false; proc.vars.len()];
    for var in proc.code.iter().flat_map(Stmt::uses) {
        is_read[var.index()] = true;
    }
    for at in 0..proc.code.len() {
        let Some(dest) = transfer(window, at).and_then(|transfer| transfer.to.var()) else {
            continue;
        };
        let is_unseen = window.escapes.is_private(dest) && !window.escapes.is_live_out(dest);
        if is_unseen && !is_read[dest.index()] && !window.is_register(dest) {
            edits
                .change(at, || format!("nothing reads `{}`", proc.vars.name(dest)))
                .delete(at);
        } else if let Some(below) = window.overwritten_by(at, dest) {
            let reason = || {
                format!(
                    "nothing reads `{}` before `{}`",
                    proc.vars.name(dest),
                    window.show().stmt(&proc.code[below])
                )
            };
            edits.change(at, reason).delete(at);
        }
    }
}

/// `LOAD R1, x; MOV R2, R1` becomes `LOAD R2, x`, if `R1` is not wanted afterwards.
pub(crate) fn detours(window: &Window, edits: &mut Edits) {
    let mut at = 1;
    while at < window.proc.code.len() {
        if let Some((via, direct)) = shortcut(window, at) {
            let reason = || {
                format!(
                    "the value need not pass through `{}`",
                    window.proc.vars.name(via)
                )
            };
            edits
                .change(at - 1, reason)
                .replace(at - 1, direct)
                .delete(at);
            // The deleted instruction cannot start another pair.
            at += 1;
        }
        at += 1;
    }
}

/// The register through which the instructions at `at - 1` and `at` pass a value, and one instruction that does
/// without it.
fn shortcut(window: &Window, at: usize) -> Option<(Var, Stmt)> {
    let code = &window.proc.code;
    let register = |place: Place| place.var().filter(|&var| window.is_register(var));
    let first = transfer(window, at - 1)?;
    let second = transfer(window, at)?;
    let via = register(first.to)?;
    if second.from != first.to || second.to == first.to {
        return None;
    }
    // A jump to the second instruction brings its own value in the register, and later code may read the register.
    if window.is_target(at) || window.overwritten_by(at, via).is_none() {
        return None;
    }
    if let Some(dest) = register(second.to) {
        let mut direct = code[at - 1].clone();
        direct.dest = Some(dest);
        return Some((via, direct));
    }
    let source = register(first.from)?;
    // `STORE a[R1], R1` needs the register for its subscript too.
    if code[at].uses().filter(|&var| var == via).count() > 1 {
        return None;
    }
    let mut direct = code[at].clone();
    *direct.args.last_mut()? = source.into();
    Some((via, direct))
}

/// One end of a transfer.
#[derive(Clone, Copy, PartialEq)]
enum Place<'a> {
    /// A register, a variable or a constant.
    Operand(Operand),
    /// A base and its subscripts.
    Cell(&'a [Operand]),
}

impl Place<'_> {
    fn var(self) -> Option<Var> {
        match self {
            Self::Operand(operand) => operand.var(),
            Self::Cell(_) => None,
        }
    }
}

/// An instruction that does nothing but take a value from one place to another.
#[derive(Clone, Copy)]
struct Transfer<'a> {
    to: Place<'a>,
    from: Place<'a>,
}

impl<'a> Transfer<'a> {
    /// If `place` is one of its ends, the other.
    fn other_end(self, place: Place) -> Option<Place<'a>> {
        if self.to == place {
            Some(self.from)
        } else if self.from == place {
            Some(self.to)
        } else {
            None
        }
    }

    /// Whether both are between the same two places, in either direction.
    fn has_same_ends(self, other: Transfer) -> bool {
        self.other_end(other.to) == Some(other.from)
    }
}

fn transfer<'a>(window: &Window<'a>, at: usize) -> Option<Transfer<'a>> {
    let proc = window.proc;
    let stmt = &proc.code[at];
    // These do more than move a value: they step a register, run an argument by name, or take from the queue.
    let takes_queued = stmt.uses().any(|var| proc.vars[var].kind == Kind::Slot);
    if stmt.auto.is_some() || runs_thunk(proc, stmt) || takes_queued {
        return None;
    }
    let dest = stmt.dest.map(|dest| Place::Operand(dest.into()));
    let value = Place::Operand(*stmt.args.last()?);
    match stmt.op {
        Op::Copy => Some(Transfer {
            to: dest?,
            from: value,
        }),
        Op::Load => Some(Transfer {
            to: dest?,
            from: Place::Cell(stmt.cell()?),
        }),
        Op::Store => Some(Transfer {
            to: Place::Cell(stmt.cell()?),
            from: value,
        }),
        _ => None,
    }
}

/// The position of an earlier transfer between the same two places, which are still equal.
fn earlier_twin(window: &Window, at: usize, this: Transfer) -> Option<usize> {
    window.above(at).find(|&above| {
        transfer(window, above).is_some_and(|earlier| {
            earlier.has_same_ends(this) && leaves_equal(window, above, earlier, at)
        })
    })
}

/// Whether the instruction just above is between the same two places, but a jump can pass it by.
fn label_hides_twin(window: &Window, at: usize, this: Transfer) -> bool {
    if at == 0 || !window.is_target(at) {
        return false;
    }
    transfer(window, at - 1).is_some_and(|earlier| earlier.has_same_ends(this))
}

/// An earlier transfer, and the register or constant that it has left equal to a place in memory.
fn holder(window: &Window, at: usize, memory: Place) -> Option<(usize, Operand)> {
    if !is_memory(window, memory) {
        return None;
    }
    for above in window.above(at) {
        let Some(earlier) = transfer(window, above) else {
            continue;
        };
        let Some(place @ Place::Operand(holder)) = earlier.other_end(memory) else {
            continue;
        };
        if !is_memory(window, place) && leaves_equal(window, above, earlier, at) {
            return Some((above, holder));
        }
    }
    None
}

/// Whether reading a place is a load. Three-address code has no registers, so there only a cell counts.
fn is_memory(window: &Window, place: Place) -> bool {
    match place {
        Place::Cell(_) => true,
        Place::Operand(Operand::Var(var)) => {
            window.header.target().has_registers && !window.is_register(var)
        }
        Place::Operand(_) => false,
    }
}

/// Whether the ends of the transfer at `above` still hold the same value when control comes to `at`.
fn leaves_equal(window: &Window, above: usize, transfer: Transfer, at: usize) -> bool {
    let code = &window.proc.code;
    for place in [transfer.to, transfer.from] {
        // `LOAD R1, a[R1]` and `*p = 1` may spoil their own addresses.
        if let Place::Cell(cell) = place
            && changes_address(window, &code[above], cell)
        {
            return false;
        }
        if code[above + 1..at]
            .iter()
            .any(|stmt| changes(window, stmt, place))
        {
            return false;
        }
    }
    !may_convert(window, above, transfer)
}

/// After `STORE i, R1`, with `i` an integer and 2.5 in `R1`, the two are not equal.
fn may_convert(window: &Window, at: usize, Transfer { to, from }: Transfer) -> bool {
    // A formal by `ref` converts to its own type, and what it is bound to may have another.
    let is_bound = |place: Place| place.var().is_some_and(|var| window.escapes.is_bound(var));
    let has_bound_end = is_bound(to) || is_bound(from);
    if has_bound_end && !window.effects.memory_is_integral() {
        return true;
    }
    // A register takes any value as it is.
    let is_into_register = to.var().is_some_and(|var| window.is_register(var));
    if is_into_register || window.header.meaning().has_typed_pointers {
        return false;
    }
    let Some(receiver) = type_in(window, at, to) else {
        return true;
    };
    // Only a float changes on its way into an `int`.
    if receiver == Type::INT && !window.has_floats {
        return false;
    }
    !type_in(window, at, from).is_some_and(|value| receiver.keeps(value))
}

/// The arithmetic type of what a place holds at a position, if that is known.
fn type_in(window: &Window, at: usize, place: Place) -> Option<Type> {
    match place {
        Place::Operand(Operand::Var(var)) if window.is_register(var) => {
            window.type_in_register(at, var)
        }
        Place::Operand(operand) => Some(window.narrowest_type(operand)),
        Place::Cell(cell) => match window.array(cell) {
            Some(array) => Some(window.proc.vars[array].ty.arithmetic()),
            None => window.effects.memory_is_integral().then_some(Type::INT),
        },
    }
}

/// Whether a statement may change what a place holds, or which cell it is.
fn changes(window: &Window, stmt: &Stmt, place: Place) -> bool {
    match place {
        Place::Operand(operand) => operand.var().is_some_and(|var| window.changes(stmt, var)),
        Place::Cell(cell) => writes_cell(window, stmt, cell) || changes_address(window, stmt, cell),
    }
}

/// Whether a statement may change a cell's base or subscripts. An array's own address never changes.
fn changes_address(window: &Window, stmt: &Stmt, cell: &[Operand]) -> bool {
    cell.iter()
        .filter_map(|part| part.var())
        .any(|var| window.proc.vars[var].kind != Kind::Array && window.changes(stmt, var))
}

fn writes_cell(window: &Window, stmt: &Stmt, cell: &[Operand]) -> bool {
    if stmt.op == Op::Fill && stmt.args[0] == cell[0] {
        return true;
    }
    let mut stores_elsewhere = false;
    if stmt.op == Op::Store
        && let Some(stored) = stmt.cell()
        && stored[0] == cell[0]
    {
        if !have_different_subscripts(cell, stored) {
            return true;
        }
        stores_elsewhere = true;
    }
    if let Some(array) = window.array(cell) {
        return window.changes(stmt, array);
    }
    // A pointer may lead to any cell, and to any variable whose address is taken.
    if stmt.op.effect() == Effect::Writes && !stores_elsewhere {
        return true;
    }
    window.runs_other_code(stmt) || stmt.defs().any(|var| window.escapes.in_memory(var))
}

/// Whether two cells of one base have different constants for their one subscript.
fn have_different_subscripts(one: &[Operand], other: &[Operand]) -> bool {
    matches!((one, other), ([_, Operand::Int(one)], [_, Operand::Int(other)]) if one != other)
}
