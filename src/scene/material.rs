//! Materials and the values that they hold.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use glam::{Mat4, Vec2, Vec4};

use super::TextureId;
use crate::shader::Shader;

/// Values by uniform name.
pub type Properties = BTreeMap<String, Value>;

/// What a material, an object or a global gives a uniform.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// Also for `int` and `bool` uniforms.
    Float(f32),
    /// Decoded in a Linear project only if the shader declares the property as a colour.
    Vector(Vec4),
    /// In sRGB. Decoded in a Linear project unless the shader declares the property as something else.
    Color(Vec4),
    /// For column vectors.
    Matrix(Mat4),
    /// An array of numbers.
    Floats(Vec<f32>),
    /// An array of vectors.
    Vectors(Vec<Vec4>),
    /// An array of matrices.
    Matrices(Vec<Mat4>),
    /// A texture. It also fills `NAME_ST`, `NAME_TexelSize` and `NAME_HDR`.
    Texture(TextureValue),
    /// The words of a structured or raw buffer, tightly packed.
    Buffer(Arc<[u32]>),
}

/// A texture with its tiling.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TextureValue {
    /// `None` gives the property's default texture.
    pub texture: Option<TextureId>,
    /// Tiling.
    pub scale: Vec2,
    /// Added after tiling.
    pub offset: Vec2,
}

impl Default for TextureValue {
    fn default() -> Self {
        Self { texture: None, scale: Vec2::ONE, offset: Vec2::ZERO }
    }
}

impl From<f32> for Value {
    fn from(value: f32) -> Self {
        Self::Float(value)
    }
}

impl From<Vec4> for Value {
    fn from(value: Vec4) -> Self {
        Self::Vector(value)
    }
}

impl From<Mat4> for Value {
    fn from(value: Mat4) -> Self {
        Self::Matrix(value)
    }
}

impl From<TextureId> for Value {
    fn from(texture: TextureId) -> Self {
        Self::Texture(TextureValue { texture: Some(texture), ..TextureValue::default() })
    }
}

/// A shader with values for it.
#[derive(Clone, Debug)]
pub struct Material {
    /// For people.
    pub name: String,
    /// `None`, like a shader that fails to compile, draws magenta.
    pub shader: Option<Arc<Shader>>,
    /// Stored by name, so they outlive a change of shader. The shader's defaults fill in the rest.
    pub properties: Properties,
    /// The enabled keywords.
    pub keywords: BTreeSet<String>,
    /// Overrides the shader's render queue.
    pub queue: Option<i32>,
    /// The `LightMode` tags of passes that are not drawn, in any letter case.
    pub disabled_passes: Vec<String>,
}

impl Material {
    /// A material as Unity's editor makes it: default values, and the keywords that their drawers set.
    pub fn new(shader: Arc<Shader>) -> Self {
        let drawn = shader.properties.iter().flat_map(|p| p.drawer_keywords(p.default_vector().unwrap_or_default().x));
        let keywords = drawn.filter_map(|(keyword, is_set)| is_set.then_some(keyword)).collect();
        Self { name: shader.name.clone(), keywords, shader: Some(shader), ..Self::error() }
    }

    /// The magenta material that stands in for one that is missing or broken.
    pub fn error() -> Self {
        Self {
            name: String::new(),
            shader: None,
            properties: Properties::new(),
            keywords: BTreeSet::new(),
            queue: None,
            disabled_passes: Vec::new(),
        }
    }

    /// Sets a value as the inspector would: a Toggle or KeywordEnum property switches its keywords too.
    pub fn set(&mut self, name: &str, value: impl Into<Value>) {
        let value = value.into();
        if let (Value::Float(number), Some(property)) = (&value, self.shader.as_ref().and_then(|s| s.property(name))) {
            for (keyword, is_set) in property.drawer_keywords(*number) {
                if is_set {
                    self.keywords.insert(keyword)
                } else {
                    self.keywords.remove(&keyword)
                };
            }
        }
        self.properties.insert(name.into(), value);
    }

    /// [`Self::set`], for chaining.
    pub fn with(mut self, name: &str, value: impl Into<Value>) -> Self {
        self.set(name, value);
        self
    }
}
