//! Joins lines into statements, leaving out comments, labels, remarks and sequence numbers.

use super::{Fault, Read, Spot};
use crate::findings::{Finding, catalogue::reformat as say, quoted};

/// Every operation that DFSORT knows, so that one in column 1 is not taken for a label.
const OPERATIONS: &str =
    "SORT MERGE OPTION INCLUDE OMIT INREC OUTREC OUTFIL SUM RECORD ALTSEQ DEBUG END MODS JOINKEYS JOIN REFORMAT";
const TEXT_COLUMNS: usize = 71;
const CONTINUED_AT: usize = 15;

pub struct Statement {
    pub operation: String,
    pub spot: Spot,
    pub operands: Vec<(char, Spot)>,
}

struct Card {
    line: u32,
    text: Vec<char>,
    /// Column 72 is not blank.
    continues: bool,
}

impl Card {
    /// A line that was typed past column 72 is read whole: only what looks like a sequence number is left out.
    fn new(line: u32, text: &str) -> Card {
        let mut text: Vec<char> = text.trim_end_matches(|c: char| c.is_whitespace() || c == '\u{1A}').chars().collect();
        let (mark, sequence) = (text.get(TEXT_COLUMNS).copied(), text.get(TEXT_COLUMNS + 1..).unwrap_or_default());
        let spaced = mark == Some(' ') && sequence.len() == 8;
        let is_sequence = sequence.len() <= 8
            && sequence.iter().all(|c| c.is_alphanumeric() || *c == ' ')
            && (spaced || sequence.last().is_none_or(char::is_ascii_digit));
        let is_card = is_sequence && (sequence.len() == 8 || !mark.is_some_and(|mark| "),;:'=(".contains(mark)));
        if is_card {
            text.truncate(TEXT_COLUMNS);
        }
        Card { line, text, continues: is_card && mark.is_some_and(|mark| mark != ' ') }
    }

    fn spot(&self, at: usize, length: usize) -> Spot {
        Spot { line: self.line, column: at as u32 + 1, length: length.max(1) as u32 }
    }

    fn skip_blanks(&self, from: usize) -> usize {
        from + self.text[from..].iter().take_while(|c| c.is_whitespace()).count()
    }

    /// The next word, where it starts and where it ends.
    fn word(&self, from: usize) -> (String, usize, usize) {
        let start = self.skip_blanks(from);
        let end = start + self.text[start..].iter().take_while(|c| !c.is_whitespace()).count();
        (self.text[start..end].iter().map(char::to_ascii_uppercase).collect(), start, end)
    }

    /// A comment, a blank line, or one of the two lines of JCL that enclose statements.
    fn is_idle(&self) -> bool {
        let (first, _, end) = self.word(0);
        let (second, _, end) = self.word(end);
        let opens = first == "//SYSIN" && second == "DD" && self.word(end).0 == "*";
        first.is_empty() || first.starts_with('*') || first.starts_with("//*") || first == "/*" || opens
    }
}

fn is_operation(word: &str) -> bool {
    OPERATIONS.split(' ').any(|known| known == word)
}

fn looks_like_operands(word: &str) -> bool {
    let keyed = word.split_once('=').is_some_and(|(key, value)| key.len() > 2 && !value.is_empty());
    let listed = word.starts_with(|c: char| c.is_ascii_digit() || "%,".contains(c)) && word.ends_with([',', ')']);
    keyed || listed || word.starts_with(',') || word.starts_with("C'")
}

/// The statements, and a warning for each remark that looks like operands.
pub fn statements(text: &str, warnings: &mut Vec<(Spot, Finding)>) -> Read<Vec<Statement>> {
    let text = text.replace("\r\n", "\n");
    let mut cards = (1..).zip(text.split(['\n', '\r', '\u{85}'])).map(|(line, text)| Card::new(line, text));
    let mut statements = Vec::new();
    while let Some(mut card) = cards.find(|card| !card.is_idle()) {
        let (first, second) = (card.word(0), card.word(card.word(0).2));
        let labelled = first.1 == 0 && !second.0.is_empty() && (is_operation(&second.0) || !is_operation(&first.0));
        let (operation, start, end) = if labelled && !second.0.contains('=') { second } else { first };
        let mut statement = Statement { operation, spot: card.spot(start, end - start), operands: Vec::new() };
        let (mut at, mut inside) = (card.skip_blanks(end), false);
        loop {
            while let Some(&c) = card.text.get(at).filter(|c| inside || !c.is_whitespace()) {
                statement.operands.push((c, card.spot(at, 1)));
                (at, inside) = (at + 1, inside != (c == '\''));
            }
            let (remark, start, end) = card.word(at);
            if looks_like_operands(&remark) && warnings.len() < crate::limits::PLACES {
                let found = quoted(&card.text[start..end].iter().collect::<String>());
                warnings.push((card.spot(start, end - start), say::remark(card.line, start + 1, found)));
            }
            let split = card.continues && at == TEXT_COLUMNS;
            let open = !inside && statement.operands.last().map_or(card.continues, |(c, _)| ",;:".contains(*c));
            if !split && !open {
                break;
            }
            let next = cards.find(|card| (split && inside) || !card.is_idle());
            card = next.ok_or_else(|| Fault::new(card.spot(at.saturating_sub(1), 1), say::not_continued()))?;
            at = if split && inside { card.skip_blanks(0).min(CONTINUED_AT) } else { card.skip_blanks(0) };
        }
        statements.push(statement);
    }
    Ok(statements)
}
