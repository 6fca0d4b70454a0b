//! Questions about the IR.

pub mod loops;
pub mod members;
pub mod position;
pub mod reach;
