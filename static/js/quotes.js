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

const rangesFor = ({ dataset }) => rangesOf(dataset.quote, dataset.side);

function markFindings() {
  CSS.highlights.set("finding", new Highlight(...[...document.querySelectorAll("[data-marked]")].flatMap(rangesFor)));
}

function choose(ranges) {
  CSS.highlights.set("chosen", Object.assign(new Highlight(...ranges), { priority: 1 }));
  const box = ranges[0]?.getBoundingClientRect();
  if (box && (box.top < 0 || box.bottom > innerHeight - 60)) scrollBy(0, box.top - innerHeight / 3);
}

let change = -1;
document.addEventListener("click", (event) => {
  const link = event.target.closest("[data-quote]");
  const ranges = link ? rangesFor(link) : [];
  if (ranges.length) {
    event.preventDefault();
    choose(ranges);
  } else if (link) {
    // This view doesn't have the passage; the link leads to one that does.
    sessionStorage.quote = JSON.stringify(link.dataset);
  }
  if (event.target.closest("#next-change")) {
    const changes = document.querySelectorAll(".text del, .text ins:not(.replaces)");
    const range = new Range();
    range.selectNodeContents(changes[++change % changes.length]);
    choose([range]);
  }
});
if (sessionStorage.quote) {
  choose(rangesFor({ dataset: JSON.parse(sessionStorage.quote) }));
  delete sessionStorage.quote;
}
document.addEventListener("htmx:afterSettle", markFindings);
markFindings();
