"""Letters as they were sent, replies as they came back, and defects that were closed together."""

from mining.letters.models.closings import ClosedDefect, Closing
from mining.letters.models.letters import Batch, Letter, Line
from mining.letters.models.replies import Answer, Reply, ReplyFile, ReplyRow

__all__ = ["Answer", "Batch", "ClosedDefect", "Closing", "Letter", "Line", "Reply", "ReplyFile", "ReplyRow"]
