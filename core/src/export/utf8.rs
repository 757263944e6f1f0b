//! The whole file as UTF-8. Parts end between records, so each is transcoded alone.

use crate::{
    fields::encoding::Encoding,
    frame::content::transcode,
    host::{Blob, Error, Extent, Host, Input, Job, Result, Writer, run_jobs},
};
use serde::{Deserialize, Serialize};

pub async fn convert(host: &dyn Host, blob: Blob, extents: &[Extent], encoding: Encoding) -> Result<Blob> {
    let pieces = run_jobs(host, extents.iter().map(|&extent| Transcoding { blob, extent, encoding })).await?;
    super::assemble(host, Vec::new(), pieces).await
}

#[derive(Serialize, Deserialize)]
pub struct Transcoding {
    blob: Blob,
    extent: Extent,
    encoding: Encoding,
}

impl Job for Transcoding {
    const NAME: &'static str = "transcode";
    type Done = Blob;

    fn reads(&self) -> Vec<Blob> {
        vec![self.blob]
    }

    async fn run(self, host: &dyn Host) -> Result<Blob> {
        let (mut input, mut writer) = (Input::again(host, self.blob, self.extent), Writer::new(host));
        // These bytes decoded when they were verified.
        transcode(&mut input, self.encoding, &mut writer).await?.map_err(|_| Error::Changed)?;
        writer.finish().await
    }
}
