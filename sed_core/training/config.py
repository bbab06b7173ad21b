"""Settings of a training. Parts that are None are off."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from sed_core.base.plugins import Plugin
from sed_core.base.settings import Settings, inline, require, setting
from sed_core.inference.config import InferenceConfig


@dataclass(frozen=True, kw_only=True)
class _Extensible(Settings):
    """A section to which a user adds parts of their own, each under a name and with its `kind`."""

    plugins: dict[str, Plugin] = inline()

    @classmethod
    def is_inline(cls, value: object, siblings: Mapping[str, Any]) -> bool:
        return isinstance(value, dict) and "kind" in value

    def check(self) -> None:
        for name in self.plugins:
            require(bool(re.fullmatch(r"\w+", name, re.ASCII)), f"the name {name!r} must be letters, digits or _")


@dataclass(frozen=True, kw_only=True)
class BatchConfig(Settings):
    """Clips of each kind in a step, in this order."""

    strong: int = setting(0, at_least=0, at_most=100_000)
    weak: int = setting(0, at_least=0, at_most=100_000)
    unlabelled: int = setting(0, at_least=0, at_most=100_000)
    # Strongly labelled clips join the weak ones with their tags alone. With null, the corpus decides.
    strong_as_weak: bool | None = None
    # Batch norm sees, and the consistency loss averages, one kind at a time.
    separate: bool = False
    # Where weak clips are scarce, their part of the batch and the weight of their losses shrink to their share.
    follow_corpus: bool = False
    # This share of the labelled windows is drawn by class: first a class, and then a window that holds it.
    by_class: float | None = setting(None, above=0, at_most=1)

    def check(self) -> None:
        require(self.strong + self.weak > 0, "strong or weak must be above 0")

    @property
    def sizes(self) -> dict[str, int]:
        """The kinds in use."""
        every = {"strong": self.strong, "weak": self.weak, "unlabelled": self.unlabelled}
        return {kind: size for kind, size in every.items() if size}

    @property
    def groups(self) -> tuple[int, ...]:
        return tuple(self.sizes.values()) if self.separate else (sum(self.sizes.values()),)

    def kinds_read(self, kind: str) -> tuple[str, ...]:
        """The kinds of clip that fill the batch's part for `kind`."""
        return ("weak", "strong") if kind == "weak" and self.strong_as_weak else (kind,)


@dataclass(frozen=True, kw_only=True)
class ShiftConfig(Settings):
    probability: float = setting(1.0, at_least=0, at_most=1)
    std_seconds: float = setting(1.44, above=0)


@dataclass(frozen=True, kw_only=True)
class NoiseConfig(Settings):
    probability: float = setting(0.5, at_least=0, at_most=1)
    std: float = setting(0.25, above=0)


@dataclass(frozen=True, kw_only=True)
class MixupConfig(Settings):
    probability: float = setting(1.0, at_least=0, at_most=1)
    alpha: float = setting(0.2, above=0)
    stage: Literal["magnitudes", "normalised"] = "magnitudes"
    unlabelled: bool = False
    # The clips sound together, as in a real mixture: powers mix, and each class keeps its whole label.
    union: bool = False

    def check(self) -> None:
        require(not self.union or self.stage == "magnitudes", "union needs the stage magnitudes")


@dataclass(frozen=True, kw_only=True)
class TimeMaskConfig(Settings):
    seconds: tuple[float, float] = setting((0.448, 1.92), at_least=0)

    def check(self) -> None:
        require(self.seconds[0] <= self.seconds[1], "seconds must be [shortest, longest]")


@dataclass(frozen=True, kw_only=True)
class FilterAugmentConfig(Settings):
    bands: tuple[int, int] = setting((2, 4), at_least=1)
    narrowest: int = setting(4, at_least=1)
    gain_db: tuple[float, float] = (-4.5, 6.0)

    def check(self) -> None:
        require(self.bands[0] <= self.bands[1], "bands must be [fewest, most]")
        require(self.gain_db[0] <= self.gain_db[1], "gain_db must be [lowest, highest]")


@dataclass(frozen=True, kw_only=True)
class AugmentConfig(_Extensible):
    shift: ShiftConfig | None = None
    noise: NoiseConfig | None = None
    mixup: MixupConfig | None = None
    time_mask: TimeMaskConfig | None = None
    filter: FilterAugmentConfig | None = None
    # Each clip moves up or down by at most this share of the mel bands.
    pitch: float | None = setting(None, above=0, at_most=0.5)
    # Each strongly labelled clip plays faster or slower by up to this factor, at the same pitch.
    stretch: float | None = setting(None, above=1, at_most=4)
    # This share of the labelled clips in a batch is replaced by generated noise without events.
    plain_noise: float | None = setting(None, above=0, at_most=0.5)
    # This share of the clips gets a one-sample click, which is no event.
    clicks: float | None = setting(None, above=0, at_most=1)


@dataclass(frozen=True, kw_only=True)
class SupervisedConfig(Settings):
    """Weights of the cross-entropies: frames and tags of strong clips, tags of weak clips."""

    strong_frames: float = setting(1.0, at_least=0)
    strong_tags: float = setting(0.0, at_least=0)
    weak_tags: float = setting(1.0, at_least=0)


@dataclass(frozen=True, kw_only=True)
class FpslConfig(Settings):
    threshold: float = setting(0.6, at_least=0, at_most=1)
    window: int = setting(1, at_least=0)
    weight: float = setting(0.3, at_least=0)
    # Only classes in the weak label open the mask. Eq. 5 has no such condition.
    gate_mask: bool = False
    # Eq. 5 taken literally: one confident class opens every class's window.
    any_class_opens: bool = False
    # The paper's mask is the same for all classes.
    mask: Literal["shared", "class"] = "shared"
    mean_over: Literal["all", "open"] = "all"
    source: Literal["student", "teacher"] = "student"
    # After mixup, a class that is present at all gets the target 1, not its share.
    hard_tags: bool = False
    # Labels follow the event's length: the window grows over the peak's neighbours that reach this share of it.
    extent: float | None = setting(None, above=0, at_most=1)


@dataclass(frozen=True, kw_only=True)
class ForegroundConfig(Settings):
    """A frame is loud from `margin_db` above the background, plus `share` of the loudest frame's rise."""

    weight: float = setting(1.0, at_least=0)
    margin_db: float = setting(7.0, at_least=0)
    share: float = setting(0.35, at_least=0, below=1)


@dataclass(frozen=True, kw_only=True)
class ConsistencyConfig(Settings):
    weight: float = setting(2.0, at_least=0)
    ramp_up: float = setting(1 / 3, at_least=0, at_most=1)


@dataclass(frozen=True, kw_only=True)
class LossConfig(_Extensible):
    supervised: SupervisedConfig = SupervisedConfig()
    fpsl: FpslConfig | None = None
    consistency: ConsistencyConfig | None = None
    foreground: ForegroundConfig | None = None

    @property
    def reads_teacher(self) -> bool:
        return bool(self.consistency or self.plugins or (self.fpsl and self.fpsl.source == "teacher"))


@dataclass(frozen=True, kw_only=True)
class OptimiserConfig(Settings):
    """`warm_up`, `cool_down` and `drop_every` are fractions of the training, so a schedule follows its length."""

    # "muon" is Muon for plain convolutions and the GRU, which alone get `weight_decay`, and Adam for the rest.
    kind: Literal["adam", "radam", "muon"] = "adam"
    learning_rate: float = setting(1e-3, above=0)
    betas: tuple[float, float] = setting((0.9, 0.999), at_least=0, below=1)
    eps: float = setting(1e-8, above=0)
    weight_decay: float = setting(0.0, at_least=0)
    max_gradient_norm: float | None = setting(None, above=0)
    warm_up: float = setting(0.0, at_least=0, at_most=1)
    # Over this last share of the training, the rate falls in a line to 0.
    cool_down: float | None = setting(None, above=0, at_most=1)
    drop_every: float | None = setting(None, above=0, at_most=1)
    drop_factor: float = setting(0.1, above=0, at_most=1)


@dataclass(frozen=True, kw_only=True)
class TeacherConfig(Settings):
    decay: float = setting(0.999, at_least=0, below=1)
    start: Literal["copy", "random"] = "copy"


@dataclass(frozen=True, kw_only=True)
class SelectionConfig(Settings):
    """Keep the weights with the best validation event F1. Stop after `patience` checks without a gain."""

    every: int = setting(250, at_least=1)
    patience: int | None = setting(11, at_least=1)
    collar: float = setting(0.2, at_least=0, at_most=1e6)


@dataclass(frozen=True, kw_only=True)
class TrainConfig(Settings):
    steps: int | None = setting(None, at_least=0, at_most=1_000_000_000)
    epochs: int | None = setting(None, at_least=0, at_most=1_000_000_000)
    batch: BatchConfig
    # "cover" marks each output frame that an event touches; "centre" samples one input frame of each, as ConformerSED.
    # "nearest" rounds an event's edges to input frames, and an output frame gets the mean of its own.
    targets: Literal["cover", "centre", "nearest"] = "cover"
    # In the targets, events of one class lie at least this many output frames apart, so that they do not merge.
    target_gap: int | None = setting(None, at_least=1, at_most=1000)
    augment: AugmentConfig = AugmentConfig()
    loss: LossConfig = LossConfig()
    optimiser: OptimiserConfig = OptimiserConfig()
    teacher: TeacherConfig = TeacherConfig()
    scored: Literal["student", "teacher"] = "teacher"
    # Before scoring, batch norm takes its statistics from this many unaugmented clips, not from the last batch.
    calibration_clips: int | None = setting(None, at_least=1, at_most=1_000_000)
    selection: SelectionConfig | None = None
    # None is bfloat16 where the device has it natively.
    precision: Literal["float32", "bfloat16"] | None = None
    # None is every core. With a number, as many trainings run side by side as the cores allow.
    threads: int | None = setting(None, at_least=1, at_most=4096, in_key=False)
    # On a GPU, give up speed for weights that are the same in every run. A CPU's always are.
    deterministic: bool = False
    checkpoint_seconds: float = setting(300.0, at_least=0, in_key=False)

    def check(self) -> None:
        require((self.steps is None) != (self.epochs is None), "give either steps or epochs")
        require(self.loss.fpsl is None or self.batch.weak > 0, "loss.fpsl needs batch.weak above 0")


@dataclass(frozen=True, kw_only=True)
class Recipe(InferenceConfig):
    """Everything but data and seed that decides a model's weights."""

    train: TrainConfig

    def check(self) -> None:
        super().check()
        batch, members = self.train.batch, self.model.members
        require(
            members == 1 or (not batch.separate and min(batch.sizes.values()) >= members),
            "model.members share out train.batch, which needs a clip of each kind for each, and separate=false",
        )
        bands = self.train.augment.filter
        require(
            bands is None or not self.features.is_log_mel or bands.bands[1] * bands.narrowest <= self.features.mels,
            f"train.augment.filter asks for more bands than fit in features.mels ({self.features.mels})",
        )
