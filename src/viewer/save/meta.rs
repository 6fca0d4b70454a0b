//! The `.meta` files that give assets the GUIDs by which a `.mat` names them.

use std::{
    hash::{BuildHasher, RandomState},
    path::Path,
};

use super::{plain, read_exactly, write_like};
use crate::{
    Diagnostic, Result, files,
    scene::Texture,
    shader::{TextureKind, Wrap},
};

/// The asset's GUID. One that has no `.meta` file gets one with the `importer` settings, which Unity then adopts.
fn guid(asset: &Path, importer: &str) -> Result<String> {
    let path = asset.with_added_extension("meta");
    if path.symlink_metadata().is_err() {
        let [high, low] = [0, 1].map(|half| RandomState::new().hash_one((asset, half)));
        files::write_atomic(
            &path,
            format!("fileFormatVersion: 2\nguid: {high:016x}{low:016x}\n{importer}").as_bytes(),
        )?;
    }
    let text = files::read_text(&path)?;
    let found = text.lines().find_map(|line| line.strip_prefix("guid:")).map(str::trim);
    let found = found.filter(|guid| guid.len() == 32 && guid.bytes().all(|digit| digit.is_ascii_hexdigit()));
    Ok(found.ok_or_else(|| Diagnostic::error("this file gives no GUID").in_file(&path))?.into())
}

pub(super) fn shader_reference(shader: &Path) -> Result<String> {
    Ok(format!("{{fileID: 4800000, guid: {}, type: 3}}", guid(shader, "ShaderImporter:\n  defaultTextures: []\n")?))
}

/// Unity keeps wrapping with the image, not the material, so its `.meta` file is brought up to date too.
pub(super) fn texture_reference(image: &Path, texture: &Texture, is_normal_map: bool) -> Result<String> {
    let (file_id, shape) = match texture.kind() {
        TextureKind::Flat => (2_800_000, 1),
        TextureKind::Cube | TextureKind::CubeArray => (8_900_000, 2),
        TextureKind::Array => (18_700_000, 4),
        TextureKind::Volume => (11_700_000, 8),
    };
    let importer = format!(
        "TextureImporter:\n  serializedVersion: 11\n  mipmaps:\n    enableMipMap: {}\n    sRGBTexture: {}\n  \
         generateCubemap: 6\n  maxTextureSize: {}\n  textureSettings:\n    serializedVersion: 2\n    filterMode: {}\n    \
         aniso: 1\n    wrapU: 0\n    wrapV: 0\n    wrapW: 0\n  nPOTScale: 0\n  alphaUsage: 1\n  textureType: {}\n  \
         textureShape: {shape}\n",
        u8::from(texture.mipmaps),
        u8::from(texture.srgb),
        texture.size().max_element().next_power_of_two().max(2048),
        texture.sampler.filter as u8,
        u8::from(is_normal_map),
    );
    let guid = guid(image, &importer)?;
    set_wrap(&image.with_added_extension("meta"), texture.sampler.wrap)?;
    Ok(format!("{{fileID: {file_id}, guid: {guid}, type: 3}}"))
}

fn set_wrap(meta: &Path, wrap: [Wrap; 3]) -> Result<()> {
    let original = read_exactly(meta)?;
    let before = plain(&original);
    let lines = before.split_inclusive('\n').map(|line| {
        let Some((key, value)) = line.split_once(':') else { return line.to_owned() };
        let axis = ["wrapU", "wrapV", "wrapW", "wrapMode"].iter().position(|known| *known == key.trim());
        // Unity writes -1 for the default, which is 0.
        let wanted =
            axis.map(|axis| wrap[axis % 3] as i32).filter(|&n| value.trim().parse().map(|v: i32| v.max(0)) != Ok(n));
        wanted.map_or_else(|| line.into(), |number| format!("{key}: {number}\n"))
    });
    let after: String = lines.collect();
    if after == before { Ok(()) } else { write_like(meta, &original, &after) }
}
