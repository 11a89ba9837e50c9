"""A small OpenID Connect provider for tests. It signs in whoever `claims` describes, without asking."""

import base64
import hashlib
import time
from urllib.parse import urlencode

from fastapi import FastAPI, Request
from fastapi.responses import JSONResponse, RedirectResponse
from joserfc import jwt
from joserfc.jwk import ECKey

CLIENT_ID, CLIENT_SECRET = "igate", "secret-of-this-test"


class Provider:
    def __init__(self):
        self.issuer, self.claims, self.userinfo, self._asked = None, {}, {}, None
        self.signing_key = self._key = new_key()
        self.app = FastAPI()
        self.app.get("/.well-known/openid-configuration")(self._describe)
        self.app.get("/keys")(lambda: {"keys": [self._key.as_dict(private=False)]})
        self.app.get("/authorize")(self._authorize)
        self.app.post("/token")(self._token)
        self.app.get("/userinfo")(lambda: {"sub": self.claims["sub"]} | self.userinfo)

    def _describe(self):
        return {
            "issuer": self.issuer,
            "authorization_endpoint": f"{self.issuer}/authorize",
            "token_endpoint": f"{self.issuer}/token",
            "userinfo_endpoint": f"{self.issuer}/userinfo",
            "jwks_uri": f"{self.issuer}/keys",
            "id_token_signing_alg_values_supported": ["ES256"],
        }

    def _authorize(self, request: Request):
        self._asked = asked = request.query_params
        return RedirectResponse(
            f"{asked['redirect_uri']}?{urlencode({'code': 'code', 'state': asked['state']})}"
        )

    async def _token(self, request: Request):
        form, asked, self._asked = await request.form(), self._asked, None
        proof = base64.urlsafe_b64encode(hashlib.sha256(form["code_verifier"].encode()).digest()).rstrip(b"=")
        client = base64.b64decode(request.headers["authorization"].split()[1]).decode()
        if not asked or proof.decode() != asked["code_challenge"] or client != f"{CLIENT_ID}:{CLIENT_SECRET}":
            return JSONResponse({"error": "invalid_grant"}, 400)
        at = int(time.time())
        claims = {"iss": self.issuer, "aud": CLIENT_ID, "iat": at, "exp": at + 60, "nonce": asked["nonce"]}
        id_token = jwt.encode({"alg": "ES256", "kid": "1"}, claims | self.claims, self.signing_key)
        return {"access_token": "access", "token_type": "Bearer", "id_token": id_token}


def new_key():
    return ECKey.generate_key("P-256", {"kid": "1"})
