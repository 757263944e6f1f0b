mod changes;
mod editor;
mod losses;
mod properties;
mod statements;
mod writing;

use crate::support::{Files, Ran};
use tallyline::Finding;

/// A file of lines with statements. `profile` goes before `[reformat]`, and `settings` into it.
fn job_with(statements: &str, input: impl AsRef<[u8]>, profile: &str, settings: &str) -> Files {
    let profile = format!("{profile}\n[reformat]\nstatements = \"job.sort\"\n{settings}");
    Files::default().with("in.txt", input).with("job.sort", statements).with("tallyline.toml", profile)
}

fn job(statements: &str, input: impl AsRef<[u8]>) -> Files {
    job_with(statements, input, "", "")
}

const OUTPUT: &str = "files/in.txt/reformatted.dat";

#[track_caller]
fn output(files: Files) -> String {
    files.check().text(OUTPUT).to_owned()
}

/// The first error, after making sure that nothing was handed on.
#[track_caller]
fn error(ran: &Ran) -> &Finding {
    assert!(!ran.tree.keys().any(|path| path.ends_with(".dat") || path.ends_with(".ok")), "{:?}", ran.tree.keys());
    let mut findings = ran.report.findings.iter().chain(ran.report.files.iter().flat_map(|file| &file.findings));
    findings.find(|finding| finding.is_error()).unwrap()
}

fn with_descriptors(records: &[&str]) -> Vec<u8> {
    records.iter().flat_map(|record| [&[0, record.len() as u8 + 4, 0, 0], record.as_bytes()].concat()).collect()
}

fn refunds(csv: &str) -> Files {
    Files::fixture("reformat-write").with("REFUNDS.csv", csv)
}

/// A drop that shows each rule of this topic.
pub fn rule_fixtures() -> Vec<(&'static str, Files)> {
    let copy = |more: &str| format!(" OPTION COPY\n {more}\n");
    vec![
        ("statement-invalid", job(&copy("SUM FIELDS=NONE"), "a\n")),
        ("statement-remark", job(&copy("OUTFIL FNAMES=A INCLUDE=NONE"), "a\n")),
        ("lrecl-mismatch", job_with(&copy("OUTREC BUILD=(1,4)"), "a\n", "", "lrecl = 80")),
        ("value-cut", job(&copy("OUTREC PARSE=(%01=(ENDBEFR=C',',FIXLEN=3)),BUILD=(%01)"), "Hinge,48\n")),
        ("number-doubtful", job(" SORT FIELDS=(1,4,ZD,A)\n", "48  \n1200\n")),
        (
            "record-short",
            job_with(&copy("OUTREC BUILD=(1,4,5,9)"), with_descriptors(&["Hinge"]), "framing = \"rdw\"", ""),
        ),
        ("framing-unfit", job_with(&copy("OUTREC BUILD=(1,2)"), "A17B02C55", "framing = \"fixed\"", "")),
        ("sort-limit", job(" SORT FIELDS=(1,1,CH,A)\n INREC BUILD=(32760:X)\n", "a\n".repeat(132_000))),
        ("value-missing", refunds("PAID_DT,PAYEE\n20260914,Reyes\n")),
        ("row-misplaced", refunds("_parent,PAID_DT,PAYEE,AMT\n2,20260914,Reyes,1\n")),
        ("written-otherwise", refunds("PAID_DT,PAYEE,AMT,NOTE\n20260914,Reyes,1,late\n")),
        ("written", Files::fixture("reformat")),
    ]
}

#[test]
fn each_fixture_shows_its_rule() {
    for (rule, files) in rule_fixtures() {
        let ran = files.check();
        assert!(ran.rules().contains(&rule), "{rule}: {:?}", ran.report.lines());
    }
}
