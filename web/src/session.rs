//! The page's latest run: its report and its outputs.

use crate::{
    convert::{Answer, from_js, to_js, today},
    host::{Browser, Link},
};
use serde::{Deserialize, Serialize};
use tallyline::{Download, Entry, OutputKind, Request, Run, Setup, report::Report};
use tsify::Tsify;
use wasm_bindgen::prelude::*;

/// A drop's files by path, and the settings that the page adds to it.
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
    downloads: Vec<Download>,
}

/// One call at a time: the script around it queues them.
#[wasm_bindgen]
pub struct Session {
    pub(crate) host: Browser,
    run: Option<Run>,
}

impl Session {
    pub(crate) fn parts(&mut self) -> Answer<(&Browser, &mut Run)> {
        Ok((&self.host, self.run.as_mut().ok_or_else(|| JsError::new("nothing has been checked"))?))
    }
}

#[wasm_bindgen]
impl Session {
    #[wasm_bindgen(constructor)]
    pub fn new(link: Link) -> Session {
        Session { host: Browser::new(link), run: None }
    }

    /// Checks a drop, and forgets the one before it.
    #[wasm_bindgen(unchecked_return_type = "Results")]
    pub async fn check(&mut self, #[wasm_bindgen(unchecked_param_type = "Dropped")] dropped: JsValue) -> Answer {
        let Dropped { names, blobs, anyway, edits, saved } = from_js(dropped)?;
        (self.host, self.run) = (self.host.fresh(), None);
        let files = names
            .into_iter()
            .zip(blobs.iter())
            .map(|(name, file)| Entry { name, blob: self.host.add(file.unchecked_into()) });
        let request = Request { files: files.collect(), today: today()?, anyway, edits, saved };
        self.run = Some(tallyline::check(&self.host, &request).await?);
        self.results()
    }

    /// The report as it stands, since making an output can fail a file that has changed.
    #[wasm_bindgen(unchecked_return_type = "Results")]
    pub fn results(&mut self) -> Answer {
        let (_, run) = self.parts()?;
        let report = run.report();
        let (files, findings, ignored) =
            (report.by_urgency().into_iter().cloned().collect(), report.findings.clone(), report.ignored.clone());
        to_js(&Results {
            report: Report { files, findings, ignored, summary: report.summary.clone(), ..*report },
            downloads: run.downloads(),
        })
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
