//! The phases, in the order in which a procedure goes through them.
//!
//! ```text
//!               select         allocate        emit
//! x = y - z     x = y - z      R1 = y          LOAD R1, y
//!                              R2 = z          LOAD R2, z
//!                              R1 = R1 - R2    SUB R1, R2
//!                              x = R1          STORE x, R1
//! ```

use rustc_hash::FxHashSet;
use tac_blocks::Cfg;
use tac_dom::Dominators;
use tac_flow::{Effects, read_before_set};
use tac_ir::{
    CONDITION_CODE, Dialect, EntityRef, Fault, Kind, Notation, Proc, Program, Var,
    addressed_procedures, gather_arguments,
};

use crate::allocate::allocate;
use crate::body::Piece;
use crate::config::{Allocator, Config};
use crate::context::{Context, Results};
use crate::frame::Frame;
use crate::select::select;
use crate::wording::temporaries_legend;

/// Turns a program into machine code. If there is an `explanation`, the allocator's steps are added to it.
pub fn generate(
    mut program: Program,
    config: Config,
    mut explanation: Option<&mut String>,
) -> Result<Program, Fault> {
    if config.registers < 2 {
        return Err(Fault::Usage(
            "the machine needs at least 2 registers".into(),
        ));
    }
    if program.procs.iter().any(|proc| proc.graph.is_some()) {
        return Err(Fault::Input(
            "a bare graph has no statements to generate code for".into(),
        ));
    }
    let was_machine_code = program.header.target().has_registers;
    if !was_machine_code {
        for proc in &mut program.procs {
            gather_arguments(&program.header, proc);
        }
    } else if let Some(obstacle) = obstacle_to_reallocation(&program) {
        return keep_registers(program, config, obstacle);
    }

    let effects = Effects::new(&program);
    let prefix = register_prefix(&program);
    let results = Results::new(&program);
    for proc in &mut program.procs {
        if let Some(text) = &mut explanation {
            text.push_str(&format!("{}:\n", proc.name));
            // The local allocator's table shows each statement, and so what each temporary is.
            if config.allocator == Allocator::Color {
                text.push_str(&temporaries_legend(proc));
            }
        }
        proc.annotations = Default::default();
        let frame = Frame::new(&program.header, proc, &prefix);
        let mut context = Context::new(frame, &effects, &results, config);
        generate_procedure(&mut context, explanation.as_deref_mut())?;
    }

    let header = &mut program.header;
    if !was_machine_code {
        header.origin.get_or_insert(header.dialect);
    }
    header.dialect = Dialect::Machine;
    header.notation = Notation::Machine;
    header.registers = Some(config.registers);
    program.steps.clear();
    Ok(program)
}

fn generate_procedure(
    context: &mut Context,
    explanation: Option<&mut String>,
) -> Result<(), Fault> {
    let cfg = Cfg::new(context.frame.proc);
    let code = std::mem::take(&mut context.frame.proc.code);
    let old_length = code.len();
    let mut body = select(context, code, &cfg)?;
    if let Some(graph) = allocate(context, &mut body, explanation)? {
        graph.annotate(context.frame.proc);
    }
    lay_out(context.frame.proc, body.pieces, old_length);
    Ok(())
}

/// Makes the pieces the procedure's code, and moves each label to the first piece of its block.
fn lay_out(proc: &mut Proc, pieces: Vec<Piece>, old_length: usize) {
    let mut moved_to = vec![None; old_length + 1];
    proc.code
        .reserve_exact(pieces.iter().map(|piece| piece.code.len()).sum());
    for piece in pieces {
        if let Some(start) = piece.start {
            moved_to[start] = Some(proc.code.len());
        }
        proc.code.extend(piece.code);
    }
    // A label inside a block is one that no jump names, and its statement has no place of its own any more.
    for label in proc.labels.iter() {
        let position = proc.labels.position(label).and_then(|old| moved_to[old]);
        proc.labels.place(label, position);
    }
}

/// `R`, or with as many `%` before it as keep the registers apart from the user's variables.
fn register_prefix(program: &Program) -> String {
    let header = &program.header;
    let mut marks = 0;
    for vars in program
        .procs
        .iter()
        .map(|proc| &proc.vars)
        .chain([&header.globals])
    {
        for var in vars.iter().filter(|&var| vars[var].kind != Kind::Register) {
            marks = marks.max(marks_to_avoid(vars.name(var)));
        }
    }
    // `LEA R2, f` names a procedure or a table where a register could stand.
    let tables = header.tables.iter().map(|table| &table.name);
    let symbols = tables.chain(addressed_procedures(header, &program.procs));
    for name in symbols.chain(&header.live_out) {
        marks = marks.max(marks_to_avoid(name));
    }
    "%".repeat(marks) + "R"
}

/// How many `%` a register needs to differ from a name: none for `x`, one for `R1`, two for `%R1`.
fn marks_to_avoid(name: &str) -> usize {
    let unmarked = name.trim_start_matches('%');
    match unmarked.strip_prefix('R') {
        Some(number) if number.parse::<u32>().is_ok() => name.len() - unmarked.len() + 1,
        _ => 0,
    }
}

/// Why the registers of machine code cannot be allocated anew, if they cannot.
fn obstacle_to_reallocation(program: &Program) -> Option<&'static str> {
    let globals = &program.header.globals;
    if globals
        .iter()
        .any(|var| globals[var].kind == Kind::Register)
    {
        return Some("its procedures share them");
    }
    if program.has_floats() {
        return Some("a register does not say whether it holds a float, as memory has to");
    }
    // Generated code sets each register before it reads it, and leaves its results in memory.
    if program.header.registers.is_some() {
        return None;
    }
    let main = program.main()?;
    let is_register = |var: Var| main.vars[var].kind == Kind::Register;
    let is_live_out = |var: Var| program.header.live_out.contains(main.vars.name(var));
    let mut registers = main.vars.iter().filter(|&var| is_register(var));
    if registers.any(is_live_out) {
        return Some("one of them holds a result at the exit");
    }
    let cfg = Cfg::new(main);
    let inputs = read_before_set(main, &cfg, &Dominators::new(&cfg, cfg.entry()));
    if inputs.into_iter().any(is_register) {
        return Some("one of them holds an input at the start");
    }
    None
}

/// Leaves machine code as it is, if it fits the machine.
fn keep_registers(program: Program, config: Config, obstacle: &str) -> Result<Program, Fault> {
    let mut used = FxHashSet::default();
    for proc in &program.procs {
        let is_mentioned = proc.mentioned_vars();
        for var in proc.vars.iter() {
            if is_mentioned[var.index()] && proc.vars[var].kind == Kind::Register {
                used.insert(proc.vars.name(var).as_str());
            }
        }
    }
    used.remove(CONDITION_CODE);
    let count = used.len();
    if count > config.registers as usize {
        return Err(Fault::Input(format!(
            "this is machine code already, with {count} registers, and they cannot be allocated anew: {obstacle}"
        )));
    }
    Ok(program)
}
