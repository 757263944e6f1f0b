//! JSON, JSON Lines and XML: they must be whole and well formed, and their records are counted.

mod json;
mod xml;

use super::Verified;
use crate::{
    fields::{
        decimal::Sum,
        encoding::Encoding,
        spelling::{self, DecimalMark},
    },
    findings::{
        Finding, Severity, Text,
        catalogue::{delimited as say, drop},
        list, quoted,
    },
    frame::content::Content,
    host::{Attempt, Host, Stage},
    limits,
    plan::{profile::Profile, words},
    report::Reading,
};
use std::collections::HashMap;

#[derive(Clone, Copy, PartialEq)]
pub enum Document {
    Json,
    JsonLines,
    Xml,
}

/// What a document holds at one path.
#[derive(Default)]
struct Node {
    name: String,
    parent: usize,
    children: Vec<usize>,
    /// The child that came last, since the next is usually the one after it.
    latest: usize,
    /// List items or elements.
    count: u64,
    is_list: bool,
    /// Some item or element has something in it.
    nests: bool,
    amount: Option<(Sum, u64)>,
}

/// The paths of a document. Node 0 is its root, and node 1 stands for every path past the limit.
struct Outline<'p> {
    nodes: Vec<Node>,
    index: HashMap<(usize, String), usize>,
    amount: Option<&'p str>,
}

const BEYOND: usize = 1;

impl Outline<'_> {
    #[inline]
    fn child(&mut self, parent: usize, name: &str) -> usize {
        let Node { children, latest, .. } = &self.nodes[parent];
        let next = if *latest + 1 < children.len() { latest + 1 } else { 0 };
        if let Some(&node) = children.get(next).filter(|&&node| self.nodes[node].name == name) {
            self.nodes[parent].latest = next;
            return node;
        }
        let (fresh, key) = (self.nodes.len(), (parent, name.to_owned()));
        match self.index.get(&key) {
            Some(&node) => node,
            None if fresh > limits::RECORD_PATHS || parent == BEYOND => BEYOND,
            None => {
                let is_amount = self
                    .amount
                    .map_or_else(|| words::is_amount(name), |amount| words::squeeze(amount) == words::squeeze(name));
                self.nodes.push(Node {
                    name: name.to_owned(),
                    parent,
                    amount: is_amount.then(Default::default),
                    ..Node::default()
                });
                self.nodes[parent].latest = self.nodes[parent].children.len();
                self.nodes[parent].children.push(fresh);
                *self.index.entry(key).or_insert(fresh)
            }
        }
    }

    #[inline]
    fn value(&mut self, node: usize, text: &str) {
        if let Some((sum, unreadable)) = self.nodes[node].amount.as_mut().filter(|_| !text.trim().is_empty()) {
            match spelling::number(text.trim().as_bytes(), DecimalMark::Point) {
                Ok(value) => sum.add(value),
                Err(_) => *unreadable += 1,
            }
        }
    }

    fn ancestors(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |&node| (node > BEYOND).then(|| self.nodes[node].parent))
    }

    fn path(&self, node: usize, document: Document) -> String {
        let mut names: Vec<_> = self.ancestors(node).map(|node| self.nodes[node].name.as_str()).collect();
        names.reverse();
        if document == Document::Xml { names.join("/") } else { format!("${}", names.join(".")) }
    }

    /// The node that a profile's path names, written with dots or slashes, with or without the root element.
    fn find(&self, path: &str) -> Option<usize> {
        let wanted: Vec<_> = path
            .split(['.', '/'])
            .map(|name| name.trim_end_matches("[*]"))
            .filter(|name| !["", "$"].contains(name))
            .rev()
            .collect();
        let names =
            |node| self.ancestors(node).filter(|&node| node > BEYOND).map(|node| self.nodes[node].name.as_str());
        (0..self.nodes.len()).find(|&node| {
            node != BEYOND
                && names(node).take(wanted.len()).eq(wanted.iter().copied())
                && names(node).count() <= wanted.len() + 1
        })
    }
}

pub async fn verify(
    host: &dyn Host,
    content: &mut Content,
    document: Document,
    profile: &Profile,
) -> Attempt<Verified> {
    content.convert_utf16(host).await?;
    let declared = (document == Document::Xml).then(|| xml::declared_encoding(&content.head)).flatten();
    let encoding = match declared.filter(|declared| declared.can_be_cut()) {
        _ if content.converted.is_some() || content.bom() > 0 => Encoding::UTF_8,
        Some(declared) => declared,
        None => content.sample(host).await?.guess(),
    };
    if encoding != Encoding::UTF_8 {
        content.convert(host, encoding).await?;
    }
    if content.is_at_hand() && content.head[content.bom()..].trim_ascii().is_empty() {
        return Err(drop::empty_file().into());
    }
    host.begin(Stage::Verify, &content.name, content.blob.size);
    let (control, mut input) = (profile.control(), content.input(host));
    let mut outline = Outline {
        nodes: vec![Node::default(), Node::default()],
        index: HashMap::new(),
        amount: control.amount.as_deref(),
    };
    let document = if document == Document::Json && json::is_lines(&content.head[content.bom()..]) {
        Document::JsonLines
    } else {
        document
    };
    while input.window().bytes.len() < content.bom() && input.more().await? {}
    input.consume(content.bom());
    let (mut findings, mut open_end) = (Vec::new(), false);
    match document {
        Document::Json => json::read(&mut input, &mut outline).await?,
        Document::JsonLines => (findings, open_end) = json::read_lines(&mut input, &mut outline).await?,
        Document::Xml => xml::read(&mut input, &mut outline).await?,
    }
    let choices = if document == Document::Xml { xml::choices(&outline) } else { json::choices(&outline) };
    let paths = || list(choices.iter().map(|&node| outline.path(node, document)));
    let (node, doubt): (_, Option<Finding>) = match profile.records().path {
        // A list with no records leaves no trace of their elements.
        Some(path) if outline.find(&path).is_none() && document == Document::Xml && choices.is_empty() => (None, None),
        Some(path) => (
            Some(
                outline
                    .find(&path)
                    .ok_or_else(|| say::records_absent(quoted(&path), paths()).severity(Severity::Error))?,
            ),
            None,
        ),
        None => (
            choices.first().copied(),
            (choices.len() > 1 || (outline.nodes[BEYOND].is_list && choices != [0]))
                .then(|| say::records_ambiguous(paths())),
        ),
    };
    let (records, counted): (u64, Text) = match (document, node) {
        (Document::JsonLines, Some(0)) => (outline.nodes[0].count, say::counted_lines()),
        (Document::Xml, Some(node)) => (outline.nodes[node].count, say::counted_elements(outline.path(node, document))),
        (Document::Xml, None) => (0, say::counted_elements("/*/*")),
        (_, Some(node)) => (outline.nodes[node].count, say::counted_items(outline.path(node, document))),
        (_, None) => (1, say::counted_document()),
    };
    findings.extend(doubt);
    let fields = outline.nodes[node.unwrap_or(0)].children.iter().map(|&child| &outline.nodes[child]);
    let format = ["JSON", "JSON Lines", "XML"][document as usize].to_owned();
    Ok(Verified {
        findings,
        reading: Reading { format, encoding: Some(content.converted.unwrap_or(encoding).into()), ..Reading::default() },
        records,
        all_records: records,
        counted,
        open_end,
        amounts: fields
            .filter_map(|field| field.amount.map(|(sum, unreadable)| (field.name.clone(), sum, unreadable)))
            .collect(),
        extents: input.into_chart(),
        ..Verified::default()
    })
}
