//! What the user chooses: the number of registers, and the allocator.

/// How registers are allocated.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Allocator {
    /// Block by block, with register and address descriptors and next uses
    Local,
    /// For a whole procedure, by colouring its interference graph
    #[default]
    Color,
}

/// The machine to generate code for, and how.
#[derive(Clone, Copy, Debug, clap::Args)]
pub struct Config {
    /// How many registers the machine has, at least 2
    #[arg(long, value_name = "K", default_value_t = Config::default().registers, value_parser = register_count)]
    pub registers: u32,
    /// How to allocate them
    #[arg(long, default_value = "color")]
    pub allocator: Allocator,
}

impl Config {
    /// A machine with this many registers, and the allocator to use for it.
    pub fn new(registers: u32, allocator: Allocator) -> Self {
        Self {
            registers,
            allocator,
        }
    }
}

impl Default for Config {
    fn default() -> Self {
        Self::new(8, Allocator::Color)
    }
}

fn register_count(text: &str) -> Result<u32, &'static str> {
    text.parse()
        .ok()
        .filter(|&count| count >= 2)
        .ok_or("give a whole number, and at least 2")
}
