// The window's dials: each handle and its field follow one another, and the effect is fetched as they move.
(() => {
  const form = document.getElementById("limits");
  if (!form) return;
  const part = (dial, type, end) => dial.querySelector(`.${type} [data-end="${end}"]`);
  const openEnd = (handle) => Number(handle.dataset.end === "low" ? handle.min : handle.max);

  function show(dial) {
    for (const end of ["low", "high"]) {
      const handle = part(dial, "scale", end);
      const text = part(dial, "typed-ends", end).value.trim();
      const typed = Number(text.replace("−", "-"));
      handle.value = text && Number.isFinite(typed) ? typed : openEnd(handle);
      handle.setAttribute("aria-valuetext", text || "no limit");
      const share = (handle.value - handle.min) / (handle.max - handle.min);
      handle.parentElement.style.setProperty(`--${end}`, `${100 * share}%`);
      // Where the handles meet, the one that has room to move lies on top.
      if (end === "low") handle.style.zIndex = share > 0.5 ? 3 : 2;
    }
  }

  function follow(dial, handle) {
    const { end } = handle.dataset;
    const other = part(dial, "scale", end === "low" ? "high" : "low").valueAsNumber;
    const value = (end === "low" ? Math.min : Math.max)(handle.valueAsNumber, other);
    part(dial, "typed-ends", end).value = value === openEnd(handle) ? "" : value;
  }

  // One request at a time, and then one more for whatever moved meanwhile: a drag never queues up work.
  let fetching = false;
  let moved = false;
  async function preview() {
    moved = true;
    if (fetching) return;
    fetching = true;
    while (moved) {
      moved = false;
      const request = { method: "POST", body: new URLSearchParams(new FormData(form)), redirect: "error" };
      const answer = await fetch(form.dataset.preview, request).catch(() => null);
      document.getElementById("offline").hidden = Boolean(answer?.ok);
      if (answer?.ok) document.getElementById("effect").innerHTML = await answer.text();
    }
    fetching = false;
  }

  form.addEventListener("input", ({ target }) => {
    const dial = target.closest(".dial");
    if (target.type === "range") follow(dial, target);
    if (target.dataset.end) show(dial);
    preview();
  });
  for (const dial of form.querySelectorAll(".dial:has(.scale)")) show(dial);
  if ("unsaved" in form.dataset) preview();
})();
