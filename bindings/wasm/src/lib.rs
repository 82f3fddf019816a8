//! The reader, for JavaScript. `morris.js` is the interface that programs use: it fetches what
//! this asks for, and puts each question again until it is answered.

mod chunks;

use morris_db::format::pack::is_pack;
use morris_db::storage::Storage;
use morris_db::{Error, Folder, Tablebase};
use morris_explorer::{Page, Question, Reply};
use serde::Serialize;
use wasm_bindgen::prelude::*;

use self::chunks::{CHUNK, Files};

/// What comes of a question: its answer, or the chunks that are wanted first.
#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Step {
    Answer(Box<Reply>),
    Wanted(Vec<(String, u64)>),
}

/// A pack, and any tables beside it.
#[wasm_bindgen]
pub struct Reader {
    files: Files,
    pack: String,
    tables: Option<Tablebase>,
}

#[wasm_bindgen]
impl Reader {
    /// `sizes` is a JSON object with the size of each file, and `pack` is the name of one of them.
    ///
    /// # Errors
    /// If it is not.
    #[wasm_bindgen(constructor)]
    pub fn new(pack: String, sizes: &str) -> Result<Reader, JsError> {
        Ok(Reader { files: Files::new(serde_json::from_str(sizes)?), pack, tables: None })
    }

    /// The bytes in a chunk.
    pub fn chunk() -> u32 {
        CHUNK as u32
    }

    /// The checksum of some bytes, as a site names its files by.
    pub fn checksum(bytes: &[u8]) -> String {
        morris_explorer::content_name(bytes)
    }

    /// Answers in JSON: with `answer`, or with the chunks that are `wanted` first.
    ///
    /// # Errors
    /// If the question is not JSON of the right form.
    pub fn ask(&mut self, topic: &str, question: &str) -> Result<String, JsError> {
        let answer = self.answer(topic, &serde_json::from_str(question)?);
        let wanted = std::mem::take(&mut self.files.chunks().wanted);
        Ok(serde_json::to_string(&match answer {
            Err(error) if error.is_awaited() => Step::Wanted(
                wanted.iter().map(|(name, number)| (name.to_string(), *number)).collect(),
            ),
            answer => Step::Answer(answer.unwrap_or_else(|error| problem(describe(&error))).into()),
        })?)
    }

    /// Takes the bytes of some chunks in a row.
    pub fn supply(&self, name: &str, first: u32, bytes: &[u8]) {
        self.files.supply(name, first.into(), bytes);
    }

    fn answer(&mut self, topic: &str, question: &Question) -> Result<Reply, Error> {
        let tables = match &mut self.tables {
            Some(tables) => tables,
            closed => {
                let Ok(pack) = self.files.open(&self.pack) else {
                    return Ok(problem("the pack has no size".into()));
                };
                let mut start = vec![0; pack.size().min(8) as usize];
                pack.read_at(0, &mut start).map_err(Error::io("read", self.pack.as_ref()))?;
                if !is_pack(&start) {
                    return Ok(problem(format!(
                        "{} is not a pack; `morris pack` makes one",
                        self.pack
                    )));
                }
                let folder = Folder::from_pack(pack, self.pack.as_ref(), self.files.clone())?;
                closed.insert(folder.try_into()?)
            }
        };
        let distances_advice =
            "a site or a pack from `morris solve --draw-after 100` has them".into();
        let dialect = tables.rules().into();
        Page { tables, dialect, describe, distances_advice, is_remote: true }
            .answer(topic, question)
    }
}

fn describe(error: &Error) -> String {
    format!("{error}; {}", error.remedy())
}

const fn problem(error: String) -> Reply {
    Reply::Problem { error }
}
