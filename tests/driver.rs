//! The optimizer's driver: its ways to run a plan agree, and `--check` names a pass at fault.

use tac_command::{Host, System, Terminal};
use tac_generator::Flavour;
use tac_ir::{Journal, Program};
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
