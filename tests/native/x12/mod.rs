//! X12 835: each test alters the sample remittance in one way.

mod faults;
mod reading;
mod tables;

use crate::support::{Files, Ran, fixtures};
use tallyline::{OutputKind, host::Memory};

const NAME: &str = "era.835";

/// The sample, with a line break after each terminator.
pub fn sample() -> String {
    std::fs::read_to_string(fixtures().join("x12/REMIT_20260914.835")).unwrap()
}

fn swapped(from: &str, to: &str) -> String {
    assert!(sample().contains(from), "the sample has no {from}");
    sample().replacen(from, to, 1)
}

/// As `swapped`, with SE01 put right.
fn edited(from: &str, to: &str) -> String {
    recounted(&swapped(from, to))
}

fn recounted(text: &str) -> String {
    text.replace("SE*44*", &format!("SE*{}*", text.matches('~').count() - 4))
}

/// The same payment in an envelope of its own.
fn resent() -> String {
    sample().replace("2051", "2052")
}

fn files(bytes: impl AsRef<[u8]>) -> Files {
    Files::default().with(NAME, bytes)
}

fn run(bytes: impl AsRef<[u8]>) -> Ran {
    files(bytes).run_on(&Memory::default(), &[OutputKind::Csv])
}

/// A drop that shows each rule of this topic.
pub fn rule_fixtures() -> Vec<(&'static str, Files)> {
    [
        ("bad-interchange", swapped("*T*:~", "*T~")),
        ("transaction-set", swapped("ST*835", "ST*837")),
        ("duplicate-control-number", sample() + &sample()),
        ("segment-missing", edited("N3*18 QUAY ROAD~\n", "")),
        ("segment-unexpected", edited("LQ*HE", "ZZZ*HE")),
        ("element-missing", swapped("*LM2609A1*", "**")),
        ("element-length", swapped("*OR*97301", "*ORE*97301")),
        ("element-code", swapped("CAS*CO*45*60", "CAS*XX*45*60")),
        ("service-balance", swapped("*300*205*", "*301*205*")),
        ("claim-balance", swapped("*420*281.5*", "*421*281.5*")),
        ("transaction-balance", swapped("*1204.25*", "*1204.26*")),
    ]
    .map(|(rule, text)| (rule, files(text)))
    .into()
}
