//! The types of serde_json.

use std::collections::BTreeMap;

use serde_json::{Map, Number, Value};

use super::cover;
use crate::space::{Space, alternatives, bounded, each};

cover! {
    for Number: alternatives(vec![
        ("u64", each::<u64>().convert(Self::from)),
        ("i64", each::<i64>().convert(Self::from)),
        ("f64", bounded().range(f64::MIN..=f64::MAX).into_space().convert(|number| Self::from_f64(number).expect("it is finite"))),
    ]) => |number| number;
    for Map<String, Value>: each::<BTreeMap<String, Value>>() => Self::from_iter;
    for Value: alternatives(vec![
        ("Null", each().convert(|()| Self::Null)),
        ("Bool", each().convert(Self::Bool)),
        ("Number", each().convert(Self::Number)),
        ("String", each().convert(Self::String)),
        ("Array", each().convert(Self::Array)),
        ("Object", each::<BTreeMap<String, Self>>().convert(|map| Self::Object(Map::from_iter(map)))),
    ]) => |value| value;
}
