//! The bar of menus and tools above the picture, and the bar of time and status below it.

use egui::{Align, Button, DragValue, Label, Layout, RichText, Slider, Ui};

use super::{
    dialogs::Errand,
    gizmo::Tool,
    theme,
    widgets::{accented, choice, counted},
};
use crate::{
    diagnostic::Severity,
    import::InputKind,
    render::DebugView,
    scene::Primitive,
    viewer::app::{App, Intent, file_name},
};

pub(super) const VIEWS: [(DebugView, &str); 9] = [
    (DebugView::Shaded, "Shaded"),
    (DebugView::Uv, "UV"),
    (DebugView::Normal, "Normal"),
    (DebugView::Tangent, "Tangent"),
    (DebugView::Bitangent, "Bitangent"),
    (DebugView::Depth, "Depth"),
    (DebugView::Wireframe, "Wireframe"),
    (DebugView::Overdraw, "Overdraw"),
    (DebugView::Batches, "Batches"),
];

/// The time slider spans a multiple of this many seconds.
const TIMELINE: f32 = 20.0;

fn item(ui: &mut Ui, is_enabled: bool, name: &str, keys: &str) -> bool {
    ui.add_enabled(is_enabled, Button::new(name).shortcut_text(keys)).clicked()
}

fn gap(ui: &mut Ui) {
    ui.add(egui::Separator::default().shrink(10.0).spacing(12.0));
}

impl App {
    pub(super) fn top_bar(&mut self, ui: &mut Ui) {
        ui.scope(|ui| {
            ui.visuals_mut().widgets.inactive.weak_bg_fill = theme::PANEL;
            ui.menu_button("File", |ui| self.file_menu(ui));
            ui.menu_button("View", |ui| self.view_menu(ui));
        });
        gap(ui);
        for (tool, name, key) in [(Tool::Move, "Move", "W"), (Tool::Turn, "Turn", "E"), (Tool::Scale, "Scale", "R")] {
            ui.selectable_value(&mut self.interface.tool, tool, name)
                .on_hover_text(format!("{name} the selection ({key})"));
        }
        gap(ui);
        choice(ui, 100.0, &mut self.frame.view, &VIEWS);
        let is_material =
            |input: &std::path::PathBuf| matches!(InputKind::of(input), Some(InputKind::Shader | InputKind::Material));
        if self.document.inputs.iter().any(is_material) {
            self.mesh_choice(ui);
        }
        gap(ui);
        ui.toggle_value(&mut self.interface.is_probing, "Probe").on_hover_text("Read the pixel under the pointer (P)");
        if ui
            .selectable_label(self.interface.code.is_some(), "Code")
            .on_hover_text("The generated Cg and GLSL (C)")
            .clicked()
        {
            self.toggle_code();
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if !self.document.edits.is_empty() && ui.button("Save").on_hover_text("Save your edits (Ctrl+S)").clicked()
            {
                self.save();
            }
            let names: Vec<_> = self.document.inputs.iter().map(|input| file_name(input)).collect();
            ui.add(Label::new(RichText::new(names.join(", ")).weak()).truncate());
        });
    }

    fn file_menu(&mut self, ui: &mut Ui) {
        ui.set_min_width(230.0);
        let (has_edits, has_scene_file) = (!self.document.edits.is_empty(), self.document.scene_file().is_some());
        if item(ui, true, "Open…", "Ctrl+O") {
            self.ask(Errand::Open);
        }
        if item(ui, true, "Reload", "F5") {
            self.document.reopen();
        }
        ui.separator();
        if item(ui, has_edits || has_scene_file, "Save", "Ctrl+S") {
            self.save();
        }
        let material = self.shown_material();
        if let (true, Some(id)) = (item(ui, material.is_some(), "Save material as…", ""), material) {
            self.ask(Errand::SaveMaterial(id));
        }
        if item(ui, true, "Save scene as…", "") {
            self.ask(Errand::SaveScene);
        }
        if item(ui, has_edits, "Discard edits", "") {
            self.intend(Intent::Revert);
        }
        ui.separator();
        if item(ui, true, "Screenshot", "F12") {
            self.screenshot();
        }
        if item(ui, true, "Quit", "Ctrl+Q") {
            self.intend(Intent::Close);
        }
    }

    fn view_menu(&mut self, ui: &mut Ui) {
        ui.set_min_width(230.0);
        if item(ui, true, "Frame the selection", "F") {
            self.frame_selection();
        }
        if item(ui, true, "Reset the camera", "Home") {
            self.go_home();
        }
        ui.separator();
        let state = &mut self.interface;
        let parts = [
            (&mut state.hides_stats, "statistics", "I"),
            (&mut state.hides_labels, "labels and lights", "N"),
            (&mut state.hides_panels, "panels", "H"),
        ];
        for (is_hidden, name, key) in parts {
            *is_hidden ^= item(ui, true, &format!("{} {name}", if *is_hidden { "Show" } else { "Hide" }), key);
        }
        ui.separator();
        state.shows_keys |= item(ui, true, "Keys and mouse", "F1");
    }

    fn mesh_choice(&mut self, ui: &mut Ui) {
        let capitalised = |name: &str| name[..1].to_uppercase() + &name[1..];
        let scene = &self.document.live.scene;
        let first = scene.objects.iter().find_map(|(_, object)| scene.meshes.get(object.mesh?).ok());
        let mesh = self.document.options.mesh.as_deref().or(first.map(|mesh| &*mesh.data().name));
        let name = mesh.map_or("Mesh".into(), |mesh| {
            mesh.parse().map_or_else(|_| file_name(mesh.as_ref()), |primitive: Primitive| capitalised(primitive.name()))
        });
        egui::ComboBox::from_id_salt("mesh").width(100.0).height(400.0).truncate().selected_text(&name).show_ui(
            ui,
            |ui| {
                for primitive in Primitive::ALL.map(Primitive::name) {
                    if ui.selectable_label(name == capitalised(primitive), capitalised(primitive)).clicked() {
                        self.document.options.mesh = Some(primitive.into());
                        self.document.reopen();
                    }
                }
                if ui.selectable_label(false, "From a file…").clicked() {
                    self.ask(Errand::Mesh);
                }
            },
        );
    }

    pub(super) fn bottom_bar(&mut self, ui: &mut Ui) {
        let button = Button::new(if self.is_playing { "⏸" } else { "▶" })
            .frame_when_inactive(false)
            .min_size([28.0, 0.0].into());
        self.is_playing ^= ui.add(button).on_hover_text("Pause or play the time (Space)").clicked();
        let time = &mut self.document.live.scene.time;
        let end = (*time / TIMELINE).ceil().max(1.0) * TIMELINE;
        ui.spacing_mut().slider_width = 180.0;
        let rail = accented(ui, Slider::new(time, 0.0..=end).show_value(false).clamping(egui::SliderClamping::Edits));
        let field = ui.add(DragValue::new(time).speed(0.02).range(-1e7..=1e7).fixed_decimals(2).suffix(" s"));
        if rail.changed() || field.on_hover_text("_Time.y").changed() {
            (self.is_playing, self.is_stale) = (false, true);
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.add(Label::new(RichText::new(&self.renderer.device().name).small().weak()).truncate());
            gap(ui);
            let warnings =
                self.document.problems().iter().filter(|problem| problem.severity == Severity::Warning).count();
            if warnings > 0 {
                let text = RichText::new(counted(warnings as u64, "warning")).color(theme::WARNING);
                ui.toggle_value(&mut self.interface.shows_warnings, text);
            }
            ui.add(Label::new(RichText::new(&self.interface.status).weak()).truncate());
        });
    }
}
