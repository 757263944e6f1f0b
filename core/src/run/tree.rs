//! The whole result tree, for a host to write out or to zip.

use super::{
    Run,
    outputs::{Maker, Output, OutputKind},
};
use crate::{
    export::bundle,
    findings::catalogue::drop as say,
    frame::content::Content,
    host::{Blob, Error, Extent, Host, Result, read},
    verify::control::digest::Algorithm,
};

/// What a host must do to a folder so that it holds a run's result.
#[derive(Debug, Default)]
pub struct Tree {
    /// Files and folders that an earlier run may have written, and that no longer hold. They go first.
    pub stale: Vec<String>,
    /// Paths and their bytes. `report.json` is last, so a folder that has it is complete.
    pub files: Vec<(String, Blob)>,
}

impl Run {
    /// Makes the outputs of these kinds. `existing` gives the file that the folder already has at a path,
    /// so that an archive is never replaced with other bytes.
    pub async fn tree(
        &mut self,
        host: &dyn Host,
        kinds: &[OutputKind],
        existing: &dyn Fn(&str) -> Option<Blob>,
    ) -> Result<Tree> {
        let wanted = |output: &Output| output.kind.is_none_or(|kind| kinds.contains(&kind));
        let (mut tree, mut made) = (Tree::default(), Vec::new());
        for at in 0..self.files.len() {
            for output in self.outputs_of(at).into_iter().filter(wanted) {
                match self.produce(host, &output).await {
                    Ok(blob) if matches!(output.maker, Maker::Archive) => {
                        made.extend(
                            self.free_path(host, at, &output.path, blob, existing)
                                .await?
                                .map(|path| (output.path, Some(at), path, blob)),
                        );
                    }
                    Ok(blob) => made.push((output.path.clone(), Some(at), output.path, blob)),
                    // The file has failed, and the report says why.
                    Err(Error::Changed | Error::Unreadable(_)) => break,
                    Err(error) => return Err(error),
                }
            }
            tree.stale.push(self.folder(at));
        }
        for output in self.outputs_of_drop().into_iter().filter(wanted) {
            made.push((String::new(), None, output.path.clone(), self.produce(host, &output).await?));
        }
        made.retain(|(own, file, ..)| {
            file.is_none_or(|at| self.outputs_of(at).iter().any(|output| output.path == *own))
        });
        tree.files = made.into_iter().map(|(_, _, path, blob)| (path, blob)).collect();
        tree.files.sort_by_key(|(path, _)| path == "report.json");
        tree.stale.splice(..0, ["report.json", "report.html", "layout.csv"].map(str::to_owned));
        Ok(tree)
    }

    /// The tree as one zip.
    pub async fn zip(&mut self, host: &dyn Host, kinds: &[OutputKind]) -> Result<Blob> {
        let tree = self.tree(host, kinds, &|_| None).await?;
        host.begin(crate::host::Stage::Write, "", tree.files.iter().map(|(_, blob)| blob.size).sum());
        bundle::zip(host, &tree.files).await
    }

    /// Where an archive can go, or `None` if it is there already.
    async fn free_path(
        &mut self,
        host: &dyn Host,
        at: usize,
        wanted: &str,
        archive: Blob,
        existing: &dyn Fn(&str) -> Option<Blob>,
    ) -> Result<Option<String>> {
        let (mut path, mut copy, mut there) = (wanted.to_owned(), 1, false);
        while let Some(taken) = existing(&path) {
            there = holds_the_same(host, taken, archive).await?;
            if there {
                break;
            }
            copy += 1;
            path = format!("{}.{copy}.gz", wanted.trim_end_matches(".gz"));
        }
        let renamed = say::archive_renamed(wanted, &path);
        if copy > 1 && !self.report.files[at].findings.contains(&renamed) {
            self.report.files[at].findings.push(renamed);
            self.report.conclude();
        }
        Ok(Some(path).filter(|_| !there))
    }
}

/// Whether two archives unpack to the same bytes. Another host or release may have packed them differently.
async fn holds_the_same(host: &dyn Host, one: Blob, other: Blob) -> Result<bool> {
    let digest = async |blob: Blob| Algorithm::Sha256.of(host, blob, &[Extent::unverified(0..blob.size)]).await;
    // A gzip stream ends with its content's checksum and length.
    let end = async |blob: Blob| read(host, blob, blob.size.saturating_sub(8)..blob.size).await;
    if end(one).await? != end(other).await? {
        return Ok(false);
    } else if one.size == other.size && digest(one).await? == digest(other).await? {
        return Ok(true);
    }
    let unpacked = async |blob: Blob| match Content::open(host, "archive.gz", blob).await {
        Ok(content) => {
            let digest = digest(content.unpacked).await;
            host.discard(content.unpacked);
            digest.map(Some)
        }
        Err(stop) => stop.finding().map(|_| None),
    };
    Ok(unpacked(one).await?.zip(unpacked(other).await?).is_some_and(|(one, other)| one == other))
}
