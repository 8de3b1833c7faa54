//! Networks of a test's own, in Linux's namespaces. What is broadcast there reaches no real machine.

use std::io::{self, Write};
use std::process::Command;
use std::{env, fs, thread};

use crate::{Finished, Running};

/// Set for a test that has been started again in namespaces of its own.
const INSIDE: &str = "TEST_IS_ISOLATED";

/// Says why a test does nothing on this machine, past the harness's capture of its output. Where `CI` is
/// set it fails the test, as a run that has checked nothing must not pass there.
#[track_caller]
pub fn skip(reason: &str) {
    let is_ci = env::var_os("CI").is_some_and(|value| !value.is_empty());
    assert!(!is_ci, "no test may be skipped in CI: {reason}");
    _ = writeln!(io::stderr(), "skipped {}: {reason}", test_name());
}

fn test_name() -> String {
    thread::current().name().expect("a test's thread has its name").into()
}

/// A machine with nothing but loopback, on which a test is running.
pub struct Island(());

impl Island {
    /// Runs the calling test again, on an island with these lines for its `/etc/hosts`. Only that run is
    /// given the island; this one gets none, and fails if that one does.
    #[track_caller]
    pub fn enter(hosts: &str) -> Option<Self> {
        if env::var_os(INSIDE).is_some() {
            return Some(Self(()));
        }
        let file = tempfile::NamedTempFile::new().expect("there is a temporary folder");
        fs::write(&file, hosts).expect("the file is writable");
        let on_island = || {
            let mut command = Command::new("unshare");
            let set_up =
                r#"PATH=$PATH:/usr/sbin:/sbin; mount --bind "$0" /etc/hosts && ip link set lo up && "$@""#;
            command.args(["--map-root-user", "--net", "--mount", "sh", "-c", set_up]).arg(file.path());
            command
        };
        let trial = "ip link add one type veth peer name other && ip address add fd00::1 dev one";
        match on_island().args(["sh", "-c", trial]).output() {
            Err(error) => skip(&format!("cannot run unshare: {error}")),
            Ok(tried) if !tried.status.success() => {
                skip(&format!("cannot make a network: {}", String::from_utf8_lossy(&tried.stderr).trim()));
            }
            Ok(_) => {
                let test = env::current_exe().expect("a test knows its own path");
                let arguments = ["--include-ignored", "--nocapture", "--exact", &test_name()];
                let run = Finished::of(on_island().arg(test).args(arguments).env(INSIDE, "1"));
                assert!(
                    run.code == Some(0) && run.stdout.contains(" 1 passed"),
                    "{}{}",
                    run.stdout,
                    run.stderr
                );
                print!("{}", run.stdout);
            }
        }
        None
    }

    /// Another machine, at the end of a new cable. The island is `10.0.N.1` and `fd00:N::1` on it, and the
    /// machine has two addresses of each kind, which end in 2 and 3.
    #[track_caller]
    pub fn neighbour(&self, n: u8) -> Neighbour {
        let mut holder = Running::start(Command::new("unshare").args([
            "--net",
            "sh",
            "-c",
            "echo $$ >&2; exec sleep 300",
        ]));
        let neighbour = Neighbour { pid: holder.logged("\n").trim().into(), _holder: holder };
        let configure = |device: &str, hosts: &[u8]| {
            let add = |host| {
                format!(
                    "ip address add 10.0.{n}.{host}/24 dev {device}; ip address add fd00:{n}::{host}/64 dev {device} nodad;"
                )
            };
            format!(
                "{} ip link set {device} up; ip link set lo up",
                hosts.iter().map(add).collect::<String>()
            )
        };
        let shell = |script: String| {
            let mut command = Command::new("sh");
            command.args(["-ec", &script]);
            command
        };
        for mut command in [
            shell(format!("ip link add cable{n} type veth peer name eth0 netns {}", neighbour.pid)),
            shell(configure(&format!("cable{n}"), &[1])),
            neighbour.runs(&shell(configure("eth0", &[2, 3]))),
        ] {
            let run = Finished::of(&mut command);
            assert_eq!(run.code, Some(0), "{run:?}");
        }
        neighbour
    }
}

/// A machine that is cabled to an [`Island`].
pub struct Neighbour {
    pid: String,
    /// A namespace lasts as long as a process is in it.
    _holder: Running,
}

impl Neighbour {
    /// The same command, on this machine.
    pub fn runs(&self, command: &Command) -> Command {
        let mut there = Command::new("nsenter");
        there.args(["--net", "--target", &self.pid]).arg(command.get_program()).args(command.get_args());
        for (name, value) in command.get_envs() {
            match value {
                Some(value) => there.env(name, value),
                None => there.env_remove(name),
            };
        }
        there
    }
}
