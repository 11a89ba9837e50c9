"""The API's OpenAPI document, and a reference drawn from it that needs no script or network."""

import json
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.responses import JSONResponse

from igate.web.addresses import origin
from igate.web.dependencies import Anyone
from igate.web.rendering import page

router = APIRouter(include_in_schema=False)

Schema = dict[str, Any]


@dataclass(frozen=True)
class Kind:
    """A type in words, with the names of the models that it mentions."""

    text: str
    models: tuple[str, ...] = ()


@router.get("/openapi.json")
def openapi(request: Request, _: Anyone) -> Response:
    return JSONResponse(request.app.openapi())


@router.get("/docs")
def reference(request: Request, _: Anyone) -> Response:
    document = request.app.openapi()
    sections = defaultdict(list)
    for path, methods in document["paths"].items():
        for method, operation in methods.items():
            sections[operation.get("tags", ["Other"])[0]].append((method.upper(), path, operation))
    return page(
        request,
        "api/reference.html",
        sections=sections,
        models=document["components"]["schemas"],
        kind_of=kind_of,
        origin=origin(request),
    )


def kind_of(schema: Schema) -> Kind:
    if "$ref" in schema:
        name = schema["$ref"].rpartition("/")[2]
        return Kind("object", (name,))
    if "enum" in schema or "const" in schema:
        return Kind(" or ".join(map(json.dumps, schema.get("enum") or [schema["const"]])))
    if choices := schema.get("anyOf") or schema.get("oneOf"):
        return _joined("{}", " or ", choices)
    if "prefixItems" in schema:
        return _joined("[{}]", ", ", schema["prefixItems"])
    if schema.get("type") == "array":
        return _joined("list of {}", "", [schema.get("items", {})])
    if isinstance(schema.get("additionalProperties"), dict):
        return _joined("map to {}", "", [schema["additionalProperties"]])
    return Kind("file" if "contentMediaType" in schema else schema.get("format") or schema.get("type", "any"))


def _joined(pattern: str, between: str, schemas: list[Schema]) -> Kind:
    kinds = [kind_of(schema) for schema in schemas]
    texts = [kind.text for kind in kinds]
    return Kind(
        pattern.format(between.join(dict.fromkeys(texts) if between == " or " else texts)),
        sum((k.models for k in kinds), ()),
    )
