//! What a run found. `report.json` is this, without its empty keys.

mod html;
mod summary;

pub(crate) use html::html;

use crate::{
    findings::{Finding, Text},
    frame::{
        dialect::{Dialect, Header},
        fixed::{Framing, Shape},
    },
};
use serde::{Deserialize, Serialize};

/// Declares types that cross into JSON and the page.
macro_rules! data {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
        $item
    )*};
}
pub(crate) use data;

data! {
    /// The result of one drop.
    pub struct Report {
        /// The version of this format.
        pub version: u32,
        /// What the drop as a whole came to.
        pub outcome: Outcome,
        /// The outcome in a sentence.
        pub summary: Text,
        /// About the layout, the profile, or flags with no file.
        pub findings: Vec<Finding>,
        /// The data files, by name.
        pub files: Vec<FileReport>,
        /// Files that have no role.
        pub ignored: Vec<String>,
    }

    /// What a drop as a whole came to.
    #[derive(Copy)]
    #[serde(rename_all = "kebab-case")]
    pub enum Outcome {
        /// Every processed data file passed.
        Passed,
        /// Nothing failed, but something is not fully checked.
        Unverified,
        /// A file failed, or a reconciliation is NG.
        Failed,
        /// The layout or profile cannot be used.
        Unusable,
        /// No file was ready.
        NothingProcessed,
    }

    /// Whether a file can be loaded.
    #[derive(Copy)]
    #[serde(rename_all = "lowercase")]
    pub enum Verdict {
        /// At least one finding is an error. Nothing is handed on.
        Failed,
        /// It has no flag yet, or cannot be checked yet.
        Waiting,
        /// It was read cleanly, but nothing shows that it is whole.
        Unverified,
        /// It was read cleanly, and a trailer or control file agrees with it.
        Passed,
    }

    /// The result of one data file.
    pub struct FileReport {
        /// Its path in the drop.
        pub name: String,
        /// Whether it can be loaded.
        pub verdict: Verdict,
        /// The deciding numbers, in a line.
        pub summary: Text,
        /// In bytes.
        pub size: u64,
        /// Data records, bad ones included.
        pub records: Option<u64>,
        /// What was counted as a record.
        pub counted: Option<Text>,
        /// How it was read.
        pub reading: Reading,
        /// The profile that applied.
        pub profile: Option<String>,
        /// Its flags and control files.
        pub flags: Vec<String>,
        /// The file that it is the target of.
        pub source: Option<String>,
        /// Errors first.
        pub findings: Vec<Finding>,
        /// Declared against computed.
        pub figures: Vec<Figure>,
        /// Figures of inner groups that were checked and are not listed.
        pub figures_omitted: u64,
        /// Absent if it was not reconciled.
        pub reconciliation: Option<Reconciliation>,
    }

    /// How a file was read.
    #[derive(Default)]
    pub struct Reading {
        /// Such as `fixed-length`, `delimited` or `NACHA ACH`.
        pub format: String,
        /// The layout's file, or the name of a built-in format.
        pub layout: Option<String>,
        /// The encoding that it was read in.
        pub encoding: Option<String>,
        /// No profile stated the encoding.
        pub encoding_guessed: bool,
        /// As the profile names it.
        pub framing: Option<String>,
        /// Of a delimited file.
        pub delimiter: Option<String>,
        /// Of a delimited file or a sheet.
        pub header: Option<Header>,
        /// Of a workbook.
        pub sheet: Option<String>,
    }

    /// A control figure.
    pub struct Figure {
        /// The group that it is about, or the control file that declares it.
        pub group: String,
        /// The record that declares it.
        pub record: Option<u64>,
        /// The field that holds it.
        pub field: String,
        /// The rule that was used.
        pub rule: String,
        /// Absent if it is blank.
        pub declared: Option<String>,
        /// Absent if it could not be computed.
        pub computed: Option<String>,
        /// Whether they agree.
        pub result: Agreement,
    }

    /// Whether a declared figure is the computed one.
    #[derive(Copy)]
    #[serde(rename_all = "kebab-case")]
    pub enum Agreement {
        /// It is.
        Agrees,
        /// It is not.
        Differs,
        /// It only informs, has no rule, or spans values that cannot be read.
        NotChecked,
    }

    /// The result of a reconciliation, or of one of its figures.
    #[derive(Copy, Default)]
    #[serde(rename_all = "UPPERCASE")]
    pub enum Match {
        /// Source and target agree.
        Ok,
        /// They do not, or could not be compared.
        #[default]
        Ng,
    }

    /// A source against its target.
    #[derive(Default)]
    pub struct Reconciliation {
        /// Whether they hold the same records.
        pub result: Match,
        /// The target's path.
        pub target: Option<String>,
        /// The source's table.
        pub table: Option<String>,
        /// Records in the source only.
        pub missing: u64,
        /// Records in the target only.
        pub extra: u64,
        /// Records of one key with other values.
        pub changed: u64,
        /// The rows of `recon.csv`.
        pub rows: Vec<ReconRow>,
        /// What makes up the difference in the amount.
        pub gap: Option<Gap>,
        /// The key's columns.
        pub key: Vec<String>,
        /// The column that is added up.
        pub amount: Option<String>,
        /// The pairs of columns, the key's first.
        pub compared: Vec<ComparedColumn>,
        /// The source's columns that the profile leaves out.
        pub ignored: Vec<String>,
        /// All of the source's columns.
        pub source_columns: Vec<String>,
        /// All of the target's columns.
        pub target_columns: Vec<String>,
    }

    /// A row of `recon.csv`.
    #[allow(missing_docs)]
    pub struct ReconRow {
        pub item: String,
        pub source: String,
        pub target: String,
        pub diff: String,
        pub result: Match,
    }

    /// What missing, extra and changed records each add to source minus target, and their sum.
    #[allow(missing_docs)]
    pub struct Gap {
        pub missing: String,
        pub extra: String,
        pub changed: String,
        pub total: String,
    }

    /// A pair of columns.
    pub struct ComparedColumn {
        /// The source's name for it.
        pub source: String,
        /// The target's name for it.
        pub target: String,
        /// `CHAR`, `NUM` or `DATE`.
        #[serde(rename = "type")]
        pub kind: String,
        /// How many changed records differ in it.
        pub changed: u64,
    }

    /// How a record differs.
    #[derive(Copy)]
    #[serde(rename_all = "lowercase")]
    pub enum DifferenceKind {
        /// It is in the source only.
        Missing,
        /// It is in the target only.
        Extra,
        /// Its key is in both, with other values.
        Changed,
    }

    /// A record that differs. Values are in the order of the compared columns; a side that lacks it has none.
    #[allow(missing_docs)]
    pub struct Difference {
        pub kind: DifferenceKind,
        pub source_record: Option<u64>,
        pub target_record: Option<u64>,
        pub source: Vec<String>,
        pub target: Vec<String>,
        pub changed: Vec<usize>,
    }
}

impl Report {
    /// `report.json`.
    pub fn to_json(&self) -> String {
        fn prune(value: &mut serde_json::Value) {
            match value {
                serde_json::Value::Object(map) => {
                    map.retain(|key, value| !value.is_null() && (key != "others" || value.get(0).is_some()));
                    map.values_mut().for_each(prune);
                }
                serde_json::Value::Array(items) => items.iter_mut().for_each(prune),
                _ => {}
            }
        }
        let mut value = serde_json::to_value(self).unwrap_or_default();
        prune(&mut value);
        format!("{value:#}\n")
    }

    /// The exit status of a pipeline step.
    pub fn exit_status(&self) -> u8 {
        let unchecked =
            || self.files.iter().flat_map(|file| &file.findings).any(|finding| finding.rule == "trailer-unchecked");
        match self.outcome {
            Outcome::Failed => 1,
            Outcome::Unusable => 2,
            Outcome::NothingProcessed => 3,
            Outcome::Unverified if unchecked() => 4,
            Outcome::Passed | Outcome::Unverified => 0,
        }
    }
}

impl Match {
    pub(crate) fn of(agrees: bool) -> Match {
        if agrees { Match::Ok } else { Match::Ng }
    }

    /// `OK` or `NG`.
    pub fn word(self) -> &'static str {
        if self == Match::Ok { "OK" } else { "NG" }
    }
}

impl Reading {
    pub(crate) fn fixed(shape: &Shape) -> Reading {
        let layout = &shape.layout;
        let framing = match shape.framing {
            Framing::Lines(_) => "lines",
            Framing::Fixed(_) => "fixed",
            Framing::Descriptors { blocked, .. } => {
                if blocked {
                    "bdw"
                } else {
                    "rdw"
                }
            }
            Framing::Field { .. } => "field",
            Framing::Counters => "counters",
        };
        Reading {
            format: if layout.builtin { &layout.draft.title } else { "fixed-length" }.to_owned(),
            layout: Some(if layout.builtin { layout.name.trim_end_matches(".md") } else { &layout.name }.to_owned()),
            encoding: Some(shape.encoding.into()),
            framing: Some(framing.to_owned()),
            ..Reading::default()
        }
    }

    pub(crate) fn delimited(dialect: &Dialect) -> Reading {
        let delimiter = Some(char::from(dialect.delimiter).to_string());
        Reading {
            format: "delimited".to_owned(),
            encoding: Some(dialect.encoding.into()),
            delimiter,
            header: Some(dialect.header),
            ..Reading::default()
        }
    }
}
