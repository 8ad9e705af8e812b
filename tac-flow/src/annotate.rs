//! The JSON that `tac-flow` adds to a procedure. Statements count from 1 there, whatever numbers the listing has.

use serde::ser::{Serialize, SerializeMap, Serializer};
use tac_blocks::Cfg;
use tac_ir::{Annotations, Fault, Header, Name, Proc, Show};

use crate::command::Request;
use crate::tables::{Analysis, Budget, Chain, Fact, FactSet, NextUse, Table, Tables};
use crate::{Dag, DagNode, DagValue, Effects, Escapes};

pub(crate) fn annotate(
    header: &Header,
    effects: &Effects,
    proc: &mut Proc,
    requests: &[Request],
    rounds: bool,
    budget: &Budget,
) -> Result<(), Fault> {
    let cfg = Cfg::new(proc);
    tac_blocks::annotate(proc, &cfg);
    let mut annotations = std::mem::take(&mut proc.annotations);
    // DAGs grow only as fast as the code, so they are never refused.
    if requests != [Request::Dag] {
        let tables = Tables::new(header, effects, proc, &cfg, budget)?;
        let solve = |analysis, annotations: &mut Annotations| {
            tables
                .solve(analysis, rounds)
                .map(|table| add_table(annotations, &cfg, analysis, &table))
        };
        for request in requests {
            match request {
                Request::Live => solve(Analysis::Live, &mut annotations)?,
                Request::Reaching => solve(Analysis::Reaching, &mut annotations)?,
                Request::Available => solve(Analysis::Available, &mut annotations)?,
                Request::Chains => add_chains(&mut annotations, &tables)?,
                Request::NextUse => add_next_uses(&mut annotations, &cfg, &tables.next_uses()?),
                Request::Dag => {}
            }
        }
    }
    if requests.contains(&Request::Dag) {
        let (escapes, show) = (Escapes::new(header, effects, proc), Show::new(header, proc));
        let dags = cfg
            .blocks()
            .map(|block| Dag::new(effects, &escapes, proc, cfg.range(block)));
        let nodes = |dag: Dag| {
            dag.nodes()
                .iter()
                .map(|node| Node::new(proc, show, node))
                .collect::<Vec<_>>()
        };
        annotations.set_blocks("dag", dags.map(nodes));
    }
    proc.annotations = annotations;
    Ok(())
}

#[derive(serde::Serialize, PartialEq, Eq, PartialOrd, Ord)]
#[serde(untagged)]
enum Member<'a> {
    Text(&'a str),
    Statement(usize),
}

impl<'a> From<&'a Fact> for Member<'a> {
    fn from(fact: &'a Fact) -> Self {
        match fact {
            Fact::Text(text) => Self::Text(text),
            Fact::Definition { at, .. } => Self::Statement(at + 1),
        }
    }
}

/// An object of sets.
struct Sets<'a>(Vec<(&'static str, Vec<Member<'a>>)>);

impl Serialize for Sets<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(Some(self.0.len()))?;
        self.0
            .iter()
            .try_for_each(|(key, members)| map.serialize_entry(key, members))?;
        map.end()
    }
}

fn members(facts: FactSet<'_>) -> Vec<Member<'_>> {
    let mut members: Vec<_> = facts.iter().map(Member::from).collect();
    members.sort();
    members.dedup();
    members
}

/// A statement that may define several variables is killed only if all its definitions are.
fn killed<'a>(table: &Table, kills: FactSet<'a>) -> Vec<Member<'a>> {
    let facts: Vec<_> = kills.iter().collect();
    let same_statement = |one: &&Fact, other: &&Fact| Member::from(*one) == Member::from(*other);
    let is_whole = |group: &&[&Fact]| {
        let (all, statement) = (table.universe(), Member::from(group[0]));
        let first = || all.partition_point(|fact| Member::from(fact) < statement);
        matches!(statement, Member::Text(_))
            || all
                .get(first() + group.len())
                .is_none_or(|next| Member::from(next) != statement)
    };
    let mut members: Vec<_> = facts
        .chunk_by(same_statement)
        .filter(is_whole)
        .map(|group| Member::from(group[0]))
        .collect();
    members.sort();
    members
}

fn add_table(annotations: &mut Annotations, cfg: &Cfg, analysis: Analysis, table: &Table) {
    let in_and_out = |sets| {
        ["in", "out"]
            .into_iter()
            .zip(<[FactSet; 2]>::map(sets, members))
    };
    let of_block = |block| {
        let [generates, kills] = table.gen_and_kill(block);
        let own = analysis
            .gen_and_kill()
            .into_iter()
            .zip([members(generates), killed(table, kills)]);
        Sets(own.chain(in_and_out(table.in_and_out(block))).collect())
    };
    annotations.set_blocks(analysis.key(), cfg.blocks().map(of_block));
    if table.rounds() > 0 {
        let of_round = |round| {
            cfg.blocks()
                .map(|block| Sets(in_and_out(table.after_round(round, block)).collect()))
                .collect()
        };
        annotations.set(
            analysis.rounds_key(),
            (0..table.rounds()).map(of_round).collect::<Vec<Vec<_>>>(),
        );
    }
}

fn add_chains(annotations: &mut Annotations, tables: &Tables) -> Result<(), Fault> {
    #[derive(serde::Serialize)]
    struct Use {
        statement: usize,
        name: Name,
        definitions: Vec<usize>,
        entry: bool,
    }
    #[derive(serde::Serialize)]
    struct Definition {
        statement: usize,
        name: Name,
        uses: Vec<usize>,
        exit: bool,
    }
    #[derive(serde::Serialize)]
    struct Both {
        ud: Vec<Use>,
        du: Vec<Definition>,
    }
    let numbers = |links: Vec<usize>| links.into_iter().map(|at| at + 1).collect();
    let ud = |Chain {
                  at,
                  name,
                  links,
                  is_open,
              }| Use {
        statement: at + 1,
        name,
        definitions: numbers(links),
        entry: is_open,
    };
    let du = |Chain {
                  at,
                  name,
                  links,
                  is_open,
              }| Definition {
        statement: at + 1,
        name,
        uses: numbers(links),
        exit: is_open,
    };
    let chains = tables.chains()?;
    let both = Both {
        ud: chains.ud.into_iter().map(ud).collect(),
        du: chains.du.into_iter().map(du).collect(),
    };
    annotations.set("chains", both);
    Ok(())
}

fn add_next_uses(annotations: &mut Annotations, cfg: &Cfg, next_uses: &[Vec<NextUse>]) {
    #[derive(serde::Serialize)]
    struct Entry<'a> {
        statement: usize,
        name: &'a str,
        live: bool,
        next: Option<usize>,
    }
    let entries = |at: usize| {
        next_uses[at].iter().map(
            move |NextUse {
                      name,
                      is_live,
                      next,
                  }| Entry {
                statement: at + 1,
                name,
                live: *is_live,
                next: next.map(|next| next + 1),
            },
        )
    };
    annotations.set_blocks(
        "next_use",
        cfg.blocks()
            .map(|block| cfg.range(block).flat_map(entries).collect::<Vec<_>>()),
    );
}

#[derive(serde::Serialize)]
struct Node {
    label: String,
    children: Vec<usize>,
    names: Vec<Name>,
    /// The subscript of a variable's leaf.
    #[serde(skip_serializing_if = "Option::is_none")]
    version: Option<u32>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    killed: bool,
}

impl Node {
    fn new(proc: &Proc, show: Show, node: &DagNode) -> Self {
        let mut names: Vec<_> = node
            .names
            .iter()
            .map(|&var| proc.vars.name(var).clone())
            .collect();
        names.sort();
        let version = if let DagValue::Held(_, version) = node.value {
            Some(version)
        } else {
            None
        };
        Self {
            label: node.label(proc, show),
            children: node.children.to_vec(),
            names,
            version,
            killed: node.is_killed,
        }
    }
}
