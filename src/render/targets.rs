//! Render targets: a pool of images, and the quickest way to clear them.

use std::sync::Arc;

use glam::{UVec2, Vec4};

use super::{frame::Frame, pipelines::Kernel};
use crate::{
    Result,
    gpu::{Attachment, Binding, Buffer, Device, Format, Image, ImageInfo, Location, TargetFormats},
    math::linear_to_srgb,
};

/// Images are free again once nobody holds them; the queue's order makes that safe.
#[derive(Default)]
pub(super) struct Targets {
    /// Each with whether this frame has used it.
    images: Vec<(Arc<Image>, bool)>,
    zeros: Option<(Buffer, bool)>,
}

impl Targets {
    pub fn take(&mut self, device: &Arc<Device>, info: ImageInfo) -> Result<Arc<Image>> {
        if let Some((image, is_used)) =
            self.images.iter_mut().find(|(image, _)| image.info == info && Arc::strong_count(image) == 1)
        {
            *is_used = true;
            return Ok(image.clone());
        }
        let image = Arc::new(Image::new(device, info)?);
        self.images.push((image.clone(), true));
        Ok(image)
    }

    /// Lets go of what the frame did not use.
    pub fn sweep(&mut self) {
        self.images.retain_mut(|(_, is_used)| std::mem::take(is_used));
        self.zeros.take_if(|(_, is_used)| !std::mem::take(is_used));
    }
}

/// The attachments of a pass. Rendering begins at the first draw, and may stop and begin again.
pub(super) struct Canvas {
    pub color: Option<Arc<Image>>,
    pub depth: Option<Arc<Image>>,
    pub layer: u32,
    /// What the next beginning clears.
    clear_color: Option<Vec4>,
    clear_depth: bool,
    is_open: bool,
}

impl Canvas {
    /// A canvas that keeps what its images hold.
    pub fn over(color: Option<Arc<Image>>, depth: Option<Arc<Image>>) -> Self {
        Self { color, depth, layer: 0, clear_color: None, clear_depth: false, is_open: false }
    }

    pub fn formats(&self) -> TargetFormats {
        let [color, depth] = [&self.color, &self.depth].map(|image| image.as_ref().map(|image| image.info));
        TargetFormats {
            color: color.map(|info| info.format),
            depth: depth.map(|info| info.format),
            samples: color.map_or(1, |info| info.samples),
        }
    }
}

impl Frame<'_, '_> {
    pub fn target(&mut self, info: ImageInfo) -> Result<Arc<Image>> {
        self.tools.targets.take(self.commands.device, info)
    }

    /// Clears the canvas's depth, and its colour if one is given, now or when rendering begins.
    pub fn clear(&mut self, canvas: &mut Canvas, color: Option<Vec4>) -> Result<()> {
        let trial = self.tally.trial;
        if let (Some(image), Some(color)) = (&canvas.color, color) {
            // Both ways must store the same bytes, so round before either sees the colour.
            let round = |color: Vec4| (color.clamp(Vec4::ZERO, Vec4::ONE) * 255.0).round() / 255.0;
            let (stored, kernel) = match image.info.format {
                Format::RgbaHalf => (color.map(|channel| half::f16::from_f32(channel).to_f32()), Kernel::ClearHalves),
                Format::RgbaSrgb => (round(color.truncate().map(linear_to_srgb).extend(color.w)), Kernel::ClearBytes),
                _ => (round(color), Kernel::ClearBytes),
            };
            if trial.clears_color_in_compute() && image.info.samples == 1 {
                self.commands.prepare(
                    &*self.tools.pipelines.kernel(kernel)?,
                    &[Binding::StorageImage(image, 0)],
                    &stored,
                )?;
                self.commands.dispatch(((image.size() + UVec2::new(31, 7)) / UVec2::new(32, 8)).extend(1));
            } else {
                let is_encoded = image.info.format == Format::RgbaSrgb;
                canvas.clear_color =
                    Some(if is_encoded { crate::math::ColorSpace::Linear.from_srgb(stored) } else { stored });
            }
        }
        let Some(depth) = &canvas.depth else { return Ok(()) };
        canvas.clear_depth =
            !trial.clears_depth_by_copy() || depth.info.samples > 1 || depth.info.format == Format::DepthStencil;
        // A copy covers every layer, so the first layer's serves the rest.
        if !canvas.clear_depth && canvas.layer == 0 {
            let size = depth.info.size.as_u64vec3().element_product() * depth.info.format.texel_bytes();
            let zeros = match self.tools.targets.zeros.take().filter(|(zeros, _)| zeros.size() >= size) {
                Some((zeros, _)) => zeros,
                None => {
                    let zeros = Buffer::new(self.commands.device, size.next_multiple_of(4), Location::Device)?;
                    self.commands.fill(zeros.all(), 0);
                    self.commands.barrier();
                    zeros
                }
            };
            self.commands.write_image(zeros.all(), depth, UVec2::ZERO, depth.info.extent(0));
            self.tools.targets.zeros = Some((zeros, true));
        }
        Ok(())
    }

    pub fn open(&mut self, canvas: &mut Canvas) -> Result<()> {
        if std::mem::replace(&mut canvas.is_open, true) {
            return Ok(());
        }
        let clear_depth = std::mem::take(&mut canvas.clear_depth).then_some(Vec4::ZERO);
        let color = canvas.color.as_deref().map(|image| Attachment {
            image,
            layer: canvas.layer,
            clear: canvas.clear_color.take(),
        });
        let depth = canvas.depth.as_deref().map(|image| Attachment { image, layer: canvas.layer, clear: clear_depth });
        self.commands.begin_rendering(color, depth)
    }

    /// Ends rendering, after any clear that is still owed.
    pub fn close(&mut self, canvas: &mut Canvas) -> Result<()> {
        if canvas.clear_depth || canvas.clear_color.is_some() {
            self.open(canvas)?;
        }
        canvas.is_open = false;
        self.commands.end_rendering();
        Ok(())
    }

    /// A copy of a picture with one sample a pixel, ready to be sampled.
    pub fn snapshot(&mut self, picture: &Image) -> Result<Arc<Image>> {
        let copy = self.target(ImageInfo { samples: 1, ..picture.info })?;
        self.commands.copy_image(picture, &copy, 0, false);
        self.commands.prepare_sampling(&copy);
        Ok(copy)
    }
}
