//! The IN and OUT sets that `tac-flow` was asked for, as rows above and below the code of a block.

use tac_blocks::{Block, Cfg};
use tac_flow::Effects;
use tac_flow::tables::{Analysis, Budget, Table, Tables, write_set};
use tac_ir::{Fault, Header, Proc};

use crate::label::Label;

/// The most characters in a line of a set.
const WIDTH: usize = 36;

/// An end of a block.
#[derive(Clone, Copy)]
pub(crate) enum End {
    In,
    Out,
}

#[derive(Default)]
pub(crate) struct Sets {
    tables: Vec<(Analysis, Table)>,
}

impl Sets {
    /// Solves the analyses that a procedure carries. `effects` is called only if it carries any.
    pub(crate) fn new<'a>(
        header: &Header,
        effects: impl FnOnce() -> &'a Effects,
        proc: &Proc,
        cfg: &Cfg,
        budget: &Budget,
    ) -> Result<Self, Fault> {
        let mut sets = Self::default();
        let mut asked = Analysis::ALL.to_vec();
        asked.retain(|analysis| proc.annotations.has(analysis.key()));
        if asked.is_empty() {
            return Ok(sets);
        }
        let tables = Tables::new(header, effects(), proc, cfg, budget)?;
        for analysis in asked {
            let table = tables.solve(analysis, false)?;
            let shown = cfg.blocks().flat_map(|block| table.in_and_out(block));
            budget.show(shown.map(|set| set.iter().len()).sum())?;
            sets.tables.push((analysis, table));
        }
        Ok(sets)
    }

    /// Whether the sets hold statement numbers, which the code then has to show.
    pub(crate) fn hold_statement_numbers(&self) -> bool {
        self.tables
            .iter()
            .any(|(analysis, _)| *analysis == Analysis::Reaching)
    }

    /// The row for the sets at one end of a block. It is empty if there are none.
    pub(crate) fn row(&self, block: Block, end: End) -> Label {
        let key_lengths = self.tables.iter().map(|(analysis, _)| analysis.key().len());
        let Some(key_width) = key_lengths.max() else {
            return Label::default();
        };
        // A border parts the row from the code: at its bottom, or at its top.
        let (name, border_side) = match end {
            End::In => ("IN", "b"),
            End::Out => ("OUT", "t"),
        };
        let mut lines = Label::default();
        for (analysis, table) in &self.tables {
            let [at_start, at_end] = table.in_and_out(block);
            let facts = match end {
                End::In => at_start,
                End::Out => at_end,
            };
            let heading = format!("{:key_width$} {name:3} ", analysis.key());
            // SVG drops ordinary spaces at the start of a text.
            let indent = "\u{a0}".repeat(heading.len());
            for (index, line) in write_set(facts.iter(), WIDTH).lines().enumerate() {
                let start = if index == 0 { &heading } else { &indent };
                lines = lines.then(Label::text(format_args!("{start}{line}")).line());
            }
        }
        let cell = format!(
            r##"td align="left" balign="left" bgcolor="#f3f8f1" border="1" sides="{border_side}" color="#b9c4b5""##
        );
        lines
            .within(r##"font point-size="10" color="#1d5426""##)
            .within(cell)
            .within("tr")
    }
}
