//! Records as they are stored.

use super::{Bench, ORDERS, orders};
use crate::support::Files;
use pollster::block_on;
use tallyline::{
    host::Memory,
    view::{Glyphs, RawRecord},
};

fn raw(bench: &Bench, file: &str, first: u64, count: usize) -> Vec<RawRecord> {
    block_on(bench.run.raw_records(&bench.host, file, first, count, 0)).unwrap()
}

#[test]
fn the_records_of_a_file_are_all_of_its_bytes() {
    for files in ["good", "broken", "nacha", "zengin", "copybook"].map(Files::fixture) {
        let bench = Bench::on(Memory::splitting(100, 300), &files);
        for file in bench.run.report().files.iter().filter(|file| file.records.is_some()) {
            let records = raw(&bench, &file.name, 1, 1000);
            let hex: String = files.0[&file.name].iter().map(|byte| format!("{byte:02x}")).collect();
            assert_eq!(records.iter().map(|raw| raw.hex.as_str()).collect::<String>(), hex, "{}", file.name);
            assert_eq!(block_on(bench.run.view(&bench.host, &file.name)).unwrap().records, records.len() as u64);
            for record in records {
                assert_eq!(record.pieces.iter().map(|piece| 2 * piece.bytes).sum::<usize>(), record.hex.len());
            }
        }
    }
}

#[test]
fn any_record_is_found_by_its_number() {
    let bench = Bench::on(Memory::splitting(1000, 7000), &orders(3000));
    for record in (1..=3002).step_by(61).chain([3002]) {
        let found = raw(&bench, ORDERS, record, 1).remove(0);
        assert_eq!((found.record, found.offset), (Some(record), (record - 1) * 65));
    }
    assert_eq!(raw(&bench, ORDERS, 3003, 1), []);
}

#[test]
fn wide_characters_padding_bad_bytes_and_line_ends_can_be_seen() {
    let mut files = Files::fixture("good");
    files.0.get_mut(ORDERS).unwrap()[65 + 26] = 0xFF;
    let pieces = raw(&Bench::new(&files), ORDERS, 2, 1).remove(0).pieces;
    let buyer = pieces.iter().filter(|piece| piece.field.as_deref() == Some("BUYER"));
    let buyer: Vec<_> = buyer.map(|piece| (piece.glyphs, piece.bytes)).collect();
    let wide = (Glyphs::Wide, 2);
    assert_eq!(buyer, [wide, wide, wide, (Glyphs::Padding, 1), (Glyphs::Bad, 1), (Glyphs::Padding, 12)]);
    assert_eq!(pieces.last().map(|piece| (piece.glyphs, piece.text.as_str())), Some((Glyphs::Control, "↓")));
}

#[test]
fn the_excerpt_of_every_finding_holds_its_bytes() {
    let remittance = String::from_utf8(Files::fixture("x12").0["REMIT_20260914.835"].clone()).unwrap();
    let bad = Files::default().with("bad.835", remittance.replace("281.5", "2x1.5"));
    for (bench, count) in [(Bench::new(&Files::fixture("broken")), 3), (Bench::new(&bad), 1)] {
        let files = bench.run.report().files.iter();
        let placed = files.flat_map(|file| {
            file.findings.iter().filter_map(move |finding| Some((file, finding.record, finding.offset?)))
        });
        assert_eq!(placed.clone().count(), count);
        for (file, record, offset) in placed {
            let raw = block_on(bench.run.excerpt(&bench.host, &file.name, record, Some(offset))).unwrap().unwrap();
            assert!((raw.offset..raw.offset + raw.hex.len() as u64 / 2).contains(&offset), "{} {offset}", file.name);
        }
    }
}
