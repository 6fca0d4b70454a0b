//! Unity's six primitive meshes, generated with the same sizes, UVs and tangents.

use std::{
    f32::consts::{FRAC_PI_4, PI, TAU},
    fmt,
    str::FromStr,
};

use foldhash::HashMap;
use glam::{IVec3, Vec2, Vec3, vec2, vec3};

use super::{Mesh, MeshData};
use crate::Diagnostic;

/// Each cube face's normal, and the axes that u and v run along.
const CUBE_FACES: [[Vec3; 3]; 6] = [
    [Vec3::Z, Vec3::NEG_X, Vec3::Y],
    [Vec3::Y, Vec3::NEG_X, Vec3::NEG_Z],
    [Vec3::NEG_Z, Vec3::NEG_X, Vec3::NEG_Y],
    [Vec3::NEG_Y, Vec3::NEG_X, Vec3::Z],
    [Vec3::NEG_X, Vec3::NEG_Z, Vec3::Y],
    [Vec3::X, Vec3::Z, Vec3::Y],
];
/// Half the number of quads along an edge of the cube that is rounded into the sphere.
const BALL_STEPS: i32 = 4;
const CYLINDER_SIDES: u32 = 20;

/// A mesh of Unity's `GameObject > 3D Object` menu.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Primitive {
    /// 1 on each side.
    Cube,
    /// 1 across.
    Sphere,
    /// 1 across and 2 tall.
    Capsule,
    /// 1 across and 2 tall.
    Cylinder,
    /// 10 by 10, facing +Y.
    Plane,
    /// 1 by 1, facing -Z.
    Quad,
}

impl Primitive {
    /// Every primitive.
    pub const ALL: [Self; 6] = [Self::Cube, Self::Sphere, Self::Capsule, Self::Cylinder, Self::Plane, Self::Quad];

    /// Its name in lower case, which [`str::parse`] reads back in any case.
    pub fn name(self) -> &'static str {
        match self {
            Self::Cube => "cube",
            Self::Sphere => "sphere",
            Self::Capsule => "capsule",
            Self::Cylinder => "cylinder",
            Self::Plane => "plane",
            Self::Quad => "quad",
        }
    }

    /// Generates the mesh.
    pub fn mesh(self) -> Mesh {
        let mut mesh = MeshData { name: self.name().into(), uvs: vec![Vec::new()], ..MeshData::default() };
        match self {
            Self::Cube => CUBE_FACES.into_iter().for_each(|face| add_grid(&mut mesh, face[0] * 0.5, face, 1.0, 1)),
            Self::Sphere => add_ball(&mut mesh, false),
            Self::Capsule => add_ball(&mut mesh, true),
            Self::Cylinder => add_cylinder(&mut mesh),
            Self::Plane => add_grid(&mut mesh, Vec3::ZERO, CUBE_FACES[1], 10.0, 10),
            Self::Quad => add_grid(&mut mesh, Vec3::ZERO, [Vec3::NEG_Z, Vec3::X, Vec3::Y], 1.0, 1),
        }
        Mesh::new(mesh).expect("a primitive's arrays agree")
    }
}

impl FromStr for Primitive {
    type Err = Diagnostic;

    fn from_str(name: &str) -> Result<Self, Diagnostic> {
        Self::ALL.into_iter().find(|primitive| primitive.name().eq_ignore_ascii_case(name)).ok_or_else(|| {
            Diagnostic::error(format!("no primitive is named `{name}`")).suggesting(name, Self::ALL.map(Self::name))
        })
    }
}

impl fmt::Display for Primitive {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

fn add_vertex(mesh: &mut MeshData, position: Vec3, normal: Vec3, tangent: Vec3, uv: Vec2) -> u32 {
    mesh.positions.push(position);
    mesh.normals.push(normal);
    mesh.tangents.push(tangent.extend(-1.0));
    mesh.uvs[0].push(uv.extend(0.0).extend(1.0));
    mesh.positions.len() as u32 - 1
}

/// The corners are at (u, v) = (0, 0), (1, 0), (0, 1) and (1, 1).
fn quad_triangles<T: Copy>([a, b, c, d]: [T; 4]) -> [[T; 3]; 2] {
    [[a, d, b], [d, a, c]]
}

fn add_grid(mesh: &mut MeshData, center: Vec3, [normal, u, v]: [Vec3; 3], size: f32, cells: u32) {
    for row in 0..=cells {
        for column in 0..=cells {
            let uv = vec2(column as f32, row as f32) / cells as f32;
            let index = add_vertex(mesh, center + (u * (uv.x - 0.5) + v * (uv.y - 0.5)) * size, normal, u, uv);
            if row > 0 && column > 0 {
                let below = index - cells - 1;
                mesh.indices.extend(quad_triangles([below - 1, below, index - 1, index]).as_flattened());
            }
        }
    }
}

/// The direction in which u grows on a round mesh, at an angle from +X towards +Z.
fn around_y(angle: f32) -> Vec3 {
    vec3(-angle.sin(), 0.0, angle.cos())
}

fn add_cylinder(mesh: &mut MeshData) {
    let angle = |side: u32| (side % CYLINDER_SIDES) as f32 * TAU / CYLINDER_SIDES as f32;
    let outwards = |side| vec3(angle(side).cos(), 0.0, angle(side).sin());
    let half = CYLINDER_SIDES / 2;
    for first in [0, half] {
        for step in 0..=half {
            let (normal, tangent) = (outwards(first + step), around_y(angle(first + step)));
            let [low, high] = [0.0, 1.0].map(|v| {
                let position = normal * 0.5 + Vec3::Y * (v * 2.0 - 1.0);
                add_vertex(mesh, position, normal, tangent, vec2(step as f32 / half as f32, v))
            });
            if step > 0 {
                mesh.indices.extend(quad_triangles([low - 2, low, high - 2, high]).as_flattened());
            }
        }
    }
    for [normal, u, v] in [CUBE_FACES[1], CUBE_FACES[3]] {
        let center = add_vertex(mesh, normal, normal, u, Vec2::splat(0.5));
        for side in 0..CYLINDER_SIDES {
            let rim = outwards(side) * 0.5;
            let this = add_vertex(mesh, normal + rim, normal, u, vec2(rim.dot(u), rim.dot(v)) + 0.5);
            let next = center + 1 + (side + 1) % CYLINDER_SIDES;
            mesh.indices.extend(if normal.y > 0.0 { [center, next, this] } else { [center, this, next] });
        }
    }
}

/// A point of the lattice on the cube, and which half of a capsule it is in: -1 or 1, and 0 on a sphere.
type BallPoint = (IVec3, i32);

fn ball_triangles(is_capsule: bool) -> Vec<[BallPoint; 3]> {
    let mut triangles = Vec::new();
    for [normal, u, v] in CUBE_FACES.map(|face| face.map(|axis| axis.as_ivec3())) {
        for row in -BALL_STEPS..BALL_STEPS {
            for column in -BALL_STEPS..BALL_STEPS {
                let a = normal * BALL_STEPS + u * column + v * row;
                let half = if is_capsule { (a + a + u + v).y.signum() } else { 0 };
                if is_capsule && row == 0 && normal.y == 0 {
                    triangles.extend(quad_triangles([(a, -v.y), (a + u, -v.y), (a, v.y), (a + u, v.y)]));
                }
                triangles.extend(quad_triangles([a, a + u, a + v, a + u + v].map(|point| (point, half))));
            }
        }
    }
    triangles
}

fn add_ball(mesh: &mut MeshData, is_capsule: bool) {
    // The tangent spaces the lattice by equal angles.
    let place = |(point, half): BallPoint| {
        let on_cube = point.as_vec3().map(|step| (step / BALL_STEPS as f32 * FRAC_PI_4).tan());
        (on_cube.normalize() + Vec3::Y * half as f32) * 0.5
    };
    let triangles = ball_triangles(is_capsule);
    let mut normals = HashMap::<BallPoint, Vec3>::default();
    for triangle in &triangles {
        for corner in 0..3 {
            let [a, b, c] = [0, 1, 2].map(|step| place(triangle[(corner + step) % 3]));
            let weighted = (b - a).cross(c - a).normalize() * (b - a).angle_between(c - a);
            *normals.entry(triangle[corner]).or_default() += weighted;
        }
    }
    let u_at_x = if is_capsule { 0.0 } else { 0.5 };
    let longitude = |position: Vec3| position.z.atan2(position.x) / TAU + u_at_x;
    let mut vertices = HashMap::default();
    for triangle in triangles {
        // The seam and the poles have no u of their own, so each triangle takes the one nearest to its middle.
        let middle = longitude(triangle.map(place).into_iter().sum()).rem_euclid(1.0);
        for point in triangle {
            let position = place(point);
            let is_pole = point.0.x == 0 && point.0.z == 0;
            let u = if is_pole { middle } else { longitude(position) + (middle - longitude(position)).round() };
            let v = if is_capsule { position.y * 0.5 + 0.5 } else { (position.y * 2.0).asin() / PI + 0.5 };
            let index = *vertices.entry((point, u.to_bits())).or_insert_with(|| {
                let normal = normals[&point].normalize();
                let tangent = around_y((u - u_at_x) * TAU).reject_from_normalized(normal).normalize();
                add_vertex(mesh, position, normal, tangent, vec2(u, v))
            });
            mesh.indices.push(index);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_and_triangle_counts_are_unitys() {
        let tall = vec3(0.5, 1.0, 0.5);
        let expected = [
            (12, Vec3::splat(0.5)),
            (768, Vec3::splat(0.5)),
            (832, tall),
            (80, tall),
            (200, vec3(5.0, 0.0, 5.0)),
            (2, vec3(0.5, 0.5, 0.0)),
        ];
        for (primitive, (triangles, extents)) in Primitive::ALL.into_iter().zip(expected) {
            let mesh = primitive.name().to_uppercase().parse::<Primitive>().unwrap().mesh();
            assert_eq!(mesh.data().indices.len(), triangles * 3, "{primitive}");
            assert!(mesh.bounds().extents.abs_diff_eq(extents, 1e-5), "{primitive}");
        }
    }

    #[test]
    fn triangles_face_outwards_and_tangents_follow_the_uvs() {
        for mesh in Primitive::ALL.map(Primitive::mesh) {
            let data = mesh.data();
            assert!(data.uvs[0].iter().all(|uv| uv.min_element() > -1e-6 && uv.max_element() < 1.0 + 1e-6));
            for triangle in data.indices.as_chunks::<3>().0 {
                let [a, b, c] = triangle.map(|index| index as usize);
                let [ab, ac] = [b, c].map(|to| data.positions[to] - data.positions[a]);
                let [uv_ab, uv_ac] = [b, c].map(|to| (data.uvs[0][to] - data.uvs[0][a]).truncate().truncate());
                let along_u = (ab * uv_ac.y - ac * uv_ab.y) / uv_ab.perp_dot(uv_ac);
                let along_v = (ac * uv_ab.x - ab * uv_ac.x) / uv_ab.perp_dot(uv_ac);
                let (normal, tangent) = (data.normals[a], data.tangents[a]);
                assert!(ab.cross(ac).normalize().dot(normal) > 0.95, "{}", data.name);
                assert!(along_u.dot(tangent.truncate()) > 0.0, "{}", data.name);
                assert!(along_v.dot(normal.cross(tangent.truncate()) * tangent.w) > 0.0, "{}", data.name);
            }
        }
    }
}
