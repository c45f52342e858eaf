//! Computes how many servers this machine can run concurrently.

use std::process::Command;

use crate::subprocess;

/// Returns the CPU count, capped at available memory divided by `server_memory_mib`, and at least 1.
pub(super) fn compute_max_concurrent_servers(server_memory_mib: u64) -> usize {
    let cpu_count = std::thread::available_parallelism().map_or(1, usize::from);
    let available_mib = if cfg!(target_os = "macos") {
        estimate_macos_memory_mib(Command::new("/usr/sbin/sysctl"))
    } else {
        read_available_memory_mib()
    };
    let max_by_memory = available_mib.and_then(|available_mib| usize::try_from(available_mib / server_memory_mib).ok());
    cpu_count.min(max_by_memory.unwrap_or(cpu_count)).max(1)
}

/// Returns the available memory in MiB, capped at the cgroup limit if any. Returns `None` except on Linux.
fn read_available_memory_mib() -> Option<u64> {
    let read_file = |path| std::fs::read_to_string(path).unwrap_or_default();
    let parse_number = |text: &str| text.split_whitespace().next()?.parse::<u64>().ok();
    let available_kib =
        read_file("/proc/meminfo").split_once("MemAvailable:").and_then(|(_, kibibytes)| parse_number(kibibytes));
    let limits = ["/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"]
        .map(|path| parse_number(&read_file(path)));
    limits.into_iter().flatten().map(|bytes| bytes >> 20).chain(available_kib.map(|kibibytes| kibibytes >> 10)).min()
}

/// Returns half of the physical memory, because macOS has no equivalent of `MemAvailable`.
fn estimate_macos_memory_mib(mut sysctl: Command) -> Option<u64> {
    let bytes: u64 = subprocess::capture_output(sysctl.args(["-n", "hw.memsize"])).ok()?.trim().parse().ok()?;
    Some((bytes >> 20) / 2)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn macos_uses_half_of_physical_memory() {
        let mut sysctl = Command::new("sh");
        sysctl.args(["-c", r#"[ "$*" = "-n hw.memsize" ] && echo 8589934592"#, "sysctl"]);
        assert_eq!(estimate_macos_memory_mib(sysctl), Some(4096));
    }
}
