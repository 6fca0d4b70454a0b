//! The scenes in ../shared/conformance, whose pictures come from an independent rasteriser.

use shadewick::{
    diagnostic::Severity,
    import::{self, LoadOptions},
};

use crate::support::*;

#[test]
fn every_scene_matches_its_picture() {
    let Some(folder) = shared("conformance/scenes") else { return };
    let files = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut scenes: Vec<_> = files.filter(|path| path.extension().is_some_and(|ending| ending == "toml")).collect();
    scenes.sort();
    assert!(scenes.len() >= 35);
    let (mut renderer, mut failures) = (Checked::new(), Vec::new());
    for path in scenes {
        let mut loaded = import::load(std::slice::from_ref(&path), &LoadOptions::default());
        assert!(
            loaded.diagnostics.iter().all(|message| message.severity == Severity::Warning),
            "{:?}",
            loaded.diagnostics
        );
        let picture = renderer.draw(&mut loaded.scene, loaded.size.x, loaded.size.y);
        let expected: Vec<_> =
            image::open(path.with_extension("png")).unwrap().to_rgba8().pixels().map(|pixel| pixel.0).collect();
        let wrong = count_differences(&picture.pixels, &expected, 4);
        println!("{}: {wrong} pixels differ", path.display());
        if wrong > 150 {
            failures.push((path.clone(), wrong));
        }
        if path.ends_with("batch-many-materials.toml") {
            let stats = renderer.stats().unwrap();
            assert_eq!((stats.objects, stats.draw_calls), (24, 1));
        }
    }
    assert!(failures.is_empty(), "{failures:#?}");
}
