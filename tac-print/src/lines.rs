//! A procedure's labels and statements, in the order in which they are written.

use tac_ir::{Label, Proc};

#[derive(Clone, Copy)]
pub(crate) enum Line {
    Label(Label),
    /// The statement at a position.
    Stmt(usize),
}

pub(crate) fn of(proc: &Proc) -> Vec<Line> {
    let mut lines = Vec::with_capacity(proc.code.len() + proc.labels.len());
    let mut next = 0;
    for (position, label) in proc.labels.in_order() {
        lines.extend((next..position).map(Line::Stmt));
        lines.push(Line::Label(label));
        next = position;
    }
    lines.extend((next..proc.code.len()).map(Line::Stmt));
    lines
}
