//! `shadewick gallery`: a static page of previews.

use std::path::{Path, PathBuf};

use glam::{Vec2, Vec4};
use maud::{Markup, html};

use super::{
    cases::{self, Drawn},
    options::{DeviceOptions, SceneOptions},
    outcome::Outcome,
    page, print,
};
use crate::{
    Diagnostic, Result,
    import::{InputKind, Loaded, MaterialSource},
    scene::{Material, Scene, Value},
    shader::{Property, PropertyKind},
};

const EXAMPLES: &str = "\
Examples:
  shadewick gallery Assets -o gallery
  shadewick gallery Assets/Shaders -o site --mesh cube --time 1.5 --title \"Toon pack\"";
const DEFAULT_MSAA: u32 = 4;
/// Longer lists of properties start folded.
const MOST_UNFOLDED: usize = 12;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// Inputs, or folders to search for shaders, materials and scenes.
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The folder to write index.html and its images into.
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// The page's heading.
    #[arg(long, default_value = "Shader gallery")]
    title: String,
    #[command(flatten)]
    scene: SceneOptions,
    #[command(flatten)]
    device: DeviceOptions,
}

pub(super) fn run(arguments: Arguments, outcome: &mut Outcome) -> Result<()> {
    let mut options = arguments.scene.load_options()?;
    options.msaa.get_or_insert(DEFAULT_MSAA);
    let paths = cases::find(&arguments.paths, outcome);
    let mut sections = ["Scenes", "Materials", "Shaders", "Models"].map(|heading| (heading, Vec::new()));
    cases::draw_each(&paths, &options, &arguments.device, |Drawn { path, mut loaded, picture }, progress| {
        progress.suspend(|| outcome.report(loaded.diagnostics.iter().cloned()));
        let picture = picture.unwrap_or_else(|error| {
            progress.suspend(|| outcome.fail(&error));
            loaded.diagnostics.push(Diagnostic::error(error.to_string()));
            None
        });
        let address = picture.map(|picture| page::write_image(&arguments.output, &path, "preview", &picture));
        let section = match InputKind::of(&path) {
            Some(InputKind::SceneFile | InputKind::UnityScene) => 0,
            Some(InputKind::Material) => 1,
            Some(InputKind::Shader) => 2,
            _ => 3,
        };
        sections[section].1.push(card(&path, &loaded, address.transpose()?.as_deref()));
        Ok(())
    })?;
    let body = html! {
        @for (heading, cards) in sections.iter().filter(|(_, cards)| !cards.is_empty()) {
            h2 { (heading) }
            div.cards { @for card in cards { (card) } }
        }
    };
    let summary = super::plural(paths.len(), "preview");
    page::write_page(&arguments.output, &arguments.title, &summary, body)?;
    print(format!("{summary} in {}\n", arguments.output.join("index.html").display()))
}

fn card(path: &Path, loaded: &Loaded, address: Option<&str>) -> Markup {
    let is_own = |source: &MaterialSource| matches!(source, MaterialSource::Shader(file) | MaterialSource::Unity(file) if file == path);
    let own = loaded.material_sources.iter().filter(|(_, source)| is_own(source)).map(|(&id, _)| id);
    let is_material = matches!(InputKind::of(path), Some(InputKind::Shader | InputKind::Material));
    let material =
        own.min_by_key(|id| id.index()).filter(|_| is_material).and_then(|id| loaded.scene.materials.get(id).ok());
    let shader = material.and_then(|material| material.shader.as_deref());
    let properties = shader.iter().flat_map(|shader| &shader.properties);
    let properties: Vec<_> = properties.filter(|property| property.attribute("HideInInspector").is_none()).collect();
    html! {
        article {
            @if let Some(address) = address { (page::image(address, &page::file_name(path))) }
            h3 { (page::file_name(path)) }
            p { @if let Some(shader) = shader { (shader.name) br; } (page::display(path)) }
            @if let Some(material) = material.filter(|_| !properties.is_empty()) {
                details open[properties.len() <= MOST_UNFOLDED] {
                    summary { "Properties (" (properties.len()) ")" }
                    table {
                        @for property in &properties {
                            tr {
                                th { (property.label) code { (property.name) } }
                                td { (value(property, material, &loaded.scene)) }
                            }
                        }
                    }
                }
            }
            (page::messages(&loaded.diagnostics))
        }
    }
}

fn value(property: &Property, material: &Material, scene: &Scene) -> Markup {
    let list = |numbers: &[f32]| {
        numbers
            .iter()
            .map(|number| ((f64::from(*number) * 1e3).round() / 1e3).to_string())
            .collect::<Vec<_>>()
            .join(", ")
    };
    let held = material.properties.get(&property.name);
    let vector = match held {
        Some(&Value::Float(number)) => Vec4::X * number,
        Some(&(Value::Vector(vector) | Value::Color(vector))) => vector,
        _ => property.default_vector().unwrap_or_default(),
    };
    let [r, g, b, _] = vector.to_array().map(|channel| (channel * 255.0).round() as u8);
    html! {
        @match &property.kind {
            PropertyKind::Float(_) | PropertyKind::Int(_) => (list(&[vector.x])),
            PropertyKind::Range { min, max, .. } => { (list(&[vector.x])) " (" (list(&[*min])) " to " (list(&[*max])) ")" }
            PropertyKind::Color(_) => { span.swatch style=(format!("background: rgb({r} {g} {b})")) {} (list(vector.as_ref())) }
            PropertyKind::Vector(_) => (list(vector.as_ref())),
            PropertyKind::Texture(..) => {
                @let slot = if let Some(&Value::Texture(slot)) = held { slot } else { Default::default() };
                (slot.texture.and_then(|id| scene.textures.get(id).ok()).map_or("no texture", |texture| &texture.name))
                @if slot.scale != Vec2::ONE { ", tiled " (list(slot.scale.as_ref())) }
            }
        }
    }
}
