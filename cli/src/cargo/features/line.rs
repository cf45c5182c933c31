//! One cargo command on one package, for any set of its features.

use std::collections::BTreeSet;
use std::process::Command;

use cargo_metadata::Message;
use itertools::chain;

use super::command::BuildCommand;
use super::dependent::DependentCrate;
use super::errors::{self, BuildErrors};
use crate::cargo::packages::{WorkspaceMember, cargo, shown_path};
use crate::output::tail;
use crate::process::{self, Finished};

pub(super) type FeatureNames = BTreeSet<String>;

pub(super) struct CargoLine<'a> {
    member: &'a WorkspaceMember,
    command: BuildCommand,
    /// The options that lead cargo to the package.
    place: Vec<String>,
    /// Whether they would select other packages too, or only others, unless it is named.
    names_package: bool,
    pub(super) is_through_dependent: bool,
}

pub(super) enum BuildEnd {
    /// With the features of each copy of the package that was compiled.
    Passed(Vec<FeatureNames>),
    Failed(BuildErrors),
}

impl<'a> CargoLine<'a> {
    /// It goes by the manifest, as `-p` alone does not take features under each resolver.
    pub(super) fn in_place(member: &'a WorkspaceMember, command: BuildCommand) -> Self {
        let path = shown_path(member.package.manifest_path.as_ref());
        let place =
            if path == "Cargo.toml" { Vec::new() } else { vec!["--manifest-path".into(), path] };
        let workspace = member.manifest.get("workspace");
        let names_package = workspace.is_some_and(|table| table.get("default-members").is_some());
        Self { member, command, place, names_package, is_through_dependent: false }
    }

    pub(super) fn through(
        dependent: &DependentCrate,
        member: &'a WorkspaceMember,
        command: BuildCommand,
    ) -> Self {
        Self {
            member,
            command: command.unlocked(),
            place: dependent.selection(),
            names_package: true,
            is_through_dependent: true,
        }
    }

    /// For a shell, also in another checkout.
    pub(super) fn text(&self, features: &str) -> String {
        let package = &self.member.package;
        let has_twin = package.dependencies.iter().any(|dependency| {
            dependency.name == *package.name
                && dependency.req.matches(&package.version)
                && dependency.path.as_deref() != package.manifest_path.parent()
        });
        let name = match has_twin {
            true => package.id.to_string(),
            false => format!("{}@{}", package.name, package.version),
        };
        format!("cargo {}", shell_words::join(self.words(&self.command, &name, features)))
    }

    /// It is an error if cargo refuses the command, which says nothing about the features.
    pub(super) fn build(&self, features: &str) -> Result<BuildEnd, String> {
        let with_json = self.command.with_json();
        let finished = process::run(
            self.process(with_json.as_ref().unwrap_or(&self.command), features),
            None,
        )?;
        let messages = Vec::from_iter(Message::parse_stream(finished.stdout.as_bytes()).flatten());
        if finished.end.code() == Some(0) {
            return Ok(BuildEnd::Passed(match with_json {
                Some(_) => self.compiled_features(messages),
                None => vec![self.resolved_features(features)?],
            }));
        }
        // Where cargo does not say how far it came, it is asked whether it takes the settings.
        if with_json.is_none() && errors::refusal(&finished, None).is_none() {
            self.resolved_features(features)?;
        }
        match errors::refusal(&finished, with_json.map(|_| &*messages)) {
            Some(why) => Err(format!("cargo cannot run `{}`:\n{why}", self.text(features))),
            None => {
                let root = &self.member.workspace.root;
                Ok(BuildEnd::Failed(BuildErrors::new(&finished, messages, root)))
            }
        }
    }

    /// What cargo says that it would turn on, with no build.
    pub(super) fn resolved_features(&self, features: &str) -> Result<FeatureNames, String> {
        let Finished { stdout, stderr, .. } =
            process::run(self.process(&self.command.tree(), features), None)?;
        let start = format!("{} v", self.member.package.name);
        let listed = stdout
            .lines()
            .find(|line| line.starts_with(&start))
            .and_then(|line| line.rsplit_once('|'));
        let (_, list) =
            listed.ok_or_else(|| format!("cargo cannot list the features:\n{}", tail(&stderr)))?;
        Ok(list.split_terminator(',').map(str::to_owned).collect())
    }

    fn compiled_features(&self, messages: Vec<Message>) -> Vec<FeatureNames> {
        let of_package = |message| match message {
            Message::CompilerArtifact(artifact)
                if artifact.package_id == self.member.package.id =>
            {
                Some(artifact.features.into_iter().collect())
            }
            _ => None,
        };
        // What follows the build is the output of tests.
        let is_of_build = |message: &Message| !matches!(message, Message::BuildFinished(_));
        messages.into_iter().take_while(is_of_build).filter_map(of_package).collect()
    }

    fn process(&self, command: &BuildCommand, features: &str) -> Command {
        let mut process = cargo();
        process.args(self.words(command, &self.member.package.id.repr, features));
        if self.is_through_dependent {
            process.env("CARGO_TARGET_DIR", &self.member.workspace.target_folder);
        }
        process.env("CARGO_TERM_COLOR", "never");
        process
    }

    fn words<'w>(
        &'w self,
        command: &'w BuildCommand,
        package: &'w str,
        features: &'w str,
    ) -> impl Iterator<Item = &'w str> {
        chain!(
            chain(command.words(), &self.place).map(String::as_str),
            self.names_package.then_some(["-p", package]).into_iter().flatten(),
            ["--no-default-features"],
            (!features.is_empty()).then_some(["--features", features]).into_iter().flatten(),
            command.after.iter().map(String::as_str),
        )
    }
}
