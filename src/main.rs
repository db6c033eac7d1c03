fn main() -> std::process::ExitCode {
    spacec::cli::main()
}
