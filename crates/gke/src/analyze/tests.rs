//! Snapshots of what `analyze` says.
