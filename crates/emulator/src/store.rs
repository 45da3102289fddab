//! State on disk: one SQLite table of JSON records.

use crate::error::{AnyError, Error};
use rusqlite::{Connection, ErrorCode};
use std::{fs, io, path::Path, time::Duration};

/// Raise this, and convert on opening, when a record changes so that older JSON no longer reads.
const FORMAT: u32 = 1;

#[derive(Debug)]
pub struct Store(Connection);

/// A record's kind and key, and its JSON or `None` to delete it.
pub type Write = (&'static str, String, Option<String>);

/// Makes a folder for its owner alone, since it is to hold keys.
pub fn create_private_folder(folder: &Path) -> io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}

impl Store {
    pub fn open(folder: &Path) -> Result<Self, Error> {
        create_private_folder(folder).map_err(|source| Error::data(folder, source))?;
        match Self::connect(&folder.join("emulator.sqlite")) {
            Ok((store, FORMAT)) => Ok(store),
            Ok((_, found)) => Err(Error::NewerData { folder: folder.into(), found }),
            Err(error) if error.sqlite_error_code() == Some(ErrorCode::DatabaseBusy) => {
                Err(Error::DataInUse(folder.into()))
            }
            Err(source) => Err(Error::data(folder, source)),
        }
    }

    fn connect(file: &Path) -> rusqlite::Result<(Self, u32)> {
        let connection = Connection::open(file)?;
        connection.busy_timeout(Duration::from_secs(1))?;
        // The lock keeps a second emulator out. A commit reaches the log before the reply is
        // sent, which is enough to outlive the process without waiting for the disk.
        connection.execute_batch(
            "PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL;
             PRAGMA synchronous = NORMAL; BEGIN EXCLUSIVE;",
        )?;
        let mut format = connection.pragma_query_value(None, "user_version", |row| row.get(0))?;
        if format == 0 {
            connection.execute_batch(
                "CREATE TABLE records (kind TEXT, key TEXT, json TEXT, PRIMARY KEY (kind, key))",
            )?;
            connection.pragma_update(None, "user_version", FORMAT)?;
            format = FORMAT;
        }
        connection.execute_batch("COMMIT")?;
        Ok((Self(connection), format))
    }

    /// The keys and values of one kind, in the order in which they were first written.
    pub fn read<T: serde::de::DeserializeOwned>(
        &self,
        kind: &str,
    ) -> Result<Vec<(String, T)>, AnyError> {
        let mut query =
            self.0.prepare("SELECT key, json FROM records WHERE kind = ? ORDER BY rowid")?;
        let mut rows = query.query([kind])?;
        let mut records = Vec::new();
        while let Some(row) = rows.next()? {
            records.push((row.get(0)?, serde_json::from_str(row.get_ref(1)?.as_str()?)?));
        }
        Ok(records)
    }

    /// Makes all the writes, or none.
    pub fn write(&mut self, writes: Vec<Write>) -> rusqlite::Result<()> {
        let transaction = self.0.transaction()?;
        for (kind, key, json) in writes {
            let upsert =
                "INSERT INTO records VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET json = ?3";
            let delete = "DELETE FROM records WHERE kind = ? AND key = ?";
            match json {
                Some(json) => transaction.prepare_cached(upsert)?.execute((kind, key, json))?,
                None => transaction.prepare_cached(delete)?.execute((kind, key))?,
            };
        }
        transaction.commit()
    }
}
