//! The user's point of view: orbit, pan, zoom and fly.

use glam::{Quat, Vec2, Vec3};

use crate::{
    math::{Bounds, Projection},
    scene::{Camera, Scene},
};

const RADIANS_PER_POINT: f32 = 0.007;
/// How near the view may come to straight up or down, in radians.
const STEEPEST: f32 = 1.56;
const DISTANCES: [f32; 2] = [1e-3, 1e6];

/// Where the scene's camera is, and the point ahead of it that it turns about.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Orbit {
    position: Vec3,
    rotation: Quat,
    projection: Projection,
    distance: f32,
}

impl Orbit {
    /// The scene's own view, turning about a point as far away as what it looks at.
    pub fn of(scene: &mut Scene) -> Self {
        let Camera { position, rotation, projection, near, .. } = scene.camera;
        let forward = rotation * Vec3::Z;
        let objects: Vec<_> = scene.objects.iter().filter(|(_, object)| object.visible).map(|(id, _)| id).collect();
        let centers = objects.into_iter().filter_map(|id| scene.object_bounds(id)).map(|bounds| bounds.center);
        let mut depths: Vec<_> = centers.map(|center| (center - position).dot(forward)).filter(|&d| d > near).collect();
        depths.sort_by(f32::total_cmp);
        Self { position, rotation, projection, distance: depths.get(depths.len() / 2).copied().unwrap_or(10.0) }
    }

    /// Puts `camera` here. Its clip planes widen from those of `home`, so that what is turned about stays in view.
    pub fn apply(&self, camera: &mut Camera, home: &Camera) {
        (camera.position, camera.rotation, camera.projection) = (self.position, self.rotation, self.projection);
        let is_home = (self.position, self.rotation) == (home.position, home.rotation);
        camera.near = if is_home { home.near } else { home.near.min(self.distance * 0.1) };
        camera.far = if is_home { home.far } else { home.far.max(self.distance * 4.0) };
    }

    pub fn pivot(&self) -> Vec3 {
        self.position + self.rotation * Vec3::Z * self.distance
    }

    /// Turns on the spot, by a drag in points.
    pub fn look(&mut self, drag: Vec2) {
        let pitch = (self.rotation * Vec3::NEG_Z).y.clamp(-1.0, 1.0).asin();
        let turn = drag * RADIANS_PER_POINT;
        let tilt = (pitch + turn.y).clamp(-STEEPEST, STEEPEST) - pitch;
        self.rotation = (Quat::from_rotation_y(turn.x) * self.rotation * Quat::from_rotation_x(tilt)).normalize();
    }

    pub fn orbit(&mut self, drag: Vec2) {
        let pivot = self.pivot();
        self.look(drag);
        self.position += pivot - self.pivot();
    }

    /// Slides the view so that the pivot follows a drag, given in heights of the picture.
    pub fn pan(&mut self, drag: Vec2) {
        let half_height = match self.projection {
            Projection::Perspective { fov } => (fov.to_radians() * 0.5).tan() * self.distance,
            Projection::Orthographic { size } => size,
        };
        self.position += self.rotation * Vec3::new(-drag.x, drag.y, 0.0) * half_height * 2.0;
    }

    /// Makes things at the pivot look `factor` times as large.
    pub fn zoom(&mut self, factor: f32) {
        if let Projection::Orthographic { size } = &mut self.projection {
            *size = (*size / factor).clamp(DISTANCES[0], DISTANCES[1]);
            return;
        }
        let pivot = self.pivot();
        self.distance = (self.distance / factor).clamp(DISTANCES[0], DISTANCES[1]);
        self.position += pivot - self.pivot();
    }

    /// Moves along the view's own axes, in units of the distance to the pivot.
    pub fn fly(&mut self, step: Vec3) {
        self.position += self.rotation * step * self.distance;
    }

    pub fn frame(&mut self, bounds: Bounds, aspect: f32) {
        let mut camera = Camera { rotation: self.rotation, projection: self.projection, ..Camera::default() };
        camera.frame(bounds, aspect);
        (self.position, self.projection) = (camera.position, camera.projection);
        self.distance = camera.position.distance(bounds.center).max(DISTANCES[0]);
    }
}

#[cfg(test)]
mod tests {
    use glam::vec2;

    use super::*;

    #[test]
    fn orbiting_and_zooming_keep_the_pivot() {
        let mut orbit = Orbit::of(&mut Scene::new());
        let pivot = orbit.pivot();
        orbit.orbit(vec2(std::f32::consts::FRAC_PI_2 / RADIANS_PER_POINT, 0.0));
        assert!(orbit.position.abs_diff_eq(pivot - Vec3::X * 10.0, 1e-4), "{orbit:?}");
        orbit.zoom(2.0);
        orbit.orbit(vec2(0.0, 1e4));
        assert!(orbit.pivot().abs_diff_eq(pivot, 1e-4));
        assert!((orbit.position.y - pivot.y - 5.0).abs() < 0.01, "it stops just short of straight down");
    }
}
