//! The call graph: an edge from each procedure to those that it calls, defined or not.

use std::collections::BTreeMap;

use tac_flow::CallGraph;
use tac_ir::{Name, Proc, Program};

use crate::canvas::{BACK, Canvas, GREYED, Style, TINT};
use crate::label::{Label, signature};

/// Draws every procedure, or only those that a call to `root` can lead to.
pub(crate) fn draw(program: &Program, root: Option<usize>) -> Canvas {
    let calls = CallGraph::new(program);
    let reached = root
        .or(calls.find("main"))
        .map(|root| reached_from(root, &calls, program.procs.len()));
    let is_reached = |proc: usize| reached.as_ref().is_none_or(|reached| reached[proc]);
    let remark = |text| {
        Label::text(text)
            .within("i")
            .within(r#"font point-size="9""#)
    };

    let mut canvas = Canvas::new();
    canvas.nodes(&[&[
        ("shape", "box"),
        ("style", "rounded,filled"),
        ("fillcolor", TINT),
        ("height", "0.4"),
    ]]);
    let mut undefined = BTreeMap::new();
    for (caller, proc) in program
        .procs
        .iter()
        .enumerate()
        .filter(|&(caller, _)| root.is_none() || is_reached(caller))
    {
        let (label, look): (_, Style) = match is_reached(caller) {
            true => (signature(proc), &[]),
            false => (signature(proc).line().then(remark("never called")), GREYED),
        };
        canvas.node(format_args!("p{caller}"), label, &[look]);
        for (name, sites) in call_sites(proc) {
            let (callee, next) = (calls.find(name), undefined.len());
            let key = match callee {
                Some(callee) => format!("p{callee}"),
                None => format!("u{}", undefined.entry(name).or_insert(next)),
            };
            let recurses =
                is_reached(caller) && callee.is_some_and(|callee| calls.same_group(caller, callee));
            let count = (sites > 1).then(|| Label::text(format_args!(" {sites} calls ")));
            canvas.edge(
                format_args!("p{caller}"),
                key,
                count,
                &[if recurses { BACK } else { look }],
            );
        }
    }
    for (name, index) in undefined {
        let label = Label::text(name).line().then(remark("undefined"));
        canvas.node(
            format_args!("u{index}"),
            label,
            &[&[("style", "rounded,dashed")]],
        );
    }
    canvas
}

/// How many statements of a procedure call each name.
fn call_sites(proc: &Proc) -> BTreeMap<&Name, usize> {
    let mut sites = BTreeMap::new();
    for stmt in &proc.code {
        stmt.visit(&mut |stmt| {
            stmt.callee()
                .into_iter()
                .for_each(|callee| *sites.entry(callee).or_default() += 1)
        });
    }
    sites
}

fn reached_from(root: usize, calls: &CallGraph, procs: usize) -> Vec<bool> {
    let (mut reached, mut pending) = (vec![false; procs], vec![root]);
    while let Some(proc) = pending.pop() {
        if !std::mem::replace(&mut reached[proc], true) {
            pending.extend(calls.callees(proc));
        }
    }
    reached
}
