//! `move` and `moveFailed`: where a file goes, in the file language of integration servers.

use super::{
    Stamp, Time,
    folder::{ARCHIVE, JOURNAL, OWN, RESULTS, is_inside},
};
use crate::{
    findings::{Text, catalogue::watch as say},
    plan::names,
};

const TOKENS: &str = "${file:name}, ${file:name.noext}, ${file:name.ext}, ${file:onlyname}, ${file:size}, \
    ${date:now:yyyyMMdd-HHmmss}, ${date:file:yyyyMMdd}";
const DATE_PARTS: [(&str, &str); 8] = [
    ("yyyy", "%Y"),
    ("yy", "%y"),
    ("MM", "%m"),
    ("dd", "%d"),
    ("HH", "%H"),
    ("mm", "%M"),
    ("ss", "%S"),
    ("SSS", "%3f"),
];

/// A whole path with tokens in it, which always gives a path in a subfolder.
#[derive(Clone)]
pub struct Destination(pub String);

impl Destination {
    /// An error says what the setting takes.
    pub fn parse(setting: &str) -> Result<Destination, Text> {
        let path = setting.trim().replace('\\', "/");
        let path = path.trim_start_matches("${file:parent}/").trim_start_matches("./");
        let destination = Destination(match path.contains("${") {
            true => path.to_owned(),
            false => format!("{}/${{file:name}}", path.trim_end_matches('/')),
        });
        let sample =
            |name| destination.fill(name, Stamp::default(), Time::new(0, 0)).ok_or_else(|| say::a_token(TOKENS));
        let (first, second) = (sample("a.dat")?, sample("b.dat")?);
        if first == second {
            return Err(say::a_whole_name("/${file:name}"));
        }
        // Windows refuses these characters, and ignores a final dot or space.
        let portable =
            !first.contains(['<', '>', '"', '|', '?', '*']) && !first.contains("./") && !first.contains(" /");
        let is_apart = first.contains('/') && !destination.top().contains("${file:") && !is_reserved(&first);
        if portable && is_apart && is_inside(&first) { Ok(destination) } else { Err(say::a_subfolder()) }
    }

    /// The folder in the inbox that it leads into.
    pub fn top(&self) -> &str {
        top(&self.0)
    }

    pub fn of(&self, name: &str, stamp: Stamp, now: Time) -> String {
        names::contained(&self.fill(name, stamp, now).unwrap_or_default())
    }

    fn fill(&self, name: &str, stamp: Stamp, now: Time) -> Option<String> {
        let mut pieces = self.0.split("${");
        let mut path = pieces.next()?.to_owned();
        for piece in pieces {
            let (token, rest) = piece.split_once('}')?;
            path += &match token.splitn(3, ':').collect::<Vec<_>>()[..] {
                ["date", "now", pattern] => date(pattern, now)?,
                ["date", "file", pattern] => date(pattern, now.with(stamp.modified))?,
                ["file", "size" | "length"] => stamp.size.to_string(),
                ["file", part] => name_part(part, name)?.to_owned(),
                _ => return None,
            };
            path += rest;
        }
        Some(path)
    }
}

fn name_part<'n>(token: &str, path: &'n str) -> Option<&'n str> {
    let (folder, name) = names::split_folder(path);
    let [first, last] = [name.find('.'), name.rfind('.')].map(|dot| dot.unwrap_or(name.len()));
    let after = |dot: usize| name.get(dot + 1..).unwrap_or_default();
    Some(match token {
        "name" => path,
        "name.noext" => &path[..folder.len() + first],
        "name.noext.single" => &path[..folder.len() + last],
        "name.ext" | "ext" => after(first),
        "name.ext.single" => after(last),
        "onlyname" => name,
        "onlyname.noext" => &name[..first],
        "onlyname.noext.single" => &name[..last],
        _ => return None,
    })
}

/// Other letters are refused, since `YYYY`, `DD` and `hh` do not mean what people take them to.
fn date(mut pattern: &str, time: Time) -> Option<String> {
    let mut text = String::new();
    while let Some(next) = pattern.chars().next() {
        let (run, rest) = pattern.split_at(pattern.len() - pattern.trim_start_matches(next).len());
        match DATE_PARTS.iter().find(|(letters, _)| *letters == run) {
            Some((_, format)) => text += &time.0.format(format).to_string(),
            None if "-_./ ".contains(next) => text += run,
            None => return None,
        }
        pattern = rest;
    }
    Some(text)
}

pub fn top(path: &str) -> &str {
    path.split('/').next().unwrap_or_default()
}

/// Whether a path is in a folder that the watcher fills itself.
pub fn is_reserved(path: &str) -> bool {
    [OWN, RESULTS, ARCHIVE, JOURNAL].iter().any(|own| own.eq_ignore_ascii_case(top(path)))
}

/// The name for a later copy. The number goes before every extension, so that a file and its flag still pair.
pub fn numbered(path: &str, copy: u32) -> String {
    let (folder, name) = names::split_folder(path);
    let (stem, extensions) = name.split_at(name.find('.').unwrap_or(name.len()));
    if copy < 2 { path.to_owned() } else { format!("{folder}{stem}({copy}){extensions}") }
}
