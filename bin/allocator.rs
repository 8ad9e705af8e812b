//! The allocator of every binary. It is set here, so that a program which uses the libraries can choose its own.

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;
