//! The data folder.

use crate::*;
use gkeform_emulator::Error;
use std::{fs, path::Path, thread};
use tempfile::TempDir;

const DATABASE: &str = "emulator.sqlite";
const LOG: &str = "emulator.sqlite-wal";
const TALLY: &str = "emulator.saves";

fn options(folder: &Path) -> Options {
    Options { data: Some(folder.into()), speed: Speed::Stepped, ..Options::default() }
}

#[test]
fn a_running_operation_goes_on_after_a_restart() {
    let folder = tempfile::tempdir().unwrap();
    let gke = Gke::start(options(folder.path()));
    gke.create(
        json!({"nodePools": [{"name": "z"}, {"name": "default-pool", "initialNodeCount": 2}]}),
    )
    .ok();
    gke.run(Command::FinishOperations);
    gke.call("PUT", POOL, json!({"machineType": "e2-standard-8"})).ok();
    let (before, time) = (gke.cluster(), gke.journal().now);
    drop(gke);

    let gke = Gke::start(options(folder.path()));
    assert_eq!((gke.cluster(), gke.journal().now), (before, time));
    gke.call("DELETE", POOL, Value::Null).refused("FAILED_PRECONDITION", "incompatible operation");
    gke.run(Command::FinishOperations);
    assert_eq!(gke.pool().at("config.machineType"), "e2-standard-8");
}

#[test]
fn a_folder_in_use_or_from_the_future_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let start = || Emulator::start(options(folder.path()));
    let first = start().unwrap();
    assert!(matches!(start(), Err(Error::DataInUse(_))));
    drop(first);

    let file = folder.path().join(DATABASE);
    rusqlite::Connection::open(&file).unwrap().pragma_update(None, "user_version", 2).unwrap();
    assert!(matches!(start(), Err(Error::NewerData { found: 2, .. })));
}

/// The data of an emulator with one cluster, after it has stopped in good order.
fn stopped() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    Gke::start(options(folder.path())).create(json!({})).ok();
    folder
}

/// The same as a kill leaves it, with every change still in the log.
fn killed() -> TempDir {
    let (running, copy) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let gke = Gke::start(options(running.path()));
    gke.create(json!({})).ok();
    for name in [DATABASE, LOG, TALLY] {
        fs::copy(running.path().join(name), copy.path().join(name)).unwrap();
    }
    copy
}

fn edit(folder: &TempDir, name: &str, change: impl FnOnce(&mut Vec<u8>)) {
    let file = folder.path().join(name);
    let mut bytes = fs::read(&file).unwrap();
    change(&mut bytes);
    fs::write(file, bytes).unwrap();
}

/// The second try shows that a refusal does not clear the way for a fresh start.
#[track_caller]
fn assert_damaged(folder: &TempDir, cause: &str) {
    for _ in 0..2 {
        let text = Emulator::start(options(folder.path())).unwrap_err().to_string();
        let start = format!("{} is damaged: {cause}", folder.path().join(DATABASE).display());
        assert!(text.contains(&start), "{text}");
        assert!(text.ends_with("delete that folder to start afresh"), "{text}");
    }
}

#[test]
fn a_damaged_database_is_refused_and_kept() {
    type Damage = fn(&mut Vec<u8>);
    let cases: [(Damage, &str); 6] = [
        (Vec::clear, "it is empty"),
        (|bytes| bytes.truncate(1), "it is too short"),
        (|bytes| bytes.truncate(bytes.len() / 2), "a part of it is missing"),
        (|bytes| bytes.fill(0), "it is not a database"),
        (|bytes| bytes[4096..8192].fill(7), "a part of it is missing or overwritten"),
        // These two bytes count the entries of the index, which then reads as empty.
        (|bytes| bytes[8195..8197].fill(0), "a part of it is missing or overwritten"),
    ];
    for (damage, cause) in cases {
        let folder = stopped();
        edit(&folder, DATABASE, damage);
        let before = fs::read(folder.path().join(DATABASE)).unwrap();
        assert_damaged(&folder, cause);
        assert!(fs::read(folder.path().join(DATABASE)).unwrap() == before, "{cause}");
    }
}

#[test]
fn records_that_do_not_fit_are_refused() {
    for (statement, cause) in [
        ("PRAGMA user_version = 0", "it holds no emulator's data"),
        ("DROP TABLE records", "it holds no emulator's data"),
        ("DELETE FROM records", "its latest changes are gone"),
        ("DELETE FROM records WHERE kind = 'cluster'", "a pool has no cluster"),
        ("UPDATE records SET json = '{' WHERE kind = 'pool'", "one of its pool records"),
    ] {
        let folder = stopped();
        let database = rusqlite::Connection::open(folder.path().join(DATABASE));
        database.unwrap().execute_batch(statement).unwrap();
        assert_damaged(&folder, cause);
    }
}

/// A body is parsed only when it is first used, and that must not be the time to find this out.
#[test]
fn a_body_that_would_not_parse_is_refused_at_the_start() {
    let too_deep = "[".repeat(200) + &"]".repeat(200);
    for kind in ["cluster", "pool"] {
        for value in ["tru", "1e999", r#""\ud800""#, &too_deep] {
            let folder = stopped();
            let statement = r#"UPDATE records
                SET json = replace(json, '"body":{', '"body":{"a":' || ? || ',') WHERE kind = ?"#;
            let database = rusqlite::Connection::open(folder.path().join(DATABASE));
            database.unwrap().execute(statement, [value, kind]).unwrap();
            assert_damaged(&folder, &format!("one of its {kind} records is unreadable"));
        }
    }
}

#[test]
fn a_list_is_the_same_after_a_restart_and_then_follows_a_change() {
    let folder = tempfile::tempdir().unwrap();
    let gke = Gke::start(options(folder.path()));
    gke.create(json!({})).ok();
    gke.run(Command::FinishOperations);
    let before = gke.get(CLUSTERS).ok();
    drop(gke);

    let gke = Gke::start(options(folder.path()));
    assert_eq!(gke.get(CLUSTERS).ok(), before);
    gke.call("PUT", POOL, json!({"machineType": "e2-standard-8"})).ok();
    gke.run(Command::FinishOperations);
    let listed = gke.get(CLUSTERS).ok();
    assert_eq!(listed["clusters"][0]["nodePools"][0]["config"]["machineType"], "e2-standard-8");
}

#[test]
fn after_a_kill_a_damaged_log_is_refused_and_a_whole_one_is_kept() {
    Gke::start(options(killed().path())).cluster();
    for keep in [0, 50, 99] {
        let folder = killed();
        edit(&folder, LOG, |bytes| bytes.truncate(bytes.len() * keep / 100));
        assert_damaged(&folder, "its latest changes are gone");
        fs::remove_file(folder.path().join(TALLY)).unwrap();
        assert!(Gke::start(options(folder.path())).clusters().is_empty());
    }

    let folder = killed();
    edit(&folder, DATABASE, Vec::clear);
    assert_damaged(&folder, "it is empty");
    assert!(folder.path().join(LOG).exists());
}

#[test]
fn a_deleted_file_is_missed() {
    for (folder, name, cause) in [
        (stopped(), DATABASE, "it is missing"),
        (killed(), DATABASE, "it is missing"),
        (killed(), LOG, "its latest changes are gone"),
    ] {
        fs::remove_file(folder.path().join(name)).unwrap();
        assert_damaged(&folder, cause);
    }
}

#[test]
fn a_first_start_that_was_killed_does_not_hinder_the_next() {
    for draft in ["", "SQLite format 3"] {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join(TALLY), "").unwrap();
        fs::write(folder.path().join("emulator.sqlite.new"), draft).unwrap();
        Gke::start(options(folder.path())).create(json!({})).ok();
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
        Gke::start(options(folder.path())).cluster();
    }
}

#[test]
fn of_several_first_starts_one_gets_the_folder() {
    let folder = tempfile::tempdir().unwrap();
    let results = thread::scope(|scope| {
        let starts = [(); 3].map(|()| scope.spawn(|| Emulator::start(options(folder.path()))));
        starts.map(|start| start.join().unwrap())
    });
    let refused = results.iter().filter(|result| matches!(result, Err(Error::DataInUse(_))));
    assert!(refused.count() == 2 && results.iter().any(Result::is_ok), "{results:?}");
}

/// Earlier releases kept no tally, and made their table in the log.
#[test]
fn what_a_killed_earlier_release_left_opens_whole() {
    let (source, running) = (stopped(), tempfile::tempdir().unwrap());
    let earlier = rusqlite::Connection::open(running.path().join(DATABASE)).unwrap();
    earlier
        .execute_batch(&format!(
            "PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL; PRAGMA user_version = 1;
             CREATE TABLE records (kind TEXT, key TEXT, json TEXT, PRIMARY KEY (kind, key));
             ATTACH '{}' AS source;
             INSERT INTO records SELECT * FROM source.records WHERE kind != 'saves';
             DETACH source;",
            source.path().join(DATABASE).display()
        ))
        .unwrap();
    let [whole, emptied] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    for name in [DATABASE, LOG] {
        for folder in [&whole, &emptied] {
            fs::copy(running.path().join(name), folder.path().join(name)).unwrap();
        }
    }
    let cluster_in = |folder: &TempDir| Gke::start(options(folder.path())).cluster();
    assert_eq!(cluster_in(&whole), cluster_in(&source));
    edit(&emptied, LOG, Vec::clear);
    assert_damaged(&emptied, "it holds no emulator's data");
}
