//! Runs `PARSE`: finds where each value is in a record.

use super::losses::Watch;
use crate::{
    findings::catalogue::reformat as say,
    frame::scan,
    reformat::program::{Move, Parsed, Search, Sought},
};
use std::ops::Range;

/// Gives each field's bytes, which are no more than its `FIXLEN` and are whole characters.
#[inline]
pub fn values(fields: &[Parsed], record: &[u8], values: &mut Vec<Range<usize>>, watch: &mut Watch) {
    values.clear();
    let mut pointer = watch.first;
    for field in fields {
        match field.moves {
            Some(Move::To(at)) => pointer = at.max(watch.first),
            Some(Move::By(step)) => pointer = pointer.saturating_add_signed(step).max(watch.first),
            None => {}
        }
        let mut start = pointer;
        if !field.starts.is_empty() {
            let Some((found, kept)) = nearest(&field.starts, field.pair, record, pointer, watch) else { break };
            check_quotes(field, record, pointer, &found, watch);
            (start, pointer) = (if kept { found.start } else { found.end }, found.end);
        }
        let (end, ended) = if field.ends.is_empty() {
            pointer = start + field.length;
            (if field.implied_ends.is_empty() { pointer } else { implied_end(field, record, start, watch) }, false)
        } else if let Some((found, kept)) = nearest(&field.ends, field.pair, record, pointer, watch) {
            check_quotes(field, record, pointer, &found, watch);
            pointer = found.end;
            (if kept { found.end } else { found.start }, false)
        } else {
            (record.len(), true)
        };
        let value = start.min(record.len())..end.min(record.len());
        values.push(match &field.name {
            Some(name) if value.len() > field.length => cut(name, field.length, record, value, watch),
            Some(name) => watch.whole_characters(record, value, name),
            None => 0..0,
        });
        if ended {
            break;
        }
    }
    values.resize(fields.len(), 0..0);
}

/// Without `PAIR`, a delimiter inside a quoted value cuts it, and shifts every later one.
#[inline(always)]
fn check_quotes(field: &Parsed, record: &[u8], from: usize, found: &Range<usize>, watch: &mut Watch) {
    let quote = watch.quote;
    if field.pair.is_some() || record.get(from) != Some(&quote) {
        return;
    }
    let is_open = record[from..found.start].iter().filter(|&&byte| byte == quote).count() % 2 == 1;
    // Statements that look for the quote itself, or for the words inside, mean what they do.
    let is_meant = record[found.clone()].contains(&quote) || watch.trimmed(&record[found.clone()]).is_empty();
    if let Some(close) = scan::find(&record[found.end..], quote).filter(|_| is_open && !is_meant) {
        let (name, inside) = (field.name.as_deref().unwrap_or("%"), &record[from + 1..found.end + close]);
        watch.lose(name, |watch| say::splits_quotes(name, watch.show(inside)));
    }
}

/// Where a value with `FIXLEN` alone ends, if the delimiter before it shows that it is longer.
#[inline]
fn implied_end(field: &Parsed, record: &[u8], start: usize, watch: &Watch) -> usize {
    let end = start + field.length;
    if record.len() <= end {
        return end;
    }
    nearest(&field.implied_ends, field.pair, record, start, watch)
        .map_or(record.len(), |(found, _)| found.start)
        .max(end)
}

fn cut(name: &str, length: usize, record: &[u8], value: Range<usize>, watch: &mut Watch) -> Range<usize> {
    let (bytes, end) = (watch.trimmed(&record[value.clone()]), value.start + length);
    if bytes.len() > length {
        watch.lose(name, |watch| say::cut(name, watch.show(bytes), bytes.len(), "FIXLEN", length));
    }
    let end = watch.split_at(record, end).map_or(end, |split| split.start.max(value.start));
    watch.whole_characters(record, value.start..end, name)
}

/// The match nearest to `from`, and whether it is part of the value.
#[inline(always)]
fn nearest(
    searches: &[Search],
    pair: Option<u8>,
    record: &[u8],
    from: usize,
    watch: &Watch,
) -> Option<(Range<usize>, bool)> {
    if let ([Search { sought: Sought::Bytes(bytes), kept }], None) = (searches, pair)
        && let [byte] = bytes[..]
    {
        let at = from + scan::find(record.get(from..)?, byte)?;
        if watch.split_at(record, at).is_none() {
            return Some((at..at + 1, *kept));
        }
    }
    byte_by_byte(searches, pair, record, from, watch)
}

fn byte_by_byte(
    searches: &[Search],
    pair: Option<u8>,
    record: &[u8],
    from: usize,
    watch: &Watch,
) -> Option<(Range<usize>, bool)> {
    let mut inside = false;
    for (at, &byte) in record.iter().enumerate().skip(from) {
        let is_mark = Some(byte) == pair;
        for search in searches.iter().filter(|_| !inside || is_mark) {
            let length = match &search.sought {
                Sought::Bytes(bytes) if bytes[0] == byte && record[at..].starts_with(bytes) => bytes.len(),
                Sought::Blanks if byte == watch.blank => record[at..].iter().take_while(|&&next| next == byte).count(),
                Sought::Nonblank if byte != watch.blank => 0,
                _ => continue,
            };
            if watch.split_at(record, at).is_none() {
                return Some((at..at + length, search.kept));
            }
        }
        inside ^= is_mark;
    }
    None
}
