//! Limits on DFSORT statements and on sorting.

/// Bytes in a built record and in a field, as in DFSORT.
pub const BUILT_BYTES: usize = 32_760;
/// Bytes in all the keys of a sort, as in DFSORT.
pub const SORT_KEY_BYTES: usize = 4_092;
/// Bytes in the records of a sort, with their keys and 12 more for each.
pub const SORT_BYTES: u64 = 4 << 30;
/// Bytes in a set of statements, which every job carries.
pub const STATEMENT_BYTES: usize = 1 << 20;
/// Bytes in all the constants and blanks of a set of statements, with their repeats.
pub const CONSTANT_BYTES: usize = 16 << 20;
/// Digits in a number, as in DFSORT.
pub const NUMBER_DIGITS: usize = 31;
