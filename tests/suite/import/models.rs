use base64::prelude::{BASE64_STANDARD, Engine};
use shadewick::glam::{Vec4, vec3, vec4};

use super::*;

/// A square facing +Z whose halves have different materials, listed in another order than they are used.
const OBJ: &str = "mtllib square.mtl\ng sheet\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n\
    usemtl red\nf 1/1 2/2 3/3\nusemtl wood\nf 1/1 3/3 4/4\n";

/// In centimetres: a triangle with two UV sets and colours, under a parent, and bound to a bone that has since moved.
pub const FBX: &str = r#"; FBX 7.4.0 project file
FBXHeaderExtension: { FBXVersion: 7400 }
GlobalSettings: { Properties70: {
    P: "UpAxis", "int", "Integer", "",1
    P: "UpAxisSign", "int", "Integer", "",1
    P: "FrontAxis", "int", "Integer", "",2
    P: "FrontAxisSign", "int", "Integer", "",1
    P: "CoordAxis", "int", "Integer", "",0
    P: "CoordAxisSign", "int", "Integer", "",1
    P: "UnitScaleFactor", "double", "Number", "",1
} }
Objects: {
    Geometry: 1, "Geometry::", "Mesh" {
        Vertices: *9 { a: 0,0,0,100,0,0,0,100,0 }
        PolygonVertexIndex: *3 { a: 0,1,-3 }
        LayerElementUV: 0 { MappingInformationType: "ByPolygonVertex" ReferenceInformationType: "Direct" UV: *6 { a: 0,0,1,0,0,1 } }
        LayerElementUV: 1 { MappingInformationType: "ByPolygonVertex" ReferenceInformationType: "Direct" UV: *6 { a: 5,6,5,6,5,6 } }
        LayerElementColor: 0 { MappingInformationType: "ByPolygonVertex" ReferenceInformationType: "Direct" Colors: *12 { a: 1,0,0,1,1,0,0,1,1,0,0,1 } }
    }
    Model: 2, "Model::Sail", "Mesh" { Properties70: { P: "Lcl Translation", "Lcl Translation", "", "A",200,0,300 } }
    Model: 3, "Model::Mast", "LimbNode" { Properties70: { P: "Lcl Translation", "Lcl Translation", "", "A",200,400,300 } }
    Material: 4, "Material::Canvas", "" { Properties70: { P: "DiffuseColor", "Color", "", "A",0,1,0 } }
    Deformer: 5, "Deformer::", "Skin" { }
    Deformer: 6, "SubDeformer::", "Cluster" {
        Indexes: *1 { a: 2 }
        Weights: *1 { a: 1 }
        Transform: *16 { a: 1,0,0,0,0,1,0,0,0,0,1,0,0,-100,0,1 }
        TransformLink: *16 { a: 1,0,0,0,0,1,0,0,0,0,1,0,200,100,300,1 }
    }
}
Connections: {
    C: "OO",2,0
    C: "OO",3,0
    C: "OO",1,2
    C: "OO",4,2
    C: "OO",5,1
    C: "OO",6,5
    C: "OO",3,6
}
"#;

/// `buffer` is the URI of [`triangle_buffer`].
fn gltf(buffer: &str) -> String {
    let image = BASE64_STANDARD.encode(png(1, &[[0, 255, 128, 255]]));
    format!(
        r#"{{"asset": {{"version": "2.0"}}, "scenes": [{{"nodes": [0]}}],
        "nodes": [{{"children": [1], "translation": [1, 0, 0]}}, {{"name": "leaf", "mesh": 0, "translation": [0, 2, 3]}}],
        "meshes": [{{"primitives": [{{"attributes": {{"POSITION": 0, "TEXCOORD_0": 1}}, "material": 0}}]}}],
        "materials": [{{"alphaMode": "MASK", "pbrMetallicRoughness":
            {{"baseColorFactor": [0.2140, 0, 0, 1], "roughnessFactor": 0.2, "metallicRoughnessTexture": {{"index": 0}}}}}}],
        "textures": [{{"source": 0}}], "images": [{{"uri": "data:image/png;base64,{image}"}}],
        "accessors": [{{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0, 0, 0], "max": [1, 1, 0]}},
            {{"bufferView": 0, "byteOffset": 36, "componentType": 5126, "count": 3, "type": "VEC2"}}],
        "bufferViews": [{{"buffer": 0, "byteLength": 60}}], "buffers": [{{"uri": "{buffer}", "byteLength": 60}}]}}"#
    )
}

fn triangle_buffer() -> Vec<u8> {
    [0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 1, 1, 1, 0, 0].map(|number: u8| f32::from(number).to_le_bytes()).concat()
}

/// Loads a model through a scene file, which leaves it where it is.
fn placed(project: &Project, model: &str) -> Loaded {
    project.write("scene.toml", format!("[[object]]\nname = 'model'\nmesh = '{model}'"));
    project.load("scene.toml")
}

/// In each file, the surface faces +Z, u runs along +X and v upwards. Unity's x is the file's -x.
#[track_caller]
fn assert_unitys_axes(mesh: &MeshData) {
    for triangle in mesh.indices.as_chunks::<3>().0 {
        let [a, b, c] = triangle.map(|index| mesh.positions[index as usize]);
        assert_near((b - a).cross(c - a).normalize(), [0.0, 0.0, 1.0]);
    }
    for (vertex, position) in mesh.positions.iter().enumerate() {
        assert_near(mesh.normals[vertex], [0.0, 0.0, 1.0]);
        assert!(mesh.tangents[vertex].abs_diff_eq(vec4(-1.0, 0.0, 0.0, -1.0), 1e-5), "{}", mesh.tangents[vertex]);
        assert_near(mesh.uvs[0][vertex].truncate(), [-position.x, position.y.min(1.0), 0.0]);
    }
}

#[test]
fn obj_keeps_its_materials_in_order_of_use() {
    let project = Project::new();
    project.write("square.obj", format!("\u{feff}{}", OBJ.replace('\n', "\r\n")));
    project.write("square.mtl", "newmtl wood\nmap_Kd C:\\art\\Wood.png\nnewmtl red\nKd 1 0 0\n");
    project.write("Textures/wood.png", png(1, &[[9; 4]]));
    let loaded = placed(&project, "square.obj");
    assert_eq!(messages(&loaded), "");
    assert_unitys_axes(mesh(&loaded, "sheet"));
    assert_eq!(mesh(&loaded, "sheet").submeshes, [0..3, 3..6]);
    assert_eq!(material(&loaded, "sheet").properties["_Color"], Value::Color(Vec4::X + Vec4::W));
    let wood = loaded.scene.materials.get(object(&loaded, "sheet").1.materials[1]).unwrap();
    assert_eq!(bytes(texture(&loaded, &wood.properties["_MainTex"])), [[9; 4]]);
    survives_damage(&project, "square.obj", "square.obj");
}

#[test]
fn fbx_is_in_metres_and_in_its_saved_pose() {
    let project = Project::new();
    project.write("boat.fbx", FBX);
    let mut loaded = placed(&project, "boat.fbx");
    assert_eq!(messages(&loaded), "");
    assert_near(position(&mut loaded, "Sail"), [-2.0, 0.0, 3.0]);
    let sail = mesh(&loaded, "Sail");
    assert_unitys_axes(sail);
    assert!(sail.positions.iter().any(|top| top.abs_diff_eq(vec3(0.0, 4.0, 0.0), 1e-4)), "{:?}", sail.positions);
    assert_eq!((sail.uvs[1][0], sail.colors[0]), (vec4(5.0, 6.0, 0.0, 1.0), Vec4::X + Vec4::W));
    assert_eq!(material(&loaded, "Sail").properties["_Color"], Value::Color(Vec4::Y + Vec4::W));
    project.asset("boat.fbx", 2, FBX, "ModelImporter: {meshes: {globalScale: 2, useFileScale: 0, swapUVChannels: 1}}");
    let mut loaded = placed(&project, "boat.fbx");
    assert_near(position(&mut loaded, "Sail"), [-400.0, 0.0, 600.0]);
    assert_eq!(mesh(&loaded, "Sail").uvs[0][0].x, 5.0);
    survives_damage(&project, "boat.fbx", "boat.fbx");
}

#[test]
fn a_z_up_file_is_stood_up_by_its_top_nodes() {
    let project = Project::new();
    let z_up = FBX.replace("\"UpAxis\", \"int\", \"Integer\", \"\",1", "\"UpAxis\", \"int\", \"Integer\", \"\",2");
    let z_up =
        z_up.replace("\"FrontAxis\", \"int\", \"Integer\", \"\",2", "\"FrontAxis\", \"int\", \"Integer\", \"\",1");
    project.write(
        "boat.fbx",
        z_up.replace(
            "\"FrontAxisSign\", \"int\", \"Integer\", \"\",1",
            "\"FrontAxisSign\", \"int\", \"Integer\", \"\",-1",
        ),
    );
    let mut loaded = placed(&project, "boat.fbx");
    assert_near(position(&mut loaded, "Sail"), [-2.0, 3.0, 0.0]);
    assert_near(loaded.scene.objects.transform(object(&loaded, "Sail").0).unwrap().rotation * Vec3::Z, [0.0, 1.0, 0.0]);
    assert_unitys_axes(mesh(&loaded, "Sail"));
}

#[test]
fn gltf_materials_become_standard() {
    let project = Project::new();
    project.write("tri.gltf", gltf("my%20data.bin"));
    project.write("my data.bin", triangle_buffer());
    let mut loaded = placed(&project, "tri.gltf");
    assert_eq!(messages(&loaded), "");
    assert_near(position(&mut loaded, "leaf"), [-1.0, 2.0, 3.0]);
    assert_unitys_axes(mesh(&loaded, "leaf"));
    let standard = material(&loaded, "leaf");
    assert!(matches!(standard.properties["_Color"], Value::Color(color) if (color.x - 0.5).abs() < 1e-3));
    assert!(["_ALPHATEST_ON", "_METALLICGLOSSMAP"].iter().all(|&keyword| standard.keywords.contains(keyword)));
    assert_eq!(bytes(texture(&loaded, &standard.properties["_MetallicGlossMap"])), [[128, 0, 0, 204]]);
    survives_damage(&project, "tri.gltf", "tri.gltf");
}

#[test]
fn faulty_gltf_is_refused_with_its_cause() {
    let project = Project::new();
    project.write("../../secret.bin", triangle_buffer());
    let sound = gltf(&format!("data:;base64,{}", BASE64_STANDARD.encode(triangle_buffer())));
    for (file, cause) in [
        (gltf("../../secret.bin"), "outside the project"),
        (sound.replace("\"count\": 3", "\"count\": 0"), "accessor"),
        (sound.replace("\"count\": 3", "\"count\": 4000000000"), "accessor"),
        (sound.replace("VEC2", "MAT4"), "accessor 1"),
        (sound.replace("\"POSITION\": 0", "\"POSITION\": 7"), "accessor"),
        (sound.replace("\"mesh\": 0", "\"children\": [0]"), "its own ancestor"),
        ("glTF\x02\0\0\0\0\0\0\0".into(), "cut short"),
    ] {
        project.write("tri.gltf", file);
        assert_reports(&project.load("tri.gltf"), Severity::Error, &["tri.gltf", cause]);
    }
}
