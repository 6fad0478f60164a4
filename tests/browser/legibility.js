// Lists the text under an element that overflows or is squeezed. It measures what the browser has drawn.
(root) => {
  const SLACK = 1.5; // pixels of rounding
  const NARROW = 9; // ems. In a column this wide, only a long name or path has to break in the middle
  const MANY_LINES = 4;
  const FEW_LETTERS = 12; // in a line, on average

  const ancestors = (element) => (element ? [element, ...ancestors(element.parentElement)] : []);
  const isBlock = (element) => !["inline", "contents"].includes(getComputedStyle(element).display);

  function rectsOf(text, start = 0, end = text.length) {
    const range = document.createRange();
    range.setStart(text, start);
    range.setEnd(text, end);
    return [...range.getClientRects()].filter((rect) => rect.width > 0);
  }

  // Spaces hang over the end of a line, so only words are measured.
  const wordsOf = (text, pattern) =>
    [...text.data.matchAll(pattern)].map((word) => rectsOf(text, word.index, word.index + word[0].length));
  const lineCount = (rects) => new Set(rects.map((rect) => Math.round(rect.top))).size;

  /** Columns of a command's output may scroll sideways. An ellipsis is fine if a tooltip has the whole text. */
  function mayHide(box, text) {
    const style = getComputedStyle(box);
    const hasColumns = /\S {2,}\S/.test(text.parentElement.closest("pre")?.textContent ?? "");
    if (hasColumns && ["auto", "scroll"].includes(style.overflowX)) return true;
    const hasEllipsis = style.textOverflow === "ellipsis" || style.webkitLineClamp !== "none";
    const words = text.data.replace(/^[^\p{L}\p{N}]+/u, "").trim();
    return hasEllipsis && text.parentElement.closest("[title]")?.title.includes(words);
  }

  function overflow(text) {
    const rects = wordsOf(text, /\S+/g).flat();
    const [left, right] = [Math.min(...rects.map((rect) => rect.left)), Math.max(...rects.map((rect) => rect.right))];
    for (const box of ancestors(text.parentElement).filter(isBlock)) {
      if (mayHide(box, text)) return "";
      const edges = box.getBoundingClientRect();
      const excess = Math.max(edges.left - left, right - edges.right);
      if (excess > SLACK) return `overflows ${box.localName}.${box.classList[0] ?? ""} by ${Math.round(excess)} px`;
      if (box === root || getComputedStyle(box).position === "fixed") break;
    }
    return "";
  }

  function squeeze(text) {
    const lines = lineCount(rectsOf(text));
    if (lines < 2) return "";
    const block = ancestors(text.parentElement).find(isBlock);
    const style = getComputedStyle(text.parentElement);
    if (block.clientWidth >= 2 * NARROW * parseFloat(style.fontSize) || style.whiteSpace === "pre") return "";
    const isNarrow = block.clientWidth < NARROW * parseFloat(style.fontSize);
    const breaksWords = isNarrow && wordsOf(text, /[\p{L}\p{N}]+/gu).some((rects) => lineCount(rects) > 1);
    const hasShortLines = lines >= MANY_LINES && text.data.trim().length < FEW_LETTERS * lines;
    return breaksWords || hasShortLines ? `is squeezed into ${lines} lines of ${block.clientWidth} px` : "";
  }

  const faults = [];
  let measured = 0;
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const text = walker.currentNode;
    if (!text.data.trim() || !text.parentElement.checkVisibility({ visibilityProperty: true })) continue;
    if (!rectsOf(text).length) continue;
    measured++;
    const fault = squeeze(text) || overflow(text);
    if (fault) faults.push(`"${text.data.trim().replace(/\s+/g, " ").slice(0, 60)}" ${fault}`);
  }
  return { measured, faults };
}
