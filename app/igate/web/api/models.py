"""What the bodies of the API's requests and answers are built on."""

from pydantic import BaseModel, ConfigDict


class Body(BaseModel):
    """A request's body. A misspelt key is refused, since ignoring it would silently give another result."""

    model_config = ConfigDict(extra="forbid")


class Stored(BaseModel):
    """An answer that `model_validate` reads from a stored row."""

    model_config = ConfigDict(from_attributes=True)


class ErrorOut(BaseModel):
    detail: str


class PersonOut(Stored):
    id: int
    name: str
    email: str
