//! Unity's `.mat` files. They are edited line by line, since no YAML library writes back what Unity wrote.

use std::ops::Range;

use super::{declared, default_value, meta};
use crate::{
    Diagnostic, Result,
    import::{self, Loaded},
    scene::{MaterialId, TextureValue, Value},
    shader::{Property, PropertyKind},
    viewer::{
        Document,
        edits::{MaterialEdit, texture_of},
    },
};

/// As Unity 2018 to 2021 write it; later versions upgrade it.
const EMPTY: &str = "\
%YAML 1.1
%TAG !u! tag:unity3d.com,2011:
--- !u!21 &2100000
Material:
  serializedVersion: 6
  m_ObjectHideFlags: 0
  m_Name:
  m_Shader: {fileID: 0}
  m_ShaderKeywords:
  m_LightmapFlags: 4
  m_EnableInstancingVariants: 0
  m_DoubleSidedGI: 0
  m_CustomRenderQueue: -1
  stringTagMap: {}
  disabledShaderPasses: []
  m_SavedProperties:
    serializedVersion: 3
    m_TexEnvs: []
    m_Floats: []
    m_Colors: []
";

/// `text` with the values that `edit` names.
pub(super) fn edited(text: &str, document: &Document, edit: &MaterialEdit) -> Result<String> {
    let (material, mut file) = (document.live.scene.materials.get(edit.id)?, MatFile::new(text)?);
    for property in edit.properties.iter().filter_map(|name| declared(material, name)) {
        file.set_property(property, edit.id, document)?;
    }
    for keyword in &edit.keywords {
        file.set_keyword(keyword, material.keywords.contains(keyword));
    }
    let queue = material.queue.unwrap_or(-1).to_string();
    if file.words("m_CustomRenderQueue").first().map_or("-1", String::as_str) != queue {
        file.set_field("m_CustomRenderQueue", &queue, &[]);
    }
    Ok(file.text())
}

/// A file with all of a material's values, on top of the text that it was read from, if any.
pub(super) fn whole(original: Option<String>, name: &str, document: &Document, id: MaterialId) -> Result<String> {
    let material = document.live.scene.materials.get(id)?;
    let shader = material.shader.as_ref().ok_or_else(|| Diagnostic::error("the material's shader has errors"))?;
    let mut file = MatFile::new(original.as_deref().unwrap_or(EMPTY))?;
    file.set_field("m_Name", &quoted(name), &[]);
    if original.is_none() {
        let unknown = || Diagnostic::error(format!("Unity has no shader `{}`: save a scene instead", shader.name));
        let reference = match &shader.path {
            Some(path) => meta::shader_reference(path)?,
            None => {
                let id = import::builtin_shader_id(&shader.name).ok_or_else(unknown)?;
                format!("{{fileID: {id}, guid: 0000000000000000f000000000000000, type: 0}}")
            }
        };
        file.set_field("m_Shader", &reference, &[]);
        file.set_list("disabledShaderPasses", &material.disabled_passes);
    }
    let listed = KEYWORD_FIELDS.iter().flat_map(|field| file.words(field));
    let edit = MaterialEdit {
        id,
        properties: shader.properties.iter().map(|property| property.name.clone()).collect(),
        keywords: listed.chain(material.keywords.iter().cloned()).collect(),
    };
    edited(&file.text(), document, &edit)
}

/// Text as a YAML scalar.
fn quoted(text: &str) -> String {
    let is_plain = text.trim() == text && text.chars().all(|c| c.is_alphanumeric() || c == '_' || c == ' ');
    if is_plain { text.into() } else { format!("'{}'", text.replace('\'', "''").replace(['\n', '\r'], " ")) }
}

const KEYWORD_FIELDS: [&str; 3] = ["m_ShaderKeywords", "m_ValidKeywords", "m_InvalidKeywords"];

struct MatFile {
    lines: Vec<String>,
    /// The line `Material:`.
    start: usize,
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

impl MatFile {
    fn new(text: &str) -> Result<Self> {
        let lines: Vec<_> = text.lines().map(String::from).collect();
        let start = lines.iter().position(|line| line.trim_end() == "Material:");
        Ok(Self { start: start.ok_or_else(|| Diagnostic::error("the .mat file holds no material"))?, lines })
    }

    fn text(&self) -> String {
        self.lines.join("\n") + "\n"
    }

    /// The line at `first`, and those that belong to it: the deeper ones, and the items of its list.
    fn block(&self, first: usize) -> Range<usize> {
        let (depth, is_item) = (indent(&self.lines[first]), self.lines[first].trim_start().starts_with("- "));
        let belongs = |line: &&String| {
            indent(line) > depth || indent(line) == depth && !is_item && line.trim_start().starts_with("- ")
        };
        first..first + 1 + self.lines[first + 1..].iter().take_while(belongs).count()
    }

    /// The blocks directly under the line at `parent`.
    fn children(&self, parent: usize) -> impl Iterator<Item = Range<usize>> {
        let end = self.block(parent).end;
        let at = move |line: usize| (line < end).then(|| self.block(line));
        std::iter::successors(at(parent + 1), move |before| at(before.end))
    }

    fn child(&self, parent: usize, key: &str) -> Option<Range<usize>> {
        let has_key = |line: &str| line.trim_start().strip_prefix(key).is_some_and(|rest| rest.starts_with(':'));
        self.children(parent).find(|block| has_key(&self.lines[block.start]))
    }

    /// Sets `key` under `parent`, at the end if it is new. `items` follow it at the same depth.
    fn set_child(&mut self, parent: usize, key: &str, value: &str, items: &[String]) -> usize {
        let end = self.block(parent).end;
        let place = self.child(parent, key).unwrap_or(end..end);
        let usual = indent(&self.lines[parent]) + 2;
        let margin = " ".repeat(self.children(parent).next().map_or(usual, |first| indent(&self.lines[first.start])));
        let head = format!("{margin}{key}: {value}").trim_end().to_owned();
        self.lines
            .splice(place.clone(), [head].into_iter().chain(items.iter().map(|item| format!("{margin}- {item}"))));
        place.start
    }

    fn set_field(&mut self, key: &str, value: &str, items: &[String]) -> usize {
        self.set_child(self.start, key, value, items)
    }

    fn set_list(&mut self, key: &str, items: &[String]) {
        self.set_field(key, if items.is_empty() { "[]" } else { "" }, items);
    }

    /// The words of a field, whether it is text or a list.
    fn words(&self, key: &str) -> Vec<String> {
        let text = self.child(self.start, key).map(|block| self.lines[block].join(" ")).unwrap_or_default();
        let words =
            text.split(|c: char| c.is_whitespace() || "[],'\"".contains(c)).filter(|word| !["", "-"].contains(word));
        words.skip(1).map(String::from).collect()
    }

    fn set_keyword(&mut self, keyword: &str, is_enabled: bool) {
        let mut fields: Vec<_> =
            KEYWORD_FIELDS.into_iter().filter(|key| self.child(self.start, key).is_some()).collect();
        if fields.is_empty() {
            fields.push(KEYWORD_FIELDS[0]);
        }
        for (rank, key) in fields.into_iter().enumerate() {
            let (mut words, belongs) = (self.words(key), is_enabled && rank == 0);
            if words.iter().any(|word| word == keyword) == belongs {
                continue;
            }
            words.retain(|word| word != keyword);
            words.extend(belongs.then(|| keyword.to_owned()));
            words.sort();
            // Unity 4 and Unity 2021 write a list; those between write text.
            let block = self.child(self.start, key).map_or(&[][..], |block| &self.lines[block]);
            match block.iter().any(|line| line.contains('[') || line.trim_start().starts_with("- ")) {
                true => self.set_list(key, &words),
                false => drop(self.set_field(key, &words.join(" "), &[])),
            }
        }
    }

    /// The line that holds the value of `name` in a list of saved properties, in any of Unity's three layouts.
    fn value_line(&self, list: usize, name: &str) -> Option<usize> {
        self.children(list).find_map(|entry| {
            let lines = || entry.clone().map(|line| (line, self.lines[line].trim().trim_start_matches("- ")));
            if lines().next()?.1.split_once(':')?.0 == name {
                return Some(entry.start);
            }
            lines().find(|(_, text)| text.strip_prefix("name:").map(str::trim) == Some(name))?;
            lines().find(|(_, text)| text.starts_with("second:")).map(|(line, _)| line)
        })
    }

    /// Adds an entry with no value, in the layout of the file's version, and returns the line for its value.
    fn add_entry(&mut self, saved: usize, list: usize, name: &str) -> usize {
        let margin = " ".repeat(indent(&self.lines[list]));
        let has = |text: &str| self.lines[self.block(saved)].iter().any(|line| line.trim() == text);
        let entry = if has("data:") {
            format!("  data:\n    first:\n      name: {name}\n    second:")
        } else if has("- first:") {
            format!("- first:\n    name: {name}\n  second:")
        } else {
            format!("- {name}:")
        };
        let end = self.block(list).end;
        self.lines[list] = format!("{}:", self.lines[list].split(':').next().unwrap_or_default());
        self.lines.splice(end..end, entry.lines().map(|line| format!("{margin}{line}")));
        end + entry.lines().count() - 1
    }

    fn set_property(&mut self, property: &Property, id: MaterialId, document: &Document) -> Result<()> {
        let (owner, saved_value) = (&document.live, document.saved.materials.get(id)?.properties.get(&property.name));
        let material = owner.scene.materials.get(id)?;
        let value = material.properties.get(&property.name).cloned().unwrap_or_else(|| default_value(property));
        let saved = self.child(self.start, "m_SavedProperties").map(|block| block.start);
        let saved = saved.unwrap_or_else(|| self.set_field("m_SavedProperties", "", &[]));
        let is_in_ints =
            self.child(saved, "m_Ints").and_then(|list| self.value_line(list.start, &property.name)).is_some();
        let (key, text) = match value {
            Value::Float(number) if is_in_ints && matches!(property.kind, PropertyKind::Int(_)) => {
                ("m_Ints", format!(" {}", number as i32))
            }
            Value::Float(number) => ("m_Floats", format!(" {number}")),
            Value::Color(v) | Value::Vector(v) => {
                ("m_Colors", format!(" {{r: {}, g: {}, b: {}, a: {}}}", v.x, v.y, v.z, v.w))
            }
            Value::Texture(_) => ("m_TexEnvs", String::new()),
            _ => return Ok(()),
        };
        let list =
            self.child(saved, key).map(|block| block.start).unwrap_or_else(|| self.set_child(saved, key, "", &[]));
        let line = self.value_line(list, &property.name).unwrap_or_else(|| self.add_entry(saved, list, &property.name));
        let head = format!("{}:{text}", self.lines[line].split(':').next().unwrap_or_default());
        match value {
            Value::Texture(value) => {
                self.set_texture(line, value, texture_of(saved_value).is_some(), property, owner)?
            }
            _ => drop(self.lines.splice(self.block(line), [head])),
        }
        Ok(())
    }

    fn set_texture(
        &mut self,
        line: usize,
        value: TextureValue,
        had_texture: bool,
        property: &Property,
        owner: &Loaded,
    ) -> Result<()> {
        if self.children(line).next().is_none() {
            let depth = self.lines[line].find(|c| c != ' ' && c != '-').unwrap_or_default() + 2;
            self.lines.insert(line + 1, format!("{:depth$}m_Texture: {{fileID: 0}}", ""));
        }
        // A texture that is gone, built in or stored by Unity itself keeps the reference that the file has.
        let reference = match value.texture.map(|id| (owner.scene.textures.get(id), owner.texture_sources.get(&id))) {
            Some((Ok(texture), Some(image))) => {
                Some(meta::texture_reference(image, texture, property.is_normal_map())?)
            }
            Some(_) => None,
            None => had_texture.then(|| "{fileID: 0}".into()),
        };
        if let Some(reference) = reference {
            self.set_child(line, "m_Texture", &reference, &[]);
        }
        for (key, pair) in [("m_Scale", value.scale), ("m_Offset", value.offset)] {
            self.set_child(line, key, &format!("{{x: {}, y: {}}}", pair.x, pair.y), &[]);
        }
        Ok(())
    }
}
