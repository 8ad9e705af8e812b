//! A program in one of the textbook's notations, written so that reading it back gives the same program.
//!
//! `braces` marks the values that would be read as locations, and `rename` changes the names that could not be read.
//! `keywords` keeps an operand from hiding its keyword, and `stores` a declaration from converting a value.
//! `callees` keeps a row's callee from being read as its result, and `records` defines the records.
//! `declarations` writes what a reader could not infer, and this file lays out procedures and statements. `table` lays
//! out the rows that `quadruples` and `triples` make of `field`s, and `graph` writes a bare flow graph.

mod braces;
mod callees;
mod declarations;
mod field;
mod graph;
mod keywords;
mod quadruples;
mod records;
mod rename;
mod stores;
mod table;
mod triples;

use std::fmt::Write;

use rustc_hash::FxHashSet;
use tac_ir::{Fault, Header, Kind, Name, Notation, Operand, Proc, Program, Show, Stmt};

use self::declarations::Declarations;
pub(crate) use self::graph::graphs;
use self::table::Table;
use crate::lines::{self, Line};

/// The text of a program that has been lowered.
pub(crate) fn write(mut program: Program, notation: Notation) -> String {
    make_readable(&mut program, notation);
    if notation == Notation::Numbered {
        number_statements(&mut program.procs);
    }
    lay_out(&program, &program, notation)
}

/// The text of a lowered program that has phis among its statements.
pub(crate) fn write_with_phis(mut program: Program) -> Result<String, Fault> {
    make_readable(&mut program, Notation::Tac);
    let plain = tac_parse::without_phis(&program)?;
    Ok(lay_out(&program, &plain, Notation::Tac))
}

fn make_readable(program: &mut Program, notation: Notation) {
    braces::around_values(&mut program.procs);
    rename::unreadable_names(program, notation);
    records::keep_what_can_be_read(program, notation);
    let has_heap = program.has_heap();
    if has_heap || !program.header.records.is_empty() {
        for proc in &mut program.procs {
            stores::keep_unconverted(&program.header, proc, has_heap);
        }
    }
    if matches!(notation, Notation::Tac | Notation::Numbered) {
        for proc in &mut program.procs {
            keywords::protect_operands(&program.header, proc);
        }
    }
    if matches!(notation, Notation::Quads | Notation::Triples) {
        for proc in &mut program.procs {
            callees::tell_from_results(&program.header, proc);
        }
    }
}

/// Writes a program, with the declarations that a reader needs. A reader infers the rest from the `plain` program,
/// which has copies in place of any phis.
fn lay_out(program: &Program, plain: &Program, notation: Notation) -> String {
    let needed = tac_parse::needed(plain, notation);
    let defined: FxHashSet<&Name> = program.procs.iter().map(|proc| &proc.name).collect();
    let mut table = None;
    if matches!(notation, Notation::Quads | Notation::Triples) {
        table = Some(Table::new(program, notation, &needed));
    }
    let declarations = Declarations {
        program,
        needed: &needed,
    };
    let mut text = declarations.top_level();
    for (index, proc) in program.procs.iter().enumerate() {
        let has_heading = needs_heading(program, proc, needed.results[index]);
        let indent = if has_heading { "    " } else { "" };
        if has_heading {
            text += &declarations.heading(index);
        }
        text += &declarations.locals(index, indent);
        match &mut table {
            Some(table) => table.write(index, indent, &mut text),
            None => write_statements(&program.header, proc, &defined, notation, indent, &mut text),
        }
        if has_heading {
            text += "}\n";
        }
    }
    if has_only_constant_singles(program, &text) {
        text.insert_str(0, "// suffix: float32\n");
    }
    text = with_notation_stated(text, notation);
    for convention in tac_parse::conventions_to_state(plain, &text, notation) {
        text.insert_str(0, &format!("// convention: {convention}\n"));
    }
    text
}

/// Whether a constant such as `0.1f` would be read as a double, since nothing is declared a float32.
fn has_only_constant_singles(program: &Program, text: &str) -> bool {
    let mut has_single = false;
    for proc in &program.procs {
        proc.visit(|stmt| {
            let results = stmt.thunks().flat_map(|thunk| &thunk.result);
            has_single |= stmt
                .args
                .iter()
                .chain(results)
                .any(|arg| matches!(arg, Operand::Float32(_)));
        });
    }
    let declares = |line: &str| {
        line.trim_start()
            .strip_prefix("float32 ")
            .is_some_and(|rest| !rest.contains('='))
    };
    has_single && !text.lines().any(declares)
}

/// Keeps the listing's own numbers if they still rise, and otherwise counts on from the first.
fn number_statements(procs: &mut [Proc]) {
    let code = procs.iter().flat_map(|proc| &proc.code);
    let mut numbers = code.map(|stmt| stmt.number);
    let all_have_numbers = numbers.clone().all(|number| number.is_some());
    if all_have_numbers && numbers.clone().is_sorted_by(|one, next| one < next) {
        return;
    }
    let first = numbers.next().flatten().unwrap_or(1);
    let code = procs.iter_mut().flat_map(|proc| &mut proc.code);
    for (stmt, number) in code.zip(first..) {
        stmt.number = Some(number);
    }
}

/// Main's statements stand at the top level, unless it had a heading or needs one.
fn needs_heading(program: &Program, proc: &Proc, states_result: bool) -> bool {
    if !proc.is_main() || proc.line != 0 {
        return true;
    }
    // Without a heading, an empty main would vanish and leave a library.
    let would_vanish = proc.code.is_empty() && program.procs.len() > 1;
    would_vanish || states_result || !proc.params.is_empty()
}

fn write_statements(
    header: &Header,
    proc: &Proc,
    defined: &FxHashSet<&Name>,
    notation: Notation,
    indent: &str,
    text: &mut String,
) {
    let show = Show::in_notation(notation, proc).with_fields(header);
    let phi = word_for_phi(defined);
    for line in lines::of(proc) {
        let at = match line {
            Line::Stmt(at) => at,
            Line::Label(label) => {
                if !show.jumps_by_number() {
                    text.extend([proc.labels.name(label), ":\n"]);
                }
                continue;
            }
        };
        let stmt = &proc.code[at];
        // One word above all the code would be taken for a title.
        let looks_like_title = text.is_empty() && is_one_word(stmt);
        // Dots above or below all the code would only say that the listing goes on.
        let is_at_an_end = at == 0 || at + 1 == proc.code.len();
        let looks_like_margin = stmt.is_dots() && indent.is_empty() && is_at_an_end;

        text.push_str(indent);
        if show.jumps_by_number() {
            let _ = write!(text, "({}) ", proc.number(at));
        }
        if let Some(dest) = stmt.dest
            && tac_parse::is_phi(stmt)
        {
            let dest = show.operand(dest.into());
            let _ = write!(text, "{dest} = {phi}({})", show.operands(&stmt.args));
        } else if let Some(dest) = stmt.dest
            && notation != Notation::Machine
            && looks_like_built_in(proc, stmt, defined)
        {
            let dest = show.operand(dest.into());
            let _ = write!(text, "{dest} = call {}", show.expression(stmt));
        } else {
            let _ = write!(text, "{}", show.stmt(stmt));
        }
        if looks_like_title || looks_like_margin {
            text.push(';');
        }
        text.push('\n');
    }
}

/// A procedure of the listing hides the keyword that has its name.
fn word_for_phi(defined: &FxHashSet<&Name>) -> &'static str {
    let mut words = ["phi", "φ", "ϕ", "Φ"].into_iter();
    let free = words.find(|word| !defined.contains(&Name::new_static(word)));
    free.unwrap_or("PHI")
}

fn is_one_word(stmt: &Stmt) -> bool {
    let is_word = |name: &Name| name.chars().all(char::is_alphabetic);
    stmt.is_opaque() && stmt.callee().is_some_and(is_word)
}

/// Whether a statement calls an undefined procedure such as `min`, which only `call` keeps from being the built-in.
fn looks_like_built_in(proc: &Proc, stmt: &Stmt, defined: &FxHashSet<&Name>) -> bool {
    let Some(callee) = stmt.callee().filter(|_| !stmt.is_indirect()) else {
        return false;
    };
    // After `param`s, it is written with `call` anyway.
    let takes_params = stmt.uses().any(|var| proc.vars[var].kind == Kind::Slot);
    tac_parse::is_keyword(callee) && !defined.contains(callee) && !takes_params
}

/// Names the notation in a comment, if a reader would take the text for another.
fn with_notation_stated(text: String, notation: Notation) -> String {
    let (expected, name) = match notation {
        Notation::Quads => (notation, "quads"),
        Notation::Triples => (notation, "triples"),
        Notation::Machine => (notation, "machine"),
        _ => (Notation::Tac, "tac"),
    };
    if tac_parse::recognise(&text) == expected {
        return text;
    }
    format!("// notation: {name}\n{text}")
}
