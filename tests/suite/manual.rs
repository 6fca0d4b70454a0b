//! The manual's commands and links. Its Rust samples are documentation tests.

use std::{fs, path::Path, process::Command};

fn block<'a>(page: &'a str, language: &str) -> &'a str {
    page.split_once(&format!("```{language}\n")).unwrap().1.split_once("```").unwrap().0
}

#[test]
fn the_commands_of_getting_started_work() {
    let (page, folder) = (include_str!("../../docs/getting-started.md"), tempfile::tempdir().unwrap());
    fs::write(folder.path().join("toon.shader"), block(page, "shaderlab")).unwrap();
    for line in block(page, "sh").lines() {
        let arguments = line.strip_prefix("shadewick ").unwrap().split(' ');
        let output = Command::new(env!("CARGO_BIN_EXE_shadewick"))
            .args(arguments)
            .arg("--deny-warnings")
            .current_dir(&folder)
            .output()
            .unwrap();
        assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
    }
    let [red, green, blue] = image::open(folder.path().join("toon.png")).unwrap().to_rgb8().get_pixel(160, 120).0;
    assert!(red > green && green > blue, "the capsule is not orange");
}

#[test]
fn every_link_leads_to_a_file() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let pages =
        fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path()).filter(|path| path.is_file());
    for page in pages.chain([root.join("README.md")]) {
        for link in fs::read_to_string(&page).unwrap().split("](").skip(1).filter(|link| !link.starts_with("http")) {
            let target = link.split([')', '#']).next().unwrap();
            assert!(page.parent().unwrap().join(target).exists(), "{} links to {target}", page.display());
        }
    }
}
