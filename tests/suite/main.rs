//! Every integration test, in one binary so that it links once.

#[cfg(feature = "import")]
mod import;
mod stock;
mod support;
