//! An inbox on a disk. Whatever it writes or moves is on the disk before it says so.

use super::{
    disk::Disk,
    folder::{at, spelled},
};
use std::{
    cell::RefCell,
    fs::{self, File, Metadata},
    io::{self, ErrorKind},
    path::{Path, PathBuf},
    rc::Rc,
    time::UNIX_EPOCH,
};
use tallyline::{
    host::{Blob, Error, Host, Result, async_trait},
    watch::{Folder, OWN, Stamp, Time},
};

pub struct Inbox {
    root: PathBuf,
    /// Each machine has its own, since two may write their heartbeats at once.
    temporary: String,
    disk: RefCell<Rc<Disk>>,
}

fn stamp(metadata: Metadata) -> Stamp {
    let modified = metadata.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok()).unwrap_or_default();
    Stamp { size: metadata.len(), modified: modified.as_millis() as i64, is_folder: !metadata.is_file() }
}

fn if_there<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::InvalidFilename) => Ok(None),
        result => result.map(Some),
    }
}

fn look(path: &Path) -> io::Result<Option<Stamp>> {
    // A link that leads nowhere still takes its name.
    if_there(path.metadata().or_else(|_| path.symlink_metadata())).map(|metadata| metadata.map(stamp))
}

/// Makes a new name last. Not every system can open a folder, and there the file's own sync must do.
fn sync_folder_of(path: &Path) {
    _ = path.parent().map(|folder| File::open(folder).and_then(|folder| folder.sync_all()));
}

impl Inbox {
    pub fn new(root: &Path) -> io::Result<Inbox> {
        fs::read_dir(root).map_err(at(root))?;
        let temporary = format!(".{}.part", gethostname::gethostname().display());
        Ok(Inbox { root: root.to_owned(), temporary, disk: RefCell::new(Rc::new(Disk::new(&root.join(OWN)))) })
    }

    /// A file of the host's own, beside the watcher's.
    pub fn own(&self, name: &str) -> io::Result<PathBuf> {
        let path = self.place(&format!("{OWN}/{name}"))?;
        self.make_folders(&path).map(|()| path)
    }

    /// Where a path is. A linked folder is refused, since it could lead out of the inbox.
    fn place(&self, path: &str) -> io::Result<PathBuf> {
        let place = self.root.join(path);
        if path.match_indices('/').any(|(end, _)| self.root.join(&path[..end]).is_symlink()) {
            return Err(io::Error::other("a folder on this path is a link"));
        }
        // A name that is not UTF-8 was listed with escapes.
        if let Some((folder, name)) =
            place.parent().zip(place.file_name()).filter(|_| path.contains('%') && !place.exists())
        {
            let mut entries = fs::read_dir(folder).into_iter().flatten().flatten();
            return Ok(entries.find(|entry| *spelled(&entry.file_name()) == *name).map_or(place, |entry| entry.path()));
        }
        Ok(place)
    }

    /// The inbox itself is never made: if it has gone, its drive may have been unmounted.
    fn make_folders(&self, file: &Path) -> io::Result<()> {
        let Some(folder) = file.parent().filter(|folder| *folder != self.root && !folder.is_dir()) else {
            return Ok(());
        };
        self.make_folders(folder)?;
        fs::create_dir(folder).map(|()| sync_folder_of(folder))
    }

    /// Gives a file its name only once it is whole. What a crash leaves of it is out of sight, and used again.
    fn put(&self, to: &Path, fill: impl Fn(&mut File) -> io::Result<()>) -> io::Result<()> {
        let through = |temporary: PathBuf| {
            if_there(fs::remove_file(&temporary))?;
            let written =
                File::create_new(&temporary).and_then(|mut file| fill(&mut file).and_then(|()| file.sync_all()));
            written.and_then(|()| fs::rename(&temporary, to)).inspect_err(|_| _ = fs::remove_file(&temporary))
        };
        self.make_folders(to)?;
        match through(self.own(&self.temporary)?) {
            Err(error) if error.kind() == ErrorKind::CrossesDevices => through(to.with_file_name(&self.temporary))?,
            done => done?,
        }
        sync_folder_of(to);
        Ok(())
    }

    fn with<T>(&self, path: &str, act: impl FnOnce(PathBuf) -> io::Result<T>) -> Result<T> {
        self.place(path).and_then(act).map_err(|error| Error::Host(at(&self.root.join(path))(error).to_string()))
    }
}

#[async_trait(?Send)]
impl Folder for Inbox {
    fn now(&self) -> Time {
        let now = chrono::Local::now();
        Time::new(now.timestamp_millis(), now.offset().local_minus_utc())
    }

    fn host(&self) -> Rc<dyn Host> {
        self.disk.borrow().clone()
    }

    fn forget(&self) {
        self.disk.replace(Rc::new(Disk::new(&self.root.join(OWN))));
    }

    async fn list(&self, folder: &str) -> Result<Vec<(String, Stamp)>> {
        let path = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        self.with(&path, |place| {
            let entries = fs::read_dir(place);
            let mut listed = Vec::new();
            for entry in if folder.is_empty() { Some(entries?) } else { if_there(entries)? }.into_iter().flatten() {
                let entry = entry?;
                listed.extend(look(&entry.path())?.map(|stamp| (spelled(&entry.file_name()), stamp)));
            }
            Ok(listed)
        })
    }

    async fn look(&self, path: &str) -> Result<Option<Stamp>> {
        self.with(path, |place| look(&place))
    }

    async fn open(&self, path: &str, _: Stamp) -> Result<Option<Blob>> {
        self.with(path, |place| if_there(self.disk.borrow().add(&place)))
    }

    async fn write(&self, path: &str, blob: Blob) -> Result<()> {
        self.with(path, |place| self.put(&place, |file| self.disk.borrow().copy(blob, file)))
    }

    async fn rename(&self, from: &str, to: &str) -> Result<()> {
        let from = self.with(from, Ok)?;
        self.with(to, |to| {
            if look(&to)?.is_some() {
                return Err(ErrorKind::AlreadyExists.into());
            }
            self.make_folders(&to)?;
            match fs::rename(&from, &to) {
                Err(error) if error.kind() == ErrorKind::CrossesDevices => {
                    self.put(&to, |file| io::copy(&mut File::open(&from)?, file).map(drop))?;
                }
                moved => moved.map(|()| sync_folder_of(&to))?,
            }
            sync_folder_of(&from);
            Ok(())
        })
    }

    async fn remove(&self, path: &str) -> Result<()> {
        self.with(path, |place| {
            if_there(if place.is_dir() { fs::remove_dir(place) } else { fs::remove_file(place) }).map(drop)
        })
    }
}

#[cfg(test)]
mod tests {
    use crate::native::watch::watch;
    use std::{fs, path::Path};
    use tallyline::OutputKind;

    fn inbox(settings: &str) -> tempfile::TempDir {
        let inbox = tempfile::tempdir().unwrap();
        let profile = format!("flag.required = false\n[watch]\ndelay = '100ms'\n{settings}");
        fs::write(inbox.path().join("tallyline.toml"), profile).unwrap();
        inbox
    }

    fn pass(inbox: &Path) -> u8 {
        watch(inbox, &OutputKind::DEFAULT, true).unwrap()
    }

    #[test]
    fn a_pass_moves_each_file_once_and_overwrites_none() {
        let inbox = inbox("move = 'done'");
        for content in ["NAME,KG\nfig,1\n", "NAME,KG\nfig,2\n"] {
            fs::write(inbox.path().join("fruit.csv"), content).unwrap();
            assert_eq!([pass(inbox.path()), pass(inbox.path())], [0, 3]);
        }
        let kept = ["fruit.csv", "fruit(2).csv"].map(|name| fs::read(inbox.path().join("done").join(name)).unwrap());
        assert_eq!(kept, [b"NAME,KG\nfig,1\n", b"NAME,KG\nfig,2\n"]);
    }

    #[test]
    #[cfg(unix)]
    fn a_linked_folder_does_not_lead_out() {
        let (inbox, outside) = (inbox("move = 'done'"), tempfile::tempdir().unwrap());
        std::os::unix::fs::symlink(outside.path(), inbox.path().join("done")).unwrap();
        fs::write(inbox.path().join("fruit.csv"), "NAME,KG\nfig,1\n").unwrap();
        assert_eq!((pass(inbox.path()), fs::read_dir(outside.path()).unwrap().count()), (1, 0));
        assert!(inbox.path().join("fruit.csv").exists());
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn a_name_that_is_not_utf8_is_taken() {
        use std::{ffi::OsStr, os::unix::ffi::OsStrExt};
        let inbox = inbox("move = 'done'");
        fs::write(inbox.path().join(OsStr::from_bytes(b"\xB0\xA1.csv")), "NAME,KG\nfig,1\n").unwrap();
        assert_eq!(pass(inbox.path()), 0);
        assert!(inbox.path().join("done/%b0%a1.csv").exists());
    }
}
