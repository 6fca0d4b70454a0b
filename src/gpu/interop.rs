//! Drawing inside a program that has its own Vulkan device. `examples/host_frame.rs` shows it whole.

use std::sync::Arc;

pub use ash;
use ash::vk;
use glam::UVec2;
#[cfg(feature = "vk-mem")]
pub use vk_mem;

pub use super::features::Features;
use super::{Commands, Device, Format, Image, ImageInfo, image::Use, instance::Instance, memory::Allocator};
use crate::{Diagnostic, Error, Result, math::ColorSpace};

/// A host's device, for [`Renderer::on_host`](crate::render::Renderer::on_host).
pub struct Host {
    instance: Instance,
    physical: vk::PhysicalDevice,
    device: ash::Device,
    queue_family: u32,
    features: Features,
    allocator: Option<Allocator>,
}

impl Host {
    /// The renderer will use queue 0 of `queue_family`, which must have graphics and compute.
    ///
    /// # Safety
    /// - `device` was made from `physical` with that queue, and with at least `features`, which came from
    ///   [`Features::of`]. The instance asked for Vulkan 1.3.
    /// - The instance and the device outlive the renderer.
    /// - No other thread uses the queue during a call to the renderer, or while it is dropped.
    pub unsafe fn new(
        entry: &ash::Entry,
        instance: &ash::Instance,
        physical: vk::PhysicalDevice,
        device: &ash::Device,
        queue_family: u32,
        features: Features,
    ) -> Self {
        let instance = Instance::borrowed(entry.clone(), instance.clone());
        Self { instance, physical, device: device.clone(), queue_family, features, allocator: None }
    }

    /// Allocates through the host's own allocator.
    ///
    /// # Safety
    /// It was made for the same device.
    #[cfg(feature = "vk-mem")]
    pub unsafe fn with_allocator(self, allocator: Arc<vk_mem::Allocator>) -> Self {
        Self { allocator: Some(Allocator::shared(allocator)), ..self }
    }

    pub(crate) fn adopt(self, bindless: bool) -> Result<Arc<Device>> {
        let mut candidate = self.instance.describe(self.physical);
        if let Some(lack) = candidate.info.lacks {
            return Err(Error::Environment(format!("{} lacks {lack}", candidate.info.name)));
        }
        candidate.queue_family = self.queue_family;
        candidate.info.bindless &= bindless;
        let allocator =
            self.allocator.map_or_else(|| Allocator::new(&self.instance.raw, &self.device, self.physical), Ok)?;
        // SAFETY: the promise made to `new`.
        unsafe { Device::around(self.instance, self.device, candidate, &self.features, allocator) }
    }
}

/// A host's command buffer and image, for one call of [`Renderer::record`](crate::render::Renderer::record).
pub struct HostFrame {
    pub(super) commands: vk::CommandBuffer,
    image: vk::Image,
    info: ImageInfo,
}

impl HostFrame {
    /// The image is replaced whole, the right way up, and left in `COLOR_ATTACHMENT_OPTIMAL`, ready for the host to
    /// draw over. The recorded barriers wait for all earlier commands on the queue, so the image may be in any layout.
    ///
    /// `format` is `R8G8B8A8` or `B8G8R8A8`: `UNORM` for a Gamma scene, and `SRGB` for a Linear one.
    ///
    /// # Safety
    /// - `commands` is a primary buffer of the renderer's queue family. It is recording, outside a render pass.
    /// - `image` is a flat image of that format and size with one sample, level and layer, and has `TRANSFER_DST` and
    ///   `COLOR_ATTACHMENT` usage.
    /// - The host submits `commands` once, to the renderer's queue, before it next calls or drops the renderer. It
    ///   does so even if recording fails.
    /// - The host binds its own pipelines, descriptor sets and dynamic state again afterwards.
    pub unsafe fn new(commands: vk::CommandBuffer, image: vk::Image, format: vk::Format, size: UVec2) -> Self {
        Self { commands, image, info: ImageInfo::target(size, Format::Foreign(format)) }
    }

    pub(crate) fn receive(&self, commands: &mut Commands, picture: &Image, color_space: ColorSpace) -> Result<()> {
        if self.info.format.is_srgb() != (color_space == ColorSpace::Linear) {
            return Err(Diagnostic::error(
                "the host's image must be SRGB for a Linear scene, and UNORM for a Gamma one",
            )
            .into());
        }
        let image = Image::borrowed(commands.device, self.image, self.info);
        commands.barrier();
        commands.copy_image(picture, &image, 0, true);
        commands.transition(&image, Use::Color);
        Ok(())
    }
}
