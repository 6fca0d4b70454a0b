//! The logical device, and the retirement of what was made from it.

use std::{
    collections::VecDeque,
    mem::ManuallyDrop,
    sync::{
        Arc, Mutex,
        atomic::{AtomicU64, AtomicUsize, Ordering},
    },
};

use ash::vk;

use super::{
    During,
    descriptor::Descriptors,
    features::{Features, has_bindless},
    instance::{Candidate, DeviceInfo, Instance, has_extension},
    lock,
    memory::{Allocator, Memory},
};
use crate::Result;

/// What a dropped wrapper leaves for the device to destroy.
pub(super) enum Retired {
    Buffer(vk::Buffer),
    TexelView(vk::BufferView),
    Image(vk::Image),
    View(vk::ImageView),
    Memory(Memory),
    Pipeline(vk::Pipeline),
    BindlessSlot(u32),
}

/// What the renderer needs to know of the device.
#[derive(Clone, Debug)]
pub(crate) struct Abilities {
    pub info: DeviceInfo,
    pub limits: vk::PhysicalDeviceLimits,
    pub features: vk::PhysicalDeviceFeatures,
    pub has_draw_count: bool,
    pub has_mirror_once: bool,
    pub timestamp_bits: u32,
    pub depth_stencil_format: vk::Format,
}

pub(crate) struct Device {
    pub abilities: Abilities,
    pub(super) raw: ash::Device,
    #[cfg(feature = "window")]
    pub(super) physical: vk::PhysicalDevice,
    pub(super) queue_family: u32,
    pub(super) allocator: ManuallyDrop<Allocator>,
    pub(super) descriptors: Mutex<Descriptors>,
    /// The serial of the submission being recorded, or of the next one.
    pub(super) serial: AtomicU64,
    retired: Mutex<VecDeque<(u64, Retired)>>,
    living: AtomicUsize,
    pub(super) instance: Instance,
}

impl Device {
    /// Opens the best device whose name contains `name`.
    pub fn headless(name: Option<&str>, validate: bool, bindless: bool) -> Result<Arc<Self>> {
        let instance = Instance::new(validate, &[])?;
        let candidate = instance.choose(name, |_| true)?;
        Self::open(instance, candidate, bindless, Vec::new())
    }

    pub(super) fn open(
        instance: Instance,
        mut candidate: Candidate,
        bindless: bool,
        mut extensions: Vec<*const std::ffi::c_char>,
    ) -> Result<Arc<Self>> {
        candidate.info.bindless &= bindless;
        let Candidate { physical, queue_family, .. } = candidate;
        // SAFETY: `physical` is the instance's and has Vulkan 1.3, and only features that it reports are enabled.
        unsafe {
            let features = Features::of(&instance.raw, physical);
            let Features { core, mut vulkan12, mut vulkan13 } = features;
            let available =
                instance.raw.enumerate_device_extension_properties(physical).during("listing extensions")?;
            if has_extension(&available, ash::khr::portability_subset::NAME) {
                extensions.push(ash::khr::portability_subset::NAME.as_ptr());
            }
            let queues =
                [vk::DeviceQueueCreateInfo::default().queue_family_index(queue_family).queue_priorities(&[1.0])];
            let create = vk::DeviceCreateInfo::default()
                .queue_create_infos(&queues)
                .enabled_extension_names(&extensions)
                .enabled_features(&core)
                .push_next(&mut vulkan12)
                .push_next(&mut vulkan13);
            let raw = instance.raw.create_device(physical, &create, None).during("opening the device")?;
            let allocator = Allocator::new(&instance.raw, &raw, physical).inspect_err(|_| raw.destroy_device(None))?;
            Self::around(instance, raw, candidate, &features, allocator)
        }
    }

    /// # Safety
    /// `raw` was made from the candidate, with these features and a queue of its family.
    pub(super) unsafe fn around(
        instance: Instance,
        raw: ash::Device,
        Candidate { physical, mut info, queue_family }: Candidate,
        features: &Features,
        allocator: Allocator,
    ) -> Result<Arc<Self>> {
        info.bindless &= has_bindless(&features.vulkan12);
        // SAFETY: the caller's promise.
        unsafe {
            // Vulkan promises one of the two formats.
            let precise = instance.raw.get_physical_device_format_properties(physical, vk::Format::D32_SFLOAT_S8_UINT);
            let has_precise =
                precise.optimal_tiling_features.contains(vk::FormatFeatureFlags::DEPTH_STENCIL_ATTACHMENT);
            let families = instance.raw.get_physical_device_queue_family_properties(physical);
            let abilities = Abilities {
                info,
                limits: instance.raw.get_physical_device_properties(physical).limits,
                features: features.core,
                has_draw_count: features.vulkan12.draw_indirect_count != 0,
                has_mirror_once: features.vulkan12.sampler_mirror_clamp_to_edge != 0,
                timestamp_bits: families[queue_family as usize].timestamp_valid_bits,
                depth_stencil_format: if has_precise {
                    vk::Format::D32_SFLOAT_S8_UINT
                } else {
                    vk::Format::D24_UNORM_S8_UINT
                },
            };
            let device = Self {
                abilities,
                raw,
                #[cfg(feature = "window")]
                physical,
                queue_family,
                allocator: ManuallyDrop::new(allocator),
                descriptors: Mutex::default(),
                serial: AtomicU64::new(1),
                retired: Mutex::default(),
                living: AtomicUsize::new(0),
                instance,
            };
            lock(&device.descriptors).prepare(&device)?;
            Ok(Arc::new(device))
        }
    }

    /// The fewest samples a pixel that are at least `wanted`, else the most that the device has.
    pub fn sample_count(&self, wanted: u32) -> u32 {
        let limits = &self.abilities.limits;
        let offered = limits.framebuffer_color_sample_counts
            & limits.framebuffer_depth_sample_counts
            & limits.framebuffer_stencil_sample_counts;
        let counts = (0..7).map(|bit| 1 << bit).filter(|count| offered.as_raw() & count != 0);
        counts.clone().find(|&count| count >= wanted).or(counts.max()).unwrap_or(1)
    }

    /// What the validation layer has said since the last call.
    pub fn take_messages(&self) -> Vec<String> {
        self.instance.take_messages()
    }

    /// How many buffers, images, views, allocations and pipelines exist.
    pub fn object_count(&self) -> usize {
        self.living.load(Ordering::Relaxed)
    }

    /// Bytes allocated for buffers and images.
    pub fn memory_bytes(&self) -> u64 {
        self.allocator.bytes()
    }

    /// Lets the next `count` allocations succeed, and makes those after them fail. `None` ends that.
    pub fn limit_allocations(&self, count: Option<u64>) {
        self.allocator.limit(count);
    }

    /// Counts an object that will later be retired.
    pub(super) fn track<T>(&self, object: T) -> T {
        self.living.fetch_add(1, Ordering::Relaxed);
        object
    }

    pub(super) fn retire(&self, object: Retired) {
        lock(&self.retired).push_back((self.serial.load(Ordering::Relaxed), object));
    }

    /// Destroys what was retired up to the submission `finished`, which the caller has waited for.
    pub(super) fn collect(&self, finished: u64) {
        let mut retired = lock(&self.retired);
        while let Some((_, object)) = retired.pop_front_if(|(serial, _)| *serial <= finished) {
            self.living.fetch_sub(1, Ordering::Relaxed);
            // SAFETY: its wrapper is gone, and no unfinished submission can refer to it (lifetime rule).
            unsafe {
                match object {
                    Retired::Buffer(buffer) => self.raw.destroy_buffer(buffer, None),
                    Retired::TexelView(view) => self.raw.destroy_buffer_view(view, None),
                    Retired::Image(image) => self.raw.destroy_image(image, None),
                    Retired::View(view) => self.raw.destroy_image_view(view, None),
                    Retired::Memory(memory) => self.allocator.free(memory),
                    Retired::Pipeline(pipeline) => self.raw.destroy_pipeline(pipeline, None),
                    Retired::BindlessSlot(slot) => lock(&self.descriptors).free_slot(slot),
                }
            }
        }
    }
}

impl Drop for Device {
    fn drop(&mut self) {
        // The queue waited for its submissions before it let go of the device.
        self.collect(u64::MAX);
        // SAFETY: every wrapper held the device alive, so none is left; the allocator is not used again.
        unsafe {
            lock(&self.descriptors).destroy(&self.raw);
            ManuallyDrop::drop(&mut self.allocator);
            if self.instance.is_owned {
                self.raw.destroy_device(None);
            }
        }
    }
}
