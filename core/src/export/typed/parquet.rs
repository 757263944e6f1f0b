//! A table as Parquet, with its row groups encoded side by side.

use super::{Typed, days, distinct_names, origin, origin_names};
use crate::{
    frame::Part,
    host::{Blob, Error, Host, Job, Result, Writer, read_all, run_jobs},
    limits,
    table::{ColumnType, Row, Rows, Table, Visit},
};
use bytes::Bytes;
use parquet::{
    basic::{self, Compression, LogicalType, Repetition, Type as Physical},
    column::writer::ColumnCloseResult,
    data_type::{ByteArray, ByteArrayType, DataType, FixedLenByteArrayType, Int32Type, Int64Type},
    errors::{ParquetError, Result as Written},
    file::{
        metadata::ParquetMetaDataReader,
        properties::{EnabledStatistics, WriterProperties},
        writer::{SerializedColumnWriter, SerializedFileWriter},
    },
    schema::types::Type,
};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// A row group ends at whichever comes first. Neither depends on how the file was read, so the bytes never do.
const GROUP_ROWS: usize = 122_880;
const GROUP_BYTES: usize = 32 << 20;
const JOB_ROWS: u64 = 4 * GROUP_ROWS as u64;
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
    job: &'a Encoding,
    origin: Vec<Buffer>,
    own: Vec<Buffer>,
    bytes: usize,
    cell: Vec<u8>,
    /// Number columns with a value that no decimal holds.
    untyped: Vec<usize>,
    /// Full groups, each as a file.
    closed: Vec<Written<Vec<u8>>>,
}

type File = SerializedFileWriter<Vec<u8>>;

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

/// Jobs encode each row group as a file of its own, and their columns are then spliced into one.
async fn write(host: &dyn Host, table: &Table, kinds: &[ColumnType]) -> Result<(Blob, Vec<usize>)> {
    let job = |first: u64| {
        let holding = |row| table.parts.partition_point(|part| table.rows.before(part) <= row);
        let parts = table.parts[holding(first).saturating_sub(1)..holding(first + JOB_ROWS - 1)].to_vec();
        Encoding { rows: table.rows.clone(), parts, first, kinds: kinds.to_vec(), has_parent: table.has_parent }
    };
    let encoded = run_jobs(host, (0..table.count).step_by(JOB_ROWS as usize).map(job)).await?;
    let (mut file, mut writer) = (start(&table.rows, kinds, table.has_parent).map_err(failed)?, Writer::new(host));
    for &group in encoded.iter().flat_map(|(groups, _)| groups) {
        splice(&read_all(host, group).await?.into(), &mut file).map_err(failed)?;
        host.discard(group);
        writer.bytes.append(file.inner_mut());
        writer.relieve().await?;
    }
    writer.bytes.append(&mut file.into_inner().map_err(failed)?);
    Ok((writer.finish().await?, encoded.into_iter().flat_map(|(_, untyped)| untyped).collect()))
}

fn splice(from: &Bytes, file: &mut File) -> Written<()> {
    for own in ParquetMetaDataReader::new().parse_and_finish(from)?.row_groups() {
        let mut group = file.next_row_group()?;
        for column in own.columns() {
            let (bytes_written, rows_written) = (column.compressed_size() as u64, own.num_rows() as u64);
            let (metadata, bloom_filter, column_index, offset_index) = (column.clone(), None, None, None);
            group.append_column(
                from,
                ColumnCloseResult { bytes_written, rows_written, metadata, bloom_filter, column_index, offset_index },
            )?;
        }
        group.close()?;
    }
    Ok(())
}

/// `JOB_ROWS` rows, after the `first` ones.
#[derive(Serialize, Deserialize)]
pub struct Encoding {
    rows: Arc<Rows>,
    parts: Vec<Part>,
    first: u64,
    kinds: Vec<ColumnType>,
    has_parent: bool,
}

impl Job for Encoding {
    const NAME: &'static str = "parquet";
    /// The row groups, and the columns that cannot be typed.
    type Done = (Vec<Blob>, Vec<usize>);

    fn reads(&self) -> Vec<Blob> {
        vec![self.rows.blob()]
    }

    async fn run(self, host: &dyn Host) -> Result<Self::Done> {
        let (mut group, mut stored) = (Group::new(&self), Vec::new());
        let is_own = |number: u64| (self.first + 1..=self.first + JOB_ROWS).contains(&number);
        for part in &self.parts {
            let mut scan = self.rows.scan(host, part);
            loop {
                let visit = |found: Visit| match found {
                    Visit::Row(row) if is_own(row.number) => group.add(row),
                    Visit::Row(_) => {}
                    Visit::Batch(batch) => (0..batch.count)
                        .filter(|&at| is_own(batch.number + at as u64))
                        .for_each(|at| batch.row(at, |row| group.add(row))),
                };
                let more = scan.next_batches(visit).await?;
                group.hand_over(host, &mut stored).await?;
                if !more {
                    break;
                }
            }
        }
        group.close();
        group.hand_over(host, &mut stored).await?;
        Ok((stored, group.untyped))
    }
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

fn start(rows: &Rows, kinds: &[ColumnType], has_parent: bool) -> Written<File> {
    let (origin, names) = (origin_names(has_parent), distinct_names(rows));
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
            .set_column_encoding(name.into(), basic::Encoding::DELTA_BINARY_PACKED);
    }
    let schema = Type::group_type_builder("schema").with_fields(fields).build()?;
    SerializedFileWriter::new(Vec::new(), Arc::new(schema), Arc::new(properties.build()))
}

impl<'a> Group<'a> {
    fn new(job: &'a Encoding) -> Self {
        let buffers = |count| std::iter::repeat_with(Buffer::default).take(count).collect();
        let (origin, own) = (buffers(origin_names(job.has_parent).len()), buffers(job.kinds.len()));
        Group { job, origin, own, bytes: 0, cell: Vec::new(), untyped: Vec::new(), closed: Vec::new() }
    }

    async fn hand_over(&mut self, host: &dyn Host, stored: &mut Vec<Blob>) -> Result<()> {
        for file in self.closed.drain(..) {
            stored.push(host.store(&file.map_err(failed)?).await?);
        }
        Ok(())
    }

    fn add(&mut self, row: &Row) {
        for (buffer, number) in self.origin.iter_mut().zip(origin(row)) {
            buffer.levels.push(number.is_some().into());
            buffer.numbers.extend(number.map(|number| number as i64));
        }
        for (column, (buffer, kind)) in self.own.iter_mut().zip(&self.job.kinds).enumerate() {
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
        if self.origin[0].levels.len() >= GROUP_ROWS || self.bytes >= GROUP_BYTES {
            self.close();
        }
    }

    fn close(&mut self) {
        if !self.origin[0].levels.is_empty() {
            let file = self.encode();
            self.closed.push(file);
        }
    }

    fn encode(&mut self) -> Written<Vec<u8>> {
        let mut file = start(&self.job.rows, &self.job.kinds, self.job.has_parent)?;
        let mut group = file.next_row_group()?;
        let own = self.own.iter_mut().zip(self.job.kinds.iter().map(Some));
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
        group.close()?;
        file.into_inner()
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
