//! Spill code: a web without a register lives in its home, stored after each definition and loaded before its uses.
//!
//! ```text
//! t = a + b           t = a + b;  STORE home, t
//! ...           =>    ...
//! print t             LOAD t, home;  print t
//! ```
//!
//! The next round finds each of the short stretches that are left to be a web of its own.

use tac_ir::{EntityRef, Stmt};

use super::webs::Webs;
use crate::body::{Body, Virtual, mentioned, reads, written};
use crate::frame::Frame;
use crate::marks::Marks;

/// How often a spilled web that crosses pieces is loaded. One that does not is always loaded at every use.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reload {
    /// If one of the shorter webs that this leaves gets no register either, the next round spills that.
    OncePerPiece,
    AtEveryUse,
}

pub(super) fn spill(
    body: &mut Body,
    frame: &mut Frame,
    webs: &Webs,
    spilled: &[Virtual],
    reload: Reload,
) {
    let mut homes = vec![None; body.virtuals.len()];
    for &web in spilled {
        homes[web.index()] = Some(frame.home(&mut body.virtuals[web]));
    }
    let is_spilled = |web: Virtual| homes[web.index()].is_some();
    // The webs that the piece in hand has loaded or defined.
    let mut in_register = Marks::new(body.virtuals.len());
    let mut out = Vec::new();
    for piece in 0..body.pieces.len() {
        if !body.pieces[piece]
            .code
            .iter()
            .flat_map(mentioned)
            .any(is_spilled)
        {
            continue;
        }
        in_register.reset([]);
        for stmt in std::mem::take(&mut body.pieces[piece].code) {
            // Its home is always up to date now, so its old loads and stores go.
            if body.transferred(&stmt).is_some_and(is_spilled) {
                continue;
            }
            let line = stmt.line;
            for (index, web) in reads(&stmt).enumerate() {
                let Some(home) = homes[web.index()] else {
                    continue;
                };
                let stays_loaded = reload == Reload::OncePerPiece && webs.is_global[web.index()];
                if stays_loaded && in_register.contains(web) {
                    continue;
                }
                // `x * x` loads `x` once.
                if reads(&stmt).take(index).any(|earlier| earlier == web) {
                    continue;
                }
                out.push(Stmt::copy(web.var(), home).at_line(line));
                in_register.insert(web);
            }
            let dest = written(&stmt);
            out.push(stmt);
            if let Some(web) = dest
                && let Some(home) = homes[web.index()]
            {
                out.push(Stmt::copy(home, web).at_line(line));
                in_register.insert(web);
            }
        }
        body.pieces[piece].code = std::mem::take(&mut out);
    }
}

/// The cheapest webs without which no more than `most` are live at once. They would be spilled anyway, and spilling
/// them before the graph is built keeps its size in proportion to the code.
pub(super) fn excess(body: &Body, webs: &Webs, most: usize) -> Vec<Virtual> {
    let mut is_excess = vec![false; body.virtuals.len()];
    let mut make_live = |web: Virtual, live: &mut Vec<Virtual>| {
        if is_excess[web.index()] || live.contains(&web) {
            return;
        }
        live.push(web);
        if live.len() > most {
            let cost = |index: usize| webs.costs[live[index].index()];
            let cheapest = (0..live.len())
                .min_by(|&one, &other| cost(one).total_cmp(&cost(other)))
                .expect("a web is live");
            is_excess[live.swap_remove(cheapest).index()] = true;
        }
    };
    let mut live = Vec::new();
    for piece in body.graph.nodes() {
        live.clear();
        for &web in &webs.live_out[piece] {
            make_live(web, &mut live);
        }
        for stmt in body.piece(piece).code.iter().rev() {
            if let Some(dest) = written(stmt) {
                live.retain(|&web| web != dest);
            }
            for web in reads(stmt) {
                make_live(web, &mut live);
            }
        }
    }
    body.virtuals
        .keys()
        .filter(|web| is_excess[web.index()])
        .collect()
}
