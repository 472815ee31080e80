// Keeps the document page current while a run is under way.
const byId = (id) => document.getElementById(id);
const stale = new Set();
let source = null;
let text = null;
let refreshing = false;

// Redrawing must never take away what a person is typing, or a button from under their finger.
let pressing = false;
const isBusy = (id) => pressing || (id === "desk" && document.querySelector("dialog[open], #editing, form[aria-busy=true]"));

async function refresh(...ids) {
  for (const id of ids) stale.add(id);
  const id = ["desk", "progress"].find((id) => stale.has(id) && !isBusy(id));
  if (refreshing || !id) return;
  stale.delete(id);
  const url = byId(id)?.dataset.url;
  if (!url) return refresh();
  const opened = [...document.querySelectorAll("details[id][open]")].map((details) => details.id);
  const reason = byId("reason").textContent;
  refreshing = true;
  try {
    await htmx.ajax("GET", url, { target: `#${id}`, swap: "outerHTML" });
  } finally {
    refreshing = false;
  }
  for (const name of opened) byId(name)?.setAttribute("open", "");
  if (byId("reason").textContent !== reason) byId("announcer").textContent = byId("reason").textContent;
  showText();
  if (id === "desk") listen();
  refresh();
}

function showText() {
  if (text === null || !byId("stream")) return;
  byId("stream").textContent = text;
  byId("writing").hidden = !text;
}

function listen() {
  // Browsers allow six connections to a site, so a hidden tab gives its stream up.
  const url = document.hidden ? null : byId("desk").dataset.events;
  if (url && source?.url.endsWith(url)) return;
  source?.close();
  source = url ? new EventSource(url) : null;
  const on = (name, handle) => source?.addEventListener(name, (event) => handle(JSON.parse(event.data)));
  on("text", (value) => {
    text = value;
    showText();
  });
  on("progress", () => refresh(byId("stream") && !document.querySelector(".plan") ? "desk" : "progress"));
  on("document", (stamp) => stamp !== byId("desk").dataset.stamp && refresh("desk"));
  on("end", () => {
    source.close();
    source = null;
    refresh("desk", "progress");
  });
}

document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (isBusy(detail.target.id)) {
    detail.shouldSwap = false;
    stale.add(detail.target.id);
  }
});
document.addEventListener("pointerdown", () => (pressing = true));
for (const name of ["pointerup", "pointercancel"]) {
  document.addEventListener(name, () => {
    pressing = false;
    setTimeout(refresh);
  });
}
document.addEventListener("close", () => refresh(), true);
document.addEventListener("visibilitychange", listen);
listen();
