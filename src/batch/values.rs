//! Finds each uniform's value as Unity would, and packs a material record for a program.

use glam::{UVec2, UVec4, Vec4, vec4};

use crate::{
    scene::{Properties, Scene, TextureId, TextureValue, Value},
    shader::{DefaultTexture, Program, PropertyKind, Scalar, Shader, TextureKind, TexturePlace, Uniform},
};

/// Knows the bindless handle of every texture.
pub(crate) trait TextureHandles {
    /// The texture's handle if it exists and has this kind; otherwise the default's.
    fn handle(&self, texture: Option<TextureId>, kind: TextureKind, default: DefaultTexture) -> u32;
}

/// The places that a value may come from.
#[derive(Clone, Copy)]
pub(super) struct Values<'a> {
    pub block: Option<&'a Properties>,
    pub material: Option<&'a Properties>,
    pub shader: &'a Shader,
    pub scene: &'a Scene,
}

impl<'a> Values<'a> {
    /// The object's value, else the material's; else a global, unless the shader's default applies.
    pub fn get(&self, name: &str) -> Option<&'a Value> {
        let global = || self.scene.globals.get(name).filter(|_| self.shader.property(name).is_none());
        self.own(name).or_else(global)
    }

    pub fn own(&self, name: &str) -> Option<&'a Value> {
        [self.block, self.material].into_iter().find_map(|properties| properties?.get(name))
    }

    /// For render state.
    pub fn number(&self, name: &str) -> f32 {
        match self.get(name) {
            Some(Value::Float(number)) => *number,
            // Unity's UI shaders take their depth test from this; it is LEqual for a canvas in the world.
            None if name == "unity_GUIZTestMode" => 4.0,
            _ => self.shader.property(name).and_then(|property| property.default_vector()).unwrap_or_default().x,
        }
    }

    /// `None` if nothing sets or declares a texture of this name.
    pub fn texture(&self, name: &str) -> Option<(TextureValue, DefaultTexture)> {
        let default = self.shader.property(name).and_then(|property| match property.kind {
            PropertyKind::Texture(_, default) => Some(default),
            _ => None,
        });
        match self.get(name) {
            Some(Value::Texture(value)) => Some((*value, default.unwrap_or_default())),
            _ => Some((TextureValue::default(), default?)),
        }
    }

    /// `NAME_ST`, `NAME_TexelSize` or `NAME_HDR`. A texture that only the frame knows is as large as the `screen`.
    fn derived(&self, name: &str, screen: UVec2) -> Option<Vec4> {
        let (texture, suffix) = name.rsplit_once('_')?;
        let value = self.texture(texture).map(|(value, _)| value);
        match suffix {
            "ST" => value.or(Some(TextureValue::default())).map(|v| v.scale.extend(v.offset.x).extend(v.offset.y)),
            "TexelSize" => {
                // Unity's default textures have four texels a side.
                let size_of =
                    |value: TextureValue| Some(self.scene.textures.get(value.texture?).ok()?.size().truncate());
                Some(texel_size(value.map_or(screen, |value| size_of(value).unwrap_or(UVec2::splat(4)))))
            }
            "HDR" => Some(vec4(1.0, 1.0, 0.0, 0.0)),
            _ => None,
        }
    }

    /// Calls `write` with each row of the uniform's value, in order.
    fn rows(&self, uniform: &Uniform, screen: UVec2, mut write: impl FnMut(Vec4)) {
        let property = self.shader.property(&uniform.name);
        let decode = |value: Vec4, is_color: bool| match property.map_or(is_color, |property| property.is_srgb()) {
            true => self.scene.settings.color_space.from_srgb(value),
            false => value,
        };
        let mut matrix = |matrix: &glam::Mat4| (0..uniform.rows).for_each(|row| write(matrix.row(row.into())));
        match self.get(&uniform.name) {
            Some(Value::Matrix(value)) => matrix(value),
            Some(Value::Matrices(values)) => values.iter().for_each(matrix),
            // Unity spreads a number over a vector uniform.
            Some(Value::Float(value)) => write(Vec4::splat(decode(Vec4::splat(*value), false).x)),
            Some(Value::Vector(value)) => write(decode(*value, false)),
            Some(Value::Color(value)) => write(decode(*value, true)),
            Some(Value::Floats(values)) => values.iter().for_each(|&value| write(Vec4::X * value)),
            Some(Value::Vectors(values)) => values.iter().copied().for_each(write),
            _ => match property.and_then(|property| Some((property.default_vector()?, &property.kind))) {
                Some((value, PropertyKind::Color(_) | PropertyKind::Vector(_))) => write(decode(value, false)),
                Some((value, _)) => write(Vec4::splat(decode(value, false).x)),
                None => self.derived(&uniform.name, screen).into_iter().for_each(write),
            },
        }
    }

    pub fn pack(&self, program: &Program, screen: UVec2, textures: &dyn TextureHandles, record: &mut Vec<UVec4>) {
        record.clear();
        record.resize(program.record_words.div_ceil(4) as usize, UVec4::ZERO);
        let words: &mut [u32] = bytemuck::cast_slice_mut(record);
        for uniform in &program.uniforms {
            let mut starts =
                (0..uniform.elements * u32::from(uniform.rows)).map(|row| (uniform.offset + row * 4) as usize);
            self.rows(uniform, screen, |row| {
                let Some(start) = starts.next() else { return };
                for (word, value) in words[start..].iter_mut().zip(row.to_array()).take(uniform.columns.into()) {
                    *word = match uniform.scalar {
                        Scalar::Float => value.to_bits(),
                        Scalar::Int | Scalar::Uint => value as i64 as u32,
                        Scalar::Bool => (value != 0.0).into(),
                    };
                }
            });
        }
        for slot in &program.textures {
            if let TexturePlace::Bindless(word) = slot.place {
                let (value, default) = self.texture(&slot.name).unwrap_or_default();
                words[word as usize] = textures.handle(value.texture, slot.kind, default);
            }
        }
    }
}

pub(crate) fn texel_size(size: UVec2) -> Vec4 {
    let size = size.as_vec2();
    vec4(1.0 / size.x, 1.0 / size.y, size.x, size.y)
}
