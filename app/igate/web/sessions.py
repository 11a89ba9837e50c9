"""Who sent a request: the holder of its personal token, or of its session cookie."""

from fastapi import Request, Response
from sqlalchemy.orm import Session

from igate.store.people import User
from igate.web.addresses import is_api, is_secure
from igate.workflow import credentials


class NotSignedIn(Exception):
    def __init__(self) -> None:
        super().__init__("Sign in first. Scripts send a personal token as “Authorization: Bearer TOKEN”.")


def identify(request: Request, db: Session) -> User | None:
    # Tokens open the API alone, so a leaked one can't make more tokens or invite people.
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    if is_api(request) and scheme.lower() == "bearer":
        return credentials.holder(db, "token", token.strip())
    secret = read_cookie(request, "session")
    return credentials.holder(db, "session", secret) if secret else None


def sign_in(request: Request, response: Response, db: Session, user: User) -> Response:
    credentials.revoke(db, read_cookie(request, "session"))
    seconds = int(credentials.SESSION_LIFE.total_seconds())
    set_cookie(request, response, "session", credentials.start_session(db, user), seconds)
    return response


def sign_out(request: Request, response: Response, db: Session) -> Response:
    credentials.revoke(db, read_cookie(request, "session"))
    set_cookie(request, response, "session", "", 0)
    return response


def read_cookie(request: Request, name: str) -> str:
    return request.cookies.get(_full_name(request, name), "")


def set_cookie(request: Request, response: Response, name: str, value: str, seconds: int) -> None:
    full_name = _full_name(request, name)
    response.set_cookie(full_name, value, seconds, secure=is_secure(request), httponly=True, samesite="lax")


def client_address(request: Request) -> str:
    return request.client.host if request.client else ""


def _full_name(request: Request, name: str) -> str:
    # Browsers let no other host of the company's domain set a cookie with this prefix.
    return f"__Host-igate_{name}" if is_secure(request) else f"igate_{name}"
