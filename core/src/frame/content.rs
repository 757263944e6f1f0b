//! A data file's content as plain bytes that can be entered anywhere: gzip is unpacked, and UTF-16 converted.

use crate::{
    fields::{
        encoding::Encoding,
        guess::{self, Sample},
    },
    findings::{
        Finding,
        catalogue::{drop as say, fixed},
        hex,
    },
    host::{Attempt, Blob, Extent, Host, Input, Result, Stage, Window, Writer, read},
    limits,
    plan::{Entry, names},
};
use encoding_rs::DecoderResult;
use std::io::{Read, Write};

const HEAD: u64 = 256 << 10;
const GZIP: [u8; 3] = [0x1F, 0x8B, 8];

pub struct Content {
    pub name: String,
    /// The file as it came.
    pub original: Blob,
    /// The original as it was read, when `blob` is not the original.
    pub extents: Option<Vec<Extent>>,
    pub gzipped: bool,
    /// The original, unpacked.
    pub unpacked: Blob,
    /// The encoding that `blob` was converted from.
    pub converted: Option<Encoding>,
    pub blob: Blob,
    pub head: Vec<u8>,
    pub notes: Vec<Finding>,
}

impl Content {
    fn new(name: &str, blob: Blob, head: Vec<u8>) -> Content {
        Content {
            name: name.to_owned(),
            original: blob,
            extents: None,
            gzipped: false,
            unpacked: blob,
            converted: None,
            blob,
            head,
            notes: Vec::new(),
        }
    }

    pub async fn open(host: &dyn Host, name: &str, blob: Blob) -> Attempt<Content> {
        Content::open_as(host, name, blob, false).await
    }

    /// `binary` records can start with any bytes, so they are never UTF-16, and gzip only if they unpack.
    pub async fn open_as(host: &dyn Host, name: &str, blob: Blob, binary: bool) -> Attempt<Content> {
        let mut content = Content::new(name, blob, read(host, blob, 0..HEAD).await?);
        let is_packed = content.head.starts_with(&GZIP) && (!binary || unpacks(&content.head));
        content.gzipped = is_packed || (names::without_gz(name) != name && blob.size > 0);
        if content.gzipped {
            content.gunzip(host).await?;
        }
        if let Some((encoding, _)) =
            encoding_rs::Encoding::for_bom(&content.head).filter(|(_, length)| *length == 2 && !binary)
        {
            // Binary records can start with these bytes by chance, but then hold no UTF-16 ASCII.
            let units = content.head.as_chunks::<2>().0.iter().take(64);
            if units.filter(|unit| unit.contains(&0)).count() * 8 >= content.head.len().min(128) / 2 - 1 {
                content.convert(host, Encoding::Standard(encoding)).await?;
            }
        }
        Ok(content)
    }

    /// Converts a file that is known to be all text, if it is UTF-16 that `open` could not be sure of.
    pub async fn convert_utf16(&mut self, host: &dyn Host) -> Attempt<()> {
        let marked = encoding_rs::Encoding::for_bom(&self.head).filter(|(_, length)| *length == 2);
        match marked.map(|(encoding, _)| Encoding::Standard(encoding)).or_else(|| guess::unmarked_utf16(&self.head)) {
            Some(encoding) if self.converted.is_none() => self.convert(host, encoding).await,
            _ => Ok(()),
        }
    }

    /// Only the start of a file, to tell its format by. It must not be read any further.
    pub async fn peek(host: &dyn Host, entry: &Entry) -> Result<Content> {
        const PEEK: u64 = 32 << 10;
        let mut head = read(host, entry.blob, 0..PEEK).await?;
        if head.starts_with(&GZIP) {
            let packed = std::mem::take(&mut head);
            // The stream is cut where the peek ends, and what came before that is kept.
            _ = flate2::read::MultiGzDecoder::new(&packed[..]).take(PEEK).read_to_end(&mut head);
        }
        if let Some((encoding, 2)) = encoding_rs::Encoding::for_bom(&head) {
            head = encoding.decode(&head).0.into_owned().into();
        }
        let is_whole = entry.blob.size < PEEK && (head.len() as u64) < PEEK;
        Ok(Content::new(
            &entry.name,
            Blob { size: head.len() as u64 + if is_whole { 0 } else { PEEK }, ..entry.blob },
            head,
        ))
    }

    /// The head, after any byte order mark.
    pub fn window(&self) -> Window<'_> {
        Window { bytes: &self.head, offset: 0, last: self.is_at_hand() }.skip(self.bom())
    }

    /// Reads all of the content, noting the extents that a later pass can check.
    pub fn input<'h>(&self, host: &'h dyn Host) -> Input<'h> {
        Input::whole(host, self.blob).charted(host.job_bytes(self.blob.size))
    }

    /// Goes on with a blob that was made from `input`.
    pub async fn replace(&mut self, host: &dyn Host, input: Input<'_>, blob: Blob) -> Result<()> {
        self.extents.get_or_insert_with(|| input.into_chart());
        (self.blob, self.head) = (blob, read(host, blob, 0..HEAD).await?);
        Ok(())
    }

    async fn gunzip(&mut self, host: &dyn Host) -> Attempt<()> {
        host.begin(Stage::Unpack, &self.name, self.blob.size);
        let (mut input, mut writer) = (self.input(host), Writer::new(host));
        let (mut decoder, most) = (flate2::write::MultiGzDecoder::new(Vec::new()), limits::expanded(self.blob.size));
        while let Some(chunk) = input.chunk().await? {
            // A piece this small cannot expand to more than a few megabytes.
            for piece in chunk.chunks(8 << 10) {
                decoder.write_all(piece).map_err(say::bad_gzip)?;
                writer.bytes.append(decoder.get_mut());
                writer.relieve().await?;
                if writer.size() > most {
                    return Err(say::limit_expanded(most).into());
                }
            }
        }
        writer.bytes.append(&mut decoder.finish().map_err(say::bad_gzip)?);
        self.unpacked = writer.finish().await?;
        self.notes.push(say::gzipped());
        Ok(self.replace(host, input, self.unpacked).await?)
    }

    /// Converts the content to UTF-8, for encodings in which it cannot be cut as it is.
    pub async fn convert(&mut self, host: &dyn Host, encoding: Encoding) -> Attempt<()> {
        host.begin(Stage::Unpack, &self.name, self.blob.size);
        let (mut input, mut writer) = (self.input(host), Writer::new(host));
        if let Err(offset) = transcode(&mut input, encoding, &mut writer).await? {
            let bytes = read(host, self.blob, offset..offset + 2).await?;
            return Err(Finding { offset: Some(offset), ..fixed::undecodable_text(encoding, hex(&bytes)) }.into());
        }
        self.converted = Some(encoding);
        self.notes.push(say::converted(encoding));
        Ok(self.replace(host, input, writer.finish().await?).await?)
    }

    /// The last bytes of the content.
    pub async fn tail(&self, host: &dyn Host, count: u64) -> Result<Vec<u8>> {
        let start = self.blob.size.saturating_sub(count);
        match self.is_at_hand() {
            true => Ok(self.head[start as usize..].to_vec()),
            false => read(host, self.blob, start..self.blob.size).await,
        }
    }

    pub fn is_at_hand(&self) -> bool {
        self.head.len() as u64 == self.blob.size
    }

    /// Reads more of the head, for a file whose first records are longer than it. False means that it is long enough.
    pub async fn widen_head(&mut self, host: &dyn Host, length: usize) -> Result<bool> {
        let wanted = !self.is_at_hand() && self.head.len() < length;
        if wanted {
            self.head = read(host, self.blob, 0..length as u64).await?;
        }
        Ok(wanted)
    }

    /// The length of a UTF-8 byte order mark, if there is one.
    pub fn bom(&self) -> usize {
        if self.head.starts_with(b"\xEF\xBB\xBF") { 3 } else { 0 }
    }

    pub fn head_sample(&self) -> Sample {
        let mut sample = Sample::default();
        sample.take(&self.head[self.bom()..], self.is_at_hand());
        sample
    }

    /// Non-ASCII values from wherever they are in the file.
    pub async fn sample(&self, host: &dyn Host) -> Result<Sample> {
        let mut sample = self.head_sample();
        if !sample.is_enough() && !self.is_at_hand() {
            let mut input = Input::onward(host, self.blob, self.bom() as u64..self.blob.size);
            sample = Sample::default();
            while !sample.is_enough() && input.more().await? {
                let used = sample.take(input.window().bytes, input.window().last);
                input.consume(used);
            }
        }
        Ok(sample)
    }
}

/// Whether the bytes start a gzip stream. One that is cut or damaged later on is still one, and fails as such.
fn unpacks(head: &[u8]) -> bool {
    let mut start = Vec::new();
    match flate2::read::GzDecoder::new(head).take(4096).read_to_end(&mut start) {
        Ok(_) => true,
        Err(error) => error.kind() == std::io::ErrorKind::UnexpectedEof && !start.is_empty(),
    }
}

/// Writes all of `input` as UTF-8, or gives the offset of the first bytes that are not valid.
pub async fn transcode(
    input: &mut Input<'_>,
    encoding: Encoding,
    writer: &mut Writer<'_>,
) -> Result<std::result::Result<(), u64>> {
    let mut offset = input.window().offset;
    let Encoding::Standard(standard) = encoding else {
        let codec = crate::fields::codec::Codec::new(encoding);
        while let Some(chunk) = input.chunk().await? {
            if codec.decode(chunk, &mut writer.bytes).is_err() {
                return Ok(Err(offset));
            }
            writer.relieve().await?;
        }
        return Ok(Ok(()));
    };
    let mut decoder = standard.new_decoder_with_bom_removal();
    loop {
        let chunk = input.chunk().await?;
        let (bytes, start) = (chunk.unwrap_or_default(), writer.bytes.len());
        writer.bytes.resize(start + bytes.len() * 3 + 16, 0);
        let (result, read, written) =
            decoder.decode_to_utf8_without_replacement(bytes, &mut writer.bytes[start..], chunk.is_none());
        writer.bytes.truncate(start + written);
        offset += read as u64;
        match result {
            DecoderResult::Malformed(length, after) => return Ok(Err(offset - u64::from(length + after))),
            _ if chunk.is_none() => return Ok(Ok(())),
            _ => writer.relieve().await?,
        }
    }
}
