"""One update of student and teacher."""

import copy
import math
import warnings
from collections.abc import Callable
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor, nn

from sed_core.machine import has_triton
from sed_core.models.network import Network, Prediction
from sed_core.models.registry import build_network
from sed_core.training import bags, schedule
from sed_core.training.augment import Examples, augment
from sed_core.training.augment_draws import draw_augmentation
from sed_core.training.config import OptimiserConfig, Recipe
from sed_core.training.device import choose_precision, uncompiled
from sed_core.training.feeding import ClipFrames, Source, Tensors, draw_batch, to_device, with_plain_noise
from sed_core.training.flat import FlatParameters
from sed_core.training.losses import TERMS, loss_terms
from sed_core.training.losses.forward import Forward
from sed_core.training.muon import Muon
from sed_core.training.normalise import Normaliser, valid_outputs
from sed_core.training.predict import calibrate, predict
from sed_core.training.replay import Replayed

# Below this many steps, compiling takes longer than it saves.
STEPS_WORTH_COMPILING = 5_000

# cuDNN copies the GRU's weights out of the flat vector at each call, which costs microseconds.
warnings.filterwarnings("ignore", "RNN module weights are not part of single contiguous chunk")


class Trainer:
    def __init__(
        self, recipe: Recipe, sources: dict[str, Source], classes: int, seed: int, noise: ClipFrames | None = None
    ) -> None:
        """`noise` is for `augment.plain_noise`."""
        self.recipe, self.sources, self.seed, self._noise = recipe, dict(sources), seed, noise
        config = recipe.train
        self.device = device = next(iter(sources.values())).frames.device
        self.precision = choose_precision(device, config.precision)
        # An epoch lasts until the kind of clip with the most batches has been through.
        epoch = max(1, *(len(sources[kind].frames) // size for kind, size in config.batch.sizes.items()))
        self.steps = (config.epochs or 0) * epoch if config.steps is None else config.steps
        self.term_names = [name for name in TERMS if getattr(config.loss, name)]

        shortest = min(source.frames.lengths.min() for source in sources.values())
        self._masks = recipe.features.pad == "window" and shortest < recipe.features.frames
        self._bags = sources["weak"] if "weak" in sources and len(sources["weak"].bagged) else None
        if self._bags:
            self.sources["weak"] = bags.share_tags(self._bags)

        torch.manual_seed(seed)
        self.student = build_network(recipe.model, recipe.features.mels, classes).to(device)
        self.teacher = (
            copy.deepcopy(self.student)
            if config.teacher.start == "copy"
            else build_network(recipe.model, recipe.features.mels, classes).to(device)
        ).requires_grad_(False)
        self.normaliser = Normaliser(recipe.normalise, recipe.features.mels).to(device)
        self.normaliser.fit(batch for source in sources.values() for batch in source.frames.in_batches())

        self._student, self._teacher = FlatParameters(self.student), FlatParameters(self.teacher)
        self._networks = nn.ModuleDict(
            {"student": self.student, "teacher": self.teacher, "normaliser": self.normaliser}
        )
        self._side_stream = torch.get_device_module(device).Stream()
        self._rate = torch.zeros((), device=device)
        self._optimiser = _optimiser(config.optimiser, self._student.vector, self._rate)
        self._muon = Muon(config.optimiser, self.student, self._student) if config.optimiser.kind == "muon" else None
        self._update: Callable[[Tensors], Tensor] = self._eager_update
        # A resumed training's first steps are not replayed, and the compiler picks its kernels by timing them.
        if is_fast_gpu := device.type == "cuda" and not config.deterministic:
            self._update = Replayed(self._eager_update)
        if is_fast_gpu and has_triton() and self.steps >= STEPS_WORTH_COMPILING:
            for part in (*self.student.parts_to_compile(), *self.teacher.parts_to_compile()):
                part.compile(dynamic=False)

    @property
    def scored(self) -> Network:
        return self.teacher if self.recipe.train.scored == "teacher" else self.student

    @property
    def teacher_memory(self) -> int:
        """For how many steps a batch still shows in the teacher's batch norm statistics, in float32."""
        return math.ceil(math.log(1e-8) / math.log(1 - min(norm.momentum or 0 for norm in self.teacher.batch_norms)))

    def state(self) -> dict[str, Tensors]:
        """All that an update changes."""
        random = {"cpu": torch.get_rng_state()}
        if self.device.type == "cuda":
            random["cuda"] = torch.cuda.get_rng_state(self.device)
        return {
            "networks": dict(self._networks.state_dict()),
            "optimiser": self._optimiser.state[self._student.vector],
            "muon": {"momentum": self._muon.momentum} if self._muon else {},
            "random": random,
            "bags": {"labels": torch.as_tensor(self.sources["weak"].labels)} if self._bags else {},
        }

    def restore(self, state: dict[str, Tensors]) -> None:
        self._networks.load_state_dict(state["networks"])
        self._optimiser.state[self._student.vector] = {
            name: x.to(self.device) for name, x in state["optimiser"].items()
        }
        if self._muon:
            self._muon.momentum.copy_(state["muon"]["momentum"])
        torch.set_rng_state(state["random"]["cpu"])
        if self.device.type == "cuda" and "cuda" in state["random"]:
            torch.cuda.set_rng_state(state["random"]["cuda"], self.device)
        if self._bags:
            self.sources["weak"] = replace(self._bags, labels=state["bags"]["labels"].numpy())

    def step(self, update: int, teacher_is_scored_soon: bool = False) -> Tensor:
        """Make update 1, 2, … and return its loss terms, without waiting for the device.

        Where no loss reads it, the teacher's forward pass only moves its batch norm statistics. They
        forget quickly, so the pass is needed only in the `teacher_memory` steps before the teacher is scored.
        """
        config = self.recipe.train
        if self._bags and bags.is_sharing_due(update - 1, self.steps):
            batches = self._bags.frames.in_batches(self._bags.bagged)
            self.sources["weak"] = bags.share_tags(
                self._bags, predict(self.student, self.normaliser, batches, self.recipe)[1]
            )
        inputs = draw_batch(self.sources, config.batch.sizes, self.seed, update - 1)
        if self._noise and config.augment.plain_noise:
            inputs = with_plain_noise(inputs, self._noise, config.augment.plain_noise, self.seed, update)
        draws = draw_augmentation(self.recipe, self.seed, update)
        rate = schedule.learning_rate(config.optimiser, update, self.steps)
        pull = 1 - schedule.teacher_decay(config.teacher, update)
        draws["schedule"] = np.array([update / self.steps, rate, pull], np.float32)
        inputs |= {name: to_device(values, self.device) for name, values in draws.items()}
        if teacher_is_scored_soon and not config.loss.reads_teacher:
            examples = augment(inputs, self.recipe, self.normaliser, teacher_view=True)
            with uncompiled(self.device):
                self._forward(self.teacher, examples.teacher, self._valid(examples))
        return self._update(inputs)

    def prepare_for_scoring(self) -> None:
        if clips := self.recipe.train.calibration_clips:
            sizes = self.recipe.train.batch.sizes
            drawn = (draw_batch(self.sources, sizes, self.seed, n) for n in range(-(-clips // sum(sizes.values()))))
            calibrate(
                self.scored, self.normaliser, ((each["decibels"], each["lengths"]) for each in drawn), self.recipe
            )

    def _valid(self, examples: Examples) -> Tensor | None:
        return valid_outputs(examples.lengths, self.recipe) if self._masks else None

    def _forward(self, network: Network, features: Tensor, valid: Tensor | None) -> Prediction:
        with torch.autocast(self.device.type, torch.bfloat16, self.precision == "bfloat16", cache_enabled=False):
            prediction: Prediction = network(features, self.recipe.train.batch.groups, valid)
        return prediction

    def _both_passes(self, examples: Examples, valid: Tensor | None) -> tuple[Prediction, Prediction | None]:
        if not self.recipe.train.loss.reads_teacher:
            return self._forward(self.student, examples.student, valid), None
        # On a GPU the teacher runs beside the student, since neither's many small kernels fill it.
        accelerator = torch.get_device_module(self.device)
        self._side_stream.wait_stream(accelerator.current_stream())
        with accelerator.stream(self._side_stream):
            teacher = self._forward(self.teacher, examples.teacher, valid)
        student = self._forward(self.student, examples.student, valid)
        accelerator.current_stream().wait_stream(self._side_stream)
        return student, teacher

    def _eager_update(self, inputs: Tensors) -> Tensor:
        config = self.recipe.train
        progress, rate, pull = inputs["schedule"]
        examples = augment(inputs, self.recipe, self.normaliser, teacher_view=config.loss.reads_teacher)
        valid = self._valid(examples)
        forward = Forward(config.batch, *self._both_passes(examples, valid), examples.labels, progress, valid)
        terms = torch.stack(list(loss_terms(config.loss, forward).values()))
        self._student.set_gradients(torch.autograd.grad(terms.sum(), self._student.parameters, materialize_grads=True))
        if config.optimiser.max_gradient_norm:
            nn.utils.clip_grad_norm_(self._student.vector, config.optimiser.max_gradient_norm)
        self._rate.copy_(rate)
        if self._muon:
            self._muon.step(self._rate)
        self._optimiser.step()
        self._teacher.vector.lerp_(self._student.vector, pull)
        return terms.detach()


def _optimiser(config: OptimiserConfig, vector: Tensor, rate: Tensor) -> torch.optim.Optimizer:
    shared = ([vector], rate, config.betas, config.eps, 0.0 if config.kind == "muon" else config.weight_decay)
    if config.kind != "radam":
        return torch.optim.Adam(*shared, fused=True, capturable=vector.is_cuda)
    return torch.optim.RAdam(*shared, foreach=False, capturable=vector.is_cuda)
