pub const COARSEST: u32 = 3;
pub fn open(
    _: crate::workbench::Workbench,
    _: Option<&str>,
    _: Vec<(&str, &str)>,
) -> crate::diagnostic::Fallible<()> {
    Ok(())
}
