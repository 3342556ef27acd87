// Mirrors model/answers.py and model/scoring.py; tests/scoring_cases.json holds both to the same results.

/**
 * @typedef {{kind: "single" | "multiple" | "ordering" | "matching", key: string, letters: string, whole?: boolean}} Lettered
 * @typedef {{kind: "numeric", value: number, tolerance: number, decimals: number, unit: string, decimal_mark?: string, slips: number[], address?: string, follows?: Steps}} Numeric
 * @typedef {{kind: "table", cells: Numeric[]}} Table
 * @typedef {{rule: "partial" | "all-or-nothing", penalty: number, floor: "question" | "exam", follow_through?: number | null}} Scoring
 */

const DECIMAL = String.raw`[+-]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:e[+-]?[0-9]{1,3})?`;
const NUMBER = new RegExp(String.raw`^(${DECIMAL})(?:\s*/\s*(${DECIMAL}))?$`);
const MAYBE_THOUSANDS = /^[+-]?[1-9][0-9]{0,2},[0-9]{3}$/;
const MAYBE_THOUSANDS_EITHER_WAY = /^[+-]?[1-9][0-9]{0,2}[,.][0-9]{3}$/;
const FLOAT_NOISE = 1e-9;
const EMPTY_PLACE = "_";
const BETWEEN_CELLS = ";";

/** @param {Numeric} answer @param {string} typed */
function mayHaveThousands(answer, typed) {
  if (answer.decimal_mark === ",") return MAYBE_THOUSANDS_EITHER_WAY.test(typed) && answer.decimals === 0;
  return MAYBE_THOUSANDS.test(typed) && answer.decimals !== 3;
}

/** @param {Numeric} answer @param {string} text @returns {number | null} null if unreadable */
function readNumber(answer, text) {
  let typed = text.trim();
  if (answer.unit && typed.endsWith(answer.unit)) typed = typed.slice(0, -answer.unit.length);
  typed = typed.trim().toLowerCase().replaceAll("−", "-");
  if (mayHaveThousands(answer, typed)) return null;
  const match = NUMBER.exec(typed.replaceAll(",", "."));
  const number = match ? Number(match[1]) / Number(match[2] ?? 1) : NaN;
  return Number.isFinite(number) ? number : null;
}

/** Allowances that grow with a number must never reach its last digit. @param {number} decimals */
function negligible(decimals) {
  return 1e-3 * 10 ** -decimals;
}

/** @param {Numeric} answer @param {number} number @param {number} target */
function isNear(answer, number, target) {
  const noise = Math.min(FLOAT_NOISE * Math.max(1, Math.abs(target)), negligible(answer.decimals));
  return Math.abs(number - target) <= answer.tolerance + noise;
}

/** @param {Lettered | Numeric} answer @param {string} text @returns {number | null} null if unreadable */
function credit(answer, text) {
  if (answer.kind === "numeric") {
    const number = readNumber(answer, text);
    return number === null ? null : Number(isNear(answer, number, answer.value));
  }
  const { key, letters } = answer;
  const typed = [...text.replace(/[\s,;>]/g, "").toUpperCase()];
  const hasPlaces = answer.kind === "ordering" || answer.kind === "matching";
  const given = typed.filter((letter) => !hasPlaces || letter !== EMPTY_PLACE);
  if (!typed.length || given.some((letter) => !letters.includes(letter))) return null;
  if (answer.kind === "multiple") {
    const ticked = [...new Set(typed)];
    const right = ticked.filter((letter) => key.includes(letter)).length;
    const ticksToLoseAll = Math.max(1, letters.length - key.length);
    return Math.max(0, right / key.length - (ticked.length - right) / ticksToLoseAll);
  }
  if (typed.length !== key.length) return null;
  if (answer.kind === "ordering" && new Set(given).size !== given.length) return null;
  if (answer.whole) return Number(typed.join("") === key);
  return typed.filter((letter, place) => letter === key[place]).length / key.length;
}

/** Each number of an answer, with what was written for it.
 * @param {Part["answer"]} answer @param {string} response @returns {[Numeric, string][]} */
function numbersIn(answer, response) {
  if (answer.kind === "table") return answer.cells.map((cell, place) => [cell, response.split(BETWEEN_CELLS)[place] ?? ""]);
  return answer.kind === "numeric" ? [[answer, response]] : [];
}

/** @param {Scoring} scoring @param {Table} answer @param {number} points @param {string} response @param {Written} written */
function scoreTable(scoring, answer, points, response, written) {
  const shares = numbersIn(answer, response).map(([cell, text]) => scorePart(scoring, cell, 1, text, written));
  if (shares.includes(null)) return null;
  if (scoring.rule === "all-or-nothing" && shares.includes(0)) return 0;
  const share = sum(shares.map(Number)) / shares.length; // divided first, so that a right table earns exactly its points
  return points * share;
}

/**
 * @param {Scoring} scoring @param {Lettered | Numeric | Table} answer @param {number} points @param {string} response
 * @param {Written} written @returns {number | null} null if unreadable
 */
function scorePart(scoring, answer, points, response, written = {}) {
  if (!response.trim()) return 0;
  if (answer.kind === "table") return scoreTable(scoring, answer, points, response, written);
  let earned = credit(answer, response);
  if (earned === null) return null;
  if (answer.kind === "numeric" && !earned) return followThrough(scoring, answer, response, written).share * points;
  if (scoring.rule === "all-or-nothing" && earned < 1) earned = 0;
  if (earned === 0 && scoring.penalty) return -scoring.penalty * points;
  return earned * points;
}

/** @param {number[]} numbers */
function sum(numbers) {
  return numbers.reduce((total, number) => total + number, 0);
}

/** @param {Scoring} scoring @param {number[][]} questions the points for each part of each question */
function scoreTotal(scoring, questions) {
  const least = scoring.floor === "question" ? 0 : -Infinity;
  return Math.max(0, sum(questions.map((parts) => Math.max(least, sum(parts)))));
}
