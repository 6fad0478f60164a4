// Keeps a notebook from showing the outputs of other work: another drill or variant, or what a reset discarded.
//
// A brief names its subject, which is a lab or the drills, and its variant. For each subject, the notebook's metadata
// has the variant that its outputs are of, and the staging that its results were last held against.

const KEY = "schedlab";
// A check's headline, from `lab.check()` or from a command.
const HEADLINE = /(?:Passed|Not yet): .*?(\d+) of \d+ points\./;
const NOTE = "This result was for work that has since been reset or replaced. Run the cell again.";
// Plain text does not wrap.
const WITHDRAWN = { output_type: "display_data", data: { "text/plain": NOTE, "text/markdown": NOTE }, metadata: {} };

const outputsOf = (cell) => Array.from({ length: cell.outputs?.length ?? 0 }, (_, place) => cell.outputs.get(place));
const briefIn = (cell) => outputsOf(cell).findLast((output) => output.metadata[KEY])?.metadata[KEY];

function scoresIn(cell) {
  const texts = outputsOf(cell).flatMap(({ data }) => [data["text/plain"], data["application/vnd.jupyter.stdout"]]);
  return texts.flatMap((text) => String(text).match(HEADLINE)?.[1] ?? []).map(Number);
}

/** All but those under the brief of another subject. */
function cellsAbout(model, subject) {
  let above = subject;
  return [...model.cells].filter((cell) => (above = briefIn(cell)?.subject ?? above) === subject);
}

function withdraw(cell) {
  const briefs = cell.outputs.toJSON().filter((output) => output.metadata?.[KEY]);
  cell.outputs.clear();
  [...briefs, WITHDRAWN].forEach((output) => cell.outputs.add(output));
}

/** It is no change of the learner's, so closing the tab must not ask about saving. */
function remember(model, subject, work) {
  const wasDirty = model.dirty;
  model.setMetadata(KEY, { ...model.getMetadata(KEY), [subject]: work });
  model.dirty = wasDirty;
}

/** What stands under a new brief would be read as being about it. Above it, only results and pictures mislead. */
function clearOtherWork(model, start, stillType) {
  const { subject, variant } = briefIn(start);
  const last = model.getMetadata(KEY)?.[subject];
  if (last?.variant === variant) return;
  const cells = cellsAbout(model, subject);
  remember(model, subject, { variant });
  for (const [place, cell] of cells.entries()) {
    if (cell === start || !cell.outputs?.length) continue;
    const isOtherStill = outputsOf(cell).some(({ data }) => data[stillType] && data[stillType].variant !== variant);
    if (isOtherStill || (last && place > cells.indexOf(start))) cell.outputs.clear();
    else if (last && scoresIn(cell).length) withdraw(cell);
  }
}

export function followBriefs(model, connection, stillType) {
  const timeOf = (cell) => briefIn(cell)?.time ?? 0;
  const seen = new Set([...model.cells].map(timeOf)).add(0);
  const look = () => {
    for (const cell of [...model.cells].filter((cell) => !seen.has(timeOf(cell)))) {
      seen.add(timeOf(cell));
      clearOtherWork(model, cell, stillType);
      withdrawOutdatedResults(model, connection.state);
    }
  };
  // The model must not be changed while it reports a change.
  model.contentChanged.connect(() => queueMicrotask(look));
}

/** Once for each staging. A lab that was only resumed has the same score, and keeps its results. */
export function withdrawOutdatedResults(model, state) {
  if (typeof state?.score !== "number") return;
  for (const [subject, { variant, staging }] of Object.entries(model.getMetadata(KEY) ?? {})) {
    if (variant !== state.variant || staging === state.staging) continue;
    remember(model, subject, { variant, staging: state.staging });
    const isOutdated = (cell) => scoresIn(cell).some((score) => score !== state.score);
    cellsAbout(model, subject).filter(isOutdated).forEach(withdraw);
  }
}
