//! Spill code: a web without a register lives in its home, stored after each definition and loaded before its uses.
//!
//! A web that crosses pieces is first loaded only once in each of them. If one of the shorter ranges that this leaves
//! gets no register either, it is loaded at every use.

use tac_ir::{EntityRef, Stmt};

use super::webs::Webs;
use crate::body::{Body, Virtual, reads, written};
use crate::frame::Frame;
use crate::marks::Marks;

pub(super) fn spill(
    body: &mut Body,
    frame: &mut Frame,
    webs: &Webs,
    spilled: &[Virtual],
    is_patient: bool,
) {
    let mut homes = vec![None; body.virtuals.len()];
    spilled
        .iter()
        .for_each(|&web| homes[web.index()] = Some(frame.home(&mut body.virtuals[web])));
    let home = |web: Virtual| homes[web.index()];
    let (mut loaded, mut out) = (Marks::new(body.virtuals.len()), Vec::new());
    for piece in 0..body.pieces.len() {
        if !body.pieces[piece]
            .code
            .iter()
            .flat_map(Stmt::vars)
            .filter_map(Virtual::of)
            .any(|web| home(web).is_some())
        {
            continue;
        }
        loaded.reset([]);
        for stmt in std::mem::take(&mut body.pieces[piece].code) {
            if body.transferred(&stmt).and_then(home).is_some() {
                continue;
            }
            for (at, web) in reads(&stmt).enumerate() {
                let Some(home) = home(web) else { continue };
                let is_kept = !loaded.insert(web) && is_patient && webs.crosses[web.index()];
                if !is_kept && !reads(&stmt).take(at).any(|earlier| earlier == web) {
                    out.push(Stmt::copy(web.var(), home).at_line(stmt.line));
                }
            }
            let store = written(&stmt).and_then(|web| {
                loaded.insert(web);
                Some(Stmt::copy(home(web)?, web).at_line(stmt.line))
            });
            out.push(stmt);
            out.extend(store);
        }
        body.pieces[piece].code = out.split_off(0);
    }
}
