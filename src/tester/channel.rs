//! The socket on which a child gets its requests. Standard input will not do, since whatever the
//! test starts would inherit it.

pub(super) use platform::{Listener, Stream};

#[cfg(unix)]
mod platform {
    use std::io;
    use std::os::unix::net::UnixListener;
    pub(in crate::tester) use std::os::unix::net::UnixStream as Stream;

    use tempfile::{Builder, NamedTempFile};

    pub(in crate::tester) struct Listener(NamedTempFile<UnixListener>);

    impl Listener {
        pub(in crate::tester) fn new() -> io::Result<Self> {
            // A socket's path has room for about 100 bytes.
            let advise = |cause| io::Error::other(format!("{cause}; set TMPDIR to a short path"));
            Builder::new()
                .prefix("covary")
                .make(|path| UnixListener::bind(path))
                .map(Self)
                .map_err(advise)
        }

        pub(in crate::tester) fn address(&self) -> io::Result<String> {
            Ok(self.0.path().to_string_lossy().into_owned())
        }

        /// Call it once the child has connected.
        pub(in crate::tester) fn accept(self) -> io::Result<Stream> {
            Ok(self.0.as_file().accept()?.0)
        }
    }
}

#[cfg(not(unix))]
mod platform {
    use std::io;
    pub(in crate::tester) use std::net::TcpStream as Stream;
    use std::net::{Ipv4Addr, TcpListener};

    pub(in crate::tester) struct Listener(TcpListener);

    impl Listener {
        pub(in crate::tester) fn new() -> io::Result<Self> {
            TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).map(Self)
        }

        pub(in crate::tester) fn address(&self) -> io::Result<String> {
            Ok(self.0.local_addr()?.to_string())
        }

        pub(in crate::tester) fn accept(self) -> io::Result<Stream> {
            Ok(self.0.accept()?.0)
        }
    }
}
