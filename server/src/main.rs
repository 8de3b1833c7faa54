//! The dedicated server, and its tools.

mod cli;

use std::io::Write;
use std::process::ExitCode;

use clap::error::ErrorKind;
use clap::parser::ValueSource;
use clap::{ArgMatches, CommandFactory, FromArgMatches, Parser, Subcommand};
use cli::settings::{LogFormat, Settings};

/// A room moves between threads, and glibc's allocator locks to free what another thread allocated.
#[cfg(target_os = "linux")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Hosts Sortie. With no subcommand it serves, and needs no file.
#[derive(Parser)]
#[command(version)]
struct Cli {
    #[command(flatten)]
    settings: Settings,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Run a live server
    Admin(cli::admin::Args),
    /// Play on a server as real clients
    Bots(cli::bots::Args),
    /// Time the server's whole tick, by phase
    Bench(cli::bench::Args),
    /// Validate a map (.glb, .gltf), a crypt level (.toml), a folder of either, or a config file
    Check(cli::check::Args),
    /// Read a whole replay, and print its mode, map, length and scoreboard
    Replay(cli::replay::Args),
    /// Print the default config file, with comments
    Config,
}

fn main() -> ExitCode {
    let _flush = cli::log::FlushOnExit;
    let matches = cli::variables::apply(Cli::command()).try_get_matches().map_err(cli::usage::reworded);
    let cli = matches.and_then(|matches| parse(&matches));
    run(cli.unwrap_or_else(|error| error.exit())).map_or_else(
        |error| {
            cli::log::fatal(&error);
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn parse(matches: &ArgMatches) -> Result<Cli, clap::Error> {
    check_flags_apply(matches)?;
    let mut cli = Cli::from_arg_matches(matches)?;
    if matches.value_source("map_scale") != Some(ValueSource::CommandLine) {
        cli.settings.forget_scale_of_overridden_variable();
    }
    Ok(cli)
}

/// A server's flag would otherwise be taken in silence beside a subcommand that makes nothing of it.
fn check_flags_apply(matches: &ArgMatches) -> Result<(), clap::Error> {
    let Some(name) = matches.subcommand_name() else { return Ok(()) };
    let used = match name {
        "admin" => Settings::FOR_ADMIN,
        "bots" => &["data_dir"],
        "check" => &["config"],
        _ => &[],
    };
    let command = Cli::command();
    let mut flags = command.get_arguments().map(|arg| arg.get_id().as_str());
    let unused =
        flags.find(|id| !used.contains(id) && matches.value_source(id) == Some(ValueSource::CommandLine));
    unused.map_or(Ok(()), |id| {
        let message = format!(
            "the server's --{} does not apply to `{name}`, whose own flags go after its name",
            id.replace('_', "-")
        );
        Err(Cli::command().error(ErrorKind::ArgumentConflict, message))
    })
}

fn run(Cli { settings, command }: Cli) -> anyhow::Result<()> {
    let Some(command) = command else {
        let settings = settings.layered()?;
        cli::log::start(
            "warn,sortie_server=info",
            settings.get(|it| &it.log_format).unwrap_or(LogFormat::Plain),
        )?;
        settings.mention_unused_file();
        let _record = settings.record_for_admin();
        return cli::serve::run(settings);
    };
    cli::log::start(&format!("warn,{}", cli::bake_progress::LOG_FILTER), LogFormat::Plain)?;
    match command {
        Command::Admin(args) => cli::admin::run(args, settings),
        Command::Bots(args) => cli::bots::run(&args),
        Command::Bench(args) => cli::bench::run(&args),
        Command::Check(args) => cli::check::run(&args),
        Command::Replay(args) => cli::replay::run(&args),
        Command::Config => Ok(std::io::stdout().write_all(cli::settings::sample()?.as_bytes())?),
    }
}
