//! Batching never changes the picture, and a frame costs what changed. Counts are checked here; times never.

use shadewick::{
    Error,
    glam::{Vec3, Vec4, vec3},
    math::{Projection, Transform, euler},
    render::{BreakReason, Fault, FrameOptions, RendererOptions, Tuning, stock},
    scene::*,
};

use crate::support::*;

struct Dice(fastrand::Rng);

impl Dice {
    fn vector(&mut self, low: f32, high: f32) -> Vec3 {
        Vec3::from([(); 3].map(|()| low + (high - low) * self.0.f32()))
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.0.usize(..choices.len())].clone()
    }

    fn transform(&mut self) -> Transform {
        // Some are mirrored, and some so small that most of their triangles cover no pixel.
        let scale = self.vector(0.3, 1.5) * vec3(self.pick(&[1.0, 1.0, -1.0]), 1.0, 1.0) * self.pick(&[1.0, 1.0, 0.2]);
        Transform { position: self.vector(-4.0, 4.0), rotation: euler(self.vector(0.0, 360.0)), scale }
    }

    fn texture(&mut self) -> Texture {
        Texture::rgba(2, 2, [(); 4].map(|()| self.0.u32(..).to_le_bytes())).unwrap()
    }
}

fn kinds_of_material() -> Vec<Material> {
    let late = r#"Tags { "Queue" = "Transparent" }"#;
    let textured = |head| pass(head, "sampler2D _MainTex;", "_Color * tex2D(_MainTex, i.uv)");
    let blend = "Blend SrcAlpha OneMinusSrcAlpha ZWrite Off";
    [
        light_passes(),
        light_passes(),
        textured("Cull Off"),
        textured("Cull Front") + &pass("", "#define SWAY", "_Color.bgra"),
        textured("Stencil { Ref 1 Pass Replace }")
            + &pass("ZTest Always Stencil { Ref 1 Comp NotEqual }", "#define SWAY", "1 - _Color"),
        late.to_owned() + &textured(blend),
        late.to_owned() + &textured(&format!("{blend} Cull Front")) + &light_passes(),
        format!("{late} GrabPass {{}} {}", pass("", "sampler2D _GrabTexture;", "1 - tex2Dproj(_GrabTexture, i.grab)")),
    ]
    .map(|body| material_of(&body))
    .into()
}

/// A random scene, and the means to edit it.
struct World {
    scene: Scene,
    dice: Dice,
    meshes: Vec<MeshId>,
    textures: Vec<TextureId>,
    materials: Vec<MaterialId>,
}

impl World {
    fn new(seed: u64, kinds: &[Material], objects: usize) -> Self {
        let (mut scene, mut dice) = (stage(), Dice(fastrand::Rng::with_seed(seed)));
        scene.camera.projection = Projection::Perspective { fov: 70.0 };
        scene.settings.shadows.distance = 15.0;
        scene.globals.insert("_Sway".into(), Value::Float(0.2));
        for kind in [LightKind::Directional, LightKind::Point, LightKind::Spot, LightKind::Point, LightKind::Point] {
            let (Transform { position, rotation, .. }, color) = (dice.transform(), dice.vector(0.1, 0.8));
            let shadows = if scene.lights.len() < 3 { Shadows::Hard } else { Shadows::None };
            scene.lights.add(Light {
                kind,
                position,
                rotation,
                color,
                shadows,
                range: 6.0,
                spot_angle: 100.0,
                ..Light::default()
            });
        }
        let meshes = [Primitive::Cube, Primitive::Sphere, Primitive::Quad, Primitive::Cylinder]
            .map(|shape| scene.meshes.add(shape.mesh()))
            .into();
        let textures = (0..3).map(|_| scene.textures.add(dice.texture())).collect();
        let mut world = Self { scene, dice, meshes, textures, materials: Vec::new() };
        for kind in kinds.iter().chain(kinds) {
            let material = world.tinted(kind);
            world.materials.push(world.scene.materials.add(material));
        }
        (0..objects).for_each(|_| world.add());
        world
    }

    fn tinted(&mut self, kind: &Material) -> Material {
        kind.clone()
            .with("_Color", self.dice.vector(0.2, 1.0).extend(0.6))
            .with("_MainTex", self.dice.pick(&self.textures))
    }

    fn add(&mut self) {
        let mut object = Object::new(self.dice.pick(&self.meshes), self.dice.pick(&self.materials));
        match self.dice.0.u8(..8) {
            0 => object.materials.push(self.dice.pick(&self.materials)),
            1 => {
                object.properties =
                    Some(Box::new([("_Color".into(), Value::Vector(self.dice.vector(0.0, 1.0).extend(0.5)))].into()))
            }
            2 => object.receive_shadows = false,
            _ => {}
        }
        self.scene.objects.add(object, self.dice.transform());
    }

    fn edit(&mut self, kinds: &[Material]) {
        let objects: Vec<_> = self.scene.objects.iter().map(|(id, _)| id).collect();
        let (object, other) = (self.dice.pick(&objects), self.dice.pick(&objects));
        let (scene, dice) = (&mut self.scene, &mut self.dice);
        match dice.0.u8(..12) {
            0 | 1 => self.add(),
            2 if objects.len() > 20 => scene.objects.remove(object).unwrap(),
            3 => _ = scene.objects.set_parent(object, Some(other)),
            4 => scene.objects.get_mut(object).unwrap().materials[0] = dice.pick(&self.materials),
            5 => {
                let (id, kind) = (dice.pick(&self.materials), dice.pick(kinds));
                *self.scene.materials.get_mut(id).unwrap() = self.tinted(&kind);
            }
            6 => scene
                .materials
                .get_mut(dice.pick(&self.materials))
                .unwrap()
                .set("_Color", dice.vector(0.0, 1.0).extend(0.4)),
            7 => {
                *scene.meshes.get_mut(dice.pick(&self.meshes)).unwrap() =
                    dice.pick(&[Primitive::Capsule, Primitive::Cube]).mesh()
            }
            8 => *scene.textures.get_mut(dice.pick(&self.textures)).unwrap() = dice.texture(),
            9 => {
                let lights: Vec<_> = scene.lights.iter().map(|(id, _)| id).collect();
                scene.lights.get_mut(dice.pick(&lights)).unwrap().position = dice.vector(-4.0, 4.0);
            }
            _ => *scene.objects.transform_mut(object).unwrap() = dice.transform(),
        }
    }
}

pub fn pinned(ways: bool, stream_triangles: Option<u32>) -> Checked {
    let ways = Some(ways);
    let tuning = Tuning {
        cull_triangles: ways,
        cull_hidden_triangles: ways,
        clear_color_in_compute: ways,
        clear_depth_by_copy: ways,
        stream_triangles,
    };
    Checked::with(RendererOptions { tuning, ..RendererOptions::default() })
}

#[test]
fn random_edited_scenes_look_the_same_with_batching_on_and_off() {
    let kinds = kinds_of_material();
    let mut renderers = [pinned(true, None), pinned(false, None), pinned(true, Some(700))];
    for seed in 0..6 {
        let renderer = &mut renderers[seed as usize % 3];
        println!("seed {seed}");
        let mut world = World::new(seed, &kinds, 60);
        let mut pictures = Vec::new();
        for _ in 0..4 {
            (0..12).for_each(|_| world.edit(&kinds));
            pictures.push(renderer.draw(&mut world.scene, 96, 72));
        }
        assert!(
            count_differences(&pictures[0].pixels, &pictures[3].pixels, 0) > 100,
            "seed {seed}: the edits did not show"
        );
        assert!(renderer.stats().unwrap().saved_by_batching > 0 || seed % 3 == 2);
    }
}

#[test]
fn an_edited_scene_looks_like_the_same_scene_drawn_afresh() {
    // Only materials whose picture no order of drawing can change.
    let kinds = &kinds_of_material()[..3];
    let (mut following, mut fresh) = (pinned(true, None), pinned(false, None));
    let mut world = World::new(99, kinds, 80);
    for round in 0..6 {
        (0..15).for_each(|_| world.edit(kinds));
        // Two materials on one submesh tie in depth, and a tie may fall either way.
        let coated: Vec<_> =
            world.scene.objects.iter().filter(|(_, object)| object.materials.len() > 1).map(|(id, _)| id).collect();
        coated.into_iter().for_each(|id| world.scene.objects.get_mut(id).unwrap().materials.truncate(1));
        let options = FrameOptions::sized(96, 72);
        let expected = fresh.picture(&mut world.scene.clone(), &options).unwrap();
        assert_eq!(
            count_differences(&following.picture(&mut world.scene, &options).unwrap().pixels, &expected.pixels, 0),
            0,
            "round {round}"
        );
    }
}

/// A grid of cubes of 10 materials on the ground, seen from above at a slant.
pub fn grid(side: usize, kind: &Material) -> (Scene, Vec<ObjectId>) {
    let mut scene = Scene::new();
    (scene.camera.position, scene.camera.rotation) = (vec3(0.0, 9.0, -12.0), euler(vec3(30.0, 10.0, 0.0)));
    scene.lights.add(Light::default());
    let mesh = scene.meshes.add(Primitive::Cube.mesh());
    let materials: Vec<_> = (0..10)
        .map(|index| scene.materials.add(kind.clone().with("_Color", Vec4::splat(0.1 * index as f32))))
        .collect();
    let place =
        |index: usize| Transform::at(vec3((index % side) as f32 - side as f32 / 2.0, 0.0, (index / side) as f32) * 1.5);
    let objects = (0..side * side)
        .map(|index| scene.objects.add(Object::new(mesh, materials[index % 10]), place(index)))
        .collect();
    (scene, objects)
}

pub fn lambert() -> Material {
    Material::new(stock::shader("Shadewick/Lambert").unwrap())
}

#[test]
fn culled_triangles_and_an_overflowing_stream_change_no_pixel() {
    for (mut renderer, overflows) in
        [(pinned(true, None), false), (pinned(true, Some(900)), true), (pinned(false, Some(3000)), true)]
    {
        let (mut scene, _) = grid(90, &lambert());
        for msaa in [1, 4] {
            scene.settings.msaa = msaa;
            renderer.draw(&mut scene, 160, 90);
            let stats = renderer.stats().unwrap();
            assert_eq!(stats.draw_calls > 1, overflows);
            assert_eq!(stats.draw_calls + stats.saved_by_batching, stats.visible_objects);
        }
    }
}

#[test]
fn uploads_follow_the_edits_and_not_the_scene() {
    let mut renderer = pinned(false, None);
    let [small, large] = [20, 200].map(|side| {
        let (mut scene, objects) = grid(side, &lambert());
        let mut uploaded = |scene: &mut Scene| {
            renderer.render(scene, &FrameOptions::sized(16, 16)).unwrap();
            renderer.stats().unwrap().uploaded_bytes
        };
        uploaded(&mut scene);
        let still = uploaded(&mut scene);
        objects
            .iter()
            .step_by(objects.len() / 100)
            .for_each(|&id| scene.objects.transform_mut(id).unwrap().position.y = 1.0);
        (still, uploaded(&mut scene))
    });
    assert_eq!(small, large);
    assert!(small.0 < 8192 && small.1 - small.0 == 100 * 52, "{small:?}");
}

#[test]
fn draw_calls_with_shadows_and_lights_do_not_grow_with_the_objects() {
    let mut renderer = pinned(true, None);
    let [few, many] = [40, 120].map(|side| {
        let (mut scene, _) = grid(side, &material_of(&light_passes()));
        for index in 0..16 {
            let position = vec3((index % 4) as f32 * 6.0 - 9.0, 2.0, (index / 4) as f32 * 6.0);
            scene.lights.add(Light { kind: LightKind::Point, position, shadows: Shadows::None, ..Light::default() });
        }
        renderer.render(&mut scene, &FrameOptions::sized(64, 36)).unwrap();
        renderer.stats().unwrap().draw_calls
    });
    // At most: depth, four cascades, the base pass and three further lights.
    assert!(few >= 6 && many <= 9, "{few} and {many}");
}

#[test]
fn each_batch_says_why_it_began() {
    let mut scene = stage();
    let plain = material_of(&pass("Cull [_Sway]", "", "_Color"));
    let mirrored = Transform { scale: vec3(-1.0, 1.0, 1.0), ..Transform::default() };
    add(&mut scene, Primitive::Cube, plain.clone(), Transform::default());
    add(&mut scene, Primitive::Cube, plain.clone(), mirrored);
    add(&mut scene, Primitive::Cube, plain.with("_Sway", 2.0), mirrored);
    add(&mut scene, Primitive::Cube, lambert(), mirrored);
    let mut renderer = Checked::new();
    renderer.draw(&mut scene, 8, 8);
    let reasons: Vec<_> = renderer.stats().unwrap().batches.iter().map(|batch| batch.reason).collect();
    assert_eq!(reasons, [BreakReason::First, BreakReason::Mirrored, BreakReason::State, BreakReason::Shader]);
}

#[test]
fn textures_split_batches_only_without_descriptor_indexing() {
    for bindless in [true, false] {
        let mut scene = stage();
        scene.settings.ambient = Ambient::flat(Vec3::ONE);
        for (x, texel) in [(-0.5, [255, 0, 0, 255]), (0.5, [0, 255, 0, 255])] {
            let texture = scene.textures.add(Texture::rgba(1, 1, [texel]).unwrap());
            add(&mut scene, Primitive::Quad, lambert().with("_MainTex", texture), Transform::at(Vec3::X * x));
        }
        let mut renderer = Checked::with(RendererOptions { bindless, ..RendererOptions::default() });
        let picture = renderer.draw(&mut scene, 8, 8);
        assert_eq!([picture.at(2, 4), picture.at(6, 4)], [[255, 0, 0, 255], [0, 255, 0, 255]]);
        let expected = if renderer.device().bindless { 1 } else { 2 };
        assert_eq!(renderer.stats().unwrap().draw_calls, expected);
    }
}

#[test]
fn running_out_of_memory_at_any_point_leaves_the_renderer_usable() {
    let mut world = World::new(7, &kinds_of_material()[..3], 30);
    let mut renderer = pinned(true, None);
    let expected = renderer.draw(&mut world.scene, 48, 32);
    let mut failures = 0;
    for allowed in 0.. {
        // A copy is a new scene to the renderer, and another size needs new targets.
        renderer.render(&mut stage(), &FrameOptions::sized(1, 1)).unwrap();
        renderer.inject(Fault::OutOfMemoryAfter(Some(allowed))).unwrap();
        let outcome = renderer.picture(&mut world.scene, &FrameOptions::sized(48, 32));
        renderer.inject(Fault::OutOfMemoryAfter(None)).unwrap();
        match outcome {
            Ok(_) => break,
            Err(error) => assert!(matches!(error, Error::OutOfMemory), "{error}"),
        }
        failures += 1;
        assert_eq!(renderer.picture(&mut world.scene, &FrameOptions::sized(48, 32)).unwrap(), expected);
    }
    assert!(failures > 10);
}

#[test]
fn bad_frames_stale_handles_and_a_lost_device_are_errors() {
    let (mut scene, mut renderer) = (stage(), Checked::new());
    let object = add(&mut scene, Primitive::Quad, lambert(), filling(0.0));
    for (width, height) in [(0, 4), (4, 100_000)] {
        assert!(
            renderer
                .render(&mut scene, &FrameOptions::sized(width, height))
                .unwrap_err()
                .to_string()
                .contains("each side")
        );
    }
    let material = scene.objects.get(object).unwrap().materials[0];
    renderer.draw(&mut scene, 4, 4);
    scene.materials.remove(material).unwrap();
    assert!(matches!(scene.materials.get(material), Err(Error::StaleHandle("material"))));
    assert!(stage().objects.get(object).is_err());
    assert_eq!(renderer.draw(&mut scene, 4, 4).at(1, 1), [255, 0, 255, 255]);
    for scale in [f32::NAN, 0.0, f32::INFINITY] {
        scene.objects.add(
            scene.objects.get(object).unwrap().clone(),
            Transform { scale: Vec3::splat(scale), ..Transform::default() },
        );
    }
    assert_eq!(renderer.draw(&mut scene, 4, 4).at(1, 1), [255, 0, 255, 255]);
    renderer.render(&mut scene, &FrameOptions::sized(4, 4)).unwrap();
    renderer.inject(Fault::DeviceLost).unwrap();
    assert!(matches!(renderer.render(&mut scene, &FrameOptions::sized(4, 4)), Err(Error::DeviceLost)));
}

/// Set `SHADEWICK_SOAK_FRAMES` for a long run.
#[test]
fn things_coming_and_going_leave_nothing_behind() {
    let frames: usize = std::env::var("SHADEWICK_SOAK_FRAMES").map_or(400, |frames| frames.parse().unwrap());
    let (mut scene, mut renderer, mut dice) = (stage(), pinned(false, None), Dice(fastrand::Rng::with_seed(1)));
    let (cube, mut living, mut samples) = (Primitive::Cube.mesh(), std::collections::VecDeque::new(), Vec::new());
    for frame in 1..=frames {
        let (mesh, texture) = (scene.meshes.add(cube.clone()), scene.textures.add(dice.texture()));
        let material =
            scene.materials.add(lambert().with("_MainTex", texture).with("_Color", dice.vector(0.0, 1.0).extend(1.0)));
        let objects = [(); 3].map(|()| scene.objects.add(Object::new(mesh, material), dice.transform()));
        living.push_back((mesh, texture, material, objects));
        if let Some((mesh, texture, material, objects)) = living.pop_front_if(|_| frame > 4) {
            objects.into_iter().for_each(|object| scene.objects.remove(object).unwrap());
            assert!(
                scene.meshes.remove(mesh).is_ok()
                    && scene.textures.remove(texture).is_ok()
                    && scene.materials.remove(material).is_ok()
            );
        }
        renderer.render(&mut scene, &FrameOptions::sized(8, 8)).unwrap();
        if frame.is_multiple_of(frames / 4) {
            let stats = renderer.stats().unwrap();
            samples.push((stats.gpu_memory_bytes, stats.vulkan_objects, stats.shared_records));
        }
    }
    println!("{samples:?}");
    assert!(
        samples[3].0 <= samples[0].0 + 4096 && samples[3].1 <= samples[0].1 + 2 && samples[3].2 == samples[0].2,
        "{samples:?}"
    );
}
