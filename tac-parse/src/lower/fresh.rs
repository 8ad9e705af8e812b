//! Names for the temporaries and labels that lowering adds, which continue the listing's own numbering.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;
use smol_str::format_smolstr;
use tac_ir::{Name, is_temporary};

use crate::syntax::{Exprs, Item, Node, Target, What};

/// A run of names such as `t8`, `t9`, `t10`.
#[derive(Clone, Copy)]
pub(super) struct Series<'a> {
    stem: &'a str,
    last: u64,
}

impl<'a> Series<'a> {
    /// Continues from the highest of these names, or else starts at 1 with the given stem.
    pub(super) fn after(names: impl Iterator<Item = &'a str>, stem: &'a str) -> Self {
        let numbered = names.filter_map(|name| {
            let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
            Some((
                name[stem.len()..]
                    .parse::<u64>()
                    .ok()
                    .filter(|&number| number < 1 << 62)?,
                stem,
            ))
        });
        let (last, stem) = numbered.max().unwrap_or((0, stem));
        Self { stem, last }
    }

    pub(super) fn next(&mut self) -> Name {
        self.last += 1;
        format_smolstr!("{}{}", self.stem, self.last)
    }
}

/// What a listing does with its names. Plain three-address code needs none of this, so it is found out on demand.
pub(super) struct Names<'a> {
    items: &'a [Item<'a>],
    exprs: &'a Exprs<'a>,
    temporaries: OnceCell<Series<'a>>,
    definitions: OnceCell<FxHashMap<&'a str, u32>>,
}

impl<'a> Names<'a> {
    pub(super) fn new(items: &'a [Item<'a>], exprs: &'a Exprs<'a>) -> Self {
        Self {
            items,
            exprs,
            temporaries: OnceCell::new(),
            definitions: OnceCell::new(),
        }
    }

    /// Temporaries that no procedure has.
    pub(super) fn temporaries(&self) -> Series<'a> {
        *self.temporaries.get_or_init(|| {
            let used = self.exprs.nodes().iter().filter_map(|node| node.name());
            Series::after(
                used.chain(self.declared())
                    .filter(|name| is_temporary(name)),
                "t",
            )
        })
    }

    /// Whether the listing assigns this name in one place, and declares it nowhere.
    pub(super) fn is_defined_once(&self, name: &str) -> bool {
        let definitions = self.definitions.get_or_init(|| {
            let assigned = self.items.iter().filter_map(|item| match item.what {
                What::Assign { place, .. } | What::Update { place, .. } => self.exprs[place].name(),
                _ => None,
            });
            let stepped = self.exprs.nodes().iter().filter_map(|node| match *node {
                Node::Step { name, .. } | Node::Address(name) => self.exprs[name].name(),
                _ => None,
            });
            let mut counts = FxHashMap::default();
            assigned
                .chain(stepped)
                .chain(self.declared())
                .for_each(|name| *counts.entry(name).or_default() += 1);
            counts
        });
        definitions.get(name) == Some(&1)
    }

    /// A name like this one that the listing does not have.
    pub(super) fn variant(&self, name: &str) -> Name {
        let longest = self
            .exprs
            .nodes()
            .iter()
            .filter_map(|node| node.name()?.strip_prefix(name))
            .map(|rest| rest.bytes().take_while(|&byte| byte == b'_').count());
        format_smolstr!("{name}{}", "_".repeat(longest.max().unwrap_or(0) + 1))
    }

    fn declared(&self) -> impl Iterator<Item = &'a str> {
        self.items.iter().flat_map(|item| {
            let (one, several) = match &item.what {
                What::Declare(declaration) => (Some(declaration.name), &[][..]),
                What::Formal { name, .. } => (Some(*name), &[][..]),
                What::Header(header) => (None, header.formals.as_deref().unwrap_or_default()),
                _ => (None, &[][..]),
            };
            one.into_iter()
                .chain(several.iter().map(|formal| formal.name))
        })
    }
}

/// Labels that are none of these.
pub(super) fn labels<'a>(targets: impl Iterator<Item = Target<'a>>) -> Series<'a> {
    let (mut highest_number, mut names) = (0, Vec::new());
    for target in targets {
        match target {
            Target::Name(name) if name.trim_end_matches(|c: char| c.is_ascii_digit()) == "L" => {
                names.push(name)
            }
            Target::Number(number) => highest_number = highest_number.max(number.into()),
            _ => {}
        }
    }
    let series = Series::after(names.into_iter(), "L");
    Series {
        last: series.last.max(highest_number),
        ..series
    }
}
