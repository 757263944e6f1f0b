//! The zip around a workbook's sheets, and its small parts.
//!
//! It is written here because the workbook libraries read the clock and pass every number through a float.

use crate::{export::bundle::Pipe, host::Error};
use std::io::Write;
use zip::{CompressionMethod, ZipWriter, write::SimpleFileOptions, write::StreamWriter};

const DECLARATION: &str = "<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>\n";
pub const MAIN: &str = "http://schemas.openxmlformats.org/spreadsheetml/2006/main";
const PACKAGE: &str = "http://schemas.openxmlformats.org/package/2006";
const RELATIONSHIPS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
const SPREADSHEET: &str = "application/vnd.openxmlformats-officedocument.spreadsheetml";

/// Cell styles, as `styles` lists them. That of a number is `NUMBER` plus its decimals.
pub const HEADING: u8 = 1;
pub const TEXT: u8 = 2;
pub const DATE: u8 = 3;
pub const NUMBER: u8 = 4;
pub const MOST_DECIMALS: u8 = 30;

pub struct Package {
    zip: ZipWriter<StreamWriter<Pipe>>,
    sheets: usize,
}

pub fn failed(error: std::io::Error) -> Error {
    Error::Host(format!("xlsx: {error}"))
}

impl Package {
    pub fn new(pipe: Pipe) -> Package {
        Package { zip: ZipWriter::new_stream(pipe), sheets: 0 }
    }

    pub fn start_sheet(&mut self) -> std::io::Result<()> {
        self.sheets += 1;
        self.start(&format!("xl/worksheets/sheet{}.xml", self.sheets))
    }

    pub fn write(&mut self, bytes: &[u8]) -> std::io::Result<()> {
        self.zip.write_all(bytes)
    }

    pub fn finish(mut self, table: &str) -> std::io::Result<()> {
        let each = |item: &dyn Fn(usize) -> String| (1..=self.sheets).map(item).collect::<String>();
        let link = |id: usize, kind: &str, target: &str| {
            format!(r#"<Relationship Id="rId{id}" Type="{RELATIONSHIPS}/{kind}" Target="{target}"/>"#)
        };
        let links = |all: String| format!(r#"<Relationships xmlns="{PACKAGE}/relationships">{all}</Relationships>"#);
        let typed = |part: &str, kind: &str| {
            format!(r#"<Override PartName="/xl/{part}.xml" ContentType="{SPREADSHEET}.{kind}+xml"/>"#)
        };
        let sheets = each(&|at| format!(r#"<sheet name="{}" sheetId="{at}" r:id="rId{at}"/>"#, sheet_name(table, at)));
        let types = [
            format!(
                r#"<Types xmlns="{PACKAGE}/content-types"><Default Extension="xml" ContentType="application/xml"/>"#
            ),
            r#"<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>"#
                .to_owned(),
            typed("workbook", "sheet.main"),
            typed("styles", "styles"),
            each(&|at| typed(&format!("worksheets/sheet{at}"), "worksheet")),
            "</Types>".to_owned(),
        ];
        let to_sheets = each(&|at| link(at, "worksheet", &format!("worksheets/sheet{at}.xml")));
        let parts = [
            (
                "xl/workbook.xml",
                format!(
                    r#"<workbook xmlns="{MAIN}" xmlns:r="{RELATIONSHIPS}"><bookViews><workbookView/></bookViews><sheets>{sheets}</sheets></workbook>"#
                ),
            ),
            ("xl/styles.xml", styles()),
            ("xl/_rels/workbook.xml.rels", links(to_sheets + &link(self.sheets + 1, "styles", "styles.xml"))),
            ("_rels/.rels", links(link(1, "officeDocument", "xl/workbook.xml"))),
            ("[Content_Types].xml", types.concat()),
        ];
        for (path, text) in parts {
            self.start(path)?;
            self.write(text.as_bytes())?;
        }
        Ok(self.zip.finish().map(drop)?)
    }

    fn start(&mut self, path: &str) -> std::io::Result<()> {
        let options = SimpleFileOptions::default().compression_method(CompressionMethod::Deflated);
        self.zip.start_file(path, options.compression_level(Some(2)).last_modified_time(zip::DateTime::DEFAULT))?;
        self.write(DECLARATION.as_bytes())
    }
}

/// Excel allows 31 UTF-16 units and few symbols, and keeps the name History for itself.
fn sheet_name(table: &str, number: usize) -> String {
    let kept =
        table.chars().map(|c| if c.is_alphanumeric() && c.len_utf16() == 1 || " -.".contains(c) { c } else { '_' });
    let name: String = kept.take(24).collect();
    let is_free = number == 1 && !name.is_empty() && !name.eq_ignore_ascii_case("history");
    if is_free { name } else { format!("{name} ({number})") }
}

fn styles() -> String {
    const FIRST_CUSTOM: usize = 164;
    const AS_TEXT: usize = 49;
    let decimals = (0..=MOST_DECIMALS).map(|count| format!("{:.*}", count.into(), 0.0));
    let codes: Vec<String> = [r"yyyy\-mm\-dd".to_owned()].into_iter().chain(decimals).collect();
    let custom = FIRST_CUSTOM..FIRST_CUSTOM + codes.len();
    let formats: String = codes
        .iter()
        .zip(custom.clone())
        .map(|(code, id)| format!(r#"<numFmt numFmtId="{id}" formatCode="{code}"/>"#))
        .collect();
    let cell = |(format, font)| {
        format!(
            r#"<xf numFmtId="{format}" fontId="{font}" fillId="0" borderId="0" xfId="0" applyNumberFormat="1" applyFont="1"/>"#
        )
    };
    let cells: Vec<String> =
        [(0, 0), (AS_TEXT, 1), (AS_TEXT, 0)].into_iter().chain(custom.map(|id| (id, 0))).map(cell).collect();
    let font = r#"<sz val="11"/><name val="Calibri"/>"#;
    [
        &format!(r#"<styleSheet xmlns="{MAIN}"><numFmts count="{}">{formats}</numFmts>"#, codes.len()),
        &format!(r#"<fonts count="2"><font>{font}</font><font><b/>{font}</font></fonts>"#),
        r#"<fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>"#,
        r#"<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>"#,
        r#"<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>"#,
        &format!(r#"<cellXfs count="{}">{}</cellXfs>"#, cells.len(), cells.concat()),
        r#"<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>"#,
    ]
    .concat()
}
