//! Chooses each object's lights as Unity's forward path does.

use glam::{UVec4, Vec3, Vec4, vec3};
use smallvec::SmallVec;

use super::families::Keywords;
use crate::{
    math::{Bounds, ColorSpace, srgb_to_linear},
    scene::{Importance, Light, LightId, LightKind, Scene, Shadows},
};

/// A place in [`Lights`], and in the GPU's list. 0 is the black light.
pub(crate) type LightIndex = u16;

/// How many of an object's lights its record names; any further ones go into its spherical harmonics.
const RANKED: usize = 24;
const VERTEX_LIGHTS: usize = 4;
/// Seven quads of harmonics, the vertex lights, and the ranked lights.
pub(super) type LightingRecord = [UVec4; 8 + RANKED / 8];

#[derive(Clone, Debug)]
pub(crate) struct Lit {
    pub id: Option<LightId>,
    pub light: Light,
    /// `_LightColor0`.
    pub color: Vec3,
    pub has_shadows: bool,
    pub has_cookie: bool,
    brightness: f32,
    /// The first light that a draw could serve together with this one.
    class: LightIndex,
}

impl Lit {
    pub fn is_directional(&self) -> bool {
        self.light.kind == LightKind::Directional
    }

    /// Whether each object of a ForwardAdd draw may have a different light of this one's class.
    pub fn is_per_object(&self) -> bool {
        !self.is_directional() && !self.has_shadows
    }

    pub fn keywords(&self, receives_shadows: bool) -> Keywords {
        let (shape, shadows) = match (self.light.kind, self.has_cookie) {
            (LightKind::Directional, false) => (Keywords::DIRECTIONAL, Keywords::SHADOWS_SCREEN),
            (LightKind::Directional, true) => (Keywords::DIRECTIONAL_COOKIE, Keywords::SHADOWS_SCREEN),
            (LightKind::Point, false) => (Keywords::POINT, Keywords::SHADOWS_CUBE),
            (LightKind::Point, true) => (Keywords::POINT_COOKIE, Keywords::SHADOWS_CUBE),
            (LightKind::Spot, _) => (Keywords::SPOT, Keywords::SHADOWS_DEPTH),
        };
        let is_soft = self.light.shadows == Shadows::Soft && !self.is_directional();
        let shadows = if is_soft { shadows | Keywords::SHADOWS_SOFT } else { shadows };
        if self.has_shadows && receives_shadows { shape | shadows } else { shape }
    }

    /// How brightly it lights the middle of the box, or `None` if it misses the box.
    fn strength_at(&self, bounds: &Bounds) -> Option<f32> {
        let Light { kind, position, range, rotation, spot_angle, .. } = self.light;
        if kind == LightKind::Directional {
            return Some(self.brightness);
        }
        if bounds.distance_squared(position) >= range * range {
            return None;
        }
        let offset = bounds.center - position;
        if kind == LightKind::Spot {
            // A cookie fills the square around the cone, so test against that pyramid's four sides.
            let (sin, cos) = (spot_angle.to_radians() * 0.5).sin_cos();
            let sides = [vec3(cos, 0.0, sin), vec3(-cos, 0.0, sin), vec3(0.0, cos, sin), vec3(0.0, -cos, sin)];
            if sides
                .map(|side| rotation * side)
                .iter()
                .any(|side| side.dot(offset) + side.abs().dot(bounds.extents) < 0.0)
            {
                return None;
            }
        }
        Some(self.brightness / (1.0 + 25.0 * offset.length_squared() / (range * range)))
    }
}

/// The part of an object's lighting that decides which draws it needs.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Signature {
    pub main: LightIndex,
    /// The class of each further pixel light, brightest first.
    pub added: SmallVec<[LightIndex; 8]>,
    pub has_vertex_lights: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Choice {
    pub signature: Signature,
    pub record: LightingRecord,
}

/// A scene's lights that give any light, after the black one.
#[derive(Clone, Debug)]
pub(crate) struct Lights {
    pub all: Vec<Lit>,
    /// Whether any light's reach depends on where an object is.
    pub has_local: bool,
    pixel_count: usize,
}

impl Lights {
    pub fn new(scene: &Scene) -> Self {
        let settings = &scene.settings;
        let black =
            Light { intensity: 0.0, shadows: Shadows::None, rotation: glam::Quat::IDENTITY, ..Light::default() };
        let shines =
            |light: &Light| light.intensity > 0.0 && (light.kind == LightKind::Directional || light.range > 0.0);
        let shining = scene.lights.iter().filter(|(_, light)| shines(light)).map(|(id, light)| (Some(id), light));
        let mut all: Vec<Lit> = Vec::new();
        for (id, light) in [(None, &black)].into_iter().chain(shining).take(LightIndex::MAX.into()) {
            let color = match settings.color_space {
                ColorSpace::Gamma => light.color * light.intensity,
                ColorSpace::Linear if settings.linear_light_intensity => {
                    light.color.map(srgb_to_linear) * light.intensity
                }
                ColorSpace::Linear => (light.color * light.intensity).map(srgb_to_linear),
            };
            let mut lit = Lit {
                id,
                light: light.clone(),
                color,
                has_shadows: light.shadows != Shadows::None
                    && light.shadow_strength > 0.0
                    && settings.shadows.distance > 0.0,
                has_cookie: light.cookie.is_some_and(|cookie| scene.textures.get(cookie).is_ok()),
                brightness: light.color.dot(vec3(0.3, 0.59, 0.11)) * light.intensity,
                class: all.len() as LightIndex,
            };
            let is_alike = |other: &&Lit| {
                other.is_per_object() && (other.light.kind, other.light.cookie) == (light.kind, light.cookie)
            };
            lit.class =
                all.iter().find(is_alike).filter(|_| lit.is_per_object()).map_or(lit.class, |other| other.class);
            all.push(lit);
        }
        Self { has_local: !all.iter().all(Lit::is_directional), all, pixel_count: settings.pixel_light_count as usize }
    }

    /// The light that the skybox is given.
    pub fn sun(&self, chosen: Option<LightId>) -> LightIndex {
        let directional = (0..).zip(&self.all).filter(|(_, lit)| lit.is_directional());
        let rank = |lit: &Lit| (chosen.is_some() && lit.id == chosen, lit.brightness.to_bits());
        directional.max_by_key(|(index, lit)| (rank(lit), std::cmp::Reverse(*index))).map_or(0, |(index, _)| index)
    }

    /// Whether some object may have lights in its spherical harmonics.
    pub fn may_use_harmonics(&self) -> bool {
        self.all.len() > 2
            || self
                .all
                .iter()
                .any(|lit| !lit.is_directional() || lit.has_cookie || lit.light.importance == Importance::NotImportant)
    }

    /// `can_add` says whether the object's shader has a ForwardAdd pass.
    pub(super) fn choose(&self, bounds: &Bounds, layer: u8, can_add: bool, space: ColorSpace) -> Choice {
        let reaching = (0..).zip(&self.all).skip(1).filter(|(_, lit)| lit.light.culling_mask >> (layer & 31) & 1 == 1);
        let mut ranked: SmallVec<[(LightIndex, &Lit, f32); 16]> =
            reaching.filter_map(|(index, lit)| Some((index, lit, lit.strength_at(bounds)?))).collect();
        let order = |lit: &Lit| {
            [Importance::Important, Importance::Auto].iter().take_while(|&&mode| mode != lit.light.importance).count()
        };
        ranked.sort_by(|a, b| order(a.1).cmp(&order(b.1)).then(b.2.total_cmp(&a.2)));

        // The base pass has no cookie variant, so a sun with a cookie is added like any other light.
        let is_main =
            |lit: &Lit| lit.is_directional() && !lit.has_cookie && lit.light.importance != Importance::NotImportant;
        let main = ranked.iter().position(|(_, lit, _)| is_main(lit)).map_or(0, |at| ranked.remove(at).0);
        let mut signature = Signature { main, ..Signature::default() };
        let (mut names, mut vertex) = ([0; RANKED], SmallVec::<[u32; VERTEX_LIGHTS]>::new());
        let mut harmonics = [Vec3::ZERO; 9];
        names[0] = main;
        for (rank, &(index, lit, strength)) in (1..).zip(&ranked) {
            if let Some(name) = names.get_mut(rank) {
                *name = index;
            }
            let is_pixel = match lit.light.importance {
                Importance::Important => true,
                Importance::Auto => signature.added.len() + usize::from(main != 0) < self.pixel_count,
                Importance::NotImportant => false,
            };
            if is_pixel && can_add && rank < RANKED {
                signature.added.push(lit.class);
            } else if !lit.is_directional() && vertex.len() < VERTEX_LIGHTS {
                vertex.push(index.into());
            } else {
                let towards = if lit.is_directional() {
                    lit.light.rotation * Vec3::NEG_Z
                } else {
                    lit.light.position - bounds.center
                };
                let linear = if space == ColorSpace::Gamma { lit.color.map(srgb_to_linear) } else { lit.color };
                add_light(
                    &mut harmonics,
                    towards.normalize_or(Vec3::Y),
                    linear * (strength / lit.brightness.max(1e-9)),
                );
            }
        }
        signature.has_vertex_lights = !vertex.is_empty();
        vertex.resize(VERTEX_LIGHTS, 0);
        let mut record = LightingRecord::default();
        record[..7].copy_from_slice(&pack_harmonics(&harmonics).map(bytemuck::cast));
        record[7] = UVec4::from_slice(&vertex);
        record[8..].copy_from_slice(&bytemuck::cast::<_, [UVec4; RANKED / 8]>(names));
        Choice { signature, record }
    }
}

/// Adds colour * 16/17 * (1/4 + t/2 + 5 (3 t^2 - 1) / 32), where t is the cosine between the normal and `towards`.
fn add_light(harmonics: &mut [Vec3; 9], towards: Vec3, color: Vec3) {
    let Vec3 { x, y, z } = towards;
    let (cross, axial) = (15.0 / 16.0, 5.0 / 64.0);
    let weights = [
        0.25,
        0.5 * y,
        0.5 * z,
        0.5 * x,
        cross * x * y,
        cross * y * z,
        axial * (3.0 * z * z - 1.0),
        cross * x * z,
        3.0 * axial * (x * x - y * y),
    ];
    harmonics.iter_mut().zip(weights).for_each(|(sum, weight)| *sum += color * weight * (16.0 / 17.0));
}

/// From the weights of 1, y, z, x, xy, yz, 3zz - 1, xz and xx - yy to `unity_SHAr` ... `unity_SHC`.
pub(crate) fn pack_harmonics(c: &[Vec3; 9]) -> [Vec4; 7] {
    let linear = |i| Vec4::new(c[3][i], c[1][i], c[2][i], c[0][i] - c[6][i]);
    let quadratic = |i| Vec4::new(c[4][i], c[5][i], 3.0 * c[6][i], c[7][i]);
    [linear(0), linear(1), linear(2), quadratic(0), quadratic(1), quadratic(2), c[8].extend(0.0)]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_light_in_the_harmonics_follows_unitys_curve() {
        let towards = vec3(1.0, -2.0, 2.0) / 3.0;
        let mut harmonics = [Vec3::ZERO; 9];
        add_light(&mut harmonics, towards, Vec3::ONE);
        let [a, _, _, b, _, _, c] = pack_harmonics(&harmonics);
        for n in [towards, -towards, Vec3::X, vec3(0.0, 0.6, 0.8)] {
            let shaded = a.dot(n.extend(1.0))
                + b.dot(Vec4::new(n.x * n.y, n.y * n.z, n.z * n.z, n.z * n.x))
                + c.x * (n.x * n.x - n.y * n.y);
            let t = n.dot(towards);
            assert!((shaded - 16.0 / 17.0 * (0.25 + t / 2.0 + 5.0 * (3.0 * t * t - 1.0) / 32.0)).abs() < 1e-5);
        }
    }
}
