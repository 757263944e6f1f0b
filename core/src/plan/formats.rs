//! Decides how each file is read: by its extension, by the user's layout, or by a built-in format that its content shows.

use super::{
    Entry, Listing, Planned, Settings, names,
    profile::{ByteOrder, Overlaps, Profile},
    profiles::{Profiles, read_small},
};
use crate::{
    findings::{
        Finding,
        catalogue::{drop, layout as say},
        list,
    },
    frame::{content::Content, dialect},
    host::{Attempt, Host, Result, Stop},
    layout::{self, Layout, build::Options, builtin::FORMATS, picture::Machine},
    reformat::Statements,
    verify::{self, documents::Document},
};
use std::{collections::HashMap, sync::Arc};

#[derive(Clone)]
pub enum Format {
    /// With the profile, to which the layout has added its own settings.
    Fixed(Arc<Layout>, Arc<Profile>),
    Delimited,
    Workbook,
    Document(Document),
    X12,
    /// Only the profile's statements read it.
    Reformatted(Arc<Statements>),
    /// Records for which there is no layout, or none that can be used.
    Unknown,
}

impl Format {
    /// Whether it can be the target of a file of the same name.
    pub fn is_table(&self) -> bool {
        matches!(self, Format::Delimited | Format::Workbook)
    }

    /// Whether a file is read with the user's own layout, and so needs a flag.
    pub fn needs_flag(&self) -> bool {
        matches!(self, Format::Unknown) || matches!(self, Format::Fixed(layout, _) if !layout.builtin)
    }
}

const COPYBOOKS: [&str; 3] = ["cpy", "cob", "cbl"];

/// Documents, pictures, programs, other flags and the files that systems leave in folders are never data.
pub fn may_be_data(path: &str) -> bool {
    let others = "md markdown pdf doc docx hwp ppt pptx xls rtf png jpg jpeg gif svg html htm log zip 7z rar tar toml yaml yml ini \
        sort jcl sql sh bat py js exe tmp part filepart crdownload crswap bak done fin rdy trg flg";
    let name = names::split_folder(path).1.to_lowercase();
    let about = ["readme", "license"].iter().any(|start| name.starts_with(start));
    let system = name.starts_with("~$")
        || name == "thumbs.db"
        || (about && ["", "txt"].contains(&names::extension(path).as_str()));
    let hidden =
        path.split('/').any(|part| (part.starts_with('.') && part != "." && part != "..") || part == "__MACOSX");
    !system && !hidden && !others.split(' ').any(|other| other == names::extension(path))
}

/// Where a layout's text is.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Source {
    Builtin(usize),
    Dropped(usize),
    /// Among the files of the profile.
    Carried(usize),
}

/// The layouts of a drop, each read once for each profile that uses it.
pub struct Shelf {
    dropped: Vec<usize>,
    built: HashMap<(Source, Option<String>), Format>,
    statements: HashMap<Option<String>, Option<Arc<Statements>>>,
    pub findings: Vec<Finding>,
}

impl Shelf {
    pub fn new(listing: &mut Listing, profiles: &Profiles) -> Shelf {
        let is_layout = |path: &str| {
            let (stem, extension) = (names::split_folder(names::stem(path)).1, names::extension(path));
            let table =
                stem.eq_ignore_ascii_case("layout") && ["md", "csv", "tsv", "xlsx"].contains(&extension.as_str());
            (table || COPYBOOKS.contains(&extension.as_str())) && !stem.starts_with("._")
        };
        let dropped: Vec<usize> =
            (0..listing.entries.len()).filter(|&at| is_layout(&listing.entries[at].name)).collect();
        let named = profiles.all().flat_map(|settings| {
            let statements = settings.profile.reformat.as_ref().and_then(|reformat| reformat.statements.as_ref());
            settings.profile.layout.iter().chain(statements).filter_map(|name| listing.named_by(settings, name))
        });
        for at in named.chain(dropped.iter().copied()).collect::<Vec<_>>() {
            listing.used[at] = true;
        }
        Shelf { dropped, built: HashMap::new(), statements: HashMap::new(), findings: Vec::new() }
    }

    /// How to read a file, or `None` if nothing reads it.
    pub async fn format(
        &mut self,
        host: &dyn Host,
        listing: &Listing,
        entry: &Entry,
        settings: &Settings,
        has_companion: bool,
    ) -> Result<Option<Format>> {
        let (extension, profile) = (names::extension(&entry.name), &settings.profile);
        match extension.as_str() {
            "csv" | "tsv" | "psv" | "tab" => return Ok(Some(Format::Delimited)),
            "xlsx" | "xlsm" => return Ok(Some(Format::Workbook)),
            "json" => return Ok(Some(Format::Document(Document::Json))),
            "jsonl" | "ndjson" => return Ok(Some(Format::Document(Document::JsonLines))),
            "xml" => return Ok(Some(Format::Document(Document::Xml))),
            _ => {}
        }
        if let Some(format) = self.users_layout(host, listing, &entry.name, settings).await? {
            return Ok(Some(format));
        }
        // A file that cannot be read is reported when it is checked.
        let head = Content::peek(host, entry).await.map_err(|error| Stop::from(error).finding());
        let Ok(head) = head else { return Ok(Some(Format::Unknown)) };
        if profile.reformat.is_some() {
            return Ok(Some(
                self.statements(host, listing, settings).await?.map_or(Format::Unknown, Format::Reformatted),
            ));
        } else if crate::x12::is_x12(&head) {
            return Ok(Some(Format::X12));
        }
        let mut best: Option<(usize, Format)> = None;
        for at in 0..FORMATS.len() {
            let format = self.build(host, listing, Source::Builtin(at), settings).await?;
            let Format::Fixed(layout, merged) = &format else { continue };
            let by_name = merged
                .pattern
                .iter()
                .flat_map(|patterns| patterns.split(' '))
                .any(|pattern| names::matches(pattern, &entry.name));
            let score = 2 * verify::fixed::resemblance(&head, layout, merged) + usize::from(by_name);
            best = best.filter(|(most, _)| *most >= score).or((score > 0).then_some((score, format)));
        }
        let delimited = || profile.csv().delimiter.is_some() || dialect::looks_delimited(head.window());
        Ok(match best {
            Some((_, format)) => Some(format),
            None if (has_companion || ["txt", "dat"].contains(&extension.as_str())) && delimited() => {
                Some(Format::Delimited)
            }
            None => (has_companion || extension == "dat").then_some(Format::Unknown),
        })
    }

    /// The layout that the profile names, or else the nearest one in the file's folder or above it.
    pub async fn users_layout(
        &mut self,
        host: &dyn Host,
        listing: &Listing,
        file: &str,
        settings: &Settings,
    ) -> Result<Option<Format>> {
        let folder = |at: &usize| names::split_folder(&listing.entries[*at].name).0;
        let nearest =
            self.dropped.iter().map(folder).filter(|folder| file.starts_with(folder)).max_by_key(|folder| folder.len());
        let mut near: Vec<usize> = self.dropped.iter().copied().filter(|at| Some(folder(at)) == nearest).collect();
        let namesakes: Vec<usize> = near
            .iter()
            .copied()
            .filter(|&at| names::stem(&listing.entries[at].name).eq_ignore_ascii_case(names::stem(file)))
            .collect();
        near = if namesakes.is_empty() { near } else { namesakes };
        // A layout in the drop wins over a saved profile's.
        let is_saved = settings.name.as_ref().is_some_and(|name| listing.find(name).is_none()) && !settings.is_edit;
        if let Some(name) = settings.profile.layout.as_ref().filter(|_| !is_saved || near.is_empty()) {
            let builtin =
                || FORMATS.iter().position(|(known, _)| known.eq_ignore_ascii_case(name)).map(Source::Builtin);
            let carried = settings.files.iter().position(|(known, _)| known == name).map(Source::Carried);
            return Ok(Some(
                match carried.or_else(|| listing.named_by(settings, name).map(Source::Dropped)).or_else(builtin) {
                    Some(source) => self.build(host, listing, source, settings).await?,
                    None => self.refuse(drop::profile_needs_file(
                        settings.name.as_deref().unwrap_or_default(),
                        "layout",
                        name,
                    )),
                },
            ));
        }
        near.sort_by_key(|&at| names::extension(&listing.entries[at].name) != "md");
        let mut formats = Vec::new();
        for &at in &near {
            formats.push(self.build(host, listing, Source::Dropped(at), settings).await?);
        }
        // The `layout.csv` that a run gave may come back beside the layout that it was made from.
        let listed = |format: &Format| {
            if let Format::Fixed(layout, _) = format { Some((layout.to_csv(), layout.kinds.len())) } else { None }
        };
        let repeats_first = |format: &Format| {
            listed(format).zip(listed(&formats[0])).is_some_and(|(own, first)| own.0 == first.0 && own.1 == 1)
        };
        Ok(match formats.iter().skip(1).all(repeats_first) {
            true => formats.into_iter().next(),
            false => {
                Some(self.refuse(say::layout_ambiguous(list(near.iter().map(|&at| &listing.entries[at].name)), file)))
            }
        })
    }

    /// The DFSORT statements that the profile names, if they are there.
    pub async fn statements(
        &mut self,
        host: &dyn Host,
        listing: &Listing,
        settings: &Settings,
    ) -> Result<Option<Arc<Statements>>> {
        let Some(reformat) = &settings.profile.reformat else { return Ok(None) };
        if let Some(known) = self.statements.get(&settings.name) {
            return Ok(known.clone());
        }
        let name = reformat.statements.as_deref().unwrap_or_default();
        let bytes = match (settings.files.iter().find(|(known, _)| known == name), listing.named_by(settings, name)) {
            (Some((_, text)), _) => Ok(text.clone().into()),
            (_, Some(at)) => read_small(host, &listing.entries[at]).await,
            _ => Err(drop::profile_needs_file(
                settings.name.as_deref().unwrap_or_default(),
                "statements",
                format!("{name:?}"),
            )
            .into()),
        };
        let text = bytes.and_then(|bytes| Ok(layout::read::text(&bytes).map_err(|finding| finding.within(name))?));
        let statements = match text.map(|text| Statements { text }) {
            Ok(statements) => {
                self.note(statements.fault(&settings.profile).map(|fault| fault.within(name)).into_iter().collect());
                Some(Arc::new(statements))
            }
            Err(stop) => {
                self.note(vec![stop.finding()?]);
                None
            }
        };
        self.statements.insert(settings.name.clone(), statements.clone());
        Ok(statements)
    }

    /// The layout that a table is to be written by, if its profile has `[write]`.
    pub async fn write_as(
        &mut self,
        host: &dyn Host,
        listing: &Listing,
        file: &str,
        settings: &Settings,
    ) -> Result<Option<(Arc<Layout>, Arc<Profile>)>> {
        if settings.profile.write.is_none() {
            return Ok(None);
        }
        let format = self
            .users_layout(host, listing, file, settings)
            .await?
            .unwrap_or_else(|| self.refuse(say::layout_missing(file)));
        Ok(if let Format::Fixed(layout, profile) = format { Some((layout, profile)) } else { None })
    }

    /// The layout for `layout.csv`. One that no file uses is still read, so that its faults show.
    pub async fn first_layout(
        &mut self,
        host: &dyn Host,
        listing: &Listing,
        profiles: &Profiles,
        files: &[Planned],
    ) -> Result<Option<Arc<Layout>>> {
        let mut format =
            files.iter().map(|file| file.format.clone()).find(|format| matches!(format, Format::Fixed(..)));
        if let Some(&at) = self.dropped.first().filter(|_| self.built.is_empty()) {
            let settings = profiles.of(&listing.entries[at].name).unwrap_or_else(|(first, _)| first);
            format = Some(self.build(host, listing, Source::Dropped(at), &settings).await?);
        }
        Ok(if let Some(Format::Fixed(layout, _)) = format { Some(layout) } else { None })
    }

    fn refuse(&mut self, finding: Finding) -> Format {
        self.note(vec![finding]);
        Format::Unknown
    }

    fn note(&mut self, findings: Vec<Finding>) {
        for finding in findings {
            if !self.findings.iter().any(|known| known.message == finding.message)
                && self.findings.len() < crate::limits::PLACES
            {
                self.findings.push(finding);
            }
        }
    }

    async fn build(
        &mut self,
        host: &dyn Host,
        listing: &Listing,
        source: Source,
        settings: &Settings,
    ) -> Result<Format> {
        let key = (source.clone(), settings.name.clone());
        if let Some(format) = self.built.get(&key) {
            return Ok(format.clone());
        }
        let (name, bytes): (String, Attempt<Vec<u8>>) = match source {
            Source::Builtin(at) => (format!("{}.md", FORMATS[at].0), Ok(FORMATS[at].1.into())),
            Source::Carried(at) => (settings.files[at].0.clone(), Ok(settings.files[at].1.clone().into())),
            Source::Dropped(at) => (listing.entries[at].name.clone(), read_small(host, &listing.entries[at]).await),
        };
        let (format, findings) = match bytes.map(|bytes| load(&name, &bytes, &settings.profile)) {
            Ok(Ok((mut layout, profile))) => {
                layout.builtin = matches!(source, Source::Builtin(_));
                let findings = std::mem::take(&mut layout.findings);
                (Format::Fixed(Arc::new(layout), Arc::new(profile)), findings)
            }
            Ok(Err(findings)) => (Format::Unknown, findings),
            Err(stop) => (Format::Unknown, vec![stop.finding()?]),
        };
        self.note(findings.into_iter().map(|finding| finding.within(&name)).collect());
        self.built.insert(key, format.clone());
        Ok(format)
    }
}

/// Reads and builds a layout, and adds its own settings to the profile's.
pub fn load(name: &str, bytes: &[u8], profile: &Profile) -> std::result::Result<(Layout, Profile), Vec<Finding>> {
    let (copybook, is_copybook) = (profile.copybook(), COPYBOOKS.contains(&names::extension(name).as_str()));
    let read = || match is_copybook {
        true => layout::copybook::read(&layout::read::text(bytes)?, &copybook),
        false => Ok((layout::read::table(name, bytes)?, None)),
    };
    let (draft, note) = read().map_err(|finding| vec![finding])?;
    let own = Profile::parse(name, &draft.settings).map_err(|finding| vec![finding])?;
    let machine = Machine {
        float: copybook.float.unwrap_or_default(),
        little_endian: copybook.comp5 == Some(ByteOrder::Little),
        ..Machine::default()
    };
    let allow_overlaps = profile.overlaps.or(own.overlaps) == Some(Overlaps::Allow);
    let mut layout = layout::build::build(name, draft, Options { allow_overlaps, copybook: is_copybook, machine })?;
    layout.findings.extend(note);
    let (encoding, widths, framing) =
        (profile.encoding.clone().or(own.encoding), profile.widths.or(own.widths), profile.framing.or(own.framing));
    Ok((layout, Profile { pattern: own.pattern, encoding, widths, framing, ..profile.clone() }))
}
