//! A layout that lists only the data record: first and last lines with codes of their own are set aside.

use super::{Framing, Shape};
use crate::{
    findings::{Finding, catalogue::fixed as say, quoted},
    layout::{Item, Kind, Mark, Role, build::fields::filler},
    plan::words,
};
use std::sync::Arc;

impl Shape {
    pub(super) fn set_aside(&mut self, head: &[u8], tail: &[u8], notes: &mut Vec<Finding>) {
        let [data] = &self.layout.kinds[..] else { return };
        let Some(code_field) =
            data.fields.iter().position(|field| field.start == 0 && words::is_record_type(&field.name))
        else {
            return;
        };
        let (length, width) = (data.length as usize, data.fields[code_field].length as usize);
        let (mut lines, last): (Vec<&[u8]>, _) = match self.framing {
            Framing::Lines(end) => (head.split(|&byte| byte == end).collect(), tail.rsplit(|&byte| byte == end).next()),
            _ => (
                head.chunks(length).collect(),
                tail.get(
                    tail.len()
                        .saturating_sub(((self.end - self.start).saturating_sub(1) % length as u64) as usize + 1)..,
                ),
            ),
        };
        // What is left of the head's lines is neither the file's last line nor a cut one.
        let (Some(last), Some(_), false) = (last, lines.pop(), head.is_empty()) else { return };
        let code = |line: &[u8]| self.encoding.decode(line.get(..width)?).ok();
        let first = lines.first().copied().unwrap_or(last);
        let mut middle: Vec<String> = data.marks.first().map(|mark| mark.text.clone()).into_iter().collect();
        if middle.is_empty() {
            middle = lines.iter().skip(1).filter_map(|line| code(line)).collect();
            middle.sort();
            middle.dedup();
        }
        // With no line in between to compare with, only the usual letters say what a line is.
        let own = |line: &[u8], usual: &str| {
            code(line).filter(|code| {
                if middle.is_empty() { code.starts_with(|c| usual.contains(c)) } else { !middle.contains(code) }
            })
        };
        let header = own(first, "HhS0");
        let trailer = own(last, "TtEZF89").filter(|code| !lines.is_empty() && Some(code) != header.as_ref());
        let mut layout = (*self.layout).clone();
        let ordinary = [(first, &header), (last, &trailer)]
            .into_iter()
            .filter(|(_, own)| own.is_none())
            .filter_map(|(line, _)| code(line));
        middle.extend(ordinary);
        middle.dedup();
        // Several codes among the data records tell something about each, so the field stays in the outputs.
        layout.kinds[0].fields[code_field].code |= middle.len() <= 1;
        let shown = |line: &[u8]| quoted(self.encoding.show(line).trim_end());
        notes.extend(header.as_ref().map(|_| say::header_set_aside(shown(first))));
        notes.extend(trailer.as_ref().map(|_| say::trailer_set_aside(shown(last))));
        let needs_trailer = header.is_some() || trailer.is_some();
        for (role, code, there) in [(Role::Header, &header, header.is_some()), (Role::Trailer, &trailer, needs_trailer)]
        {
            if !there {
                continue;
            }
            let (items, label) = (&mut layout.groups[0].items, code.clone().unwrap_or_default());
            let item = if role == Role::Header { 0 } else { items.len() };
            items.insert(item, Item { role, label, step: 0, required: true, repeats: false });
            layout.kinds[0].item += usize::from(role == Role::Header);
            layout.kinds.extend(code.clone().map(|text| Kind {
                name: role.word().to_owned(),
                role,
                marks: vec![Mark { at: 0, text }],
                length: length as u32,
                set_aside: true,
                fields: vec![filler(0, length as u32)],
                item,
                ..Kind::default()
            }));
        }
        layout.groups[0].items.iter_mut().enumerate().for_each(|(step, item)| item.step = step);
        self.layout = Arc::new(layout);
    }
}
