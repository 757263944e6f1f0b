//! Writing interface files.
use crate::{
    host::{Host, Result},
    report::FileReport,
    run::Checked,
};

/// Writes each table that has `plan.write_as` and is handed on, into its `products`.
pub(crate) async fn apply(_host: &dyn Host, _files: &mut [Checked], _reports: &mut [FileReport]) -> Result<()> {
    Ok(())
}

/// Does a job of this module, if `name` is one.
pub(crate) async fn work(host: &dyn Host, name: &str, job: &[u8]) -> Option<Result<Vec<u8>>> {
    _ = (host, name, job);
    crate::host::dispatch!(host, name, job,)
}
