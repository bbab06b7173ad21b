"""Both papers' augmentation chains, on a whole batch, on its device."""

from typing import NamedTuple

import torch
from torch import Tensor

from sed_core.frontends.config import DB_PER_NEPER, SILENCE_DB
from sed_core.inference.normalise import Normaliser, valid_frames
from sed_core.training.config import Recipe
from sed_core.training.feeding import Tensors
from sed_core.training.losses.foreground import loudness


class Examples(NamedTuple):
    """Network inputs, and `labels`: `strong` is (clip, output frame, class), `weak` is (clip, class)."""

    student: Tensor
    teacher: Tensor
    labels: Tensors
    lengths: Tensor


def roll(x: Tensor, shift: Tensor, lengths: Tensor, speed: Tensor | None = None) -> Tensor:
    """Shift each clip of (clip, frame, …) later by its own amount, circularly within its valid frames.

    At another `speed` than 1, frames are skipped or repeated.
    """
    frame = torch.arange(x.shape[1], device=x.device)
    lengths = lengths[:, None].clamp(1, x.shape[1])
    played = frame if speed is None else ((frame + 0.5) * speed[:, None]).long()
    source = torch.where(frame < lengths, (played - shift[:, None]) % lengths, frame)
    first_rows = torch.arange(len(x), device=x.device)[:, None] * x.shape[1]
    return x.flatten(0, 1).index_select(0, (first_rows + source).flatten()).view(x.shape)


def mix(x: Tensor, batch: Tensors, first: int = 0, union: bool = False) -> Tensor:
    """Mixup of the batch's rows from `first` on."""
    rows = slice(first, first + len(x))
    share = batch["share"][rows].view(-1, *[1] * (x.dim() - 1))
    other = x.index_select(0, batch["partner"][rows] - first)
    return torch.maximum(x, other) if union else torch.lerp(x, other, share)


def augment(batch: Tensors, recipe: Recipe, normaliser: Normaliser, teacher_view: bool) -> Examples:
    """Shift, noise, mixup, time mask and FilterAugment on magnitudes; then log, normalise, or mix last."""
    decibels, lengths = batch["decibels"], batch["lengths"]
    mixup, strong_clips = recipe.train.augment.mixup, recipe.train.batch.strong
    if "shift" in batch:
        decibels = roll(decibels, batch["shift"], lengths, batch.get("speed"))
    labels = _labels(batch, recipe) | _foreground(decibels, batch, recipe)
    if "pitch" in batch:
        bands = torch.arange(decibels.shape[2], device=decibels.device) - batch["pitch"][:, None, None]
        decibels = decibels.gather(2, bands.clamp(0, decibels.shape[2] - 1).expand_as(decibels))
    # A user's features are in no known unit, so they are mixed and masked as they are.
    is_log_mel = recipe.features.is_log_mel
    magnitudes = (decibels.float() / DB_PER_NEPER).exp() if is_log_mel else decibels.float().clone()
    if "click_frames" in batch:
        click = batch["click_frames"][:, :, None] * valid_frames(lengths, decibels.shape[1]) * batch["click_bands"]
        magnitudes = torch.hypot(magnitudes, click)
    if "noise" in batch:
        level = batch["noise"][:, None, None] * valid_frames(lengths, decibels.shape[1])
        magnitudes = torch.addcmul(magnitudes, torch.randn_like(magnitudes).abs(), level)
    mixed_lengths = torch.maximum(lengths, lengths[batch["partner"]]) if mixup else lengths
    if mixup and mixup.stage == "magnitudes":
        magnitudes = mix(magnitudes.square(), batch).sqrt() if mixup.union and is_log_mel else mix(magnitudes, batch)
        lengths = mixed_lengths
    if "time_mask" in batch:
        magnitudes[:strong_clips] *= _unmasked(batch, decibels.shape[1], 1)

    def view(gain: str, remember: bool) -> Tensor:
        filtered = magnitudes * batch[gain][:, None] if gain in batch else magnitudes
        levels = (filtered.log() * DB_PER_NEPER).clamp_min(SILENCE_DB) if is_log_mel else filtered
        features: Tensor = normaliser(levels, lengths, remember)
        return mix(features, batch) if mixup and mixup.stage == "normalised" else features

    student = view("student_gain", remember=not teacher_view or recipe.train.loss.reads_teacher)
    teacher = view("teacher_gain", remember=False) if teacher_view and "teacher_gain" in batch else student
    return Examples(student, teacher, labels, mixed_lengths)


def _unmasked(batch: Tensors, frames: int, frame_length: int) -> Tensor:
    start = torch.arange(frames, device=batch["time_mask"].device)[:, None] * frame_length
    return (start < batch["time_mask"][0]) | (start >= batch["time_mask"][1])


def _labels(batch: Tensors, recipe: Recipe) -> Tensors:
    labels: Tensors = {}
    clips, pool = recipe.train.batch.strong, recipe.model.time_pool
    union = bool(recipe.train.augment.mixup and recipe.train.augment.mixup.union)
    if "strong" in batch:
        targets, frame_length = batch["strong"], pool if recipe.train.targets == "cover" else 1
        if "shift" in batch:
            shift, lengths = (batch[name][:clips] // frame_length for name in ("shift", "lengths"))
            targets = roll(targets, shift, lengths, batch["speed"][:clips] if "speed" in batch else None)
        if recipe.train.targets == "centre":
            targets = targets[:, pool // 2 :: pool][:, : targets.shape[1] // pool]
        elif recipe.train.targets == "nearest":
            targets = targets[:, : targets.shape[1] // pool * pool].unflatten(1, (-1, pool)).float().mean(2)
        targets = mix(targets.float(), batch, 0, union) if "share" in batch else targets.float()
        labels["strong"] = targets * _unmasked(batch, targets.shape[1], pool) if "time_mask" in batch else targets
    if "weak" in batch:
        labels["weak"] = mix(batch["weak"].float(), batch, clips, union) if "share" in batch else batch["weak"].float()
    return labels


def _foreground(decibels: Tensor, batch: Tensors, recipe: Recipe) -> Tensors:
    if not (config := recipe.train.loss.foreground) or "weak" not in batch:
        return {}
    rows = slice(first := recipe.train.batch.strong, first + recipe.train.batch.weak)
    loud = loudness(decibels[rows], batch["lengths"][rows], recipe.model.time_pool, config)
    own = loud * batch["weak"][:, None]
    if "partner" not in batch:
        return {"foreground": own[None]}
    partner = batch["partner"][rows] - first
    other = own.index_select(0, partner) * (partner != torch.arange(len(own), device=own.device))[:, None, None]
    if (mixup := recipe.train.augment.mixup) and mixup.union:
        return {"foreground": torch.stack([own, other])}
    share = batch["share"][rows, None, None]
    return {"foreground": torch.stack([own * (1 - share), other * share])}
