//! The table of topics. A new one is a row here, and its motifs in `set/motifs.txt`.

use tac_print::TableName;

/// The topic of an exercise that names none.
pub(crate) const OPTIMIZE: &str = "optimize";
/// The topic whose pass finds more to do in its own result.
pub(crate) const UNROLL: &str = "unroll";

#[derive(Debug)]
pub(crate) struct Topic {
    pub name: &'static str,
    pub title: &'static str,
    pub answer: Answer,
    /// What the student is told to do.
    pub task: &'static str,
}

/// What a student hands in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Answer {
    /// This table, filled in.
    Table(TableName),
    /// A listing in which the pass of the topic's name finds nothing more to do.
    Pass,
    /// A listing that takes as few steps as that of `-O2`.
    Fastest,
}

/// What the mark of a right listing depends on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Measure {
    /// The changes that the pass no longer finds.
    Changes,
    /// The steps that it saves.
    Steps,
    Both,
}

impl Topic {
    pub(crate) fn measure(&self) -> Measure {
        match self.name {
            // The pass would go on changing a loop that is as the task asks.
            OPTIMIZE | UNROLL | "rotate" => Measure::Steps,
            // Its gain is in the order of the cells, which steps do not show.
            "interchange" => Measure::Changes,
            _ => Measure::Both,
        }
    }

    pub(crate) fn named(name: &str) -> Option<&'static Self> {
        let name = if name == "coloring" {
            "colouring"
        } else {
            name
        };
        TOPICS.iter().find(|topic| topic.name == name)
    }
}

/// The names that `--topic` takes.
pub(crate) fn names() -> impl Iterator<Item = &'static str> {
    TOPICS.iter().map(|topic| topic.name)
}

const TOPICS: &[Topic] = &[
    Topic {
        name: "blocks",
        title: "Basic blocks",
        answer: Answer::Table(TableName::Blocks),
        task: "Split the listing into basic blocks, and call them B1, B2 and so on from the top. For each, give the \
            numbers of its statements, and its predecessors and successors, with ENTRY and EXIT among them.",
    },
    Topic {
        name: "dominators",
        title: "Dominators",
        answer: Answer::Table(TableName::Dominators),
        task: "Give each block's dominators, its immediate dominator and its dominance frontier. The first \
            block's immediate dominator is ENTRY.",
    },
    Topic {
        name: "loops",
        title: "Natural loops",
        answer: Answer::Table(TableName::BackEdges),
        task: "Find each back edge, write it as in `B3 -> B2`, and give its natural loop.",
    },
    Topic {
        name: "live",
        title: "Live variables",
        answer: Answer::Table(TableName::Live),
        task: "Give use, def, IN and OUT of each block. A block uses a name if it reads it before it assigns it, \
            and defines it if it assigns it.",
    },
    Topic {
        name: "reaching",
        title: "Reaching definitions",
        answer: Answer::Table(TableName::Reaching),
        task: "Give gen, kill, IN and OUT of each block. A definition goes by the number of its statement. A block \
            kills all the other definitions of each name that it assigns.",
    },
    Topic {
        name: "available",
        title: "Available expressions",
        answer: Answer::Table(TableName::Available),
        task: "Give gen, kill, IN and OUT of each block. A block kills an expression if it changes an operand, and \
            does not compute it again afterwards.",
    },
    Topic {
        name: "busy",
        title: "Very busy expressions",
        answer: Answer::Table(TableName::Busy),
        task: "Give use, kill, IN and OUT of each block. A block uses an expression if it computes it before it \
            changes an operand, and kills it if it changes an operand.",
    },
    Topic {
        name: "constants",
        title: "Constant propagation",
        answer: Answer::Table(TableName::Constants),
        task: "Give the value of each name at the start and at the end of each block: a constant, NAC or UNDEF. \
            What is read from the input is NAC, and both ways of every branch count.",
    },
    Topic {
        name: "lazy-code-motion",
        title: "Lazy code motion",
        answer: Answer::Table(TableName::Lcm),
        task: "Fill in the four tables of lazy code motion: anticipated expressions, then available, postponable \
            and used ones.",
    },
    Topic {
        name: "ud-chains",
        title: "Use-definition chains",
        answer: Answer::Table(TableName::UdChains),
        task: "For each use of a name, give the numbers of the statements whose definitions reach it.",
    },
    Topic {
        name: "next-use",
        title: "Next uses",
        answer: Answer::Table(TableName::NextUse),
        task: "Just after each statement, say whether each of its names is live or dead. Give the number of the \
            statement that reads it next within the block, or `none`.",
    },
    Topic {
        name: "live-statements",
        title: "Liveness of each statement",
        answer: Answer::Table(TableName::LiveStatements),
        task: "Give use, def, IN and OUT of each statement.",
    },
    Topic {
        name: "dag",
        title: "The DAG of a block",
        answer: Answer::Table(TableName::Dag),
        task: "Build the block's DAG. Call the nodes n1, n2 and so on as you make them, a left operand before a \
            right one. For each, give its label, its children, and the names that have its value at the end. A \
            leaf's label is a constant, or a name's first value as in `b0`. A load is `=[]`, and a store `[]=`. \
            Use no algebra: `a + b` and `b + a` are two nodes.",
    },
    Topic {
        name: "ssa",
        title: "Where phis go",
        answer: Answer::Table(TableName::Phis),
        task: "For each name, give the blocks that assign it, and those in which minimal SSA form has a phi for it.",
    },
    Topic {
        name: "colouring",
        title: "Graph colouring",
        answer: Answer::Table(TableName::Conflicts),
        task: "Give the names that each name conflicts with, and colour this graph with as few colours as you can: \
            1, 2 and so on. Two names conflict if one is assigned while the other is live after that statement, \
            unless it is a copy of that other.",
    },
    Topic {
        name: "fold",
        title: "Constant folding",
        answer: Answer::Pass,
        task: "Compute each operation whose operands are constants.",
    },
    Topic {
        name: "const-prop",
        title: "Constant propagation",
        answer: Answer::Pass,
        task: "Replace each name by the constant that it must hold, and compute what then has only constants.",
    },
    Topic {
        name: "algebra",
        title: "Algebraic simplification",
        answer: Answer::Pass,
        task: "Apply identities such as `x + 0 = x`, wherever they hold.",
    },
    Topic {
        name: "strength",
        title: "Strength reduction",
        answer: Answer::Pass,
        task: "Replace operations by cheaper ones that give the same result for every operand.",
    },
    Topic {
        name: "copy-prop",
        title: "Copy propagation",
        answer: Answer::Pass,
        task: "Use the source of each copy in place of its destination, wherever they are sure to be equal.",
    },
    Topic {
        name: "cse",
        title: "Common subexpressions",
        answer: Answer::Pass,
        task: "Reuse each expression that every path has computed already.",
    },
    Topic {
        name: "dce",
        title: "Dead code",
        answer: Answer::Pass,
        task: "Remove each statement whose result is never needed.",
    },
    Topic {
        name: "unreachable",
        title: "Unreachable code",
        answer: Answer::Pass,
        task: "Remove the statements that no path reaches.",
    },
    Topic {
        name: "jumps",
        title: "Flow of control",
        answer: Answer::Pass,
        task: "Shorten the jumps to jumps, over jumps and to the next statement.",
    },
    Topic {
        name: "load-elim",
        title: "Redundant loads and stores",
        answer: Answer::Pass,
        task: "Remove each load of a value that is known, and each store that is overwritten unread.",
    },
    Topic {
        name: "pre",
        title: "Partial redundancy",
        answer: Answer::Pass,
        task: "Where some paths to an expression have computed it, compute it on the others too, and reuse it. No \
            path may compute more than it did.",
    },
    Topic {
        name: "hoist",
        title: "Code hoisting",
        answer: Answer::Pass,
        task: "Compute each very busy expression once, before the branch whose ways all compute it.",
    },
    Topic {
        name: "licm",
        title: "Loop-invariant code motion",
        answer: Answer::Pass,
        task: "Move what never changes in a loop out of it, where that is safe.",
    },
    Topic {
        name: "iv-strength",
        title: "Induction variables",
        answer: Answer::Pass,
        task: "Keep each multiple of a counter up to date by adding, in place of multiplying.",
    },
    Topic {
        name: "iv-elim",
        title: "Eliminating counters",
        answer: Answer::Pass,
        task: "Remove each counter that is only tested, and test a variable that keeps step with it.",
    },
    Topic {
        name: "rotate",
        title: "Loop rotation",
        answer: Answer::Pass,
        task: "Test each loop at its bottom, so that a turn takes one jump.",
    },
    Topic {
        name: "unswitch",
        title: "Loop unswitching",
        answer: Answer::Pass,
        task: "Make each test that never changes in a loop once, in front of two loops.",
    },
    Topic {
        name: UNROLL,
        title: "Loop unrolling",
        answer: Answer::Pass,
        task: "Put at least four turns of each counted loop in one, and step its counter as seldom as you can.",
    },
    Topic {
        name: "fuse",
        title: "Loop fusion",
        answer: Answer::Pass,
        task: "Make one loop of two neighbours, where that is safe.",
    },
    Topic {
        name: "interchange",
        title: "Loop interchange",
        answer: Answer::Pass,
        task: "Swap nested loops so that the inner one walks along a row, where that is safe.",
    },
    Topic {
        name: "inline",
        title: "Inlining",
        answer: Answer::Pass,
        task: "Put a procedure's body in the place of each call of it.",
    },
    Topic {
        name: "tail-call",
        title: "Tail recursion",
        answer: Answer::Pass,
        task: "Turn each procedure's last call of itself into a jump.",
    },
    Topic {
        name: OPTIMIZE,
        title: "Optimization",
        answer: Answer::Fastest,
        task: "Make the listing run as few statements as you can.",
    },
];
