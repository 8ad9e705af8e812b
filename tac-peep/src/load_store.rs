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

use tac_ir::{Edits, Effect, EntityRef, Kind, Op, Operand, Stmt, Var};

use crate::matcher::runs_thunk;
use crate::window::Window;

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
        if let Self::Operand(operand) = self {
            operand.var()
        } else {
            None
        }
    }
}

/// An instruction that does nothing but take a value from one place to another.
#[derive(Clone, Copy, PartialEq)]
struct Transfer<'a> {
    to: Place<'a>,
    from: Place<'a>,
}

fn transfer<'a>(window: &Window<'a>, at: usize) -> Option<Transfer<'a>> {
    let (proc, stmt) = (window.proc, &window.proc.code[at]);
    if stmt.auto.is_some()
        || runs_thunk(proc, stmt)
        || stmt.uses().any(|var| proc.vars[var].kind == Kind::Slot)
    {
        return None;
    }
    let (dest, last) = (
        stmt.dest.map(|dest| Place::Operand(dest.into())),
        Place::Operand(*stmt.args.last()?),
    );
    match stmt.op {
        Op::Copy => Some(Transfer {
            to: dest?,
            from: last,
        }),
        Op::Load => Some(Transfer {
            to: dest?,
            from: Place::Cell(stmt.cell()?),
        }),
        Op::Store => Some(Transfer {
            to: Place::Cell(stmt.cell()?),
            from: last,
        }),
        _ => None,
    }
}

/// Deletes each transfer whose ends are equal already, and turns a load of what a register holds into a move.
pub(crate) fn redundant(window: &Window, edits: &mut Edits) {
    let show = window.show();
    for at in 0..window.proc.code.len() {
        let Some(this) = transfer(window, at) else {
            continue;
        };
        let earlier = || {
            window
                .above(at)
                .filter_map(|above| Some((above, transfer(window, above)?)))
        };
        let is_between = |other: &Transfer| {
            [
                *other,
                Transfer {
                    to: other.from,
                    from: other.to,
                },
            ]
            .contains(&this)
        };
        let text = |at: usize| show.stmt(&window.proc.code[at]);
        if this.to == this.from {
            edits
                .change(at, || "it copies a value onto itself".into())
                .delete(at);
        } else if let Some((above, _)) = earlier()
            .find(|(above, other)| is_between(other) && leaves_equal(window, *above, *other, at))
        {
            edits
                .change(at, || format!("`{}` has left the value there", text(above)))
                .delete(at);
        } else if let Some((dest, (above, holder))) = this
            .to
            .var()
            .filter(|_| is_memory(window, this.from))
            .zip(earlier().find_map(|(above, other)| {
                let holder = [(other.to, other.from), (other.from, other.to)]
                    .into_iter()
                    .find(|ends| ends.0 == this.from);
                let holder = holder
                    .map(|ends| ends.1)
                    .filter(|&holder| !is_memory(window, holder));
                let Place::Operand(holder) = holder? else {
                    return None;
                };
                leaves_equal(window, above, other, at).then_some((above, holder))
            }))
        {
            let reason = || format!("after `{}` the value is at hand", text(above));
            edits
                .change(at, reason)
                .replace(at, Stmt::copy(dest, holder));
        } else if edits.explains()
            && window.is_target(at)
            && let Some(above) = at
                .checked_sub(1)
                .filter(|&up| transfer(window, up).as_ref().is_some_and(is_between))
        {
            edits.held_back(at, || {
                format!("a jump can come here without running `{}`", text(above))
            });
        }
    }
}

/// Whether reading a place is a load. Three-address code has no registers, so there only a cell counts.
fn is_memory(window: &Window, place: Place) -> bool {
    let is_variable = |var| window.header.target().has_registers && !window.is_register(var);
    matches!(place, Place::Cell(_)) || place.var().is_some_and(is_variable)
}

/// Whether the ends of the transfer at `above` still hold the same value when control comes to `at`.
fn leaves_equal(window: &Window, above: usize, Transfer { to, from }: Transfer, at: usize) -> bool {
    let code = &window.proc.code;
    // `LOAD R1, a[R1]` and `*p = 1` may spoil their own addresses.
    let own = [to, from].into_iter().flat_map(|place| {
        if let Place::Cell(cell) = place {
            cell
        } else {
            &[]
        }
    });
    let keeps_address = own
        .filter_map(|part| part.var())
        .all(|var| !moves(window, &code[above], var));
    let is_kept = |place| {
        !code[above + 1..at]
            .iter()
            .any(|stmt| changes(window, stmt, place))
    };
    keeps_address && is_exact(window, above, Transfer { to, from }) && is_kept(to) && is_kept(from)
}

/// Whether a statement may change a variable that is part of a cell's address. An array's own address never changes.
fn moves(window: &Window, stmt: &Stmt, var: Var) -> bool {
    window.proc.vars[var].kind != Kind::Array && window.changes(stmt, var)
}

/// Whether a transfer converts nothing. A register takes any value as it is, and all else has a type.
fn is_exact(window: &Window, at: usize, Transfer { to, from }: Transfer) -> bool {
    let (proc, is_integral) = (window.proc, window.effects.memory_is_integral());
    let is_float = |place| match place {
        Place::Operand(Operand::Var(var)) if window.is_register(var) => window.holds_float(at, var),
        Place::Operand(operand) => Some(proc.type_of(operand).is_float()),
        Place::Cell(cell) => window
            .array(cell)
            .map(|array| proc.vars[array].ty.is_float())
            .or(is_integral.then_some(false)),
    };
    // A formal by `ref` converts to its own type, and what it is bound to may have another.
    let is_plain =
        |place: Place| is_integral || place.var().is_none_or(|var| !window.escapes.is_bound(var));
    let takes_any = to.var().is_some_and(|var| window.is_register(var))
        || window.header.meaning().has_typed_pointers;
    is_plain(to)
        && is_plain(from)
        && (takes_any || is_float(to).is_some_and(|float| is_float(from) == Some(float)))
}

/// Whether a statement may change what a place holds, or which cell it is.
fn changes(window: &Window, stmt: &Stmt, place: Place) -> bool {
    let Place::Cell(cell) = place else {
        return place.var().is_some_and(|var| window.changes(stmt, var));
    };
    let stored = stmt.cell().filter(|_| stmt.op == Op::Store);
    let is_written = match window.array(cell) {
        Some(array) => {
            window.changes(stmt, array)
                || stored.is_some_and(|other| other[0] == cell[0] && !apart(cell, other))
        }
        None => {
            stmt.op.effect() == Effect::Writes
                && !stored.is_some_and(|other| other[0] == cell[0] && apart(cell, other))
                || window.runs_other_code(stmt)
                || stmt.defs().any(|var| window.escapes.in_memory(var))
        }
    };
    is_written
        || cell
            .iter()
            .filter_map(|part| part.var())
            .any(|var| moves(window, stmt, var))
}

/// Whether two cells of one base have different constants for their one subscript.
fn apart(one: &[Operand], other: &[Operand]) -> bool {
    matches!((one, other), ([_, Operand::Int(one)], [_, Operand::Int(other)]) if one != other)
}

/// Deletes the transfers of machine code whose value nobody reads. In three-address code that is the job of `dce`.
pub(crate) fn useless(window: &Window, edits: &mut Edits) {
    let (proc, show) = (window.proc, window.show());
    if !window.header.target().has_registers {
        return;
    }
    let mut is_read = vec![false; proc.vars.len()];
    proc.code
        .iter()
        .flat_map(Stmt::uses)
        .for_each(|var| is_read[var.index()] = true);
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
                    show.stmt(&proc.code[below])
                )
            };
            edits.change(at, reason).delete(at);
        }
    }
}

/// Lets a value go straight to where a move would take it, if the register on the way is not wanted afterwards.
pub(crate) fn detours(window: &Window, edits: &mut Edits) {
    let (code, mut next) = (&window.proc.code, 1);
    let register = |place: Place| place.var().filter(|&var| window.is_register(var));
    for at in 1..code.len() {
        let Some((first, second)) = transfer(window, at - 1).zip(transfer(window, at)) else {
            continue;
        };
        let Some(stop) = register(first.to).filter(|_| first.to == second.from && at >= next)
        else {
            continue;
        };
        let straight = match (register(first.from), register(second.to)) {
            (_, Some(dest)) => {
                let mut straight = code[at - 1].clone();
                straight.dest = Some(dest);
                straight
            }
            (Some(source), _) if code[at].uses().filter(|&var| var == stop).count() == 1 => {
                let mut straight = code[at].clone();
                straight
                    .args
                    .last_mut()
                    .into_iter()
                    .for_each(|value| *value = source.into());
                straight
            }
            _ => continue,
        };
        if !window.is_target(at)
            && window.overwritten_by(at, stop).is_some()
            && second.to != first.to
        {
            let reason = || {
                format!(
                    "the value need not pass through `{}`",
                    window.proc.vars.name(stop)
                )
            };
            edits
                .change(at - 1, reason)
                .replace(at - 1, straight)
                .delete(at);
            next = at + 2;
        }
    }
}
