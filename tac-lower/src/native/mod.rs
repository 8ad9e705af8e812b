//! Lowering for a real processor, which passes only values, and whose memory has neither types nor cells to spare.
//!
//! | step | what it does |
//! |---|---|
//! | `dispatch` | gives all calls through addresses one signature |
//! | `references`, `thunks` | turn arguments by `ref` and by `name` into addresses |
//! | `pointees` | finds what each name may point to, and so what the cells hold that it reaches |
//! | `ranks` | finds how many subscripts an array is given through pointers |
//! | `rooms` | decides how many cells each object gets |
//! | `narrow` | refuses what a processor of 32 bits cannot compute |
//!
//! A new statement takes the `number` of the one that it stands for, so that the assembly can quote that.

mod dispatch;
mod narrow;
mod places;
mod pointees;
mod ranks;
mod references;
mod rooms;
mod thunks;

use tac_ir::{Fault, Program, gather_arguments};

pub use self::places::{Place, Places};
pub use self::pointees::{Cell, Pointees};
pub use self::rooms::{Room, Rooms};
use crate::listing::separate_from_main;

/// What lowering has to know of a processor.
#[derive(Clone, Copy, Debug)]
pub struct Processor {
    /// How a message calls it.
    pub title: &'static str,
    /// The bits of its registers: 32 or 64.
    pub bits: u32,
    /// How many cells an array gets that has no declared size.
    pub assumed_cells: u64,
}

/// A program that passes only values, with what is known of its memory.
pub struct Native {
    /// Its main runs once, and has no caller.
    pub program: Program,
    /// A number for each of its variables.
    pub places: Places,
    /// What they may point to.
    pub pointees: Pointees,
    /// The cells of its arrays.
    pub rooms: Rooms,
}

/// Lowers a program for a processor.
pub fn to_native(mut program: Program, processor: Processor) -> Result<Native, Fault> {
    if program.header.target().has_registers {
        return Err(Fault::Input(
            "this is code for the model machine already: leave tac-gen out of the pipeline".into(),
        ));
    }
    if program.procs.iter().any(|proc| proc.graph.is_some()) {
        return Err(Fault::Input(
            "a bare graph has no statements to compile".into(),
        ));
    }
    for proc in &mut program.procs {
        gather_arguments(&program.header, proc);
    }
    separate_from_main(&mut program);
    dispatch::run(&mut program);
    references::run(&mut program);

    let places = Places::new(&program);
    let pointees = Pointees::new(&program, &places);
    if processor.bits == 32 {
        narrow::check(&program, &places, &pointees, processor.title)?;
    }
    let rooms = Rooms::new(&program, &places, &pointees, processor.assumed_cells)?;
    Ok(Native {
        program,
        places,
        pointees,
        rooms,
    })
}
