//! The built-in formats. Each is an ordinary layout file, with no code of its own.

/// Each format's name in a profile, and its `layout.md`.
pub const FORMATS: [(&str, &str); 4] = [
    ("nacha", include_str!("formats/nacha.md")),
    ("aba", include_str!("formats/aba.md")),
    ("zengin", include_str!("formats/zengin.md")),
    ("cnab240", include_str!("formats/cnab240.md")),
];
