//! The first byte chooses among the files that describe data, and the rest is that file.
#![no_main]

const NAMES: [&str; 5] = ["layout.md", "layout.csv", "layout.cpy", "tallyline.toml", "ORDERS_20260914.ctl"];

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    if let [role, bytes @ ..] = input {
        tallyline_fuzz::run(&Default::default(), NAMES[usize::from(*role) % NAMES.len()], bytes);
    }
});
