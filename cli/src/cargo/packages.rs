//! Which packages a command is about, and how to call cargo on one.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::rc::Rc;

use cargo_metadata::{Edition, MetadataCommand, Package};
use clap::Args;
use covary::__private::suggestion;

use crate::error::CommandError;
use crate::output::warn;

#[derive(Args)]
#[command(next_help_heading = "Packages")]
pub(super) struct PackageArgs {
    /// Check this package: a name, `NAME@VERSION`, an id or a glob
    #[arg(short, long, value_name = "SPEC")]
    package: Vec<String>,
    /// Check every package of the workspace
    #[arg(long, visible_alias = "all")]
    workspace: bool,
    /// Leave this package out
    #[arg(long, value_name = "SPEC")]
    exclude: Vec<String>,
    /// Leave out those with `publish = false`
    #[arg(long)]
    ignore_private: bool,
    /// The path of Cargo.toml
    #[arg(long, value_name = "PATH")]
    manifest_path: Option<PathBuf>,
}

pub(super) struct Workspace {
    pub(super) root: PathBuf,
    pub(super) manifest: toml::Table,
    pub(super) target_folder: PathBuf,
    /// Whether it has resolver 1, under which every kind of dependency shares its features.
    pub(super) unifies_all_features: bool,
}

pub(super) struct WorkspaceMember {
    pub(super) package: Package,
    /// Its Cargo.toml, for the few things that cargo's metadata leaves out.
    pub(super) manifest: toml::Table,
    pub(super) workspace: Rc<Workspace>,
}

impl PackageArgs {
    /// At least one.
    pub(super) fn members(&self) -> Result<Vec<WorkspaceMember>, CommandError> {
        let mut command = MetadataCommand::new();
        self.manifest_path.iter().for_each(|path| _ = command.manifest_path(path));
        let metadata = command.no_deps().exec().map_err(|cause| match cause {
            cargo_metadata::Error::CargoMetadata { stderr } => stderr.trim_end().to_owned(),
            cause => format!("cannot run cargo: {cause}"),
        })?;
        let all = metadata.workspace_packages();
        let unknown = |spec: &String| {
            let advice = || suggestion(spec, all.iter().map(|package| package.name.as_str()));
            (!all.iter().any(|package| is_named_by(package, spec)))
                .then(|| format!("the workspace has no package `{spec}`; {}", advice()))
        };
        if let Some(message) = self.package.iter().find_map(unknown) {
            return Err(message.into());
        }
        warn(self.exclude.iter().filter_map(unknown));

        let root_manifest = metadata.workspace_root.join("Cargo.toml");
        let root_package = all.iter().find(|package| package.manifest_path == root_manifest);
        let manifest = read_manifest(root_manifest.as_ref())?;
        let workspace = Rc::new(Workspace {
            unifies_all_features: has_resolver_1(&manifest, root_package.copied()),
            root: metadata.workspace_root.clone().into(),
            manifest,
            target_folder: metadata.target_directory.clone().into(),
        });
        let is_wanted = |package: &&Package| {
            let is_named = |specs: &[String]| specs.iter().any(|spec| is_named_by(package, spec));
            let is_default =
                self.package.is_empty() && metadata.workspace_default_members.contains(&package.id);
            (self.workspace || is_named(&self.package) || is_default)
                && !is_named(&self.exclude)
                && !(self.ignore_private && package.publish.as_ref().is_some_and(Vec::is_empty))
        };
        let member = |package: &Package| {
            let manifest = read_manifest(package.manifest_path.as_ref())?;
            Ok(WorkspaceMember {
                package: package.clone(),
                manifest,
                workspace: Rc::clone(&workspace),
            })
        };
        let members: Result<Vec<_>, CommandError> =
            all.iter().copied().filter(is_wanted).map(member).collect();
        Some(members?)
            .filter(|members| !members.is_empty())
            .ok_or("the options leave no package to check".into())
    }

    /// The words that make cargo take all of `members` at once.
    pub(super) fn selection(&self, members: &[WorkspaceMember]) -> Vec<String> {
        let ids = members.iter().map(|member| format!("--package={}", member.package.id));
        self.manifest_option().into_iter().chain(ids).collect()
    }

    /// These options again, for a replay.
    pub(super) fn as_typed(&self) -> Vec<String> {
        let specs = [("--package", &self.package), ("--exclude", &self.exclude)];
        let specs = specs
            .into_iter()
            .flat_map(|(name, specs)| specs.iter().map(move |spec| format!("{name}={spec}")));
        let switches = [("--workspace", self.workspace), ("--ignore-private", self.ignore_private)];
        let switches =
            switches.into_iter().filter(|&(_, is_on)| is_on).map(|(name, _)| name.into());
        self.manifest_option().into_iter().chain(switches).chain(specs).collect()
    }

    fn manifest_option(&self) -> Option<String> {
        self.manifest_path.as_ref().map(|path| format!("--manifest-path={}", path.display()))
    }
}

fn read_manifest(path: &Path) -> Result<toml::Table, CommandError> {
    let unreadable =
        |cause: &dyn std::error::Error| format!("cannot read {}: {cause}", path.display());
    let text = std::fs::read_to_string(path).map_err(|cause| unreadable(&cause))?;
    Ok(text.parse().map_err(|cause| unreadable(&cause))?)
}

/// Where the root manifest names none, the edition of its package decides, if it has one.
fn has_resolver_1(manifest: &toml::Table, package: Option<&Package>) -> bool {
    match ["workspace", "package"].iter().find_map(|&table| manifest.get(table)?.get("resolver")) {
        Some(resolver) => resolver.as_str() == Some("1"),
        None => package.is_none_or(|package| package.edition < Edition::E2021),
    }
}

/// `spec` is a glob, or has a form that `cargo help pkgid` lists.
fn is_named_by(package: &Package, spec: &str) -> bool {
    let version = package.version.to_string();
    // A version may leave out its last numbers.
    let is_version = |text: &str| {
        version
            .strip_prefix(text)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '+']))
    };
    let is_name = |text: &str| match text.split_once(['@', ':']) {
        Some((name, version)) => *package.name == name && is_version(version),
        None => matches_glob(text, &package.name),
    };
    if !spec.contains("://") {
        return is_name(spec);
    }
    let (url, fragment) = spec.split_once('#').unzip();
    let (url, own_url) =
        (url.unwrap_or(spec), package.id.repr.split('#').next().unwrap_or_default());
    (own_url == url || own_url.strip_prefix("path+") == Some(url))
        && fragment.is_none_or(|text| is_name(text) || is_version(text))
}

/// As cargo matches the names of packages and targets.
pub(super) fn matches_glob(pattern: &str, name: &str) -> bool {
    glob::Pattern::new(pattern).is_ok_and(|pattern| pattern.matches(name))
}

/// `path` from the current folder, if it lies below that.
pub(super) fn shown_path(path: &Path) -> String {
    path.strip_prefix(std::env::current_dir().unwrap_or_default())
        .unwrap_or(path)
        .display()
        .to_string()
}

/// The cargo that started this command.
pub(super) fn cargo() -> Command {
    Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()))
}

/// What the manifest calls it.
pub(super) fn key(dependency: &cargo_metadata::Dependency) -> &str {
    dependency.rename.as_ref().unwrap_or(&dependency.name)
}
