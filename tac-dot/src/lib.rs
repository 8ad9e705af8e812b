//! Pictures of a program, as DOT for Graphviz to lay out.
//!
//! `canvas` builds a DOT graph and `label` is the one place where a user's text is escaped. Each picture has a file:
//! `cfg` (with `sets`), `dom`, `dag`, `calls` and `interference`. No picture relies on colour alone, so all of them
//! survive a greyscale printer. Graphviz ignores the attributes that start with `tac_`: they let `tac-parse` read a flow
//! graph back.

mod calls;
mod canvas;
mod cfg;
mod dag;
mod dom;
mod interference;
mod label;
mod sets;

use std::cell::LazyCell;

use tac_command::Host;
use tac_flow::Effects;
use tac_flow::tables::Budget;
use tac_ir::{Fault, Proc, Program};

use crate::canvas::Canvas;

/// What to draw.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Picture {
    /// The flow graph, with whatever tac-dom and tac-flow have added
    Cfg,
    /// The dominator tree
    Dom,
    /// The DAG of each block
    Dag,
    /// Who calls whom
    Calls,
    /// Which values cannot share a register, in the colours that tac-gen gave them
    Interference,
}

/// Draw three-address code, as DOT for Graphviz
#[derive(clap::Parser)]
#[command(name = "tac-dot", version, after_help = EXAMPLES)]
pub struct Options {
    /// What to draw
    #[arg(long, default_value = "cfg")]
    graph: Picture,
    /// Draw only this procedure
    #[arg(long, value_name = "NAME")]
    proc: Option<String>,
    #[command(flatten)]
    input: tac_command::Input,
}

const EXAMPLES: &str = "Examples:
  tac-parse f.tac | tac-dot | dot -Tsvg > flow.svg
  tac-parse f.tac | tac-dom | tac-dot | dot -Tpdf > loops.pdf
  tac-parse f.tac | tac-flow | tac-dot | dot -Tsvg > live.svg
  tac-parse f.tac | tac-dot --graph dag | dot -Tpng > dags.png";

/// The `tac-dot` command.
pub fn run(options: Options, host: &mut Host) -> Result<(), Fault> {
    let dot = draw(
        &options.input.load(host)?,
        options.graph,
        options.proc.as_deref(),
    )?;
    Ok(host.output.write_all(dot.as_bytes())?)
}

/// The DOT text of a picture of a program, or of only one of its procedures.
pub fn draw(program: &Program, picture: Picture, only: Option<&str>) -> Result<String, Fault> {
    let only = only.map(|name| find(program, name)).transpose()?;
    let (header, effects, budget) = (
        &program.header,
        LazyCell::new(|| Effects::new(program)),
        Budget::default(),
    );
    let mut canvas = match picture {
        Picture::Cfg => each_proc(program, only, |canvas, proc| {
            let cfg = tac_blocks::Cfg::new(proc);
            let sets = sets::Sets::new(header, || &effects, proc, &cfg, &budget)?;
            cfg::draw(canvas, header, proc, &cfg, &sets);
            Ok(())
        })?,
        Picture::Dag => dag::draw(program, &effects, only)?,
        Picture::Dom => each_proc(program, only, dom::draw)?,
        Picture::Calls => calls::draw(program, only),
        Picture::Interference => interference::draw(program, only)?,
    };
    let kind = clap::ValueEnum::to_possible_value(&picture).expect("every picture has a name");
    canvas.graph(None, &[&[("tac_picture", kind.get_name())]]);
    Ok(canvas.into_dot())
}

/// Draws each procedure in a cluster of its own. A program that is only `main` needs no frame.
fn each_proc(
    program: &Program,
    only: Option<usize>,
    mut draw: impl FnMut(&mut Canvas, &Proc) -> Result<(), Fault>,
) -> Result<Canvas, Fault> {
    let mut canvas = Canvas::new();
    // The older ranking breaks cycles cluster by cluster, and may then put a loop's header at its bottom.
    canvas.graph(None, &[&[("newrank", "true")]]);
    for (index, proc) in chosen(program, only) {
        let is_alone = program.procs.len() == 1 && proc.is_main();
        canvas.scope(format_args!("p{index}"));
        canvas.open_frame("proc", (!is_alone).then(|| label::signature(proc)));
        canvas.graph(None, &[&[("tac_proc", &label::attribute(&proc.name))]]);
        draw(&mut canvas, proc)?;
        canvas.close();
    }
    Ok(canvas)
}

fn chosen(program: &Program, only: Option<usize>) -> impl Iterator<Item = (usize, &Proc)> {
    program
        .procs
        .iter()
        .enumerate()
        .filter(move |&(index, _)| only.is_none_or(|only| only == index))
}

fn find(program: &Program, name: &str) -> Result<usize, Fault> {
    const LISTED: usize = 10;
    // Bril writes an `@` before the name of a function.
    let position = |name: &str| program.procs.iter().position(|proc| proc.name == name);
    position(name)
        .or_else(|| position(name.strip_prefix('@')?))
        .ok_or_else(|| {
            let names: Vec<_> = program
                .procs
                .iter()
                .take(LISTED)
                .map(|proc| proc.name.as_str())
                .collect();
            let more = if program.procs.len() > LISTED {
                " and more"
            } else {
                ""
            };
            Fault::Usage(format!(
                "--proc: the program has no procedure `{name}`; it has {}{more}",
                names.join(", ")
            ))
        })
}
