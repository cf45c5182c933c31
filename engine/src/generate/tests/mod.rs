mod bounds;
mod brute_force;
mod large;
mod requests;
mod sizes;

use super::*;
use crate::coverage::measure;
use crate::model::Row;

/// A suite that the verifier has passed.
fn verified(model: &Model, strength: usize, request: &Request) -> Generated {
    let goal = Goal::new(model, Some(strength)).unwrap();
    let generated =
        generate(model, &goal, &Request { wants_bound: true, ..request.clone() }).unwrap();
    let measured = measure(model, &goal, &generated.rows, 1).unwrap();
    assert_eq!((measured.missing, measured.invalid), (vec![], vec![]));
    assert!(generated.lower_bound.rows <= generated.rows.len());
    generated
}

fn with_effort(effort: Effort) -> Request {
    Request { effort, ..Request::default() }
}
