//! Cg's types. `half`, `fixed`, `double` and the minimum-precision types are all their 32-bit kind.

use std::{fmt, rc::Rc};

use super::{
    ast::{Modifiers, Variable},
    report::Span,
};
use crate::shader::{Scalar, TextureKind};

/// A scalar, vector or matrix. A matrix of one row or column is a vector, and `float1` is a scalar.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Numeric {
    pub scalar: Scalar,
    pub rows: u8,
    pub columns: u8,
}

impl Numeric {
    pub const BOOL: Self = Self::vector(Scalar::Bool, 1);
    pub const INT: Self = Self::vector(Scalar::Int, 1);
    pub const UINT: Self = Self::vector(Scalar::Uint, 1);
    pub const FLOAT: Self = Self::floats(1);

    pub const fn vector(scalar: Scalar, columns: u8) -> Self {
        Self { scalar, rows: 1, columns }
    }

    pub const fn floats(columns: u8) -> Self {
        Self::vector(Scalar::Float, columns)
    }

    pub fn matrix(scalar: Scalar, rows: u8, columns: u8) -> Self {
        if columns == 1 { Self::vector(scalar, rows) } else { Self { scalar, rows, columns } }
    }

    pub fn parse(name: &str) -> Option<Self> {
        let size = |digit: u8| digit - b'0';
        let (stem, rows, columns) = match *name.as_bytes() {
            [.., rows @ b'1'..=b'4', b'x', columns @ b'1'..=b'4'] => {
                (&name[..name.len() - 3], size(rows), size(columns))
            }
            [.., columns @ b'1'..=b'4'] => (&name[..name.len() - 1], 1, size(columns)),
            _ => (name, 1, 1),
        };
        let scalar = match stem {
            "float" | "half" | "fixed" | "double" | "min16float" | "min10float" => Scalar::Float,
            "int" | "min16int" | "min12int" => Scalar::Int,
            "uint" | "dword" | "min16uint" => Scalar::Uint,
            "bool" => Scalar::Bool,
            _ => return None,
        };
        Some(Self::matrix(scalar, rows, columns))
    }

    pub fn of(self, scalar: Scalar) -> Self {
        Self { scalar, ..self }
    }

    pub fn row(self) -> Self {
        Self { rows: 1, ..self }
    }

    pub fn components(self) -> u32 {
        u32::from(self.rows * self.columns)
    }

    pub fn is_scalar(self) -> bool {
        self.components() == 1
    }

    pub fn is_matrix(self) -> bool {
        self.rows > 1
    }
}

impl fmt::Display for Numeric {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self.scalar {
            Scalar::Float => "float",
            Scalar::Int => "int",
            Scalar::Uint => "uint",
            Scalar::Bool => "bool",
        })?;
        match (self.rows, self.columns) {
            (1, 1) => Ok(()),
            (1, columns) => write!(f, "{columns}"),
            (rows, columns) => write!(f, "{rows}x{columns}"),
        }
    }
}

/// What a geometry stage emits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topology {
    Points,
    Lines,
    Triangles,
}

/// The kinds of value that exist only at compile time: a function is specialised for each that it is passed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// Direct3D 9's texture and sampler in one.
    Sampler(TextureKind),
    /// `SamplerState`, and plain `sampler`, which also serves as any [`Class::Sampler`].
    SamplerState,
    ComparisonState,
    Texture(TextureKind),
    /// Read as a flat texture one texel high.
    LineTexture,
    /// Read as a resolved texture.
    MultisampledTexture(TextureKind),
    StructuredBuffer,
    ByteBuffer,
    Stream(Topology),
    Writable,
}

impl Class {
    pub fn parse(name: &str) -> Option<Self> {
        use TextureKind::{Array, Cube, CubeArray, Flat, Volume};
        Some(match name.strip_suffix("_half").or_else(|| name.strip_suffix("_float")).unwrap_or(name) {
            "sampler1D" | "sampler2D" | "samplerRECT" => Self::Sampler(Flat),
            "samplerCUBE" => Self::Sampler(Cube),
            "sampler3D" => Self::Sampler(Volume),
            "sampler" | "SamplerState" if !name.contains('_') => Self::SamplerState,
            "SamplerComparisonState" => Self::ComparisonState,
            "Texture1D" => Self::LineTexture,
            "Texture2D" | "texture2D" => Self::Texture(Flat),
            "texture" | "Texture" if !name.contains('_') => Self::Texture(Flat),
            "TextureCube" | "textureCUBE" => Self::Texture(Cube),
            "Texture3D" | "texture3D" => Self::Texture(Volume),
            "Texture2DArray" => Self::Texture(Array),
            "TextureCubeArray" => Self::Texture(CubeArray),
            "Texture2DMS" => Self::MultisampledTexture(Flat),
            "Texture2DMSArray" => Self::MultisampledTexture(Array),
            "StructuredBuffer" | "Buffer" => Self::StructuredBuffer,
            "ByteAddressBuffer" => Self::ByteBuffer,
            "PointStream" => Self::Stream(Topology::Points),
            "LineStream" => Self::Stream(Topology::Lines),
            "TriangleStream" => Self::Stream(Topology::Triangles),
            "RWBuffer" | "RWStructuredBuffer" | "RWByteAddressBuffer" | "AppendStructuredBuffer" => Self::Writable,
            "RWTexture1D" | "RWTexture2D" | "RWTexture2DArray" | "RWTexture3D" => Self::Writable,
            "ConsumeStructuredBuffer" | "RasterizerOrderedTexture2D" => Self::Writable,
            _ => return None,
        })
    }

    pub fn texture_kind(self) -> Option<TextureKind> {
        match self {
            Self::Sampler(kind) | Self::Texture(kind) | Self::MultisampledTexture(kind) => Some(kind),
            Self::LineTexture => Some(TextureKind::Flat),
            _ => None,
        }
    }
}

/// Whether the language itself has a type of this name.
pub fn is_built_in(name: &str) -> bool {
    Numeric::parse(name).is_some()
        || matches!(name, "void" | "vector" | "matrix" | "InputPatch" | "OutputPatch")
        || Class::parse(name).is_some()
}

#[derive(Debug, PartialEq)]
pub struct Object {
    pub class: Class,
    /// A texel, buffer element or vertex.
    pub element: Type,
    /// The type's name, as written.
    pub name: String,
}

/// A member of a struct, or a parameter or result of an entry point.
#[derive(Clone, Debug)]
pub struct Field {
    /// Empty for the filler of a struct with no members, which GLSL forbids.
    pub name: String,
    pub ty: Type,
    /// In upper case.
    pub semantic: Option<String>,
    pub modifiers: Modifiers,
    pub span: Span,
}

impl Field {
    pub fn new(variable: &Variable, ty: Type) -> Self {
        let Variable { name, semantic, modifiers, .. } = *variable;
        Self { name: name.text.into(), ty, semantic: semantic.map(str::to_ascii_uppercase), modifiers, span: name.span }
    }
}

#[derive(Debug)]
pub struct Struct {
    /// Its index in the module.
    pub id: usize,
    pub name: String,
    pub fields: Vec<Field>,
    pub components: u32,
    pub depth: u32,
}

impl PartialEq for Struct {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    Void,
    Numeric(Numeric),
    Struct(Rc<Struct>),
    /// Patches are arrays too.
    Array(Rc<Type>, u32),
    Object(Rc<Object>),
}

impl From<Numeric> for Type {
    fn from(numeric: Numeric) -> Self {
        Self::Numeric(numeric)
    }
}

impl Type {
    pub fn numeric(&self) -> Option<Numeric> {
        if let Self::Numeric(numeric) = self { Some(*numeric) } else { None }
    }

    pub fn class(&self) -> Option<Class> {
        if let Self::Object(object) = self { Some(object.class) } else { None }
    }

    /// Whether a variable can hold it at run time.
    pub fn is_data(&self) -> bool {
        !matches!(self, Self::Void | Self::Object(_))
    }

    /// The scalars in one value.
    pub fn components(&self) -> u32 {
        match self {
            Self::Numeric(numeric) => numeric.components(),
            Self::Struct(declared) => declared.components,
            Self::Array(element, length) => element.components().saturating_mul(*length),
            Self::Void | Self::Object(_) => 0,
        }
    }

    pub fn depth(&self) -> u32 {
        match self {
            Self::Struct(declared) => declared.depth,
            Self::Array(element, _) => element.depth() + 1,
            _ => 0,
        }
    }

    /// What is left under all array dimensions.
    pub fn innermost(&self) -> &Self {
        if let Self::Array(element, _) = self { element.innermost() } else { self }
    }

    /// The type and number of the elements, rows or components that an index picks from.
    pub fn indexed(&self) -> Option<(Self, u32)> {
        match *self {
            Self::Array(ref element, length) => Some(((**element).clone(), length)),
            Self::Numeric(matrix) if matrix.is_matrix() => Some((matrix.row().into(), matrix.rows.into())),
            Self::Numeric(vector) => Some((Numeric::vector(vector.scalar, 1).into(), vector.columns.into())),
            _ => None,
        }
    }

    /// The types of its members, elements, rows or components.
    pub fn parts(&self) -> Vec<Self> {
        match self {
            Self::Struct(declared) => declared.fields.iter().map(|field| field.ty.clone()).collect(),
            _ => self.indexed().map_or_else(Vec::new, |(part, count)| vec![part; count as usize]),
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Void => f.write_str("void"),
            Self::Numeric(numeric) => numeric.fmt(f),
            Self::Struct(declared) => f.write_str(&declared.name),
            Self::Array(element, length) => write!(f, "{element}[{length}]"),
            Self::Object(object) => f.write_str(&object.name),
        }
    }
}
