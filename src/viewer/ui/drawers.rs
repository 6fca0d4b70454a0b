//! The control for each kind of property, as its type and its drawer attributes choose.

use egui::{Button, Color32, ColorImage, Image, TextureHandle, Ui, color_picker::Alpha, vec2};
use foldhash::HashMap;
use glam::{Mat4, Vec4};

use super::widgets::{choice, color, numbers, row, slider};
use crate::{
    scene::{Texels, Texture, TextureId, TextureValue, Value},
    shader::{Property, PropertyKind, Wrap},
};

const WRAPS: [(Wrap, &str); 4] =
    [(Wrap::Repeat, "Repeat"), (Wrap::Clamp, "Clamp"), (Wrap::Mirror, "Mirror"), (Wrap::MirrorOnce, "Mirror once")];
const THUMBNAIL_SIDE: usize = 40;

/// The enums of `UnityEngine.Rendering` that `[Enum]` may name. Each name's value is its place.
const ENGINE_ENUMS: [(&str, &str); 6] = [
    ("CullMode", "Off Front Back"),
    ("CompareFunction", "Disabled Never Less Equal LessEqual Greater NotEqual GreaterEqual Always"),
    (
        "BlendMode",
        "Zero One DstColor SrcColor OneMinusDstColor SrcAlpha OneMinusSrcColor DstAlpha OneMinusDstAlpha SrcAlphaSaturate \
         OneMinusSrcAlpha",
    ),
    ("BlendOp", "Add Subtract ReverseSubtract Min Max"),
    ("StencilOp", "Keep Zero Replace IncrementSaturate DecrementSaturate Invert IncrementWrap DecrementWrap"),
    ("ColorWriteMask", "None A B BA G GA GB GBA R RA RB RBA RG RGA RGB All"),
];

/// What an `[Enum]` or `[KeywordEnum]` offers.
fn choices(property: &Property) -> Option<Vec<(f32, &str)>> {
    fn numbered<'a>(names: impl Iterator<Item = &'a str>) -> Vec<(f32, &'a str)> {
        names.enumerate().map(|(index, name)| (index as f32, name)).collect()
    }
    if let Some(drawer) = property.attribute("KeywordEnum") {
        return Some(numbered(drawer.arguments.iter().map(String::as_str)));
    }
    match property.attribute("Enum")?.arguments.as_slice() {
        [] => None,
        [name] => ENGINE_ENUMS
            .iter()
            .find(|(known, _)| name.rsplit('.').next() == Some(known))
            .map(|(_, names)| numbered(names.split(' '))),
        pairs => pairs.as_chunks().0.iter().map(|[name, value]| Some((value.parse().ok()?, name.as_str()))).collect(),
    }
}

fn number(ui: &mut Ui, property: &Property, value: &mut f32) -> bool {
    if let Some(choices) = choices(property) {
        return choice(ui, ui.available_width(), value, &choices);
    }
    if ["Toggle", "ToggleOff", "ToggleUI"].iter().any(|drawer| property.attribute(drawer).is_some()) {
        let mut is_on = *value != 0.0;
        return ui.checkbox(&mut is_on, "").changed().then(|| *value = f32::from(is_on)).is_some();
    }
    let power = property.attribute("PowerSlider").and_then(|drawer| drawer.arguments.first()?.parse().ok());
    let is_whole = matches!(property.kind, PropertyKind::Int(_)) || property.attribute("IntRange").is_some();
    let before = *value;
    let changed = match property.kind {
        PropertyKind::Range { min, max, .. } => {
            slider(ui, value, min..=max, power.filter(|p| (0.05..=20.0).contains(p)).unwrap_or(1.0))
        }
        _ if is_whole => {
            let field = egui::DragValue::new(value).speed(0.1).fixed_decimals(0).range(-1e9..=1e9);
            ui.add_sized([ui.available_width(), ui.spacing().interact_size.y], field).changed()
        }
        _ => numbers(ui, std::slice::from_mut(value), (before.abs() * 0.005).max(0.005)),
    };
    if changed && is_whole {
        *value = value.round();
    }
    changed && *value != before
}

/// The control of a value that fits on one row.
pub(super) fn plain(ui: &mut Ui, property: &Property, value: &mut Value) -> bool {
    match (value, &property.kind) {
        (Value::Float(value), _) => number(ui, property, value),
        (Value::Color(value) | Value::Vector(value), PropertyKind::Color(_)) => {
            color(ui, value, Alpha::OnlyBlend, property.attribute("HDR").is_some())
        }
        (Value::Color(value) | Value::Vector(value), _) => numbers(ui, value.as_mut(), 0.01),
        _ => false,
    }
}

/// The rows of a matrix or an array, under its label.
pub(super) fn table(ui: &mut Ui, value: &mut Value) -> bool {
    /// Only so many rows are in view at once.
    const TALLEST: f32 = 220.0;
    let (count, height) = match value {
        Value::Matrix(_) => (4, 1),
        Value::Floats(all) => (all.len(), 1),
        Value::Vectors(all) => (all.len(), 1),
        Value::Matrices(all) => (all.len() * 4, 4),
        _ => return false,
    };
    let matrix_row = |ui: &mut Ui, matrix: &mut Mat4, index: usize| {
        let mut rows = matrix.transpose();
        let row: &mut Vec4 = rows.col_mut(index);
        numbers(ui, row.as_mut(), 0.01).then(|| *matrix = rows.transpose()).is_some()
    };
    let list = egui::ScrollArea::vertical().id_salt(ui.next_auto_id()).max_height(TALLEST).min_scrolled_height(TALLEST);
    let show = |ui: &mut Ui, rows: std::ops::Range<usize>| {
        rows.fold(false, |changed, index| {
            let label = if index.is_multiple_of(height) { format!("    [{}]", index / height) } else { String::new() };
            changed
                | row(ui, &label, |ui| match value {
                    Value::Matrix(matrix) => matrix_row(ui, matrix, index),
                    Value::Floats(all) => numbers(ui, &mut all[index..=index], 0.01),
                    Value::Vectors(all) => numbers(ui, all[index].as_mut(), 0.01),
                    Value::Matrices(all) => matrix_row(ui, &mut all[index / 4], index % 4),
                    _ => false,
                })
        })
    };
    list.show_rows(ui, ui.spacing().interact_size.y, count, show).inner
}

/// Small copies of textures, for their slots.
#[derive(Default)]
pub(super) struct Thumbnails(HashMap<TextureId, TextureHandle>);

impl Thumbnails {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    fn of(&mut self, ui: &Ui, id: TextureId, texture: &Texture) -> &TextureHandle {
        self.0.entry(id).or_insert_with(|| {
            let [width, height, _] = texture.size().to_array().map(|side| side as usize);
            let pixel = |index: usize| {
                let (x, y) = (index % THUMBNAIL_SIDE, THUMBNAIL_SIDE - 1 - index / THUMBNAIL_SIDE);
                let at = y * height / THUMBNAIL_SIDE * width + x * width / THUMBNAIL_SIDE;
                let [r, g, b, _] = match texture.texels() {
                    Texels::Bytes(texels) => texels[at],
                    Texels::Halves(texels) => texels[at].map(|part| (part.to_f32() * 255.0) as u8),
                    Texels::Drawn => [0; 4],
                };
                Color32::from_rgb(r, g, b)
            };
            let image = ColorImage::new([THUMBNAIL_SIDE; 2], (0..THUMBNAIL_SIDE.pow(2)).map(pixel).collect());
            ui.ctx().load_texture(&texture.name, image, Default::default())
        })
    }

    /// The button that names a slot's texture, and the one that empties it. Returns whether the first was clicked.
    pub fn slot(&mut self, ui: &mut Ui, value: &mut TextureValue, texture: Option<&Texture>) -> bool {
        let Some((id, texture)) = value.texture.zip(texture) else {
            let button = Button::new(egui::RichText::new("Choose an image…").weak());
            return ui.add_sized([ui.available_width(), ui.spacing().interact_size.y], button).clicked();
        };
        let image = Image::new(self.of(ui, id, texture)).fit_to_exact_size(vec2(16.0, 16.0)).corner_radius(2);
        let button = Button::new((image, if texture.name.is_empty() { "Built in" } else { &texture.name }))
            .right_text("")
            .truncate();
        let response = ui.add_sized([ui.available_width() - 30.0, ui.spacing().interact_size.y], button);
        if ui.add_sized([24.0, 22.0], Button::new("×")).on_hover_text("Use the shader's default").clicked() {
            value.texture = None;
        }
        response.on_hover_text(format!("{} × {}", texture.size().x, texture.size().y)).clicked()
    }
}

/// The rows under a texture's slot. Returns the way of wrapping, if that was changed.
pub(super) fn texture_details(
    ui: &mut Ui,
    property: &Property,
    value: &mut TextureValue,
    texture: &Texture,
) -> Option<Wrap> {
    if property.attribute("NoScaleOffset").is_none() {
        row(ui, "    Tiling", |ui| numbers(ui, value.scale.as_mut(), 0.01));
        row(ui, "    Offset", |ui| numbers(ui, value.offset.as_mut(), 0.005));
    }
    let mut wrap = texture.sampler.wrap[0];
    let is_image = *texture.texels() != Texels::Drawn;
    (is_image && row(ui, "    Wrap", |ui| choice(ui, ui.available_width(), &mut wrap, &WRAPS))).then_some(wrap)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::shader::Attribute;

    #[test]
    fn enums_have_unitys_values() {
        let offered = |name: &str, arguments: &str| {
            let attribute =
                Attribute { name: name.into(), arguments: arguments.split(',').map(String::from).collect() };
            let property = Property { attributes: vec![attribute], ..Property::new("_P", PropertyKind::Float(0.0)) };
            choices(&property).map(|all| all.iter().map(|(value, name)| format!("{name}={value} ")).collect::<String>())
        };
        assert!(offered("Enum", "UnityEngine.Rendering.BlendMode").unwrap().ends_with(" OneMinusSrcAlpha=10 "));
        assert_eq!(offered("Enum", "One,1,SrcAlpha,5").unwrap(), "One=1 SrcAlpha=5 ");
        assert_eq!(offered("KeywordEnum", "None,Add").unwrap(), "None=0 Add=1 ");
        assert_eq!(offered("Enum", "MyGame.Team"), None);
    }
}
