//! Streams JSON through `json-event-parser`, noting its lists.

use super::{BEYOND, Outline};
use crate::{
    findings::{
        Finding, Findings, Place,
        catalogue::{delimited as say, drop},
    },
    host::{Attempt, Input},
    limits,
};
use json_event_parser::{JsonEvent, LowLevelJsonParser};

/// One JSON value, read in any number of pieces.
struct Value {
    parser: LowLevelJsonParser,
    /// The node of each open list or object, and whether it is a list.
    open: Vec<(usize, bool)>,
    /// The node of the value that comes next in an object.
    member: usize,
}

impl Value {
    fn new() -> Self {
        Value { parser: LowLevelJsonParser::new(), open: Vec::new(), member: 0 }
    }

    /// Says how many bytes it used, or gives a fault and its place among them.
    fn feed(&mut self, bytes: &[u8], last: bool, outline: &mut Outline) -> Result<usize, (usize, Finding)> {
        let mut used = 0;
        loop {
            let step = self.parser.parse_next(&bytes[used..], last);
            used += step.consumed_bytes;
            let event = match step.event {
                Some(event) => event.map_err(|error| (used, say::bad_json(error.message())))?,
                None => break,
            };
            let (node, in_list) = match self.open.last() {
                Some(&(node, true)) => (node, true),
                _ => (self.member, false),
            };
            match event {
                JsonEvent::EndArray | JsonEvent::EndObject => _ = self.open.pop(),
                JsonEvent::ObjectKey(key) => {
                    self.member = outline.child(self.open.last().map_or(0, |&(node, _)| node), &key)
                }
                JsonEvent::StartArray | JsonEvent::StartObject if self.open.len() >= limits::NESTING => {
                    return Err((used, drop::limit_nesting(limits::NESTING)));
                }
                value => {
                    let is_list = value == JsonEvent::StartArray;
                    // The items of a list inside a list are not the outer one's.
                    let is_item = in_list && !matches!(self.open[..], [.., (_, true), _]);
                    outline.nodes[node].count += u64::from(is_item);
                    match value {
                        JsonEvent::StartArray | JsonEvent::StartObject => {
                            outline.nodes[node].nests |= in_list;
                            outline.nodes[node].is_list |= is_list;
                            self.open.push((node, is_list));
                        }
                        JsonEvent::Number(text) | JsonEvent::String(text) => outline.value(node, &text),
                        _ => {}
                    }
                }
            }
        }
        Ok(used)
    }
}

fn at(offset: u64, finding: Finding) -> Finding {
    Finding { offset: Some(offset), ..finding }
}

pub(super) async fn read(input: &mut Input<'_>, outline: &mut Outline<'_>) -> Attempt<()> {
    let mut value = Value::new();
    loop {
        let more = input.more().await?;
        let window = input.window();
        let used = value
            .feed(window.bytes, !more, outline)
            .map_err(|(used, finding)| at(window.offset + used as u64, finding))?;
        if window.bytes.len() - used > limits::ROW_BYTES {
            return Err(at(window.offset, drop::limit_row(limits::ROW_BYTES)).into());
        } else if !more {
            return Ok(());
        }
        input.consume(used);
    }
}

/// Whether the first line is a whole object and another line follows it.
pub(super) fn is_lines(head: &[u8]) -> bool {
    let mut lines = head.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii).filter(|line| !line.is_empty());
    let whole = |line: &[u8]| line.starts_with(b"{") && serde_json::from_slice::<serde::de::IgnoredAny>(line).is_ok();
    lines.next().is_some_and(whole) && lines.next().is_some()
}

/// Gives the faults, and whether the last line could be a number that was cut.
pub(super) async fn read_lines(input: &mut Input<'_>, outline: &mut Outline<'_>) -> Attempt<(Vec<Finding>, bool)> {
    let (mut findings, mut lines, mut records, mut open_end) = (Findings::default(), 0, 0, false);
    loop {
        let more = input.more().await?;
        let (window, mut start) = (input.window(), 0);
        for end in memchr::memchr2_iter(b'\n', b'\r', window.bytes).chain((!more).then_some(window.bytes.len())) {
            let (line, offset) = (window.bytes[start.min(end)..end].trim_ascii(), window.offset + start as u64);
            start = end + 1;
            if !line.is_empty() && line != b"\x1A" {
                records += 1;
                open_end = end == window.bytes.len() && line.last().is_some_and(u8::is_ascii_digit);
                if let Err((_, finding)) = Value::new().feed(line, true, outline) {
                    findings.push(finding.at(Place { record: lines + 1, offset, length: line.len() as u32 }));
                }
            }
            lines += u64::from(window.bytes.get(end) == Some(&b'\n'));
        }
        if !more {
            (outline.nodes[0].count, outline.nodes[0].is_list) = (records, true);
            return Ok((findings.into_list(), open_end));
        } else if window.bytes.len() - start > limits::ROW_BYTES {
            return Err(at(window.offset, drop::limit_row(limits::ROW_BYTES)).into());
        }
        input.consume(start);
    }
}

/// The lists that no other list holds. Lists of plain values count only where there are no others.
pub(super) fn choices(outline: &Outline) -> Vec<usize> {
    let is_list = |node: &usize| outline.nodes[*node].is_list;
    let mut lists: Vec<_> = (0..outline.nodes.len())
        .filter(|&node| node != BEYOND && is_list(&node) && !outline.ancestors(node).skip(1).any(|node| is_list(&node)))
        .collect();
    if lists.iter().any(|&node| outline.nodes[node].nests) {
        lists.retain(|&node| outline.nodes[node].nests || outline.nodes[node].count == 0);
    }
    lists
}
