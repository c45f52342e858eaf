//! Tests the Go ports against the results that `record.go` recorded from Go, and at their size limits.

mod go_ports;
mod limits;
