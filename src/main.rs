//! The `shadewick` program.

fn main() -> std::process::ExitCode {
    shadewick::cli::main()
}
