//! Runs pipelines of the tools in bash, in a folder of their own, and measures them.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use wait4::Wait4;

pub struct Cost {
    /// User and system time, of all the processes.
    pub seconds: f64,
    /// The peak of the largest process.
    pub megabytes: u64,
}

/// The cheapest of some runs of a pipeline.
pub fn cost(pipeline: &str, runs: usize) -> Cost {
    let once = |_| {
        let used = shell(pipeline)
            .stdout(Stdio::null())
            .spawn()
            .and_then(Wait4::wait4)
            .expect("bash runs");
        assert!(used.status.success(), "{pipeline} failed");
        Cost {
            seconds: (used.rusage.utime + used.rusage.stime).as_secs_f64(),
            megabytes: used.rusage.maxrss >> 20,
        }
    };
    (0..runs)
        .map(once)
        .min_by(|one, other| one.seconds.total_cmp(&other.seconds))
        .expect("at least one run")
}

/// What the program from a pipeline prints, and in how many steps.
pub fn run(pipeline: &str) -> (String, f64) {
    let printed = output(&format!(
        "{pipeline} | tac-run --profile -- 7 2>profile.json"
    ));
    let profile: serde_json::Value =
        serde_json::from_str(&output("tail -1 profile.json")).expect("a profile");
    (
        printed,
        profile["steps"].as_f64().expect("a count of steps"),
    )
}

pub fn output(pipeline: &str) -> String {
    let done = shell(pipeline)
        .stderr(Stdio::inherit())
        .output()
        .expect("bash runs");
    assert!(done.status.success(), "{pipeline} failed");
    String::from_utf8(done.stdout).expect("text")
}

fn shell(pipeline: &str) -> Command {
    let tools = Path::new(env!("CARGO_BIN_EXE_tac-parse"))
        .parent()
        .expect("a folder")
        .to_owned();
    let rest = std::env::var_os("PATH").unwrap_or_default();
    let path = std::env::join_paths([tools].into_iter().chain(std::env::split_paths(&rest)))
        .expect("a PATH");
    let mut bash = Command::new("bash");
    bash.args(["-o", "pipefail", "-c", pipeline])
        .env("PATH", path)
        .current_dir(folder());
    bash
}

pub fn save(file: &str, text: &str) {
    std::fs::write(folder().join(file), text).expect("room for the listing");
}

fn folder() -> PathBuf {
    env!("CARGO_TARGET_TMPDIR").into()
}
