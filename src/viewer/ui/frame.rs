//! The frame debugger: where the time goes, and why each batch began.

use egui::{Align2, FontId, Rect, ScrollArea, Sense, Slider, Ui, vec2};

use super::{
    theme,
    widgets::{accented, count, counted, figure, heading, note},
};
use crate::{
    render::{BatchStats, DebugView},
    viewer::app::App,
};

const ROW_HEIGHT: f32 = 58.0;

fn bytes(number: u64) -> String {
    match number as f64 / 1024.0 {
        kibibytes if kibibytes < 1024.0 => format!("{kibibytes:.1} KiB"),
        kibibytes => format!("{:.1} MiB", kibibytes / 1024.0),
    }
}

impl App {
    pub(super) fn frame_tab(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            ui.checkbox(&mut self.frame.batching, "Batching");
            let mut is_tinted = self.frame.view == DebugView::Batches;
            if ui.checkbox(&mut is_tinted, "Tint by batch").changed() {
                self.frame.view = if is_tinted { DebugView::Batches } else { DebugView::Shaded };
            }
        });
        let stats = self.renderer.recent_stats();
        let dense = |ui: &mut Ui| (ui.spacing_mut().item_spacing.y, ui.spacing_mut().interact_size.y) = (2.0, 16.0);
        ui.collapsing(egui::RichText::new("GPU time by pass"), |ui| {
            dense(ui);
            self.graph(ui, 44.0);
            for pass in &stats.passes {
                let (left_top, share) = (ui.cursor().min, pass.gpu_ms / stats.gpu_ms.max(1e-6));
                let bar = Rect::from_min_size(left_top, vec2(ui.available_width() * share, 16.0));
                ui.painter().rect_filled(bar, 2, theme::ACCENT.gamma_multiply(0.18));
                figure(ui, pass.name, format!("{:.2} ms", pass.gpu_ms));
            }
        });
        ui.collapsing("Memory", |ui| {
            dense(ui);
            figure(ui, "Buffers and images", bytes(stats.gpu_memory_bytes));
            figure(ui, "Uploaded this frame", bytes(stats.uploaded_bytes));
            figure(ui, "Vulkan objects", count(stats.vulkan_objects));
            figure(ui, "Material records", count(stats.shared_records));
        });
        // Counts arrive a few frames late, and a frame that was cut short lists only the batches before the cut.
        let whole = &mut self.interface.whole_frame;
        if self.frame.last_batch.is_none() {
            whole.clone_from(&stats.batches);
        }
        heading(
            ui,
            &format!("{} in {}", counted(stats.draw_calls, "draw call"), counted(stats.set_pass_calls, "SetPass call")),
        );
        if whole.is_empty() {
            return note(ui, "Nothing is drawn.");
        }
        let chosen = self.frame.last_batch.map(|last| whole.partition_point(|batch| batch.index <= last).max(1));
        let mut step = chosen.unwrap_or(whole.len());
        let mut is_stepped = false;
        ui.horizontal(|ui| {
            let [back, on] = [("⏴", "The batch before"), ("⏵", "The next batch")]
                .map(|(sign, help)| ui.button(sign).on_hover_text(help).clicked());
            step = (step + usize::from(on)).saturating_sub(usize::from(back)).clamp(1, whole.len());
            ui.spacing_mut().slider_width = ui.available_width() - 44.0;
            is_stepped = accented(ui, Slider::new(&mut step, 1..=whole.len()).show_value(false)).changed() | back | on;
            if ui.add_enabled(chosen.is_some(), egui::Button::new("All")).clicked() {
                self.frame.last_batch = None;
            }
        });
        ui.spacing_mut().item_spacing.y = 0.0;
        let mut list = ScrollArea::vertical()
            .auto_shrink(false)
            .max_height((ui.clip_rect().bottom() - ui.cursor().top() - 10.0).max(ROW_HEIGHT * 2.0));
        if is_stepped {
            list = list.vertical_scroll_offset(step.saturating_sub(3) as f32 * ROW_HEIGHT);
        }
        list.show_rows(ui, ROW_HEIGHT, whole.len(), |ui, rows| {
            for row in rows {
                if batch_row(ui, row + 1, &whole[row], chosen) {
                    (step, is_stepped) = (row + 1, true);
                }
            }
        });
        if is_stepped {
            self.frame.last_batch = Some(whole[step - 1].index);
        }
    }
}

/// Returns whether it was clicked.
fn batch_row(ui: &mut Ui, number: usize, batch: &BatchStats, chosen: Option<usize>) -> bool {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::click());
    let mut painter = ui.painter_at(rect);
    if chosen == Some(number) || response.hovered() {
        let fill = if chosen == Some(number) { ui.visuals().selection.bg_fill } else { theme::LINE };
        painter.rect_filled(rect.shrink2(vec2(0.0, 1.0)), 4, fill);
    }
    if chosen.is_some_and(|last| number > last) {
        painter.set_opacity(0.45);
    }
    let what = format!("{}, pass {}: {}", batch.stage, batch.pass, counted(batch.objects, "object"));
    let lines = [
        (13.5, theme::TEXT, batch.shader.to_string()),
        (11.5, theme::TEXT, what),
        (11.5, theme::FAINT, format!("New, as {}", batch.reason)),
    ];
    painter.text(rect.min + vec2(22.0, 7.0), Align2::RIGHT_TOP, number, FontId::monospace(11.0), theme::FAINT);
    for (line, (size, color, text)) in lines.into_iter().enumerate() {
        painter.text(
            rect.min + vec2(30.0, 13.0 + 16.0 * line as f32),
            Align2::LEFT_CENTER,
            text,
            FontId::proportional(size),
            color,
        );
    }
    response
        .on_hover_text(format!("{} triangles, {} vertices", count(batch.triangles), count(batch.vertices)))
        .clicked()
}
