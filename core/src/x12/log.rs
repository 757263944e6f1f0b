//! Gathers a file's findings and figures, and gives each finding its level and loop path.

use crate::{
    findings::{Finding, Findings, Place},
    limits,
    report::{Agreement, Figure},
};
use std::{collections::BTreeMap, fmt::Display, panic::Location};

/// The industry's SNIP levels.
#[derive(Clone, Copy)]
pub enum Level {
    Integrity = 1,
    Requirement,
    Balance,
}

/// A segment's name and one of its elements, or any two numbers that tell one field from another.
pub type Subject = (u32, usize);

#[derive(Default)]
pub struct Log {
    /// The open envelopes and loops, each with its number within the one around it.
    pub path: Vec<(&'static str, u64)>,
    pub figures: Vec<Figure>,
    pub figures_omitted: u64,
    findings: Findings,
    /// By the call that reports it and its subject: how often a fault came, and a sample once places are only counted.
    seen: BTreeMap<(Subject, &'static Location<'static>), (u64, Option<Finding>)>,
}

impl Log {
    /// `subject` tells apart the fields that one call reports on. A payer's quirk can be on every claim,
    /// so it is only counted, not worded, once enough places are kept.
    #[cold]
    #[track_caller]
    pub fn add(&mut self, level: Level, place: Place, subject: Subject, word: impl FnOnce() -> Finding) {
        let (count, sample) = self.seen.entry((subject, Location::caller())).or_default();
        *count += 1;
        if *count > limits::PLACES as u64 {
            sample.get_or_insert_with(word);
            return;
        }
        let path = Some(self.spelled_path()).filter(|path| !path.is_empty());
        self.findings.push(Finding { level: Some(level as u8), path, ..word().at(place) });
    }

    pub fn figure(&mut self, place: Place, field: &str, rule: &str, values: [&dyn Display; 2], result: Agreement) {
        if self.figures.len() >= limits::FIGURES {
            self.figures_omitted += 1;
            return;
        }
        let [declared, computed] = values.map(|value| Some(value.to_string()).filter(|text| !text.is_empty()));
        let (group, record) = (self.spelled_path(), Some(place.record));
        self.figures.push(Figure {
            group,
            record,
            field: field.to_owned(),
            rule: rule.to_owned(),
            declared,
            computed,
            result,
        });
    }

    pub fn take_findings(&mut self) -> Vec<Finding> {
        for (count, sample) in std::mem::take(&mut self.seen).into_values() {
            sample
                .into_iter()
                .for_each(|sample| self.findings.push(Finding { count: count - limits::PLACES as u64, ..sample }));
        }
        std::mem::take(&mut self.findings).into_list()
    }

    fn spelled_path(&self) -> String {
        self.path.iter().map(|(name, number)| format!("{name}#{number}")).collect::<Vec<_>>().join("/")
    }
}
