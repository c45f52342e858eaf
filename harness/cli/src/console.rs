//! The only writer to standard output and standard error.
//!
//! CI runners execute commands that they find in either stream, so all text passes through [`CommandEscaper`].
//! Errors on standard error are ignored: there is nowhere left to report them.

#![expect(clippy::disallowed_methods, reason = "this module wraps the standard streams")]

use std::borrow::Cow;
use std::fmt::Display;
use std::io::{self, Write};

use anstream::{AutoStream, ColorChoice};
use crdmatrix_engine::files::write_buffered;

use crate::Error;
use crate::reporters::format_error_line;

/// Writes unstyled output to standard output. A broken pipe, as caused by `head`, is not an error.
pub fn write_stdout(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Error> {
    ignore_broken_pipe(write_escaped(io::stdout().lock(), write))
}

/// Writes workflow commands to standard output. The caller must escape their data.
pub fn write_workflow_commands(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Error> {
    ignore_broken_pipe(write_buffered(io::stdout().lock(), write))
}

/// Prints `text` to standard output, stripping ANSI styles unless color is enabled.
pub fn print_styled(text: &str) -> Result<(), Error> {
    write_stdout(|out| write_styled(out, text, AutoStream::choice(&io::stdout())))
}

/// Prints `text` to standard error, stripping ANSI styles unless color is enabled.
pub fn print_stderr(text: &str) {
    let _ = write_escaped(io::stderr().lock(), |out| write_styled(out, text, AutoStream::choice(&io::stderr())));
}

/// Prints `error` as an `error:` line to standard error.
pub fn print_error(error: impl Display) {
    print_stderr(&format_error_line(&error.to_string()));
}

/// A sink for the logger, which passes each event in one call.
pub struct LogWriter;

impl Write for LogWriter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        print_stderr(&String::from_utf8_lossy(bytes));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn write_styled(out: &mut dyn Write, text: &str, choice: ColorChoice) -> io::Result<()> {
    if choice == ColorChoice::Never {
        anstream::adapter::strip_str(text).try_for_each(|part| out.write_all(part.as_bytes()))
    } else {
        out.write_all(text.as_bytes())
    }
}

fn ignore_broken_pipe(result: io::Result<()>) -> Result<(), Error> {
    match result {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => Err(Error::Stdout(cause)),
        _ => Ok(()),
    }
}

/// Writes the output of `write` to `sink`, with every workflow command escaped.
pub fn write_escaped(sink: impl Write, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut escaper = CommandEscaper { sink, partial_line: Vec::new() };
    write_buffered(&mut escaper, write)?;
    escaper.write_lines(&[])?;
    escaper.sink.flush()
}

/// Holds back an incomplete line, so that a command is recognized even if several writes produce it.
struct CommandEscaper<W> {
    sink: W,
    partial_line: Vec<u8>,
}

impl<W: Write> CommandEscaper<W> {
    /// Writes the partial line followed by `bytes`.
    fn write_lines(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.partial_line.extend_from_slice(bytes);
        self.sink.write_all(escape_commands(&String::from_utf8_lossy(&self.partial_line)).as_bytes())?;
        self.partial_line.clear();
        Ok(())
    }
}

impl<W: Write> Write for CommandEscaper<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let complete_length = bytes.iter().rposition(|&byte| byte == b'\n').map_or(0, |index| index + 1);
        if complete_length > 0 {
            self.write_lines(&bytes[..complete_length])?;
        }
        self.partial_line.extend_from_slice(&bytes[complete_length..]);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.sink.flush()
    }
}

/// Escapes `::` at the start of a line, and `##[` and `##vso[` anywhere. In JSON these can only be inside a string,
/// where the escape does not change the value.
fn escape_commands(text: &str) -> Cow<'_, str> {
    if !text.contains("::") && !text.contains("##") {
        return text.into();
    }
    let mut escaped = String::with_capacity(text.len());
    for line in text.split_inclusive(['\n', '\r']) {
        if line.trim_start().starts_with("::") {
            escaped += &line.replacen(':', "\\u003a", 1);
        } else {
            escaped += line;
        }
    }
    escaped.replace("##[", "##\\u005b").replace("##vso[", "##vso\\u005b").into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_commands_that_span_several_writes() {
        let mut output = Vec::new();
        let write_bytewise = |out: &mut dyn Write| {
            let text = "a::b\n \u{a0}::error::é\r::x::\nc ##[d] ##vso[e]";
            text.bytes().try_for_each(|byte| out.write_all(&[byte]).and_then(|()| out.flush()))
        };
        write_escaped(&mut output, write_bytewise).unwrap();
        let expected = "a::b\n \u{a0}\\u003a:error::é\r\\u003a:x::\nc ##\\u005bd] ##vso\\u005be]";
        assert_eq!(String::from_utf8(output).unwrap(), expected);
    }

    #[test]
    fn escaping_preserves_json_values() {
        let value = serde_json::json!({"##[a]": "\\##[b]\n::c::"});
        let escaped = escape_commands(&format!("{value:#}")).into_owned();
        assert_eq!(serde_json::from_str::<serde_json::Value>(&escaped).unwrap(), value);
    }
}
