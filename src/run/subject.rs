//! The code under test: a case goes in and an outcome comes out, here or in a child process.

use std::time::Duration;

use super::child::{self, Child, Reply};
use super::identity::Identity;
use super::outcome::Outcome;
use super::token;
use crate::error::{Error, ErrorKind};
use crate::panic::{self, Fault};
use crate::plan::{Job, Settings};
use crate::space::Case;

/// Builds the case's value and tests it. It may panic. An error stops the run at once.
pub(crate) type Body<'a> = &'a mut dyn FnMut(&Case) -> Result<Outcome, Error>;

pub(super) struct Subject<'a> {
    body: Body<'a>,
    identity: &'a Identity,
    forks: bool,
    timeout: Option<Duration>,
    child: Option<Child>,
    pub(super) runs: usize,
}

impl<'a> Subject<'a> {
    pub(super) fn new(body: Body<'a>, identity: &'a Identity, settings: &Settings) -> Self {
        let (forks, timeout) = (settings.forks(), settings.timeout());
        Self { body, identity, forks, timeout, child: None, runs: 0 }
    }

    /// The only way to the body, and it checks the constraints first.
    pub(super) fn test(&mut self, job: &Job, case: &Case) -> Result<Outcome, Error> {
        assert!(job.layout.model.allows(&case.row), "covary made an invalid row; please report it");
        job.layout.realize(case)?;
        self.runs += 1;
        if self.forks { self.test_in_child(job, case) } else { self.call(case) }
    }

    fn call(&mut self, case: &Case) -> Result<Outcome, Error> {
        panic::catch(|| (self.body)(case)).unwrap_or_else(|fault| Ok(Outcome::Fail(fault)))
    }

    fn test_in_child(&mut self, job: &Job, case: &Case) -> Result<Outcome, Error> {
        let mut child = self.child.take().map_or_else(|| Child::start(self.identity), Ok)?;
        let answer = match child.ask(&token::encode(job, case), self.timeout) {
            Reply::Answer(answer) => answer,
            Reply::Died(how) => return Ok(Outcome::Fail(Fault::plain(how))),
        };
        self.child = Some(child);
        match answer.splitn(3, '\n').collect::<Vec<_>>()[..] {
            ["pass"] => Ok(Outcome::Pass),
            ["reject", _, reason] => Ok(Outcome::Reject(reason.to_owned())),
            ["fail", site, message] => {
                Ok(Outcome::Fail(Fault { site: site.to_owned(), message: message.to_owned() }))
            }
            _ => Err(Error::new(
                ErrorKind::Io,
                "the child process cannot rebuild a case; with `fork`, the test must make the \
                 same space each time that it runs",
            )),
        }
    }

    /// The child's side of [`Self::test_in_child`].
    pub(super) fn serve(mut self, job: &Job) -> ! {
        child::serve(|request| {
            let case = token::decode(job, request).filter(|case| job.layout.realize(case).is_ok());
            match case.and_then(|case| self.call(&case).ok()) {
                Some(Outcome::Pass) => "pass".to_owned(),
                Some(Outcome::Reject(reason)) => format!("reject\n\n{reason}"),
                Some(Outcome::Fail(Fault { site, message })) => format!("fail\n{site}\n{message}"),
                None => "unknown".to_owned(),
            }
        })
    }
}
