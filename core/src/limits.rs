//! Every limit on input, in one place. `docs/limits.md` lists them for users.

const MIB: u64 = 1 << 20;

/// Bytes in one fixed-length record.
pub const RECORD_BYTES: usize = MIB as usize;
/// Bytes in one delimited row, or in one JSON or XML value.
pub const ROW_BYTES: usize = 16 * MIB as usize;
/// Fields in a layout, and columns in a delimited file.
pub const FIELDS: usize = 20_000;
/// Kinds of record in a layout.
pub const RECORD_KINDS: usize = 500;
/// Digits in a number or a sum.
pub const DIGITS: usize = 38;
/// Depth of JSON or XML nesting, and of brackets in a rule.
pub const NESTING: usize = 256;
/// Different lists in a JSON file, or element paths in an XML file, that could be its records.
pub const RECORD_PATHS: usize = 1_000;
/// Bytes in a layout, profile or set of statements.
pub const SETTINGS_BYTES: u64 = 8 * MIB;
/// Bytes in a flag or control file.
pub const CONTROL_BYTES: u64 = MIB;
/// Figures that a flag or control file gives about one data file.
pub const CONTROL_FIGURES: usize = 100;
/// Bytes that a gzip file or workbook may always expand to.
pub const EXPANDED_BYTES: u64 = 256 * MIB;
/// How many times its own size a gzip file or workbook may expand to beyond that.
pub const EXPANSION_RATIO: u64 = 400;
/// Bytes in a workbook, which is held whole while it is read.
pub const WORKBOOK_BYTES: u64 = 256 * MIB;
/// Bytes in a workbook's parts other than its sheets, such as its shared strings.
pub const WORKBOOK_TEXT_BYTES: u64 = 512 * MIB;
/// Bytes of differing records that share one key, which are paired in memory.
pub const KEY_BYTES: u64 = 512 * MIB;
/// Bytes in a record or field that statements build, as in DFSORT.
pub const BUILT_BYTES: usize = 32_760;
/// Bytes in all the keys of a sort, as in DFSORT.
pub const SORT_KEY_BYTES: usize = 4_092;
/// Bytes in the records of a sort, with their keys and 12 more for each.
pub const SORT_BYTES: u64 = 4 << 30;
/// Bytes in a set of statements, which every job carries.
pub const STATEMENT_BYTES: usize = 1 << 20;
/// Bytes in all the constants and blanks of a set of statements, with their repeats.
pub const CONSTANT_BYTES: usize = 16 << 20;
/// Digits in a number that statements read, as in DFSORT.
pub const NUMBER_DIGITS: usize = 31;
/// Bytes in one X12 segment.
pub const SEGMENT_BYTES: usize = 64 << 10;
/// Bytes in an ISA segment, and in any text before the first.
pub const ISA_BYTES: usize = 512;
/// X12 control and trace numbers that are remembered, to find one that comes twice.
pub const CONTROL_NUMBERS: usize = 7_000_000;
/// Places kept for one rule and field. All of them are counted.
pub const PLACES: usize = 100;
/// Control figures of inner groups kept in a report. All of them are checked.
pub const FIGURES: usize = 1_000;

/// The most that a compressed file of this size may expand to.
pub fn expanded(size: u64) -> u64 {
    EXPANDED_BYTES.max(size.saturating_mul(EXPANSION_RATIO))
}
