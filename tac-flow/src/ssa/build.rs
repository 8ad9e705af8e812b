//! Building the overlay, after Cytron and others: list the definitions, put phis at their iterated dominance
//! frontiers, and walk down the dominator tree with the current value of each place.

use rustc_hash::FxHashMap;
use tac_blocks::{Block, Lists};
use tac_ir::{EntityRef, Kind};

use super::{BlockInfo, Def, Info, Place, Point, Ssa, flag};
use crate::{Escapes, Facts};

impl Ssa {
    pub(crate) fn new(facts: &Facts, escapes: &Escapes) -> Self {
        let mut ssa = Self::with_entry_values(facts, escapes);
        let writes = ssa.writes(facts, escapes);
        let phis = ssa.place_phis(facts, &writes);
        ssa.rename(facts, &writes, &phis);
        ssa
    }

    /// Empty tables, but for the value that each place has when the procedure starts.
    fn with_entry_values(facts: &Facts, escapes: &Escapes) -> Self {
        let cfg = facts.cfg();
        let code = &facts.proc.code;
        let flags = flags(facts, escapes);
        let mut values = Vec::with_capacity(flags.len() + 2 * code.len());
        values.extend((0..flags.len()).map(|place| Info {
            place: Place::new(place),
            def: Def::Entry,
            block: cfg.entry(),
            since: Point(0),
        }));
        let mut spans = vec![(0, 0); code.len()];
        let mut operands = 0;
        for (span, stmt) in spans.iter_mut().zip(code) {
            let first = operands;
            operands += stmt.args.len() as u32;
            *span = (first, operands);
        }
        Self {
            values,
            flags,
            spans,
            uses: vec![None; operands as usize],
            defs: vec![None; code.len()],
            cells: vec![None; code.len()],
            before: vec![Point(0); code.len()],
            blocks: vec![BlockInfo::default(); cfg.size()],
            preds: reachable_preds(facts),
            incoming: Vec::new(),
            singles: Vec::new(),
            timelines: Lists::new(0, std::iter::empty()),
            clobbers: FxHashMap::default(),
        }
    }
}

fn reachable_preds(facts: &Facts) -> Lists<Block, Block> {
    let (cfg, dominators) = (facts.cfg(), facts.dominators());
    if dominators.preorder().len() == cfg.size() {
        return cfg.all_preds().clone();
    }
    let edges = cfg
        .edges()
        .filter(|&(from, _)| dominators.is_reachable(from));
    Lists::new(cfg.size(), edges.map(|(from, to)| (to, from)))
}

/// The flags of each place: which epochs clobber it, and whether it is an array.
fn flags(facts: &Facts, escapes: &Escapes) -> Vec<u8> {
    let vars = &facts.proc.vars;
    let mut flags = vec![0; vars.len() + flag::EPOCHS.len()];
    for (var, flags) in vars.iter().zip(&mut flags) {
        if escapes.in_memory(var) {
            *flags |= flag::POINTER_WRITES;
        }
        // A `ref` formal may stand for anything in memory, so even an assignment to another name may change it.
        if escapes.is_bound(var) {
            *flags |= flag::MEMORY;
        }
        if escapes.is_global(var) {
            *flags |= flag::GLOBAL_WRITES;
        }
        if vars[var].kind == Kind::Array {
            *flags |= flag::ARRAY;
        }
    }
    flags
}
