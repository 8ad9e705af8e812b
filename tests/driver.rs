//! The optimizer's driver: its ways to run a plan agree, and `--check` names a pass at fault.

use tac_command::{Host, System, Terminal};
use tac_generator::Flavour;
use tac_ir::{Journal, Op, Operand, Program, Show};
use tac_opt::{Observer, PassResult, Plan};
use tac_tools::checked::Checker;

fn optimized(plan: &Plan, program: &Program) -> String {
    let mut program = program.clone();
    plan.run(&mut program, &mut Journal::default()).unwrap();
    let mut json = Vec::new();
    tac_ir::json::write(&program, &mut json).unwrap();
    String::from_utf8(json).unwrap()
}

#[test]
fn every_way_to_run_a_plan_gives_the_same_program() {
    let programs = (0..)
        .map(|seed| (seed, tac_generator::listing(Flavour::of(seed), seed)))
        .map(|(seed, text)| (seed, tac_parse::parse(&text).unwrap()))
        .filter(|(_, program)| program.procs.len() > 1);
    for (seed, program) in programs.take(25) {
        for level in ["1", "2", "3", "s"] {
            let mut plan = Plan::level(level).unwrap();
            // Every other program is long enough to be cut into parts.
            if seed % 2 == 0 {
                plan.part_size = 3;
            }
            let one_by_one = optimized(&plan, &program);
            plan.threads_from = 0;
            // To verify after each pass, the driver has to keep the procedures in step.
            for (in_step, system) in [(true, None), (true, Some(System)), (false, Some(System))] {
                plan.verify = in_step;
                plan.system = system;
                assert_eq!(
                    optimized(&plan, &program),
                    one_by_one,
                    "seed {seed}, -O{level}, in step: {in_step}, threads: {system:?}"
                );
            }
        }
    }
}

/// A listing in which each of many stretches has work for the late rounds of a level.
fn long_listing(stretches: usize) -> String {
    let mut listing = String::from("read n\nk = 3\ns = 0\n");
    for stretch in 0..stretches {
        listing += &format!(
            "if n != {stretch} goto L{stretch}\nt1 = n * k\ns = s + t1\nL{stretch}: s = s xor n\n"
        );
    }
    listing + "print s\n"
}

#[test]
fn a_long_procedure_gets_every_round_and_its_constants_reach_every_part() {
    for level in ["2", "3"] {
        let mut program = tac_parse::parse(&long_listing(3_000)).unwrap();
        let plan = Plan::level(level).unwrap();
        plan.run(&mut program, &mut Journal::default()).unwrap();
        let code = &program.procs[0].code;
        assert!(code.iter().all(|stmt| stmt.op != Op::Mul), "-O{level}");
    }
}

#[test]
fn a_global_that_a_later_part_has_come_to_read_keeps_its_value() {
    let filler = "print 0\n".repeat(20);
    let listing = format!(
        "int g\nproc f() {{ g = 1 }}\ncall f()\nread n\ng = n * 7\n{filler}x = n * 7\nprint x\ncall f()\n"
    );
    let mut program = tac_parse::parse(&listing).unwrap();
    let mut plan = Plan::level("1").unwrap();
    plan.part_size = 2;
    plan.run(&mut program, &mut Journal::default()).unwrap();
    let code = &program.main().unwrap().code;
    assert_eq!(code.iter().filter(|stmt| stmt.op == Op::Mul).count(), 1);
}

#[test]
fn a_distance_between_two_arrays_is_seen_from_far_below() {
    let filler = "print 0\n".repeat(16);
    let listing =
        format!("int a[4], b[4]\nd = b - a\n{filler}b[0] = 1\np = a + d\n*p = 2\nprint b[0]\n");
    for level in ["2", "3", "s"] {
        let mut program = tac_parse::parse(&listing).unwrap();
        let mut plan = Plan::level(level).unwrap();
        plan.part_size = 4;
        plan.run(&mut program, &mut Journal::default()).unwrap();
        let print = program.main().unwrap().code.last().unwrap();
        assert_eq!(print.op, Op::Print, "-O{level}");
        assert!(print.args[0] != Operand::Int(1), "-O{level}");
    }
}

#[test]
fn the_names_in_the_notes_of_each_part_are_those_in_the_result() {
    let mut listing = String::from("read n\n");
    for _ in 0..40 {
        listing += "for (i = 0; i < n; i++) { print i * 7 }\n";
    }
    let mut program = tac_parse::parse(&listing).unwrap();
    let mut plan = Plan::level("2").unwrap();
    plan.part_size = 10;
    let mut journal = Journal::new(false, true);
    plan.run(&mut program, &mut journal).unwrap();
    journal.close(&mut program);
    let step = program.steps.iter().find(|step| step.pass == "iv-strength");
    let step = step.expect("the products are reduced");
    let proc = &step.program.procs[0];
    let show = Show::new(&step.program.header, proc);
    let shown: Vec<String> = proc
        .code
        .iter()
        .map(|stmt| show.stmt(stmt).to_string())
        .collect();
    let notes = step.notes.iter().filter(|note| note.pass == "iv-strength");
    let added: Vec<&String> = notes.flat_map(|note| &note.after).collect();
    assert!(added.len() >= 40);
    for line in added {
        assert!(line.ends_with(':') || shown.contains(line), "{line}");
    }
}

#[test]
fn the_pass_at_fault_is_named() {
    let host = Host {
        files: &|_, _| Ok(String::new()),
        output: &mut Vec::new(),
        messages: &mut Vec::new(),
        terminal: Terminal::default(),
        progress: &|_| {},
        system: None,
        discard: drop,
    };
    let mut checker = Checker::new(&host);
    let division = tac_parse::parse("y = x / 4").unwrap();
    let shift = tac_parse::parse("y = x >> 2").unwrap();
    checker.start(&division).unwrap();
    let mut show = |pass, program| {
        let result = PassResult {
            pass,
            changed: true,
            notes: &[],
            program,
        };
        checker.after_pass(&result, &mut Journal::default())
    };
    show("fold", &division).unwrap();
    let message = show("strength", &shift).unwrap_err().to_string();
    assert!(
        message.starts_with("strength changed what the program means\ndifferent"),
        "{message}"
    );
    assert!(message.contains("--set x=-1"), "{message}");
}
