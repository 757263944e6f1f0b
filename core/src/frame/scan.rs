//! Looks at 64 bytes at once, with the vector instructions that every target has. Bit `n` of a mask is byte `n`.

use wide::u8x16;

pub struct Block([u8x16; 4]);

impl Block {
    /// The first 64 bytes. Any that are lacking read as `fill`.
    #[inline(always)]
    pub fn load(bytes: &[u8], fill: u8) -> Block {
        let split = |block: &[u8; 64]| Block(std::array::from_fn(|at| u8x16::from_array(block.as_chunks().0[at])));
        match bytes.first_chunk() {
            Some(block) => split(block),
            None => split(&padded(bytes, fill)),
        }
    }

    #[inline(always)]
    fn mask(&self, test: impl Fn(u8x16) -> u8x16) -> u64 {
        let bits = |at: usize| u64::from(test(self.0[at]).to_bitmask()) << (16 * at);
        bits(0) | bits(1) | bits(2) | bits(3)
    }

    #[inline(always)]
    pub fn any_of<const N: usize>(&self, bytes: [u8; N]) -> u64 {
        self.mask(|lane| bytes.iter().fold(u8x16::splat(0), |found, &byte| found | lane.simd_eq(u8x16::splat(byte))))
    }

    /// Bytes that are not ASCII.
    #[inline(always)]
    pub fn high(&self) -> u64 {
        self.mask(|lane| lane)
    }

    #[inline(always)]
    pub fn between(&self, low: u8, high: u8) -> u64 {
        self.mask(|lane| {
            let value = lane - u8x16::splat(low);
            value.min(u8x16::splat(high - low)).simd_eq(value)
        })
    }
}

#[cold]
fn padded(bytes: &[u8], fill: u8) -> [u8; 64] {
    let mut block = [fill; 64];
    block[..bytes.len()].copy_from_slice(bytes);
    block
}

/// The mask of the first `count` bytes.
#[inline(always)]
pub fn first(count: usize) -> u64 {
    if count >= 64 { !0 } else { (1 << count) - 1 }
}

/// The first place of a byte that is likely to be near.
#[inline(always)]
pub fn find(bytes: &[u8], byte: u8) -> Option<usize> {
    let (lanes, _) = bytes.as_chunks::<16>();
    for (at, lane) in lanes.iter().take(16).enumerate() {
        let found = u8x16::from_array(*lane).simd_eq(u8x16::splat(byte)).to_bitmask();
        if found != 0 {
            return Some(at * 16 + found.trailing_zeros() as usize);
        }
    }
    let searched = lanes.len().min(16) * 16;
    if bytes.len() - searched < 16 {
        return bytes[searched..].iter().position(|&other| other == byte).map(|at| searched + at);
    }
    memchr::memchr(byte, &bytes[searched..]).map(|at| searched + at)
}

/// Appends the first `length` bytes. Copying a whole lane and cutting it back beats a call to `memcpy`.
#[inline(always)]
pub fn append(out: &mut Vec<u8>, bytes: &[u8], length: usize) {
    match bytes.first_chunk::<32>() {
        Some(lane) if length <= 32 => {
            let end = out.len() + length;
            out.extend_from_slice(lane);
            out.truncate(end);
        }
        _ => out.extend_from_slice(&bytes[..length]),
    }
}

/// Writes `bytes` over the start of `out`. Two lanes that overlap beat a call to `memcpy`, most of all in a browser.
#[inline(always)]
pub fn copy(out: &mut [u8], bytes: &[u8]) {
    #[inline(always)]
    fn ends<const N: usize>(out: &mut [u8], bytes: &[u8]) {
        let last = bytes.len() - N;
        out[..N].copy_from_slice(&bytes[..N]);
        out[last..][..N].copy_from_slice(&bytes[last..][..N]);
    }
    let out = &mut out[..bytes.len()];
    match bytes.len() {
        8..16 => ends::<8>(out, bytes),
        16..32 => ends::<16>(out, bytes),
        4..8 => ends::<4>(out, bytes),
        2..4 => ends::<2>(out, bytes),
        1 => out[0] = bytes[0],
        _ => out.copy_from_slice(bytes),
    }
}

/// Appends all of `bytes`, which are likely to be a short record or key, in the same way.
#[inline(always)]
pub fn extend(out: &mut Vec<u8>, bytes: &[u8]) {
    #[inline(always)]
    fn ends<const N: usize>(out: &mut Vec<u8>, bytes: &[u8]) {
        let (last, start) = (bytes.len() - N, out.len());
        out.extend_from_slice(&bytes[..N]);
        out.truncate(start + last);
        out.extend_from_slice(&bytes[last..][..N]);
    }
    match bytes.len() {
        32..=64 => ends::<32>(out, bytes),
        65..=128 => ends::<64>(out, bytes),
        16..32 => ends::<16>(out, bytes),
        8..16 => ends::<8>(out, bytes),
        _ => out.extend_from_slice(bytes),
    }
}

/// The length of the first `length` bytes without their trailing spaces, and whether they are ASCII.
#[inline(always)]
pub fn unpadded(bytes: &[u8], length: usize, space: u8) -> (usize, bool) {
    let Some(lanes) = bytes.first_chunk::<32>().filter(|_| length <= 32) else {
        let used = bytes[..length].iter().rposition(|&byte| byte != space).map_or(0, |last| last + 1);
        return (used, bytes[..used].is_ascii());
    };
    let [low, high] = [0, 1].map(|at| u8x16::from_array(lanes.as_chunks().0[at]));
    let mask = |test: &dyn Fn(u8x16) -> u8x16| u64::from(test(low).to_bitmask() | test(high).to_bitmask() << 16);
    let kept = !mask(&|lane| lane.simd_eq(u8x16::splat(space))) & first(length);
    (64 - kept.leading_zeros() as usize, mask(&|lane| lane) & first(length) == 0)
}

/// Where a short run of ASCII digits starts without its leading zeros, if the first `length` bytes are one.
#[inline(always)]
pub fn significant(bytes: &[u8], length: usize) -> Option<usize> {
    let value = u8x16::from_array(*bytes.first_chunk().filter(|_| (1..=16).contains(&length))?) - u8x16::splat(b'0');
    let digits = value.min(u8x16::splat(9)).simd_eq(value).to_bitmask();
    let zeros = value.simd_eq(u8x16::splat(0)).to_bitmask();
    (digits.trailing_ones() as usize >= length).then_some((zeros.trailing_ones() as usize).min(length - 1))
}

/// How many of the bytes are one of these.
#[inline(never)]
pub fn count<const N: usize>(bytes: &[u8], wanted: [u8; N]) -> usize {
    let (lanes, rest) = bytes.as_chunks::<16>();
    let in_lanes = |lanes: &[[u8; 16]]| {
        let counts = lanes.iter().map(|lane| u8x16::from_array(*lane)).fold(u8x16::splat(0), |counts, lane| {
            counts - wanted.iter().fold(u8x16::splat(0), |found, &byte| found | lane.simd_eq(u8x16::splat(byte)))
        });
        counts.to_array().into_iter().map(usize::from).sum::<usize>()
    };
    lanes.chunks(255).map(in_lanes).sum::<usize>() + rest.iter().filter(|byte| wanted.contains(byte)).count()
}
