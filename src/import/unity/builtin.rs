//! The resources that come with Unity, by fileID.

use glam::vec2;

use crate::{
    Diagnostic,
    import::importer::{Importer, Result},
    scene::{MaterialId, Primitive, Texture},
};

fn unknown(id: i64) -> Diagnostic {
    Diagnostic::unsupported(format!("Shadewick has nothing in place of Unity's built-in resource {id}"))
}

pub(super) fn primitive(id: i64) -> Result<Primitive> {
    Ok(match id {
        10202 => Primitive::Cube,
        10206 => Primitive::Cylinder,
        10207 => Primitive::Sphere,
        10208 => Primitive::Capsule,
        10209 => Primitive::Plane,
        10210 => Primitive::Quad,
        _ => return Err(unknown(id)),
    })
}

pub(super) fn shader_name(id: i64) -> Result<String> {
    const LIT: [&str; 5] = ["Diffuse", "Bumped Diffuse", "Specular", "Bumped Specular", "VertexLit"];
    let legacy = |name: &str| Ok(format!("Legacy Shaders/{name}"));
    let family = |family: &str, first: i64| legacy(&format!("{family}{}", LIT[(id - first) as usize]));
    let name = match id {
        1 => return legacy("Diffuse Fast"),
        2..=4 => return family("", 1),
        5 => return legacy("Diffuse Detail"),
        6 => return legacy("VertexLit"),
        7 => return legacy("Diffuse"),
        8 => return legacy("Parallax Diffuse"),
        9 => return legacy("Parallax Specular"),
        10..=14 => return family("Self-Illumin/", 10),
        20..=24 => return family("Reflective/", 20),
        30..=34 => return family("Transparent/", 30),
        50 => return legacy("Transparent/Cutout/VertexLit"),
        51..=54 => return family("Transparent/Cutout/", 51),
        100 => return legacy("Decal"),
        200 => return legacy("Particles/Additive"),
        201 => return legacy("Particles/~Additive-Multiply"),
        202 => return legacy("Particles/Additive (Soft)"),
        203 => return legacy("Particles/Alpha Blended"),
        204 => return legacy("Particles/Blend"),
        205 => return legacy("Particles/Multiply"),
        206 => return legacy("Particles/Multiply (Double)"),
        207 => return legacy("Particles/Alpha Blended Premultiply"),
        208 => return legacy("Particles/VertexLit Blended"),
        10512 => return legacy("Transparent/Cutout/Soft Edge Unlit"),
        45 => "Standard (Specular setup)",
        46 => "Standard",
        101 => "FX/Flare",
        103 => "Skybox/Cubemap",
        104 | 10700 => "Skybox/6 Sided",
        106 => "Skybox/Procedural",
        108 => "Skybox/Panoramic",
        210 => "Particles/Standard Surface",
        211 => "Particles/Standard Unlit",
        10101 => "GUI/Text Shader",
        10701 | 10707 => "Mobile/VertexLit",
        10703 => "Mobile/Diffuse",
        10704 => "Mobile/Bumped Diffuse",
        10705 | 10706 => "Mobile/Bumped Specular",
        10708 => "Mobile/Unlit (Supports Lightmap)",
        10720 => "Mobile/Particles/Additive",
        10721 => "Mobile/Particles/Alpha Blended",
        10723 => "Mobile/Particles/Multiply",
        10750 => "Unlit/Transparent",
        10751 => "Unlit/Transparent Cutout",
        10752 => "Unlit/Texture",
        10753 => "Sprites/Default",
        10755 => "Unlit/Color",
        10770 => "UI/Default",
        10800 => "Sprites/Diffuse",
        _ => return Err(unknown(id)),
    };
    Ok(name.into())
}

/// The fileID by which a `.mat` names a built-in shader.
#[cfg(feature = "viewer")]
pub(crate) fn builtin_shader_id(name: &str) -> Option<i64> {
    // Where a shader has several, the lowest is the one that Unity writes today.
    (1..=10800).find(|&id| shader_name(id).is_ok_and(|known| known == name))
}

/// For Unity's tree shaders, which we lack: one that shows the same textures, so that the rest can be judged.
pub(super) fn stand_in_shader(id: i64) -> Option<&'static str> {
    match id {
        10600 | 10604 => Some("Legacy Shaders/Diffuse"),
        10601 | 10605 | 14000..=14002 => Some("Legacy Shaders/Transparent/Cutout/Diffuse"),
        _ => None,
    }
}

/// Our own drawings of the textures that scenes commonly use.
pub(super) fn texture(id: i64) -> Result<Texture> {
    const SIDE: u32 = 64;
    let checker =
        |x: u32, y: u32, dark, light| if (x * 2 / SIDE + y * 2 / SIDE).is_multiple_of(2) { dark } else { light };
    let texels = (0..SIDE * SIDE).map(|index| {
        let (x, y) = (index % SIDE, index / SIDE);
        let radius = ((vec2(x as f32, y as f32) + 0.5) / SIDE as f32 * 2.0 - 1.0).length();
        match id {
            10300 => Ok([((1.0 - radius).max(0.0).powi(2) * 255.0) as u8; 4]),
            10305 => Ok(checker(x, y, [246, 246, 246, 255], [255; 4])),
            10309 => Ok(checker(x, y, [128, 128, 128, 255], [191, 191, 191, 255])),
            _ => Err(unknown(id)),
        }
    });
    Texture::rgba(SIDE, SIDE, texels.collect::<Result<Vec<_>>>()?)
}

impl Importer<'_> {
    pub(super) fn builtin_material_by_id(&mut self, id: i64) -> Result<MaterialId> {
        Ok(match id {
            10100 => self.builtin_material("Font Material", "GUI/Text Shader"),
            10301 | 10308 => {
                let shader = "Legacy Shaders/Particles/Alpha Blended Premultiply";
                let dot = self.scene.textures.add(texture(10300)?);
                let material = self.new_builtin_material("Default-Particle", shader).with("_MainTex", dot);
                self.scene.materials.add(material)
            }
            10302 => self.builtin_material("Default-Diffuse", "Legacy Shaders/Diffuse"),
            10303 => self.default_material(),
            10304 => self.default_skybox(),
            10306 => self.builtin_material("Default-Line", "Legacy Shaders/Particles/Alpha Blended Premultiply"),
            10754 => self.builtin_material("Sprites-Default", "Sprites/Default"),
            _ => return Err(unknown(id)),
        })
    }
}
