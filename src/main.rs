fn main() -> std::process::ExitCode {
    motifdeck::cli::main()
}
