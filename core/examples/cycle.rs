//! The native host, and the model of a pipeline step: `cycle IN_DIR OUT_DIR [--outputs KIND,...]`.
//! It lists a folder, lets the core decide everything, and writes the tree that the core gives back.
//! `cycle INBOX --watch` and `cycle INBOX --once` watch a folder, as the page does.

mod native;

use chrono::Datelike;
use native::{disk::Disk, folder};
use std::{
    io::Write,
    path::{Path, PathBuf},
    process::ExitCode,
};
use tallyline::{Date, OutputKind, Request};

const USAGE: &str = "usage: cycle IN_DIR OUT_DIR [--outputs KIND,...]
       cycle INBOX --watch|--once [--outputs KIND,...]

Checks the files in IN_DIR as one drop, and writes the result tree to OUT_DIR.
--watch polls INBOX, checks each file once it is whole, and moves it away. --once makes one such pass.
Kinds: report, parsed, utf8, recon and archive (the default); csv, jsonl, xlsx and parquet; or none.
Exit status: 0 fine, 1 failed or an alarm, 2 unusable, 3 nothing processed, 4 a trailer figure went unchecked.";

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    if arguments.iter().any(|argument| argument == "--help" || argument == "-h") {
        println!("{USAGE}");
        return ExitCode::SUCCESS;
    }
    let outcome = run(arguments);
    ExitCode::from(outcome.unwrap_or_else(|error| {
        eprintln!("cycle: {error}");
        2
    }))
}

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

fn run(arguments: Vec<std::ffi::OsString>) -> Outcome<u8> {
    let (mut watch, mut once) = (false, false);
    let (mut folders, mut kinds, mut arguments) = (Vec::new(), OutputKind::DEFAULT.to_vec(), arguments.into_iter());
    while let Some(argument) = arguments.next() {
        match argument.to_string_lossy().split_once('=').unwrap_or((&argument.to_string_lossy(), "")) {
            ("--outputs", "") => kinds = OutputKind::parse_list(&arguments.next().ok_or(USAGE)?.to_string_lossy())?,
            ("--outputs", list) => kinds = OutputKind::parse_list(list)?,
            ("--watch", "") => watch = true,
            ("--once", "") => once = true,
            (option, _) if option.starts_with("--") => {
                return Err(format!("there is no option {option}\n{USAGE}").into());
            }
            _ => folders.push(PathBuf::from(&argument)),
        }
    }
    match (&folders[..], watch || once) {
        ([input, output], false) => cycle(input, output, &kinds),
        ([inbox], true) => native::watch::watch(inbox, &kinds, once),
        _ => Err(USAGE.into()),
    }
}

fn cycle(input: &Path, output: &Path, kinds: &[OutputKind]) -> Outcome<u8> {
    let disk = folder::prepare(input, output).map(|()| Disk::new(output))?;
    let now = chrono::Local::now();
    let today = Date::new(now.year() as u32, now.month(), now.day()).ok_or("the clock is wrong")?;
    let request = Request::new(folder::list(&disk, input, output)?, today);
    let mut run = pollster::block_on(tallyline::check(&disk, &request))?;
    let tree = pollster::block_on(run.tree(&disk, kinds, &|path| disk.add(&output.join(path)).ok()))?;
    folder::write(&disk, output, &tree)?;
    // A reader that closes the pipe, such as `head`, must not change the exit status.
    _ = writeln!(std::io::stdout(), "{}", run.report().lines().join("\n"));
    Ok(run.report().exit_status())
}
