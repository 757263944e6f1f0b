//! Every rule has a fixture that raises it, and its entry in `docs/findings.md`.

mod fixtures;

use crate::support;
use tallyline::{Rule, Severity};

#[test]
fn every_rule_has_a_fixture_that_raises_it() {
    let drops = [
        fixtures::rule_fixtures(),
        crate::formats::rule_fixtures(),
        crate::reconcile::rule_fixtures(),
        crate::reformat::rule_fixtures(),
        crate::x12::rule_fixtures(),
    ];
    let mut shown: Vec<&str> = crate::watch::RULES_SHOWN.to_vec();
    for (rule, files) in drops.into_iter().flatten() {
        let ran = files.check();
        assert!(ran.rules().contains(&rule), "{rule} is not raised: {:?}", ran.report.lines());
        shown.push(rule);
    }
    let raised = fixtures::raised_by_a_host();
    shown.extend(raised.iter().map(String::as_str));
    let lacking: Vec<_> = tallyline::rules().map(|rule| rule.name).filter(|name| !shown.contains(name)).collect();
    assert!(lacking.is_empty(), "no fixture raises {lacking:?}");
}

#[test]
fn every_rule_has_one_name_and_both_languages() {
    let is_korean = |text: &str| text.chars().any(|c| ('가'..='힣').contains(&c));
    for rule in tallyline::rules() {
        assert_eq!(tallyline::rules().filter(|other| other.name == rule.name).count(), 1, "{}", rule.name);
        for [english, korean] in [rule.meaning, rule.next] {
            assert!(!english.is_empty() && !is_korean(english) && is_korean(korean), "{}", rule.name);
        }
    }
}

const INTRODUCTION: &str = "# Findings

A finding has a rule, a severity and a message and, where they apply, a record, an offset, a field, and what was
declared and found. Rule names are stable, so scripts can rely on them. One cause is one finding: `count` says how many
places have it, and `others` lists the next ones.

The severities below are the usual ones; each finding carries its own. This page is written from the catalogue in
`core/src/findings/catalogue/` by `UPDATE=1 cargo test findings_page`.
";

#[test]
fn the_findings_page_is_in_step_with_the_catalogue() {
    let sections = [
        (Severity::Error, "Errors", "An error fails its file, or makes the drop unusable."),
        (
            Severity::Warning,
            "Warnings",
            "A warning deserves a look. Some keep a file `unverified` or make a reconciliation `NG`.",
        ),
        (Severity::Note, "Notes", "A note says how a file was read."),
    ];
    let mut page = INTRODUCTION.to_owned();
    for (severity, title, effect) in sections {
        let mut rules: Vec<&Rule> = tallyline::rules().filter(|rule| rule.severity == severity).collect();
        rules.sort_by_key(|rule| rule.name);
        page += &format!("\n## {title}\n\n{effect}\n\n| Rule | Meaning | What to do |\n|---|---|---|\n");
        for rule in rules {
            let [meaning, next] = [rule.meaning[0], rule.next[0]].map(|text| text.replace('|', "\\|"));
            page += &format!("| `{}` | {meaning} | {next} |\n", rule.name);
        }
    }
    let path = support::fixtures().join("../../docs/findings.md");
    if std::env::var_os("UPDATE").is_some() {
        std::fs::write(&path, &page).unwrap();
    }
    let written = std::fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    assert!(written == page, "docs/findings.md is out of date: run UPDATE=1 cargo test findings_page");
}
