//! End-to-end tests of the `crdmatrix` command.

#![cfg(test)]

mod action;
mod admission;
mod bisect;
mod built_in;
mod catalog;
mod charts;
mod check;
mod contract;
mod cost;
mod crd_sources;
mod diagnostics;
mod diff;
mod engine;
mod eval;
mod external_tools;
mod findings;
mod fix;
mod gitops;
mod gitops_charts;
mod go_markers;
mod hints;
mod hunt;
mod init;
mod library;
mod live;
mod live_built_in;
mod logging;
mod matrix;
#[path = "../../../cluster/tests/it/mock_server.rs"]
mod mock_server;
mod output_snapshots;
mod process;
mod redaction;
mod release_scripts;
mod releases;
mod renderers;
mod reports;
mod repository;
mod run;
mod scaling;
mod schema;
mod servers;
mod sizes;
mod stored_formats;
mod streams;
mod suites;
mod support;
mod upgrade;
mod version_changes;
