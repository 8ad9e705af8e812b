//! The interference graph: a node for each live range, in the colour of its register.

use tac_gen::{Allocator, Config, Interference};
use tac_ir::{Fault, Program};

use crate::canvas::{ACCENT, Canvas, FAINT, ROUND, Style};
use crate::each_proc;
use crate::label::Label;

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

/// Draws the graphs that `tac-gen` coloured. Other code is first given to the colouring allocator.
pub(crate) fn draw(program: &Program, only: Option<usize>) -> Result<Canvas, Fault> {
    let generated;
    let program = if program
        .procs
        .iter()
        .any(|proc| Interference::of(proc).is_some())
    {
        program
    } else {
        let registers = program
            .header
            .registers
            .unwrap_or(Config::default().registers);
        generated = tac_gen::generate(
            program.clone(),
            Config::new(registers, Allocator::Color),
            None,
        )?;
        &generated
    };
    let mut canvas = each_proc(program, only, |canvas, proc| {
        let graph = Interference::of(proc).ok_or_else(|| {
            let (name, most) = (&proc.name, Interference::MOST_NODES);
            Fault::Input(match program.header.registers {
                Some(_) => format!("`{name}` has too many live ranges to draw: the limit is {most} (see --proc)"),
                None => "the registers of this machine code cannot be allocated anew, so it has no such graph".into(),
            })
        })?;
        draw_graph(canvas, &graph);
        Ok(())
    })?;
    // Interference has no direction, so springs suit it better than ranks.
    canvas.graph(
        None,
        &[&[
            ("layout", "fdp"),
            ("splines", "true"),
            ("K", "0.7"),
            ("sep", "+8"),
            ("esep", "+4"),
        ]],
    );
    Ok(canvas)
}

fn draw_graph(canvas: &mut Canvas, graph: &Interference) {
    canvas.nodes(&[
        ROUND,
        &[("margin", "0.02"), ("width", "0.6"), ("height", "0.6")],
    ]);
    canvas.edges(&[&[("dir", "none")]]);
    for (index, range) in graph.nodes.iter().enumerate() {
        let place = range
            .register
            .map_or("spilled".into(), |register| format!("R{register}"));
        let label = Label::text(&range.name)
            .bold()
            .line()
            .then(Label::text(place).within(r#"font point-size="9""#));
        let colour = range
            .register
            .map(|register| COLOURS[usize::from(register.wrapping_sub(1)) % COLOURS.len()]);
        let filled = [("fillcolor", colour.unwrap_or_default())];
        canvas.node(
            index,
            label,
            &[if colour.is_some() { &filled } else { SPILLED }],
        );
    }
    graph
        .edges
        .iter()
        .for_each(|&(one, other)| canvas.edge(one, other, None, &[]));
    graph
        .moves
        .iter()
        .for_each(|&(one, other)| canvas.edge(one, other, None, &[MOVE]));
}
