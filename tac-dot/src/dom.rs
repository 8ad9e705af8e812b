//! The dominator tree: each block hangs from its immediate dominator.

use tac_blocks::Cfg;
use tac_dom::Dominators;
use tac_ir::{Fault, Proc, Program};

use crate::canvas::{Canvas, GREYED, ROUND, TERMINAL};
use crate::cfg::key;
use crate::label::Label;
use crate::procedures;

pub(crate) fn draw(program: &Program, only: Option<usize>) -> Result<Canvas, Fault> {
    procedures::draw_each(program, only, |canvas, proc| {
        draw_tree(canvas, proc);
        Ok(())
    })
}

fn draw_tree(canvas: &mut Canvas, proc: &Proc) {
    let cfg = Cfg::new(proc);
    let dominators = Dominators::new(&cfg, cfg.entry());
    canvas.node(key(&cfg, cfg.entry()), Label::text("ENTRY"), &[TERMINAL]);
    canvas.nodes(&[ROUND, &[("ordering", "out"), ("margin", "0.03")]]);
    for block in cfg.blocks() {
        let name = Label::text(cfg.name(block));
        if dominators.is_reachable(block) {
            canvas.node(key(&cfg, block), name, &[]);
        } else {
            let label = name.line().then(Label::text("unreachable"));
            canvas.node(key(&cfg, block), label, &[GREYED]);
        }
    }
    for block in cfg.blocks() {
        if let Some(idom) = dominators.idom(block) {
            canvas.edge(key(&cfg, idom), key(&cfg, block), None, &[]);
        }
    }
}
