//! A watched folder. The page gives it an engine of its own, so that a drop never interrupts it.

use crate::{
    convert::{Answer, from_js, to_js},
    host::Browser,
    session::Session,
};
use serde::de::DeserializeOwned;
use std::{cell::RefCell, rc::Rc};
use tallyline::{
    OutputKind,
    host::{self, Blob, Error, Host, async_trait},
    watch::{self, Folder, Stamp, Time, Watcher},
};
use wasm_bindgen::prelude::*;

// The page's worker defines `filesOf`. It is no import, so that the npm package needs nothing of the page.
#[wasm_bindgen]
extern "C" {
    type Files;
    #[wasm_bindgen(js_name = filesOf)]
    fn files_of(source: &Source) -> Files;
    #[wasm_bindgen(method, catch)]
    async fn list(this: &Files, folder: &str) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch)]
    async fn look(this: &Files, path: &str) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch)]
    async fn open(this: &Files, path: &str, size: f64, modified: f64) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch)]
    async fn write(this: &Files, path: &str, blob: web_sys::Blob) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch)]
    async fn rename(this: &Files, from: &str, to: &str) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch)]
    async fn remove(this: &Files, path: &str) -> Result<JsValue, JsValue>;
}

#[wasm_bindgen]
extern "C" {
    /// A picked folder, or the files of one that can only be read.
    #[wasm_bindgen(typescript_type = "FileSystemDirectoryHandle | Map<string, File>")]
    pub type Source;
}

type Thrown = Result<JsValue, JsValue>;

struct Inbox {
    files: Files,
    host: RefCell<Rc<Browser>>,
}

fn caught(path: &str, answer: Thrown) -> host::Result<JsValue> {
    let words = |error: JsValue| String::from(error.unchecked_into::<js_sys::Object>().to_string());
    answer.map_err(|error| Error::Host(format!("{}: {}", if path.is_empty() { "." } else { path }, words(error))))
}

fn parsed<T: DeserializeOwned>(path: &str, answer: Thrown) -> host::Result<T> {
    serde_wasm_bindgen::from_value(caught(path, answer)?).map_err(|error| Error::Host(error.to_string()))
}

#[async_trait(?Send)]
impl Folder for Inbox {
    fn now(&self) -> Time {
        let now = js_sys::Date::new_0();
        Time::new(now.get_time() as i64, (now.get_timezone_offset() * -60.0) as i32)
    }

    fn host(&self) -> Rc<dyn Host> {
        self.host.borrow().clone()
    }

    fn forget(&self) {
        self.host.replace_with(|host| Rc::new(host.fresh()));
    }

    async fn list(&self, folder: &str) -> host::Result<Vec<(String, Stamp)>> {
        parsed(folder, self.files.list(folder).await)
    }

    async fn look(&self, path: &str) -> host::Result<Option<Stamp>> {
        parsed(path, self.files.look(path).await)
    }

    async fn open(&self, path: &str, stamp: Stamp) -> host::Result<Option<Blob>> {
        let file = caught(path, self.files.open(path, stamp.size as f64, stamp.modified as f64).await)?;
        Ok(file.dyn_into().ok().map(|file| self.host.borrow().keep(file)))
    }

    async fn write(&self, path: &str, blob: Blob) -> host::Result<()> {
        let blob = self.host.borrow().get(blob)?;
        caught(path, self.files.write(path, blob).await).map(drop)
    }

    async fn rename(&self, from: &str, to: &str) -> host::Result<()> {
        caught(to, self.files.rename(from, to).await).map(drop)
    }

    async fn remove(&self, path: &str) -> host::Result<()> {
        caught(path, self.files.remove(path).await).map(drop)
    }
}

thread_local! {
    /// Taken out for the length of a call, as calls come one at a time.
    static WATCHING: RefCell<Option<(Watcher, Inbox)>> = const { RefCell::new(None) };
}

fn watching() -> Answer<(Watcher, Inbox)> {
    WATCHING.take().ok_or_else(|| JsError::new("no folder is being watched"))
}

impl Session {
    fn inbox(&self, source: &Source) -> Inbox {
        Inbox { files: files_of(source), host: RefCell::new(Rc::new(self.host.fresh())) }
    }
}

#[wasm_bindgen]
impl Session {
    /// Makes the folder's watcher, and says what it would do. Nothing changes until the first poll.
    #[wasm_bindgen(js_name = watchFolder, unchecked_return_type = "WatchPreview")]
    pub async fn watch_folder(
        &self,
        source: Source,
        name: String,
        #[wasm_bindgen(unchecked_param_type = "Setup[]")] saved: JsValue,
    ) -> Answer {
        let (watcher, inbox) = (Watcher::new(&name, &OutputKind::DEFAULT, from_js(saved)?), self.inbox(&source));
        let preview = watcher.preview(&inbox).await;
        WATCHING.set(Some((watcher, inbox)));
        to_js(&preview)
    }

    /// `seen` has the keys of the alarms that have been acknowledged since the last poll.
    #[wasm_bindgen(unchecked_return_type = "WatchStatus")]
    pub async fn poll(&self, seen: Vec<String>) -> Answer {
        let (mut watcher, inbox) = watching()?;
        watcher.acknowledge(&seen);
        let status = watcher.poll(&inbox).await;
        WATCHING.set(Some((watcher, inbox)));
        to_js(&status)
    }

    #[wasm_bindgen(js_name = stopWatching)]
    pub async fn stop_watching(&self, seen: Vec<String>) -> Answer<()> {
        let (mut watcher, inbox) = watching()?;
        watcher.acknowledge(&seen);
        Ok(watcher.stop(&inbox).await?)
    }

    /// The journal's days, and one of them: the latest, unless `day` names another.
    #[wasm_bindgen(unchecked_return_type = "[string[], JournalDay]")]
    pub async fn journal(&self, source: Source, day: Option<String>) -> Answer {
        let inbox = self.inbox(&source);
        let days = watch::journal_days(&inbox).await?;
        let shown = match day.as_ref().or(days.first()) {
            Some(day) => watch::journal_day(&inbox, day).await?,
            None => Default::default(),
        };
        to_js(&(days, shown))
    }
}
