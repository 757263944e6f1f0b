//! Typed tables.
use crate::{
    host::{Blob, Error, Host, Result},
    table::Table,
};

pub async fn parquet(_host: &dyn Host, _table: &Table) -> Result<Blob> {
    Err(Error::Unknown("parquet".to_owned()))
}

pub async fn xlsx(_host: &dyn Host, _table: &Table) -> Result<Blob> {
    Err(Error::Unknown("xlsx".to_owned()))
}

/// Does a job of this module, if `name` is one.
pub(crate) async fn work(host: &dyn Host, name: &str, job: &[u8]) -> Option<Result<Vec<u8>>> {
    _ = (host, name, job);
    crate::host::dispatch!(host, name, job,)
}
