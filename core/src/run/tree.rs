//! The whole result tree, for a host to write out or to zip.

use super::{
    Run,
    outputs::{Maker, Output, OutputKind},
};
use crate::{
    export::bundle,
    findings::catalogue::drop as say,
    host::{Blob, Error, Extent, Host, Result},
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
        let digest = async |blob: Blob| Algorithm::Sha256.of(host, blob, &[Extent::unverified(0..blob.size)]).await;
        let (mut path, mut copy, mut there) = (wanted.to_owned(), 1, false);
        while let Some(taken) = existing(&path) {
            there = taken.size == archive.size && digest(taken).await? == digest(archive).await?;
            if there {
                break;
            }
            copy += 1;
            path = format!("{}.{copy}.gz", wanted.trim_end_matches(".gz"));
        }
        if copy > 1 {
            self.report.files[at].findings.push(say::archive_renamed(wanted, &path));
            self.report.conclude();
        }
        Ok(Some(path).filter(|_| !there))
    }
}
