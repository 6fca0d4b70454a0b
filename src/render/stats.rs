//! A frame's counts and times. Merged draws are counted on the GPU, so they arrive when the frame has finished.

use std::{ops::Range, sync::Arc};

use glam::UVec4;
use serde::Serialize;

use super::{
    BreakReason, Tuning,
    merge::{Merger, RoundState},
    tuner::Trial,
};
use crate::{
    Result,
    gpu::{Buffer, BufferSlice, Device, Location},
};

/// What one frame did. Counts cover the scene's geometry in every pass, and leave out the skybox and image effects.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Stats {
    /// Objects with a mesh and a material.
    pub objects: u64,
    /// Those that the main camera drew.
    pub visible_objects: u64,
    /// Draws that were not empty; each of a multi-draw counts.
    pub draw_calls: u64,
    /// Changes of pipeline and bindings.
    pub set_pass_calls: u64,
    /// How many more draw calls one for each object and pass would take.
    pub saved_by_batching: u64,
    /// Triangles of the objects drawn, before any are culled.
    pub triangles: u64,
    /// Vertices of the objects drawn.
    pub vertices: u64,
    /// Milliseconds that the CPU took to prepare and submit the frame.
    pub cpu_ms: f32,
    /// Milliseconds that the GPU took.
    pub gpu_ms: f32,
    /// `gpu_ms` by kind of work.
    pub passes: Vec<PassTime>,
    /// Bytes sent to the GPU for this frame.
    pub uploaded_bytes: u64,
    /// Bytes in buffers and images.
    pub gpu_memory_bytes: u64,
    /// Buffers, images, views, allocations and pipelines alive.
    pub vulkan_objects: u64,
    /// Distinct material and lighting records; equal ones are stored once.
    pub shared_records: u64,
    /// Whether a shader reads the time, so that the picture may change though the scene does not.
    pub is_animated: bool,
    /// The ways that were in force.
    pub tuning: Tuning,
    /// The batches that drew something, in order.
    pub batches: Vec<BatchStats>,
}

/// GPU time for one kind of work.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct PassTime {
    /// Such as "opaque" or "shadows".
    pub name: &'static str,
    /// Milliseconds.
    pub gpu_ms: f32,
}

/// One batch: with batching on, one draw call.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct BatchStats {
    /// Its place among all the frame's batches, empty ones included.
    pub index: u32,
    /// The part of the frame, as in [`PassTime::name`].
    pub stage: &'static str,
    /// The shader's name.
    pub shader: Arc<str>,
    /// The index of the shader's pass.
    pub pass: usize,
    /// Objects drawn; one with several materials counts for each.
    pub objects: u64,
    /// Their triangles.
    pub triangles: u64,
    /// Their vertices.
    pub vertices: u64,
    /// Why it could not join the batch before.
    pub reason: BreakReason,
}

/// A batch whose counts the GPU holds.
pub(super) struct MergedBatch {
    /// An index into [`Stats::batches`].
    pub batch: usize,
    pub segments: Range<usize>,
}

/// Where a round's [`RoundState`] and sums are copied to.
pub(super) struct RoundReport {
    pub page: usize,
    pub offset: usize,
    pub batches: Vec<MergedBatch>,
    /// The segments that hold the main camera's visible objects.
    pub counted: Vec<usize>,
}

/// A frame's [`Stats`] in the making.
pub(super) struct Tally {
    pub serial: u64,
    pub trial: Trial,
    pub stats: Stats,
    pub rounds: Vec<RoundReport>,
    /// Memory that the GPU reports into. It starts with the words for programs whose loop ran away.
    pages: Vec<Buffer>,
    page_used: u64,
    fault_words_taken: u64,
}

const PAGE_BYTES: u64 = 64 << 10;
/// Draws that may report a runaway loop take these words in turn, so that no two near each other write the same one.
pub(super) const FAULT_WORDS: u64 = 128;
/// In bytes: an alignment that suits every device.
pub(super) const FAULT_STRIDE: u64 = 256;

impl Tally {
    pub fn new(trial: Trial) -> Self {
        let stats = Stats { tuning: trial.into(), ..Stats::default() };
        Self { serial: 0, trial, stats, rounds: Vec::new(), pages: Vec::new(), page_used: 0, fault_words_taken: 0 }
    }

    /// Room for the GPU to write, zeroed, with its page and offset.
    pub fn reserve(
        &mut self,
        device: &Arc<Device>,
        merger: &mut Merger,
        size: u64,
    ) -> Result<(BufferSlice, usize, usize)> {
        if self.pages.last().is_none_or(|page| self.page_used + size > page.size()) {
            let spare = merger.spare_pages.pop().filter(|page| page.size() >= size);
            self.pages.push(spare.map_or_else(|| Buffer::new(device, size.max(PAGE_BYTES), Location::Readback), Ok)?);
            self.page_used = 0;
        }
        let (page, offset) = (self.pages.len() - 1, self.page_used);
        self.page_used += size.next_multiple_of(16);
        self.pages[page].bytes()[offset as usize..][..size as usize].fill(0);
        Ok((self.pages[page].all().slice(offset, size), page, offset as usize))
    }

    /// The offset of the next fault word.
    pub fn take_fault_word(&mut self) -> u64 {
        self.fault_words_taken += 1;
        (self.fault_words_taken - 1) % FAULT_WORDS * FAULT_STRIDE
    }

    /// Adds what the GPU counted and timed. Returns the id of a program whose loop ran away.
    pub fn finish(&mut self, timings: &[(&'static str, f32)], merger: &mut Merger) -> Option<u32> {
        let stats = &mut self.stats;
        for round in &self.rounds {
            let (state, sums) = self.pages[round.page].bytes()[round.offset..].split_at(size_of::<RoundState>());
            let state: RoundState = bytemuck::pod_read_unaligned(state);
            let before = |segment: usize| bytemuck::pod_read_unaligned::<UVec4>(&sums[segment * 16..][..16]);
            let within =
                |segments: &Range<usize>| before(segments.end).wrapping_sub(before(segments.start)).as_u64vec4();
            for MergedBatch { batch, segments } in &round.batches {
                let (batch, sums) = (&mut stats.batches[*batch], within(segments));
                (batch.objects, batch.triangles, batch.vertices) = (sums.x, sums.z, sums.w);
                stats.draw_calls += u64::from(sums.y > 0 && before(segments.start).y < state.cut_cluster);
            }
            stats.draw_calls += u64::from(state.overflow_draws);
            stats.visible_objects +=
                round.counted.iter().map(|&segment| within(&(segment..segment + 1)).x).sum::<u64>();
            merger.learn(&state, round.batches.last().map_or(0, |batch| before(batch.segments.end).y));
        }
        stats.batches.retain(|batch| batch.objects > 0);
        let total = |count: fn(&BatchStats) -> u64| stats.batches.iter().map(count).sum::<u64>();
        (stats.triangles, stats.vertices) = (total(|batch| batch.triangles), total(|batch| batch.vertices));
        stats.saved_by_batching = total(|batch| batch.objects).saturating_sub(stats.draw_calls);
        stats.set_pass_calls = stats.batches.len() as u64;
        for &(name, gpu_ms) in timings {
            stats.gpu_ms += gpu_ms;
            match stats.passes.iter_mut().find(|pass| pass.name == name) {
                Some(pass) => pass.gpu_ms += gpu_ms,
                None => stats.passes.push(PassTime { name, gpu_ms }),
            }
        }
        let words = self.pages.iter_mut().flat_map(|page| page.bytes().chunks(FAULT_STRIDE as usize));
        let mut programs = words
            .take(self.fault_words_taken.min(FAULT_WORDS) as usize)
            .map(|word| bytemuck::pod_read_unaligned(&word[..4]));
        let runaway = programs.find(|&program| program != 0);
        merger.spare_pages.append(&mut self.pages);
        runaway
    }
}
