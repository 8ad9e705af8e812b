//! A main that only calls one procedure, so that a library can be run.
//!
//! ```text
//! proc f(a, ref x) { ... }   =>   t1 = f(a, *x); return t1
//! ```
//!
//! Each argument is an input of the new main. That of a formal by `ref` or by `name` holds an address, so two of them
//! can be one variable.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::str::FromStr;

use tac_blocks::Cfg;
use tac_dom::Dominators;
use tac_ir::{
    Actual, Dialect, Fault, Kind, Mode, Name, Op, Operand, Proc, Program, Scope, Series, Stmt,
    Type, VarInfo, Vars, is_temporary,
};

use crate::datum::{Datum, Place};

/// A procedure to call, written `f` or `f(a, n)`.
#[derive(Clone, Debug)]
pub struct Call {
    /// The procedure.
    pub callee: Name,
    /// The names of the inputs that it is given, if they are not those of its formals.
    pub arguments: Option<Vec<Name>>,
}

impl Call {
    /// How many statements the new main has, and how many steps it adds to a run that returns.
    pub const STATEMENTS: usize = 2;

    /// Names for the arguments of a procedure: those of its formals, unless one of these programs has such a global.
    pub fn argument_names(callee: &Proc, programs: &[&Program]) -> Vec<Name> {
        let is_global = |name: &str| {
            programs
                .iter()
                .any(|program| program.header.globals.get(name).is_some())
        };
        let mut names: Vec<Name> = Vec::new();
        for &formal in &callee.params {
            let mut name = callee.vars.name(formal).to_string();
            while is_global(&name) || names.iter().any(|other| *other == name) {
                name.push('_');
            }
            names.push(name.into());
        }
        names
    }

    /// The program with this call in place of its main. The globals are live, unless the user has chosen among them.
    pub fn as_main(&self, program: &Program) -> Result<Program, Fault> {
        let callee = self.find_callee(program)?;
        let names = match &self.arguments {
            Some(names) => names.clone(),
            None => Self::argument_names(callee, &[program]),
        };
        check_names(&names, callee, program)?;

        let mut header = program.header.clone();
        // The Nanjing IR takes arrays as numbers, so its arguments have to be inputs that can be addresses.
        if !header.meaning().main_is_top_level && !header.meaning().memory_is_checked {
            header.origin = Some(Dialect::Plain);
        }
        header.live_out = live_globals(program);

        let mut procs = program.procs.clone();
        procs.retain(|proc| !proc.is_main());
        let has_parameters = !header.meaning().main_is_top_level;
        procs.push(main(program, callee, &names, has_parameters));
        Ok(Program {
            header,
            procs,
            steps: Vec::new(),
        })
    }

    fn find_callee<'a>(&self, program: &'a Program) -> Result<&'a Proc, Fault> {
        let name = &self.callee;
        let refuse = |why: String| Err(Fault::Usage(why));
        if name == "main" {
            return refuse("main runs without --proc".into());
        }
        let Some(callee) = program.procs.iter().find(|proc| proc.name == *name) else {
            return refuse(format!("there is no procedure `{name:.40}`"));
        };
        let mut calls_main = false;
        for proc in program.procs.iter().filter(|proc| !proc.is_main()) {
            proc.visit(|stmt| calls_main |= stmt.callee().is_some_and(|name| name == "main"));
        }
        if calls_main {
            return refuse(format!("`{name}` cannot run alone: a procedure calls main"));
        }
        let formals = callee.params.iter().map(|&formal| callee.vars[formal].ty);
        let has_pointer = formals
            .chain(callee.result)
            .any(|ty| ty.pointee().is_some());
        if has_pointer && program.header.meaning().memory_is_checked {
            return refuse(format!(
                "`{name}` takes or returns a pointer, so it needs a main that allocates and frees"
            ));
        }
        Ok(callee)
    }
}

/// The globals that matter to whoever calls a procedure. A temporary does only if it carries a value into some procedure.
fn live_globals(program: &Program) -> BTreeSet<Name> {
    let header = &program.header;
    let mut live = BTreeSet::new();
    let mut temporaries = BTreeSet::new();
    for var in header.globals.iter() {
        let name = header.globals.name(var);
        if header.live_out_given {
            live.extend(header.live_out.get(name).cloned());
        } else if is_temporary(name) {
            temporaries.insert(name);
        } else if header.globals[var].kind != Kind::Register {
            live.insert(name.clone());
        }
    }
    if temporaries.is_empty() {
        return live;
    }
    for proc in program.procs.iter().filter(|proc| !proc.is_main()) {
        let cfg = Cfg::new(proc);
        let dominators = Dominators::new(&cfg, cfg.entry());
        for var in tac_flow::read_by_name_before_set(proc, &cfg, &dominators) {
            let name = proc.vars.name(var);
            if proc.vars[var].scope == Scope::Global && temporaries.contains(name) {
                live.insert(name.clone());
            }
        }
    }
    live
}

fn check_names(names: &[Name], callee: &Proc, program: &Program) -> Result<(), Fault> {
    if names.len() != callee.params.len() {
        return Err(Fault::Usage(format!(
            "`{}` takes {} arguments, and is given {}",
            callee.name,
            callee.params.len(),
            names.len()
        )));
    }
    for (index, name) in names.iter().enumerate() {
        if names[..index].contains(name) || program.header.globals.get(name).is_some() {
            return Err(Fault::Usage(format!(
                "the name `{name:.40}` is taken: each argument needs one of its own"
            )));
        }
    }
    Ok(())
}

fn main(program: &Program, callee: &Proc, names: &[Name], has_parameters: bool) -> Proc {
    let mut vars = Vars::default();
    let mut params = Vec::new();
    // Each argument, and whether it holds the address of the actual.
    let mut arguments = Vec::new();
    for (name, &formal) in names.iter().zip(&callee.params) {
        let formal = &callee.vars[formal];
        let is_address = formal.scope.is_bound();
        let mut info = VarInfo {
            ty: formal.ty,
            ..VarInfo::default()
        };
        if is_address && formal.ty.is_float() {
            info.ty = formal.ty.pointer().expect("a float is no pointer");
        }
        if has_parameters {
            info.scope = Scope::Param(Mode::Value);
        }
        let var = vars.declare(name.clone(), info);
        if has_parameters {
            params.push(var);
        }
        arguments.push(([Operand::Var(var)], is_address));
    }
    let actuals = arguments.iter().map(|(operand, is_address)| {
        if *is_address {
            Actual::Cell(operand)
        } else {
            Actual::Value(operand[0])
        }
    });

    let mut result = None;
    if let Some(ty) = callee.result {
        let is_taken =
            |name: &str| vars.get(name).is_some() || program.header.globals.get(name).is_some();
        let name = Series::new("t").next(is_taken);
        let info = VarInfo {
            ty,
            ..VarInfo::default()
        };
        result = Some(vars.declare(name, info));
    }
    let mut returned = result.map(Operand::Var);
    // To return nothing has to look other than to halt.
    if returned.is_none() && may_halt(program) {
        returned = Some(Operand::Int(0));
    }
    Proc {
        name: "main".into(),
        params,
        result: returned.map(|_| callee.result.unwrap_or_default()),
        vars,
        code: vec![
            Stmt::call(result, callee.name.clone(), actuals),
            Stmt::new(Op::Return, None, returned),
        ],
        ..Proc::default()
    }
}

fn may_halt(program: &Program) -> bool {
    let callable = program.procs.iter().filter(|proc| !proc.is_main());
    callable
        .flat_map(|proc| &proc.code)
        .any(|stmt| stmt.op == Op::Halt)
}

/// Declares, as live arrays, the memory that the input points to and that the program does not name.
pub(crate) fn declare_memory(program: &mut Program, set: &[(Place, Datum)]) {
    let main = program.main().expect("it has been given one");
    // For each array, whether a pointer to floats leads to it.
    let mut arrays = BTreeMap::<&Name, bool>::new();
    for (place, datum) in set {
        let Datum::Address(target) = datum else {
            continue;
        };
        let points_to_floats = [&main.vars, &program.header.globals].iter().any(|vars| {
            vars.get(&place.name)
                .is_some_and(|var| vars[var].ty.points_to_floats())
        });
        *arrays.entry(&target.name).or_default() |= points_to_floats;
    }
    for (name, has_floats) in arrays {
        if program.top_level_names().any(|known| known == name) {
            continue;
        }
        let info = VarInfo {
            ty: if has_floats { Type::FLOAT } else { Type::INT },
            kind: Kind::Array,
            scope: Scope::Global,
            ..VarInfo::default()
        };
        program.header.globals.declare(name.clone(), info);
        program.header.live_out.insert(name.clone());
    }
}

impl fmt::Display for Call {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.arguments {
            Some(names) => write!(f, "{}({})", self.callee, names.join(", ")),
            None => f.write_str(&self.callee),
        }
    }
}

impl FromStr for Call {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const FORM: &str = "write f, or f(a, n) to name the inputs that --set gives values";
        let Some((callee, rest)) = text.split_once('(') else {
            return Ok(Self {
                callee: text.trim().into(),
                arguments: None,
            });
        };
        let list = rest.trim_end().strip_suffix(')').ok_or(FORM)?;
        let mut arguments = Vec::new();
        for name in list.trim().split_terminator(',').map(str::trim) {
            let is_number = name.starts_with(|c: char| c.is_ascii_digit() || c == '-');
            if name.is_empty() || is_number {
                return Err(FORM);
            }
            arguments.push(name.into());
        }
        Ok(Self {
            callee: callee.trim().into(),
            arguments: Some(arguments),
        })
    }
}
