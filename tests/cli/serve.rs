use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Child, Command};

use crate::{FIGURE_9, command, json_lines, run};

struct Server(Child, String);

impl Drop for Server {
    fn drop(&mut self) {
        self.0.kill().unwrap();
        self.0.wait().unwrap();
    }
}

impl Server {
    fn start(folder: &Path) -> Server {
        Server::of(command(folder, &["serve", "--port", "0"]))
    }

    fn of(mut command: Command) -> Server {
        let mut child = command.spawn().unwrap();
        let address = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        assert!(address.starts_with("http://127.0.0.1:"));
        Server(child, address["http://".len()..].to_owned())
    }

    /// The status and the JSON of the answer to a request.
    fn ask(&self, request: &str) -> (String, serde_json::Value) {
        let mut stream = TcpStream::connect(&self.1).unwrap();
        let mut response = String::new();
        stream.write_all(request.as_bytes()).unwrap();
        stream.read_to_string(&mut response).unwrap();
        let body = response.split_once("\r\n\r\n").unwrap().1;
        (response[9..12].to_owned(), json_lines(body).pop().unwrap_or_default())
    }

    fn probe(&self, query: &str) -> (String, serde_json::Value) {
        self.ask(&format!("GET /api/probe?{} HTTP/1.0\r\n\r\n", query.replace(' ', "+")))
    }
}

#[test]
fn a_table_that_is_cut_while_the_server_has_it_open_is_named() {
    let folder = tempfile::tempdir().unwrap();
    run(folder.path(), &["solve", "--up-to", "4-3"]).ok();
    let server = Server::start(folder.path());
    assert_eq!(server.probe("fen=OOO@@@@*/********/******** w").0, "200");
    std::fs::write(folder.path().join("3-4.wdl"), b"").unwrap();
    let (status, answer) = server.probe("fen=********/OO@O@***/*@***@** w");
    assert!(status == "500" && answer["error"].as_str().unwrap().contains("3-4.wdl is cut short"));
    assert_eq!(server.probe(&format!("fen={FIGURE_9}")).0, "200");
}

#[test]
fn the_api_answers_as_probe_does_and_fails_with_a_status() {
    let folder = tempfile::tempdir().unwrap();
    run(folder.path(), &["solve", "--up-to", "3-3", "--distance"]).ok();
    let server = Server::start(folder.path());
    let get = |query: &str| server.probe(query);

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

#[test]
fn every_failure_has_its_status_and_idle_or_slow_clients_are_let_go() {
    let server = Server::start(&crate::FOUR);
    let mut idle = TcpStream::connect(&server.1).unwrap();
    let mut slow = TcpStream::connect(&server.1).unwrap();
    slow.write_all(b"GET /api/probe HTTP/1.1\r\nhost:").unwrap();
    let requests = [
        ("POST /api/probe HTTP/1.0\r\n\r\n".to_owned(), "405"),
        ("GET /nowhere HTTP/1.0\r\n\r\n".into(), "404"),
        ("hello there\r\n\r\n".into(), "400"),
        (format!("GET /?{} HTTP/1.0\r\n\r\n", "a".repeat(100_000)), "414"),
        (format!("GET / HTTP/1.0\r\n{}\r\n", "a: b\r\n".repeat(200)), "431"),
        ("POST /page/read HTTP/1.0\r\ncontent-length: 9\r\n\r\n1.".into(), "408"),
    ];
    for (request, status) in requests {
        let (found, answer) = server.ask(&request);
        // What is no request at all never reaches the routes, which word the errors.
        let is_request = !["400", "414", "431"].contains(&status);
        assert!(found == status && answer["error"].is_string() == is_request, "{found} {answer}");
    }
    for stream in [&mut idle, &mut slow] {
        stream.set_read_timeout(Some(std::time::Duration::from_secs(25))).unwrap();
        stream.read_to_end(&mut Vec::new()).unwrap();
    }
}

#[cfg(target_os = "linux")]
#[test]
fn large_pastes_at_once_are_answered_within_a_limit_on_memory() {
    let serve = crate::command_after("ulimit -v 524288", &crate::FOUR, &["serve", "--port", "0"]);
    let server = Server::of(serve);
    let text = format!("1. d7 {}", "(hi) ".repeat(52_000));
    let paste = format!("POST /page/read HTTP/1.0\r\nContent-Length: {}\r\n\r\n{text}", text.len());
    std::thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| assert!(["200", "400"].contains(&&*server.ask(&paste).0)));
        }
    });
    assert_eq!(server.probe("moves=d6").0, "200");
}

#[cfg(unix)]
#[test]
fn idle_connections_leave_descriptors_for_the_tables() {
    let serve = crate::command_after("ulimit -n 256", &crate::FOUR, &["serve", "--port", "0"]);
    let server = Server::of(serve);
    let mut early = TcpStream::connect(&server.1).unwrap();
    // Those that it does not take wait in the system's queue, which holds only so many.
    let address = server.1.parse().unwrap();
    let connect = |_| TcpStream::connect_timeout(&address, std::time::Duration::from_millis(300));
    let idle: Vec<_> = (0..260).map(connect).map_while(Result::ok).collect();
    assert!(idle.len() > 100);
    let mut response = String::new();
    early.write_all(b"GET /api/probe?moves=d6 HTTP/1.0\r\n\r\n").unwrap();
    early.read_to_string(&mut response).unwrap();
    assert!(response.starts_with("HTTP/1.0 200"), "{response}");
}

#[test]
fn a_pack_and_a_table_are_replaced_while_a_server_has_them_open() {
    let home = tempfile::tempdir().unwrap();
    let [folder, pack] = ["Zoë's tables", "Zoë's 棋.pack"].map(|name| home.path().join(name));
    let solve = ["solve", "--stones", "3"];
    let write = ["pack", pack.to_str().unwrap()];
    run(&folder, &solve).ok();
    run(&folder, &write).ok();
    let servers = [&folder, &pack].map(|db| Server::start(db));
    let answers = || servers.each_ref().map(|server| server.probe(&format!("fen={FIGURE_9}")));
    let before = answers();
    assert!(before.iter().all(|answer| answer.1["outcome"] == "loss"));

    let table = std::fs::OpenOptions::new().append(true).open(folder.join("3-3.wdl"));
    table.unwrap().write_all(b"damage").unwrap();
    assert!(run(&folder, &solve).err.contains("rebuilding"));
    run(&folder, &["verify"]).ok();
    run(&crate::FOUR, &write).ok();
    assert!(run(&pack, &["report"]).ok().contains("4 stones"));
    assert_eq!(answers(), before);
    drop(servers);
    assert_eq!(std::fs::read_dir(&home).unwrap().count(), 2);
}
