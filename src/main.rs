fn main() -> std::process::ExitCode {
    finchlab::main()
}
