//! The text of one file.

use std::fmt;
use std::sync::{Arc, OnceLock};

use crate::{DEFAULT_MAX_DEPTH, MAX_DEPTH};

/// Lines are indexed per block of this many bytes, which is faster and smaller than one entry per line.
const BLOCK_BYTES: usize = 1024;

/// The decoded text of one file. Clones share it.
#[derive(Clone)]
pub struct Source {
    shared: Arc<SourceData>,
    pub(super) max_depth: usize,
    line_map: Option<Arc<LineMap>>,
}

/// The line numbers to report for generated text.
struct LineMap {
    first_line: usize,
    /// One entry for each line from `first_line` on.
    lines: Vec<usize>,
}

struct SourceData {
    text: String,
    /// The position at the start of each block.
    blocks: OnceLock<Vec<Position>>,
}

/// A line and column in a [`Source`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    /// The 1-based line.
    pub line: usize,
    /// The 1-based column, in characters.
    pub column: usize,
}

impl Source {
    /// Decodes a file as kubectl does: as UTF-8, unless a byte order mark specifies another encoding.
    pub fn new(bytes: &[u8]) -> Self {
        Self::from_text(encoding_rs::UTF_8.decode(bytes).0)
    }

    /// Like [`Source::new`], but does not copy `bytes` if they are UTF-8 without a byte order mark.
    pub fn from_bytes(bytes: Vec<u8>) -> Self {
        if encoding_rs::Encoding::for_bom(&bytes).is_some() {
            return Self::new(&bytes);
        }
        String::from_utf8(bytes).map_or_else(|error| Self::new(error.as_bytes()), Self::from_text)
    }

    /// Creates a source from decoded text.
    pub fn from_text(text: impl Into<String>) -> Self {
        let shared = SourceData { text: text.into(), blocks: OnceLock::new() };
        Self { shared: Arc::new(shared), max_depth: DEFAULT_MAX_DEPTH, line_map: None }
    }

    /// Raises the nesting limit to kubectl's [`MAX_DEPTH`]. Values are traversed recursively, so every thread that
    /// parses or validates such a document needs a 64 MiB stack.
    pub fn with_max_depth(self) -> Self {
        Self { max_depth: MAX_DEPTH, ..self }
    }

    /// Reports the lines from `first_line` on as `lines`, which refer to the file that the text was generated from.
    /// A line outside that range is reported as the nearest one inside it.
    pub fn with_line_map(self, first_line: usize, lines: Vec<usize>) -> Self {
        Self { line_map: Some(Arc::new(LineMap { first_line, lines })), ..self }
    }

    /// Returns the decoded text, which all spans and offsets refer to.
    pub fn text(&self) -> &str {
        &self.shared.text
    }

    /// Encodes `text` with the encoding and byte order mark of `original`.
    pub fn encode_like(original: &[u8], text: &str) -> Vec<u8> {
        let encode_utf16 = |to_bytes: fn(u16) -> [u8; 2]| {
            "\u{feff}".encode_utf16().chain(text.encode_utf16()).flat_map(to_bytes).collect()
        };
        match encoding_rs::Encoding::for_bom(original) {
            Some((encoding, _)) if encoding == encoding_rs::UTF_16LE => encode_utf16(u16::to_le_bytes),
            Some((encoding, _)) if encoding == encoding_rs::UTF_16BE => encode_utf16(u16::to_be_bytes),
            bom => [&original[..bom.map_or(0, |(_, length)| length)], text.as_bytes()].concat(),
        }
    }

    /// Returns the 1-based line of the byte `offset`.
    pub fn get_line(&self, offset: usize) -> usize {
        self.get_position(offset).line
    }

    /// Returns the line and column of the byte `offset`.
    pub fn get_position(&self, offset: usize) -> Position {
        let (bytes, offset) = (self.text().as_bytes(), self.text().floor_char_boundary(offset));
        let blocks = self.shared.blocks.get_or_init(|| {
            let mut blocks = Vec::with_capacity(bytes.len() / BLOCK_BYTES + 1);
            blocks.push(Position { line: 1, column: 1 });
            for (index, block) in bytes.as_chunks::<BLOCK_BYTES>().0.iter().enumerate() {
                blocks.push(blocks[index].advance(block));
            }
            blocks
        });
        let position = blocks[offset / BLOCK_BYTES].advance(&bytes[offset - offset % BLOCK_BYTES..offset]);
        Position { line: self.map_line(position.line), ..position }
    }

    fn map_line(&self, line: usize) -> usize {
        let Some(LineMap { first_line, lines }) = self.line_map.as_deref() else { return line };
        lines.get(line.saturating_sub(*first_line)).or(lines.last()).copied().unwrap_or(line)
    }
}

impl Position {
    /// Returns the position after `bytes`, which may start and end inside a character.
    fn advance(self, bytes: &[u8]) -> Self {
        let count_characters = |bytes: &[u8]| bytes.iter().filter(|&&byte| !matches!(byte, 0x80..0xc0)).count();
        match memchr::memrchr(b'\n', bytes) {
            Some(last_break) => Self {
                line: self.line + memchr::memchr_iter(b'\n', bytes).count(),
                column: count_characters(&bytes[last_break..]),
            },
            None => Self { column: self.column + count_characters(bytes), ..self },
        }
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Source({} bytes)", self.text().len())
    }
}
