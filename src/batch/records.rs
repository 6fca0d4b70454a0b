//! Address ranges in the GPU's arenas, and the CPU's copy of the small retained records.

use std::ops::Range;

use foldhash::HashMap;
use glam::UVec4;

/// Hands out ranges in constant time. Sizes round up by at most an eighth, and a freed range serves its own size again.
#[derive(Debug)]
pub(crate) struct Ranges {
    free: HashMap<u32, Vec<u32>>,
    /// One past the last address in use. It saturates, and so passes every device's limit, rather than wrap.
    pub end: u32,
}

impl Default for Ranges {
    /// Address 0 stays free to mean "none".
    fn default() -> Self {
        Self { free: HashMap::default(), end: 1 }
    }
}

fn size_class(size: u32) -> u32 {
    size.max(1).next_multiple_of(1 << size.max(8).ilog2().saturating_sub(3))
}

impl Ranges {
    pub fn allocate(&mut self, size: u32) -> u32 {
        self.free.get_mut(&size_class(size)).and_then(Vec::pop).unwrap_or_else(|| {
            let start = self.end;
            self.end = start.saturating_add(size_class(size));
            start
        })
    }

    pub fn free(&mut self, start: u32, size: u32) {
        self.free.entry(size_class(size)).or_default().push(start);
    }
}

/// `sw_records` of `scene_data.glsl`, with a note of what the GPU has yet to see.
#[derive(Default)]
pub(crate) struct Records {
    quads: Vec<UVec4>,
    ranges: Ranges,
    outgrown: Vec<(u32, u32)>,
    /// A bit for each quad, and the words of those bits that are not zero.
    dirty_bits: Vec<u64>,
    dirty_words: Vec<u32>,
    /// Shared records by the hash of their contents, and each one's hash, size and number of users.
    shared: HashMap<u128, u32>,
    users: HashMap<u32, (u128, u32, u32)>,
}

impl Records {
    pub fn quads(&self) -> &[UVec4] {
        &self.quads
    }

    pub fn allocate(&mut self, size: u32) -> u32 {
        let start = self.ranges.allocate(size);
        self.quads.resize(self.ranges.end as usize, UVec4::ZERO);
        self.dirty_bits.resize(self.quads.len().div_ceil(64), 0);
        start
    }

    pub fn free(&mut self, start: u32, size: u32) {
        self.ranges.free(start, size);
    }

    /// Moves a range into a larger one, and returns that. An empty range has no address yet.
    pub fn grow(&mut self, start: u32, size: u32, new_size: u32) -> u32 {
        let new = self.allocate(new_size);
        (0..size).for_each(|index| *self.edit(new + index) = self.quads[(start + index) as usize]);
        if size > 0 {
            self.outgrown.push((start, size));
        }
        new
    }

    /// Frees the ranges that [`Self::grow`] left. Until the frame ends, a plan may still point into them.
    pub fn free_outgrown(&mut self) {
        self.outgrown.drain(..).for_each(|(start, size)| self.ranges.free(start, size));
    }

    pub fn edit(&mut self, address: u32) -> &mut UVec4 {
        let bits = &mut self.dirty_bits[address as usize / 64];
        if *bits == 0 {
            self.dirty_words.push(address / 64);
        }
        *bits |= 1 << (address % 64);
        &mut self.quads[address as usize]
    }

    pub fn add(&mut self, contents: &[UVec4]) -> u32 {
        let start = self.allocate(contents.len() as u32);
        (start..).zip(contents).for_each(|(address, quad)| *self.edit(address) = *quad);
        start
    }

    /// The address of a record with these contents, which equal records share. Pair it with [`Self::release`].
    pub fn share(&mut self, contents: &[UVec4]) -> u32 {
        let hash = xxhash_rust::xxh3::xxh3_128(bytemuck::cast_slice(contents));
        let address = self.shared.get(&hash).copied().unwrap_or_else(|| self.add(contents));
        self.shared.insert(hash, address);
        self.users.entry(address).or_insert((hash, contents.len() as u32, 0)).2 += 1;
        address
    }

    pub fn share_again(&mut self, address: u32) -> u32 {
        self.users.entry(address).and_modify(|(.., users)| *users += 1);
        address
    }

    pub fn release(&mut self, address: u32) {
        let Some((hash, size, users)) = self.users.get_mut(&address) else { return };
        *users -= 1;
        if *users == 0 {
            self.shared.remove(hash);
            self.ranges.free(address, *size);
            self.users.remove(&address);
        }
    }

    /// How many distinct material and lighting records there are.
    pub fn shared_count(&self) -> usize {
        self.users.len()
    }

    /// The runs of quads edited since the last call, in order.
    pub fn take_dirty(&mut self) -> Vec<Range<u32>> {
        self.dirty_words.sort_unstable();
        let mut runs: Vec<Range<u32>> = Vec::new();
        for word in self.dirty_words.drain(..) {
            let mut bits = std::mem::take(&mut self.dirty_bits[word as usize]);
            while bits != 0 {
                let skipped = bits.trailing_zeros();
                let length = (bits >> skipped).trailing_ones();
                bits &= u64::MAX.unbounded_shl(skipped + length);
                let start = word * 64 + skipped;
                match runs.last_mut() {
                    Some(last) if last.end == start => last.end += length,
                    _ => runs.push(start..start + length),
                }
            }
        }
        runs
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equal_records_share_an_address_until_the_last_release() {
        let mut records = Records::default();
        let [first, second, other] = [UVec4::ONE, UVec4::ONE, UVec4::X].map(|quad| records.share(&[quad]));
        assert!(first == second && first != other);
        records.release(first);
        assert_ne!(records.share(&[UVec4::Y]), first);
        records.release(second);
        assert_eq!(records.share(&[UVec4::Z]), first);
    }

    #[test]
    fn edits_come_back_as_runs() {
        let mut records = Records::default();
        records.allocate(300);
        (60..200).chain([7, 202]).for_each(|address| records.edit(address).x = 1);
        assert_eq!(records.take_dirty(), [7..8, 60..200, 202..203]);
        assert!(records.take_dirty().is_empty());
    }
}
