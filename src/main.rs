//! The `dealodds` program.

fn main() -> std::process::ExitCode {
    dealodds::command_line()
}
