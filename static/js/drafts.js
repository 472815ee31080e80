// Keeps a hand edit in this browser until the server has it, through a reload or a lapsed sign-in.
const prefix = `draft:${document.getElementById("desk").dataset.drafts}:`;
const notice = document.getElementById("unsaved");
const form = document.getElementById("editing");
const key = form && prefix + form.elements.parent.value;

localStorage.removeItem(`draft:${notice.dataset.saved}`);

// What was typed as the first version is now an edit of someone else's.
if (form && key !== prefix && localStorage.getItem(prefix) && !localStorage.getItem(key)) {
  localStorage.setItem(key, localStorage.getItem(prefix));
  localStorage.removeItem(prefix);
}

const other = Object.keys(localStorage).find((name) => name.startsWith(prefix) && name !== key);
if (other) {
  notice.hidden = false;
  notice.querySelector("a").search = `?v=${other.slice(prefix.length)}&view=edit`;
}

if (form) {
  const { text, last_seen } = form.elements;
  const restored = document.getElementById("restored");
  const fresh = { text: text.value, last_seen: last_seen.value };
  const kept = JSON.parse(localStorage.getItem(key));
  if (kept && kept.text !== text.value) {
    [text.value, last_seen.value] = [kept.text, kept.last_seen];
    restored.hidden = false;
  }
  form.addEventListener("input", () => {
    try {
      if (text.value === fresh.text) localStorage.removeItem(key);
      else localStorage.setItem(key, JSON.stringify({ text: text.value, last_seen: last_seen.value }));
    } catch {
      form.dataset.unsaved = ""; // The browser has no room, so leaving the page asks first.
    }
  });
  restored.querySelector("[data-discard]").addEventListener("click", () => {
    localStorage.removeItem(key);
    [text.value, last_seen.value] = [fresh.text, fresh.last_seen];
    restored.hidden = true;
    text.focus();
  });
}
