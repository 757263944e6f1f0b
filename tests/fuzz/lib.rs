//! Runs the good fixture with one file added or replaced.

use pollster::block_on;
use tallyline::{Date, Entry, OutputKind, Request, host::Memory, report::Report};

pub const DAT: &str = "ORDERS_20260914.dat";
const FIXTURE: [(&str, &[u8]); 3] = [
    ("layout.md", include_bytes!("../fixtures/good/layout.md")),
    (DAT, include_bytes!("../fixtures/good/ORDERS_20260914.dat")),
    ("ORDERS_20260914.ok", b""),
];

/// The report, once every output has been made. A host with no IO has no reason to fail.
pub fn run(host: &Memory, name: &str, bytes: &[u8]) -> Report {
    let replaced = |own: &str| own == "layout.md" && name.starts_with("layout");
    let files = FIXTURE.into_iter().filter(|(own, _)| !replaced(own)).chain([(name, bytes)]);
    let entries = files.map(|(name, bytes)| Entry { name: name.to_owned(), blob: host.add(bytes) });
    let request = Request::new(entries.collect(), Date::new(2026, 10, 1).unwrap());
    let mut run = block_on(tallyline::check(host, &request)).unwrap();
    let kinds = [OutputKind::Parsed, OutputKind::Utf8, OutputKind::Recon, OutputKind::Jsonl];
    block_on(run.tree(host, &kinds, &|_| None)).unwrap();
    run.report().clone()
}
