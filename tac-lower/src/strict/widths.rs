//! Gives every number the target's one integer type or its one float type, if that changes no result.
//!
//! ```text
//! int32 x;  string s;  ptr<int32> p     =>     int32 x, s, p
//! ```

use tac_ir::{Header, Kind, Op, Operand, Proc, Program, Stmt, Target, Type, VarInfo};

/// Whether the language's `int` has to work at 32 bits too, as that of the Nanjing IR has.
fn int_counts_as_narrow(target: &Target) -> bool {
    target.exact(1 << 32).is_none()
}

/// Why a statement computes at a width that the target lacks.
pub(super) fn obstacle(
    header: &Header,
    proc: &Proc,
    stmt: &Stmt,
    target: &Target,
) -> Option<&'static str> {
    let named = stmt.vars().filter(|&var| proc.vars[var].kind != Kind::Slot);
    let types: Vec<Type> = named.map(|var| proc.vars[var].ty).collect();
    if !target.is_narrow {
        let has_single = stmt
            .args
            .iter()
            .any(|arg| matches!(arg, Operand::Float32(_)));
        let is_narrow = has_single || types.iter().any(|ty| ty.is_narrow());
        if is_narrow && !int_counts_as_narrow(target) {
            return Some("its numbers have 64 bits, and these have 32");
        }
        // A conversion to 32 bits would be lost.
        if is_narrow && header.integer != Type::INT32 {
            return Some("it has one width of integer (try tac-parse --int 32)");
        }
        if header.integer == Type::INT32 && types.contains(&Type::INT) {
            return Some("it has one width of integer, and this one is declared with 64 bits");
        }
        return None;
    }
    if header.target().is_strictly_typed {
        return Some("its numbers have 32 bits, and those of this language have 64");
    }
    let has_wide_variable = types.contains(&Type::INT) && !int_counts_as_narrow(header.target());
    if has_wide_variable {
        return Some("its integers have 32 bits, and these have 64 (try tac-parse --int 32)");
    }
    let mut integers = stmt.args.iter().filter_map(|arg| arg.int());
    if integers.any(|integer| !Type::INT32.integers().contains(&integer)) {
        return Some("its integers have 32 bits, and this constant has more");
    }
    let has_double = stmt.args.iter().any(|arg| matches!(arg, Operand::Float(_)));
    let prints_double = has_double && matches!(stmt.op, Op::Print | Op::Put);
    if prints_double || stmt.ty == Type::FLOAT || types.contains(&Type::FLOAT) {
        return Some("its floats have 32 bits, and these have 64 (declare them float32)");
    }
    None
}

/// Changes the types of a program that has no [`obstacle`].
pub(super) fn unify(program: &mut Program, target: &Target) {
    let unified = |ty: Type| match ty {
        Type::INT32 if !target.is_narrow => Type::INT,
        _ if !target.is_narrow => ty,
        _ if ty.is_float() => Type::FLOAT32,
        _ => Type::INT32,
    };
    let change = |info: &mut VarInfo| {
        // A parameter that is declared as an array keeps the type of its cells.
        let is_array_parameter = info.kind == Kind::Scalar && !info.sizes.is_empty();
        if !is_array_parameter || target.has_pointers {
            info.ty = unified(info.ty);
        }
    };
    let Program { header, procs, .. } = program;
    header.integer = unified(header.integer);
    for global in header.globals.iter() {
        change(&mut header.globals[global]);
    }
    for proc in procs {
        // At 32 bits `x << 33` is `x << 1`, and at 64 it would not be.
        for stmt in proc.code.iter_mut().filter(|stmt| stmt.ty == Type::INT32) {
            if let (Op::Shl | Op::Shr, [_, Operand::Int(count)]) = (stmt.op, &mut stmt.args[..]) {
                *count &= 31;
            }
        }
        for var in proc.vars.iter() {
            change(&mut proc.vars[var]);
        }
        proc.result = proc.result.map(unified);
        proc.infer_types();
    }
}
