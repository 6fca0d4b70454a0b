//! Entries of a `Properties` block.

use glam::Vec4;

use super::TextureKind;

/// A value that materials of a shader hold, and that an inspector shows.
#[derive(Clone, Debug, PartialEq)]
pub struct Property {
    /// The uniform's name, such as `_Color`.
    pub name: String,
    /// The inspector's label.
    pub label: String,
    /// The type and the default.
    pub kind: PropertyKind,
    /// The bracketed attributes before it.
    pub attributes: Vec<Attribute>,
}

/// A property's type, with its default value.
#[derive(Clone, Debug, PartialEq)]
pub enum PropertyKind {
    /// `Float`.
    Float(f32),
    /// `Int` or `Integer`.
    Int(f32),
    /// `Range(min, max)`. The limits bind the slider alone.
    Range {
        /// The value of a new material.
        default: f32,
        /// The slider's left end.
        min: f32,
        /// The slider's right end.
        max: f32,
    },
    /// `Color`, in sRGB.
    Color(Vec4),
    /// `Vector`.
    Vector(Vec4),
    /// `2D`, `Cube`, `3D` or `2DArray`.
    Texture(TextureKind, DefaultTexture),
}

/// The texture that a shader samples where the material has none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum DefaultTexture {
    /// (1, 1, 1, 1).
    White,
    /// (0, 0, 0, 0).
    Black,
    /// (0.5, 0.5, 0.5, 0.5) in sRGB; also what empty and unknown names give.
    #[default]
    Gray,
    /// 0.5 in every channel, never decoded.
    LinearGray,
    /// (1, 0, 0, 0).
    Red,
    /// A flat normal: (0.5, 0.5, 1, 1).
    Bump,
}

/// `[Name]` or `[Name(a, b)]`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Attribute {
    /// As written.
    pub name: String,
    /// Split at commas, and trimmed.
    pub arguments: Vec<String>,
}

impl Property {
    /// A property with no attributes, labelled with its name.
    pub fn new(name: &str, kind: PropertyKind) -> Self {
        Self { name: name.into(), label: name.trim_start_matches('_').into(), kind, attributes: Vec::new() }
    }

    /// The attribute of that name in any letter case, also with the old `Material` prefix.
    pub fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.attributes.iter().find(|attribute| {
            attribute.name.strip_prefix("Material").unwrap_or(&attribute.name).eq_ignore_ascii_case(name)
        })
    }

    /// The default of any property but a texture. A number is in `x`.
    pub fn default_vector(&self) -> Option<Vec4> {
        match self.kind {
            PropertyKind::Float(x) | PropertyKind::Int(x) | PropertyKind::Range { default: x, .. } => Some(Vec4::X * x),
            PropertyKind::Color(value) | PropertyKind::Vector(value) => Some(value),
            PropertyKind::Texture(..) => None,
        }
    }

    /// Whether it takes a normal map, going by its `[Normal]` attribute or its `"bump"` default.
    pub fn is_normal_map(&self) -> bool {
        self.attribute("Normal").is_some() || matches!(self.kind, PropertyKind::Texture(_, DefaultTexture::Bump))
    }

    /// Whether a Linear project decodes the value before shaders see it.
    pub fn is_srgb(&self) -> bool {
        let is_plain_color = matches!(self.kind, PropertyKind::Color(_)) && self.attribute("HDR").is_none();
        is_plain_color || self.attribute("Gamma").is_some()
    }

    /// Each keyword that this property's Toggle, ToggleOff or KeywordEnum drawer controls, and whether `value` sets it.
    pub fn drawer_keywords(&self, value: f32) -> Vec<(String, bool)> {
        let derived = |suffix: &str| format!("{}_{suffix}", self.name).replace(' ', "_").to_uppercase();
        if let Some(choices) = self.attribute("KeywordEnum") {
            let choices = choices.arguments.iter().enumerate();
            return choices.map(|(index, choice)| (derived(choice), index == value as usize)).collect();
        }
        let toggles = [("Toggle", "ON", value != 0.0), ("ToggleOff", "OFF", value == 0.0)].into_iter();
        let keywords = toggles.filter_map(|(drawer, suffix, is_set)| {
            let named = self.attribute(drawer)?.arguments.first().filter(|name| !name.is_empty());
            Some((named.cloned().unwrap_or_else(|| derived(suffix)), is_set))
        });
        keywords.collect()
    }
}
