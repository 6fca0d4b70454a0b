//! Draws scenes: to a picture in memory, or to a window.

mod draw;
mod frame;
mod merge;
mod options;
mod passes;
mod picture;
mod pipelines;
#[cfg(feature = "window")]
mod present;
mod stats;
mod store;
mod targets;
mod textures;
mod tuner;
mod uniforms;

use std::{collections::VecDeque, sync::Arc, time::Instant};

pub use options::*;
pub use picture::Picture;
pub use stats::{BatchStats, PassTime, Stats};

use self::{frame::Frame, stats::Tally, tuner::Tuner};
#[cfg(feature = "window")]
pub use crate::gpu::PresentMode;
use crate::{
    Diagnostic, Error, Result,
    batch::{Batcher, Programs},
    gpu::{
        Device, Image, Queue,
        interop::{Host, HostFrame},
    },
    math::ColorSpace,
    scene::{MAX_TEXTURE_SIZE, Scene},
};
pub use crate::{
    batch::BreakReason,
    gpu::{DeviceInfo, devices},
    shader::stock,
};

/// What the GPU holds of the scene that was drawn last.
struct Mirror {
    revision: u64,
    batcher: Batcher,
    store: store::Store,
    textures: textures::Textures,
    environment: passes::Environment,
}

/// What serves every scene.
struct Tools {
    pipelines: pipelines::Pipelines,
    targets: targets::Targets,
    merger: merge::Merger,
    engine_textures: Option<Arc<textures::EngineTextures>>,
}

/// A Vulkan device, and all that it keeps between frames.
///
/// It can draw any number of scenes. Drawing the same one again costs only what changed in it.
pub struct Renderer {
    // Dropped first: it waits for the GPU, after which the rest may go.
    queue: Queue,
    #[cfg(feature = "window")]
    window: Option<present::WindowTarget>,
    tools: Tools,
    mirror: Option<Mirror>,
    tuner: Tuner,
    output: Option<Output>,
    in_flight: VecDeque<Tally>,
    stats: Stats,
    diagnostics: Vec<Diagnostic>,
}

/// The last frame's picture, upside down.
#[derive(Clone)]
struct Output {
    image: Arc<Image>,
    color_space: ColorSpace,
    keeps_alpha: bool,
}

impl Renderer {
    /// A renderer that needs no display.
    pub fn new(options: &RendererOptions) -> Result<Self> {
        Self::on(&Device::headless(options.device.as_deref(), options.validate, options.bindless)?, options)
    }

    /// A renderer on the host's device and queue. Of the options, `device` and `validate` are the host's business.
    pub fn on_host(host: Host, options: &RendererOptions) -> Result<Self> {
        Self::on(&host.adopt(options.bindless)?, options)
    }

    fn on(device: &Arc<Device>, options: &RendererOptions) -> Result<Self> {
        Ok(Self {
            queue: Queue::new(device)?,
            #[cfg(feature = "window")]
            window: None,
            tools: Tools {
                pipelines: pipelines::Pipelines::new(device),
                targets: targets::Targets::default(),
                merger: merge::Merger::new(device, options.tuning.stream_triangles)?,
                engine_textures: None,
            },
            mirror: None,
            tuner: Tuner::new(options.tuning),
            output: None,
            in_flight: VecDeque::new(),
            stats: Stats::default(),
            diagnostics: Vec::new(),
        })
    }

    /// The device that it draws on.
    pub fn device(&self) -> &DeviceInfo {
        &self.queue.device.abilities.info
    }

    /// Starts drawing a frame, and returns without waiting for it. Two frames can be in flight.
    ///
    /// A shader that does not compile draws magenta, and is reported by [`Self::take_diagnostics`].
    pub fn render(&mut self, scene: &mut Scene, options: &FrameOptions) -> Result<()> {
        self.draw(scene, options, None)
    }

    /// Records a frame into the host's command buffer, scaled to fill the host's image. See [`HostFrame::new`].
    pub fn record(&mut self, scene: &mut Scene, options: &FrameOptions, host: HostFrame) -> Result<()> {
        self.draw(scene, options, Some(&host))
    }

    fn draw(&mut self, scene: &mut Scene, options: &FrameOptions, host: Option<&HostFrame>) -> Result<()> {
        if options.size.min_element() == 0 || options.size.max_element() > MAX_TEXTURE_SIZE {
            let [width, height] = options.size.to_array();
            return Err(Diagnostic::error(format!(
                "a picture cannot be {width}x{height}: each side must be 1 to {MAX_TEXTURE_SIZE}"
            ))
            .into());
        }
        self.queue.wait_for_room()?;
        self.finish_frames();
        let started = Instant::now();
        self.output = None;

        // Taken out, so that a frame that fails half-way leaves no half-updated mirror.
        let known = self.mirror.take();
        let revision =
            known.as_ref().filter(|mirror| !mirror.batcher.must_restart(scene)).map_or(0, |mirror| mirror.revision);
        let changes = scene.take_changes(revision);
        let scene = &*scene;
        let mut tally = Tally::new(self.tuner.next());
        let (mut mirror, image) = self.queue.record(host, |commands| {
            let mut mirror = match known {
                Some(mirror) if !changes.is_fresh_start => mirror,
                other => Mirror {
                    revision: 0,
                    batcher: Batcher::new(
                        scene,
                        commands.device.abilities.info.bindless,
                        other.map_or_else(Programs::default, |mirror| mirror.batcher.programs),
                    ),
                    store: store::Store::new(commands.device)?,
                    textures: textures::Textures::new(
                        commands,
                        scene.settings.color_space,
                        &mut self.tools.engine_textures,
                    )?,
                    environment: passes::Environment::default(),
                },
            };
            let image =
                Frame::new(commands, scene, options, &mut mirror, &mut self.tools, &mut tally)?.draw(&changes)?;
            host.map_or(Ok(()), |host| host.receive(commands, &image, scene.settings.color_space))?;
            Ok((mirror, image))
        })?;
        mirror.revision = changes.revision;
        mirror.batcher.sweep();
        self.tools.pipelines.sweep();
        self.tools.targets.sweep();
        tally.stats.cpu_ms = started.elapsed().as_secs_f32() * 1e3;
        self.in_flight.push_back(tally);
        self.mirror = Some(mirror);
        self.output = Some(Output {
            image,
            color_space: scene.settings.color_space,
            keeps_alpha: scene.settings.transparent_background,
        });
        Ok(())
    }

    /// Draws a frame and reads it back, in sRGB.
    pub fn picture(&mut self, scene: &mut Scene, options: &FrameOptions) -> Result<Picture> {
        self.render(scene, options)?;
        self.read_picture()
    }

    /// Draws a frame and reads it back in linear light. Values pass 1 only if the scene's settings have `hdr`.
    pub fn picture_hdr(&mut self, scene: &mut Scene, options: &FrameOptions) -> Result<Picture<[f32; 4]>> {
        self.render(scene, options)?;
        Ok(self.read_output()?.into_linear())
    }

    /// Waits for the last frame and reads it back, in sRGB.
    pub fn read_picture(&mut self) -> Result<Picture> {
        Ok(self.read_output()?.into_srgb())
    }

    fn read_output(&mut self) -> Result<picture::Readback> {
        let output = self.output.clone().ok_or_else(|| Error::from(Diagnostic::error("no frame has been drawn")))?;
        let readback = picture::Readback::new(&mut self.queue, output)?;
        self.finish_frames();
        Ok(readback)
    }

    /// Waits for the last frame, and gives its counts and times.
    pub fn stats(&mut self) -> Result<&Stats> {
        self.queue.wait_idle()?;
        self.finish_frames();
        Ok(&self.stats)
    }

    /// The counts and times of the newest frame that is known to have finished, without waiting.
    pub fn recent_stats(&self) -> &Stats {
        &self.stats
    }

    /// What went wrong since the last call: shaders that failed or warn, loops that ran away, validation messages.
    pub fn take_diagnostics(&mut self) -> Vec<Diagnostic> {
        let mut all = std::mem::take(&mut self.diagnostics);
        all.extend(self.mirror.iter_mut().flat_map(|mirror| mirror.batcher.programs.take_diagnostics()));
        all.extend(
            self.queue
                .device
                .take_messages()
                .into_iter()
                .map(|message| Diagnostic::error(format!("Vulkan validation: {message}"))),
        );
        all
    }

    /// Makes the device misbehave, to test how a program copes.
    #[doc(hidden)]
    pub fn inject(&mut self, fault: Fault) -> Result<()> {
        match fault {
            Fault::OutOfMemoryAfter(count) => self.queue.device.limit_allocations(count),
            Fault::DeviceLost => self.queue.lose_device(),
            Fault::MissingBarrier => {
                let buffer = crate::gpu::Buffer::new(&self.queue.device, 64, crate::gpu::Location::Device)?;
                self.queue.submit(|commands| {
                    commands.fill(buffer.all(), 1);
                    commands.fill(buffer.all(), 2);
                    Ok(())
                })?;
            }
        }
        Ok(())
    }

    /// Reads what the GPU counted in the frames that have finished.
    fn finish_frames(&mut self) {
        for finished in self.queue.take_finished() {
            let Some(mut tally) = self.in_flight.pop_front_if(|tally| tally.serial == finished.serial) else {
                continue;
            };
            let runaway = tally.finish(&finished.timings, &mut self.tools.merger);
            if let Some(compiled) = self.mirror.as_ref().and_then(|mirror| mirror.batcher.programs.get(runaway?)) {
                let report = compiled
                    .blame(Diagnostic::error("a loop ran past its budget and was stopped, so the picture is wrong"));
                if !self.diagnostics.contains(&report) {
                    self.diagnostics.push(report);
                }
            }
            self.tuner.record(tally.trial, tally.stats.gpu_ms);
            let device = &self.queue.device;
            self.stats = Stats {
                gpu_memory_bytes: device.memory_bytes(),
                vulkan_objects: device.object_count() as u64,
                ..tally.stats
            };
        }
    }
}
