//! Tests downloads and the client against mock servers on loopback. Real servers are tested through the CLI.
#![cfg(test)]

mod binaries;
mod client;
mod mock_server;
