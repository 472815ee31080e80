// Highlights what a finding or a fact quotes, in whichever view is showing, without touching the text's markup.
function rangesOf(quote, side) {
  const words = quote.match(/[\p{L}\p{N}]+/gu);
  if (!words) return [];
  const edge = "[\\p{Script=Latin}\\p{N}]";
  const pattern = new RegExp(`(?<!${edge})${words.join("[^\\p{L}\\p{N}]*")}(?!${edge})`, "gu");
  const ranges = [];
  for (const block of document.querySelectorAll(`[data-quotable=""], [data-quotable="${side}"]`)) {
    const walker = document.createTreeWalker(block, NodeFilter.SHOW_TEXT);
    const pieces = [];
    let text = "";
    while (walker.nextNode()) {
      const node = walker.currentNode;
      if (node.parentElement.closest(side === "old" ? "ins" : "del")) continue;
      pieces.push({ node, start: text.length });
      text += node.data;
    }
    for (const match of text.matchAll(pattern)) {
      const [from, to] = [match.index, match.index + match[0].length];
      const first = pieces.findLast((piece) => piece.start <= from);
      const last = pieces.findLast((piece) => piece.start < to);
      const range = new Range();
      range.setStart(first.node, from - first.start);
      range.setEnd(last.node, to - last.start);
      ranges.push(range);
    }
  }
  return ranges;
}

const rangesFor = (button) => rangesOf(button.dataset.quote, button.dataset.side);

function markFindings() {
  CSS.highlights.set("finding", new Highlight(...[...document.querySelectorAll("[data-marked]")].flatMap(rangesFor)));
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-quote]");
  if (!button) return;
  for (const other of document.querySelectorAll("[data-quote]")) other.ariaPressed = String(other === button);
  const ranges = rangesFor(button);
  CSS.highlights.set("chosen", Object.assign(new Highlight(...ranges), { priority: 1 }));
  const box = ranges[0]?.getBoundingClientRect();
  if (box && (box.top < 0 || box.bottom > innerHeight - 60)) scrollBy(0, box.top - innerHeight / 3);
});
document.addEventListener("htmx:afterSettle", markFindings);
markFindings();
