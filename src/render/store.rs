//! The retained buffers, and the uploads that keep them in step with the scene.

use std::sync::Arc;

use bytemuck::Pod;
use glam::{UVec3, UVec4};
use rayon::prelude::*;

use super::pipelines::{Kernel, Pipelines};
use crate::{
    Diagnostic, Result,
    batch::Batcher,
    gpu::{Binding, Buffer, BufferSlice, Commands, Device, Location},
    math::AffineRows,
    scene::Moved,
};

/// Up to this many separate edits are copied; more are scattered by a compute shader.
const MOST_COPIES: usize = 32;
/// A run of this many quads is worth a copy of its own.
const LONG_RUN: usize = 256;
const BYTES_PER_TASK: usize = 256 << 10;

/// A device buffer that grows.
pub(super) struct Arena {
    buffer: Buffer,
    contents: &'static str,
    /// In bytes.
    limit: u64,
}

impl Arena {
    pub fn new(device: &Arc<Device>, contents: &'static str, limit: u64) -> Result<Self> {
        Ok(Self { buffer: Buffer::new(device, 4096, Location::Device)?, contents, limit })
    }

    pub fn all(&self) -> BufferSlice {
        self.buffer.all()
    }

    pub fn texels(&self) -> Result<Binding<'static>> {
        self.buffer.texels().map(Binding::Texels)
    }

    /// Makes room for `size` bytes, keeping the contents.
    pub fn reserve(&mut self, commands: &mut Commands, size: u64) -> Result<()> {
        if size <= self.buffer.size() {
            return Ok(());
        }
        let limit = self.limit;
        if size > limit {
            let (contents, needed, most) = (self.contents, size >> 20, limit >> 20);
            return Err(Diagnostic::unsupported(format!(
                "the scene's {contents} take {needed} MiB; this device allows {most}"
            ))
            .into());
        }
        let grown = Buffer::new(
            commands.device,
            size.max(self.buffer.size() * 3 / 2).next_multiple_of(16).min(limit),
            Location::Device,
        )?;
        commands.copy_buffer(self.buffer.all(), grown.all());
        commands.barrier();
        self.buffer = grown;
        Ok(())
    }

    /// Writes arrays at the given byte offsets, which must not overlap.
    fn write<T: Pod>(&self, commands: &mut Commands, writes: &[(u64, &[T])]) -> Result<()> {
        let (staged, mut room) = commands.stage::<u8>(writes.iter().map(|(_, values)| size_of_val(*values)).sum())?;
        let mut ranges: Vec<(u64, u64, u64)> = Vec::new();
        let mut from = 0;
        for &(to, values) in writes {
            let bytes: &[u8] = bytemuck::cast_slice(values);
            let place = room.split_off_mut(..bytes.len()).unwrap_or_default();
            place
                .par_chunks_mut(BYTES_PER_TASK)
                .zip(bytes.par_chunks(BYTES_PER_TASK))
                .for_each(|(to, from)| to.copy_from_slice(from));
            match ranges.last_mut() {
                Some((_, last, size)) if *last + *size == to => *size += bytes.len() as u64,
                _ => ranges.push((from, to, bytes.len() as u64)),
            }
            from += bytes.len() as u64;
        }
        commands.copy_ranges(staged, self.all(), ranges);
        Ok(())
    }

    /// Writes one value at each address, counted in quads.
    fn scatter<T: Pod>(
        &self,
        commands: &mut Commands,
        pipelines: &mut Pipelines,
        addresses: &[u32],
        values: &[T],
    ) -> Result<()> {
        if addresses.len() <= MOST_COPIES {
            let writes =
                addresses.iter().zip(values.chunks(1)).map(|(&address, value)| (u64::from(address) * 16, value));
            return self.write(commands, &writes.collect::<Vec<_>>());
        }
        let buffers = [commands.stage_copy(addresses)?, commands.stage_copy(values)?, self.all()];
        let quads = [size_of_val(values), size_of::<T>()].map(|bytes| (bytes / 16) as u32);
        commands.prepare(&*pipelines.kernel(Kernel::Scatter)?, &buffers.map(Binding::Storage), &quads)?;
        commands.dispatch(UVec3::new(quads[0].div_ceil(256), 1, 1));
        Ok(())
    }
}

pub(super) struct Store {
    pub transforms: Arena,
    pub vertices: Arena,
    pub indices: Arena,
    pub records: Arena,
    /// The ambient probe, then the lights.
    pub lights: Arena,
}

impl Store {
    pub fn new(device: &Arc<Device>) -> Result<Self> {
        let limits = &device.abilities.limits;
        // Byte offsets past 2 GiB overflow in some drivers.
        let as_texels = (u64::from(limits.max_texel_buffer_elements) * 16).min(2047 << 20);
        let as_storage = as_texels.min(u64::from(limits.max_storage_buffer_range) & !15);
        Ok(Self {
            transforms: Arena::new(device, "transforms", as_storage)?,
            vertices: Arena::new(device, "vertices", as_texels)?,
            indices: Arena::new(device, "indices", as_storage)?,
            records: Arena::new(device, "object and material records", as_storage)?,
            lights: Arena::new(device, "lights", as_texels)?,
        })
    }

    pub fn upload_transforms(
        &mut self,
        commands: &mut Commands,
        pipelines: &mut Pipelines,
        worlds: &[AffineRows],
        moved: &Moved,
    ) -> Result<()> {
        let each = size_of::<AffineRows>() as u64;
        self.transforms.reserve(commands, (worlds.len() as u64 + 1) * each)?;
        match moved {
            Moved::All => self.transforms.write(commands, &[(0, &[AffineRows::IDENTITY]), (each, worlds)]),
            Moved::These(slots) if slots.is_empty() => Ok(()),
            Moved::These(slots) => {
                let (addresses, values): (Vec<_>, Vec<_>) =
                    slots.iter().map(|&slot| ((slot + 1) * 3, worlds[slot as usize])).unzip();
                self.transforms.scatter(commands, pipelines, &addresses, &values)
            }
        }
    }

    /// Uploads the meshes and records that the batcher has changed, ready for whatever comes next.
    pub fn flush(&mut self, commands: &mut Commands, pipelines: &mut Pipelines, batcher: &mut Batcher) -> Result<()> {
        let (meshes, runs) = (std::mem::take(&mut batcher.meshes.uploads), batcher.records.take_dirty());
        if meshes.is_empty() && runs.is_empty() {
            return Ok(());
        }
        // Earlier passes of this frame may still be reading.
        commands.barrier();
        self.vertices.reserve(commands, u64::from(batcher.meshes.vertex_ranges.end) * 16)?;
        self.indices.reserve(commands, u64::from(batcher.meshes.index_ranges.end) * 4)?;
        let vertices: Vec<_> =
            meshes.iter().map(|mesh| (u64::from(mesh.first_vertex) * 16, &mesh.packed.vertices[..])).collect();
        self.vertices.write(commands, &vertices)?;
        let indices: Vec<_> =
            meshes.iter().map(|mesh| (u64::from(mesh.first_index) * 4, &mesh.packed.indices[..])).collect();
        self.indices.write(commands, &indices)?;

        let quads = batcher.records.quads();
        self.records.reserve(commands, size_of_val(quads) as u64)?;
        let are_few = runs.len() <= MOST_COPIES;
        let (long, short): (Vec<_>, Vec<_>) = runs.into_iter().partition(|run| are_few || run.len() >= LONG_RUN);
        let long: Vec<_> =
            long.iter().map(|run| (u64::from(run.start) * 16, &quads[run.start as usize..run.end as usize])).collect();
        self.records.write(commands, &long)?;
        commands.barrier();
        if !short.is_empty() {
            let (addresses, values): (Vec<u32>, Vec<UVec4>) =
                short.into_iter().flatten().map(|at| (at, quads[at as usize])).unzip();
            self.records.scatter(commands, pipelines, &addresses, &values)?;
            commands.barrier();
        }
        Ok(())
    }
}
