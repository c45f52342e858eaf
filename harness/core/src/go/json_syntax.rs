//! The syntax errors of Go's `encoding/json`.

use super::Error;
use super::strconv::quote;

const MAX_NESTING_DEPTH: usize = 10_000;

struct Scanner<'a> {
    rest: &'a [u8],
    /// The closing bracket of each open array or object.
    closers: Vec<u8>,
}

/// Errors as `json.Unmarshal` does if `text` is not one JSON value.
pub fn validate(text: &[u8]) -> Result<(), Error> {
    let mut scanner = Scanner { rest: text, closers: Vec::new() };
    loop {
        if scanner.scan_value_start()? && scanner.scan_value_end()? {
            return Ok(());
        }
    }
}

fn create_error(byte: u8, context: &str) -> Error {
    let character = match byte {
        b'\'' => "\\'".to_owned(),
        b'"' => "\"".to_owned(),
        _ => quote(&char::from(byte).to_string()).trim_matches('"').to_owned(),
    };
    Error(format!("invalid character '{character}' {context}"))
}

impl Scanner<'_> {
    fn read_byte(&mut self) -> Result<u8, Error> {
        self.rest.split_off_first().copied().ok_or_else(|| Error("unexpected end of JSON input".into()))
    }

    fn consume(&mut self, accepted: &[u8]) -> bool {
        self.rest.first().is_some_and(|byte| accepted.contains(byte)) && self.read_byte().is_ok()
    }

    /// Consumes one of the `accepted` bytes. Inside a token, Go reports the end of the input as a space.
    fn expect(&mut self, accepted: &[u8], context: &str) -> Result<u8, Error> {
        let byte = self.read_byte().unwrap_or(b' ');
        if accepted.contains(&byte) { Ok(byte) } else { Err(create_error(byte, context)) }
    }

    fn skip_whitespace(&mut self) {
        while self.consume(b" \t\r\n") {}
    }

    /// Consumes whitespace, and then one of the `accepted` bytes.
    fn expect_punctuation(&mut self, accepted: &[u8], context: &str) -> Result<u8, Error> {
        self.skip_whitespace();
        let byte = self.read_byte()?;
        if accepted.contains(&byte) { Ok(byte) } else { Err(create_error(byte, context)) }
    }

    /// Returns true if the value is complete, and false if it is an array or object whose first value follows.
    fn scan_value_start(&mut self) -> Result<bool, Error> {
        match self.expect_punctuation(b"{[\"-0123456789tfn", "looking for beginning of value")? {
            opener @ (b'{' | b'[') => {
                if self.closers.len() == MAX_NESTING_DEPTH {
                    return Err(create_error(opener, "exceeded max depth"));
                }
                let closer = if opener == b'{' { b'}' } else { b']' };
                self.skip_whitespace();
                if !self.consume(&[closer]) {
                    self.closers.push(closer);
                    self.scan_key()?;
                    return Ok(false);
                }
            }
            b'"' => self.scan_string()?,
            b't' => self.scan_literal("true")?,
            b'f' => self.scan_literal("false")?,
            b'n' => self.scan_literal("null")?,
            first => self.scan_number(first)?,
        }
        Ok(true)
    }

    /// Returns true at the end of the top-level value, and false if another value follows.
    fn scan_value_end(&mut self) -> Result<bool, Error> {
        while let Some(&closer) = self.closers.last() {
            let context = if closer == b'}' { "after object key:value pair" } else { "after array element" };
            if self.expect_punctuation(&[b',', closer], context)? == b',' {
                return self.scan_key().map(|()| false);
            }
            self.closers.pop();
        }
        self.skip_whitespace();
        self.rest.first().map_or(Ok(true), |&byte| Err(create_error(byte, "after top-level value")))
    }

    /// Consumes a key and its colon, if the innermost open value is an object.
    fn scan_key(&mut self) -> Result<(), Error> {
        if self.closers.last() == Some(&b'}') {
            self.expect_punctuation(b"\"", "looking for beginning of object key string")?;
            self.scan_string()?;
            self.expect_punctuation(b":", "after object key")?;
        }
        Ok(())
    }

    fn scan_string(&mut self) -> Result<(), Error> {
        loop {
            match self.read_byte()? {
                b'"' => return Ok(()),
                b'\\' if self.expect(b"bfnrt\\/\"u", "in string escape code")? == b'u' => {
                    for _ in 0..4 {
                        self.expect(b"0123456789abcdefABCDEF", "in \\u hexadecimal character escape")?;
                    }
                }
                byte @ ..0x20 => return Err(create_error(byte, "in string literal")),
                _ => {}
            }
        }
    }

    fn scan_literal(&mut self, literal: &str) -> Result<(), Error> {
        for byte in literal.bytes().skip(1) {
            self.expect(&[byte], &format!("in literal {literal} (expecting '{}')", char::from(byte)))?;
        }
        Ok(())
    }

    fn scan_number(&mut self, first: u8) -> Result<(), Error> {
        const DIGITS: &[u8] = b"0123456789";
        let first_digit = if first == b'-' { self.expect(DIGITS, "in numeric literal")? } else { first };
        while first_digit != b'0' && self.consume(DIGITS) {}
        if self.consume(b".") {
            self.expect(DIGITS, "after decimal point in numeric literal")?;
            while self.consume(DIGITS) {}
        }
        if self.consume(b"eE") {
            self.consume(b"+-");
            self.expect(DIGITS, "in exponent of numeric literal")?;
            while self.consume(DIGITS) {}
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reports_go_messages() {
        for (text, expected) in [
            (r#" {"a": [1, -0.5e+3, {}, [], "\u00e9\n", null]} "#, ""),
            ("", "unexpected end of JSON input"),
            ("{\"a\": \"b", "unexpected end of JSON input"),
            ("[1,]", "invalid character ']' looking for beginning of value"),
            ("{'a': 1}", r"invalid character '\'' looking for beginning of object key string"),
            ("{\"a\": 1 \"", "invalid character '\"' after object key:value pair"),
            ("tru", "invalid character ' ' in literal true (expecting 'e')"),
            ("01", "invalid character '1' after top-level value"),
            ("\"\n\"", r"invalid character '\n' in string literal"),
        ] {
            assert_eq!(validate(text.as_bytes()).err().map(|error| error.0).unwrap_or_default(), expected, "{text}");
        }
    }
}
