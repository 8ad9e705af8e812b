//! `tac-check` outlives a Z3 that misbehaves, and says what happened. A script stands in for Z3.

#[allow(dead_code)]
#[path = "support/shell.rs"]
mod shell;

/// Only a solver can tell that these agree.
const STRAIGHT: [&str; 2] = ["y = (a | b) + (a & b)", "y = a + b"];
const LOOPS: [&str; 2] = [
    "L: n = n / 2; if n > 0 goto L",
    "L: n = n / 2; if n >= 1 goto L",
];

/// The report, and how often Z3 was started. None of those processes may be left.
fn check(z3: &str, [before, after]: [&str; 2], timeout: u32) -> (String, usize) {
    let folder = shell::scratch();
    let z3 = format!("#!/bin/bash\necho $$ >> started\n{z3}\n");
    for (name, text) in [
        ("z3", z3.as_str()),
        ("before", before),
        ("after", after),
        ("started", ""),
    ] {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let script = format!(
        "mkdir fake; install z3 fake/z3
         PATH=$PWD/fake:$PATH tac-check --inputs 20 --timeout {timeout} <(tac-parse before) <(tac-parse after)
         echo status $?
         for pid in $(cat started); do kill -0 $pid 2> /dev/null && echo still running; done"
    );
    let written = shell::bash(&script, "", folder.path()).unwrap();
    let report = written.stdout;
    assert!(
        report.starts_with("no difference found") && report.ends_with("status 0\n"),
        "{report}{}",
        written.stderr
    );
    let started = std::fs::read_to_string(folder.path().join("started")).unwrap();
    (report, started.lines().count())
}

/// A script that runs one command for each `check-sat`, and another for each `get-value` or `get-info`.
fn answering(check_sat: &str, other: &str) -> String {
    format!(
        "while read -r line; do case $line in *check-sat*) {check_sat};; '(get-'*) {other};; esac; done"
    )
}

#[test]
fn a_failure_is_reported_and_not_tried_again() {
    let failures = [
        (
            "echo 'no such library' >&2; exit 3".into(),
            "(exit status: 3): no such library",
        ),
        (
            answering("kill -KILL $$", ":"),
            "Z3 ended without an answer (signal: 9",
        ),
        (answering("echo unknown", ":"), "Z3 answered `unknown`"),
        (
            answering("echo sat", "echo '(error \"no model\")'"),
            "Z3 failed: (error \"no model\")",
        ),
        (
            answering("echo sat", "echo '()'"),
            "its reply to get-value is ()",
        ),
        (
            answering("echo '(error \"unknown sort\")'; echo unsat", ":"),
            "unknown sort",
        ),
    ];
    for (z3, message) in failures {
        for programs in [STRAIGHT, LOOPS] {
            let (report, starts) = check(&z3, programs, 100_000);
            assert!(
                report.contains(message) && !report.contains("--timeout"),
                "{z3}\n{report}"
            );
            assert!(starts <= 20, "{z3} was started {starts} times");
        }
    }
}

#[test]
fn a_solver_that_hangs_is_killed() {
    // This formula is more than a pipe holds.
    let long: String = (0..1500)
        .map(|step| format!("a = a xor b; b = b + a; b = b | {step}\n"))
        .collect();
    let long = STRAIGHT.map(|last| format!("{long}{last}"));
    let hangs = "exec sleep 100000";
    let cases = [
        (hangs.into(), STRAIGHT),
        (hangs.into(), LOOPS),
        (hangs.into(), [&long[0], &long[1]]),
        ("exec yes".into(), STRAIGHT),
        (
            answering("echo sat", &format!("echo '(('; {hangs}")),
            STRAIGHT,
        ),
    ];
    for (z3, programs) in cases {
        let (report, _) = check(&z3, programs, 2);
        assert!(report.contains("in 2 s (--timeout)"), "{z3}\n{report}");
    }
}

#[test]
fn without_a_system_there_is_only_the_search() {
    let ir = |listing| tac_tools::memory::run(&["tac-parse"], listing, &[]).output;
    let check = |after| {
        let files = [("before", &*ir("y = x * 4")), ("after", &*ir(after))];
        tac_tools::memory::run(&["tac-check", "before", "after"], "", &files).output
    };
    let report = check("y = x << 2");
    assert!(report.starts_with("no difference found"), "{report}");
    assert!(report.contains("Z3 cannot be run here"), "{report}");
    let report = check("y = x << 3");
    assert!(report.starts_with("different"), "{report}");
}
