//! The page's latest run: its report and its outputs.

use crate::{
    convert::{Answer, from_js, to_js, today},
    host::{Browser, Link},
};
use serde::{Deserialize, Serialize};
use tallyline::{Download, Entry, OutputKind, Request, Run, Setup, Text, report::Report};
use tsify::Tsify;
use wasm_bindgen::prelude::*;

/// A drop's files by path, after any that were handed over ahead, and the settings that the page adds to it.
#[derive(Deserialize, Tsify)]
pub struct Dropped {
    names: Vec<String>,
    #[serde(with = "serde_wasm_bindgen::preserve")]
    #[tsify(type = "Blob[]")]
    blobs: js_sys::Array,
    anyway: Vec<String>,
    edits: Vec<Setup>,
    saved: Vec<Setup>,
}

#[derive(Serialize, Tsify)]
pub struct Results {
    /// Its files are in order of urgency.
    report: Report,
    /// The default ones. A file's tables are asked for when it is shown.
    downloads: Vec<Download>,
}

/// One call at a time: the script around it queues them.
#[wasm_bindgen]
pub struct Session {
    pub(crate) host: Browser,
    run: Option<Run>,
    /// The files of the run.
    pub(crate) files: Vec<Entry>,
    /// The files of the next run, as far as they have come, and their host.
    next: (Browser, Vec<Entry>),
    /// The outcome that the page was last told of.
    told: Text,
}

impl Session {
    pub(crate) fn parts(&mut self) -> Answer<(&Browser, &mut Run)> {
        Ok((&self.host, self.run.as_mut().ok_or_else(|| JsError::new("nothing has been checked"))?))
    }

    fn current(&mut self) -> Answer<Results> {
        let (_, run) = self.parts()?;
        let report = run.report();
        let (files, findings, ignored) =
            (report.by_urgency().into_iter().cloned().collect(), report.findings.clone(), report.ignored.clone());
        Ok(Results {
            report: Report { files, findings, ignored, summary: report.summary.clone(), ..*report },
            downloads: run.downloads().into_iter().filter(|download| download.default).collect(),
        })
    }

    /// Text crosses to the page several times faster than thousands of objects do.
    fn tell(&mut self) -> Answer<String> {
        let results = self.current()?;
        self.told = results.report.summary.clone();
        Ok(serde_json::to_string(&results)?)
    }
}

#[wasm_bindgen]
impl Session {
    #[wasm_bindgen(constructor)]
    pub fn new(link: Link) -> Session {
        let host = Browser::new(link);
        Session { next: (host.fresh(), Vec::new()), host, run: None, files: Vec::new(), told: Text::default() }
    }

    /// Takes some of the next drop's files ahead of `check`. `first` forgets any that came before.
    pub fn hand(&mut self, names: Vec<String>, blobs: Vec<web_sys::Blob>, first: bool) {
        if first {
            self.next = (self.host.fresh(), Vec::new());
        }
        let (host, files) = &mut self.next;
        files.extend(names.into_iter().zip(blobs).map(|(name, blob)| Entry { name, blob: host.add(blob) }));
    }

    /// Checks a drop, and forgets the one before it. It gives the `Results` as JSON.
    pub async fn check(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "Dropped")] dropped: JsValue,
    ) -> Answer<String> {
        let Dropped { names, blobs, anyway, edits, saved } = from_js(dropped)?;
        self.hand(names, blobs.iter().map(JsCast::unchecked_into).collect(), false);
        let empty = (self.host.fresh(), Vec::new());
        ((self.host, self.files), self.run) = (std::mem::replace(&mut self.next, empty), None);
        let request = Request { files: self.files.clone(), today: today()?, anyway, edits, saved };
        let run = tallyline::check(&self.host, &request).await?;
        self.run = Some(run);
        self.tell()
    }

    /// The report as it stands, since making an output can fail a file that has changed.
    #[wasm_bindgen(unchecked_return_type = "Results")]
    pub fn results(&mut self) -> Answer {
        to_js(&self.current()?)
    }

    /// The `Results` as JSON, if a verdict has changed since they were last given.
    pub fn revised(&mut self) -> Answer<Option<String>> {
        let changed = self.run.as_ref().is_some_and(|run| run.report().summary != self.told);
        changed.then(|| self.tell()).transpose()
    }

    /// A file's outputs that are written only when asked for.
    #[wasm_bindgen(unchecked_return_type = "Download[]")]
    pub fn tables(&mut self, file: &str) -> Answer {
        let mut downloads = self.parts()?.1.downloads();
        downloads.retain(|download| !download.default && download.file.as_deref() == Some(file));
        to_js(&downloads)
    }

    /// Makes one path of the tree, or with `all` the default tree as a zip.
    pub async fn make(&mut self, path: String) -> Answer<web_sys::Blob> {
        let (host, run) = self.parts()?;
        let blob =
            if path == "all" { run.zip(host, &OutputKind::DEFAULT).await? } else { run.make(host, &path).await? };
        Ok(host.get(blob)?)
    }

    /// The result as plain text.
    pub fn text(&mut self) -> Answer<String> {
        Ok(self.parts()?.1.report().lines().join("\n"))
    }

    #[wasm_bindgen(unchecked_return_type = "Rule[]")]
    pub fn rules(&self) -> Answer {
        to_js(&tallyline::rules().collect::<Vec<_>>())
    }
}
