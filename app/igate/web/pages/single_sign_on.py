"""Signing in through the company's OpenID Connect provider. Authlib is loaded only where one is set."""

from urllib.parse import parse_qsl, urlencode

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse

from igate.errors import InputError
from igate.settings import Settings
from igate.web import sessions
from igate.web.addresses import origin
from igate.web.dependencies import Anyone, Db
from igate.web.pages.sign_in import sign_in_page
from igate.web.rendering import redirect
from igate.workflow import admission
from igate.workflow.access import NotFound

router = APIRouter()

_CALLBACK = "/sign-in/oidc/callback"
_SECONDS_TO_SIGN_IN = 900


@router.get("/sign-in/oidc")
def begin(request: Request, db: Db, _: Anyone, next: str = "/") -> Response:
    settings = _settings(request)
    from igate.workflow import oidc

    try:
        url, flow = oidc.begin(settings, origin(request) + _CALLBACK)
    except InputError as error:
        return sign_in_page(request, db, next, problem=error)
    response = RedirectResponse(url, 303)
    sessions.set_cookie(request, response, "oidc", urlencode({**flow, "next": next}), _SECONDS_TO_SIGN_IN)
    return response


@router.get(_CALLBACK)
def finish(request: Request, db: Db, _: Anyone) -> Response:
    settings = _settings(request)
    from igate.workflow import oidc

    flow = dict(parse_qsl(sessions.read_cookie(request, "oidc")))
    next = flow.get("next", "/")
    try:
        claims = oidc.finish(settings, origin(request) + _CALLBACK, flow, request.query_params)
        user = admission.admit(db, claims, settings.oidc_allowed_domains)
    except InputError as error:
        return sign_in_page(request, db, next, problem=error)
    response = sessions.sign_in(request, redirect(next), db, user)
    sessions.set_cookie(request, response, "oidc", "", 0)
    return response


def _settings(request: Request) -> Settings:
    if not request.app.state.settings.oidc_issuer:
        raise NotFound("Single sign-on is not set up on this server.")
    return request.app.state.settings
