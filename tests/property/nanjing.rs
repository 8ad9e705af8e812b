//! The Nanjing IR as the course's simulators take it: with the rules of both on names and lines, and with 32 bits.

use std::collections::{HashMap, HashSet};

use fastrand::Rng;
use tac_generator::Flavour;

use crate::pipeline;
use crate::programs::seeds;

const DEFAULT_PROGRAMS: u64 = 200;
const STEPS: usize = 5_000;
const KEYWORDS: &str = "FUNCTION LABEL GOTO IF DEC PARAM ARG CALL READ WRITE RETURN";
/// Numbers whose sums and products soon leave 32 bits.
const EDGES: [i32; 10] = [
    i32::MAX,
    i32::MAX - 1,
    i32::MAX - 5,
    i32::MIN,
    i32::MIN + 2,
    1 << 30,
    -1 << 30,
    65536,
    46341,
    3,
];

struct Simulator<'a> {
    lines: Vec<Vec<&'a str>>,
    /// Where each label and function is.
    places: HashMap<&'a str, usize>,
}

#[derive(Default)]
struct Memory<'a> {
    cells: HashMap<i32, i32>,
    /// For each running function, the addresses of its variables.
    frames: Vec<HashMap<&'a str, i32>>,
    last_address: i32,
}

impl<'a> Memory<'a> {
    /// Variables lie far apart, since a random program may stray beyond one.
    fn address(&mut self, name: &'a str) -> i32 {
        *self
            .frames
            .last_mut()
            .unwrap()
            .entry(name)
            .or_insert_with(|| {
                self.last_address = self.last_address.wrapping_add(40_028);
                self.last_address
            })
    }

    fn place(&mut self, term: &'a str) -> i32 {
        match term.strip_prefix('*') {
            Some(pointer) => self.get(pointer),
            None => self.address(term),
        }
    }

    fn get(&mut self, term: &'a str) -> i32 {
        match term.split_at(1) {
            ("#", number) => number.parse().unwrap(),
            ("&", name) => self.address(name),
            _ => {
                let place = self.place(term);
                self.cells.get(&place).copied().unwrap_or(0)
            }
        }
    }

    fn set(&mut self, term: &'a str, value: i32) {
        let place = self.place(term);
        self.cells.insert(place, value);
    }
}

impl<'a> Simulator<'a> {
    /// Panics on what either simulator would refuse or mistake.
    fn load(text: &'a str) -> Self {
        let lines: Vec<Vec<_>> = text
            .lines()
            .filter(|line| !line.is_empty())
            .map(|line| line.split(' ').collect())
            .collect();
        let is_name = |name: &str| {
            name.starts_with(|c: char| c.is_ascii_alphabetic())
                && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
                && !KEYWORDS.split(' ').any(|keyword| keyword == name)
        };
        let mut places = HashMap::new();
        // The function that each variable belongs to.
        let mut owners = HashMap::new();
        let mut function = "";
        for (at, line) in lines.iter().enumerate() {
            let is_plain = |name: &str| !name.starts_with(['*', '&', '#']);
            let terms = match line[..] {
                [keyword @ ("FUNCTION" | "LABEL"), name, ":"] => {
                    assert!(
                        is_name(name) && places.insert(name, at).is_none(),
                        "{line:?} in\n{text}"
                    );
                    if keyword == "FUNCTION" {
                        assert_ne!(function, "main", "main is not last in\n{text}");
                        function = name;
                    }
                    vec![]
                }
                ["GOTO", _] => vec![],
                ["IF", left, _, right, "GOTO", _] => vec![left, right],
                ["DEC", name, size] if size.parse::<u32>().unwrap() % 4 == 0 => vec![name],
                ["ARG" | "WRITE" | "RETURN", term] => vec![term],
                ["READ" | "PARAM", name] | [name, ":=", "CALL", _] if is_plain(name) => vec![name],
                [dest, ":=", source] => vec![dest, source],
                [dest, ":=", left, _, right] if is_plain(dest) => vec![dest, left, right],
                _ => panic!("{line:?} in\n{text}"),
            };
            for term in terms {
                let name = term.strip_prefix(['*', '&']).unwrap_or(term);
                let is_fine = match term.strip_prefix('#') {
                    Some(number) => number.parse::<i32>().is_ok(),
                    None => is_name(name) && *owners.entry(name).or_insert(function) == function,
                };
                assert!(is_fine, "`{term}` in\n{text}");
            }
        }
        Self { lines, places }
    }

    /// What it writes, and whether it came to its end.
    fn run(&self, input: &[i32], steps: usize) -> (Vec<i32>, bool) {
        let mut memory = Memory::default();
        let mut input = input.iter().cycle();
        let mut output = Vec::new();
        let mut arguments = Vec::new();
        let mut calls = Vec::new();
        let mut at = self.places["main"];
        memory.frames.push(HashMap::new());
        for _ in 0..steps {
            at += 1;
            match self.lines[at][..] {
                ["LABEL" | "DEC", ..] => {}
                ["GOTO", label] => at = self.places[label],
                ["IF", left, relation, right, _, label] => {
                    let order = memory.get(left).cmp(&memory.get(right));
                    let holds = match relation {
                        "<" => order.is_lt(),
                        "<=" => order.is_le(),
                        ">" => order.is_gt(),
                        ">=" => order.is_ge(),
                        "==" => order.is_eq(),
                        _ => order.is_ne(),
                    };
                    if holds {
                        at = self.places[label];
                    }
                }
                ["ARG", term] => arguments.push(memory.get(term)),
                ["PARAM", name] => memory.set(name, arguments.pop().unwrap()),
                ["READ", name] => memory.set(name, *input.next().unwrap()),
                ["WRITE", term] => output.push(memory.get(term)),
                ["RETURN", term] => {
                    let Some((call, dest)) = calls.pop() else {
                        return (output, true);
                    };
                    let value = memory.get(term);
                    memory.frames.pop();
                    memory.set(dest, value);
                    at = call;
                }
                [dest, _, "CALL", function] => {
                    calls.push((at, dest));
                    memory.frames.push(HashMap::new());
                    at = self.places[function];
                }
                [dest, _, source] => {
                    let value = memory.get(source);
                    memory.set(dest, value);
                }
                [dest, _, left, operator, right] => {
                    let left = memory.get(left);
                    let right = memory.get(right);
                    let value = match operator {
                        "+" => left.wrapping_add(right),
                        "-" => left.wrapping_sub(right),
                        "*" => left.wrapping_mul(right),
                        _ if right == 0 => break,
                        _ => left.wrapping_div(right),
                    };
                    memory.set(dest, value);
                }
                ref line => panic!("{line:?}"),
            }
        }
        (output, false)
    }
}

/// The Nanjing IR that the tools make of a listing.
fn written(listing: &str, optimizer: &str) -> String {
    let pipeline = format!("tac-parse | {optimizer} | tac-print --to nju");
    pipeline::run(&pipeline, listing).unwrap_or_else(|error| panic!("{listing}{error}"))
}

/// Checks that no optimizer changes what a listing writes, and gives how many runs it could compare.
fn compare(listing: &str, optimizers: &[String], inputs: &[Vec<i32>], what: &str) -> usize {
    let original = written(listing, "tac-opt -O0");
    let simulator = Simulator::load(&original);
    let runs = inputs
        .iter()
        .map(|input| (input, simulator.run(input, STEPS)));
    let runs: Vec<_> = runs.filter(|(_, (_, ends))| *ends).collect();
    if runs.is_empty() {
        return 0;
    }
    for optimizer in optimizers {
        let optimized = written(listing, optimizer);
        let simulator = Simulator::load(&optimized);
        for (input, expected) in &runs {
            let found = simulator.run(input, 10 * STEPS);
            assert!(
                found == *expected,
                "{what} {optimizer} on {input:?}: {expected:?} became {found:?}\n{original}\n{optimized}"
            );
        }
    }
    runs.len()
}

#[test]
fn random_programs_keep_their_meaning_in_32_bits() {
    let seeds = seeds("PROGRAMS", DEFAULT_PROGRAMS);
    let count = seeds.end - seeds.start;
    let optimizers = [
        "tac-opt -O1",
        "tac-opt -O2",
        "tac-opt -O3 | tac-peep",
        "tac-opt -Os",
    ]
    .map(String::from);
    let mut compared = 0;
    for seed in seeds {
        let rng = &mut Rng::with_seed(seed);
        let mut listing = String::new();
        for line in tac_generator::listing(Flavour::Nju, seed).lines() {
            for word in line.split_whitespace() {
                let is_wide = word
                    .strip_prefix('#')
                    .is_some_and(|number| number.parse::<i32>().is_err());
                let word = if is_wide {
                    format!("#{}", EDGES[rng.usize(..EDGES.len())])
                } else {
                    word.into()
                };
                listing += &format!("{word} ");
            }
            listing += "\n";
        }
        let mut number = || {
            if rng.u8(..4) == 0 {
                EDGES[rng.usize(..EDGES.len())]
            } else {
                rng.i32(-3..9)
            }
        };
        let inputs: Vec<_> = (0..4).map(|_| (0..8).map(|_| number()).collect()).collect();
        compared += compare(
            &listing,
            &optimizers,
            &inputs,
            &format!("SEED={seed} PROGRAMS=1"),
        );
    }
    assert!(
        count < DEFAULT_PROGRAMS || compared as u64 > count,
        "only {compared} runs could be compared"
    );
}

#[test]
fn nothing_is_decided_by_a_value_beyond_32_bits() {
    let bodies = [
        "a := #65536 * #65536; a := a / #2; WRITE a",
        "a := #2147483647; a := a + #1; IF a > #0 GOTO l; WRITE #1; LABEL l :",
        "a := x / #65536; a := a / #65537; WRITE a",
        "a := x * #65536; a := a * #65536; b := a + #1; c := x / b; WRITE c",
        "a := x + #2147483647; a := a + #2147483647; a := a + #2; IF a == x GOTO l; WRITE a; LABEL l :",
        "IF x < #0 GOTO l; IF x > #9 GOTO l; a := x + #2147483647; IF a > #0 GOTO l; WRITE #1; LABEL l :",
        "IF x > #5 GOTO l; IF x < #-2147483648 GOTO l; a := x - #1; IF a < #5 GOTO l; WRITE #1; LABEL l :",
        "DEC v 8; p := &v; *p := #1; a := #65536 * #65536; q := p + a; *q := x; WRITE *p",
        "i := #2147483645; LABEL l :; WRITE i; i := i + #1; IF i < #0 GOTO e; IF i <= #2147483647 GOTO l; LABEL e :",
        "i := #0; LABEL l :; a := i * #1073741824; WRITE a; i := i + #1; IF i < #100 GOTO l",
        "i := x - #2; LABEL l :; IF i >= x GOTO e; WRITE i; i := i + #1; GOTO l; LABEL e :",
        "i := #2147483646; LABEL l :; IF i >= x GOTO e; WRITE i; i := i + #1; GOTO l; LABEL e :",
        "i := x; LABEL l :; IF i >= #-2147483647 GOTO e; WRITE i; i := i + #1; GOTO l; LABEL e :",
    ];
    let inputs: Vec<_> = EDGES.iter().map(|&edge| vec![edge]).collect();
    for body in bodies {
        let listing = format!(
            "FUNCTION main :\nREAD x\n{}\nRETURN #0\n",
            body.replace("; ", "\n")
        );
        assert!(
            compare(&listing, &pipeline::optimizers(), &inputs, body) > 0,
            "{body}"
        );
    }
    let first = written(
        "FUNCTION main :\na := #65536 * #65536\na := a / #2\nWRITE a\n",
        "tac-opt -O2",
    );
    assert_eq!(Simulator::load(&first).run(&[0], STEPS), (vec![0], true));
}

#[test]
fn a_translated_listing_suits_the_simulators() {
    let listing = "proc main() {\nread _n\nIF = f(_n)\nprint IF\nprint 4294967298\n}\n\
        proc f(_n) {\nif _n < 1 goto L\nCALL = READ_(_n)\nreturn CALL\nL: return 0\n}\n\
        proc READ_($n) {\nif $n > 0 goto L\nL: return $n + 1\n}\n";
    let text = written(listing, "tac-opt -O0");
    assert_eq!(Simulator::load(&text).run(&[4], STEPS), (vec![5, 2], true));
    let mut defined = HashSet::new();
    for line in Simulator::load(&text).lines {
        match line[..] {
            ["FUNCTION", name, _] => {
                defined.insert(name);
            }
            [.., "CALL", name] => assert!(defined.contains(name), "{text}"),
            _ => {}
        }
    }
    let clashing = "FUNCTION f :\nLABEL main :\nLABEL f :\nRETURN #1\nFUNCTION main :\nDEC v 6\np := &v\n\
        *p := CALL f\n*p := *p + #1\nWRITE v\nREAD *p\nWRITE v\n";
    assert_eq!(
        Simulator::load(&written(clashing, "tac-opt -O0")).run(&[7], STEPS),
        (vec![2, 7], true)
    );
}
