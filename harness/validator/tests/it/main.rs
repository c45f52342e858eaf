//! Tests of the validator's public interface. None needs a server.

#![cfg(test)]

mod recordings;
