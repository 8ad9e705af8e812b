//! What the reader has to work out for itself: the counter of a `for`, and the types of a temporary that is reused.

use crate::Generator;

impl Generator {
    /// Its counter has a name of its own, which missing code in the body leaves alone.
    pub(crate) fn for_loop(&mut self) {
        self.serial += 1;
        let counter = format!("k{}", self.serial);
        let limit = self.word("2 3 n m");
        self.line(format!(
            "for ({counter} = 0; {counter} < {limit}; {counter}++) {{"
        ));
        self.scope.counters.push(counter);
        self.block(3);
        if self.chance(30) {
            self.missing_code();
        }
        self.scope.counters.pop();
        self.line("}");
    }

    /// One temporary is an integer that is divided, and then a float.
    pub(crate) fn reuse_for_float(&mut self) {
        if !self.has_floats {
            return self.compute();
        }
        let temporary = self.fresh('t');
        let dest = self.target();
        let value = self.value();
        self.binary(&temporary, &value, "+", "3");
        self.binary(&dest, &temporary, "/", "2");
        let float_dest = self.float_target();
        let float = self.float_value();
        self.binary(&temporary, &float, "*", "1.5");
        self.binary(&float_dest, &temporary, "/", "2");
    }
}
