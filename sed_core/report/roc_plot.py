"""The PSD-ROC curves as a figure."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from sed_core.base.errors import InputError
from sed_core.metrics.evaluation import Evaluation

_MOST_NAMED_CLASSES = 20


def save_roc_plot(evaluation: Evaluation, path: Path) -> None:
    if "psds1" not in evaluation.metrics:
        raise InputError("a PSD-ROC needs scores, or tables at several thresholds.")
    if path.suffix.lower() not in (".png", ".pdf", ".svg"):
        raise InputError(f"{path}: a plot's name must end in .png, .pdf or .svg.")
    figure = Figure((12, 4.5), layout="constrained")
    named = len(evaluation.reference.classes) <= _MOST_NAMED_CLASSES
    for axes, name, psds in zip(
        figure.subplots(1, 2), ("PSDS1", "PSDS2"), (evaluation.psds1, evaluation.psds2), strict=True
    ):
        roc, limit, legend = psds.roc(), psds.config.max_efpr, dict[Line2D, str]()
        for number, (label, (efpr, tpr)) in enumerate(psds.class_curves().items()):
            style = {"color": f"C{number}", "linestyle": "-" if number < 10 else "--"} if named else {"color": "0.8"}
            (line,) = axes.step(np.r_[efpr, limit], np.r_[tpr, tpr[-1]], where="post", linewidth=0.9, **style)
            legend |= {line: evaluation.reference.classes[label]} if named else {}
        x, y = np.r_[roc.efpr, limit], np.r_[roc.etpr, roc.etpr[-1]]
        legend[axes.step(x, y, where="post", color="black", linewidth=2)[0]] = "Effective rate"
        axes.fill_between(x, y, step="post", color="black", alpha=0.08)
        axes.set(xlim=(0, limit), ylim=(0, 1), title=f"{name} = {roc.psds:.4f}")
        axes.set(xlabel="Effective false positives per hour", ylabel="True positive rate")
    for text in figure.legend(list(legend), list(legend.values()), loc="outside right upper").get_texts():
        text.set_parse_math(False)
    figure.savefig(path, dpi=150)
