//! The peephole on the real instructions. Allocation leaves moves and spill code that only show once registers are real.
//!
//! | before | after |
//! |---|---|
//! | `mv a0, a0` | nothing |
//! | `mv s0, a0; mv a0, s0` | `mv s0, a0` |
//! | `li a0, 1; ...; li a0, 1` | `li a0, 1; ...` |
//! | `sd t0, 8(sp); ld t1, 8(sp)` | `sd t0, 8(sp); mv t1, t0` |
//! | `add t0, a, b; mv a0, t0`, where `t0` dies | `add a0, a, b` |
//! | a result that nothing reads | nothing |

use tac_gen::color::{ColorSet, Instruction};
use tac_ir::EntityRef;

use crate::function::{Function, SlotKind};
use crate::inst::{Arg, Class, Inst, Opcode, Reg};
use crate::target::{Target, color};

/// How many of the latest equalities are remembered.
const WINDOW: usize = 16;

pub(crate) fn improve(function: &mut Function, target: &Target) {
    forward_copies(function, target);
    let live_out = live_out(function, target);
    for (block, live_out) in function.blocks.iter_mut().zip(live_out) {
        remove_dead(&mut block.code, live_out, target);
    }
}

/// What a call may overwrite, and what any other instruction does.
fn overwritten(inst: &Inst, target: &Target) -> ColorSet {
    let mut set = match inst.op {
        Opcode::Call => target.caller_saved,
        Opcode::SystemCall => [color(target.system_call[0])].into_iter().collect(),
        _ => ColorSet::NONE,
    };
    if let Some(dest) = inst.dest {
        set.insert(color(dest));
    }
    set
}

/// Notes which register has the same value as another, as a constant or as a slot.
fn forward_copies(function: &mut Function, target: &Target) {
    let mut at_end: Vec<Vec<(Reg, Arg)>> = vec![Vec::new(); function.blocks.len()];
    for block in function.graph.reverse_postorder(function.entry()) {
        let mut equal = match function.graph.preds(block) {
            [only] => at_end[only.index()].clone(),
            _ => Vec::new(),
        };
        let mut code = std::mem::take(&mut function[block].code);
        code.retain_mut(|inst| forward_into(inst, &mut equal, function, target));
        function[block].code = code;
        at_end[block.index()] = equal;
    }
}

/// Improves one instruction and learns from it. Says whether it is still needed.
fn forward_into(
    inst: &mut Inst,
    equal: &mut Vec<(Reg, Arg)>,
    function: &Function,
    target: &Target,
) -> bool {
    let spilled = |slot, reg: Reg| {
        let is_spill = function.slots[slot].kind == SlotKind::Spill;
        is_spill.then_some((reg, Arg::Spilled(slot, function.registers[reg].class)))
    };
    let mut learnt = match (inst.op, inst.dest, &inst.args[..]) {
        (Opcode::Move | Opcode::Split, Some(dest), &[value]) => Some((dest, value)),
        (Opcode::Load, Some(dest), &[Arg::Slot(slot)]) => spilled(slot, dest),
        (Opcode::Store, _, &[Arg::Reg(value), Arg::Slot(slot)]) => spilled(slot, value),
        _ => None,
    };
    if let Some((reg, value)) = learnt {
        let is_mirrored = value
            .reg()
            .is_some_and(|other| equal.contains(&(other, reg.into())));
        if value == reg.into() || equal.contains(&(reg, value)) || is_mirrored {
            return false;
        }
        if inst.op == Opcode::Load
            && let Some(&(holder, _)) = equal.iter().find(|&&(_, held)| held == value)
        {
            inst.rewrite(Opcode::Move, &[holder.into()]);
        }
        // Templates and large offsets overwrite the scratch register unseen.
        let scratch = target.bank(function.registers[reg].class).scratch;
        if reg == scratch || value == scratch.into() {
            learnt = None;
        }
    }
    if inst.op == Opcode::Split {
        inst.op = Opcode::Move;
    }

    if let (Opcode::Store, Some(&Arg::Slot(slot))) = (inst.op, inst.args.last()) {
        equal.retain(|&(_, value)| !matches!(value, Arg::Spilled(held, _) if held == slot));
    }
    let gone = overwritten(inst, target);
    equal.retain(|&(reg, value)| {
        !gone.contains(color(reg)) && value.reg().is_none_or(|other| !gone.contains(color(other)))
    });
    if equal.len() == WINDOW {
        equal.remove(0);
    }
    equal.extend(learnt);
    true
}

fn live_before(inst: &Inst, live_after: ColorSet, target: &Target) -> ColorSet {
    let read: ColorSet = inst.reads().map(color).collect();
    live_after.without(overwritten(inst, target)).union(read)
}

/// The registers that are live at the end of each block.
fn live_out(function: &Function, target: &Target) -> Vec<ColorSet> {
    let mut used = Vec::new();
    let mut defined = Vec::new();
    for block in &function.blocks {
        let code = block.code.iter().rev();
        used.push(
            code.clone()
                .fold(ColorSet::NONE, |live, inst| live_before(inst, live, target)),
        );
        defined.push(code.fold(ColorSet::NONE, |set, inst| {
            set.union(overwritten(inst, target))
        }));
    }
    let mut live_out = vec![ColorSet::NONE; function.blocks.len()];
    let mut worklist: Vec<_> = function.all_blocks().collect();
    while let Some(block) = worklist.pop() {
        let at = block.index();
        let live_in = used[at].union(live_out[at].without(defined[at]));
        for &pred in function.graph.preds(block) {
            let more = live_out[pred.index()].union(live_in);
            if std::mem::replace(&mut live_out[pred.index()], more) != more {
                worklist.push(pred);
            }
        }
    }
    live_out
}

/// Goes backwards through a block.
fn remove_dead(code: &mut Vec<Inst>, mut live: ColorSet, target: &Target) {
    let mut kept = Vec::with_capacity(code.len());
    while let Some(inst) = code.pop() {
        if inst.is_removable() && inst.dest.is_some_and(|dest| !live.contains(color(dest))) {
            continue;
        }
        if let Some(source) = inst.moved()
            && !live.contains(color(source))
            // A template may use the scratch register before it has its result.
            && inst.dest != Some(target.bank(Class::Integer).scratch)
            && let Some(earlier) = code.last_mut()
            && earlier.is_removable()
            && earlier.dest == Some(source)
        {
            earlier.dest = inst.dest;
            continue;
        }
        live = live_before(&inst, live, target);
        kept.push(inst);
    }
    kept.reverse();
    *code = kept;
}
