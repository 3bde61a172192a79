//! One fast allocator for Rust and for the parsers, which allocate every node. It takes a seventh off a stop.

use libmimalloc_sys::{mi_calloc, mi_free, mi_malloc, mi_realloc};
use trust_issues_syntax::{Allocator, set_allocator};

#[global_allocator]
static GLOBAL: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// # Safety
///
/// Nothing may have been parsed yet, and no other thread may be running.
pub(crate) unsafe fn share_with_parsers() {
    // SAFETY: the four are one family, with C's alignment.
    unsafe {
        set_allocator(Some(Allocator { malloc: mi_malloc, calloc: mi_calloc, realloc: mi_realloc, free: mi_free }))
    }
}
