"""Where each benchmark's labels and audio come from."""

from dataclasses import dataclass
from typing import Literal

from sed_core.corpus.clips import Split

# An estimate for ten seconds of mono FLAC at YouTube's rates.
# About what YouTube gives a guest.
YOUTUBE_CLIPS_AN_HOUR = 300
YOUTUBE_CLIP_BYTES = 550_000


@dataclass(frozen=True)
class Remote:
    """`checksum` is `md5:…` or `sha256:…`. Without one, it and the size are taken from Zenodo's `record`."""

    url: str
    checksum: str | None = None
    size: int | None = None
    record: str | None = None
    password: str | None = None

    @property
    def name(self) -> str:
        return self.url.partition("?")[0].rpartition("/")[2]


@dataclass(frozen=True)
class PartSource:
    """One part of a benchmark.

    `tables` are patterns for its label files in a user's copy or its archive; the first that matches counts.
    `labels` are the official ones, for when none does. Its audio is in `archive`, or else on YouTube. In a copy it
    is found by its name, within a path that matches `folder`. `instead` stands in if the copy lacks this part.
    """

    name: str
    split: Split
    clips: int
    format: Literal["table", "dcase2017-weak", "dcase2017-strong", "urban-sed"]
    tables: tuple[str, ...]
    labels: tuple[Remote, ...] = ()
    archive: Remote | None = None
    folder: str = ""
    instead: "PartSource | None" = None


@dataclass(frozen=True)
class Benchmark:
    title: str
    # Enough of its classes to tell a copy from another corpus.
    some_classes: tuple[str, ...]
    parts: tuple[PartSource, ...]


def _github(commit: str, path: str, sha256: str) -> tuple[Remote]:
    return (Remote(f"https://raw.githubusercontent.com/{commit}/{path}", f"sha256:{sha256}"),)


def _zenodo(record: int, name: str, md5: str | None = None, size: int | None = None) -> Remote:
    url = f"https://zenodo.org/record/{record}/files/{name}?download=1"
    return Remote(url, md5 and f"md5:{md5}", size, f"https://zenodo.org/api/records/{record}")


def _dcase2017(
    name: str, split: Split, clips: int, file: str, sha256: str, archive: Remote | None = None
) -> PartSource:
    repository = "ankitshah009/Task-4-Large-scale-weakly-supervised-sound-event-detection-for-smart-cars"
    file = f"groundtruth_{file}_set.csv"
    labels = _github(f"{repository}/96dc262e3869580c0ff4c4de622995a8e3573ad9", f"groundtruth_release/{file}", sha256)
    kind: Literal["dcase2017-weak", "dcase2017-strong"] = "dcase2017-weak" if split == "train" else "dcase2017-strong"
    return PartSource(name, split, clips, kind, (file,), labels, archive)


def _urban_sed(name: str, split: Split, clips: int) -> PartSource:
    archive = _zenodo(1324404, "URBAN-SED_v2.0.0.tar.gz", "a2d24a2148ece7c021fcc079ee87c2dc", 6_641_129_513)
    return PartSource(name, split, clips, "urban-sed", (rf"soundscape_{name}_\w+\.txt",), archive=archive)


def _desed(path: str, sha256: str) -> tuple[Remote]:
    return _github(
        "turpaultn/dcase20_task4/e2f61d7d2842e5dbba5cf93661a9048ceb20c555", f"dataset/metadata/{path}", sha256
    )


_WEAK = PartSource(
    "weak", "train", 1578, "table", (r"train/weak\.tsv", r"train/weak\.csv"),
    _desed("train/weak.tsv", "92e3c29539a274b4ad980b7536b0ac74f7676e434ccad9bb2df62199f65554f3"),
)  # fmt: skip
# Row for row, this is DCASE2018's test and evaluation tables together.
_VALIDATION = _desed("validation/validation.tsv", "88f492cb543356e4ff11e5b0575a5edc78a66d885e80bc30ba3f2ec58ca5074c")
_DCASE2018 = (
    "DCASE-REPO/dcase2018_baseline/5c5a0f6aff27280c0b86d73d90a84bacf51adb24",
    "task4/dataset/metadata/{0}/{0}.csv",
)
_TEST_AND_EVAL = tuple(
    _github(_DCASE2018[0], _DCASE2018[1].format(name), sha256)[0]
    for name, sha256 in (
        ("test", "194e2ef6c7dc358b72202a13911a78ffa937d8440ded7dc68048e37fcad9e7d2"),
        ("eval", "f000d9f352d2487f57a0e40c81ce5317e0bc3cb151b50a993f432e06de6b6705"),
    )
)
_DOMESTIC = ("Alarm_bell_ringing", "Electric_shaver_toothbrush", "Vacuum_cleaner", "Cat")
_EVALUATION_2017 = Remote(
    "https://dl.dropboxusercontent.com/s/bbgqfd47cudwe9y/DCASE_2017_evaluation_set_audio_files.zip",
    "md5:676b0b4a956db2445b16d7b13522808b",
    863_120_639,
    password="DCASE_2017_evaluation_set",  # the organisers publish it
)
_SYNTHETIC_2021 = PartSource(
    "synthetic21", "train", 10_000, "table", (r"synthetic21_train/soundscapes\.tsv",),
    archive=_zenodo(6026841, "dcase_synth.zip"), folder="synthetic21_train/",
)  # fmt: skip
# Only its Scaper recipes are published, so its audio can come only from the user.
_SYNTHETIC_2020 = PartSource(
    "synthetic20", "train", 2584, "table", (r"train/synthetic20\.tsv", r"synthetic20(_train)?/soundscapes\.tsv"),
    _github(
        "m-koichi/ConformerSED/d66dbc19479119f8917523c5a488423027884009", "data/metadata/train/synthetic20.tsv",
        "d8da3926ecc2c50dc547441c7abd70a760ceaeda2a1a87b474d665b342be1519",
    ),
    folder="synthetic20(_train)?/", instead=_SYNTHETIC_2021,
)  # fmt: skip

BENCHMARKS = {
    "dcase2017": Benchmark(
        "DCASE2017 task 4",
        ("Car", "Truck", "Train horn", "Civil defense siren"),
        (
            _dcase2017(
                "training",
                "train",
                51_172,
                "weak_label_training",
                "b2d5ee10461c0ef9b21cb22eeb45c9959a02c8d2d0a17417344963c4473fec3e",
            ),
            _dcase2017(
                "testing",
                "validation",
                488,
                "strong_label_testing",
                "5a180633a891b2bc95365d6cca4b54de39ae8787115b33e664ccf3c772275514",
            ),
            _dcase2017(
                "evaluation",
                "test",
                1103,
                "strong_label_evaluation",
                "374d8d12aacd5bf91e4efe6bdec1d23e0585816859ac0f10b2d933c6a8930c3b",
                _EVALUATION_2017,
            ),
        ),
    ),
    "dcase2018": Benchmark(
        "DCASE2018 task 4",
        _DOMESTIC,
        (
            _WEAK,
            PartSource(
                "test and eval",
                "test",
                1168,
                "table",
                (r"validation/validation\.tsv", r"(test/test|eval/eval)\.csv"),
                _TEST_AND_EVAL,
            ),
        ),
    ),
    "desed": Benchmark(
        "DESED (DCASE2020 task 4)",
        _DOMESTIC,
        (
            _WEAK,
            _SYNTHETIC_2020,
            PartSource(
                "unlabelled",
                "train",
                14_412,
                "table",
                (r"train/unlabel_in_domain\.[tc]sv",),
                _desed(
                    "train/unlabel_in_domain.tsv", "9c584dabde1f67e4252415b48ea9ab7461f2e5a7b938a3b11da0c83eaa39e056"
                ),
            ),
            PartSource("validation", "validation", 1168, "table", (r"validation/validation\.tsv",), _VALIDATION),
            PartSource(
                "public",
                "test",
                692,
                "table",
                (r"eval/public\.tsv",),
                _desed("eval/public.tsv", "da3f978674311b6a7a86224a58ebab9e45d66c1d0b32ad3bd6c126cb4af76f5d"),
                _zenodo(4560759, "DESED_public_eval.tar.gz", "c1bf328257523f7e93244f3c1b160eb4", 889_698_336),
            ),
        ),
    ),
    "urban-sed": Benchmark(
        "URBAN-SED v2",
        ("air_conditioner", "jackhammer", "street_music", "gun_shot"),
        (
            _urban_sed("train", "train", 6000),
            _urban_sed("validate", "validation", 2000),
            _urban_sed("test", "test", 2000),
        ),
    ),
}

OFFICIAL_TABLES = {
    remote.checksum for benchmark in BENCHMARKS.values() for part in benchmark.parts for remote in part.labels
}
