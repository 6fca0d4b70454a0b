//! Each stage's `main`: it fetches the inputs, calls the entry point and stores the outputs.

use super::{
    glsl::{Writer, line},
    layout::Layout,
    link::{Boundary, Slot, resized, slots},
};
use crate::{
    cg::{
        analysis::{members::MemberSet, reach::Reach},
        ast::Modifiers,
        check::Checker,
        ir::{Direction, Entry, Module},
        report::{Fault, Outcome},
        types::{Field, Numeric, Topology, Type},
    },
    shader::{Stage, TexturePlace},
};

const FLOAT4: Numeric = Numeric::floats(4);
/// The scalars that every device lets one run of a geometry stage emit.
const GEOMETRY_COMPONENTS: u32 = 1024;
/// The names of the variables that hold an entry point's arguments and result start so.
const MAIN: &str = "sw_main";
const PATCH: &str = "sw_patch";

/// A stage whose Cg has been checked.
pub struct Checked {
    pub stage: Stage,
    pub entry: Entry,
    /// A hull stage's `patchconstantfunc`.
    pub patch: Option<Entry>,
    pub reach: Reach,
}

impl Checked {
    pub fn new(checker: &mut Checker, stage: Stage, name: &str) -> Outcome<Self> {
        let entry = checker.entry(name)?;
        if entry.stream.is_some() != (stage == Stage::Geometry) {
            let message = "a geometry function, and no other, takes an `inout` stream such as `TriangleStream<T>`";
            return Err(entry.result.span.error(message));
        }
        let patch =
            if stage == Stage::Hull { Some(checker.entry(attribute(&entry, "patchconstantfunc")?)?) } else { None };
        if let Some((_, stream)) = patch.as_ref().and_then(|patch| patch.stream.as_ref()) {
            return Err(stream.span.error("only a geometry function takes a stream"));
        }
        let reach = Reach::from(&checker.module, patch.iter().chain([&entry]).map(|entry| entry.function));
        Ok(Self { stage, entry, patch, reach })
    }

    fn outputs(&self, module: &Module) -> Outcome<Vec<Slot>> {
        if let Some((_, vertex)) = &self.entry.stream {
            return slots(vertex, &vertex.ty, "vertex", MemberSet::ALL);
        }
        let mut all = Vec::new();
        for (entry, prefix) in [(&self.entry, MAIN)].into_iter().chain(self.patch.as_ref().map(|patch| (patch, PATCH)))
        {
            let parameters = entry.parameters.iter().zip(&module.functions[entry.function].parameters).enumerate();
            let written = parameters.filter(|(_, (_, direction))| **direction != Direction::In);
            let written = written.map(|(index, (field, _))| (field, format!("{prefix}{index}")));
            for (field, path) in [(&entry.result, prefix.into())].into_iter().chain(written) {
                let found = slots(field, &field.ty, &path, MemberSet::ALL)?;
                all.extend(found.into_iter().map(|slot| Slot { is_per_patch: prefix == PATCH, ..slot }));
            }
        }
        Ok(all)
    }
}

fn attribute<'e>(entry: &'e Entry, name: &str) -> Outcome<&'e str> {
    let missing = || entry.result.span.error(format!("`{}` needs the attribute `[{name}(..)]`", entry.result.name));
    entry.attributes.get(name).map(String::as_str).ok_or_else(missing)
}

/// An attribute that is a whole number from 1 to `most`.
fn count(entry: &Entry, name: &str, most: u32) -> Outcome<u32> {
    let count = attribute(entry, name)?.parse().ok().filter(|count| (1..=most).contains(count));
    count.ok_or_else(|| entry.result.span.error(format!("`[{name}(..)]` takes a whole number from 1 to {most}")))
}

/// GLSL's word for an attribute that is one of a few words.
fn choice(entry: &Entry, name: &str, words: &[(&str, &'static str)]) -> Outcome<&'static str> {
    let given = attribute(entry, name)?;
    let unknown = || {
        entry
            .result
            .span
            .error(format!("`[{name}(..)]` does not take \"{given}\""))
            .suggesting(given, words.iter().map(|word| word.0))
    };
    words.iter().find(|word| word.0.eq_ignore_ascii_case(given)).map(|word| word.1).ok_or_else(unknown)
}

/// The GLSL of a program's stages, and what writing it showed.
#[derive(Default)]
pub struct Linked {
    pub sources: Vec<(Stage, String)>,
    pub warnings: Vec<Fault>,
    pub reads_primitive_id: bool,
    pub writes_color: bool,
}

/// Writes the last stage first, so that each passes on only what the next reads.
pub fn write_all(
    module: &Module,
    layout: &Layout,
    stages: &[Checked],
    may_cover_by_alpha: bool,
    is_depth_only: bool,
) -> Outcome<Linked> {
    let mut boundaries =
        stages.iter().map(|stage| Boundary::new(stage.outputs(module)?)).collect::<Outcome<Vec<_>>>()?;
    let mut linked = Linked::default();
    for (index, checked) in stages.iter().enumerate().rev() {
        let (before, after) = boundaries.split_at_mut(index);
        let main = Main {
            writer: Writer::new(module, layout, &checked.reach, checked.stage),
            checked,
            previous: stages[..index].last(),
            inputs: before.last_mut(),
            outputs: &after[0],
            is_rasterised: index + 2 == stages.len(),
            may_cover_by_alpha,
            is_depth_only,
            linked: &mut linked,
            interface: String::new(),
            body: Vec::new(),
        };
        let source = main.write()?;
        linked.sources.insert(0, (checked.stage, source));
    }
    Ok(linked)
}

struct Main<'p> {
    writer: Writer<'p>,
    checked: &'p Checked,
    previous: Option<&'p Checked>,
    inputs: Option<&'p mut Boundary>,
    outputs: &'p Boundary,
    /// It is the last stage before the fragment stage.
    is_rasterised: bool,
    may_cover_by_alpha: bool,
    is_depth_only: bool,
    linked: &'p mut Linked,
    /// Declarations that come after the structs and before the functions.
    interface: String,
    body: Vec<String>,
}

impl Main<'_> {
    fn write(mut self) -> Outcome<String> {
        let Checked { stage, entry, reach, .. } = self.checked;
        self.body = self.writer.globals();
        self.interface = self.outputs.declarations("out", *stage == Stage::Hull);
        self.call(entry, MAIN)?;
        match stage {
            Stage::Vertex => self.body.extend(self.vertex_stores()),
            Stage::Hull => self.hull()?,
            Stage::Domain => self.domain()?,
            Stage::Geometry => self.geometry()?,
            Stage::Fragment => self.fragment()?,
        }
        let functions: String = reach.functions.iter().map(|&function| self.writer.function(function)).collect();

        let mut text = format!("#version 460\n#define SW_{}\n", format!("{stage:?}").to_uppercase());
        let has_handles =
            self.writer.layout.program.textures.iter().any(|slot| matches!(slot.place, TexturePlace::Bindless(_)));
        let options = [
            (*stage == Stage::Fragment, "#extension GL_EXT_demote_to_helper_invocation : require\n"),
            (!reach.texture_reads.is_empty(), "#extension GL_EXT_samplerless_texture_functions : require\n"),
            (has_handles && !reach.texture_reads.is_empty(), "#define SW_BINDLESS\n"),
            (reach.has_guarded_loop, "#define SW_LOOP_BUDGET\n"),
        ];
        text.extend(options.into_iter().filter_map(|(applies, option)| applies.then_some(option)));
        if *stage == Stage::Hull {
            // It sizes the header's outputs too, so it comes first.
            text += &format!("layout(vertices = {}) out;\n", count(entry, "outputcontrolpoints", 32)?);
        }
        let inputs = self.inputs.map(|inputs| inputs.declarations("in", *stage != Stage::Fragment)).unwrap_or_default();
        let (declarations, interface) = (self.writer.declarations, self.interface);
        text += &format!(
            "#include \"shadewick.glsl\"\n\n{declarations}{inputs}{interface}{functions}\nvoid main() {{\n    sw_begin();\n"
        );
        self.body.iter().for_each(|statement| line(&mut text, 1, statement));
        Ok(text + "}\n")
    }

    /// Fills the arguments and calls the function.
    fn call(&mut self, entry: &Entry, prefix: &str) -> Outcome<()> {
        let (function, stage) = (&self.writer.module.functions[entry.function], self.checked.stage);
        for (index, field) in entry.parameters.iter().enumerate() {
            let name = format!("{prefix}{index}");
            self.body.push(format!("{} {name} = {};", self.writer.type_name(&field.ty), self.writer.zero(&field.ty)));
            let read = match function.parameters[index] {
                Direction::In => function.members[index].read,
                Direction::InOut => MemberSet::ALL,
                Direction::Out => continue,
            };
            let is_output_patch = entry.output_patch == Some(index);
            let holds_vertices = matches!(stage, Stage::Hull | Stage::Geometry)
                || stage == Stage::Domain && (is_output_patch || field.semantic.is_none());
            match &field.ty {
                Type::Array(point, _) if stage == Stage::Hull && is_output_patch => {
                    self.output_patch(&name, &field.ty, point)?
                }
                Type::Array(vertex, length) if holds_vertices => {
                    let given = self
                        .previous
                        .filter(|_| stage == Stage::Domain)
                        .map_or(Ok(3), |hull| count(&hull.entry, "outputcontrolpoints", 32))?;
                    if *length > given
                        || stage == Stage::Hull && *length != given
                        || field.modifiers.contains(Modifiers::ADJACENCY)
                    {
                        return Err(field
                            .span
                            .unsupported(format!("this takes {length} vertices, but the stage is given {given}")));
                    }
                    for index in 0..*length {
                        let found = slots(field, vertex, &format!("{name}[{index}]"), read)?;
                        found.iter().try_for_each(|slot| self.load(slot, &format!("[{index}]")))?;
                    }
                }
                ty => {
                    let is_per_patch = stage == Stage::Domain;
                    slots(field, ty, &name, read)?
                        .into_iter()
                        .try_for_each(|slot| self.load(&Slot { is_per_patch, ..slot }, ""))?;
                }
            }
        }
        let call = self.invocation(entry, prefix);
        self.body.push(if function.result.is_data() {
            format!("{} {prefix} = {call};", self.writer.type_name(&function.result))
        } else {
            call + ";"
        });
        Ok(())
    }

    fn invocation(&self, entry: &Entry, prefix: &str) -> String {
        let arguments: Vec<_> = (0..entry.parameters.len()).map(|index| format!("{prefix}{index}")).collect();
        format!("{}({})", self.writer.function_name(entry.function), arguments.join(", "))
    }

    /// Makes the patch constant function's `OutputPatch` by running the hull function for each point, which needs no barrier.
    fn output_patch(&mut self, name: &str, patch: &Type, point: &Type) -> Outcome<()> {
        let entry = &self.checked.entry;
        if *point != entry.result.ty || name.starts_with(MAIN) {
            return Err(entry.result.span.error("an `OutputPatch` must hold what the hull function returns"));
        }
        let is_id =
            |field: &Field| field.semantic.as_deref() == Some("SV_OUTPUTCONTROLPOINTID") && field.ty.components() == 1;
        let id = entry.parameters.iter().enumerate().find(|(_, field)| is_id(field) && field.ty.numeric().is_some());
        for index in 0..patch.components() / point.components() {
            self.body
                .extend(id.map(|(id, field)| format!("{MAIN}{id} = {}({index});", self.writer.type_name(&field.ty))));
            self.body.push(format!("{name}[{index}] = {};", self.invocation(entry, MAIN)));
        }
        Ok(())
    }

    /// Fills one input. `vertex` indexes the stage's inputs where there is one for each vertex.
    fn load(&mut self, slot: &Slot, vertex: &str) -> Outcome<()> {
        let is_fragment = self.checked.stage == Stage::Fragment;
        let inputs = self.inputs.as_deref().filter(|_| is_fragment || slot.is_per_patch || !vertex.is_empty());
        let output = inputs
            .and_then(|inputs| inputs.source(slot).filter(|&output| !is_fragment || Some(output) != inputs.position()));
        let found = match (self.system_value(slot, output.is_some())?, output, &mut self.inputs) {
            (None, Some(output), Some(inputs)) => {
                Some(inputs.connect(output, slot, is_fragment).map(|(name, ty)| (name + vertex, ty))?)
            }
            (found, ..) => found,
        };
        match found {
            Some((value, ty)) => self.body.push(format!("{} = {};", slot.path, resized(&value, ty, slot.ty))),
            None if self.previous.is_none() => self
                .linked
                .warnings
                .push(slot.span.warning(format!("meshes have no `{}`, so this is zero", slot.semantic))),
            None => self.linked.warnings.push(
                slot.span.warning(format!("the stage before does not output `{}`, so this is zero", slot.semantic)),
            ),
        }
        Ok(())
    }

    /// An input that comes from the mesh or the pipeline. `is_offered` if the stage before has an output for it.
    fn system_value(&mut self, slot: &Slot, is_offered: bool) -> Outcome<Option<(String, Numeric)>> {
        let (stage, index) = (self.checked.stage, slot.semantic.index);
        let (value, ty) = match (stage, &*slot.semantic.name, index) {
            (Stage::Vertex, "POSITION" | "SV_POSITION", 0) => ("sw_position()", FLOAT4),
            (Stage::Vertex, "NORMAL", 0) => ("sw_normal()", FLOAT4),
            (Stage::Vertex, "TANGENT", 0) => ("sw_tangent()", FLOAT4),
            (Stage::Vertex, "COLOR", 0) => ("sw_color()", FLOAT4),
            (Stage::Vertex, "TEXCOORD", 0..8) => return Ok(Some((format!("sw_texcoord({index}u)"), FLOAT4))),
            (Stage::Vertex, "SV_VERTEXID", 0) => ("sw_vertex_id()", Numeric::UINT),
            (Stage::Domain, "SV_TESSFACTOR", 0..4) => {
                return Ok(Some((format!("gl_TessLevelOuter[{index}]"), Numeric::FLOAT)));
            }
            (Stage::Domain, "SV_INSIDETESSFACTOR", 0..2) => {
                return Ok(Some((format!("gl_TessLevelInner[{index}]"), Numeric::FLOAT)));
            }
            (Stage::Fragment, "VFACE" | "FACE", 0) if slot.ty != Numeric::BOOL => {
                ("(gl_FrontFacing ? 1.0 : -1.0)", Numeric::FLOAT)
            }
            (Stage::Fragment, "VFACE" | "FACE" | "SV_ISFRONTFACE", 0) => ("gl_FrontFacing", Numeric::BOOL),
            _ if is_offered => return Ok(None),
            (_, "SV_INSTANCEID" | "SV_RENDERTARGETARRAYINDEX" | "SV_VIEWPORTARRAYINDEX", 0) => ("0u", Numeric::UINT),
            (Stage::Hull | Stage::Domain | Stage::Geometry | Stage::Fragment, "SV_PRIMITIVEID", 0) => {
                self.linked.reads_primitive_id = true;
                (if stage == Stage::Geometry { "gl_PrimitiveIDIn" } else { "gl_PrimitiveID" }, Numeric::INT)
            }
            (Stage::Hull, "SV_OUTPUTCONTROLPOINTID", 0) | (Stage::Geometry, "SV_GSINSTANCEID", 0) => {
                ("gl_InvocationID", Numeric::INT)
            }
            (Stage::Domain, "SV_DOMAINLOCATION", 0) => ("gl_TessCoord", Numeric::floats(3)),
            (Stage::Fragment, "SV_POSITION" | "POSITION" | "VPOS" | "WPOS", 0) => {
                ("vec4(gl_FragCoord.xyz, 1.0 / gl_FragCoord.w)", FLOAT4)
            }
            (Stage::Fragment, "SV_COVERAGE", 0) => ("gl_SampleMaskIn[0]", Numeric::INT),
            (Stage::Fragment, "SV_SAMPLEINDEX", 0) => {
                return Err(slot.span.unsupported("shading each sample is not supported"));
            }
            _ => return Ok(None),
        };
        Ok(Some((value.into(), ty)))
    }

    fn vertex_stores(&self) -> Vec<String> {
        let position = self.outputs.position().map(|output| &self.outputs.outputs[output]);
        let position = position.map_or("vec4(0)".into(), |slot| resized(&slot.path, slot.ty, FLOAT4));
        let mut stores = self.outputs.stores(false, "");
        stores.extend(self.is_rasterised.then(|| format!("gl_Position = {position};")));
        stores
    }

    fn hull(&mut self) -> Outcome<()> {
        self.body.extend(self.outputs.stores(false, "[gl_InvocationID]"));
        self.body.push("if (gl_InvocationID != 0) return;".into());
        self.checked.patch.iter().try_for_each(|patch| self.call(patch, PATCH))?;
        self.body.extend(self.outputs.stores(true, ""));
        for slot in self.outputs.outputs.iter().filter(|slot| slot.is_per_patch) {
            let levels = match (&*slot.semantic.name, slot.semantic.index) {
                ("SV_TESSFACTOR", 0..4) => "gl_TessLevelOuter",
                ("SV_INSIDETESSFACTOR", 0..2) => "gl_TessLevelInner",
                _ => continue,
            };
            self.body.push(format!("{levels}[{}] = float({});", slot.semantic.index, slot.path));
        }
        Ok(())
    }

    fn domain(&mut self) -> Outcome<()> {
        let hull = &self.previous.unwrap_or(self.checked).entry;
        let domain = choice(hull, "domain", &[("tri", "triangles"), ("quad", "quads"), ("isoline", "isolines")])?;
        let spacings = [
            ("integer", "equal_spacing"),
            ("pow2", "equal_spacing"),
            ("fractional_odd", "fractional_odd_spacing"),
            ("fractional_even", "fractional_even_spacing"),
        ];
        let topologies = [("triangle_cw", "cw"), ("triangle_ccw", "ccw"), ("line", "cw"), ("point", "point_mode")];
        let (spacing, topology) =
            (choice(hull, "partitioning", &spacings)?, choice(hull, "outputtopology", &topologies)?);
        if !self.is_rasterised && (domain == "isolines" || topology == "point_mode") {
            return Err(hull.result.span.unsupported("a geometry stage can follow only tessellation into triangles"));
        }
        self.interface += &format!("layout({domain}, {spacing}, {topology}) in;\n");
        self.body.extend(self.vertex_stores());
        Ok(())
    }

    fn geometry(&mut self) -> Outcome<()> {
        let entry = &self.checked.entry;
        let Some((topology, vertex)) = &entry.stream else { return Ok(()) };
        let instances = if entry.attributes.contains_key("instance") { count(entry, "instance", 32)? } else { 1 };
        let strip = match topology {
            Topology::Points => "points",
            Topology::Lines => "line_strip",
            Topology::Triangles => "triangle_strip",
        };
        // Vulkan guarantees 256; Direct3D's limit of 1,024 scalars allows no more, as each vertex has a position.
        let asked = count(entry, "maxvertexcount", 256)?;
        let most = asked.min(GEOMETRY_COMPONENTS / self.outputs.components());
        if most < asked {
            let message =
                format!("only {most} of the {asked} vertices fit in a geometry stage's output; later ones are dropped");
            self.linked.warnings.push(entry.result.span.warning(message));
        }
        let mut emit =
            format!("layout(triangles, invocations = {instances}) in;\nlayout({strip}, max_vertices = {most}) out;\n");
        emit += &format!("uint sw_emitted = 0u;\nvoid sw_emit({} vertex) {{\n", self.writer.type_name(&vertex.ty));
        // Direct3D drops what is emitted past the maximum; Vulkan leaves it undefined.
        let stores = [format!("if (sw_emitted++ >= {most}u) return;")].into_iter().chain(self.vertex_stores());
        let primitive = self.linked.reads_primitive_id.then(|| "gl_PrimitiveID = gl_PrimitiveIDIn;".into());
        stores.chain(primitive).for_each(|store| line(&mut emit, 1, &store));
        self.interface += &(emit + "    sw_pass_on();\n    EmitVertex();\n}\n");
        Ok(())
    }

    fn fragment(&mut self) -> Outcome<()> {
        let mut decides_coverage = self.may_cover_by_alpha || self.checked.reach.discards;
        for slot in &self.outputs.outputs {
            let (target, ty) = match (&*slot.semantic.name, slot.semantic.index) {
                ("SV_TARGET" | "COLOR", 0) if self.is_depth_only => continue,
                ("SV_TARGET" | "COLOR", 0) if !self.linked.writes_color => {
                    self.linked.writes_color = true;
                    self.interface += "layout(location = 0) out vec4 sw_target;\n";
                    ("sw_target", FLOAT4)
                }
                ("SV_TARGET" | "COLOR", 1..8) => continue,
                ("SV_DEPTH" | "DEPTH" | "SV_DEPTHGREATEREQUAL" | "SV_DEPTHLESSEQUAL", 0) => {
                    decides_coverage = true;
                    // Direct3D clamps to the viewport's range, and Vulkan requires it.
                    self.body.push(format!("gl_FragDepth = clamp(float({}), 0.0, 1.0);", slot.path));
                    continue;
                }
                ("SV_COVERAGE", 0) => {
                    decides_coverage = true;
                    ("gl_SampleMask[0]", Numeric::INT)
                }
                (name, _) => {
                    let fault = slot.span.error(format!("a fragment function cannot output `{}`", slot.semantic));
                    return Err(fault
                        .with_help("its colour is `SV_Target`")
                        .suggesting(name, ["SV_Target", "SV_Depth", "COLOR"]));
                }
            };
            self.body.push(format!("{target} = {};", resized(&slot.path, slot.ty, ty)));
        }
        // Clipping here needs no optional feature of the device.
        let Some(inputs) = &mut self.inputs else { return Ok(()) };
        for output in 0..inputs.outputs.len() {
            if inputs.outputs[output].semantic.name == "SV_CLIPDISTANCE" {
                decides_coverage = true;
                let (name, ty) = inputs.connect(output, &inputs.outputs[output].clone(), true)?;
                self.body.push(format!("if (any(lessThan(vec4({}), vec4(0)))) demote;", resized(&name, ty, FLOAT4)));
            }
        }
        // Reporting a runaway loop is a store, for whose sake hidden pixels would otherwise be shaded too.
        if self.checked.reach.has_guarded_loop && !decides_coverage {
            self.interface += "layout(early_fragment_tests) in;\n";
        }
        Ok(())
    }
}
