//! One SQLite table of JSON records.

use super::{
    folder::{DATABASE, DRAFT, LOG, TALLY, create_private_folder},
    tally::Tally,
    unusable::Unusable,
};
use crate::error::AnyError;
use rusqlite::Connection;
use std::{fs, io, path::Path, time::Duration};

/// Raise this, and convert on opening, when a record changes so that older JSON no longer reads.
const FORMAT: u32 = 1;

/// The kind of the one record that counts the saves.
const SAVES: &str = "saves";

/// No database is shorter than one of SQLite's smallest pages.
const SMALLEST_PAGE: u64 = 512;

pub struct Store {
    connection: Connection,
    saves: u64,
    tally: Tally,
}

/// A record's kind and key, and its JSON or `None` to delete it.
pub type Write = (&'static str, String, Option<String>);

impl Store {
    /// Starts afresh only in a folder that has no trace of earlier data.
    pub fn open(folder: &Path) -> Result<Self, Unusable> {
        create_private_folder(folder)?;
        let mut tally = Tally::open_locked(&folder.join(TALLY))?;
        let file = folder.join(DATABASE);
        // SQLite would take a missing or empty file for a new database, and delete its log.
        match fs::metadata(&file).map(|found| found.len()) {
            Ok(0) => return Err(Unusable::damaged("it is empty")),
            Ok(1..SMALLEST_PAGE) => return Err(Unusable::damaged("it is too short")),
            Ok(_) => {}
            Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error.into()),
            Err(_) if tally.read()? > 0 || folder.join(LOG).exists() => {
                return Err(Unusable::damaged("it is missing"));
            }
            Err(_) => create(folder)?,
        }
        let connection = connect(&file)?;
        tally.unlock()?;

        let mut store = Self { connection, saves: 0, tally };
        store.saves = store.read(SAVES)?.pop().map_or(0, |(_, saves)| saves);
        if store.saves < store.tally.read()? {
            return Err(Unusable::damaged(format!(
                "its latest changes are gone, as when {LOG} is emptied or deleted"
            )));
        }
        Ok(store)
    }

    /// The keys and values of one kind, in the order in which they were first written.
    pub fn read<T: serde::de::DeserializeOwned>(
        &self,
        kind: &str,
    ) -> Result<Vec<(String, T)>, Unusable> {
        // The inner query has SQLite sort the records' numbers alone, and not their texts too.
        let mut query = self.connection.prepare(
            "SELECT key, json FROM records
             WHERE rowid IN (SELECT rowid FROM records WHERE kind = ?) ORDER BY rowid",
        )?;
        let mut rows = query.query([kind])?;
        let mut records = Vec::new();
        let unreadable = || Unusable::damaged(format!("one of its {kind} records is unreadable"));
        while let Some(row) = rows.next()? {
            let value = row.get_ref(1)?.as_str().ok().and_then(|it| serde_json::from_str(it).ok());
            records.push(row.get(0).ok().zip(value).ok_or_else(unreadable)?);
        }
        Ok(records)
    }

    /// Makes all the writes, or none.
    pub fn write(&mut self, mut writes: Vec<Write>) -> Result<(), AnyError> {
        let saves = self.saves.saturating_add(1);
        writes.push((SAVES, String::new(), Some(saves.to_string())));
        let transaction = self.connection.transaction()?;
        for (kind, key, json) in writes {
            let upsert =
                "INSERT INTO records VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET json = ?3";
            let delete = "DELETE FROM records WHERE kind = ? AND key = ?";
            match json {
                Some(json) => transaction.prepare_cached(upsert)?.execute((kind, key, json))?,
                None => transaction.prepare_cached(delete)?.execute((kind, key))?,
            };
        }
        transaction.commit()?;
        // The tally follows the commit, so a kill never leaves it ahead of the database.
        self.saves = saves;
        Ok(self.tally.write(saves)?)
    }
}

/// The database gets its name only when it is complete, so a kill leaves none that looks damaged.
fn create(folder: &Path) -> Result<(), Unusable> {
    let draft = folder.join(DRAFT);
    // This empties the draft of a start that was killed.
    fs::write(&draft, "")?;
    let connection = Connection::open(&draft)?;
    connection.execute_batch(&format!(
        "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA user_version = {FORMAT};
         CREATE TABLE records (kind TEXT, key TEXT, json TEXT, PRIMARY KEY (kind, key));
         PRAGMA synchronous = FULL; PRAGMA journal_mode = WAL;"
    ))?;
    connection.close().map_err(|(_, error)| error)?;
    Ok(fs::rename(draft, folder.join(DATABASE))?)
}

fn connect(file: &Path) -> Result<Connection, Unusable> {
    let connection = Connection::open(file)?;
    connection.busy_timeout(Duration::from_secs(1))?;
    // The lock keeps a second emulator out.
    connection.execute_batch("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT;")?;
    match connection.pragma_query_value(None, "user_version", |row| row.get(0))? {
        0 => return Err(Unusable::damaged("it holds no emulator's data")),
        FORMAT => {}
        later => return Err(Unusable::Newer(later)),
    }
    // Records are found through an index, so a read alone would not miss those that it has lost.
    let verdict: String =
        connection.query_row("PRAGMA integrity_check(1)", [], |row| row.get(0))?;
    if verdict != "ok" {
        return Err(Unusable::damaged("a part of it is missing or overwritten"));
    }
    // A commit reaches the log before the reply is sent, which is enough to outlive the process
    // without waiting for the disk.
    connection.execute_batch("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;")?;
    Ok(connection)
}
