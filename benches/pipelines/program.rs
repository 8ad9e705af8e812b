//! Seeded programs of any size, as a first front end would be given them: counted loops over arrays, tests, and
//! formulas that repeat their parts.

use fastrand::Rng;

/// Every subscript is below this, so that LLVM's arrays are never left.
pub const CELLS: i64 = 128;
pub const ARRAYS: [&str; 3] = ["xs", "ys", "zs"];
/// No loop goes round more often.
const TRIPS: i64 = 7;

#[derive(Clone)]
pub enum Expr {
    Number(i64),
    Name(String),
    Cell(&'static str, Box<Expr>),
    Binary(Box<Expr>, &'static str, Box<Expr>),
}

pub enum Stmt {
    Assign(String, Expr),
    Store(&'static str, Expr, Expr),
    /// The first part runs if the first expression is the smaller.
    IfLess(Expr, Expr, Vec<Stmt>, Vec<Stmt>),
    /// Counts from 0 to below a bound.
    For(String, Expr, Vec<Stmt>),
}

/// A procedure has the parameter `seed`, and returns `total`.
pub type Body = Vec<Stmt>;

/// Procedures of about `each` statements of three-address code, which come to `statements` in all.
pub fn generate(statements: usize, each: usize, seed: u64) -> Vec<Body> {
    let mut rng = Rng::with_seed(seed);
    let mut bodies = Vec::new();
    let mut made = 0;
    while made < statements {
        let mut writer = Writer {
            rng: rng.fork(),
            names: vec!["seed".into()],
            ..Writer::default()
        };
        let mut body = vec![Stmt::Assign("total".into(), name("seed"))];
        while writer.size < each {
            writer.paragraph(&mut body);
        }
        made += writer.size;
        bodies.push(body);
    }
    bodies
}

fn name(name: &str) -> Expr {
    Expr::Name(name.into())
}

#[derive(Default)]
struct Writer {
    rng: Rng,
    /// The variables that are set, of which the last few are in use.
    names: Vec<String>,
    counters: Vec<String>,
    /// About how many statements of three-address code there are so far.
    size: usize,
}

impl Writer {
    /// A few new variables, some work on them, and their share of the result.
    fn paragraph(&mut self, body: &mut Body) {
        let first = self.names.len();
        for _ in 0..3 {
            let value = if self.rng.u8(..3) == 0 {
                name("total")
            } else {
                self.leaf()
            };
            self.names.push(format!("x{}", self.names.len()));
            body.push(Stmt::Assign(
                self.names[self.names.len() - 1].clone(),
                value,
            ));
        }
        body.extend(self.block(4, 0));
        for index in first..first + 2 {
            let scaled = self.binary(name("total"), "*", Expr::Number(37));
            body.push(Stmt::Assign(
                "total".into(),
                self.binary(scaled, "+", name(&self.names[index].clone())),
            ));
        }
        self.size += 5;
    }

    fn block(&mut self, length: usize, depth: usize) -> Vec<Stmt> {
        (0..length).map(|_| self.statement(depth)).collect()
    }

    fn statement(&mut self, depth: usize) -> Stmt {
        self.size += 1;
        match self.rng.u8(..10) {
            0 | 1 if depth < 3 && self.counters.len() < 2 => {
                let counter = format!("k{}", self.size);
                let limit = self.variable();
                let bound = self.binary(name(&limit), "&", Expr::Number(TRIPS));
                self.counters.push(counter.clone());
                let body = self.block(2, depth + 1);
                self.counters.pop();
                self.size += 4;
                Stmt::For(counter, bound, body)
            }
            2 if depth < 3 => {
                self.size += 1;
                Stmt::IfLess(
                    name(&self.variable()),
                    self.leaf(),
                    self.block(1, depth + 1),
                    self.block(1, depth + 1),
                )
            }
            3 | 4 => Stmt::Store(self.array(), self.subscript(), self.formula()),
            _ => Stmt::Assign(self.variable(), self.formula()),
        }
    }

    fn formula(&mut self) -> Expr {
        let left = self.term();
        let right = if self.rng.u8(..4) == 0 {
            left.clone()
        } else {
            self.term()
        };
        self.operate(left, right)
    }

    fn term(&mut self) -> Expr {
        match self.rng.u8(..5) {
            0 => {
                self.size += 1;
                Expr::Cell(self.array(), self.subscript().into())
            }
            1 => self.leaf(),
            _ => {
                let left = self.leaf();
                let right = self.leaf();
                self.operate(left, right)
            }
        }
    }

    /// A cell of a matrix in a nest, a neighbour in a loop, and else any cell.
    fn subscript(&mut self) -> Expr {
        match &self.counters.clone()[..] {
            [row, column] => {
                let start = self.binary(name(row), "*", Expr::Number(TRIPS + 1));
                self.binary(start, "+", name(column))
            }
            [counter] => {
                let offset = Expr::Number(self.rng.i64(0..3));
                self.binary(name(counter), "+", offset)
            }
            _ => {
                let any = name(&self.variable());
                self.binary(any, "&", Expr::Number(CELLS - 1))
            }
        }
    }

    fn leaf(&mut self) -> Expr {
        match (self.rng.u8(..8), self.counters.last()) {
            (0 | 1, _) => Expr::Number(self.rng.i64(0..10)),
            (2, Some(counter)) => name(counter),
            _ => name(&self.variable()),
        }
    }

    fn variable(&mut self) -> String {
        let oldest_in_use = self.names.len().saturating_sub(6);
        let index = self.rng.usize(oldest_in_use..self.names.len());
        self.names[index].clone()
    }

    fn array(&mut self) -> &'static str {
        ARRAYS[self.rng.usize(..ARRAYS.len())]
    }

    fn operate(&mut self, left: Expr, right: Expr) -> Expr {
        let op = ["+", "+", "-", "*", "*", "|"][self.rng.usize(..6)];
        self.binary(left, op, right)
    }

    fn binary(&mut self, left: Expr, op: &'static str, right: Expr) -> Expr {
        self.size += 1;
        Expr::Binary(left.into(), op, right.into())
    }
}
