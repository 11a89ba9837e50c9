// Sends an upload form with a progress bar. A refusal is shown in the form, which keeps what was entered.

const megabytes = (bytes) => (bytes / 1e6).toLocaleString("en", { maximumFractionDigits: bytes < 1e7 ? 1 : 0 });

document.addEventListener("submit", (event) => {
  if (!event.target.matches("form.upload")) return;
  event.preventDefault();
  send(event.target);
});

function send(form) {
  const file = form.elements.file.files[0];
  if (file.size > Number(form.dataset.largest)) {
    return show(form, false, `The file has ${megabytes(file.size)} MB, more than the limit of ` +
      `${megabytes(form.dataset.largest)} MB. Export a shorter period or fewer columns.`);
  }
  const [bar, status, cancel] = ["progress", "[role=status]", "button"].map((part) => form.querySelector(`.sending ${part}`));
  const request = new XMLHttpRequest();
  request.upload.onprogress = ({ loaded, total }) => {
    bar.value = loaded / total;
    status.textContent = loaded < total ? `Uploading: ${megabytes(loaded)} of ${megabytes(total)} MB` : "Storing the file";
  };
  request.onload = () => {
    if (request.status < 400) return location.assign(request.responseURL);
    const message = request.response?.querySelector("main .error:not([hidden])") ?? request.response?.querySelector("main p");
    show(form, false, message?.textContent || `The server refused the file (status ${request.status}).`);
  };
  request.onerror = () => show(form, false, "The upload broke off. Check the connection and try again.");
  request.onabort = () => show(form, false);
  cancel.onclick = () => request.abort();
  request.open("POST", form.getAttribute("action"));
  request.responseType = "document";
  request.send(new FormData(form));
  bar.value = 0;
  status.textContent = "Uploading";
  show(form, true);
}

function show(form, sending, problem = "") {
  const alert = form.querySelector("[role=alert]");
  alert.textContent = problem;
  alert.hidden = !problem;
  form.querySelector(".sending").hidden = !sending;
  form.querySelector("[type=submit]").disabled = sending;
}

// The back button may bring the page back as it was left.
addEventListener("pageshow", () => document.querySelectorAll("form.upload").forEach((form) => show(form, false)));

for (const type of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(type, (event) => {
    const area = event.target.closest?.(".drop");
    if (!area) return;
    event.preventDefault();
    area.classList.toggle("over", type === "dragover");
    if (type === "drop" && event.dataTransfer.files.length) area.querySelector("input").files = event.dataTransfer.files;
  });
}
