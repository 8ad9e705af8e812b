//! What a name by itself is, which only the rest of the listing can tell: a label, a procedure's header, the name of
//! a block, or a statement such as `S1`.

use rustc_hash::FxHashSet;

use super::procedures::is_main;
use crate::syntax::{Bracket, Exprs, Header, Item, Node, Target, What};

/// Whether the statements are numbered. Numbers on only a few of them are labels, as in Fortran.
pub(super) fn is_numbered(items: &[Item]) -> bool {
    let mut numbered = 0;
    let mut plain = 0;
    let mut last_line = 0;
    for item in items {
        match item.what {
            What::Number(_) => numbered += 1,
            What::Dots => continue,
            _ if item.is_statement() && item.line != last_line => plain += 1,
            _ => continue,
        }
        last_line = item.line;
    }
    numbered > 4 * plain
}

/// Turns bare names into labels, and labels into headers, where the jumps and the calls ask for that.
pub(super) fn resolve<'a>(items: &mut Vec<Item<'a>>, exprs: &Exprs<'a>) {
    let uses = Uses::new(items, exprs);
    let mut added = Vec::new();
    for at in 0..items.len() {
        let item = &mut items[at];
        let label = What::Label(Target::Name(item.place));
        match item.what {
            What::Margin => item.what = label,
            What::Bare | What::Claim if uses.lacks_label(item.place) => item.what = label,
            // `goto end`, where the line `end` also closes something.
            What::Begin(_) | What::End(_) | What::Halt if uses.lacks_label(item.place) => {
                added.push((at, item.with(label)))
            }
            _ => {}
        }
        let What::Label(Target::Name(name)) = item.what else {
            continue;
        };
        if !uses.opens_procedure(name, &items[at + 1..]) {
            continue;
        }
        items[at].what = What::Header(Box::new(Header {
            name,
            ..Header::default()
        }));
        // A procedure may also jump back to its own name.
        if uses.jumped_to.contains(name) {
            let is_bracketed = items
                .get(at + 1)
                .is_some_and(|next| matches!(next.what, What::Begin(_)));
            let body = at + 1 + usize::from(is_bracketed);
            added.push((body, items[at].with(What::Label(Target::Name(name)))));
        }
    }
    insert(items, added);
    if !uses.has_numbers && !uses.positions.is_empty() {
        let first = if uses.positions.contains(&0) { 0 } else { 1 };
        number_lines(items, first);
    }
}

/// What the whole listing jumps to, labels and calls.
#[derive(Default)]
struct Uses<'a> {
    jumped_to: FxHashSet<&'a str>,
    labels: FxHashSet<&'a str>,
    called: FxHashSet<&'a str>,
    /// The targets that are numbers.
    positions: Vec<u32>,
    /// Whether any statement has a number.
    has_numbers: bool,
}

impl<'a> Uses<'a> {
    fn new(items: &[Item<'a>], exprs: &Exprs<'a>) -> Self {
        let mut uses = Self {
            called: exprs.nodes().iter().filter_map(Node::callee).collect(),
            ..Self::default()
        };
        for item in items {
            for target in item.targets() {
                match target {
                    Target::Name(name) => {
                        uses.jumped_to.insert(name);
                    }
                    Target::Number(number) | Target::Generated(number) => {
                        uses.positions.push(number)
                    }
                }
            }
            match item.mark() {
                Some(Target::Name(name)) => {
                    uses.labels.insert(name);
                }
                Some(Target::Number(_)) => uses.has_numbers = true,
                _ => {}
            }
        }
        uses
    }

    fn lacks_label(&self, name: &str) -> bool {
        self.jumped_to.contains(name) && !self.labels.contains(name)
    }

    /// Whether `name:` is the header of a procedure, given the items below it.
    fn opens_procedure(&self, name: &str, below: &[Item]) -> bool {
        let next = below
            .iter()
            .take(2)
            .find(|next| !matches!(next.what, What::Number(_)));
        match next.map(|next| &next.what) {
            Some(What::Begin(Bracket::Proc)) => true,
            Some(What::Header(_)) => false,
            Some(What::Begin(Bracket::Word)) if !self.jumped_to.contains(name) => true,
            _ => is_main(name) || self.called.contains(name),
        }
    }
}

/// Numbers the lines that hold code, for the jumps that go by position.
fn number_lines(items: &mut Vec<Item>, first: u32) {
    let starts = (0..items.len()).filter(|&at| at == 0 || items[at - 1].line != items[at].line);
    let numbers = starts
        .zip(first..)
        .map(|(at, number)| (at, items[at].with(What::Number(number))))
        .collect();
    insert(items, numbers);
}

/// Puts each added item before the one at its index.
fn insert<'a>(items: &mut Vec<Item<'a>>, mut added: Vec<(usize, Item<'a>)>) {
    if added.is_empty() {
        return;
    }
    added.sort_by_key(|&(at, _)| at);
    let mut added = added.into_iter().peekable();
    for (at, item) in std::mem::take(items).into_iter().enumerate() {
        while let Some((_, new)) = added.next_if(|&(before, _)| before == at) {
            items.push(new);
        }
        items.push(item);
    }
    items.extend(added.map(|(_, new)| new));
}
