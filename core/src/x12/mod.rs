//! X12 interchanges. One pass cuts the segments, checks them at SNIP levels 1 to 3 and stages the tables.

mod delimiters;
mod elements;
mod envelope;
mod grammar;
mod log;
mod loops;
mod remittance;
mod segments;
mod spec;
mod tables;

use crate::{
    fields::encoding::Encoding,
    findings::{
        Finding, Place,
        catalogue::{drop, x12 as say},
    },
    frame::content::Content,
    host::{Attempt, Extent, Host, Stage},
    plan::{names, profile::Profile},
    report::Reading,
    verify::{Verified, in_encoding},
};
use delimiters::{Delimiters, Start, find_start};
use log::Level;

const EXTENSIONS: [&str; 4] = ["835", "edi", "era", "x12"];
const EBCDIC_ISA: [u8; 3] = [0xC9, 0xE2, 0xC1];

/// `head` is only a peek, with the file's name. A name is enough, so that a damaged file fails and is not ignored.
pub(crate) fn is_x12(head: &Content) -> bool {
    EXTENSIONS.contains(&names::extension(&head.name).as_str()) || find_start(&head.head).is_some() || is_ebcdic(head)
}

fn is_ebcdic(content: &Content) -> bool {
    let start = || Encoding::CP037.decode(&content.head[..content.head.len().min(crate::limits::ISA_BYTES)]);
    content.head.starts_with(&EBCDIC_ISA) && start().is_ok_and(|text| find_start(text.as_bytes()).is_some())
}

pub(crate) async fn verify(host: &dyn Host, content: &mut Content, profile: &Profile) -> Attempt<Verified> {
    let stated = profile.encoding.as_deref().and_then(Encoding::named).filter(|stated| stated.can_be_cut());
    if is_ebcdic(content) {
        content.convert(host, stated.filter(|stated| stated.is_ebcdic()).unwrap_or(Encoding::CP037)).await?;
    }
    let stated = stated.filter(|stated| !stated.is_ebcdic());
    in_encoding(host, content, stated, async |content, encoding| read(host, content, encoding).await).await
}

async fn read(host: &dyn Host, content: &Content, encoding: Encoding) -> Attempt<Verified> {
    let (set, first) = (&remittance::SET, Place { record: 1, offset: 0, length: 0 });
    let grammar = grammar::Grammar::new(set);
    let tables = tables::Tables::new(host, &grammar, content.blob.size);
    let mut reader = envelope::Reader::new(set, loops::Walker::new(&grammar, tables));
    let (start, delimiters) = match find_start(&content.head) {
        None => return Err(Finding { level: Some(Level::Integrity as u8), ..say::no_isa().at(first) }.into()),
        Some(Start::Bare(start, guessed)) => (start, guessed),
        Some(Start::Isa(start, preamble)) => {
            if preamble {
                reader.log.add(Level::Integrity, first.within(0, start as u32), (0, 0), || say::preamble(start));
            }
            // The ISA replaces these before they are used.
            (start, Delimiters { element: b'*', component: b':', segment: b'~' })
        }
    };
    host.begin(Stage::Verify, &content.name, content.blob.size);
    let (mut input, mut cutter, mut stop) = (content.input(host), segments::Cutter::new(delimiters, encoding), None);
    while stop.is_none() && input.more().await? {
        let window = input.window();
        let skipped = (start as u64).saturating_sub(window.offset).min(window.bytes.len() as u64) as usize;
        match cutter.cut(window.skip(skipped), |segment| reader.take(segment)) {
            Ok(used) => input.consume(skipped + used),
            Err(finding) => stop = Some(finding),
        }
        reader.walker.tables.relieve().await?;
    }
    let mut extents = vec![Extent::unverified(0..content.blob.size)];
    match stop {
        Some(finding) => {
            let place = Place { record: cutter.count + 1, offset: finding.offset.unwrap_or(0), length: 0 };
            reader.log.add(Level::Integrity, place, (0, 0), || finding);
            reader.abandon();
        }
        None => {
            reader.finish(Place { record: cutter.count, offset: content.blob.size, length: 0 });
            extents = input.into_chart();
        }
    }
    let (mut log, tables) = (reader.log, reader.walker.tables.finish().await?);
    let mut findings = log.take_findings();
    findings.extend((content.bom() > 0).then(drop::bom));
    Ok(Verified {
        vouched: !findings.iter().any(Finding::is_error),
        findings,
        reading: Reading { format: format!("X12 {}", set.id), encoding: Some(encoding.into()), ..Reading::default() },
        records: tables.iter().find(|table| table.main).map_or(0, |table| table.count),
        counted: (set.main.2)(),
        all_records: cutter.count,
        figures: log.figures,
        figures_omitted: log.figures_omitted,
        header_date: reader.date,
        tables,
        extents,
        text: Some(encoding),
        ..Verified::default()
    })
}
