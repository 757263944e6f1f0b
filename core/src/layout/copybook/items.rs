//! A copybook's data items as a tree. A clause that is not understood is an error with its line.

use super::source::Word;
use crate::{
    findings::{
        Finding,
        catalogue::{drop, layout as say},
        quoted,
    },
    limits,
};
use std::{iter::Peekable, vec::IntoIter};

#[derive(Default)]
pub struct Item {
    pub level: u8,
    pub line: usize,
    pub name: String,
    pub picture: Option<String>,
    pub usage: Option<String>,
    pub sign: Option<String>,
    pub right: bool,
    pub redefines: Option<String>,
    pub occurs: Option<Occurs>,
    /// Its `VALUE`s as the layout language writes them.
    pub values: Vec<String>,
    /// Its level 88 entries.
    pub conditions: Vec<Item>,
    pub children: Vec<Item>,
}

pub struct Occurs {
    pub least: u32,
    pub most: u32,
    /// The field that counts the occurrences, then the groups that its `OF`s name. Empty if their number is fixed.
    pub counter: Vec<String>,
}

const USAGES: &str = "DISPLAY BINARY PACKED-DECIMAL COMP COMP-0 COMP-1 COMP-2 COMP-3 COMP-4 COMP-5";
const CLAUSES: &str = "PIC PICTURE USAGE SIGN LEADING TRAILING OCCURS REDEFINES VALUE VALUES JUST JUSTIFIED BLANK SYNC SYNCHRONIZED \
    INDEXED ASCENDING DESCENDING DEPENDING GLOBAL EXTERNAL RENAMES POINTER NATIONAL DISPLAY-1 GROUP-USAGE";

fn usage(word: &str) -> Option<String> {
    Some(word.replace("COMPUTATIONAL", "COMP")).filter(|word| USAGES.split(' ').any(|usage| usage == word))
}

fn starts_clause(word: &str) -> bool {
    word.starts_with("COMP-") && word.len() == 6
        || usage(word).is_some()
        || CLAUSES.split(' ').any(|clause| clause == word)
}

struct Sentence {
    words: Peekable<IntoIter<Word>>,
    line: usize,
}

impl Sentence {
    fn next_if(&mut self, test: impl Fn(&str) -> bool) -> Option<String> {
        self.words.next_if(|word| test(&word.text)).inspect(|word| self.line = word.line).map(|word| word.text)
    }

    fn eat(&mut self, words: &str) -> bool {
        self.next_if(|word| words.split(' ').any(|known| known == word)).is_some()
    }

    fn any(&mut self) -> Result<String, Finding> {
        self.next_if(|_| true).ok_or_else(|| say::copybook(self.line, say::expected(say::a_value(), say::the_end())))
    }

    fn number(&mut self) -> Result<u32, Finding> {
        let word = self.any()?;
        word.parse().map_err(|_| say::copybook(self.line, say::expected(say::a_number(), quoted(&word))))
    }

    fn item(&mut self) -> Result<Item, Finding> {
        let level = self.number()?;
        let level = u8::try_from(level)
            .ok()
            .filter(|level| matches!(level, 1..=49 | 88))
            .ok_or_else(|| say::copybook(self.line, say::unsupported(level)))?;
        let mut item = Item { level, line: self.line, ..Item::default() };
        item.name = self.next_if(|word| !starts_clause(word)).unwrap_or_else(|| "FILLER".to_owned());
        while let Some(word) = self.next_if(|_| true) {
            match word.as_str() {
                // A level 88 has only values, so any other clause belongs to an entry that a forgotten full stop hides.
                other if level == 88 && !other.starts_with("VALUE") => {
                    return Err(say::copybook(item.line, say::expected(quoted("."), quoted(other))));
                }
                "IS" | "USAGE" | "SIGN" | "GLOBAL" | "EXTERNAL" => {}
                "PIC" | "PICTURE" => item.picture = Some((self.eat("IS"), self.any()?).1),
                "LEADING" | "TRAILING" => {
                    item.sign = Some(format!("SIGN {word}{}", if self.eat("SEPARATE") { " SEPARATE" } else { "" }));
                    self.eat("CHARACTER");
                }
                "JUST" | "JUSTIFIED" => item.right = (self.eat("RIGHT"), true).1,
                "BLANK" if (self.eat("WHEN"), self.eat("ZERO ZEROS ZEROES")).1 => {}
                "REDEFINES" => item.redefines = Some(self.any()?),
                "OCCURS" => item.occurs = Some(self.occurs()?),
                "INDEXED" | "ASCENDING" | "DESCENDING" => {
                    while self.next_if(|word| !starts_clause(word) && word.parse::<u8>().is_err()).is_some() {}
                }
                "VALUE" | "VALUES" => item.values = self.values(level == 88),
                _ => {
                    item.usage =
                        Some(usage(&word).ok_or_else(|| say::copybook(self.line, say::unsupported(quoted(&word))))?)
                }
            }
        }
        Ok(item)
    }

    fn occurs(&mut self) -> Result<Occurs, Finding> {
        let first = self.number()?;
        let most = if self.eat("TO") { Some(self.number()?) } else { None };
        self.eat("TIMES");
        let mut counter = Vec::new();
        while self.eat(if counter.is_empty() { "DEPENDING" } else { "OF IN" }) {
            self.eat("ON");
            counter.push(self.any()?);
        }
        match most.unwrap_or(first) {
            0 => Err(say::copybook(self.line, say::unsupported("OCCURS 0"))),
            count if count as usize > limits::FIELDS => Err(drop::limit_fields(limits::FIELDS)),
            count => Ok(Occurs { least: most.map_or(0, |_| first), most: count, counter }),
        }
    }

    /// An item has one value, which keeps a forgotten full stop from hiding the next entry.
    fn values(&mut self, several: bool) -> Vec<String> {
        let mut values: Vec<String> = Vec::new();
        while let Some(word) =
            self.next_if(|word| !starts_clause(word) && (several || values.is_empty() || word.starts_with(['"', '\''])))
        {
            let value = match word.as_str() {
                "IS" | "ARE" | "ALL" => continue,
                // `WHEN SET TO FALSE` names a value that is not among the condition's.
                "WHEN" | "FALSE" => {
                    while self.eat("SET TO FALSE IS") {}
                    self.next_if(|_| true);
                    continue;
                }
                "SPACE" | "SPACES" | "LOW-VALUE" | "LOW-VALUES" => "blank".to_owned(),
                "ZERO" | "ZEROS" | "ZEROES" => "0..0".to_owned(),
                "THRU" | "THROUGH" => format!("{}..", values.pop().unwrap_or_default()),
                quoted if quoted.starts_with(['"', '\'']) => {
                    let quote = if quoted[1..].contains('"') { '\'' } else { '"' };
                    format!("{quote}{}{quote}", &quoted[1..])
                }
                _ => word.trim_start_matches('+').to_owned(),
            };
            let low = values.pop_if(|last| last.ends_with("..")).unwrap_or_default();
            values.push(low + &value);
        }
        values
    }
}

/// The records of a copybook. One that starts below level 01 is one record.
pub fn read(sentences: Vec<Vec<Word>>) -> Result<Vec<Item>, Finding> {
    let mut open = vec![Item::default()];
    let close_to = |open: &mut Vec<Item>, level: u8| {
        while let Some(item) = open.pop_if(|item| item.level >= level) {
            open.last_mut().into_iter().zip([item]).for_each(|(parent, item)| parent.children.push(item));
        }
    };
    for words in sentences {
        let item = Sentence { line: words[0].line, words: words.into_iter().peekable() }.item()?;
        if let Some(owner) = open.last_mut().filter(|_| item.level == 88) {
            owner.conditions.push(item);
            continue;
        }
        close_to(&mut open, item.level);
        match open.last() {
            Some(parent) if parent.picture.is_some() => {
                return Err(say::copybook(item.line, say::under_picture(&item.name, &parent.name)));
            }
            Some(parent) if parent.level == 0 && item.level > 1 => {
                open.push(Item { level: 1, name: "RECORD".to_owned(), ..Item::default() })
            }
            _ => {}
        }
        open.push(item);
    }
    close_to(&mut open, 1);
    Ok(open.pop().map(|root| root.children).unwrap_or_default())
}

impl Item {
    /// This item and all below it.
    pub fn all(&self) -> Vec<&Item> {
        [self].into_iter().chain(self.children.iter().flat_map(Item::all)).collect()
    }

    /// A value of this level 88 that stands for bytes, not text, such as `HIGH-VALUES` or `X'FF'`.
    pub fn raw_value(&self) -> Option<&String> {
        let is_text = |part: &str| part == "blank" || !part.starts_with(char::is_alphabetic);
        self.values.iter().find(|value| !value.starts_with(['"', '\'']) && !value.split("..").all(is_text))
    }

    /// Its children in sets that share bytes: an item and those that redefine it.
    pub fn sets(&self) -> impl Iterator<Item = &[Item]> {
        self.children.chunk_by(|_, next| next.redefines.is_some())
    }
}
