//! The `firkin` command.

fn main() -> std::process::ExitCode {
    firkin::main()
}
