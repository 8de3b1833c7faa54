//! Runs the real binaries, which `make test` builds first. Each process is killed when its handle is dropped.
//!
//! `TEST_BINARIES` names a folder of other builds to test in their place, such as `target/release`.

use std::fs::{self, File};
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, thread};

use serde_json::Value;
use tempfile::TempDir;

/// The longest wait for anything. Only a hang takes this long, even on a busy machine.
const TIMEOUT: Duration = Duration::from_secs(150);
const POLL_EVERY: Duration = Duration::from_millis(10);

/// `sortie-server`, with arguments that are split at spaces.
pub fn server_command(args: &str) -> Command {
    command("sortie-server", args)
}

/// `sortie`, with arguments that are split at spaces, and with no display.
pub fn client_command(args: &str) -> Command {
    command("sortie", args)
}

fn command(name: &str, args: &str) -> Command {
    let test = env::current_exe().expect("a test knows its own path");
    let folder = test.ancestors().nth(2).expect("tests are built in a folder beside the binaries");
    let folder = env::var_os("TEST_BINARIES").map_or(folder.into(), PathBuf::from);
    let binary = folder.join(name).with_extension(env::consts::EXE_EXTENSION);
    assert!(binary.exists(), "{} is missing; run `make test`, or `cargo build` first", binary.display());
    let mut command = Command::new(binary);
    command.args(args.split_whitespace()).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    command.env_remove("AGONES_SDK_HTTP_PORT");
    for (name, _) in env::vars_os().filter(|(name, _)| name.as_encoded_bytes().starts_with(b"SORTIE_")) {
        command.env_remove(name);
    }
    // The default admin port may belong to a real server on this machine.
    command.env("SORTIE_ADMIN_PORT", "0");
    command
}

/// Polls until the condition holds, which on a busy machine may take long. Panics if it never does.
#[track_caller]
pub fn eventually(mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < TIMEOUT, "it did not happen");
        thread::sleep(POLL_EVERY);
    }
}

/// A running process with a home folder of its own. Its stdout and stderr go to files in that folder.
pub struct Running {
    child: Child,
    home: TempDir,
    started: Instant,
}

/// How a process ended.
#[derive(Debug)]
pub struct Finished {
    /// Its exit code, or `None` if a signal ended it.
    pub code: Option<i32>,
    /// What it printed on stdout.
    pub stdout: String,
    /// What it printed on stderr: errors and the log.
    pub stderr: String,
    /// How long it ran.
    pub took: Duration,
}

impl Running {
    /// Starts the command.
    pub fn start(command: &mut Command) -> Self {
        Self::start_in(TempDir::new().expect("there is a temporary folder"), command, None)
    }

    fn start_in(home: TempDir, command: &mut Command, log: Option<Stdio>) -> Self {
        let output = |name| File::create(home.path().join(name)).expect("the folder is writable");
        command.env("HOME", home.path()).env("XDG_DATA_HOME", home.path().join("data"));
        command.stdin(Stdio::null()).stdout(output("stdout")).stderr(log.unwrap_or(output("stderr").into()));
        Self { child: command.spawn().expect("the binary starts"), home, started: Instant::now() }
    }

    /// Its home folder.
    pub fn home(&self) -> &Path {
        self.home.path()
    }

    /// Its process id.
    pub fn id(&self) -> u32 {
        self.child.id()
    }

    /// Whether the process is still running.
    pub fn is_running(&mut self) -> bool {
        matches!(self.child.try_wait(), Ok(None))
    }

    /// Waits for the first whole line on stderr that contains `text`.
    #[track_caller]
    pub fn logged(&mut self, text: &str) -> String {
        loop {
            let is_running = self.is_running();
            let log = self.read("stderr");
            if let Some(line) = log.split_inclusive('\n').find(|it| it.contains(text) && it.ends_with('\n')) {
                return line.into();
            }
            assert!(is_running && self.started.elapsed() < TIMEOUT, "no {text:?} in: {log}");
            thread::sleep(POLL_EVERY);
        }
    }

    /// Sends a signal, such as `TERM`.
    pub fn signal(&self, name: &str) {
        let kill = Command::new("sh").arg("-c").arg(format!("kill -s {name} {}", self.child.id())).status();
        assert!(kill.is_ok_and(|status| status.success()));
    }

    /// Waits for the process to exit.
    #[track_caller]
    pub fn finish(&mut self) -> Finished {
        while self.is_running() {
            assert!(self.started.elapsed() < TIMEOUT, "it is still running: {}", self.read("stderr"));
            thread::sleep(POLL_EVERY);
        }
        let code = self.child.wait().ok().and_then(|status| status.code());
        Finished {
            code,
            stdout: self.read("stdout"),
            stderr: self.read("stderr"),
            took: self.started.elapsed(),
        }
    }

    fn read(&self, name: &str) -> String {
        String::from_utf8_lossy(&fs::read(self.home().join(name)).unwrap_or_default()).into()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

impl Finished {
    /// Runs a command to its end.
    #[track_caller]
    pub fn of(command: &mut Command) -> Self {
        Running::start(command).finish()
    }

    /// Asserts that the process exited with `code`, and returns the one JSON object on its stdout.
    #[track_caller]
    pub fn json(&self, code: i32) -> Value {
        assert_eq!(self.code, Some(code), "{self:?}");
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error} in {self:?}"))
    }

    /// Asserts that the process failed and printed only one line, on stderr. Returns that line.
    #[track_caller]
    pub fn complaint(&self) -> &str {
        assert_eq!(
            (self.code, self.stdout.as_str(), self.stderr.lines().count()),
            (Some(1), "", 1),
            "{self:?}"
        );
        self.stderr.trim_end()
    }
}

/// A dedicated server that is listening.
pub struct Served {
    /// Its process.
    pub process: Running,
    /// The game address that its log gives.
    pub address: SocketAddr,
    /// Its admin port.
    pub admin: SocketAddr,
    /// Its default data folder. A test that gives the server another must set this to match.
    pub data_dir: PathBuf,
    /// A copy of the command that started it, for a restart.
    command: Command,
}

impl Served {
    /// Starts a server on a free port of loopback, with a fixed seed and these further arguments.
    #[track_caller]
    pub fn start(args: &str) -> Self {
        Self::by(server_command(args).args(["--bind", "127.0.0.1", "--port", "0", "--seed", "1"]))
    }

    /// Starts a server with exactly this command.
    #[track_caller]
    pub fn by(command: &mut Command) -> Self {
        Self::of(Running::start(command), command)
    }

    /// Starts a server with its stderr going to `log`. `first_line` must read the log's first line from
    /// there.
    #[track_caller]
    pub fn logging_to(command: &mut Command, log: Stdio, first_line: impl FnOnce() -> String) -> Self {
        let home = TempDir::new().expect("there is a temporary folder");
        let process = Running::start_in(home, command, Some(log));
        // The command would keep its own end of a pipe open.
        command.stderr(Stdio::null());
        Self::listening(process, &first_line(), command)
    }

    #[track_caller]
    fn of(mut process: Running, command: &Command) -> Self {
        let line = process.logged("listening");
        Self::listening(process, &line, command)
    }

    #[track_caller]
    fn listening(process: Running, line: &str, command: &Command) -> Self {
        let field = |name: &str| {
            let mut words = line.split([' ', '=', '"']).skip_while(|word| *word != name);
            words.find_map(|word| word.parse().ok()).expect("the log names the address")
        };
        let address = field("address");
        let admin = field("admin");
        let data_dir = process.home().join("data/sortie-server");
        let mut again = Command::new(command.get_program());
        again
            .args(command.get_args())
            .envs(command.get_envs().filter_map(|(name, value)| Some((name, value?))));
        Self { process, address, admin, data_dir, command: again }
    }

    /// Kills the server, and starts another with the same home folder.
    #[track_caller]
    pub fn restart(&mut self) {
        _ = self.process.child.kill();
        self.process.finish();
        let spare = TempDir::new().expect("there is a temporary folder");
        let home = std::mem::replace(&mut self.process.home, spare);
        *self = Self::of(Running::start_in(home, &mut self.command, None), &self.command);
    }

    /// Runs `admin` on the server, with these arguments.
    #[track_caller]
    pub fn admin(&self, args: &str) -> Finished {
        let mut command =
            server_command(&format!("--admin-port {} admin {args} --data-dir", self.admin.port()));
        Finished::of(command.arg(&self.data_dir))
    }

    /// Starts `bots --json` against the server, with a fixed seed and these further arguments.
    pub fn bots(&self, args: &str) -> Running {
        Running::start(&mut server_command(&format!(
            "bots --json --seed 1 --connect {} {args}",
            self.address
        )))
    }
}
