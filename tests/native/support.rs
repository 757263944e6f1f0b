//! Builds a drop, runs it, and reads its result tree.

use pollster::block_on;
use proptest::test_runner::{Config, RngSeed};
use std::{collections::BTreeMap, path::PathBuf};
use tallyline::{
    Date, Entry, OutputKind, Request,
    host::Memory,
    report::{FileReport, Report},
};

/// The files of a drop, by path.
#[derive(Clone, Debug, Default)]
pub struct Files(pub BTreeMap<String, Vec<u8>>);

/// What a run gave.
#[derive(Debug, PartialEq)]
pub struct Ran {
    pub report: Report,
    pub tree: BTreeMap<String, Vec<u8>>,
}

pub fn fixtures() -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("fixtures")
}

pub fn today() -> Date {
    Date::new(2026, 10, 1).unwrap()
}

/// Property tests try the same cases on every run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

impl Files {
    /// The files of a folder under `tests/fixtures`.
    pub fn fixture(folder: &str) -> Files {
        let paths = std::fs::read_dir(fixtures().join(folder)).unwrap().map(|entry| entry.unwrap().path());
        Files(
            paths
                .map(|path| (path.file_name().unwrap().to_str().unwrap().to_owned(), std::fs::read(&path).unwrap()))
                .collect(),
        )
    }

    pub fn with(mut self, name: &str, bytes: impl AsRef<[u8]>) -> Files {
        self.0.insert(name.to_owned(), bytes.as_ref().to_vec());
        self
    }

    pub fn without(mut self, name: &str) -> Files {
        self.0.remove(name).unwrap();
        self
    }

    pub fn request(&self, host: &Memory) -> Request {
        Request::new(
            self.0.iter().map(|(name, bytes)| Entry { name: name.clone(), blob: host.add(bytes.clone()) }).collect(),
            today(),
        )
    }

    /// Only verifies and reconciles.
    pub fn check(&self) -> Ran {
        self.run_on(&Memory::default(), &[])
    }

    /// Also makes the default outputs.
    pub fn run(&self) -> Ran {
        self.run_on(&Memory::default(), &OutputKind::DEFAULT)
    }

    pub fn run_on(&self, host: &Memory, kinds: &[OutputKind]) -> Ran {
        let mut run = block_on(tallyline::check(host, &self.request(host))).unwrap();
        let tree = block_on(run.tree(host, kinds, &|_| None)).unwrap();
        let tree = tree.files.into_iter().map(|(path, blob)| (path, host.bytes(blob).unwrap())).collect();
        Ran { report: run.report().clone(), tree }
    }
}

impl Ran {
    pub fn file(&self, name: &str) -> &FileReport {
        self.report
            .files
            .iter()
            .find(|file| file.name == name)
            .unwrap_or_else(|| panic!("no {name} in {:#?}", self.report))
    }

    pub fn text(&self, path: &str) -> &str {
        str::from_utf8(
            self.tree
                .get(path)
                .unwrap_or_else(|| panic!("no {path} in {:?}: {:#?}", self.tree.keys(), self.report.lines())),
        )
        .unwrap()
    }

    /// The rules of every finding, on the drop and on its files.
    pub fn rules(&self) -> Vec<&str> {
        self.report
            .findings
            .iter()
            .chain(self.report.files.iter().flat_map(|file| &file.findings))
            .map(|finding| finding.rule.as_str())
            .collect()
    }
}
