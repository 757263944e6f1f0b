//! The columns of a layout table, found by their English or Korean names.

use crate::{
    findings::{Finding, catalogue::layout as say, quoted},
    layout::DraftField,
    plan::words::squeeze,
};

/// Each list is in order of preference.
const NAME: &str = "field fieldname name columnname column colname fieldid element dataelement item 영문명 필드명 항목명 컬럼명 칼럼명 필드 항목 컬럼 이름";
const START: &str =
    "start startposition startpos startbyte startcolumn from begin position positions pos 시작 시작위치 시작점 위치";
const OFFSET: &str = "offset startoffset byteoffset 오프셋 옵셋";
const END: &str = "end endposition endpos endbyte endcolumn to 끝 끝위치 종료 종료위치";
const LENGTH: &str = "length len fieldlength size width bytes 길이 자리수 자릿수 크기 바이트";
const TYPE: &str = "type datatype fieldtype picture pic format 타입 데이터타입 자료형 유형 형식 속성";
const DECIMALS: &str = "decimals decimal decimalplaces scale 소수 소수점 소수자리 소수자릿수";
const CHECK: &str = "check checks rule 검증 검사 규칙";
const WHEN: &str = "when";
const DESCRIPTION: &str = "description desc comment comments notes note remarks meaning 설명 비고 내용 한글명 항목명";
const SECTION: &str = "record recordtype section 레코드 레코드구분 구분";

pub struct Columns {
    name: usize,
    /// The column, and what to add to count from 1.
    start: Option<(usize, u32)>,
    end: Option<usize>,
    length: Option<usize>,
    kind: Option<usize>,
    decimals: Option<usize>,
    check: Option<usize>,
    when: Option<usize>,
    description: Option<usize>,
    section: Option<usize>,
}

impl Columns {
    /// The columns, if this row is a table's headings.
    pub fn find(cells: &[String]) -> Option<Columns> {
        let headings: Vec<_> =
            cells.iter().map(|cell| squeeze(cell.split(['(', '[']).next().unwrap_or_default())).collect();
        let column =
            |names: &str| names.split(' ').find_map(|name| headings.iter().position(|heading| heading == name));
        let base = |at: usize, usual| match cells[at].split_once(['(', '[']) {
            Some((_, note)) if note.contains('0') || note.contains("zero") => (at, 1),
            Some((_, note)) if note.contains('1') => (at, 0),
            _ => (at, usual),
        };
        let columns = Columns {
            name: column(NAME)?,
            start: column(START).map(|at| base(at, 0)).or_else(|| column(OFFSET).map(|at| base(at, 1))),
            end: column(END),
            length: column(LENGTH),
            kind: column(TYPE),
            decimals: column(DECIMALS),
            check: column(CHECK),
            when: column(WHEN),
            description: column(DESCRIPTION),
            section: column(SECTION),
        };
        // A field that is itself named NAME has a number in its row.
        let numbers = headings.iter().any(|heading| heading.parse::<u32>().is_ok());
        let places = columns.start.is_some() || [columns.end, columns.length, columns.kind].iter().any(Option::is_some);
        (places && !numbers).then_some(columns)
    }

    /// The record that a row says it belongs to.
    pub fn section<'c>(&self, cells: &'c [String]) -> Option<&'c str> {
        match cells.get(self.section?)?.trim() {
            "H" => Some("Header (H)"),
            "D" => Some("Data (D)"),
            "T" => Some("Trailer (T)"),
            text => super::heading::read(2, text).map(|_| text),
        }
    }

    /// The row's field, or `None` for an empty row or a row of totals.
    pub fn field(&self, cells: &[String]) -> Result<Option<DraftField>, Finding> {
        let cell = |column: Option<usize>| column.and_then(|at| cells.get(at)).map_or("", |cell| cell.trim());
        let (name, kind) = (cell(Some(self.name)), cell(self.kind));
        let is_total = |cell: &String| {
            ["total", "totallength", "recordlength", "합계", "계", "총길이"].contains(&squeeze(cell).as_str())
        };
        let start = cell(self.start.map(|(at, _)| at));
        let untyped = kind.is_empty() && start.is_empty() && (self.kind.is_some() || self.start.is_some());
        if (untyped && cells.iter().any(is_total))
            || [name, kind, start, cell(self.length)].iter().all(|cell| cell.is_empty())
        {
            return Ok(None);
        }
        let number = |text: &str| match text.trim().trim_end_matches(".0").replace(',', "").parse::<u32>() {
            _ if text.is_empty() => Ok(None),
            Ok(number) if number < 1 << 30 => Ok(Some(number)),
            _ => Err(say::bad_position(name, quoted(text))),
        };
        // One cell may hold both ends, as in `2-9`.
        let (start, end) =
            start.split_once(['-', '–', '~']).filter(|(from, _)| !from.is_empty()).unwrap_or((start, cell(self.end)));
        let shift = self.start.map_or(0, |(_, shift)| shift);
        let (mut start, end, mut length) =
            (number(start)?.map(|start| start + shift), number(end)?, number(cell(self.length))?);
        match (start, end, length) {
            (Some(0), ..) => return Err(say::start_zero(name)),
            // Beside an offset, an end may count from 0 or from 1.
            (Some(start), Some(end), Some(length)) if ![end, end + shift].contains(&(start + length - 1)) => {
                return Err(say::field_extent(name, length, i64::from(end) + 1 - i64::from(start)));
            }
            (Some(start), Some(end), None) => length = Some((end + 1).saturating_sub(start)),
            (None, Some(end), Some(length)) => start = Some((end + 1).saturating_sub(length).max(1)),
            _ => {}
        }
        let kind = match (number(cell(self.decimals))?, length) {
            (Some(decimals @ 1..), Some(length)) if kind.chars().all(char::is_alphabetic) => {
                format!("{kind}({length},{decimals})")
            }
            _ => kind.to_owned(),
        };
        let [name, check, when, description] =
            [name, cell(self.check), cell(self.when), cell(self.description)].map(str::to_owned);
        let field = DraftField { name, start, length, kind, check, when, description };
        Ok(Some(if start.is_none() && length.is_none() { DraftField { length: end, ..field } } else { field }))
    }

    /// Whether the table gives only where each field ends. `field` then puts that in `length`.
    pub fn only_ends(&self) -> bool {
        self.start.is_none() && self.length.is_none() && self.end.is_some()
    }
}
