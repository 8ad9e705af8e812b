//! The verdicts of `tac-check`. Each file under `tests/pairs` has a listing, and then answers to it, each under a line
//!
//! ```text
//! == VERDICT [solver] [FLAGS][: text | text]
//! ```
//!
//! The report has to start with the verdict and hold the texts. `agree` is any verdict with status 0, and `solver`
//! marks a difference that only Z3 can find. The command that a report gives for a difference has to show one.

#[path = "support/shell.rs"]
mod shell;

use std::path::Path;
use std::process::ExitCode;

fn main() -> ExitCode {
    let trial = |path: &Path| {
        let text = std::fs::read_to_string(path).expect("a file of pairs");
        let mut headings = text.lines().filter_map(|line| line.strip_prefix("== "));
        let needs_z3 = headings.any(|heading| {
            !heading.starts_with("different") && !heading.starts_with("no verdict")
                || heading.contains("solver")
        });
        let name = path.file_name().expect("a file").display().to_string();
        shell::trial(name, if needs_z3 { "z3" } else { "" }, move || check(&text))
    };
    let trials = shell::files(&Path::new(shell::ROOT).join("tests/pairs"))
        .iter()
        .map(|path| trial(path))
        .collect();
    libtest_mimic::run(&libtest_mimic::Arguments::from_args(), trials).exit_code()
}

fn check(text: &str) -> Result<(), String> {
    let (folder, (before, answers)) = (
        shell::scratch(),
        text.split_once("\n== ").ok_or("there is no answer")?,
    );
    std::fs::write(folder.path().join("before.tac"), before).map_err(|error| error.to_string())?;
    for answer in answers.split("\n== ") {
        let (heading, after) = answer.split_once('\n').unwrap_or((answer, ""));
        let (claim, texts) = heading.split_once(": ").unwrap_or((heading, ""));
        let (verdict, flags) = claim.split_at(claim.find(" --").unwrap_or(claim.len()));
        let script = format!(
            "tac-parse | tac-check --timeout 120{flags} <(tac-parse before.tac) -; echo \"status $?\""
        );
        let written = shell::bash(&script, after, folder.path())?;
        let (report, verdict) = (written.stdout, verdict.trim_end_matches(" solver"));
        let status = match verdict {
            "different" => "status 1\n",
            "no verdict" => "status 2\n",
            _ => "status 0\n",
        };
        let has_verdict =
            (verdict == "agree" || report.starts_with(verdict)) && report.ends_with(status);
        if !has_verdict || !texts.split(" | ").all(|text| report.contains(text)) {
            return Err(format!("wanted: {heading}\n{report}{}", written.stderr));
        }
        if let Some(command) = report
            .lines()
            .find_map(|line| line.strip_prefix("  to see it   "))
        {
            let replay = |listing| {
                shell::bash(
                    &format!("tac-parse | {command}; echo $?"),
                    listing,
                    folder.path(),
                )
            };
            let runs = [replay(before)?.stdout, replay(after)?.stdout];
            if runs[0] == runs[1] || runs.iter().any(|run| run.lines().last() == Some("2")) {
                return Err(format!("this shows no difference: {command}\n{runs:?}"));
            }
        }
    }
    Ok(())
}
