"""Talking to an OpenID Connect provider: the authorisation code flow, with state, nonce and PKCE."""

import logging
import secrets
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

import httpx2
from authlib.common.errors import AuthlibBaseError
from authlib.integrations.base_client import BaseApp, FrameworkIntegration, OAuth2Mixin, OpenIDMixin
from authlib.integrations.httpx_client import OAuth2Client

from igate.errors import InputError
from igate.settings import Settings

_log = logging.getLogger(__name__)


class _Provider(OAuth2Mixin, OpenIDMixin, BaseApp):
    """Authlib's client, put together as its framework integrations do. Those need a signed session cookie."""

    client_cls = OAuth2Client


def begin(settings: Settings, callback: str) -> tuple[str, dict[str, str]]:
    """Where to send the browser, and the secrets that it must bring back for `finish`."""
    with _reporting_failure():
        flow = _provider(settings).create_authorization_url(callback)
    return flow.pop("url"), flow


def finish(
    settings: Settings, callback: str, flow: Mapping[str, str], answer: Mapping[str, str]
) -> dict[str, Any]:
    """The provider's checked claims about the person. `answer` is the query of the callback."""
    complete = all(flow.get(name) for name in ("state", "nonce", "code_verifier"))
    if not complete or not secrets.compare_digest(flow["state"].encode(), answer.get("state", "").encode()):
        raise InputError("That sign-in took too long, or was begun in another browser. Try again.")
    if "code" not in answer:
        raise InputError("The sign-in was cancelled, or your company's sign-in service refused it.")
    provider = _provider(settings)
    with _reporting_failure():
        token = provider.fetch_access_token(
            callback, code=answer["code"], code_verifier=flow["code_verifier"]
        )
        claims = token["userinfo"] = provider.parse_id_token(token, flow["nonce"])
        if claims is None:
            raise ValueError("the provider sent no ID token")
        # A provider may keep the address out of the ID token.
        if "email_verified" not in claims and "userinfo_endpoint" in provider.server_metadata:
            return _completed(claims, provider.userinfo(token=token))
        return dict(claims)


def _completed(claims: Mapping[str, Any], userinfo: Mapping[str, Any]) -> dict[str, Any]:
    """An address and the word that it is verified count only if they come from the same source."""
    if "email" in claims and "email_verified" not in userinfo:
        return dict(claims)
    about = {name: userinfo.get(name) for name in ("email", "email_verified", "name")}
    return {"iss": claims["iss"], "sub": claims["sub"], **about}


@lru_cache(maxsize=1)
def _provider(settings: Settings) -> _Provider:
    """Kept, because it holds the provider's endpoints and keys once it has fetched them."""
    assert settings.oidc_issuer and settings.oidc_client_secret
    return _Provider(
        FrameworkIntegration("oidc"),
        client_id=settings.oidc_client_id,
        client_secret=settings.oidc_client_secret.get_secret_value(),
        server_metadata_url=f"{settings.oidc_issuer.rstrip('/')}/.well-known/openid-configuration",
        client_kwargs={"scope": "openid email profile", "code_challenge_method": "S256", "timeout": 10},
    )


@contextmanager
def _reporting_failure() -> Iterator[None]:
    try:
        yield
    except (AuthlibBaseError, httpx2.HTTPError, ValueError) as error:
        _log.warning("Single sign-on failed: %r", error)
        raise InputError(
            "Single sign-on failed. Try again; the server's log tells your administrator why."
        ) from None
