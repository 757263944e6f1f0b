//! A file's settings as the page edits and saves them.

use crate::{
    Run, Setup,
    fields::encoding::Encoding,
    findings::{Finding, Text, catalogue::drop as say, quoted},
    host::Result,
    plan::{Format, names, profile::Profile},
    report::data,
};
use serde::{Deserialize, Serialize};

data! {
    /// The settings that apply to a file, made to stand alone.
    pub struct FileSetup {
        /// With a pattern that fits the file and its like on other days.
        pub profile: Profile,
        /// As in [`Setup::files`].
        pub files: Vec<(String, String)>,
        /// The user's layout as a table, if the file has one that a table can hold.
        pub layout: Option<String>,
    }
}

/// The encodings to choose among.
pub fn encodings() -> Vec<&'static str> {
    Encoding::choices()
}

/// A profile as TOML, or why it cannot be used. The settings of a file must go on applying to it.
pub fn profile_text(name: &str, profile: &Profile, file: Option<&str>) -> std::result::Result<String, Finding> {
    let text = profile.to_toml();
    match Profile::parse(name, &text)?.pattern.zip(file) {
        Some((pattern, file)) if !names::matches(&pattern, file) => {
            let wanted = Text { en: format!("a pattern that fits {file}"), ko: format!("{file}에 맞는 패턴") };
            Err(say::profile_value(name, "match", quoted(&pattern), wanted))
        }
        _ => Ok(text),
    }
}

impl Run {
    /// The settings that apply to a file.
    pub fn setup_of(&self, file: &str) -> Result<FileSetup> {
        let plan = &self.files[self.index(file)?].plan;
        let mut profile = plan.settings.profile.clone();
        let like_it =
            || names::without_gz(names::split_folder(file).1).replace(|c: char| c.is_ascii_digit() || c == '*', "?");
        profile.pattern = profile.pattern.filter(|pattern| names::matches(pattern, file)).or_else(|| Some(like_it()));
        let layout = match (&plan.format, &plan.write_as) {
            (Format::Fixed(layout, _), _) | (_, Some((layout, _))) if !layout.builtin && layout.slot.is_none() => {
                Some(layout.draft.to_markdown())
            }
            _ => None,
        };
        Ok(FileSetup { profile, files: plan.settings.files.clone(), layout })
    }
}

impl Setup {
    /// Whether its profile can be read and claims a file.
    pub fn claims(&self, file: &str) -> bool {
        Profile::parse(&self.name, &self.profile)
            .is_ok_and(|profile| profile.pattern.is_none_or(|pattern| names::matches(&pattern, file)))
    }
}
