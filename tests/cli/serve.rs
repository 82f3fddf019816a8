use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Child;

use crate::{FIGURE_9, command, json_lines, run};

struct Server(Child);

impl Drop for Server {
    fn drop(&mut self) {
        self.0.kill().unwrap();
        self.0.wait().unwrap();
    }
}

#[test]
fn the_api_answers_as_probe_does_and_fails_with_a_status() {
    let folder = tempfile::tempdir().unwrap();
    run(folder.path(), &["solve", "--up-to", "3-3", "--distance"]).ok();
    let mut server = Server(command(folder.path(), &["serve", "--port", "0"]).spawn().unwrap());
    let address = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    assert!(address.starts_with("http://127.0.0.1:"));
    let get = |query: &str| {
        let (mut stream, mut response) =
            (TcpStream::connect(&address["http://".len()..]).unwrap(), String::new());
        write!(stream, "GET /api/probe?{} HTTP/1.0\r\n\r\n", query.replace(' ', "+")).unwrap();
        stream.read_to_string(&mut response).unwrap();
        (
            response[9..12].to_owned(),
            json_lines(response.split_once("\r\n\r\n").unwrap().1).remove(0),
        )
    };

    let probed = json_lines(&run(folder.path(), &["probe", "--json", FIGURE_9]).ok()).remove(0);
    assert_eq!(get(&format!("fen={FIGURE_9}")), ("200".into(), probed));
    let long = format!("moves={}", "d6 ".repeat(6000));
    for (query, status) in
        [("fen=nonsense", "400"), ("moves=d6 d6", "400"), ("moves=d6 f4", "404"), (&long, "414")]
    {
        let (found, answer) = get(query);
        assert!(found == status && answer["error"].is_string(), "{found} {answer}");
    }
}
