//! The socket on which a child gets its requests. Standard input will not do, since whatever the
//! test starts would inherit it.

use std::io;

pub(super) use platform::{Listener, Stream};

#[cfg(unix)]
mod platform {
    use std::io;
    use std::os::unix::net::UnixListener;
    pub(in crate::tester) use std::os::unix::net::UnixStream as Stream;

    use crate::entropy::entropy;

    pub(in crate::tester) struct Listener {
        pub(super) socket: UnixListener,
        pub(in crate::tester) address: String,
    }

    impl Listener {
        /// A socket's path has room for about 100 bytes, which a temporary folder's may exceed.
        pub(in crate::tester) fn new() -> io::Result<Self> {
            let bind = |folder: &str| {
                let address = format!("{folder}/covary-{:x}", entropy());
                UnixListener::bind(&address).map(|socket| Self { socket, address })
            };
            bind(&std::env::temp_dir().to_string_lossy()).or_else(|_| bind("/tmp"))
        }
    }

    impl Drop for Listener {
        fn drop(&mut self) {
            // Whoever removed it first has done the job.
            let _ = std::fs::remove_file(&self.address);
        }
    }
}

#[cfg(not(unix))]
mod platform {
    use std::io;
    pub(in crate::tester) use std::net::TcpStream as Stream;
    use std::net::{Ipv4Addr, TcpListener};

    pub(in crate::tester) struct Listener {
        pub(super) socket: TcpListener,
        pub(in crate::tester) address: String,
    }

    impl Listener {
        pub(in crate::tester) fn new() -> io::Result<Self> {
            let socket = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
            Ok(Self { address: socket.local_addr()?.to_string(), socket })
        }
    }
}

impl Listener {
    /// Call it once the child has connected.
    pub(super) fn accept(self) -> io::Result<Stream> {
        self.socket.accept().map(|(stream, _)| stream)
    }
}
