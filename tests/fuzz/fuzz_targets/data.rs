//! The first byte chooses a data file and the second how it is split. The report must not depend on the split.
#![no_main]

use tallyline::host::Memory;
use tallyline_fuzz::{DAT, run};

const NAMES: [&str; 5] = [DAT, "ORDERS_20260914.csv", "a.json", "a.jsonl", "a.xml"];

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    if let [role, split, bytes @ ..] = input {
        let name = NAMES[usize::from(*role) % NAMES.len()];
        let splitting = Memory::splitting(1 + usize::from(split % 16) * 5, 40 + u64::from(*split));
        assert_eq!(run(&Memory::default(), name, bytes), run(&splitting, name, bytes));
    }
});
