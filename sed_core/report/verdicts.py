"""Each claim of a paper, judged by the paired comparison."""

from collections.abc import Iterator
from itertools import product

from sed_core.report.config import Claim, Standing
from sed_core.report.findings import Findings
from sed_core.report.score_tables import swept_value
from sed_core.report.tables import METRIC_TITLES, Grid

_NOTE = (
    "A claim is reproduced if the paired 95% interval over clips and seeds lies on its side of zero, and contradicted "
    "if it lies on the other. Each interval holds for its row alone."
)


def _standings(findings: Findings, dataset: str, *arms: str) -> list[Standing]:
    return [findings.standings[dataset, arm] for arm in arms]


def _judged(claim: Claim, findings: Findings) -> Iterator[list[str]]:
    for dataset, arm, split in product(claim.datasets, claim.arms, claim.splits):
        if any((dataset, name) not in findings.standings for name in (claim.baseline, arm)):
            continue
        standings = _standings(findings, dataset, claim.baseline, arm)
        if any(standing.bar for standing in standings):
            continue
        comparison = findings.compare(dataset, claim.baseline, arm, split, claim.metrics)
        for metric, label in product(claim.metrics, claim.classes):
            swept = swept_value(arm)
            text = f"{claim.subject}{f' ({swept[0]} {swept[1]})' if swept else ''} "
            text += f"{'raises' if claim.expect == 'better' else 'lowers'} {METRIC_TITLES[metric]}"
            text += label and f" of {label}"
            found = comparison and (
                comparison.by_class.get(metric, {}).get(label) if label else comparison.metrics[metric]
            )
            if not (comparison and found):
                verdict, figures = "no verdict: results are missing", ["", ""]
            else:
                verdict = "reproduced" if found.verdict == claim.expect else "contradicted"
                verdict = "inconclusive" if found.verdict == "inconclusive" else verdict
                # A claim is about a recipe, and one seed says nothing of its spread.
                verdict = "inconclusive (one seed)" if 1 in comparison.seeds else verdict
                unfinished = min(comparison.seeds) < findings.seeds
                verdict += " with deviations" if unfinished or any(each.deviations for each in standings) else ""
                figures = [f"{found.difference:+.3f}", f"{found.low:+.3f} to {found.high:+.3f}"]
            ends = [
                findings.published(dataset, name, split, "mean", metric, label).split()
                for name in (claim.baseline, arm)
            ]
            published = f"{float(ends[1][0]) - float(ends[0][0]):+.3f}" if all(ends) else ""
            yield [f"{text} on {dataset}", split, findings.coverage(dataset, split), published, *figures, verdict]


def verdict_table(findings: Findings) -> Grid:
    """No rows where nothing is a reproduction."""
    rows = [row for claim in (findings.paper.claims if findings.paper else ()) for row in _judged(claim, findings)]
    headings = ["Claim", "Split", "Clips", "Published", "Difference", "95% interval", "Verdict"]
    return Grid("The paper's claims", headings, rows, 2, [_NOTE], text_last=True)


def _grouped(findings: Findings, field: str) -> list[str]:
    """Each distinct text once for its data set, with the arms that it is true of unless that is all of them."""
    arms: dict[tuple[str, str], list[str]] = {}
    for standing in findings.standings.values():
        for text in filter(None, [standing.bar] if field == "bar" else standing.deviations):
            arms.setdefault((standing.dataset, text), []).append(standing.arm)
    lines = []
    for (dataset, text), names in arms.items():
        every = len(names) == sum(data == dataset for data, _ in findings.standings)
        lines.append(f"{dataset}{'' if every else ' (' + ', '.join(names) + ')'}: {text}")
    return lines


def bars(findings: Findings) -> str:
    """Why results are no reproduction, or nothing."""
    reasons = _grouped(findings, "bar")
    return (
        f"This is no reproduction, and the paper's claims get no verdict here. {'; '.join(reasons)}." if reasons else ""
    )


def deviations(findings: Findings) -> list[str]:
    return [*_grouped(findings, "deviations"), *findings.paper.deviations] if findings.paper else []
