use shadewick::{glam::vec4, shader::TextureKind};

use super::{unity_scenes::*, *};

/// A value with its type, which gives both a node of the type tree and the object's bytes.
#[derive(Clone)]
struct Node {
    type_name: &'static str,
    name: &'static str,
    /// A leaf's, little-endian.
    bytes: Vec<u8>,
    children: Vec<Node>,
}

fn leaf(type_name: &'static str, name: &'static str, bytes: &[u8]) -> Node {
    Node { type_name, name, bytes: bytes.into(), children: Vec::new() }
}

fn group(type_name: &'static str, name: &'static str, children: impl Into<Vec<Node>>) -> Node {
    Node { type_name, name, bytes: Vec::new(), children: children.into() }
}

fn int(name: &'static str, value: i32) -> Node {
    leaf("int", name, &value.to_le_bytes())
}

fn array(type_name: &'static str, name: &'static str, items: Vec<Node>) -> Node {
    group(type_name, name, [group("Array", "Array", [vec![int("size", items.len() as i32)], items].concat())])
}

fn blob(type_name: &'static str, name: &'static str, bytes: &[u8]) -> Node {
    array(type_name, name, bytes.iter().map(|&byte| leaf("char", "data", &[byte])).collect())
}

fn pointer(name: &'static str, file: i32, id: i32) -> Node {
    group("PPtr<Object>", name, [int("m_FileID", file), int("m_PathID", id)])
}

impl Node {
    /// An array's type has its size and one item.
    fn typed_children(&self) -> &[Self] {
        if self.name == "Array" { &self.children[..2] } else { &self.children }
    }

    /// Its size, index, whether it is an array, and its flags.
    fn numbers(&self) -> [i32; 4] {
        let is_array = i32::from(self.name == "Array");
        [if self.children.is_empty() { self.bytes.len() as i32 } else { -1 }, 0, is_array, is_array * 0x4000]
    }

    fn write_data(&self, data: &mut Vec<u8>) {
        data.extend(&self.bytes);
        self.children.iter().for_each(|child| child.write_data(data));
        if self.name == "Array" {
            data.resize(data.len().next_multiple_of(4), 0);
        }
    }

    fn write_nested(&self, file: &mut Vec<u8>) {
        let [size, index, is_array, flags] = self.numbers();
        file.extend(format!("{}\0{}\0", self.type_name, self.name).bytes());
        file.extend(words(&[size, index, is_array, 1, flags, self.typed_children().len() as i32]));
        self.typed_children().iter().for_each(|child| child.write_nested(file));
    }

    fn write_flat(&self, version: i32, depth: u8, nodes: &mut Vec<Vec<u8>>, names: &mut Vec<u8>) {
        let [type_name, name] = [self.type_name, self.name].map(|name| {
            let common = [("Array", 49), ("float", 161), ("m_Name", 427), ("string", 840)]
                .into_iter()
                .find(|known| known.0 == name);
            names.extend(name.bytes().chain([0]));
            common.map_or((names.len() - name.len() - 1) as i32, |(_, offset)| i32::MIN | offset)
        });
        let [size, index, is_array, flags] = self.numbers();
        let hash = vec![0; if version >= 19 { 8 } else { 0 }];
        nodes.push([vec![1, 0, depth, is_array as u8], words(&[type_name, name, size, index, flags]), hash].concat());
        self.typed_children().iter().for_each(|child| child.write_flat(version, depth + 1, nodes, names));
    }
}

fn words(numbers: &[i32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

/// A file of one object, whose only external file has the GUID 1.
fn binary_file(version: i32, class: i32, fields: Vec<Node>) -> Vec<u8> {
    let (root, mut data) = (group("Object", "Base", fields), Vec::new());
    root.write_data(&mut data);
    let when = |holds: bool, bytes: &[u8]| if holds { bytes.to_vec() } else { Vec::new() };
    let mut file = vec![0; if version >= 22 { 48 } else { 20 }];
    file[8..12].copy_from_slice(&version.to_be_bytes());
    file.extend([b"5.3.1f1\0".to_vec(), words(&[-2]), when(version >= 13, &[1]), words(&[1, class])].concat());
    file.extend([when(version >= 17, &[0, 0xff, 0xff]), when(version >= 13, &[0; 16])].concat());
    if version == 9 {
        root.write_nested(&mut file);
    } else {
        let (mut nodes, mut names) = (Vec::new(), Vec::new());
        root.write_flat(version, 0, &mut nodes, &mut names);
        file.extend([words(&[nodes.len() as i32, names.len() as i32]), nodes.concat(), names].concat());
    }
    file.extend([when(version >= 21 || version == 9, &[0; 4]), words(&[1])].concat());
    file.resize(file.len().next_multiple_of(if version >= 14 { 4 } else { 1 }), 0);
    file.extend(
        [words(&[class * 100_000]), when(version >= 14, &[0; 4]), vec![0; 4], when(version >= 22, &[0; 4])].concat(),
    );
    file.extend(words(&[data.len() as i32, if version >= 16 { 0 } else { class }]));
    file.extend(
        [when(version < 16, &[class as u8, 0, 0, 0]), when(version == 15, &[0]), when(version >= 11, &[0; 4])].concat(),
    );
    file.extend([words(&[1]), vec![0; 16], vec![0x10], words(&[3]), vec![0]].concat());
    let start = (file.len() as u32).to_be_bytes();
    file[if version >= 22 { 36..40 } else { 12..16 }].copy_from_slice(&start);
    [file, data].concat()
}

#[test]
fn a_binary_material_of_any_version_equals_its_text() {
    let project = Project::new();
    let color = [("r", 0.5_f32), ("g", 0.25), ("b", 0.0), ("a", 1.0)]
        .map(|(name, value)| leaf("float", name, &value.to_le_bytes()));
    let name = group("FastPropertyName", "first", [blob("string", "name", b"_Color")]);
    let colors = array("map", "m_Colors", vec![group("pair", "data", [name, group("ColorRGBA", "second", color)])]);
    let fields = vec![
        blob("string", "m_Name", b"Paint"),
        pointer("m_Shader", 1, 4_800_000),
        blob("string", "m_ShaderKeywords", b"A _STYLE_INVERTED"),
        int("m_CustomRenderQueue", 2450),
        group("UnityPropertySheet", "m_SavedProperties", [colors]),
    ];
    for version in [9, 15, 17, 21, 22] {
        project.write("Paint.mat", binary_file(version, 21, fields.clone()));
        let loaded = project.clean("Paint.mat");
        let paint = material(&loaded, "Paint");
        assert_eq!(paint.shader.as_ref().unwrap().name, "Test/Tint", "version {version}");
        assert_eq!(
            (paint.queue, Vec::from_iter(paint.keywords.iter().map(String::as_str))),
            (Some(2450), vec!["A", "_STYLE_INVERTED"])
        );
        assert_eq!(paint.properties["_Color"], Value::Color(vec4(0.5, 0.25, 0.0, 1.0)));
        if version % 2 == 1 && version < 17 {
            survives_damage(&project, "Paint.mat", "Paint.mat");
        }
    }
    project.write("Paint.mat", binary_file(23, 21, fields));
    assert_reports(&project.load("Paint.mat"), Severity::Error, &["Paint.mat", "23"]);
}

#[test]
fn a_type_tree_cannot_make_work_out_of_nothing() {
    let project = Project::new();
    let empty = group("Empty", "data", vec![group("Empty", "field", []); 2000]);
    let mut bomb = array("vector", "m_Bomb", vec![empty]);
    bomb.children[0].children[0] = int("size", 50_000);
    project.write("Bomb.mat", binary_file(17, 21, vec![bomb, blob("vector", "m_Padding", &[0; 50_000])]));
    assert_reports(&project.load("Bomb.mat"), Severity::Error, &["more data than it holds"]);
}

#[test]
fn a_stored_cubemap_keeps_its_faces_and_skips_their_mip_levels() {
    const ARGB32: i32 = 5;
    let project = Project::new();
    let faces = (0..6).flat_map(|face| (0..5).flat_map(move |texel| [255, face, texel, 0])).collect::<Vec<u8>>();
    let fields = vec![
        int("m_Width", 2),
        int("m_Height", 2),
        int("m_TextureFormat", ARGB32),
        blob("vector", "image data", &faces),
    ];
    project.asset("Room.cubemap", 2, binary_file(15, 89, fields), "");
    let slot = format!("m_TexEnvs: [{{_Cube: {{m_Texture: {}}}}}]", asset(8_900_000, 2));
    project.write("Shiny.mat", material_file(&format!("m_SavedProperties: {{{slot}}}")));
    let loaded = project.clean("Shiny.mat");
    let cube = texture(&loaded, &material(&loaded, "Shiny").properties["_Cube"]);
    let expected: Vec<_> = (0..6).flat_map(|face| (0..4).map(move |texel| [face, texel, 0, 255])).collect();
    assert_eq!((cube.kind(), bytes(cube)), (TextureKind::Cube, expected.as_slice()));
    survives_damage(&project, "Room.cubemap", "Shiny.mat");
}
