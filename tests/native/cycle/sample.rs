//! A small interface, and the means to write its files in any form.

use crate::support::{Files, Ran};
use encoding_rs::Encoding;
use std::io::{Cursor, Read, Write};
use tallyline::report::Verdict;

pub const DAT: &str = "PAY_20260914.dat";
pub const FLAG: &str = "PAY_20260914.ok";
pub const PARSED: &str = "files/PAY_20260914.dat/parsed.txt";
pub const WIDTH: usize = 40;
pub const LAYOUT: &str = "# Payments

Every record is 40 bytes.

## Header (H)

| field | length | type |
|---|---|---|
| REC_TYPE | 1 | CHAR |
| FILE_DATE | 8 | DATE |
| FILLER | 31 | CHAR |

## Data (D)

| field | length | type |
|---|---|---|
| REC_TYPE | 1 | CHAR |
| ID | 4 | CHAR |
| DAY | 8 | DATE |
| AMT | 9 | NUM |
| PAYEE | 18 | CHAR |

## Trailer (T)

| field | length | type |
|---|---|---|
| REC_TYPE | 1 | CHAR |
| REC_CNT | 5 | NUM |
| TOT_AMT | 12 | NUM |
| FILLER | 22 | CHAR |
";
pub const DATA_ONLY: &str = "field,length,type\nREC_TYPE,1,CHAR\nID,4,CHAR\nDAY,8,DATE\nAMT,9,NUM\nPAYEE,18,CHAR\n";
pub const KOREAN: [&str; 6] = ["김민준", "ACME LTD", "한빛상사", "이서연", "서울물산", "박지호"];

/// The records of a file, trimmed.
pub fn records(count: usize, payees: &[&str]) -> Vec<String> {
    let amount = |at: usize| 1250 + at * 7919;
    let data = (0..count).map(|at| format!("DP{:03}20260913{:09}{}", at % 1000, amount(at), payees[at % payees.len()]));
    let trailer = format!("T{count:05}{:012}", (0..count).map(amount).sum::<usize>());
    ["H20260914".to_owned()].into_iter().chain(data).chain([trailer]).collect()
}

pub fn encode(encoding: &'static Encoding, text: &str) -> Vec<u8> {
    let (bytes, _, lossy) = encoding.encode(text);
    assert!(!lossy, "{text} is not in {}", encoding.name());
    bytes.into_owned()
}

pub fn utf16(text: &str, bytes_of: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes_of).collect()
}

pub fn pad(mut line: Vec<u8>) -> Vec<u8> {
    line.resize(WIDTH, b' ');
    line
}

/// The records of a clean file in EUC-KR.
pub fn lines(count: usize) -> Vec<Vec<u8>> {
    records(count, &KOREAN).iter().map(|record| pad(encode(encoding_rs::EUC_KR, record))).collect()
}

pub fn join(lines: &[Vec<u8>], end: &str) -> Vec<u8> {
    lines.iter().flat_map(|line| [line, end.as_bytes()].concat()).collect()
}

/// A drop with the layout, these bytes and their flag.
pub fn payments(bytes: impl AsRef<[u8]>) -> Files {
    one(DAT, bytes).with(FLAG, "").with("layout.md", LAYOUT)
}

pub fn clean() -> Files {
    payments(join(&lines(6), "\n"))
}

/// The clean drop with its records changed.
pub fn edited(edit: impl FnOnce(&mut Vec<Vec<u8>>)) -> Files {
    let mut lines = lines(6);
    edit(&mut lines);
    payments(join(&lines, "\n"))
}

pub fn one(name: &str, bytes: impl AsRef<[u8]>) -> Files {
    Files::default().with(name, bytes)
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

pub fn gunzip(bytes: &[u8]) -> Vec<u8> {
    let mut plain = Vec::new();
    flate2::read::GzDecoder::new(bytes).read_to_end(&mut plain).unwrap();
    plain
}

/// A workbook whose sheets are given as lines of cells between commas.
pub fn workbook(sheets: &[(&str, &str)]) -> Vec<u8> {
    const RELATIONS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let mut part = |path: &str, text: String| {
        zip.start_file(path, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    };
    let (mut listed, mut related) = (String::new(), String::new());
    for (id, (name, rows)) in (1..).zip(sheets) {
        listed += &format!(r#"<sheet name="{name}" sheetId="{id}" r:id="r{id}"/>"#);
        related += &format!(r#"<Relationship Id="r{id}" Type="{RELATIONS}/worksheet" Target="worksheets/{id}.xml"/>"#);
        let row = |(row, line): (u32, &str)| {
            let cell = |(column, text): (char, &str)| match text.parse::<f64>() {
                Ok(_) => format!(r#"<c r="{column}{row}"><v>{text}</v></c>"#),
                Err(_) => format!(r#"<c r="{column}{row}" t="inlineStr"><is><t>{text}</t></is></c>"#),
            };
            format!(r#"<row r="{row}">{}</row>"#, ('A'..).zip(line.split(',')).map(cell).collect::<String>())
        };
        let rows: String = (1..).zip(rows.lines()).map(row).collect();
        part(&format!("xl/worksheets/{id}.xml"), format!("<worksheet><sheetData>{rows}</sheetData></worksheet>"));
    }
    let main = format!(r#"<Relationship Id="r1" Type="{RELATIONS}/officeDocument" Target="xl/workbook.xml"/>"#);
    part("_rels/.rels", format!("<Relationships>{main}</Relationships>"));
    part("xl/_rels/workbook.xml.rels", format!("<Relationships>{related}</Relationships>"));
    part("xl/workbook.xml", format!(r#"<workbook xmlns:r="{RELATIONS}"><sheets>{listed}</sheets></workbook>"#));
    zip.finish().unwrap().into_inner()
}

impl Files {
    pub fn profile(self, text: &str) -> Files {
        self.with("tallyline.toml", text)
    }
}

impl Ran {
    /// The verdict of a drop's first data file.
    pub fn verdict(&self) -> Verdict {
        self.report.files[0].verdict
    }

    /// That verdict, and the rules of the errors and warnings: `failed trailer-count`.
    pub fn brief(&self) -> String {
        let findings = self.report.findings.iter().chain(&self.report.files[0].findings);
        let weighty = findings.filter(|finding| finding.severity != tallyline::Severity::Note);
        weighty.fold(self.verdict().word().to_owned(), |brief, finding| brief + " " + &finding.rule)
    }
}

/// Checks every drop of a table against its `brief`, and shows all that differ.
pub fn expect<'a, L: std::fmt::Debug>(table: impl IntoIterator<Item = (L, Files, &'a str)>) {
    let differs = |(label, files, wanted): (L, Files, &str)| {
        let ran = files.check();
        (ran.brief() != wanted).then(|| format!("{label:?}: {}, not {wanted}: {:?}", ran.brief(), ran.report.lines()))
    };
    let wrong: Vec<String> = table.into_iter().filter_map(differs).collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
