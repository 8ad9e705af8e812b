//! Calls: in the three ways of passing an argument, through an address, and of missing code.
//!
//! A formal by value receives a value, and one by `ref` an address. One by `name` receives a binding: an address, or a
//! *thunk*, which is a function that works out the actual in the caller's frame.

use tac_ir::{Actual, EntityRef, Holds, Mode, Operand, Scope, Stmt, Thunk, Var};

use super::expr::{Expr, Shape, holds_name};
use super::function::Function;
use super::plan::{Access, Plan};
use super::variables::Cell;

impl Function<'_> {
    pub(super) fn call(&mut self, stmt: &Stmt) {
        let name = stmt.callee().expect("a call has a callee");
        if stmt.is_indirect() {
            return self.call_through_address(stmt);
        }
        let Some(callee) = self.plan.calls.find(name) else {
            return self.call_missing(stmt, name);
        };
        let makes_objects = self.may_make_objects(stmt, callee);
        if makes_objects {
            self.current.temporaries += 1;
            self.emit("size_t tac_call_mark = tac_owned_count;");
        }
        let keeps_order = self.runs_code(&stmt.args);
        let params = &self.plan.program.procs[callee].params;
        let mut arguments = Vec::new();
        for (position, actual) in stmt.actuals().enumerate() {
            match (params.get(position), actual) {
                (Some(&formal), _) => {
                    arguments.push(self.pass(actual, callee, formal, keeps_order))
                }
                // An argument beyond the formals is only evaluated.
                (None, Actual::Value(operand)) => {
                    let value = self.read(operand);
                    self.emit(format!("(void){};", value.tight()));
                }
                (None, _) => unreachable!("only a formal takes a location"),
            }
        }
        let call = format!("{}({})", self.plan.functions[callee], arguments.join(", "));
        self.take_result(stmt.dest, self.plan.result(callee), call);
        if makes_objects {
            self.emit("tac_release_from(tac_call_mark);");
        }
    }

    /// Whether an actual may get a fresh location, which ends with the call.
    fn may_make_objects(&self, stmt: &Stmt, callee: usize) -> bool {
        let callee = &self.plan.program.procs[callee];
        stmt.actuals()
            .zip(&callee.params)
            .any(|(actual, &formal)| match actual {
                Actual::Value(_) => callee.vars[formal].scope.is_bound(),
                Actual::Variable(var) => self.homes[var.index()].access == Access::ByName,
                Actual::Cell(_) => false,
                Actual::Thunk(_) => true,
            })
    }

    /// Makes a call. One that returns nothing gives 0.
    fn take_result(&mut self, dest: Option<Var>, result: Option<Shape>, call: String) {
        if let (Some(dest), Some(shape)) = (dest, result) {
            return self.assign(dest, Expr::new(shape, call));
        }
        self.emit(call + ";");
        if let Some(dest) = dest {
            self.assign(dest, Expr::int(0));
        }
    }

    /// What a formal receives.
    fn pass(&mut self, actual: Actual, callee: usize, formal: Var, keeps_order: bool) -> String {
        let info = &self.plan.program.procs[callee].vars[formal];
        let is_by_name = info.scope == Scope::Param(Mode::Name);
        let mut address = match actual {
            Actual::Value(operand) => {
                let value = if keeps_order {
                    self.read_now(operand)
                } else {
                    self.read(operand)
                };
                if info.scope == Scope::Param(Mode::Value) {
                    return value.to(self.plan.shape(callee, formal)).text;
                }
                let holds = holds_name(Holds::of(info));
                let fresh = format!("tac_fresh({holds}, {})", value.to(Shape::Any));
                Expr::new(Shape::Word, fresh)
            }
            Actual::Variable(var)
                if is_by_name && self.homes[var.index()].access == Access::ByName =>
            {
                return self.variable(var);
            }
            Actual::Variable(var) => self.location(var),
            Actual::Cell(operands) => self.locate(operands),
            Actual::Thunk(thunk) => return self.thunk(thunk),
        };
        if keeps_order {
            address = self.keep(address);
        }
        if is_by_name {
            return format!("tac_bind({address})");
        }
        address.text
    }

    fn locate(&mut self, operands: &[Operand]) -> Expr {
        let values = self.read_all(operands);
        let Cell { base, index } = self.cell(&values);
        let call = format!("tac_locate({base}, {index}, {})", self.at_line());
        Expr::new(Shape::Word, call)
    }

    /// Writes the function of a thunk, and gives its binding.
    fn thunk(&mut self, thunk: &Thunk) -> String {
        let line = self.line;
        let lines_of_call = self.take_lines();
        let mut body = String::new();
        if self.has_frame {
            body += &format!(
                "    struct tac_frame_of_{} *tac_frame = tac_context;\n",
                self.name()
            );
            body += "    (void)tac_frame;\n";
        } else {
            body += "    (void)tac_context;\n";
        }
        for stmt in &thunk.code {
            self.statement(stmt, None);
            body += &self.finish_statement();
        }
        self.line = line;
        let result = if thunk.is_cell {
            self.locate(&thunk.result)
        } else {
            self.read(thunk.result[0]).to(Shape::Any)
        };
        self.emit(format!("return {result};"));
        body += &self.finish_statement();
        self.current = lines_of_call;

        let name = format!("tac_thunk_{}_of_{}", self.thunks.len() + 1, self.name());
        self.thunks.push(format!(
            "static tac_value {name}(void *tac_context) {{\n{body}}}\n"
        ));
        let bind = if thunk.is_cell {
            "tac_bind_cell"
        } else {
            "tac_bind_value"
        };
        let frame = if self.has_frame { "tac_frame" } else { "NULL" };
        format!("{bind}({name}, {frame})")
    }

    /// Missing code is printed as it was called, unless it is dots, and gives 0.
    fn call_missing(&mut self, stmt: &Stmt, name: &str) {
        if stmt.is_dots() {
            self.emit("; // ...");
        } else if stmt.is_opaque() {
            self.write_list(name, &[], "", "\n");
        } else {
            self.write_list(&format!("{name}("), &stmt.args, ", ", ")\n");
        }
        if let Some(dest) = stmt.dest {
            self.assign(dest, Expr::int(0));
        }
    }

    fn call_through_address(&mut self, stmt: &Stmt) {
        let values = self.read_all(&stmt.args);
        let values: Vec<_> = values
            .into_iter()
            .map(|value| value.to(Shape::Any).text)
            .collect();
        let count = values.len() - 1;
        let arguments = match count {
            0 => "NULL".into(),
            _ => format!("(tac_value[]){{{}}}", values[1..].join(", ")),
        };
        let call = format!(
            "tac_call({}, {count}, {arguments}, {})",
            values[0],
            self.at_line()
        );
        self.take_result(stmt.dest, Some(Shape::Any), call);
    }
}

/// The function that makes the calls through addresses, if the program has any.
pub(super) fn dispatcher(plan: &Plan) -> String {
    let mut is_needed = false;
    for proc in &plan.program.procs {
        proc.visit(|stmt| is_needed |= stmt.is_indirect());
    }
    if !is_needed {
        return String::new();
    }
    let mut text = String::from(
        "static tac_value tac_call(tac_value tac_address, int tac_count, const tac_value *tac_given, long tac_line) {
    (void)tac_given;
    switch (tac_callee(tac_address, tac_count, tac_line)) {\n",
    );
    for (index, proc) in plan.program.procs.iter().enumerate() {
        if !plan.is_addressed[index] {
            continue;
        }
        let mut arguments = Vec::new();
        for (position, &formal) in proc.params.iter().enumerate() {
            let given = Expr::new(Shape::Any, format!("tac_given[{position}]"));
            arguments.push(given.to(plan.shape(index, formal)).text);
        }
        let call = format!("{}({})", plan.functions[index], arguments.join(", "));
        text += &format!("    case {index}:\n");
        text += &match plan.result(index) {
            Some(shape) => format!(
                "        return {};\n",
                Expr::new(shape, call).to(Shape::Any)
            ),
            None => format!("        {call};\n        break;\n"),
        };
    }
    text + "    }\n    return tac_int(0);\n}\n"
}
