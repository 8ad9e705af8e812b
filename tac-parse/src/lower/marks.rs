//! What a name by itself is, which only the rest of the listing can tell: a label, a procedure's header, the name of
//! a block, or a statement such as `S1`.

use rustc_hash::FxHashSet;

use super::procedures::is_main;
use crate::syntax::{Bracket, Exprs, Header, Item, Node, Target, What};

/// Whether the statements are numbered. Numbers on only a few of them are labels, as in Fortran.
pub(super) fn is_numbered(items: &[Item]) -> bool {
    let (mut numbered, mut plain, mut last_line) = (0, 0, 0);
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

pub(super) fn resolve<'a>(items: &mut Vec<Item<'a>>, exprs: &Exprs<'a>) {
    let (mut jumped, mut labelled, mut positions) =
        (FxHashSet::default(), FxHashSet::default(), Vec::new());
    let mut has_numbers = false;
    for item in items.iter() {
        for target in item.targets() {
            match target {
                Target::Name(name) => _ = jumped.insert(name),
                Target::Number(number) | Target::Made(number) => positions.push(number),
            }
        }
        match item.what {
            What::Label(Target::Name(name)) => _ = labelled.insert(name),
            What::Number(_) | What::Label(Target::Number(_)) => has_numbers = true,
            _ => {}
        }
    }
    let called: FxHashSet<_> = exprs.nodes().iter().filter_map(Node::callee).collect();
    let mut added = Vec::new();
    for at in 0..items.len() {
        let (name, is_target) = (items[at].place, |name| {
            jumped.contains(name) && !labelled.contains(name)
        });
        let label = What::Label(Target::Name(name));
        match items[at].what {
            What::Margin => items[at].what = label,
            What::Bare | What::Claim if is_target(name) => items[at].what = label,
            What::Begin(_) | What::End(_) | What::Halt if is_target(name) => {
                added.push((at, items[at].with(label)))
            }
            _ => {}
        }
        if let What::Label(Target::Name(name)) = items[at].what {
            let next = items[at + 1..]
                .iter()
                .take(2)
                .find(|next| !matches!(next.what, What::Number(_)));
            let opens = match next.map(|next| &next.what) {
                Some(What::Begin(Bracket::Proc)) => true,
                Some(What::Header(_)) => false,
                Some(What::Begin(Bracket::Word)) if !jumped.contains(name) => true,
                _ => is_main(name) || called.contains(name),
            };
            if opens {
                let header = What::Header(Box::new(Header {
                    name,
                    ..Header::default()
                }));
                let label = std::mem::replace(&mut items[at].what, header);
                let is_bracketed = matches!(
                    items.get(at + 1),
                    Some(Item {
                        what: What::Begin(_),
                        ..
                    })
                );
                added.extend(
                    jumped
                        .contains(name)
                        .then(|| (at + 1 + usize::from(is_bracketed), items[at].with(label))),
                );
            }
        }
    }
    insert(items, added);
    if !has_numbers && !positions.is_empty() {
        number_lines(items, u32::from(!positions.contains(&0)));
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
        items.extend(
            std::iter::from_fn(|| added.next_if(|&(before, _)| before == at)).map(|(_, new)| new),
        );
        items.push(item);
    }
    items.extend(added.map(|(_, new)| new));
}
