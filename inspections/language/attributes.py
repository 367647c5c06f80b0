"""The ten attributes of a crane inspection, and the states that each can be in."""

from enum import StrEnum

from qizhongjixie.messages import Message

ATTRIBUTE_NAMES = {
    "documents": Message("Technical documents"),
    "environment": Message("Environment and appearance"),
    "cab": Message("Cab"),
    "structure": Message("Metal structure"),
    "track": Message("Track"),
    "components": Message("Main components"),
    "electrical": Message("Electrical and control system"),
    "hydraulic": Message("Hydraulic system"),
    "safety_devices": Message("Safety devices"),
    "operation_test": Message("Operation test"),
}
ATTRIBUTES = tuple(ATTRIBUTE_NAMES)
# For blank sheets and the names of items, which are made without Django's translations.
ATTRIBUTES_IN_CHINESE = (
    "技术文件", "作业环境和外观", "司机室", "金属结构", "轨道",
    "主要零部件", "电气与控制系统", "液压系统", "安全保护装置", "性能试验",
)  # fmt: skip

VERDICT_NAMES = {
    "pass": Message("Pass"),
    "P1": Message("Rectify by a deadline"),
    "P2": Message("Rectify, then re-inspect"),
    "fail": Message("Fail"),
}


class State(StrEnum):
    """One letter each, so that an inspection's ten states are one short string."""

    PASS = "P"
    FAIL = "F"
    NOT_APPLICABLE = "N"
    NOT_TESTED = "T"
