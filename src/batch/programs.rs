//! Gives equal programs one identity, whichever shaders they came from, so that their draws can merge.

use std::{
    hash::{BuildHasher, RandomState},
    sync::{
        Arc,
        atomic::{AtomicU32, Ordering},
    },
};

use foldhash::{HashMap, HashSet};

use crate::{Diagnostic, shader::Program};

#[derive(Debug)]
pub(crate) struct Compiled {
    /// Never 0, and never reused.
    pub id: u32,
    pub program: Arc<Program>,
    /// The shader that first needed it, for messages.
    pub shader: Arc<str>,
    pub path: Option<std::path::PathBuf>,
    pub effects: Effects,
}

/// What a program may do besides colouring its triangles.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Effects {
    pub may_discard: bool,
    pub writes_depth: bool,
    /// It has the write-only buffer that a runaway loop is reported in.
    pub may_report: bool,
}

impl Effects {
    /// Read from the SPIR-V, so that it holds for GLSL materials too.
    fn of(program: &Program) -> Self {
        const HEADER_WORDS: usize = 5;
        const DISCARDS: [u32; 3] = [252, 4416, 5380]; // OpKill, OpTerminateInvocation, OpDemoteToHelperInvocation
        const CAPABILITY: u32 = 17;
        const CLIP_AND_CULL_DISTANCE: [u32; 2] = [32, 33];
        const DECORATE: u32 = 71;
        const MEMBER_DECORATE: u32 = 72;
        const NON_READABLE: u32 = 25;
        const BUILT_IN: u32 = 11;
        const SAMPLE_MASK: u32 = 20;
        const FRAG_DEPTH: u32 = 22;
        let mut found = Self::default();
        for (_, words) in &program.stages {
            let mut rest = words.get(HEADER_WORDS..).unwrap_or_default();
            while let Some(instruction) = rest.first().and_then(|first| rest.split_off(..(first >> 16).max(1) as usize))
            {
                match (instruction[0] & 0xFFFF, &instruction[1..]) {
                    (DECORATE, [_, BUILT_IN, FRAG_DEPTH]) => found.writes_depth = true,
                    (DECORATE, [_, BUILT_IN, SAMPLE_MASK]) => found.may_discard = true,
                    (DECORATE, [_, NON_READABLE]) | (MEMBER_DECORATE, [_, _, NON_READABLE]) => found.may_report = true,
                    (CAPABILITY, [capability]) => found.may_discard |= CLIP_AND_CULL_DISTANCE.contains(capability),
                    (opcode, _) => found.may_discard |= DISCARDS.contains(&opcode),
                }
            }
        }
        found
    }
}

impl Compiled {
    pub fn reads_texture(&self, name: &str) -> bool {
        self.program.textures.iter().any(|slot| slot.name == name)
    }

    /// Names the shader in a message about it.
    pub fn blame(&self, mut diagnostic: Diagnostic) -> Diagnostic {
        diagnostic.message = format!("shader `{}`: {}", self.shader, diagnostic.message);
        Diagnostic { file: self.path.clone(), ..diagnostic }
    }
}

/// Outlives scenes, so that the next scene finds the pipelines of the shaders that it shares with the last.
#[derive(Default)]
pub(crate) struct Programs {
    by_contents: HashMap<u64, Arc<Compiled>>,
    hasher: RandomState,
    diagnostics: Vec<Diagnostic>,
    reported: HashSet<Diagnostic>,
}

impl Programs {
    pub fn identify(&mut self, program: Arc<Program>, shader: &crate::shader::Shader) -> Arc<Compiled> {
        let Program { stages, uniforms, textures, samplers, buffers, warnings, .. } = &*program;
        warnings.iter().for_each(|warning| self.report(warning.clone()));
        let known = self.by_contents.entry(self.hasher.hash_one((stages, uniforms, textures, samplers, buffers)));
        let known = known.or_insert_with(|| {
            static LAST_ID: AtomicU32 = AtomicU32::new(0);
            Arc::new(Compiled {
                id: LAST_ID.fetch_add(1, Ordering::Relaxed) + 1,
                effects: Effects::of(&program),
                program,
                shader: shader.name.as_str().into(),
                path: shader.path.clone(),
            })
        });
        known.clone()
    }

    pub fn get(&self, id: u32) -> Option<&Compiled> {
        self.by_contents.values().map(|compiled| &**compiled).find(|compiled| compiled.id == id)
    }

    /// Forgets the programs that no material uses.
    pub fn sweep(&mut self) {
        self.by_contents.retain(|_, compiled| Arc::strong_count(compiled) > 1);
    }

    /// Keeps a message for the caller, unless it is already waiting.
    pub fn report(&mut self, diagnostic: Diagnostic) {
        if self.reported.insert(diagnostic.clone()) {
            self.diagnostics.push(diagnostic);
        }
    }

    pub fn take_diagnostics(&mut self) -> Vec<Diagnostic> {
        self.reported.clear();
        std::mem::take(&mut self.diagnostics)
    }
}
