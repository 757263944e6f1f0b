//! Streams XML through `quick-xml`, noting its elements. Entities are never expanded, so none can reach outside the file.

use super::{BEYOND, Outline};
use crate::{
    fields::encoding::Encoding,
    findings::{
        Finding,
        catalogue::{delimited as say, drop},
    },
    host::{Attempt, Input, Window},
    limits,
};
use quick_xml::{
    Reader,
    events::{BytesStart, Event},
};

pub(super) fn declared_encoding(head: &[u8]) -> Option<Encoding> {
    match Reader::from_reader(head).read_event().ok()? {
        Event::Decl(declaration) => Encoding::named(&declaration.encoding()?.ok()?),
        _ => None,
    }
}

#[derive(Default)]
struct Tree {
    /// The names of the open elements, end to end, and each one's node and start there.
    names: String,
    open: Vec<(usize, usize)>,
    has_root: bool,
}

impl Tree {
    fn start(&mut self, element: &BytesStart, outline: &mut Outline) -> Result<(), Finding> {
        if self.open.is_empty() && std::mem::replace(&mut self.has_root, true) {
            return Err(say::bad_xml(say::outside_root()));
        } else if self.open.len() >= limits::NESTING {
            return Err(drop::limit_nesting(limits::NESTING));
        }
        let parent = self.open.last().map_or(0, |&(node, _)| node);
        let node = outline.child(parent, element.local_name().as_ref());
        outline.nodes[parent].nests = true;
        outline.nodes[node].count += 1;
        outline.nodes[node].is_list = true;
        for attribute in element.attributes().with_checks(false) {
            let attribute = attribute.map_err(say::bad_xml)?;
            let field = outline.child(node, attribute.key.as_ref());
            outline.nodes[node].nests = true;
            outline.value(field, &attribute.value);
        }
        self.open.push((node, self.names.len()));
        self.names += element.name().as_ref();
        Ok(())
    }

    fn end(&mut self, name: &str) -> Result<(), Finding> {
        let start = self.open.pop().map(|(_, start)| start).filter(|&start| self.names[start..] == *name);
        start.map(|start| self.names.truncate(start)).ok_or_else(|| say::bad_xml(say::wrong_end_tag(name)))
    }

    fn text(&mut self, text: &str, outline: &mut Outline) -> Result<(), Finding> {
        match self.open.last() {
            _ if text.trim_ascii().is_empty() => {}
            Some(&(node, _)) => {
                outline.nodes[node].nests = true;
                outline.value(node, text);
            }
            None if text.trim_ascii() == "\u{1A}" => {}
            None => return Err(say::bad_xml(say::outside_root())),
        }
        Ok(())
    }

    /// Takes the events that the window holds whole, and says how many bytes they are.
    fn feed(&mut self, window: Window, outline: &mut Outline) -> Result<usize, Finding> {
        let (mut reader, mut used) = (Reader::from_reader(window.bytes), 0);
        reader.config_mut().check_end_names = false;
        reader.config_mut().allow_unmatched_ends = true;
        loop {
            let event = reader.read_event();
            let (end, offset) = (reader.buffer_position() as usize, Some(window.offset + used as u64));
            // The window's end may have cut any event that touches it.
            if !window.last
                && (event.is_err() || end >= window.bytes.len())
                && (end + 4 >= window.bytes.len() || window.bytes.len() - used < 1 << 16)
            {
                return Ok(used);
            }
            let taken = match event {
                Ok(Event::Eof) => return Ok(window.bytes.len()),
                Ok(Event::Start(element)) => self.start(&element, outline),
                Ok(Event::Empty(element)) => {
                    self.start(&element, outline).and_then(|()| self.end(element.name().as_ref()))
                }
                Ok(Event::End(element)) => self.end(element.name().as_ref()),
                Ok(Event::Text(text)) => self.text(&text, outline),
                Ok(Event::CData(text)) => self.text(&text, outline),
                Ok(Event::GeneralRef(_)) => self.text("&", outline),
                Ok(_) => Ok(()),
                Err(error) => Err(say::bad_xml(error)),
            };
            taken.map_err(|finding| Finding { offset, ..finding })?;
            used = end;
        }
    }
}

pub(super) async fn read(input: &mut Input<'_>, outline: &mut Outline<'_>) -> Attempt<()> {
    let mut tree = Tree::default();
    loop {
        let more = input.more().await?;
        let used = tree.feed(input.window(), outline)?;
        input.consume(used);
        let offset = Some(input.window().offset);
        match tree.open.last() {
            _ if input.window().bytes.len() > limits::ROW_BYTES => {
                return Err(Finding { offset, ..drop::limit_row(limits::ROW_BYTES) }.into());
            }
            _ if more => {}
            Some(&(_, start)) => {
                return Err(Finding { offset, ..say::bad_xml(say::ends_inside(&tree.names[start..])) }.into());
            }
            None if tree.has_root => return Ok(()),
            None => return Err(say::bad_xml(say::no_root()).into()),
        }
    }
}

/// The outermost elements that repeat. Where none does, the root's children, unless all are empty wrappers.
pub(super) fn choices(outline: &Outline) -> Vec<usize> {
    let elements = || (BEYOND + 1..outline.nodes.len()).filter(|&node| outline.nodes[node].is_list);
    let repeats = |node: usize| outline.nodes[node].count > 1;
    let outermost: Vec<_> =
        elements().filter(|&node| repeats(node) && !outline.ancestors(node).skip(1).any(repeats)).collect();
    let depth = |node: usize| outline.ancestors(node).count() - 1;
    let children: Vec<_> = elements().filter(|&node| depth(node) == 2).collect();
    match outermost[..] {
        [] if children.iter().any(|&node| outline.nodes[node].nests) => children,
        // A lone order with an id and three items may be one record or three.
        [only] if depth(only) > 2 => {
            let parent = outline.nodes[only].parent;
            let has_fields = elements().any(|node| node != only && outline.nodes[node].parent == parent);
            [only].into_iter().chain(has_fields.then_some(parent)).collect()
        }
        _ => outermost,
    }
}
