//! A statement as a machine instruction: a mnemonic, and the operands with the destination first.

use std::fmt::{self, Display, Formatter};

use super::{Show, write_list};
use crate::{Actual, Auto, Kind, Op, Operand, Stmt, Type};

/// The register that `CMP` sets, and that a branch without operands tests. Listings do not show it.
pub const CONDITION_CODE: &str = "CC";

pub(super) fn write_stmt(show: Show, stmt: &Stmt, f: &mut Formatter) -> fmt::Result {
    let text = |arg: Operand| operand(show, arg).to_string();
    let all = |args: &[Operand]| args.iter().map(|&arg| text(arg)).collect::<Vec<_>>();
    let is_register = |arg: Operand| is(Kind::Register, show, arg);
    let is_code = |arg: Operand| is_register(arg) && text(arg) == CONDITION_CODE;
    let (dest, prefix) = (
        stmt.dest.map(Operand::Var),
        if stmt.ty.is_float() && !stmt.op.needs_floats() {
            "F"
        } else {
            ""
        },
    );
    let own_name = || format!("{prefix}{}", stmt.op.name().to_uppercase());
    let (mnemonic, mut operands): (String, Vec<String>) = match (stmt.op, dest, &stmt.args[..]) {
        (Op::Convert, Some(dest), &[source]) if is_register(dest) => {
            let operands = if dest == source {
                all(&[dest])
            } else {
                all(&[dest, source])
            };
            (
                if stmt.ty.is_float() { "ITOF" } else { "FTOI" }.into(),
                operands,
            )
        }
        (Op::Copy | Op::Convert, Some(dest), &[source]) => {
            let mnemonic = match (is_register(dest), is_register(source)) {
                (true, false) => "LOAD",
                (false, true) => "STORE",
                _ => "MOV",
            };
            (mnemonic.into(), all(&[dest, source]))
        }
        (Op::Load, Some(dest), args) => {
            ("LOAD".into(), vec![text(dest), cell(show, args, stmt.auto)])
        }
        (Op::Store, _, [args @ .., value]) => (
            "STORE".into(),
            vec![cell(show, args, stmt.auto), text(*value)],
        ),
        (Op::Addr, Some(dest), &[var]) => ("LEA".into(), all(&[dest, var])),
        (Op::Addr, Some(dest), args) => ("LEA".into(), vec![text(dest), cell(show, args, None)]),
        (Op::Arg, Some(slot), &[value]) => match show.proc.type_of(slot) {
            Type::INT => ("ARG".into(), all(&[value])),
            ty => (format!("ARG {ty}"), all(&[value])),
        },
        (Op::Call, ..) if stmt.is_dots() => return f.write_str(crate::DOTS),
        (Op::Call, ..) => (
            if stmt.is_opaque() { "DO" } else { "CALL" }.into(),
            call(show, stmt),
        ),
        (Op::Jump, ..) => ("BR".into(), Vec::new()),
        (Op::Branch, _, args) => {
            let (not, zero) = (if stmt.test.negated { "N" } else { "" }, Operand::Int(0));
            let (test, shown) = match (stmt.test.relation.map(|op| op.name().to_uppercase()), args)
            {
                (None, _) => (if stmt.test.negated { "Z" } else { "NZ" }.into(), args),
                (Some(name), &[left, right]) if right == zero && is_code(left) => {
                    (format!("{not}{name}"), &[][..])
                }
                (Some(name), &[_, right]) if right == zero => (format!("{not}{name}Z"), &args[..1]),
                (Some(name), _) => (format!("{not}{name}"), args),
            };
            (format!("{prefix}B{test}"), all(shown))
        }
        (Op::Return, _, args) => ("RET".into(), all(args)),
        (Op::Cmp, Some(dest), args) if is_code(dest) => (own_name(), all(args)),
        (op, dest, args) => {
            let mnemonic = if op == Op::Cmp {
                format!("{prefix}ORDER")
            } else {
                own_name()
            };
            let own = dest.filter(|dest| args.first() != Some(dest));
            (
                mnemonic,
                own.iter().chain(args).map(|&arg| text(arg)).collect(),
            )
        }
    };
    operands.extend(stmt.labels().map(|label| show.target(label).to_string()));
    write!(
        f,
        "{mnemonic}{}",
        if operands.is_empty() { "" } else { " " }
    )?;
    write_list(operands.iter(), ", ", f)
}

fn is(kind: Kind, show: Show, operand: Operand) -> bool {
    operand
        .var()
        .is_some_and(|var| show.proc.vars[var].kind == kind)
}

/// What `ARG` has queued is a question mark.
fn operand(show: Show, operand: Operand) -> impl Display {
    fmt::from_fn(move |f| {
        if is(Kind::Slot, show, operand) {
            f.write_str("?")
        } else {
            show.operand(operand).fmt(f)
        }
    })
}

fn cell(show: Show, cell: &[Operand], auto: Option<Auto>) -> String {
    let mut parts: Vec<_> = cell
        .iter()
        .map(|&part| operand(show, part).to_string())
        .collect();
    match (parts.last_mut(), auto) {
        (Some(last), Some(Auto::PostIncrement)) => last.push_str("++"),
        (Some(last), Some(Auto::PreDecrement)) => last.insert_str(0, "--"),
        _ => {}
    }
    match &parts[..] {
        [pointer] => format!("*{pointer}"),
        [base, subscripts @ ..] => format!("{base}[{}]", subscripts.join(", ")),
        [] => String::new(),
    }
}

/// `R1, f, 2` if all the arguments are queued values, and otherwise `R1, f(?, &x)`.
fn call(show: Show, stmt: &Stmt) -> Vec<String> {
    let mut operands: Vec<_> = stmt
        .dest
        .iter()
        .map(|&dest| operand(show, dest.into()).to_string())
        .collect();
    let callee = stmt.callee().map_or("", |callee| callee);
    if stmt
        .actuals()
        .all(|actual| matches!(actual, Actual::Value(value) if is(Kind::Slot, show, value)))
    {
        operands.push(callee.into());
        operands.extend((!stmt.args.is_empty()).then(|| stmt.args.len().to_string()));
        return operands;
    }
    let actuals = stmt.actuals().map(|actual| match actual {
        Actual::Value(value) => operand(show, value).to_string(),
        Actual::Variable(var) => format!("&{}", operand(show, var.into())),
        Actual::Cell(parts) => format!("&{}", cell(show, parts, None)),
        Actual::Thunk(thunk) => {
            let code: String = thunk
                .code
                .iter()
                .map(|stmt| format!("{}; ", show.stmt(stmt)))
                .collect();
            match thunk.is_cell {
                true => format!("{{{code}{}}}", cell(show, &thunk.result, None)),
                false => format!("{{{code}{}}}", operand(show, thunk.result[0])),
            }
        }
    });
    operands.push(format!(
        "{callee}({})",
        actuals.collect::<Vec<_>>().join(", ")
    ));
    operands
}
