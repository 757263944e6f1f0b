//! Every rule with its meaning, its next step and the wording of its findings, one file per topic.

use super::{Finding, Severity, Text};
use serde::Serialize;

/// What a rule means and what to do about it.
#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Rule {
    /// The stable name that scripts rely on.
    pub name: &'static str,
    /// Its usual severity.
    pub severity: Severity,
    /// In English and in Korean.
    #[cfg_attr(feature = "typescript", tsify(type = "[string, string]"))]
    pub meaning: [&'static str; 2],
    /// In English and in Korean.
    #[cfg_attr(feature = "typescript", tsify(type = "[string, string]"))]
    pub next: [&'static str; 2],
}

impl Rule {
    /// The rule of that name.
    pub fn named(name: &str) -> Option<&'static Rule> {
        rules().find(|rule| rule.name == name)
    }
}

/// Declares rules, and a function for each of their messages.
/// Arguments named `field`, `declared` and `found` are also kept as data.
macro_rules! catalogue {
    ($($rule:literal $severity:ident {
        means $meaning:literal $meaning_ko:literal;
        next $next:literal $next_ko:literal;
        $(fn $name:ident($($value:ident),*) $message:literal $message_ko:literal;)+
    })*) => {
        pub(super) const RULES: &[super::Rule] = &[$(super::Rule {
            name: $rule,
            severity: super::Severity::$severity,
            meaning: [$meaning, $meaning_ko],
            next: [$next, $next_ko],
        }),*];
        $($(#[cold] pub fn $name($($value: impl Into<super::Text>),*) -> super::Finding {
            let values = [$((stringify!($value), $value.into())),*];
            super::word($rule, super::Severity::$severity, [$message, $message_ko], &values)
        })+)*
    };
}

/// Declares functions for wording that is not a finding by itself.
macro_rules! phrases {
    ($(fn $name:ident($($value:ident),*) $phrase:literal $phrase_ko:literal;)*) => {
        $(pub fn $name($($value: impl Into<super::Text>),*) -> super::Text {
            super::Text::fill([$phrase, $phrase_ko], &[$((stringify!($value), $value.into())),*])
        })*
    };
}

fn word(rule: &str, severity: Severity, templates: [&str; 2], values: &[(&str, Text)]) -> Finding {
    let value = |name: &str| values.iter().find(|(known, _)| *known == name).map(|(_, value)| value.en.clone());
    let Text { en: message, ko: message_ko } = Text::fill(templates, values);
    Finding {
        rule: rule.to_owned(),
        severity,
        message,
        message_ko,
        record: None,
        offset: None,
        length: None,
        field: value("field"),
        declared: value("declared"),
        found: value("found"),
        path: None,
        level: None,
        count: 1,
        others: Vec::new(),
    }
}

pub mod control;
pub mod delimited;
pub mod drop;
pub mod fixed;
pub mod layout;
pub mod reconcile;
pub mod reformat;
pub mod summary;
pub mod watch;
pub mod x12;

/// Every rule, by topic.
pub fn rules() -> impl Iterator<Item = &'static Rule> {
    [
        drop::RULES,
        layout::RULES,
        fixed::RULES,
        delimited::RULES,
        control::RULES,
        reconcile::RULES,
        reformat::RULES,
        x12::RULES,
        watch::RULES,
    ]
    .into_iter()
    .flatten()
}

pub fn is_of_reconciliation(rule: &str) -> bool {
    rule == "limit" || reconcile::RULES.iter().any(|known| known.name == rule)
}
