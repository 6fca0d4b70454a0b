//! Reading textures: Direct3D 9's functions, and the methods of texture objects.

use std::rc::Rc;

use super::{Checker, convert::slice, function::type_list, operator::numeric};
use crate::{
    cg::{
        ast::{BinaryOp, Item, Name},
        ir::{Expr, Op, TextureMode, TextureRead},
        report::{Fault, Outcome, Span},
        types::{Class, Numeric, Type},
    },
    shader::{Filter, Sampler, SamplerSource, Scalar, TextureKind, Wrap},
};

/// A texture being read.
struct Image {
    name: Rc<str>,
    kind: TextureKind,
    /// Its one coordinate is widened to two.
    is_line: bool,
    texel: Type,
}

impl Image {
    fn of(object: &Expr) -> Option<Self> {
        let (Op::Object(name), Type::Object(ty)) = (&object.op, &object.ty) else { return None };
        let is_line = ty.class == Class::LineTexture;
        Some(Self { name: name.clone(), kind: ty.class.texture_kind()?, is_line, texel: ty.element.clone() })
    }

    /// How many numbers a coordinate, a derivative and the size have.
    fn widths(&self) -> (u8, u8, u8) {
        match self.kind {
            TextureKind::Flat => (2, 2, 2),
            TextureKind::Cube => (3, 3, 2),
            TextureKind::Volume => (3, 3, 3),
            TextureKind::Array => (3, 2, 3),
            TextureKind::CubeArray => (4, 3, 3),
        }
    }

    fn is_cube(&self) -> bool {
        matches!(self.kind, TextureKind::Cube | TextureKind::CubeArray)
    }

    fn read(
        &self,
        sampler: Option<SamplerSource>,
        mode: TextureMode,
        offset: Option<Vec<i32>>,
        operands: Vec<Expr>,
    ) -> Expr {
        let ty = match mode {
            TextureMode::Compare | TextureMode::LevelOfDetail => Numeric::FLOAT,
            TextureMode::Size => Numeric::vector(Scalar::Int, self.widths().2),
            TextureMode::Levels => Numeric::INT,
            _ => Numeric::floats(4),
        };
        let read = TextureRead { name: self.name.clone(), kind: self.kind, sampler, mode, offset };
        Expr::new(ty, Op::Texture(Rc::new(read)), operands)
    }

    fn size(&self, level: Expr) -> Expr {
        self.read(None, TextureMode::Size, None, vec![level])
    }
}

/// The shape in a name such as `texCUBElod`, and the suffix after it.
fn parse_function(name: &str) -> Option<(TextureKind, &str)> {
    let shapes = [
        ("1D", TextureKind::Flat),
        ("2D", TextureKind::Flat),
        ("3D", TextureKind::Volume),
        ("CUBE", TextureKind::Cube),
    ];
    let rest = name.strip_prefix("tex")?;
    let found = shapes.into_iter().find_map(|(shape, kind)| Some((kind, rest.strip_prefix(shape)?)));
    found.filter(|(_, suffix)| matches!(*suffix, "" | "lod" | "bias" | "proj" | "grad"))
}

pub fn is_function(name: &str) -> bool {
    parse_function(name).is_some()
}

/// The settings spelt in a name such as `sampler_linear_repeatU_clampV_aniso4`.
fn inline_sampler(name: &str) -> Option<Sampler> {
    let name = name.to_ascii_lowercase();
    let filters = [("trilinear", Filter::Trilinear), ("linear", Filter::Bilinear), ("point", Filter::Point)];
    let filter = filters.into_iter().find(|(word, _)| name.contains(word))?.1;
    let modes =
        [("mirroronce", Wrap::MirrorOnce), ("mirror", Wrap::Mirror), ("clamp", Wrap::Clamp), ("repeat", Wrap::Repeat)];
    let mode = |axis: &str| modes.iter().find(|(word, _)| name.contains(&format!("{word}{axis}"))).map(|found| found.1);
    let any_axis = mode("")?;
    let anisotropy = [16, 8, 4, 2].into_iter().find(|level| name.contains(&format!("aniso{level}"))).unwrap_or(0);
    Some(Sampler { filter, wrap: ["u", "v", "w"].map(|axis| mode(axis).unwrap_or(any_axis)), anisotropy })
}

pub fn misfit(name: Name, arguments: &[Expr]) -> Fault {
    let given = type_list(arguments.iter().map(|argument| &argument.ty));
    name.span.error(format!("`{}` cannot be called with ({given})", name.text))
}

impl Checker<'_> {
    /// A coordinate, derivative or offset of `width` numbers.
    fn along_axes(&mut self, image: &Image, value: &Expr, ty: Numeric, span: Span) -> Outcome<Expr> {
        if !image.is_line {
            return self.convert(value.clone(), &ty.into(), span);
        }
        let x = self.convert(value.clone(), &Numeric::FLOAT.into(), span)?;
        self.build(&ty.into(), vec![x, Expr::int(0)], span)
    }

    pub(super) fn texture_function(&mut self, name: Name, arguments: Vec<Expr>) -> Outcome<Expr> {
        let span = name.span;
        let (Some((kind, suffix)), [Expr { op: Op::Object(texture), ty, .. }, place, rest @ ..]) =
            (parse_function(name.text), &arguments[..])
        else {
            return Err(misfit(name, &arguments));
        };
        if ![Some(Class::Sampler(kind)), Some(Class::SamplerState)].contains(&ty.class()) {
            return Err(misfit(name, &arguments));
        }
        let image = Image { name: texture.clone(), kind, is_line: name.text.contains("1D"), texel: Type::Void };
        let coordinates = Numeric::floats(image.widths().0);
        let (mode, operands) = match (suffix, rest) {
            ("", []) => (TextureMode::Sample, vec![self.along_axes(&image, place, coordinates, span)?]),
            ("" | "grad", [_, _]) => {
                let all = arguments[1..].iter().map(|each| self.along_axes(&image, each, coordinates, span));
                (TextureMode::Gradient, all.collect::<Outcome<_>>()?)
            }
            ("lod" | "bias" | "proj", []) => {
                let is_short = suffix == "proj" && kind == TextureKind::Flat && numeric(place, span)?.components() == 3;
                let width = if is_short { 3 } else { 4 };
                let place =
                    self.convert(place.clone(), &Numeric::floats(width).into(), span).map(|place| self.share(place))?;
                let operands = vec![self.along_axes(&image, &place, coordinates, span)?, slice(place, width - 1, 1)];
                match suffix {
                    "proj" => (TextureMode::Sample, vec![self.binary(BinaryOp::Divide, operands, span)?]),
                    "lod" => (TextureMode::Level, operands),
                    _ => (TextureMode::Bias, operands),
                }
            }
            _ => return Err(misfit(name, &arguments)),
        };
        self.note_mode(mode, span);
        Ok(image.read(Some(SamplerSource::Texture(texture.to_string())), mode, None, operands))
    }

    fn note_mode(&mut self, mode: TextureMode, span: Span) {
        if matches!(mode, TextureMode::Sample | TextureMode::Bias | TextureMode::LevelOfDetail) {
            self.frame.facts.fragment_only.get_or_insert(span);
        }
    }

    /// Where a `SamplerState` gets its settings, which Unity reads from its name.
    fn sampler_source(&mut self, name: &str, span: Span) -> Outcome<SamplerSource> {
        let owners = ["sampler", "sampler_"].into_iter().filter_map(|prefix| name.strip_prefix(prefix));
        for owner in owners {
            let kind = self.named_items.get(owner).into_iter().flatten().find_map(|&index| match self.items[index] {
                Item::Variable(variable) => Class::parse(variable.ty.name.text)?.texture_kind(),
                _ => None,
            });
            if let Some(kind) = kind {
                self.module.sampler_owners.insert(owner.into(), kind);
                return Ok(SamplerSource::Texture(owner.into()));
            }
        }
        inline_sampler(name).map(SamplerSource::Inline).ok_or_else(|| {
            let fault = span.error(format!("the sampler `{name}` names neither a texture nor its own settings"));
            fault.with_help("call it `sampler_MainTex` to go with `_MainTex`, or something like `sampler_linear_clamp`")
        })
    }

    pub(super) fn texture_method(&mut self, object: &Expr, name: Name, arguments: Vec<Expr>) -> Outcome<Expr> {
        let span = name.span;
        let missing = || span.error(format!("`{}` has no method `{}`", object.ty, name.text));
        let image =
            Image::of(object).filter(|_| !matches!(object.ty.class(), Some(Class::Sampler(_)))).ok_or_else(missing)?;
        let is_multisampled = matches!(object.ty.class(), Some(Class::MultisampledTexture(_)));
        let (mode, extras) = match name.text {
            "GetDimensions" => return self.dimensions(&image, is_multisampled, name, &arguments),
            "Load" => return self.load(&image, is_multisampled, name, &arguments),
            "Sample" => (TextureMode::Sample, 0),
            "SampleBias" => (TextureMode::Bias, 1),
            "SampleLevel" => (TextureMode::Level, 1),
            "SampleGrad" => (TextureMode::Gradient, 2),
            "CalculateLevelOfDetail" | "CalculateLevelOfDetailUnclamped" => (TextureMode::LevelOfDetail, 0),
            _ if image.kind == TextureKind::Volume => return Err(missing()),
            "SampleCmp" | "SampleCmpLevelZero" => (TextureMode::Compare, 1),
            "GatherCmp" | "GatherCmpRed" => (TextureMode::GatherCompare, 1),
            "Gather" | "GatherRed" => (TextureMode::Gather(0), 0),
            "GatherGreen" => (TextureMode::Gather(1), 0),
            "GatherBlue" => (TextureMode::Gather(2), 0),
            "GatherAlpha" => (TextureMode::Gather(3), 0),
            _ => {
                return Err(
                    missing().suggesting(name.text, ["Sample", "SampleLevel", "SampleGrad", "Load", "GetDimensions"])
                );
            }
        };
        let compares = matches!(mode, TextureMode::Compare | TextureMode::GatherCompare);
        let [state, place, rest @ ..] = &arguments[..] else { return Err(misfit(name, &arguments)) };
        let takes_offset = !image.is_cube() && mode != TextureMode::LevelOfDetail;
        let fits = (extras..=extras + usize::from(takes_offset)).contains(&rest.len());
        let sampler = match (&state.op, state.ty.class()) {
            (_, Some(Class::ComparisonState)) if fits && compares => SamplerSource::Comparison,
            (Op::Object(state), Some(Class::SamplerState)) if fits && !compares => self.sampler_source(state, span)?,
            _ => return Err(misfit(name, &arguments)),
        };
        let (width, slope_width, _) = image.widths();
        let width = if mode == TextureMode::LevelOfDetail { slope_width } else { width };
        let mut operands = vec![self.along_axes(&image, place, Numeric::floats(width), span)?];
        for extra in &rest[..extras] {
            operands.push(match mode {
                TextureMode::Gradient => self.along_axes(&image, extra, Numeric::floats(slope_width), span)?,
                _ => self.convert(extra.clone(), &Numeric::FLOAT.into(), span)?,
            });
        }
        let offset = rest.get(extras).map(|offset| self.offset(&image, offset, !compares, &mut operands[0], span));
        self.note_mode(mode, span);
        let value = image.read(Some(sampler), mode, offset.transpose()?.flatten(), operands);
        let gives_texel =
            matches!(mode, TextureMode::Sample | TextureMode::Bias | TextureMode::Level | TextureMode::Gradient);
        if gives_texel { self.convert(value, &image.texel, span) } else { Ok(value) }
    }

    /// An offset as constants, if it `may_stay` one and is; otherwise `place` is moved by it.
    fn offset(
        &mut self,
        image: &Image,
        offset: &Expr,
        may_stay: bool,
        place: &mut Expr,
        span: Span,
    ) -> Outcome<Option<Vec<i32>>> {
        let (width, axes, _) = image.widths();
        let offset = self.along_axes(image, offset, Numeric::vector(Scalar::Int, axes), span)?;
        let small = |axis: u8| {
            Some(self.part(offset.clone(), axis.into()).value()?.number() as i32).filter(|by| (-8..8).contains(by))
        };
        if let Some(constants) = (0..axes).map(small).collect::<Option<_>>().filter(|_| may_stay) {
            return Ok(Some(constants));
        }
        let size = self.convert(image.size(Expr::int(0)), &Numeric::floats(axes).into(), span)?;
        let shift = self.binary(BinaryOp::Divide, vec![offset, size], span)?;
        let shift = self.padded(shift, width, span)?;
        *place = self.binary(BinaryOp::Add, vec![place.clone(), shift], span)?;
        Ok(None)
    }

    /// A vector with zeros added, for the layer of an array.
    fn padded(&mut self, value: Expr, width: u8, span: Span) -> Outcome<Expr> {
        let ty = numeric(&value, span)?;
        let items = [value].into_iter().chain((ty.columns..width).map(|_| Expr::int(0)));
        self.build(&Numeric::vector(ty.scalar, width).into(), items.collect(), span)
    }

    /// `texture[position]`.
    pub(super) fn texel(&mut self, object: &Expr, position: Expr, span: Span) -> Outcome<Expr> {
        let image = Image::of(object).filter(|image| !image.is_cube());
        let image = image.ok_or_else(|| span.error(format!("`{}` cannot be indexed", object.ty)))?;
        let position = self.along_axes(&image, &position, Numeric::vector(Scalar::Int, image.widths().0), span)?;
        self.convert(image.read(None, TextureMode::Load, None, vec![position, Expr::int(0)]), &image.texel, span)
    }

    fn load(&mut self, image: &Image, is_multisampled: bool, name: Name, arguments: &[Expr]) -> Outcome<Expr> {
        let (span, (width, axes, _)) = (name.span, image.widths());
        let whole = |width| Numeric::vector(Scalar::Int, width);
        let (position, level, offset) = match arguments {
            _ if image.is_cube() => return Err(misfit(name, arguments)),
            [position, _sample, offset @ ..] if is_multisampled => (position.clone(), Expr::int(0), offset.first()),
            [both, offset @ ..] if !is_multisampled && offset.len() <= 1 => {
                let last = width - u8::from(image.is_line);
                let both = self.convert(both.clone(), &whole(last + 1).into(), span).map(|both| self.share(both))?;
                (both.clone(), slice(both, last, 1), offset.first())
            }
            _ => return Err(misfit(name, arguments)),
        };
        let mut position = self.along_axes(image, &position, whole(width), span)?;
        if let Some(offset) = offset {
            let offset = self.along_axes(image, offset, whole(axes), span)?;
            let offset = self.padded(offset, width, span)?;
            position = self.binary(BinaryOp::Add, vec![position, offset], span)?;
        }
        self.convert(image.read(None, TextureMode::Load, None, vec![position, level]), &image.texel, span)
    }

    fn dimensions(&mut self, image: &Image, is_multisampled: bool, name: Name, arguments: &[Expr]) -> Outcome<Expr> {
        let axes = usize::from(image.widths().2 - u8::from(image.is_line));
        let (level, outputs, last) = match arguments.len().checked_sub(axes) {
            Some(0) => (Expr::int(0), arguments, None),
            Some(1) if is_multisampled => (Expr::int(0), arguments, Some(Expr::int(1))),
            Some(2) => {
                let level = self.convert(arguments[0].clone(), &Numeric::INT.into(), name.span)?;
                (level, &arguments[1..], Some(image.read(None, TextureMode::Levels, None, Vec::new())))
            }
            _ => return Err(misfit(name, arguments)),
        };
        let size = self.snapshot(image.size(level));
        let values = (0..axes as u8).map(|axis| slice(size.clone(), axis, 1)).chain(last);
        outputs.iter().zip(values).try_for_each(|(output, value)| self.assign(output, value, name.span))?;
        Ok(Expr::void())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_samplers_name_spells_its_settings() {
        let sampler = inline_sampler("Smp_ClampU_RepeatV_Trilinear_Aniso8").unwrap();
        assert_eq!((sampler.filter, sampler.anisotropy), (Filter::Trilinear, 8));
        assert_eq!(sampler.wrap[..2], [Wrap::Clamp, Wrap::Repeat]);
        assert_eq!(inline_sampler("my_point_MirrorOnce").unwrap().wrap, [Wrap::MirrorOnce; 3]);
        assert_eq!(inline_sampler("sampler_linear"), None);
    }
}
