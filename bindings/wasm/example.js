// Prints the value of each move: node example.js PACK [MOVES]

import { openAsBlob } from "node:fs";
import { Morris } from "morris-wasm";

const [file, moves = ""] = process.argv.slice(2);
try {
  if (!file) throw new Error("usage: node example.js PACK [MOVES]");
  const morris = await Morris.open(Morris.blob(await openAsBlob(file), file));
  const answer = await morris.probe({ moves });
  console.log(`${answer.turn} to move: ${answer.outcome}`);
  for (const { move, outcome } of answer.moves) console.log(move, outcome);
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
}
