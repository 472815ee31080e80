// Keeps the document page current: a run's progress, and what colleagues do.
const byId = (id) => document.getElementById(id);
const CUT_OFF = "This page has stopped updating: the server is away, or your sign-in has ended. It keeps trying.";
const stale = new Set();
let source = null;
let text = null;
let refreshing = false;
let failures = 0;
let fading = null;
let gone = false;

// Redrawing must never take away what a person is typing, or a button from under their finger.
let pressing = false;
const isBusy = (id) => pressing || (id === "desk" && document.querySelector("dialog[open], #editing, form[aria-busy=true], #selected:not([hidden]), #version-name:focus, .asking form[data-touched]"));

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
  } catch {
    setTimeout(refresh, 3000, id); // The server is away; htmx has reported it.
  } finally {
    refreshing = false;
  }
  for (const name of opened) byId(name)?.setAttribute("open", "");
  if (byId("reason").textContent !== reason) byId("announcer").textContent = byId("reason").textContent;
  showText();
  refresh();
}

function showText() {
  if (text === null || !byId("stream")) return;
  byId("stream").textContent = text;
  byId("writing").hidden = !text;
}

function announce(news) {
  byId("news").hidden = false;
  byId("news").textContent = news;
  clearTimeout(fading);
  // It stays while the page itself can't show what has changed.
  if (!gone && news !== CUT_OFF && !isBusy("desk")) fading = setTimeout(() => (byId("news").hidden = true), 10_000);
}

function listen() {
  source?.close();
  // Browsers allow six connections to a site, so a hidden tab gives its stream up.
  if (document.hidden || gone) return;
  const { events, stamp } = byId("desk").dataset;
  const mine = (source = new EventSource(`${events}?seen=${encodeURIComponent(stamp)}`));
  const on = (name, handle) => mine.addEventListener(name, (event) => handle(JSON.parse(event.data)));
  on("text", (value) => {
    text = value;
    showText();
  });
  on("progress", () => refresh(byId("stream") && !document.querySelector(".plan:not([data-live])") ? "desk" : "progress"));
  on("document", (stamp) => stamp !== byId("desk").dataset.stamp && refresh("desk", ...(isBusy("desk") ? ["progress"] : [])));
  on("news", announce);
  on("gone", () => {
    gone = true;
    announce("You no longer have access to this document. Copy anything that you have typed.");
  });
  mine.onopen = () => {
    if (byId("news").textContent === CUT_OFF) byId("news").hidden = true;
    failures = 0;
  };
  // By itself, a browser gives up after one error page from a proxy.
  mine.onerror = () => {
    mine.close();
    if (failures === 4 && !gone) announce(CUT_OFF);
    setTimeout(() => mine === source && listen(), Math.min(200 * 2 ** failures++, 15_000));
  };
}

document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (isBusy(detail.target.id)) {
    detail.shouldSwap = false;
    stale.add(detail.target.id);
  }
});
document.addEventListener("htmx:responseError", ({ detail }) => {
  if (detail.xhr.status >= 500) setTimeout(refresh, 3000, detail.target.id);
});
document.addEventListener("pointerdown", () => (pressing = true));
for (const name of ["pointerup", "pointercancel"]) {
  document.addEventListener(name, () => {
    pressing = false;
    setTimeout(refresh);
  });
}
document.addEventListener("selectionchange", () => setTimeout(refresh));
document.addEventListener("close", () => refresh(), true);
document.addEventListener("visibilitychange", listen);
listen();
for (const name of ["input", "change"]) {
  document.addEventListener(name, ({ target }) => target.closest(".asking form")?.setAttribute("data-touched", ""));
}
