//! Recording copies, barriers and compute work. `rendering.rs` adds the draws.
//!
//! Image barriers are derived from each image's last use. Buffers are ordered by [`Commands::barrier`].

use std::sync::{Arc, atomic::Ordering};

use ash::vk;
use bytemuck::Pod;
use glam::{UVec2, UVec3};

use super::{
    Binding, BufferSlice, DescriptorSet, Device, Image, Pipeline,
    image::{Use, extent},
    lock,
    queue::{MAX_TIMESTAMPS, Slot},
};
use crate::Result;

/// The submission being recorded. Its `unsafe` blocks hold by the three rules in `mod.rs`.
pub(crate) struct Commands<'a> {
    pub device: &'a Arc<Device>,
    pub(super) raw: vk::CommandBuffer,
    pub(super) slot: &'a mut Slot,
    pub(super) is_rendering: bool,
    /// The semaphore to signal, if a swapchain image was acquired.
    pub(super) presented: Option<vk::Semaphore>,
}

impl<'a> Commands<'a> {
    pub(super) fn begin(device: &'a Arc<Device>, raw: vk::CommandBuffer, slot: &'a mut Slot) -> Self {
        let mut commands = Self { device, raw, slot, is_rendering: false, presented: None };
        // SAFETY: the pool's last submission has finished.
        unsafe { device.raw.cmd_reset_query_pool(commands.raw, commands.slot.queries, 0, MAX_TIMESTAMPS as u32) };
        commands.barrier();
        commands.timestamp("start");
        commands
    }

    pub(super) fn end(mut self) -> Option<vk::Semaphore> {
        self.end_rendering();
        self.barrier_between(
            vk::PipelineStageFlags2::ALL_COMMANDS,
            vk::PipelineStageFlags2::HOST,
            vk::AccessFlags2::HOST_READ,
        );
        self.presented
    }

    /// Names this submission in [`Queue::take_finished`](super::Queue::take_finished).
    pub fn serial(&self) -> u64 {
        self.device.serial.load(Ordering::Relaxed)
    }

    /// How many bytes this submission has staged so far.
    pub fn uploaded_bytes(&self) -> u64 {
        self.slot.uploaded_bytes
    }

    /// Marks the end of the work called `label`. Past the pool's size, time goes to no label.
    pub fn timestamp(&mut self, label: &'static str) {
        let index = self.slot.labels.len();
        if index < MAX_TIMESTAMPS && self.device.abilities.timestamp_bits > 0 {
            self.slot.labels.push(label);
            let stage = vk::PipelineStageFlags2::ALL_COMMANDS;
            // SAFETY: the query was reset in `begin`.
            unsafe { self.device.raw.cmd_write_timestamp2(self.raw, stage, self.slot.queries, index as u32) }
        }
    }

    /// Makes everything so far finish, and its writes visible, before anything later starts.
    pub fn barrier(&mut self) {
        self.barrier_between(
            vk::PipelineStageFlags2::ALL_COMMANDS,
            vk::PipelineStageFlags2::ALL_COMMANDS,
            vk::AccessFlags2::MEMORY_READ | vk::AccessFlags2::MEMORY_WRITE,
        );
    }

    /// A lighter [`Self::barrier`], between one dispatch and the next.
    pub fn compute_barrier(&mut self) {
        use vk::{AccessFlags2 as Access, PipelineStageFlags2 as Stage};
        let access = Access::SHADER_READ | Access::SHADER_WRITE | Access::INDIRECT_COMMAND_READ;
        self.barrier_between(Stage::COMPUTE_SHADER, Stage::COMPUTE_SHADER | Stage::DRAW_INDIRECT, access);
    }

    fn barrier_between(
        &mut self,
        earlier: vk::PipelineStageFlags2,
        stages: vk::PipelineStageFlags2,
        access: vk::AccessFlags2,
    ) {
        let barriers = [vk::MemoryBarrier2::default()
            .src_stage_mask(earlier)
            .src_access_mask(vk::AccessFlags2::MEMORY_WRITE)
            .dst_stage_mask(stages)
            .dst_access_mask(access)];
        // SAFETY: recording, outside a render pass.
        unsafe {
            self.device.raw.cmd_pipeline_barrier2(self.raw, &vk::DependencyInfo::default().memory_barriers(&barriers))
        }
    }

    pub(super) fn transition(&mut self, image: &Image, next: Use) {
        let last = std::mem::replace(&mut *lock(&image.last_use), next);
        if last != next || !matches!(next, Use::Sampled | Use::CopyFrom) {
            self.transition_range(image, image.range(), last, next);
        }
    }

    fn transition_range(&mut self, image: &Image, range: vk::ImageSubresourceRange, last: Use, next: Use) {
        let ((src_stage_mask, src_access_mask, old_layout), (dst_stage_mask, dst_access_mask, new_layout)) =
            (last.scope(), next.scope());
        let barriers = [vk::ImageMemoryBarrier2 {
            src_stage_mask,
            src_access_mask,
            dst_stage_mask,
            dst_access_mask,
            old_layout,
            new_layout,
            src_queue_family_index: vk::QUEUE_FAMILY_IGNORED,
            dst_queue_family_index: vk::QUEUE_FAMILY_IGNORED,
            image: image.raw,
            subresource_range: range,
            ..Default::default()
        }];
        // SAFETY: recording, outside a render pass; `last` is the range's real state.
        unsafe {
            self.device
                .raw
                .cmd_pipeline_barrier2(self.raw, &vk::DependencyInfo::default().image_memory_barriers(&barriers))
        }
    }

    /// Readies an image for shaders to sample. Call it outside a render pass.
    pub fn prepare_sampling(&mut self, image: &Image) {
        self.transition(image, Use::Sampled);
    }

    /// Host-visible memory for `count` values, which the caller fills before the submission.
    pub fn stage<T: Pod>(&mut self, count: usize) -> Result<(BufferSlice, &mut [T])> {
        let size = count * size_of::<T>();
        let (slice, bytes) = self.slot.stage(self.device, size as u64)?;
        Ok((slice, bytemuck::cast_slice_mut(&mut bytes[..size])))
    }

    pub fn stage_copy<T: Pod>(&mut self, values: &[T]) -> Result<BufferSlice> {
        let (slice, staged) = self.stage(values.len())?;
        staged.copy_from_slice(values);
        Ok(slice)
    }

    /// Copies `(source offset, target offset, size)` ranges, in bytes.
    pub fn copy_ranges(
        &mut self,
        source: BufferSlice,
        target: BufferSlice,
        ranges: impl IntoIterator<Item = (u64, u64, u64)>,
    ) {
        let regions = ranges.into_iter().filter(|range| range.2 > 0).map(|(from, to, size)| vk::BufferCopy {
            src_offset: source.slice(from, size).offset,
            dst_offset: target.slice(to, size).offset,
            size,
        });
        let regions: smallvec::SmallVec<[_; 4]> = regions.collect();
        if !regions.is_empty() {
            // SAFETY: `slice` checked the ranges.
            unsafe { self.device.raw.cmd_copy_buffer(self.raw, source.raw, target.raw, &regions) }
        }
    }

    pub fn copy_buffer(&mut self, source: BufferSlice, target: BufferSlice) {
        self.copy_ranges(source, target, [(0, 0, source.size)]);
    }

    pub fn fill(&mut self, target: BufferSlice, word: u32) {
        // SAFETY: slices lie within their buffer.
        unsafe { self.device.raw.cmd_fill_buffer(self.raw, target.raw, target.offset, target.size, word) }
    }

    /// Writes a box of the largest level from tightly packed texels, in every layer.
    pub fn write_image(&mut self, source: BufferSlice, image: &Image, corner: UVec2, size: UVec3) {
        self.transition(image, Use::CopyTo);
        let region = vk::BufferImageCopy::default()
            .buffer_offset(source.offset)
            .image_subresource(image.level(0))
            .image_offset(vk::Offset3D { x: corner.x as i32, y: corner.y as i32, z: 0 })
            .image_extent(extent(size));
        // SAFETY: valid-use rule.
        unsafe {
            self.device.raw.cmd_copy_buffer_to_image(self.raw, source.raw, image.raw, Use::CopyTo.scope().2, &[region])
        }
    }

    pub fn read_image(&mut self, image: &Image, mip: u32, target: BufferSlice) {
        self.transition(image, Use::CopyFrom);
        let region = vk::BufferImageCopy::default()
            .buffer_offset(target.offset)
            .image_subresource(image.level(mip))
            .image_extent(extent(image.info.extent(mip)));
        // SAFETY: valid-use rule.
        unsafe {
            self.device.raw.cmd_copy_image_to_buffer(
                self.raw,
                image.raw,
                Use::CopyFrom.scope().2,
                target.raw,
                &[region],
            )
        }
    }

    /// Copies a flat picture into a layer of `target`: resolving samples, or else scaling, converting and `flip`ping.
    pub fn copy_image(&mut self, source: &Image, target: &Image, layer: u32, flip: bool) {
        self.transition(source, Use::CopyFrom);
        self.transition(target, Use::CopyTo);
        let (from, to) = (source.level(0), target.level(0).base_array_layer(layer).layer_count(1));
        if source.info == target.info && !flip {
            // A plain copy is cheaper, and Mesa 22's lavapipe crashes in a blit once over 32 textures have been bound.
            let region = vk::ImageCopy::default()
                .src_subresource(from)
                .dst_subresource(to)
                .extent(extent(source.info.extent(0)));
            let (from, to) = (Use::CopyFrom.scope().2, Use::CopyTo.scope().2);
            // SAFETY: the images are alike.
            return unsafe { self.device.raw.cmd_copy_image(self.raw, source.raw, from, target.raw, to, &[region]) };
        }
        if source.info.samples == 1 {
            let mut corners = corners(target, 0);
            if flip {
                (corners[0].y, corners[1].y) = (corners[1].y, 0);
            }
            return self.blit(source, from, target, to, corners);
        }
        let region =
            vk::ImageResolve::default().src_subresource(from).dst_subresource(to).extent(extent(source.info.extent(0)));
        let (from, to) = (Use::CopyFrom.scope().2, Use::CopyTo.scope().2);
        // SAFETY: valid-use rule: a resolve has the same size and format on both sides.
        unsafe { self.device.raw.cmd_resolve_image(self.raw, source.raw, from, target.raw, to, &[region]) }
    }

    fn blit(
        &mut self,
        source: &Image,
        src_subresource: vk::ImageSubresourceLayers,
        target: &Image,
        dst_subresource: vk::ImageSubresourceLayers,
        dst_offsets: [vk::Offset3D; 2],
    ) {
        let region = vk::ImageBlit {
            src_subresource,
            src_offsets: corners(source, src_subresource.mip_level),
            dst_subresource,
            dst_offsets,
        };
        let (from, to) = (Use::CopyFrom.scope().2, Use::CopyTo.scope().2);
        // SAFETY: Vulkan promises filtered blits for every colour `Format`.
        unsafe {
            self.device.raw.cmd_blit_image(self.raw, source.raw, from, target.raw, to, &[region], vk::Filter::LINEAR)
        }
    }

    /// Fills the smaller levels from the largest, and readies the image for sampling.
    pub fn finish_texture(&mut self, image: &Image) {
        if image.info.mips > 1 {
            self.transition(image, Use::CopyTo);
            for mip in 0..image.info.mips {
                if mip > 0 {
                    self.blit(image, image.level(mip - 1), image, image.level(mip), corners(image, mip));
                }
                self.transition_range(
                    image,
                    image.range().base_mip_level(mip).level_count(1),
                    Use::CopyTo,
                    Use::CopyFrom,
                );
            }
            *lock(&image.last_use) = Use::CopyFrom;
        }
        self.prepare_sampling(image);
    }

    /// Sets every texel to zero: black, or the far plane.
    pub fn zero_image(&mut self, image: &Image) {
        self.transition(image, Use::CopyTo);
        let (raw, layout, ranges) = (&self.device.raw, Use::CopyTo.scope().2, [image.range()]);
        // SAFETY: the call matches the image's aspects.
        unsafe {
            if image.info.format.is_depth() {
                raw.cmd_clear_depth_stencil_image(self.raw, image.raw, layout, &Default::default(), &ranges);
            } else {
                raw.cmd_clear_color_image(self.raw, image.raw, layout, &Default::default(), &ranges);
            }
        }
    }

    /// Makes set 0 from its bindings in order.
    pub fn scene_set(&mut self, bindings: [Binding; 8]) -> Result<DescriptorSet> {
        let layout = lock(&self.device.descriptors).scene_layout;
        let numbered: [_; 8] = std::array::from_fn(|index| (index as u32, bindings[index]));
        self.slot.descriptors.set(self.device, layout, &numbered)
    }

    /// Makes a set 2 for `pipeline`, or any other with the same bindings. Outside a render pass it also readies images.
    pub fn own_set(&mut self, pipeline: &Pipeline, bindings: &[(u32, Binding)]) -> Result<DescriptorSet> {
        for (_, binding) in bindings {
            match binding {
                Binding::Image(image) if !self.is_rendering => self.transition(image, Use::Sampled),
                Binding::StorageImage(image, _) => self.transition(image, Use::Stored),
                _ => {}
            }
        }
        self.slot.descriptors.set(self.device, pipeline.layout.own_set, bindings)
    }

    pub fn bind_pipeline(&mut self, pipeline: &Pipeline) {
        // SAFETY: lifetime rule.
        unsafe { self.device.raw.cmd_bind_pipeline(self.raw, pipeline.bind_point, pipeline.raw) }
    }

    /// Binds set 0, with the offsets of the view's and the draw's uniforms, and the bindless table.
    pub fn bind_scene(&mut self, pipeline: &Pipeline, scene: DescriptorSet, offsets: [u32; 2]) {
        let table = lock(&self.device.descriptors).bindless_set;
        let sets = [scene.0, table.unwrap_or_default()];
        self.bind_sets(pipeline, 0, &sets[..1 + usize::from(table.is_some())], &offsets);
    }

    pub fn bind_own(&mut self, pipeline: &Pipeline, own: DescriptorSet) {
        self.bind_sets(pipeline, 2, &[own.0], &[]);
    }

    fn bind_sets(&mut self, pipeline: &Pipeline, first: u32, sets: &[vk::DescriptorSet], offsets: &[u32]) {
        // SAFETY: valid-use rule.
        unsafe {
            self.device.raw.cmd_bind_descriptor_sets(
                self.raw,
                pipeline.bind_point,
                pipeline.layout.pipeline,
                first,
                sets,
                offsets,
            )
        }
    }

    /// Binds a pipeline with a new set 2 of the given bindings in order, and sets its push constants.
    pub fn prepare<T: Pod>(&mut self, pipeline: &Pipeline, bindings: &[Binding], constants: &T) -> Result<()> {
        let numbered: smallvec::SmallVec<[_; 12]> = (0..).zip(bindings.iter().copied()).collect();
        let set = self.own_set(pipeline, &numbered)?;
        self.bind_pipeline(pipeline);
        self.bind_own(pipeline, set);
        self.push(pipeline, constants);
        Ok(())
    }

    pub fn push<T: Pod>(&mut self, pipeline: &Pipeline, constants: &T) {
        const { assert!(size_of::<T>() <= super::descriptor::PUSH_CONSTANT_BYTES as usize) };
        let bytes = bytemuck::bytes_of(constants);
        // SAFETY: every layout has this one range, for all stages.
        unsafe {
            self.device.raw.cmd_push_constants(self.raw, pipeline.layout.pipeline, vk::ShaderStageFlags::ALL, 0, bytes)
        }
    }

    pub fn dispatch(&mut self, groups: UVec3) {
        // SAFETY: valid-use rule.
        unsafe { self.device.raw.cmd_dispatch(self.raw, groups.x, groups.y, groups.z) }
    }

    pub fn dispatch_indirect(&mut self, groups: BufferSlice) {
        // SAFETY: valid-use rule.
        unsafe { self.device.raw.cmd_dispatch_indirect(self.raw, groups.raw, groups.offset) }
    }
}

fn corners(image: &Image, mip: u32) -> [vk::Offset3D; 2] {
    let size = image.info.extent(mip).as_ivec3();
    [vk::Offset3D::default(), vk::Offset3D { x: size.x, y: size.y, z: size.z }]
}
