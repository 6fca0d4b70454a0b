//! Scene TOML. Every key is optional, and changes what an included scene or the defaults give.

mod environment;
mod objects;
mod schema;
mod value;

use std::{ops::Range, path::Path};

use foldhash::HashMap;
use schema::{MaterialTable, Name, SceneFile};
use serde::Deserialize;
use toml::{
    Spanned,
    de::{DeTable, DeValue},
};
pub(super) use value::PropertyValue;

use super::{
    InputKind, MaterialSource, folder,
    importer::{Importer, Result},
    overrides::displace_rivals,
};
use crate::{
    Diagnostic, files,
    scene::{Material, MaterialId},
};

/// The newest format that this release reads.
const VERSION: f64 = 1.0;
const MAX_INCLUDE_DEPTH: usize = 16;

/// One file being applied to the scene.
struct Reader<'a, 'b> {
    importer: &'a mut Importer<'b>,
    path: &'a Path,
    text: &'a str,
    /// By the name or path that the file calls them.
    materials: HashMap<String, MaterialId>,
    fault_count: usize,
}

/// Past this many mistakes the rest of a file is skipped: each one's line and suggestion take a pass over it.
const MAX_FAULTS: usize = 100;

impl Importer<'_> {
    pub fn load_scene_file(&mut self, path: &Path, depth: usize) -> Result<()> {
        let text = files::read_text(path)?;
        if text.trim().is_empty() {
            return Err(Diagnostic::error("the file is empty").in_file(path));
        }
        let file = parse(&text).map_err(|(fault, span)| fault.at(path, &text, span))?;
        let mut reader = Reader { importer: self, path, text: &text, materials: HashMap::default(), fault_count: 0 };
        match &file.include {
            Some(include) => reader.include(include, depth).map_err(|fault| reader.locate(fault, include.span()))?,
            None => reader.importer.apply_project_color_settings(path),
        }
        reader.add_targets(&file);
        for (name, table) in &file.material {
            reader.define_material(name, table);
        }
        reader.apply_environment(&file);
        reader.add_objects(&file.object);
        Ok(())
    }
}

/// Tells scenes from the other TOML files of a repository. One too broken to tell counts as a scene.
#[cfg(feature = "cli")]
pub(crate) fn looks_like_scene(path: &Path) -> bool {
    let text = files::read_text(path).unwrap_or_default();
    DeTable::parse(&text).map_or(true, |root| {
        let has_tables = ["object", "material", "camera", "light"].iter().any(|&key| root.get_ref().contains_key(key));
        let included = root.get_ref().get("include").and_then(|value| value.get_ref().as_str());
        has_tables || included.is_some_and(|typed| InputKind::of(Path::new(typed)).is_some())
    })
}

fn parse(text: &str) -> std::result::Result<SceneFile, (Diagnostic, Range<usize>)> {
    let locate = |error: toml::de::Error| (explain(&error), error.span().unwrap_or_default());
    let root = DeTable::parse(text).map_err(locate)?;
    if let Some(version) = root.get_ref().get("version").filter(|value| number(value.get_ref()) != Some(VERSION)) {
        let fault = match number(version.get_ref()) {
            Some(newer) if newer > VERSION => Diagnostic::unsupported("this format is newer than this Shadewick"),
            _ => Diagnostic::error(format!("the format's version is {VERSION}")),
        };
        return Err((fault, version.span()));
    }
    let mut pending: Vec<_> = root.get_ref().values().collect();
    while let Some(value) = pending.pop() {
        match value.get_ref() {
            DeValue::Array(items) => pending.extend(items.iter()),
            DeValue::Table(table) => pending.extend(table.values()),
            float @ DeValue::Float(_) if !number(float).is_some_and(|number| (number as f32).is_finite()) => {
                return Err((Diagnostic::error("a number must be finite"), value.span()));
            }
            _ => {}
        }
    }
    SceneFile::deserialize(toml::Deserializer::from(root)).map_err(locate)
}

fn number(value: &DeValue) -> Option<f64> {
    value.as_float().map(|float| float.as_str()).or(value.as_integer().map(|whole| whole.as_str()))?.parse().ok()
}

/// Puts serde's message in a scene author's words, with the nearest of the names that it lists.
fn explain(error: &toml::de::Error) -> Diagnostic {
    let message = error.message();
    let mut quoted = message.split('`').skip(1).step_by(2);
    let noun =
        [("unknown field", "key"), ("unknown variant", "value")].into_iter().find(|(s, _)| message.starts_with(s));
    match (noun, quoted.next()) {
        (Some((_, noun)), Some(name)) => {
            let known: Vec<_> = quoted.collect();
            let unknown = Diagnostic::error(format!("unknown {noun} `{name}`"));
            unknown.with_help(format!("the choices here are {}", known.join(", "))).suggesting(name, known)
        }
        _ => Diagnostic::error(message.replace("f32", "a number").replace("f64", "a number")),
    }
}

/// Overwrites `slot` if the file gives a value.
fn set<T>(slot: &mut T, value: Option<impl Into<T>>) {
    if let Some(value) = value {
        *slot = value.into();
    }
}

impl<'a> Reader<'a, '_> {
    fn base(&self) -> &'a Path {
        folder(self.path)
    }

    /// Points at `span`, unless the fault is in another file.
    fn locate(&self, fault: Diagnostic, span: Range<usize>) -> Diagnostic {
        if fault.file.is_some() { fault } else { fault.at(self.path, self.text, span) }
    }

    fn report(&mut self, fault: Diagnostic, span: Range<usize>) {
        self.fault_count += usize::from(fault.severity == crate::diagnostic::Severity::Error);
        self.importer.diagnostics.push(self.locate(fault, span));
    }

    /// Does something with a value of the file. A failure is reported at that value, and the rest carries on.
    fn at<T, U>(&mut self, value: &Spanned<T>, action: impl FnOnce(&mut Self, &T) -> Result<U>) -> Option<U> {
        if self.fault_count >= MAX_FAULTS {
            return None;
        }
        action(self, value.get_ref()).map_err(|fault| self.report(fault, value.span())).ok()
    }

    fn include(&mut self, include: &Name, depth: usize) -> Result<()> {
        let path = self.importer.typed_path(self.base(), include.get_ref())?;
        match InputKind::of(&path) {
            Some(InputKind::UnityScene) => self.importer.load_unity_scene(&path),
            Some(InputKind::SceneFile) if depth < MAX_INCLUDE_DEPTH => self.importer.load_scene_file(&path, depth + 1),
            Some(InputKind::SceneFile) => {
                Err(Diagnostic::error(format!("includes form a cycle, or nest more than {MAX_INCLUDE_DEPTH} deep")))
            }
            _ => Err(Diagnostic::error("`include` names a .unity or .toml scene")),
        }
    }

    /// A new material from the path of a `.shader` or `.mat`, or from a built-in shader's name.
    fn new_material(&mut self, typed: &str) -> Result<(Material, Option<MaterialSource>)> {
        let is_file = Path::new(typed).extension().is_some() || self.base().join(typed).is_file();
        if !is_file {
            return Ok((Material::new(self.importer.named_shader(typed)?), None));
        }
        let path = self.importer.typed_path(self.base(), typed)?;
        let (material, source) = self.importer.read_material(&path);
        Ok((material, Some(source)))
    }

    fn existing_material(&self, name: &str) -> Result<MaterialId> {
        let all = || self.importer.scene.materials.iter();
        all().find(|(_, material)| material.name == name).map(|(id, _)| id).ok_or_else(|| {
            let names = all().map(|(_, material)| material.name.as_str());
            Diagnostic::error(format!("no material is named `{name}`")).suggesting(name, names)
        })
    }

    /// A table's name, a material of the included scene, a file or a built-in shader. Else magenta.
    fn material(&mut self, name: &Name) -> MaterialId {
        if let Some(&id) = self.materials.get(name.get_ref()) {
            return id;
        }
        let found = self.at(name, |reader, name| {
            reader.existing_material(name).or_else(|unknown| match reader.new_material(name) {
                Ok((material, Some(source))) => Ok(reader.importer.add_material((material, source))),
                Ok((material, None)) => Ok(reader.importer.scene.materials.add(material)),
                Err(fault) if name.contains(['.', '/']) => Err(fault),
                Err(fault) => Err(Diagnostic { help: unknown.help.or(fault.help), ..unknown }),
            })
        });
        let id = found.unwrap_or_else(|| self.importer.scene.materials.add(Material::error()));
        *self.materials.entry(name.get_ref().clone()).or_insert(id)
    }

    fn define_material(&mut self, name: &str, table: &Spanned<MaterialTable>) {
        let MaterialTable { shader, file, keywords, disabled_keywords, disabled_passes, queue, properties } =
            table.get_ref();
        let [from_file, from_shader] = [file, shader].map(|typed| {
            let made = self.at(typed.as_ref()?, |reader, typed| reader.new_material(typed));
            Some(made.map_or_else(Material::error, |(material, _)| material))
        });
        let (id, mut material) = match (from_file, from_shader) {
            (Some(_), Some(_)) => {
                self.report(Diagnostic::error("a material has a `shader` or a `file`, not both"), table.span());
                (None, Material::error())
            }
            (Some(material), None) | (None, Some(material)) => (None, material),
            (None, None) => {
                let id = self.at(table, |reader, _| {
                    reader.existing_material(name).map_err(|unknown| Diagnostic {
                        message: format!(
                            "material `{name}` needs a `shader` or a `file`, as no included one has its name"
                        ),
                        ..unknown
                    })
                });
                let existing = id.and_then(|id| self.importer.scene.materials.get(id).ok());
                (id, existing.cloned().unwrap_or_else(Material::error))
            }
        };
        material.name = name.into();
        for (property, value) in properties {
            self.at(value, |reader, value| reader.importer.set_property(&mut material, property, value, reader.base()));
            let undeclared_in = material.shader.as_deref().filter(|shader| shader.property(property).is_none());
            if let Some(warning) = self.importer.misspelling(property, undeclared_in.into_iter()) {
                self.report(warning, value.span());
            }
        }
        displace_rivals(&mut material, keywords);
        material.keywords.extend(keywords.iter().cloned());
        material.keywords.retain(|keyword| !disabled_keywords.contains(keyword));
        material.disabled_passes.extend(disabled_passes.iter().cloned());
        set(&mut material.queue, queue.map(|queue| queue.0 as i32));
        let materials = &mut self.importer.scene.materials;
        let id = id.unwrap_or_else(|| materials.add(Material::error()));
        materials.get_mut(id).map(|slot| *slot = material).ok();
        self.importer.material_sources.insert(id, MaterialSource::Toml { file: self.path.into(), name: name.into() });
        self.materials.insert(name.into(), id);
    }
}
