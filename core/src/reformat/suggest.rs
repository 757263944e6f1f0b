//! Writes statements that turn a delimited file into fixed-length records, from all of its values.

use super::{engine::Converter, profile_with, source::Source};
use crate::limits::NUMBER_DIGITS;
use crate::{
    fields::{decimal::Decimal, encoding::Encoding},
    findings::{Finding, catalogue::reformat as say},
    frame::{Part, dialect::Dialect},
    host::{Attempt, Blob, Host, Job, Result, Stage, run_jobs},
    plan::profile::Profile,
    run::{Checked, Run},
    verify::{self, Body},
};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

const MOST_COLUMNS: usize = 1_000;
const TEXT_COLUMNS: usize = 71;

impl Run {
    /// Statements that give each column of a delimited file a field that is wide enough in the encoding of `wanted`,
    /// or why there are none.
    pub async fn suggest_statements(
        &self,
        host: &dyn Host,
        file: &str,
        wanted: Profile,
    ) -> Result<std::result::Result<String, Finding>> {
        let file = &self.files[self.index(file)?];
        match suggest(host, file, &profile_with(file, wanted)).await {
            Ok(text) => Ok(Ok(text)),
            Err(stop) => stop.finding().map(Err),
        }
    }
}

async fn suggest(host: &dyn Host, file: &Checked, profile: &Profile) -> Attempt<String> {
    let entry = &file.plan.entry;
    let (dialect, parts) = match &file.verified.body {
        Body::Delimited(dialect, parts) => (dialect.clone(), parts.clone()),
        Body::Fixed(..) => return Err(say::not_delimited().into()),
        // Under `[reformat]`, a delimited file of another name is only read as lines.
        _ => {
            let mut content = crate::frame::content::Content::open(host, &entry.name, entry.blob).await?;
            match verify::delimited::verify(host, &mut content, profile).await?.body {
                Body::Delimited(dialect, parts) if dialect.names.len() > 1 => (dialect, parts),
                _ => return Err(say::not_delimited().into()),
            }
        }
    };
    if dialect.names.len() > MOST_COLUMNS {
        return Err(say::not_delimited().into());
    }
    host.begin(Stage::Search, &entry.name, dialect.blob.size);
    let encoding = profile.encoding().unwrap_or(dialect.encoding);
    let mut whole = Sizes { skipped: 0, columns: vec![Column::default(); dialect.names.len()] };
    for part in
        run_jobs(host, parts.into_iter().map(|part| Sizing { dialect: dialect.clone(), part, encoding })).await?
    {
        whole.skipped = whole.skipped.max(part.skipped);
        whole.columns.iter_mut().zip(part.columns).for_each(|(own, later)| own.merge(later));
    }
    Ok(statements(&dialect, &whole, profile))
}

#[derive(Serialize, Deserialize)]
pub struct Sizes {
    /// The last record above the data.
    skipped: u64,
    columns: Vec<Column>,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Column {
    /// The bytes of the longest value, with its quotes and without.
    written: usize,
    bare: usize,
    quoted: bool,
    /// Some value is blank or more than digits; some value is no number at all.
    not_digits: bool,
    not_numbers: bool,
}

impl Column {
    fn merge(&mut self, other: Column) {
        (self.written, self.bare) = (self.written.max(other.written), self.bare.max(other.bare));
        self.quoted |= other.quoted;
        self.not_digits |= other.not_digits;
        self.not_numbers |= other.not_numbers;
    }
}

#[derive(Serialize, Deserialize)]
pub struct Sizing {
    dialect: Arc<Dialect>,
    part: Part,
    encoding: Encoding,
}

impl Job for Sizing {
    const NAME: &'static str = "size";
    type Done = Sizes;

    fn reads(&self) -> Vec<Blob> {
        vec![self.dialect.blob]
    }

    async fn run(self, host: &dyn Host) -> Result<Sizes> {
        let (dialect, mut converter) = (&self.dialect, Converter::new(self.dialect.encoding, self.encoding));
        let mut sizes = Sizes { skipped: 0, columns: vec![Column::default(); dialect.names.len()] };
        let source = Source::Rows(dialect.clone());
        let visit = source.visit(host, &self.part, |mut rest, place| {
            if place.offset < dialect.start {
                sizes.skipped = place.record;
                return;
            }
            for column in &mut sizes.columns {
                let (quoted, mut inside) = (rest.starts_with(b"\""), false);
                let ends = |&byte: &u8| {
                    inside ^= quoted && byte == b'"';
                    !inside && byte == dialect.delimiter
                };
                let value = &rest[..rest.iter().position(ends).unwrap_or(rest.len())];
                rest = rest.get(value.len() + 1..).unwrap_or_default();
                let text = if quoted { value.get(1..value.len() - 1).unwrap_or_default() } else { value };
                let written = converter.length(value);
                column.merge(Column {
                    written,
                    bare: written - (value.len() - text.len()),
                    quoted,
                    not_digits: text.is_empty() || !text.iter().all(u8::is_ascii_digit),
                    not_numbers: !text.is_empty() && Decimal::parse(text).is_none(),
                });
            }
        });
        visit.await.map(|()| sizes)
    }
}

/// A line with a column's name as its remark, as far as the card has room.
fn card(text: String, name: &str) -> String {
    let name: String = name.chars().map(|c| if c.is_alphanumeric() || "_-.".contains(c) { c } else { ' ' }).collect();
    let room = TEXT_COLUMNS.max(text.len());
    format!("{text:<40} {}", name.trim()).chars().take(room).collect::<String>().trim_end().to_owned() + "\n"
}

fn statements(dialect: &Dialect, sizes: &Sizes, profile: &Profile) -> String {
    let delimiter = match dialect.delimiter {
        b'\'' => "C''''".to_owned(),
        byte @ b' '..=b'~' => format!("C'{}'", char::from(byte)),
        byte => {
            let encoded = profile.encoding().and_then(|encoding| encoding.encode(&char::from(byte).to_string()).ok());
            format!("X'{:02X}'", encoded.map_or(byte, |bytes| bytes[0]))
        }
    };
    let skip = if sizes.skipped > 0 { format!(",SKIPREC={}", sizes.skipped) } else { String::new() };
    let (mut parse, mut build, mut at) = (String::new(), String::new(), 1);
    for (index, (column, name)) in sizes.columns.iter().zip(&dialect.names).enumerate() {
        let (written, width, field) = (column.written.max(1), column.bare.max(1), format!("%{index:02}"));
        let (pair, is_last) = (if column.quoted { ",PAIR=QUOTE" } else { "" }, index + 1 == sizes.columns.len());
        let [parsing, building] = if index == 0 { ["  OUTREC PARSE=(", "   BUILD=("] } else { ["    "; 2] };
        parse += &card(
            format!("{parsing}{field}=(ENDBEFR={delimiter}{pair},FIXLEN={written}){},", if is_last { ")" } else { "" }),
            name,
        );
        let shift = if column.not_numbers { "LEFT" } else { "RIGHT" };
        let change = match column {
            Column { not_digits: false, .. } if width <= NUMBER_DIGITS => format!(",UFF,TO=ZD,LENGTH={width}"),
            Column { quoted: true, .. } => format!(",JFY=(SHIFT={shift},PREBLANK=C'\"',LENGTH={width})"),
            Column { not_numbers: false, .. } => ",JFY=(SHIFT=RIGHT)".to_owned(),
            _ => String::new(),
        };
        build += &card(format!("{building}{at}:{field}{change}{}", if is_last { ")" } else { "," }), name);
        at += width;
    }
    format!("  OPTION COPY{skip}\n{parse}{build}")
}
