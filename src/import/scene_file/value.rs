//! Property values, as scene files and `--set` write them.

use std::path::Path;

use glam::{Mat4, Vec4};
use serde::Deserialize;

use super::schema::{Color, Exactly, ShortOrTable, Size, Whole};
use crate::{
    Diagnostic,
    diagnostic::Severity,
    files,
    import::{
        InputKind,
        importer::{Importer, Result},
        texture::{AlphaSource, Content, CubeLayout, Shape, TextureRequest, TextureSettings},
    },
    scene::{MAX_TEXTURE_SIZE, Material, TextureId, TextureValue, Value},
    shader::{Filter, Property, PropertyKind, Shader, TextureKind, Wrap},
};

/// A value whose meaning may depend on the property that it is for.
#[derive(Deserialize)]
#[serde(transparent)]
pub(in crate::import) struct PropertyValue(ShortOrTable<Plain, Box<ValueTable>>);

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a number, a boolean, text, a list of numbers or a list of vectors")]
enum Plain {
    Number(f32),
    Bool(bool),
    Text(String),
    Numbers(Vec<f32>),
    Vectors(Vec<Vec<f32>>),
}

type Rows = Exactly<Exactly<f32, 4>, 4>;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct ValueTable {
    color: Option<Color>,
    floats: Option<Vec<f32>>,
    matrix: Option<Rows>,
    matrices: Option<Vec<Rows>>,
    buffer: Option<Vec<f64>>,
    layout: Vec<Word>,
    path: Option<String>,
    paths: Vec<String>,
    target: Option<String>,
    scale: Option<Exactly<f32, 2>>,
    offset: Option<Exactly<f32, 2>>,
    wrap: Option<Wrap>,
    filter: Option<Filter>,
    anisotropy: Option<Whole<0, 16>>,
    mipmaps: Option<bool>,
    srgb: Option<bool>,
    normal_map: Option<bool>,
    bumpiness: Option<f32>,
    alpha: Option<AlphaSource>,
    max_size: Option<Whole<1, MAX_TEXTURE_SIZE>>,
    shape: Option<ShapeName>,
    slices: Option<Size>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Word {
    Float,
    Int,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
enum ShapeName {
    Flat,
    Cube,
    Volume,
    Array,
}

impl PropertyValue {
    /// Reads the VALUE of `--set NAME=VALUE`: TOML, but with no need for quotes or a vector's brackets.
    pub fn from_flag(text: &str) -> Result<Self> {
        let text = text.trim();
        let numbers = text.trim_matches(['(', ')']).split(',').map(|number| number.trim().parse::<f32>());
        let plain = match (numbers.collect::<std::result::Result<Vec<_>, _>>(), text.parse()) {
            (Ok(numbers), _) if numbers.iter().any(|number| !number.is_finite()) => {
                return Err(Diagnostic::error("a number must be finite"));
            }
            (Ok(numbers), _) if numbers.len() == 1 => Plain::Number(numbers[0]),
            (Ok(numbers), _) => Plain::Numbers(numbers),
            (_, Ok(switch)) => Plain::Bool(switch),
            _ if text.starts_with(['[', '{', '"']) => {
                let value = toml::de::ValueDeserializer::parse(text).and_then(Self::deserialize);
                return value.map_err(|error| super::explain(&error));
            }
            _ => Plain::Text(text.into()),
        };
        Ok(Self(ShortOrTable::Short(plain)))
    }

    pub(super) fn numbers(&self) -> Option<Vec<f32>> {
        match &self.0 {
            ShortOrTable::Short(Plain::Number(number)) => Some(vec![*number]),
            ShortOrTable::Short(Plain::Numbers(numbers)) => Some(numbers.clone()),
            _ => None,
        }
    }

    pub(super) fn color(&self) -> Option<Vec4> {
        let channels = match &self.0 {
            ShortOrTable::Short(Plain::Text(text)) => {
                let digits = hex::decode(text.strip_prefix('#')?).ok()?;
                digits.into_iter().map(|channel| f32::from(channel) / 255.0).collect()
            }
            ShortOrTable::Table(table) => return table.color.map(|color| color.0),
            ShortOrTable::Short(_) => self.numbers()?,
        };
        match channels[..] {
            [r, g, b] => Some(Vec4::new(r, g, b, 1.0)),
            [r, g, b, a] => Some(Vec4::new(r, g, b, a)),
            _ => None,
        }
    }
}

/// Pads with zeros.
fn vector(numbers: &[f32]) -> Result<Vec4> {
    let fits = (1..=4).contains(&numbers.len());
    let padded = Vec4::from_array([0, 1, 2, 3].map(|index| numbers.get(index).copied().unwrap_or(0.0)));
    fits.then_some(padded).ok_or_else(|| Diagnostic::error("a vector has 1 to 4 numbers"))
}

fn matrix(rows: &Rows) -> Mat4 {
    Mat4::from_cols_array_2d(&rows.0.map(|row| row.0)).transpose()
}

impl ValueTable {
    /// The value, unless the table is a texture's.
    fn data(&self) -> Result<Option<Value>> {
        let words = |numbers: &Vec<f64>| {
            let layout = self.layout.iter().cycle().chain(std::iter::repeat(&Word::Float));
            let words = numbers.iter().zip(layout).map(|(&number, word)| match word {
                Word::Float => (number as f32).to_bits(),
                Word::Int => number as i64 as u32,
            });
            Value::Buffer(words.collect())
        };
        let forms = [
            self.color.map(|color| Value::Color(color.0)),
            self.floats.clone().map(Value::Floats),
            self.matrix.as_ref().map(|rows| Value::Matrix(matrix(rows))),
            self.matrices.as_ref().map(|all| Value::Matrices(all.iter().map(matrix).collect())),
            self.buffer.as_ref().map(words),
        ];
        let sources = [self.path.is_some(), !self.paths.is_empty(), self.target.is_some()];
        if forms.iter().flatten().count() + sources.into_iter().filter(|&is_given| is_given).count() > 1 {
            let keys = "`path`, `paths`, `target`, `color`, `floats`, `matrix`, `matrices` and `buffer`";
            return Err(Diagnostic::error(format!("a value has only one of {keys}")));
        }
        Ok(forms.into_iter().flatten().next())
    }

    fn apply(&self, settings: &mut TextureSettings, expected: Option<TextureKind>) {
        let sampler = &mut settings.sampler;
        sampler.wrap = self.wrap.map_or(sampler.wrap, |wrap| [wrap; 3]);
        sampler.filter = self.filter.unwrap_or(sampler.filter);
        sampler.anisotropy = self.anisotropy.map_or(sampler.anisotropy, |level| level.0 as u8);
        settings.mipmaps = self.mipmaps.unwrap_or(settings.mipmaps);
        settings.srgb = self.srgb.unwrap_or(settings.srgb);
        settings.alpha = self.alpha.unwrap_or(settings.alpha);
        settings.max_size = self.max_size.map_or(settings.max_size, |size| size.0);
        settings.content = match (self.bumpiness, self.normal_map) {
            (Some(bumpiness), _) => Content::Height { bumpiness },
            (None, Some(true)) if settings.content == Content::Color => Content::Normal,
            (None, Some(false)) => Content::Color,
            (None, _) => settings.content,
        };
        let named = self.shape.map(|shape| match shape {
            ShapeName::Flat => TextureKind::Flat,
            ShapeName::Cube => TextureKind::Cube,
            ShapeName::Volume => TextureKind::Volume,
            ShapeName::Array => TextureKind::Array,
        });
        settings.shape = match (named.or(expected), settings.shape) {
            (None, shape) | (Some(TextureKind::Cube), shape @ Shape::Cube(_)) => shape,
            (Some(_), shape @ Shape::Sliced(..)) if self.slices.is_none() && named.is_none() => shape,
            (Some(TextureKind::Flat), _) => Shape::Flat,
            (Some(TextureKind::Cube), _) => Shape::Cube(CubeLayout::Auto),
            (Some(kind), _) => Shape::Sliced(kind, self.slices.map_or(glam::UVec2::ONE, Into::into)),
        };
    }
}

impl Importer<'_> {
    pub fn set_property(&mut self, on: &mut Material, name: &str, value: &PropertyValue, base: &Path) -> Result<()> {
        let declared = on.shader.as_ref().and_then(|shader| shader.property(name));
        let value = self.resolve_value(value, base, declared, on.properties.get(name))?;
        on.set(name, value);
        Ok(())
    }

    /// Paths start from `base`. A texture keeps what `current` has and `value` does not mention.
    pub fn resolve_value(
        &mut self,
        value: &PropertyValue,
        base: &Path,
        declared: Option<&Property>,
        current: Option<&Value>,
    ) -> Result<Value> {
        let kind = declared.map(|property| &property.kind);
        let texture_kind = match kind {
            Some(&PropertyKind::Texture(kind, _)) => Some(kind),
            _ => None,
        };
        let choices = declared.and_then(|property| property.attribute("KeywordEnum")).map(|drawer| &drawer.arguments);
        let resolved = match (&value.0, choices) {
            (ShortOrTable::Short(Plain::Text(text)), Some(choices)) => {
                let index = choices.iter().position(|choice| choice.eq_ignore_ascii_case(text));
                let unknown = || Diagnostic::error(format!("`{text}` is none of {}", choices.join(", ")));
                Value::Float(index.ok_or_else(unknown)? as f32)
            }
            (ShortOrTable::Short(Plain::Text(text)), None) if text.starts_with('#') => Value::Color(
                value.color().ok_or_else(|| Diagnostic::error("expected a colour: \"#rrggbb\" or \"#rrggbbaa\""))?,
            ),
            (ShortOrTable::Short(Plain::Text(_)), None) if kind.is_some() && texture_kind.is_none() => {
                Value::Texture(TextureValue::default())
            }
            (ShortOrTable::Short(Plain::Text(path)), None) => {
                let table = ValueTable { path: Some(path.clone()), ..ValueTable::default() };
                self.texture_value(&table, base, texture_kind, current)?
            }
            (ShortOrTable::Short(Plain::Number(number)), _) => Value::Float(*number),
            (ShortOrTable::Short(Plain::Bool(switch)), _) => Value::Float(f32::from(*switch)),
            (ShortOrTable::Short(Plain::Numbers(numbers)), _) => match (kind, value.color()) {
                (Some(PropertyKind::Color(_)), Some(color)) => Value::Color(color),
                (Some(PropertyKind::Color(_)), None) => Value::Floats(Vec::new()),
                _ if numbers.len() > 4 => Value::Floats(numbers.clone()),
                _ => Value::Vector(vector(numbers)?),
            },
            (ShortOrTable::Short(Plain::Vectors(vectors)), _) => {
                Value::Vectors(vectors.iter().map(|numbers| vector(numbers)).collect::<Result<_>>()?)
            }
            (ShortOrTable::Table(table), _) => match table.data()? {
                Some(data) => data,
                None => self.texture_value(table, base, texture_kind, current)?,
            },
        };
        let Some(declared) = declared else { return Ok(resolved) };
        let (fits, wanted) = match declared.kind {
            PropertyKind::Texture(..) => (matches!(resolved, Value::Texture(_)), "the path of an image"),
            PropertyKind::Color(_) => (matches!(resolved, Value::Color(_)), "a colour, such as [1, 0.5, 0]"),
            PropertyKind::Vector(_) => (matches!(resolved, Value::Vector(_) | Value::Color(_)), "a vector"),
            _ => (matches!(resolved, Value::Float(_)), "a number"),
        };
        fits.then_some(resolved).ok_or_else(|| Diagnostic::error(format!("`{}` takes {wanted}", declared.name)))
    }

    /// A texture for a light, a probe or the sky.
    pub(super) fn lone_texture(
        &mut self,
        value: &PropertyValue,
        base: &Path,
        kind: TextureKind,
    ) -> Result<Option<TextureId>> {
        let declared = Property::new("this key", PropertyKind::Texture(kind, Default::default()));
        let resolved = self.resolve_value(value, base, Some(&declared), None)?;
        Ok(if let Value::Texture(value) = resolved { value.texture } else { None })
    }

    fn texture_value(
        &mut self,
        table: &ValueTable,
        base: &Path,
        expected: Option<TextureKind>,
        current: Option<&Value>,
    ) -> Result<Value> {
        let mut value = if let Some(&Value::Texture(current)) = current { current } else { TextureValue::default() };
        value.scale = table.scale.map_or(value.scale, |scale| scale.0.into());
        value.offset = table.offset.map_or(value.offset, |offset| offset.0.into());
        let typed = table.path.iter().chain(&table.paths).filter(|path| !path.is_empty());
        let files = typed.map(|path| self.typed_path(base, path)).collect::<Result<Vec<_>>>()?;
        value.texture = match (&table.target, files.first()) {
            (Some(name), _) => Some(*self.made.targets.get(name).ok_or_else(|| {
                let known = self.made.targets.keys().map(String::as_str);
                Diagnostic::error(format!("no extra camera has the target `{name}`")).suggesting(name, known)
            })?),
            (None, Some(file)) if InputKind::of(file) == Some(InputKind::Asset) => Some(self.unity_texture_file(file)?),
            (None, Some(file)) => {
                let mut settings = self.texture_settings(file, TextureSettings::default());
                table.apply(&mut settings, expected);
                Some(self.request_texture(TextureRequest { files, embedded: None, settings }, Severity::Error))
            }
            (None, None) => value.texture.filter(|_| table.path.is_none()),
        };
        Ok(Value::Texture(value))
    }

    /// Any uniform may be set, so a name is doubted only if no shader's text has it and a declared one is near.
    pub fn misspelling<'a>(&self, name: &str, shaders: impl Iterator<Item = &'a Shader>) -> Option<Diagnostic> {
        let declared = shaders.flat_map(|shader| &shader.properties).map(|property| property.name.as_str());
        let warning = Diagnostic::warning(format!("no shader uses `{name}`")).suggesting(name, declared);
        let has_word = |text: String| text.split(|c: char| c != '_' && !c.is_alphanumeric()).any(|word| word == name);
        let is_used =
            || self.library.shaders.files_read().iter().any(|file| files::read_text(file).is_ok_and(has_word));
        let is_texture_detail = ["_ST", "_TexelSize", "_HDR"].iter().any(|suffix| name.ends_with(suffix));
        (warning.help.is_some() && !is_texture_detail && !is_used()).then_some(warning)
    }
}
