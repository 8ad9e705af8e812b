//! The local allocator: one piece at a time, with every variable in memory between pieces.
//!
//! A *register descriptor* lists the variables whose value is in a register. An *address descriptor* says where a
//! variable's value is: in a register, in memory, or both. When all registers are taken, `get_reg` frees the one whose
//! next use is furthest away.

use std::cmp::Reverse;
use std::fmt::Write;

use smallvec::SmallVec;
use tac_blocks::{Block, Lists};
use tac_ir::{EntityRef, SecondaryMap, Stmt};

use crate::body::{Body, Virtual, moved, read_late, reads, replace_reads, reusable, written};
use crate::emit::emit;
use crate::frame::{Frame, Register};
use crate::liveness::{Mentions, for_each_range};

/// The most variables that share a register through copies, so that no descriptor grows long.
const MOST_SHARING: usize = 8;

/// When a value is wanted next.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum NextUse {
    At(u32),
    /// After this piece, and so from memory.
    Later,
    #[default]
    Never,
}

#[derive(Clone, Copy, Default)]
struct AddressDescriptor {
    register: Option<Register>,
    /// Memory does not have the value.
    is_dirty: bool,
    next_use: NextUse,
}

struct Local<'a, 'f> {
    body: &'a mut Body,
    frame: &'a mut Frame<'f>,
    register_descriptors: Vec<Vec<Virtual>>,
    address_descriptors: SecondaryMap<Virtual, AddressDescriptor>,
    out: Vec<Stmt>,
    line: u32,
}

/// Rewrites every piece with real registers.
pub(crate) fn allocate(
    body: &mut Body,
    registers: usize,
    frame: &mut Frame,
    mut explanation: Option<&mut String>,
) {
    let live_out = written_and_live_out(body, registers);
    let (register_descriptors, address_descriptors) =
        (vec![Vec::new(); registers], SecondaryMap::new());
    let mut local = Local {
        body,
        frame,
        register_descriptors,
        address_descriptors,
        out: Vec::new(),
        line: 0,
    };
    for piece in local.body.graph.nodes() {
        let code = std::mem::take(&mut local.body.pieces[piece.index()].code);
        let mut table = explanation
            .as_ref()
            .filter(|_| !code.is_empty())
            .map(|_| Table::default());
        let next_uses = local.next_uses(&code, &live_out[piece]);
        for (stmt, next_uses) in code.into_iter().zip(next_uses) {
            let text = table
                .as_ref()
                .map(|_| local.frame.statement_text(local.body, &stmt));
            table.iter_mut().for_each(|table| table.mention(&stmt));
            local.instruction(stmt, &next_uses);
            table
                .iter_mut()
                .zip(text)
                .for_each(|(table, text)| table.add(text, &local));
        }
        local.store_all();
        if let (Some(text), Some(table)) = (&mut explanation, table) {
            table.write(&local, text);
        }
        (0..registers).for_each(|register| local.free(register));
        local.body.pieces[piece.index()].code = local.out.drain(..).collect();
    }
}

/// For each piece, the variables that it writes and that are wanted after it.
fn written_and_live_out(body: &Body, registers: usize) -> Lists<Block, Virtual> {
    let (mentions, mut pairs) = (Mentions::new(body), Vec::new());
    for_each_range(body, &mentions, registers, |variable, range| {
        let pieces = mentions
            .writers(variable)
            .filter(|&piece| range.is_none_or(|range| range.ends.contains(piece)));
        pairs.extend(pieces.map(|piece| (piece, variable)));
    });
    Lists::new(body.pieces.len(), pairs.iter().copied())
}

impl Local<'_, '_> {
    /// The backward scan: for each instruction, the next use of its result and then of each operand.
    fn next_uses(&mut self, code: &[Stmt], live_out: &[Virtual]) -> Vec<SmallVec<[NextUse; 4]>> {
        let known = &mut self.address_descriptors;
        code.iter()
            .flat_map(Stmt::vars)
            .filter_map(Virtual::of)
            .for_each(|seen| known[seen].next_use = NextUse::Never);
        live_out
            .iter()
            .for_each(|&variable| known[variable].next_use = NextUse::Later);
        let mut table = vec![SmallVec::new(); code.len()];
        for (at, stmt) in code.iter().enumerate().rev() {
            table[at].push(written(stmt).map_or(NextUse::Never, |dest| {
                std::mem::take(&mut known[dest].next_use)
            }));
            table[at].extend(reads(stmt).map(|read| known[read].next_use));
            reads(stmt).for_each(|read| known[read].next_use = NextUse::At(at as u32));
        }
        table
    }

    fn instruction(&mut self, mut stmt: Stmt, next_uses: &[NextUse]) {
        self.line = stmt.line;
        let operands: SmallVec<[Virtual; 3]> = reads(&stmt).collect();
        let held: SmallVec<[Register; 3]> = operands
            .iter()
            .map(|&operand| self.load(operand, &operands))
            .collect();
        let held_in = |operand| {
            held[operands
                .iter()
                .position(|&other| other == operand)
                .expect("an operand")]
        };
        for (&operand, &next_use) in operands.iter().zip(&next_uses[1..]) {
            self.address_descriptors[operand].next_use = next_use;
            if next_use == NextUse::Never {
                self.forget(operand);
            }
        }
        if let Some(dest) = written(&stmt) {
            let is_dirty = self.body.transferred(&stmt).is_none();
            self.forget(dest);
            let shared = moved(&stmt)
                .map(held_in)
                .filter(|&source| self.register_descriptors[source].len() < MOST_SHARING);
            let register = shared.unwrap_or_else(|| {
                let reusable: SmallVec<[Register; 2]> = reusable(&stmt).map(held_in).collect();
                let barred = read_late(&stmt)
                    .map(held_in)
                    .filter(|late| !reusable.contains(late));
                self.get_reg(|register| Some(register) != barred, &reusable)
            });
            stmt.dest = Some(self.frame.register(register));
            if next_uses[0] != NextUse::Never {
                self.register_descriptors[register].push(dest);
                self.address_descriptors[dest] = AddressDescriptor {
                    register: Some(register),
                    is_dirty,
                    next_use: next_uses[0],
                };
            }
        }
        if stmt.op.ends_block() {
            self.store_all();
        }
        replace_reads(&mut stmt, |operand| self.frame.register(held_in(operand)));
        emit(stmt, &mut self.out);
    }

    /// The register that holds an operand, which is loaded if need be, though not over the instruction's other operands.
    fn load(&mut self, operand: Virtual, operands: &[Virtual]) -> Register {
        if let Some(register) = self.address_descriptors[operand].register {
            return register;
        }
        let busy: SmallVec<[_; 3]> = operands
            .iter()
            .map(|&other| self.address_descriptors[other].register)
            .collect();
        let register = self.get_reg(|register| !busy.contains(&Some(register)), &[]);
        let home = self.frame.home(&mut self.body.virtuals[operand]);
        self.out
            .push(Stmt::copy(self.frame.register(register), home).at_line(self.line));
        self.register_descriptors[register].push(operand);
        self.address_descriptors[operand].register = Some(register);
        register
    }

    /// Frees the register that is wanted latest. Among equals it takes one that saves a move, then one that saves stores.
    fn get_reg(
        &mut self,
        is_allowed: impl Fn(Register) -> bool,
        reusable: &[Register],
    ) -> Register {
        let cost = |&register: &Register| {
            let held = self.register_descriptors[register]
                .iter()
                .map(|&variable| self.address_descriptors[variable]);
            let wanted = held
                .clone()
                .map(|descriptor| descriptor.next_use)
                .fold(NextUse::Later, NextUse::min);
            let stores = held
                .clone()
                .filter(|descriptor| descriptor.is_dirty)
                .count();
            (
                Reverse(wanted),
                !reusable.contains(&register),
                stores,
                held.len(),
            )
        };
        let allowed = (0..self.register_descriptors.len()).filter(|&register| is_allowed(register));
        let register = allowed
            .min_by_key(cost)
            .expect("no instruction needs more registers than there are");
        self.store(register);
        self.free(register);
        register
    }

    /// Brings memory up to date with a register.
    fn store(&mut self, register: Register) {
        for &variable in &self.register_descriptors[register] {
            if std::mem::take(&mut self.address_descriptors[variable].is_dirty) {
                let home = self.frame.home(&mut self.body.virtuals[variable]);
                self.out
                    .push(Stmt::copy(home, self.frame.register(register)).at_line(self.line));
            }
        }
    }

    fn store_all(&mut self) {
        (0..self.register_descriptors.len()).for_each(|register| self.store(register));
    }

    fn free(&mut self, register: Register) {
        for variable in self.register_descriptors[register].drain(..) {
            self.address_descriptors[variable].register = None;
        }
    }

    /// Drops a value that nothing wants any more.
    fn forget(&mut self, variable: Virtual) {
        let descriptor = &mut self.address_descriptors[variable];
        descriptor.is_dirty = false;
        if let Some(register) = descriptor.register.take() {
            self.register_descriptors[register].retain(|&other| other != variable);
        }
    }
}

/// The explanation of one piece: a row for each statement, with its code and the descriptors after it.
#[derive(Default)]
struct Table {
    rows: Vec<[String; 4]>,
    /// How much of the piece's code the rows show.
    shown: usize,
    /// The latest variables that the piece has mentioned.
    variables: Vec<Virtual>,
}

impl Table {
    const MOST_VARIABLES: usize = 16;

    fn mention(&mut self, stmt: &Stmt) {
        for variable in stmt.vars().filter_map(Virtual::of) {
            if !self.variables.contains(&variable) {
                self.variables.push(variable);
            }
        }
        self.variables
            .drain(..self.variables.len().saturating_sub(Self::MOST_VARIABLES));
    }

    fn add(&mut self, statement: String, local: &Local) {
        let Local { body, frame, .. } = local;
        let names = |held: &[Virtual]| {
            held.iter()
                .map(|&variable| frame.name(body, variable))
                .collect::<Vec<_>>()
                .join(",")
        };
        let registers = local
            .register_descriptors
            .iter()
            .enumerate()
            .filter(|(_, held)| !held.is_empty());
        let registers = registers
            .map(|(register, held)| format!("{}={}", frame.register_name(register), names(held)));
        let addresses = self.variables.iter().filter_map(|&variable| {
            let AddressDescriptor {
                register,
                is_dirty,
                next_use,
            } = local.address_descriptors[variable];
            let places = register
                .map(|register| frame.register_name(register))
                .into_iter();
            let places: Vec<_> = places.chain((!is_dirty).then(|| "memory".into())).collect();
            (next_use != NextUse::Never)
                .then(|| format!("{}={}", frame.name(body, variable), places.join(",")))
        });
        let (registers, addresses) = (
            registers.collect::<Vec<_>>().join(" "),
            addresses.collect::<Vec<_>>().join(" "),
        );
        let first = self.rows.len();
        let code = local.out[self.shown..]
            .iter()
            .map(|stmt| frame.instruction_text(stmt));
        self.rows.extend(
            code.map(|instruction| [String::new(), instruction, String::new(), String::new()]),
        );
        self.rows
            .resize(self.rows.len().max(first + 1), Default::default());
        self.rows[first][0] = statement;
        let last = self.rows.len() - 1;
        (self.rows[last][2], self.rows[last][3], self.shown) =
            (registers, addresses, local.out.len());
    }

    fn write(mut self, local: &Local, text: &mut String) {
        if self.shown < local.out.len() {
            self.add("(at the end)".into(), local);
        }
        self.rows.insert(
            0,
            [
                "statement",
                "code",
                "register descriptors",
                "address descriptors",
            ]
            .map(String::from),
        );
        let width = |column: usize| {
            self.rows
                .iter()
                .map(|row| row[column].chars().count())
                .max()
                .unwrap_or(0)
                .min(60)
        };
        let [one, two, three] = [0, 1, 2].map(width);
        for [statement, code, registers, addresses] in &self.rows {
            let row = format!("  {statement:one$}  {code:two$}  {registers:three$}  {addresses}");
            let _ = writeln!(text, "{}", row.trim_end());
        }
        text.push('\n');
    }
}
