//! The tree that Unity's YAML and binary files both decode into.

use std::{borrow::Cow, fmt, ops::Index, sync::Arc};

use glam::{Quat, Vec2, Vec3, Vec4};

/// Names an asset's file within a project.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(in crate::import) struct Guid(pub u128);

impl Guid {
    pub fn parse(digits: &str) -> Option<Self> {
        u128::from_str_radix(digits, 16).ok().filter(|&bits| bits != 0).map(Self)
    }
}

impl fmt::Display for Guid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:032x}", self.0)
    }
}

/// Points at an object: Unity's `{fileID, guid}`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::import) struct Reference {
    pub id: i64,
    /// `None` for the same file.
    pub file: Option<Guid>,
}

impl Reference {
    /// Whether it points into one of the two files of resources that come with Unity.
    pub fn is_builtin(self) -> bool {
        self.file.is_some_and(|Guid(bits)| bits == 0xe << 60 || bits == 0xf << 60)
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(in crate::import) enum Value {
    #[default]
    Null,
    Int(i64),
    Float(f32),
    /// YAML has no types, so its numbers and bytes are text too.
    Text(String),
    Bytes(Vec<u8>),
    Reference(Reference),
    List(Vec<Value>),
    /// Keys may repeat.
    Map(Vec<(Arc<str>, Value)>),
}

/// A missing field is [`Value::Null`], whose every reading is `None` or empty.
impl Index<&str> for Value {
    type Output = Self;

    fn index(&self, key: &str) -> &Self {
        self.entries().iter().find(|(known, _)| **known == *key).map_or(&Self::Null, |(_, value)| value)
    }
}

impl Value {
    pub fn map<const N: usize>(entries: [(&str, Self); N]) -> Self {
        Self::Map(entries.into_iter().map(|(key, value)| (key.into(), value)).collect())
    }

    /// For a field that Unity has renamed.
    pub fn or<'a>(&'a self, other: &'a Self) -> &'a Self {
        if self.exists() { self } else { other }
    }

    pub fn exists(&self) -> bool {
        !matches!(self, Self::Null)
    }

    pub fn entries(&self) -> &[(Arc<str>, Self)] {
        if let Self::Map(entries) = self { entries } else { &[] }
    }

    pub fn items(&self) -> &[Self] {
        if let Self::List(items) = self { items } else { &[] }
    }

    pub fn text(&self) -> &str {
        if let Self::Text(text) = self { text } else { "" }
    }

    pub fn int(&self) -> Option<i64> {
        match self {
            Self::Int(number) => Some(*number),
            Self::Text(text) if let Ok(number) = text.parse() => Some(number),
            _ => self.float().map(|number| number as i64),
        }
    }

    /// Never NaN. Infinities become the largest numbers.
    pub fn float(&self) -> Option<f32> {
        let number = match self {
            Self::Int(number) => *number as f32,
            Self::Float(number) => *number,
            Self::Text(text) => text.parse().ok()?,
            _ => return None,
        };
        (!number.is_nan()).then(|| number.clamp(f32::MIN, f32::MAX))
    }

    pub fn flag(&self) -> Option<bool> {
        self.int().map(|number| number != 0)
    }

    pub fn bytes(&self) -> Cow<'_, [u8]> {
        if let Self::Bytes(bytes) = self { bytes.into() } else { hex::decode(self.text()).unwrap_or_default().into() }
    }

    /// `None` for Unity's null.
    pub fn reference(&self) -> Option<Reference> {
        if let Self::Reference(reference) = self
            && reference.id != 0
        {
            Some(*reference)
        } else {
            None
        }
    }

    /// The fileID of a reference into the same file.
    pub fn local_id(&self) -> Option<i64> {
        self.reference().filter(|reference| reference.file.is_none()).map(|reference| reference.id)
    }

    fn floats<const N: usize>(&self, keys: [&str; N]) -> Option<[f32; N]> {
        self[keys[0]].exists().then(|| keys.map(|key| self[key].float().unwrap_or(0.0)))
    }

    pub fn vec2(&self) -> Option<Vec2> {
        self.floats(["x", "y"]).map(Vec2::from)
    }

    pub fn vec3(&self) -> Option<Vec3> {
        self.floats(["x", "y", "z"]).map(Vec3::from)
    }

    pub fn rotation(&self) -> Option<Quat> {
        Vec4::from(self.floats(["x", "y", "z", "w"])?).try_normalize().map(Quat::from_vec4)
    }

    pub fn color(&self) -> Option<Vec4> {
        let packed = || Some((self["rgba"].int()? as u32).to_le_bytes().map(|channel| f32::from(channel) / 255.0));
        self.floats(["r", "g", "b", "a"]).or_else(packed).map(Vec4::from)
    }

    pub fn rgb(&self) -> Option<Vec3> {
        self.color().map(Vec4::truncate)
    }

    /// The keys and values of a C++ map, in any of the forms that Unity has saved one in.
    pub fn pairs(&self) -> impl Iterator<Item = (&str, &Self)> {
        self.items().iter().chain(self.entries().iter().map(|(_, pair)| pair)).filter_map(|pair| match pair.entries() {
            [(key, value)] => Some((&**key, value)),
            _ => pair["first"].exists().then(|| (pair["first"]["name"].or(&pair["first"]).text(), &pair["second"])),
        })
    }

    /// The field at a prefab override's `propertyPath`, made if need be.
    pub fn at_path(&mut self, path: &str) -> Option<&mut Self> {
        const MAX_STEPS: usize = 16;
        const MAX_ITEMS: usize = 1024;
        path.split('.').filter(|&step| step != "Array").enumerate().try_fold(self, |value, (depth, step)| {
            let index = step.strip_prefix("data[").and_then(|rest| rest.strip_suffix(']')?.parse::<usize>().ok());
            match (value, index) {
                _ if depth >= MAX_STEPS => None,
                (Self::List(items), Some(index @ ..MAX_ITEMS)) => {
                    items.resize(items.len().max(index + 1), Self::Null);
                    items.get_mut(index)
                }
                (Self::Map(entries), None) => {
                    let found = entries.iter().position(|(key, _)| **key == *step).unwrap_or_else(|| {
                        entries.push((step.into(), Self::Map(Vec::new())));
                        entries.len() - 1
                    });
                    Some(&mut entries[found].1)
                }
                _ => None,
            }
        })
    }

    pub fn for_each_reference(&mut self, action: &impl Fn(&mut Reference)) {
        match self {
            Self::Reference(reference) => action(reference),
            Self::List(items) => items.iter_mut().for_each(|item| item.for_each_reference(action)),
            Self::Map(entries) => entries.iter_mut().for_each(|(_, value)| value.for_each_reference(action)),
            _ => {}
        }
    }
}
