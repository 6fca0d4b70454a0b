//! Settings of a renderer and of a frame.

use glam::UVec2;

/// How a [`Renderer`](super::Renderer) is set up.
#[derive(Clone, Debug)]
pub struct RendererOptions {
    /// Part of a device's name, in any letter case. By default the fastest kind of device is used.
    pub device: Option<String>,
    /// Runs under Vulkan's validation layer with synchronisation checks. Its messages become diagnostics.
    pub validate: bool,
    /// Uses descriptor indexing where the device has it, so that different textures share a draw call.
    pub bindless: bool,
    /// Pins what is otherwise chosen by timing.
    pub tuning: Tuning,
}

impl Default for RendererOptions {
    fn default() -> Self {
        Self { device: None, validate: false, bindless: true, tuning: Tuning::default() }
    }
}

/// Steps that win on some GPUs and lose on others. None changes the picture; `None` lets frame times decide.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub struct Tuning {
    /// Drops triangles that face away or cover no pixel while the merged index stream is written.
    pub cull_triangles: Option<bool>,
    /// Also rasterises small opaque triangles in a compute shader, and drops the triangles behind them.
    pub cull_hidden_triangles: Option<bool>,
    /// Clears colour targets with a compute shader.
    pub clear_color_in_compute: Option<bool>,
    /// Clears depth targets by copying zeros into them.
    pub clear_depth_by_copy: Option<bool>,
    /// The most triangles in the merged index stream. What does not fit is drawn object by object, in the same order.
    pub stream_triangles: Option<u32>,
}

/// How one frame is drawn.
#[derive(Clone, Debug, PartialEq)]
pub struct FrameOptions {
    /// The picture's width and height.
    pub size: UVec2,
    /// Off, every object is a draw call of its own. The picture is the same.
    pub batching: bool,
    /// What objects show.
    pub view: DebugView,
    /// Leaves out the batches after the one with this [`BatchStats::index`](super::BatchStats::index).
    pub last_batch: Option<u32>,
}

impl Default for FrameOptions {
    fn default() -> Self {
        Self::sized(1280, 720)
    }
}

impl FrameOptions {
    /// An ordinary frame of this size.
    pub fn sized(width: u32, height: u32) -> Self {
        Self { size: UVec2::new(width, height), batching: true, view: DebugView::Shaded, last_batch: None }
    }
}

/// What the main camera shows of each object.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DebugView {
    /// Its material.
    #[default]
    Shaded,
    /// The first texture coordinates as red and green.
    Uv,
    /// The object-space normal.
    Normal,
    /// The object-space tangent.
    Tangent,
    /// The object-space bitangent.
    Bitangent,
    /// Near is white, far is black.
    Depth,
    /// The edges of its triangles.
    Wireframe,
    /// Brighter where more surfaces cover a pixel.
    Overdraw,
    /// A colour for each batch.
    Batches,
}

/// A failure to provoke in a test.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub enum Fault {
    /// Allocations fail after this many more; `None` ends that.
    OutOfMemoryAfter(Option<u64>),
    /// Every later call reports a lost device.
    DeviceLost,
    /// Writes a buffer twice with no barrier, which validation must report.
    MissingBarrier,
}
