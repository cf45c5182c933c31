//! The tester for code that may crash, hang or leave state behind: it asks a child process.

use std::time::Duration;

use covary_engine::Error;

use super::child::Child;
use super::interface::{OnOutcome, Subject, Tester};
use super::outcome::Outcome;
use crate::env::ChildRole;
use crate::fault::Fault;

pub(super) struct Forked<'a, C> {
    pub(super) subject: &'a dyn Subject<C>,
    /// The name of the test that the child runs.
    pub(super) test: Option<&'a str>,
    pub(super) role: ChildRole,
    pub(super) timeout: Option<Duration>,
    pub(super) child: Option<Child>,
    /// The requests that each child has got, if they are to be kept.
    pub(super) sittings: Option<Vec<Vec<String>>>,
}

impl<C> Tester<C> for Forked<'_, C> {
    fn test_batch(&mut self, cases: &[C], on_outcome: &mut OnOutcome<'_>) -> Result<(), Error> {
        for index in self.subject.cheapest_order(cases) {
            let request = self.subject.encode(&cases[index])?;
            if let Some(sittings) = &mut self.sittings {
                sittings.extend(self.child.is_none().then(Vec::new));
                sittings.last_mut().into_iter().for_each(|requests| requests.push(request.clone()));
            }
            let start = || Child::start(self.test, self.role.clone());
            let mut child = self.child.take().map_or_else(start, Ok)?;
            let mut reply = Ok(Ok(Outcome::Pass));
            self.subject.while_a_child_runs(&cases[index], &mut || {
                reply = child.ask(&request, self.timeout, &|message| {
                    self.subject.hear(&cases[index], message)
                })
            });
            let reply = reply?;
            self.child = reply.is_ok().then_some(child);
            if !on_outcome(index, reply.unwrap_or_else(Outcome::Fail)) || self.child.is_none() {
                break;
            }
        }
        Ok(())
    }

    fn can_start_afresh(&self) -> bool {
        true
    }

    fn start_afresh(&mut self) -> Result<Option<Fault>, Error> {
        Ok(self.child.take().and_then(|child| child.finish(self.timeout)))
    }
}
