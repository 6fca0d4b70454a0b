//! The scene on show: its files, the user's edits, and what is wrong with it. It knows nothing of windows.

use std::{
    path::{Path, PathBuf},
    sync::{
        Arc,
        mpsc::{Receiver, Sender, channel},
    },
};

use super::{
    edits::{Carry, Edits, Successors},
    reload::{self, Cause, Request, Update},
    watch::real,
};
use crate::{
    Diagnostic, Result,
    compile::ShaderLoader,
    diagnostic::Severity,
    import::{self, InputKind, LoadOptions, Loaded},
    math::ColorSpace,
    scene::{Clear, Material, MaterialId, Scene, ShadowSettings, TextureId},
    shader::{Property, Shader},
};

/// The settings that the user has switched. They outlast reloads, and closing does not ask about them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Look {
    pub sky: Option<bool>,
    pub shadows: Option<bool>,
    pub msaa: Option<u32>,
    pub color_space: Option<ColorSpace>,
}

/// Inputs that are kept up to date with their files.
pub struct Document {
    pub(super) inputs: Vec<PathBuf>,
    pub(super) options: LoadOptions,
    pub(super) live: Loaded,
    /// The scene as its files have it. Its handles are those of the live one.
    pub(super) saved: Scene,
    pub(super) edits: Edits,
    pub(super) look: Look,
    /// The inputs are a copy of the showcase, which is deleted at the end.
    pub(super) is_showcase: bool,
    /// The sky for a scene that has none.
    spare_sky: Option<MaterialId>,
    /// Set when the next scene is another one, to which no edit carries over.
    replacement: Option<Vec<PathBuf>>,
    /// Why the files cannot be shown as they are now.
    failure: Vec<Diagnostic>,
    checked: Vec<Diagnostic>,
    drawn: Vec<Diagnostic>,
    requests: Sender<Request>,
    updates: Receiver<Update>,
}

/// What [`Document::update`] took in.
#[derive(Default)]
pub struct News {
    /// The saves that the scene now reflects.
    pub(super) reloads: Vec<Cause>,
    /// For each time that handles changed: the new ones, or `None` if the scene is another one.
    pub(super) successions: Vec<Option<Successors>>,
    /// The scene file has put the camera somewhere else.
    pub(super) has_new_viewpoint: bool,
    pub(super) has_new_problems: bool,
}

impl News {
    /// Whether the scene has changed.
    pub fn is_reloaded(&self) -> bool {
        !self.reloads.is_empty()
    }
}

impl Document {
    /// Takes over what was loaded from `inputs`. Another thread calls `wake` when [`Self::update`] has work to do.
    pub fn new(inputs: Vec<PathBuf>, options: LoadOptions, live: Loaded, wake: impl Fn() + Send + 'static) -> Self {
        let (sender, updates) = channel();
        let send = move |update| sender.send(update).into_iter().for_each(|()| wake());
        Self {
            requests: reload::start(inputs.clone(), options.clone(), &live, send),
            inputs,
            options,
            saved: live.scene.clone(),
            live,
            edits: Edits::default(),
            look: Look::default(),
            is_showcase: false,
            spare_sky: None,
            replacement: None,
            failure: Vec::new(),
            checked: Vec::new(),
            drawn: Vec::new(),
            updates,
        }
    }

    /// The scene, with the user's edits.
    pub fn scene(&mut self) -> &mut Scene {
        &mut self.live.scene
    }

    /// Takes in what has been reloaded since the last call, without waiting.
    pub fn update(&mut self) -> News {
        let mut news = News::default();
        while let Ok(update) = self.updates.try_recv() {
            match update {
                Update::Scene(loaded, inputs, cause) => {
                    self.adopt(*loaded, &inputs, &cause, &mut news);
                    news.reloads.push(cause);
                }
                Update::Shaders(swaps, cause) => {
                    swaps.iter().for_each(|(old, new)| self.swap_shader(old, new));
                    self.forget_problems();
                    news.reloads.push(cause);
                }
                Update::Failed(faults) => self.failure = faults,
                Update::Checked(mut notes) => {
                    notes.retain(|note| !self.is_answered(note));
                    if notes == self.checked {
                        continue;
                    }
                    self.checked = notes;
                }
            }
            news.has_new_problems = true;
        }
        news
    }

    /// Whether it is the warning of a uniform that nothing sets, and this scene does set it.
    fn is_answered(&self, note: &Diagnostic) -> bool {
        let scene = &self.live.scene;
        let of_objects = scene.objects.iter().filter_map(|(_, object)| object.properties.as_deref());
        let mut all =
            scene.materials.iter().map(|(_, material)| &material.properties).chain([&scene.globals]).chain(of_objects);
        let name = note.message.strip_prefix('`').and_then(|rest| rest.split_once("` is not a property"));
        name.is_some_and(|(name, _)| all.any(|properties| properties.contains_key(name)))
    }

    fn adopt(&mut self, mut new: Loaded, inputs: &[PathBuf], cause: &Cause, news: &mut News) {
        let saved = new.scene.clone();
        if self.replacement.take_if(|awaited| awaited == inputs).is_some() {
            (self.inputs, self.is_showcase) = (inputs.into(), false);
            news.successions.push(None);
        } else {
            let successors = Successors::new(&self.live.scene, &new.scene);
            let mut carry = Carry { saved: &self.saved, old: &self.live, new: &mut new, changed_files: &cause.files };
            carry.all(&self.edits, &successors);
            let [was, now] = [&self.saved.camera, &saved.camera].map(|c| (c.position, c.rotation, c.projection));
            news.has_new_viewpoint |= was != now && (new.has_viewpoint || self.is_preview());
            news.successions.push(Some(successors));
        }
        (self.live, self.saved, self.spare_sky) = (new, saved, None);
        self.forget_problems();
        self.apply_look();
        self.note_edit();
    }

    fn swap_shader(&mut self, old: &Arc<Shader>, new: &Arc<Shader>) {
        for scene in [&mut self.live.scene, &mut self.saved] {
            let has_old = |material: &Material| material.shader.as_ref().is_some_and(|shader| Arc::ptr_eq(shader, old));
            let users: Vec<_> =
                scene.materials.iter().filter(|(_, material)| has_old(material)).map(|(id, _)| id).collect();
            for id in users {
                scene.materials.get_mut(id).map(|material| material.shader = Some(new.clone())).ok();
            }
        }
        // The next check speaks of the new text.
        self.live.diagnostics.retain(|diagnostic| diagnostic.file != old.path);
    }

    /// Warnings stay until the next check, so that they do not blink at each save.
    fn forget_problems(&mut self) {
        (self.failure, self.drawn) = Default::default();
        self.checked.retain(|note| note.severity == Severity::Warning);
    }

    /// Call it after changing a material, an object or a light.
    pub(super) fn note_edit(&mut self) {
        self.edits = Edits::between(&self.saved, &self.live.scene);
    }

    /// Keeps what the renderer said of the scene.
    pub(super) fn note_drawn(&mut self, diagnostic: Diagnostic) {
        if !self.drawn.contains(&diagnostic) {
            self.drawn.push(diagnostic);
        }
    }

    /// Whether the picture is of an earlier state of the files.
    pub(super) fn is_behind(&self) -> bool {
        !self.failure.is_empty()
    }

    /// Errors, then warnings, each once.
    pub fn problems(&self) -> Vec<&Diagnostic> {
        let lists = [&self.failure, &self.live.diagnostics, &self.drawn, &self.checked];
        let mut seen = foldhash::HashSet::default();
        let current = lists.into_iter().take(if self.is_behind() { 1 } else { lists.len() });
        let mut all: Vec<_> = current.flatten().filter(|&problem| seen.insert(problem)).collect();
        all.sort_by_key(|problem| std::cmp::Reverse(problem.severity));
        all
    }

    /// Whether the inputs bring no scene, and stand in the default one.
    pub(super) fn is_preview(&self) -> bool {
        use InputKind::{Picture, SceneFile, UnityScene};
        !self.inputs.iter().any(|input| matches!(InputKind::of(input), Some(SceneFile | UnityScene | Picture)))
    }

    /// Reads everything again with the present inputs and options.
    pub(super) fn reopen(&mut self) {
        self.replacement = None;
        self.requests.send(Request::Open(self.inputs.clone(), Box::new(self.options.clone()))).ok();
    }

    /// Shows other files, once they load.
    pub(super) fn open(&mut self, inputs: Vec<PathBuf>) {
        self.requests.send(Request::Open(inputs.clone(), Box::new(self.options.clone()))).ok();
        self.replacement = Some(inputs);
    }

    /// Drops every edit.
    pub(super) fn revert(&mut self) {
        self.saved = self.live.scene.clone();
        self.note_edit();
        self.reopen();
    }

    pub(super) fn set_look(&mut self, look: Look) {
        if std::mem::replace(&mut self.look, look).color_space != look.color_space {
            // HDR images are converted as they are read.
            self.options.color_space = look.color_space;
            self.reopen();
        }
        self.apply_look();
    }

    fn apply_look(&mut self) {
        let Scene { settings, camera, materials, .. } = &mut self.live.scene;
        settings.msaa = self.look.msaa.unwrap_or(settings.msaa);
        let own_distance = Some(self.saved.settings.shadows.distance).filter(|&distance| distance > 0.0);
        if let Some(is_on) = self.look.shadows {
            settings.shadows.distance = own_distance.unwrap_or(ShadowSettings::default().distance) * f32::from(is_on);
        }
        match self.look.sky {
            Some(true) => {
                let usual = || Some(Material::new(ShaderLoader::new(Vec::new()).builtin("Skybox/Procedural")?));
                let known = self.saved.settings.skybox.or(self.spare_sky);
                self.spare_sky = known.or_else(|| usual().map(|sky| materials.add(sky)));
                (settings.skybox, camera.clear) = (self.spare_sky, Clear::Skybox);
            }
            Some(false) => settings.skybox = None,
            None => {}
        }
    }

    /// Adds an image to the scene for a property, and watches it.
    pub(super) fn pick_texture(&mut self, file: &Path, property: Option<&Property>) -> Result<TextureId> {
        let texture = import::load_texture(file, property, self.live.scene.settings.color_space)?;
        let id = self.live.scene.textures.add(texture);
        self.live.texture_sources.insert(id, real(file));
        self.requests.send(Request::Watch(file.into())).ok();
        Ok(id)
    }
}

impl Drop for Document {
    fn drop(&mut self) {
        self.requests.send(Request::Stop).ok();
    }
}
