//! A mock HTTP server on loopback with scripted responses.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

pub struct MockServer {
    pub url: String,
    requests: Arc<Mutex<Vec<String>>>,
}

impl MockServer {
    /// `handler` receives the server URL, the request path and the number of previous requests for that path. It
    /// returns the raw response. The connection stays open unless that is empty or has `Connection: close`.
    pub fn with_handler(handler: impl Fn(&str, &str, usize) -> Vec<u8> + Send + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self { url: format!("http://{}", listener.local_addr().unwrap()), requests: Arc::default() };
        let (url, requests) = (server.url.clone(), server.requests.clone());
        std::thread::spawn(move || {
            let mut open_streams = Vec::new();
            for mut stream in listener.incoming().flatten() {
                let path = read_request(&stream);
                let mut requests = requests.lock().unwrap();
                let previous_count = requests.iter().filter(|&previous_path| *previous_path == path).count();
                let response = handler(&url, &path, previous_count);
                let _ = stream.write_all(&response);
                if !response.is_empty() && !String::from_utf8_lossy(&response).contains("Connection: close") {
                    open_streams.push(stream);
                }
                requests.push(path);
            }
        });
        server
    }

    /// Returns the paths requested so far, in order.
    pub fn requests(&self) -> Vec<String> {
        self.requests.lock().unwrap().clone()
    }
}

fn read_request(stream: &TcpStream) -> String {
    let mut reader = BufReader::new(stream);
    let head: Vec<_> = reader.by_ref().lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect();
    let length = head.iter().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
    reader.read_exact(&mut vec![0; length.unwrap_or(0)]).unwrap();
    head[0].split(' ').nth(1).unwrap().to_owned()
}

/// Builds a complete HTTP response. Each line of `headers` must end in CRLF.
pub fn build_response(code: u16, headers: &str, body: impl AsRef<[u8]>) -> Vec<u8> {
    let body = body.as_ref();
    let head = format!("HTTP/1.1 {code} X\r\nConnection: close\r\n{headers}Content-Length: {}\r\n\r\n", body.len());
    [head.as_bytes(), body].concat()
}
