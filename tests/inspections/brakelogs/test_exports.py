"""One stream, written as different plants would export it, gives the same readings."""

import datetime
from typing import NamedTuple
from zoneinfo import ZoneInfo

import numpy as np
import pytest

from tests.inspections.brakelogs.reading import read

ZONE = "Europe/Berlin"
SIZE = 120
SPRING, AUTUMN = "2025-03-30T00:00", "2025-10-25T23:30"  # in UTC, shortly before the clocks change
STARTS = ["2025-03-14T10:00", "2025-06-30T21:00", SPRING, AUTUMN]
# Each channel's names, its units with their sizes, and how often it changes.
CHANNELS = {
    "clearance_1": (["Hoist1.Shoe1.Gap.PV", "1号闸瓦间隙", "clearance 1"], {"mm": 1, "μm": 1e-3}, 0.5),
    "clearance_2": (["Hoist1.Shoe2.Gap.PV", "2#闸瓦间隙", "gap_2"], {"mm": 1, "um": 1e-3}, 0.05),
    "brake_pressure": (["闸控油压", "Brake pressure"], {"MPa": 1, "bar": 0.1, "kPa": 1e-3}, 0.3),
    "speed": (["罐笼速度", "Hoist1.Speed"], {"m/s": 1}, 1),
}
QUALITIES = [("Good", "Bad"), ("192", "24"), ("好", "坏")]


def serial(moment):
    return f"{(moment.replace(tzinfo=None) - datetime.datetime(1899, 12, 30)) / datetime.timedelta(days=1):.8f}"


SPELLINGS = {
    "iso": (["time"], lambda t: [f"{t:%Y-%m-%d %H:%M:%S}"]),
    "offset": (["Timestamp"], lambda t: [t.isoformat()]),
    "twelve hours": (["DateTime"], lambda t: [f"{t:%d-%b-%Y %I:%M:%S %p}"]),
    "chinese": (["采集时间"], lambda t: [f"{t.year}年{t.month}月{t.day}日 {t.hour}时{t.minute}分{t.second}秒"]),
    "milliseconds": (["时间"], lambda t: [f"{t:%Y/%m/%d %H:%M:%S}:000"]),
    "digits": (["time"], lambda t: [f"{t:%Y%m%d%H%M%S}"]),
    "two columns": (["Date", "Time"], lambda t: [f"{t:%d.%m.%Y}", f"{t:%H:%M:%S}"]),
    "two of digits": (["日期", "时间"], lambda t: [f"{t:%Y%m%d}", f"{t:%H%M%S}"]),
    "epoch": (["ts"], lambda t: [f"{t.timestamp() * 1000:.0f}"]),
    "serial": (["time"], lambda t: [serial(t)]),
}


class Stream(NamedTuple):
    times: np.ndarray
    channels: dict[str, np.ndarray]


def stream(random, start):
    channels = {}
    for key, (_, _, rate) in CHANNELS.items():
        fresh = random.integers(100, 200, SIZE) / 100
        fresh[1:][random.random(SIZE - 1) < 0.05] = np.nan
        channels[key] = fresh[np.maximum.accumulate(np.arange(SIZE) * (random.random(SIZE) < rate))]
    return Stream(np.datetime64(start, "ms") + random.integers(60, 150, SIZE).cumsum() * 1000, channels)


class Export:
    def __init__(self, random, stream, spelling):
        self.random, self.stream = random, stream
        self.time_headings, spell = SPELLINGS[spelling]
        moments = [time.item().replace(tzinfo=datetime.UTC).astimezone(ZoneInfo(ZONE)) for time in stream.times]
        self.stamps = list(map(spell, moments))
        self.names = {key: self.pick(names) for key, (names, _, _) in CHANNELS.items()}
        self.units = {key: self.pick(list(units)) for key, (_, units, _) in CHANNELS.items()}
        self.separator, self.decimal = self.pick([(",", "."), ("\t", "."), (";", ",")])

    def pick(self, choices):
        return choices[self.random.integers(len(choices))]

    def value(self, key, row):
        value = self.stream.channels[key][row] / CHANNELS[key][1][self.units[key]]
        return "" if np.isnan(value) else f"{value:.2f}".replace(".", self.decimal)

    def file(self, head, body):
        lines = [*head, *body[:: self.pick([1, -1])]]
        return "\r\n".join(map(self.separator.join, lines)).encode(self.pick(["utf-8", "utf-8-sig", "utf-16"]))

    def wide(self):
        names, units = [*self.time_headings, *self.names.values()], [""] * len(self.time_headings)
        units += self.units.values()
        joined = [f"{name} ({unit})" if unit else name for name, unit in zip(names, units, strict=True)]
        body = [[*stamp, *(self.value(key, row) for key in CHANNELS)] for row, stamp in enumerate(self.stamps)]
        return self.file(self.pick([[joined], [names, units], [units, names]]), body)

    def tall(self, by_tag):
        """Speed is logged at every time, and the others on change."""
        good, bad = self.pick(QUALITIES)
        reports = [
            (row, key)
            for row in range(SIZE)
            for key in CHANNELS
            if key == "speed" or not row or self.value(key, row) != self.value(key, row - 1)
        ]
        body = [
            [self.names[key], *self.stamps[row], value or "0", self.units[key], good if value else bad]
            for row, key in (sorted(reports, key=lambda report: report[1]) if by_tag else reports)
            for value in [self.value(key, row)]
        ]
        tag, *rest = self.pick([["TagName", "Value", "Unit", "Quality"], ["测点", "数值", "单位", "质量"]])
        return self.file([[tag, *self.time_headings, *rest]], body)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(len(STARTS)))
@pytest.mark.parametrize("spelling", SPELLINGS)
def test_every_export_of_a_stream_gives_its_readings(spelling, seed):
    random = np.random.default_rng([seed, list(SPELLINGS).index(spelling)])
    start = STARTS[seed % len(STARTS)]
    truth = stream(random, start)
    export = Export(random, truth, spelling)
    by_tag = read(export.tall(by_tag=True), zone=ZONE).settled()
    exact = [read(content, zone=ZONE).settled() for content in (export.wide(), export.tall(by_tag=False))]
    # Listed alone, a tag that seldom changes cannot show which of the two repeated hours it means.
    for readings in exact if start == AUTUMN else [*exact, by_tag]:
        np.testing.assert_array_equal(readings.times, truth.times)
        np.testing.assert_equal(readings.channels, truth.channels)
    for key, stated in exact[1].reported.items():
        np.testing.assert_array_equal(by_tag.channels[key][by_tag.reported[key]], truth.channels[key][stated])
