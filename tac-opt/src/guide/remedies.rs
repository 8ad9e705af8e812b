//! What a user can do to help a pass: grant an assumption, declare a name, or run other passes first.

use indexmap::IndexSet;
use tac_ir::{Kind, Layout, Name, Op, Proc, Program, Type, is_temporary};

use super::invocation::{Invocation, Tool};

/// Passes that uncover work for others, the likeliest first.
const PREPARATIONS: &[&str] = &[
    "const-prop",
    "fold",
    "const-prop,fold",
    "copy-prop",
    "cse",
    "cse,copy-prop",
    "algebra",
    "load-elim",
    "dce",
    "copy-prop,dce",
    "coalesce",
    "conditions",
    "unreachable",
    "jumps",
    "licm",
    "rotate",
    "iv-strength",
    "iv-strength,copy-prop,dce,coalesce",
    "tail-call",
    "inline",
    "ipcp",
];

/// The most names that are tried as floats, or as dead at the exit, and the most that a sentence lists.
const NAMES: usize = 12;

#[derive(Clone, Debug)]
pub(super) enum Remedy {
    /// Declaring a name a float.
    Float(Name),
    NoOverflow,
    FastMath,
    IsolatedCalls,
    Layout(Layout),
    NotLocal,
    /// Leaving a name out of `--live-out`.
    Dead(Name),
    /// Running these passes of `tac-opt` first.
    First(&'static str),
}

/// The remedies that the user has not tried, in the order in which they would be applied.
pub(super) fn candidates(command: Invocation, program: &Program) -> Vec<Remedy> {
    let assume = program.header.assume;
    let mut remedies: Vec<_> = dividends(program)
        .into_iter()
        .take(NAMES)
        .map(Remedy::Float)
        .collect();
    if !assume.no_overflow {
        remedies.push(Remedy::NoOverflow);
    }
    if !assume.fast_math {
        remedies.push(Remedy::FastMath);
    }
    if !assume.isolated_calls && program.has_missing_code() {
        remedies.push(Remedy::IsolatedCalls);
    }
    remedies.push(Remedy::Layout(match assume.layout {
        Layout::Row => Layout::Column,
        Layout::Column => Layout::Row,
    }));
    if command.local {
        remedies.push(Remedy::NotLocal);
    }
    remedies.extend(
        assumed_results(program)
            .into_iter()
            .take(NAMES)
            .map(Remedy::Dead),
    );
    for &passes in PREPARATIONS {
        if command.tool == Tool::Peep || passes.split(',').all(|pass| pass != command.passes) {
            remedies.push(Remedy::First(passes));
        }
    }
    remedies
}

impl Remedy {
    /// Does what the user would. Says whether that was possible, and made a difference.
    pub(super) fn apply(&self, command: &mut Invocation, program: &mut Program) -> bool {
        let header = &mut program.header;
        match self {
            Self::Float(name) => return declare_float(program, name),
            Self::NoOverflow => header.assume.no_overflow = true,
            Self::FastMath => header.assume.fast_math = true,
            Self::IsolatedCalls => header.assume.isolated_calls = true,
            Self::Layout(layout) => header.assume.layout = *layout,
            Self::NotLocal => command.local = false,
            Self::Dead(name) => return header.live_out.remove(name),
            Self::First(passes) => {
                return Invocation {
                    tool: Tool::Opt,
                    passes,
                    ..*command
                }
                .changes(program);
            }
        }
        true
    }
}

/// A set of remedies in words, for the user of a tool.
pub(super) fn describe(remedies: &[Remedy], tool: Tool, program: &Program) -> String {
    let mut phrases = Vec::new();
    let mut dead = Vec::new();
    for remedy in remedies {
        match remedy {
            Remedy::Float(name) => phrases.push(format!("the declaration `float {name}`")),
            Remedy::NoOverflow => phrases.push("`--no-overflow`".into()),
            Remedy::FastMath => phrases.push("`--fast-math`".into()),
            Remedy::IsolatedCalls => phrases.push("`--isolated-calls`".into()),
            Remedy::Layout(Layout::Row) => phrases.push("`--layout row`".into()),
            Remedy::Layout(Layout::Column) => phrases.push("`--layout column`".into()),
            Remedy::NotLocal => phrases.push("no `--local`".into()),
            Remedy::Dead(name) => dead.push(name.as_str()),
            Remedy::First(passes) => phrases.push(format!(
                "{} first",
                Invocation::opt(passes).written_for(tool)
            )),
        }
    }
    if !dead.is_empty() {
        let live: Vec<_> = program
            .header
            .live_out
            .iter()
            .map(Name::as_str)
            .filter(|name| !dead.contains(name))
            .collect();
        let list = if live.is_empty() || live.len() > NAMES {
            String::new()
        } else {
            format!(" {}", live.join(","))
        };
        phrases.push(format!(
            "`--live-out{list}` (if nothing needs `{}` afterwards)",
            dead.join("` or `")
        ));
    }
    phrases.join(" and ")
}

/// The names that main assigns, and that are live at its exit only because the user has not said otherwise.
fn assumed_results(program: &Program) -> IndexSet<Name> {
    let header = &program.header;
    if header.live_out_given {
        return IndexSet::new();
    }
    let Some(main) = program.main() else {
        return IndexSet::new();
    };
    let assigned = main
        .code
        .iter()
        .filter_map(|stmt| stmt.dest)
        .map(|dest| main.vars.name(dest));
    let names: IndexSet<_> = assigned
        .filter(|&name| header.live_out.contains(name))
        .cloned()
        .collect();
    // A listing's only result is surely wanted.
    let has_other_effects = main
        .code
        .iter()
        .any(|stmt| matches!(stmt.op, Op::Store | Op::Call));
    if names.len() > 1 || has_other_effects {
        names
    } else {
        IndexSet::new()
    }
}

/// The names that make a division an integer one, where the author may have thought of real numbers.
fn dividends(program: &Program) -> IndexSet<Name> {
    let mut names = IndexSet::new();
    if !program.header.target().has(Op::Convert) || program.header.target().has_registers {
        return names;
    }
    for proc in &program.procs {
        // For each temporary, a name of the user's that it was computed from.
        let mut sources = rustc_hash::FxHashMap::default();
        for stmt in &proc.code {
            let Some(first) = stmt.uses().next() else {
                continue;
            };
            let source = sources.get(&first).copied().unwrap_or(first);
            if stmt.op == Op::Div && !stmt.ty.is_float() {
                names.insert(proc.vars.name(source).clone());
            }
            if let Some(dest) = stmt.dest
                && is_temporary(proc.vars.name(dest))
            {
                sources.insert(dest, source);
            }
        }
    }
    names
}

/// Makes a name a float, and with it what is computed from it, as the reader would. Says whether that is a program.
fn declare_float(program: &mut Program, name: &Name) -> bool {
    let mut floats = IndexSet::from([name.clone()]);
    for proc in &program.procs {
        spread_floats(proc, &mut floats);
    }
    let tables = program
        .procs
        .iter_mut()
        .map(|proc| &mut proc.vars)
        .chain([&mut program.header.globals]);
    for vars in tables {
        for name in &floats {
            if let Some(var) = vars.get(name) {
                vars[var].ty = Type::FLOAT;
            }
        }
    }
    for proc in &mut program.procs {
        proc.infer_types();
    }
    tac_ir::verify(program).is_ok()
}

/// Adds the names that are assigned a float, in one sweep down a procedure.
fn spread_floats(proc: &Proc, floats: &mut IndexSet<Name>) {
    for stmt in &proc.code {
        let is_float = |var| floats.contains(proc.vars.name(var));
        let gives_float = match stmt.op {
            Op::Load => stmt.args[0]
                .var()
                .is_some_and(|base| proc.vars[base].kind == Kind::Array && is_float(base)),
            Op::Copy => stmt.uses().any(is_float),
            op if op.is_operator() && !op.gives_truth() => stmt.uses().any(is_float),
            _ => false,
        };
        if gives_float && let Some(dest) = stmt.dest {
            floats.insert(proc.vars.name(dest).clone());
        }
    }
}
