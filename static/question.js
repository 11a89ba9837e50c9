// The Question page: periods are dragged on the time plot, and rules are added and removed in place.
const question = document.getElementById("question");
const changed = () => question.dispatchEvent(new Event("change", { bubbles: true }));

function addPeriod(start = "", end = "") {
  const row = document.getElementById("new-period").content.firstElementChild.cloneNode(true);
  row.querySelector("[name=period_start]").value = start;
  row.querySelector("[name=period_end]").value = end;
  document.getElementById("periods").append(row);
  row.querySelector(start ? "[name=period_reason]" : "input").focus({ preventScroll: true });
}

// As coarse as the drag was: whole days for a long period, and whole rows.
function ends([low, high]) {
  if (typeof low === "number") return [low, high].map((end) => high - low > 5 ? Math.round(end) : end);
  const days = (new Date(high.slice(0, 10)) - new Date(low.slice(0, 10))) / 86_400_000;
  return [low, high].map((end) => end.slice(0, days > 7 ? 10 : 19));
}

question.addEventListener("click", (event) => {
  if (event.target.id === "add-period") addPeriod();
  if (event.target.matches("[data-remove]")) {
    event.target.closest(".rule").remove();
    changed();
  }
});

question.addEventListener("chart:drawn", ({ target }) => {
  if (target.id !== "course" || !document.getElementById("add-period")) return;
  onRangeDragged(target, (range) => {
    addPeriod(...ends(range));
    changed();
  });
});

question.addEventListener("htmx:after:request", () => { question.elements.add_filter.value = ""; });
question.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && event.target.matches("#find-column, .rule input")) event.preventDefault();
});
