//! The `morris` command.

fn main() -> std::process::ExitCode {
    morris_cli::main()
}
