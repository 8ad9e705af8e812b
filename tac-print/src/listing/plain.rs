//! Turns Bril, the Nanjing IR and machine code into plain three-address code, or says what stands in the way.

use tac_ir::{
    Auto, Dialect, Edits, Fault, Header, Item, Kind, Op, Operand, Proc, Program, Show, Stmt, Test,
    Type, Var, Vars, gather_arguments, spread_arguments,
};

/// Whether it has only what a listing can say. JSON from a user's own pass may have any operation in any dialect.
pub(super) fn is_plain(program: &Program) -> bool {
    let mut is_plain = true;
    for outer in program.procs.iter().flat_map(|proc| &proc.code) {
        outer.visit(&mut |stmt| is_plain &= Dialect::Plain.target().has(stmt.op));
    }
    is_plain
}

pub(super) fn translate(program: &mut Program) -> Result<(), Fault> {
    let has_floats = program.has_floats();
    let Program { header, procs, .. } = program;
    let plain = Header {
        live_out: header.live_out.clone(),
        globals: header.globals.clone(),
        ..Header::default()
    };
    for proc in procs.iter_mut() {
        gather_arguments(header, proc);
        for stmt in &proc.code {
            let mut found = None;
            stmt.visit(&mut |stmt| found = found.or(obstacle(header, proc, stmt, has_floats)));
            if let Some(reason) = found {
                let text = Show::new(header, proc).stmt(stmt);
                return Err(Fault::at(
                    stmt.line,
                    format!("cannot write `{text}` in plain three-address code: {reason}"),
                ));
            }
        }
        expand(&plain, proc);
        if header.dialect == Dialect::Nju {
            spread_arguments(&plain, proc);
        }
    }
    *header = plain;
    let in_memory = |vars: &mut Vars| {
        for var in vars.iter() {
            vars[var].kind = if vars[var].kind == Kind::Register {
                Kind::Scalar
            } else {
                vars[var].kind
            };
        }
    };
    in_memory(&mut header.globals);
    for proc in procs {
        in_memory(&mut proc.vars);
        proc.infer_types();
    }
    Ok(())
}

fn obstacle(header: &Header, proc: &Proc, stmt: &Stmt, has_floats: bool) -> Option<&'static str> {
    let has = |ty| stmt.args.iter().any(|&arg| proc.type_of(arg) == ty);
    let has_register = stmt.vars().any(|var| proc.vars[var].kind == Kind::Register);
    let prints_char = stmt.uses().any(|var| proc.vars[var].ty == Type::CHAR);
    match stmt.op {
        _ if has_register && (has_floats || has(Type::STRING)) => {
            Some("a variable has one type, and a register has none")
        }
        Op::Alloc | Op::Free => Some("it has no heap"),
        Op::Print
            if has(Type::FLOAT)
                && header.meaning().float_format != tac_ir::FloatFormat::Shortest =>
        {
            Some("it prints a float in another form")
        }
        Op::Print if prints_char => Some("it prints a character as its code"),
        _ => None,
    }
}

/// Spells out the operations that plain code lacks.
fn expand(header: &Header, proc: &mut Proc) {
    let mut edits = Edits::new(header, proc, false);
    for (at, stmt) in proc.code.iter().enumerate() {
        let (mut before, mut after, mut plain): (Vec<Item>, Vec<Item>, _) =
            (Vec::new(), Vec::new(), stmt.clone());
        let stepped = stmt.cell().and_then(|cell| cell.last()?.var());
        match (
            plain.auto.take().zip(stepped),
            stmt.op,
            stmt.dest,
            &stmt.args[..],
        ) {
            (Some((Auto::PreDecrement, register)), ..) => {
                before.push(Stmt::binary(register, register, Op::Sub, 1).into())
            }
            (Some((_, register)), _, dest, _) if dest != Some(register) => {
                after.push(Stmt::binary(register, register, Op::Add, 1).into());
            }
            (_, Op::Inc | Op::Dec, Some(dest), &[value]) => {
                plain = Stmt::binary(
                    dest,
                    value,
                    if stmt.op == Op::Inc { Op::Add } else { Op::Sub },
                    1,
                );
            }
            (_, Op::Chr | Op::Ord, Some(dest), &[value]) => plain = Stmt::copy(dest, value),
            (_, Op::Cmp, Some(dest), &[left, right]) => {
                let [above, below] = [Op::Gt, Op::Lt].map(|op| {
                    let verdict = edits.temporary(Type::INT);
                    before.push(Stmt::binary(verdict, left, op, right).into());
                    verdict
                });
                plain = Stmt::binary(dest, above, Op::Sub, below);
            }
            (_, Op::Print, ..) => {
                for arg in plain
                    .args
                    .iter_mut()
                    .filter(|arg| proc.type_of(**arg) == Type::BOOL)
                {
                    *arg = truth_as_word(*arg, &mut edits, &mut before);
                }
            }
            _ => {}
        }
        for arg in plain.args.iter_mut().filter(|_| stmt.op != Op::Print) {
            *arg = match *arg {
                Operand::Bool(truth) => Operand::Int(truth.into()),
                Operand::Char(c) => Operand::Int(u32::from(c).into()),
                other => other,
            };
        }
        let mut change = edits.change(at, String::new);
        before
            .into_iter()
            .for_each(|item| _ = change.insert_before(at, item));
        after
            .into_iter()
            .for_each(|item| _ = change.insert_after(at, item));
        change.replace(at, plain);
    }
    edits.finish().apply(header, proc);
    erase_types(proc, |_, _| false);
}

/// Makes integers of Bril's pointers, truth values and characters.
pub(super) fn erase_types(proc: &mut Proc, is_kept: impl Fn(&Proc, Var) -> bool) {
    let number = |ty: Type| {
        if ty == Type::FLOAT || ty == Type::STRING {
            ty
        } else {
            Type::INT
        }
    };
    for var in proc.vars.iter() {
        proc.vars[var].ty = if is_kept(proc, var) {
            proc.vars[var].ty
        } else {
            number(proc.vars[var].ty)
        };
    }
    proc.result = proc.result.map(number);
}

/// A string that holds `true` or `false`, which is how Bril prints a truth value.
fn truth_as_word(truth: Operand, edits: &mut Edits, code: &mut Vec<Item>) -> Operand {
    if let Operand::Bool(truth) = truth {
        return Operand::Text(edits.text(truth.to_string().into()));
    }
    let (word, done) = (edits.temporary(Type::STRING), edits.label());
    let [yes, no] =
        ["true", "false"].map(|text| Stmt::copy(word, Operand::Text(edits.text(text.into()))));
    code.extend([
        yes.into(),
        Stmt::branch(Test::default(), [truth], done).into(),
        no.into(),
        done.into(),
    ]);
    word.into()
}
