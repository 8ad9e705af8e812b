//! `tac-parse` reads DOT as Graphviz does, and reads back what `tac-dot` draws.

#[allow(dead_code)]
#[path = "support/shell.rs"]
mod shell;

use std::collections::BTreeSet;
use std::process::ExitCode;

use fastrand::Rng;
use serde_json::Value;

const WRITTEN: &[&str] = &[
    "/* a\n digraph { no } */ # 1 \"f.c\"\n// b\nSTRICT\nDiGraph\n\"a b\" + \"c\"\n{ Node [shape=box] a -> a -> b # c -> d\n }",
    "digraph { a:p:sw -> b:n; 01 -> 1 -> 1. -> -.5; a, b -> c, d }",
    "digraph { \"a\\\nb\" -> ab -> \"a\" + \"c\"; <a> -> a; <<b>x</b>> -> \"\\\"\" -> \"\\\\\" -> \"\\n\" -> \"//\" }",
    "digraph { x₁ -> x1 -> x² -> α×β -> Ａ -> A -> 入口; \"a\n≤ “b”\" -> \"→\" }",
    "digraph { subgraph s { a } x -> subgraph s {} -> subgraph s { b }; subgraph t { subgraph s { c } } y -> subgraph s {} }",
    "digraph { a -> { b -> c; { d } } -> {} -> e; rankdir = LR; \"node\" -> nodes [a=1; b=2, c=3] [] }",
    "digraph { { edge [style=invis] a -> b; { c -> d; d -> c [style=bold] } } e -> f [dir=back]; g -> h [dir=both] }",
    "strict digraph { a -> b [style=invis]; a -> b; c -> d; c -> d [style=invis] }",
    "digraph { a -> b [key=1, style=invis]; a -> b [key=1]; c -> d [style=invis]; c -> d }",
];

fn main() -> ExitCode {
    let trials = vec![
        shell::trial("written".into(), "-Tplain", || {
            agree(WRITTEN.iter().map(|&text| text.into()).collect())
        }),
        shell::trial("random".into(), "-Tplain", || {
            agree((0..300).map(random_graph).collect())
        }),
        shell::trial("pictures".into(), "", || read_back("cat")),
        shell::trial("pictures laid out".into(), "-Tplain", || {
            read_back("dot -Tdot")
        }),
    ];
    libtest_mimic::run(&libtest_mimic::Arguments::from_args(), trials).exit_code()
}

/// The JSON values that a script writes.
fn run(script: &str, stdin: &str) -> Result<Vec<Value>, String> {
    let written = shell::bash(script, stdin, shell::scratch().path())?;
    let values: Vec<_> = serde_json::Deserializer::from_str(&written.stdout)
        .into_iter()
        .map_while(Result::ok)
        .collect();
    if values.is_empty() {
        Err(format!("{script}\n{}", written.stderr))
    } else {
        Ok(values)
    }
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

type Graph = (BTreeSet<String>, BTreeSet<(String, String)>);

/// Checks that `tac-parse` and `dot` find the same nodes and edges in each graph.
fn agree(texts: Vec<String>) -> Result<(), String> {
    let file = texts.join("\n");
    let theirs = run("dot -Kosage -Tjson0", &file)?;
    let program = run("tac-parse", &file)?;
    let ours = list(&program[0]["procs"]);
    assert_eq!((theirs.len(), ours.len()), (texts.len(), texts.len()));
    for ((text, theirs), ours) in texts.iter().zip(&theirs).zip(ours) {
        assert_eq!(our_graph(&ours["graph"]), their_graph(theirs), "{text}");
    }
    Ok(())
}

fn our_graph(graph: &Value) -> Graph {
    let name = |end: &Value| {
        end.as_u64()
            .map_or(end, |index| &graph["nodes"][index as usize])
            .to_string()
    };
    let edges = list(&graph["edges"])
        .iter()
        .map(|edge| (name(&edge[0]), name(&edge[1])));
    (
        list(&graph["nodes"]).iter().map(Value::to_string).collect(),
        edges.collect(),
    )
}

fn their_graph(graph: &Value) -> Graph {
    let objects = list(&graph["objects"]);
    let name = |index: &Value| objects[index.as_u64().unwrap() as usize]["name"].to_string();
    let mut edges = BTreeSet::new();
    for edge in list(&graph["edges"])
        .iter()
        .filter(|edge| edge["style"] != "invis")
    {
        let tail = name(&edge["tail"]);
        let head = name(&edge["head"]);
        if edge["dir"] == "back" || edge["dir"] == "both" {
            edges.insert((head.clone(), tail.clone()));
        }
        if edge["dir"] != "back" {
            edges.insert((tail, head));
        }
    }
    let nodes = &objects[graph["_subgraph_cnt"].as_u64().unwrap() as usize..];
    (
        nodes.iter().map(|node| node["name"].to_string()).collect(),
        edges,
    )
}

fn pick(rng: &mut Rng, choices: &[&'static str]) -> &'static str {
    choices[rng.usize(..choices.len())]
}

fn random_graph(seed: u64) -> String {
    let rng = &mut Rng::with_seed(seed);
    format!(
        "{} {{ first {} }}",
        pick(rng, &["digraph", "strict DIGRAPH g", "Digraph 1"]),
        statements(rng, 0)
    )
}

fn statements(rng: &mut Rng, depth: u32) -> String {
    let mut text = String::new();
    for _ in 0..rng.u32(0..5) {
        if rng.u8(..6) == 0 {
            text += pick(
                rng,
                &[
                    "NODE [shape=box]",
                    "Edge [color=red]",
                    "graph []",
                    "label = \"a -> z\"",
                ],
            );
        } else {
            let ends: Vec<_> = (0..rng.u32(1..4)).map(|_| end(rng, depth)).collect();
            text += &ends.join(pick(rng, &["->", " -> ", "\n->/* } */"]));
            text += pick(
                rng,
                &[
                    "",
                    "",
                    " [label=<<i>]</i>>]",
                    "[color=red;][a=\"]\",b=1]",
                    "[style=invis]",
                    "[dir=back]",
                ],
            );
        }
        text += pick(
            rng,
            &[
                " ",
                ";",
                "\n",
                "\r\n",
                " // y -> z\n",
                "\n# z\n",
                " /* \" */ ",
            ],
        );
    }
    text
}

fn end(rng: &mut Rng, depth: u32) -> String {
    if depth < 3 && rng.u8(..4) == 0 {
        let opening = pick(
            rng,
            &["", "subgraph", "subgraph s", "SubGraph \"s\"", "subgraph t"],
        );
        return format!("{opening}{{{}}}", statements(rng, depth + 1));
    }
    let names = [
        "a",
        "b",
        "A",
        "\"a\"",
        "<b>",
        "\"a\"+\"b\"",
        "\"a\\\nb\"",
        "1",
        "01",
        "-1.5",
        "é₁",
        "\"\\\"#\"",
        "edges",
        "_",
    ];
    let node = |_| {
        format!(
            "{}{}",
            pick(rng, &names),
            pick(rng, &["", "", "", ":n", ":p:sw", " : \"q\""])
        )
    };
    (0..1 + depth as usize % 2)
        .map(node)
        .collect::<Vec<_>>()
        .join(",")
}

/// Each block of each procedure, with its successors.
fn blocks(program: &Value) -> BTreeSet<(String, String, BTreeSet<String>)> {
    let mut blocks = BTreeSet::new();
    for proc in list(&program["procs"]) {
        for block in list(&proc["blocks"]) {
            let succs = list(&block["succs"]).iter().map(Value::to_string).collect();
            blocks.insert((proc["name"].to_string(), block["name"].to_string(), succs));
        }
    }
    blocks
}

/// Checks that a picture, after a filter, reads back as the flow graph that it shows.
fn read_back(filter: &str) -> Result<(), String> {
    let listings = [
        include_str!("../examples/partition.tac"),
        include_str!("../examples/squares.tac"),
        "print \"<a -> b>\"\nL: goto L\nx = 1",
        r#"digraph { "50%41" -> "a\"b" -> <c\> -> "50%41"; <c\> -> "x₁"; legend }"#,
    ];
    for listing in listings {
        let expected = blocks(&run("tac-parse | tac-blocks", listing)?[0]);
        assert!(expected.len() >= 3);
        for analysis in ["cat", "tac-dom"] {
            // A bare graph has no listing.
            let round_trip = if listing.starts_with("digraph") {
                "cat"
            } else {
                "tac-print | tac-parse"
            };
            let script = format!(
                "tac-parse | {analysis} | tac-dot | {filter} | tac-parse | {round_trip} | tac-blocks"
            );
            assert_eq!(
                blocks(&run(&script, listing)?[0]),
                expected,
                "{script}\n{listing}"
            );
        }
    }
    Ok(())
}
