//! Recording render passes and draws.

use ash::vk;
use glam::{UVec2, Vec4};

use super::{
    BufferSlice, Commands, Format, Image,
    image::{Use, ViewOf},
};
use crate::Result;

/// The size of a `VkDrawIndexedIndirectCommand`.
const DRAW_BYTES: u32 = 20;

/// One layer of an image to draw to.
#[derive(Clone, Copy)]
pub(crate) struct Attachment<'a> {
    pub image: &'a Image,
    pub layer: u32,
    /// `None` keeps the contents. Depth and stencil always clear to zero.
    pub clear: Option<Vec4>,
}

/// Where clip space lands. As in Direct3D, +Y points towards row 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Viewport {
    pub corner: UVec2,
    pub size: UVec2,
    /// The depth of the near plane: 1, or 0 to force everything onto the far plane.
    pub near_depth: f32,
}

impl Viewport {
    pub fn covering(size: UVec2) -> Self {
        Self { corner: UVec2::ZERO, size, near_depth: 1.0 }
    }
}

fn rect(corner: UVec2, size: UVec2) -> vk::Rect2D {
    vk::Rect2D {
        offset: vk::Offset2D { x: corner.x as i32, y: corner.y as i32 },
        extent: vk::Extent2D { width: size.x, height: size.y },
    }
}

impl Commands<'_> {
    pub fn begin_rendering(&mut self, color: Option<Attachment>, depth: Option<Attachment>) -> Result<()> {
        let mut describe = |attachment: Attachment, usage: Use| -> Result<_> {
            self.transition(attachment.image, usage);
            let float32 = attachment.clear.filter(|_| usage == Use::Color).unwrap_or_default().to_array();
            Ok(vk::RenderingAttachmentInfo::default()
                .image_view(attachment.image.view(ViewOf::Layer(attachment.layer))?)
                .image_layout(usage.scope().2)
                .load_op(if attachment.clear.is_some() {
                    vk::AttachmentLoadOp::CLEAR
                } else {
                    vk::AttachmentLoadOp::LOAD
                })
                .store_op(vk::AttachmentStoreOp::STORE)
                .clear_value(vk::ClearValue { color: vk::ClearColorValue { float32 } }))
        };
        let color_info = color.map(|color| describe(color, Use::Color)).transpose()?;
        let depth_info = depth.map(|depth| describe(depth, Use::Depth)).transpose()?;
        let size = color.or(depth).map_or(UVec2::ONE, |attachment| attachment.image.size());
        let mut info = vk::RenderingInfo::default()
            .render_area(rect(UVec2::ZERO, size))
            .layer_count(1)
            .color_attachments(color_info.as_slice());
        if let (Some(depth), Some(depth_info)) = (depth, &depth_info) {
            info = info.depth_attachment(depth_info);
            if depth.image.info.format == Format::DepthStencil {
                info = info.stencil_attachment(depth_info);
            }
        }
        // SAFETY: the attachments were just moved into these layouts, and have one size (valid-use rule).
        unsafe { self.device.raw.cmd_begin_rendering(self.raw, &info) };
        self.is_rendering = true;
        self.set_viewport(Viewport::covering(size));
        Ok(())
    }

    /// Ends the render pass, if one is open.
    pub fn end_rendering(&mut self) {
        if std::mem::take(&mut self.is_rendering) {
            // SAFETY: one is open.
            unsafe { self.device.raw.cmd_end_rendering(self.raw) }
        }
    }

    /// Sets the viewport, and the scissor to match.
    pub fn set_viewport(&mut self, Viewport { corner, size, near_depth }: Viewport) {
        let viewport = vk::Viewport {
            x: corner.x as f32,
            y: (corner.y + size.y) as f32,
            width: size.x as f32,
            height: -(size.y as f32),
            min_depth: 0.0,
            max_depth: near_depth,
        };
        // SAFETY: recording.
        unsafe { self.device.raw.cmd_set_viewport(self.raw, 0, &[viewport]) };
        self.set_scissor(corner, size);
    }

    pub fn set_scissor(&mut self, corner: UVec2, size: UVec2) {
        // SAFETY: recording.
        unsafe { self.device.raw.cmd_set_scissor(self.raw, 0, &[rect(corner, size)]) }
    }

    pub fn bind_indices(&mut self, indices: BufferSlice) {
        // SAFETY: lifetime rule.
        unsafe { self.device.raw.cmd_bind_index_buffer(self.raw, indices.raw, indices.offset, vk::IndexType::UINT32) }
    }

    pub fn draw(&mut self, vertices: u32) {
        // SAFETY: valid-use rule.
        unsafe { self.device.raw.cmd_draw(self.raw, vertices, 1, 0, 0) }
    }

    /// Draws one instance, whose number shaders see as `gl_InstanceIndex`.
    pub fn draw_indexed(&mut self, first_index: u32, count: u32, instance: u32) {
        // SAFETY: valid-use rule.
        unsafe { self.device.raw.cmd_draw_indexed(self.raw, count, 1, first_index, 0, instance) }
    }

    /// Draws the commands at the start of `draws`: as many as the word `count` says, and at most `most`.
    ///
    /// A device that cannot read a count draws all `most`, so the others must be empty. Others always get one, since
    /// Mesa 22's lavapipe applies the last count that it saw to later draws that have none.
    pub fn draw_indirect(&mut self, draws: BufferSlice, most: u32, count: BufferSlice) {
        let raw = &self.device.raw;
        // SAFETY: valid-use rule; the count is used only where its feature is enabled.
        unsafe {
            match self.device.abilities.has_draw_count.then_some(count) {
                Some(count) => raw.cmd_draw_indexed_indirect_count(
                    self.raw,
                    draws.raw,
                    draws.offset,
                    count.raw,
                    count.offset,
                    most,
                    DRAW_BYTES,
                ),
                None => raw.cmd_draw_indexed_indirect(self.raw, draws.raw, draws.offset, most, DRAW_BYTES),
            }
        }
    }
}
