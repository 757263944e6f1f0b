//! The profile: `tallyline.toml`. `docs/profile.md` describes each key.
#![allow(missing_docs)]

use crate::{
    fields::{
        encoding::Encoding,
        number::Float,
        spelling::{DateOrder, DecimalMark},
    },
    findings::{Finding, Text, catalogue::drop as say, quoted},
};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The version of the profile's format that this release writes.
pub const VERSION: u32 = 1;

/// Declares a table of the profile, in which every key is optional and an unknown key is an error.
macro_rules! section {
    ($($(#[$doc:meta])* $name:ident { $($(#[$attribute:meta])* $key:ident: $type:ty,)* })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
        #[serde(deny_unknown_fields)]
        #[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
        pub struct $name {
            $($(#[$attribute])* #[serde(default)] pub $key: Option<$type>,)*
        }
    )*};
}

/// Declares a key's choices.
macro_rules! choices {
    ($($name:ident { $($choice:ident),* })*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(rename_all = "kebab-case")]
        #[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
        pub enum $name { $($choice),* }
    )*};
}

choices! {
    Widths { Bytes, Chars }
    Framing { Lines, Fixed, Rdw, Bdw, Field, Counters }
    Overlaps { Allow, Refuse }
    ByteOrder { Big, Little }
    Occurs { All, Used }
    Counts { Data, All }
    LineEnd { Lf, Crlf }
}

section! {
    /// How to read and check the files that it matches.
    Profile {
        version: u32,
        #[serde(rename = "match")]
        pattern: String,
        layout: String,
        encoding: String,
        widths: Widths,
        framing: Framing,
        overlaps: Overlaps,
        csv: CsvSettings,
        flag: FlagSettings,
        control: ControlSettings,
        records: RecordSettings,
        copybook: CopybookSettings,
        reconcile: ReconcileSettings,
        reformat: ReformatSettings,
        write: WriteSettings,
        watch: WatchSettings,
    }
    CsvSettings {
        delimiter: String,
        header: bool,
        skip: u32,
        encoding: String,
        decimal: DecimalMark,
        dates: DateOrder,
    }
    FlagSettings {
        suffix: String,
        required: bool,
    }
    ControlSettings {
        folder: String,
        suffix: String,
        counts: Counts,
        amount: String,
        decimals: u8,
        ignore: Vec<String>,
    }
    /// Where the records of a file are.
    RecordSettings {
        path: String,
        sheet: String,
        skip_start: u32,
        skip_end: u32,
        rdw_order: ByteOrder,
        rdw_counts_itself: bool,
        length_field: String,
        length_adjust: i32,
    }
    CopybookSettings {
        float: Float,
        comp5: ByteOrder,
        occurs: Occurs,
        header: String,
        trailer: String,
        #[cfg_attr(feature = "typescript", tsify(type = "Record<string, string> | null"))]
        when: BTreeMap<String, String>,
        #[cfg_attr(feature = "typescript", tsify(type = "Record<string, string> | null"))]
        checks: BTreeMap<String, String>,
    }
    ReconcileSettings {
        source: String,
        target: String,
        table: String,
        target_table: String,
        key: Vec<String>,
        amount: String,
        ignore: Vec<String>,
        #[cfg_attr(feature = "typescript", tsify(type = "Record<string, string> | null"))]
        columns: BTreeMap<String, String>,
        #[cfg_attr(feature = "typescript", tsify(type = "Record<string, string> | null"))]
        types: BTreeMap<String, String>,
    }
    ReformatSettings {
        statements: String,
        allow_cut: bool,
        lrecl: u32,
    }
    WriteSettings {
        control: bool,
        line_end: LineEnd,
        #[cfg_attr(feature = "typescript", tsify(type = "Record<string, string> | null"))]
        header: BTreeMap<String, String>,
    }
    /// The names are those that integration servers use.
    WatchSettings {
        delay: String,
        #[serde(rename = "readLock")]
        read_lock: String,
        #[serde(rename = "move")]
        move_to: String,
        #[serde(rename = "moveFailed")]
        move_failed: String,
        #[serde(rename = "maxMessagesPerPoll")]
        max_per_poll: u32,
        include: String,
        exclude: String,
        #[serde(rename = "flagTimeout")]
        flag_timeout: String,
        expect: Vec<Expectation>,
    }
    Expectation {
        #[serde(rename = "match")]
        pattern: String,
        by: String,
        days: Vec<String>,
    }
}

impl Profile {
    /// Reads and checks a profile. `file` names it in the finding.
    pub fn parse(file: &str, text: &str) -> Result<Profile, Finding> {
        let profile: Profile = toml::from_str(text).map_err(|error| explain(file, text, &error))?;
        profile.check(file).map(|()| profile)
    }

    /// The profile as `tallyline.toml`, with its format version.
    pub fn to_toml(&self) -> String {
        toml::to_string(&Profile { version: Some(VERSION), ..self.clone() }).unwrap_or_default()
    }

    fn check(&self, file: &str) -> Result<(), Finding> {
        let wrong = |key: &str, value: &str, wanted: Text| Err(say::profile_value(file, key, quoted(value), wanted));
        if let Some(version) = self.version.filter(|&version| version != VERSION) {
            return wrong("version", &version.to_string(), VERSION.into());
        }
        if self.pattern.as_ref().is_some_and(|pattern| pattern.trim().is_empty()) {
            return wrong("match", "", say::a_pattern());
        }
        let (csv, flag, control) = (self.csv(), self.flag(), self.control());
        for (key, label) in [("encoding", &self.encoding), ("csv.encoding", &csv.encoding)] {
            if let Some(label) = label.as_ref().filter(|label| Encoding::named(label).is_none()) {
                return wrong(key, label, say::an_encoding());
            }
        }
        if let Some(delimiter) = csv.delimiter.as_ref().filter(|_| csv.delimiter().is_none()) {
            return wrong("csv.delimiter", delimiter, say::one_character());
        }
        for (key, suffix) in [("flag.suffix", &flag.suffix), ("control.suffix", &control.suffix)] {
            if let Some(suffix) =
                suffix.as_ref().filter(|suffix| suffix.trim_matches('.').is_empty() || suffix.contains('/'))
            {
                return wrong(key, suffix, say::a_suffix());
            }
        }
        if let Some(decimals) = control.decimals.filter(|&decimals| usize::from(decimals) > crate::limits::DIGITS) {
            return wrong("control.decimals", &decimals.to_string(), "0..38".into());
        }
        if self.framing == Some(Framing::Field) && self.records().length_field.is_none() {
            return wrong("records.length_field", "", crate::findings::catalogue::layout::a_name());
        }
        let mut types = self.reconcile.iter().flat_map(|reconcile| reconcile.types.iter().flatten());
        match types.find(|(_, name)| crate::table::ColumnType::named(name).is_none()) {
            Some((column, name)) => wrong(&format!("reconcile.types.{column}"), name, "CHAR, NUM, DATE".into()),
            None => Ok(()),
        }
    }

    pub(crate) fn encoding(&self) -> Option<Encoding> {
        Encoding::named(self.encoding.as_ref()?)
    }

    pub(crate) fn csv(&self) -> CsvSettings {
        self.csv.clone().unwrap_or_default()
    }

    pub(crate) fn flag(&self) -> FlagSettings {
        self.flag.clone().unwrap_or_default()
    }

    pub(crate) fn control(&self) -> ControlSettings {
        self.control.clone().unwrap_or_default()
    }

    pub(crate) fn records(&self) -> RecordSettings {
        self.records.clone().unwrap_or_default()
    }

    pub(crate) fn copybook(&self) -> CopybookSettings {
        self.copybook.clone().unwrap_or_default()
    }
}

impl CsvSettings {
    pub(crate) fn delimiter(&self) -> Option<u8> {
        match self.delimiter.as_ref()?.as_bytes() {
            b"\\t" | b"tab" => Some(b'\t'),
            &[byte] if !b"\"\r\n".contains(&byte) => Some(byte),
            _ => None,
        }
    }

    pub(crate) fn encoding(&self) -> Option<Encoding> {
        Encoding::named(self.encoding.as_ref()?)
    }
}

fn explain(file: &str, text: &str, error: &toml::de::Error) -> Finding {
    let line = error.span().map_or(0, |span| text.bytes().take(span.start).filter(|&byte| byte == b'\n').count()) + 1;
    // Serde lists the unknown key, then the known ones, each in backticks.
    let mut keys =
        error.message().strip_prefix("unknown field ").into_iter().flat_map(|rest| rest.split('`').skip(1).step_by(2));
    let nearest = |key: &str, keys: &mut dyn Iterator<Item = &str>| {
        keys.min_by_key(|known| strsim::damerau_levenshtein(&key.to_lowercase(), &known.to_lowercase()))
            .map(str::to_owned)
    };
    match keys.next().and_then(|key| Some((key, nearest(key, &mut keys)?))) {
        Some((key, nearest)) => say::profile_key(file, line, quoted(key), quoted(&nearest)),
        None => say::profile_syntax(file, line, error.message()),
    }
}
