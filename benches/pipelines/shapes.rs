//! Listings whose flow graphs are extreme in one way each, and that make a careless algorithm quadratic.

/// What the size counts, the size to measure at, and the listing of that size.
pub type Shape = (&'static str, usize, fn(usize) -> String);

pub const SHAPES: &[Shape] = &[
    ("blocks in a row", 100_000, diamonds),
    ("jumps to one label", 100_000, early_exits),
    ("loops in a row", 10_000, neighbours),
    ("loops in a nest", 1_000, nest),
    ("values live at once", 100_000, crowd),
    ("copies in a chain", 100_000, copies),
    ("stores to one array", 100_000, stores),
    ("calls in a chain", 10_000, calls),
    ("arguments by name that double", 64, doubling),
    ("exits, each with a live name", 10_000, returns),
    ("names live at one label", 10_000, crowded_join),
    ("stores that a test guards", 10_000, guarded_stores),
    ("cases that fall through", 10_000, cases),
    ("random jumps", 10_000, random_jumps),
    ("names between undefined calls", 10_000, missing_calls),
    ("procedures, each with a global", 10_000, globals),
];

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|index| line(index) + "\n").collect()
}

fn diamonds(blocks: usize) -> String {
    let diamond = |k| {
        format!("if x < {k} goto A{k}\ny = y + x\ngoto B{k}\nA{k}: y = y * 3\nB{k}: x = x xor y")
    };
    format!("read x\n{}print y\n", lines(blocks / 3, diamond))
}

fn early_exits(jumps: usize) -> String {
    format!(
        "read x\n{}Out: print x, y\n",
        lines(jumps, |k| format!(
            "x = x * 5\ny = {k}\nif x == {k} goto Out"
        ))
    )
}

fn neighbours(loops: usize) -> String {
    let one = |k| {
        format!(
            "i = 0\nA{k}: if i >= n goto B{k}\nt = 4 * i\nu = n * {k}\nv = a[t]\na[t] = u + v\ni = i + 1\ngoto A{k}\nB{k}:"
        )
    };
    format!("read n\n{}print a[4]\n", lines(loops, one))
}

fn nest(depth: usize) -> String {
    let open = lines(depth, |k| {
        format!("i{k} = 0\nA{k}: if i{k} >= n goto B{k}\nt{k} = n * {k}\ns = s + t{k}")
    });
    let close = lines(depth, |k| {
        format!("i{0} = i{0} + 1\ngoto A{0}\nB{0}:", depth - 1 - k)
    });
    format!("read n\n{open}{close}print s\n")
}

fn crowd(values: usize) -> String {
    format!(
        "{}{}",
        lines(values, |k| format!("read v{k}")),
        lines(values, |k| format!("print v{k}"))
    )
}

fn copies(length: usize) -> String {
    format!(
        "read c0\n{}print c{length}\n",
        lines(length, |k| format!("c{} = c{k}", k + 1))
    )
}

fn stores(count: usize) -> String {
    format!(
        "read x\n{}print a[x]\n",
        lines(count, |k| format!(
            "a[{k}] = x\ny = a[{}]\nx = x + y",
            k / 2
        ))
    )
}

fn calls(depth: usize) -> String {
    let link = |k| {
        format!(
            "proc f{k}(x) {{\ny = f{0}(x)\nz = f{0}(y)\nreturn z\n}}",
            k + 1
        )
    };
    format!(
        "{}proc f{depth}(x) {{\nreturn x * 3\n}}\nread n\nprint f0(n)\n",
        lines(depth, link)
    )
}

fn doubling(depth: usize) -> String {
    let link = |k| format!("proc f{}(name a) {{ return f{k}(a + a) }}", k + 1);
    format!(
        "proc f0(name a) {{ return a + a }}\n{}print f{depth}(x)\n",
        lines(depth, link)
    )
}

fn returns(count: usize) -> String {
    lines(count, |k| {
        format!("x{k} = a + {k}\nif x{k} > b goto L{k}\nreturn\nL{k}:")
    })
}

fn crowded_join(count: usize) -> String {
    let jumps = lines(count, |k| format!("x{k} = a + {k}\nif x{k} > b goto Out"));
    format!("{jumps}Out:\n{}", lines(count, |k| format!("print x{k}")))
}

fn guarded_stores(count: usize) -> String {
    lines(count, |k| {
        format!("p = &x{k}\nif c > {k} goto L{k}\n*p = *q + {k}\nL{k}: y = y + x{k}")
    })
}

fn cases(count: usize) -> String {
    lines(count, |k| format!("if c == {k} goto L{k}"))
        + &lines(count, |k| format!("L{k}: x{k} = a + {k}"))
}

/// The flow graph is irreducible.
fn random_jumps(count: usize) -> String {
    lines(count, |k| {
        let mut rng = fastrand::Rng::with_seed(k as u64);
        let [dest, source, tested] = [(); 3].map(|()| rng.usize(..20));
        format!(
            "L{k}: x{dest} = x{source} + {k}\nif x{tested} > b goto L{}",
            rng.usize(..count)
        )
    })
}

fn missing_calls(count: usize) -> String {
    lines(count, |k| {
        format!("x{k} = a + {k}\ncall f()\nif x{k} > b goto L{k}\ny = y + x{k}\nL{k}:")
    })
}

fn globals(count: usize) -> String {
    let procedures = lines(count, |k| {
        format!("int g{k}\nproc f{k}(x) {{\ng{k} = g{k} + x\n}}")
    });
    procedures + &lines(count, |k| format!("call f{k}(a)\nprint g{k}"))
}

pub fn else_if_chain(arms: usize) -> String {
    let chain = lines(arms, |k| format!("if (x == {k}) {{ y = x + {k} }} else"));
    format!("read x\n{}{{ y = 0 }}\nprint y\n", chain.replace('\n', " "))
}
