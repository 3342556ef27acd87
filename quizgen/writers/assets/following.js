// Mirrors model/following.py; tests/scoring_cases.json holds both to the same results.

/**
 * @typedef {number | string | any[]} Steps a number, an earlier answer's address, or a step and its arguments
 * @typedef {Record<string, [Numeric, string]>} Written by address, each number of a question and what was written for it
 * @typedef {{steps: Steps, value: number, own: Record<string, number>, wrong: [string, Numeric][]}} Chain
 *   `value` is what the steps make of the student's `own` earlier numbers; `wrong` has the answers that those miss
 */

const MOST_SLACK = 0.02;
const MUCH_LARGER = 1.5;

/** @param {number} number @param {number} decimals */
function halfUp(number, decimals) {
  const nudged = Math.abs(number) + Math.min(Math.abs(number) * 1e-12, negligible(decimals));
  return (Math.sign(number) * Math.round(nudged * 10 ** decimals)) / 10 ** decimals;
}

/** @type {Record<string, (first: number, second: number) => number>} */
const STEPS = {
  "+": (first, second) => first + second,
  "-": (first, second) => first - second,
  "*": (first, second) => first * second,
  "/": (first, second) => first / second,
  "**": Math.pow,
  abs: Math.abs,
  sqrt: Math.sqrt,
  exp: Math.exp,
  ln: Math.log,
  tanh: Math.tanh,
  sin: Math.sin,
  cos: Math.cos,
  max: Math.max,
  min: Math.min,
  sign: (number) => (Math.abs(number) > FLOAT_NOISE ? Math.sign(number) : 0),
  floor: (number) => Math.floor(number + FLOAT_NOISE),
  round: (number, decimals) => halfUp(number, Math.trunc(decimals)),
};

/** NaN where these numbers give no result. @param {Steps} steps @param {Record<string, number>} own @returns {number} */
function calculated(steps, own) {
  if (typeof steps === "number") return steps;
  if (typeof steps === "string") return own[steps];
  const [name, ...rest] = steps;
  const values = /** @type {[number, number]} */ (rest.map((inner) => calculated(inner, own)));
  const result = values.some(Number.isNaN) ? NaN : STEPS[name](...values);
  return Math.abs(result) < 1e100 ? result : NaN;
}

/** @param {Steps} steps @returns {string[]} */
function addressesIn(steps) {
  if (Array.isArray(steps)) return [...new Set(steps.slice(1).flatMap(addressesIn))];
  return typeof steps === "string" ? [steps] : [];
}

/** @param {Numeric} answer @param {number} number */
function isSlip(answer, number) {
  return answer.slips.some((slip) => isNear(answer, number, slip));
}

/** How far the digits that were rounded off the wrong answers can move the result. @param {Chain} chain */
function slackOf({ steps, value, own, wrong }) {
  const moves = wrong.map(([address, { decimals }]) => {
    if (!decimals) return 0;
    const nudged = { ...own, [address]: own[address] + 0.5 * 10 ** -decimals };
    return Math.abs(calculated(steps, nudged) - value) || 0;
  });
  return Math.min(sum(moves), MOST_SLACK * Math.abs(value));
}

/** Whether the result no longer depends on the size of the wrong answers. @param {Numeric} answer @param {Chain} chain */
function isSaturated(answer, { steps, value, own, wrong }) {
  const grown = Object.fromEntries(wrong.map(([address]) => [address, own[address] * MUCH_LARGER]));
  return isNear(answer, calculated(steps, { ...own, ...grown }), value);
}

/** Whether a student could have chosen the earlier numbers so as to be spared the work.
 * @param {Numeric} answer @param {Chain} chain */
function isTrivial(answer, chain) {
  const { value, own, wrong } = chain;
  const numbers = Object.values(own);
  const zeros = wrong.filter(([address, earlier]) => isNear(earlier, own[address], 0)).length;
  // It takes work to arrive at a named slip.
  if (!zeros && wrong.every(([address, earlier]) => isSlip(earlier, own[address]))) return false;
  if (zeros === numbers.length || (wrong.length > 1 && new Set(numbers).size === 1)) return true;

  const isPlain = [0, 1, ...numbers].some((plain) => isNear(answer, Math.abs(value), Math.abs(plain)));
  const sizes = [1, ...numbers.map(Math.abs)];
  const hasTwin = wrong.some(([address]) => sizes.filter((size) => size === Math.abs(own[address])).length > 1);
  return isPlain && (zeros > 0 || hasTwin || isSaturated(answer, chain));
}

/** Null unless the response is what the student's earlier answers lead to.
 * @param {Numeric} answer @param {string} response @param {Written} written
 * @returns {{isFromRight: boolean, isTrivial: boolean} | null} */
function followed(answer, response, written) {
  const steps = answer.follows;
  if (!steps) return null;
  const addresses = addressesIn(steps);
  if (!addresses.every((address) => address in written)) return null;

  const number = readNumber(answer, response) ?? NaN;
  const own = Object.fromEntries(addresses.map((address) => [address, readNumber(...written[address]) ?? NaN]));
  const value = calculated(steps, own);
  /** @type {[string, Numeric][]} */
  const sources = addresses.map((address) => [address, written[address][0]]);
  const wrong = sources.filter(([address, earlier]) => !isNear(earlier, own[address], earlier.value));
  const chain = { steps, value, own, wrong };

  const loosely = { ...answer, tolerance: answer.tolerance + slackOf(chain) };
  if (![value, halfUp(value, answer.decimals)].some((target) => isNear(loosely, number, target))) return null;
  if (!wrong.length) return isSlip(answer, number) ? null : { isFromRight: true, isTrivial: false };
  return { isFromRight: false, isTrivial: isTrivial(answer, chain) };
}

/** The share of its points that a wrong number earns all the same, and the label that says why.
 * @param {Scoring} scoring @param {Numeric} answer @param {string} response @param {Written} written */
function followThrough(scoring, answer, response, written) {
  const share = scoring.follow_through ?? Number(scoring.rule === "partial");
  const found = share && credit(answer, response) === 0 ? followed(answer, response, written) : null;
  if (!found) return { share: 0, ruling: "" };
  if (found.isTrivial) return { share: 0, ruling: "followed_trivially" };
  return { share: found.isFromRight ? 1 : share, ruling: "followed" };
}
