//! Spells out the conversions that the IR does not make by itself. They follow C's rules.
//!
//! ```text
//! int32 a;  int64 w;  string s, t;  float x;  int f();
//! a = a + w          =>    t1 = a;  t2 = t1 + w;  a = t2
//! if s < t goto L    =>    t3 = strcmp s, t;  if t3 < 0 goto L
//! x = f()            =>    t4 = f();  x = t4
//! ```

use rustc_hash::FxHashMap;
use tac_ir::{Edits, Header, Holds, Kind, Name, Op, Operand, Proc, Stmt, Type, Value, Var};

/// `cell_types` has the pointers whose stores convert, since the heap does not. `result_types` has what the prototypes
/// say of undefined procedures, since the IR takes such a result to have the type of the variable that gets it.
pub(super) fn spell_out(
    header: &Header,
    proc: &mut Proc,
    cell_types: &FxHashMap<Var, Type>,
    result_types: &FxHashMap<Name, Type>,
) {
    let mut converter = Converter {
        header,
        proc,
        cell_types,
        result_types,
        edits: Edits::new(header, proc, false),
    };
    for (at, stmt) in proc.code.iter().enumerate() {
        let mut code = Vec::new();
        converter.statement(stmt.clone(), &mut code);
        if code.len() == 1 && code[0] == *stmt {
            continue;
        }
        let last = code.pop().expect("the statement itself");
        let mut change = converter.edits.change(at, String::new);
        for before in code {
            change.insert_before(at, before);
        }
        change.replace(at, last);
    }
    converter.edits.finish().apply(header, proc);
}

/// The type to which a reader converts what a statement stores, if that may change the value. `pointee` is what the
/// declaration of its base says of the cells.
pub fn conversion_of_stored_value(
    header: &Header,
    proc: &Proc,
    stmt: &Stmt,
    pointee: Option<Type>,
) -> Option<Type> {
    let (Op::Store | Op::Fill, [cell @ .., value]) = (stmt.op, &stmt.args[..]) else {
        return None;
    };
    let field = header
        .field(&proc.vars[cell[0].var()?], &cell[1..])
        .filter(|_| stmt.op == Op::Store);
    let of_field = field
        .filter(|(record, _)| !record.is_unnamed())
        .map(|(_, field)| field.ty);
    let ty = of_field.or(pointee)?.arithmetic();
    let loses_nothing = ty == Type::INT && !proc.type_of(*value).is_float();
    if loses_nothing || proc.is_of_type(*value, ty) {
        return None;
    }
    Some(ty)
}

struct Converter<'a> {
    header: &'a Header,
    proc: &'a Proc,
    cell_types: &'a FxHashMap<Var, Type>,
    result_types: &'a FxHashMap<Name, Type>,
    edits: Edits<'a>,
}

impl Converter<'_> {
    /// Adds a statement to `code`, with the conversions round it.
    fn statement(&mut self, mut stmt: Stmt, code: &mut Vec<Stmt>) {
        for thunk in stmt.thunks_mut() {
            for inner in std::mem::take(&mut thunk.code) {
                self.statement(inner, &mut thunk.code);
            }
        }
        let op = stmt.test.relation.unwrap_or(stmt.op);
        let computes =
            op.is_operator() && !matches!(op, Op::Copy | Op::Convert) && !op.only_tests_for_zero();
        if stmt
            .vars()
            .any(|var| self.proc.vars[var].kind == Kind::Register)
        {
            code.push(stmt);
        } else if self.orders_strings(op, &stmt.args) {
            let order = self.edits.temporary(self.header.integer);
            code.push(Stmt::new(Op::StrCmp, Some(order), stmt.args.clone()));
            stmt.args = [order.into(), 0.into()].into();
            code.push(stmt);
        } else if computes {
            self.operation(stmt, op, code);
        } else if let Some(ty) = self.other_result_type(&stmt) {
            self.assign_through(ty, stmt, code);
        } else {
            self.convert_stored_value(&mut stmt, code);
            code.push(stmt);
        }
    }

    /// The type that a call gives by its prototype, if the assignment of the result converts it.
    fn other_result_type(&self, stmt: &Stmt) -> Option<Type> {
        let ty = *self.result_types.get(stmt.callee()?)?;
        let dest = &self.proc.vars[stmt.dest?];
        (Holds::of(dest) != Holds::of_type(ty)).then_some(ty)
    }

    /// Has a statement give its result to a temporary of this type, and copies that to the destination.
    fn assign_through(&mut self, ty: Type, mut stmt: Stmt, code: &mut Vec<Stmt>) {
        let exact = self.edits.temporary(ty);
        let dest = stmt.dest.replace(exact).expect("it has a result");
        code.extend([stmt, Stmt::copy(dest, exact)]);
    }

    fn orders_strings(&self, op: Op, operands: &[Operand]) -> bool {
        let is_string = |&operand: &Operand| self.proc.type_of(operand) == Type::STRING;
        // An integer variable may hold a string too.
        let may_be_string = |operand: &Operand| {
            is_string(operand)
                || (operand.var().is_some() && !self.proc.type_of(*operand).is_float())
        };
        matches!(op, Op::Lt | Op::Le | Op::Gt | Op::Ge)
            && operands.iter().any(is_string)
            && operands.iter().all(may_be_string)
    }

    fn operation(&mut self, mut stmt: Stmt, op: Op, code: &mut Vec<Stmt>) {
        let proc = self.proc;
        let result = stmt.dest.filter(|_| !op.gives_truth());
        let result_type = result.map(|dest| proc.vars[dest].ty.arithmetic());
        let has_narrow = stmt.args.iter().any(|&arg| proc.type_of(arg).is_narrow());
        if !has_narrow && !result_type.is_some_and(Type::is_narrow) {
            return code.push(stmt);
        }
        // The count of a shift has no say in its width.
        let deciding = if matches!(op, Op::Shl | Op::Shr) {
            &stmt.args[..1]
        } else {
            &stmt.args[..]
        };
        let ty = self.common_type(op, deciding, result_type);
        for arg in &mut stmt.args {
            let is_left_to_operator = !ty.is_narrow() && !proc.type_of(*arg).is_narrow();
            if !is_left_to_operator {
                *arg = self.converted(*arg, ty, code);
            }
        }
        if result_type.is_some_and(|result_type| result_type != ty) {
            self.assign_through(ty, stmt, code);
        } else {
            code.push(stmt);
        }
    }

    /// The widest float among the operands, or else the widest integer. If they are all small constants, the result decides.
    fn common_type(&self, op: Op, operands: &[Operand], result: Option<Type>) -> Type {
        let has = |ty| {
            operands
                .iter()
                .any(|&operand| self.proc.type_of(operand) == ty)
        };
        let all_fit = operands
            .iter()
            .all(|&operand| self.proc.is_of_type(operand, Type::INT32));
        if has(Type::FLOAT32) && !has(Type::FLOAT) {
            Type::FLOAT32
        } else if has(Type::FLOAT) || op.needs_floats() {
            Type::FLOAT
        } else if !all_fit {
            Type::INT
        } else if has(Type::INT32) {
            Type::INT32
        } else {
            result
                .filter(|ty| !ty.is_float())
                .unwrap_or(self.header.integer)
        }
    }

    fn convert_stored_value(&mut self, stmt: &mut Stmt, code: &mut Vec<Stmt>) {
        let base = stmt.args.first().and_then(|base| base.var());
        let pointee = base.and_then(|base| self.cell_types.get(&base).copied());
        if let Some(ty) = conversion_of_stored_value(self.header, self.proc, stmt, pointee) {
            let last = stmt.args.len() - 1;
            stmt.args[last] = self.converted(stmt.args[last], ty, code);
        }
    }

    fn converted(&mut self, operand: Operand, ty: Type, code: &mut Vec<Stmt>) -> Operand {
        if self.proc.is_of_type(operand, ty) {
            return operand;
        }
        if let Some(constant) = Value::of(operand).and_then(|value| value.constant(ty)) {
            return constant;
        }
        let copy = self.edits.temporary(ty);
        code.push(Stmt::copy(copy, operand));
        copy.into()
    }
}
