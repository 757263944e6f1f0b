//! One ordinary gzip stream, whose blocks are compressed side by side.

use crate::host::{Blob, Error, Extent, Host, Input, Job, Result, Writer, run_jobs};
use miniz_oxide::deflate::core::{CompressorOxide, TDEFLFlush, TDEFLStatus, compress_to_output, deflate_flags};
use serde::{Deserialize, Serialize};

/// Deflate, with no name and no time, so that equal files give equal archives.
const HEADER: [u8; 10] = [0x1F, 0x8B, 8, 0, 0, 0, 0, 0, 0, 0xFF];
/// An empty block that says it is the last.
const LAST_BLOCK: [u8; 2] = [3, 0];
/// How hard to look for a match: less than a tenth larger than `gzip -6`, in a fraction of its time.
const PROBES: u32 = 15;

/// A file that came gzipped is its own archive, and is only copied.
pub async fn gzip(host: &dyn Host, blob: Blob, extents: &[Extent], gzipped: bool) -> Result<Blob> {
    let done = run_jobs(host, extents.iter().map(|&extent| Deflating { blob, extent, copy: gzipped })).await?;
    let (mut writer, mut crc) = (Writer::new(host), crc32fast::Hasher::new());
    writer.bytes.extend(HEADER.into_iter().filter(|_| !gzipped));
    for ((piece, checksum), extent) in done.into_iter().zip(extents) {
        crc.combine(&crc32fast::Hasher::new_with_initial_len(checksum, extent.len()));
        writer.append(piece).await?;
    }
    if !gzipped {
        writer
            .bytes
            .extend(LAST_BLOCK.into_iter().chain(crc.finalize().to_le_bytes()).chain((blob.size as u32).to_le_bytes()));
    }
    writer.finish().await
}

#[derive(Serialize, Deserialize)]
pub struct Deflating {
    blob: Blob,
    extent: Extent,
    copy: bool,
}

impl Job for Deflating {
    const NAME: &'static str = "deflate";
    type Done = (Blob, u32);

    fn reads(&self) -> Vec<Blob> {
        vec![self.blob]
    }

    async fn run(self, host: &dyn Host) -> Result<(Blob, u32)> {
        let (mut input, mut writer) = (Input::again(host, self.blob, self.extent), Writer::new(host));
        let mut deflater =
            (!self.copy).then(|| Box::new(CompressorOxide::new(PROBES | deflate_flags::TDEFL_GREEDY_PARSING_FLAG)));
        let mut crc = crc32fast::Hasher::new();
        loop {
            let chunk = input.chunk().await?;
            let bytes = chunk.unwrap_or_default();
            crc.update(bytes);
            let mut keep = |packed: &[u8]| {
                writer.bytes.extend_from_slice(packed);
                true
            };
            // A sync flush ends on a byte, where the next job's blocks can follow.
            let flush = if chunk.is_some() { TDEFLFlush::None } else { TDEFLFlush::Sync };
            match deflater.as_mut().map(|deflater| compress_to_output(deflater, bytes, flush, &mut keep)) {
                None => _ = keep(bytes),
                Some((TDEFLStatus::Okay, read)) if read == bytes.len() => {}
                Some((status, _)) => return Err(Error::Host(format!("deflate: {status:?}"))),
            }
            if chunk.is_none() {
                return Ok((writer.finish().await?, crc.finalize()));
            }
            writer.relieve().await?;
        }
    }
}
