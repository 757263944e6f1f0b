//! `report.html`: the report as evidence for a ticket or an auditor. It is self-contained and runs no script.

use super::{Agreement, FileReport, Gap, Report};
use crate::{
    fields::date::Date,
    findings::{Finding, Rule, Severity},
    layout::Layout,
};
use quick_xml::escape::escape;

const STYLE: &str = "body{font:13px/1.45 system-ui,sans-serif;color:#1b1f24;max-width:60rem;margin:2rem auto;padding:0 1rem}\
h1{font-size:1.6em;margin:0}h2{font-size:1.2em;margin:1.6em 0 .3em;padding-top:.7em;border-top:2px solid #1b1f24}\
h3{font-size:1em;margin:1.2em 0 .2em}h2,h3,h2+p{break-after:avoid}h2,p,td{overflow-wrap:anywhere}p{margin:.3em 0}\
table{border-collapse:collapse;width:100%;font-variant-numeric:tabular-nums}tr,.facts{break-inside:avoid}\
th,td{text-align:left;vertical-align:top;padding:2px 1.2em 2px 0;border-bottom:1px solid #d5d9de}\
th{color:#555d66;font-weight:500;white-space:nowrap}.facts th{width:11em}.text{width:40%}\
.word,.number{overflow-wrap:normal}.number{text-align:right;white-space:nowrap}\
.failed{color:#b3261e}@page{margin:15mm}@media print{body{font-size:8.5pt;margin:0;padding:0;max-width:none}}";

/// A column's heading and its class. A word or a number is never broken across lines.
type Column = (&'static str, &'static str);

/// `digests` has the SHA-256 of each file, and `layouts` the layouts that were used.
pub fn html(report: &Report, digests: &[Option<String>], layouts: &[&Layout], today: Date) -> String {
    let outcome = serde_json::to_value(report.outcome).unwrap_or_default();
    let mut out = format!(
        "<!doctype html>\n<html lang=\"en\"><meta charset=\"utf-8\">\
        <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\
        <title>Tallyline report</title><style>{STYLE}</style>\n<h1>Tallyline report: {}</h1>\n<p>{}</p>\n<p>Checked on {:04}-{:02}-{:02} by Tallyline {}.</p>\n",
        outcome.as_str().unwrap_or_default(),
        escape(&report.summary.en),
        today.year,
        today.month,
        today.day,
        env!("CARGO_PKG_VERSION"),
    );
    let listed = report.by_urgency().into_iter().filter(|_| report.files.len() > 1);
    let rows = listed.map(|file| [verdict(file), file.name.clone(), number(file.records), file.summary.en.clone()]);
    table(&mut out, "Files", [("Verdict", "word"), ("File", ""), ("Records", "number"), ("Why", "text")], rows);
    findings(&mut out, &report.findings);
    table(&mut out, "Files with no role", [("Name", "")], report.ignored.iter().map(|name| [name.clone()]));
    report.files.iter().zip(digests).for_each(|(report, digest)| file(&mut out, report, digest));
    for layout in layouts {
        out += &format!("<h2>Layout {}</h2>\n", escape(&layout.name));
        for kind in &layout.kinds {
            let rows = kind.fields.iter().enumerate().map(|(at, field)| {
                let rules: Vec<_> =
                    kind.checks.iter().filter(|check| check.field == at).map(|check| check.text.as_str()).collect();
                [
                    field.name.clone(),
                    (field.start + 1).to_string(),
                    field.length.to_string(),
                    field.type_name.clone(),
                    rules.join("; "),
                ]
            });
            let columns =
                [("Field", "word"), ("Start", "number"), ("Length", "number"), ("Type", "word"), ("Rule", "text")];
            table(&mut out, &format!("{} {}", kind.role.word(), kind.label()), columns, rows);
        }
    }
    out + "</html>\n"
}

fn verdict(file: &FileReport) -> String {
    file.verdict.word().to_uppercase() + if file.is_ng() { ", NG" } else { "" }
}

fn file(out: &mut String, file: &FileReport, digest: &Option<String>) {
    let class = if file.is_ng() { "failed" } else { file.verdict.word() };
    *out += &format!(
        "<h2><span class=\"{class}\">{}</span> {}</h2>\n<p>{}</p>\n<table class=\"facts\">",
        verdict(file),
        escape(&file.name),
        escape(&file.summary.en)
    );
    let (reading, reconciliation) = (&file.reading, file.reconciliation.as_ref());
    let some = |names: &[String]| Some(names.join(", ")).filter(|names| !names.is_empty());
    let facts = [
        ("Size", Some(format!("{} bytes", file.size))),
        ("SHA-256", digest.clone()),
        (
            "Records",
            file.records.zip(file.counted.as_ref()).map(|(count, counted)| format!("{count} ({})", counted.en)),
        ),
        ("Format", Some(reading.format.clone()).filter(|format| !format.is_empty())),
        ("Layout", reading.layout.clone()),
        (
            "Encoding",
            reading
                .encoding
                .as_ref()
                .map(|name| format!("{name}{}", if reading.encoding_guessed { " (guessed)" } else { "" })),
        ),
        ("Delimiter", reading.delimiter.as_ref().map(|delimiter| format!("{delimiter:?}"))),
        ("Profile", file.profile.clone()),
        ("Flag or control file", some(&file.flags)),
        ("Target of", file.source.clone()),
        (
            "Reconciliation",
            Some(reconciliation.map_or("not reconciled".to_owned(), |it| {
                format!("{} against {}", it.result.word(), it.target.as_deref().unwrap_or("no target"))
            }))
            .filter(|_| file.source.is_none()),
        ),
        ("Key", reconciliation.and_then(|it| some(&it.key))),
        (
            "Compared",
            reconciliation.and_then(|it| some(&it.compared.iter().map(|pair| pair.source.clone()).collect::<Vec<_>>())),
        ),
        ("Ignored", reconciliation.and_then(|it| some(&it.ignored))),
    ];
    out.extend(
        facts
            .into_iter()
            .filter_map(|(name, value)| Some(format!("<tr><th>{name}</th><td>{}</td></tr>", escape(value?)))),
    );
    *out += "</table>\n";
    findings(out, &file.findings);
    let figures = file.figures.iter().map(|figure| {
        let result = match figure.result {
            Agreement::Agrees => "agrees",
            Agreement::Differs => "DIFFERS",
            Agreement::NotChecked => "not checked",
        };
        let [declared, computed] = [&figure.declared, &figure.computed].map(|value| value.clone().unwrap_or_default());
        [
            figure.group.clone(),
            number(figure.record),
            figure.field.clone(),
            declared,
            computed,
            result.to_owned(),
            figure.rule.clone(),
        ]
    });
    // A digest is too long to keep on one line.
    let is_long = file.figures.iter().any(|figure| figure.declared.as_ref().is_some_and(|value| value.len() > 24));
    let value = if is_long { "" } else { "number" };
    let columns = [
        ("Group", "word"),
        ("Record", "number"),
        ("Field", "word"),
        ("Declared", value),
        ("Computed", value),
        ("Result", "word"),
        ("Rule", ""),
    ];
    table(out, "Control figures", columns, figures);
    out.extend(
        (file.figures_omitted > 0)
            .then(|| format!("<p>{} more figures were checked and are not listed.</p>\n", file.figures_omitted)),
    );
    let rows = reconciliation
        .into_iter()
        .flat_map(|it| &it.rows)
        .map(|row| [&row.item, &row.source, &row.target, &row.diff, row.result.word()].map(str::to_owned));
    let columns =
        [("Item", "word"), ("Source", "number"), ("Target", "number"), ("Difference", "number"), ("Result", "word")];
    table(out, "Reconciliation", columns, rows);
    if let Some(Gap { missing, extra, changed, total }) =
        reconciliation.filter(|_| file.is_ng()).and_then(|it| it.gap.as_ref())
    {
        *out +=
            &format!("<p>The amounts differ by {total}: {missing} missing, {extra} extra and {changed} changed.</p>\n");
    }
}

fn number(number: Option<u64>) -> String {
    number.map(|number| number.to_string()).unwrap_or_default()
}

fn findings(out: &mut String, findings: &[Finding]) {
    let rows = findings.iter().map(|finding| {
        let next =
            Rule::named(&finding.rule).filter(|_| finding.severity != Severity::Note).map_or("", |rule| rule.next[0]);
        let severity = format!("{:?}", finding.severity);
        [
            severity,
            finding.rule.clone(),
            number(finding.record),
            number(finding.offset),
            finding.count.to_string(),
            format!("{} {next}", finding.message),
        ]
    });
    let columns = [
        ("Severity", "word"),
        ("Rule", "word"),
        ("Record", "number"),
        ("Offset", "number"),
        ("Places", "number"),
        ("Message", ""),
    ];
    table(out, "Findings", columns, rows);
}

/// A titled table, if it has rows.
fn table<const N: usize>(out: &mut String, title: &str, columns: [Column; N], rows: impl Iterator<Item = [String; N]>) {
    let row = |tag: &str, cells: [&str; N]| {
        let cell = |(cell, (_, class)): (&str, Column)| format!("<{tag} class=\"{class}\">{}</{tag}>", escape(cell));
        format!("<tr>{}</tr>\n", cells.into_iter().zip(columns).map(cell).collect::<String>())
    };
    let body: String = rows.map(|cells| row("td", cells.each_ref().map(String::as_str))).collect();
    if !body.is_empty() {
        let head = row("th", columns.map(|(heading, _)| heading));
        *out += &format!("<h3>{}</h3>\n<table><thead>{head}</thead>{body}</table>\n", escape(title));
    }
}
