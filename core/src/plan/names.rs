//! File names: their parts, the date in them, and how they stay harmless in a result tree.

use crate::fields::date::Date;

/// The folder with its final slash, and the rest.
pub fn split_folder(path: &str) -> (&str, &str) {
    path.split_at(path.rfind('/').map_or(0, |slash| slash + 1))
}

pub fn without_gz(path: &str) -> &str {
    strip_suffix(path, ".gz").unwrap_or(path)
}

/// Removes a suffix in any letter case.
pub fn strip_suffix<'a>(path: &'a str, suffix: &str) -> Option<&'a str> {
    let (stem, end) = path.split_at_checked(path.len().checked_sub(suffix.len())?)?;
    (end.to_lowercase() == suffix.to_lowercase()).then_some(stem)
}

/// The path without `.gz` and its last extension.
pub fn stem(path: &str) -> &str {
    let path = without_gz(path);
    let name = split_folder(path).1;
    name.rfind('.').filter(|&dot| dot > 0).map_or(path, |dot| &path[..path.len() - name.len() + dot])
}

/// The last extension before any `.gz`, in lower case.
pub fn extension(path: &str) -> String {
    without_gz(path)[stem(path).len()..].trim_start_matches('.').to_lowercase()
}

/// Whether a pattern with `*` and `?` fits the path or its last part, in any letter case.
pub fn matches(pattern: &str, path: &str) -> bool {
    let pattern = wildmatch::WildMatch::new(&pattern.to_lowercase());
    let path = path.to_lowercase();
    [&path, without_gz(&path)].into_iter().any(|path| pattern.matches(path) || pattern.matches(split_folder(path).1))
}

/// The first date in the name: `20260801` or `2026-08-01`, perhaps followed by a time.
pub fn date(path: &str) -> Option<Date> {
    let name = split_folder(path).1.as_bytes();
    let starts = (0..name.len()).filter(|&at| at == 0 || !name[at - 1].is_ascii_digit());
    let dates = starts.filter_map(|at| match name[at..] {
        [a, b, c, d, b'-' | b'_' | b'.', e, f, b'-' | b'_' | b'.', g, h, ..] => Date::parse(&[a, b, c, d, e, f, g, h]),
        _ => Date::parse(name.get(at..at + 8)?),
    });
    dates.into_iter().find(|date| date.is_recent())
}

/// A path that cannot leave the folder that it is joined to, on any system.
pub fn contained(path: &str) -> String {
    let escape = |c: char| format!("%{:02X}", u32::from(c));
    let part = |part: &str| match part {
        "" => "%2F".to_owned(),
        // Windows ignores a name's final dots and spaces.
        _ if part.chars().all(|c| c == '.' || c == ' ') => part.chars().map(escape).collect(),
        _ => part
            .chars()
            .map(|c| if c.is_control() || c == '\\' || c == ':' { escape(c) } else { c.to_string() })
            .collect(),
    };
    path.split('/').map(part).collect::<Vec<_>>().join("/")
}
