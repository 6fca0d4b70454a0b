//! The benchmark's cases: a scene, and what changes in it each frame.

use glam::{Vec3, vec3};

use super::field::{self, Field};
use crate::{
    Result,
    math::Transform,
    scene::{ObjectId, Scene},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Case {
    /// 1,000 boxes
    A,
    /// 100,000 boxes of 100 meshes and 1,000 materials
    B,
    /// b, with every object moved each frame
    C,
    /// 1,000,000 boxes
    D,
    /// 100,000 spheres of 512 triangles
    E,
    /// 20,000 boxes, each a mesh of its own
    F,
    /// b, with four shadow cascades and 16 point lights
    Shadowed,
    /// 20,000 blended boxes
    Transparent,
    /// No objects: the least that a frame costs
    Empty,
    /// d, with 1% of the objects moved each frame
    Sparse,
    /// b, with 10,000 objects removed and added each frame
    Churn,
    /// b, with 200 different shaders
    Shaders,
    /// b, with 2,000 textures
    Textures,
    /// b, in chains 1,000 deep whose roots move each frame
    Hierarchy,
    /// One mesh of 10 million triangles
    Model,
    /// 100,000 towers seen from the street
    City,
}

/// A case's scene, while it runs.
pub struct Running {
    pub scene: Scene,
    case: Case,
    /// The objects that change.
    movers: Vec<ObjectId>,
}

impl Case {
    pub const DEFAULT: [Self; 8] =
        [Self::A, Self::B, Self::C, Self::D, Self::E, Self::F, Self::Shadowed, Self::Transparent];

    /// `objects` overrides the case's number.
    pub fn start(self, objects: Option<usize>) -> Result<Running> {
        let usual = Field::of_boxes(100_000, 100, 1000);
        let field = match self {
            Self::A => Field::of_boxes(1000, 10, 10),
            Self::D | Self::Sparse => Field { objects: 1_000_000, ..usual },
            Self::E => Field { shape: field::small_sphere, ..usual },
            Self::F => Field::of_boxes(20_000, 20_000, 1000),
            Self::Transparent => Field { objects: 20_000, is_transparent: true, ..usual },
            Self::Empty => Field::of_boxes(0, 1, 1),
            Self::Shaders => Field { shaders: 200, ..usual },
            Self::Textures => Field { textures: 2000, materials: 2000, ..usual },
            Self::Model => Field { shape: |_| field::sphere(1.0, 2500, 2001), ..Field::of_boxes(1, 1, 1) },
            Self::B | Self::C | Self::Shadowed | Self::Churn | Self::Hierarchy | Self::City => usual,
        };
        let mut scene = Field { objects: objects.unwrap_or(field.objects), ..field }.build()?;
        let every = |scene: &Scene, step| scene.objects.iter().map(|(id, _)| id).step_by(step).collect::<Vec<_>>();
        let mut movers = Vec::new();
        match self {
            Self::Shadowed => field::add_lights(&mut scene)?,
            Self::Sparse => movers = every(&scene, 100),
            Self::Churn => movers = every(&scene, 10),
            Self::Hierarchy => {
                for chain in every(&scene, 1).chunks(1000) {
                    movers.push(chain[0]);
                    // From the leaf up, while each parent's transform is still in world space.
                    for link in chain.windows(2).rev() {
                        let parent = *scene.objects.transform(link[0])?;
                        let child = scene.objects.transform_mut(link[1])?;
                        child.position = parent.rotation.inverse() * (child.position - parent.position);
                        child.rotation = parent.rotation.inverse() * child.rotation;
                    }
                    chain.windows(2).try_for_each(|link| scene.objects.set_parent(link[1], Some(link[0])))?;
                }
            }
            Self::City => {
                scene.objects.update_transforms(|id, tower| {
                    tower.scale = vec3(1.0, 4.0 + 16.0 * field::spread(id.index(), 0), 1.0)
                });
                scene.camera.position = vec3(1.0, 2.0, 1.0);
            }
            _ => {}
        }
        Ok(Running { scene, case: self, movers })
    }
}

impl Running {
    pub fn advance(&mut self, frame: u32) -> Result<()> {
        let scene = &mut self.scene;
        let bob = |id: ObjectId, transform: &mut Transform| {
            transform.position.y = (frame as f32 / 60.0 + id.index() as f32).sin()
        };
        field::turn_camera(scene, frame);
        match self.case {
            Case::C => scene.objects.update_transforms(bob),
            Case::Model => scene.camera.position = scene.camera.rotation * Vec3::NEG_Z * 2.2,
            Case::Churn => {
                for id in &mut self.movers {
                    let (object, transform) = (scene.objects.get(*id)?.clone(), *scene.objects.transform(*id)?);
                    scene.objects.remove(*id)?;
                    *id = scene.objects.add(object, transform);
                }
            }
            _ => self
                .movers
                .iter()
                .try_for_each(|&id| scene.objects.transform_mut(id).map(|transform| bob(id, transform)))?,
        }
        Ok(())
    }
}
