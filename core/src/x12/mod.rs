//! X12.
use crate::{
    frame::content::Content,
    host::{Attempt, Host, Result},
    plan::profile::Profile,
    verify::Verified,
};

/// `head` is only a peek, with the file's name.
pub(crate) fn is_x12(_head: &Content) -> bool {
    false
}

pub(crate) async fn verify(_host: &dyn Host, _content: &mut Content, _profile: &Profile) -> Attempt<Verified> {
    Ok(Verified::default())
}

/// Does a job of this module, if `name` is one.
pub(crate) async fn work(host: &dyn Host, name: &str, job: &[u8]) -> Option<Result<Vec<u8>>> {
    _ = (host, name, job);
    crate::host::dispatch!(host, name, job,)
}
