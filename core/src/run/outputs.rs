//! The paths of the result tree, and how each is made.

use super::{Checked, Run};
use crate::{
    export::{self, text::Style},
    fields::encoding::Encoding,
    host::{Blob, Error, Extent, Host, Result, Stage, Stop, Writer},
    layout::Layout,
    plan::names,
    reconcile::listing::recon_csv,
    report::{self, Verdict, data},
    table::Rows,
    verify::{Body, control::digest::Algorithm},
};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

data! {
    /// What `--outputs` chooses among. `report.json`, `pick.txt`, `layout.csv` and `csvcheck.txt` are always written.
    #[derive(Copy)]
    #[serde(rename_all = "lowercase")]
    pub enum OutputKind {
        /// `report.html`.
        Report,
        /// `parsed.txt`.
        Parsed,
        /// The whole file as UTF-8.
        Utf8,
        /// `recon.csv` and `differences.csv`.
        Recon,
        /// The original bytes, gzipped.
        Archive,
        /// Each table as CSV.
        Csv,
        /// Each table as JSON Lines.
        Jsonl,
        /// Each table as a workbook.
        Xlsx,
        /// Each table as Parquet.
        Parquet,
    }

    /// A path of the result tree that can be made.
    pub struct Download {
        /// Its path in the tree.
        pub path: String,
        /// The data file that it is of, if any.
        pub file: Option<String>,
        /// Absent if it is always written.
        pub kind: Option<OutputKind>,
        /// It is written unless other kinds are asked for.
        pub default: bool,
    }
}

impl OutputKind {
    /// The kinds that are written unless others are asked for.
    pub const DEFAULT: [OutputKind; 5] = [Self::Report, Self::Parsed, Self::Utf8, Self::Recon, Self::Archive];

    /// Reads a list such as `parsed,csv`, or `none`.
    pub fn parse_list(text: &str) -> std::result::Result<Vec<OutputKind>, String> {
        let names = text.split(',').map(str::trim).filter(|name| *name != "none");
        names
            .map(|name| {
                serde_json::from_value(name.into()).map_err(|error| error.to_string().replace("variant", "output kind"))
            })
            .collect()
    }
}

#[derive(Clone)]
pub(super) enum Maker {
    Report,
    Html,
    Pick,
    Layout,
    CsvCheck,
    Parsed,
    Utf8(Encoding),
    Recon,
    Differences,
    Archive,
    Table(usize, Style),
    Xlsx(usize),
    Parquet(usize),
    Product(Blob),
}

pub(super) struct Output {
    pub path: String,
    pub file: Option<usize>,
    pub kind: Option<OutputKind>,
    pub maker: Maker,
}

impl Run {
    /// Every path that can be made.
    pub fn downloads(&self) -> Vec<Download> {
        let download = |Output { path, file, kind, .. }| Download {
            path,
            file: file.map(|at: usize| self.report.files[at].name.clone()),
            kind,
            default: kind.is_none_or(|kind| OutputKind::DEFAULT.contains(&kind)),
        };
        (0..self.files.len()).flat_map(|at| self.outputs_of(at)).chain(self.outputs_of_drop()).map(download).collect()
    }

    /// Makes one path of the tree. If that shows its file to have changed, the file fails and the error says so.
    pub async fn make(&mut self, host: &dyn Host, path: &str) -> Result<Blob> {
        let mut outputs = (0..self.files.len()).flat_map(|at| self.outputs_of(at)).chain(self.outputs_of_drop());
        let output =
            outputs.find(|output| output.path == path).ok_or_else(|| Error::Unknown(format!("output {path}")))?;
        drop(outputs);
        self.produce(host, &output).await
    }

    pub(super) fn folder(&self, at: usize) -> String {
        format!("files/{}", names::contained(&self.report.files[at].name))
    }

    /// `report.html` comes first, because hashing the files can still fail one.
    pub(super) fn outputs_of_drop(&self) -> Vec<Output> {
        let layout = self.layout.as_ref().map(|_| ("layout.csv", None, Maker::Layout));
        let outputs = [
            ("report.html", Some(OutputKind::Report), Maker::Html),
            ("report.json", None, Maker::Report),
            ("pick.txt", None, Maker::Pick),
        ];
        outputs
            .into_iter()
            .chain(layout)
            .map(|(path, kind, maker)| Output { path: path.to_owned(), file: None, kind, maker })
            .collect()
    }

    pub(super) fn outputs_of(&self, at: usize) -> Vec<Output> {
        let (Checked { verified, content, differences, .. }, report, folder) =
            (&self.files[at], &self.report.files[at], self.folder(at));
        let mut outputs = Vec::new();
        let mut add = |path: String, kind, maker| outputs.push(Output { path, file: Some(at), kind, maker });
        if verified.csvcheck.is_some() {
            add(format!("{folder}/csvcheck.txt"), None, Maker::CsvCheck);
        }
        let Some(content) = content.as_ref().filter(|_| report.verdict.is_handed_on()) else { return outputs };
        let name = names::contained(names::without_gz(&report.name));
        if matches!(verified.body, Body::Fixed(..)) {
            add(format!("{folder}/parsed.txt"), Some(OutputKind::Parsed), Maker::Parsed);
        }
        if let Some(encoding) =
            verified.text.filter(|&encoding| encoding != Encoding::UTF_8 || content.converted.is_some())
        {
            let base = names::split_folder(&name).1;
            let (stem, extension) = base.split_at(names::stem(base).len());
            add(format!("{folder}/{stem}_utf8{extension}"), Some(OutputKind::Utf8), Maker::Utf8(encoding));
        }
        for (name, blob) in &self.files[at].products {
            add(format!("{folder}/{}", names::contained(name)), None, Maker::Product(*blob));
        }
        if differences.is_some() {
            add(format!("{folder}/recon.csv"), Some(OutputKind::Recon), Maker::Recon);
            add(format!("{folder}/differences.csv"), Some(OutputKind::Recon), Maker::Differences);
        }
        let date = names::date(&report.name).or(verified.header_date).unwrap_or(self.today);
        // `NAME.dat.gz` and `NAME.dat` may both be in the drop, and each has its archive.
        let twin = name != names::contained(&report.name) && self.index(names::without_gz(&report.name)).is_ok();
        add(
            format!("archive/{date}/{name}{}.gz", if twin { ".gz" } else { "" }),
            Some(OutputKind::Archive),
            Maker::Archive,
        );
        for (index, table) in verified.tables.iter().enumerate() {
            let reserved = ["recon", "differences"].contains(&table.name.to_lowercase().as_str());
            let path = format!(
                "{folder}/{}{}",
                names::contained(&table.name.replace('/', "_")),
                if reserved { "_table" } else { "" }
            );
            add(format!("{path}.csv"), Some(OutputKind::Csv), Maker::Table(index, table.csv()));
            add(format!("{path}.jsonl"), Some(OutputKind::Jsonl), Maker::Table(index, table.json_lines()));
            add(format!("{path}.xlsx"), Some(OutputKind::Xlsx), Maker::Xlsx(index));
            add(format!("{path}.parquet"), Some(OutputKind::Parquet), Maker::Parquet(index));
        }
        outputs
    }

    pub(super) async fn produce(&mut self, host: &dyn Host, output: &Output) -> Result<Blob> {
        let Some(at) = output.file else {
            let mut writer = Writer::new(host);
            writer.bytes = self.produce_text(host, &output.maker).await?;
            return writer.finish().await;
        };
        if let Some(&blob) = self.made.get(&output.path) {
            return Ok(blob);
        }
        let made = self.produce_of_file(host, at, &output.maker).await;
        match &made {
            Ok(blob) => _ = self.made.insert(output.path.clone(), *blob),
            Err(error) => self.fail(at, Stop::from(error.clone()).finding()?),
        }
        made
    }

    async fn produce_of_file(&self, host: &dyn Host, at: usize, maker: &Maker) -> Result<Blob> {
        let (Checked { verified, content, differences, .. }, report) = (&self.files[at], &self.report.files[at]);
        let lacking = || Error::Unknown(format!("such output of {}", report.name));
        let content = content.as_ref().ok_or_else(lacking)?;
        host.begin(
            Stage::Write,
            &report.name,
            differences
                .as_ref()
                .filter(|_| matches!(maker, Maker::Differences))
                .map_or(content.blob.size, |it| it.size()),
        );
        match (maker, &verified.body) {
            (Maker::CsvCheck, _) => host.store(verified.csvcheck.as_ref().ok_or_else(lacking)?.as_bytes()).await,
            (Maker::Recon, _) => host.store(&recon_csv(report.reconciliation.as_ref().ok_or_else(lacking)?)).await,
            (Maker::Differences, _) => differences.as_ref().ok_or_else(lacking)?.to_csv(host).await,
            (Maker::Parsed, Body::Fixed(shape, parts)) => {
                export::text::print(host, &Arc::new(Rows::of_data_records(shape)), parts, Style::Parsed).await
            }
            (Maker::Utf8(encoding), _) => export::utf8::convert(host, content.blob, &verified.extents, *encoding).await,
            (Maker::Archive, _) => {
                export::archive::gzip(host, content.original, self.original_extents(at), content.gzipped).await
            }
            (&Maker::Table(index, style), _) => {
                export::text::print(host, &verified.tables[index].rows, &verified.tables[index].parts, style).await
            }
            (&Maker::Xlsx(index), _) => export::typed::xlsx(host, &verified.tables[index]).await,
            (&Maker::Parquet(index), _) => export::typed::parquet(host, &verified.tables[index]).await,
            (&Maker::Product(blob), _) => Ok(blob),
            _ => Err(lacking()),
        }
    }

    fn original_extents(&self, at: usize) -> &[Extent] {
        let Checked { content, verified, .. } = &self.files[at];
        content.as_ref().and_then(|content| content.extents.as_ref()).unwrap_or(&verified.extents)
    }

    async fn produce_text(&mut self, host: &dyn Host, maker: &Maker) -> Result<Vec<u8>> {
        Ok(match maker {
            Maker::Pick => {
                let flagged = self.report.files.iter().filter(|file| !file.flags.is_empty());
                flagged.map(|file| crate::findings::printable(&file.name) + "\n").collect::<String>().into()
            }
            Maker::Layout => self.layout.as_ref().map(|layout| layout.to_csv()).unwrap_or_default(),
            Maker::Html => {
                let mut digests = Vec::new();
                for at in 0..self.files.len() {
                    digests.push(self.sha256(host, at).await?);
                }
                let mut layouts: Vec<&Layout> = Vec::new();
                for file in &self.files {
                    if let Body::Fixed(shape, _) = &file.verified.body
                        && !layouts.iter().any(|known| known.name == shape.layout.name)
                    {
                        layouts.push(&shape.layout);
                    }
                }
                report::html(&self.report, &digests, &layouts, self.today).into()
            }
            _ => self.report.to_json().into(),
        })
    }

    /// The SHA-256 of a file that was checked. If it has changed since, it fails and has none.
    pub(crate) async fn sha256(&mut self, host: &dyn Host, at: usize) -> Result<Option<String>> {
        let (report, blob) = (&self.report.files[at], self.files[at].plan.entry.blob);
        if report.verdict == Verdict::Waiting
            || report.findings.iter().any(|finding| finding.rule.starts_with("input-"))
        {
            return Ok(None);
        }
        host.begin(Stage::Checksum, &report.name, blob.size);
        let whole = [Extent::unverified(0..blob.size)];
        match Algorithm::Sha256
            .of(host, blob, if report.verdict.is_handed_on() { self.original_extents(at) } else { &whole })
            .await
        {
            Ok(digest) => Ok(Some(digest)),
            Err(error) => Stop::from(error).finding().map(|finding| self.fail(at, finding)).map(|()| None),
        }
    }
}
