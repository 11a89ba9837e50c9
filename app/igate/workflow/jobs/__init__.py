"""Long work, run outside the web process.

A request adds a row to the job table (`queue`). The server's `dispatcher` hands waiting rows to an executor:
threads of its own, or a Dask cluster (`executors`). There a `supervisor` claims the row and watches a
`worker` process run the task (`tasks`). Every change of a row's state is in `states`.
"""

from igate.store.jobs import Job, latest, of_item
from igate.workflow.jobs.queue import cancel, enqueue
from igate.workflow.jobs.running import run_pending
from igate.workflow.jobs.tasks import Context, Save, task

__all__ = ["Context", "Job", "Save", "cancel", "enqueue", "latest", "of_item", "run_pending", "task"]
