//! A table as Parquet, one row group at a time.

use super::{Typed, days, distinct_names, origin, origin_names};
use crate::{
    host::{Blob, Error, Host, Result, Writer},
    limits,
    table::{ColumnType, Row, Table},
};
use bytes::Bytes;
use parquet::{
    basic::{Compression, Encoding, LogicalType, Repetition, Type as Physical},
    data_type::{ByteArray, ByteArrayType, DataType, FixedLenByteArrayType, Int32Type, Int64Type},
    errors::{ParquetError, Result as Written},
    file::{
        properties::{EnabledStatistics, WriterProperties},
        writer::{SerializedColumnWriter, SerializedFileWriter},
    },
    schema::types::Type,
};
use std::sync::Arc;

/// A row group ends at whichever comes first. Neither depends on how the file was read, so the bytes never do.
const GROUP_ROWS: usize = 122_880;
const GROUP_BYTES: usize = 32 << 20;
/// Rows handed to the encoder at a time.
const BATCH: usize = 4096;
const DECIMAL_BYTES: usize = size_of::<i128>();

/// One column of the open row group. It uses the fields that its type needs.
#[derive(Default)]
struct Buffer {
    /// 1 for a value and 0 for null.
    levels: Vec<i16>,
    bytes: Vec<u8>,
    /// A whole number, a day, or where a text ends in `bytes`.
    numbers: Vec<i64>,
}

struct Group<'a> {
    file: SerializedFileWriter<Vec<u8>>,
    kinds: &'a [ColumnType],
    origin: Vec<Buffer>,
    own: Vec<Buffer>,
    bytes: usize,
    cell: Vec<u8>,
    /// Number columns with a value that no decimal holds.
    untyped: Vec<usize>,
}

fn failed(error: ParquetError) -> Error {
    Error::Host(format!("parquet: {error}"))
}

pub async fn parquet(host: &dyn Host, table: &Table) -> Result<Blob> {
    let fits =
        |kind: &ColumnType| !matches!(kind, &ColumnType::Number { scale } if usize::from(scale) > limits::DIGITS);
    let mut kinds: Vec<_> = table
        .columns()
        .iter()
        .map(|column| if fits(&column.kind) { column.kind.clone() } else { ColumnType::Text })
        .collect();
    loop {
        let (blob, untyped) = write(host, table, &kinds).await?;
        if untyped.is_empty() {
            return Ok(blob);
        }
        // Such a column is written again as text, so that no number is lost.
        host.discard(blob);
        untyped.into_iter().for_each(|column| kinds[column] = ColumnType::Text);
    }
}

async fn write(host: &dyn Host, table: &Table, kinds: &[ColumnType]) -> Result<(Blob, Vec<usize>)> {
    let (mut group, mut writer) = (Group::new(table, kinds).map_err(failed)?, Writer::new(host));
    for part in table.parts.iter() {
        let (mut scan, mut written) = (table.rows.scan(host, part), Ok(()));
        while scan.next(|row| written = std::mem::replace(&mut written, Ok(())).and_then(|()| group.add(row))).await? {
            std::mem::replace(&mut written, Ok(())).map_err(failed)?;
            writer.bytes.append(group.file.inner_mut());
            writer.relieve().await?;
        }
    }
    group.flush().map_err(failed)?;
    writer.bytes.append(&mut group.file.into_inner().map_err(failed)?);
    Ok((writer.finish().await?, group.untyped))
}

fn field(name: &str, kind: Option<&ColumnType>) -> Written<Arc<Type>> {
    let typed = |physical, logical| Type::primitive_type_builder(name, physical).with_logical_type(logical);
    let builder = match kind {
        None => typed(Physical::INT64, None),
        Some(ColumnType::Text) => typed(Physical::BYTE_ARRAY, Some(LogicalType::String)),
        Some(ColumnType::Date(_)) => typed(Physical::INT32, Some(LogicalType::Date)),
        Some(&ColumnType::Number { scale }) => {
            let (scale, precision) = (scale.into(), limits::DIGITS as i32);
            let decimal = typed(Physical::FIXED_LEN_BYTE_ARRAY, Some(LogicalType::decimal(scale, precision)));
            decimal.with_length(DECIMAL_BYTES as i32).with_precision(precision).with_scale(scale)
        }
    };
    Ok(Arc::new(builder.with_repetition(Repetition::OPTIONAL).build()?))
}

impl<'a> Group<'a> {
    fn new(table: &Table, kinds: &'a [ColumnType]) -> Written<Self> {
        let (origin, names) = (origin_names(table), distinct_names(&table.rows));
        let own = names.iter().zip(kinds).map(|(name, kind)| field(name, Some(kind)));
        let fields = origin.iter().map(|name| field(name, None)).chain(own).collect::<Written<_>>()?;
        let mut properties = WriterProperties::builder()
            .set_compression(Compression::SNAPPY)
            .set_statistics_enabled(EnabledStatistics::Chunk)
            .set_dictionary_page_size_limit(64 << 10)
            .set_offset_index_disabled(true);
        for &name in origin {
            properties = properties
                .set_column_dictionary_enabled(name.into(), false)
                .set_column_encoding(name.into(), Encoding::DELTA_BINARY_PACKED);
        }
        let schema = Type::group_type_builder("schema").with_fields(fields).build()?;
        let buffers = |count| std::iter::repeat_with(Buffer::default).take(count).collect();
        Ok(Group {
            file: SerializedFileWriter::new(Vec::new(), Arc::new(schema), Arc::new(properties.build()))?,
            kinds,
            origin: buffers(origin.len()),
            own: buffers(kinds.len()),
            bytes: 0,
            cell: Vec::new(),
            untyped: Vec::new(),
        })
    }

    fn add(&mut self, row: &Row) -> Written<()> {
        for (buffer, number) in self.origin.iter_mut().zip(origin(row)) {
            buffer.levels.push(number.is_some().into());
            buffer.numbers.extend(number.map(|number| number as i64));
        }
        for (column, (buffer, kind)) in self.own.iter_mut().zip(self.kinds).enumerate() {
            let value = Typed::of(row, column, kind, &mut self.cell);
            buffer.levels.push((!matches!(value, Typed::Blank | Typed::Unreadable(_))).into());
            match value {
                Typed::Text(text) => {
                    buffer.bytes.extend_from_slice(text);
                    buffer.numbers.push(buffer.bytes.len() as i64);
                }
                Typed::Number(number, _) => buffer.bytes.extend_from_slice(&number.units.to_be_bytes()),
                Typed::Date(date) => buffer.numbers.push(days(date).into()),
                Typed::Unreadable(_)
                    if matches!(kind, ColumnType::Number { .. }) && !self.untyped.contains(&column) =>
                {
                    self.untyped.push(column);
                }
                Typed::Blank | Typed::Unreadable(_) => {}
            }
            self.bytes += self.cell.len() + 12;
        }
        if self.origin[0].levels.len() >= GROUP_ROWS || self.bytes >= GROUP_BYTES { self.flush() } else { Ok(()) }
    }

    fn flush(&mut self) -> Written<()> {
        if self.origin[0].levels.is_empty() {
            return Ok(());
        }
        let mut group = self.file.next_row_group()?;
        let own = self.own.iter_mut().zip(self.kinds.iter().map(Some));
        for (buffer, kind) in self.origin.iter_mut().map(|buffer| (buffer, None)).chain(own) {
            let Some(mut column) = group.next_column()? else { break };
            let Buffer { levels, bytes, numbers } = std::mem::take(buffer);
            let bytes = Bytes::from(bytes);
            let slice = |start: usize, end: usize| ByteArray::from(bytes.slice(start..end));
            match kind {
                None => encode::<Int64Type>(&mut column, &levels, |at| numbers[at]),
                Some(ColumnType::Date(_)) => encode::<Int32Type>(&mut column, &levels, |at| numbers[at] as i32),
                Some(ColumnType::Text) => encode::<ByteArrayType>(&mut column, &levels, |at| {
                    slice(at.checked_sub(1).map_or(0, |before| numbers[before] as usize), numbers[at] as usize)
                }),
                Some(ColumnType::Number { .. }) => encode::<FixedLenByteArrayType>(&mut column, &levels, |at| {
                    slice(at * DECIMAL_BYTES, (at + 1) * DECIMAL_BYTES).into()
                }),
            }?;
            column.close()?;
        }
        self.bytes = 0;
        group.close().map(drop)
    }
}

/// `value` gives the values that are not null, by their order among themselves.
fn encode<T: DataType>(
    column: &mut SerializedColumnWriter,
    levels: &[i16],
    value: impl Fn(usize) -> T::T,
) -> Written<()> {
    let (mut values, mut done) = (Vec::new(), 0);
    for levels in levels.chunks(BATCH) {
        values.clear();
        values.extend((done..done + levels.iter().filter(|&&level| level == 1).count()).map(&value));
        done += column.typed::<T>().write_batch(&values, Some(levels), None)?;
    }
    Ok(())
}
