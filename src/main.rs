fn main() -> std::process::ExitCode {
    maquette::run()
}
