"""The server's settings. Each is an environment variable: `data_dir` is IGATE_DATA_DIR."""

from pathlib import Path
from typing import Annotated, Any, Self
from urllib.parse import quote, urlsplit

from platformdirs import user_data_path
from pydantic import Field, FilePath, SecretStr, ValidationError, field_validator, model_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from igate.errors import InputError

PREFIX = "IGATE_"


class Settings(BaseSettings):
    # Compose files pass a variable that is not set as an empty one.
    model_config = SettingsConfigDict(env_prefix=PREFIX, env_ignore_empty=True, frozen=True)

    data_dir: Path = Field(default_factory=lambda: user_data_path("igate", appauthor=False))
    database_url: str | None = Field(default=None, repr=False)

    public_url: str | None = None
    trusted_proxies: str = "127.0.0.1,::1"
    max_upload_mb: int = Field(default=2048, ge=1)

    workers: int = Field(default=4, ge=1, le=256)
    job_memory_mb: int | None = Field(default=None, ge=512)
    scheduler: str | None = None
    tls_ca_file: FilePath | None = None
    tls_cert_file: FilePath | None = None
    tls_key_file: FilePath | None = None

    oidc_name: str = "single sign-on"
    oidc_issuer: str | None = None
    oidc_client_id: str | None = None
    oidc_client_secret: SecretStr | None = None
    oidc_allowed_domains: Annotated[tuple[str, ...], NoDecode] = ()

    @field_validator("data_dir")
    @classmethod
    def _absolute(cls, folder: Path) -> Path:
        return folder.expanduser().absolute()

    @field_validator("public_url")
    @classmethod
    def _origin(cls, url: str | None) -> str | None:
        if url is None:
            return None
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.path.strip("/"):
            raise ValueError("give an address with no path, such as https://igate.example.com")
        return f"{parts.scheme}://{parts.netloc.lower()}"

    @field_validator("oidc_allowed_domains", mode="before")
    @classmethod
    def _domains(cls, domains: Any) -> list[str]:
        listed = domains.replace(",", " ").split() if isinstance(domains, str) else domains
        return [domain.lstrip("@").lower() for domain in listed]

    @model_validator(mode="after")
    def _complete(self) -> Self:
        for group in (
            ("tls_ca_file", "tls_cert_file", "tls_key_file"),
            ("oidc_issuer", "oidc_client_id", "oidc_client_secret"),
        ):
            missing = [variable(name) for name in group if getattr(self, name) is None]
            if 0 < len(missing) < len(group):
                given = next(variable(name) for name in group if getattr(self, name) is not None)
                raise ValueError(f"{given} is set, so {' and '.join(missing)} must be set too")
        return self

    @property
    def database(self) -> str:
        """The URL of the database in use."""
        return self.database_url or f"sqlite:///{quote(str(self.data_dir / 'igate.sqlite'))}"


def variable(name: str) -> str:
    return PREFIX + name.upper()


def load_settings() -> Settings:
    """Read the environment. A message names the variable, and never its value, which may be a secret."""
    try:
        return Settings()
    except ValidationError as error:
        first = error.errors()[0]
        where = f"{variable(str(first['loc'][0]))}: " if first["loc"] else ""
        raise InputError(f"{where}{first['msg'].removeprefix('Value error, ')}.") from None
