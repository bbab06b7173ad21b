"""Corpora of tone bursts in noise, at any rate and time scale."""

import itertools
import math
from dataclasses import dataclass, field

import numpy as np
import soundfile


@dataclass(frozen=True)
class Tones:
    """Each class has `voices` pitches within `band`. A clip has `slots`, and each holds an event with some chance."""

    rate: int = 16_000
    event: float = 0.3
    band: tuple[float, float] = (1000, 2000)
    classes: int = 2
    voices: int = 1
    slots: int = 4
    chance: float = 0.8
    clips: dict[str, int] = field(default_factory=lambda: {"train": 16, "validation": 8, "test": 8})
    is_timed: bool = True

    def write(self, root):
        pitches = next(n for n in itertools.count(1) if math.comb(n, self.voices) >= self.classes)
        chords = np.array(list(itertools.combinations(np.geomspace(*self.band, pitches), self.voices)))
        rng = np.random.default_rng(0)
        slot, rows = round(3 * self.event * self.rate), []
        for split, count in self.clips.items():
            (root / split).mkdir(parents=True)
            turn = 0
            for number in range(count):
                name, samples, events = f"{split}/{number}.wav", rng.normal(0, 0.01, slot * self.slots), []
                for place in np.flatnonzero(rng.random(self.slots) < self.chance):
                    length = round(self.event * self.rate * rng.uniform(0.8, 1.2))
                    start = place * slot + rng.integers(slot // 8, slot - length - slot // 8)
                    label, turn = turn % self.classes, turn + 1
                    phase = 2 * np.pi * chords[label, :, None] / self.rate * np.arange(length)
                    samples[start : start + length] += rng.uniform(0.1, 0.3) * np.sin(phase).mean(0)
                    events.append((start / self.rate, (start + length) / self.rate, f"c{label}"))
                soundfile.write(root / name, samples, self.rate)
                rows += [(name, *event) for event in events or [("", "", "")]]
        lines = [("filename", "onset", "offset", "event_label"), *rows]
        lines = lines if self.is_timed else dict.fromkeys((line[0], line[3]) for line in lines)
        (root / "labels.tsv").write_text("".join("\t".join(map(str, line)) + "\n" for line in lines))
        return root


# Each with its collar.
EXTREMES = {
    "clicks": (Tones(rate=250_000, event=0.002, band=(60_000, 90_000), slots=40, chance=0.3), 0.001),
    "moans": (Tones(rate=2000, event=30, band=(40, 90), slots=3), 2),
    "one class": (Tones(classes=1, band=(1000, 1000)), 0.2),
    "200 classes": (
        Tones(
            event=0.1,
            band=(300, 7000),
            classes=200,
            voices=2,
            slots=20,
            chance=1,
            clips={"train": 50, "validation": 10, "test": 10},
        ),
        0.2,
    ),
    "five events a class": (Tones(classes=3, slots=3, chance=1, clips={"train": 5, "validation": 2, "test": 2}), 0.2),
    "mostly empty": (Tones(chance=0.03, clips={"train": 200, "validation": 100, "test": 100}), 0.2),
}
