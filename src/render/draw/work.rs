//! Chooses which batches the compute steps merge, and what they may cull. Nothing that is culled could have shown.

use std::ops::Range;

use glam::vec4;

use super::Job;
use crate::{
    batch::{Batch, Setup, Step},
    gpu::Format,
    render::{
        DebugView,
        frame::Frame,
        merge::{CASTS, KEEP_CCW, KEEP_CW, LISTED, MergeSegment, MergeView, OCCLUDABLE, OCCLUDES, TEST_SAMPLES, Work},
    },
    shader::{Blend, Compare, Cull},
};

/// One object alone is drawn directly, unless it has enough triangles to be worth culling.
const TRIANGLES_WORTH_CULLING: u64 = 1 << 16;
/// Their depths fill the largest storage buffer that every device has.
const MOST_OCCLUDED_PIXELS: u64 = 1 << 25;

/// A setup's part in occlusion culling. `None` if what it draws may show what lay behind, which ends the culling.
fn occlusion(setup: &Setup, has_color: bool) -> Option<u32> {
    let (state, effects) = (&setup.state, setup.compiled.effects);
    let replaces = !has_color || state.blend == [Blend::OFF; 2] && state.color_mask == 15;
    let is_plain = state.stencil.is_none()
        && matches!(state.z_test, Compare::Less | Compare::LEqual)
        && (replaces || !state.z_write);
    let has_own_depth = effects.writes_depth || !state.z_clip || state.offset.map(f32::from_bits) != [0.0; 2];
    let is_solid = state.z_write && !effects.may_discard && !state.alpha_to_mask;
    is_plain.then_some(if has_own_depth {
        0
    } else if is_solid {
        OCCLUDABLE | OCCLUDES
    } else {
        OCCLUDABLE
    })
}

impl Frame<'_, '_> {
    /// Which triangles of a setup's objects the compute steps may drop.
    fn triangle_tests(&self, job: &Job, setup: &Setup) -> u32 {
        if !self.tally.trial.culls_triangles()
            || !setup.compiled.program.traits.standard_position
            || self.view_of(job) == DebugView::Wireframe
        {
            return 0;
        }
        let (front, back) = if setup.is_mirrored == job.is_upright { (KEEP_CCW, KEEP_CW) } else { (KEEP_CW, KEEP_CCW) };
        let windings = match setup.state.cull {
            Cull::Off => front | back,
            Cull::Front => back,
            Cull::Back => front,
        };
        if job.formats.samples == 1 { windings | TEST_SAMPLES } else { windings }
    }

    /// Adds a job's batches to the round's work, where merging them pays.
    pub(super) fn add_work(&self, job: &Job, work: &mut Work) -> Vec<Option<Range<usize>>> {
        let (view, first_listed) = (work.views.len() as u32, work.listed.len() as u32);
        let half = job.viewport.size.as_vec2() * 0.5;
        let subpixel = 0.5f32.powi(self.commands.device.abilities.limits.sub_pixel_precision_bits as i32);
        let scale = (half * glam::vec2(job.uniforms.p.x_axis.x, job.uniforms.p.y_axis.y)).abs().max_element();
        work.views.push(MergeView {
            frustum: job.frustum,
            world_to_clip: job.uniforms.vp,
            half_size: vec4(half.x, half.y, subpixel, scale),
            shadow_margin: job.cascade.map_or(0.0, |cascade| cascade.margin),
            first_tile_row: job.cascade.map_or(0, |cascade| 32 * cascade.index),
            padding: [0; 2],
        });
        work.shadow_tiles = job.cascade.map(|cascade| cascade.tiles);
        let pixels = job.viewport.size.as_u64vec2().element_product();
        // It holds for the run of plain opaque batches that a round's first view starts with.
        let mut can_occlude = self.tally.trial.culls_hidden_triangles()
            && view == 0
            && job.formats.depth == Some(Format::Depth)
            && job.formats.samples == 1
            && pixels <= MOST_OCCLUDED_PIXELS
            && self.view_of(job) == DebugView::Shaded
            && self.options.last_batch.is_none()
            && !job.plan.steps.iter().any(|step| matches!(step, Step::Grab(_)));
        let merge = |batch: &Batch| {
            let setup = &job.plan.setups[batch.setup];
            let mut tests = self.triangle_tests(job, setup);
            let occlusion = occlusion(setup, job.formats.color.is_some()).filter(|_| can_occlude);
            can_occlude = occlusion.is_some();
            let is_alone = matches!(batch.segments[..], [only] if only.count == 1 && (tests == 0 || only.size.y < TRIANGLES_WORTH_CULLING));
            if !self.options.batching || is_alone || setup.compiled.program.traits.reads_primitive_id {
                return None;
            }
            if let Some(occlusion) = occlusion.filter(|&occlusion| tests != 0 && occlusion != 0) {
                tests |= occlusion;
                work.occluded_pixels = pixels;
            }
            if job.cascade.is_some() && setup.stays_in_bounds {
                tests |= CASTS;
            }
            let range = work.segments.len()..work.segments.len() + batch.segments.len();
            for segment in &batch.segments {
                let (first_item, flags) = if segment.is_listed {
                    (first_listed + segment.first, tests | LISTED)
                } else {
                    (segment.first, tests)
                };
                let first_work = work.item_count as u32;
                work.segments.push(MergeSegment {
                    first_work,
                    first_item,
                    table: segment.table,
                    view,
                    flags,
                    draw_end: range.end as u32,
                });
                work.item_count += u64::from(segment.count);
                work.size += segment.size;
            }
            Some(range)
        };
        let merged: Vec<_> = job.plan.batches().map(merge).collect();
        if merged.iter().any(Option::is_some) {
            work.listed.extend(&job.plan.listed);
        }
        merged
    }
}
