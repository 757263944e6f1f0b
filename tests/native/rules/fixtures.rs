//! A drop for each rule about drops, layouts, records, delimited files and control files.

use crate::{cycle::sample::*, support::Files};
use pollster::block_on;
use std::ops::Range;
use tallyline::{
    OutputKind, Run,
    host::{Blob, Error, Host, Memory, Result, Source, Task, async_trait},
};

pub fn rule_fixtures() -> Vec<(&'static str, Files)> {
    let table = |rows: &str| clean().without("layout.md").with("layout.csv", rows);
    let control = |text: &str| clean().with("PAY_20260914.ctl", text);
    vec![
        ("nothing-processed", Files::default()),
        ("flag-missing", clean().without(FLAG)),
        ("flag-orphan", clean().without(DAT)),
        ("profile-invalid", clean().profile("colour = 1")),
        ("profile-conflict", clean().profile("").with("pay.tallyline.toml", "")),
        ("empty-file", payments("")),
        ("bad-gzip", one("a.csv.gz", &gzip(b"id\n1\n")[..12])),
        ("limit", one("a.json", "[".repeat(300))),
        ("not-verified", one("a.csv", "id\n1\n")),
        ("variation", payments(join(&lines(2), "\r\n"))),
        ("header-date", edited(|lines| lines[0][8] = b'3')),
        ("layout-missing", clean().without("layout.md")),
        ("layout-ambiguous", clean().with("layout.csv", "field,length\nALL,40\n")),
        ("layout-invalid", table("field,length\nA,many\n")),
        ("layout-overlap", table("field,start,length\nA,1,5\nB,5,36\n")),
        ("layout-length", table("field,start,end,length\nA,1,40,39\n")),
        ("layout-gap", table("field,start,length\nA,1,5\nB,23,18\n")),
        ("record-length", edited(|lines| lines[2].push(b'x'))),
        ("width-unit", clean().profile("widths = 'chars'")),
        ("unknown-record", edited(|lines| lines[2][0] = b'X')),
        ("header-missing", edited(|lines| _ = lines.remove(0))),
        ("trailer-missing", edited(|lines| _ = lines.pop())),
        ("after-trailer", edited(|lines| lines.push(lines[1].clone()))),
        ("bad-number", edited(|lines| lines[2][15] = b'O')),
        ("bad-date", edited(|lines| lines[2][9] = b'3')),
        ("bad-encoding", edited(|lines| lines[1][39] = 0xB0)),
        ("encoding-doubtful", payments(join(&lines(1), "\n"))),
        ("trailer-count", edited(|lines| lines[7][5] = b'7')),
        ("trailer-total", edited(|lines| lines[2][13] = b'1')),
        ("trailer-unchecked", table(DATA_ONLY)),
        ("header-set-aside", table(DATA_ONLY)),
        ("csv-ragged", one("a.csv", "id,to\n1,a\n2\n")),
        ("csv-unclosed-quote", one("a.csv", "id,to\n1,a\n2,\"b\n")),
        ("csv-bad-quote", one("a.csv", "id,to\n1,a\n2,\"b\"c\n")),
        ("header-doubtful", one("a.csv", "kim,seoul\nlee,busan\n")),
        ("bad-workbook", one("a.xlsx", "PK")),
        ("bad-json", one("a.json", "[{}")),
        ("bad-xml", one("a.xml", "<a>")),
        ("records-ambiguous", one("a.json", r#"{"a":[{}],"b":[{}]}"#)),
        ("control-count", control("count=5")),
        ("control-total", control("total=5")),
        ("control-size", control("size=5")),
        ("control-checksum", control(&"a".repeat(32))),
        ("control-unreadable", control("see the mail")),
        ("control-unchecked", control("count=6\nwidgets=7")),
        ("control-note", clean().with(FLAG, "DONE")),
    ]
}

/// A host on which no file can be opened.
struct Locked(Memory);

#[async_trait(?Send)]
impl Host for Locked {
    fn open(&self, _: Blob, _: Range<u64>) -> Result<Box<dyn Source + '_>> {
        Err(Error::Unreadable("another program holds it".to_owned()))
    }

    async fn store(&self, bytes: &[u8]) -> Result<Blob> {
        self.0.store(bytes).await
    }

    fn join(&self, pieces: &[Blob]) -> Result<Blob> {
        self.0.join(pieces)
    }

    async fn run(&self, tasks: Vec<Task>) -> Result<Vec<Vec<u8>>> {
        self.0.run(tasks).await
    }
}

/// The rules of runs in which the operator, the disk or the output folder plays a part.
pub fn raised_by_a_host() -> Vec<String> {
    let locked = Locked(Memory::default());
    let (host, files) = (&locked.0, one("a.csv", "id\n1\n").profile("flag.required = true"));
    let mut request = files.request(host);
    request.anyway.push("a.csv".to_owned());
    let check = || block_on(tallyline::check(host, &request)).unwrap();
    let (mut renamed, mut changed, taken) = (check(), check(), host.add("other"));
    block_on(renamed.tree(host, &[OutputKind::Archive], &|path| path.ends_with("a.csv.gz").then_some(taken))).unwrap();
    host.replace(request.files[0].blob, "id\n2\n");
    block_on(changed.tree(host, &[OutputKind::Archive], &|_| None)).unwrap();
    let unreadable = block_on(tallyline::check(&locked, &one("a.csv", "id\n1\n").request(host))).unwrap();
    let rules =
        |run: Run| run.report().files[0].findings.iter().map(|finding| finding.rule.clone()).collect::<Vec<_>>();
    [renamed, changed, unreadable].map(rules).concat()
}
