//! Reading a frame back, the right way up.

use glam::{UVec2, Vec4};
use half::f16;
use rayon::prelude::*;

use super::Output;
use crate::{
    Result,
    gpu::{Buffer, Format, Location, Queue},
    math::{ColorSpace, linear_to_srgb},
};

/// A finished frame in RGBA, with the top row first.
#[derive(Clone, Debug, PartialEq)]
pub struct Picture<Pixel = [u8; 4]> {
    /// Width and height.
    pub size: UVec2,
    /// Row after row.
    pub pixels: Vec<Pixel>,
}

impl<Pixel: Copy> Picture<Pixel> {
    /// The pixel in column `x` of row `y`, counted from the top left. Panics outside the picture.
    pub fn at(&self, x: u32, y: u32) -> Pixel {
        assert!(x < self.size.x, "the column is outside the picture");
        self.pixels[y as usize * self.size.x as usize + x as usize]
    }
}

pub(super) struct Readback {
    buffer: Buffer,
    output: Output,
}

impl Readback {
    pub fn new(queue: &mut Queue, output: Output) -> Result<Self> {
        let size = output.image.size().as_u64vec2().element_product() * output.image.info.format.texel_bytes();
        let buffer = Buffer::new(&queue.device, size, Location::Readback)?;
        queue.submit(|commands| {
            commands.read_image(&output.image, 0, buffer.all());
            Ok(())
        })?;
        queue.wait_idle().map(|()| Self { buffer, output })
    }

    fn convert<Texel: bytemuck::Pod + Sync, Pixel: Send>(
        &mut self,
        convert: impl Fn(Texel) -> Pixel + Sync,
    ) -> Picture<Pixel> {
        let size = self.output.image.size();
        let (width, height) = (size.x as usize, size.y as usize);
        let texels: &[Texel] = bytemuck::cast_slice(&self.buffer.bytes()[..width * height * size_of::<Texel>()]);
        let rows = texels.par_chunks(width).rev().with_min_len(64);
        Picture { size, pixels: rows.flat_map_iter(|row| row.iter().map(|&texel| convert(texel))).collect() }
    }

    pub fn into_srgb(mut self) -> Picture {
        let least_alpha = if self.output.keeps_alpha { 0 } else { 255 };
        let finish = |[r, g, b, a]: [u8; 4]| [r, g, b, a.max(least_alpha)];
        if self.output.image.info.format != Format::RgbaHalf {
            return self.convert(finish);
        }
        let is_linear = self.output.color_space == ColorSpace::Linear;
        self.convert(|texel: [f16; 4]| {
            let color = Vec4::from(texel.map(f16::to_f32));
            let color = if is_linear { color.truncate().map(linear_to_srgb).extend(color.w) } else { color };
            finish(color.to_array().map(|channel| (channel * 255.0 + 0.5) as u8))
        })
    }

    pub fn into_linear(mut self) -> Picture<[f32; 4]> {
        let Output { keeps_alpha, color_space, .. } = self.output;
        let finish = |color: Vec4| color.with_w(if keeps_alpha { color.w } else { 1.0 }).to_array();
        let decode = |color| finish(ColorSpace::Linear.from_srgb(color));
        match (self.output.image.info.format, color_space) {
            (Format::RgbaHalf, ColorSpace::Linear) => {
                self.convert(|texel: [f16; 4]| finish(texel.map(f16::to_f32).into()))
            }
            (Format::RgbaHalf, ColorSpace::Gamma) => {
                self.convert(|texel: [f16; 4]| decode(texel.map(f16::to_f32).into()))
            }
            _ => self.convert(|texel: [u8; 4]| decode(Vec4::from(texel.map(f32::from)) / 255.0)),
        }
    }
}
