//! The files of the explorer's page, built into the program.

pub struct File {
    pub name: &'static str,
    pub text: &'static str,
}

macro_rules! files {
    ($folder:literal: $($name:literal),* $(,)?) => {
        &[$(File { name: $name, text: include_str!(concat!("../", $folder, "/", $name)) }),*]
    };
}

/// The page as `morris serve` has it.
pub const FILES: &[File] = files!["web":
    "index.html", "style.css", "icon.svg", "api.js", "app.js", "archive.js", "backend.js",
    "board.js", "dom.js", "earlier.js", "explorer.js", "history.js", "lines.js", "moves.js", "outline.js",
    "pack.js", "queue.js", "session.js", "sharing.js", "stats.js", "view.js",
    "modes/analyse.js", "modes/play.js", "modes/puzzle.js", "modes/setup.js",
];

/// What a static site has besides. Its `backend.js` replaces the server's.
pub const SITE_FILES: &[File] = files!["web/site":
    "backend.js", "copy.js", "download.js", "edition.js", "morris.js", "offline.js", "pieces.js",
    "store.js", "worker.js",
];

/// The script that stands in a site's index.
pub const RECOVERY: &str = include_str!("../web/site/recovery.js");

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
