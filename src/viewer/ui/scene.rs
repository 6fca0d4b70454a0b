//! The scene's settings, and the list of all that is in it.

use egui::{Button, RichText, ScrollArea, Ui};

use super::widgets::{choice, heading, note, row};
use crate::{
    math::ColorSpace,
    render::PresentMode,
    scene::{Clear, Scene},
    viewer::app::{App, Selection},
};

const SAMPLES: [(u32, &str); 4] = [(1, "Off"), (2, "2 samples"), (4, "4 samples"), (8, "8 samples")];
const COLOR_SPACES: [(ColorSpace, &str); 2] = [(ColorSpace::Gamma, "Gamma"), (ColorSpace::Linear, "Linear")];
const PRESENT_MODES: [(PresentMode, &str); 3] =
    [(PresentMode::Vsync, "V-sync"), (PresentMode::Mailbox, "Mailbox"), (PresentMode::Immediate, "Immediate")];

/// Its name, or else what it is.
pub(super) fn describe(scene: &Scene, selection: Selection) -> String {
    let named = || match selection {
        Selection::Light(id) => {
            let light = scene.lights.get(id).ok()?;
            Some(if light.name.is_empty() { format!("{:?} light", light.kind) } else { light.name.clone() })
        }
        Selection::Object(id) => {
            let object = scene.objects.get(id).ok()?;
            if !object.name.is_empty() {
                return Some(object.name.to_string());
            }
            let (mesh, material) =
                (scene.meshes.get(object.mesh?).ok()?, scene.materials.get(*object.materials.first()?).ok()?);
            Some(format!("{} ({})", mesh.data().name, material.name))
        }
    };
    named().unwrap_or_else(|| "Empty object".into())
}

impl App {
    pub(super) fn scene_tab(&mut self, ui: &mut Ui) {
        let (Scene { settings, camera, .. }, mut look) = (&self.document.live.scene, self.document.look);
        let has_sky = settings.skybox.is_some() && camera.clear == Clear::Skybox;
        for (name, mut is_on, switch) in
            [("Sky", has_sky, &mut look.sky), ("Shadows", settings.shadows.distance > 0.0, &mut look.shadows)]
        {
            if row(ui, name, |ui| ui.checkbox(&mut is_on, "").changed()) {
                *switch = Some(is_on);
            }
        }
        let (mut samples, mut space) = (settings.msaa, settings.color_space);
        if row(ui, "MSAA", |ui| choice(ui, ui.available_width(), &mut samples, &SAMPLES)) {
            look.msaa = Some(samples);
        }
        if row(ui, "Colour space", |ui| choice(ui, ui.available_width(), &mut space, &COLOR_SPACES)) {
            look.color_space = Some(space);
        }
        row(ui, "Present mode", |ui| choice(ui, ui.available_width(), &mut self.present_mode, &PRESENT_MODES));
        if look != self.document.look {
            self.document.set_look(look);
            self.is_stale = true;
        }
        heading(ui, "Lights and objects");
        self.outline(ui);
    }

    fn outline(&mut self, ui: &mut Ui) {
        let scene = &self.document.live.scene;
        // Unity's scenes have a node for each light and camera too, and moving that would move nothing.
        let parents: foldhash::HashSet<_> =
            scene.objects.iter().filter_map(|(id, _)| scene.objects.parent(id).ok()?).collect();
        let objects = scene.objects.iter().filter(|(id, object)| object.mesh.is_some() || parents.contains(id));
        let lights = scene.lights.iter().map(|(id, _)| Selection::Light(id));
        let all: Vec<_> = lights.chain(objects.map(|(id, _)| Selection::Object(id))).collect();
        let (count, mut clicked) = (all.len(), None);
        if count == 0 {
            note(ui, "The scene is empty.");
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        let height = (ui.clip_rect().bottom() - ui.cursor().top() - 10.0).max(80.0);
        ScrollArea::vertical().auto_shrink(false).max_height(height).show_rows(
            ui,
            ui.spacing().interact_size.y,
            count,
            |ui, rows| {
                for &item in &all[rows] {
                    let (sign, depth) = match item {
                        Selection::Light(_) => ("☀ ", 0),
                        Selection::Object(id) => (
                            "",
                            std::iter::successors(Some(id), |&id| scene.objects.parent(id).ok()?)
                                .skip(1)
                                .take(8)
                                .count(),
                        ),
                    };
                    let text = RichText::new(format!("{}{sign}{}", "    ".repeat(depth), describe(scene, item)));
                    let button = Button::selectable(self.selection == Some(item), text).truncate().right_text("");
                    let response = ui.add(button.min_size([ui.available_width(), 0.0].into()));
                    clicked = clicked.or(response.clicked().then_some((item, response.double_clicked())));
                }
            },
        );
        if let Some((item, is_double)) = clicked {
            self.select(Some(item));
            if is_double {
                self.frame_selection();
            }
        }
    }
}
