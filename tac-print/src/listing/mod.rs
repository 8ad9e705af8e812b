//! A program in one of the textbook's notations, written so that reading it back gives the same program.
//!
//! `plain` takes out what belongs to another dialect, and `prepare` what the text would not carry. This file lays out
//! declarations, procedures and statements, `rows` turns statements into quadruples and triples, and `graph` writes a
//! bare flow graph.

mod graph;
mod plain;
mod prepare;
mod rows;

use std::fmt::Write;

use rustc_hash::FxHashSet;
use tac_ir::{
    Dialect, Fault, Kind, Name, Notation, Proc, Program, Scope, Show, Stmt, Var, VarInfo,
};
use tac_parse::Needed;

pub(crate) use self::graph::graph;

pub(crate) fn write(program: &Program, notation: Notation) -> Result<String, Fault> {
    if program.procs.iter().any(|proc| proc.graph.is_some()) {
        return Err(Fault::Input(
            "a bare graph has no statements to list".into(),
        ));
    }
    let program = prepare::prepare(program, notation)?;
    let (header, needed, mut text) = (&program.header, tac_parse::needed(&program), String::new());
    match header.origin {
        Some(Dialect::Bril) => text += "// rules: bril\n",
        Some(Dialect::Nju) => text += "// rules: nju\n",
        _ => {}
    }
    if needed.live_out {
        let names: Vec<_> = header.live_out.iter().map(|name| name.as_str()).collect();
        text += &match names[..] {
            [] => "// live-out: none\n".into(),
            // In a list with a comma, `none` is a name.
            ["none"] => "// live-out: none,\n".into(),
            _ => format!("// live-out: {}\n", names.join(", ")),
        };
    }
    if !needed.private.is_empty() {
        text += &format!("// private: {}\n", crate::document::commas(&needed.private));
    }
    declare(
        needed.top.iter().map(|(name, info)| (name.as_str(), info)),
        &needed,
        "",
        &mut text,
    );
    let mut table = rows::Table::new(&program, notation, &needed);
    let defined = program.procs.iter().map(|proc| &proc.name).collect();
    for (index, proc) in program.procs.iter().enumerate() {
        let is_bare = proc.line == 0 && proc.params.is_empty() && !needed.results[index];
        let has_header =
            !proc.is_main() || !is_bare || proc.code.is_empty() && program.procs.len() > 1;
        let indent = if has_header { "    " } else { "" };
        if has_header {
            text += &heading(proc, index, &needed);
        }
        let is_local = |var: &&Var| {
            proc.vars[**var].scope == Scope::Local && proc.vars[**var].kind != Kind::Slot
        };
        let locals = needed.own[index].iter().filter(is_local);
        declare(
            locals.map(|&var| (proc.vars.name(var).as_str(), &proc.vars[var])),
            &needed,
            indent,
            &mut text,
        );
        match notation {
            Notation::Quads | Notation::Triples => table.write(index, indent, &mut text),
            _ => statements(&defined, proc, notation, indent, &mut text),
        }
        text += if has_header { "}\n" } else { "" };
    }
    let name = match notation {
        Notation::Quads => "quads",
        Notation::Triples => "triples",
        Notation::Machine => "machine",
        _ => "tac",
    };
    let expected = if notation == Notation::Numbered {
        Notation::Tac
    } else {
        notation
    };
    Ok(if tac_parse::recognise(&text) == expected {
        text
    } else {
        format!("// notation: {name}\n{text}")
    })
}

fn heading(proc: &Proc, index: usize, needed: &Needed) -> String {
    let formal = |param: &Var| {
        let info = &proc.vars[*param];
        let ty = match info.ty.pointee() {
            _ if !needed.own[index].contains(param) => String::new(),
            Some(cell) => format!("{cell} *"),
            None => format!("{} ", info.ty),
        };
        format!("{}{ty}{}", info.scope.mode_word(), proc.vars.name(*param))
    };
    let result = proc
        .result
        .filter(|_| needed.results[index])
        .map(|ty| format!(": {ty}"))
        .unwrap_or_default();
    format!(
        "proc {}({}){result} {{\n",
        proc.name,
        proc.params
            .iter()
            .map(formal)
            .collect::<Vec<_>>()
            .join(", ")
    )
}

/// A line for each type: `int g, a[100]`.
fn declare<'a>(
    vars: impl Iterator<Item = (&'a str, &'a VarInfo)>,
    needed: &Needed,
    indent: &str,
    text: &mut String,
) {
    let mut vars: Vec<_> = vars
        .map(|(name, info)| (info.ty.pointee().unwrap_or(info.ty).to_string(), name, info))
        .collect();
    vars.sort_by(|one, other| other.0.cmp(&one.0));
    for group in vars.chunk_by(|one, other| one.0 == other.0) {
        let declarator = |(_, name, info): &(String, &str, &VarInfo)| match info.kind {
            Kind::Array => format!("{name}[{}]", crate::document::commas(&info.sizes)),
            _ if info.ty.pointee().is_some() => format!("*{name}"),
            _ if info.ty == tac_ir::Type::INT && needed.pointers.contains(*name) => {
                format!("*{name}")
            }
            _ => (*name).into(),
        };
        *text += &format!(
            "{indent}{} {}\n",
            group[0].0,
            crate::document::commas(group.iter().map(declarator))
        );
    }
}

fn statements(
    defined: &FxHashSet<&Name>,
    proc: &Proc,
    notation: Notation,
    indent: &str,
    text: &mut String,
) {
    let show = Show::in_notation(notation, proc);
    let mut labels = proc
        .labels
        .in_order()
        .into_iter()
        .filter(|_| !show.jumps_by_number())
        .peekable();
    for at in 0..=proc.code.len() {
        while let Some((_, label)) = labels.next_if(|&(position, _)| position == at) {
            let _ = writeln!(text, "{}:", proc.labels.name(label));
        }
        let Some(stmt) = proc.code.get(at) else { break };
        // One word above all the code would be taken for a title.
        let is_title = text.is_empty()
            && stmt.is_opaque()
            && stmt
                .callee()
                .is_some_and(|name| name.chars().all(char::is_alphabetic));
        // Dots above or below all the code would only say that the listing goes on.
        let is_margin =
            stmt.is_dots() && indent.is_empty() && (at == 0 || at + 1 == proc.code.len());
        *text += indent;
        if show.jumps_by_number() {
            let _ = write!(text, "({}) ", proc.number(at));
        }
        let _ = match stmt
            .dest
            .filter(|_| notation != Notation::Machine && calls_keyword(defined, proc, stmt))
        {
            Some(dest) => writeln!(
                text,
                "{} = call {}",
                show.operand(dest.into()),
                show.expression(stmt)
            ),
            None => writeln!(
                text,
                "{}{}",
                show.stmt(stmt),
                if is_title || is_margin { ";" } else { "" }
            ),
        };
    }
}

/// Whether a statement calls an undefined procedure such as `min`, which only `call` keeps from being the built-in.
fn calls_keyword(defined: &FxHashSet<&Name>, proc: &Proc, stmt: &Stmt) -> bool {
    let is_keyword = |callee: &&tac_ir::Name| tac_parse::is_keyword(callee);
    stmt.callee()
        .filter(is_keyword)
        .is_some_and(|callee| !defined.contains(callee))
        && stmt.uses().all(|var| proc.vars[var].kind != Kind::Slot)
}
