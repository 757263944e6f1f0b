//! The `[watch]` keys of the inbox's profiles, checked and with their defaults.

use super::{
    destination::{Destination, is_reserved, top},
    expect::Expected,
    folder::is_inside,
};
use crate::{
    findings::{
        Finding, Text,
        catalogue::{drop, watch as say},
        quoted,
    },
    plan::{
        Setup, names,
        profile::{Profile, WatchSettings},
    },
};
use chrono::TimeDelta;
use regex_lite::{Regex, RegexBuilder};
use std::ops::RangeInclusive;

pub const DELAY: TimeDelta = TimeDelta::seconds(2);
const MOVE: &str = "processed/${date:now:yyyyMMdd}/${file:name}";
const MOVE_FAILED: &str = "errors/${file:name}";

pub struct Settings {
    pub delay: TimeDelta,
    pub read_lock: bool,
    pub move_to: Destination,
    pub move_failed: Destination,
    pub max_per_poll: usize,
    include: Option<Filter>,
    exclude: Option<Filter>,
    pub flag_timeout: TimeDelta,
    pub expect: Vec<Expected>,
    /// The profiles in the inbox.
    pub profiles: Vec<Setup>,
    /// The only subfolders that are read: those of control files.
    pub control_folders: Vec<String>,
    /// Layouts and statements that a profile names in a subfolder.
    pub named_files: Vec<String>,
    /// The patterns of sources and targets whose names do not pair up.
    pub paired: Vec<String>,
    /// Files pair only if their names are the same up to the first dot.
    pub pairs_by_stem: bool,
}

/// A regular expression over the whole name, as integration servers take, or a file pattern, as `match` takes.
struct Filter(Option<Regex>, String);

impl Filter {
    fn parse(text: &str) -> Result<Filter, Text> {
        let regex = RegexBuilder::new(&format!("^(?:{text})$")).case_insensitive(true).build().ok();
        let is_pattern = text.starts_with(['*', '?']) && !text.contains(['(', '[', '|', '\\', ',', ';']);
        let usable = !text.trim().is_empty() && (regex.is_some() || is_pattern);
        usable.then(|| Filter(regex, text.to_owned())).ok_or_else(say::a_regex)
    }

    fn fits(&self, name: &str) -> bool {
        self.0.as_ref().is_some_and(|regex| regex.is_match(name)) || names::matches(&self.1, name)
    }
}

/// The `[watch]` tables, each with the name of its profile.
struct Tables<'p>(Vec<(&'p str, &'p WatchSettings)>);

impl Tables<'_> {
    /// A key that any of the profiles may state, as long as they agree.
    fn read<T>(
        &self,
        key: &str,
        stated: impl Fn(&WatchSettings) -> Option<String>,
        parse: impl Fn(&str) -> Result<T, Text>,
    ) -> Result<Option<T>, Finding> {
        let wrong =
            |file: &str, value: &str, wanted| drop::profile_value(file, format!("watch.{key}"), quoted(value), wanted);
        let mut values = self.0.iter().filter_map(|(file, table)| Some((*file, stated(table)?)));
        let Some((file, value)) = values.next() else { return Ok(None) };
        match values.find(|(_, other)| *other != value) {
            Some((second, other)) => Err(wrong(second, &other, say::one_value(file))),
            None => parse(&value).map(Some).map_err(|wanted| wrong(file, &value, wanted)),
        }
    }
}

fn span(text: &str, milliseconds: RangeInclusive<i64>) -> Option<TimeDelta> {
    let span = TimeDelta::from_std(humantime::parse_duration(&text.trim().to_lowercase()).ok()?).ok()?;
    milliseconds.contains(&span.num_milliseconds()).then_some(span)
}

impl Settings {
    /// `saved` profiles give the `[watch]` keys only if none in the inbox does.
    pub fn read(profiles: Vec<Setup>, saved: &[Setup]) -> Result<Settings, Finding> {
        let parse = |setup: &Setup| Ok((setup.name.clone(), Profile::parse(&setup.name, &setup.profile)?));
        let all = profiles.iter().chain(saved).map(parse).collect::<Result<Vec<_>, Finding>>()?;
        let own = &all[..profiles.len()];
        let stating = if own.iter().any(|(_, profile)| profile.watch.is_some()) { own } else { &all };
        let tables =
            Tables(stating.iter().filter_map(|(file, it)| Some((file.as_str(), it.watch.as_ref()?))).collect());
        // A bare number is milliseconds, as integration servers read it.
        let delay = |text: &str| {
            let unit = if text.bytes().all(|byte| byte.is_ascii_digit()) { "ms" } else { "" };
            span(&format!("{text}{unit}"), 100..=3_600_000).ok_or_else(say::a_delay)
        };
        let timeout = |text: &str| span(text, 1000..=30 * 86_400_000).ok_or_else(say::a_timeout);
        let lock = |text: &str| match text {
            "changed" | "none" => Ok(text == "changed"),
            _ => Err("changed, none".into()),
        };
        // Zero means no limit, there as here.
        let most = |text: &str| Ok(text.parse().ok().filter(|&most| most > 0).unwrap_or(usize::MAX));
        let destination = |key, stated: fn(&WatchSettings) -> Option<String>, usual: &str| {
            tables.read(key, stated, Destination::parse).map(|read| read.unwrap_or(Destination(usual.to_owned())))
        };
        let expect =
            tables.0.iter().flat_map(|(file, table)| table.expect.iter().flatten().map(|it| Expected::parse(file, it)));
        let mut settings = Settings {
            delay: tables.read("delay", |it| it.delay.clone(), delay)?.unwrap_or(DELAY),
            read_lock: tables.read("readLock", |it| it.read_lock.clone(), lock)?.unwrap_or(true),
            move_to: destination("move", |it| it.move_to.clone(), MOVE)?,
            move_failed: destination("moveFailed", |it| it.move_failed.clone(), MOVE_FAILED)?,
            max_per_poll: tables
                .read("maxMessagesPerPoll", |it| Some(it.max_per_poll?.to_string()), most)?
                .unwrap_or(20),
            include: tables.read("include", |it| it.include.clone(), Filter::parse)?,
            exclude: tables.read("exclude", |it| it.exclude.clone(), Filter::parse)?,
            flag_timeout: tables
                .read("flagTimeout", |it| it.flag_timeout.clone(), timeout)?
                .unwrap_or(TimeDelta::minutes(30)),
            expect: expect.collect::<Result<_, _>>()?,
            profiles,
            control_folders: Vec::new(),
            named_files: Vec::new(),
            paired: Vec::new(),
            pairs_by_stem: true,
        };
        all.iter().try_for_each(|(file, profile)| settings.add_paths(file, profile))?;
        Ok(settings)
    }

    fn add_paths(&mut self, file: &str, profile: &Profile) -> Result<(), Finding> {
        let inside = |key: &str, stated: &str| {
            let path = stated.replace('\\', "/").trim_start_matches("./").trim_end_matches('/').to_owned();
            let is_moved_to =
                [&self.move_to, &self.move_failed].iter().any(|it| it.top().eq_ignore_ascii_case(top(&path)));
            let usable = is_inside(&path) && !is_reserved(&path) && !is_moved_to;
            usable.then_some(path).ok_or_else(|| drop::profile_value(file, key, quoted(stated), say::a_path_inside()))
        };
        let folder = profile.control().folder.map(|folder| inside("control.folder", &folder)).transpose()?;
        let statements = profile.reformat.as_ref().and_then(|reformat| reformat.statements.as_ref());
        let named = [("layout", profile.layout.as_ref()), ("reformat.statements", statements)].into_iter();
        let named = named.filter_map(|(key, name)| Some(inside(key, name.filter(|name| name.contains(['/', '\\']))?)));
        let named = named.collect::<Result<Vec<_>, _>>()?;
        self.named_files.extend(named);
        self.control_folders.extend(folder);
        self.paired.extend(profile.reconcile.iter().flat_map(|it| it.source.iter().chain(&it.target)).cloned());
        let mut suffixes = [profile.flag().suffix, profile.control().suffix].into_iter().flatten();
        self.pairs_by_stem &=
            self.paired.is_empty() && suffixes.all(|it| it.starts_with(|c: char| c == '.' || c.is_alphanumeric()));
        Ok(())
    }

    pub fn includes(&self, name: &str) -> bool {
        self.include.as_ref().is_none_or(|filter| filter.fits(name))
    }

    pub fn excludes(&self, name: &str) -> bool {
        self.exclude.as_ref().is_some_and(|filter| filter.fits(name))
    }
}
