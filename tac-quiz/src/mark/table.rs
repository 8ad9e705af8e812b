//! Marks a filled-in table, cell by cell.

use std::collections::BTreeSet;

use tac_ir::{Fault, Program};
use tac_print::{Grid, Role, TableName};

use super::reasons::{self, Mistake};
use super::report::{Marked, percent};
use super::rows::{self, Rows};
use super::spelling::{Kind, Member, members};

/// The columns whose cells are names, also if all of those look like `b1` or `n2`.
const OF_NAMES: [&str; 10] = [
    "use",
    "def",
    "Name",
    "name",
    "Names",
    "Conflicts with",
    "Label",
    "Uses",
    "Variable",
    "Statement",
];

pub(super) struct TableKey {
    program: Program,
    name: TableName,
    grids: Vec<Grid>,
}

/// How an answer has fared so far.
#[derive(Default)]
struct Tally {
    right: usize,
    cells: usize,
    /// What is wrong with the first wrong cell, and why.
    first_mistake: Vec<String>,
    is_untouched: bool,
}

impl Tally {
    fn count(&mut self, mistake: Option<Vec<String>>) {
        self.cells += 1;
        match mistake {
            None => self.right += 1,
            Some(lines) if self.first_mistake.is_empty() => self.first_mistake = lines,
            Some(_) => {}
        }
    }
}

impl TableKey {
    pub(super) fn new(program: Program, name: TableName) -> Result<Self, Fault> {
        let grids = tac_print::grids(&program, name)?;
        if grids.is_empty() {
            return Err(Fault::Input(
                "its table has no rows, so there is nothing to mark".into(),
            ));
        }
        Ok(Self {
            program,
            name,
            grids,
        })
    }

    pub(super) fn mark(&self, text: &str) -> Marked {
        let answers = rows::find(text, &self.grids);
        if answers.iter().all(Option::is_none) {
            let columns = self.grids[0]
                .columns
                .iter()
                .filter(|(_, role)| *role != Role::Aside);
            let titles: Vec<&str> = columns.map(|(title, _)| title.as_str()).collect();
            return Marked::zero(
                "unreadable",
                &format!("It has no table with the columns {}.", titles.join(", ")),
            );
        }
        let mut tally = Tally {
            is_untouched: true,
            ..Tally::default()
        };
        for (index, answer) in answers.into_iter().enumerate() {
            Comparison::new(self, index).run(&answer.unwrap_or_default(), &mut tally);
        }
        // An empty cell is the empty set, but an empty table is no answer.
        if tally.is_untouched {
            return Marked::zero("not done", "The table has not been filled in.");
        }
        let mut feedback = vec![format!(
            "{} of {} cells are right.",
            tally.right, tally.cells
        )];
        feedback.extend(tally.first_mistake);
        Marked {
            mark: percent(tally.right as f64 / tally.cells as f64),
            result: if tally.right == tally.cells {
                "right"
            } else {
                "wrong"
            },
            done: Some([tally.right, tally.cells]),
            feedback,
            ..Marked::zero("", "")
        }
    }
}

/// One table of the key, against the student's.
struct Comparison<'a> {
    key: &'a TableKey,
    index: usize,
    grid: &'a Grid,
    kinds: Vec<Kind>,
    asked: Vec<usize>,
    /// The columns that say which row it is.
    naming: Vec<usize>,
}

impl<'a> Comparison<'a> {
    fn new(key: &'a TableKey, index: usize) -> Self {
        let grid = &key.grids[index];
        let all = 0..grid.columns.len();
        let with_role = |role| -> Vec<usize> {
            all.clone()
                .filter(|&column| grid.columns[column].1 == role)
                .collect()
        };
        let has_names = |title: &str| {
            OF_NAMES.contains(&title)
                || matches!(key.name, TableName::Live | TableName::LiveStatements)
                    && ["IN", "OUT"].contains(&title)
                || key.name == TableName::Constants && title != "Block"
        };
        let kind_of = |column: usize| {
            Kind::of(
                grid.rows.iter().map(|row| row[column].as_str()),
                has_names(&grid.columns[column].0),
            )
        };
        let asked = with_role(Role::Asked);
        let mut naming = with_role(Role::Given);
        // A statement's number says which it is. Its text and its block may be left out.
        if naming.iter().any(|&column| grid.columns[column].0 == "No.") {
            naming.retain(|&column| {
                !["Statement", "Block", "Label"].contains(&grid.columns[column].0.as_str())
            });
        }
        if naming.is_empty() {
            naming.push(asked[0]);
        }
        Self {
            key,
            index,
            grid,
            kinds: all.map(kind_of).collect(),
            asked,
            naming,
        }
    }

    fn members(&self, row: &[String], column: usize) -> Vec<Member> {
        members(&row[column], self.kinds[column])
    }

    /// What each row is called, to compare and to show. An empty cell at its start stands for the one above it.
    fn row_names(&self, rows: &Rows) -> Vec<(String, String)> {
        let mut current = vec![(String::new(), String::new()); self.naming.len()];
        let mut names = Vec::new();
        for row in rows {
            let mut is_new = self.key.name.is_open();
            for (name, &column) in current.iter_mut().zip(&self.naming) {
                is_new |= !row[column].is_empty();
                if is_new {
                    let keys: Vec<String> = self
                        .members(row, column)
                        .into_iter()
                        .map(|member| member.key)
                        .collect();
                    let is_number = self.grid.columns[column].0 == "No.";
                    *name = (
                        keys.join("->"),
                        format!(
                            "{}{}",
                            if is_number { "statement " } else { "" },
                            row[column]
                        ),
                    );
                }
            }
            let (keys, texts): (Vec<_>, Vec<_>) = current.iter().cloned().unzip();
            names.push((keys.join(" ").to_lowercase(), texts.join(", ")));
        }
        names
    }

    fn run(&self, answer: &Rows, tally: &mut Tally) {
        let is_filled =
            |row: &Vec<String>| self.asked.iter().any(|&column| !row[column].is_empty());
        tally.is_untouched &= !answer.iter().any(is_filled);
        let given_names = self.row_names(answer);
        let mut unmatched: Vec<usize> = (0..answer.len()).collect();
        let mut matches = Vec::new();
        let wanted_names = self.row_names(&self.grid.rows);
        for (name, _) in &wanted_names {
            let position = unmatched.iter().position(|&at| given_names[at].0 == *name);
            matches.push(position.map(|position| &answer[unmatched.remove(position)]));
        }

        for (row, (_, name)) in wanted_names.iter().enumerate() {
            for &column in &self.asked {
                tally.count(match matches[row] {
                    // A `goto` has no names, so its row asks for nothing.
                    None if !is_filled(&self.grid.rows[row]) => None,
                    None => Some(vec![format!("There is no row for {name}.")]),
                    Some(_) if self.grid.columns[column].0 == "Colour" => {
                        self.colour_mistake(row, column, &matches)
                    }
                    Some(given) => self.mistake(row, column, name, given),
                });
            }
        }
        // Prose, a rule or a row for ENTRY is no answer. A second try at a row is one.
        let is_answer = |name: &str| {
            if self.key.name.is_open() {
                name.contains(|c: char| c.is_ascii_digit())
            } else {
                wanted_names.iter().any(|(wanted, _)| wanted == name)
            }
        };
        unmatched.retain(|&at| is_filled(&answer[at]) && is_answer(&given_names[at].0));
        for at in unmatched {
            let mut lines = vec![format!(
                "The row for {} should not be there.",
                given_names[at].1
            )];
            lines.extend(reasons::for_extra_row(self.key.name));
            tally.count(Some(lines));
        }
    }

    fn mistake(
        &self,
        row: usize,
        column: usize,
        name: &str,
        given_row: &[String],
    ) -> Option<Vec<String>> {
        let title = self.grid.columns[column].0.as_str();
        let wanted_row = &self.grid.rows[row];
        let mut wanted = self.members(wanted_row, column);
        let mut given = self.members(given_row, column);
        // Books differ on whether ENTRY and EXIT count here.
        if ["Dominators", "Frontier"].contains(&title) {
            given.retain(|member| !["entry", "exit"].contains(&member.key.as_str()));
        }
        let lacks =
            |list: &[Member], member: &Member| list.iter().all(|other| other.key != member.key);
        // They also differ on whether a block kills what it generates, which changes no IN and no OUT.
        if ["def", "kill"].contains(&title) && self.key.name != TableName::LiveStatements {
            let generated = self.members(wanted_row, column - 1);
            wanted.retain(|member| lacks(&generated, member));
            given.retain(|member| lacks(&generated, member));
        }
        if self.key.name == TableName::Dag && title == "Names" {
            given.retain(|member| !self.stays_at_leaf(member, row, column));
        }
        let missing = wanted.iter().find(|member| lacks(&given, member));
        let extra = given.iter().find(|member| lacks(&wanted, member));

        let table = if self.key.grids.len() > 1 {
            format!("in table {}, ", self.index + 1)
        } else {
            String::new()
        };
        let shown = |cell: &str| {
            if cell.is_empty() {
                "nothing".into()
            } else {
                format!("`{}`", cell.trim_matches('`'))
            }
        };
        let what = format!(
            "The first wrong cell is {table}{title} of {name}: it has {}, and should have {}.",
            shown(&given_row[column]),
            shown(&wanted_row[column])
        );
        // The label `-` has no members either, but it is an operator.
        if self.key.name == TableName::Dag && title == "Label" && given_row[column].is_empty() {
            return Some(vec![what]);
        }
        let Some(member) = missing.or(extra) else {
            let is_in_order = given
                .iter()
                .map(|member| &member.key)
                .eq(wanted.iter().map(|member| &member.key));
            let commutes = wanted_row.iter().any(|cell| cell == "+" || cell == "*");
            let is_turned =
                title == "Children" && !is_in_order && (!commutes || given.len() != wanted.len());
            return is_turned.then(|| {
                vec![
                    what,
                    "The children stand in the order of the operands.".into(),
                ]
            });
        };
        let mistake = Mistake {
            program: &self.key.program,
            table: self.key.name,
            grid: self.grid,
            kind: self.kinds[column],
            row,
            title,
            member,
            is_missing: missing.is_some(),
        };
        Some(vec![what, mistake.reason()])
    }

    /// A name that is never assigned ends with its first value, so it may stand at its leaf in the column `names`.
    fn stays_at_leaf(&self, name: &Member, row: usize, names: usize) -> bool {
        let has = |row: &[String], column: usize, key: &str| {
            let members = self.members(row, column);
            members.iter().any(|member| member.key == key)
        };
        let rows = &self.grid.rows;
        let mut titles = self.grid.columns.iter().map(|(title, _)| title.as_str());
        let Some(label) = titles.position(|title| title == "Label") else {
            return false;
        };
        has(&rows[row], label, &format!("{}0", name.key))
            && !rows.iter().any(|other| has(other, names, &name.key))
    }

    /// Any colouring will do, if no two neighbours share a colour and it has no more colours than the key.
    fn colour_mistake(
        &self,
        row: usize,
        column: usize,
        matches: &[Option<&Vec<String>>],
    ) -> Option<Vec<String>> {
        let rows = &self.grid.rows;
        let colour_of = |row: usize| {
            let text = matches[row].map_or("", |given| given[column].trim_matches('`'));
            let colour = text.to_lowercase();
            // `R1` and `c1` are colour 1, but `R` and `C` are colours of their own.
            match colour.trim_start_matches(['r', 'c']).parse::<u32>() {
                Ok(number) => number.to_string(),
                Err(_) => colour,
            }
        };
        let (name, own) = (&rows[row][0], colour_of(row));
        let wrong = |why: String| {
            Some(vec![
                format!("The first wrong cell is Colour of {name}."),
                why,
            ])
        };
        if own.is_empty() {
            return wrong("It has no colour.".into());
        }
        let neighbours = self.members(&rows[row], 1);
        let clashes = |&other: &usize| {
            colour_of(other) == own
                && neighbours
                    .iter()
                    .any(|member| member.text == rows[other][0])
        };
        if let Some(other) = (0..row).find(clashes) {
            return wrong(format!(
                "`{name}` conflicts with `{}`, which has the same colour.",
                rows[other][0]
            ));
        }
        let fewest = rows
            .iter()
            .map(|row| &row[column])
            .collect::<BTreeSet<_>>()
            .len();
        let mut in_order_of_use: Vec<String> = Vec::new();
        for colour in (0..=row).map(colour_of).filter(|colour| !colour.is_empty()) {
            if !in_order_of_use.contains(&colour) {
                in_order_of_use.push(colour);
            }
        }
        if !in_order_of_use
            .iter()
            .take(fewest)
            .any(|colour| *colour == own)
        {
            return wrong(format!("That is one colour too many: {fewest} are enough."));
        }
        None
    }
}
