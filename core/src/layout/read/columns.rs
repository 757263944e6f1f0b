//! The columns of a layout table, found by their English or Korean names.

use crate::{
    findings::{Finding, catalogue::layout as say, quoted},
    layout::{DraftField, picture},
    plan::words::squeeze,
};

/// Each list is in order of preference.
const NAME: &str = "field fieldname name columnname column colname fieldid element dataelement item 영문명 필드명 항목명 컬럼명 칼럼명 필드 항목 컬럼 이름";
const START: &str =
    "start startposition startpos startbyte startcolumn from begin position positions pos 시작 시작위치 시작점 위치";
const OFFSET: &str = "offset startoffset byteoffset 오프셋 옵셋";
const END: &str = "end endposition endpos endbyte endcolumn to 끝 끝위치 종료 종료위치";
const LENGTH: &str = "length len fieldlength size width bytes 길이 자리수 자릿수 크기 바이트";
const TYPE: &str = "type datatype fieldtype columntype typeformat 타입 데이터타입 데이터형 데이터형식 데이터유형 자료형 유형 형식 형태 속성";
const PICTURE: &str =
    "picture pic cobolpicture cobolpic cobol picclause pictureclause format dataformat fieldformat 픽처 포맷";
/// Names that mean a type only where no other column does.
const KIND: &str = "kind typ dtype attribute attr class";
const DECIMALS: &str = "decimals decimal decimalplaces decimaldigits implieddecimals implieddecimal implieddecimalplaces \
    dec decs decplaces dp scale 소수 소수점 소수부 소수자리 소수자릿수 소수점자리 소수점자리수 소수점자릿수 소수점이하";
/// A row's number says nothing that its place does not.
const ORDINAL: &str = "seq no num number index id 번호 순번 순서";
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
    picture: Option<usize>,
    decimals: Option<usize>,
    check: Option<usize>,
    when: Option<usize>,
    description: Option<usize>,
    section: Option<usize>,
    /// An end is the offset of the field's last byte, not of the one after it.
    pub ends_from_zero: bool,
    pub unused: Vec<String>,
}

impl Columns {
    /// The columns, if this row is a table's headings.
    pub fn find(cells: &[String]) -> Option<Columns> {
        let headings: Vec<_> =
            cells.iter().map(|cell| squeeze(cell.split(['(', '[']).next().unwrap_or_default())).collect();
        // A heading such as `Type/Format` has two names.
        let first_names: Vec<_> =
            cells.iter().map(|cell| squeeze(cell.split('/').next().unwrap_or_default())).collect();
        let column = |names: &str| {
            [&headings, &first_names].into_iter().find_map(|headings| {
                names.split(' ').find_map(|name| headings.iter().position(|heading| heading == name))
            })
        };
        let base = |at: usize, usual| match cells[at].split_once(['(', '[']) {
            Some((_, note)) if note.contains('0') || note.contains("zero") => (at, 1),
            Some((_, note)) if note.contains('1') => (at, 0),
            _ => (at, usual),
        };
        let mut columns = Columns {
            name: column(NAME)?,
            start: column(START).map(|at| base(at, 0)).or_else(|| column(OFFSET).map(|at| base(at, 1))),
            end: column(END),
            length: column(LENGTH),
            kind: column(TYPE).or_else(|| column(PICTURE)).or_else(|| column(KIND)),
            picture: column(TYPE).and(column(PICTURE)),
            decimals: column(DECIMALS),
            check: column(CHECK),
            when: column(WHEN),
            description: column(DESCRIPTION),
            section: column(SECTION),
            ends_from_zero: false,
            unused: Vec::new(),
        };
        let Columns { name, start, end, length, kind, picture, decimals, check, when, description, section, .. } =
            columns;
        let start = start.map(|(at, _)| at);
        let used = [
            Some(name),
            start,
            end,
            length,
            kind,
            picture,
            decimals,
            check,
            when,
            description,
            section,
            column(ORDINAL),
        ];
        let unused = (0..cells.len()).filter(|&at| !headings[at].is_empty() && !used.contains(&Some(at)));
        columns.unused = unused.map(|at| quoted(cells[at].trim())).collect();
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

    /// The cells of a row's start and end. One cell may hold both, as in `2-9`.
    fn ends<'c>(&self, cells: &'c [String]) -> (&'c str, &'c str) {
        let start = cell(cells, self.start.map(|(at, _)| at));
        start.split_once(['-', '–', '~']).filter(|(from, _)| !from.is_empty()).unwrap_or((start, cell(cells, self.end)))
    }

    /// Whether an end beside an offset needs `find_ends_from_zero`.
    pub fn has_offsets(&self) -> bool {
        self.start.is_some_and(|(_, shift)| shift > 0)
    }

    /// Whether most of these rows start one past the end of the row above, and not at it.
    pub fn find_ends_from_zero<'c>(&self, rows: impl Iterator<Item = &'c [String]>) -> bool {
        let places = rows.map(|cells| self.ends(cells)).filter_map(|(start, end)| count(start).zip(count(end)));
        let places: Vec<_> = places.collect();
        let after = |gap| places.windows(2).filter(|pair| pair[1].0 == pair[0].1 + gap).count();
        after(1) > after(0) || places.iter().any(|(start, end)| start == end)
    }

    /// Whether a row only adds up the lengths of the fields above it.
    fn is_totals(&self, cells: &[String], above: &[DraftField]) -> bool {
        let is_total = |cell: &String| {
            ["total", "totallength", "recordlength", "합계", "계", "총길이"].contains(&squeeze(cell).as_str())
        };
        if !cell(cells, self.kind).is_empty() || !cells.iter().any(is_total) {
            return false;
        }
        let Some(start) = count(self.ends(cells).0) else { return self.kind.is_some() || self.start.is_some() };
        let reach = above.last().and_then(|last| Some(last.start? + last.length? - 1));
        // A field that is named TOTAL follows the one above it, and has a type if that has.
        let follows = reach.map(|reach| reach + u32::from(!self.has_offsets())) == Some(start)
            && above.last().is_some_and(|last| last.kind.is_empty());
        !follows && reach.is_some() && reach == count(cell(cells, self.length))
    }

    /// The row's field, or `None` for an empty row or a row of totals. `above` are the fields before it in its record.
    pub fn field(&self, cells: &[String], above: &[DraftField]) -> Result<Option<DraftField>, Finding> {
        let cell = |column| cell(cells, column);
        let (name, kind) = (cell(Some(self.name)), picture::joined(cell(self.kind), cell(self.picture)));
        let (start, end) = self.ends(cells);
        if self.is_totals(cells, above) || [name, &kind, start, cell(self.length)].iter().all(|cell| cell.is_empty()) {
            return Ok(None);
        }
        let number = |text: &str| match count(text) {
            None if !text.is_empty() => Err(say::bad_position(name, quoted(text))),
            number => Ok(number),
        };
        let shift = self.start.map_or(0, |(_, shift)| shift);
        let (mut start, end, mut length) =
            (number(start)?.map(|start| start + shift), number(end)?, number(cell(self.length))?);
        match (start, end, length) {
            (Some(0), ..) => return Err(say::start_zero(name)),
            // Beside an offset, an end may count from 0 or from 1.
            (Some(start), Some(end), Some(length)) if ![end, end + shift].contains(&(start + length - 1)) => {
                return Err(say::field_extent(name, length, i64::from(end) + 1 - i64::from(start)));
            }
            (Some(start), Some(end), None) => {
                length = Some((end + 1 + u32::from(self.ends_from_zero)).saturating_sub(start))
            }
            (None, Some(end), Some(length)) => start = Some((end + 1).saturating_sub(length).max(1)),
            _ => {}
        }
        let decimals = Some(cell(self.decimals)).filter(|text| !["", "na"].contains(&squeeze(text).as_str()));
        let kind = match number(decimals.unwrap_or_default())? {
            Some(decimals @ 1..) => picture::with_decimals(name, &kind, length, decimals)?,
            _ => kind,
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

fn cell(cells: &[String], column: Option<usize>) -> &str {
    column.and_then(|at| cells.get(at)).map_or("", |cell| cell.trim())
}

/// A position or length, as people and spreadsheets write it.
fn count(text: &str) -> Option<u32> {
    text.trim().trim_end_matches(".0").replace(',', "").parse().ok().filter(|&number| number < 1 << 30)
}
