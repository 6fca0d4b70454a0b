//! Unity's binary form, versions 9 to 22. A project's files carry a type tree that describes each class's fields.

use std::sync::Arc;

use super::{
    Guid, Reference, Value, class,
    file::{Document, MAX_DEPTH},
};
use crate::import::bytes::{Bytes, Fault};

/// Names that type trees give as an offset into this list, in place of spelling them out.
const COMMON_NAMES: &str = "AABB\0AnimationClip\0AnimationCurve\0AnimationState\0Array\0Base\0BitField\0bitset\0bool\0\
    char\0ColorRGBA\0Component\0data\0deque\0double\0dynamic_array\0FastPropertyName\0first\0float\0Font\0GameObject\0\
    Generic Mono\0GradientNEW\0GUID\0GUIStyle\0int\0list\0long long\0map\0Matrix4x4f\0MdFour\0MonoBehaviour\0\
    MonoScript\0m_ByteSize\0m_Curve\0m_EditorClassIdentifier\0m_EditorHideFlags\0m_Enabled\0m_ExtensionPtr\0\
    m_GameObject\0m_Index\0m_IsArray\0m_IsStatic\0m_MetaFlag\0m_Name\0m_ObjectHideFlags\0m_PrefabInternal\0\
    m_PrefabParentObject\0m_Script\0m_StaticEditorFlags\0m_Type\0m_Version\0Object\0pair\0PPtr<Component>\0\
    PPtr<GameObject>\0PPtr<Material>\0PPtr<MonoBehaviour>\0PPtr<MonoScript>\0PPtr<Object>\0PPtr<Prefab>\0\
    PPtr<Sprite>\0PPtr<TextAsset>\0PPtr<Texture>\0PPtr<Texture2D>\0PPtr<Transform>\0Prefab\0Quaternionf\0Rectf\0\
    RectInt\0RectOffset\0second\0set\0short\0size\0SInt16\0SInt32\0SInt64\0SInt8\0staticvector\0string\0TextAsset\0\
    TextMesh\0Texture\0Texture2D\0Transform\0TypelessData\0UInt16\0UInt32\0UInt64\0UInt8\0unsigned int\0\
    unsigned long long\0unsigned short\0vector\0Vector2f\0Vector3f\0Vector4f\0m_ScriptingClassIdentifier\0Gradient\0\
    Type*\0int2_storage\0int3_storage\0BoundsInt\0m_CorrespondingSourceObject\0m_PrefabInstance\0m_PrefabAsset\0\
    FileSize\0Hash128\0RenderingLayerMask\0";
const IS_COMMON_NAME: u64 = 1 << 31;
const ALIGNS_AFTER: u64 = 0x4000;
const MAX_NAME_BYTES: usize = 1024;
/// Bounds the work that a crafted type tree can cause. Real files decode to far fewer values than they have bytes.
const VALUES_PER_BYTE: usize = 2;

/// A node of a type tree.
struct Field {
    type_name: String,
    name: Arc<str>,
    size: i64,
    is_array: bool,
    aligns: bool,
    children: Vec<Field>,
}

struct Type {
    /// Negative for scripts before version 16.
    class: i32,
    tree: Field,
}

struct Entry {
    id: i64,
    start: usize,
    size: usize,
    type_index: usize,
    is_stripped: bool,
}

pub(super) fn documents(file: &[u8]) -> Result<Vec<Document>, Fault> {
    let mut bytes = Bytes::new(file, true);
    bytes.take(8)?;
    let (version, mut data_start) = (bytes.unsigned(4)?, bytes.unsigned(4)?);
    if !(9..=22).contains(&version) {
        return Err(format!("its format is number {version}, and only 9 to 22 are known"));
    }
    let is_big_endian = bytes.take(4)?[0] != 0;
    if version >= 22 {
        bytes.take(12)?;
        data_start = bytes.unsigned(8)?;
        bytes.take(8)?;
    }
    bytes.is_big_endian = is_big_endian;
    let (_unity_version, _platform) = (bytes.text()?, bytes.take(4)?);
    if version >= 13 && bytes.unsigned(1)? == 0 {
        return Err("it comes from a built player, and has no type trees".into());
    }
    let types = (0..bytes.count()?).map(|_| read_type(&mut bytes, version)).collect::<Result<Vec<_>, _>>()?;
    let id_size = if version >= 14 || bytes.unsigned(4)? != 0 { 8 } else { 4 };
    let by_class = types.iter().enumerate().map(|(index, known)| (known.class, index)).collect();
    let entries = (0..bytes.count()?).map(|_| read_entry(&mut bytes, version, id_size, &by_class));
    let entries = entries.collect::<Result<Vec<_>, _>>()?;
    let mut decoder = Decoder { files: read_externals(&mut bytes, version)?, budget: file.len() * VALUES_PER_BYTE };
    let data = file.get(data_start as usize..).unwrap_or_default();
    let mut documents = Vec::new();
    for Entry { id, start, size, type_index, is_stripped } in entries {
        let Type { class, tree } = types.get(type_index).ok_or("an object has an unknown type")?;
        let class = if *class < 0 { class::SCRIPT } else { *class };
        if class::is_read(class) {
            let object = data.get(start..).and_then(|rest| rest.get(..size)).ok_or("the file is cut short")?;
            let fields = decoder.object(class, tree, &mut Bytes::new(object, is_big_endian), is_stripped)?;
            documents.push(Document { id, class, is_stripped, fields: Arc::new(fields) });
        }
    }
    Ok(documents)
}

fn read_type(bytes: &mut Bytes, version: u64) -> Result<Type, Fault> {
    const HASH_SIZE: usize = 16;
    let class = bytes.signed(4)? as i32;
    bytes.take(usize::from(version >= 16) + if version >= 17 { 2 } else { 0 })?;
    if version >= 13 {
        let is_script = if version >= 16 { class == class::SCRIPT } else { class < 0 };
        bytes.take(HASH_SIZE * (1 + usize::from(is_script)))?;
    }
    let tree =
        if version >= 12 || version == 10 { read_flat_tree(bytes, version)? } else { read_nested_tree(bytes, 0)? };
    if version >= 21 {
        let dependencies = bytes.count()?;
        bytes.take(dependencies * 4)?;
    }
    Ok(Type { class, tree })
}

fn too_deep() -> Fault {
    format!("fields nest more than {MAX_DEPTH} deep")
}

fn read_nested_tree(bytes: &mut Bytes, depth: usize) -> Result<Field, Fault> {
    if depth > MAX_DEPTH {
        return Err(too_deep());
    }
    let (type_name, name, size) = (bytes.text()?, bytes.text()?.into(), bytes.signed(4)?);
    let [_index, is_array, _version, flags] =
        [bytes.unsigned(4)?, bytes.unsigned(4)?, bytes.unsigned(4)?, bytes.unsigned(4)?];
    let children = (0..bytes.count()?).map(|_| read_nested_tree(bytes, depth + 1)).collect::<Result<_, _>>()?;
    Ok(Field { type_name, name, size, is_array: is_array != 0, aligns: flags & ALIGNS_AFTER != 0, children })
}

/// Nodes in order, each with its depth; and then their names.
fn read_flat_tree(bytes: &mut Bytes, version: u64) -> Result<Field, Fault> {
    let (count, names_size) = (bytes.count()?, bytes.count()?);
    let node_size = if version >= 19 { 32 } else { 24 };
    let (nodes, names) = (bytes.take(count * node_size)?, bytes.take(names_size)?);
    let name_at = |offset: u64| {
        let list = if offset & IS_COMMON_NAME != 0 { COMMON_NAMES.as_bytes() } else { names };
        let rest = list.get((offset & !IS_COMMON_NAME) as usize..).unwrap_or_default();
        Bytes::new(&rest[..rest.len().min(MAX_NAME_BYTES)], false).text().unwrap_or_default()
    };
    let mut path: Vec<Field> = Vec::new();
    let close_to = |path: &mut Vec<Field>, depth: usize| {
        while let Some(finished) = (path.len() > depth.max(1)).then(|| path.pop()).flatten() {
            path.last_mut().into_iter().zip([finished]).for_each(|(parent, child)| parent.children.push(child));
        }
    };
    for node in nodes.chunks(node_size) {
        let mut node = Bytes::new(node, bytes.is_big_endian);
        let (_version, depth, kind) = (node.take(2)?, node.unsigned(1)? as usize, node.unsigned(1)?);
        let (type_name, name) = (name_at(node.unsigned(4)?), name_at(node.unsigned(4)?).into());
        let (size, _index, flags) = (node.signed(4)?, node.take(4)?, node.unsigned(4)?);
        close_to(&mut path, depth);
        if path.len() > MAX_DEPTH {
            return Err(too_deep());
        }
        let aligns = flags & ALIGNS_AFTER != 0;
        path.push(Field { type_name, name, size, is_array: kind & 1 != 0, aligns, children: Vec::new() });
    }
    close_to(&mut path, 1);
    path.pop().ok_or_else(|| "a type tree is empty".into())
}

fn read_entry(
    bytes: &mut Bytes,
    version: u64,
    id_size: usize,
    type_of_class: &foldhash::HashMap<i32, usize>,
) -> Result<Entry, Fault> {
    if version >= 14 {
        bytes.align();
    }
    let id = bytes.signed(id_size)?;
    let (start, size) = (bytes.unsigned(if version >= 22 { 8 } else { 4 })? as usize, bytes.unsigned(4)? as usize);
    let type_id = bytes.signed(4)?;
    let type_index = if version >= 16 { Some(type_id as usize) } else { type_of_class.get(&(type_id as i32)).copied() };
    // The class again, and a script's index.
    bytes.take(if version < 16 { 2 } else { 0 } + if version < 17 { 2 } else { 0 })?;
    let is_stripped = matches!(version, 15 | 16) && bytes.unsigned(1)? != 0;
    Ok(Entry { id, start, size, type_index: type_index.unwrap_or(usize::MAX), is_stripped })
}

/// The files that references name by their place in this list, counted from 1.
fn read_externals(bytes: &mut Bytes, version: u64) -> Result<Vec<Guid>, Fault> {
    for _script in 0..if version >= 11 { bytes.count()? } else { 0 } {
        bytes.take(4)?;
        if version >= 14 {
            bytes.align();
        }
        bytes.take(if version >= 14 { 8 } else { 4 })?;
    }
    let externals = (0..bytes.count()?).map(|_| {
        let (_empty, guid, _type, _path) = (bytes.text()?, bytes.take(16)?, bytes.take(4)?, bytes.text()?);
        // The text form spells each byte low half first.
        Ok(Guid(guid.iter().fold(0, |bits, byte| bits << 8 | u128::from(byte.rotate_left(4)))))
    });
    externals.collect()
}

struct Decoder {
    files: Vec<Guid>,
    budget: usize,
}

impl Decoder {
    fn object(&mut self, class: i32, tree: &Field, bytes: &mut Bytes, is_stripped: bool) -> Result<Value, Fault> {
        self.spend(tree.children.len().min(MAX_DEPTH))?;
        let mut entries = Vec::new();
        for field in &tree.children {
            // What follows a script's identity may be laid out in ways that only its code knows.
            let is_done = entries.last().is_some_and(|(name, _): &(Arc<str>, _)| &**name == "m_Script");
            if is_done || is_stripped && bytes.rest().is_empty() {
                break;
            }
            let value = self.value(field, bytes)?;
            entries.extend(class::is_field_read(class, &field.name).then(|| (field.name.clone(), value)));
        }
        Ok(Value::Map(entries))
    }

    fn spend(&mut self, values: usize) -> Result<(), Fault> {
        self.budget = self.budget.checked_sub(values).ok_or("its type trees describe more data than it holds")?;
        Ok(())
    }

    fn value(&mut self, field: &Field, bytes: &mut Bytes) -> Result<Value, Fault> {
        self.spend(1)?;
        let value = match (field.type_name.as_str(), field.children.as_slice()) {
            (_, [_, item]) if field.is_array && item.size == 1 => {
                let block = bytes.block()?;
                self.spend(block.len())?;
                Value::Bytes(block.into())
            }
            (_, [_, item]) if field.is_array => {
                Value::List((0..bytes.count()?).map(|_| self.value(item, bytes)).collect::<Result<_, _>>()?)
            }
            (type_name, [array]) if array.is_array => match self.value(array, bytes)? {
                Value::Bytes(text) if type_name == "string" => Value::Text(String::from_utf8_lossy(&text).into_owned()),
                items => items,
            },
            (type_name, [file, id]) if type_name.starts_with("PPtr<") => {
                let (file, id) = (self.value(file, bytes)?.int(), self.value(id, bytes)?.int().unwrap_or(0));
                let file = file.and_then(|number| self.files.get((number as usize).checked_sub(1)?)).copied();
                Value::Reference(Reference { id, file })
            }
            ("float", []) => Value::Float(f32::from_bits(bytes.unsigned(4)? as u32)),
            ("double", []) => Value::Float(f64::from_bits(bytes.unsigned(8)?) as f32),
            (type_name, []) if (1..=8).contains(&field.size) => Value::Int(match type_name.starts_with(['u', 'U']) {
                true => bytes.unsigned(field.size as usize)? as i64,
                false => bytes.signed(field.size as usize)?,
            }),
            (_, children) => {
                let entries = children.iter().map(|child| Ok((child.name.clone(), self.value(child, bytes)?)));
                Value::Map(entries.collect::<Result<_, Fault>>()?)
            }
        };
        if field.aligns {
            bytes.align();
        }
        Ok(value)
    }
}
