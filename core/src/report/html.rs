//! `report.html`: the report as evidence for a ticket or an auditor. It is self-contained and runs no script.

use super::{Agreement, FileReport, Report};
use crate::{
    fields::date::Date,
    findings::{Finding, Rule, Severity},
    layout::Layout,
};
use quick_xml::escape::escape;

const STYLE: &str = "body{font:13px/1.45 system-ui,sans-serif;color:#1b1f24;max-width:60rem;margin:2rem auto;padding:0 1rem}\
h1{font-size:20px;margin:0}h2{font-size:15px;margin:1.6rem 0 .3rem;padding-top:.8rem;border-top:2px solid #1b1f24}\
h3{font-size:13px;margin:1rem 0 .2rem}h2,h3{break-after:avoid}h2,td,p{overflow-wrap:anywhere}p{margin:.3rem 0}\
table{border-collapse:collapse;width:100%;font-variant-numeric:tabular-nums}tr{break-inside:avoid}\
th,td{text-align:left;vertical-align:top;padding:2px 12px 2px 0;border-bottom:1px solid #d5d9de}th{color:#555d66;font-weight:500}\
.facts th{width:9rem}.brief td:not(:last-child){white-space:nowrap}.failed{color:#b3261e}@page{margin:15mm}@media print{body{margin:0;max-width:none}}";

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
    findings(&mut out, &report.findings);
    table(&mut out, "Files with no role", "", ["Name"], report.ignored.iter().map(|name| [name.clone()]));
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
            table(
                &mut out,
                &format!("{} {}", kind.role.word(), kind.label()),
                "brief",
                ["Field", "Start", "Length", "Type", "Rule"],
                rows,
            );
        }
    }
    out + "</html>\n"
}

fn file(out: &mut String, file: &FileReport, digest: &Option<String>) {
    let verdict = file.verdict.word();
    *out += &format!(
        "<h2><span class=\"{verdict}\">{}</span> {}</h2>\n<p>{}</p>\n<table class=\"facts\">",
        verdict.to_uppercase(),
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
            figure.rule.clone(),
            declared,
            computed,
            result.to_owned(),
        ]
    });
    table(out, "Control figures", "", ["Group", "Record", "Field", "Rule", "Declared", "Computed", "Result"], figures);
    out.extend(
        (file.figures_omitted > 0)
            .then(|| format!("<p>{} more figures were checked and are not listed.</p>\n", file.figures_omitted)),
    );
    let rows = reconciliation
        .into_iter()
        .flat_map(|it| &it.rows)
        .map(|row| [&row.item, &row.source, &row.target, &row.diff, row.result.word()].map(str::to_owned));
    table(out, "Reconciliation", "brief", ["Item", "Source", "Target", "Difference", "Result"], rows);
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
    table(out, "Findings", "brief", ["Severity", "Rule", "Record", "Offset", "Places", "Message"], rows);
}

/// A titled table, if it has rows.
fn table<const N: usize>(
    out: &mut String,
    title: &str,
    class: &str,
    headings: [&str; N],
    rows: impl Iterator<Item = [String; N]>,
) {
    let cells = |tag: &str, cells: [&str; N]| {
        format!("<tr>{}</tr>\n", cells.map(|cell| format!("<{tag}>{}</{tag}>", escape(cell))).concat())
    };
    let body: String = rows.map(|row| cells("td", row.each_ref().map(String::as_str))).collect();
    if !body.is_empty() {
        *out += &format!(
            "<h3>{}</h3>\n<table class=\"{class}\"><thead>{}</thead>{body}</table>\n",
            escape(title),
            cells("th", headings)
        );
    }
}
