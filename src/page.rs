//! The files of the explorer's page, built into the program.

pub struct File {
    pub name: &'static str,
    pub text: &'static str,
}

macro_rules! files {
    ($($name:literal),* $(,)?) => {
        &[$(File { name: $name, text: include_str!(concat!("../web/", $name)) }),*]
    };
}

/// The page as `morris serve` has it. `backend.js` is the one file that a site replaces.
pub const FILES: &[File] = files![
    "index.html",
    "style.css",
    "icon.svg",
    "api.js",
    "app.js",
    "archive.js",
    "backend.js",
    "board.js",
    "dom.js",
    "history.js",
    "moves.js",
    "session.js",
    "setup.js",
    "stats.js",
    "tree.js",
];

/// What a static site has besides, or in place of a file of the same name.
pub const SITE_FILES: &[File] = files![
    "site/backend.js",
    "site/offline.js",
    "site/parts.js",
    "site/store.js",
    "site/worker.js",
];

impl File {
    pub fn kind(&self) -> &'static str {
        match self.name.rsplit('.').next() {
            Some("html") => "text/html; charset=utf-8",
            Some("css") => "text/css; charset=utf-8",
            Some("svg") => "image/svg+xml; charset=utf-8",
            _ => "text/javascript; charset=utf-8",
        }
    }
}
