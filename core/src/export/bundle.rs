//! Several outputs as one zip.

use crate::host::{Blob, Error, Host, Input, Result, Writer};
use std::{cell::RefCell, io::Write, rc::Rc};
use zip::{CompressionMethod, ZipWriter, write::SimpleFileOptions};

/// A buffer that a library writes to while the core drains it to the host.
#[derive(Clone, Default)]
pub struct Pipe(Rc<RefCell<Vec<u8>>>);

impl Pipe {
    pub async fn drain(&self, writer: &mut Writer<'_>) -> Result<()> {
        writer.bytes.append(&mut self.0.borrow_mut());
        writer.relieve().await
    }
}

impl Write for Pipe {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        self.0.borrow_mut().write(bytes)
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

pub async fn zip(host: &dyn Host, files: &[(String, Blob)]) -> Result<Blob> {
    let failed = |error: &dyn std::error::Error| Error::Host(format!("zip: {error}"));
    let (pipe, mut writer) = (Pipe::default(), Writer::new(host));
    let mut zip = ZipWriter::new_stream(pipe.clone());
    for (path, blob) in files {
        let options =
            SimpleFileOptions::default().compression_method(CompressionMethod::Deflated).compression_level(Some(1));
        zip.start_file(path, options.large_file(blob.size > 3 << 30)).map_err(|error| failed(&error))?;
        let mut input = Input::whole(host, *blob);
        while let Some(chunk) = input.chunk().await? {
            zip.write_all(chunk).map_err(|error| failed(&error))?;
            pipe.drain(&mut writer).await?;
        }
    }
    zip.finish().map_err(|error| failed(&error))?;
    pipe.drain(&mut writer).await?;
    writer.finish().await
}
