//! What floats over the picture: statistics, problems and the pixel probe.

use egui::{Align, Align2, Area, Color32, Label, Layout, Rect, Response, RichText, ScrollArea, Sense, Ui, vec2};
use glam::Vec2;

use super::{
    theme,
    widgets::{count, figure},
};
use crate::{
    Diagnostic,
    diagnostic::Severity,
    files,
    math::srgb_to_linear,
    viewer::app::{App, HISTORY},
};

const INSET: f32 = 12.0;
const MOST_PROBLEMS: usize = 30;
/// The graph is never scaled past this many milliseconds, so that a quick frame looks quick.
const GRAPH_FLOOR: f32 = 20.0;

fn compact(ui: &mut Ui) {
    (ui.spacing_mut().item_spacing.y, ui.spacing_mut().interact_size.y) = (1.0, 16.0);
}

impl App {
    pub(super) fn overlays(&mut self, ui: &Ui, picture: &Response) {
        let (context, inner) = (ui.ctx(), picture.rect.shrink(INSET));
        let area = |name: &str| {
            Area::new(ui.id().with(name)).order(egui::Order::Middle).fade_in(false).constrain_to(picture.rect)
        };
        if !self.interface.hides_stats && inner.width() > 260.0 && inner.height() > 260.0 {
            area("stats")
                .fixed_pos(inner.min)
                .interactable(false)
                .show(context, |ui| theme::card().show(ui, |ui| self.stats(ui)));
        }
        let mut problems = self.document.problems();
        problems.retain(|problem| problem.severity != Severity::Warning || self.interface.shows_warnings);
        if !problems.is_empty() {
            area("problems").pivot(Align2::LEFT_BOTTOM).fixed_pos(inner.left_bottom()).show(context, |ui| {
                let color = if problems[0].severity == Severity::Warning { theme::WARNING } else { theme::ERROR };
                theme::card().stroke((1.0, color)).show(ui, |ui| {
                    ui.set_width((inner.width() - 26.0).max(1.0));
                    ui.set_max_height((inner.height() * 0.4).max(1.0));
                    list_problems(ui, &problems, self.document.is_behind());
                });
            });
        }
        if let Some(pointer) = picture.hover_pos().filter(|_| self.interface.is_probing) {
            let at = (Vec2::new(pointer.x, pointer.y) * ui.pixels_per_point()).as_uvec2().saturating_sub(self.corner);
            let card = area("probe").fixed_pos(pointer + vec2(18.0, 18.0)).interactable(false);
            card.show(context, |ui| theme::card().show(ui, |ui| self.probe(ui, at)));
            context.set_cursor_icon(egui::CursorIcon::Crosshair);
        }
    }

    fn stats(&self, ui: &mut Ui) {
        let stats = self.renderer.recent_stats();
        compact(ui);
        ui.set_width(176.0);
        let recent: Vec<_> = self.frame_times.iter().rev().take(if stats.is_animated { 20 } else { 1 }).collect();
        let frame_ms = recent.iter().fold(0.0, |sum, &time| sum + time) / recent.len().max(1) as f32;
        for (name, milliseconds) in [("Frame", frame_ms), ("CPU", stats.cpu_ms), ("GPU", stats.gpu_ms)] {
            figure(ui, name, format!("{milliseconds:.2} ms"));
        }
        self.graph(ui, 22.0);
        figure(ui, "Visible objects", format!("{} / {}", count(stats.visible_objects), count(stats.objects)));
        let counts = [
            ("Draw calls", stats.draw_calls),
            ("SetPass calls", stats.set_pass_calls),
            ("Saved by batching", stats.saved_by_batching),
            ("Triangles", stats.triangles),
            ("Vertices", stats.vertices),
        ];
        counts.into_iter().for_each(|(name, number)| figure(ui, name, count(number)));
        ui.horizontal(|ui| {
            ui.label(RichText::new("Batching (B)").weak());
            let (text, color) = if self.frame.batching { ("on", theme::ACCENT) } else { ("off", theme::FAINT) };
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                ui.label(RichText::new(text).monospace().color(color))
            });
        });
    }

    /// A bar for each of the last frames' times.
    pub(super) fn graph(&self, ui: &mut Ui, height: f32) {
        ui.add_space(3.0);
        let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::hover());
        ui.add_space(3.0);
        ui.painter().rect_filled(rect, 2, Color32::from_white_alpha(8));
        let (top, width) =
            (self.frame_times.iter().copied().fold(GRAPH_FLOOR, f32::max), rect.width() / HISTORY as f32);
        for (age, time) in self.frame_times.iter().rev().enumerate() {
            let foot = rect.right_bottom() - vec2(age as f32 * width, 0.0);
            let bar = Rect::from_two_pos(foot, foot - vec2(width, (time / top * height).max(1.0)));
            ui.painter().rect_filled(bar, 0, theme::ACCENT.gamma_multiply(0.6));
        }
    }

    fn probe(&mut self, ui: &mut Ui, at: glam::UVec2) {
        if self.probed.is_none() {
            self.probed = self.renderer.read_picture().ok();
        }
        let Some(picture) = self.probed.as_ref().filter(|picture| at.cmplt(picture.size).all()) else { return };
        let [r, g, b, _] = picture.at(at.x, at.y);
        let decimals = |convert: fn(f32) -> f32| {
            [r, g, b].map(|byte| format!("{:.3}", convert(f32::from(byte) / 255.0))).join(" ")
        };
        compact(ui);
        ui.set_width(190.0);
        egui::color_picker::show_color(ui, Color32::from_rgb(r, g, b), vec2(190.0, 14.0));
        ui.add_space(4.0);
        figure(ui, "Pixel", format!("{}, {}", at.x, at.y));
        figure(ui, "Bytes", format!("{r:5} {g:5} {b:5}"));
        figure(ui, "sRGB", decimals(|value| value));
        figure(ui, "Linear", decimals(srgb_to_linear));
        figure(ui, "Hex", format!("#{r:02x}{g:02x}{b:02x}"));
    }
}

fn list_problems(ui: &mut Ui, problems: &[&Diagnostic], is_behind: bool) {
    ui.spacing_mut().item_spacing.y = 3.0;
    ui.style_mut().interaction.selectable_labels = true;
    if is_behind {
        ui.label(RichText::new("The picture is of the last version that worked.").small().weak());
    }
    ScrollArea::vertical().min_scrolled_height(ui.available_height()).show(ui, |ui| {
        for (index, problem) in problems.iter().take(MOST_PROBLEMS).enumerate() {
            ui.add_space(if index == 0 { 0.0 } else { 8.0 });
            describe(ui, problem);
        }
        if problems.len() > MOST_PROBLEMS {
            ui.weak(format!("and {} more, which the terminal lists", problems.len() - MOST_PROBLEMS));
        }
    });
}

fn describe(ui: &mut Ui, problem: &Diagnostic) {
    let color = if problem.severity == Severity::Warning { theme::WARNING } else { theme::ERROR };
    ui.add(Label::new(RichText::new(&problem.message).color(color)).wrap());
    if let Some(file) = &problem.file {
        let place = problem.place.as_ref().map(|place| format!(":{}:{}", place.line, place.column)).unwrap_or_default();
        ui.label(RichText::new(format!("{}{place}", files::shortened(file).display())).monospace().weak());
    }
    if let Some(place) = &problem.place {
        /// How much of a very long line is shown on each side, in bytes.
        const CONTEXT: usize = 120;
        let (source, marked) = (&place.source, place.underline.clone());
        let [from, to] =
            [marked.start.saturating_sub(CONTEXT), marked.end + CONTEXT].map(|at| source.floor_char_boundary(at));
        let number = format!("{} | ", place.line);
        let parts = [
            RichText::new(number).weak(),
            RichText::new(source[from..marked.start].trim_start()).color(theme::TEXT),
            RichText::new(&source[marked.clone()]).color(color).underline(),
            RichText::new(&source[marked.end..to]).color(theme::TEXT),
        ];
        let mut line = egui::text::LayoutJob::default();
        for part in parts {
            part.monospace().append_to(&mut line, ui.style(), egui::FontSelection::Default, Align::Center);
        }
        ui.add(Label::new(line).wrap());
    }
    if let Some(help) = &problem.help {
        ui.add(Label::new(format!("Help: {help}")).wrap());
    }
}
