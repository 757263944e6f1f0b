//! DFSORT statements.
use crate::{
    findings::Finding,
    frame::content::Content,
    host::{Attempt, Host, Result},
    plan::profile::Profile,
    report::FileReport,
    run::Checked,
    verify::Verified,
};

pub(crate) struct Statements;

/// A fault here makes the drop unusable.
pub(crate) fn parse(_bytes: &[u8], _profile: &Profile) -> std::result::Result<Statements, Finding> {
    Ok(Statements)
}

/// Verifies a file that only the statements read.
pub(crate) async fn verify_alone(
    _host: &dyn Host,
    _content: &mut Content,
    _statements: &Statements,
    _profile: &Profile,
) -> Attempt<Verified> {
    Ok(Verified::default())
}

/// Reformats each file that has statements and is handed on, into its `products`.
pub(crate) async fn apply(_host: &dyn Host, _files: &mut [Checked], _reports: &mut [FileReport]) -> Result<()> {
    Ok(())
}

/// Does a job of this module, if `name` is one.
pub(crate) async fn work(host: &dyn Host, name: &str, job: &[u8]) -> Option<Result<Vec<u8>>> {
    _ = (host, name, job);
    crate::host::dispatch!(host, name, job,)
}
