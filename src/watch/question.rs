//! What the witness of a running case is asked.

/// Its answers are text. What else it changes in memory is lost, and it must not print.
pub(crate) type Witness<'a> = dyn Fn(WitnessRequest<'_>) -> String + 'a;

#[derive(Clone, Copy)]
#[cfg_attr(not(all(unix, not(miri))), expect(dead_code, reason = "nothing watches there"))]
pub(crate) enum WitnessRequest<'a> {
    /// Which case has met with this `trouble`? Without `may_build`, the user's code is not to run.
    Case { trouble: &'a str, may_build: bool },
    /// The name of a test and a replay token, on a line each, if a child process can take over.
    Rerun,
    /// It is to save the case, and say where.
    Save,
}
