//! Which names matter at the exit.

use std::collections::BTreeSet;

use tac_ir::{EntityRef, Kind, Name, Op, Program, Scope, is_temporary};

use crate::{Diagnostics, Source};

/// The rule for a fragment: every array and every name but the temporaries, or if it assigns nothing else, the last
/// of those. A program that prints, or whose main returns a value, has only its output.
pub(crate) fn default(program: &Program) -> BTreeSet<Name> {
    let main = program.main();
    let prints = program.procs.iter().flat_map(|proc| &proc.code).any(|stmt| stmt.op == Op::Print);
    if prints || main.is_some_and(|main| main.code.iter().any(|stmt| stmt.op == Op::Return && !stmt.args.is_empty())) {
        return BTreeSet::new();
    }
    let (mut live, mut assigns_others) = (BTreeSet::new(), false);
    for proc in &program.procs {
        let mentioned = proc.mentioned_vars();
        let counts = |var| {
            let info: &tac_ir::VarInfo = &proc.vars[var];
            let is_named = info.kind == Kind::Array || info.kind == Kind::Scalar && !is_temporary(proc.vars.name(var));
            is_named && (proc.is_main() || info.scope == Scope::Global)
        };
        live.extend(
            proc.vars
                .iter()
                .filter(|&var| mentioned[var.index()] && counts(var))
                .map(|var| proc.vars.name(var).clone()),
        );
        assigns_others |= proc.code.iter().any(|stmt| stmt.op == Op::Store || stmt.dest.is_some_and(counts));
    }
    if let Some(main) = main.filter(|_| !assigns_others) {
        let last =
            main.code.iter().rev().find_map(|stmt| stmt.dest.filter(|&dest| main.vars[dest].kind == Kind::Scalar));
        live.extend(last.map(|last| main.vars.name(last).clone()));
    }
    live
}

/// The names in a comment `// live-out: a, b` above or below the code.
pub(super) fn given(source: &Source, diagnostics: &mut Diagnostics) -> Option<BTreeSet<Name>> {
    let mut lists = ["live-out", "live out", "live_out", "liveout"].into_iter().flat_map(|key| source.directives(key));
    let names = lists.next()?;
    if lists.next().is_some() {
        diagnostics.warning(names, "several comments list what is live, so none is taken for the whole program");
        return None;
    }
    let names = names.split([',', ' ', '\t', '{', '}']).filter(|name| !["", "*/", "none", "∅"].contains(name));
    Some(names.map(Name::from).collect())
}
