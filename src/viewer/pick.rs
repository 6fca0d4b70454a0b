//! Between the window's points and the scene's space.

use egui::{Pos2, Rect, pos2};
use glam::{Affine3A, Mat4, Vec3, Vec4Swizzles};

use crate::{
    math::Projection,
    scene::{Camera, ObjectId, Scene},
};

/// The camera, as it fills a rectangle of the window.
pub(super) struct Lens {
    rect: Rect,
    world_to_clip: Mat4,
    camera: Camera,
}

impl Lens {
    pub fn new(camera: &Camera, rect: Rect) -> Self {
        Self {
            rect,
            world_to_clip: camera.matrix_chain(Mat4::IDENTITY, rect.aspect_ratio()).vp(),
            camera: camera.clone(),
        }
    }

    /// `None` behind the camera.
    pub fn project(&self, point: Vec3) -> Option<Pos2> {
        let clip = self.world_to_clip * point.extend(1.0);
        // Clip space has Y negated, so it points down as the window's does.
        let at = clip.xy() / clip.w * 0.5 + 0.5;
        (clip.w > 1e-5 && at.is_finite()).then(|| self.rect.min + pos2(at.x, at.y).to_vec2() * self.rect.size())
    }

    /// The length in the scene of one point of the window, at the depth of `place`.
    pub fn point_size(&self, place: Vec3) -> f32 {
        let half_height = match self.camera.projection {
            Projection::Perspective { fov } => {
                (fov.to_radians() * 0.5).tan() * (place - self.camera.position).dot(self.camera.rotation * Vec3::Z)
            }
            Projection::Orthographic { size } => size,
        };
        half_height * 2.0 / self.rect.height()
    }

    /// A drag in points as a move in the scene, across the view and at the depth of `place`.
    pub fn across(&self, drag: egui::Vec2, place: Vec3) -> Vec3 {
        self.camera.rotation * Vec3::new(drag.x, -drag.y, 0.0) * self.point_size(place)
    }

    /// The nearest object under a point, going by its mesh: a shader that moves vertices is not followed.
    pub fn pick(&self, scene: &mut Scene, at: Pos2) -> Option<ObjectId> {
        let forward = self.camera.rotation * Vec3::Z;
        let [origin, further] = [self.camera.near, self.camera.near + 1.0].map(|depth| {
            let middle = self.camera.position + forward * depth;
            middle + self.across(at - self.rect.center(), middle)
        });
        let seen =
            scene.objects.iter().filter(|(_, o)| o.visible && self.camera.culling_mask >> (o.layer & 31) & 1 == 1);
        let seen: Vec<_> = seen.filter_map(|(id, object)| Some((id, object.mesh?))).collect();
        let hits = seen.into_iter().filter_map(|(id, mesh)| {
            let to_object: Affine3A = scene.objects.world_matrix(id).ok()?.inverse();
            let (origin, direction) =
                (to_object.transform_point3(origin), to_object.transform_vector3(further - origin));
            let mesh = scene.meshes.get(mesh).ok()?;
            let (center, reach) = (mesh.bounds().center - origin, mesh.bounds().extents.length());
            (center.reject_from(direction).length() <= reach).then_some(())?;
            let corners = |triangle: &[u32; 3]| triangle.map(|index| mesh.data().positions[index as usize]);
            let triangles = mesh.data().indices.as_chunks().0.iter().map(corners);
            Some((triangles.filter_map(|triangle| hit(origin, direction, triangle)).min_by(f32::total_cmp)?, id))
        });
        hits.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, id)| id)
    }
}

/// How many `direction`s from `origin` a ray meets either side of a triangle.
fn hit(origin: Vec3, direction: Vec3, [a, b, c]: [Vec3; 3]) -> Option<f32> {
    let (side, other_side, from_corner) = (b - a, c - a, origin - a);
    let (p, q) = (direction.cross(other_side), from_corner.cross(side));
    let [u, v, distance] = [from_corner.dot(p), direction.dot(q), other_side.dot(q)].map(|part| part / side.dot(p));
    (u >= 0.0 && v >= 0.0 && u + v <= 1.0 && distance >= 0.0).then_some(distance)
}

#[cfg(test)]
mod tests {
    use glam::vec3;

    use super::*;
    use crate::{
        math::Transform,
        scene::{Material, Object, Primitive},
    };

    #[test]
    fn a_click_finds_the_nearest_surface() {
        let mut scene = Scene::new();
        let ball = Object::new(scene.meshes.add(Primitive::Sphere.mesh()), scene.materials.add(Material::error()));
        let [far, near] =
            [vec3(0.0, 1.0, 0.0), vec3(0.0, 1.0, -5.0)].map(|at| scene.objects.add(ball.clone(), Transform::at(at)));
        let lens = Lens::new(&scene.camera, Rect::from_min_max(pos2(10.0, 20.0), pos2(210.0, 120.0)));
        assert_eq!(lens.pick(&mut scene, pos2(110.5, 70.5)), Some(near));
        scene.objects.transform_mut(near).unwrap().position.y = 3.0;
        assert_eq!(lens.pick(&mut scene, pos2(110.5, 70.5)), Some(far));
        // 2 up at a depth of 5, with tan 30 degrees filling 50 points.
        let above = lens.project(vec3(0.0, 3.0, -5.0)).unwrap();
        assert!((above.y - (70.0 - 50.0 * 0.4 / 0.57735)).abs() < 0.01, "{above:?}");
        assert_eq!(lens.pick(&mut scene, above + egui::vec2(0.5, 0.5)), Some(near));
        assert_eq!(lens.pick(&mut scene, pos2(20.0, 30.0)), None);
    }
}
