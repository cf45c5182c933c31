//! Which packages a command is about, and how to call cargo on one.

use std::path::{Path, PathBuf};
use std::process::Command;

use cargo_metadata::{MetadataCommand, Package};
use clap::Args;
use covary::__private::suggestion;

use crate::error::CommandError;

#[derive(Args)]
#[command(next_help_heading = "Packages")]
pub(super) struct PackageArgs {
    /// Check this package
    #[arg(short, long, value_name = "NAME")]
    package: Vec<String>,
    /// Check every package of the workspace
    #[arg(long, visible_alias = "all")]
    workspace: bool,
    /// Leave this package out
    #[arg(long, value_name = "NAME")]
    exclude: Vec<String>,
    /// Leave out those with `publish = false`
    #[arg(long)]
    ignore_private: bool,
    /// The path of Cargo.toml
    #[arg(long, value_name = "PATH")]
    manifest_path: Option<PathBuf>,
}

pub(super) struct Member {
    pub(super) package: Package,
    /// Its Cargo.toml, for the few things that cargo's metadata leaves out.
    pub(super) manifest: toml::Table,
    pub(super) target_folder: PathBuf,
}

impl PackageArgs {
    pub(super) fn members(&self) -> Result<Vec<Member>, CommandError> {
        let mut command = MetadataCommand::new();
        self.manifest_path.iter().for_each(|path| _ = command.manifest_path(path));
        let metadata = command.no_deps().exec().map_err(|cause| match cause {
            cargo_metadata::Error::CargoMetadata { stderr } => stderr.trim_end().to_owned(),
            cause => format!("cannot run cargo: {cause}"),
        })?;
        let all = metadata.workspace_packages();
        let names = Vec::from_iter(all.iter().map(|package| package.name.as_str()));
        if let Some(name) =
            self.package.iter().chain(&self.exclude).find(|name| !names.contains(&name.as_str()))
        {
            return Err(format!(
                "the workspace has no package `{name}`; {}",
                suggestion(name, names.iter().copied())
            )
            .into());
        }
        let is_wanted = |package: &&Package| {
            let is_named = |names: &[String]| names.iter().any(|name| *name == *package.name);
            let is_default =
                self.package.is_empty() && metadata.workspace_default_members.contains(&package.id);
            (self.workspace || is_named(&self.package) || is_default)
                && !is_named(&self.exclude)
                && !(self.ignore_private && package.publish.as_ref().is_some_and(Vec::is_empty))
        };
        let member = |package: &Package| {
            let manifest = std::fs::read_to_string(&package.manifest_path)?.parse()?;
            Ok(Member {
                package: package.clone(),
                manifest,
                target_folder: metadata.target_directory.clone().into(),
            })
        };
        let members: Result<Vec<_>, CommandError> =
            all.iter().copied().filter(is_wanted).map(member).collect();
        Some(members?)
            .filter(|members| !members.is_empty())
            .ok_or("the options leave no package to check".into())
    }
}

impl Member {
    /// The words that make cargo take this package alone, as `-p` does not under each resolver.
    pub(super) fn selection(&self) -> Vec<String> {
        let (path, here) =
            (self.package.manifest_path.as_std_path(), std::env::current_dir().unwrap_or_default());
        let path = path.strip_prefix(here).unwrap_or(path);
        let mut words = Vec::new();
        if path != Path::new("Cargo.toml") {
            words.extend(["--manifest-path".to_owned(), path.display().to_string()]);
        }
        // At a workspace's root, cargo would take all of these.
        if self.manifest.get("workspace").is_some_and(|own| own.get("default-members").is_some()) {
            words.extend(["-p".to_owned(), self.package.name.to_string()]);
        }
        words
    }
}

/// The cargo that started this command.
pub(super) fn cargo() -> Command {
    Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()))
}
