//! Quick forms of the commonest instructions, for when their operands are integers near the start of the frame.
//!
//! A byte then names a slot, so that it needs no bounds check, and a constant stands in the instruction itself. Where
//! a quick form finds anything else in a slot, the instruction runs in its general form.

use tac_ir::Value;

use crate::code::{Action, Code, Instruction, Origin, Slot, Three};
use crate::machine::{Caller, Registers};

/// The slots that a byte can name. The stack always has room for them.
pub(crate) const WINDOW: usize = 256;
const MOST_ARGUMENTS: u8 = 6;

#[derive(Clone, Copy, Debug)]
#[repr(u8)]
pub(crate) enum Quick {
    General,
    Copy {
        dest: u8,
        source: u8,
    },
    Set {
        dest: u8,
        value: i64,
    },
    Add {
        dest: u8,
        left: u8,
        right: u8,
    },
    Sub {
        dest: u8,
        left: u8,
        right: u8,
    },
    Mul {
        dest: u8,
        left: u8,
        right: u8,
    },
    AddConstant {
        dest: u8,
        left: u8,
        right: i64,
    },
    MulConstant {
        dest: u8,
        left: u8,
        right: i64,
    },
    Jump(u32),
    IfLess {
        left: u8,
        right: u8,
        yes: u32,
        no: u32,
    },
    IfEqual {
        left: u8,
        right: u8,
        yes: u32,
        no: u32,
    },
    IfLessThanConstant {
        left: u8,
        yes: u32,
        no: u32,
        right: i64,
    },
    IfEqualToConstant {
        left: u8,
        yes: u32,
        no: u32,
        right: i64,
    },
    Call(Call),
    Return(u8),
    ReturnConstant(i64),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Call {
    /// Where the new frame starts. Its formals are in the caller's window too.
    start: u8,
    count: u8,
    arguments: [u8; MOST_ARGUMENTS as usize],
    dest: Slot,
    entry: u32,
    slots: u32,
    blanks: u32,
}

pub(crate) struct Step {
    pub quick: Quick,
    pub steps: u32,
}

/// Runs quick forms until an instruction needs its general one, whose steps are then counted, or else the steps run out.
#[inline(never)]
pub(crate) fn run(
    code: &[Step],
    stack: &mut [Value],
    callers: &mut Vec<Caller>,
    registers: &mut Registers,
    blank: Value,
) -> bool {
    let (mut next, mut frame, mut top, mut fuel) = (
        registers.next as usize,
        registers.frame as usize,
        registers.top as usize,
        registers.fuel,
    );
    // Wherever a frame starts, the stack has room for a window.
    let last_frame = stack.len() - WINDOW;
    'frame: while let Some(window) = stack.get_mut(frame..frame + WINDOW) {
        macro_rules! int {
            ($slot:expr) => {
                if let Value::Int(value) = window[usize::from($slot)] {
                    value
                } else {
                    break 'frame;
                }
            };
        }
        macro_rules! set {
            ($slot:expr, $value:expr) => {
                window[usize::from($slot)] = Value::Int($value)
            };
        }
        let result = loop {
            let step = &code[next];
            next += 1;
            let Some(left) = fuel.checked_sub(step.steps.into()) else {
                (registers.next, registers.fuel) = (next as u32, 0);
                return false;
            };
            fuel = left;
            match step.quick {
                Quick::General => break 'frame,
                Quick::Copy { dest, source } => set!(dest, int!(source)),
                Quick::Set { dest, value } => set!(dest, value),
                Quick::Add { dest, left, right } => {
                    set!(dest, int!(left).wrapping_add(int!(right)))
                }
                Quick::Sub { dest, left, right } => {
                    set!(dest, int!(left).wrapping_sub(int!(right)))
                }
                Quick::Mul { dest, left, right } => {
                    set!(dest, int!(left).wrapping_mul(int!(right)))
                }
                Quick::AddConstant { dest, left, right } => {
                    set!(dest, int!(left).wrapping_add(right))
                }
                Quick::MulConstant { dest, left, right } => {
                    set!(dest, int!(left).wrapping_mul(right))
                }
                Quick::Jump(target) => next = target as usize,
                Quick::IfLess {
                    left,
                    right,
                    yes,
                    no,
                } => next = choose(int!(left) < int!(right), yes, no),
                Quick::IfEqual {
                    left,
                    right,
                    yes,
                    no,
                } => next = choose(int!(left) == int!(right), yes, no),
                Quick::IfLessThanConstant {
                    left,
                    right,
                    yes,
                    no,
                } => next = choose(int!(left) < right, yes, no),
                Quick::IfEqualToConstant {
                    left,
                    right,
                    yes,
                    no,
                } => next = choose(int!(left) == right, yes, no),
                Quick::Return(value) => break int!(value),
                Quick::ReturnConstant(value) => break value,
                Quick::Call(ref call) => {
                    let end = top + call.slots as usize;
                    if end > last_frame || callers.len() == callers.capacity() {
                        break 'frame;
                    }
                    for index in 0..MOST_ARGUMENTS {
                        if index == call.count {
                            break;
                        }
                        set!(
                            call.start.wrapping_add(index),
                            int!(call.arguments[usize::from(index)])
                        );
                    }
                    callers.push(Caller {
                        next: next as u32,
                        frame: frame as u32,
                        dest: call.dest,
                    });
                    (next, frame, top) = (call.entry as usize, top, end);
                    if call.blanks > 0 {
                        stack[frame + usize::from(call.count)..][..call.blanks as usize]
                            .fill(blank);
                    }
                    continue 'frame;
                }
            }
        };
        let Some(caller) = callers.pop() else { break };
        stack[caller.dest.index(caller.frame)] = Value::Int(result);
        (next, frame, top) = (caller.next as usize, caller.frame as usize, frame);
    }
    *registers = Registers {
        next: next as u32,
        frame: frame as u32,
        top: top as u32,
        fuel,
    };
    true
}

/// A real branch, which the processor predicts, is much faster here than the conditional move that it would get.
#[inline(always)]
fn choose(holds: bool, yes: u32, no: u32) -> usize {
    if holds {
        return yes as usize;
    }
    std::hint::cold_path();
    no as usize
}

/// Where a quick form finds an operand.
#[derive(Clone, Copy)]
enum Near {
    Slot(u8),
    Constant(i64),
    Far,
}

/// Gives each instruction its quick form, if it has one and they are `wanted`.
pub(crate) fn quicken(code: &Code, wanted: bool) -> Vec<Step> {
    let mut constants = vec![None; code.storage.fixed.len()];
    code.storage
        .integers()
        .for_each(|(slot, value)| constants[slot.index(0)] = Some(value));
    let step = |(&Instruction { action, steps }, origin): (_, &Origin)| {
        let near = |slot: Slot| match (slot.is_fixed(), slot.index(0)) {
            (true, index) if let Some(value) = constants[index] => Near::Constant(value),
            (true, _) if Some(origin.proc) != code.fixed_frame => Near::Far,
            (_, index) => index.try_into().map_or(Near::Far, Near::Slot),
        };
        let quick = match action {
            Action::Call {
                dest,
                callee,
                first,
            } if !origin.is_detached => call(code, origin.proc, dest, callee, first, near),
            _ => quick(action, near),
        };
        Step {
            quick: quick.filter(|_| wanted).unwrap_or(Quick::General),
            steps,
        }
    };
    code.instructions
        .iter()
        .zip(&code.origins)
        .map(step)
        .collect()
}

fn quick(action: Action, near: impl Fn(Slot) -> Near) -> Option<Quick> {
    use Near::{Constant, Slot};
    let three = |Three { dest, left, right }| (near(dest), near(left), near(right));
    Some(match action {
        Action::Copy { dest, source } => match (near(dest), near(source)) {
            (Slot(dest), Slot(source)) => Quick::Copy { dest, source },
            (Slot(dest), Constant(value)) => Quick::Set { dest, value },
            _ => return None,
        },
        Action::Add(operands) => match three(operands) {
            (Slot(dest), Slot(left), Slot(right)) => Quick::Add { dest, left, right },
            (Slot(dest), Slot(left), Constant(right))
            | (Slot(dest), Constant(right), Slot(left)) => Quick::AddConstant { dest, left, right },
            _ => return None,
        },
        Action::Sub(operands) => match three(operands) {
            (Slot(dest), Slot(left), Slot(right)) => Quick::Sub { dest, left, right },
            (Slot(dest), Slot(left), Constant(right)) => Quick::AddConstant {
                dest,
                left,
                right: right.wrapping_neg(),
            },
            _ => return None,
        },
        Action::Mul(operands) => match three(operands) {
            (Slot(dest), Slot(left), Slot(right)) => Quick::Mul { dest, left, right },
            (Slot(dest), Slot(left), Constant(right))
            | (Slot(dest), Constant(right), Slot(left)) => Quick::MulConstant { dest, left, right },
            _ => return None,
        },
        Action::Jump(target) => Quick::Jump(target),
        Action::Branch {
            test,
            float: false,
            left,
            right,
            yes,
            no,
        } => {
            // Each test of integers singles out one of less, equal and greater.
            let [less, equal, greater] = [-1, 0, 1]
                .map(|sign| test.jumps(tac_ir::Type::INT, Value::Int(sign), Value::Int(0)));
            let on_odd_one = if less == greater { equal } else { !equal };
            let (yes, no) = if on_odd_one { (yes, no) } else { (no, yes) };
            let (left, right) = if less == equal {
                (right, left)
            } else {
                (left, right)
            };
            match (near(left), near(right), less == greater) {
                (Slot(left), Slot(right), true) => Quick::IfEqual {
                    left,
                    right,
                    yes,
                    no,
                },
                (Slot(left), Slot(right), false) => Quick::IfLess {
                    left,
                    right,
                    yes,
                    no,
                },
                (Slot(left), Constant(right), true) | (Constant(right), Slot(left), true) => {
                    Quick::IfEqualToConstant {
                        left,
                        right,
                        yes,
                        no,
                    }
                }
                (Slot(left), Constant(right), false) => Quick::IfLessThanConstant {
                    left,
                    right,
                    yes,
                    no,
                },
                (Constant(bound), Slot(left), false) => Quick::IfLessThanConstant {
                    left,
                    right: bound.checked_add(1)?,
                    yes: no,
                    no: yes,
                },
                _ => return None,
            }
        }
        Action::Return(value) => match near(value) {
            Slot(value) => Quick::Return(value),
            Constant(value) => Quick::ReturnConstant(value),
            Near::Far => return None,
        },
        _ => return None,
    })
}

fn call(
    code: &Code,
    caller: usize,
    dest: Slot,
    callee: u32,
    first: u32,
    near: impl Fn(Slot) -> Near,
) -> Option<Quick> {
    let (routine, mut arguments) = (code.routines[callee as usize], [0; _]);
    let given = &code.arguments[first as usize..][..routine.formals as usize];
    for (index, &argument) in given.iter().enumerate() {
        let Near::Slot(argument) = near(argument) else {
            return None;
        };
        *arguments.get_mut(index)? = argument;
    }
    let (start, count) = (
        u8::try_from(code.routines[caller].slots).ok()?,
        given.len() as u8,
    );
    start.checked_add(count)?;
    Some(Quick::Call(Call {
        start,
        count,
        arguments,
        dest,
        entry: routine.entry,
        slots: routine.slots,
        blanks: routine.blanks,
    }))
}
