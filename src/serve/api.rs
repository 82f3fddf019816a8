//! The routes. `/api/probe` is for any program; those under `/page` serve the built-in page only.

use std::sync::Arc;

use axum::Json;
use axum::extract::rejection::{QueryRejection, StringRejection};
use axum::extract::{Query, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use morris_board::{Game, Point, Position, Record, RecordFault};
use morris_db::{Player, Tablebase};
use morris_stats::{ChartKind, Count, Phase, Report};
use serde::Deserialize;
use serde_json::{Value, json};

use super::tables::LiveTables;
use super::view;
use crate::commands::{probe, require_distances};
use crate::failure::{Cause, Failure, Result};
use crate::input;

type Tables = State<Arc<LiveTables>>;
type Asked = std::result::Result<Query<Question>, QueryRejection>;

#[derive(Deserialize)]
pub struct Question {
    fen: Option<String>,
    moves: Option<String>,
    /// How many of the moves the page has stepped through, if not all.
    at: Option<usize>,
}

impl Question {
    fn read(asked: Asked) -> Result<Question> {
        asked.map(|query| query.0).map_err(|rejection| Failure::bad_input(rejection.body_text()))
    }

    fn game(&self, tables: &Tablebase) -> Result<Game> {
        input::game(tables.rules(), self.fen.as_deref(), self.moves.as_deref())
    }
}

pub fn error(status: StatusCode, message: &str) -> Response {
    (status, Json(json!({ "error": message }))).into_response()
}

/// Does work that reads tables away from the event loop, and turns its failure into a status.
async fn off_loop<T: IntoResponse>(
    tables: Tables,
    work: impl FnOnce(&Tablebase) -> Result<T> + Send + 'static,
) -> Response {
    let answer = move || match work(tables.get()) {
        Ok(answer) => answer.into_response(),
        Err(failure) => {
            let status = match failure.cause {
                Cause::BadInput => StatusCode::BAD_REQUEST,
                Cause::MissingTable => StatusCode::NOT_FOUND,
                _ => StatusCode::INTERNAL_SERVER_ERROR,
            };
            error(status, &failure.line())
        }
    };
    let answered = tokio::task::spawn_blocking(answer).await;
    answered.unwrap_or_else(|cause| error(StatusCode::INTERNAL_SERVER_ERROR, &cause.to_string()))
}

/// Answers the page. To the page a failure is something to show, and so an ordinary answer.
async fn for_page(
    tables: Tables,
    work: impl FnOnce(&Tablebase) -> Result<Value> + Send + 'static,
) -> Response {
    off_loop(tables, |tables| {
        Ok(Json(work(tables).unwrap_or_else(|failure| json!({ "error": failure.line() }))))
    })
    .await
}

pub async fn probe(tables: Tables, asked: Asked) -> Response {
    off_loop(tables, move |tables| {
        let position = Question::read(asked)?.game(tables)?.counted_position();
        Ok(Json(probe::json_with_line(tables, &tables.answer_counted(&position)?)?))
    })
    .await
}

pub async fn rules(tables: Tables) -> Response {
    for_page(tables, move |tables| {
        let rules = tables.rules();
        let lines = rules.lines().iter().map(|line| line.map(|point| point.to_string()));
        Ok(json!({
            "name": rules.to_string(),
            "stones": rules.stones(),
            "limit": rules.draw_after(),
            "points": Vec::from_iter(Point::all().map(|point| point.to_string())),
            "lines": Vec::from_iter(lines),
        }))
    })
    .await
}

pub async fn view(tables: Tables, asked: Asked) -> Response {
    for_page(tables, move |tables| {
        let question = Question::read(asked)?;
        Ok(view::describe(tables, &question.game(tables)?, question.at))
    })
    .await
}

/// Perfect play's move at the end of a game.
pub async fn reply(tables: Tables, asked: Asked) -> Response {
    for_page(tables, move |tables| {
        require_distances(tables)?;
        let position = Question::read(asked)?.game(tables)?.counted_position();
        let turn = Player::new(fastrand::u64(..))
            .choose_from(tables, &Player::answer(tables, &position)?)?;
        Ok(json!({ "move": turn.map(|turn| turn.to_string()) }))
    })
    .await
}

fn lacks_a_start(record: &Record) -> bool {
    record.error.as_ref().is_some_and(|error| matches!(error.fault, RecordFault::Start(_)))
}

/// Reads a pasted position, or the first game of a pasted text.
pub async fn read(tables: Tables, text: std::result::Result<String, StringRejection>) -> Response {
    let text = match text {
        Ok(text) => text,
        Err(rejection) => {
            return error(rejection.status(), "paste text in UTF-8");
        }
    };
    for_page(tables, move |tables| {
        let rules = tables.rules();
        let (one_line, mut records) = (text.trim().lines().count() == 1, Record::read_all(&text, rules));
        // An address, or a position over several lines, is not in the grammar of games.
        let has_moves = records.iter().any(|record| record.game.turns_begun().len() > 0);
        match input::game(rules, Some(&text), None) {
            Ok(game) if !has_moves && records.iter().all(|record| record.tags.is_empty()) => records = vec![Record::new(game)],
            Err(failure) if one_line && records.iter().any(lacks_a_start) => return Err(failure),
            _ => {}
        }
        let games = records.len();
        let Some(record) = records.drain(..).next() else {
            return Err(Failure::bad_input("that is neither a position nor a game"));
        };
        if let Some(error) = record.error.as_ref().filter(|error| error.fault.is_about_rules()) {
            return Err(Failure::bad_input(format!("{error}: the tables are for {rules}")));
        }
        Ok(json!({
            "fen": Some(record.game.counted_after(0)).filter(|&start| start != Position::start(rules).into()).map(|start| start.to_string()),
            "moves": view::moves(&record.game),
            "tags": record.tags,
            "comments": record.comments,
            "games": games,
            "fault": record.error.as_ref().map(|error| error.to_string()),
        }))
    })
    .await
}

pub async fn report(tables: Tables) -> Response {
    for_page(tables, move |tables| {
        let report = Report::new(tables, Phase::Moving, Count::Classes)?.to_json();
        serde_json::from_str(&report).map_err(|error| Failure::new(Cause::Other, error))
    })
    .await
}

pub async fn chart(tables: Tables) -> Response {
    off_loop(tables, move |tables| {
        let svg = Report::new(tables, Phase::Moving, Count::Classes)?.chart_svg(ChartKind::Bars)?;
        Ok(([(header::CONTENT_TYPE, "image/svg+xml")], svg))
    })
    .await
}
