//! Runs the compute steps of `merge.glsl`, which cull a round's items and write its merged index stream.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, U64Vec2, UVec3, Vec4};

use super::pipelines::{Kernel, Pipelines};
use crate::{
    Diagnostic, Result,
    gpu::{Binding, Buffer, BufferSlice, Commands, DescriptorSet, Device, Location, TexelView},
    math::Frustum,
};

const GROUP: u64 = 256;
/// The least that every device can dispatch.
const MAX_GROUPS: u64 = 65535;
/// Clusters and triangles that a round has room for until one needs more, and at most: 126 MB of indices.
const FIRST_ROOM: U64Vec2 = U64Vec2::new(1 << 19, 4 << 20);
const MOST_ROOM: U64Vec2 = U64Vec2::new(1 << 21, 10 << 20);
const DRAW_BYTES: u64 = 20;

pub(super) const LISTED: u32 = 1;
pub(super) const KEEP_CCW: u32 = 2;
pub(super) const KEEP_CW: u32 = 4;
pub(super) const TEST_SAMPLES: u32 = 8;
pub(super) const OCCLUDES: u32 = 16;
pub(super) const OCCLUDABLE: u32 = 32;
pub(super) const CASTS: u32 = 64;

/// The place of `coverage` among a round's buffers.
const COVERAGE: usize = 7;

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct MergeSegment {
    pub first_work: u32,
    pub first_item: u32,
    pub table: u32,
    pub view: u32,
    pub flags: u32,
    /// The segment after the last of this one's draw.
    pub draw_end: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct MergeView {
    pub frustum: Frustum,
    pub world_to_clip: Mat4,
    /// Half the viewport, the size of a subpixel, and pixels for each unit of view space at a depth of 1.
    pub half_size: Vec4,
    /// For a cascade: how far in clip space bias and filtering can carry a shadow, and its rows in `coverage`.
    pub shadow_margin: f32,
    pub first_tile_row: u32,
    pub padding: [u32; 2],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct RoundState {
    cluster_groups: [u32; 3],
    kept_triangles: u32,
    cut_work: u32,
    pub cut_cluster: u32,
    pub overflow_draws: u32,
    unused: u32,
}

/// The merged batches of some views that are drawn one after another.
#[derive(Default)]
pub(super) struct Work {
    pub segments: Vec<MergeSegment>,
    pub views: Vec<MergeView>,
    pub listed: Vec<u32>,
    pub item_count: u64,
    /// Clusters and triangles, if everything were visible.
    pub size: U64Vec2,
    /// The size of the one view that culls hidden triangles, or 0.
    pub occluded_pixels: u64,
    /// In place of that, the tiles of its cascades that pixels sample.
    pub shadow_tiles: Option<BufferSlice>,
}

/// Buffers that every round uses in turn.
pub(super) struct Merger {
    device: Arc<Device>,
    /// In the order of their bindings, from `Sums` on.
    buffers: [Option<Buffer>; 8],
    room: U64Vec2,
    most_room: U64Vec2,
    pub spare_pages: Vec<Buffer>,
    /// For [`Work::shadow_tiles`].
    pub shadow_tiles: Buffer,
}

/// Where a round's results will be.
pub(super) struct Merged {
    buffers: [BufferSlice; 8],
    pub clusters: TexelView,
    capacity: U64Vec2,
    pub can_overflow: bool,
}

impl Merged {
    pub fn stream(&self) -> BufferSlice {
        self.buffers[3]
    }

    /// The command of the draw that starts with this segment, and a word that holds 1: its number of instances.
    pub fn draw(&self, segment: usize) -> (BufferSlice, BufferSlice) {
        let draw = self.buffers[4].slice(segment as u64 * 2 * DRAW_BYTES, DRAW_BYTES);
        (draw, draw.slice(4, 4))
    }

    /// A segment's overflow commands, and the word that says how many to draw.
    pub fn overflow(&self, segment: usize, first_work: u32) -> (BufferSlice, BufferSlice) {
        let count = self.buffers[4].slice((segment as u64 * 2 + 1) * DRAW_BYTES, 4);
        (self.buffers[5].slice(u64::from(first_work) * DRAW_BYTES, DRAW_BYTES), count)
    }

    /// The [`RoundState`] and the sums.
    pub fn state(&self) -> BufferSlice {
        self.buffers[6]
    }
}

impl Merger {
    pub fn new(device: &Arc<Device>, most_triangles: Option<u32>) -> Result<Self> {
        // An index must not pass the device's largest.
        let addressable = (u64::from(device.abilities.limits.max_draw_indexed_index_value) + 1) >> 8;
        let addressable = if device.abilities.features.full_draw_index_uint32 != 0 { addressable } else { 1 << 16 };
        let asked = most_triangles.map_or(u64::MAX, |most| u64::from(most).max(1));
        let most_room = MOST_ROOM.min(U64Vec2::new(addressable.min(asked.div_ceil(4)), asked));
        Ok(Self {
            shadow_tiles: Buffer::new(device, 4 * 32 * 4, Location::Device)?,
            device: device.clone(),
            buffers: Default::default(),
            room: FIRST_ROOM.min(most_room),
            most_room,
            spare_pages: Vec::new(),
        })
    }

    /// Makes room for what a finished round needed.
    pub fn learn(&mut self, state: &RoundState, clusters: u32) {
        let needed = U64Vec2::new(clusters.into(), state.kept_triangles.into());
        self.room = U64Vec2::select(needed.cmpgt(self.room), needed * 5 / 4, self.room).min(self.most_room);
    }

    pub fn reserve(&mut self, work: &Work) -> Result<Merged> {
        let capacity = work.size.min(self.room);
        let can_overflow = capacity != work.size;
        let segments = work.segments.len() as u64;
        let sizes = [
            (work.item_count.div_ceil(GROUP) + capacity.x.div_ceil(GROUP)) * 16,
            capacity.x * 16,
            capacity.x * 32,
            capacity.y * 12,
            segments * 2 * DRAW_BYTES,
            if can_overflow { work.item_count * DRAW_BYTES } else { 0 },
            size_of::<RoundState>() as u64 + (segments + 1) * 16,
            work.occluded_pixels * 4,
        ];
        let limit = u64::from(self.device.abilities.limits.max_storage_buffer_range);
        if work.item_count > MAX_GROUPS * GROUP || sizes.iter().any(|&size| size > limit) {
            return Err(Diagnostic::unsupported(format!(
                "{} draws in one view are too many for this device",
                work.item_count
            ))
            .into());
        }
        let mut kept_buffers = Vec::with_capacity(sizes.len());
        for (buffer, size) in self.buffers.iter_mut().zip(sizes.map(|size| size.max(DRAW_BYTES))) {
            let kept = buffer.take().filter(|buffer| buffer.size() >= size);
            let kept =
                kept.map_or_else(|| Buffer::new(&self.device, size + size.min(16 << 20) / 4, Location::Device), Ok)?;
            kept_buffers.push((&*buffer.insert(kept), size));
        }
        let mut buffers = std::array::from_fn(|index| kept_buffers[index].0.all().slice(0, kept_buffers[index].1));
        buffers[COVERAGE] = work.shadow_tiles.unwrap_or(buffers[COVERAGE]);
        Ok(Merged { buffers, clusters: kept_buffers[1].0.texels()?, capacity, can_overflow })
    }
}

pub(super) fn run(
    commands: &mut Commands,
    pipelines: &mut Pipelines,
    work: &Work,
    merged: &Merged,
    scene: DescriptorSet,
    mesh_indices: BufferSlice,
) -> Result<()> {
    let [cull_objects, scan_sums, list_clusters, cull_triangles, write_indices, write_draws] = pipelines.kernels([
        Kernel::Merge("cull_objects", ""),
        Kernel::Merge("scan_sums", ""),
        Kernel::Merge("list_clusters", ""),
        Kernel::Merge("test_triangles", "CULL"),
        Kernel::Merge("write_indices", ""),
        Kernel::Merge("write_draws", ""),
    ])?;
    let occlude =
        (work.occluded_pixels > 0).then(|| pipelines.kernel(Kernel::Merge("test_triangles", "OCCLUDE"))).transpose()?;
    commands.barrier();
    if occlude.is_some() {
        commands.fill(merged.buffers[COVERAGE], 0);
        commands.barrier();
    }
    let inputs = [
        commands.stage_copy(&work.segments)?,
        commands.stage_copy(&work.views)?,
        commands.stage_copy(&work.listed)?,
        mesh_indices,
    ];
    let bindings: Vec<_> = (0..).zip(inputs.into_iter().chain(merged.buffers).map(Binding::Storage)).collect();
    let own = commands.own_set(&cull_objects, &bindings)?;
    commands.bind_scene(&cull_objects, scene, [0, 0]);
    commands.bind_own(&cull_objects, own);

    let (items, segments) = (work.item_count, work.segments.len() as u64);
    let last = match (merged.can_overflow, commands.device.abilities.has_draw_count) {
        (false, _) => (7, &write_draws, Some(segments)),
        (true, true) => (8, &write_draws, Some(items)),
        (true, false) => (9, &write_draws, Some(items)),
    };
    // Each step with its lanes; `None` is one for each visible cluster.
    let listing = [(1, &cull_objects, Some(items)), (2, &scan_sums, Some(1)), (3, &list_clusters, Some(items))];
    let writing = [(4, &cull_triangles, None), (5, &scan_sums, Some(1)), (6, &write_indices, None), last];
    for (step, pipeline, lanes) in
        listing.into_iter().chain(occlude.as_ref().map(|occlude| (4, occlude, None))).chain(writing)
    {
        if step > 1 {
            commands.compute_barrier();
        }
        commands.bind_pipeline(pipeline);
        commands.push(
            pipeline,
            &[items, segments, merged.capacity.x, merged.capacity.y * 3, step].map(|value| value as u32),
        );
        match lanes {
            Some(lanes) => commands.dispatch(UVec3::new(lanes.div_ceil(GROUP) as u32, 1, 1)),
            None => commands.dispatch_indirect(merged.state()),
        }
    }
    commands.barrier();
    Ok(())
}
