//! What would let a pass change a program that it has left as it was.
//!
//! Nothing here knows why a pass held back. The remedies are tried on a copy of the program, alone and then together,
//! and only those after which the pass really changes something are named.

use tac_ir::Program;

use super::Command;
use super::remedies::{self, Remedy};

/// How many statements all the trials for one pass may copy.
const BUDGET: usize = 200_000;

/// The most ways that are named.
const SHOWN: usize = 3;

/// Passes that a user may have meant: the first leaves to the second what a textbook files under one heading.
const RELATIVES: &[(Command, Command)] = &[
    (Command::opt("unreachable"), Command::peep("unreachable")),
    (Command::opt("jumps"), Command::peep("jumps")),
    (Command::opt("algebra"), Command::opt("fold")),
    (Command::opt("const-prop"), Command::opt("fold")),
    (Command::opt("strength"), Command::opt("iv-strength")),
    (Command::opt("copy-prop"), Command::opt("coalesce")),
    (Command::opt("cse"), Command::opt("load-elim")),
    (Command::opt("cse"), Command::opt("pre")),
    (Command::opt("dce"), Command::opt("unreachable")),
    (Command::opt("dce"), Command::opt("load-elim")),
    (Command::opt("dce"), Command::peep("load-store")),
    (Command::opt("licm"), Command::opt("promote")),
    (Command::opt("iv-elim"), Command::opt("iv-strength")),
    (Command::opt("promote"), Command::opt("licm")),
    (Command::peep("load-store"), Command::opt("load-elim")),
    (Command::peep("unreachable"), Command::opt("unreachable")),
    (Command::peep("unreachable"), Command::opt("conditions")),
    (Command::peep("algebra"), Command::opt("algebra")),
    (Command::peep("algebra"), Command::opt("fold")),
    (Command::peep("strength"), Command::opt("iv-strength")),
];

/// A sentence on a command of one pass, which has changed nothing in this program.
pub(crate) fn advise(command: Command, program: &Program) -> String {
    let size: usize = program.procs.iter().map(|proc| proc.code.len() + 10).sum();
    let mut trials = Trials {
        program,
        left: BUDGET / size.max(1),
    };
    let relative = trials.relative(command);
    let ways = trials.ways(command);

    let mut sentence = String::from("found nothing to change");
    if !ways.is_empty() {
        let ways: Vec<_> = ways
            .iter()
            .map(|way| remedies::describe(way, command.tool, program))
            .collect();
        sentence += &format!(", but would with {}", ways.join(", or with "));
    }
    if let Some(relative) = relative {
        sentence += &format!(
            "; {} finds something as it is",
            relative.written_for(command.tool)
        );
    }
    sentence
}

struct Trials<'a> {
    program: &'a Program,
    /// How many more the budget allows.
    left: usize,
}

impl Trials<'_> {
    /// A related pass that changes the program.
    fn relative(&mut self, command: Command) -> Option<Command<'static>> {
        for &(idle, relative) in RELATIVES {
            if (idle.tool, idle.passes) == (command.tool, command.passes)
                && self.fires(relative, &[])
            {
                return Some(relative);
            }
        }
        None
    }

    /// The smallest sets of remedies under which the command changes the program.
    fn ways(&mut self, command: Command) -> Vec<Vec<Remedy>> {
        let candidates = remedies::candidates(command, self.program);
        let mut ways: Vec<Vec<Remedy>> = Vec::new();
        // The sets of the last size that failed, each with the place of the first candidate that may join it.
        let mut failed = vec![(Vec::new(), 0)];
        for size in 1..=3 {
            // Three remedies at once are far-fetched, unless nothing less will do.
            if size == 3 && !ways.is_empty() {
                break;
            }
            for (smaller, next) in std::mem::take(&mut failed) {
                for (place, candidate) in candidates.iter().enumerate().skip(next) {
                    if ways.len() == SHOWN || self.left == 0 {
                        return ways;
                    }
                    let set = [&smaller[..], std::slice::from_ref(candidate)].concat();
                    if ways.iter().any(|way| repeats(&set, way)) {
                        continue;
                    }
                    if self.fires(command, &set) {
                        ways.push(set);
                    } else if !matches!(candidate, Remedy::First(_)) {
                        // Earlier passes are the last candidates, so a set has at most one.
                        failed.push((set, place + 1));
                    }
                }
            }
        }
        ways
    }

    fn fires(&mut self, mut command: Command, remedies: &[Remedy]) -> bool {
        if self.left == 0 {
            return false;
        }
        self.left -= 1;
        let mut copy = self.program.clone();
        remedies
            .iter()
            .all(|remedy| remedy.apply(&mut command, &mut copy))
            && command.changes(&mut copy)
    }
}

/// Whether a set has every kind of remedy that a known way has, and so would tell the user little more.
fn repeats(set: &[Remedy], way: &[Remedy]) -> bool {
    let kind = std::mem::discriminant::<Remedy>;
    way.iter()
        .all(|known| set.iter().any(|remedy| kind(remedy) == kind(known)))
}
