//! The handles that move, turn and scale the selection.

use std::f32::consts::TAU;

use egui::{Color32, Painter, Pos2, Rect, Sense, Shape, Stroke, Ui, Vec2};
use glam::{Affine3A, Quat, Vec3};

use super::theme;
use crate::{
    Result,
    math::Transform,
    scene::{LightKind, Scene},
    viewer::{
        app::{App, Selection},
        pick::Lens,
    },
};

/// The length of an axis and the radius of a ring, in points.
const REACH: f32 = 80.0;
/// How near to a handle the pointer must be, in points.
const GRIP: f32 = 8.0;
const RING_STEPS: usize = 48;
/// The handle in the middle, after those of the three axes.
const MIDDLE: usize = 3;

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Tool {
    #[default]
    Move,
    Turn,
    Scale,
}

/// The handle that is held, and the way along the window in which a drag works it.
#[derive(Clone, Copy)]
struct Grip {
    handle: usize,
    along: Vec2,
}

/// The selection's transform, and the matrix of what that is relative to.
fn placement(scene: &mut Scene, selection: Selection) -> Result<(Transform, Affine3A)> {
    Ok(match selection {
        Selection::Object(id) => {
            let parent = scene.objects.parent(id)?.map(|parent| scene.objects.world_matrix(parent)).transpose()?;
            (*scene.objects.transform(id)?, parent.unwrap_or_default())
        }
        Selection::Light(id) => {
            let light = scene.lights.get(id)?;
            (Transform { position: light.position, rotation: light.rotation, scale: Vec3::ONE }, Affine3A::IDENTITY)
        }
    })
}

fn place(scene: &mut Scene, selection: Selection, to: Transform) -> Result<()> {
    match selection {
        Selection::Object(id) => scene.objects.transform_mut(id).map(|transform| *transform = to),
        Selection::Light(id) => {
            scene.lights.get_mut(id).map(|light| (light.position, light.rotation) = (to.position, to.rotation))
        }
    }
}

/// How far the pointer is from a line, and the line's direction there.
fn nearness(line: &[Pos2], pointer: Pos2) -> Option<(f32, Vec2)> {
    let each = line.windows(2).map(|ends| {
        let along = ends[1] - ends[0];
        let share = ((pointer - ends[0]).dot(along) / along.length_sq().max(1e-6)).clamp(0.0, 1.0);
        (pointer.distance(ends[0] + along * share), along.normalized())
    });
    each.min_by(|a, b| a.0.total_cmp(&b.0))
}

impl App {
    pub(super) fn gizmo(&mut self, ui: &Ui, lens: &Lens, painter: &Painter) -> Option<()> {
        let (selection, scene) = (self.selection?, &mut self.document.live.scene);
        let (mut transform, parent) = placement(scene, selection).ok()?;
        let light =
            if let Selection::Light(id) = selection { scene.lights.get(id).ok().map(|light| light.kind) } else { None };
        let (tool, origin) = match (light, self.interface.tool) {
            (Some(LightKind::Directional), _) => (Tool::Turn, self.orbit.pivot()),
            (Some(_), Tool::Scale) => (Tool::Move, transform.position),
            (_, tool) => (tool, parent.transform_point3(transform.position)),
        };
        let (middle, reach) = (lens.project(origin)?, lens.point_size(origin) * REACH);
        let own_axis = |axis: Vec3| parent.transform_vector3(transform.rotation * axis).normalize_or(axis);
        let axes = Vec3::AXES.map(|axis| if tool == Tool::Scale { own_axis(axis) } else { axis });
        let to_camera = (scene.camera.position - origin).normalize_or_zero();
        let lines = axes.map(|axis| {
            // The far half of a ring is left out: seen from the side, it would turn the other way under the same drag.
            let front = to_camera.reject_from(axis).normalize_or(axis.any_orthonormal_vector());
            let sweep = if to_camera.dot(axis).abs() > 0.9 { TAU } else { TAU * 0.5 };
            let on_ring = |step| Quat::from_axis_angle(axis, (step as f32 / RING_STEPS as f32 - 0.5) * sweep) * front;
            let offsets: Vec<_> =
                if tool == Tool::Turn { (0..=RING_STEPS).map(on_ring).collect() } else { vec![Vec3::ZERO, axis] };
            let line: Vec<_> = offsets.into_iter().filter_map(|offset| lens.project(origin + offset * reach)).collect();
            // An axis that points at the camera cannot be dragged along.
            if line.iter().any(|point| point.distance(middle) > GRIP * 2.0) { line } else { Vec::new() }
        });
        let grip_at = |pointer: Pos2| {
            if tool != Tool::Turn && pointer.distance(middle) < GRIP * 1.5 {
                return Some(Grip { handle: MIDDLE, along: Vec2::new(1.0, -1.0).normalized() });
            }
            let near = (0..3).filter_map(|handle| Some((handle, nearness(&lines[handle], pointer)?)));
            let (handle, (distance, along)) = near.min_by(|a, b| a.1.0.total_cmp(&b.1.0))?;
            (distance < GRIP).then_some(Grip { handle, along })
        };

        // The handles take the pointer only where it is on one; elsewhere a drag orbits.
        let id = ui.id().with("gizmo");
        let (pointer, is_down) = ui
            .input(|input| (input.pointer.press_origin().or(input.pointer.hover_pos()), input.pointer.primary_down()));
        let held = ui.data(|data| data.get_temp::<Grip>(id)).filter(|_| is_down && ui.ctx().is_being_dragged(id));
        let grip =
            held.or_else(|| grip_at(pointer?).filter(|_| ui.ctx().dragged_id().is_none_or(|dragged| dragged == id)));
        paint(painter, tool, middle, &lines, grip.map(|grip| grip.handle));
        if light.is_some_and(|kind| kind != LightKind::Point)
            && let Some(tip) = lens.project(origin + transform.rotation * Vec3::Z * reach * 1.3)
        {
            painter.arrow(middle, tip - middle, Stroke::new(2.0, theme::WARNING));
        }
        let grip = grip?;
        ui.data_mut(|data| data.insert_temp(id, grip));
        let response = ui.interact(
            Rect::from_center_size(middle, Vec2::splat(REACH * 3.0)).intersect(ui.max_rect()),
            id,
            Sense::DRAG,
        );
        let drag = Some(response.drag_delta()).filter(|&drag| is_down && drag != Vec2::ZERO)?;

        let (to_local, pulled) = (parent.inverse(), drag.dot(grip.along));
        match (tool, grip.handle) {
            (Tool::Move, MIDDLE) => transform.position += to_local.transform_vector3(lens.across(drag, origin)),
            (Tool::Move, axis) => {
                let share = pulled / lines[axis].last()?.distance(middle);
                transform.position += to_local.transform_vector3(axes[axis] * share * reach);
            }
            (Tool::Turn, axis) => {
                let local = to_local.transform_vector3(*axes.get(axis)?).normalize_or(axes[axis]);
                let angle = pulled / REACH * parent.matrix3.determinant().signum();
                transform.rotation = (Quat::from_axis_angle(local, angle) * transform.rotation).normalize();
            }
            (Tool::Scale, MIDDLE) => transform.scale *= (pulled / REACH).exp(),
            (Tool::Scale, axis) => transform.scale[axis] *= (pulled / REACH).exp(),
        }
        transform.matrix().is_finite().then(|| place(scene, selection, transform));
        self.note_edit();
        Some(())
    }
}

fn paint(painter: &Painter, tool: Tool, middle: Pos2, lines: &[Vec<Pos2>; 3], hot: Option<usize>) {
    for (handle, line) in lines.iter().enumerate() {
        let Some(&tip) = line.last() else { continue };
        let color = if hot == Some(handle) { Color32::WHITE } else { theme::AXES[handle] };
        painter.line(line.clone(), Stroke::new(4.0, Color32::from_black_alpha(70)));
        painter.line(line.clone(), Stroke::new(2.0, color));
        let out = (tip - middle).normalized();
        painter.add(match tool {
            Tool::Move => Shape::convex_polygon(
                vec![tip + out * 8.0, tip - out * 5.0 - out.rot90() * 5.0, tip - out * 5.0 + out.rot90() * 5.0],
                color,
                Stroke::NONE,
            ),
            Tool::Scale => Shape::rect_filled(Rect::from_center_size(tip, Vec2::splat(9.0)), 1, color),
            Tool::Turn => Shape::Noop,
        });
    }
    if tool != Tool::Turn {
        painter.circle(
            middle,
            5.0,
            if hot == Some(MIDDLE) { Color32::WHITE } else { theme::FAINT },
            Stroke::new(1.0, theme::WELL),
        );
    }
}
