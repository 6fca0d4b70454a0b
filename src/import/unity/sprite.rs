//! Sprites, drawn as rectangles.

use glam::{Vec2, Vec4, uvec2, vec2};

use super::{Reference, Referrer, Value, mesh::MeshAsset};
use crate::{
    Diagnostic,
    diagnostic::Severity,
    import::{
        importer::{Importer, Result},
        texture::read_image,
    },
    scene::{self, Mesh, Primitive, Properties},
};

/// The pivots that `alignment` numbers. Any other number means the custom one.
const PIVOTS: [[f32; 2]; 9] =
    [[0.5, 0.5], [0.0, 1.0], [0.5, 1.0], [1.0, 1.0], [0.0, 0.5], [1.0, 0.5], [0.0, 0.0], [0.5, 0.0], [1.0, 0.0]];

#[derive(Clone, Copy)]
pub(super) struct Sprite {
    /// In world units.
    size: Vec2,
    /// As a share of the size.
    pivot: Vec2,
    uv_start: Vec2,
    uv_size: Vec2,
}

impl Importer<'_> {
    /// What a `SpriteRenderer` draws, with its colour in the vertices, and the texture that it sets.
    pub(super) fn sprite_mesh(&mut self, renderer: &Value, by: Referrer) -> Option<(MeshAsset, Properties)> {
        let reference = renderer["m_Sprite"].reference()?;
        if !self.unity.sprites.contains_key(&reference) {
            let sprite = self.sprite(reference).map_err(|fault| by.blame("sprite", Severity::Warning, fault));
            let sprite = self.attempt(sprite);
            self.unity.sprites.insert(reference, sprite);
        }
        let Sprite { size, pivot, uv_start, uv_size } = self.unity.sprites[&reference]?;
        let texture = self.referred_texture(Some(reference), by)?;
        let size = renderer["m_Size"].vec2().filter(|_| renderer["m_DrawMode"].flag() == Some(true)).unwrap_or(size);
        let flip =
            Vec2::from(["m_FlipX", "m_FlipY"].map(|axis| if renderer[axis].flag() == Some(true) { -1.0 } else { 1.0 }));
        let mut data = Primitive::Quad.mesh().data().clone();
        for (position, uv) in data.positions.iter_mut().zip(&mut data.uvs[0]) {
            let corner = vec2(uv.x, uv.y);
            *position = ((corner - pivot) * size * flip).extend(0.0);
            *uv = (uv_start + corner * uv_size).extend(0.0).extend(1.0);
        }
        data.colors =
            vec![self.scene.settings.color_space.from_srgb(renderer["m_Color"].color().unwrap_or(Vec4::ONE)); 4];
        let mesh = self.attempt(Mesh::new(data).map_err(|fault| by.blame("sprite", Severity::Warning, fault)))?;
        let values = [("_MainTex", texture.into()), ("_RendererColor", Vec4::ONE.into()), ("_Flip", Vec4::ONE.into())];
        let values = values.map(|(name, value): (_, scene::Value)| (name.to_owned(), value));
        Some((MeshAsset { id: self.scene.meshes.add(mesh), skin: None }, values.into()))
    }

    fn sprite(&mut self, reference: Reference) -> Result<Sprite> {
        const SHEET: i64 = 2;
        if reference.is_builtin() {
            return Err(Diagnostic::unsupported("Shadewick has none of Unity's built-in sprites"));
        }
        let path = self.asset_path(reference)?;
        let image = read_image(&path)?;
        let pixels = uvec2(image.width(), image.height()).as_vec2();
        let importer = self.read_meta(&path).unwrap_or_default();
        let name = importer["fileIDToRecycleName"][&reference.id.to_string()].text();
        let slices =
            importer["spriteSheet"]["sprites"].items().iter().filter(|_| importer["spriteMode"].int() == Some(SHEET));
        let slice =
            { slices }.find(|slice| slice["internalID"].int() == Some(reference.id) || slice["name"].text() == name);
        let pair =
            |keys: [&str; 2]| slice.map(|slice| Vec2::from(keys.map(|key| slice["rect"][key].float().unwrap_or(0.0))));
        let (start, size) = (pair(["x", "y"]).unwrap_or_default(), pair(["width", "height"]).unwrap_or(pixels));
        let source = slice.unwrap_or(&importer);
        let named = PIVOTS.get(source["alignment"].int().unwrap_or(0) as usize).map(|&pivot| Vec2::from(pivot));
        Ok(Sprite {
            size: size / importer["spritePixelsToUnits"].float().unwrap_or(100.0),
            pivot: named.or(source["pivot"].or(&source["spritePivot"]).vec2()).unwrap_or(Vec2::splat(0.5)),
            uv_start: start / pixels,
            uv_size: size / pixels,
        })
    }
}
