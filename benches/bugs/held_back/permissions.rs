//! Who may open a file, and which names a file may have.

use std::collections::HashSet;

use proptest::collection::hash_set;
use proptest::option;
use proptest::prelude::*;
use proptest::sample::select;

use self::Bug::*;
use crate::property::{Properties, Trigger::*, property_of};

#[derive(Debug, Clone, Copy, Default, PartialEq)]
enum Bug {
    #[default]
    Off,
    OneBitOfTwoSuffices,
    NoOwnerMeansUserZero,
    OwnerAlsoGetsOthersBits,
    GroupComesBeforeOwner,
    ExtensionStartsAtFirstDot,
    HiddenFileHasExtension,
}

#[derive(Debug, Clone)]
struct Access {
    user: u32,
    groups: HashSet<u8>,
    owner: Option<u32>,
    group: u8,
    mode: u16,
    wanted: u16,
}

prop_compose! {
    fn access()(
        user in 0..60_000u32,
        groups in hash_set(any::<u8>(), 0..6),
        owner in option::of(0..60_000u32),
        group in any::<u8>(),
        mode in 0..=0o777u16,
        wanted in select(vec![1, 2, 4, 6]),
    ) -> Access {
        Access { user, groups, owner, group, mode, wanted }
    }
}

fn decides(bug: Bug, (Access { user, groups, owner, group, mode, wanted },): (Access,)) {
    let (is_owner, is_member) = (owner == Some(user), groups.contains(&group));
    let bits = match bug {
        NoOwnerMeansUserZero if owner.unwrap_or_default() == user => mode >> 6,
        GroupComesBeforeOwner if is_member => mode >> 3,
        OwnerAlsoGetsOthersBits if is_owner => mode >> 6 | mode,
        _ if is_owner => mode >> 6,
        _ if is_member => mode >> 3,
        _ => mode,
    };
    let allows =
        if bug == OneBitOfTwoSuffices { bits & wanted != 0 } else { bits & wanted == wanted };
    let class = [is_owner, is_member].iter().take_while(|&&applies| !applies).count();
    assert_eq!(allows, !mode & wanted << (6 - 3 * class) == 0);
}

fn name() -> impl Strategy<Value = String> {
    "[a-z0-9_.-]{1,20}".prop_filter("names a folder", |name| name != "." && name != "..")
}

fn splits_name(bug: Bug, (name,): (String,)) {
    let dot = if bug == ExtensionStartsAtFirstDot { name.find('.') } else { name.rfind('.') };
    let dot = dot.filter(|&at| at > 0 || bug == HiddenFileHasExtension);
    let extension = dot.map(|at| &name[at + 1..]);
    assert_eq!(extension, std::path::Path::new(&name).extension().and_then(|text| text.to_str()));
}

pub(super) fn all() -> Properties {
    let file = |user, owner, group, mode, wanted| {
        (Access { user, groups: [1].into(), owner, group, mode, wanted },)
    };
    vec![
        property_of(
            (access,),
            decides,
            [
                (OneBitOfTwoSuffices, Chance, file(5, None, 2, 0o004, 6)),
                (NoOwnerMeansUserZero, Options, file(0, None, 2, 0o400, 4)),
                (OwnerAlsoGetsOthersBits, Related, file(5, Some(5), 2, 0o004, 4)),
                (GroupComesBeforeOwner, Twofold, file(5, Some(5), 1, 0o400, 4)),
            ],
        ),
        property_of(
            (name,),
            splits_name,
            [
                (ExtensionStartsAtFirstDot, Common, ("a.tar.gz".into(),)),
                (HiddenFileHasExtension, Chance, (".profile".into(),)),
            ],
        ),
    ]
}
