//! What the generator needs to know about one variant of the user's code.

use super::options::Options;
use crate::{
    Diagnostic,
    cg::{Chunk, FunctionOutline, Outline, StructOutline},
};

pub(super) struct Analysis<'a> {
    pub options: &'a Options,
    outline: &'a Outline,
    pub input: &'a StructOutline,
    pub output: &'a StructOutline,
    /// The vertex function's struct, or `appdata_full`.
    pub mesh: &'a StructOutline,
    /// The members of the input that the surface or final colour function reads.
    pub read: Vec<String>,
    /// The surface function works in tangent space.
    pub writes_normal: bool,
    /// The vertex function has an `out Input` parameter.
    pub vertex_fills_input: bool,
    pub tessellate_takes_vertices: bool,
    pub lighting: LightingForm,
}

/// The parameters of the lighting function.
#[derive(Clone, Copy)]
pub(super) struct LightingForm {
    /// It takes a `UnityGI` in place of a light direction and an attenuation.
    pub takes_gi: bool,
    pub takes_view: bool,
}

impl<'a> Analysis<'a> {
    /// `pragma` is where to point when a function is missing.
    pub fn new(options: &'a Options, outline: &'a Outline, pragma: Option<&Chunk>) -> Result<Self, Vec<Diagnostic>> {
        let finder = Finder { outline, pragma };
        let surface = finder.function(&options.surface, "surface function")?;
        let shape = "void surf(Input IN, inout SurfaceOutput o)";
        let (input, output) =
            (finder.struct_parameter(surface, 0, shape)?, finder.struct_parameter(surface, 1, shape)?);
        let mut uses = outline.member_use(&options.surface)?.into_iter();
        let mut read = uses.next().unwrap_or_default().read;
        let writes_normal = uses.next().unwrap_or_default().written.iter().any(|member| member == "Normal");
        if let Some(name) = &options.final_color {
            finder.function(name, "final colour function")?;
            read.extend(outline.member_use(name)?.into_iter().next().unwrap_or_default().read);
        }
        let vertex = options.vertex.as_ref().map(|name| finder.function(name, "vertex function")).transpose()?;
        let tessellate = options.tessellate.as_ref().map(|name| finder.function(name, "tessellation function"));
        let tessellate = tessellate.transpose()?.filter(|function| !function.parameters.is_empty());
        let mesh = match vertex.or(tessellate) {
            Some(function) => finder.struct_parameter(function, 0, "void vert(inout appdata_full v)")?,
            None => finder
                .structure("appdata_full")
                .ok_or_else(|| finder.fail(Diagnostic::error("`appdata_full` is missing")))?,
        };
        Ok(Self {
            options,
            outline,
            input,
            output,
            mesh,
            read,
            writes_normal,
            vertex_fills_input: vertex.is_some_and(|function| function.parameters.len() > 1),
            tessellate_takes_vertices: tessellate.is_some(),
            lighting: finder.lighting_form(&options.model, output)?,
        })
    }

    /// A declaration of the uniform, unless the user's code has one.
    pub fn declare(&self, type_name: &str, name: &str) -> String {
        let is_declared = self.outline.globals.iter().any(|global| global.name == name);
        if is_declared { String::new() } else { format!("{type_name} {name};\n") }
    }

    /// The mesh's attribute, as `v.NAME`. A struct of the user's may know it by its semantic alone.
    pub fn attribute(&self, name: &str, semantic: &str) -> String {
        let by_name = self.mesh.fields.iter().find(|field| field.name == name);
        let by_semantic = || self.mesh.fields.iter().find(|field| field.semantic.as_deref() == Some(semantic));
        format!("v.{}", by_name.or_else(by_semantic).map_or(name, |field| &field.name))
    }
}

pub(super) fn has_field(structure: &StructOutline, name: &str) -> bool {
    structure.fields.iter().any(|field| field.name == name)
}

struct Finder<'a, 'p> {
    outline: &'a Outline,
    pragma: Option<&'p Chunk>,
}

impl<'a> Finder<'a, '_> {
    fn fail(&self, failure: Diagnostic) -> Vec<Diagnostic> {
        vec![match self.pragma {
            Some(pragma) => pragma.locate(failure),
            None => failure,
        }]
    }

    fn function(&self, name: &str, role: &str) -> Result<&'a FunctionOutline, Vec<Diagnostic>> {
        self.outline.functions.iter().rfind(|function| function.name == name).ok_or_else(|| {
            let names = self.outline.functions.iter().map(|function| function.name.as_str());
            self.fail(Diagnostic::error(format!("the {role} `{name}` is not defined")).suggesting(name, names))
        })
    }

    fn structure(&self, name: &str) -> Option<&'a StructOutline> {
        self.outline.structs.iter().rfind(|structure| structure.name == name)
    }

    fn struct_parameter(
        &self,
        function: &FunctionOutline,
        index: usize,
        shape: &str,
    ) -> Result<&'a StructOutline, Vec<Diagnostic>> {
        function.parameters.get(index).and_then(|parameter| self.structure(&parameter.type_name)).ok_or_else(|| {
            let failure = Diagnostic::error(format!("parameter {} of `{}` must be a struct", index + 1, function.name));
            vec![function.place.locate(failure.with_help(format!("write it like `{shape}`")))]
        })
    }

    fn lighting_form(&self, model: &str, output: &StructOutline) -> Result<LightingForm, Vec<Diagnostic>> {
        let name = format!("Lighting{model}");
        let last = self.function(&name, "lighting function")?;
        let mut overloads = self.outline.functions.iter().filter(|function| function.name == name);
        let takes_output = |function: &&FunctionOutline| {
            function.parameters.first().is_some_and(|first| first.type_name == output.name)
        };
        let Some(function) = overloads.rfind(takes_output) else {
            let wanted = last.parameters.first().map_or("SurfaceOutput", |first| &first.type_name);
            let failure =
                Diagnostic::error(format!("the lighting model `{model}` takes `{wanted}`, not `{}`", output.name));
            return Err(
                self.fail(failure.with_help(format!("give the surface function an `inout {wanted}` parameter")))
            );
        };
        let takes_gi = function.parameters.last().is_some_and(|last| last.type_name == "UnityGI");
        match (takes_gi, function.parameters.len()) {
            (true, count @ (2 | 3)) => Ok(LightingForm { takes_gi, takes_view: count == 3 }),
            (false, count @ (3 | 4)) => Ok(LightingForm { takes_gi, takes_view: count == 4 }),
            _ => {
                let failure =
                    Diagnostic::error(format!("`{name}` does not have the parameters of a lighting function"));
                let help = format!("write it like `half4 {name}({} s, half3 lightDir, half atten)`", output.name);
                Err(vec![function.place.locate(failure.with_help(help))])
            }
        }
    }
}
