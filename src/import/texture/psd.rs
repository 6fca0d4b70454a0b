//! The merged picture of a Photoshop file, which is all that Unity reads of it.

use image::{DynamicImage, RgbaImage};

use super::check_size;
use crate::import::bytes::{Bytes, Fault};

pub(super) const SIGNATURE: &[u8] = b"8BPS";

pub(super) fn decode(file: &[u8]) -> Result<DynamicImage, Fault> {
    let mut bytes = Bytes::new(file, true);
    bytes.take(SIGNATURE.len())?;
    let mut field = |size| bytes.unsigned(size).map(|value| value as usize);
    let [version, _, channels, height, width, depth, mode] =
        [field(2)?, field(6)?, field(2)?, field(4)?, field(4)?, field(2)?, field(2)?];
    check_size(width as u32, height as u32)?;
    let colors = match (version, mode, depth) {
        (1, 1, 8 | 16) if channels >= 1 => 1,
        (1, 3, 8 | 16) if channels >= 3 => 3,
        _ => return Err("only grey and RGB Photoshop files of 8 or 16 bits are read".into()),
    };
    let [_palette, _resources, layers] = [bytes.block()?, bytes.block()?, bytes.block()?];
    // A negative layer count says that the first extra channel is the picture's transparency.
    let is_matted = channels > colors && layers.get(4).is_some_and(|&high| high >= 128) && layers[..4] != [0; 4];
    let (sample_size, plane_count) = (depth / 8, channels.min(colors + 1));
    let plane_size = width * height * sample_size;
    let planes = match bytes.unsigned(2)? {
        0 => bytes.take(plane_size * plane_count)?.to_vec(),
        1 => {
            let _row_sizes = bytes.take(height * channels * 2)?;
            unpack_bits(bytes, plane_size * plane_count)?
        }
        _ => return Err("its merged picture is compressed with ZIP".into()),
    };
    let image = RgbaImage::from_fn(width as u32, height as u32, |x, y| {
        let sample = |plane: usize| planes[plane * plane_size + (y as usize * width + x as usize) * sample_size];
        let alpha = if plane_count > colors { sample(colors) } else { 255 };
        let [r, g, b] = [0, 1, 2].map(|channel| sample(channel % colors)).map(|value| match alpha {
            // Photoshop blends the merged picture onto white.
            1..=254 if is_matted => (u32::from(value.saturating_sub(255 - alpha)) * 255 / u32::from(alpha)) as u8,
            _ => value,
        });
        [r, g, b, alpha].into()
    });
    Ok(image.into())
}

fn unpack_bits(mut bytes: Bytes, size: usize) -> Result<Vec<u8>, Fault> {
    let mut unpacked = Vec::new();
    while unpacked.len() < size {
        match bytes.signed(1)? {
            -128 => {}
            literal @ 0.. => unpacked.extend(bytes.take(literal as usize + 1)?),
            run => unpacked.resize(unpacked.len() + (1 - run) as usize, bytes.take(1)?[0]),
        }
    }
    Ok(unpacked)
}
