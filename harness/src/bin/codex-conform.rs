fn main() -> std::process::ExitCode {
    codex_conform::cli::main()
}
