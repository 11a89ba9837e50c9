"""Putting the web application together."""

import pkgutil
from importlib import import_module
from types import ModuleType
from typing import Any

from fastapi import APIRouter, Depends, FastAPI
from fastapi.middleware.gzip import GZipMiddleware
from fastapi.security import HTTPBearer
from starlette.middleware.gzip import DEFAULT_EXCLUDED_CONTENT_TYPES
from starlette.types import ASGIApp

from igate import __version__
from igate.settings import Settings
from igate.store.database import Database
from igate.web import api, errors, pages
from igate.web.addresses import API
from igate.web.api.models import ErrorOut
from igate.web.assets import Assets
from igate.web.body_limits import BodyLimits
from igate.web.downloads import PACKED_TYPES
from igate.web.security import CrossSiteGuard, SecurityHeaders

# A question about a wide table has a field for each column.
_MOST_FIELDS = 50_000
# Only describes the token to OpenAPI. Each route's rule checks it.
_TOKEN = HTTPBearer(
    auto_error=False, scheme_name="token", description="A personal token, from your account page."
)
_REFUSALS: dict[int | str, dict[str, Any]] = {"4XX": {"model": ErrorOut, "description": "Refused"}}


class _Application(FastAPI):
    def build_middleware_stack(self) -> ASGIApp:
        # Outermost, so that the page for a server error has the headers too.
        return SecurityHeaders(super().build_middleware_stack())


def create_app(settings: Settings, database: Database) -> FastAPI:
    app = _Application(
        title="iGATE",
        version=__version__,
        openapi_url=None,
        form_limits={"max_fields": _MOST_FIELDS, "max_files": 10},
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    app.state.settings, app.state.database = settings, database
    app.add_middleware(BodyLimits)
    app.add_middleware(CrossSiteGuard)
    app.add_middleware(
        GZipMiddleware,
        compresslevel=3,
        exclude_content_types=(*DEFAULT_EXCLUDED_CONTENT_TYPES, *PACKED_TYPES),
    )
    errors.install(app)
    app.mount("/static", Assets())
    app.include_router(_routes_of(pages), include_in_schema=False)
    app.include_router(_routes_of(api), prefix=API, dependencies=[Depends(_TOKEN)], responses=_REFUSALS)
    return app


def _routes_of(package: ModuleType) -> APIRouter:
    modules = (
        import_module(f"{package.__name__}.{found.name}") for found in pkgutil.iter_modules(package.__path__)
    )
    routes = [route for module in modules if hasattr(module, "router") for route in module.router.routes]
    combined = APIRouter()
    # /analyses/new must be tried before /analyses/{item_id}, whichever modules they are in.
    combined.routes.extend(sorted(routes, key=lambda route: route.path.count("{")))
    return combined
