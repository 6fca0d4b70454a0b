//! Pipelines, made at first use and kept as long as their program.

use std::sync::{Arc, Weak};

use foldhash::HashMap;
use rayon::prelude::*;

use super::DebugView;
use crate::{
    Diagnostic, Error, Result,
    batch::Compiled,
    gpu::{DescriptorKind, Device, Format, Pipeline, RasterInfo, TargetFormats},
    shader::{Blend, BlendFactor, Compare, Cull, RenderState, Stage, TexturePlace, spirv},
};

/// The engine's own pipelines. All but `ClearTiles` are compute shaders.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Kernel {
    /// One of the steps in `shaders/batch` that share `merge.glsl`: its file and variant.
    Merge(&'static str, &'static str),
    Scatter,
    ClearBytes,
    ClearHalves,
    MarkShadowTiles,
    ClearTiles,
    CollectShadows,
    Convolve,
    Harmonics,
}

impl Kernel {
    fn build(self, device: &Arc<Device>) -> Result<Arc<Pipeline>> {
        use DescriptorKind::*;
        let (file, variant, bindings): (_, _, &[_]) = match self {
            Self::Merge(file, variant) => (file, variant, &[Storage; 12]),
            Self::ClearTiles => {
                let state = RenderState { cull: Cull::Off, z_test: Compare::Always, ..RenderState::default() };
                let raster =
                    RasterInfo::new(state, TargetFormats { color: None, depth: Some(Format::Depth16), samples: 1 });
                return Pipeline::graphics(device, &spirv::graphics("clear_tiles", ""), &[(0, Storage)], &raster)
                    .map(Arc::new);
            }
            Self::Scatter => ("scatter", "", &[Storage; 3]),
            Self::ClearBytes => ("clear", "BYTES", &[StorageImage]),
            Self::ClearHalves => ("clear", "HALVES", &[StorageImage]),
            Self::MarkShadowTiles => ("collect_shadows", "MARK", &[Constants, Image, Sampler, Storage]),
            Self::CollectShadows => {
                ("collect_shadows", "RESOLVE", &[Constants, Image, Sampler, Image, Sampler, StorageImage])
            }
            Self::Convolve => ("convolve", "", &[Image, Sampler, StorageImage]),
            Self::Harmonics => ("harmonics", "", &[Image, Sampler, Storage]),
        };
        Pipeline::compute(device, &spirv::compute(file, variant), bindings).map(Arc::new)
    }
}

type Key = (u32, RasterInfo, DebugView);
/// The error says why this device cannot have the pipeline.
type Built = Result<Arc<Pipeline>, Diagnostic>;

/// A program with everything else that goes into its pipeline.
pub(super) struct PipelineRequest<'a> {
    pub compiled: &'a Arc<Compiled>,
    pub raster: RasterInfo,
    pub view: DebugView,
}

impl PipelineRequest<'_> {
    fn key(&self) -> Key {
        (self.compiled.id, self.raster, self.view)
    }

    fn build(&self, device: &Arc<Device>) -> Result<Pipeline> {
        let program = &self.compiled.program;
        let images = program.textures.iter().filter_map(|slot| match slot.place {
            TexturePlace::Bound(binding) => Some((binding, DescriptorKind::Image)),
            TexturePlace::Bindless(_) => None,
        });
        let samplers = program.samplers.iter().map(|slot| (slot.binding, DescriptorKind::Sampler));
        let buffers = program.buffers.iter().map(|slot| (slot.binding, DescriptorKind::Storage));
        let bindings: Vec<_> = images.chain(samplers).chain(buffers).collect();
        let (file, variant) = match self.view {
            DebugView::Shaded => return Pipeline::graphics(device, &program.stages, &bindings, &self.raster),
            DebugView::Uv => ("show", "UV"),
            DebugView::Normal => ("show", "NORMAL"),
            DebugView::Tangent => ("show", "TANGENT"),
            DebugView::Bitangent => ("show", "BITANGENT"),
            DebugView::Depth => ("inspect", "DEPTH"),
            DebugView::Wireframe => ("inspect", "WIREFRAME"),
            DebugView::Overdraw => ("inspect", "OVERDRAW"),
            DebugView::Batches => ("inspect", "BATCHES"),
        };
        let mut stages = spirv::graphics(file, variant);
        if file == "inspect" {
            stages.splice(..1, program.stages.iter().filter(|(stage, _)| *stage != Stage::Fragment).cloned());
        }
        let mut raster = RasterInfo { wireframe: self.view == DebugView::Wireframe, ..self.raster };
        raster.state = RenderState { cull: raster.state.cull, ..Default::default() };
        if self.view == DebugView::Overdraw {
            raster.state.z_test = Compare::Always;
            raster.state.blend = [Blend { destination: BlendFactor::One, ..Blend::OFF }; 2];
        }
        Pipeline::graphics(device, &stages, &bindings, &raster)
    }
}

pub(super) struct Pipelines {
    device: Arc<Device>,
    kernels: HashMap<Kernel, Arc<Pipeline>>,
    graphics: HashMap<Key, (Weak<Compiled>, Built)>,
}

impl Pipelines {
    pub fn new(device: &Arc<Device>) -> Self {
        Self { device: device.clone(), kernels: HashMap::default(), graphics: HashMap::default() }
    }

    pub fn kernel(&mut self, kernel: Kernel) -> Result<Arc<Pipeline>> {
        self.kernels([kernel]).map(|[pipeline]| pipeline)
    }

    /// Makes the missing ones on all cores.
    pub fn kernels<const N: usize>(&mut self, kernels: [Kernel; N]) -> Result<[Arc<Pipeline>; N]> {
        let missing: Vec<_> = kernels.into_iter().filter(|kernel| !self.kernels.contains_key(kernel)).collect();
        if !missing.is_empty() {
            let built = missing.into_par_iter().map(|kernel| Ok((kernel, kernel.build(&self.device)?)));
            self.kernels.extend(built.collect::<Result<Vec<_>>>()?);
        }
        Ok(kernels.map(|kernel| self.kernels[&kernel].clone()))
    }

    /// Makes the missing ones on all cores.
    pub fn graphics(&mut self, requests: &[PipelineRequest]) -> Result<Vec<Built>> {
        let missing: HashMap<_, _> = requests
            .iter()
            .map(|request| (request.key(), request))
            .filter(|(key, _)| !self.graphics.contains_key(key))
            .collect();
        if !missing.is_empty() {
            let built = Vec::from_iter(missing).into_par_iter().map(|(key, request)| {
                let pipeline = match request.build(&self.device) {
                    Ok(pipeline) => Ok(Arc::new(pipeline)),
                    Err(Error::Input(diagnostic)) => Err(request.compiled.blame(diagnostic)),
                    Err(other) => return Err(other),
                };
                Ok((key, (Arc::downgrade(request.compiled), pipeline)))
            });
            self.graphics.extend(built.collect::<Result<Vec<_>>>()?);
        }
        Ok(requests.iter().map(|request| self.graphics[&request.key()].1.clone()).collect())
    }

    /// Lets go of the pipelines whose program is gone.
    pub fn sweep(&mut self) {
        self.graphics.retain(|_, (compiled, _)| compiled.strong_count() > 0);
    }
}
