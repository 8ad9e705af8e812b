//! The flow graph, with the code in its blocks. After `tac-dom` it also marks loops, back edges and unreachable blocks.

use tac_blocks::{Block, Cfg, Lists};
use tac_dom::{Dominators, Loops};
use tac_ir::{EntityRef, Header, Proc, Show};

use crate::canvas::{BACK, Canvas, FAINT, GREYED, INK, MONO, ROUND, SANS, Style, TERMINAL, TINT};
use crate::label::{Label, attribute};
use crate::sets::Sets;

/// The shade of a loop at each depth. Deeper loops get no box of their own.
const SHADES: [&str; 6] = [
    "#fdf3dc", "#f8e3b5", "#f1d18f", "#e8bd6c", "#dda94f", "#cf9538",
];
const LOOP: Style = &[
    ("style", "rounded,filled"),
    ("color", "#b08a3e"),
    ("margin", "10"),
    ("fontsize", "10"),
];

struct FlowGraph<'a> {
    proc: &'a Proc,
    show: Show<'a>,
    cfg: &'a Cfg,
    sets: &'a Sets,
    dominators: Dominators,
    /// The loops, if `tac-dom` was asked for them.
    loops: Option<Loops>,
    /// The labels that jumps name, by the block that they stand before.
    labels: Lists<Block, tac_ir::Label>,
    shows_numbers: bool,
}

pub(crate) fn draw(canvas: &mut Canvas, header: &Header, proc: &Proc, cfg: &Cfg, sets: &Sets) {
    let dominators = Dominators::new(cfg, cfg.entry());
    let loops = proc
        .annotations
        .has("loops")
        .then(|| Loops::new(cfg, &dominators));
    let (named, placed) = (proc.named_labels(), proc.labels.in_order());
    let labels = placed
        .iter()
        .filter(|(_, label)| named[label.index()])
        .map(|&(at, label)| (cfg.block_of(at), label));
    let labels = Lists::new(cfg.size(), labels);
    let shows_numbers =
        proc.code.iter().any(|stmt| stmt.number.is_some()) || sets.name_statements();
    let graph = FlowGraph {
        proc,
        show: Show::new(header, proc),
        cfg,
        sets,
        dominators,
        loops,
        labels,
        shows_numbers,
    };

    for end in [graph.cfg.entry(), graph.cfg.exit()] {
        let name = graph.cfg.name(end);
        canvas.node(
            graph.key(end),
            Label::text(&name),
            &[TERMINAL, &[("tac_block", &name)]],
        );
    }
    canvas.nodes(&[if proc.graph.is_some() {
        ROUND
    } else {
        &[("shape", "plain"), ("fontname", MONO)]
    }]);
    graph.draw_blocks(canvas);
    graph.draw_edges(canvas);
}

/// A node's key: its usual name, which a bare graph cannot change.
pub(crate) fn key(cfg: &Cfg, node: Block) -> String {
    let is_end = node == cfg.entry() || node == cfg.exit();
    if is_end {
        cfg.name(node).into()
    } else {
        format!("B{}", node.index())
    }
}

impl FlowGraph<'_> {
    fn key(&self, node: Block) -> String {
        key(self.cfg, node)
    }

    fn is_greyed(&self, node: Block) -> bool {
        self.loops.is_some() && !self.dominators.is_reachable(node)
    }

    fn draw_blocks(&self, canvas: &mut Canvas) {
        let nesting = |block| self.loops.as_ref().map_or(0, |loops| loops.nesting(block));
        self.cfg
            .blocks()
            .filter(|&block| nesting(block) == 0)
            .for_each(|block| self.draw_block(canvas, block));
        let Some(loops) = &self.loops else { return };
        // Each loop comes straight before those inside it, so its depth says which clusters are complete.
        let mut open = 0;
        for l in loops
            .iter()
            .filter(|&l| loops.depth(l) as usize <= SHADES.len())
        {
            let depth = loops.depth(l) as usize;
            (depth..=open).for_each(|_| canvas.close());
            open = depth;
            canvas.open(format_args!("loop{}", l.index()));
            let title = Label::text(format_args!("loop {}", self.cfg.name(loops.header(l))));
            canvas.graph(
                Some(title.within("i")),
                &[LOOP, &[("fillcolor", SHADES[depth - 1])]],
            );
            let own = loops
                .blocks(l)
                .iter()
                .filter(|&&block| depth == SHADES.len() || nesting(block) == depth as u32);
            own.for_each(|&block| self.draw_block(canvas, block));
        }
        (0..open).for_each(|_| canvas.close());
    }

    fn draw_block(&self, canvas: &mut Canvas, block: Block) {
        let greyed = self.is_greyed(block);
        let label = if self.proc.graph.is_some() {
            Label::text(self.cfg.name(block))
        } else {
            self.table(block)
        };
        let name = attribute(&self.cfg.name(block));
        canvas.node(
            self.key(block),
            label,
            &[if greyed { GREYED } else { &[] }, &[("tac_block", &name)]],
        );
    }

    /// A block's name and labels, above its statements.
    fn table(&self, block: Block) -> Label {
        let greyed = self.is_greyed(block);
        let (ink, tint) = if greyed {
            (FAINT, "#f4f4f4")
        } else {
            (INK, TINT)
        };
        // A numbered listing jumps to numbers, and the labels that stand for them are not the user's.
        let labels = self.labels[block]
            .iter()
            .map(|&label| self.show.target(label).to_string());
        let mut notes: Vec<_> = labels
            .filter(|name| !name.starts_with('('))
            .map(|name| name + ":")
            .collect();
        notes.extend(greyed.then(|| "unreachable".into()));
        let name = Label::text(self.cfg.name(block))
            .bold()
            .within(format_args!(r#"font face="{SANS}""#));
        let notes = Label::text(
            notes
                .iter()
                .map(|note| format!("  {note}"))
                .collect::<String>(),
        );
        let title = name
            .then(notes)
            .within(format_args!(r#"td align="left" bgcolor="{tint}""#));
        let frame = format!(
            r#"table cellborder="0" cellspacing="0" cellpadding="4" color="{ink}" bgcolor="white""#
        );
        let [above, below] = self.sets.rows(block);
        title
            .within("tr")
            .then(above)
            .then(self.code(block).within("tr"))
            .then(below)
            .within(frame)
    }

    fn code(&self, block: Block) -> Label {
        let numbers = self.cfg.range(block).map(|at| self.proc.number(at));
        let width = numbers.max().unwrap_or(0).to_string().len();
        let line = |at| {
            let text = Label::text(self.show.stmt(&self.proc.code[at])).line();
            if !self.shows_numbers {
                return text;
            }
            // SVG drops an ordinary space at either end of a text.
            let number = Label::text(format_args!("{:\u{a0}>width$}\u{a0}", self.proc.number(at)));
            number.within(r##"font color="#6b7480""##).then(text)
        };
        self.cfg
            .range(block)
            .map(line)
            .collect::<Label>()
            .within(r#"td align="left" balign="left""#)
    }

    fn draw_edges(&self, canvas: &mut Canvas) {
        let stretched = self.edge_to_stretch();
        for (from, to) in self.cfg.edges() {
            let is_back = self.loops.is_some() && self.dominators.dominates(to, from);
            let look: Style = match (is_back, self.is_greyed(from)) {
                (true, _) => BACK,
                (_, true) => GREYED,
                _ => &[],
            };
            // Blocks that follow one another in the listing should stand in one column.
            let weight: Style = if to.index() == from.index() + 1 {
                &[("weight", "4")]
            } else {
                &[]
            };
            let length = stretched.filter(|&(last, _)| (from, to) == (last, self.cfg.exit()));
            let length = length.map(|(_, rows)| rows.to_string());
            let length = length.as_deref().map(|rows| ("minlen", rows));
            canvas.edge(
                self.key(from),
                self.key(to),
                self.verdict(from, to),
                &[look, weight, length.as_slice()],
            );
        }
    }

    /// What the condition of a branch is when control takes this edge.
    fn verdict(&self, from: Block, to: Block) -> Option<Label> {
        let (taken, otherwise) = self.cfg.ways(self.proc, from)?;
        let negated = self.proc.code[self.cfg.range(from).end - 1].test.negated;
        Some(Label::text(
            match (taken == otherwise, (to == taken) != negated) {
                (true, _) => " true or false ",
                (_, true) => " true ",
                (_, false) => " false ",
            },
        ))
    }

    /// The block whose edge to EXIT has to span several rows, and how many, for EXIT to stand below every block.
    fn edge_to_stretch(&self) -> Option<(Block, usize)> {
        let (cfg, dominators) = (self.cfg, &self.dominators);
        let mut row = vec![0; cfg.size()];
        for &node in dominators.reverse_postorder() {
            for &succ in cfg
                .succs(node)
                .iter()
                .filter(|&&succ| dominators.rank(succ) > dominators.rank(node))
            {
                row[succ.index()] = row[succ.index()].max(row[node.index()] + 1);
            }
        }
        let lowest = cfg.blocks().map(|block| row[block.index()]).max()?;
        let last = *cfg
            .preds(cfg.exit())
            .iter()
            .max_by_key(|pred| row[pred.index()])?;
        (row[last.index()] < lowest).then(|| (last, lowest - row[last.index()] + 1))
    }
}
