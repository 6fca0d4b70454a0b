//! The IR as GLSL: uniforms, textures and buffers.

use super::{
    expression::clamped_index,
    glsl::{Writer, identifier, numeric_name},
    layout::engine_uniform,
};
use crate::{
    cg::{
        ir::{Expr, Op, TextureMode, TextureRead},
        types::{Numeric, Type},
    },
    shader::{SamplerSource, Scalar, Stage, TextureKind, TexturePlace},
};

fn handle(word: u32) -> String {
    format!("sw_material_quad({}u).{}", word / 4, &"xyzw"[word as usize % 4..][..1])
}

/// The ends of the names of GLSL's types, and of the header's array.
fn shape(kind: TextureKind) -> (&'static str, &'static str) {
    match kind {
        TextureKind::Flat => ("2D", "2d"),
        TextureKind::Cube => ("Cube", "cube"),
        TextureKind::Volume => ("3D", "3d"),
        TextureKind::Array => ("2DArray", "array"),
        TextureKind::CubeArray => ("CubeArray", "cube_array"),
    }
}

impl Writer<'_> {
    /// The text for expressions that read uniforms where they are stored, with no copy of the whole.
    pub fn uniform_access(&mut self, expr: &Expr) -> Option<String> {
        if let (Op::Intrinsic("mul"), [Expr { op: Op::Global(global), ty, .. }, point]) = (&expr.op, &expr.operands[..])
            && let Some(engine) = engine_uniform(&self.module.globals[*global]).filter(|engine| !engine.is_array)
            && self.is_read_in_place(*global)
            && (ty.components(), point.ty.numeric()) == (16, Some(Numeric::floats(4)))
        {
            // Two products with a vector are cheaper than one of matrices, and round as every other pass does.
            let point = self.expr(point);
            return Some(match engine.name {
                "unity_MatrixMVP" => format!("(unity_MatrixVP() * (unity_ObjectToWorld() * {point}))"),
                "unity_MatrixMV" => format!("(unity_MatrixV() * (unity_ObjectToWorld() * {point}))"),
                name => format!("({name}() * {point})"),
            });
        }
        let (mut steps, mut base) = (Vec::new(), expr);
        while base.op == Op::Index && matches!(base.operands[0].ty, Type::Array(..)) {
            steps.push(base);
            base = &base.operands[0];
        }
        let Op::Global(global) = base.op else { return None };
        match (steps.is_empty(), expr.ty.numeric()) {
            _ if !self.is_read_in_place(global) => None,
            (true, _) => Some(self.uniform(global)),
            (false, None) => None,
            (false, Some(element)) => {
                let terms = steps.into_iter().map(|step| {
                    let index = clamped_index(step, &self.expr(&step.operands[1]));
                    match step.ty.components() / element.components() {
                        1 => index,
                        stride => format!("{index} * {stride}"),
                    }
                });
                let index = terms.collect::<Vec<_>>().join(" + ");
                Some(format!("{}({index})", self.uniform_reader(global)))
            }
        }
    }

    /// The whole of a uniform, as stored.
    pub fn uniform(&mut self, global: usize) -> String {
        let (reader, ty) = (self.uniform_reader(global), &self.module.globals[global].ty);
        if ty.numeric().is_some() {
            return format!("{reader}()");
        }
        let name = format!("{reader}_all");
        self.declare(&name, |this| {
            let (count, mut indices, mut inner) = (ty.components() / ty.innermost().components(), String::new(), ty);
            while let Type::Array(element, length) = inner {
                indices += &format!("[i / {} % {length}]", element.components() / ty.innermost().components());
                inner = element;
            }
            let ty = this.type_name(ty);
            format!("{ty} {name}() {{ {ty} a; for (int i = 0; i < {count}; i++) a{indices} = {reader}(i); return a; }}")
        });
        format!("{name}()")
    }

    /// The function that gives a uniform, or an element of it counted across all its dimensions.
    fn uniform_reader(&mut self, index: usize) -> String {
        let global = &self.module.globals[index];
        let name = identifier(&global.name, "u", index);
        self.declare(&name, |this| {
            let ty = global.ty.innermost().numeric().unwrap_or(Numeric::FLOAT);
            let is_array = global.ty.numeric().is_none();
            let value = if let Some(engine) = engine_uniform(global) {
                let element = match (engine.is_array, is_array) {
                    (false, _) => "",
                    (true, true) => "i",
                    (true, false) => "0",
                };
                let value = format!("{}({element})", engine.name);
                if engine.is_matrix { format!("transpose({value})") } else { value }
            } else {
                let offset = this.layout.offsets[&index];
                let reader = if ty.scalar == Scalar::Float { "sw_material_vector" } else { "sw_material_quad" };
                let element = if is_array { format!(" + uint(i) * {}u", ty.rows) } else { String::new() };
                let columns = &"xyzw"[offset as usize % 4..][..ty.columns.into()];
                let row = |row: u32| {
                    format!("{}({reader}({}u{element}).{columns})", numeric_name(ty.row()), offset / 4 + row)
                };
                (0..ty.rows.into()).map(row).collect::<Vec<_>>().join(", ")
            };
            format!("{0} {name}({1}) {{ return {0}({value}); }}", numeric_name(ty), if is_array { "int i" } else { "" })
        });
        name
    }

    /// The name of a buffer's array of words. With `_word` after it, it names a function that checks its index.
    pub fn buffer(&mut self, name: &str) -> String {
        let binding = self.layout.program.buffers.iter().find(|slot| slot.name == name).map_or(0, |slot| slot.binding);
        let name = identifier(name, "b", binding as usize);
        self.declare(&name, |_| {
            format!(
                "layout(set = SW_DRAW_SET, binding = {binding}, std430) readonly buffer {name}_block {{ uint {name}[]; }};\n\
                 uint {name}_word(uint i) {{ return i < uint({name}.length()) ? {name}[i] : 0u; }}"
            )
        });
        name
    }

    fn bound(&mut self, ty: &str, name: &str, binding: u32) -> String {
        let name = identifier(name, "b", binding as usize);
        self.declare(&name, |_| format!("layout(set = SW_DRAW_SET, binding = {binding}) uniform {ty} {name};"));
        name
    }

    /// The image, and whether it may differ within a draw.
    fn image(&mut self, read: &TextureRead) -> (String, bool) {
        let (suffix, array) = shape(read.kind);
        match self.layout.texture(&read.name, Some(read.kind)) {
            Some(TexturePlace::Bindless(word)) => (format!("SW_IMAGE(sw_images_{array}, {})", handle(word)), true),
            Some(TexturePlace::Bound(binding)) => (self.bound(&format!("texture{suffix}"), &read.name, binding), false),
            None => unreachable!("the layout places every texture that is read"),
        }
    }

    fn sampler(&mut self, source: &SamplerSource) -> (String, bool) {
        if let SamplerSource::Texture(owner) = source
            && let Some(TexturePlace::Bindless(word)) = self.layout.texture(owner, None)
        {
            return (format!("SW_SAMPLER({})", handle(word)), true);
        }
        let binding =
            self.layout.program.samplers.iter().find(|slot| slot.source == *source).map_or(0, |slot| slot.binding);
        (
            self.bound(
                if *source == SamplerSource::Comparison { "samplerShadow" } else { "sampler" },
                "sampler",
                binding,
            ),
            false,
        )
    }

    pub fn texture(&mut self, read: &TextureRead, operands: &[String]) -> String {
        let (image, image_varies) = self.image(read);
        let all = operands.join(", ");
        let Some(source) = &read.sampler else {
            return match read.mode {
                TextureMode::Levels => format!("textureQueryLevels({image})"),
                TextureMode::Size => format!("textureSize({image}, {all})"),
                _ => format!("{}({all})", self.loader(read, &image)),
            };
        };
        let (sampler, sampler_varies) = self.sampler(source);
        let shadow = if *source == SamplerSource::Comparison { "Shadow" } else { "" };
        let mut both = format!("sampler{}{shadow}({image}, {sampler})", shape(read.kind).0);
        if image_varies || sampler_varies {
            both = format!("nonuniformEXT({both})");
        }
        let (with, offset) = read.offset.as_ref().map_or(("", String::new()), |offset| {
            let texels: Vec<_> = offset.iter().map(i32::to_string).collect();
            ("Offset", format!(", ivec{}({})", offset.len(), texels.join(", ")))
        });
        let (place, has_derivatives) = (&operands[0], self.stage == Stage::Fragment);
        match (read.mode, read.kind) {
            (TextureMode::Sample, _) if has_derivatives => format!("texture{with}({both}, {place}{offset})"),
            (TextureMode::Sample, _) => format!("textureLod{with}({both}, {place}, 0.0{offset})"),
            (TextureMode::Bias, _) if has_derivatives => {
                format!("texture{with}({both}, {place}{offset}, {})", operands[1])
            }
            (TextureMode::Gradient, _) => format!("textureGrad{with}({both}, {all}{offset})"),
            (TextureMode::Gather(channel), _) => format!("textureGather{with}({both}, {place}{offset}, {channel})"),
            (TextureMode::GatherCompare, _) => format!("textureGather({both}, {all})"),
            // Shadow maps have one level, and GLSL can name it only for flat ones.
            (TextureMode::Compare, TextureKind::Flat) => format!("textureLod({both}, vec3({all}), 0.0)"),
            (TextureMode::Compare, TextureKind::CubeArray) => format!("texture({both}, {all})"),
            (TextureMode::Compare, _) => format!("texture({both}, vec4({all}))"),
            (TextureMode::LevelOfDetail, _) if has_derivatives => format!("textureQueryLod({both}, {place}).y"),
            (TextureMode::LevelOfDetail, _) => "0.0".into(),
            _ => format!("textureLod{with}({both}, {all}{offset})"),
        }
    }

    /// A function that fetches a texel, and like Direct3D gives zero out of range.
    fn loader(&mut self, read: &TextureRead, image: &str) -> String {
        let slot =
            self.layout.program.textures.iter().position(|slot| *slot.name == *read.name && slot.kind == read.kind);
        let (name, width) =
            (identifier(&read.name, "load", slot.unwrap_or(0)), if read.kind == TextureKind::Flat { 2 } else { 3 });
        self.declare(&name, |_| {
            format!(
                "vec4 {name}(ivec{width} p, int level) {{\n    \
                 if (uint(level) >= uint(textureQueryLevels({image}))) return vec4(0);\n    \
                 if (any(greaterThanEqual(uvec{width}(p), uvec{width}(textureSize({image}, level))))) return vec4(0);\n    \
                 return texelFetch({image}, p, level);\n}}"
            )
        });
        name
    }
}
