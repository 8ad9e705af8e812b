//! The dominator tree: each block hangs from its immediate dominator.

use tac_blocks::Cfg;
use tac_dom::Dominators;
use tac_ir::{Fault, Proc};

use crate::canvas::{Canvas, GREYED, ROUND, TERMINAL};
use crate::cfg::key;
use crate::label::Label;

pub(crate) fn draw(canvas: &mut Canvas, proc: &Proc) -> Result<(), Fault> {
    let cfg = Cfg::new(proc);
    let dominators = Dominators::new(&cfg, cfg.entry());
    canvas.node(key(&cfg, cfg.entry()), Label::text("ENTRY"), &[TERMINAL]);
    canvas.nodes(&[ROUND, &[("ordering", "out"), ("margin", "0.03")]]);
    for block in cfg.blocks() {
        let name = Label::text(cfg.name(block));
        match dominators.is_reachable(block) {
            true => canvas.node(key(&cfg, block), name, &[]),
            false => canvas.node(
                key(&cfg, block),
                name.line().then(Label::text("unreachable")),
                &[GREYED],
            ),
        }
    }
    for (idom, block) in cfg
        .blocks()
        .filter_map(|block| Some((dominators.idom(block)?, block)))
    {
        canvas.edge(key(&cfg, idom), key(&cfg, block), None, &[]);
    }
    Ok(())
}
