#[derive(clap::Args)]
pub struct Args {
    pub motifs: Option<std::path::PathBuf>,
}
pub fn run(_: Args, _: &super::arguments::GivenSettings, _: &[String]) -> crate::Result<()> {
    Ok(())
}
