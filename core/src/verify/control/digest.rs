//! Checksums of a file's bytes.

use crate::host::{Blob, Extent, Host, Input, Result};
use base64::{Engine, engine::general_purpose::STANDARD};
use sha2::Digest;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Algorithm {
    Crc32,
    Md5,
    Sha1,
    Sha224,
    Sha256,
    Sha384,
    Sha512,
}

impl Algorithm {
    /// A digest in hexadecimal or Base64, whose length tells its algorithm. Only a `named` one can be a CRC.
    pub fn read(text: &str, named: bool) -> Option<(Algorithm, Vec<u8>)> {
        let pair = |pair: &[u8]| {
            Some((char::from(pair[0]).to_digit(16)? * 16 + char::from(*pair.get(1)?).to_digit(16)?) as u8)
        };
        let text = text.rsplit(':').next().filter(|_| named).unwrap_or(text);
        let hex = text.as_bytes().chunks(2).map(pair).collect::<Option<Vec<u8>>>();
        let bytes =
            hex.or_else(|| STANDARD.decode(text).ok().filter(|bytes| text.ends_with('=') && bytes.len() > 4))?;
        let algorithm = match bytes.len() {
            4 if named => Algorithm::Crc32,
            16 => Algorithm::Md5,
            20 => Algorithm::Sha1,
            28 => Algorithm::Sha224,
            32 => Algorithm::Sha256,
            48 => Algorithm::Sha384,
            64 => Algorithm::Sha512,
            _ => return None,
        };
        Some((algorithm, bytes))
    }

    pub fn name(self) -> &'static str {
        ["CRC-32", "MD5", "SHA-1", "SHA-224", "SHA-256", "SHA-384", "SHA-512"][self as usize]
    }

    /// The digest of these extents, in hexadecimal.
    pub async fn of(self, host: &dyn Host, blob: Blob, extents: &[Extent]) -> Result<String> {
        async fn each(host: &dyn Host, blob: Blob, extents: &[Extent], update: &mut dyn FnMut(&[u8])) -> Result<()> {
            for &extent in extents {
                let mut input = Input::again(host, blob, extent);
                while let Some(chunk) = input.chunk().await? {
                    update(chunk);
                }
            }
            Ok(())
        }
        async fn with<D: Digest>(host: &dyn Host, blob: Blob, extents: &[Extent]) -> Result<Vec<u8>> {
            let mut digest = D::new();
            each(host, blob, extents, &mut |chunk| digest.update(chunk)).await?;
            Ok(digest.finalize().to_vec())
        }
        let bytes = match self {
            Algorithm::Crc32 => {
                let mut crc = crc32fast::Hasher::new();
                each(host, blob, extents, &mut |chunk| crc.update(chunk)).await?;
                crc.finalize().to_be_bytes().to_vec()
            }
            Algorithm::Md5 => with::<md5::Md5>(host, blob, extents).await?,
            Algorithm::Sha1 => with::<sha1::Sha1>(host, blob, extents).await?,
            Algorithm::Sha256 => with::<sha2::Sha256>(host, blob, extents).await?,
            Algorithm::Sha224 => with::<sha2::Sha224>(host, blob, extents).await?,
            Algorithm::Sha384 => with::<sha2::Sha384>(host, blob, extents).await?,
            Algorithm::Sha512 => with::<sha2::Sha512>(host, blob, extents).await?,
        };
        Ok(lower_hex(&bytes))
    }
}

pub fn lower_hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}
