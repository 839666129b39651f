//! What this process and its children use, for the benchmark. Only Linux tells; elsewhere it is nought.

use std::fs;
use std::time::Duration;

/// `/proc` counts processor time in these, on every Linux.
const TICK: Duration = Duration::from_millis(10);

#[derive(Clone, Copy, Default)]
pub struct Usage {
    pub work: Duration,
    /// Resident. Libraries that the processes share are counted in each.
    pub bytes: u64,
    pub peak_bytes: u64,
}

pub fn of_family() -> Usage {
    let (own, mut usage) = (std::process::id().to_string(), Usage::default());
    for process in fs::read_dir("/proc").into_iter().flatten().flatten() {
        let read = |file: &str| fs::read_to_string(process.path().join(file)).unwrap_or_default();
        let (stat, name) = (read("stat"), process.file_name());
        let fields: Vec<&str> =
            stat.rsplit(')').next().unwrap_or_default().split_whitespace().collect();
        let [_, parent, _, _, _, _, _, _, _, _, _, user, system, ..] = fields[..] else { continue };
        if parent != own && name != own.as_str() {
            continue;
        }
        let status = read("status");
        let bytes = |key: &str| {
            let kilobytes = status.lines().find_map(|line| {
                line.strip_prefix(key)?.split_whitespace().next()?.parse::<u64>().ok()
            });
            1024 * kilobytes.unwrap_or(0)
        };
        usage.work +=
            TICK * [user, system].iter().filter_map(|it| it.parse::<u32>().ok()).sum::<u32>();
        usage.bytes += bytes("VmRSS:");
        usage.peak_bytes += bytes("VmHWM:");
    }
    usage
}

pub fn forget_peak() {
    fs::write("/proc/self/clear_refs", "5").ok();
}
