//! Which passes a group is drawn with, under which lights and keywords.

use smallvec::SmallVec;

use super::{Purpose, Setup, Viewpoint};
use crate::{
    batch::{
        Batcher, Keywords, LightIndex,
        families::{Family, PassRef},
        groups::GroupKey,
    },
    math::Bounds,
    scene::{LightKind, ShadowCasting},
    shader::{Blend, BlendFactor, BlendOp, Compare, Cull, LightMode, PassAction, RenderState, queue},
};

/// One pass over one group.
#[derive(Clone, Copy, Debug)]
pub(super) struct Draw {
    pub pass: PassRef,
    pub keywords: Keywords,
    pub light: LightIndex,
    pub light_rank: u32,
    pub mode: LightMode,
}

impl Draw {
    /// The name that it grabs into, if it is a GrabPass.
    pub fn grab<'a>(&self, family: &'a Family) -> Option<&'a Option<String>> {
        let PassRef::Own(index) = self.pass else { return None };
        match &family.shader().passes[index].action {
            PassAction::Grab(name) => Some(name),
            PassAction::Draw(_) => None,
        }
    }

    fn state(&self, family: &Family) -> RenderState {
        match self.pass {
            PassRef::Own(index) => family.key.states[index].unwrap_or_default(),
            PassRef::DepthNormals { .. } => RenderState::default(),
        }
    }

    /// Whether the picture is the same whichever other objects are drawn before it: the nearest surface simply wins.
    pub fn is_order_free(&self, family: &Family) -> bool {
        let state = self.state(family);
        let is_tested =
            state.stencil.is_none() && matches!(state.z_test, Compare::Less | Compare::LEqual | Compare::Equal);
        let adds = state.blend[0].destination == BlendFactor::One && state.blend[0].op == BlendOp::Add;
        let covers = state.blend == [Blend::OFF; 2] && state.z_write && state.color_mask >= 14;
        self.grab(family).is_none() && is_tested && (covers || adds && self.mode == LightMode::ForwardAdd)
    }
}

impl Batcher {
    pub(super) fn draws(&self, key: &GroupKey, purpose: Purpose, view: &Viewpoint) -> SmallVec<[Draw; 4]> {
        let family = &self.families[key.family];
        let shader = family.shader();
        let is_enabled = |&pass: &usize| family.key.states[pass].is_some();
        let draw = |pass, keywords, light, mode| Draw { pass, keywords, light, light_rank: 0, mode };
        let caster = |keywords, light| {
            shader
                .shadow_caster()
                .filter(is_enabled)
                .map(|pass| draw(PassRef::Own(pass), keywords, light, LightMode::ShadowCaster))
        };
        let is_seen = key.casting != ShadowCasting::ShadowsOnly;
        let is_opaque = family.key.queue <= queue::LAST_OPAQUE;
        let mut draws = SmallVec::new();
        if view.culling_mask >> key.layer & 1 == 0 {
            return draws;
        }
        match purpose {
            Purpose::Color if is_seen => {
                let receives = key.receives_shadows && is_opaque;
                for index in shader.forward_passes().filter(is_enabled) {
                    let (pass, mode) = (PassRef::Own(index), shader.passes[index].light_mode);
                    let keywords =
                        |light: LightIndex| view.keywords | self.lights.all[usize::from(light)].keywords(receives);
                    if mode == LightMode::ForwardAdd {
                        let added = (1..).zip(&key.lights.added).filter(|&(_, &light)| self.may_light(light, view));
                        draws.extend(added.map(|(light_rank, &light)| Draw {
                            light_rank,
                            ..draw(pass, keywords(light), light, mode)
                        }));
                    } else {
                        let mut keywords = keywords(key.lights.main);
                        keywords.set(Keywords::LIGHTPROBE_SH, mode == LightMode::ForwardBase);
                        keywords.set(
                            Keywords::VERTEXLIGHT_ON,
                            mode == LightMode::ForwardBase && key.lights.has_vertex_lights,
                        );
                        draws.push(draw(pass, keywords, key.lights.main, mode));
                    }
                }
            }
            Purpose::Depth if is_seen && is_opaque => draws.extend(caster(Keywords::DEPTH_TEXTURE, 0)),
            Purpose::DepthNormals if is_seen && is_opaque => {
                let render_type = shader.tag("rendertype").unwrap_or_default().to_lowercase();
                let is_cutout = ["cutout", "leaf", "grass", "billboard"].iter().any(|word| render_type.contains(word));
                if is_cutout || ["opaque", "treeopaque", "treebark"].contains(&render_type.as_str()) {
                    draws.push(draw(PassRef::DepthNormals { is_cutout }, Keywords::empty(), 0, LightMode::Always));
                }
            }
            Purpose::Shadow(light) if key.casting != ShadowCasting::Off => {
                let is_cube = self.lights.all[usize::from(light)].light.kind == LightKind::Point;
                let is_forbidden =
                    shader.tag("forcenoshadowcasting").is_some_and(|value| value.eq_ignore_ascii_case("true"));
                let keywords = if is_cube { Keywords::SHADOWS_CUBE } else { Keywords::SHADOWS_DEPTH };
                draws.extend(caster(keywords | Keywords::DEPTH_ONLY, light).filter(|_| !is_forbidden));
            }
            _ => {}
        }
        draws
    }

    /// False for a light with a draw and a shadow map of its own that the view cannot see.
    fn may_light(&self, light: LightIndex, view: &Viewpoint) -> bool {
        let lit = &self.lights.all[usize::from(light)];
        let reach = Bounds { center: lit.light.position, extents: glam::Vec3::splat(lit.light.range) };
        lit.is_directional() || lit.is_per_object() || view.frustum.touches(&reach)
    }

    /// The setup of a compiled draw, and the address of its family's table. `key` is `None` for the renderer's own.
    pub(super) fn setup(&self, family: &Family, draw: &Draw, key: Option<&GroupKey>, purpose: Purpose) -> (Setup, u32) {
        let (variant, table) = family.variant(draw.pass, draw.keywords);
        let program = &variant.compiled.program;
        let mut state = if variant.is_error { RenderState::default() } else { draw.state(family) };
        if !program.traits.writes_color {
            state.color_mask = 0;
        }
        let lit = &self.lights.all[usize::from(draw.light)];
        if matches!(purpose, Purpose::Shadow(_)) {
            // Casters between the sun and a cascade are flattened onto its near plane.
            state.z_clip &= !lit.is_directional();
            if key.is_some_and(|key| key.casting == ShadowCasting::TwoSided) {
                state.cull = Cull::Off;
            }
        }
        let is_per_object = draw.mode == LightMode::ForwardAdd && lit.is_per_object();
        let is_base = draw.mode == LightMode::ForwardBase;
        let setup = Setup {
            compiled: variant.compiled.clone(),
            resources: variant.resources.clone(),
            state,
            is_mirrored: key.is_some_and(|key| key.is_mirrored),
            switches: [
                is_per_object,
                is_base,
                is_base && program.traits.reads_ambient_probe && self.lights.may_use_harmonics(),
            ],
            light: draw.light,
            light_rank: if is_per_object { draw.light_rank } else { 0 },
            probe: key.and_then(|key| key.probe).filter(|_| variant.compiled.reads_texture("unity_SpecCube0")),
            stays_in_bounds: matches!(purpose, Purpose::Shadow(_)) && family.casts_in_place(draw.pass),
            shader: family.name.clone(),
            pass: if let PassRef::Own(index) = draw.pass { index } else { 0 },
        };
        (setup, table)
    }
}
