//! Records the draws of plans. Several views are prepared as one round, so that they share the compute steps.

mod bindings;
mod work;

use std::{ops::Range, sync::Arc};

pub(super) use bindings::Inputs;
use glam::UVec2;

use super::{
    BatchStats, DebugView,
    frame::Frame,
    merge::{self, Merged, Work},
    pipelines::PipelineRequest,
    stats::{MergedBatch, RoundReport, Tally},
    targets::Canvas,
    uniforms::{DrawUniforms, ViewUniforms},
};
use crate::{
    Result,
    batch::{Batch, Part, Plan, Step},
    gpu::{Binding, BufferSlice, Commands, DescriptorSet, Pipeline, RasterInfo, TargetFormats, Viewport},
    math::Frustum,
};

/// Room for either block, at an alignment that suits every device.
const UNIFORM_STRIDE: usize = 1024;

/// One plan, seen by one view.
#[derive(Clone, Copy)]
pub(super) struct Job<'a> {
    pub stage: &'static str,
    pub plan: &'a Plan,
    pub uniforms: ViewUniforms,
    pub frustum: Frustum,
    pub viewport: Viewport,
    pub formats: TargetFormats,
    pub role: Role,
    /// Its P is not flipped, so it winds the other way.
    pub is_upright: bool,
    pub cascade: Option<Cascade>,
}

/// What lets a cascade leave out the casters whose shadow nobody sees.
#[derive(Clone, Copy)]
pub(super) struct Cascade {
    /// The tiles that pixels sample, for all of the light's cascades.
    pub tiles: BufferSlice,
    pub index: u32,
    /// How far in clip space bias and filtering can carry a shadow.
    pub margin: f32,
}

/// How a job counts in the statistics and the learning views.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    MainCamera,
    Scene,
    /// The skybox and image effects.
    Own,
}

impl<'a> Job<'a> {
    pub fn new(stage: &'static str, plan: &'a Plan, uniforms: ViewUniforms, canvas: &Canvas, role: Role) -> Self {
        let size = canvas.color.as_ref().or(canvas.depth.as_ref()).map_or(UVec2::ONE, |image| image.size());
        let (frustum, viewport) = (Frustum::new(uniforms.vp), Viewport::covering(size));
        Self {
            stage,
            plan,
            uniforms,
            frustum,
            viewport,
            formats: canvas.formats(),
            role,
            is_upright: false,
            cascade: None,
        }
    }
}

struct PreparedJob<'a> {
    job: Job<'a>,
    /// For each setup: its pipeline if the device can have it, and the offset of its uniforms.
    setups: Vec<(Option<Arc<Pipeline>>, u32)>,
    /// For each batch: its segments in the round, if it is merged.
    merged: Vec<Option<Range<usize>>>,
}

/// Jobs whose uploads, pipelines and merged draws are ready. It holds until the next round is prepared.
pub(super) struct Round<'a> {
    jobs: Vec<PreparedJob<'a>>,
    scene_bindings: [Binding<'static>; 8],
    scene_set: DescriptorSet,
    work: Work,
    merged: Merged,
    /// An index into the tally's rounds.
    report: usize,
}

impl Frame<'_, '_> {
    fn view_of(&self, job: &Job) -> DebugView {
        if job.role == Role::MainCamera { self.options.view } else { DebugView::Shaded }
    }

    /// Call it outside a render pass.
    pub fn prepare<'a>(&mut self, jobs: &[Job<'a>]) -> Result<Round<'a>> {
        self.mirror.store.flush(self.commands, &mut self.tools.pipelines, &mut self.mirror.batcher)?;
        let setups = || jobs.iter().flat_map(|job| job.plan.setups.iter().map(move |setup| (job, setup)));
        let requests = setups().map(|(job, setup)| {
            let swaps_winding = setup.is_mirrored != job.is_upright;
            let raster = RasterInfo {
                state: setup.state,
                target: job.formats,
                swaps_winding,
                wireframe: false,
                switches: setup.switches,
            };
            PipelineRequest { compiled: &setup.compiled, raster, view: self.view_of(job) }
        });
        let requests: Vec<_> = requests.collect();
        let mut pipelines = self.tools.pipelines.graphics(&requests)?.into_iter();
        setups().try_for_each(|(_, setup)| self.upload_buffers(setup))?;

        let mut work = Work::default();
        let mut draw_uniforms = Vec::new();
        let mut prepared = Vec::with_capacity(jobs.len());
        for job in jobs {
            let setups = job.plan.setups.iter().zip(&mut pipelines).map(|(setup, pipeline)| {
                self.tally.stats.is_animated |= setup.compiled.program.traits.reads_time;
                let key = (setup.light, setup.probe);
                let index = draw_uniforms.iter().position(|known| *known == key).unwrap_or_else(|| {
                    draw_uniforms.push(key);
                    draw_uniforms.len() - 1
                });
                let pipeline = pipeline.map_err(|diagnostic| self.mirror.batcher.programs.report(diagnostic)).ok();
                (pipeline, ((jobs.len() + index) * UNIFORM_STRIDE) as u32)
            });
            prepared.push(PreparedJob { job: *job, setups: setups.collect(), merged: self.add_work(job, &mut work) });
        }

        let (uniforms, bytes) = self.commands.stage::<u8>((jobs.len() + draw_uniforms.len()) * UNIFORM_STRIDE)?;
        let mut blocks = bytes.chunks_mut(UNIFORM_STRIDE);
        let mut write =
            |block: &[u8]| blocks.next().into_iter().for_each(|room| room[..block.len()].copy_from_slice(block));
        jobs.iter().for_each(|job| write(bytemuck::bytes_of(&job.uniforms)));
        for (light, probe) in draw_uniforms {
            let probe = probe.and_then(|probe| self.scene.reflection_probes.get(probe).ok());
            write(bytemuck::bytes_of(&DrawUniforms::new(self.scene, self.lights[usize::from(light)], probe)));
        }

        let merged = self.tools.merger.reserve(&work)?;
        let store = &self.mirror.store;
        let scene_bindings = [
            store.transforms.texels()?,
            store.vertices.texels()?,
            store.records.texels()?,
            Binding::Texels(merged.clusters),
            Binding::Uniform(uniforms.slice(0, size_of::<ViewUniforms>() as u64)),
            Binding::Uniform(uniforms.slice(0, size_of::<DrawUniforms>() as u64)),
            store.lights.texels()?,
            Binding::Storage(self.fault.slice(0, 4)),
        ];
        let scene_set = self.commands.scene_set(scene_bindings)?;
        let report = self.tally.rounds.len();
        if !work.segments.is_empty() {
            merge::run(self.commands, &mut self.tools.pipelines, &work, &merged, scene_set, store.indices.all())?;
            let (room, page, offset) =
                self.tally.reserve(self.commands.device, &mut self.tools.merger, merged.state().size)?;
            self.commands.copy_buffer(merged.state(), room);
            self.tally.rounds.push(RoundReport { page, offset, batches: Vec::new(), counted: Vec::new() });
            self.commands.timestamp("culling");
        }
        Ok(Round { jobs: prepared, scene_bindings, scene_set, work, merged, report })
    }

    /// Records one job of a round. GrabPasses add to `inputs`.
    pub fn draw_job(&mut self, round: &Round, index: usize, canvas: &mut Canvas, inputs: &mut Inputs) -> Result<()> {
        let PreparedJob { job, setups, merged } = &round.jobs[index];
        let mut merged = merged.iter();
        let mut own_sets = vec![None; setups.len()];
        for step in &job.plan.steps {
            let batch = match step {
                Step::Draw(batch) => batch,
                Step::Grab(name) => {
                    self.grab(name.as_deref(), canvas, inputs)?;
                    own_sets.fill(None);
                    continue;
                }
            };
            let (setup, segments) = (&job.plan.setups[batch.setup], merged.next().and_then(Option::as_ref));
            let number = self.batch_count;
            self.batch_count += u32::from(job.role != Role::Own);
            if job.role != Role::Own {
                let (stage, shader, pass, reason) = (job.stage, setup.shader.clone(), setup.pass, batch.reason);
                self.tally.stats.batches.push(BatchStats {
                    index: number,
                    stage,
                    shader,
                    pass,
                    objects: 0,
                    triangles: 0,
                    vertices: 0,
                    reason,
                });
            }
            if let Some(segments) = segments {
                let report = &mut self.tally.rounds[round.report];
                report
                    .batches
                    .push(MergedBatch { batch: self.tally.stats.batches.len() - 1, segments: segments.clone() });
                let counted = segments
                    .clone()
                    .zip(&batch.segments)
                    .filter(|(_, segment)| segment.counts_objects && job.role == Role::MainCamera);
                report.counted.extend(counted.map(|(index, _)| index));
            }
            let (Some(pipeline), uniforms) = &setups[batch.setup] else { continue };
            // Batches past the frame debugger's last are still counted.
            let is_shown = self.options.last_batch.is_none_or(|last| number <= last);
            let offsets = [(index * UNIFORM_STRIDE) as u32, *uniforms];
            if is_shown {
                self.open(canvas)?;
                let own = own_sets[batch.setup].map_or_else(|| self.own_set(pipeline, setup, inputs, job.role), Ok)?;
                own_sets[batch.setup] = Some(own);
                self.commands.bind_pipeline(pipeline);
                self.commands.bind_scene(pipeline, round.scene_set, offsets);
                self.commands.bind_own(pipeline, own);
                self.commands.set_viewport(job.viewport);
            }
            let constants = |table: u32| [table, setup.light_rank, setup.compiled.id, number];
            let fault = self.fault;
            let before_draw = |commands: &mut Commands, tally: &mut Tally| {
                if setup.compiled.effects.may_report {
                    let [shared @ .., _] = round.scene_bindings;
                    let word = Binding::Storage(fault.slice(tally.take_fault_word(), 4));
                    let set = commands.scene_set(std::array::from_fn(|index| *shared.get(index).unwrap_or(&word)))?;
                    commands.bind_scene(pipeline, set, offsets);
                }
                Ok(())
            };
            match segments {
                Some(segments) if is_shown => {
                    self.draw_merged(round, batch, segments.clone(), pipeline, constants, before_draw)?
                }
                Some(_) => {}
                None => self.draw_each(job, batch, is_shown.then_some(pipeline), constants, before_draw)?,
            }
        }
        if !job.plan.steps.is_empty() {
            self.commands.timestamp(job.stage);
        }
        Ok(())
    }

    /// Prepares and records one job that has a canvas to itself.
    pub fn draw_alone(&mut self, job: Job, canvas: &mut Canvas, inputs: &mut Inputs) -> Result<()> {
        let round = self.prepare(&[job])?;
        self.draw_job(&round, 0, canvas, inputs)?;
        self.close(canvas)
    }

    fn draw_merged(
        &mut self,
        round: &Round,
        batch: &Batch,
        segments: Range<usize>,
        pipeline: &Pipeline,
        constants: impl Fn(u32) -> [u32; 4],
        before_draw: impl Fn(&mut Commands, &mut Tally) -> Result<()>,
    ) -> Result<()> {
        self.commands.push(pipeline, &constants(0));
        self.commands.bind_indices(round.merged.stream());
        let (draw, one) = round.merged.draw(segments.start);
        before_draw(self.commands, self.tally)?;
        self.commands.draw_indirect(draw, 1, one);
        if round.merged.can_overflow {
            self.commands.bind_indices(self.mirror.store.indices.all());
            for (index, segment) in segments.zip(&batch.segments) {
                let (draws, count) = round.merged.overflow(index, round.work.segments[index].first_work);
                self.commands.push(pipeline, &constants(segment.table));
                before_draw(self.commands, self.tally)?;
                self.commands.draw_indirect(draws, segment.count, count);
            }
        }
        Ok(())
    }

    /// The reference: culls on the CPU, and draws each item with a call of its own. Without a pipeline it only counts.
    fn draw_each(
        &mut self,
        job: &Job,
        batch: &Batch,
        pipeline: Option<&Arc<Pipeline>>,
        constants: impl Fn(u32) -> [u32; 4],
        before_draw: impl Fn(&mut Commands, &mut Tally) -> Result<()>,
    ) -> Result<()> {
        let (records, worlds) = (self.mirror.batcher.records.quads(), self.scene.objects.worlds());
        self.commands.bind_indices(self.mirror.store.indices.all());
        for &segment in &batch.segments {
            pipeline.inspect(|pipeline| self.commands.push(pipeline, &constants(segment.table)));
            for address in job.plan.items(segment) {
                let item = records[address as usize];
                let part = Part::read(records, item.y);
                if !segment.is_listed
                    && !job.frustum.touches(&part.bounds.transformed(&worlds[item.x as usize - 1].affine()))
                {
                    continue;
                }
                if pipeline.is_some() {
                    before_draw(self.commands, self.tally)?;
                    self.commands.draw_indexed(part.first_index, part.index_count, address);
                }
                let stats = &mut self.tally.stats;
                if let Some(batch) = stats.batches.last_mut().filter(|_| job.role != Role::Own) {
                    batch.objects += 1;
                    batch.triangles += u64::from(part.index_count / 3);
                    batch.vertices += u64::from(part.vertex_count);
                    stats.draw_calls += u64::from(part.index_count > 0);
                    stats.visible_objects += u64::from(segment.counts_objects && job.role == Role::MainCamera);
                }
            }
        }
        Ok(())
    }

    fn grab(&mut self, name: Option<&str>, canvas: &mut Canvas, inputs: &mut Inputs) -> Result<()> {
        if name.is_some_and(|name| inputs.pictures.contains_key(name)) {
            return Ok(());
        }
        let name = name.unwrap_or("_GrabTexture");
        self.close(canvas)?;
        inputs.pictures.remove(name);
        if let Some(picture) = canvas.color.clone() {
            inputs.pictures.insert(name.into(), self.snapshot(&picture)?);
        }
        Ok(())
    }
}
