//! Reading takes memory in proportion to the text. This is a program of its own, since it measures
//! the whole process.

#![cfg(target_os = "linux")]

use std::fs;
use std::process::Command;

use morris_board::{RecordReader, Rules};

/// A start, what is repeated after it, and what is repeated as often after that.
const SHAPES: [(&str, &str, &str); 16] = [
    ("1. d7 ", "(hi) ", ""),
    ("1. d7 ", "(a1)", ""),
    ("1 ", "(5)", ""),
    ("1. d7 (1. a1", "(a4)", ""),
    ("1. d7 ", "{a}", ""),
    ("1. d7 ", "! ", ""),
    ("1. d7 * ", "{a}", ""),
    ("1. d7 ", "(", ")"),
    ("1. d7 (a1 ", "(a1(a1))", ""),
    ("1. d7 {", "a\n", ""),
    ("", "ab\n", ""),
    ("", "ab ", ""),
    ("", "#a\n", ""),
    ("", "a1 * ", ""),
    ("", "[a b]", ""),
    ("d6", ";", ""),
];

fn peak_bytes() -> usize {
    let status = fs::read_to_string("/proc/self/status").unwrap();
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap();
    1024 * line.trim().trim_end_matches(" kB").parse::<usize>().unwrap()
}

#[test]
fn no_text_takes_over_thirty_bytes_of_memory_to_a_byte() {
    let Ok(shape) = std::env::var("SHAPE") else {
        for (shape, text) in SHAPES.iter().enumerate() {
            let mut alone = Command::new(std::env::current_exe().unwrap());
            let output = alone.env("SHAPE", shape.to_string()).output().unwrap();
            assert!(
                output.status.success(),
                "{text:?}: {}",
                String::from_utf8_lossy(&output.stdout)
            );
        }
        return;
    };
    let (start, first, second) = SHAPES[shape.parse::<usize>().unwrap()];
    let times = 900_000 / (first.len() + second.len());
    let end = if start.contains('(') { ")" } else { "" };
    let text = [start, &first.repeat(times), &second.repeat(times), end].concat();
    let before = peak_bytes();
    RecordReader::new(Rules::default()).read_text(&text).count();
    let bytes = peak_bytes() - before;
    assert!(bytes <= 30 * text.len(), "{} to a byte", bytes / text.len());
}
