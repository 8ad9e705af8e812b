//! Output. With the C library, a whole `print` is mostly one call of `printf`. Under SPIM each piece is a system call.

use tac_ir::{FloatFormat, Kind, Operand, Stmt, Type};

use super::Translator;
use crate::inst::{Arg, Opcode, Ty};

/// SPIM's services.
const PRINT_INTEGER: i64 = 1;
const PRINT_TEXT: i64 = 4;
const PRINT_BYTE: i64 = 11;

/// A part of what a statement writes.
enum Piece {
    Text(String),
    Integer(Arg),
    /// The address of a text.
    TextAt(Arg),
    /// A value that this routine writes.
    ByRoutine(&'static str, Arg),
}

impl Translator<'_> {
    /// Writes values, with text before, between and after them.
    pub(super) fn write(&mut self, open: &str, values: &[Operand], between: &str, close: &str) {
        let mut pieces = Vec::new();
        add_text(&mut pieces, open);
        for (position, &value) in values.iter().enumerate() {
            if position > 0 {
                add_text(&mut pieces, between);
            }
            match self.piece(value) {
                Piece::Text(text) => add_text(&mut pieces, &text),
                piece => pieces.push(piece),
            }
        }
        add_text(&mut pieces, close);
        if self.target.system().has_c_library {
            self.write_by_printf(pieces);
        } else {
            self.write_by_system_calls(pieces);
        }
    }

    fn piece(&mut self, operand: Operand) -> Piece {
        match operand {
            Operand::Text(text) => return Piece::Text(self.proc.texts[text].to_string()),
            Operand::Int(value) => return Piece::Text(value.to_string()),
            Operand::Var(var) if self.proc.vars[var].kind == Kind::Array => {
                return Piece::Text(format!("&{}", self.proc.vars.name(var)));
            }
            _ => {}
        }
        let native = &self.unit.native;
        let may_be_string = |var| native.pointees.may_be_string(self.place(var));
        let routine = match self.proc.type_of(operand) {
            Type::BOOL => return self.truth_word(operand),
            Type::CHAR => "put_code_point",
            Type::STRING => "put_string_or_integer",
            Type::FLOAT32 => "put_float32",
            Type::FLOAT => match native.program.header.meaning().float_format {
                FloatFormat::Shortest => "put_float",
                FloatFormat::SeventeenDecimals => "put_decimals",
            },
            _ if operand.var().is_some_and(may_be_string) => "put_string_or_integer",
            _ => return Piece::Integer(self.operand(operand).arg),
        };
        Piece::ByRoutine(routine, self.operand(operand).arg)
    }

    /// The two words lie eight bytes apart, so a shift chooses between them.
    fn truth_word(&mut self, operand: Operand) -> Piece {
        let word = self.target.word;
        let truth = self.operand(operand).arg;
        let words = Arg::Symbol(self.symbols.text("false\0\0\0true"));
        let offset = self.compute(Opcode::Shl, word, &[truth, Arg::Int(3)]);
        Piece::TextAt(self.compute(Opcode::Add, word, &[words, offset]))
    }

    fn write_by_printf(&mut self, pieces: Vec<Piece>) {
        let mut format = String::new();
        let mut args = Vec::new();
        for piece in pieces {
            match piece {
                Piece::Text(text) => format += &text.replace('%', "%%"),
                Piece::Integer(value) => {
                    format += "%ld";
                    args.push(value);
                }
                Piece::TextAt(address) => {
                    format += "%s";
                    args.push(address);
                }
                Piece::ByRoutine(routine, value) => {
                    self.printf(&std::mem::take(&mut format), std::mem::take(&mut args));
                    self.routine(routine, &[value]);
                }
            }
        }
        self.printf(&format, args);
    }

    fn printf(&mut self, format: &str, mut args: Vec<Arg>) {
        if !format.is_empty() {
            args.insert(0, Arg::Symbol(self.symbols.text(format)));
            self.external("printf", &args);
        }
    }

    fn write_by_system_calls(&mut self, pieces: Vec<Piece>) {
        for piece in pieces {
            let (service, value) = match piece {
                Piece::Text(text) => match *text.as_bytes() {
                    [byte] => (PRINT_BYTE, Arg::Int(byte.into())),
                    _ => (PRINT_TEXT, Arg::Symbol(self.symbols.text(&text))),
                },
                Piece::Integer(value) => (PRINT_INTEGER, value),
                Piece::TextAt(address) => (PRINT_TEXT, address),
                Piece::ByRoutine(routine, value) => {
                    self.routine(routine, &[value]);
                    continue;
                }
            };
            self.emit(
                Opcode::SystemCall,
                Ty::Int32,
                None,
                &[Arg::Int(service), value],
            );
        }
    }

    pub(super) fn put_character(&mut self, stmt: &Stmt) {
        let code = self.operand_as(stmt.args[0], self.target.word);
        let known = code
            .int()
            .and_then(|code| char::from_u32(code.try_into().ok()?));
        match known {
            Some(character) => self.write(&character.to_string(), &[], "", ""),
            None => self.routine("put_character", &[code, self.line_number()]),
        }
    }
}

/// Joins a text to the one before it. A byte 0 would end it, so that is written apart.
fn add_text(pieces: &mut Vec<Piece>, text: &str) {
    for character in text.chars() {
        match pieces.last_mut() {
            _ if character == '\0' => pieces.push(Piece::ByRoutine("put_byte", Arg::Int(0))),
            Some(Piece::Text(last)) => last.push(character),
            _ => pieces.push(Piece::Text(character.into())),
        }
    }
}
