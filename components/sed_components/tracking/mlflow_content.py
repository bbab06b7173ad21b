"""What MLflow's tags say of an output."""

from pathlib import Path

from sed_components.job import Job, Run
from sed_components.steps.evaluate import EVALUATE
from sed_components.steps.files import MARKDOWN
from sed_components.steps.report import REPORT
from sed_components.stores.base import Output
from sed_components.tracking import mlflow_view

LONGEST_TAG = 5000


def part_name(job: Job) -> str:
    return f"{job.step.name}.{job.part}" if job.part else job.step.name


def digest_tag(job: Job) -> str:
    """It is written after the job's metrics and other tags, so it says that they are there."""
    return f"sedlab.{part_name(job)}.digest"


def output_tags(run: Run, job: Job, output: Output, folder: Path, place: str, cached: bool) -> dict[str, str]:
    """`folder` has a report's Markdown, and `place` is where the store keeps the output."""
    facts = output.outcome.provenance | {"key": output.key, "output": place, "cached": cached}
    tags = {f"sedlab.{job.step.name}.{name}": str(value) for name, value in facts.items()}
    if job.part:  # the manifests have each shard's details
        tags = {name: value for name, value in tags.items() if name.endswith(("commit", "packages", "device"))}
    if job.step.name == EVALUATE.name:
        tags["mlflow.runName"] = mlflow_view.scored_name(run.name, output.outcome.metrics)
    if job.step.name == REPORT.name:
        report = (folder / MARKDOWN).read_text(encoding="utf-8")
        fits = len(report) <= LONGEST_TAG
        tags["mlflow.note.content"] = report if fits else "The tables are in the artifact report.html."
    return tags
