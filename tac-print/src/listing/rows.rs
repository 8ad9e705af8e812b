//! Statements as quadruples and as triples.

use std::fmt::Write;

use rustc_hash::FxHashSet;
use tac_ir::{
    Actual, EntityRef, Kind, Label, Notation, Op, Operand, Proc, Program, Role, Scope, Show, Stmt,
    Var, is_temporary,
};
use tac_parse::Needed;

#[derive(Clone)]
enum Field {
    Blank,
    Operand(Operand),
    /// The row above, in a triple.
    Above,
    Target(Label),
    Text(String),
}

type Row = Vec<Field>;

fn word(text: impl ToString) -> Field {
    Field::Text(text.to_string())
}

pub(super) struct Table<'a> {
    program: &'a Program,
    needed: &'a Needed,
    /// The names that any procedure subscripts.
    bases: FxHashSet<&'a tac_ir::Name>,
    /// The names that are declared at top level.
    declared: FxHashSet<&'a tac_ir::Name>,
    is_triples: bool,
    has_floats: bool,
    /// The number of the next row, unless the rows go without numbers.
    next: Option<u64>,
}

impl<'a> Table<'a> {
    pub(super) fn new(program: &'a Program, notation: Notation, needed: &'a Needed) -> Self {
        let is_triples = notation == Notation::Triples;
        let first = program
            .procs
            .iter()
            .find_map(|proc| proc.code.first())
            .and_then(|stmt| stmt.number);
        let next = match (first, program.header.notation) {
            (_, read_in) if is_triples => {
                Some(first.filter(|_| read_in == notation).unwrap_or(0).into())
            }
            (None, Notation::Quads) => None,
            _ => Some(first.unwrap_or(1).into()),
        };
        let bases = program.procs.iter().flat_map(|proc| {
            proc.code
                .iter()
                .filter_map(|stmt| Some(proc.vars.name(stmt.cell()?[0].var()?)))
        });
        let declared = needed.top.iter().map(|(name, _)| name).collect();
        Self {
            program,
            needed,
            declared,
            bases: bases.collect(),
            is_triples,
            has_floats: program.has_floats(),
            next,
        }
    }

    pub(super) fn write(&mut self, index: usize, indent: &str, text: &mut String) {
        let proc = &self.program.procs[index];
        let show = Show::in_notation(Notation::Tac, proc);
        let bases = proc
            .vars
            .iter()
            .filter(|&var| self.bases.contains(proc.vars.name(var)))
            .collect();
        let unnamed = if self.is_triples {
            self.unnamed(index)
        } else {
            FxHashSet::default()
        };
        let rows = |stmt| {
            if self.is_triples {
                self.triples(show, stmt, &unnamed)
            } else {
                quadruples(show, stmt, &bases)
            }
        };
        let rows: Vec<Vec<Row>> = proc
            .code
            .iter()
            .map(|stmt| {
                params(show, proc, stmt)
                    .into_iter()
                    .chain(rows(stmt))
                    .collect()
            })
            .collect();
        let (mut starts, mut row_of) = (vec![self.next.unwrap_or(0)], vec![None; proc.vars.len()]);
        for (at, stmt) in proc.code.iter().enumerate() {
            starts.push(starts[at] + rows[at].len() as u64);
            stmt.dest
                .filter(|dest| unnamed.contains(dest))
                .into_iter()
                .for_each(|dest| row_of[dest.index()] = Some(starts[at + 1] - 1));
        }
        let refer = |number: u64| {
            if self.is_triples {
                format!("({number})")
            } else {
                number.to_string()
            }
        };
        let mut labels = proc
            .labels
            .in_order()
            .into_iter()
            .filter(|_| self.next.is_none())
            .peekable();
        for at in 0..=proc.code.len() {
            while let Some((_, label)) = labels.next_if(|&(position, _)| position == at) {
                let _ = writeln!(text, "{indent}(label, _, _, {})", proc.labels.name(label));
            }
            for (number, row) in (starts[at]..).zip(rows.get(at).into_iter().flatten()) {
                let fields = row
                    .iter()
                    .filter(|field| !self.is_triples || !matches!(field, Field::Blank))
                    .map(|field| match *field {
                        Field::Blank => "_".into(),
                        Field::Above => refer(number - 1),
                        Field::Operand(operand) => operand
                            .var()
                            .and_then(|var| row_of[var.index()])
                            .map_or_else(|| show.operand(operand).to_string(), refer),
                        Field::Target(label) => {
                            match proc.labels.position(label).filter(|_| self.next.is_some()) {
                                Some(at) => refer(starts[at]),
                                None => proc.labels.name(label).to_string(),
                            }
                        }
                        Field::Text(ref text) => text.clone(),
                    });
                let fields: Vec<_> = fields.collect();
                let _ = match (self.is_triples, self.next) {
                    // With only spaces around it, a name such as `goto` would make the row a statement.
                    (true, _)
                        if fields[1..]
                            .iter()
                            .any(|field| tac_parse::steers_statement(field)) =>
                    {
                        let blank = if fields.len() < 3 { ", _" } else { "" };
                        writeln!(text, "{indent}({number}) ({}{blank})", fields.join(", "))
                    }
                    (true, _) => writeln!(text, "{indent}({number}) {}", fields.join(" ")),
                    (false, Some(_)) => writeln!(text, "{indent}{number} ({})", fields.join(", ")),
                    (false, None) => writeln!(text, "{indent}({})", fields.join(", ")),
                };
            }
        }
        self.next = self.next.and(starts.pop());
    }

    /// The temporaries that need no name, as the number of the triple that computes each can stand for it.
    fn unnamed(&self, index: usize) -> FxHashSet<Var> {
        let (proc, header) = (&self.program.procs[index], &self.program.header);
        let (mut computed, mut named) = (
            FxHashSet::default(),
            self.needed.own[index]
                .iter()
                .copied()
                .collect::<FxHashSet<_>>(),
        );
        for stmt in &proc.code {
            let is_spelled_out = stmt.op == Op::Addr
                || stmt.roles().contains(&Role::Location)
                || stmt
                    .actuals()
                    .any(|actual| !matches!(actual, Actual::Value(_)))
                || stmt
                    .cell()
                    .is_some_and(|cell| !self.has_cell_row(stmt, cell));
            if is_spelled_out {
                stmt.visit_vars(&mut |var| _ = named.insert(var));
            }
            let has_row = !matches!(stmt.op, Op::Copy | Op::Convert | Op::Read);
            named.extend(stmt.dest.filter(|&dest| !computed.insert(dest) || !has_row));
        }
        let cfg = tac_blocks::Cfg::new(proc);
        named.extend(tac_flow::read_before_set(
            proc,
            &cfg,
            &tac_dom::Dominators::new(&cfg, cfg.entry()),
        ));
        let keeps_live_out = !self.needed.live_out && header.notation == Notation::Triples;
        computed.retain(|&var| {
            let name = proc.vars.name(var);
            let is_known =
                self.declared.contains(name) || header.live_out.contains(name) && !keeps_live_out;
            proc.vars[var].scope == Scope::Local
                && is_temporary(name)
                && !is_known
                && !named.contains(&var)
        });
        computed
    }

    /// Whether a triple's two operands can name a cell. A triple's value has no declaration, so among floats a load
    /// goes straight to its variable.
    fn has_cell_row(&self, stmt: &Stmt, cell: &[Operand]) -> bool {
        if stmt.op == Op::Load {
            cell.len() <= 2 && !self.has_floats
        } else {
            cell.len() == 2
        }
    }

    fn triples(&self, show: Show, stmt: &Stmt, unnamed: &FxHashSet<Var>) -> Vec<Row> {
        let operands = |operands: &[Operand]| {
            operands
                .iter()
                .copied()
                .map(Field::Operand)
                .collect::<Vec<_>>()
        };
        let assign = |dest: Field, value: Field| vec![word("="), dest, value];
        let dest = stmt.dest.filter(|_| !matches!(stmt.op, Op::Arg | Op::Read));
        match (stmt.op, dest, &stmt.args[..]) {
            (Op::Copy | Op::Convert, Some(dest), &[value]) => {
                vec![assign(Field::Operand(dest.into()), Field::Operand(value))]
            }
            (Op::Load, Some(dest), cell) if !self.has_cell_row(stmt, cell) => {
                vec![assign(Field::Operand(dest.into()), word(show.cell(cell)))]
            }
            (Op::Store, _, &[ref cell @ .., value]) if self.has_cell_row(stmt, cell) => {
                vec![
                    [vec![word("[]=")], operands(cell)].concat(),
                    assign(Field::Above, Field::Operand(value)),
                ]
            }
            (Op::Store, _, &[ref cell @ .., value]) => {
                vec![assign(word(show.cell(cell)), Field::Operand(value))]
            }
            (Op::Branch, _, args @ [_, _]) => {
                let comparison = [
                    vec![word(stmt.test.relation.map_or("", Op::symbol))],
                    operands(args),
                ]
                .concat();
                vec![comparison, branch(stmt, Field::Above)]
            }
            (_, dest, _) => {
                let mut row = quadruples(show, stmt, &FxHashSet::default()).remove(0);
                row.truncate(row.len() - usize::from(dest.is_some()));
                let copy = dest
                    .filter(|dest| !unnamed.contains(dest))
                    .map(|dest| assign(Field::Operand(dest.into()), Field::Above));
                [row].into_iter().chain(copy).collect()
            }
        }
    }
}

/// A `param` for each argument that has none yet.
fn params(show: Show, proc: &Proc, stmt: &Stmt) -> Vec<Row> {
    let arguments = stmt.actuals().filter_map(|actual| match actual {
        Actual::Value(Operand::Var(var)) if proc.vars[var].kind == Kind::Slot => None,
        Actual::Value(value) => Some(Field::Operand(value)),
        _ => Some(word(show.actual(actual))),
    });
    arguments
        .map(|argument| vec![word("param"), argument, Field::Blank, Field::Blank])
        .collect()
}

fn branch(stmt: &Stmt, condition: Field) -> Row {
    let mut row = vec![
        word(if stmt.test.negated { "ifFalse" } else { "if" }),
        condition,
    ];
    row.extend(stmt.otherwise.is_none().then_some(Field::Blank));
    row.into_iter()
        .chain(stmt.labels().map(Field::Target))
        .collect()
}

/// `bases` are the names that are subscripted, which a reader would take for the array of a `[]=`.
fn quadruples(show: Show, stmt: &Stmt, bases: &FxHashSet<Var>) -> Vec<Row> {
    use Field::{Blank, Operand as Of};
    let dest = stmt
        .dest
        .filter(|_| stmt.op != Op::Arg)
        .map_or(Blank, |dest| Of(dest.into()));
    let row = |operator: &str, mut operands: Vec<Field>, result: Field| {
        operands.resize(operands.len().max(2), Blank);
        let is_full = operands.len() > 2;
        [word(operator)]
            .into_iter()
            .chain(operands)
            .chain((!is_full).then_some(result))
            .collect()
    };
    let all = || stmt.args.iter().copied().map(Of).collect();
    let is_base = |operand: Operand| operand.var().is_some_and(|var| bases.contains(&var));
    vec![match (stmt.op, &stmt.args[..], stmt.callee()) {
        (.., Some(callee)) if stmt.is_opaque() => row(callee, Vec::new(), Blank),
        (.., Some(callee)) => row(
            "call",
            vec![word(callee), word(stmt.actuals().count())],
            dest,
        ),
        (Op::Copy | Op::Convert, ..) => row("=", all(), dest),
        (Op::Neg, ..) => row("minus", all(), dest),
        (Op::Load, [_], _) => row("=*", all(), dest),
        (Op::Load, [_, _], _) => row("=[]", all(), dest),
        (Op::Load, cell, _) => row("=", vec![word(show.cell(cell))], dest),
        (Op::Addr, cell @ [_, _, ..], _) => row("&", vec![word(show.cell(cell))], dest),
        (Op::Store, &[pointer @ Operand::Var(_), value], _) => {
            row("*=", vec![Of(value)], Of(pointer))
        }
        (Op::Store, &[base @ Operand::Var(_), index, value], _) if !is_base(value) => {
            row("[]=", vec![Of(value), Of(index)], Of(base))
        }
        (Op::Store, &[ref cell @ .., value], _) => row("=", vec![Of(value)], word(show.cell(cell))),
        (Op::Jump, ..) => row("goto", Vec::new(), stmt.target.map_or(Blank, Field::Target)),
        (Op::Branch, &[value], _) => branch(stmt, Of(value)),
        (Op::Branch, ..) => match (
            stmt.test.relation,
            stmt.test.negated,
            stmt.target,
            stmt.otherwise,
        ) {
            (Some(relation), false, Some(target), None) => row(
                &format!("j{}", relation.symbol()),
                all(),
                Field::Target(target),
            ),
            _ => branch(stmt, word(show.expression(stmt))),
        },
        (op, ..) => row(op.symbol(), all(), dest),
    }]
}
