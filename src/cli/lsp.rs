pub fn serve(
    _f: Option<&std::path::Path>,
    _r: &mut crate::render::Renderer,
) -> crate::diagnostic::Fallible<()> {
    Ok(())
}
