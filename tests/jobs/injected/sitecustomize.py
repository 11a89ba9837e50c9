"""Python imports this at start when its folder is on PYTHONPATH. It gives real workers the tests' tasks."""

import sys

if "igate.workflow.jobs.worker" in sys.orig_argv:
    import tests.jobs.tasks  # noqa: F401
