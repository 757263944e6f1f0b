//! One record model. Whatever its format, a verified file is tables of typed columns,
//! so exports, reconciliation and the viewer are each written once.

mod batch;
mod lines;
mod scan;
pub mod speller;

pub use batch::Batch;
pub use lines::Lines;
pub use scan::{Row, Visit};

use crate::{
    fields::date::DateForm,
    frame::{Part, dialect::Dialect, fixed::Shape},
    host::Blob,
    layout::{Field, Role, Type},
    plan::words,
};
use serde::{Deserialize, Serialize};
use std::{collections::BTreeSet, sync::Arc};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ColumnType {
    Text,
    /// Values have the plain spelling, with exactly this many decimals.
    Number {
        scale: u8,
    },
    /// Values are spelled in this form, or are empty.
    Date(DateForm),
}

impl ColumnType {
    pub const NUMBER: ColumnType = ColumnType::Number { scale: 0 };

    /// The type that a profile names.
    pub fn named(name: &str) -> Option<ColumnType> {
        match name.to_ascii_uppercase().as_str() {
            "CHAR" | "TEXT" => Some(ColumnType::Text),
            "NUM" | "NUMBER" => Some(ColumnType::NUMBER),
            "DATE" => Some(ColumnType::Date(DateForm::plain())),
            _ => None,
        }
    }

    pub fn name(&self) -> &'static str {
        match self {
            ColumnType::Text => "CHAR",
            ColumnType::Number { .. } => "NUM",
            ColumnType::Date(_) => "DATE",
        }
    }

    pub fn of(field: &Field) -> ColumnType {
        match &field.kind {
            Type::Number(number) => ColumnType::Number { scale: number.decimals() },
            Type::Date(form) if form.is_day() => ColumnType::Date(form.clone()),
            _ => ColumnType::Text,
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Column {
    pub name: String,
    pub kind: ColumnType,
}

/// How to read a table's rows from its parts. Jobs carry this.
#[derive(Debug, Serialize, Deserialize)]
pub struct Rows {
    pub columns: Vec<Column>,
    pub origin: Origin,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Origin {
    Records {
        shape: Arc<Shape>,
        kinds: Vec<Option<Mapping>>,
        /// The file's other tables that hold data records.
        beside: Vec<String>,
    },
    Delimited(Arc<Dialect>),
    /// CSV that the core wrote for a format of its own. Each line starts with `STAGED_CELLS` numbers.
    Staged(Arc<Dialect>),
}

/// A staged row's number, its record and its parent's row, just as a nested table's CSV has them.
pub const STAGED_CELLS: usize = 3;

/// Where a kind of record has a table's columns.
#[derive(Debug, Serialize, Deserialize)]
pub struct Mapping {
    pub fields: Vec<Option<usize>>,
    /// The kinds of the parent's table.
    pub parents: Vec<usize>,
    /// The file has records of this kind.
    pub held: bool,
}

#[derive(Clone)]
pub struct Table {
    pub name: String,
    pub rows: Arc<Rows>,
    pub parts: Arc<[Part]>,
    pub count: u64,
    /// It holds the file's business records, and is reconciled unless the profile names another.
    pub main: bool,
    pub has_parent: bool,
    /// The column that the file's own figures total.
    pub amount: Option<usize>,
}

impl Rows {
    pub fn blob(&self) -> Blob {
        match &self.origin {
            Origin::Records { shape, .. } => shape.blob,
            Origin::Delimited(dialect) | Origin::Staged(dialect) => dialect.blob,
        }
    }

    /// Whether values already have the spelling of their column's type.
    pub fn is_typed(&self) -> bool {
        !matches!(self.origin, Origin::Delimited(_))
    }

    /// Whether its text was padded to a width, and so has lost any spaces of its own at either end.
    pub fn is_padded(&self) -> bool {
        matches!(self.origin, Origin::Records { .. })
    }

    /// How many of the table's rows come before a part.
    pub fn before(&self, part: &Part) -> u64 {
        match &self.origin {
            Origin::Records { kinds, .. } => {
                kinds.iter().zip(&part.cursor.counts).filter(|(kind, _)| kind.is_some()).map(|(_, count)| count).sum()
            }
            _ => part.cursor.counts[0],
        }
    }

    /// Every data record, each with the fields of its own kind, as `parsed.txt` has them.
    pub fn of_data_records(shape: &Arc<Shape>) -> Rows {
        let mapping = |kind: &crate::layout::Kind| Mapping {
            fields: kind.shown().map(|(at, _)| Some(at)).collect(),
            parents: Vec::new(),
            held: true,
        };
        let kinds = shape.layout.kinds.iter().map(|kind| (kind.role == Role::Data).then(|| mapping(kind))).collect();
        Rows { columns: Vec::new(), origin: Origin::Records { shape: shape.clone(), kinds, beside: Vec::new() } }
    }
}

impl Table {
    pub fn columns(&self) -> &[Column] {
        &self.rows.columns
    }

    pub fn column(&self, name: &str) -> Option<usize> {
        words::find(self.columns().iter().map(|column| column.name.as_str()), name)
    }

    /// Whether a column belongs only to forms of the record that the file does not hold. With none, the first counts.
    pub fn is_unused(&self, column: usize) -> bool {
        let Origin::Records { kinds, .. } = &self.rows.origin else { return false };
        let mut forms = kinds.iter().flatten().enumerate();
        !forms.any(|(at, form)| (form.held || (self.count == 0 && at == 0)) && form.fields[column].is_some())
    }

    pub fn of_rows(dialect: &Arc<Dialect>, parts: &[Part], count: u64) -> Table {
        let columns = dialect.names.iter().map(|name| Column { name: name.clone(), kind: ColumnType::Text }).collect();
        let rows = Arc::new(Rows { columns, origin: Origin::Delimited(dialect.clone()) });
        Table { name: "rows".to_owned(), rows, parts: parts.into(), count, main: true, has_parent: false, amount: None }
    }

    /// A table for each name of record. Its columns are those of all the kinds of that name.
    pub fn of_records(shape: &Arc<Shape>, parts: &[Part], counts: &[u64]) -> Vec<Table> {
        let (layout, parts) = (&shape.layout, Arc::<[Part]>::from(parts));
        let named =
            |name: &str| (0..layout.kinds.len()).filter(|&at| layout.kinds[at].name == name).collect::<Vec<_>>();
        let table = |first: usize| {
            let members = named(&layout.kinds[first].name);
            // Where the kinds of one table have different codes, only the code says which a row is.
            let coded = members.iter().any(|&at| layout.kinds[at].code() != layout.kinds[first].code());
            let shown = |at: usize| {
                layout.kinds[at]
                    .fields
                    .iter()
                    .enumerate()
                    .filter(move |(_, field)| !field.filler && (coded || !field.code))
            };
            let (mut columns, mut places) = (Vec::<Column>::new(), std::collections::HashMap::new());
            for (_, field) in members.iter().flat_map(|&at| shown(at)) {
                let place = *places.entry(&field.name).or_insert(columns.len());
                match columns.get_mut(place) {
                    Some(column) if column.kind != ColumnType::of(field) => column.kind = ColumnType::Text,
                    Some(_) => {}
                    None => columns.push(Column { name: field.name.clone(), kind: ColumnType::of(field) }),
                }
            }
            let mapping = |at: usize| {
                let mut fields = vec![None; columns.len()];
                shown(at).for_each(|(index, field)| fields[places[&field.name]] = Some(index));
                Mapping {
                    fields,
                    held: counts[at] > 0,
                    parents: layout.parent_kind(at).map(|parent| named(&layout.kinds[parent].name)).unwrap_or_default(),
                }
            };
            let kinds = (0..layout.kinds.len()).map(|at| members.contains(&at).then(|| mapping(at))).collect();
            let is_beside =
                |at: &usize| layout.kinds[*at].role == Role::Data && counts[*at] > 0 && !members.contains(at);
            let beside = (0..layout.kinds.len()).filter(is_beside).map(|at| layout.kinds[at].name.clone());
            let beside = beside.collect::<BTreeSet<_>>().into_iter().collect();
            Table {
                name: layout.kinds[first].name.clone(),
                parts: parts.clone(),
                count: members.iter().map(|&at| counts[at]).sum(),
                main: first == layout.main_kind(),
                has_parent: layout.parent_kind(first).is_some(),
                amount: layout.totalled_field(first).and_then(|field| places.get(&field.name).copied()),
                rows: Arc::new(Rows { columns, origin: Origin::Records { shape: shape.clone(), kinds, beside } }),
            }
        };
        let firsts = (0..layout.kinds.len())
            .filter(|&at| named(&layout.kinds[at].name)[0] == at && layout.kinds[at].role != Role::Filler);
        let mut tables: Vec<Table> =
            firsts.map(table).filter(|table| table.main || !table.columns().is_empty()).collect();
        // A format with several kinds of data record is about the kind that the file holds.
        let is_data =
            |table: &Table| layout.kinds.iter().any(|kind| kind.name == table.name && kind.role == Role::Data);
        if let Some(filled) = tables.iter().position(|table| is_data(table) && table.count > 0) {
            tables.iter_mut().enumerate().for_each(|(at, table)| table.main = at == filled);
        }
        tables
    }
}
