//! Choosing files, dropping them on the window, saving, and the questions that go with those.

use std::path::{Path, PathBuf};

use egui::{Align2, Context, Key, Modal, Ui};
use egui_file_dialog::{DialogState, FileDialog, Filter};

use super::{theme, widgets::note};
use crate::{
    Error, Result, files,
    import::InputKind,
    scene::MaterialId,
    shader::{Property, PropertyKind},
    viewer::{
        app::{App, Intent, file_name},
        save::Unnamed,
        watch::real,
    },
};

/// What a file is being chosen for.
pub(super) enum Errand {
    Open,
    Mesh,
    Texture(MaterialId, Property),
    SaveMaterial(MaterialId),
    SaveScene,
}

#[derive(Default)]
pub(super) struct Dialogs {
    chooser: Option<(FileDialog, Errand)>,
    /// An image that was dropped on a material with several slots.
    dropped: Option<PathBuf>,
    /// Why the last thing that the user asked for was not done.
    failure: Option<String>,
    /// The user has asked to save everything, and some of it is still to be named.
    is_saving_all: bool,
}

impl Dialogs {
    pub fn is_open(&self) -> bool {
        self.chooser.is_some() || self.dropped.is_some() || self.failure.is_some()
    }
}

/// Returns whether it was dismissed.
fn modal(context: &Context, title: &str, content: impl FnOnce(&mut Ui)) -> bool {
    let frame = egui::Frame::popup(&context.global_style()).inner_margin(20);
    let shown = Modal::new(title.to_owned().into()).frame(frame).show(context, |ui| {
        ui.set_width(360.0);
        ui.heading(title);
        ui.add_space(4.0);
        content(ui);
    });
    shown.should_close()
}

impl App {
    /// Shows a failure until the user dismisses it.
    pub(super) fn tell<T>(&mut self, result: Result<T>) -> Option<T> {
        let describe = |error| match error {
            Error::Input(fault) => {
                let file = fault.file.map(|file| format!("{}: ", file_name(&file))).unwrap_or_default();
                format!("{file}{}\n{}", fault.message, fault.help.unwrap_or_default()).trim_end().to_owned()
            }
            other => other.to_string(),
        };
        result.map_err(|error| self.interface.dialogs.failure = Some(describe(error))).ok()
    }

    /// The first input's folder. The showcase's is a temporary one, so then it is the working folder.
    fn home_folder(&self) -> PathBuf {
        let input = self.document.inputs.first().filter(|_| !self.document.is_showcase);
        input.and_then(|input| real(input).parent().map(Path::to_owned)).unwrap_or_else(|| real(Path::new(".")))
    }

    /// The first of `stem.ending`, `stem-2.ending` and so on that `folder` lacks.
    fn free_name(folder: &Path, stem: &str, ending: &str) -> String {
        let stem: String =
            stem.chars().map(|c| if c.is_alphanumeric() || " _-".contains(c) { c } else { '-' }).collect();
        let mut names = (1..)
            .map(|number| if number == 1 { format!("{stem}.{ending}") } else { format!("{stem}-{number}.{ending}") });
        names.find(|name| folder.join(name).symlink_metadata().is_err()).unwrap_or_default()
    }

    fn stem(&self) -> String {
        self.document
            .inputs
            .first()
            .and_then(|input| input.file_stem())
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned()
    }

    pub(super) fn ask(&mut self, errand: Errand) {
        let folder = self.home_folder();
        let dialog = FileDialog::new()
            .initial_directory(folder.clone())
            .anchor(Align2::CENTER_CENTER, [0.0, 0.0])
            .default_size([700.0, 420.0]);
        let pick = |dialog: FileDialog, title, kinds: &str, accepts: fn(InputKind) -> bool| {
            let filter = Filter::new(move |path: &Path| InputKind::of(path).is_some_and(accepts));
            let mut dialog = dialog.title(title).add_file_filter(kinds, filter).default_file_filter(kinds);
            dialog.pick_file();
            dialog
        };
        let save = |dialog: FileDialog, title, stem: &str, ending| {
            let mut dialog = dialog.title(title).default_file_name(&Self::free_name(&folder, stem, ending));
            dialog.save_file();
            dialog
        };
        let dialog = match &errand {
            Errand::Open => pick(dialog, "Open", "Shaders, scenes and models", |_| true),
            Errand::Mesh => {
                pick(dialog, "Choose a mesh", "Models", |kind| matches!(kind, InputKind::Model | InputKind::Asset))
            }
            Errand::Texture(..) => pick(dialog, "Choose an image", "Images", |kind| kind == InputKind::Picture),
            Errand::SaveScene => save(dialog, "Save the scene", &self.stem(), "toml"),
            &Errand::SaveMaterial(id) => {
                let name = self.document.live.scene.materials.get(id).map_or("", |material| &material.name);
                save(dialog, "Save the material", name, "mat")
            }
        };
        self.interface.dialogs.chooser = Some((dialog, errand));
    }

    pub(super) fn save(&mut self) {
        let saved = self.document.save();
        let unnamed = self.tell(saved);
        self.interface.dialogs.is_saving_all = matches!(unnamed, Some(Some(_)));
        match unnamed {
            Some(Some(Unnamed::Material(id))) => self.ask(Errand::SaveMaterial(id)),
            Some(Some(Unnamed::Scene)) => self.ask(Errand::SaveScene),
            Some(None) => self.interface.status = "Saved".into(),
            None => {}
        }
    }

    /// Writes the picture, without the interface, to the working folder.
    pub(super) fn screenshot(&mut self) {
        let name = Self::free_name(Path::new("."), &format!("{}-screenshot", self.stem()), "png");
        let written = self.renderer.read_picture().and_then(|picture| {
            let (color, format) = (image::ExtendedColorType::Rgba8, image::ImageFormat::Png);
            files::write_image(name.as_ref(), picture.pixels.as_flattened(), picture.size, color, format)
        });
        if self.tell(written).is_some() {
            self.interface.status = format!("Wrote {name}");
        }
    }

    fn run_errand(&mut self, errand: Errand, path: PathBuf) -> Result<()> {
        // The dialog has asked before overwriting the name that was typed, but not this one.
        let ending_in = |ending: &str| match path.with_added_extension(ending) {
            _ if path.extension().is_some_and(|own| own.eq_ignore_ascii_case(ending)) => Ok(path.clone()),
            longer if longer.exists() => Err(Error::Environment(format!("{} exists already", file_name(&longer)))),
            longer => Ok(longer),
        };
        match errand {
            Errand::Open => self.intend(Intent::Open(vec![files::shortened(&path)])),
            Errand::Mesh => {
                self.document.options.mesh = Some(path.to_string_lossy().into_owned());
                self.document.reopen();
            }
            Errand::Texture(id, property) => self.assign_texture(id, &property, &path)?,
            Errand::SaveMaterial(id) => {
                self.document.save_material_as(id, &ending_in("mat")?)?;
                self.interface.status = format!("Wrote {}", file_name(&path));
                if self.interface.dialogs.is_saving_all {
                    self.save();
                }
            }
            Errand::SaveScene => self.document.save_scene_as(&ending_in("toml")?)?,
        }
        Ok(())
    }

    pub(super) fn dialogs(&mut self, context: &Context) {
        let dropped: Vec<_> =
            context.input(|input| input.raw.dropped_files.iter().map(|file| file.path().to_owned()).collect());
        match dropped.as_slice() {
            [] => {}
            [image] if InputKind::of(image) == Some(InputKind::Picture) => {
                self.interface.dialogs.dropped = Some(image.clone())
            }
            _ => self.intend(Intent::Open(dropped)),
        }
        let dialogs = &mut self.interface.dialogs;
        if let Some(failure) = &dialogs.failure {
            let mut is_read = context.input(|input| input.key_pressed(Key::Enter));
            is_read |= modal(context, "That did not work", |ui| {
                ui.colored_label(theme::ERROR, failure);
                ui.button("OK").clicked().then(|| ui.close());
            });
            dialogs.failure.take_if(|_| is_read);
        } else if let Some((mut dialog, errand)) = dialogs.chooser.take() {
            self.interface.fonts.load(context);
            dialog.update(context);
            if let Some(path) = dialog.take_picked() {
                let done = self.run_errand(errand, path);
                self.tell(done);
            } else if *dialog.state() == DialogState::Open {
                dialogs.chooser = Some((dialog, errand));
            } else {
                dialogs.is_saving_all = false;
            }
        } else if let Some(image) = dialogs.dropped.take() {
            self.place_dropped(context, image);
        } else if let Some(intent) = self.intent.take() {
            self.ask_about_edits(context, intent);
        } else {
            return;
        }
        // One answer may raise the next question.
        if context.input(|input| !input.raw.events.is_empty() || !input.raw.dropped_files.is_empty()) {
            context.request_repaint();
        }
    }

    /// Windowing systems do not all say where a file was dropped, so the user says which slot it is for.
    fn place_dropped(&mut self, context: &Context, image: PathBuf) {
        let material = self.shown_material();
        let shader = material.and_then(|id| self.document.live.scene.materials.get(id).ok()?.shader.clone());
        let properties = shader.iter().flat_map(|shader| &shader.properties);
        let slots: Vec<_> = properties.filter(|property| matches!(property.kind, PropertyKind::Texture(..))).collect();
        let Some(material) = material.filter(|_| !slots.is_empty()) else {
            self.interface.dialogs.failure =
                Some("The material has no texture property for the image to go in.".into());
            return;
        };
        let mut chosen = (slots.len() == 1).then_some(slots[0]);
        let is_dismissed = chosen.is_none()
            && modal(context, &format!("Use {} as", file_name(&image)), |ui| {
                ui.vertical_centered_justified(|ui| {
                    chosen = slots
                        .iter()
                        .copied()
                        .filter(|slot| ui.button(format!("{}  ({})", slot.label, slot.name)).clicked())
                        .last();
                });
            });
        match chosen {
            Some(slot) => {
                let assigned = self.assign_texture(material, slot, &image);
                self.tell(assigned);
            }
            None => self.interface.dialogs.dropped = (!is_dismissed).then_some(image),
        }
    }

    fn ask_about_edits(&mut self, context: &Context, intent: Intent) {
        let (mut saves, mut discards, can_save) = (false, self.document.edits.is_empty(), intent != Intent::Revert);
        let is_dismissed = !discards
            && modal(context, if can_save { "Save your edits?" } else { "Discard your edits?" }, |ui| {
                note(ui, "The values that you changed in this window are not in any file yet.");
                ui.add_space(8.0);
                ui.horizontal(|ui| {
                    let mut answer = |name: &str, key: Key| {
                        ui.add(egui::Button::new(name).shortcut_text(key.name())).clicked()
                            || context.input(|input| input.key_pressed(key))
                    };
                    (saves, discards) = (can_save && answer("Save", Key::Enter), answer("Discard", Key::D));
                    answer("Cancel", Key::Escape).then(|| ui.close());
                });
            });
        if discards {
            return self.carry_out(intent);
        }
        if saves {
            self.save();
        }
        // After a save this comes round again, finds no edits, and goes ahead.
        self.intent = (!is_dismissed).then_some(intent);
    }
}
