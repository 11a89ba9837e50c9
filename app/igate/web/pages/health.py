"""The health check that containers and load balancers call."""

from fastapi import APIRouter
from fastapi.responses import JSONResponse
from sqlalchemy.exc import SQLAlchemyError

from igate.store.jobs import Job
from igate.web.dependencies import Anyone, Db

router = APIRouter()


@router.api_route("/healthz", methods=["GET", "HEAD"])
def health(_visitor: Anyone, db: Db) -> JSONResponse:
    try:
        db.get(Job, 0)
    except SQLAlchemyError:
        db.rollback()
        return JSONResponse({"status": "The database is not answering."}, 503)
    return JSONResponse({"status": "ok"})
