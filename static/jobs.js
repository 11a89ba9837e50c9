// Keeps a job's progress bar up to date, and moves on when the job ends.

const pause = (milliseconds) => new Promise((resume) => setTimeout(resume, milliseconds));

customElements.define("job-progress", class extends HTMLElement {
  connectedCallback() {
    this.next = new URL(this.dataset.next, location.href);
    this.staying = this.next.pathname === location.pathname && this.next.search === location.search;
    if (this.dataset.state !== "done") this.follow();
    else if (!this.staying) location.replace(this.next);
  }

  async follow() {
    const button = this.querySelector("button");
    button.addEventListener("click", () => this.ask("/cancel", "POST"));
    const started = performance.now();
    while (this.isConnected) {
      const job = await this.ask("", "GET");
      if (job === undefined) this.say("The server is not answering. Trying again…");
      else if (job?.state === "done" && !this.staying) return location.replace(this.next);
      else if (!["queued", "running"].includes(job?.state)) return location.reload();
      else {
        this.say(job.message || "Waiting to start");
        if (job.share) this.querySelector("progress").value = job.share;
        button.disabled = button.hidden = !job.cancellable;
      }
      // A quick job is noticed at once, and a long one is not asked about too often.
      await pause(Math.min(1000, 50 + (performance.now() - started) / 20));
    }
  }

  // The job; null if the server refuses, as after signing out; undefined if it is away.
  async ask(path, method) {
    try {
      const response = await fetch(this.dataset.job + path, { method, cache: "no-store" });
      if (response.ok) return await response.json();
      return response.status < 500 ? null : undefined;
    } catch {
      return undefined;
    }
  }

  say(text) {
    // Screen readers repeat a status whenever it is set.
    const status = this.querySelector("[role=status]");
    if (status.textContent !== text) status.textContent = text;
  }
});
