//! A layout as it was written, before anything is checked. It is what the editor edits.

use super::Repeat;
use serde::{Deserialize, Serialize};

/// What a heading of a layout stands for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub enum Role {
    /// Opens the file or a group.
    Header,
    /// A business record.
    #[default]
    Data,
    /// Closes the file or a group.
    Trailer,
    /// Pads the file, and is counted nowhere.
    Filler,
    /// Holds the headings below it.
    Group,
}

impl Role {
    pub(crate) fn word(self) -> &'static str {
        match self {
            Role::Header => "header",
            Role::Data => "data",
            Role::Trailer => "trailer",
            Role::Filler => "filler",
            Role::Group => "group",
        }
    }
}

/// A layout as it was written.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Draft {
    /// Its first heading.
    pub title: String,
    /// The stated length of every record.
    pub length: Option<u32>,
    /// The `encoding`, `widths` and `framing` that a profile need not repeat, as TOML.
    pub settings: String,
    /// In the order of their headings.
    pub records: Vec<DraftRecord>,
    /// The headings of columns that nothing was read from.
    #[serde(skip)]
    pub(crate) unused: Vec<String>,
}

/// A heading and the table below it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct DraftRecord {
    /// The heading's level. Deeper ones belong to the group or data record above them.
    pub depth: u8,
    /// What it stands for.
    pub role: Role,
    /// Empty when the heading gives only a role.
    pub name: String,
    /// What stands in the heading's brackets: its code, and how often it comes.
    pub brackets: String,
    /// The stated length of this record.
    pub length: Option<u32>,
    /// The table's rows.
    pub fields: Vec<DraftField>,
    #[serde(skip)]
    pub(crate) repeats: Vec<Repeat>,
}

/// A row of a layout table.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct DraftField {
    /// Its name.
    pub name: String,
    /// From 1. Without one, it follows the field above.
    pub start: Option<u32>,
    /// Without one, the type or the next field's start gives it.
    pub length: Option<u32>,
    /// `CHAR`, `NUM`, `DATE` or a COBOL picture.
    #[serde(rename = "type")]
    pub kind: String,
    /// Its control rules.
    pub check: String,
    /// The condition under which it is there.
    pub when: String,
    /// Free text.
    pub description: String,
}

impl Draft {
    /// The layout as `layout.md`.
    pub fn to_markdown(&self) -> String {
        let escape = |text: &str| -> String {
            let escaped = |c: char| match c {
                '\\' | '|' | '`' | '<' | '&' | '[' => format!("\\{c}"),
                '\n' | '\r' => " ".to_owned(),
                _ => c.to_string(),
            };
            text.chars().map(escaped).collect()
        };
        let mut out = format!("# {}\n", escape(if self.title.is_empty() { "Layout" } else { &self.title }));
        out.extend(self.length.map(|length| format!("\nEvery record is {length} bytes.\n")));
        if !self.settings.is_empty() {
            out += &format!("\n```tallyline\n{}\n```\n", self.settings.trim());
        }
        let top = self.records.iter().map(|record| record.depth).min().unwrap_or(0);
        for record in &self.records {
            let (first, rest) = record.role.word().split_at(1);
            let brackets = if record.brackets.is_empty() { String::new() } else { format!("({})", record.brackets) };
            let heading = [&(first.to_uppercase() + rest), &record.name, &brackets].map(|part| escape(part));
            let heading: Vec<_> = heading.into_iter().filter(|part| !part.is_empty()).collect();
            out += &format!("\n{} {}\n", "#".repeat(usize::from(record.depth - top) + 2), heading.join(" "));
            out.extend(record.length.map(|length| format!("\nThe record is {length} bytes.\n")));
            let when = record.fields.iter().any(|field| !field.when.is_empty());
            let mut row = |cells: [&str; 7]| {
                let cells: Vec<_> = cells[..6 + usize::from(when)].iter().map(|cell| escape(cell)).collect();
                out += &format!(
                    "{}| {} |\n",
                    if cells[0] == "field" && cells[1] == "start" { "\n" } else { "" },
                    cells.join(" | ")
                );
            };
            if !record.fields.is_empty() {
                row(["field", "start", "length", "type", "check", "description", "when"]);
                row(["---"; 7]);
            }
            for field in &record.fields {
                let [start, length] = [field.start, field.length].map(|n| n.map(|n| n.to_string()).unwrap_or_default());
                row([&field.name, &start, &length, &field.kind, &field.check, &field.description, &field.when]);
            }
        }
        out
    }
}
