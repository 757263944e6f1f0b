//! Judges a file's records. Every format gives the same `Verified`, so that what follows is written once.

pub mod control;
pub mod delimited;
pub mod documents;
pub mod fixed;
pub mod ranges;

use crate::{
    fields::{date::Date, decimal::Sum, encoding::Encoding},
    findings::{Finding, Text, catalogue::fixed as say},
    frame::{Part, content::Content, dialect::Dialect, fixed::Shape},
    host::{Attempt, Extent, Host},
    report::{Figure, Reading},
    table::Table,
};
use std::sync::Arc;

#[derive(Default)]
pub struct Verified {
    pub findings: Vec<Finding>,
    pub reading: Reading,
    /// Data records, bad ones included, and what was counted as one.
    pub records: u64,
    pub counted: Text,
    /// With headers and trailers.
    pub all_records: u64,
    pub figures: Vec<Figure>,
    pub figures_omitted: u64,
    /// The file's own figures show that it is whole.
    pub vouched: bool,
    /// The first row may be one more record.
    pub doubtful_header: bool,
    /// Nothing shows that the last value is whole.
    pub open_end: bool,
    pub header_date: Option<Date>,
    pub csvcheck: Option<String>,
    /// The totals of a document's fields that may be amounts, each with how many values were no numbers.
    pub amounts: Vec<(String, Sum, u64)>,
    pub tables: Vec<Table>,
    pub body: Body,
    /// The content as it was read.
    pub extents: Vec<Extent>,
    /// The encoding of content that is all text.
    pub text: Option<Encoding>,
}

/// How a file's records can be found again.
#[derive(Default)]
pub enum Body {
    Fixed(Arc<Shape>, Vec<Part>),
    Delimited(Arc<Dialect>, Vec<Part>),
    /// Lines or records that have no layout, and the length of the longest.
    Plain(Arc<Shape>, Vec<Part>, usize),
    #[default]
    Other,
}

/// Runs `check` in the stated encoding, or else in the one that the file's non-ASCII values suggest.
pub async fn in_encoding(
    host: &dyn Host,
    content: &mut Content,
    stated: Option<Encoding>,
    check: impl AsyncFn(&mut Content, Encoding) -> Attempt<Verified>,
) -> Attempt<Verified> {
    let mut sample = content.head_sample();
    let mut searched = sample.is_enough() || content.is_at_hand();
    let mut encoding = match stated {
        _ if content.converted.is_some() => Encoding::UTF_8,
        Some(stated) if !stated.can_be_cut() => content.convert(host, stated).await.map(|()| Encoding::UTF_8)?,
        Some(stated) => stated,
        None if content.bom() > 0 => Encoding::UTF_8,
        None => match sample.guess() {
            guess if guess == Encoding::UTF_8 || searched => guess,
            _ => {
                (sample, searched) = (content.sample(host).await?, true);
                sample.guess()
            }
        },
    };
    let mut verified = check(content, encoding).await?;
    // Most files need no second look: they are valid UTF-8, or show their encoding in their first values.
    let misread = |finding: &Finding| ["bad-encoding", "record-length", "width-unit"].contains(&finding.rule.as_str());
    let unsure = stated.is_none() && content.bom() == 0 && content.converted.is_none() && !searched;
    if unsure && verified.findings.iter().any(misread) {
        sample = content.sample(host).await?;
        let first = std::mem::replace(&mut encoding, sample.guess());
        if first != encoding {
            verified = check(content, encoding).await?;
        }
    }
    if stated.is_none() && encoding != Encoding::UTF_8 {
        let doubt = if sample.is_scant(encoding) { Some(say::encoding_doubtful(encoding)) } else { None };
        verified.findings.extend(doubt.or_else(|| sample.may_be_katakana().then(|| say::katakana_doubtful(encoding))));
    }
    // A legacy encoding can decode UTF-8 without a fault, into other characters.
    if let Some(stated) =
        stated.filter(|&stated| stated != Encoding::UTF_8 && !stated.is_ebcdic() && content.converted.is_none())
        && verified.text.is_some()
    {
        if content.bom() > 0 || sample.is_surely_utf8() {
            verified.findings.retain(|finding| finding.rule != "bad-encoding");
            // Records that no longer fit already name the conversion.
            let at = verified.findings.iter().position(|finding| finding.rule == "width-unit").map_or(0, |at| at + 1);
            verified.findings.insert(at, say::really_utf8(stated));
        } else if sample.may_be_utf8() {
            verified.findings.push(say::maybe_utf8(stated));
        }
    }
    verified.reading.encoding = content.converted.map(String::from).or(verified.reading.encoding);
    verified.reading.encoding_guessed = stated.is_none();
    Ok(verified)
}
