// Behaviour that any page can ask for with a data attribute.

// data-key="k": that key clicks a link or button, or moves to a field.
document.addEventListener("keydown", (event) => {
  const typing = event.target.closest("textarea, select, input:not([type=checkbox], [type=radio])");
  if (typing && event.key === "Escape") return typing.blur();
  if (typing && event.key === "Enter" && (event.ctrlKey || event.metaKey)) return typing.form?.requestSubmit();
  if (typing || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  const target = document.querySelector(`[data-key~="${CSS.escape(event.key)}"]`);
  if (!target) return;
  event.preventDefault();
  target.matches("textarea, select, input") ? target.focus() : target.click();
});

// A menu closes on Escape, and on a click elsewhere.
for (const type of ["keydown", "click"]) {
  document.addEventListener(type, (event) => {
    const menu = document.querySelector("details.menu[open]");
    if (menu && (type === "click" ? !menu.contains(event.target) : event.key === "Escape")) menu.open = false;
  });
}

// data-confirm="…" on a form or its button asks first.
document.addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm ?? event.target.dataset.confirm;
  if (question && !confirm(question)) {
    event.preventDefault();
    event.stopPropagation();
  }
}, true);

// data-copy="#field" copies that field's value.
document.addEventListener("click", async (event) => {
  const button = event.target.closest("[data-copy]");
  if (!button) return;
  const field = document.querySelector(button.dataset.copy);
  field.select();
  // The clipboard exists only on HTTPS and loopback; elsewhere the text is left selected.
  await navigator.clipboard?.writeText(field.value);
  button.textContent = navigator.clipboard ? "Copied" : "Now press Ctrl+C";
});

// data-check-all="selector" on a checkbox ticks the visible boxes that match.
document.addEventListener("change", (event) => {
  if (!event.target.dataset.checkAll) return;
  for (const box of document.querySelectorAll(event.target.dataset.checkAll)) {
    if (box.offsetParent) box.checked = event.target.checked;
  }
});

// data-filter="selector" on a search field hides the matches that lack its text.
document.addEventListener("input", (event) => {
  if (!event.target.dataset.filter) return;
  const wanted = event.target.value.trim().toLowerCase();
  for (const row of document.querySelectorAll(event.target.dataset.filter)) {
    row.hidden = !row.textContent.toLowerCase().includes(wanted);
  }
});

// An unsent comment waits in this tab, through a reload or a visit to another page.
const draftKey = () => `comment ${location.pathname}${location.search}`;
document.addEventListener("input", ({ target }) => {
  if (target.id === "comment") sessionStorage.setItem(draftKey(), target.value);
});
document.addEventListener("submit", ({ target }) => {
  if (target.querySelector("#comment")) sessionStorage.removeItem(draftKey());
}, true);
function restoreDraft() {
  const field = document.getElementById("comment");
  if (field) field.value ||= sessionStorage.getItem(draftKey()) ?? "";
}

const localTime = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short" });
function showLocalTimes() {
  for (const time of document.querySelectorAll("time[datetime]")) {
    time.textContent = localTime.format(new Date(time.dateTime));
  }
}
for (const prepare of [showLocalTimes, restoreDraft]) {
  prepare();
  document.addEventListener("htmx:after:settle", prepare);
}

document.addEventListener("htmx:error", (event) => {
  if (event.detail.error?.name !== "AbortError") document.getElementById("offline").hidden = false;
});
document.addEventListener("htmx:after:request", () => { document.getElementById("offline").hidden = true; });
