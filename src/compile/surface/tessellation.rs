//! The stages that `tessellate:` puts before the vertex function.

use super::{analysis::Analysis, inputs::Code};

/// The control point's struct and the three functions, or nothing for a surface that is not tessellated.
pub(super) fn write(analysis: &Analysis, code: &mut Code) -> String {
    let Some(function) = &analysis.options.tessellate else { return String::new() };
    let mesh = &analysis.mesh.name;
    let each_field = |line: &dyn Fn(usize, &str, &str) -> String| -> String {
        let fields = analysis.mesh.fields.iter().enumerate();
        fields.map(|(index, field)| format!("    {}\n", line(index, &field.type_name, &field.name))).collect()
    };
    let fields = each_field(&|index, type_name, name| format!("{type_name} {name} : TEXCOORD{index};"));
    let store = each_field(&|_, _, name| format!("o.{name} = v.{name};"));
    let restore = each_field(&|_, _, name| format!("v.{name} = p.{name};"));
    let blend =
        each_field(&|_, _, name| format!("v.{name} = p[0].{name} * at.x + p[1].{name} * at.y + p[2].{name} * at.z;"));
    let corners =
        if analysis.tessellate_takes_vertices { "mesh_surf(p[0]), mesh_surf(p[1]), mesh_surf(p[2])" } else { "" };
    let phong = analysis.options.phong.as_ref().map_or(String::new(), |strength| {
        code.uniforms.insert(analysis.declare("float", strength));
        let pull = |(corner, weight)| {
            format!("at.{weight} * sw_TowardsTangentPlane(v.vertex.xyz, p[{corner}].vertex.xyz, p[{corner}].normal)")
        };
        format!("    v.vertex.xyz += {strength} * ({});\n", [(0, 'x'), (1, 'y'), (2, 'z')].map(pull).join(" + "))
    });
    format!(
        "
struct point_surf {{
{fields}}};

point_surf tessvert_surf({mesh} v) {{
    point_surf o;
{store}    return o;
}}

{mesh} mesh_surf(point_surf p) {{
    {mesh} v;
{restore}    return v;
}}

UnityTessellationFactors hsconst_surf(InputPatch<point_surf, 3> p) {{
    float4 factors = {function}({corners});
    UnityTessellationFactors o;
    o.edge[0] = factors.x;
    o.edge[1] = factors.y;
    o.edge[2] = factors.z;
    o.inside = factors.w;
    return o;
}}

[domain(\"tri\")]
[partitioning(\"fractional_odd\")]
[outputtopology(\"triangle_cw\")]
[patchconstantfunc(\"hsconst_surf\")]
[outputcontrolpoints(3)]
point_surf hs_surf(InputPatch<point_surf, 3> p, uint corner : SV_OutputControlPointID) {{
    return p[corner];
}}

[domain(\"tri\")]
v2f_surf ds_surf(UnityTessellationFactors factors, const OutputPatch<point_surf, 3> p, float3 at : SV_DomainLocation) {{
    {mesh} v;
{blend}{phong}    return vert_surf(v);
}}
"
    )
}
