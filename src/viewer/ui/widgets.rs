//! The small parts that every tab is made of. Those that edit a value return whether they changed it.

use std::ops::RangeInclusive;

use egui::{
    Align, Align2, ComboBox, DragValue, Label, Layout, Response, RichText, Sense, Slider, SliderClamping, Stroke,
    TextStyle, Ui, WidgetText, color_picker, ecolor::Hsva, vec2,
};
use glam::{Mat4, Vec3, Vec4};

use super::theme;

const LABEL_SHARE: f32 = 0.4;
const NUMBER_WIDTH: f32 = 52.0;
const LARGEST: f32 = 1e30;

pub(super) fn tabs<T: Copy + PartialEq>(ui: &mut Ui, chosen: &mut T, tabs: &[(T, &str)]) {
    let (row, _) = ui.allocate_exact_size(vec2(ui.available_width(), 36.0), Sense::hover());
    ui.painter().hline(row.x_range(), row.bottom(), Stroke::new(1.0, theme::LINE));
    let size = vec2(row.width() / tabs.len() as f32, row.height());
    for (index, &(tab, name)) in tabs.iter().enumerate() {
        let rect = egui::Rect::from_min_size(row.min + vec2(size.x * index as f32, 0.0), size);
        let response = ui.interact(rect, ui.id().with(name), Sense::click());
        if response.clicked() {
            *chosen = tab;
        }
        let color = if *chosen == tab || response.hovered() { theme::TEXT } else { theme::FAINT };
        ui.painter().text(rect.center(), Align2::CENTER_CENTER, name, TextStyle::Body.resolve(ui.style()), color);
        if *chosen == tab {
            ui.painter().hline(rect.x_range().shrink(12.0), rect.bottom() - 1.0, Stroke::new(2.0, theme::TEXT));
        }
    }
}

pub(super) fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(8.0);
    ui.label(RichText::new(text).color(egui::Color32::WHITE));
}

pub(super) fn note(ui: &mut Ui, text: impl Into<String>) {
    ui.add(Label::new(RichText::new(text).small().weak()).wrap());
}

/// A label at the left, and `content` in the rest of the row. The response is the label's.
pub(super) fn labelled<R>(
    ui: &mut Ui,
    label: impl Into<WidgetText>,
    content: impl FnOnce(&mut Ui) -> R,
) -> (Response, R) {
    let size = vec2(ui.available_width() * LABEL_SHARE, ui.spacing().interact_size.y);
    let show = |ui: &mut Ui| {
        let label = ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
            ui.set_min_size(size);
            ui.add(Label::new(label).truncate().show_tooltip_when_elided(false).sense(Sense::click()))
        });
        (label.inner, content(ui))
    };
    ui.horizontal(show).inner
}

pub(super) fn row<R>(ui: &mut Ui, label: &str, content: impl FnOnce(&mut Ui) -> R) -> R {
    labelled(ui, RichText::new(label).weak(), content).1
}

/// A name at the left, and a figure at the right.
pub(super) fn figure(ui: &mut Ui, name: &str, value: impl Into<String>) {
    ui.horizontal(|ui| {
        ui.label(RichText::new(name).weak());
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| ui.monospace(value.into()));
    });
}

/// With its thousands set apart.
pub(super) fn count(number: u64) -> String {
    if number < 1000 { number.to_string() } else { format!("{},{:03}", count(number / 1000), number % 1000) }
}

/// A name and a count, in the singular for one.
pub(super) fn counted(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", count(number), if number == 1 { "" } else { "s" })
}

/// To about three digits, so that four fields fit in a row.
fn short(number: f64, _: RangeInclusive<usize>) -> String {
    let decimals = (2.0 - number.abs().log10().floor()).clamp(1.0, 5.0) as usize;
    let rounded: f64 = format!("{number:.decimals$}").parse().unwrap_or(number);
    (rounded + 0.0).to_string()
}

fn number(ui: &mut Ui, value: &mut f32, width: f32, speed: f32) -> bool {
    let before = *value;
    ui.spacing_mut().button_padding.x = 2.0;
    // Leaving a field without typing must not round its value to what was shown.
    let parse =
        |text: &str| (text != short(before.into(), 0..=0)).then(|| text.trim().replace(',', ".").parse().ok())?;
    let field =
        DragValue::new(value).speed(speed).custom_formatter(short).custom_parser(parse).update_while_editing(false);
    ui.add_sized([width, ui.spacing().interact_size.y], field);
    *value = if value.is_nan() { before } else { value.clamp(-LARGEST, LARGEST) };
    value.to_bits() != before.to_bits()
}

/// Fields that share the rest of the row. `speed` is the change for each point dragged.
pub(super) fn numbers(ui: &mut Ui, values: &mut [f32], speed: f32) -> bool {
    let (gap, count) = (3.0, values.len() as f32);
    let width = ((ui.available_width() - gap * (count - 1.0)) / count).floor();
    (ui.spacing_mut().item_spacing.x, ui.spacing_mut().interact_size.x) = (gap, width);
    values.iter_mut().fold(false, |changed, value| number(ui, value, width, speed) | changed)
}

/// A slider that is linear in the `power`th root of the value, and a field that can pass its ends.
pub(super) fn slider(ui: &mut Ui, value: &mut f32, range: RangeInclusive<f32>, power: f32) -> bool {
    let raise = |value: f32, power: f32| value.abs().powf(power).copysign(value);
    let [mut place, low, high] = [*value, *range.start(), *range.end()].map(|value| raise(value, power.recip()));
    ui.spacing_mut().slider_width = ui.available_width() - NUMBER_WIDTH - ui.spacing().item_spacing.x;
    let rail = Slider::new(&mut place, low..=high).show_value(false).clamping(SliderClamping::Edits);
    let is_slid = accented(ui, rail).changed();
    if is_slid {
        *value = raise(place, power);
    }
    number(ui, value, NUMBER_WIDTH, (range.end() - range.start()).abs() * 0.003) | is_slid
}

pub(super) fn accented(ui: &mut Ui, slider: Slider) -> Response {
    let show = |ui: &mut Ui| {
        let visuals = ui.visuals_mut();
        visuals.selection.bg_fill = theme::ACCENT;
        ui.add(slider)
    };
    ui.scope(show).inner
}

pub(super) fn choice<T: Copy + PartialEq>(ui: &mut Ui, width: f32, value: &mut T, choices: &[(T, &str)]) -> bool {
    let (before, name) = (*value, choices.iter().find(|(choice, _)| choice == value).map_or("Other", |(_, name)| name));
    ComboBox::from_id_salt(ui.next_auto_id()).width(width).height(400.0).truncate().selected_text(name).show_ui(
        ui,
        |ui| {
            choices.iter().for_each(|&(choice, name)| drop(ui.selectable_value(value, choice, name)));
        },
    );
    *value != before
}

/// A swatch that opens a picker. A colour that may pass 1 has a multiplier beside it.
pub(super) fn color(ui: &mut Ui, value: &mut Vec4, alpha: color_picker::Alpha, is_hdr: bool) -> bool {
    let id = ui.next_auto_id().with("colour");
    // Remembered while the value stays, since grey has no hue and a product has no one pair of factors.
    let known = ui.data(|data| data.get_temp::<(Vec4, Hsva, f32)>(id)).filter(|(known, ..)| known == value);
    let (_, mut hsva, mut multiplier) = known.unwrap_or_else(|| {
        let multiplier = value.truncate().max_element().max(1.0);
        let bytes = (value.truncate() / multiplier).extend(value.w).to_array().map(|part| (part * 255.0).round() as u8);
        (*value, Hsva::from_srgba_unmultiplied(bytes), multiplier)
    });
    let has_multiplier = is_hdr || multiplier > 1.0;
    let beside = if has_multiplier { NUMBER_WIDTH + ui.spacing().item_spacing.x } else { 0.0 };
    let swatch = |ui: &mut Ui| {
        ui.spacing_mut().interact_size = vec2(ui.available_width() - beside, 20.0);
        let before = hsva;
        color_picker::color_edit_button_hsva(ui, &mut hsva, alpha).changed() && hsva != before
    };
    let mut changed = ui.scope(swatch).inner;
    if has_multiplier {
        let field =
            DragValue::new(&mut multiplier).speed(0.02).range(0.0..=65504.0).prefix("×").custom_formatter(short);
        changed |= ui.add_sized([NUMBER_WIDTH, 20.0], field).on_hover_text("HDR intensity").changed();
    }
    if changed {
        let picked = Vec4::from(hsva.to_srgba_unmultiplied().map(f32::from)) / 255.0;
        *value = picked * Vec3::splat(multiplier).extend(1.0);
    }
    ui.data_mut(|data| data.insert_temp(id, (*value, hsva, multiplier)));
    changed
}

/// The top left `side` rows and columns, to read.
pub(super) fn matrix(ui: &mut Ui, matrix: Mat4, side: usize) {
    let cell = |number: f32| format!("{:>9.3}", (number * 1e3).round() / 1e3 + 0.0);
    let line = |row| matrix.row(row).to_array().into_iter().take(side).map(cell).collect::<String>();
    egui::Frame::NONE.fill(theme::WELL).corner_radius(4).inner_margin(6).show(ui, |ui| {
        ui.set_width(ui.available_width());
        let text = RichText::new((0..side).map(line).collect::<Vec<_>>().join("\n")).monospace();
        ui.add(Label::new(text).selectable(true).extend());
    });
}
