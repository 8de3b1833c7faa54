//! Finds the admin port of the server that was started with a config file, even if the file has changed
//! since.

use std::path::{Path, PathBuf};

use anyhow::{anyhow, bail};
use sortie_server::TomlFile;
use toml::Table;

use super::run_record::{RunRecord, StoredRecord};
use super::{Layers, MAX_FILE_BYTES, Settings, paths};
use crate::cli::usual_data_dir;

impl Settings {
    /// The settings that say where the admin port and its token are.
    pub(crate) const FOR_ADMIN: &[&str] = &["config", "port", "admin_bind", "admin_port", "data_dir"];

    /// Layers these flags over the file's [`Self::FOR_ADMIN`] settings as the running server read them. With
    /// no such server they come from the file as it is now. Nothing is guessed, as that could lead to another
    /// server.
    pub(crate) fn layered_for_admin(self, needs_token: bool) -> anyhow::Result<Layers> {
        let file = match &self.config {
            Some(config) => self.file_for_admin(config, needs_token)?,
            None => Self::default(),
        };
        Ok(Layers { flags: self, file, source: TomlFile::default() })
    }

    fn file_for_admin(&self, config: &Path, needs_token: bool) -> anyhow::Result<Self> {
        let find = |folder: PathBuf| RunRecord::find(&folder, &paths::normalised(config));
        let mut running = self.record_folder().map(find).unwrap_or_default();
        if running.len() == 1 {
            return Ok(running.remove(0).into());
        }
        let is_all_given = self.admin_port.is_some() && (self.data_dir.is_some() || !needs_token);
        match Self::read_for_admin(config) {
            Ok(file) if running.is_empty() || running.contains(&file.record(config)) => Ok(file),
            _ if is_all_given => Ok(Self::default()),
            Ok(_) => bail!(
                "Several servers were started with {}; give the --admin-port and --data-dir of one.",
                config.display()
            ),
            Err(error) => Err(anyhow!("{error}; mend it, or give the server's --admin-port and --data-dir")),
        }
    }

    /// Reads only the [`Self::FOR_ADMIN`] keys, so that a mistake in any other does no harm.
    fn read_for_admin(config: &Path) -> anyhow::Result<Self> {
        let source = TomlFile::read(config, MAX_FILE_BYTES)?;
        let mut table: Table = source.decode()?;
        table.retain(|key, _| Self::FOR_ADMIN.contains(&key));
        Ok(source.decode_at::<Self>("", table)?.with_paths_resolved(&source)?)
    }

    /// The folder for run records. It is the data folder that applies without the config file, so that
    /// `admin` can find it whatever happens to that file.
    fn record_folder(&self) -> Option<PathBuf> {
        self.data_dir.clone().or_else(usual_data_dir)
    }

    fn record(&self, config: &Path) -> RunRecord {
        RunRecord {
            config: paths::normalised(config),
            port: self.port,
            admin_bind: self.admin_bind,
            admin_port: self.admin_port,
            data_dir: self.data_dir.as_deref().map(paths::normalised),
        }
    }
}

impl From<RunRecord> for Settings {
    fn from(RunRecord { port, admin_bind, admin_port, data_dir, .. }: RunRecord) -> Self {
        Self { port, admin_bind, admin_port, data_dir, ..Self::default() }
    }
}

impl Layers {
    /// Records what the config file says, if there is one, for `admin` to find until the result is dropped.
    pub(crate) fn record_for_admin(&self) -> Option<StoredRecord> {
        let record = self.file.record(self.flags.config.as_deref()?);
        let folder = self.flags.record_folder()?;
        let stored = record.store(&folder).inspect_err(|cause| {
            let folder = folder.display();
            tracing::warn!(%folder, %cause, "cannot record the admin port, so `admin` depends on the config file");
        });
        stored.ok()
    }
}
