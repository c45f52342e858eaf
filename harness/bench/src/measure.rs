//! Runs commands interleaved, so that machine noise affects all of them equally.

use std::fmt;
use std::process::{Command, Stdio};
use std::time::Instant;

use wait4::Wait4;

use crate::Result;

const ROUND_COUNT: usize = 7;

pub struct Sample {
    pub seconds: f64,
    pub peak_memory_mib: f64,
}

impl fmt::Display for Sample {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:.0} ms, {:.0} MiB", self.seconds * 1e3, self.peak_memory_mib)
    }
}

/// Runs each of `commands` `ROUND_COUNT` times and returns its sample with the median run time.
pub fn measure_interleaved(mut commands: Vec<Command>) -> Result<Vec<Sample>> {
    let mut samples: Vec<Vec<Sample>> = commands.iter().map(|_| Vec::new()).collect();
    for _ in 0..ROUND_COUNT {
        for (command, samples) in commands.iter_mut().zip(&mut samples) {
            samples.push(measure_command(command)?);
        }
    }
    let select_median = |mut samples: Vec<Sample>| {
        samples.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
        samples.swap_remove(ROUND_COUNT / 2)
    };
    Ok(samples.into_iter().map(select_median).collect())
}

/// Runs `command` once, and discards its output.
pub fn measure_command(command: &mut Command) -> Result<Sample> {
    let start = Instant::now();
    let exit = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn()?.wait4()?;
    // Each tool exits with code 1 if it finds an invalid manifest.
    if !matches!(exit.status.code(), Some(0 | 1)) {
        return Err(format!("{command:?} failed with {}", exit.status).into());
    }
    Ok(Sample {
        seconds: start.elapsed().as_secs_f64(),
        peak_memory_mib: exit.rusage.maxrss as f64 / f64::from(1 << 20),
    })
}
