"""An analysis and a fit taken through every step, with markup and a formula in all that a user can name."""

import itertools

import numpy as np
import pandas as pd

from tests.fixtures.analysis import small_plant

MARKUP = """<a href="/injected">{{7*7}}</a>'</script>"""


def marked(word):
    return f"={word}{MARKUP}"


def _file(frame, word):
    return marked(word).replace("/", "") + ".csv", frame.to_csv(index=False).encode()


def _plant(seed):
    frame = small_plant(seed=seed)[["Day", "Heat", "Machine", "Yield", "Result"]]
    cells = {name: frame[name].map(marked) for name in ("Machine", "Result")}
    return frame.assign(**cells).rename(columns=marked)


class Finished:
    """Made through the API, as "owner", and shared with "editor", "reviewer" and "viewer"."""

    def __init__(self, site):
        self.site, self.api = site, site.api()
        site.client().post("/account/name", data={"name": marked("Owner")}).raise_for_status()

    def do(self, path, method="POST", **request):
        answer = self.api.request(method, path, **request)
        assert answer.is_success, answer.text
        self.site.run_jobs()
        return answer.json()

    def analysis(self, documents=("report", "operator sheet", "workbook"), **question):
        made = self.do(
            "/analyses", files={"file": _file(_plant(1), "Plant")}, data={"title": marked("Title")}
        )
        path, heat = f"/analyses/{made['id']}", marked("Heat")
        question = question or {"target": marked("Yield"), "good": "high", "outcomes": [marked("Result")]}
        self.do(f"{path}/screening", json={"question": question})
        self.do(
            f"{path}/verdicts",
            json={"names": [heat, marked("Machine")], "decision": "keep", "note": marked("Note")},
        )
        self.do(f"{path}/window")
        self.do(f"{path}/window/worth", "PUT", json={"per_unit": 2, "currency": "=1<i>"})
        second = self.do(f"{path}/validation-files", files={"file": _file(_plant(2), "Second")})
        self.do(f"{path}/looks", json={"dataset_id": second["id"]})
        self.do(f"{path}/follow-up-files", files={"file": _file(_plant(3), "Later")})
        self.do(f"{path}/lab", files={"file": _file(_plant(4), "Lab")})
        self._discuss(made["id"], heat)
        for kind in documents:
            self.do(f"{path}/reports", json={"kind": kind})
        return made["id"]

    def fit(self, report=True):
        rng = np.random.default_rng(1)
        ids = [marked(number) for number in range(30)]
        pairs = [
            pair for pair in itertools.combinations(ids, 2) if rng.random() < (0.9 if ids[0] in pair else 0.1)
        ]
        nodes = pd.DataFrame({"id": ids, marked("Office"): [marked("North"), marked("South")] * 15})
        files = {
            "edges": _file(pd.DataFrame(pairs, columns=["from", "to"]), "Edges"),
            "nodes": _file(nodes, "Nodes"),
        }
        item_id = self.do("/networks", files=files, data={"title": marked("Network")})["item"]["id"]
        path = f"/networks/{item_id}/fits"
        self.do(path, json={"same": [marked("Office")]})
        self._discuss(item_id, "")
        if report:
            self.do(f"{path}/{self.api.get(path).json()['items'][0]['id']}/report")
        return item_id

    def _discuss(self, item_id, subject):
        self.site.share(item_id)
        self.do(f"/items/{item_id}/comments", json={"subject": subject, "text": marked("Comment")})
        self.do(
            f"/items/{item_id}/review-requests",
            json={"email": "reviewer@example.com", "message": marked("Brief")},
        )
