//! The answers. `/api/probe` is for any program; those under `/page` serve the built-in page only.

use morris_db::{Metric, Tablebase};
use morris_explorer::{Page, Question};
use morris_stats::{ChartKind, Count, Phase, Report};
use serde::Serialize;

use crate::commands::probe;
use crate::failure::{Failure, Result};
use crate::{hints, input, points};

/// What is to be done for a request.
pub type Work = Box<dyn FnOnce(&Tablebase) -> Result<Content> + Send>;

/// The body of a response, and its media type.
pub struct Content {
    pub kind: &'static str,
    pub bytes: Vec<u8>,
}

impl Content {
    pub fn json(answer: &impl Serialize) -> Content {
        let bytes = serde_json::to_vec(answer).expect("every key of an answer is text");
        Content { kind: "application/json", bytes }
    }
}

fn question(query: &str) -> Result<Question> {
    serde_urlencoded::from_str(query)
        .map_err(|error| Failure::bad_input(format!("the address cannot be read: {error}")))
}

pub fn probe(tables: &Tablebase, query: &str) -> Result<Content> {
    let Question { fen, moves, .. } = question(query)?;
    let game = input::game(tables.rules(), fen.as_deref(), moves.as_deref())?;
    Ok(Content::json(&probe::Json::of(tables, &game, true)?))
}

/// Any of the page's questions. Its text, which may be long, is the request's body.
pub fn page(tables: &Tablebase, topic: &str, query: &str, text: String) -> Result<Content> {
    let page = Page {
        tables,
        dialect: points::dialect(tables.rules()),
        describe: |error| Failure::from(error).line(),
        distances_advice: hints::adds(tables, Metric::Distance),
        is_remote: false,
    };
    let mut question = question(query)?;
    question.text = text;
    Ok(Content::json(&page.answer(topic, &question)?))
}

pub fn chart(tables: &Tablebase) -> Result<Content> {
    let svg = Report::new(tables, Phase::Moving, Count::Classes)?.chart_svg(ChartKind::Bars)?;
    Ok(Content { kind: "image/svg+xml", bytes: svg.into() })
}
