//! Undoes what cargo does to a Cargo.lock.

use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::{fs, io};

use tempfile::NamedTempFile;

/// A file that is put back as it was, or removed if it wasn't there, when this is dropped or this
/// process dies. A shell does that once our end of its pipe closes.
pub(super) struct KeptFile {
    /// Without a shell, the file is left as any cargo command leaves it.
    shell: Option<Child>,
    _copy: NamedTempFile,
}

impl KeptFile {
    pub(super) fn new(path: &Path) -> io::Result<Self> {
        let copy = NamedTempFile::with_prefix("benchbook-")?;
        let restore = if path.exists() {
            fs::write(copy.path(), fs::read(path)?)?;
            r#"cmp -s "$2" "$1" || cat "$2" > "$1""#
        } else {
            r#"rm -f "$1""#
        };
        let script = format!(r#"trap '' HUP INT TERM; read line; {restore}; rm -f "$2""#);
        let mut shell = Command::new("sh");
        shell.args(["-c", &script, "sh"]).args([path, copy.path()]);
        shell.stdin(Stdio::piped()).stdout(Stdio::null());
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut shell, 0);
        Ok(Self {
            shell: shell.spawn().ok(),
            _copy: copy,
        })
    }
}

impl Drop for KeptFile {
    fn drop(&mut self) {
        if let Some(shell) = &mut self.shell {
            let _ = shell.wait();
        }
    }
}
