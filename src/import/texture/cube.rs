//! Cutting or projecting one image into the six faces of a cube.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3, Vec4, vec2, vec3};
use image::{ColorType, DynamicImage, Rgba32FImage};
use rayon::prelude::*;

/// How an image holds all directions.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::import) enum CubeLayout {
    /// By its proportions: a strip, a cross, a panorama or a mirror ball.
    Auto,
    MirrorBall,
    Panorama,
}

/// The column and row of +X, -X, +Y, -Y, +Z and -Z, in each grid that holds six faces.
const GRIDS: [([u32; 2], [[u32; 2]; 6]); 4] = [
    ([6, 1], [[0, 0], [1, 0], [2, 0], [3, 0], [4, 0], [5, 0]]),
    ([1, 6], [[0, 0], [0, 1], [0, 2], [0, 3], [0, 4], [0, 5]]),
    ([4, 3], [[2, 1], [0, 1], [1, 0], [1, 2], [1, 1], [3, 1]]),
    ([3, 4], [[2, 1], [0, 1], [1, 0], [1, 2], [1, 1], [1, 3]]),
];

/// The faces, top row first.
pub(super) fn faces(image: &DynamicImage, layout: CubeLayout, max_size: u32) -> Vec<DynamicImage> {
    let (width, height) = (image.width(), image.height());
    let grid = GRIDS.iter().find(|([columns, rows], _)| width >= *columns && width / columns == height / rows);
    match (layout, grid) {
        (CubeLayout::Auto, Some(([columns, _], cells))) => {
            let side = width / columns;
            let mut faces = cells.map(|[column, row]| image.crop_imm(column * side, row * side, side, side));
            if *columns == 3 {
                // The foot of an upright cross folds up behind the cube.
                faces[5] = faces[5].rotate180();
            }
            faces.into()
        }
        (CubeLayout::MirrorBall, _) => project(image, (width / 2).min(max_size), mirror_ball),
        (CubeLayout::Auto, None) if width <= height => faces(image, CubeLayout::MirrorBall, max_size),
        _ => project(image, (width / 4).min(max_size), panorama),
    }
}

fn panorama(direction: Vec3) -> Vec2 {
    vec2(0.5 + direction.x.atan2(direction.z) / TAU, direction.y.clamp(-1.0, 1.0).acos() / PI)
}

fn mirror_ball(direction: Vec3) -> Vec2 {
    let normal = (direction + Vec3::NEG_Z).normalize_or(Vec3::X);
    vec2(normal.x, -normal.y) * 0.5 + 0.5
}

/// `locate` gives a direction's place in the image, from (0, 0) at the top left to (1, 1).
fn project(image: &DynamicImage, side: u32, locate: fn(Vec3) -> Vec2) -> Vec<DynamicImage> {
    let side = side.clamp(1, 2048).next_power_of_two();
    let source = image.to_rgba32f();
    let faces = (0..6).into_par_iter().map(|face| {
        let pixels = Rgba32FImage::from_fn(side, side, |x, y| {
            let [s, t] = [x, y].map(|at| (at as f32 + 0.5) / side as f32 * 2.0 - 1.0);
            let directions = [(1.0, -t, -s), (-1.0, -t, s), (s, 1.0, t), (s, -1.0, -t), (s, -t, 1.0), (-s, -t, -1.0)];
            let (x, y, z) = directions[face];
            sample(&source, locate(vec3(x, y, z).normalize())).to_array().into()
        });
        match image.color() {
            ColorType::Rgb32F | ColorType::Rgba32F => pixels.into(),
            _ => DynamicImage::from(pixels).into_rgba8().into(),
        }
    });
    faces.collect()
}

/// Bilinear; it wraps from left to right.
fn sample(image: &Rgba32FImage, place: Vec2) -> Vec4 {
    let (width, height) = (image.width() as i32, image.height() as i32);
    let place = place * vec2(width as f32, height as f32) - 0.5;
    let (corner, weight) = (place.floor().as_ivec2(), place.fract_gl());
    let texel = |x: i32, y: i32| Vec4::from(image[(x.rem_euclid(width) as u32, y.clamp(0, height - 1) as u32)].0);
    let row = |y| texel(corner.x, y).lerp(texel(corner.x + 1, y), weight.x);
    row(corner.y).lerp(row(corner.y + 1), weight.y)
}
