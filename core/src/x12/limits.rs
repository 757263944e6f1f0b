//! Limits on X12 input.

/// Bytes in one segment.
pub const SEGMENT_BYTES: usize = 64 << 10;
/// Bytes in an ISA segment, and in any text before the first.
pub const ISA_BYTES: usize = 512;
/// Control and trace numbers that are remembered, to find one that comes twice.
pub const CONTROL_NUMBERS: usize = 7_000_000;
