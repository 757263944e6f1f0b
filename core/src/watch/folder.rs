//! What a watcher needs from the program around it, and the files that it keeps for itself.

use super::{Time, limits};
use crate::{
    findings::catalogue::watch as say,
    host::{Attempt, Blob, Extent, Host, Result, Writer, async_trait, read_all},
    verify::control::digest::Algorithm,
};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use std::rc::Rc;

/// The version of the journal's format, and of the files in [`OWN`].
pub const VERSION: u32 = 1;
/// The folder of heartbeats and unfinished runs. A host may keep its temporary files there.
pub const OWN: &str = ".tallyline";
pub(super) const RESULTS: &str = "results";
pub(super) const ARCHIVE: &str = "archive";
pub(super) const JOURNAL: &str = "journal";

/// What one look at a name shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stamp {
    /// In bytes.
    pub size: u64,
    /// In milliseconds since 1970.
    pub modified: i64,
    /// It is not a file.
    pub is_folder: bool,
}

/// An inbox. Paths are relative to it, with `/` between folders. No method decides anything.
#[async_trait(?Send)]
pub trait Folder {
    /// The time now.
    fn now(&self) -> Time;

    /// The host that holds the blobs of `open` and `write`.
    fn host(&self) -> Rc<dyn Host>;

    /// Goes on with a fresh host, which frees every blob.
    fn forget(&self);

    /// The names directly in a folder, or in the inbox for `""`. A subfolder that is not there has none.
    async fn list(&self, folder: &str) -> Result<Vec<(String, Stamp)>>;

    /// What has this path now, if anything.
    async fn look(&self, path: &str) -> Result<Option<Stamp>>;

    /// The bytes of a file that had this stamp, unless it has gone.
    async fn open(&self, path: &str, stamp: Stamp) -> Result<Option<Blob>>;

    /// Makes or replaces a file, and its folders. Cut short, it leaves the old bytes, or an empty file for a new one.
    async fn write(&self, path: &str, blob: Blob) -> Result<()>;

    /// Moves a file, and fails if the name is taken. Where it cannot move it only copies, and the watcher checks the
    /// copy and removes the original. Cut short, it may leave a whole or an empty copy.
    async fn rename(&self, from: &str, to: &str) -> Result<()>;

    /// Removes a file or an empty folder, if it is there.
    async fn remove(&self, path: &str) -> Result<()>;
}

#[derive(Serialize, Deserialize)]
struct Stored<T> {
    version: u32,
    #[serde(flatten)]
    content: T,
}

impl dyn Folder + '_ {
    pub(super) async fn file(&self, path: &str) -> Result<Option<Blob>> {
        match self.look(path).await? {
            Some(stamp) if !stamp.is_folder => self.open(path, stamp).await,
            _ => Ok(None),
        }
    }

    pub(super) async fn sha256(&self, blob: Blob) -> Result<String> {
        Algorithm::Sha256.of(&*self.host(), blob, &[Extent::unverified(0..blob.size)]).await
    }

    /// The paths of the JSON files in a folder, in order. A browser's `.crswap` files are not among them.
    pub(super) async fn stored_in(&self, folder: &str) -> Result<Vec<String>> {
        let names = self.list(folder).await?.into_iter().filter(|(name, _)| name.ends_with(".json"));
        let mut paths: Vec<String> = names.map(|(name, _)| format!("{folder}/{name}")).collect();
        paths.sort();
        Ok(paths)
    }

    /// An empty file is one whose first write was cut short, so it counts as absent.
    pub(super) async fn load<T: DeserializeOwned>(&self, path: &str) -> Attempt<Option<T>> {
        let Some(blob) = self.file(path).await?.filter(|blob| blob.size > 0) else { return Ok(None) };
        if blob.size > limits::STORED_BYTES {
            return Err(say::damaged(path).into());
        }
        let bytes = read_all(&*self.host(), blob).await?;
        match serde_json::from_str(&encoding_rs::UTF_8.decode(&bytes).0) {
            Ok(Stored { version: VERSION, content }) => Ok(Some(content)),
            _ => Err(say::damaged(path).into()),
        }
    }

    pub(super) async fn save(&self, path: &str, content: &impl Serialize) -> Result<()> {
        let host = self.host();
        let mut writer = Writer::new(&*host);
        writer.bytes = serde_json::to_vec_pretty(&Stored { version: VERSION, content }).unwrap_or_default();
        writer.bytes.push(b'\n');
        self.write(path, writer.finish().await?).await
    }
}

/// Whether a path stays in the inbox on any system.
pub(super) fn is_inside(path: &str) -> bool {
    crate::plan::names::contained(path) == path
}
