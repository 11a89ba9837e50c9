"""The application's routes, each with the rules that guard it."""

import re
from dataclasses import dataclass

from fastapi.routing import iter_route_contexts

from igate.web.dependencies import ItemRule, UserRule

NO_SUCH_ID = 999_999


@dataclass
class Route:
    method: str
    path: str
    rules: list

    def __str__(self):
        return f"{self.method} {self.path}"

    @property
    def rule(self):
        return self.rules[0]

    @property
    def kind(self):
        return "fit" if "/networks/" in self.path else "analysis"

    def call(self, client, item_id=NO_SUCH_ID):
        path = re.sub(r"{.*?}", str(NO_SUCH_ID), self.path.replace("{item_id}", str(item_id)))
        return client.request(self.method, f"http://testserver{path}", follow_redirects=False)


def rules_of(dependant):
    own = [dependant.call] if isinstance(dependant.call, UserRule | ItemRule) else []
    return own + [rule for inner in dependant.dependencies for rule in rules_of(inner)]


def routes_of(app):
    return [
        Route(method, route.path_format, rules_of(route.dependant) if hasattr(route, "dependant") else [])
        for route in iter_route_contexts(app.routes)
        if route.path != "/static"
        for method in sorted(route.methods or ["GET"])
    ]
