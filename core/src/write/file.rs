//! Writes one file from its tables: each record in its form and place, and each group's figures when it closes.

use super::{
    feed::{Feed, Sheet},
    form::{Form, Given},
    framer::Framer,
    order::{Order, Step},
    record::{Composer, Context, Flaw, number_of},
    sink::{Mark, Sink},
    totals::Totals,
    value,
};
use crate::{
    fields::decimal::{Decimal, Sum, power_of_ten},
    findings::{
        Finding, Findings,
        catalogue::{drop, reformat as say},
        list,
    },
    frame::{
        Cursor, Next,
        fixed::{Reader, Record, Scratch},
    },
    host::{Blob, Host, Result, Window},
    layout::{Check, Formula, Kind, Role, Rule},
    limits,
    table::speller::Spelling,
};
use std::collections::BTreeMap;

/// A sheet, and the row in it. A record that no row stands for belongs to the first sheet.
pub type Source = (usize, Option<u64>);

/// How the records are to stand in the file.
#[derive(Clone, Copy)]
pub struct Manner {
    pub framer: Framer,
    /// A carriage return comes before each line end.
    pub crlf: bool,
    /// Occurrences that are not used take no room.
    pub compact: bool,
    /// The room that each record has, whatever its kind.
    pub slot: Option<usize>,
}

pub struct Written {
    pub blob: Blob,
    /// By sheet.
    pub findings: Vec<Findings>,
    pub spellings: Vec<Spelling>,
    /// Where each record that was asked about came from.
    pub sources: BTreeMap<u64, Source>,
}

/// A record whose figures wait for its group to close.
struct Pending<'a> {
    kind: usize,
    bytes: Vec<u8>,
    mark: Mark,
    source: Source,
    /// Each with the value that was given for it.
    figures: Vec<(&'a Check, Option<Decimal>)>,
}

struct Filer<'a> {
    reader: &'a Reader<'a>,
    manner: Manner,
    /// By kind: for a row of its table, and for no row.
    forms: &'a [[Form<'a>; 2]],
    /// By group and item.
    kinds: Vec<Vec<Vec<usize>>>,
    composer: Composer<'a>,
    cursor: Cursor,
    scratch: Scratch,
    totals: Totals,
    /// By group, the totals when it opened and its records that wait.
    groups: Vec<(Totals, Vec<Pending<'a>>)>,
    sequences: Vec<i128>,
    sink: Sink,
    findings: Vec<Findings>,
    sources: BTreeMap<u64, Source>,
}

/// `reader` takes records end to end, and `traced` lists the records whose sources are wanted.
pub async fn write(
    host: &dyn Host,
    reader: &Reader<'_>,
    manner: Manner,
    sheets: &[Sheet<'_>],
    given: &Given<'_>,
    traced: &[u64],
) -> Result<Written> {
    let layout = reader.layout;
    let mut feeds = Vec::new();
    for sheet in sheets {
        feeds.push(Feed::open(host, sheet).await?);
    }
    let sheet_of = |kind: &Kind| sheets.iter().find(|sheet| sheet.record == kind.name);
    let forms = |kind| [sheet_of(kind), None].map(|sheet| Form::new(layout, kind, sheet, given));
    let forms: Vec<_> = layout.kinds.iter().map(forms).collect();
    let mut kinds: Vec<_> = layout.groups.iter().map(|group| vec![Vec::new(); group.items.len()]).collect();
    layout.kinds.iter().enumerate().for_each(|(at, kind)| kinds[kind.group][kind.item].push(at));
    let totals = Totals(vec![Sum::default(); layout.totals.len()]);
    let mut filer = Filer {
        reader,
        manner,
        forms: &forms,
        kinds,
        composer: Composer::new(reader),
        cursor: reader.shape.cursor(),
        scratch: Scratch::default(),
        groups: layout.groups.iter().map(|_| (totals.clone(), Vec::new())).collect(),
        totals,
        sequences: vec![1; layout.sequences.len()],
        sink: Sink::default(),
        findings: vec![Findings::default(); sheets.len()],
        sources: traced.iter().map(|&record| (record, (0, None))).collect(),
    };
    let mut order = Order::new(layout, &feeds);
    while let Some(step) = order.next(&feeds) {
        match step {
            Step::Open(group) => filer.open(group),
            Step::Row(at, place) => {
                order.place(filer.record(place, Some((at, &feeds[at]))), Some(&feeds[at]));
                feeds[at].advance().await?;
            }
            Step::Made(place) => order.place(filer.record(place, None), None),
            Step::Close(group) => filer.close(host, group).await?,
        }
        if filer.sink.is_full() {
            filer.sink.flush(host).await?;
        }
    }
    filer.fill_last_block();
    for (feed, findings) in feeds.iter().zip(&mut filer.findings).filter(|(feed, _)| feed.has_row()) {
        findings.push(say::misplaced(feed.sheet.record).in_record(feed.record));
    }
    let Filer { sink, findings, sources, .. } = filer;
    Ok(Written {
        blob: sink.finish(host).await?,
        findings,
        spellings: feeds.into_iter().map(|feed| feed.spelling).collect(),
        sources,
    })
}

fn at_row(finding: Finding, (_, record): Source) -> Finding {
    Finding { record, ..finding }
}

impl<'a> Filer<'a> {
    fn open(&mut self, group: usize) {
        let layout = self.reader.layout;
        self.groups[group].0.0.clone_from(&self.totals.0);
        self.sequences
            .iter_mut()
            .zip(&layout.sequences)
            .filter(|(_, run)| run.0 == group)
            .for_each(|(next, _)| *next = 1);
    }

    /// Whether the ordinary reader takes the record at hand for this kind.
    #[inline]
    fn is_read_as(&mut self, index: usize) -> bool {
        let kind = &self.reader.layout.kinds[index];
        let by_place = kind.marks.is_empty() && kind.when.is_empty() && kind.group == 0 && kind.role != Role::Data;
        let window = Window { bytes: &self.composer.bytes, offset: 1, last: true };
        by_place
            || matches!(self.reader.next(window, &mut self.cursor, &mut self.scratch), Next::Found(frame) if frame.kind == Some(index))
    }

    /// Composes the record in the first of its forms that its values, and the records before it, call for.
    #[inline]
    fn choose(&mut self, (group, item): (usize, usize), row: Option<&Feed>) -> std::result::Result<usize, usize> {
        let (layout, count) = (self.reader.layout, self.kinds[group][item].len());
        let mut first = None;
        for at in (0..count).chain(0..count) {
            let index = self.kinds[group][item][at];
            let kind = &layout.kinds[index];
            if count > 1 && row.is_some_and(|row| row.sheet.record != kind.name) {
                continue;
            }
            let context = Context { row, cursor: &self.cursor, sequences: &self.sequences };
            self.composer.compose(kind, &self.forms[index][usize::from(row.is_none())], &context);
            if first == Some(index) {
                break;
            } else if self.is_read_as(index) {
                return Ok(index);
            }
            first.get_or_insert(index);
        }
        Err(first.unwrap_or(0))
    }

    /// Writes a record, and gives its kind.
    #[inline]
    fn record(&mut self, place: (usize, usize), fed: Option<(usize, &Feed)>) -> usize {
        let (row, source) = (fed.map(|(_, row)| row), fed.map_or((0, None), |(at, row)| (at, Some(row.record))));
        let chosen = self.choose(place, row);
        let (Ok(index) | Err(index)) = chosen;
        let (reader, forms, findings) = (self.reader, self.forms, &mut self.findings[source.0]);
        let (kind, form) = (&reader.layout.kinds[index], &forms[index][usize::from(row.is_none())]);
        let record =
            reader.lay(index, &self.composer.bytes, self.composer.bytes.len(), &self.cursor, &mut self.scratch);
        let clean = self.composer.flaws.is_empty();
        let lost = if form.tangled && clean { self.composer.lost(&record, form, row) } else { Vec::new() };
        for &(at, flaw) in self.composer.flaws.iter().chain(&lost) {
            let slot = &form.slots[at];
            let word = || flaw.word(kind, slot.field, slot.stated(row).unwrap_or_default(), row, reader);
            match flaw {
                Flaw::Missing if self.cursor.counts[index] > 0 => {}
                Flaw::Missing => findings.push(word()),
                _ => findings.push_with(flaw.rule(), Some(&slot.field.name), || at_row(word(), source)),
            }
        }
        for (name, value) in form
            .foreign
            .iter()
            .filter_map(|&(name, cell)| Some((name, row?.cell(cell))))
            .filter(|(_, value)| !value.is_empty())
        {
            let found = || crate::findings::quoted(&String::from_utf8_lossy(value));
            findings.push_with("value-cut", Some(name), || at_row(say::no_room(name, found(), &kind.name), source));
        }
        if chosen.is_err() && clean {
            findings.push_with("row-misplaced", None, || at_row(say::mistaken(&kind.name), source));
        }
        if self.cursor.counts[index] == 0 && !form.left_blank().is_empty() {
            findings.push(Finding {
                field: Some(kind.name.clone()),
                ..say::left_blank(&kind.name, list(form.left_blank()))
            });
        }
        let mut figures = Vec::new();
        for (slot, check) in form.slots.iter().filter_map(|slot| Some((slot, slot.check?))) {
            if let Rule::Sequence(run) = check.rule {
                let next = reader
                    .number(&record, slot.index)
                    .ok()
                    .flatten()
                    .map_or(self.sequences[run], |number| number.units)
                    + 1;
                let digits = slot.field.number().map_or(slot.field.length, |number| number.digits.into());
                self.sequences[run] = if Some(next) == power_of_ten(digits) { 0 } else { next };
            } else if slot.is_computed(row) && !record.field(slot.index).is_empty() {
                figures.push((check, slot.stated(row).and_then(number_of)));
            }
        }
        self.totals
            .add(reader, &record, &self.cursor, |add| figures.iter().all(|(check, _)| Some(check.field) != add.field));
        if !figures.is_empty() {
            let pending =
                Pending { kind: index, bytes: record.body().to_vec(), mark: self.sink.mark(), source, figures };
            self.groups[kind.group].1.push(pending);
        }
        if let Err(most) = self.manner.put(reader, &record, record.body(), &mut self.sink.bytes) {
            findings.push_with("framing-unfit", None, || at_row(say::too_long_for_descriptor(most), source));
        }
        reader.pass(&record, &mut self.cursor);
        self.sources.get_mut(&self.cursor.records).into_iter().for_each(|traced| *traced = source);
        index
    }

    async fn close(&mut self, host: &dyn Host, group: usize) -> Result<()> {
        let (reader, (opening, waiting)) = (self.reader, &mut self.groups[group]);
        for Pending { kind, bytes, mark, source, figures } in waiting.drain(..) {
            let (record, findings) =
                (reader.lay(kind, &bytes, bytes.len(), &self.cursor, &mut self.scratch), &mut self.findings[source.0]);
            let mut filled = bytes.clone();
            for &(check, given) in &figures {
                let (field, span) = (&record.kind.fields[check.field], record.spans[check.field]);
                let (Rule::Figure { formula, .. }, Some(number)) = (&check.rule, field.figure()) else { continue };
                let Some(figure) = self.totals.compute(formula, opening) else {
                    findings.push(drop::limit_digits(limits::DIGITS));
                    continue;
                };
                let out = &mut filled[span.start as usize..span.end as usize];
                if value::number(figure, number, reader.shape.encoding, out).is_none() {
                    findings.push(at_row(
                        Flaw::DoesNotFit.word(record.kind, field, figure.to_string().as_bytes(), None, reader),
                        source,
                    ));
                } else if let Some(given) = given.filter(|&given| given != figure) {
                    findings.push(at_row(say::recomputed(&field.name, given, figure), source));
                }
            }
            let record = Record { bytes: &filled, ..record };
            self.totals.add(reader, &record, &self.cursor, |add| {
                figures.iter().any(|(check, _)| Some(check.field) == add.field)
            });
            let mut framed = Vec::new();
            // A record that is too long has its finding already.
            if self.manner.put(reader, &record, &filled, &mut framed).is_ok() {
                self.sink.rewrite(host, mark, &framed).await?;
            }
        }
        Ok(())
    }

    /// A layout that counts blocks, and has a filler record, wants its last block full.
    fn fill_last_block(&mut self) {
        let layout = self.reader.layout;
        let block = layout.kinds.iter().flat_map(|kind| &kind.checks).find_map(|check| match check.rule {
            Rule::Figure { formula: Formula::Blocks(_, size), counts: true } => {
                u64::try_from(size).ok().filter(|&size| size <= 1000)
            }
            _ => None,
        });
        if let Some((block, filler)) =
            block.zip(layout.kinds.iter().find(|kind| kind.role == Role::Filler && kind.group == 0))
        {
            while !self.cursor.records.is_multiple_of(block) {
                self.record((0, filler.item), None);
            }
        }
    }
}

impl Manner {
    #[inline]
    fn put(self, reader: &Reader, record: &Record, bytes: &[u8], out: &mut Vec<u8>) -> std::result::Result<(), usize> {
        let mut frame = |bytes: &[u8], length| {
            self.framer.put(bytes, length, reader.shape.encoding.space(), out)?;
            if self.crlf {
                out.insert(out.len() - 1, b'\r');
            }
            Ok(())
        };
        if !self.compact || record.kind.repeats.is_empty() {
            let padding = self.slot.map_or(0, |slot| slot.saturating_sub(record.width));
            return frame(bytes, bytes.len() + padding);
        }
        let (mut used, mut from) = (Vec::with_capacity(bytes.len()), 0);
        for repeat in &record.kind.repeats {
            let count = reader.number(record, repeat.counter).ok().flatten();
            if repeat.start as usize >= from && count.is_none_or(|count| count.units <= repeat.index.into()) {
                used.extend_from_slice(&bytes[from..repeat.start as usize]);
                from = (repeat.start + repeat.length) as usize;
            }
        }
        used.extend_from_slice(&bytes[from..]);
        frame(&used, used.len())
    }
}
