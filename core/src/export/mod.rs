//! The outputs of a verified file. Each is made only when it is asked for.

pub mod archive;
pub mod bundle;
pub mod text;
pub mod typed;
pub mod utf8;

use crate::host::{Blob, Host, Result, Writer};

/// One blob of a heading and the pieces that jobs wrote.
pub async fn assemble(host: &dyn Host, heading: Vec<u8>, pieces: Vec<Blob>) -> Result<Blob> {
    let mut writer = Writer::new(host);
    writer.bytes = heading;
    for piece in pieces {
        writer.append(piece).await?;
    }
    writer.finish().await
}
