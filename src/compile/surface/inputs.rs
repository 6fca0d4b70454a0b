//! How each member of the `Input` struct gets its value.

use std::collections::BTreeSet;

use super::analysis::{Analysis, has_field};
use crate::cg::Variable;

/// The pieces of a pass, which the parts of the generator add to.
#[derive(Default)]
pub(super) struct Code {
    pub uniforms: BTreeSet<String>,
    pub varyings: Vec<String>,
    pub fragment_parameters: String,
    pub vertex: Vec<String>,
    pub fragment: Vec<String>,
    next_semantic: u32,
}

impl Code {
    /// Reserves `count` interpolators, and returns the number of the first.
    pub fn semantics(&mut self, count: u32) -> u32 {
        self.next_semantic = self.next_semantic.saturating_add(count);
        self.next_semantic - count
    }

    /// Passes `value` from the vertex stage, and returns its name in the fragment stage.
    pub fn interpolate(&mut self, type_name: &str, name: &str, value: &str) -> String {
        let semantic = self.semantics(1);
        self.varyings.push(format!("{type_name} {name} : TEXCOORD{semantic};"));
        self.vertex.push(format!("o.{name} = {value};"));
        format!("IN.{name}")
    }
}

/// Fills the members of `surfIN` that are read. The fragment stage has `worldPos` and `worldViewDir` by now.
pub(super) fn fill(analysis: &Analysis, code: &mut Code) {
    let is_read = |field: &&Variable| analysis.read.contains(&field.name) && !field.name.starts_with("internalSurface");
    for field in analysis.input.fields.iter().filter(is_read) {
        let name = &field.name;
        if let Some(uv) = texture_coordinates(analysis, field, code) {
            code.fragment.push(format!("surfIN.{name}.xy = {uv};"));
        } else if let Some(value) = known_member(analysis, field, code).or_else(|| custom_member(analysis, field, code))
        {
            code.fragment.push(format!("surfIN.{name} = {value};"));
        }
    }
    if analysis.writes_normal && has_field(analysis.input, "internalSurfaceTtoW0") {
        code.fragment.extend((0..3).map(|row| format!("surfIN.internalSurfaceTtoW{row} = tangentToWorld[{row}];")));
    }
}

/// `uv_Name`, `uv2_Name` and so on, with the tiling of the texture `_Name`.
fn texture_coordinates(analysis: &Analysis, field: &Variable, code: &mut Code) -> Option<String> {
    let rest = field.name.strip_prefix("uv").filter(|_| field.elements.is_none() && field.type_name != "float")?;
    let numbered = ['2', '3', '4'].into_iter().zip(1..).find_map(|(digit, set)| Some((set, rest.strip_prefix(digit)?)));
    let (set, texture) = numbered.unwrap_or((0, rest));
    if texture.is_empty() || texture.starts_with(|c: char| c.is_ascii_digit()) {
        return None;
    }
    code.uniforms.insert(analysis.declare("float4", &format!("{texture}_ST")));
    let uv = analysis.attribute(["texcoord", "texcoord1", "texcoord2", "texcoord3"][set], &format!("TEXCOORD{set}"));
    Some(code.interpolate("float2", &field.name, &format!("TRANSFORM_TEX({uv}, {texture})")))
}

fn known_member(analysis: &Analysis, field: &Variable, code: &mut Code) -> Option<String> {
    let in_tangent_space = analysis.writes_normal;
    Some(match (field.name.as_str(), field.semantic.as_deref()) {
        (_, Some("COLOR" | "COLOR0")) => {
            code.interpolate("float4", "vertexColor", &analysis.attribute("color", "COLOR"))
        }
        (_, Some("VFACE" | "SV_ISFRONTFACE")) => {
            code.fragment_parameters = ", float facing : VFACE".into();
            if field.semantic.as_deref() == Some("VFACE") { "facing" } else { "facing > 0" }.into()
        }
        ("worldPos", _) => widen(field, "worldPos"),
        ("screenPos", _) => code.interpolate("float4", "screenPos", "ComputeScreenPos(o.pos)"),
        ("viewDir", _) if in_tangent_space => widen(field, "mul(worldViewDir, tangentToWorld)"),
        ("viewDir", _) => widen(field, "worldViewDir"),
        ("lightDir", _) if !analysis.vertex_fills_input => widen(field, "lightDir"),
        // In tangent space these two wait for WorldNormalVector and WorldReflectionVector.
        ("worldNormal", _) if in_tangent_space => "0".into(),
        ("worldNormal", _) => widen(field, "IN.worldNormal"),
        ("worldRefl", _) if in_tangent_space => widen(field, "-worldViewDir"),
        ("worldRefl", _) => {
            let reflected = "reflect(-UnityWorldSpaceViewDir(worldPos), worldNormal)";
            widen(field, &code.interpolate("float3", "worldRefl", reflected))
        }
        _ => return None,
    })
}

fn widen(field: &Variable, float3: &str) -> String {
    if field.type_name == "float4" { format!("float4({float3}, 1)") } else { float3.into() }
}

/// A member that the user's vertex function fills.
fn custom_member(analysis: &Analysis, field: &Variable, code: &mut Code) -> Option<String> {
    if !analysis.vertex_fills_input {
        return None;
    }
    let Variable { name, type_name, elements, .. } = field;
    // A matrix takes up to four interpolators.
    let semantic = code.semantics(elements.unwrap_or(1).saturating_mul(if type_name.contains('x') { 4 } else { 1 }));
    let length = elements.map_or(String::new(), |length| format!("[{length}]"));
    code.varyings.push(format!("{type_name} custom_{name}{length} : TEXCOORD{semantic};"));
    code.vertex.push(format!("o.custom_{name} = customInput.{name};"));
    Some(format!("IN.custom_{name}"))
}
