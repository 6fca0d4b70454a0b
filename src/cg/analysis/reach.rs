//! What a stage uses.

use std::{collections::BTreeSet, rc::Rc};

use crate::cg::ir::{Expr, Module, Op, Stmt, Storage, TextureRead};

/// All that some functions use, themselves included. Sets are of indices into the module.
#[derive(Default)]
pub struct Reach {
    pub functions: BTreeSet<usize>,
    pub globals: BTreeSet<usize>,
    pub written_globals: BTreeSet<usize>,
    pub texture_reads: Vec<Rc<TextureRead>>,
    pub buffers: BTreeSet<Rc<str>>,
    pub has_guarded_loop: bool,
    pub discards: bool,
}

impl Reach {
    pub fn from(module: &Module, roots: impl IntoIterator<Item = usize>) -> Self {
        let mut reach = Self::default();
        let mut waiting: Vec<usize> = roots.into_iter().collect();
        while let Some(function) = waiting.pop() {
            if reach.functions.insert(function) {
                for statement in &module.functions[function].body {
                    statement.walk(&mut |statement| reach.statement(module, statement, &mut waiting));
                }
            }
        }
        reach
    }

    fn statement(&mut self, module: &Module, statement: &Stmt, waiting: &mut Vec<usize>) {
        self.has_guarded_loop |= matches!(statement, Stmt::Loop(repeated) if repeated.toll.is_some());
        for place in statement.written(&module.functions) {
            if let Op::Global(global) = place.root().op {
                self.written_globals.insert(global);
            }
        }
        for expr in statement.target().into_iter().chain(statement.value()) {
            expr.walk(&mut |expr: &Expr| match &expr.op {
                Op::Call(callee) => waiting.push(*callee),
                Op::Global(global) => {
                    self.globals.insert(*global);
                    if let Storage::Static(initialiser) = module.globals[*global].storage {
                        waiting.extend(initialiser);
                    }
                }
                Op::DiscardIf => self.discards = true,
                Op::Texture(read) => self.texture_reads.push(read.clone()),
                Op::BufferWord(name) | Op::BufferLength(name) => drop(self.buffers.insert(name.clone())),
                _ => {}
            });
        }
    }
}
