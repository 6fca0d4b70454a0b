//! The IR as GLSL: types, globals, functions and statements.
//!
//! A Cg matrix's rows are the GLSL matrix's columns, so indexing agrees and products swap their operands.

use foldhash::HashSet;

use super::layout::Layout;
use crate::{
    cg::{
        analysis::reach::Reach,
        ir::{Block, Direction, Loop, Module, Stmt, Storage},
        limits,
        types::{Numeric, Struct, Type},
    },
    shader::{Scalar, Stage},
};

/// A name that clashes with nothing of GLSL's, the header's or another symbol's. `tag` tells symbols apart.
pub fn identifier(name: &str, tag: &str, index: usize) -> String {
    let stem: String =
        name.trim_matches('_').chars().take(48).map(|letter| if letter == ' ' { '_' } else { letter }).collect();
    let is_reserved = ["gl", "GL", "sw", "SW"].contains(&stem.split('_').next().unwrap_or_default());
    let prefix = if is_reserved || !stem.starts_with(char::is_alphabetic) { "t" } else { "" };
    format!("{prefix}{stem}_{tag}{index}")
}

pub fn field_name(declared: &Struct, member: usize) -> String {
    identifier(&declared.fields[member].name, "", member)
}

/// GLSL has only float matrices, so any other is an array of rows.
pub fn numeric_name(ty: Numeric) -> String {
    let (scalar, prefix) = match ty.scalar {
        Scalar::Float => ("float", ""),
        Scalar::Int => ("int", "i"),
        Scalar::Uint => ("uint", "u"),
        Scalar::Bool => ("bool", "b"),
    };
    match (ty.rows, ty.columns) {
        (1, 1) => scalar.into(),
        (1, columns) => format!("{prefix}vec{columns}"),
        (rows, columns) if ty.scalar == Scalar::Float => format!("mat{rows}x{columns}"),
        (rows, columns) => format!("{prefix}vec{columns}[{rows}]"),
    }
}

/// Writes one stage. Whatever the code needs is declared when first used.
pub struct Writer<'p> {
    pub module: &'p Module,
    pub layout: &'p Layout,
    pub reach: &'p Reach,
    pub stage: Stage,
    /// Each comes after all that it uses.
    pub declarations: String,
    declared: HashSet<String>,
    /// Of the function being written.
    pub locals: Vec<String>,
    /// The types that have a constant for their zero.
    pub zeros: Vec<Type>,
}

impl<'p> Writer<'p> {
    pub fn new(module: &'p Module, layout: &'p Layout, reach: &'p Reach, stage: Stage) -> Self {
        let (declarations, declared, locals, zeros) = Default::default();
        Self { module, layout, reach, stage, declarations, declared, locals, zeros }
    }

    /// Adds what `text` gives to the declarations, unless `key` is there already.
    pub fn declare(&mut self, key: &str, text: impl FnOnce(&mut Self) -> String) {
        if !self.declared.contains(key) {
            self.declared.insert(key.into());
            let text = text(self);
            self.declarations += &text;
            self.declarations.push('\n');
        }
    }

    pub fn type_name(&mut self, ty: &Type) -> String {
        match ty {
            Type::Void | Type::Object(_) => "void".into(),
            Type::Numeric(numeric) => numeric_name(*numeric),
            Type::Array(element, length) => {
                let mut name = self.type_name(element);
                name.insert_str(name.find('[').unwrap_or(name.len()), &format!("[{length}]"));
                name
            }
            Type::Struct(declared) => {
                let name = identifier(&declared.name, "t", declared.id);
                self.declare(&name, |this| {
                    let fields = declared.fields.iter().enumerate();
                    let fields = fields.map(|(index, field)| {
                        format!("    {} {};\n", this.type_name(&field.ty), field_name(declared, index))
                    });
                    format!("struct {name} {{\n{}}};", fields.collect::<String>())
                });
                name
            }
        }
    }

    pub fn function_name(&self, function: usize) -> String {
        identifier(&self.module.functions[function].name, "f", function)
    }

    /// Whether a global is read from the engine or the material each time, and has no variable.
    pub fn is_read_in_place(&self, global: usize) -> bool {
        matches!(self.module.globals[global].storage, Storage::Uniform) && !self.reach.written_globals.contains(&global)
    }

    /// Declares the globals that are variables, and returns the statements that give them their first values.
    pub fn globals(&mut self) -> Vec<String> {
        let mut starts = Vec::new();
        for &index in &self.reach.globals {
            if self.is_read_in_place(index) {
                continue;
            }
            let global = &self.module.globals[index];
            let (name, ty) = (identifier(&global.name, "g", index), self.type_name(&global.ty));
            let (order, start) = match &global.storage {
                Storage::Constant(value) => {
                    self.declare(&name, |this| format!("const {ty} {name} = {};", this.expr(value)));
                    continue;
                }
                Storage::Uniform => (None, self.uniform(index)),
                Storage::Static(None) => (None, self.zero(&global.ty)),
                Storage::Static(Some(initialiser)) => {
                    (Some(initialiser), format!("{}()", self.function_name(*initialiser)))
                }
            };
            self.declare(&name, |_| format!("{ty} {name};"));
            starts.push((order, format!("{name} = {start};")));
        }
        starts.sort_by_key(|start| start.0);
        starts.into_iter().map(|start| start.1).collect()
    }

    pub fn function(&mut self, index: usize) -> String {
        let function = &self.module.functions[index];
        self.locals =
            function.locals.iter().enumerate().map(|(index, local)| identifier(&local.name, "", index)).collect();
        let (mut parameters, mut body) = (Vec::new(), String::new());
        for (index, local) in function.locals.iter().enumerate() {
            let (ty, name) = (self.type_name(&local.ty), self.locals[index].clone());
            let start = if local.needs_zero { format!(" = {}", self.zero(&local.ty)) } else { String::new() };
            match function.parameters.get(index) {
                Some(Direction::In) => parameters.push(format!("{ty} {name}")),
                Some(Direction::InOut) => parameters.push(format!("inout {ty} {name}")),
                Some(Direction::Out) => {
                    parameters.push(format!("out {ty} {name}"));
                    line(&mut body, 1, &format!("{name}{start};"));
                }
                None => line(&mut body, 1, &format!("{ty} {name}{start};")),
            }
        }
        self.block(&function.body, 1, &mut body);
        format!(
            "\n{} {}({}) {{\n{body}}}\n",
            self.type_name(&function.result),
            self.function_name(index),
            parameters.join(", ")
        )
    }

    fn block(&mut self, block: &Block, depth: usize, out: &mut String) {
        for statement in block {
            let last = match statement {
                Stmt::Assign(..) | Stmt::Evaluate(_) => self.simple(statement) + ";",
                Stmt::Return(Some(value)) => format!("return {};", self.expr(value)),
                Stmt::Return(None) => "return;".into(),
                Stmt::Break => "break;".into(),
                Stmt::Continue => "continue;".into(),
                Stmt::Loop(repeated) => self.repetition(repeated, depth, out),
                Stmt::If(condition, yes, no) => {
                    line(out, depth, &format!("if ({}) {{", self.expr(condition)));
                    self.block(yes, depth + 1, out);
                    if !no.is_empty() {
                        line(out, depth, "} else {");
                        self.block(no, depth + 1, out);
                    }
                    "}".into()
                }
                Stmt::Switch(selector, cases) => {
                    line(out, depth, &format!("switch ({}) {{", self.expr(selector)));
                    for (label, body) in cases {
                        line(out, depth, &label.map_or("default:".into(), |label| format!("case {label}:")));
                        self.block(body, depth + 1, out);
                    }
                    if cases.last().is_some_and(|(_, body)| body.is_empty()) {
                        line(out, depth + 1, "break;");
                    }
                    "}".into()
                }
            };
            line(out, depth, &last);
        }
    }

    /// An assignment or evaluation, as an expression.
    fn simple(&mut self, statement: &Stmt) -> String {
        let sides = statement.target().into_iter().chain(statement.value());
        sides.map(|side| self.expr(side)).collect::<Vec<_>>().join(" = ")
    }

    /// Returns its last line.
    fn repetition(&mut self, repeated: &Loop, depth: usize, out: &mut String) -> String {
        let mut sequence = |block: &Block| block.iter().map(|statement| self.simple(statement)).collect::<Vec<_>>();
        let (mut test, step) = (sequence(&repeated.prelude), sequence(&repeated.step).join(", "));
        test.push(self.expr(&repeated.condition));
        let test = test.join(", ");
        let guard = repeated.toll.map(|toll| {
            self.declare("sw_turns", |_| "uint sw_turns = 0u, sw_spent = 0u;".into());
            let is_spent = format!("sw_turns >= {}u || sw_spent > {}u", limits::LOOP_TURNS, limits::LOOP_TOTAL);
            format!("if ({is_spent}) {{ sw_report_runaway_loop(); break; }} sw_turns++; sw_spent += {toll}u;")
        });
        line(out, depth, &if repeated.tests_first { format!("for (; {test}; {step}) {{") } else { "do {".into() });
        guard.inspect(|guard| line(out, depth + 1, guard));
        self.block(&repeated.body, depth + 1, out);
        if repeated.tests_first { "}".into() } else { format!("}} while ({test});") }
    }
}

pub fn line(out: &mut String, depth: usize, text: &str) {
    // Deeper indentation would only make the text grow faster than the program.
    out.extend(std::iter::repeat_n("    ", depth.min(16)).chain([text, "\n"]));
}
