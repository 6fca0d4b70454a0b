//! What Unity's inspector of the Standard shaders does beside setting values: it keeps keywords and blending in step.

use crate::{
    scene::{Material, Value},
    shader::queue,
    viewer::edits::texture_of,
};

pub(super) const MODES: [(f32, &str); 4] = [(0.0, "Opaque"), (1.0, "Cutout"), (2.0, "Fade"), (3.0, "Transparent")];

/// The keyword that is enabled while any of these textures is assigned.
const MAP_KEYWORDS: [(&str, &[&str]); 5] = [
    ("_NORMALMAP", &["_BumpMap", "_DetailNormalMap"]),
    ("_METALLICGLOSSMAP", &["_MetallicGlossMap"]),
    ("_SPECGLOSSMAP", &["_SpecGlossMap"]),
    ("_PARALLAXMAP", &["_ParallaxMap"]),
    ("_DETAIL_MULX2", &["_DetailAlbedoMap", "_DetailNormalMap"]),
];

pub(super) fn is_standard(material: &Material) -> bool {
    material.shader.as_ref().is_some_and(|shader| shader.path.is_none() && shader.name.starts_with("Standard"))
}

pub(super) fn switch(material: &mut Material, keyword: &str, is_enabled: bool) {
    match is_enabled {
        true => material.keywords.insert(keyword.into()),
        false => material.keywords.remove(keyword),
    };
}

/// Call it when the property `name` has been set or reset.
pub(super) fn follow(material: &mut Material, name: &str) {
    for (keyword, maps) in MAP_KEYWORDS.into_iter().filter(|(_, maps)| maps.contains(&name)) {
        switch(material, keyword, maps.iter().any(|map| texture_of(material.properties.get(*map)).is_some()));
    }
    let value = material.properties.get(name);
    let number = if let Some(&Value::Float(number)) = value { number as usize } else { 0 };
    match name {
        "_EmissionColor" => {
            let glows = matches!(value, Some(Value::Color(color)) if color.truncate().max_element() > 0.0);
            switch(material, "_EMISSION", glows);
        }
        "_SmoothnessTextureChannel" => switch(material, "_SMOOTHNESS_TEXTURE_ALBEDO_CHANNEL_A", number == 1),
        "_Mode" => {
            let mode = number.min(3);
            for (keyword, own) in [("_ALPHATEST_ON", 1), ("_ALPHABLEND_ON", 2), ("_ALPHAPREMULTIPLY_ON", 3)] {
                switch(material, keyword, mode == own);
            }
            let state = [[1.0, 0.0, 1.0], [1.0, 0.0, 1.0], [5.0, 10.0, 0.0], [1.0, 10.0, 0.0]][mode];
            ["_SrcBlend", "_DstBlend", "_ZWrite"]
                .into_iter()
                .zip(state)
                .for_each(|(name, value)| material.set(name, value));
            material.queue = [None, Some(queue::ALPHA_TEST), Some(queue::TRANSPARENT), Some(queue::TRANSPARENT)][mode];
        }
        _ => {}
    }
}
