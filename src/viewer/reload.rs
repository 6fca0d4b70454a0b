//! The thread that reads files again when they change, and compiles what the next frame will ask for.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
    sync::{
        Arc,
        mpsc::{Receiver, RecvTimeoutError, Sender, channel},
    },
    time::{Duration, Instant},
};

use foldhash::HashMap;
use rayon::prelude::*;

use super::watch::{Watch, could_be_missed, is_include, real};
use crate::{
    Diagnostic,
    compile::{self, ShaderLoader, Variants, default_request},
    diagnostic::Severity,
    import::{self, LoadOptions, Loaded},
    math::ColorSpace,
    shader::{PassAction, ProgramRequest, PropertyKind, Shader},
};

/// One save is several events.
const QUIET: Duration = Duration::from_millis(3);
/// A file that was caught half-written is whole again within this time, and its errors are never shown.
const GRACE: Duration = Duration::from_millis(60);

pub(super) enum Request {
    Changed(Vec<PathBuf>),
    /// Loads these from scratch.
    Open(Vec<PathBuf>, Box<LoadOptions>),
    /// Also watches a file that the user picked.
    Watch(PathBuf),
    Stop,
}

pub(super) enum Update {
    /// Everything, read again from these inputs.
    Scene(Box<Loaded>, Vec<PathBuf>, Cause),
    /// Each old shader with its replacement, which has the same properties.
    Shaders(Vec<(Arc<Shader>, Arc<Shader>)>, Cause),
    /// The files have new errors, so the scene stays as it is.
    Failed(Vec<Diagnostic>),
    /// All that `check` says of the scene's shaders.
    Checked(Vec<Diagnostic>),
}

/// The save that led to an [`Update`].
pub(super) struct Cause {
    pub files: BTreeSet<PathBuf>,
    pub noticed: Instant,
}

/// A shader that is on show.
struct Shown {
    shader: Arc<Shader>,
    /// It and its includes, with what `check` says of them; `None` until it has been checked.
    checked: Option<(Vec<PathBuf>, Vec<Diagnostic>)>,
}

impl Shown {
    fn depends_on(&self, file: &Path) -> bool {
        let is_own = |own: &PathBuf| real(own).starts_with(file);
        match &self.checked {
            // Only some other variant may include it, or it may be the include that was missing.
            _ if self.shader.path.is_some() && is_include(file) => true,
            Some((files, _)) => files.iter().any(is_own),
            None => self.shader.path.as_ref().is_some_and(|own| is_own(own) || file.extension() == own.extension()),
        }
    }
}

/// A file shader's path, or a built-in one's name.
fn identity(shader: &Shader) -> PathBuf {
    shader.path.as_deref().map_or_else(|| shader.name.as_str().into(), real)
}

fn errors(diagnostics: &[Diagnostic]) -> impl Iterator<Item = &Diagnostic> {
    diagnostics.iter().filter(|diagnostic| diagnostic.severity != Severity::Warning)
}

struct Reloader {
    inputs: Vec<PathBuf>,
    options: LoadOptions,
    watch: Watch,
    color_space: ColorSpace,
    shaders: HashMap<PathBuf, Shown>,
    /// The errors that the scene on show has. They do not hold up a reload.
    tolerated: Vec<Diagnostic>,
    /// What has changed since the scene on show was read.
    changed: BTreeSet<PathBuf>,
    /// Whether the inputs or options have, too.
    is_reopened: bool,
}

/// Starts the thread, which ends at [`Request::Stop`].
pub(super) fn start(
    inputs: Vec<PathBuf>,
    options: LoadOptions,
    loaded: &Loaded,
    send: impl Fn(Update) + Send + 'static,
) -> Sender<Request> {
    let (sender, requests) = channel();
    let changes = sender.clone();
    let mut reloader = Reloader {
        inputs,
        options,
        watch: Watch::new(move |paths| drop(changes.send(Request::Changed(paths)))),
        color_space: ColorSpace::Gamma,
        shaders: HashMap::default(),
        tolerated: Vec::new(),
        changed: BTreeSet::new(),
        is_reopened: false,
    };
    loaded.files_read.iter().for_each(|file| reloader.watch.add(file));
    reloader.show(loaded);
    // The compiler recurses as deep here as on the main thread.
    let thread = std::thread::Builder::new().name("reload".into()).stack_size(8 << 20);
    thread.spawn(move || reloader.run(&requests, send)).expect("the system can start a thread");
    sender
}

impl Reloader {
    fn run(mut self, requests: &Receiver<Request>, send: impl Fn(Update)) {
        let (mut noticed, mut failure, mut is_checked) = (None, None, false);
        loop {
            let wait = match (noticed, &failure) {
                (Some(_), _) => QUIET,
                (None, Some(_)) => GRACE,
                (None, None) if is_checked => Duration::MAX,
                (None, None) => GRACE,
            };
            match requests.recv_timeout(wait) {
                Ok(Request::Stop) | Err(RecvTimeoutError::Disconnected) => return,
                Ok(request) => noticed = noticed.or(self.accept(request).then(Instant::now)),
                Err(RecvTimeoutError::Timeout) => match (noticed.take(), failure.take()) {
                    (Some(noticed), _) => match self.reload(Cause { files: self.changed.clone(), noticed }) {
                        Ok(update) => {
                            (self.changed, self.is_reopened, is_checked) = (BTreeSet::new(), false, false);
                            send(update);
                        }
                        Err(faults) => failure = Some(faults),
                    },
                    (None, Some(faults)) => send(Update::Failed(faults)),
                    (None, None) => {
                        is_checked = !self.check_some();
                        let notes = self.shaders.values().flat_map(|shown| &shown.checked).flat_map(|(_, notes)| notes);
                        send(Update::Checked(notes.chain(&self.watch.fault).cloned().collect()));
                    }
                },
            }
        }
    }

    /// Returns whether it calls for a reload.
    fn accept(&mut self, request: Request) -> bool {
        match request {
            Request::Changed(mut paths) => {
                let has_errors = !self.tolerated.is_empty() || !self.changed.is_empty();
                paths.retain(|path| self.watch.notice(path) || is_include(path) || has_errors && could_be_missed(path));
                self.changed.extend(paths.iter().cloned());
                !paths.is_empty()
            }
            Request::Open(inputs, options) => {
                self.changed.extend(self.shaders.values().filter_map(|shown| shown.shader.path.as_deref().map(real)));
                (self.inputs, self.options, self.is_reopened) = (inputs, *options, true);
                true
            }
            Request::Watch(file) => {
                self.watch.add(&file);
                false
            }
            Request::Stop => false,
        }
    }

    fn reload(&mut self, cause: Cause) -> Result<Update, Vec<Diagnostic>> {
        // An include may be what a shader that failed to load was missing.
        let is_code = |file: &PathBuf| is_include(file) && self.tolerated.is_empty() || self.shaders.contains_key(file);
        if !self.is_reopened
            && self.changed.iter().all(is_code)
            && let Some(swaps) = self.reload_shaders()?
        {
            return Ok(Update::Shaders(swaps, cause));
        }
        Ok(Update::Scene(Box::new(self.reload_scene()?), self.inputs.clone(), cause))
    }

    fn is_stale(&self, shown: &Shown) -> bool {
        self.changed.iter().any(|file| shown.depends_on(file))
    }

    /// `None` if materials must be read again, because a shader's properties or tags are no longer the same.
    #[expect(clippy::type_complexity, reason = "it is the payload of `Update::Shaders`")]
    fn reload_shaders(&mut self) -> Result<Option<Vec<(Arc<Shader>, Arc<Shader>)>>, Vec<Diagnostic>> {
        let loader = ShaderLoader::new(self.options.include_dirs.clone());
        let stale: Vec<_> = self.shaders.values().filter(|shown| self.is_stale(shown)).map(|s| &s.shader).collect();
        let load = |old: &Arc<Shader>| Some(loader.load(old.path.as_ref()?).map(|new| (old.clone(), new)));
        let swaps: Vec<_> = stale.into_par_iter().filter_map(load).collect::<Result<_, _>>()?;
        if swaps.iter().any(|(old, new)| old.properties != new.properties || old.tags != new.tags) {
            return Ok(None);
        }
        let compiled = compile_ahead(&swaps, self.color_space);
        loader.files_read().iter().for_each(|file| self.watch.add(file));
        compiled?;
        self.shaders.extend(swaps.iter().map(|(_, new)| (identity(new), Shown { shader: new.clone(), checked: None })));
        Ok(Some(swaps))
    }

    fn reload_scene(&mut self) -> Result<Loaded, Vec<Diagnostic>> {
        let mut loaded = import::load(&self.inputs, &self.options);
        loaded.files_read.iter().for_each(|file| self.watch.add(file));
        let is_new = |fault: &Diagnostic| {
            !self.tolerated.iter().any(|known| (&known.message, &known.file) == (&fault.message, &fault.file))
        };
        if !loaded.is_drawable || errors(&loaded.diagnostics).any(is_new) {
            return Err(loaded.diagnostics);
        }
        let mut swaps = HashMap::default();
        let materials: Vec<_> = loaded.scene.materials.iter().map(|(id, _)| id).collect();
        for id in materials {
            let Some(shader) = loaded.scene.materials.get_mut(id).ok().and_then(|m| m.shader.as_mut()) else {
                continue;
            };
            match self.shaders.get(&identity(shader)) {
                Some(shown) if self.is_stale(shown) => {
                    swaps.insert(identity(shader), (shown.shader.clone(), shader.clone()));
                }
                // The old one has its variants compiled.
                Some(shown) => shader.clone_from(&shown.shader),
                None => {}
            }
        }
        let swaps: Vec<_> = swaps.into_values().collect();
        // What the user opens is shown even if a shader in it was broken already.
        compile_ahead(&swaps, loaded.scene.settings.color_space).or_else(|faults| {
            let was_broken = self
                .shaders
                .values()
                .flat_map(|shown| &shown.checked)
                .any(|(_, notes)| faults.iter().all(|fault| notes.contains(fault)));
            if self.is_reopened && was_broken { Ok(()) } else { Err(faults) }
        })?;
        self.show(&loaded);
        Ok(loaded)
    }

    fn show(&mut self, loaded: &Loaded) {
        let mut before = std::mem::take(&mut self.shaders);
        for shader in loaded.scene.materials.iter().filter_map(|(_, material)| material.shader.as_ref()) {
            let known = before.remove(&identity(shader)).filter(|shown| Arc::ptr_eq(&shown.shader, shader));
            let shown = known.unwrap_or_else(|| Shown { shader: shader.clone(), checked: None });
            self.shaders.entry(identity(shader)).or_insert(shown);
        }
        self.tolerated = errors(&loaded.diagnostics).cloned().collect();
        self.color_space = loaded.scene.settings.color_space;
    }

    /// Checks a few shaders, so that a save need not wait for the rest. Returns whether any remain.
    fn check_some(&mut self) -> bool {
        let is_due = |shown: &Shown| shown.checked.is_none() && shown.shader.path.is_some();
        let due = self.shaders.values_mut().filter(|shown| is_due(shown)).take(rayon::current_num_threads());
        let mut due: Vec<_> = due.collect();
        due.par_iter_mut().for_each(|shown| {
            // A copy of its own, so that the shader on show remembers only the variants that frames ask for.
            let loader = ShaderLoader::new(self.options.include_dirs.clone());
            let copies = shown.shader.path.iter().flat_map(|path| loader.load(path));
            let notes: Vec<_> =
                copies.flat_map(|copy| compile::check(&copy, Variants::Default, self.color_space)).collect();
            shown.checked = Some((loader.files_read(), [notes, loader.take_warnings()].concat()));
        });
        due.iter().flat_map(|shown| &shown.checked).flat_map(|(files, _)| files).for_each(|file| self.watch.add(file));
        self.shaders.values().any(is_due)
    }
}

/// Compiles of each new shader the variants that frames asked of the old one.
fn compile_ahead(swaps: &[(Arc<Shader>, Arc<Shader>)], color_space: ColorSpace) -> Result<(), Vec<Diagnostic>> {
    let mut jobs = Vec::new();
    for (old, new) in swaps {
        let textures = new.properties.iter().filter(|property| matches!(property.kind, PropertyKind::Texture(..)));
        let textures: Vec<_> = textures.map(|property| property.name.clone()).collect();
        for (index, pass) in new.passes.iter().enumerate() {
            let PassAction::Draw(draw) = &pass.action else { continue };
            let usual = |keywords: &[String]| default_request(new, pass.light_mode, draw, keywords, color_space);
            let before = old.passes.get(index).filter(|before| before.light_mode == pass.light_mode);
            let Some(PassAction::Draw(before)) = before.map(|before| &before.action) else {
                jobs.extend(new.forward_passes().any(|drawn| drawn == index).then(|| (draw, usual(&[]))));
                continue;
            };
            for asked in before.source.requested() {
                let is_same = before.keyword_sets == draw.keyword_sets;
                let keywords = if is_same { asked.keywords } else { usual(&asked.keywords).keywords };
                let bindless_textures = if asked.bindless_textures.is_empty() { Vec::new() } else { textures.clone() };
                jobs.push((draw, ProgramRequest { keywords, color_space, bindless_textures, ..asked }));
            }
        }
    }
    let faults: Vec<_> =
        jobs.par_iter().filter_map(|(draw, request)| draw.source.program(request).err()).flatten().collect();
    if faults.is_empty() { Ok(()) } else { Err(faults) }
}
