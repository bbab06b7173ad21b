"""The command line. Each command imports its work only when it is called."""

import os
import sys
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from sed_components import DEFAULT_STORE
from sed_core.base.errors import InputError, JobError
from sed_core.base.machine import collect_garbage_rarely
from sed_pipelines.runners.kubeflow.deployment import Deployment

app = typer.Typer(
    help="Reproducible sound event detection experiments.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


Study = Annotated[
    str,
    Argument(
        metavar="STUDY", help="A YAML file, or a built-in study: demo, quick, beyond, published, fpsl or esa-net."
    ),
]
Data = Annotated[list[str] | None, Option(metavar="[NAME=]PATH", help="A folder of audio with labels. Repeatable.")]
Seeds = Annotated[int | None, Option(metavar="N", help="Use the seeds 0 to N-1.  [default: the study's]")]
Only = Annotated[list[str] | None, Option(metavar="NAME", help="Only this arm, table or data set. Repeatable.")]
Overrides = Annotated[
    list[str] | None,
    Option("--set", metavar="[ARM:]KEY=VALUE", help="Change a setting, such as train.steps=100. Repeatable."),
]
Store = Annotated[str, Option(metavar="URI", envvar="SEDLAB_STORE", help="A folder or s3://…, for step outputs.")]
Out = Annotated[Path | None, Option(metavar="DIR", help="Where tables and report go.  [default: sedlab-out/STUDY]")]
Image = Annotated[str, Option(envvar="SEDLAB_IMAGE", help="The image built from docker/Dockerfile.")]
PodStore = Annotated[str, Option(metavar="URI", envvar="SEDLAB_STORE", help="s3://…, or a folder on the volume.")]
Secret = Annotated[str, Option(help="The Kubernetes Secret with the S3 and MLflow settings.")]
Volume = Annotated[str | None, Option(metavar="CLAIM", help="A PersistentVolumeClaim to mount at /data.")]
Parallelism = Annotated[int, Option(min=1, help="Pods at once in each loop.")]
Durations = Annotated[Path | None, Option(metavar="FILE", help="A table of filename and duration.")]
Median = Annotated[int, Option(metavar="N", help="Filter the scores over N frames.")]
Threshold = Annotated[float, Option(help="F1 counts the frames that score above this.")]
MetricOverrides = Annotated[
    list[str] | None, Option("--set", metavar="KEY=VALUE", help="Such as event.collar=0.02, or data.encoding=cp1251.")
]
Overwrite = Annotated[bool, Option("--overwrite", help="Also replace files that sedlab did not write.")]
Json = Annotated[bool, Option("--json", help="Print JSON.")]


class Format(StrEnum):
    tsv = "tsv"
    raven = "raven"
    audacity = "audacity"


def _print_version(is_asked: bool) -> None:
    if is_asked:
        from importlib.metadata import version

        print(f"sedlab {version('sedlab')}")
        raise typer.Exit


@app.callback()
def options(
    version: Annotated[bool, Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    pass


@app.command()
def run(
    study: Study,
    data: Data = None,
    seeds: Seeds = None,
    only: Only = None,
    overrides: Overrides = None,
    store: Store = DEFAULT_STORE,
    out: Out = None,
    jobs: Annotated[int | None, Option(metavar="N", min=1, help="Trainings at once.  [default: by cores]")] = None,
    overwrite: Overwrite = False,
) -> None:
    """Run a study here. What the store already has is not done again."""
    from sed_pipelines.api.run import run
    from sed_pipelines.commands.run import run_and_show

    chosen = partial(run, study, data or (), seeds=seeds, only=only or (), overrides=overrides or ())
    run_and_show(partial(chosen, store=store, out=out, jobs=jobs, overwrite=overwrite), store)


@app.command()
def plan(
    study: Study,
    data: Data = None,
    seeds: Seeds = None,
    only: Only = None,
    overrides: Overrides = None,
    store: Store = DEFAULT_STORE,
    out: Annotated[Path | None, Option(hidden=True)] = None,
    as_json: Json = False,
) -> None:
    """Show what a study would train, and what is cached."""
    from sed_pipelines.api.plan import plan
    from sed_pipelines.commands.plan import show

    show(plan(study, data or (), seeds=seeds, only=only or (), overrides=overrides or (), store=store), as_json)


@app.command()
def check(
    data: Annotated[str, Argument(metavar="DATA", help="A folder of audio with labels, or s3://….")],
    study: Annotated[str, Option(help="The study whose settings and arms it is checked against.")] = "quick",
    only: Only = None,
    overrides: Overrides = None,
) -> None:
    """Count a corpus's clips and events, and list all that is wrong with it."""
    from sed_pipelines.api.check import check
    from sed_pipelines.commands.check import check_and_show

    check_and_show(partial(check, data, study=study, only=only or (), overrides=overrides or ()))


@app.command()
def mix(
    bank: Annotated[str, Argument(metavar="BANK", help="Isolated sounds: a folder for each class, or a table.")],
    out: Annotated[Path, Argument(metavar="OUT", help="A new folder for the corpus.")],
    classes: Annotated[list[str] | None, Option("--class", metavar="NAME", help="Only this class. Repeatable.")] = None,
    background: Annotated[
        list[str] | None, Option(metavar="NAME", help="A class to use as background. Repeatable.")
    ] = None,
    overrides: Annotated[
        list[str] | None, Option("--set", metavar="KEY=VALUE", help="Such as strong=1000 or seed=1. Repeatable.")
    ] = None,
) -> None:
    """Mix strongly labelled soundscapes from isolated sounds."""
    from sed_pipelines.api.mix import mix

    mixed = mix(bank, out, classes=classes or (), background=background or (), overrides=overrides or ())
    for note in mixed.notes:
        print(f"Note: {note}", file=sys.stderr)
    print(f"{mixed.clips} clips of {mixed.seconds:g} s with {len(mixed.classes)} classes are in {out}")


@app.command()
def detect(
    model: Annotated[
        str, Argument(metavar="MODEL", help="From runs.csv: a folder or s3://…. Or runs:/… or models:/….")
    ],
    audio: Annotated[list[Path], Argument(metavar="AUDIO...", help="Files or folders.")],
    format_: Annotated[Format, Option("--format", help="Raven and Audacity have a file a recording.")] = Format.tsv,
    out: Annotated[str | None, Option(metavar="PATH", help="A file or folder.  [default: standard output]")] = None,
    plot: Annotated[Path | None, Option(metavar="DIR", help="Save a picture of each recording here.")] = None,
    threshold: Annotated[float | None, Option(min=0, max=1, help="For all classes.  [default: the model's]")] = None,
    overwrite: Annotated[bool, Option("--overwrite", help="Replace files at --out and --plot.")] = False,
    channel: Annotated[
        str | None,
        Option(metavar="N", help="Listen to this channel, from 1; or to their plain mean.  [default: the model's]"),
    ] = None,
    bfloat16: Annotated[bool, Option("--bfloat16", help="Quicker where it is native, and less exact.")] = False,
    trust_code: Annotated[bool, Option("--trust-code", help="Let a model run the code that it carries.")] = False,
    store: Annotated[
        str, Option(metavar="URI", envvar="SEDLAB_STORE", help="Whose MLflow has runs:/… and models:/….")
    ] = DEFAULT_STORE,
) -> None:
    """Find events in recordings of any length."""
    from sed_pipelines.commands.detect import Wanted, detect

    place = Path(out) if out else None, (out or "").endswith("/")
    detect(
        model, audio, store, Wanted(format_.value, *place, plot, threshold, overwrite, bfloat16, channel, trust_code)
    )


@app.command()
def ui(store: Store = DEFAULT_STORE, port: Annotated[int, Option(min=1, max=65535)] = 5000) -> None:
    """Open MLflow's UI on a store's runs."""
    from sed_pipelines.commands.ui import ui

    ui(store, port)


@app.command()
def score(
    truth: Annotated[
        Path, Option(metavar="FILE", help="A table of events, or a folder with a label file a recording.")
    ],
    durations: Durations = None,
    scores: Annotated[Path | None, Option(help="A folder with one table a clip, an .npz, or sedlab's own.")] = None,
    detections: Annotated[Path | None, Option(help="One table, or a folder of tables at several thresholds.")] = None,
    median: Median = 1,
    threshold: Threshold = 0.5,
    overrides: MetricOverrides = None,
    reference: Annotated[bool, Option("--reference", help="Also run sed_eval and psds_eval.")] = False,
    plot: Annotated[Path | None, Option(metavar="FILE", help="Save the PSD-ROC as .png, .pdf or .svg.")] = None,
    overwrite: Overwrite = False,
    as_json: Json = False,
) -> None:
    """Score any system's output with every metric, overall and by class."""
    from sed_core.scoring import score
    from sed_pipelines.commands.score import metric_settings, show

    settings = metric_settings(overrides or ())
    scored = score(
        truth, durations, scores=scores, detections=detections, median=median, threshold=threshold, settings=settings
    )
    show(scored, reference, plot, overwrite, as_json)


@app.command()
def compare(
    a: Annotated[
        str, Argument(metavar="A", help="The baseline: an arm, FOLDER:ARM, or outputs (one a seed: x,y or 'x*').")
    ],
    b: Annotated[str, Argument(metavar="B", help="The system to judge, given likewise.")],
    out: Annotated[
        Path | None, Option(metavar="DIR", help="The --out of the arms' study.  [default: in sedlab-out]")
    ] = None,
    store: Annotated[str | None, Option(metavar="URI", help="The arms' store, if it has moved.")] = None,
    dataset: Annotated[str | None, Option(metavar="NAME", help="Where the study has several.")] = None,
    split: Annotated[str | None, Option(help="test or validation.  [default: test]")] = None,
    truth: Annotated[Path | None, Option(metavar="FILE", help="Labels for outputs from elsewhere.")] = None,
    durations: Durations = None,
    median: Median = 1,
    threshold: Threshold = 0.5,
    overrides: MetricOverrides = None,
    metric: Annotated[list[str] | None, Option(metavar="NAME", help="Only this metric. Repeatable.")] = None,
    resamples: Annotated[int, Option(min=100, max=100_000, help="Of the clips.")] = 1000,
    by_class: Annotated[bool, Option("--by-class", help="Show classes for every metric, not the first alone.")] = False,
    as_json: Json = False,
) -> None:
    """Say whether B is better than A, with a paired interval over clips and seeds."""
    from sed_pipelines.api.compare import compare
    from sed_pipelines.commands.compare import show
    from sed_pipelines.commands.score import metric_settings

    of_arms = partial(
        compare, a, b, out=out, store=store, dataset=dataset, split=split, metrics=metric or (), resamples=resamples
    )
    settings = metric_settings(overrides or ())
    show(
        a,
        b,
        of_arms(truth=truth, durations=durations, median=median, threshold=threshold, settings=settings),
        by_class,
        as_json,
    )


@app.command()
def gc(store: Store = DEFAULT_STORE, yes: Annotated[bool, Option("--yes", help="Do not ask.")] = False) -> None:
    """Show and remove abandoned attempts, and the checkpoints of finished trainings."""
    from sed_pipelines.commands.gc import gc

    gc(store, yes)


@app.command("compile")
def compile_(
    image: Image = Deployment.image,
    store: PodStore = Deployment.store,
    secret: Secret = Deployment.secret,
    volume: Volume = None,
    parallelism: Parallelism = Deployment.parallelism,
    out: Annotated[Path, Option(metavar="FILE", help="A name that ends in .yaml.")] = Path("ablation.yaml"),
    overwrite: Overwrite = False,
) -> None:
    """Compile the Kubeflow pipeline, for upload in its UI."""
    from sed_components.redaction import is_s3
    from sed_pipelines.runners.kubeflow.pipeline import compile_pipeline, is_compiled

    is_s3(store)
    if out.suffix not in (".yaml", ".yml"):
        raise InputError(f"--out {out}: the name must end in .yaml.")
    if out.exists() and not (overwrite or is_compiled(out)):
        raise InputError(f"--out would replace {out}, which sedlab did not write. Choose another, or give --overwrite.")
    compile_pipeline(Deployment(image, store, secret, volume, parallelism), out)
    print(out)


@app.command()
def submit(
    study: Study,
    host: Annotated[str, Option(metavar="URL", help="The Kubeflow Pipelines API.")],
    data: Data = None,
    seeds: Seeds = None,
    only: Only = None,
    overrides: Overrides = None,
    store: PodStore = Deployment.store,
    wait: Annotated[bool, Option("--wait", help="Follow the run, and fetch its tables to --out.")] = False,
    out: Out = None,
    namespace: Annotated[str | None, Option(help="Your profile, on a multi-user Kubeflow.")] = None,
    token: Annotated[str | None, Option(envvar="SEDLAB_KFP_TOKEN", help="Better given as SEDLAB_KFP_TOKEN.")] = None,
    image: Image = Deployment.image,
    secret: Secret = Deployment.secret,
    volume: Volume = None,
    parallelism: Parallelism = Deployment.parallelism,
    gpus: Annotated[
        int | None, Option(min=0, help="For each training.  [default: 0 for demo and quick, else 1]")
    ] = None,
    memory: Annotated[str, Option(help="For each training.")] = "8Gi",
    node_selector: Annotated[str, Option(metavar="JSON", help="For each training.")] = "{}",
    tolerations: Annotated[str, Option(metavar="JSON", help="For each training.")] = "[]",
) -> None:
    """Run a study on Kubeflow Pipelines, and print the run's address."""
    from sed_pipelines.commands.submit import Cluster, submit
    from sed_pipelines.study.planner import Request

    cluster = Cluster(host, namespace, token, gpus, memory, node_selector, tolerations)
    submit(
        Request(study, data or (), seeds, only or (), overrides or ()),
        Deployment(image, store, secret, volume, parallelism),
        cluster,
        wait,
        out,
    )
    if out and not wait:
        print(f"Once it has ended, `sedlab run` with the same options writes its tables to {out}.", file=sys.stderr)


def main() -> None:
    # Each library would start a thread a core, although only torch has work for them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    collect_garbage_rarely()
    try:
        app()
    except (InputError, JobError, OSError) as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2 if isinstance(error, InputError) else 1)
