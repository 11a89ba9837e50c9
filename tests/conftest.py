import pkgutil
from pathlib import Path

from hypothesis import settings

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("quick")

_FIXTURES = Path(__file__).parent / "fixtures"
pytest_plugins = [f"tests.fixtures.{module.name}" for module in pkgutil.iter_modules([str(_FIXTURES)])]
