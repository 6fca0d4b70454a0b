//! Unity's numbers for the kinds of object that are read.

pub const GAME_OBJECT: i32 = 1;
pub const TRANSFORM: i32 = 4;
pub const CAMERA: i32 = 20;
pub const MATERIAL: i32 = 21;
pub const MESH_RENDERER: i32 = 23;
pub const TEXTURE: i32 = 28;
pub const GRAPHICS_SETTINGS: i32 = 30;
pub const MESH_FILTER: i32 = 33;
pub const MESH: i32 = 43;
pub const SKYBOX: i32 = 45;
pub const QUALITY_SETTINGS: i32 = 47;
pub const RENDER_TEXTURE: i32 = 84;
pub const CUSTOM_RENDER_TEXTURE: i32 = 86;
pub const CUBEMAP: i32 = 89;
pub const RENDER_SETTINGS: i32 = 104;
pub const LIGHT: i32 = 108;
pub const SCRIPT: i32 = 114;
pub const TEXTURE_3D: i32 = 117;
pub const PLAYER_SETTINGS: i32 = 129;
pub const SKINNED_MESH_RENDERER: i32 = 137;
pub const LIGHTMAP_SETTINGS: i32 = 157;
pub const LOD_GROUP: i32 = 205;
pub const SPRITE_RENDERER: i32 = 212;
pub const REFLECTION_PROBE: i32 = 215;
pub const RECT_TRANSFORM: i32 = 224;
pub const PREFAB_INSTANCE: i32 = 1001;

pub const TEXTURES: &[i32] = &[TEXTURE, CUBEMAP, TEXTURE_3D, RENDER_TEXTURE, CUSTOM_RENDER_TEXTURE];

/// Whether objects of the class stand alone, outside any hierarchy.
pub fn is_asset(class: i32) -> bool {
    matches!(class, MATERIAL | MESH) || TEXTURES.contains(&class)
}

/// What to call components that Unity draws or runs, and Shadewick does not.
pub fn undrawn_name(class: i32) -> Option<&'static str> {
    Some(match class {
        SCRIPT => "scripts",
        26 | 199 => "particle systems",
        96 => "trails",
        102 => "text meshes",
        119 => "projectors",
        120 => "lines",
        122 => "halos",
        123 => "lens flares",
        218 => "terrains",
        223 => "canvases",
        483_693_784 => "tilemaps",
        _ => return None,
    })
}

/// Whether objects of the class are decoded at all.
pub fn is_read(class: i32) -> bool {
    let settings = [GRAPHICS_SETTINGS, QUALITY_SETTINGS, RENDER_SETTINGS, PLAYER_SETTINGS, LIGHTMAP_SETTINGS];
    let structure = [GAME_OBJECT, TRANSFORM, RECT_TRANSFORM, PREFAB_INSTANCE, LOD_GROUP, MESH_FILTER];
    let drawn = [CAMERA, SKYBOX, LIGHT, REFLECTION_PROBE, MESH_RENDERER, SKINNED_MESH_RENDERER, SPRITE_RENDERER];
    let is_listed = settings.contains(&class) || structure.contains(&class) || drawn.contains(&class);
    is_listed || is_asset(class) || undrawn_name(class).is_some()
}

/// Whether a top-level field is decoded. Scripts and player settings can be large, and little of them matters.
pub fn is_field_read(class: i32, field: &str) -> bool {
    match class {
        PLAYER_SETTINGS => field == "m_ActiveColorSpace",
        _ if undrawn_name(class).is_some() => {
            let is_link = field.starts_with("m_Prefab") || field == "m_CorrespondingSourceObject";
            is_link || matches!(field, "m_GameObject" | "m_Enabled" | "m_Script")
        }
        _ => !matches!(field, "m_Component" | "m_Children"),
    }
}
