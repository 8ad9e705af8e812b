//! The interference graph: a node for each live range, in the colour of its register.

use tac_ir::{Fault, Interference, Proc, Program};

use crate::canvas::{ACCENT, Canvas, FAINT, ROUND, Style};
use crate::label::Label;
use crate::procedures;

/// Light enough to carry black text. Each node names its register too, so the colours may repeat.
const COLOURS: [&str; 8] = [
    "#a6cee3", "#fdd49e", "#b2df8a", "#e0c3e8", "#ffff99", "#fbb4b4", "#8dd3c7", "#d9d9d9",
];
const SPILLED: Style = &[
    ("style", "dashed"),
    ("color", ACCENT),
    ("fontcolor", ACCENT),
    ("penwidth", "1.8"),
];
const MOVE: Style = &[("style", "dashed"), ("color", FAINT), ("penwidth", "1.5")];
/// Interference has no direction, so springs suit it better than ranks.
const LAYOUT: Style = &[
    ("layout", "fdp"),
    ("splines", "true"),
    ("K", "0.7"),
    ("sep", "+8"),
    ("esep", "+4"),
];

/// Draws the graphs that the colouring allocator left with the procedures.
pub(crate) fn draw(program: &Program, only: Option<usize>) -> Result<Canvas, Fault> {
    let mut canvas = procedures::draw_each(program, only, |canvas, proc| {
        let Some(graph) = Interference::of(proc) else {
            return Err(Fault::Input(why_there_is_no_graph(program, proc)));
        };
        draw_graph(canvas, &graph);
        Ok(())
    })?;
    canvas.graph(None, &[LAYOUT]);
    Ok(canvas)
}

fn why_there_is_no_graph(program: &Program, proc: &Proc) -> String {
    if program.header.registers.is_none() {
        return "the registers of this machine code cannot be allocated anew, so it has no such graph".into();
    }
    format!(
        "`{}` has too many live ranges to draw: the limit is {} (see --proc)",
        proc.name,
        Interference::MOST_NODES
    )
}

fn draw_graph(canvas: &mut Canvas, graph: &Interference) {
    canvas.nodes(&[
        ROUND,
        &[("margin", "0.02"), ("width", "0.6"), ("height", "0.6")],
    ]);
    canvas.edges(&[&[("dir", "none")]]);
    for (index, range) in graph.nodes.iter().enumerate() {
        let name = Label::text(&range.name).bold().line();
        if let Some(register) = range.register {
            let label = name.then(Label::text(format_args!("R{register}")).small());
            let colour = COLOURS[usize::from(register.saturating_sub(1)) % COLOURS.len()];
            canvas.node(index, label, &[&[("fillcolor", colour)]]);
        } else {
            canvas.node(index, name.then(Label::text("spilled").small()), &[SPILLED]);
        }
    }
    for &(one, other) in &graph.edges {
        canvas.edge(one, other, None, &[]);
    }
    for &(one, other) in &graph.moves {
        canvas.edge(one, other, None, &[MOVE]);
    }
}
