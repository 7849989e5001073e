//! A program in a pseudo-terminal, seen as its user would see it.

use std::fs::File;
use std::io::{Read, Write};
use std::num::NonZeroU16;

use anyhow::{Context, Result, bail, ensure};
use rexpect::process::{PtyProcess, WaitStatus};
use tokio::sync::mpsc;

use crate::{Host, patiently};

const ROWS: NonZeroU16 = NonZeroU16::new(60).unwrap();
const COLUMNS: NonZeroU16 = NonZeroU16::new(120).unwrap();

pub struct Terminal {
    process: PtyProcess,
    keyboard: File,
    output: mpsc::Receiver<Vec<u8>>,
    emulator: vt100::Parser<Answers>,
}

impl Terminal {
    pub fn open(host: &Host, line: &str) -> Result<Self> {
        let mut command = host.shell(&format!("stty rows {ROWS} cols {COLUMNS} && exec {line}"));
        command.env("TERM", "xterm-256color");
        let mut process = PtyProcess::new(command)?;
        process.set_kill_timeout(Some(1000));
        let (keyboard, mut display) = (process.get_file_handle()?, process.get_file_handle()?);
        let (forward, output) = mpsc::channel(64);
        std::thread::spawn(move || {
            let mut bytes = [0; 8192];
            while let Ok(count @ 1..) = display.read(&mut bytes)
                && forward.blocking_send(bytes[..count].to_vec()).is_ok()
            {}
        });
        let emulator = vt100::Parser::new_with_callbacks(ROWS, COLUMNS, 0, Answers::default());
        Ok(Self { process, keyboard, output, emulator })
    }

    pub fn screen(&self) -> String {
        self.emulator.screen().rows(0, COLUMNS.get()).map(|row| format!("{}\n", row.trim_end())).collect()
    }

    /// Saves the screen if `PICTURE` names a file for it.
    pub fn pose(&self, host: &Host) -> Result<()> {
        let scratch = host.scratch.workspace().parent().context("no scratch folder")?.display().to_string();
        let save = |file| std::fs::write(file, crate::picture::svg(self.emulator.screen(), &scratch));
        Ok(std::env::var_os("PICTURE").map_or(Ok(()), save)?)
    }

    pub fn press(&mut self, keys: &str) -> Result<()> {
        Ok(self.keyboard.write_all(keys.as_bytes())?)
    }

    pub async fn wait_until(&mut self, awaited: &str, is_ready: impl Fn(&str) -> bool) -> Result<()> {
        let wait = async {
            while !is_ready(&self.screen()) {
                ensure!(self.draw().await?, "the program ended");
            }
            Ok(())
        };
        patiently(awaited, wait).await.with_context(|| self.screen())
    }

    pub async fn wait_for_success(mut self) -> Result<()> {
        let wait = async {
            while self.draw().await? {}
            match self.process.wait()? {
                WaitStatus::Exited(_, 0) => Ok(()),
                status => bail!("it ended with {status:?}"),
            }
        };
        patiently("the program to end", wait).await.with_context(|| self.screen())
    }

    /// Shows the next output. Returns false if there is no more.
    async fn draw(&mut self) -> Result<bool> {
        let Some(bytes) = self.output.recv().await else { return Ok(false) };
        self.emulator.process(&bytes);
        let answers = std::mem::take(&mut self.emulator.callbacks_mut().0);
        self.press(&answers).map(|()| true)
    }
}

/// What a terminal types back when it is asked where its cursor is, and what kind it is.
#[derive(Default)]
struct Answers(String);

impl vt100::Callbacks for Answers {
    fn unhandled_csi(
        &mut self,
        screen: &mut vt100::Screen,
        prefix: Option<u8>,
        _: Option<u8>,
        params: &[&[u16]],
        c: char,
    ) {
        let (row, column) = screen.cursor_position();
        match (prefix, params, c) {
            (None, [[6]], 'n') => self.0 += &format!("\x1b[{};{}R", row + 1, column + 1),
            (None, _, 'c') => self.0 += "\x1b[?62c",
            _ => {}
        }
    }
}
