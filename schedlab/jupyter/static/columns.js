// A command's sentences should wrap, but kubectl's columns mean nothing once they do. One output can hold both, and
// CSS cannot tell them apart. So all output wraps, in a box that is at least as wide as its longest row of columns.

const HAS_COLUMNS = /\S {2,}\S/;
const OUTPUT = ".jp-OutputArea-output.jp-RenderedText";

function fit(output) {
  const rows = output.textContent.split("\n").filter((line) => HAS_COLUMNS.test(line));
  const longest = rows.reduce((most, row) => Math.max(most, row.trimEnd().length), 0);
  output.style.setProperty("--sl-columns", longest);
}

export function keepColumns(notebook) {
  const observer = new MutationObserver((changes) => {
    const changed = changes.flatMap(({ target, addedNodes }) => [
      (target.closest ? target : target.parentElement)?.closest(OUTPUT),
      ...[...addedNodes].flatMap((node) => (node.matches?.(OUTPUT) ? node : [...(node.querySelectorAll?.(OUTPUT) ?? [])])),
    ]);
    new Set(changed.filter(Boolean)).forEach(fit);
  });
  observer.observe(notebook.node, { childList: true, characterData: true, subtree: true });
  notebook.node.querySelectorAll(OUTPUT).forEach(fit);
  notebook.disposed.connect(() => observer.disconnect());
}
