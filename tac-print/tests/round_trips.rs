//! Programs are written, read again and run.

use std::collections::HashMap;

use tac_ir::{Dialect, Edits, Notation, Op, Operand, Program, Value};
use tac_run::{Executable, Inputs, Limits};

fn write(program: &Program, notation: Notation) -> String {
    tac_print::write(program, Some(notation), |_| {
        panic!("no machine code was asked for")
    })
    .unwrap()
}

fn parse(text: &str) -> Program {
    tac_parse::parse(text).unwrap_or_else(|fault| panic!("{fault}\n{text}"))
}

/// What a listing prints, and in how many steps.
fn run(text: &str, values: &[i64]) -> (String, u64) {
    let inputs = Inputs {
        values: values.iter().copied().map(Value::Int).collect(),
        ..Inputs::default()
    };
    let outcome = Executable::new(&parse(text))
        .unwrap()
        .run(&inputs, Limits::steps(100_000));
    assert!(outcome.end.is_normal(), "{:?}\n{text}", outcome.end);
    (outcome.output, outcome.steps)
}

/// Bril in which the variables named `k...` have become immediates, as constant propagation leaves them.
fn with_immediates(text: &str) -> String {
    let mut program = parse(text);
    assert_eq!(program.header.dialect, Dialect::Bril);
    for proc in &mut program.procs {
        let mut edits = Edits::new(&program.header, proc, false);
        let mut constants: HashMap<Operand, Operand> = HashMap::new();
        for (at, stmt) in proc.code.iter().enumerate() {
            if let (Op::Copy, Some(dest)) = (stmt.op, stmt.dest)
                && proc.vars.name(dest).starts_with('k')
            {
                constants.insert(dest.into(), stmt.args[0]);
                edits.change(at, String::new).delete(at);
                continue;
            }
            let mut stmt = stmt.clone();
            for arg in &mut stmt.args {
                if let Some(&constant) = constants.get(arg) {
                    *arg = constant;
                }
            }
            edits.change(at, String::new).replace(at, stmt);
        }
        edits.finish().apply(&program.header, proc);
    }
    write(&program, Notation::Bril)
}

const EVERY_TYPE: &str = r"@twice(p: ptr<ptr<float>>): float {
  q: ptr<float> = load p;
  x: float = load q;
  x: float = fadd x x;
  ret x;
}

@main(n: int) {
  one: int = const 1;
  x: float = const -0.25;
  q: ptr<float> = alloc one;
  p: ptr<ptr<float>> = alloc one;
  store q x;
  store p q;
  x: float = call @twice p;
  tab: char = const '\t';
  slash: char = const '\';
  less: bool = clt tab slash;
  br less .print .end;
.print:
  n: int = char2int tab;
  nop;
  print x less slash n;
  jmp .end;
.end:
  free p;
  free q;
  ret;
}
";

#[test]
fn bril_comes_back_as_it_was_from_either_form() {
    assert_eq!(
        run(EVERY_TYPE, &[0]),
        ("-0.50000000000000000 true \\ 9\n".into(), 22)
    );
    assert_eq!(write(&parse(EVERY_TYPE), Notation::Bril), EVERY_TYPE);
    assert_eq!(
        write(
            &parse(&write(&parse(EVERY_TYPE), Notation::BrilJson)),
            Notation::Bril
        ),
        EVERY_TYPE
    );
}

#[test]
fn a_constant_leaves_a_loop_but_stays_behind_its_guard() {
    let text = with_immediates(
        "@main(n: int, go: bool) { br go .loop .end;
        .loop: k7: int = const 7; n: int = sub n k7; more: bool = gt n k7; br more .loop .end;
        .end: print n; }",
    );
    assert_eq!(run(&text, &[70, 1]), ("7\n".into(), 1 + 1 + 9 * 3 + 1));
    assert_eq!(run(&text, &[70, 0]), ("70\n".into(), 2));
}

#[test]
fn a_constant_stays_off_a_path_that_has_no_use_for_it() {
    let text = with_immediates(
        "@main(n: int, go: bool) { k5: int = const 5; br go .slow .end; .slow: n: int = mul n k5; .end: print n; }",
    );
    assert_eq!(
        (run(&text, &[2, 0]).1, run(&text, &[2, 1])),
        (2, ("10\n".into(), 4))
    );
}

#[test]
fn neighbouring_constants_are_one() {
    let text = with_immediates(
        "@main(n: int) { k1: int = const 1; k2: int = const 2; km: int = const -1;
        a: int = add n k1; b: int = add n km; c: bool = lt n k2; d: int = mul k2 n; print a b c d; }",
    );
    assert_eq!(run(&text, &[1]), ("2 0 true 2\n".into(), 6));
}

#[test]
fn constants_leave_a_recursion() {
    let down = "@down(n: int) { k0: int = const 0; k3: int = const 3; done: bool = eq n k0; br done .end .on;
        .on: n: int = sub n k3; call @down n; .end: }";
    let text = with_immediates(&format!("{down} @main(n: int) {{ call @down n; }}"));
    assert_eq!(run(&text, &[30]).1, 3 + 10 * 4 + 2);
    assert!(
        with_immediates(down).starts_with("@down(n: int) {"),
        "a library keeps its signatures"
    );
}

#[test]
fn nju_comes_back_as_it_was() {
    let text = "FUNCTION f :\nPARAM p\nPARAM k\nt := *p - k\n*p := t\nRETURN *p\n\nFUNCTION main :\nDEC v 8\nREAD v\nq := &v + #4\n\
        *q := #-3\nARG *q\nARG &v\nx := CALL f\nIF x > *q GOTO l\nWRITE #0\nLABEL l :\nWRITE v\nRETURN #0\n";
    assert_eq!(run(text, &[4]).0, "7\n");
    assert_eq!(write(&parse(text), Notation::Nju), text);
}

#[test]
fn labels_are_global_in_nju() {
    let text = "@f(n: int) { jmp .end.1; .end.1: print n; } @main(n: int) { call @f n; jmp .end.1; .end.1: }";
    let written = write(&parse(text), Notation::Nju);
    assert!(
        written.contains("LABEL end_1 :") && written.contains("LABEL end_1_2 :"),
        "{written}"
    );
    assert_eq!(run(&written, &[3]).0, "3\n");
    assert_eq!(run(&write(&parse(&written), Notation::Bril), &[3]).0, "3\n");
}
