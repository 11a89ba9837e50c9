"""Adding process readings to lab samples, by a key, by time, or by both."""

from igate.tables.joining.join import Joined, join
from igate.tables.joining.matching import Matching
from igate.tables.joining.options import STATISTICS, JoinOptions

__all__ = ["STATISTICS", "JoinOptions", "Joined", "Matching", "join"]
