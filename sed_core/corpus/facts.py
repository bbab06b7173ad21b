"""What it takes to fit arms to a corpus and to describe it, without reading it."""

from dataclasses import dataclass, field

from sed_core.base.timegrid import SECOND
from sed_core.corpus.clips import Corpus


@dataclass(frozen=True, kw_only=True)
class CorpusFacts:
    # By subset: its clips, their length, and the clips that are present beside those that there should be.
    sizes: dict[str, int]
    seconds: dict[str, float]
    coverage: dict[str, list[int]] = field(default_factory=dict)
    longest_seconds: float
    # For each class that is trained, its median training event, or 0 where it has only tags.
    typical_seconds: list[float] = field(default_factory=list)
    is_timed: bool
    is_own_layout: bool = False
    benchmark: str | None = None
    deviations: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, corpus: Corpus, ingested: Corpus | None = None) -> "CorpusFacts":
        """The longest clip decides the front end, so it is that of the corpus before any split left some out."""
        typical = dict(zip(corpus.classes, corpus.typical_lengths(), strict=True))
        return cls(
            sizes=corpus.sizes,
            seconds={subset: sum(clip.duration for clip in corpus.subset(subset)) / SECOND for subset in corpus.sizes},
            coverage={subset: list(corpus.coverage(subset)) for subset in {**corpus.sizes, **corpus.official}},
            longest_seconds=max(clip.duration for clip in (ingested or corpus).clips) / SECOND,
            typical_seconds=[typical[name] / SECOND for name in corpus.trained_classes],
            is_timed=corpus.is_timed,
            is_own_layout=corpus.is_own_layout,
            benchmark=corpus.benchmark,
            deviations=list(corpus.deviations),
            notes=list(corpus.notes),
        )
