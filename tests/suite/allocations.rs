//! Counts the heap allocations of a frame in which only the camera moves.

use std::{
    alloc::{GlobalAlloc, Layout, System},
    cell::Cell,
};

use shadewick::render::FrameOptions;

use crate::batching::{grid, lambert, pinned};

thread_local! {
    /// How many allocations this thread has made, and their bytes.
    static ALLOCATED: Cell<(usize, usize)> = const { Cell::new((0, 0)) };
}

struct Counting;

// SAFETY: it passes everything on to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATED.with(|allocated| allocated.update(|(count, bytes)| (count + 1, bytes + layout.size())));
        // SAFETY: the caller's promise.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the caller's promise.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn a_steady_frame_allocates_the_same_little_for_any_number_of_objects() {
    let [small, large] = [10, 200].map(|side| {
        let ((mut scene, _), mut renderer) = (grid(side, &lambert()), pinned(false, None));
        let frames = [(); 6].map(|()| {
            scene.camera.position.x += 0.1;
            ALLOCATED.set((0, 0));
            renderer.render(&mut scene, &FrameOptions::sized(16, 16)).unwrap();
            ALLOCATED.get()
        });
        frames[5]
    });
    assert_eq!(small, large);
    assert!(small.0 < 100 && small.1 < 32 << 10, "{small:?}");
}
