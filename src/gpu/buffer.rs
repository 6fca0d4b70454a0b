//! Buffers.

use std::sync::{Arc, OnceLock};

use ash::vk;

use super::{
    Device, During,
    device::Retired,
    memory::{Location, Memory},
};
use crate::Result;

/// A buffer that serves every use: storage, uniforms, texels, indices, indirect commands and copies.
pub(crate) struct Buffer {
    device: Arc<Device>,
    raw: vk::Buffer,
    memory: Option<Memory>,
    size: u64,
    texels: OnceLock<TexelView>,
}

/// A whole buffer as quads of words.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TexelView(pub(super) vk::BufferView);

/// Part of a buffer, for the submission being recorded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct BufferSlice {
    pub(super) raw: vk::Buffer,
    pub(super) offset: u64,
    pub size: u64,
}

impl BufferSlice {
    pub fn slice(self, offset: u64, size: u64) -> Self {
        assert!(offset + size <= self.size, "the slice leaves its buffer");
        Self { raw: self.raw, offset: self.offset + offset, size }
    }
}

impl Buffer {
    pub fn new(device: &Arc<Device>, size: u64, location: Location) -> Result<Self> {
        use vk::BufferUsageFlags as For;
        let usage = For::STORAGE_BUFFER
            | For::UNIFORM_BUFFER
            | For::UNIFORM_TEXEL_BUFFER
            | For::INDEX_BUFFER
            | For::INDIRECT_BUFFER
            | For::TRANSFER_SRC
            | For::TRANSFER_DST;
        let size = size.max(16);
        // SAFETY: the memory meets the buffer's requirements, and is bound once.
        unsafe {
            let info = vk::BufferCreateInfo::default().size(size).usage(usage);
            let raw = device.track(device.raw.create_buffer(&info, None).during("creating a buffer")?);
            let mut buffer = Self { device: device.clone(), raw, memory: None, size, texels: OnceLock::new() };
            let needs = device.raw.get_buffer_memory_requirements(raw);
            // Mapped memory is read as slices of vectors.
            let needs = needs.alignment(needs.alignment.max(16));
            let memory = buffer.memory.insert(device.track(device.allocator.allocate(needs, location, true)?));
            device.raw.bind_buffer_memory(raw, memory.raw, memory.offset).during("binding a buffer")?;
            Ok(buffer)
        }
    }

    pub fn size(&self) -> u64 {
        self.size
    }

    pub fn all(&self) -> BufferSlice {
        BufferSlice { raw: self.raw, offset: 0, size: self.size }
    }

    /// The caller keeps the size within the device's `maxTexelBufferElements`.
    pub fn texels(&self) -> Result<TexelView> {
        if let Some(view) = self.texels.get() {
            return Ok(*view);
        }
        let info = vk::BufferViewCreateInfo::default()
            .buffer(self.raw)
            .format(vk::Format::R32G32B32A32_UINT)
            .range(self.size & !15);
        // SAFETY: every device has this format for texel buffers, and the range is whole texels within the buffer.
        let view = unsafe { self.device.raw.create_buffer_view(&info, None) }.during("creating a buffer view")?;
        Ok(*self.texels.get_or_init(|| self.device.track(TexelView(view))))
    }

    /// The contents of a host-visible buffer. No unfinished submission may write the part that is read.
    pub fn bytes(&mut self) -> &mut [u8] {
        let mapped = self.memory.as_ref().and_then(|memory| memory.mapped).expect("the buffer is host-visible");
        // SAFETY: the mapping covers `size` bytes, and lives as long as `self`, which is borrowed exclusively.
        unsafe { std::slice::from_raw_parts_mut(mapped.as_ptr(), self.size as usize) }
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        self.texels.get().inspect(|view| self.device.retire(Retired::TexelView(view.0)));
        self.device.retire(Retired::Buffer(self.raw));
        self.memory.take().into_iter().for_each(|memory| self.device.retire(Retired::Memory(memory)));
    }
}
