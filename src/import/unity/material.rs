//! Materials, in `.mat` files or embedded in others.

use std::{path::Path, sync::Arc};

use super::{Reference, Referrer, Value, builtin, class};
use crate::{
    Diagnostic,
    diagnostic::Severity,
    import::{
        InputKind, MaterialSource, extension,
        importer::{Importer, Result},
    },
    scene::{self, Material, MaterialId, TextureValue},
    shader::{PropertyKind, Shader},
};

const MAX_VARIANT_DEPTH: usize = 32;

impl Importer<'_> {
    pub fn read_unity_material(&mut self, path: &Path) -> Result<Material> {
        self.in_project_of(path, |this| this.material_in(path, None))
    }

    /// A renderer's or a sky's material. Where Unity draws magenta, so does this.
    pub(super) fn referred_material(&mut self, reference: Option<Reference>, by: Referrer) -> MaterialId {
        if let Some(&id) = reference.and_then(|reference| self.unity.materials.get(&reference)) {
            return id;
        }
        let material =
            reference.ok_or_else(|| Diagnostic::error("none is assigned")).and_then(|to| self.load_material(to));
        let material = self.attempt(material.map_err(|fault| by.blame("material", Severity::Error, fault)));
        let id = material.unwrap_or_else(|| self.scene.materials.add(Material::error()));
        self.unity.materials.extend(reference.map(|reference| (reference, id)));
        id
    }

    fn load_material(&mut self, reference: Reference) -> Result<MaterialId> {
        if reference.is_builtin() {
            return self.builtin_material_by_id(reference.id);
        }
        let path = self.asset_path(reference)?;
        match InputKind::of(&path) {
            Some(InputKind::Model) => self.material_of_model(&path, reference.id),
            Some(InputKind::Material | InputKind::UnityScene | InputKind::Prefab | InputKind::Asset) => {
                let material = self.material_in(&path, Some(reference.id))?;
                Ok(self.add_material((material, MaterialSource::Unity(path))))
            }
            None if extension(&path) == "sbsar" => {
                // Like a script, it is a program that makes its result when it runs.
                let warning =
                    Diagnostic::warning("not run: this Substance, so Unity's default material stands in for it");
                self.diagnostics.push(warning.in_file(path));
                Ok(self.default_material())
            }
            _ => Err(Diagnostic::unsupported(format!("materials in `.{}` files are not read", extension(&path)))),
        }
    }

    fn material_in(&mut self, path: &Path, id: Option<i64>) -> Result<Material> {
        // The material, and then those that it is a variant of.
        let mut lineage: Vec<Arc<Value>> = Vec::new();
        let mut next = Some((path.to_owned(), id));
        while let Some((file, id)) = next.take() {
            if lineage.len() == MAX_VARIANT_DEPTH {
                return Err(Diagnostic::error("the material's parents form a cycle").in_file(path));
            }
            let found = self.unity_file(&file)?.find(id, &[class::MATERIAL]).map(|document| document.fields.clone());
            let fields = found.ok_or_else(|| Diagnostic::error("the file holds no such material").in_file(&file))?;
            if let Some(parent) = fields["m_Parent"].reference().filter(|to| !to.is_builtin()) {
                let by = Referrer { file: &file, name: fields["m_Name"].text() };
                let parent_file = self.asset_path(parent).map_err(|fault| by.blame("parent", Severity::Warning, fault));
                next = self.attempt(parent_file).map(|file| (file, Some(parent.id)));
            }
            lineage.push(fields);
        }
        let own = &lineage[0];
        let by = Referrer { file: path, name: own["m_Name"].text() };
        let shader = self.referred_shader(lineage.iter().rev().find_map(|fields| fields["m_Shader"].reference()), by);
        let shader = self.attempt(shader.map_err(|fault| by.blame("shader", Severity::Error, fault))).flatten();
        let words = |field: &Value| -> Vec<String> {
            let texts = field.items().iter().chain([field]).map(Value::text);
            texts.flat_map(str::split_whitespace).map(String::from).collect()
        };
        let keywords = ["m_ShaderKeywords", "m_ValidKeywords", "m_InvalidKeywords"].map(|field| words(&own[field]));
        let queues = lineage.iter().filter_map(|fields| fields["m_CustomRenderQueue"].int());
        Ok(Material {
            name: by.name.into(),
            properties: shader.as_ref().map(|shader| self.saved_properties(shader, &lineage, path)).unwrap_or_default(),
            shader,
            keywords: keywords.into_iter().flatten().collect(),
            queue: queues.filter(|&queue| queue >= 0).map(|queue| queue.min(5000) as i32).next(),
            disabled_passes: words(&own["disabledShaderPasses"]),
        })
    }

    /// `None` for a shader whose errors have been reported.
    fn referred_shader(&mut self, reference: Option<Reference>, by: Referrer) -> Result<Option<Arc<Shader>>> {
        let reference = reference.ok_or_else(|| Diagnostic::error("none is assigned"))?;
        if reference.is_builtin() {
            if let Some(name) = builtin::stand_in_shader(reference.id) {
                let fault = Diagnostic::unsupported(format!("Shadewick lacks Unity's tree shaders, and uses `{name}`"));
                self.diagnostics.push(by.blame("shader", Severity::Unsupported, fault));
                return Ok(self.library.shaders.builtin(name));
            }
            let name = builtin::shader_name(reference.id)?;
            let missing = || Diagnostic::unsupported(format!("Shadewick has no version of Unity's `{name}`"));
            return self.library.shaders.builtin(&name).ok_or_else(missing).map(Some);
        }
        let path = self.asset_path(reference)?;
        match InputKind::of(&path) {
            Some(InputKind::Shader) => Ok(self.shader_file(&path)),
            _ => Err(Diagnostic::unsupported(format!("{} is not ShaderLab", path.display()))),
        }
    }

    /// A material remembers values for every shader that it has had. Unity uses those that the present one declares.
    fn saved_properties(&mut self, shader: &Shader, lineage: &[Arc<Value>], file: &Path) -> scene::Properties {
        let mut saved = foldhash::HashMap::default();
        for fields in lineage.iter().rev() {
            for (list, entries) in fields["m_SavedProperties"].entries() {
                saved.extend(entries.pairs().map(|(name, value)| ((&**list, name), value)));
            }
        }
        let values = shader.properties.iter().filter_map(|property| {
            let saved = |list| saved.get(&(list, property.name.as_str())).copied();
            let value = match property.kind {
                PropertyKind::Texture(..) => {
                    let slot = saved("m_TexEnvs")?;
                    let (by, default) = (Referrer { file, name: &property.name }, TextureValue::default());
                    scene::Value::Texture(TextureValue {
                        texture: self.referred_texture(slot["m_Texture"].reference(), by),
                        scale: slot["m_Scale"].vec2().unwrap_or(default.scale),
                        offset: slot["m_Offset"].vec2().unwrap_or(default.offset),
                    })
                }
                PropertyKind::Color(_) => scene::Value::Color(saved("m_Colors")?.color()?),
                PropertyKind::Vector(_) => scene::Value::Vector(saved("m_Colors")?.color()?),
                PropertyKind::Int(_) => saved("m_Ints").or(saved("m_Floats"))?.float()?.into(),
                _ => saved("m_Floats")?.float()?.into(),
            };
            Some((property.name.clone(), value))
        });
        values.collect()
    }
}
