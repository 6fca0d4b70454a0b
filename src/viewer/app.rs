//! The state of the window, and the drawing of the scene in it.

use std::{
    collections::VecDeque,
    path::{Path, PathBuf},
    time::Instant,
};

use glam::UVec2;

use super::{Document, Ending, Notice, camera::Orbit, reload::Cause, ui};
use crate::{
    Diagnostic, Error, Result,
    render::{FrameOptions, Picture, PresentMode, Renderer},
    scene::{LightId, MaterialId, ObjectId},
};

/// How many frames the graph shows.
pub(super) const HISTORY: usize = 120;
/// A longer wait between frames is a pause, and shaders see only this much of it. In seconds.
const LONGEST_STEP: f32 = 0.25;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Selection {
    Object(ObjectId),
    Light(LightId),
}

/// What would lose unsaved edits.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Intent {
    Close,
    Open(Vec<PathBuf>),
    Revert,
}

pub(super) struct App {
    pub document: Document,
    pub renderer: Renderer,
    pub frame: FrameOptions,
    pub present_mode: PresentMode,
    /// Where the picture's top left is, in pixels.
    pub corner: UVec2,
    pub orbit: Orbit,
    pub selection: Option<Selection>,
    /// The one that the inspector shows.
    pub material: Option<MaterialId>,
    pub is_playing: bool,
    /// The scene has changed since it was drawn.
    pub is_stale: bool,
    pub is_closed: bool,
    /// The user must first say what becomes of their edits.
    pub intent: Option<Intent>,
    /// Milliseconds for each of the last frames.
    pub frame_times: VecDeque<f32>,
    /// The last frame, once the probe has read it.
    pub probed: Option<Picture>,
    pub interface: ui::State,
    frames_left: Option<u32>,
    /// When the last frame began, while its counts have not come back.
    in_flight: Option<Instant>,
    /// The saves that the next frame will show.
    unreported: Vec<Cause>,
    /// The first picture waits for every shader to compile, so the interface is shown once before it.
    pub is_starting: bool,
}

pub(super) fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

impl App {
    pub fn new(mut document: Document, renderer: Renderer, frames: Option<u32>) -> Self {
        Self {
            orbit: Orbit::of(document.scene()),
            interface: ui::State::new(document.is_preview()),
            document,
            renderer,
            frame: FrameOptions::default(),
            present_mode: PresentMode::default(),
            corner: UVec2::ZERO,
            selection: None,
            material: None,
            is_playing: true,
            is_stale: true,
            is_closed: false,
            intent: None,
            frame_times: VecDeque::new(),
            probed: None,

            frames_left: frames,
            in_flight: None,
            unreported: Vec::new(),
            is_starting: true,
        }
    }

    pub fn title(&self) -> String {
        let names: Vec<_> = self.document.inputs.iter().take(4).map(|input| file_name(input)).collect();
        format!("{}{} - Shadewick", if self.document.edits.is_empty() { "" } else { "*" }, names.join(", "))
    }

    pub fn is_counting_frames(&self) -> bool {
        self.frames_left.is_some()
    }

    /// Call it after changing a material, an object or a light.
    pub fn note_edit(&mut self) {
        self.document.note_edit();
        self.is_stale = true;
    }

    /// Does it, or first asks about unsaved edits.
    pub fn intend(&mut self, intent: Intent) {
        if self.document.edits.is_empty() { self.carry_out(intent) } else { self.intent = Some(intent) }
    }

    pub fn carry_out(&mut self, intent: Intent) {
        match intent {
            Intent::Close => self.is_closed = true,
            Intent::Open(inputs) => self.document.open(inputs),
            Intent::Revert => self.document.revert(),
        }
    }

    /// Goes back to the scene's own camera.
    pub fn go_home(&mut self) {
        let Document { live, saved, .. } = &mut self.document;
        (live.scene.camera.position, live.scene.camera.rotation) = (saved.camera.position, saved.camera.rotation);
        live.scene.camera.projection = saved.camera.projection;
        (self.orbit, self.is_stale) = (Orbit::of(&mut live.scene), true);
    }

    /// Takes in reloads. Returns whether there is anything new to show.
    pub fn take_news(&mut self, notify: &mut dyn FnMut(Notice)) -> bool {
        let (time, home) = (self.document.live.scene.time, self.document.saved.time);
        let news = self.document.update();
        for successors in &news.successions {
            let successors = successors.as_ref();
            self.material = self.material.and_then(|id| successors?.materials.get(&id).copied());
            self.selection = self.selection.and_then(|selection| match selection {
                Selection::Object(id) => successors?.objects.get(&id).copied().map(Selection::Object),
                Selection::Light(id) => successors?.lights.get(&id).copied().map(Selection::Light),
            });
        }
        if news.has_new_viewpoint || news.successions.iter().any(Option::is_none) {
            self.go_home();
        }
        if self.document.saved.time == home {
            self.document.live.scene.time = time;
        }
        if news.is_reloaded() {
            self.interface.forget_scene();
            self.is_stale = true;
        }
        if news.has_new_problems {
            self.document.problems().into_iter().for_each(|problem| notify(Notice::Problem(problem)));
        }
        self.unreported.extend(news.reloads);
        news.has_new_problems
    }

    /// Draws the scene if it has changed. Returns whether the window should be drawn again at once.
    pub fn draw(&mut self, notify: &mut dyn FnMut(Notice)) -> Result<bool> {
        self.renderer.set_present_mode(self.present_mode);
        if std::mem::take(&mut self.is_starting) {
            return Ok(true);
        }
        let is_animated = self.is_playing && self.renderer.recent_stats().is_animated;
        let (now, before) = (Instant::now(), self.in_flight.take());
        if !(std::mem::take(&mut self.is_stale) || is_animated || self.is_counting_frames()) {
            // The last frame's counts are worth one more look.
            if before.is_some() {
                let stats = self.renderer.stats()?;
                let milliseconds = stats.cpu_ms + stats.gpu_ms;
                self.note_frame_time(milliseconds);
            }
            return Ok(before.is_some());
        }
        let Document { live, saved, .. } = &mut self.document;
        let step = before.map(|before| (now - before).as_secs_f32());
        if let Some(step) = step.filter(|_| is_animated) {
            live.scene.delta_time = step.clamp(1e-5, LONGEST_STEP);
            live.scene.time += live.scene.delta_time;
        }
        self.orbit.apply(&mut live.scene.camera, &saved.camera);
        match self.renderer.render(&mut live.scene, &self.frame) {
            Err(Error::Input(fault)) => {
                notify(Notice::Problem(&fault));
                self.document.note_drawn(fault);
            }
            Err(error @ Error::OutOfMemory) => self.document.note_drawn(Diagnostic::error(error.to_string())),
            other => other?,
        }
        step.into_iter().for_each(|step| self.note_frame_time(step * 1e3));
        (self.in_flight, self.probed) = (Some(now), None);
        self.frames_left = self.frames_left.map(|left| left.saturating_sub(1));
        self.is_closed |= self.frames_left == Some(0);
        Ok(true)
    }

    fn note_frame_time(&mut self, milliseconds: f32) {
        self.frame_times.drain(..self.frame_times.len().saturating_sub(HISTORY - 1));
        self.frame_times.push_back(milliseconds);
    }

    /// Passes on what the frame that was just shown brought to light.
    pub fn report(&mut self, notify: &mut dyn FnMut(Notice)) {
        for diagnostic in self.renderer.take_diagnostics() {
            match diagnostic.message.starts_with("Vulkan validation") {
                true => notify(Notice::Fault(diagnostic.clone())),
                false => notify(Notice::Problem(&diagnostic)),
            }
            self.document.note_drawn(diagnostic);
        }
        for Cause { files, noticed } in std::mem::take(&mut self.unreported) {
            let what = match files.first() {
                Some(file) if files.len() == 1 => file_name(file),
                _ => "the scene".into(),
            };
            notify(Notice::Reloaded(&what, noticed.elapsed()));
            self.interface.status = format!("Reloaded {what} in {} ms", noticed.elapsed().as_millis());
        }
    }

    pub fn finish(&mut self, notify: &mut dyn FnMut(Notice)) -> Result<Ending> {
        let stats = self.renderer.stats()?.clone();
        self.report(notify);
        Ok(Ending { stats, problems: self.document.problems().into_iter().cloned().collect() })
    }
}
