//! Keeps a pointer's declaration from converting what is stored through it.
//!
//! ```text
//! float *p                 float *p
//! p[0] = 7         =>      t1 = p;  t1[0] = 7
//! ```
//!
//! The IR stores the value as it is. Such a statement is left when a pass has put `p` in the place of a plain copy of it.

use tac_ir::{Edits, Header, Proc, Stmt, Type};

/// Only in a program that allocates does a reader convert for a pointer, and not just for a field.
pub(super) fn keep_unconverted(header: &Header, proc: &mut Proc, has_heap: bool) {
    let mut edits = Edits::new(header, proc, false);
    for (at, old) in proc.code.iter().enumerate() {
        let Some(base) = old.args.first().and_then(|base| base.var()) else {
            continue;
        };
        let pointee = proc.vars[base].ty.pointee().filter(|_| has_heap);
        if tac_parse::conversion_of_stored_value(header, proc, old, pointee).is_none() {
            continue;
        }
        let plain = edits.temporary(Type::INT);
        let mut store = old.clone();
        store.args[0] = plain.into();
        edits
            .change(at, String::new)
            .insert_before(at, Stmt::copy(plain, base))
            .replace(at, store);
    }
    edits.finish().apply(header, proc);
}
