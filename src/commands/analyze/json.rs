//! An analysis as `--json` prints it.

use morris_board::Position;
use morris_db::{Accuracy, Explanation, Judgement};
use serde::{Serialize, Serializer};

use super::analysis::Analysis;

#[derive(Serialize)]
pub struct Game<'a> {
    game: usize,
    file: &'a str,
    rules: String,
    titles: Vec<&'a str>,
    #[serde(serialize_with = "as_object")]
    tags: &'a [(String, String)],
    #[serde(skip_serializing_if = "Vec::is_empty")]
    fitting_rules: Vec<String>,
    #[serde(flatten)]
    line: Line<'a>,
    accuracy: Option<Sides>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
}

#[derive(Serialize)]
struct Sides {
    white: Accuracy,
    black: Accuracy,
}

#[derive(Serialize)]
struct Line<'a> {
    fen: Position,
    moves: Vec<Judged<'a>>,
    /// Those that stand after no judged move.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    variations: Vec<Line<'a>>,
}

#[derive(Serialize)]
struct Judged<'a> {
    #[serde(flatten)]
    judgement: &'a Judgement,
    /// For a mistake, the position before it.
    #[serde(skip_serializing_if = "Option::is_none")]
    fen: Option<Position>,
    explanation: &'a Option<Explanation>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    variations: Vec<Line<'a>>,
}

fn as_object<S: Serializer>(tags: &&[(String, String)], out: S) -> Result<S::Ok, S::Error> {
    out.collect_map(tags.iter().map(|(name, value)| (name, value)))
}

impl Game<'_> {
    pub fn of<'a>(analysis: &'a Analysis, game: usize, file: &'a str) -> Game<'a> {
        Game {
            game,
            file,
            rules: analysis.record.game.rules().to_string(),
            titles: analysis.record.titles().collect(),
            tags: &analysis.record.tags,
            fitting_rules: analysis.record.fitting_rules.iter().map(ToString::to_string).collect(),
            line: Line::of(analysis),
            accuracy: analysis.accuracy().map(|[white, black]| Sides { white, black }),
            error: analysis
                .failures()
                .first()
                .map(|failure| format!("game {game}: {}", failure.line())),
        }
    }
}

impl Line<'_> {
    fn of(analysis: &Analysis) -> Line<'_> {
        let judged = (1..).zip(analysis.judgements.iter().zip(&analysis.explanations));
        let moves = judged.map(|(turns, (judgement, explanation))| Judged {
            judgement,
            fen: judgement.mistake.map(|_| judgement.position),
            explanation,
            variations: analysis.variations_after(turns).map(Line::of).collect(),
        });
        let others = analysis
            .variations
            .iter()
            .filter(|(turns, _)| !(1..=analysis.judgements.len()).contains(turns));
        Line {
            fen: analysis.record.game.start(),
            moves: moves.collect(),
            variations: others.map(|(_, variation)| Line::of(variation)).collect(),
        }
    }
}
