//! The picture's area: steering the camera, selecting, and the marks drawn over the scene.

use egui::{
    Align2, Color32, CursorIcon, FontId, Key, Painter, PointerButton, Pos2, Rect, Response, Sense, Stroke, Ui, vec2,
};
use glam::{Quat, UVec2, Vec2, Vec3};

use super::{Tab, theme};
use crate::{
    import::ObjectSource,
    math::Bounds,
    scene::{LightKind, MAX_TEXTURE_SIZE, ObjectId, Scene},
    viewer::{
        app::{App, Selection},
        pick::Lens,
    },
};

const LIGHT_MARK_RADIUS: f32 = 7.0;
const MOST_LIGHT_MARKS: usize = 64;
const ZOOM_PER_POINT: f32 = 0.003;

/// The box around an object and all under it.
fn family_bounds(scene: &mut Scene, root: ObjectId) -> Option<Bounds> {
    let objects = &scene.objects;
    let is_under =
        |&id: &ObjectId| std::iter::successors(Some(id), |&id| objects.parent(id).ok()?).any(|above| above == root);
    let family: Vec<_> = objects.iter().map(|(id, _)| id).filter(is_under).collect();
    Bounds::around(family.into_iter().filter_map(|id| scene.object_bounds(id)).flat_map(|bounds| bounds.corners()))
}

impl App {
    pub(super) fn picture(&mut self, ui: &mut Ui) {
        let (rect, scale) = (ui.max_rect(), ui.pixels_per_point());
        let [low, high] = [rect.min, rect.max].map(|corner| (Vec2::new(corner.x, corner.y) * scale).round().as_uvec2());
        self.corner = low;
        self.frame.size = high.saturating_sub(low).clamp(UVec2::ONE, UVec2::splat(MAX_TEXTURE_SIZE));
        if !rect.is_positive() {
            return;
        }
        if self.is_starting {
            ui.painter().rect_filled(rect, 0, theme::WELL);
            ui.painter().text(
                rect.center(),
                Align2::CENTER_CENTER,
                "Compiling…",
                FontId::proportional(15.0),
                theme::FAINT,
            );
            return;
        }
        let response = ui.interact(rect, ui.id().with("picture"), Sense::CLICK | Sense::DRAG);
        self.steer(ui, &response);
        let scene = &mut self.document.live.scene;
        self.orbit.apply(&mut scene.camera, &self.document.saved.camera);
        let (lens, painter) = (Lens::new(&scene.camera, rect), ui.painter_at(rect));
        let lights = if self.interface.hides_labels { Vec::new() } else { self.mark_lights(&lens, &painter) };
        if let Some(at) = response.interact_pointer_pos().filter(|_| response.clicked()) {
            let light = lights
                .into_iter()
                .find(|(mark, _)| mark.distance(at) < LIGHT_MARK_RADIUS * 1.6)
                .map(|(_, light)| light);
            let hit = light.or_else(|| lens.pick(&mut self.document.live.scene, at).map(Selection::Object));
            self.select(hit);
        }
        if !self.interface.hides_labels {
            self.label_exhibits(&lens, &painter);
        }
        self.gizmo(ui, &lens, &painter);
        self.overlays(ui, &response);
    }

    pub(super) fn select(&mut self, selection: Option<Selection>) {
        self.selection = selection;
        match selection {
            Some(Selection::Object(id)) => {
                let object = self.document.live.scene.objects.get(id);
                self.material = object.ok().and_then(|object| object.materials.first().copied()).or(self.material);
            }
            Some(Selection::Light(_)) => self.interface.tab = Tab::Object,
            None => {}
        }
    }

    pub(super) fn frame_selection(&mut self) {
        let scene = &mut self.document.live.scene;
        let bounds = match self.selection {
            Some(Selection::Object(id)) => family_bounds(scene, id),
            Some(Selection::Light(id)) => {
                scene.lights.get(id).ok().map(|l| Bounds { center: l.position, extents: Vec3::ONE })
            }
            None => scene.bounds(),
        };
        let size = self.frame.size.as_vec2();
        bounds.into_iter().for_each(|bounds| self.orbit.frame(bounds, size.x / size.y));
    }

    fn steer(&mut self, ui: &Ui, response: &Response) {
        let drag = Vec2::new(response.drag_delta().x, response.drag_delta().y);
        let (is_shifted, turns_sun) = ui.input(|input| (input.modifiers.shift, input.key_down(Key::L)));
        if drag != Vec2::ZERO {
            if response.dragged_by(PointerButton::Secondary) {
                self.orbit.look(drag * 0.5);
            } else if response.dragged_by(PointerButton::Middle) || is_shifted {
                self.orbit.pan(drag / response.rect.height());
            } else if turns_sun {
                self.turn_sun(drag * 0.01);
            } else {
                self.orbit.orbit(drag);
            }
        }
        if response.dragged() {
            ui.ctx().set_cursor_icon(CursorIcon::Grabbing);
        }
        if response.is_pointer_button_down_on() && ui.input(|input| input.pointer.secondary_down()) {
            let axis = |more, less| ui.input(|input| f32::from(input.key_down(more)) - f32::from(input.key_down(less)));
            let direction = Vec3::new(axis(Key::D, Key::A), axis(Key::E, Key::Q), axis(Key::W, Key::S));
            if direction != Vec3::ZERO {
                self.orbit
                    .fly(direction * ui.input(|input| input.stable_dt.min(0.1)) * if is_shifted { 2.5 } else { 0.7 });
                ui.ctx().request_repaint();
            }
        }
        let wheel = ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y * ZOOM_PER_POINT).exp());
        if response.hovered() && wheel != 1.0 {
            self.orbit.zoom(wheel);
        }
    }

    /// The lit side follows the drag, which is in radians.
    fn turn_sun(&mut self, drag: Vec2) {
        let scene = &mut self.document.live.scene;
        let suns = scene.lights.iter().filter(|(_, light)| light.kind == LightKind::Directional);
        let sun = suns.max_by(|a, b| a.1.intensity.total_cmp(&b.1.intensity)).map(|(id, _)| id);
        let turn = Quat::from_rotation_y(-drag.x) * Quat::from_axis_angle(scene.camera.rotation * Vec3::X, -drag.y);
        if let Some(sun) = sun.and_then(|id| scene.lights.get_mut(id).ok()) {
            sun.rotation = (turn * sun.rotation).normalize();
            self.note_edit();
        }
    }

    /// Returns where each light can be clicked. A sun has no place, so it is marked only while it is selected.
    fn mark_lights(&self, lens: &Lens, painter: &Painter) -> Vec<(Pos2, Selection)> {
        let placed = self.document.live.scene.lights.iter().filter(|(_, light)| light.kind != LightKind::Directional);
        let marks = placed.take(MOST_LIGHT_MARKS).filter_map(|(id, light)| {
            let at = lens.project(light.position)?;
            let [r, g, b] = light.color.to_array().map(|part| (part * 255.0) as u8);
            painter.circle(
                at,
                LIGHT_MARK_RADIUS,
                Color32::from_black_alpha(110),
                Stroke::new(1.0, Color32::from_white_alpha(170)),
            );
            painter.circle_filled(at, LIGHT_MARK_RADIUS * 0.5, Color32::from_rgb(r, g, b));
            Some((at, Selection::Light(id)))
        });
        marks.collect()
    }

    /// Names the inputs that stand side by side.
    fn label_exhibits(&mut self, lens: &Lens, painter: &Painter) {
        if self.document.inputs.len() < 2 {
            return;
        }
        let live = &mut self.document.live;
        let is_exhibit = |id| matches!(live.object_sources.get(&id), Some(ObjectSource::Input(_)));
        let exhibits: Vec<_> = live
            .scene
            .objects
            .iter()
            .filter(|(id, o)| is_exhibit(*id) && o.visible)
            .map(|(id, o)| (id, o.name.to_string()))
            .collect();
        for (id, name) in exhibits {
            let Some(bounds) = family_bounds(&mut live.scene, id) else { continue };
            let Some(foot) = lens.project(bounds.center - Vec3::Y * bounds.extents.y) else { continue };
            let text = painter.layout_no_wrap(name, FontId::proportional(13.5), theme::TEXT);
            let rect: Rect = Align2::CENTER_TOP.anchor_size(foot + vec2(0.0, 14.0), text.size());
            painter.rect_filled(rect.expand2(vec2(8.0, 3.0)), 4, theme::card().fill);
            painter.galley(rect.min, text, theme::TEXT);
        }
    }
}
