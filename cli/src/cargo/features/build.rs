//! All that is run for one set of features.
//!
//! Dev-dependencies turn on features of other dependencies, and even of the package itself, which a
//! crate that depends on it does not get. Where they take part, it is first built without them.

use cargo_metadata::DependencyKind;

use super::command::BuildCommand;
use super::dependent::DependentCrate;
use super::errors::BuildErrors;
use super::line::{BuildEnd, CargoLine, FeatureNames};
use crate::cargo::packages::WorkspaceMember;
use crate::error::CommandError;

pub(super) struct SetBuilder<'a> {
    /// The user's command.
    pub(super) in_place: CargoLine<'a>,
    /// What a dependent crate would get, if the user's command may get more.
    as_for_users: Option<CargoLine<'a>>,
    /// Whether that does all that the user's command does.
    is_replaced: bool,
}

pub(super) struct BuildFailure {
    pub(super) errors: BuildErrors,
    /// The line that failed.
    pub(super) line: String,
    pub(super) is_through_dependent: bool,
}

/// Whether features leak into each build of `member`, whatever the command.
pub(super) fn always_leaks(member: &WorkspaceMember) -> bool {
    member.workspace.unifies_all_features && !member.package.dependencies.is_empty()
}

/// Whether `command` may turn on more than a dependent crate would get.
pub(super) fn may_leak(member: &WorkspaceMember, command: &BuildCommand) -> bool {
    let mut kinds = member.package.dependencies.iter().map(|dependency| dependency.kind);
    always_leaks(member)
        || (command.uses_dev_dependencies()
            && kinds.any(|kind| kind == DependencyKind::Development))
}

impl<'a> SetBuilder<'a> {
    /// Only the user's command.
    pub(super) fn plain(member: &'a WorkspaceMember, command: BuildCommand) -> Self {
        Self {
            in_place: CargoLine::in_place(member, command),
            as_for_users: None,
            is_replaced: false,
        }
    }

    pub(super) fn new(
        member: &'a WorkspaceMember,
        command: BuildCommand,
        forced: &[String],
    ) -> Result<Self, CommandError> {
        let is_replaced = always_leaks(member) && command.only_compiles();
        let for_users =
            if is_replaced { command.clone() } else { command.check_of(&member.package) };
        let as_for_users = match always_leaks(member) {
            true => {
                Some(CargoLine::through(&DependentCrate::write(member, forced)?, member, for_users))
            }
            false => may_leak(member, &command).then(|| CargoLine::in_place(member, for_users)),
        };
        Ok(Self { as_for_users, is_replaced, ..Self::plain(member, command) })
    }

    /// The line whose features are those that a user would get.
    pub(super) fn first(&self) -> &CargoLine<'a> {
        self.as_for_users.as_ref().unwrap_or(&self.in_place)
    }

    /// `None` if it passes. `on_pass` gets what cargo turned on, for each command that does.
    pub(super) fn build(
        &self,
        features: &str,
        mut on_pass: impl FnMut(Vec<FeatureNames>),
    ) -> Result<Option<BuildFailure>, String> {
        for line in self.as_for_users.iter().chain((!self.is_replaced).then_some(&self.in_place)) {
            match line.build(features)? {
                BuildEnd::Passed(turned_on) => on_pass(turned_on),
                BuildEnd::Failed(errors) => {
                    let (is_through_dependent, line) =
                        (line.is_through_dependent, line.text(features));
                    return Ok(Some(BuildFailure { errors, line, is_through_dependent }));
                }
            }
        }
        Ok(None)
    }

    /// Gives `failure` the user's own line if that fails alike, as it needs no file of covary's.
    /// Tells whether it took a build.
    pub(super) fn simplify(&self, features: &str, failure: &mut BuildFailure) -> bool {
        let is_tried = failure.is_through_dependent;
        if is_tried
            && let Ok(BuildEnd::Failed(errors)) = self.in_place.build(features)
            && errors.identities[0] == failure.errors.identities[0]
        {
            let line = self.in_place.text(features);
            *failure = BuildFailure { errors, line, is_through_dependent: false };
        }
        is_tried
    }
}
