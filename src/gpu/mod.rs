//! Vulkan: the device, memory, descriptor sets, pipelines, commands and the swapchain. All `unsafe` is here.
//!
//! Three rules make the `unsafe` blocks hold, and their comments refer to them.
//! - *Lifetime*: every wrapper keeps its [`Device`] alive, and dropping one only retires it. It is destroyed once the
//!   submission being recorded at that moment has finished.
//! - *One thread*: the queue, command buffers and descriptor pools are reached only through `&mut Queue`.
//! - *Valid use*: callers in `render` pass ranges and bindings that fit; every rendering test checks that under the
//!   validation layer, and robust buffer access bounds what shaders read.

mod buffer;
mod commands;
mod descriptor;
mod device;
mod features;
mod image;
mod instance;
pub mod interop;
mod memory;
mod pipeline;
mod queue;
mod rendering;
#[cfg(feature = "window")]
mod swapchain;

pub(crate) use buffer::{Buffer, BufferSlice, TexelView};
pub(crate) use commands::Commands;
pub(crate) use descriptor::{Binding, BindlessImage, DescriptorKind, DescriptorSet};
pub(crate) use device::Device;
pub(crate) use image::{Format, Image, ImageInfo};
pub use instance::{DeviceInfo, devices};
pub(crate) use memory::Location;
pub(crate) use pipeline::{Pipeline, RasterInfo, TargetFormats};
pub(crate) use queue::Queue;
pub(crate) use rendering::{Attachment, Viewport};
#[cfg(feature = "window")]
pub use swapchain::PresentMode;
#[cfg(feature = "window")]
pub(crate) use swapchain::Swapchain;

use ash::vk;

use crate::{Error, Result};

/// Turns a Vulkan result into this crate's, keeping its cause.
trait During<T> {
    fn during(self, action: &str) -> Result<T>;
}

impl<T> During<T> for ash::prelude::VkResult<T> {
    fn during(self, action: &str) -> Result<T> {
        self.map_err(|code| match code {
            vk::Result::ERROR_DEVICE_LOST => Error::DeviceLost,
            vk::Result::ERROR_OUT_OF_DEVICE_MEMORY | vk::Result::ERROR_OUT_OF_HOST_MEMORY => Error::OutOfMemory,
            _ => Error::Environment(format!("Vulkan failed while {action}: {code:?}")),
        })
    }
}

/// Locks a mutex whose contents stay valid if a holder panics.
fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
