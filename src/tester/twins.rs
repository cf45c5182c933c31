//! Checks forked runs that only their order tells apart.
//!
//! A child knows its run by where that is called, by its name and by its levels. Runs that agree in
//! all three, as in a loop, are twins, and a child takes the one at the same place among them. But a
//! loop over a hash map has another order in each process, so the children of two twins may test
//! one body and leave the other out. One child that goes through all the twins cannot.
//!
//! Such a child lacks the fresh state that `fork` promises. So a twin that fails there is tried
//! alone, in so many new children that it meets the same body if the order does change.

use std::time::Duration;

use covary_engine::{Error, ErrorKind};

use super::child::Child;
use super::outcome::Outcome;
use crate::env::{ChildRole, ForkId};
use crate::fault::Fault;

/// With this many children for each twin, a shuffled order hides a body once in 100,000 times.
const TRIES_PER_TWIN: usize = 12;

pub(super) struct TwinCheck<'a> {
    pub(super) test: Option<&'a str>,
    /// For the last twin so far, which has just passed.
    pub(super) role: &'a ChildRole,
    pub(super) timeout: Option<Duration>,
}

impl TwinCheck<'_> {
    /// `sittings` are the requests that each of that twin's children got.
    pub(super) fn run(&self, sittings: &[Vec<String>]) -> Result<(), Error> {
        for requests in sittings {
            let mut child =
                Child::start(self.test, ChildRole { serves_twins: true, ..self.role.clone() })?;
            for twin in 0..=self.role.target.repeat {
                // The test's own code may object to what the twins before have left.
                if twin > 0 && !child.go_to_next_twin() {
                    return Ok(());
                }
                if let Some((index, _)) = self.first_failure(&mut child, requests)? {
                    return self.try_alone(twin, &requests[..=index]);
                }
            }
        }
        Ok(())
    }

    fn first_failure(
        &self,
        child: &mut Child,
        requests: &[String],
    ) -> Result<Option<(usize, Fault)>, Error> {
        for (index, request) in requests.iter().enumerate() {
            if let Ok(Outcome::Fail(fault)) | Err(fault) =
                child.ask(request, self.timeout, &|_| ())?
            {
                return Ok(Some((index, fault)));
            }
        }
        Ok(None)
    }

    fn try_alone(&self, repeat: usize, requests: &[String]) -> Result<(), Error> {
        let role = ChildRole { target: ForkId { repeat, ..self.role.target }, ..self.role.clone() };
        for _ in 0..TRIES_PER_TWIN * (self.role.target.repeat + 1) {
            let mut child = Child::start(self.test, role.clone())?;
            if let Some((_, fault)) = self.first_failure(&mut child, requests)? {
                let message = format!(
                    "one line runs several forked plans with the same levels, and one of them \
                     fails; give each a `name` to learn which\nerror: {}",
                    fault.message
                );
                return Err(Error::new(ErrorKind::Behaviour, message));
            }
        }
        Ok(())
    }
}
