//! Wording in each language that the product speaks.

use serde::{Deserialize, Serialize};
use std::fmt::Display;

/// One phrase in English and in Korean.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Text {
    /// English.
    pub en: String,
    /// Korean.
    pub ko: String,
}

impl<T: Display> From<T> for Text {
    fn from(value: T) -> Self {
        let en = value.to_string();
        Text { ko: en.clone(), en }
    }
}

impl Text {
    /// Fills `{name}` in both templates. A value is never searched for names itself.
    pub(crate) fn fill([en, ko]: [&str; 2], values: &[(&str, Text)]) -> Text {
        let fill = |template: &str, language: fn(&Text) -> &str| {
            let mut pieces = template.split('{');
            let mut out = pieces.next().unwrap_or_default().to_owned();
            for (name, rest) in pieces.filter_map(|piece| piece.split_once('}')) {
                let value = values.iter().find(|(known, _)| *known == name);
                debug_assert!(value.is_some(), "{template} has no value for {name}");
                out.extend([value.map_or("", |(_, value)| language(value)), rest]);
            }
            out
        };
        Text { en: fill(en, |text| &text.en), ko: fill(ko, |text| &text.ko) }
    }
}

/// A user's value as it stands in a message: quoted, shortened, and with control characters spelled out.
pub fn quoted(value: &str) -> String {
    const LONGEST: usize = 60;
    let shown = printable(&value.chars().take(LONGEST).collect::<String>());
    format!("\"{shown}{}\"", if value.chars().nth(LONGEST).is_some() { "…" } else { "" })
}

/// Text that cannot move a terminal's cursor or break a line.
pub fn printable(text: &str) -> String {
    text.chars().map(|c| if c.is_control() { c.escape_default().to_string() } else { c.to_string() }).collect()
}

/// Bytes as `B0 A1`, shortened.
pub fn hex(bytes: &[u8]) -> String {
    const LONGEST: usize = 24;
    let shown: Vec<_> = bytes.iter().take(LONGEST).map(|byte| format!("{byte:02X}")).collect();
    shown.join(" ") + if bytes.len() > LONGEST { " …" } else { "" }
}

/// Names as a list, which says how many it leaves out.
pub fn list<T: AsRef<str>>(names: impl IntoIterator<Item = T>) -> String {
    const MOST: usize = 12;
    let names: Vec<_> = names.into_iter().collect();
    let shown = names.iter().take(MOST).map(AsRef::as_ref).collect::<Vec<_>>().join(", ");
    if names.len() > MOST { format!("{shown} (+{})", names.len() - MOST) } else { shown }
}
