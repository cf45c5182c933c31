//! The `covary` command.

fn main() -> std::process::ExitCode {
    covary_cli::covary()
}
