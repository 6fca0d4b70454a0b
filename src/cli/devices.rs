//! `shadewick devices`.

use crate::{Result, render};

pub(super) fn run() -> Result<()> {
    for (index, device) in render::devices()?.into_iter().enumerate() {
        let [major, minor, patch] = device.vulkan_version;
        let textures =
            if device.bindless { "bindless textures" } else { "no descriptor indexing: textures split batches" };
        let standing = device.lacks.map_or_else(
            || (if index == 0 { " (default)" } else { "" }).into(),
            |lack| format!(" (unusable: it lacks {lack})"),
        );
        super::print(format!(
            "{}{standing}\n  {}, {}, Vulkan {major}.{minor}.{patch}, {textures}\n",
            device.name, device.kind, device.driver
        ))?;
    }
    Ok(())
}
