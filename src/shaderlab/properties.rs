//! The `Properties` block.

use std::collections::HashSet;

use glam::Vec4;

use super::scanner::{Parsed, Scanner};
use crate::{
    Diagnostic,
    shader::{Attribute, DefaultTexture, Property, PropertyKind, TextureKind},
};

#[derive(Clone, Copy)]
enum Type {
    Float,
    Int,
    Range,
    Color,
    Vector,
    Texture(TextureKind),
}

const TYPES: &[(&str, Type)] = &[
    ("Float", Type::Float),
    ("Int", Type::Int),
    ("Integer", Type::Int),
    ("Range", Type::Range),
    ("Color", Type::Color),
    ("Vector", Type::Vector),
    ("2D", Type::Texture(TextureKind::Flat)),
    ("Rect", Type::Texture(TextureKind::Flat)),
    ("Any", Type::Texture(TextureKind::Flat)),
    ("Cube", Type::Texture(TextureKind::Cube)),
    ("3D", Type::Texture(TextureKind::Volume)),
    ("2DArray", Type::Texture(TextureKind::Array)),
    ("CubeArray", Type::Texture(TextureKind::CubeArray)),
];

/// Adds the block's properties. Of two with one name, the first counts.
pub(super) fn block(scanner: &mut Scanner, properties: &mut Vec<Property>) -> Parsed<()> {
    let mut names = HashSet::new();
    scanner.block(|scanner| {
        let mut attributes = Vec::new();
        while scanner.is_at('[') {
            attributes.push(attribute(scanner.bracketed()?));
        }
        let name = scanner.word("a property's name")?;
        scanner.expect('(')?;
        let label = scanner.quoted()?.text;
        scanner.expect(',')?;
        let kind = kind(scanner)?;
        if names.insert(name) {
            properties.push(Property { name: name.into(), label, kind, attributes });
        }
        Ok(())
    })
}

fn attribute(text: &str) -> Attribute {
    let (name, arguments) = text.split_once('(').unwrap_or((text, ""));
    let arguments = arguments.rsplit_once(')').map_or(arguments, |(inside, _)| inside).trim();
    let arguments = arguments.split_terminator(',').map(|argument| argument.trim().into()).collect();
    Attribute { name: name.trim().into(), arguments }
}

/// From the type to the end of the default.
fn kind(scanner: &mut Scanner) -> Parsed<PropertyKind> {
    let declared = scanner.choice("a property type", TYPES)?;
    let limits = if matches!(declared, Type::Range) { vector(scanner)? } else { Vec4::ZERO };
    // `Vector, 2` only tells the inspector how many fields to show.
    if matches!(declared, Type::Vector) && scanner.eat(',') {
        scanner.number()?;
    }
    scanner.expect(')')?;
    scanner.expect('=')?;
    Ok(match declared {
        Type::Float => PropertyKind::Float(scanner.number()?),
        Type::Int => PropertyKind::Int(scanner.number()?),
        Type::Range => PropertyKind::Range { default: scanner.number()?, min: limits.x, max: limits.y },
        Type::Color => PropertyKind::Color(vector(scanner)?),
        Type::Vector => PropertyKind::Vector(vector(scanner)?),
        Type::Texture(kind) => PropertyKind::Texture(kind, default_texture(scanner)?),
    })
}

/// Up to four numbers in parentheses. A missing fourth is 1.
fn vector(scanner: &mut Scanner) -> Parsed<Vec4> {
    let mut value = Vec4::W;
    scanner.expect('(')?;
    for index in 0..4 {
        value[index] = scanner.number()?;
        if index == 3 || !scanner.eat(',') {
            break;
        }
    }
    scanner.expect(')')?;
    Ok(value)
}

fn default_texture(scanner: &mut Scanner) -> Parsed<DefaultTexture> {
    let name = scanner.quoted()?;
    if scanner.is_at('{') {
        scanner.block(|scanner| {
            let span = scanner.next_span();
            if scanner.word("`}`")?.eq_ignore_ascii_case("TexGen") {
                scanner.warn(span, Diagnostic::warning("`TexGen` has had no effect since Unity 5"));
            }
            Ok(())
        })?;
    }
    Ok(match name.text.to_lowercase().as_str() {
        "white" => DefaultTexture::White,
        "black" => DefaultTexture::Black,
        "red" => DefaultTexture::Red,
        "bump" => DefaultTexture::Bump,
        "lineargray" | "lineargrey" => DefaultTexture::LinearGray,
        other => {
            let warning = Diagnostic::warning(format!("`{}` is not a built-in texture, so it gives gray", name.text));
            let warning = warning.suggesting(other, ["white", "black", "bump"]);
            // Free words such as "skybox" are common and harmless; only a near miss is likely a slip.
            if warning.help.is_some() {
                scanner.warn(name.span, warning);
            }
            DefaultTexture::Gray
        }
    })
}
