//! The routes. `/api/probe` is for any program; those under `/page` serve the built-in page only.

use std::sync::Arc;

use axum::Json;
use axum::extract::rejection::{QueryRejection, StringRejection};
use axum::extract::{Path, Query, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use morris_db::{Metric, Player, Tablebase};
use morris_explorer::{Page, Question};
use morris_stats::{ChartKind, Count, Phase, Report};

use super::tables::LiveTables;
use crate::commands::probe;
use crate::failure::{Cause, ErrorJson, Failure, Result};
use crate::{hints, input, points};

type Tables = State<Arc<LiveTables>>;
type Asked = std::result::Result<Query<Question>, QueryRejection>;

fn question(asked: Asked) -> Result<Question> {
    asked.map(|query| query.0).map_err(|rejection| Failure::bad_input(rejection.body_text()))
}

pub fn error(status: StatusCode, message: &str) -> Response {
    (status, Json(ErrorJson { error: message })).into_response()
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
    // When a client leaves, this future is dropped, and its work is never started.
    let mut work = tokio::task::JoinSet::new();
    work.spawn_blocking(answer);
    let answered = work.join_next().await.expect("there is one task");
    answered.unwrap_or_else(|cause| error(StatusCode::INTERNAL_SERVER_ERROR, &cause.to_string()))
}

pub async fn probe(tables: Tables, asked: Asked) -> Response {
    off_loop(tables, move |tables| {
        let Question { fen, moves, .. } = question(asked)?;
        let game = input::game(tables.rules(), fen.as_deref(), moves.as_deref())?;
        Ok(Json(probe::Json::of(tables, &game, true)?))
    })
    .await
}

/// Any of the page's questions. Its text, which may be long, is the body.
pub async fn page(
    tables: Tables,
    Path(topic): Path<String>,
    asked: Asked,
    text: std::result::Result<String, StringRejection>,
) -> Response {
    let text = match text {
        Ok(text) => text,
        Err(rejection) => return error(rejection.status(), "paste text in UTF-8"),
    };
    off_loop(tables, move |tables| {
        let page = Page {
            tables,
            dialect: points::dialect(tables.rules()),
            describe: |error| Failure::from(error).line(),
            distances_advice: hints::adds(tables, Metric::Distance),
            effort: Player::USUAL_EFFORT,
        };
        let mut question = question(asked)?;
        question.text = text;
        Ok(Json(page.answer(&topic, &question)?))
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
