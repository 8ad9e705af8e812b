//! One naive translation of a generated program, into three-address code or into LLVM IR.

use std::collections::BTreeSet;

use crate::program::{ARRAYS, Body, CELLS, Expr, Stmt};

#[derive(Clone, Copy, PartialEq)]
pub enum Language {
    Tac,
    /// Its variables are stack slots, for `mem2reg` to turn into values.
    Llvm,
}

/// The listing of a program that calls each procedure twice, so that neither inlining nor its arguments are obvious.
pub fn listing(bodies: &[Body], language: Language) -> String {
    let mut lines: Vec<_> = ARRAYS
        .iter()
        .map(|array| match language {
            Language::Tac => format!("int {array}[{CELLS}]"),
            Language::Llvm => format!("@{array} = global [{CELLS} x i64] zeroinitializer"),
        })
        .collect();
    for (index, body) in bodies.iter().enumerate() {
        let mut writer = Writer {
            language,
            lines: Vec::new(),
            assigned: BTreeSet::from(["seed"]),
        };
        writer.block(body);
        let total = writer.read("total");
        let (head, end) = match language {
            Language::Tac => (
                format!("proc part{index}(seed) {{"),
                format!("return {total}"),
            ),
            Language::Llvm => {
                let slots: String = writer
                    .assigned
                    .iter()
                    .map(|name| format!("%{name} = alloca i64\n"))
                    .collect();
                let head = format!(
                    "define i64 @part{index}(i64 %given) {{\n{slots}store i64 %given, ptr %seed"
                );
                (head, format!("ret i64 {total}"))
            }
        };
        lines.push(head);
        lines.extend(writer.lines);
        lines.push(end);
        lines.push("}".into());
    }
    let calls = 2 * bodies.len();
    match language {
        Language::Tac => {
            lines.push("read sum".into());
            lines.extend((0..calls).map(|call| format!("sum = part{}(sum)", call / 2)));
            lines.push("print sum\n".into());
        }
        Language::Llvm => {
            lines.push("define i64 @whole(i64 %sum0) {".into());
            lines.extend((0..calls).map(|call| {
                format!(
                    "%sum{} = call i64 @part{}(i64 %sum{call})",
                    call + 1,
                    call / 2
                )
            }));
            lines.push(format!("ret i64 %sum{calls}\n}}\n"));
        }
    }
    lines.join("\n")
}

struct Writer<'a> {
    language: Language,
    lines: Vec<String>,
    assigned: BTreeSet<&'a str>,
}

impl<'a> Writer<'a> {
    fn block(&mut self, block: &'a [Stmt]) {
        for stmt in block {
            self.statement(stmt);
        }
    }

    fn statement(&mut self, stmt: &'a Stmt) {
        let [top, other, end] =
            ["top", "other", "end"].map(|role| format!("{role}{}", self.lines.len()));
        match stmt {
            Stmt::Assign(name, value) => self.assign(name, value),
            Stmt::Store(array, subscript, value) => {
                let cell = self.cell(array, subscript);
                let value = self.value(value);
                self.emit(
                    format!("{cell} = {value}"),
                    format!("store i64 {value}, ptr {cell}"),
                );
            }
            Stmt::IfLess(left, right, then, otherwise) => {
                let left = self.value(left);
                let right = self.value(right);
                self.unless_less(&left, &right, &other);
                self.block(then);
                self.jump_and_label(&end, &other);
                self.block(otherwise);
                self.label(&end);
            }
            Stmt::For(counter, bound, body) => {
                let bound = self.value(bound);
                self.assign(counter, &Expr::Number(0));
                self.label(&top);
                let count = self.read(counter);
                self.unless_less(&count, &bound, &end);
                self.block(body);
                self.assign(
                    counter,
                    &Expr::Binary(
                        Expr::Name(counter.clone()).into(),
                        "+",
                        Expr::Number(1).into(),
                    ),
                );
                self.jump_and_label(&top, &end);
            }
        }
    }

    fn assign(&mut self, name: &'a str, value: &Expr) {
        let value = self.value(value);
        self.assigned.insert(name);
        self.emit(
            format!("{name} = {value}"),
            format!("store i64 {value}, ptr %{name}"),
        );
    }

    fn value(&mut self, expr: &Expr) -> String {
        match expr {
            Expr::Number(number) => number.to_string(),
            Expr::Name(name) => self.read(name),
            Expr::Cell(array, subscript) => {
                let cell = self.cell(array, subscript);
                self.compute(&cell, &format!("load i64, ptr {cell}"))
            }
            Expr::Binary(left, op, right) => {
                let left = self.value(left);
                let right = self.value(right);
                let word = match *op {
                    "+" => "add",
                    "-" => "sub",
                    "*" => "mul",
                    "&" => "and",
                    "|" => "or",
                    _ => unreachable!("the generator has no `{op}`"),
                };
                self.compute(
                    &format!("{left} {op} {right}"),
                    &format!("{word} i64 {left}, {right}"),
                )
            }
        }
    }

    fn read(&mut self, name: &str) -> String {
        if self.language == Language::Tac {
            name.into()
        } else {
            self.compute("", &format!("load i64, ptr %{name}"))
        }
    }

    fn cell(&mut self, array: &str, subscript: &Expr) -> String {
        let subscript = self.value(subscript);
        match self.language {
            Language::Tac => format!("{array}[{subscript}]"),
            Language::Llvm => self.compute(
                "",
                &format!("getelementptr inbounds i64, ptr @{array}, i64 {subscript}"),
            ),
        }
    }

    fn unless_less(&mut self, left: &str, right: &str, label: &str) {
        let id = self.lines.len();
        self.emit(
            format!("if {left} >= {right} goto {label}"),
            format!(
                "%less{id} = icmp slt i64 {left}, {right}\nbr i1 %less{id}, label %on{id}, label %{label}\non{id}:"
            ),
        );
    }

    fn label(&mut self, label: &str) {
        self.emit(format!("{label}:"), format!("br label %{label}\n{label}:"));
    }

    fn jump_and_label(&mut self, target: &str, label: &str) {
        self.emit(
            format!("goto {target}\n{label}:"),
            format!("br label %{target}\n{label}:"),
        );
    }

    /// Gives the temporary that holds the result.
    fn compute(&mut self, tac: &str, llvm: &str) -> String {
        let result = match self.language {
            Language::Tac => format!("t{}", self.lines.len()),
            Language::Llvm => format!("%t{}", self.lines.len()),
        };
        self.emit(format!("{result} = {tac}"), format!("{result} = {llvm}"));
        result
    }

    fn emit(&mut self, tac: String, llvm: String) {
        self.lines.push(if self.language == Language::Tac {
            tac
        } else {
            llvm
        });
    }
}
