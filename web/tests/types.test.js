// The types of api.js against real answers. TypeScript refuses a literal that lacks a field, or has one too many.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import ts from "typescript";
import { serve } from "./harness.js";
import { FIVE, game, scratch } from "./user.js";

const API = fileURLToPath(new URL("../api.js", import.meta.url));
const REPEATED = { fen: "********/**@*****/OO@O**@* w", moves: "g1-c3 f4-d5 c3-g1 d5-f4 g1-c3 f4-d5 c3-g1" };
const TREE = { fen: null, tags: [], result: "*", nodes: [{ parent: 0, move: "", comment: "", glyphs: [] }] };

const QUESTIONS = [
  ...["rules", "board", "reply", "puzzle", "report"].map((topic) => [topic, {}]),
  ...["board", "values", "traps", "line", "judge", "extend"].flatMap((topic) => [[topic, REPEATED], [topic, { moves: "a7 b6 d7 d6" }]]),
  ["read", {}, "1. a7 b6 (1... d6) 2. d7 d6 3. g7"],
  ["read", {}, '[Variant "Custom"] 1. a7'],
  ["extend", { fen: REPEATED.fen, white: "Zoë" }],
  ["migrate", {}, JSON.stringify(TREE)],
];

function faults(answers) {
  const file = join(scratch, "answers.mts");
  const lines = answers.map(([topic, answer], at) => `export const a${at}: Answers["${topic}"] = ${JSON.stringify(answer)};`);
  const asked = `export const all: Record<keyof Answers, 1> = ${JSON.stringify(Object.fromEntries(answers.map(([topic]) => [topic, 1])))};`;
  writeFileSync(file, [`import type { Answers } from ${JSON.stringify(API)};`, ...lines, asked].join("\n"));
  const program = ts.createProgram([file], { allowJs: true, strict: true, module: ts.ModuleKind.NodeNext, types: [] });
  return program.getSemanticDiagnostics(program.getSourceFile(file)).map(({ messageText }) => ts.flattenDiagnosticMessageText(messageText, " "));
}

test("every answer has just the fields of its type", async (context) => {
  const { address, server } = await serve(game(FIVE).folder);
  context.after(() => server.kill());
  const ask = async ([topic, fields, body]) => [topic, await (await fetch(`${address}/page/${topic}?${new URLSearchParams(fields)}`, { method: "POST", body })).json()];
  const answers = await Promise.all(QUESTIONS.map(ask));
  assert.deepEqual(faults(answers), []);
  assert.equal(faults([...answers, ["reply", { move: null, more: 1 }], ["reply", {}]]).length, 2);
});
