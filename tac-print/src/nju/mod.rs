//! The Nanjing IR. The program has been lowered, so each statement has a line of its own.
//!
//! What is written suits both of the course's simulators. The one in Python has one table of variables, and one of labels
//! and functions. The one in C++ wants a function above its calls. This file settles the names and the order, and
//! `function` writes the lines.

mod function;

use rustc_hash::FxHashMap;
use tac_ir::{EntityRef, Fault, Kind, Label, Name, Proc, Program, Var};

use self::function::Function;
use crate::names::respell;

const KEYWORDS: [&str; 11] = [
    "FUNCTION", "LABEL", "GOTO", "IF", "DEC", "PARAM", "ARG", "CALL", "READ", "WRITE", "RETURN",
];

pub(crate) fn write(program: &Program) -> Result<String, Fault> {
    let procs = callees_first(&program.procs);
    let (functions, labels) = name_functions_and_labels(&procs);
    let variables = name_variables(&procs);
    let mut texts = Vec::new();
    for (index, proc) in procs.into_iter().enumerate() {
        let function = Function::new(proc, &functions, &labels[index], &variables[index]);
        match function.write() {
            Ok(text) => texts.push(text),
            Err(stmt) => {
                let header = &program.header;
                let reason = "it has no such statement";
                return Err(tac_lower::cannot_write(
                    header,
                    proc,
                    stmt,
                    header.target(),
                    reason,
                ));
            }
        }
    }
    Ok(texts.join("\n"))
}

/// Each function below those that it calls, as far as recursion allows, and main last. Otherwise they keep their order.
fn callees_first(procs: &[Proc]) -> Vec<&Proc> {
    let others = procs.iter().filter(|proc| !proc.is_main());
    let mut unvisited: FxHashMap<_, _> = others.clone().map(|proc| (&proc.name, proc)).collect();
    let mut postorder = Vec::new();
    for root in others {
        let Some(root) = unvisited.remove(&root.name) else {
            continue;
        };
        let mut path = vec![(root, root.code.iter())];
        while let Some((proc, rest)) = path.last_mut() {
            if let Some(callee) = rest.find_map(|stmt| unvisited.remove(stmt.callee()?)) {
                path.push((callee, callee.code.iter()));
            } else {
                postorder.push(*proc);
                path.pop();
            }
        }
    }
    if let Some(main) = procs.iter().find(|proc| proc.is_main()) {
        postorder.push(main);
    }
    postorder
}

/// The spelling of each function, and for each procedure that of its labels. No two are the same.
fn name_functions_and_labels<'a>(
    procs: &[&'a Proc],
) -> (FxHashMap<&'a Name, Name>, Vec<FxHashMap<Label, Name>>) {
    // The first to have a name keeps it, so the functions go ahead of the labels. Only a function can be `main`.
    let main = Name::from("main");
    let mut names: Vec<&Name> = procs.iter().map(|proc| &proc.name).collect();
    names.push(&main);
    let first_label = names.len();
    let mut owners = Vec::new();
    for (index, proc) in procs.iter().enumerate() {
        for (_, label) in proc.labels.in_order() {
            names.push(proc.labels.name(label));
            owners.push((index, label));
        }
    }
    let mut spellings = respell(names, |name| is_name(name) && name != "MAIN");
    let mut labels = vec![FxHashMap::default(); procs.len()];
    for ((index, label), spelling) in owners.into_iter().zip(spellings.split_off(first_label)) {
        labels[index].insert(label, spelling);
    }
    let functions = procs.iter().map(|proc| &proc.name).zip(spellings).collect();
    (functions, labels)
}

/// For each procedure, the spelling of each variable that it shows. No two are the same.
fn name_variables(procs: &[&Proc]) -> Vec<Vec<Name>> {
    let mut shown: Vec<(usize, Var)> = Vec::new();
    let mut variables = Vec::new();
    for (index, proc) in procs.iter().enumerate() {
        for (var, is_mentioned) in proc.vars.iter().zip(proc.mentioned_vars()) {
            if is_mentioned && proc.vars[var].kind != Kind::Slot {
                shown.push((index, var));
            }
        }
        variables.push(vec![Name::default(); proc.vars.len()]);
    }
    let names = shown
        .iter()
        .map(|&(index, var)| procs[index].vars.name(var));
    for (&(index, var), spelling) in shown.iter().zip(respell(names, is_name)) {
        variables[index][var.index()] = spelling;
    }
    variables
}

fn is_name(name: &str) -> bool {
    let is_keyword = KEYWORDS.iter().any(|word| word.eq_ignore_ascii_case(name));
    name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        && !is_keyword
}
