//! Rearranging the channels of 8-bit images.

use std::collections::VecDeque;

use glam::vec3;
use image::RgbaImage;

use super::{AlphaSource, Content, TextureSettings};

/// The height of white over black, in texels, at a bumpiness of 1. Unity does not document its figure.
const HEIGHT_IN_TEXELS: f32 = 32.0;

/// Takes and returns rows from the bottom up.
pub(super) fn convert(image: RgbaImage, settings: &TextureSettings) -> Vec<[u8; 4]> {
    let width = image.width() as usize;
    let mut texels = bytemuck::try_cast_vec(image.into_raw()).unwrap_or_else(|(_, bytes)| bytes.as_chunks().0.to_vec());
    let mut map = |convert: &dyn Fn([u8; 4]) -> [u8; 4]| texels.iter_mut().for_each(|texel| *texel = convert(*texel));
    match (settings.content, settings.alpha) {
        (Content::Color, AlphaSource::None) => map(&|[r, g, b, _]| [r, g, b, 255]),
        (Content::Color, AlphaSource::Gray) => map(&|[r, g, b, _]| [r, g, b, byte(gray([r, g, b, 0]))]),
        (Content::Color, AlphaSource::Input) if settings.alpha_is_transparency => spread_color(&mut texels, width),
        (Content::Color, AlphaSource::Input) => {}
        (Content::Normal, _) => map(&|[x, y, ..]| [255, if settings.flips_green { 255 - y } else { y }, 255, x]),
        (Content::Height { bumpiness }, _) => return normals_from_heights(&texels, width, bumpiness),
        (Content::MetallicRoughness { metallic, roughness }, _) => {
            map(&|[_, g, b, _]| [byte(unit(b) * metallic), 0, 0, byte(1.0 - unit(g) * roughness)]);
        }
        (Content::Occlusion, _) => map(&|[r, ..]| [r, r, r, 255]),
    }
    texels
}

fn unit(byte: u8) -> f32 {
    f32::from(byte) / 255.0
}

fn byte(unit: f32) -> u8 {
    (unit * 255.0 + 0.5) as u8
}

fn gray([r, g, b, _]: [u8; 4]) -> f32 {
    (unit(r) + unit(g) + unit(b)) / 3.0
}

fn normals_from_heights(texels: &[[u8; 4]], width: usize, bumpiness: f32) -> Vec<[u8; 4]> {
    let rows = texels.len() / width;
    let heights: Vec<_> = texels.iter().map(|&texel| gray(texel) * bumpiness * HEIGHT_IN_TEXELS).collect();
    let height = |x: usize, y: usize| heights[y % rows * width + x % width];
    let normals = (0..texels.len()).map(|index| {
        let (x, y) = (index % width + width, index / width + rows);
        let normal = vec3(height(x - 1, y) - height(x + 1, y), height(x, y - 1) - height(x, y + 1), 2.0).normalize();
        [255, byte(normal.y * 0.5 + 0.5), 255, byte(normal.x * 0.5 + 0.5)]
    });
    normals.collect()
}

/// Gives each wholly clear texel the colour of the nearest one that is not.
fn spread_color(texels: &mut [[u8; 4]], width: usize) {
    let mut has_color: Vec<_> = texels.iter().map(|texel| texel[3] > 0).collect();
    if !has_color.contains(&false) {
        return;
    }
    let mut frontier: VecDeque<u32> = (0..texels.len() as u32).filter(|&index| has_color[index as usize]).collect();
    while let Some(index) = frontier.pop_front() {
        let index = index as usize;
        let (left, right) = (index - (index % width).min(1), index + usize::from(index % width + 1 < width));
        for neighbor in [left, right, index.wrapping_sub(width), index + width] {
            if has_color.get(neighbor) == Some(&false) {
                let [r, g, b, _] = texels[index];
                (texels[neighbor], has_color[neighbor]) = ([r, g, b, 0], true);
                frontier.push_back(neighbor as u32);
            }
        }
    }
}
