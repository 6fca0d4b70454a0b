//! Orders a view's draws, and merges neighbours into batches.
//!
//! The order is the same whether batching is on or off. It goes by half (opaque, then transparent), sorting order and
//! queue. Within that, groups whose order cannot show are drawn pass by pass; the others item by item, by distance.

mod draws;
mod order;

use std::sync::Arc;

use glam::{U64Vec2, Vec3};
pub(crate) use order::OwnDraw;
use smallvec::SmallVec;

use super::{Compiled, Keywords, LightIndex, Resource};
use crate::{
    math::Frustum,
    scene::{Id, ReflectionProbe},
    shader::RenderState,
};

/// What a view draws objects for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    Color,
    Depth,
    DepthNormals,
    Shadow(LightIndex),
}

/// What ordering needs to know of a camera.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Viewpoint {
    pub frustum: Frustum,
    pub position: Vec3,
    /// Set for an orthographic camera, which sorts by depth along it.
    pub sort_axis: Option<Vec3>,
    pub culling_mask: u32,
    /// Fog and HDR.
    pub keywords: Keywords,
}

/// Why a batch could not join the one before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum BreakReason {
    /// Nothing came before it in this part of the frame.
    First,
    /// The picture was copied in between.
    GrabPass,
    /// Another shader.
    Shader,
    /// Another pass of the same shader.
    Pass,
    /// Other keywords select another variant.
    Variant,
    /// Other blend, depth, stencil or cull state.
    State,
    /// Mirrored objects wind the other way.
    Mirrored,
    /// Other textures or buffers, which this device or shader cannot vary within a draw.
    Textures,
    /// Another light.
    Light,
    /// Another reflection probe.
    ReflectionProbe,
}

impl std::fmt::Display for BreakReason {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::First => "it is the first of its pass",
            Self::GrabPass => "a GrabPass copied the picture",
            Self::Shader => "it has another shader",
            Self::Pass => "it is another pass of the shader",
            Self::Variant => "other keywords select another variant",
            Self::State => "it has other blend, depth, stencil or cull state",
            Self::Mirrored => "mirrored objects wind the other way",
            Self::Textures => "it binds other textures or buffers",
            Self::Light => "it has another light",
            Self::ReflectionProbe => "it has another reflection probe",
        })
    }
}

/// Everything that must be equal within one draw call.
#[derive(Clone, Debug)]
pub(crate) struct Setup {
    pub compiled: Arc<Compiled>,
    pub resources: Arc<[(String, Resource)]>,
    pub state: RenderState,
    pub is_mirrored: bool,
    /// The specialisation constants of `unity_variables.glsl`.
    pub switches: [bool; 3],
    /// The light; or, where each object has its own, one of their class and their rank.
    pub light: LightIndex,
    pub light_rank: u32,
    pub probe: Option<Id<ReflectionProbe>>,
    /// For a caster: nothing but the shadow bias moves its vertices.
    pub stays_in_bounds: bool,
    /// For people. Equal programs merge whatever they are called.
    pub shader: Arc<str>,
    pub pass: usize,
}

impl Setup {
    fn identity(&self) -> impl Eq + std::hash::Hash + use<> {
        let Self { state, is_mirrored, switches, light, light_rank, probe, stays_in_bounds, .. } = *self;
        (
            self.compiled.id,
            self.resources.clone(),
            state,
            is_mirrored,
            switches,
            light,
            light_rank,
            probe,
            stays_in_bounds,
        )
    }

    fn difference(&self, before: &Self) -> BreakReason {
        let is_other_program = self.compiled.id != before.compiled.id;
        let differences = [
            (is_other_program && self.shader != before.shader, BreakReason::Shader),
            (self.pass != before.pass && self.shader == before.shader, BreakReason::Pass),
            (is_other_program, BreakReason::Variant),
            (self.state != before.state, BreakReason::State),
            (self.is_mirrored != before.is_mirrored, BreakReason::Mirrored),
            (self.resources != before.resources, BreakReason::Textures),
            (self.probe != before.probe, BreakReason::ReflectionProbe),
        ];
        differences.into_iter().find(|(differs, _)| *differs).map_or(BreakReason::Light, |(_, reason)| reason)
    }
}

/// Items of one family, in drawing order. It is never empty.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Segment {
    /// An address in the records; or, if `is_listed`, an index into [`Plan::listed`].
    pub first: u32,
    pub count: u32,
    /// Listed items are known to be visible.
    pub is_listed: bool,
    /// The family's table of records for the batch's program.
    pub table: u32,
    /// Clusters and triangles, if all are visible.
    pub size: U64Vec2,
    /// Each visible object is in exactly one such segment of a camera's plan.
    pub counts_objects: bool,
}

/// One draw call, when batching is on.
#[derive(Clone, Debug)]
pub(crate) struct Batch {
    /// An index into [`Plan::setups`].
    pub setup: usize,
    pub segments: SmallVec<[Segment; 1]>,
    pub reason: BreakReason,
}

#[derive(Clone, Debug)]
pub(crate) enum Step {
    Draw(Batch),
    /// Copies the picture into the texture of this name, or `_GrabTexture`.
    Grab(Option<String>),
}

/// The draws of one view, in order.
#[derive(Clone, Debug, Default)]
pub(crate) struct Plan {
    pub setups: Vec<Setup>,
    pub steps: Vec<Step>,
    /// The addresses of items that were sorted one by one.
    pub listed: Vec<u32>,
}

impl Plan {
    pub fn batches(&self) -> impl Iterator<Item = &Batch> {
        self.steps.iter().filter_map(|step| match step {
            Step::Draw(batch) => Some(batch),
            Step::Grab(_) => None,
        })
    }

    /// The addresses of a segment's items.
    pub fn items(&self, segment: Segment) -> impl Iterator<Item = u32> + '_ {
        (segment.first..segment.first + segment.count)
            .map(move |at| if segment.is_listed { self.listed[at as usize] } else { at })
    }

    /// Adds items to the last batch if it has this setup, and otherwise begins a batch.
    fn draw(&mut self, setup: usize, segment: Segment) {
        let reason = match self.steps.last_mut() {
            Some(Step::Draw(batch)) if batch.setup == setup => {
                let continues = |last: &&mut Segment| {
                    (last.first + last.count, last.is_listed, last.table, last.counts_objects)
                        == (segment.first, segment.is_listed, segment.table, segment.counts_objects)
                };
                match batch.segments.last_mut().filter(continues) {
                    Some(last) => (last.count, last.size) = (last.count + segment.count, last.size + segment.size),
                    None => batch.segments.push(segment),
                }
                return;
            }
            Some(Step::Draw(batch)) => self.setups[setup].difference(&self.setups[batch.setup]),
            Some(Step::Grab(_)) => BreakReason::GrabPass,
            None => BreakReason::First,
        };
        self.steps.push(Step::Draw(Batch { setup, segments: smallvec::smallvec![segment], reason }));
    }
}
