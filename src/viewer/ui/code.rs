//! The Cg and GLSL that a variant on show was compiled from.

use std::sync::Arc;

use egui::{Context, Label, RichText, ScrollArea, TextStyle, Ui, Window};

use super::{
    fonts::is_east_asian,
    material::draw_passes,
    theme,
    widgets::{choice, note},
};
use crate::{
    compile::default_request,
    math::ColorSpace,
    shader::{ProgramRequest, Shader},
    viewer::app::App,
};

#[derive(Default)]
pub(super) struct Code {
    variant: usize,
    page: usize,
    /// The shader, pass and variant that `pages` are of.
    source: Option<(Arc<Shader>, usize, ProgramRequest)>,
    /// Each one's title and lines.
    pages: Vec<(String, Vec<String>)>,
}

impl Code {
    fn show(&mut self, ui: &mut Ui, shader: &Arc<Shader>, color_space: ColorSpace) {
        let mut variants = Vec::new();
        for (index, pass) in draw_passes(shader) {
            let (mode, mut requests) = (shader.passes[index].light_mode, pass.source.requested());
            requests.retain(|request| request.color_space == color_space);
            if requests.is_empty() {
                requests.push(default_request(shader, mode, pass, &[], color_space));
            }
            let name = |request: &ProgramRequest| format!("Pass {index}, {mode:?}  {}", request.keywords.join(" "));
            variants.extend(requests.into_iter().map(|request| (name(&request), index, pass, request)));
        }
        self.variant = self.variant.min(variants.len().saturating_sub(1));
        let names: Vec<_> = variants.iter().map(|(name, ..)| name.as_str()).enumerate().collect();
        choice(ui, ui.available_width(), &mut self.variant, &names);
        let Some((_, index, pass, request)) = variants.get(self.variant) else { return };
        if !self
            .source
            .as_ref()
            .is_some_and(|known| Arc::ptr_eq(&known.0, shader) && (known.1, &known.2) == (*index, request))
        {
            let pages: Vec<_> = match pass.source.listing(request) {
                Ok(listing) => {
                    let glsl = listing.glsl.into_iter().map(|(stage, text)| (format!("{stage:?} GLSL"), text));
                    [("Cg".into(), listing.cg)].into_iter().chain(glsl).filter(|(_, text)| !text.is_empty()).collect()
                }
                Err(faults) => vec![("Errors".into(), faults.iter().map(|fault| format!("{fault}\n")).collect())],
            };
            let lines = |text: String| text.lines().map(|line| line.replace('\t', "    ")).collect();
            self.pages = pages.into_iter().map(|(title, text)| (title, lines(text))).collect();
            self.source = Some((shader.clone(), *index, request.clone()));
        }
        self.page = self.page.min(self.pages.len().saturating_sub(1));
        let Some((_, lines)) = self.pages.get(self.page) else {
            return note(ui, "This shader was compiled ahead of time, so there is no code to show.");
        };
        ui.horizontal(|ui| {
            self.pages
                .iter()
                .enumerate()
                .for_each(|(page, (title, _))| drop(ui.selectable_value(&mut self.page, page, title)));
            if ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| ui.button("Copy")).inner.clicked()
            {
                ui.ctx().copy_text(lines.join("\n"));
            }
        });
        egui::Frame::NONE
            .fill(theme::WELL)
            .corner_radius(4)
            .inner_margin(8)
            .show(ui, |ui| listing(ui, lines, (self.variant, self.page)));
    }
}

fn listing(ui: &mut Ui, lines: &[String], page: (usize, usize)) {
    let height = ui.text_style_height(&TextStyle::Monospace);
    (ui.spacing_mut().item_spacing.y, ui.spacing_mut().interact_size.y) = (1.0, height);
    ScrollArea::both().id_salt(page).auto_shrink(false).show_rows(ui, height, lines.len(), |ui, rows| {
        for (line, number) in lines[rows.clone()].iter().zip(rows.start + 1..) {
            let color = match line.trim_start().as_bytes() {
                [b'/', b'/', ..] => theme::FAINT,
                [b'#', ..] => theme::ACCENT,
                _ => theme::TEXT,
            };
            ui.horizontal(|ui| {
                ui.label(RichText::new(format!("{number:4} ")).monospace().color(theme::FAINT.gamma_multiply(0.6)));
                ui.add(Label::new(RichText::new(line).monospace().color(color)).extend().selectable(true));
            });
        }
    });
}

impl App {
    pub(super) fn toggle_code(&mut self) {
        self.interface.code = self.interface.code.is_none().then(Code::default);
    }

    pub(super) fn code_window(&mut self, context: &Context) {
        let (scene, mut is_open) = (&self.document.live.scene, true);
        let shader = self.shown_material().and_then(|id| scene.materials.get(id).ok()?.shader.as_ref());
        let Some(code) = &mut self.interface.code else { return };
        let window = Window::new("Generated code").open(&mut is_open).collapsible(false).default_size([620.0, 480.0]);
        window.default_pos([240.0, 56.0]).show(context, |ui| match shader {
            Some(shader) => code.show(ui, shader, scene.settings.color_space),
            None => note(ui, "The material has no shader that could be read."),
        });
        if code.pages.iter().take(1).flat_map(|(_, lines)| lines).any(|line| is_east_asian(line)) {
            self.interface.fonts.load(context);
        }
        if !is_open {
            self.interface.code = None;
        }
    }
}
