//! What a Compute Engine machine type's name says about it.

/// The machine type that a pool gets when it names none.
pub const DEFAULT_MACHINE_TYPE: &str = "e2-medium";

/// A machine type, read from its name. The family need not be one that we know.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Machine<'a> {
    /// The whole name.
    pub name: &'a str,
    /// The series, such as `n2d`.
    pub family: &'a str,
    /// The shape within the series, such as `standard`, `custom` or `medium`.
    pub class: &'a str,
    /// The vCPUs, if the name tells.
    pub cpus: Option<u32>,
    /// The memory, if the name tells.
    pub memory_mib: Option<u32>,
    /// The built-in GPUs, if the name tells.
    pub gpus: Option<u32>,
}

const ARM: &[&str] = &["a4x", "c4a", "n4a", "t2a"];
const HYPERDISK_ONLY: &[&str] =
    &["a4", "a4x", "c4", "c4a", "c4d", "g4", "h4d", "m4", "n4", "n4a", "n4d", "x4"];
const THIRD_GENERATION: &[&str] = &["a3", "c3", "c3d", "h3", "m3", "z3"];
const OLDER: &[&str] =
    &["a2", "c2", "c2d", "e2", "f1", "g1", "g2", "m1", "m2", "n1", "n2", "n2d", "t2a", "t2d"];

impl<'a> Machine<'a> {
    /// Reads a name such as `n2-standard-4`, `a2-highgpu-1g` or `e2-custom-4-8192`.
    pub fn parse(name: &'a str) -> Option<Self> {
        let plain = |b: u8| b.is_ascii_lowercase() || b.is_ascii_digit();
        let mut parts: Vec<&str> = name.split('-').collect();
        if !parts.iter().all(|part| !part.is_empty() && part.bytes().all(plain)) {
            return None;
        }
        if parts[0] == "custom" {
            parts.insert(0, "n1");
        }
        let [family, class, ref sizes @ ..] = parts[..] else { return None };
        let number = |index: usize| sizes.get(index)?.parse::<u32>().ok();
        let (cpus, memory_mib) = match (family, class) {
            (_, "custom") => (number(0), number(1)),
            ("e2", "micro") => (Some(2), Some(1024)),
            ("e2", "small") => (Some(2), Some(2048)),
            ("e2", "medium") => (Some(2), Some(4096)),
            _ => {
                let each = memory_per_cpu(family, class);
                (number(0), number(0).zip(each).and_then(|(cpus, each)| cpus.checked_mul(each)))
            }
        };
        let gpus = sizes.first().and_then(|size| size.strip_suffix('g')?.parse().ok());
        Some(Self { name, family, class, cpus, memory_mib, gpus })
    }

    /// Whether the processor is an Arm one.
    pub fn is_arm(&self) -> bool {
        ARM.contains(&self.family)
    }

    /// Whether the machine is a TPU host.
    pub fn is_tpu(&self) -> bool {
        self.family.starts_with("ct") || self.family.starts_with("tpu")
    }

    /// Whether it boots from Hyperdisk alone, and so not from `pd-balanced`.
    pub fn needs_hyperdisk(&self) -> bool {
        HYPERDISK_ONLY.contains(&self.family)
    }

    /// Whether the series came before the third generation.
    pub fn is_older(&self) -> bool {
        OLDER.contains(&self.family)
    }

    /// Whether we know the series. Google keeps adding more.
    pub fn is_known(&self) -> bool {
        self.is_older()
            || self.needs_hyperdisk()
            || self.is_tpu()
            || THIRD_GENERATION.contains(&self.family)
    }
}

/// The machine types that come with local SSDs. Each row holds the names, with `*` for the size,
/// and then the number of disks for each size.
///
/// Source: "Machine types that automatically attach Local SSD disks", in Compute Engine's
/// `docs/disks/local-ssd`.
#[rustfmt::skip]
const BUNDLED_SSDS: &[(&[&str], DisksBySize)] = &[
    (&["a2-ultragpu-*g"], &[(1, 1), (2, 2), (4, 4), (8, 8)]),
    (&["a3-highgpu-*g"], &[(1, 2), (2, 4), (4, 8), (8, 16)]),
    (&["a3-edgegpu-*g", "a3-megagpu-*g"], &[(8, 16)]),
    (&["a3-ultragpu-*g", "a4-highgpu-*g"], &[(8, 32)]),
    (&["a4x-highgpu-*g", "a4x-maxgpu-*g-metal"], &[(4, 4)]),
    (&["c3-standard-*-lssd"], &[(4, 1), (8, 2), (22, 4), (44, 8), (88, 16), (176, 32)]),
    (&["c3d-standard-*-lssd", "c3d-highmem-*-lssd"],
        &[(8, 1), (16, 1), (30, 2), (60, 4), (90, 8), (180, 16), (360, 32)]),
    (&["c4-standard-*-lssd", "c4-highmem-*-lssd"],
        &[(4, 1), (8, 1), (16, 2), (24, 4), (32, 5), (48, 8), (96, 16), (144, 24), (192, 32), (288, 48)]),
    (&["c4-standard-*-lssd-metal", "c4-highmem-*-lssd-metal"], &[(288, 6)]),
    (&["c4a-standard-*-lssd", "c4a-highmem-*-lssd"],
        &[(4, 1), (8, 2), (16, 4), (32, 6), (48, 10), (64, 14), (72, 16)]),
    (&["c4d-standard-*-lssd", "c4d-highmem-*-lssd"],
        &[(8, 1), (16, 1), (32, 2), (48, 4), (64, 6), (96, 8), (192, 16), (384, 32)]),
    (&["c4n-highmem-*-lssd"], &[(4, 1), (8, 1), (16, 2), (24, 4), (48, 8), (96, 16), (192, 32)]),
    (&["h4d-highmem-*-lssd"], &[(192, 10)]),
    (&["h4d-megamem-*-lssd"], &[(192, 32)]),
    (&["z3-highmem-*-standardlssd"], &[(14, 1), (22, 2), (44, 3), (88, 6), (176, 12)]),
    (&["z3-highmem-*-highlssd"], &[(8, 1), (16, 2), (22, 3), (32, 4), (44, 6), (88, 12)]),
    (&["z3-highmem-*-highlssd-metal"], &[(192, 12)]),
    // The first two Z3 types have no suffix. They are in GKE's autoscaler's table of machines.
    (&["z3-highmem-*"], &[(88, 12), (176, 12)]),
    (&["z4d-highmem-*-standardlssd"],
        &[(16, 1), (32, 2), (48, 3), (64, 4), (96, 6), (192, 12), (384, 24)]),
    (&["z4d-highmem-*-highlssd"], &[(8, 1), (16, 2), (32, 4), (48, 6), (64, 8), (96, 12), (192, 24)]),
    (&["z4d-highmem-*-standardlssd-metal"], &[(384, 12)]),
    (&["z4m-highmem-*"], &[(16, 1), (32, 2), (48, 3), (192, 12)]),
    (&["z4m-highmem-*-metal"], &[(192, 12)]),
];

/// Pairs of a machine's size, as its name gives it, and its number of disks.
type DisksBySize = &'static [(u32, u32)];

/// The number of local SSDs that a machine type always has, or `None` if it comes with none.
pub fn bundled_local_ssds(machine_type: &str) -> Option<u32> {
    for (names, disks_by_size) in BUNDLED_SSDS {
        for name in *names {
            if let Some(size) = size_in_name(name, machine_type) {
                let found = disks_by_size.iter().find(|(known, _)| *known == size);
                return found.map(|(_, disks)| *disks);
            }
        }
    }
    None
}

/// The number that `name` has where `pattern` has its `*`.
fn size_in_name(pattern: &str, name: &str) -> Option<u32> {
    let (start, end) = pattern.split_once('*')?;
    name.strip_prefix(start)?.strip_suffix(end)?.parse().ok()
}

fn memory_per_cpu(family: &str, class: &str) -> Option<u32> {
    match (family, class) {
        ("n1", "standard") => Some(3840),
        ("n1", "highmem") => Some(6656),
        ("e2" | "n2" | "n2d", "highcpu") => Some(1024),
        ("e2" | "n2" | "n2d" | "n4" | "c2" | "c2d" | "c3" | "c3d" | "t2a" | "t2d", "standard") => {
            Some(4096)
        }
        ("e2" | "n2d" | "n4" | "c2d" | "c3" | "c3d", "highmem") => Some(8192),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::{Machine, bundled_local_ssds};

    #[test]
    fn some_machines_come_with_local_ssds() {
        let with =
            ["a3-highgpu-8g", "a2-ultragpu-2g", "c4-highmem-288-lssd-metal", "z3-highmem-88"];
        assert_eq!(with.map(bundled_local_ssds), [16, 2, 6, 12].map(Some));
        let without = ["a2-highgpu-2g", "c4-highmem-288", "c3-standard-5-lssd", "e2-medium", ""];
        assert_eq!(without.map(bundled_local_ssds), [None; 5]);
    }

    #[test]
    fn names_give_sizes() {
        let sizes = |name| Machine::parse(name).map(|m| (m.family, m.cpus, m.memory_mib, m.gpus));
        assert_eq!(sizes("n2-standard-4"), Some(("n2", Some(4), Some(16384), None)));
        assert_eq!(sizes("custom-2-4096-ext"), Some(("n1", Some(2), Some(4096), None)));
        assert_eq!(sizes("a2-highgpu-2g"), Some(("a2", None, None, Some(2))));
        assert_eq!(["t3.medium", "n2", "N2-standard-4", "n2--4"].map(sizes), [None; 4]);
    }
}
