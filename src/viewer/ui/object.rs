//! The selected object or light, and the matrices that take an object to the picture.

use egui::{Label, RichText, Ui, color_picker::Alpha};
use glam::{Mat4, Quat, Vec3};

use super::{
    scene::describe,
    widgets::{choice, color, count, heading, matrix, note, numbers, row, slider},
};
use crate::{
    Result,
    math::{euler, euler_angles},
    scene::{LightId, LightKind, ObjectId, Shadows},
    viewer::app::{App, Selection},
};

const KINDS: [(LightKind, &str); 3] =
    [(LightKind::Directional, "Directional"), (LightKind::Point, "Point"), (LightKind::Spot, "Spot")];
const SHADOWS: [(Shadows, &str); 3] = [(Shadows::None, "None"), (Shadows::Hard, "Hard"), (Shadows::Soft, "Soft")];

fn vector(ui: &mut Ui, name: &str, value: &mut Vec3) {
    row(ui, name, |ui| numbers(ui, value.as_mut(), 0.01));
}

fn rotation(ui: &mut Ui, value: &mut Quat) {
    // Remembered, since many sets of angles give one rotation, and the fields would jump between them.
    let id = ui.id().with("angles");
    let known = ui.data(|data| data.get_temp::<Vec3>(id)).filter(|&angles| euler(angles) == *value);
    let mut angles = known.unwrap_or_else(|| euler_angles(*value));
    if row(ui, "Rotation", |ui| numbers(ui, angles.as_mut(), 0.5)) {
        *value = euler(angles);
        ui.data_mut(|data| data.insert_temp(id, angles));
    }
}

impl App {
    pub(super) fn object_tab(&mut self, ui: &mut Ui) {
        let scene = &self.document.live.scene;
        let only =
            scene.objects.iter().next().filter(|_| scene.objects.len() == 1).map(|(id, _)| Selection::Object(id));
        let Some(selection) = self.selection.or(only) else {
            return note(ui, "Click an object or a light in the picture, or choose one under Scene.");
        };
        ui.add(Label::new(RichText::new(describe(scene, selection)).heading()).truncate());
        let edited = match selection {
            Selection::Object(id) => self.object_fields(ui, id),
            Selection::Light(id) => self.light_fields(ui, id),
        };
        if edited.is_ok_and(|is_edited| is_edited) {
            self.note_edit();
        }
    }

    fn object_fields(&mut self, ui: &mut Ui, id: ObjectId) -> Result<bool> {
        let scene = &mut self.document.live.scene;
        let (object, before) = (scene.objects.get(id)?, *scene.objects.transform(id)?);
        if let Some(mesh) = object.mesh.and_then(|mesh| scene.meshes.get(mesh).ok()).map(|mesh| mesh.data()) {
            let [vertices, triangles] =
                [mesh.positions.len(), mesh.indices.len() / 3].map(|number| count(number as u64));
            note(ui, format!("{vertices} vertices, {triangles} triangles"));
        }
        let (mut transform, mut is_visible) = (before, object.visible);
        vector(ui, "Position", &mut transform.position);
        rotation(ui, &mut transform.rotation);
        vector(ui, "Scale", &mut transform.scale);
        let is_edited = row(ui, "Visible", |ui| ui.checkbox(&mut is_visible, "").changed()) || transform != before;
        if is_edited {
            (*scene.objects.transform_mut(id)?, scene.objects.get_mut(id)?.visible) = (transform, is_visible);
        }
        let (world, size) = (scene.objects.world_matrix(id)?, self.frame.size.as_vec2());
        let chain = scene.camera.matrix_chain(world.into(), size.x / size.y);
        let matrices = [
            ("M", "UNITY_MATRIX_M: object to world", chain.m, 4),
            ("V", "UNITY_MATRIX_V: world to view, which looks down -Z", chain.v, 4),
            ("P", "UNITY_MATRIX_P: view to clip, with Y and depth reversed", chain.p, 4),
            ("MV", "UNITY_MATRIX_MV: object to view", chain.mv(), 4),
            ("MVP", "What UnityObjectToClipPos multiplies by", chain.mvp(), 4),
            ("Normal", "The inverse transpose of M: normals to world", Mat4::from_mat3a(chain.normal()), 3),
            ("IT_MV", "UNITY_MATRIX_IT_MV: normals to view", chain.it_mv(), 3),
        ];
        ui.spacing_mut().item_spacing.y = 2.0;
        for (name, meaning, values, side) in matrices {
            heading(ui, name);
            note(ui, meaning);
            matrix(ui, values, side);
        }
        Ok(is_edited)
    }

    fn light_fields(&mut self, ui: &mut Ui, id: LightId) -> Result<bool> {
        let lights = &mut self.document.live.scene.lights;
        let mut light = lights.get(id)?.clone();
        row(ui, "Type", |ui| choice(ui, ui.available_width(), &mut light.kind, &KINDS));
        if light.kind != LightKind::Directional {
            vector(ui, "Position", &mut light.position);
            row(ui, "Range", |ui| slider(ui, &mut light.range, 0.0..=100.0, 2.0));
        }
        if light.kind != LightKind::Point {
            rotation(ui, &mut light.rotation);
        }
        if light.kind == LightKind::Spot {
            row(ui, "Spot angle", |ui| slider(ui, &mut light.spot_angle, 1.0..=179.0, 1.0));
            light.spot_angle = light.spot_angle.clamp(1.0, 179.0);
        }
        let mut tint = light.color.extend(1.0);
        row(ui, "Colour", |ui| color(ui, &mut tint, Alpha::Opaque, false));
        light.color = tint.truncate();
        row(ui, "Intensity", |ui| slider(ui, &mut light.intensity, 0.0..=8.0, 2.0));
        row(ui, "Shadows", |ui| choice(ui, ui.available_width(), &mut light.shadows, &SHADOWS));
        let is_edited = light != *lights.get(id)?;
        if is_edited {
            *lights.get_mut(id)? = light;
        }
        Ok(is_edited)
    }
}
