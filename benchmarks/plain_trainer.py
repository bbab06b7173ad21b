"""A step as the published code takes it: eager, float32, one pass for each group, EMA by tensor, a sync.

It borrows sedlab's feeding, augmentation and losses, which can only make it quicker than the original.
"""

import copy

import torch
from torch import Tensor, nn

from benchmarks.plain_networks import plain_network
from sed_core.inference.frames import to_device
from sed_core.inference.normalise import Normaliser
from sed_core.models.network import Prediction
from sed_core.training import schedule
from sed_core.training.augment import augment
from sed_core.training.augment_draws import draw_augmentation
from sed_core.training.config import Recipe
from sed_core.training.feeding import Source, draw_batch
from sed_core.training.losses import loss_terms
from sed_core.training.losses.step import TrainingStep


class PlainTrainer:
    def __init__(self, recipe: Recipe, sources: dict[str, Source], classes: int, seed: int) -> None:
        self.recipe, self.sources, self.seed = recipe, sources, seed
        self.device = next(iter(sources.values())).frames.device
        self.student = plain_network(recipe.model, classes, recipe.features.frames).to(self.device)
        self.teacher = copy.deepcopy(self.student).requires_grad_(False)
        for module in self.teacher.modules():
            if isinstance(module, nn.GRU):
                module.flatten_parameters()
        self.normaliser = Normaliser(recipe.normalise, recipe.features.mels).to(self.device)
        self.normaliser.fit(batch for source in sources.values() for batch in source.frames.in_batches())
        self.terms, config = loss_terms(recipe.train.loss), recipe.train.optimiser
        kind = torch.optim.Adam if config.kind == "adam" else torch.optim.RAdam
        self.optimiser = kind(self.student.parameters(), 0.0, config.betas, config.eps, config.weight_decay)

    def _forward(self, network: nn.Module, features: Tensor) -> Prediction:
        outputs = [network(part) for part in features.split(list(self.recipe.train.batch.groups))]
        return Prediction(*(torch.cat(parts) for parts in zip(*outputs, strict=True)))

    def step(self, update: int) -> float:
        config = self.recipe.train
        assert config.steps is not None
        batch = draw_batch(self.sources, config.batch.sizes, self.seed, update - 1)
        batch |= {k: to_device(v, self.device) for k, v in draw_augmentation(self.recipe, self.seed, update).items()}
        examples = augment(batch, self.recipe, self.normaliser, teacher_view=True)
        student, teacher = self._forward(self.student, examples.student), self._forward(self.teacher, examples.teacher)
        progress = torch.tensor(update / config.steps, device=self.device)
        seen = TrainingStep(config.batch, student, teacher, examples.labels, progress)
        loss = sum(term(seen) for term in self.terms.values())
        self.optimiser.zero_grad()
        loss.backward()
        if config.optimiser.max_gradient_norm:
            nn.utils.clip_grad_norm_(self.student.parameters(), config.optimiser.max_gradient_norm)
        self.optimiser.param_groups[0]["lr"] = schedule.learning_rate(config.optimiser, update, config.steps)
        self.optimiser.step()
        decay = schedule.teacher_decay(config.teacher, update)
        for average, parameter in zip(self.teacher.parameters(), self.student.parameters(), strict=True):
            average.data.mul_(decay).add_(parameter.data, alpha=1 - decay)
        return loss.item()
