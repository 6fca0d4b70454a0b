//! The tables and keys of a scene file. `docs/scene-format.md` describes them.
//!
//! Users keep these files, so a key may be added but never removed or given a new meaning.

use std::{collections::BTreeMap, fmt};

use glam::{UVec2, Vec3, Vec4};
use serde::{
    Deserialize, Deserializer,
    de::{self, IntoDeserializer, Visitor, value},
};
use toml::Spanned;

use super::value::PropertyValue;
use crate::{
    math::ColorSpace,
    scene::{AmbientMode, FogMode, Importance, LightKind, MAX_TEXTURE_SIZE, ShadowCasting, ShadowResolution, Shadows},
};

pub(super) type Name = Spanned<String>;
pub(super) type PropertyTable = BTreeMap<String, Spanned<PropertyValue>>;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct SceneFile {
    /// Checked before the rest is read.
    #[serde(rename = "version")]
    _version: Option<Whole>,
    pub include: Option<Name>,
    pub settings: SettingsTable,
    pub globals: PropertyTable,
    pub camera: Option<Spanned<CameraTable>>,
    pub extra_camera: Vec<Spanned<CameraTable>>,
    pub light: Vec<LightTable>,
    pub reflection_probe: Vec<ProbeTable>,
    pub material: BTreeMap<String, Spanned<MaterialTable>>,
    pub object: Vec<Spanned<ObjectTable>>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct SettingsTable {
    pub size: Option<Size>,
    pub msaa: Option<Whole<1, 64>>,
    pub color_space: Option<ColorSpace>,
    pub hdr: Option<bool>,
    pub transparent_background: Option<bool>,
    pub time: Option<f32>,
    pub keywords: Vec<String>,
    pub ambient: Option<ShortOrTable<Color, AmbientTable>>,
    pub skybox: Option<Name>,
    pub sun: Option<Name>,
    pub reflection: Option<Spanned<PropertyValue>>,
    pub reflection_intensity: Option<f32>,
    pub fog: Option<ShortOrTable<bool, FogTable>>,
    pub pixel_light_count: Option<Whole<0, 1024>>,
    pub linear_light_intensity: Option<bool>,
    pub shadow_distance: Option<f32>,
    pub shadow_cascade_splits: Option<Spanned<Vec<f32>>>,
    pub shadow_resolution: Option<ShadowResolution>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct AmbientTable {
    pub mode: Option<AmbientMode>,
    pub sky: Option<Color>,
    pub equator: Option<Color>,
    pub ground: Option<Color>,
    pub intensity: Option<f32>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct FogTable {
    pub mode: Option<FogMode>,
    pub color: Option<Color>,
    pub density: Option<f32>,
    pub start: Option<f32>,
    pub end: Option<f32>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct CameraTable {
    pub position: Option<Point>,
    pub rotation: Option<Point>,
    pub look_at: Option<Point>,
    pub fov: Option<f32>,
    pub orthographic_size: Option<f32>,
    pub near: Option<f32>,
    pub far: Option<f32>,
    pub background: Option<Color>,
    pub clear: Option<ClearName>,
    pub layers: Option<Layers>,
    pub target: Option<String>,
    pub size: Option<Size>,
    pub effect: Vec<Spanned<EffectTable>>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum ClearName {
    Skybox,
    Color,
    Depth,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct EffectTable {
    pub material: Option<Name>,
    pub pass: Option<Whole>,
    pub source: Option<Name>,
    pub target: Option<String>,
    pub downsample: Option<Whole<1, MAX_TEXTURE_SIZE>>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct LightTable {
    pub name: Option<String>,
    pub edit: Option<Name>,
    pub r#type: Option<LightKind>,
    pub position: Option<Point>,
    pub rotation: Option<Point>,
    pub look_at: Option<Point>,
    pub color: Option<Color>,
    pub intensity: Option<f32>,
    pub range: Option<f32>,
    pub spot_angle: Option<f32>,
    pub cookie: Option<Spanned<PropertyValue>>,
    pub cookie_size: Option<f32>,
    pub importance: Option<Importance>,
    pub layers: Option<Layers>,
    pub shadows: Option<Shadows>,
    pub shadow_strength: Option<f32>,
    pub shadow_bias: Option<f32>,
    pub shadow_normal_bias: Option<f32>,
    pub shadow_near_plane: Option<f32>,
    pub shadow_resolution: Option<ShadowResolution>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct ProbeTable {
    pub position: Option<Point>,
    pub box_size: Option<Scale>,
    pub box_offset: Option<Point>,
    pub box_projection: Option<bool>,
    pub texture: Option<Spanned<PropertyValue>>,
    pub resolution: Option<Whole<1, 2048>>,
    pub intensity: Option<f32>,
    pub importance: Option<Whole>,
    pub layers: Option<Layers>,
    pub near: Option<f32>,
    pub far: Option<f32>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct MaterialTable {
    pub shader: Option<Name>,
    pub file: Option<Name>,
    pub keywords: Vec<String>,
    pub disabled_keywords: Vec<String>,
    pub disabled_passes: Vec<String>,
    pub queue: Option<Whole<0, 5000>>,
    pub properties: PropertyTable,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct ObjectTable {
    pub name: Option<String>,
    pub edit: Option<Name>,
    pub parent: Option<Name>,
    pub mesh: Option<Name>,
    pub prefab: Option<Name>,
    pub material: Option<Name>,
    pub materials: Vec<Name>,
    pub position: Option<Point>,
    pub rotation: Option<Point>,
    pub scale: Option<Scale>,
    /// A promise that the renderer has no need of.
    #[serde(rename = "static")]
    _is_static: Option<bool>,
    pub visible: Option<bool>,
    pub layer: Option<Whole<0, 31>>,
    pub sorting_order: Option<i16>,
    pub cast_shadows: Option<ShadowCasting>,
    pub receive_shadows: Option<bool>,
    pub properties: PropertyTable,
}

/// A whole number within limits. `4.0` will do for `4`.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "Number")]
pub(super) struct Whole<const MIN: u32 = 0, const MAX: u32 = { i32::MAX as u32 }>(pub u32);

type Number = f64;

impl<const MIN: u32, const MAX: u32> TryFrom<Number> for Whole<MIN, MAX> {
    type Error = String;

    fn try_from(number: Number) -> Result<Self, String> {
        let fits = number.fract() == 0.0 && (f64::from(MIN)..=f64::from(MAX)).contains(&number);
        fits.then_some(Self(number as u32)).ok_or_else(|| format!("expected a whole number from {MIN} to {MAX}"))
    }
}

/// Exactly `N` items. A plain array would let further ones pass unread.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "Vec<T>")]
pub(super) struct Exactly<T: Clone, const N: usize>(pub [T; N]);

impl<T: Clone, const N: usize> TryFrom<Vec<T>> for Exactly<T, N> {
    type Error = String;

    fn try_from(items: Vec<T>) -> Result<Self, String> {
        items.try_into().map(Self).map_err(|items: Vec<T>| format!("expected {N} items, found {}", items.len()))
    }
}

pub(super) type Point = Exactly<f32, 3>;
pub(super) type Size = Exactly<Whole<1, MAX_TEXTURE_SIZE>, 2>;

impl From<Point> for Vec3 {
    fn from(point: Point) -> Self {
        point.0.into()
    }
}

impl From<Size> for UVec2 {
    fn from(size: Size) -> Self {
        size.0.map(|side| side.0).into()
    }
}

/// The numbers of layers.
#[derive(Deserialize)]
pub(super) struct Layers(Vec<Whole<0, 31>>);

impl Layers {
    pub fn mask(&self) -> u32 {
        self.0.iter().fold(0, |mask, layer| mask | 1 << layer.0)
    }
}

/// Three numbers, or one for all three.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "PropertyValue")]
pub(super) struct Scale(pub Vec3);

impl TryFrom<PropertyValue> for Scale {
    type Error = &'static str;

    fn try_from(value: PropertyValue) -> Result<Self, Self::Error> {
        match value.numbers().as_deref() {
            Some(&[all]) => Ok(Self(Vec3::splat(all))),
            Some(&[x, y, z]) => Ok(Self(Vec3::new(x, y, z))),
            _ => Err("expected one number or three"),
        }
    }
}

/// In sRGB.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "PropertyValue")]
pub(super) struct Color(pub Vec4);

impl Color {
    pub fn rgb(self) -> Vec3 {
        self.0.truncate()
    }
}

impl TryFrom<PropertyValue> for Color {
    type Error = &'static str;

    fn try_from(value: PropertyValue) -> Result<Self, Self::Error> {
        value.color().map(Self).ok_or("expected a colour: [r, g, b], [r, g, b, a] or \"#rrggbb\"")
    }
}

/// A table, or a shorter form. Unlike an untagged enum, it keeps the message and place of a mistake inside either.
pub(super) enum ShortOrTable<S, T> {
    Short(S),
    Table(T),
}

impl<'de, S: Deserialize<'de>, T: Deserialize<'de>> Deserialize<'de> for ShortOrTable<S, T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Either<S, T>(std::marker::PhantomData<(S, T)>);

        impl<'de, S: Deserialize<'de>, T: Deserialize<'de>> Visitor<'de> for Either<S, T> {
            type Value = ShortOrTable<S, T>;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a table")
            }

            fn visit_bool<E: de::Error>(self, value: bool) -> Result<Self::Value, E> {
                S::deserialize(value.into_deserializer()).map(ShortOrTable::Short)
            }

            fn visit_i64<E: de::Error>(self, value: i64) -> Result<Self::Value, E> {
                self.visit_f64(value as f64)
            }

            fn visit_f64<E: de::Error>(self, value: f64) -> Result<Self::Value, E> {
                S::deserialize(value.into_deserializer()).map(ShortOrTable::Short)
            }

            fn visit_str<E: de::Error>(self, value: &str) -> Result<Self::Value, E> {
                S::deserialize(value.into_deserializer()).map(ShortOrTable::Short)
            }

            fn visit_seq<A: de::SeqAccess<'de>>(self, items: A) -> Result<Self::Value, A::Error> {
                S::deserialize(value::SeqAccessDeserializer::new(items)).map(ShortOrTable::Short)
            }

            fn visit_map<A: de::MapAccess<'de>>(self, table: A) -> Result<Self::Value, A::Error> {
                T::deserialize(value::MapAccessDeserializer::new(table)).map(ShortOrTable::Table)
            }
        }

        deserializer.deserialize_any(Either(std::marker::PhantomData))
    }
}
