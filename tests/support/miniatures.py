"""Miniatures of the four benchmarks, in their native layouts, at the paths of the real addresses.

Run as a program, it is `sedlab` with a catalogue that points at them: miniatures.py CATALOGUE_JSON ARGUMENTS…
"""

import hashlib
import io
import json
import os
import subprocess
import sys
import tarfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import soundfile

from sed_components.benchmark_data import catalogue
from sed_core.synthesis.config import MixConfig
from sed_core.synthesis.generated_sounds import generated_banks
from sed_core.synthesis.mixer import soundscape

MIX, CLIPS = MixConfig(seconds=2, events=(3, 4)), 14
ODD = "a_b 50% & <c>"
CLASSES = {
    "dcase2017": ["Car", "Truck", "Air horn, truck horn", "Police car (siren)", ODD],
    "desed": ["Cat", "Blender", "Speech", "Electric_shaver_toothbrush", ODD],
    "urban-sed": ["jackhammer", "gun_shot", "siren", "dog_bark", "drilling"],
}
REMOTES = {
    remote.name: remote
    for benchmark in catalogue.BENCHMARKS.values()
    for whole in benchmark.parts
    for part in filter(None, (whole, whole.instead))
    for remote in filter(None, (*part.labels, part.archive))
}


def path_of(url):
    return url.removeprefix("https:/")


def table(rows, header=None, end="\n"):
    return "".join("\t".join(map(str, row)) + end for row in ([header.split()] if header else []) + rows).encode()


class Miniatures:
    def __init__(self, folder):
        self.folder, self.files = folder, {}
        self.bank, self.rng = generated_banks(MIX)["train"], np.random.default_rng(0)
        self._dcase2017()
        self._desed()
        self._urban_sed()

    def _clips(self, corpus, name_of):
        """By file name: (WAV bytes, events)."""
        clips, classes = {}, dict(zip(sorted(self.bank.events), CLASSES[corpus], strict=True))
        for number in range(CLIPS):
            audio, placed = soundscape(self.bank, MIX, self.rng)
            soundfile.write(file := io.BytesIO(), audio, MIX.sample_rate, format="WAV")
            clips[name_of(number)] = (
                file.getvalue(),
                [(f"{on:.3f}", f"{off:.3f}", classes[name]) for on, off, name in placed],
            )
        return clips

    def _videos(self, corpus, stem, prefix):
        """The first video has vanished. The clip is each video's seconds 1 to 3."""
        clips = self._clips(corpus, lambda number: f"{prefix}{stem:-<9}{number:02}_1.000_3.000.wav")
        for number, (wav, _) in list(enumerate(clips.values()))[1:]:
            audio = np.r_[np.zeros(MIX.sample_rate), soundfile.read(io.BytesIO(wav))[0]]
            soundfile.write(file := io.BytesIO(), audio, MIX.sample_rate, format="WAV")
            self.files[f"/watch?v={stem:-<9}{number:02}"] = file.getvalue()
        return clips

    def _put(self, name, content):
        self.files[path_of(REMOTES[name].url)] = content

    def _archive(self, name, members):
        if name.endswith(".zip"):
            for member, content in members.items():
                (path := self.folder / name.removesuffix(".zip") / member).parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content)
            password = ["-P", REMOTES[name].password] if REMOTES[name].password else []
            subprocess.run(
                ["zip", "-qr", *password, self.folder / name, "."],
                cwd=self.folder / name.removesuffix(".zip"),
                check=True,
            )
        else:
            with tarfile.open(self.folder / name, "w:gz") as archive:
                for member, content in members.items():
                    (entry := tarfile.TarInfo(member)).size = len(content)
                    archive.addfile(entry, io.BytesIO(content))
        self._put(name, content := (self.folder / name).read_bytes())
        record = {"files": [{"key": name, "size": len(content), "checksum": f"md5:{hashlib.md5(content).hexdigest()}"}]}
        self.files[path_of(REMOTES[name].record or name)] = json.dumps(record).encode()

    @staticmethod
    def _strong(clips):
        return [(name, *event) for name, (_, events) in clips.items() for event in events]

    def _dcase2017(self):
        weak = [
            (name, "1.000", "3.000", label) for name, *_, label in self._strong(self._videos("dcase2017", "train", ""))
        ]
        self._put("groundtruth_weak_label_training_set.csv", table(weak))
        self._put(
            "groundtruth_strong_label_testing_set.csv", table(self._strong(self._videos("dcase2017", "test", "")))
        )
        clips = self._clips("dcase2017", lambda number: f"evaluate-{number:02}_0.000_2.000.wav")
        rows = [(next(iter(clips)), 0, 0, "Truck"), *self._strong(clips)]
        self._put("groundtruth_strong_label_evaluation_set.csv", table(rows, end="\r\n"))
        self._archive(
            "DCASE_2017_evaluation_set_audio_files.zip", {f"audio/{name}": wav for name, (wav, _) in clips.items()}
        )

    def _desed(self):
        header = "filename onset offset event_label"
        weak = [
            (name, ",".join({label for *_, label in events}))
            for name, (_, events) in self._videos("desed", "weak", "Y").items()
        ]
        self._put("weak.tsv", table(weak, "filename event_labels"))
        self._put("unlabel_in_domain.tsv", table([[name] for name in self._videos("desed", "none", "Y")], "filename"))
        clips = list(self._videos("desed", "valid", "Y").items())
        for name, part in (("validation.tsv", clips), ("test.csv", clips[:4]), ("eval.csv", clips[4:])):
            self._put(name, table(self._strong(dict(part)), header))
        clips = self._clips("desed", lambda number: f"public{number}_0_2.wav")
        self._put("public.tsv", table(self._strong(clips), header))
        self._archive(
            "DESED_public_eval.tar.gz", {f"dataset/audio/eval/public/{name}": wav for name, (wav, _) in clips.items()}
        )
        clips = self._clips("desed", "{}.wav".format)
        members = {
            f"dcase_synth/audio/train/synthetic21_train/soundscapes/{name}": wav for name, (wav, _) in clips.items()
        }
        members["dcase_synth/metadata/train/synthetic21_train/soundscapes.tsv"] = table(self._strong(clips), header)
        self._archive(
            "dcase_synth.zip", members | {"dcase_synth/audio/validation/synthetic21_validation/0.wav": b"other"}
        )

    def _urban_sed(self):
        members = {}
        for split in ("train", "validate", "test"):
            for name, (wav, events) in self._clips("urban-sed", f"soundscape_{split}_uniform{{}}".format).items():
                members[f"URBAN-SED_v2.0.0/audio/{split}/{name}.wav"] = wav
                members[f"URBAN-SED_v2.0.0/annotations/{split}/{name}.txt"] = table(events)
        self._archive("URBAN-SED_v2.0.0.tar.gz", members)

    def command(self, address):
        sums = {path: hashlib.sha256(content).hexdigest() for path, content in self.files.items()}
        (self.folder / "catalogue.json").write_text(json.dumps({"address": address, "sums": sums}))
        return [sys.executable, "-P", __file__, str(self.folder / "catalogue.json")]


def main():
    from sed_components.benchmark_data import youtube, youtube_access
    from sed_pipelines import cli

    served = json.loads(Path(sys.argv.pop(1)).read_text())

    def moved(remote):
        checksum = remote.checksum and f"sha256:{served['sums'].get(path_of(remote.url))}"
        record = remote.record and served["address"] + path_of(remote.record)
        return replace(remote, url=served["address"] + path_of(remote.url), checksum=checksum, size=None, record=record)

    def shrunk(part):
        labels, archive = tuple(map(moved, part.labels)), part.archive and moved(part.archive)
        catalogue.OFFICIAL_TABLES.update(remote.checksum for remote in labels)
        return replace(part, clips=CLIPS, labels=labels, archive=archive, instead=part.instead and shrunk(part.instead))

    for name, benchmark in catalogue.BENCHMARKS.items():
        catalogue.BENCHMARKS[name] = replace(benchmark, parts=tuple(map(shrunk, benchmark.parts)))
    os.environ["SEDLAB_YOUTUBE_CLIPS_AN_HOUR"] = "100000000"
    youtube.WATCH, youtube_access.PAUSES = f"{served['address']}/watch?v=", (0.1,)
    cli.main()


if __name__ == "__main__":
    main()
