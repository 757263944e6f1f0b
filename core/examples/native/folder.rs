//! Lists the input folder and writes the output folder.

use super::disk::Disk;
use std::{
    ffi::OsStr,
    fs,
    io::{self, ErrorKind},
    path::Path,
};
use tallyline::{Entry, Tree};

pub fn at(path: &Path) -> impl Fn(io::Error) -> io::Error {
    move |error| io::Error::new(error.kind(), format!("{}: {error}", path.display()))
}

/// A name as text. Two names that are not UTF-8 must not become one.
pub fn spelled(name: &OsStr) -> String {
    name.to_str().map_or_else(|| name.as_encoded_bytes().escape_ascii().to_string().replace("\\x", "%"), str::to_owned)
}

/// Makes the output folder, which must not be or hold the input: a run removes what earlier runs left there.
pub fn prepare(input: &Path, output: &Path) -> io::Result<()> {
    fs::read_dir(input).map_err(at(input))?;
    fs::create_dir_all(output).map_err(at(output))?;
    let (input, output) = (input.canonicalize()?, output.canonicalize()?);
    if input == output || input.starts_with(output.join("files")) {
        return Err(io::Error::other("OUT_DIR must be another folder than IN_DIR"));
    }
    Ok(())
}

/// Every file below `input`, except those in `output`.
pub fn list(disk: &Disk, input: &Path, output: &Path) -> io::Result<Vec<Entry>> {
    let (output, mut entries) = (output.canonicalize()?, Vec::new());
    let is_output = |entry: &walkdir::DirEntry| {
        entry.file_type().is_dir() && entry.path().canonicalize().is_ok_and(|path| path == output)
    };
    for entry in walkdir::WalkDir::new(input).follow_links(true).into_iter().filter_entry(|entry| !is_output(entry)) {
        let entry = entry?;
        if entry.file_type().is_file() {
            let parts = entry.path().strip_prefix(input).unwrap_or(entry.path()).iter();
            let parts: Vec<_> = parts.map(spelled).collect();
            entries.push(Entry { name: parts.join("/"), blob: disk.add(entry.path()).map_err(at(entry.path()))? });
        }
    }
    Ok(entries)
}

/// Removes what is stale, then gives each output its name only once it is whole.
pub fn write(disk: &Disk, output: &Path, tree: &Tree) -> io::Result<()> {
    for path in tree.stale.iter().map(|path| output.join(path)) {
        match if path.is_dir() { fs::remove_dir_all(&path) } else { fs::remove_file(&path) } {
            Err(error) if error.kind() != ErrorKind::NotFound => return Err(at(&path)(error)),
            _ => {}
        }
    }
    for (path, blob) in &tree.files {
        let path = output.join(path);
        let write = || {
            let folder = path.parent().unwrap_or(output);
            fs::create_dir_all(folder)?;
            if let Ok(linked) = tempfile::Builder::new().make_in(folder, |path| disk.link(*blob, path)) {
                return linked.persist(&path).map_err(|error| error.error);
            }
            let mut file = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
            disk.copy(*blob, file.as_file_mut())?;
            file.persist(&path).map(drop).map_err(|error| error.error)
        };
        write().map_err(at(&path))?;
    }
    Ok(())
}
