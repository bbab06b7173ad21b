"""Split: an ingested corpus gets its splits, and each later step a file with no more than it may read."""

from dataclasses import asdict, dataclass, replace

from sed_components.job import Context, Step
from sed_components.steps.files import CORPUS, INGESTED, LISTINGS, clips_file, labels_file
from sed_components.stores.base import Outcome
from sed_core.base import formats
from sed_core.base.settings import Settings, setting
from sed_core.corpus.clips import Clip, Corpus
from sed_core.corpus.config import DataConfig
from sed_core.corpus.facts import CorpusFacts


@dataclass(frozen=True, kw_only=True)
class SplitConfig(Settings):
    data: DataConfig
    # What messages call the corpus.
    origin: str = setting("", in_key=False)


def _labelled(clip: Clip, classes: tuple[str, ...]) -> Clip:
    """Only what training depends on. A training clip's name is none of it."""
    path, clip = "" if clip.split == "train" else clip.path, clip.with_classes(classes)
    return Clip(path, clip.sha256, clip.duration, clip.split, clip.supervision, clip.tags, clip.events)


def run(config: SplitConfig, context: Context) -> Outcome:
    from sed_core.corpus.splitting import split_corpus

    ingested = Corpus.load(context.inputs["ingested"] / INGESTED)
    corpus, out = split_corpus(ingested, config.data, config.origin), context.out
    # A note on a stray README must not have the scores made again.
    replace(corpus, notes=()).save(out / CORPUS)
    classes, listings = corpus.trained_classes, dict[str, list[str]]()
    for subset in corpus.sizes:
        Corpus(classes, tuple(_labelled(clip, classes) for clip in corpus.subset(subset))).save(
            out / labels_file(subset)
        )
    for split in corpus.scored_splits:
        bare = (Clip(clip.path, clip.sha256, clip.duration, clip.split, "unlabelled") for clip in corpus.subset(split))
        Corpus((), tuple(bare)).save(out / clips_file(split))
    audio = {subset: {clip.sha256 for clip in corpus.subset(subset)} for subset in corpus.sizes}
    for path in sorted((context.inputs["ingested"] / LISTINGS).iterdir()):
        held = set(formats.read_json(path, "listing")["audio"].values())
        for subset in (subset for subset, own in audio.items() if own & held):
            listings.setdefault(subset, []).append(path.stem)
    facts = {"corpus": asdict(CorpusFacts.of(corpus, ingested)), "listings": listings}
    return Outcome(facts, {f"clips/{subset}": size for subset, size in corpus.sizes.items()})


SPLIT = Step("split", run, artifacts=(CORPUS,))
