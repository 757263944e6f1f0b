//! A line for each row of a batch, filled a column at a time. Each has a slot with room to spare,
//! so a short value is copied as a whole lane and the line's end moves on by only its length.

/// Slots that have grown past this much in all start small again.
const KEPT_BYTES: usize = 4 << 20;

#[derive(Default)]
pub struct Lines {
    bytes: Vec<u8>,
    slot: usize,
    /// Where each line ends in `bytes`.
    ends: Vec<usize>,
    /// No line is longer.
    longest: usize,
    cell: Vec<u8>,
}

impl Lines {
    pub fn start(&mut self, count: usize) {
        if count * self.slot > KEPT_BYTES {
            self.slot = 0;
        }
        let slot = self.slot;
        self.bytes.resize(self.bytes.len().max(count * slot), 0);
        self.ends.clear();
        self.ends.extend((0..count).map(|line| line * slot));
        self.longest = 0;
    }

    /// Makes room for this many more bytes on every line.
    #[inline]
    fn reserve(&mut self, more: usize) {
        if self.longest + more > self.slot {
            self.widen(more);
        }
    }

    #[cold]
    fn widen(&mut self, more: usize) {
        // An odd number of cache lines spreads the slots over the cache.
        let slot = (((self.longest + more) * 5 / 4 / 64 + 1) | 1) * 64;
        let mut bytes = vec![0; self.ends.len() * slot];
        for (line, end) in self.ends.iter_mut().enumerate() {
            let old = &self.bytes[line * self.slot..*end];
            bytes[line * slot..][..old.len()].copy_from_slice(old);
            *end = line * slot + old.len();
        }
        (self.bytes, self.slot) = (bytes, slot);
    }

    /// Adds a cell and `after` to each line. `quick` writes a cell into the room that it is given and says its length,
    /// which is less than `N`. Where it declines, `plain` appends the cell instead.
    #[inline(always)]
    pub fn add<const N: usize>(
        &mut self,
        after: u8,
        mut quick: impl FnMut(usize, &mut [u8; N]) -> Option<usize>,
        plain: &mut dyn FnMut(usize, &mut Vec<u8>),
    ) {
        self.reserve(N);
        let (mut line, mut widest) = (0, N);
        while line < self.ends.len() {
            let bytes = &mut self.bytes[..];
            for end in &mut self.ends[line..] {
                let room = &mut bytes[*end..*end + N].as_chunks_mut().0[0];
                let Some(length) = quick(line, room).filter(|&length| length < N) else { break };
                room[length] = after;
                (*end, line) = (*end + length + 1, line + 1);
            }
            if line < self.ends.len() {
                (widest, line) = (widest.max(self.add_plainly(line, after, plain)), line + 1);
            }
        }
        self.longest += widest;
    }

    #[inline(never)]
    fn add_plainly(&mut self, line: usize, after: u8, plain: &mut dyn FnMut(usize, &mut Vec<u8>)) -> usize {
        self.cell.clear();
        plain(line, &mut self.cell);
        self.cell.push(after);
        let length = self.cell.len();
        if self.longest + length > self.slot {
            // Lines that have this column already are longer than `longest`, but fit the old slots.
            self.widen(length.max(self.slot));
        }
        self.bytes[self.ends[line]..][..length].copy_from_slice(&self.cell);
        self.ends[line] += length;
        length
    }

    pub fn add_each(&mut self, after: u8, plain: &mut dyn FnMut(usize, &mut Vec<u8>)) {
        self.add::<1>(after, |_, _| None, plain);
    }

    pub fn iter(&self) -> impl Iterator<Item = &[u8]> {
        self.ends.iter().enumerate().map(|(line, &end)| &self.bytes[line * self.slot..end])
    }

    /// Appends the lines, one after another.
    #[inline(never)]
    pub fn join(&mut self, out: &mut Vec<u8>) {
        self.reserve(64);
        for (line, &end) in self.ends.iter().enumerate() {
            let (start, before) = (line * self.slot, out.len());
            if end - start <= 64 {
                out.extend_from_slice(&self.bytes[start..start + 64]);
                out.truncate(before + end - start);
            } else {
                out.extend_from_slice(&self.bytes[start..end]);
            }
        }
    }
}
