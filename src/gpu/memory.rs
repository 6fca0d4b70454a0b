//! Device memory, from gpu-allocator or, with the `vk-mem` feature, from the Vulkan Memory Allocator.

use std::{
    ptr::NonNull,
    sync::atomic::{AtomicU64, Ordering::Relaxed},
};

use ash::vk;

use crate::{Error, Result};

/// Who reads and writes an allocation. Host-visible memory is always coherent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Location {
    Device,
    Upload,
    Readback,
}

pub(super) struct Memory {
    pub raw: vk::DeviceMemory,
    pub offset: u64,
    pub mapped: Option<NonNull<u8>>,
    size: u64,
    allocation: backend::Allocation,
}

// SAFETY: the mapping belongs to no thread, and `Buffer` hands it out under Rust's borrowing rules.
unsafe impl Send for Memory {}
// SAFETY: as above.
unsafe impl Sync for Memory {}

pub(super) struct Allocator {
    backend: backend::Backend,
    bytes: AtomicU64,
    /// How many more allocations may succeed; lowered only to test running out of memory.
    allowance: AtomicU64,
}

impl Allocator {
    pub fn new(instance: &ash::Instance, device: &ash::Device, physical: vk::PhysicalDevice) -> Result<Self> {
        Ok(Self {
            backend: backend::Backend::new(instance, device, physical)?,
            bytes: 0.into(),
            allowance: u64::MAX.into(),
        })
    }

    pub fn allocate(&self, needs: vk::MemoryRequirements, location: Location, is_buffer: bool) -> Result<Memory> {
        self.allowance.try_update(Relaxed, Relaxed, |left| left.checked_sub(1)).map_err(|_| Error::OutOfMemory)?;
        let memory = self.backend.allocate(needs, location, is_buffer)?;
        self.bytes.fetch_add(memory.size, Relaxed);
        Ok(memory)
    }

    /// # Safety
    /// The memory is this allocator's, and the device no longer uses it.
    pub unsafe fn free(&self, memory: Memory) {
        self.bytes.fetch_sub(memory.size, Relaxed);
        // SAFETY: the caller's promise.
        unsafe { self.backend.free(memory.allocation) }
    }

    #[cfg(feature = "vk-mem")]
    pub fn shared(host: std::sync::Arc<vk_mem::Allocator>) -> Self {
        Self { backend: backend::Backend(host), bytes: 0.into(), allowance: u64::MAX.into() }
    }

    pub fn bytes(&self) -> u64 {
        self.bytes.load(Relaxed)
    }

    pub fn limit(&self, count: Option<u64>) {
        self.allowance.store(count.unwrap_or(u64::MAX), Relaxed);
    }
}

#[cfg(not(feature = "vk-mem"))]
mod backend {
    use std::sync::Mutex;

    pub use gpu_allocator::vulkan::Allocation;
    use gpu_allocator::{AllocationError, AllocationSizes, MemoryLocation, vulkan};

    use super::*;
    use crate::gpu::lock;

    pub struct Backend(Mutex<vulkan::Allocator>);

    fn explain(error: AllocationError) -> Error {
        match error {
            AllocationError::OutOfMemory => Error::OutOfMemory,
            other => Error::Environment(format!("cannot allocate GPU memory: {other}")),
        }
    }

    impl Backend {
        pub fn new(
            instance: &ash::Instance,
            device: &ash::Device,
            physical_device: vk::PhysicalDevice,
        ) -> Result<Self> {
            let allocator = vulkan::Allocator::new(&vulkan::AllocatorCreateDesc {
                instance: instance.clone(),
                device: device.clone(),
                physical_device,
                debug_settings: Default::default(),
                buffer_device_address: false,
                // Small first blocks keep start-up short.
                allocation_sizes: AllocationSizes::new(32 << 20, 8 << 20).with_max_device_memblock_size(128 << 20),
            });
            Ok(Self(Mutex::new(allocator.map_err(explain)?)))
        }

        pub fn allocate(
            &self,
            requirements: vk::MemoryRequirements,
            location: Location,
            linear: bool,
        ) -> Result<Memory> {
            let location = match location {
                Location::Device => MemoryLocation::GpuOnly,
                Location::Upload => MemoryLocation::CpuToGpu,
                Location::Readback => MemoryLocation::GpuToCpu,
            };
            let allocation_scheme = vulkan::AllocationScheme::GpuAllocatorManaged;
            let request = vulkan::AllocationCreateDesc { name: "", requirements, location, linear, allocation_scheme };
            let allocation = lock(&self.0).allocate(&request).map_err(explain)?;
            Ok(Memory {
                // SAFETY: the handle is only bound at this allocation's offset, and never freed or mapped directly.
                raw: unsafe { allocation.memory() },
                offset: allocation.offset(),
                mapped: allocation.mapped_ptr().map(NonNull::cast),
                size: requirements.size,
                allocation,
            })
        }

        pub unsafe fn free(&self, allocation: Allocation) {
            // It fails only for another allocator's memory.
            let _ = lock(&self.0).free(allocation);
        }
    }
}

#[cfg(feature = "vk-mem")]
mod backend {
    pub use vk_mem::Allocation;
    use vk_mem::{Alloc, AllocationCreateFlags, AllocationCreateInfo};

    use super::*;
    use crate::gpu::During;

    pub struct Backend(pub std::sync::Arc<vk_mem::Allocator>);

    impl Backend {
        pub fn new(instance: &ash::Instance, device: &ash::Device, physical: vk::PhysicalDevice) -> Result<Self> {
            let info = vk_mem::AllocatorCreateInfo::new(instance, device, physical);
            // SAFETY: `Device` drops the allocator before the device and the instance.
            unsafe { vk_mem::Allocator::new(info) }.during("starting the allocator").map(|own| Self(own.into()))
        }

        pub fn allocate(&self, needs: vk::MemoryRequirements, location: Location, _is_buffer: bool) -> Result<Memory> {
            use vk::MemoryPropertyFlags as Has;
            let host = Has::HOST_VISIBLE | Has::HOST_COHERENT;
            let (flags, required_flags, preferred_flags) = match location {
                Location::Device => (AllocationCreateFlags::empty(), Has::empty(), Has::DEVICE_LOCAL),
                Location::Upload => (AllocationCreateFlags::MAPPED, host, Has::empty()),
                Location::Readback => (AllocationCreateFlags::MAPPED, host, Has::HOST_CACHED),
            };
            let request = AllocationCreateInfo { flags, required_flags, preferred_flags, ..Default::default() };
            // SAFETY: the requirements come from this device.
            let allocation = unsafe { self.0.allocate_memory(&needs, &request) }.during("allocating memory")?;
            let info = self.0.get_allocation_info(&allocation);
            let mapped = NonNull::new(info.mapped_data.cast());
            Ok(Memory { raw: info.device_memory, offset: info.offset, mapped, size: needs.size, allocation })
        }

        pub unsafe fn free(&self, mut allocation: Allocation) {
            // SAFETY: the caller's promise.
            unsafe { self.0.free_memory(&mut allocation) }
        }
    }
}
