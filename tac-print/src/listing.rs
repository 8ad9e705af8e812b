//! A program in the core notation, one statement a line.

use tac_ir::{EntityRef, Fault, Kind, Mode, Notation, Proc, Program, Scope, Show, Var, Vars};

/// The program with labels.
pub(crate) fn tac(program: &Program) -> Result<String, Fault> {
    let (header, mut text) = (&program.header, String::new());
    if header.live_out_given {
        let names: Vec<_> = header.live_out.iter().map(|name| name.as_str()).collect();
        text += &format!("// live-out: {}\n", names.join(", "));
    }
    for var in header.globals.iter() {
        text += &format!("{}\n", declaration(&header.globals, var));
    }
    for proc in &program.procs {
        if proc.is_main() && proc.params.is_empty() {
            body(proc, "", &mut text);
            continue;
        }
        let params: Vec<_> = proc.params.iter().map(|&param| parameter(proc, param)).collect();
        text += &format!("proc {}({}) {{\n", proc.name, params.join(", "));
        body(proc, "    ", &mut text);
        text += "}\n";
    }
    Ok(text)
}

fn body(proc: &Proc, indent: &str, text: &mut String) {
    let (show, mentioned) = (Show::in_notation(Notation::Tac, proc), proc.mentioned_vars());
    let mut assigned = vec![false; proc.vars.len()];
    proc.code.iter().filter_map(|stmt| stmt.dest).for_each(|dest| assigned[dest.index()] = true);
    for var in proc.vars.iter().filter(|var| mentioned[var.index()] && proc.vars[*var].scope == Scope::Local) {
        let info = &proc.vars[var];
        if (info.ty.is_float() && !assigned[var.index()]) || (info.kind == Kind::Array && !proc.is_main()) {
            *text += &format!("{indent}{}\n", declaration(&proc.vars, var));
        }
    }
    let mut labels = proc.labels.in_order().into_iter().peekable();
    for at in 0..=proc.code.len() {
        while let Some((_, label)) = labels.next_if(|&(position, _)| position == at) {
            *text += &format!("{}:\n", proc.labels.name(label));
        }
        if let Some(stmt) = proc.code.get(at) {
            *text += &format!("{indent}{}\n", show.stmt(stmt));
        }
    }
}

fn declaration(vars: &Vars, var: Var) -> String {
    let sizes: Vec<_> = vars[var].sizes.iter().map(u64::to_string).collect();
    let sizes = if vars[var].kind == Kind::Array { format!("[{}]", sizes.join(", ")) } else { String::new() };
    format!("{} {}{sizes}", vars[var].ty, vars.name(var))
}

fn parameter(proc: &Proc, param: Var) -> String {
    let mode = match proc.vars[param].scope {
        Scope::Param(Mode::Ref) => "ref ",
        Scope::Param(Mode::Name) => "name ",
        _ => "",
    };
    let ty = if proc.vars[param].ty.is_float() { "float " } else { "" };
    format!("{mode}{ty}{}", proc.vars.name(param))
}
