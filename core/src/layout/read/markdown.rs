//! The headings, prose and tables of a Markdown layout.

use super::{Block, heading};
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

pub(super) fn blocks(source: &str) -> Vec<Block> {
    let (mut blocks, mut text, mut cells) = (Vec::new(), String::new(), Vec::new());
    let mut in_table = false;
    for (event, span) in Parser::new_ext(source, Options::ENABLE_TABLES).into_offset_iter() {
        match event {
            Event::Text(piece) | Event::Code(piece) => text += &piece,
            Event::SoftBreak | Event::HardBreak | Event::InlineHtml(_) => text.push(' '),
            // The stars of `count(*) - count(*)` or of a picture are not emphasis.
            Event::Start(Tag::Emphasis) | Event::End(TagEnd::Emphasis) if in_table => {
                text += &source[span.start..=span.start]
            }
            Event::Start(Tag::Table(_)) => in_table = true,
            Event::End(TagEnd::Table) => {
                in_table = false;
                blocks.push(Block::TableEnd);
            }
            Event::End(TagEnd::TableCell) => cells.push(std::mem::take(&mut text)),
            Event::End(TagEnd::TableHead | TagEnd::TableRow) => blocks.push(Block::Row(std::mem::take(&mut cells))),
            Event::End(TagEnd::Heading(level)) => blocks.push(Block::Heading(level as u8, std::mem::take(&mut text))),
            Event::End(TagEnd::CodeBlock) if source[span.clone()].starts_with("```tallyline") => {
                blocks.push(Block::Settings(std::mem::take(&mut text)));
            }
            // A bold line often stands in for a heading.
            Event::End(TagEnd::Paragraph) if text.ends_with(')') && heading::is_plain(&text) => {
                blocks.push(Block::Heading(6, std::mem::take(&mut text)));
            }
            // A blank line ends a table in Markdown, but its author meant the rows to go on.
            Event::End(TagEnd::Paragraph) if source[span.clone()].starts_with('|') => {
                text.clear();
                blocks.pop_if(|last| matches!(last, Block::TableEnd));
                let cells = |line: &str| line.trim().trim_start_matches('|').split('|').map(str::to_owned).collect();
                blocks.extend(source[span].lines().map(|line| Block::Row(cells(line))).chain([Block::TableEnd]));
            }
            Event::End(TagEnd::Paragraph | TagEnd::Item | TagEnd::CodeBlock) => {
                blocks.push(Block::Prose(std::mem::take(&mut text)))
            }
            _ => {}
        }
    }
    blocks
}
