"""One update of student and teacher."""

import math
import warnings
from collections.abc import Callable
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor, nn

from sed_core.accelerated.swap import accelerate
from sed_core.base.machine import has_triton
from sed_core.base.plugins import plugins_in
from sed_core.inference.device import choose_precision, uncompiled
from sed_core.inference.frames import ClipFrames, to_device
from sed_core.inference.normalise import Normaliser, valid_outputs
from sed_core.inference.predict import predict, reestimate_batch_norm
from sed_core.models.network import Network, Prediction
from sed_core.models.registry import build_network
from sed_core.training import bags, schedule
from sed_core.training.adam import Adam
from sed_core.training.augment import Examples, augment
from sed_core.training.augment_draws import draw_augmentation
from sed_core.training.config import Recipe
from sed_core.training.feeding import Source, Tensors, draw_batch, with_plain_noise
from sed_core.training.flat import FlatParameters
from sed_core.training.losses import loss_terms, scalar
from sed_core.training.losses.step import TrainingStep
from sed_core.training.muon import Muon
from sed_core.training.replay import Replayed
from sed_core.training.user_augment import UserAugmentations, seed_host_generators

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

        shortest = min(source.frames.lengths.min() for source in sources.values())
        self._masks = recipe.features.pad == "window" and shortest < recipe.features.frames
        self._bags = sources["weak"] if "weak" in sources and len(sources["weak"].bagged) else None
        if self._bags:
            self.sources["weak"] = bags.share_tags(self._bags)

        self._has_user_code = any(plugins_in(recipe))
        if self._has_user_code:
            seed_host_generators(seed, 0)
        torch.manual_seed(seed)
        self.student, self.teacher = (network.to(device) for network in _student_and_teacher(recipe, classes))
        self.kernels, _ = accelerate(self.student), accelerate(self.teacher)
        self._terms, self._user_augmentations = loss_terms(config.loss), UserAugmentations(config.augment.plugins, seed)
        for term in (term for term in self._terms.values() if isinstance(term, nn.Module)):
            term.to(device)
        self.term_names, self._step = list(self._terms), 0
        self.normaliser = Normaliser(recipe.normalise, recipe.features.bands).to(device)
        self.normaliser.fit(batch for source in sources.values() for batch in source.frames.in_batches())

        self._student, self._teacher = FlatParameters(self.student), FlatParameters(self.teacher)
        self.teacher.requires_grad_(False)
        self._networks = nn.ModuleDict(
            {"student": self.student, "teacher": self.teacher, "normaliser": self.normaliser}
        )
        self._side_stream = torch.get_device_module(device).Stream()
        self._rate = torch.zeros((), device=device)
        self._optimiser = Adam(config.optimiser, self._student.vector)
        self._muon = Muon(config.optimiser, self.student, self._student) if config.optimiser.kind == "muon" else None
        self._update: Callable[[Tensors], Tensor] = self._eager_update
        # A resumed training's first steps are not replayed, and the compiler picks its kernels by timing them.
        # A recording would repeat the first random choices and branches of a user's code for ever.
        if is_fast_gpu := device.type == "cuda" and not (config.deterministic or self._has_user_code):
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
        # Without a momentum, batch norm averages over all batches.
        slowest = min((norm.momentum or 1e-9 for norm in self.teacher.batch_norms), default=None)
        return 0 if slowest is None else math.ceil(math.log(1e-8) / math.log(max(1 - slowest, 1e-9)))

    def state(self) -> dict[str, Tensors]:
        """All that an update changes."""
        random = {"cpu": torch.get_rng_state()}
        if self.device.type == "cuda":
            random["cuda"] = torch.cuda.get_rng_state(self.device)
        return {
            "networks": dict(self._networks.state_dict()),
            "optimiser": self._optimiser.state,
            "muon": {"momentum": self._muon.momentum} if self._muon else {},
            "random": random,
            "bags": {"labels": torch.as_tensor(self.sources["weak"].labels)} if self._bags else {},
        }

    def restore(self, state: dict[str, Tensors]) -> None:
        self._networks.load_state_dict(state["networks"])
        for name, saved in state["optimiser"].items():
            self._optimiser.state[name].copy_(saved)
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
        config, self._step = self.recipe.train, update
        if self._has_user_code:
            seed_host_generators(self.seed, update)
        if self._bags and bags.is_sharing_due(update - 1, self.steps):
            batches = self._bags.frames.in_batches(self._bags.bagged)
            self.sources["weak"] = bags.share_tags(
                self._bags, predict(self.student, self.normaliser, batches, self.recipe)[1]
            )
        inputs = draw_batch(self.sources, config.batch.sizes, self.seed, update - 1, config.batch.by_class)
        if self._noise and config.augment.plain_noise:
            inputs = with_plain_noise(
                inputs, self._noise, self.recipe.features.padding, config.augment.plain_noise, self.seed, update
            )
        draws = draw_augmentation(self.recipe, self.seed, update)
        rate = schedule.learning_rate(config.optimiser, update, self.steps)
        ema_rate = 1 - schedule.teacher_decay(config.teacher, update)
        draws["schedule"] = np.array([update / self.steps, rate, ema_rate], np.float32)
        inputs |= {name: to_device(values, self.device) for name, values in draws.items()}
        if teacher_is_scored_soon and not config.loss.reads_teacher:
            examples = self._augmented(inputs, teacher_view=True)
            with uncompiled(self.device):
                self._forward(self.teacher, examples.teacher, self._valid(examples))
        return self._update(inputs)

    def prepare_for_scoring(self) -> None:
        # Other state than batch norm's, which a user's layers may keep, has moved only in the student.
        norms = self.student.batch_norms
        for ours, theirs in zip(self.student.modules(), self.teacher.modules(), strict=True):
            if ours not in norms:
                for source, target in zip(ours.buffers(recurse=False), theirs.buffers(recurse=False), strict=True):
                    target.copy_(source)
        if clips := self.recipe.train.calibration_clips:
            sizes = self.recipe.train.batch.sizes
            drawn = (draw_batch(self.sources, sizes, self.seed, n) for n in range(-(-clips // sum(sizes.values()))))
            reestimate_batch_norm(
                self.scored, self.normaliser, ((each["decibels"], each["lengths"]) for each in drawn), self.recipe
            )

    def _augmented(self, inputs: Tensors, teacher_view: bool) -> Examples:
        return self._user_augmentations(augment(inputs, self.recipe, self.normaliser, teacher_view), self._step)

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
        progress, rate, ema_rate = inputs["schedule"]
        examples = self._augmented(inputs, teacher_view=config.loss.reads_teacher)
        valid = self._valid(examples)
        step = TrainingStep(config.batch, *self._both_passes(examples, valid), examples.labels, progress, valid)
        terms = torch.stack([scalar(term(step), name, progress) for name, term in self._terms.items()])
        self._student.set_gradients(torch.autograd.grad(terms.sum(), self._student.parameters, materialize_grads=True))
        if config.optimiser.max_gradient_norm:
            nn.utils.clip_grad_norm_(self._student.vector, config.optimiser.max_gradient_norm)
        self._rate.copy_(rate)
        if self._muon:
            self._muon.step(self._rate)
        self._optimiser.step(self._rate)
        self._teacher.vector.lerp_(self._student.vector, ema_rate)
        return terms.detach()


def _student_and_teacher(recipe: Recipe, classes: int) -> tuple[Network, Network]:
    def build() -> Network:
        network = build_network(recipe.model, recipe.features.bands, classes)
        # Lazy layers have no weights until they have seen an input.
        if any(isinstance(each, nn.UninitializedParameter) for each in network.parameters()):
            network.eval()(torch.zeros(2, recipe.features.frames, recipe.features.bands))
            network.train()
        return network

    student, is_copy = build(), recipe.train.teacher.start == "copy"
    # Built anew, since not every module can be deep-copied. A copy takes no random numbers.
    with torch.random.fork_rng([], enabled=is_copy):
        teacher = build()
    frozen = {name: each for name, each in student.named_parameters() if not each.requires_grad}
    teacher.load_state_dict(student.state_dict() if is_copy else frozen, strict=False)
    return student, teacher
