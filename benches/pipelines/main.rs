//! Times the tools as a shell runs them. `cargo bench` prints every table, and `cargo bench -- llvm scale` only those.

mod program;
mod shapes;
mod write;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use wait4::Wait4;
use write::{Language, listing};

/// LLVM's counterparts of our passes, for the like-for-like figure.
const MATCHING: (&str, &str) = (
    "const-prop,cse,load-elim,copy-prop,algebra,unreachable,jumps,licm,dce",
    "function(sccp,early-cse<memssa>,instsimplify,simplifycfg,loop-mssa(licm),adce)",
);
const STAGES: [&str; 5] = [
    "tac-opt -O2",
    "tac-opt -O3",
    "tac-peep",
    "tac-dom | tac-dot",
    "tac-gen --registers 8",
];
const SMALL_PROCEDURE: usize = 200;

fn main() {
    let tables: [(_, fn()); 5] = [
        ("llvm", beside_llvm),
        ("scale", scale),
        ("shapes", shapes),
        ("startup", startup),
        ("run", interpreter),
    ];
    let wanted: Vec<_> = std::env::args()
        .skip(1)
        .filter(|arg| !arg.starts_with('-'))
        .collect();
    for (name, table) in tables
        .iter()
        .filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|arg| arg == name))
    {
        println!("\n## {name}\n");
        table();
    }
}

fn beside_llvm() {
    let Some(opt) = ["opt-22", "opt"]
        .into_iter()
        .find(|opt| Command::new(opt).arg("--version").output().is_ok())
    else {
        return println!("skipped: LLVM's opt is not installed (apt-get install llvm-22)");
    };
    header(&["program", "passes", "ours", opt, "ratio", "steps left"]);
    for (name, statements, each) in [
        ("100,000 in many", 100_000, SMALL_PROCEDURE),
        ("20,000 in one", 20_000, 20_000),
    ] {
        let bodies = program::generate(statements, each, 1);
        save("in.tac", &listing(&bodies, Language::Tac));
        save("slots.ll", &listing(&bodies, Language::Llvm));
        output(&format!("{opt} -passes=mem2reg -S slots.ll -o in.ll"));
        let (printed, steps) = run("tac-parse in.tac");
        let matching = (
            "matching",
            format!("--pass {}", MATCHING.0),
            format!("-passes='{}'", MATCHING.1),
        );
        for (passes, ours, theirs) in [("-O2", "-O2".into(), "-O2".into()), matching] {
            let pipeline = format!("tac-parse in.tac | tac-opt {ours}");
            let (after, left) = run(&pipeline);
            assert_eq!(after, printed, "{pipeline} changed the output");
            let (ours, theirs) = (
                cost(&pipeline, 5).seconds,
                cost(&format!("{opt} {theirs} -S in.ll"), 2).seconds,
            );
            let (ratio, left) = (theirs / ours, left / steps);
            println!(
                "| {name} | {passes} | {ours:.3} s | {theirs:.2} s | {ratio:.1} | {left:.2} |"
            );
        }
    }
}

fn scale() {
    header(&[
        "procedures",
        "after tac-parse",
        "100,000",
        "1,000,000",
        "growth",
        "memory",
    ]);
    for (name, each) in [("many", Some(SMALL_PROCEDURE)), ("one", None)] {
        for (file, size) in [("small.tac", 100_000), ("large.tac", 1_000_000)] {
            save(
                file,
                &listing(
                    &program::generate(size, each.unwrap_or(size), 1),
                    Language::Tac,
                ),
            );
        }
        for stage in STAGES {
            let small = cost(&format!("tac-parse small.tac | {stage}"), 3).seconds;
            let Cost { seconds, megabytes } = cost(&format!("tac-parse large.tac | {stage}"), 1);
            let (stage, growth) = (stage.replace('|', "\\|"), seconds / small);
            println!(
                "| {name} | `{stage}` | {small:.2} s | {seconds:.2} s | {growth:.1} | {megabytes} MB |"
            );
        }
    }
}

fn shapes() {
    let stages: Vec<_> = STAGES.into_iter().chain(["tac-print"]).collect();
    let titles: Vec<_> = stages
        .iter()
        .map(|stage| format!("`{}`", stage.replace('|', "\\|")))
        .collect();
    header(
        &["shape"]
            .into_iter()
            .chain(titles.iter().map(String::as_str))
            .collect::<Vec<_>>(),
    );
    for (name, size, listing) in shapes::SHAPES {
        save("in.tac", &listing(*size));
        let time = |stage| {
            format!(
                "{:.2} s",
                cost(&format!("tac-parse in.tac | {stage}"), 1).seconds
            )
        };
        let times: Vec<_> = stages.iter().map(time).collect();
        println!("| {size} {name} | {} |", times.join(" | "));
    }
}

fn startup() {
    const TIMES: usize = 200;
    save(
        "in.tac",
        &listing(&program::generate(30, 30, 1), Language::Tac),
    );
    header(&["pipeline, on one small procedure", "each run"]);
    for pipeline in [
        "tac-parse in.tac | tac-opt | tac-dom | tac-dot",
        "cat in.tac | cat | cat | cat",
    ] {
        let seconds = cost(&format!("for _ in $(seq {TIMES}); do {pipeline}; done"), 3).seconds;
        println!(
            "| `{}` | {:.1} ms |",
            pipeline.replace('|', "\\|"),
            seconds * 1e3 / TIMES as f64
        );
    }
}

fn interpreter() {
    header(&["program", "million steps a second"]);
    for (name, text) in [
        (
            "loops and arrays",
            "read n\nfor (r = 0; r < 20000; r++) for (i = 0; i < 500; i++) a[i] = a[i] + i * n\nprint a[9]",
        ),
        (
            "calls",
            "proc f(n) {\nif (n < 2) return n\nreturn f(n - 1) + f(n - 2)\n}\nread n\nprint f(n + 25)",
        ),
    ] {
        save("in.tac", text);
        let (steps, seconds) = (
            run("tac-parse in.tac").1,
            cost("tac-parse in.tac | tac-run -- 7", 3).seconds,
        );
        println!("| {name} | {:.0} |", steps / seconds / 1e6);
    }
}

fn header(columns: &[&str]) {
    println!(
        "| {} |\n|{}",
        columns.join(" | "),
        "---|".repeat(columns.len())
    );
}

struct Cost {
    /// User and system time, of all the processes.
    seconds: f64,
    /// The peak of the largest process.
    megabytes: u64,
}

/// The cheapest of some runs of a pipeline.
fn cost(pipeline: &str, runs: usize) -> Cost {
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
fn run(pipeline: &str) -> (String, f64) {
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

fn output(pipeline: &str) -> String {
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

fn save(file: &str, text: &str) {
    std::fs::write(folder().join(file), text).expect("room for the listing");
}

fn folder() -> PathBuf {
    env!("CARGO_TARGET_TMPDIR").into()
}
