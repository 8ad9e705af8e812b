//! What the tests that ask Z3 share.

use std::time::Duration;

use tac_command::System;

use crate::deadline::Deadline;
use crate::formula::{Answer, Script, Terms, solve};

/// Whether Z3 is there. Without it a test says that it skipped, except in CI.
pub(crate) fn has_z3() -> bool {
    let found = System.command("z3").arg("-version").output().is_ok();
    assert!(found || std::env::var_os("CI").is_none(), "CI needs z3");
    if !found {
        eprintln!("skipped: z3 is not installed");
    }
    found
}

/// Asks Z3, with time enough for a slow machine.
pub(crate) fn ask_z3(terms: &Terms, script: &Script) -> Answer {
    let deadline = Deadline::after(System, Duration::from_secs(600));
    solve(terms, script, deadline).expect("z3 starts")
}
