//! Images, their views and the table of their uses.

use std::sync::{Arc, Mutex};

use ash::vk;
use glam::{UVec2, UVec3};

use super::{
    Device, During,
    device::Retired,
    lock,
    memory::{Location, Memory},
};
use crate::{Diagnostic, Result, shader::TextureKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Format {
    Rgba,
    /// Encoded on write and decoded on read.
    RgbaSrgb,
    RgbaHalf,
    Depth16,
    Depth,
    DepthStencil,
    /// A swapchain's or a host's.
    Foreign(vk::Format),
}

impl Format {
    pub(super) fn raw(self, device: &Device) -> vk::Format {
        match self {
            Self::Rgba => vk::Format::R8G8B8A8_UNORM,
            Self::RgbaSrgb => vk::Format::R8G8B8A8_SRGB,
            Self::RgbaHalf => vk::Format::R16G16B16A16_SFLOAT,
            Self::Depth16 => vk::Format::D16_UNORM,
            Self::Depth => vk::Format::D32_SFLOAT,
            Self::DepthStencil => device.abilities.depth_stencil_format,
            Self::Foreign(format) => format,
        }
    }

    pub(super) fn aspects(self) -> vk::ImageAspectFlags {
        match self {
            Self::Depth16 | Self::Depth => vk::ImageAspectFlags::DEPTH,
            Self::DepthStencil => vk::ImageAspectFlags::DEPTH | vk::ImageAspectFlags::STENCIL,
            _ => vk::ImageAspectFlags::COLOR,
        }
    }

    /// Whether it encodes what is written to it as sRGB.
    pub fn is_srgb(self) -> bool {
        matches!(self, Self::RgbaSrgb | Self::Foreign(vk::Format::B8G8R8A8_SRGB | vk::Format::R8G8B8A8_SRGB))
    }

    pub fn is_depth(self) -> bool {
        self.aspects() != vk::ImageAspectFlags::COLOR
    }

    pub fn texel_bytes(self) -> u64 {
        match self {
            Self::Depth16 => 2,
            Self::RgbaHalf => 8,
            _ => 4,
        }
    }
}

/// What an image is about to be used for. Barriers derive from the last use and the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Use {
    Nothing,
    CopyFrom,
    CopyTo,
    Sampled,
    Stored,
    Color,
    Depth,
    #[cfg(feature = "window")]
    Present,
}

impl Use {
    pub fn scope(self) -> (vk::PipelineStageFlags2, vk::AccessFlags2, vk::ImageLayout) {
        use vk::{AccessFlags2 as Access, ImageLayout as Layout, PipelineStageFlags2 as Stage};
        match self {
            // The stage makes a swapchain image's first barrier wait for its acquisition.
            Self::Nothing => (Stage::ALL_COMMANDS, Access::NONE, Layout::UNDEFINED),
            Self::CopyFrom => (Stage::ALL_TRANSFER, Access::TRANSFER_READ, Layout::TRANSFER_SRC_OPTIMAL),
            Self::CopyTo => (Stage::ALL_TRANSFER, Access::TRANSFER_WRITE, Layout::TRANSFER_DST_OPTIMAL),
            Self::Sampled => (Stage::ALL_COMMANDS, Access::SHADER_READ, Layout::SHADER_READ_ONLY_OPTIMAL),
            Self::Stored => (Stage::COMPUTE_SHADER, Access::SHADER_READ | Access::SHADER_WRITE, Layout::GENERAL),
            Self::Color => (
                Stage::COLOR_ATTACHMENT_OUTPUT,
                Access::COLOR_ATTACHMENT_READ | Access::COLOR_ATTACHMENT_WRITE,
                Layout::COLOR_ATTACHMENT_OPTIMAL,
            ),
            Self::Depth => (
                Stage::EARLY_FRAGMENT_TESTS | Stage::LATE_FRAGMENT_TESTS,
                Access::DEPTH_STENCIL_ATTACHMENT_READ | Access::DEPTH_STENCIL_ATTACHMENT_WRITE,
                Layout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL,
            ),
            #[cfg(feature = "window")]
            Self::Present => (Stage::ALL_COMMANDS, Access::NONE, Layout::PRESENT_SRC_KHR),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ImageInfo {
    pub kind: TextureKind,
    /// `z` counts slices or layers.
    pub size: UVec3,
    pub format: Format,
    pub mips: u32,
    pub samples: u32,
    /// Whether it is drawn to, or written by compute shaders.
    pub is_target: bool,
}

impl ImageInfo {
    pub fn target(size: UVec2, format: Format) -> Self {
        Self { kind: TextureKind::Flat, size: size.extend(1), format, mips: 1, samples: 1, is_target: true }
    }

    pub fn with_all_mips(self) -> Self {
        Self { mips: self.extent(0).max_element().ilog2() + 1, ..self }
    }

    pub fn layers(&self) -> u32 {
        if self.kind == TextureKind::Volume { 1 } else { self.size.z }
    }

    /// The size of one layer of a mip level.
    pub fn extent(&self, mip: u32) -> UVec3 {
        (self.size.with_z(self.size.z / self.layers()) >> mip).max(UVec3::ONE)
    }

    fn is_storable(&self) -> bool {
        self.is_target && self.samples == 1 && !self.format.is_depth()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ViewOf {
    /// Every level and layer, for sampling.
    Whole,
    /// One layer of the largest level, to draw to.
    Layer(u32),
    /// Every layer of a level, for compute shaders to write, without sRGB encoding.
    Storage(u32),
}

pub(crate) struct Image {
    device: Arc<Device>,
    pub info: ImageInfo,
    pub(super) raw: vk::Image,
    /// `None` for an image that somebody else owns.
    memory: Option<Memory>,
    views: Mutex<Vec<(ViewOf, vk::ImageView)>>,
    pub(super) last_use: Mutex<Use>,
}

impl Image {
    pub fn new(device: &Arc<Device>, info: ImageInfo) -> Result<Self> {
        use vk::{ImageCreateFlags as Flags, ImageUsageFlags as For};
        let limits = &device.abilities.limits;
        let (image_type, mut flags, widest) = match info.kind {
            TextureKind::Volume => (vk::ImageType::TYPE_3D, Flags::empty(), limits.max_image_dimension3_d),
            TextureKind::Flat | TextureKind::Array => {
                (vk::ImageType::TYPE_2D, Flags::empty(), limits.max_image_dimension2_d)
            }
            _ => (vk::ImageType::TYPE_2D, Flags::CUBE_COMPATIBLE, limits.max_image_dimension_cube),
        };
        if info.extent(0).max_element() > widest || info.layers() > limits.max_image_array_layers {
            let UVec3 { x, y, z } = info.size;
            return Err(Diagnostic::unsupported(format!("an image of {x}x{y}x{z} is too large for this device")).into());
        }
        let mut usage = For::TRANSFER_SRC | For::TRANSFER_DST;
        if info.samples == 1 && info.format != Format::DepthStencil {
            usage |= For::SAMPLED;
        }
        if info.is_target {
            usage |= if info.format.is_depth() { For::DEPTH_STENCIL_ATTACHMENT } else { For::COLOR_ATTACHMENT };
        }
        let view_formats = [vk::Format::R8G8B8A8_UNORM, vk::Format::R8G8B8A8_SRGB];
        let mut view_formats = vk::ImageFormatListCreateInfo::default().view_formats(&view_formats);
        let mut create = vk::ImageCreateInfo::default();
        if info.is_storable() {
            usage |= For::STORAGE;
            if info.format == Format::RgbaSrgb {
                flags |= Flags::MUTABLE_FORMAT | Flags::EXTENDED_USAGE;
                create = create.push_next(&mut view_formats);
            }
        }
        let create = create
            .flags(flags)
            .image_type(image_type)
            .format(info.format.raw(device))
            .extent(extent(info.extent(0)))
            .mip_levels(info.mips)
            .array_layers(info.layers())
            .samples(vk::SampleCountFlags::from_raw(info.samples))
            .usage(usage);
        // SAFETY: the size is within the device's limits, and the memory meets the image's requirements.
        unsafe {
            let raw = device.raw.create_image(&create, None).during("creating an image")?;
            let memory =
                device.allocator.allocate(device.raw.get_image_memory_requirements(raw), Location::Device, false);
            let memory = memory.inspect_err(|_| device.raw.destroy_image(raw, None))?;
            let bound = device.raw.bind_image_memory(raw, memory.raw, memory.offset);
            let mut image = Self::borrowed(device, device.track(raw), info);
            image.memory = Some(device.track(memory));
            bound.during("binding an image").map(|()| image)
        }
    }

    pub(super) fn borrowed(device: &Arc<Device>, raw: vk::Image, info: ImageInfo) -> Self {
        Self {
            device: device.clone(),
            info,
            raw,
            memory: None,
            views: Mutex::default(),
            last_use: Mutex::new(Use::Nothing),
        }
    }

    pub fn size(&self) -> UVec2 {
        self.info.size.truncate()
    }

    pub(super) fn range(&self) -> vk::ImageSubresourceRange {
        vk::ImageSubresourceRange::default()
            .aspect_mask(self.info.format.aspects())
            .level_count(self.info.mips)
            .layer_count(self.info.layers())
    }

    pub(super) fn level(&self, mip: u32) -> vk::ImageSubresourceLayers {
        vk::ImageSubresourceLayers::default()
            .aspect_mask(self.info.format.aspects())
            .mip_level(mip)
            .layer_count(self.info.layers())
    }

    pub(super) fn view(&self, of: ViewOf) -> Result<vk::ImageView> {
        use vk::{ImageUsageFlags as For, ImageViewType as Shape};
        let mut views = lock(&self.views);
        if let Some(&(_, view)) = views.iter().find(|(known, _)| *known == of) {
            return Ok(view);
        }
        let mut format = self.info.format;
        let (shape, range, usage) = match of {
            ViewOf::Whole => {
                let shape = match self.info.kind {
                    TextureKind::Flat => Shape::TYPE_2D,
                    TextureKind::Cube => Shape::CUBE,
                    TextureKind::Volume => Shape::TYPE_3D,
                    TextureKind::Array => Shape::TYPE_2D_ARRAY,
                    TextureKind::CubeArray => Shape::CUBE_ARRAY,
                };
                (shape, self.range(), For::SAMPLED)
            }
            ViewOf::Layer(layer) => {
                let usage = if format.is_depth() { For::DEPTH_STENCIL_ATTACHMENT } else { For::COLOR_ATTACHMENT };
                (Shape::TYPE_2D, self.range().level_count(1).base_array_layer(layer).layer_count(1), usage)
            }
            ViewOf::Storage(mip) => {
                format = if format == Format::RgbaSrgb { Format::Rgba } else { format };
                (Shape::TYPE_2D_ARRAY, self.range().base_mip_level(mip).level_count(1), For::STORAGE)
            }
        };
        let mut usage = vk::ImageViewUsageCreateInfo::default().usage(usage);
        let info = vk::ImageViewCreateInfo::default()
            .image(self.raw)
            .view_type(shape)
            .format(format.raw(&self.device))
            .subresource_range(range)
            .push_next(&mut usage);
        // SAFETY: the range and usage are within the image's.
        let view = unsafe { self.device.raw.create_image_view(&info, None) }.during("creating an image view")?;
        views.push((of, self.device.track(view)));
        Ok(view)
    }
}

pub(super) fn extent(size: UVec3) -> vk::Extent3D {
    vk::Extent3D { width: size.x, height: size.y, depth: size.z }
}

impl Drop for Image {
    fn drop(&mut self) {
        lock(&self.views).iter().for_each(|&(_, view)| self.device.retire(Retired::View(view)));
        if let Some(memory) = self.memory.take() {
            self.device.retire(Retired::Image(self.raw));
            self.device.retire(Retired::Memory(memory));
        }
    }
}
