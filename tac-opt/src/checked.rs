//! `--check`: after every pass that changes the program, `tac-check` compares the result with what the pass was given.

use std::io::Write;
use std::time::Duration;

use tac_check::{Effort, Verdict, check};
use tac_ir::{Fault, Note, Program};

/// How many of a faulty pass's changes are listed.
const CHANGES_SHOWN: usize = 10;

pub(crate) struct Checker {
    /// The program as the last pass left it.
    last: Program,
    effort: Effort,
    proved: usize,
    /// The passes whose results were only tested, once for each time.
    tested: Vec<String>,
    /// The passes that changed procedures which main never calls, each with the reason why that has no verdict.
    unchecked: Vec<String>,
}

impl Checker {
    pub(crate) fn new(program: &Program) -> Result<Self, Fault> {
        if program.main().is_none_or(|main| main.graph.is_some()) {
            return Err(Fault::Input(
                "--check runs the program, and there is no main with code to run".into(),
            ));
        }
        // A level changes a program dozens of times, so each check gets less than one on its own would.
        let mut effort = Effort::default();
        (
            effort.inputs,
            effort.max_steps,
            effort.rounds,
            effort.timeout,
        ) = (300, 1_000_000, 4, Duration::from_secs(2));
        Ok(Self {
            last: program.clone(),
            effort,
            proved: 0,
            tested: Vec::new(),
            unchecked: Vec::new(),
        })
    }

    /// Fails if the pass has changed what the program means.
    pub(crate) fn after(
        &mut self,
        pass: &str,
        notes: &[Note],
        program: &Program,
    ) -> Result<(), Fault> {
        tac_ir::verify(program)
            .map_err(|fault| Fault::Input(format!("{pass} left a faulty program: {fault}")))?;
        let report = check(
            &self.last,
            program,
            &self.effort,
            Some(tac_command::System),
            &|_| {},
        )?;
        match report.verdict() {
            Verdict::Proved => self.proved += 1,
            Verdict::NoDifferenceFound => self.tested.push(pass.into()),
            Verdict::NoVerdict if report.compared_all_that_runs() => {
                self.unchecked.push(format!("{pass}: {}", report.summary()))
            }
            Verdict::NoVerdict => {
                return Err(Fault::Usage(format!(
                    "--check cannot vouch for {pass}\n{report}"
                )));
            }
            Verdict::Different => {
                let changes = notes
                    .iter()
                    .filter(|note| !note.held_back)
                    .take(CHANGES_SHOWN);
                let changes: String = changes.map(|note| format!("\n{pass}: {note}")).collect();
                return Err(Fault::Input(format!(
                    "{pass} changed what the program means\n{report}{changes}"
                )));
            }
        }
        if let Some(warning) = report.warning() {
            // Nobody is left to tell if stderr is closed.
            let _ = writeln!(std::io::stderr(), "warning: after {pass}, {warning}");
        }
        self.last = program.clone();
        Ok(())
    }

    /// Checks what the driver did after the last pass, if it did anything, and says on stderr how the passes fared.
    pub(crate) fn finish(mut self, program: &Program) -> Result<(), Fault> {
        let (proved, tested, mut passes) = (
            self.proved,
            self.tested.len(),
            std::mem::take(&mut self.tested),
        );
        if program
            .procs
            .iter()
            .zip(&self.last.procs)
            .any(|(now, then)| now.code != then.code)
        {
            self.after("writing the calls", &[], program)?;
        }
        self.unchecked.sort();
        self.unchecked.dedup();
        for reason in &self.unchecked {
            let _ = writeln!(std::io::stderr(), "warning: no verdict on {reason}");
        }
        passes.sort();
        passes.dedup();
        let summary = match (proved, tested) {
            (0, 0) if self.unchecked.is_empty() => "no pass changed the program".into(),
            (0, 0) => {
                return Err(Fault::Usage(
                    "--check could compare nothing that a pass changed".into(),
                ));
            }
            (_, 0) => format!("{proved} of {proved} pass results proved"),
            _ => format!(
                "{proved} of {} pass results proved; no difference found in the rest ({})",
                proved + tested,
                passes.join(", ")
            ),
        };
        let _ = writeln!(std::io::stderr(), "check: {summary}");
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn program(op: &str, constant: i64) -> Program {
        let code = format!(r#"[{{"op": "{op}", "dest": "y", "args": ["x", {constant}]}}]"#);
        tac_ir::json::read(&format!(
            r#"{{"tac": 1, "live_out": ["y"], "procs": [{{"name": "main", "code": {code}}}]}}"#
        ))
        .unwrap()
    }

    #[test]
    fn the_pass_at_fault_is_named() {
        let mut checker = Checker::new(&program("div", 4)).unwrap();
        checker.after("fold", &[], &program("div", 4)).unwrap();
        let message = checker
            .after("strength", &[], &program("shr", 2))
            .unwrap_err()
            .to_string();
        assert!(
            message.starts_with("strength changed what the program means\ndifferent"),
            "{message}"
        );
        assert!(message.contains("--set x=-1"), "{message}");
    }
}
