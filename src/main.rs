//! The `dealodds` program.

/// Counting makes many small lists, and this allocator is much quicker at those than the system's.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    dealodds::command_line()
}
