//! Bounds on a program, far above real use. `docs/compiler.md` lists them.

/// Files that include each other.
pub const INCLUDE_DEPTH: usize = 64;
/// `#include` lines followed in one program.
pub const INCLUDES: usize = 10_000;
/// Tokens read or made by the preprocessor.
pub const TOKENS: usize = 4 << 20;
/// Brackets, statements and macro calls inside each other.
pub const NESTING: usize = 500;
/// Operators and calls that are being checked at once. A chain such as `a + b + c` counts each link.
pub const CHECK_DEPTH: usize = 1500;
/// Functions that call each other.
pub const CALL_DEPTH: u32 = 64;
/// Structs and arrays inside each other.
pub const TYPE_DEPTH: u32 = 32;
/// Fields and methods of one struct.
pub const MEMBERS: usize = 1024;
/// Scalars in one value: 4,096 matrices, four times what a Direct3D constant buffer holds.
pub const COMPONENTS: u32 = 1 << 16;
/// Operations in a program, and in one function once its calls are inlined.
pub const OPERATIONS: u64 = 2 << 20;
/// Iterations of the loops that are not provably short, in one invocation. Lavapipe silently ends all loops after
/// 65,535 in total, so this must come first.
pub const LOOP_TURNS: u32 = 60_000;
/// The same, with all that the provably short loops inside them could make.
pub const LOOP_TOTAL: u32 = 1 << 24;
/// The compiler's own stack, which holds the deepest input that the limits above admit, unoptimised.
pub const STACK_BYTES: usize = 64 << 20;
