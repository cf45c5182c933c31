//! The `cargo covary` command.

fn main() -> std::process::ExitCode {
    covary_cli::cargo_covary()
}
