//! The IN and OUT sets that `tac-flow` was asked for, as rows above and below the code of a block.

use tac_blocks::{Block, Cfg};
use tac_flow::Effects;
use tac_flow::tables::{Analysis, Budget, Table, Tables, write_set};
use tac_ir::{Fault, Header, Proc};

use crate::label::Label;

/// The most characters in a line of a set.
const WIDTH: usize = 36;

pub(crate) struct Sets(Vec<(Analysis, Table)>);

impl Sets {
    pub(crate) fn new<'a>(
        header: &Header,
        effects: impl FnOnce() -> &'a Effects,
        proc: &Proc,
        cfg: &Cfg,
        budget: &Budget,
    ) -> Result<Self, Fault> {
        let asked: Vec<_> = Analysis::ALL
            .iter()
            .filter(|analysis| proc.annotations.has(analysis.key()))
            .collect();
        if asked.is_empty() {
            return Ok(Self(Vec::new()));
        }
        let tables = Tables::new(header, effects(), proc, cfg, budget)?;
        let solve = |&analysis| {
            let table = tables.solve(analysis, false)?;
            budget.show(
                cfg.blocks()
                    .flat_map(|block| table.in_and_out(block))
                    .map(|set| set.iter().len())
                    .sum(),
            )?;
            Ok((analysis, table))
        };
        asked
            .into_iter()
            .map(solve)
            .collect::<Result<_, _>>()
            .map(Self)
    }

    /// Whether the sets hold statement numbers, which the code then has to show.
    pub(crate) fn name_statements(&self) -> bool {
        self.0
            .iter()
            .any(|(analysis, _)| *analysis == Analysis::Reaching)
    }

    /// The row for a block's IN sets, and the one for its OUT sets.
    pub(crate) fn rows(&self, block: Block) -> [Label; 2] {
        if self.0.is_empty() {
            return Default::default();
        }
        let longest = self
            .0
            .iter()
            .map(|(analysis, _)| analysis.key().len())
            .max()
            .unwrap_or(0);
        [(0, "IN", "b"), (1, "OUT", "t")].map(|(end, name, side)| {
            let lines = self.0.iter().flat_map(|(analysis, table)| {
                let set = write_set(table.in_and_out(block)[end].iter(), WIDTH);
                let heading = format!("{:longest$} {name:3} ", analysis.key());
                let indent = "\u{a0}".repeat(heading.len());
                let starts = [heading].into_iter().chain(std::iter::repeat(indent));
                starts.zip(set.lines()).map(|(start, line)| Label::text(start + line).line()).collect::<Vec<_>>()
            });
            let cell = format!(
                r##"td align="left" balign="left" bgcolor="#f3f8f1" border="1" sides="{side}" color="#b9c4b5""##
            );
            lines.collect::<Label>().within(r##"font point-size="10" color="#1d5426""##).within(cell).within("tr")
        })
    }
}
