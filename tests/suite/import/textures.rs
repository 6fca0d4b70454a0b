use image::{DynamicImage, ImageFormat};
use shadewick::{
    glam::uvec3,
    shader::{Filter, TextureKind, Wrap},
};

use super::*;

const RED: [u8; 4] = [255, 0, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];

/// Imports a file with the body of a `TextureImporter`, and further keys of a scene file's table.
fn try_import(name: &str, file: &[u8], importer: &str, keys: &str) -> Loaded {
    let project = Project::new();
    let mipmaps = if importer.contains("mipmaps") { "" } else { "mipmaps: {}, " };
    project.asset(name, 2, file, &format!("TextureImporter: {{{mipmaps}{importer}}}"));
    project.write("scene.toml", format!("globals._Tex = {{ path = '{name}'{keys} }}"));
    project.load("scene.toml")
}

fn imported(name: &str, file: &[u8], importer: &str, keys: &str) -> Texture {
    let loaded = try_import(name, file, importer, keys);
    assert_eq!(messages(&loaded), "");
    texture(&loaded, &loaded.scene.globals["_Tex"]).clone()
}

/// Red above blue, half clear: run-length encoded, and blended onto white as Photoshop saves it.
fn psd() -> Vec<u8> {
    let header = [b"8BPS\0\x01\0\0\0\0\0\0\0\x04".as_slice(), &[0, 0, 0, 2, 0, 0, 0, 2, 0, 8, 0, 3]].concat();
    let sections = [[0; 8].as_slice(), &[0, 0, 0, 6, 0, 0, 0, 2, 0xff, 0xff], &[0, 1]].concat();
    let rows = [255, 127, 0, 127, 0, 255, 255, 128].map(|value| [0xff, value]);
    [header, sections, [0, 2].repeat(8), rows.concat()].concat()
}

#[test]
fn every_format_comes_out_bottom_row_first() {
    let image = DynamicImage::from(image::RgbaImage::from_raw(1, 2, [RED, BLUE].concat()).unwrap());
    for ending in ["png", "tga", "tif", "bmp", "gif"] {
        let file = encode(&image, ImageFormat::from_extension(ending).unwrap());
        assert_eq!(bytes(&imported(&format!("a.{}", ending.to_uppercase()), &file, "", "")), [BLUE, RED], "{ending}");
    }
    assert_eq!(bytes(&imported("deep.png", &encode(&image.to_rgb16().into(), ImageFormat::Png), "", "")), [BLUE, RED]);
    assert_eq!(bytes(&imported("a.psd", &psd(), "", "")), [[0, 0, 255, 128], [0, 0, 255, 128], RED, RED]);
    let gray = DynamicImage::from(image::GrayImage::from_pixel(1, 1, [96].into()));
    for (name, format) in
        [("gray.png", ImageFormat::Png), ("a.jpg", ImageFormat::Jpeg), ("jpeg.png", ImageFormat::Jpeg)]
    {
        assert_eq!(bytes(&imported(name, &encode(&gray, format), "", "")), [[96, 96, 96, 255]], "{name}");
    }
}

#[test]
fn a_tiffs_extra_channel_is_alpha_even_if_the_file_does_not_say_so() {
    for (samples, expected) in [(&[1, 2, 3, 4][..], [1, 2, 3, 4]), (&[1, 4], [1, 1, 1, 4])] {
        let count = samples.len() as u16;
        // Size, bits, grey or RGB, where the data is, samples a pixel, the data's size, and "unspecified".
        let tags = [(256, 1), (257, 1), (258, 8), (262, count / 2), (273, 8), (277, count), (279, count), (338, 0)];
        let directory = tags.map(|(tag, value): (u16, u16)| [tag, 3, 1, 0, value, 0].map(u16::to_le_bytes).concat());
        let data = [samples, &[0; 4][samples.len()..]].concat();
        let file = [b"II*\0\x0c\0\0\0".to_vec(), data, vec![8, 0], directory.concat(), vec![0; 4]].concat();
        assert_eq!(bytes(&imported("a.tif", &file, "", "")), [expected]);
    }
}

#[test]
fn hdr_images_keep_their_range_and_are_encoded_for_a_gamma_project() {
    let image = DynamicImage::from(image::Rgb32FImage::from_pixel(1, 1, [4.0, 0.25, 0.0].into()));
    for (name, format) in [("a.exr", ImageFormat::OpenExr), ("a.hdr", ImageFormat::Hdr)] {
        for (keys, expected) in [(", srgb = false", [4.0, 0.25]), ("", [1.825, 0.537])] {
            let texture = imported(name, &encode(&image, format), "", keys);
            let Texels::Halves(texels) = texture.texels() else { panic!("expected halves") };
            assert!((0..2).all(|i| (texels[0][i].to_f32() - expected[i]).abs() < 0.01), "{name}: {texels:?}");
        }
    }
}

#[test]
fn import_settings_apply_and_a_scene_file_overrides_them() {
    let file = png(100, &[[30, 60, 90, 7]; 100 * 40]);
    let importer = "mipmaps: {enableMipMap: 0, sRGBTexture: 0}, nPOTScale: 1, alphaUsage: 2, \
        textureSettings: {filterMode: 0, aniso: 4, wrapU: 1, wrapV: 2, wrapW: -1}";
    let texture = imported("a.png", &file, importer, "");
    assert_eq!((texture.size(), texture.srgb, texture.mipmaps), (uvec3(128, 32, 1), false, false));
    assert_eq!(
        (texture.sampler.filter, texture.sampler.wrap),
        (Filter::Point, [Wrap::Clamp, Wrap::Mirror, Wrap::Repeat])
    );
    assert_eq!(bytes(&texture)[0], [30, 60, 90, 60]);
    let limited =
        "maxTextureSize: 2048, platformSettings: [{buildTarget: Standalone, maxTextureSize: 50, overridden: 1}]";
    assert_eq!(imported("a.png", &file, limited, "").size(), uvec3(50, 20, 1));
    let texture = imported("a.png", &file, importer, ", wrap = 'repeat', mipmaps = true, alpha = 'none'");
    assert_eq!((texture.sampler.wrap[0], texture.mipmaps, bytes(&texture)[0][3]), (Wrap::Repeat, true, 255));
    let fringe = png(2, &[RED, [0; 4]]);
    assert_eq!(bytes(&imported("a.png", &fringe, "alphaIsTransparency: 1", "")), [RED, [255, 0, 0, 0]]);
}

#[test]
fn normal_maps_hold_x_in_alpha_and_lean_away_from_higher_ground() {
    let texture = imported("a.png", &png(1, &[[10, 20, 250, 255]]), "textureType: 1", "");
    assert_eq!((bytes(&texture), texture.srgb), ([[255, 20, 255, 10]].as_slice(), false));
    let rising_to_top_right = [20, 30, 40, 10, 20, 30, 0, 10, 20].map(|gray| [gray, gray, gray, 255]);
    let texture =
        imported("a.png", &png(3, &rising_to_top_right), "textureType: 1, bumpmap: {convertToNormalMap: 1}", "");
    let [_, y, _, x] = bytes(&texture)[4];
    assert!(x == y && x < 110, "({x}, {y})");
}

#[test]
fn cube_layouts_give_faces_in_order() {
    // Each cell holds the number of the face that it shows.
    let cross = [9, 2, 9, 9, 1, 4, 0, 5, 9, 3, 9, 9];
    let upright_cross = [9, 2, 9, 1, 4, 0, 9, 3, 9, 9, 5, 9];
    for (width, cells) in [(6, &[0, 1, 2, 3, 4, 5][..]), (1, &[0, 1, 2, 3, 4, 5]), (4, &cross), (3, &upright_cross)] {
        let file = png(width, &Vec::from_iter(cells.iter().map(|&face| [face; 4])));
        let texture = imported("a.png", &file, "textureShape: 2, generateCubemap: 6", "");
        assert_eq!(
            (texture.kind(), bytes(&texture)),
            (TextureKind::Cube, [0, 1, 2, 3, 4, 5].map(|face| [face; 4]).as_slice())
        );
    }
    // Red grows to the right and green downwards, so each face's middle tells where it looks.
    let panorama: Vec<_> = (0..64 * 32).map(|at| [(at % 64 * 4 + 2) as u8, (at / 64 * 8 + 4) as u8, 0, 255]).collect();
    let texture = imported("a.png", &png(64, &panorama), "generateCubemap: 2", "");
    let middle = |face: usize| bytes(&texture)[face * 256 + 8 * 16 + 8].map(|channel| (u32::from(channel) + 16) / 32);
    assert_eq!([0, 1, 4].map(|face| [middle(face)[0], middle(face)[1]]), [[6, 4], [2, 4], [4, 4]]);
    assert_eq!([middle(2)[1], middle(3)[1]], [0, 8]);
}

#[test]
fn a_grid_is_cut_into_slices() {
    let texture =
        imported("a.png", &png(2, &[[0; 4], [1; 4], [2; 4], [3; 4]]), "", ", shape = 'volume', slices = [2, 2]");
    assert_eq!((texture.size(), bytes(&texture)), (uvec3(1, 1, 4), [[0; 4], [1; 4], [2; 4], [3; 4]].as_slice()));
}

#[test]
fn files_that_are_no_images_say_why() {
    let mut huge = psd();
    huge[14..22].fill(0x7f);
    for (name, file, cause) in [
        ("a.png", b"version https://git-lfs.github.com/spec/v1\n".as_slice(), "git lfs pull"),
        ("a.png", b"", "empty"),
        ("a.png", &png(1, &[RED])[..40], "cannot decode"),
        ("a.psd", &huge, "pixels"),
    ] {
        assert_reports(&try_import(name, file, "", ""), Severity::Error, &[name, cause]);
    }
    let project = Project::new();
    project.write("a.psd", psd());
    survives_damage(&project, "a.psd", "a.psd");
}
