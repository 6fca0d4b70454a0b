//! TIFF, with the extra channel that Unity takes as alpha and the image crate drops or refuses.

use std::io::Cursor;

use image::{DynamicImage, GrayAlphaImage, ImageFormat};
use tiff::{
    ColorType,
    decoder::{Decoder, DecodingResult},
};

use crate::import::bytes::{Bytes, Fault};

const EXTRA_SAMPLES_TAG: u64 = 338;
const UNASSOCIATED_ALPHA: u16 = 2;

pub(super) fn decode(file: &[u8]) -> Result<DynamicImage, Fault> {
    let mut decoder = Decoder::new(Cursor::new(file)).map_err(|error| error.to_string())?;
    if let Ok(ColorType::Multiband { bit_depth: 8, num_samples: 2 }) = decoder.colortype()
        && let (Ok((width, height)), Ok(DecodingResult::U8(samples))) = (decoder.dimensions(), decoder.read_image())
        && let Some(image) = GrayAlphaImage::from_raw(width, height, samples)
    {
        return Ok(image.into());
    }
    // Photoshop saves an alpha channel as an extra sample of no stated meaning.
    let is_big_endian = file.starts_with(b"MM");
    let mut relabelled = file.to_vec();
    if let Ok(Some(at)) = lone_extra_sample(file, is_big_endian) {
        let label = if is_big_endian { UNASSOCIATED_ALPHA.to_be_bytes() } else { UNASSOCIATED_ALPHA.to_le_bytes() };
        relabelled[at..at + 2].copy_from_slice(&label);
    }
    image::load_from_memory_with_format(&relabelled, ImageFormat::Tiff).map_err(|error| error.to_string())
}

/// Where the first image's directory gives the meaning of its extra sample, if it has just one.
fn lone_extra_sample(file: &[u8], is_big_endian: bool) -> Result<Option<usize>, Fault> {
    let mut bytes = Bytes::new(file, is_big_endian);
    let (_signature, directory) = (bytes.take(4)?, bytes.unsigned(4)? as usize);
    bytes.take(directory.saturating_sub(8))?;
    for _ in 0..bytes.unsigned(2)? {
        let (tag, _type, count, _value) = (bytes.unsigned(2)?, bytes.take(2)?, bytes.unsigned(4)?, bytes.take(4)?);
        if tag == EXTRA_SAMPLES_TAG && count == 1 {
            return Ok(Some(file.len() - bytes.rest().len() - 4));
        }
    }
    Ok(None)
}
