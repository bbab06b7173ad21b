"""Checking an arm's own network, front end, losses and augmentations. This runs the user's code."""

import inspect
import sys
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from dataclasses import replace
from functools import cache

from sed_core.base.errors import InputError
from sed_core.base.plugin_settings import checked_settings
from sed_core.base.plugins import Plugin, plugins_in, resolve
from sed_core.frontends.config import FeatureConfig
from sed_core.models.config import UserModelConfig
from sed_pipelines.study.settings import Arm
from sed_pipelines.study.user_code import UserCode

_OF_EVERY_FRONT_END = ("sample_rate", "channel", "hop", "n_fft", "clip_seconds", "pad")
# A study is planned before its corpus is read. No usual number of frames is this number of classes.
_TRIAL_SECONDS, _TRIAL_CLASSES = 10.0, 7


@contextmanager
def _left_to_its_job() -> Iterator[None]:
    """An error in a user's code must cost only its arm. Its job meets it again, and shows the traceback."""
    try:
        with redirect_stdout(sys.stderr):
            yield
    except InputError:
        raise
    except (Exception, SystemExit):
        pass


class UserComponents:
    def __init__(self, code: UserCode) -> None:
        self._code = code
        self._find_bands, self._find_time_pool = cache(_find_bands), cache(_find_time_pool)

    def with_settings(self, arm: Arm, where: str) -> Arm:
        """With every setting checked and written out, and each component's digest."""
        if not any(plugins_in(arm)):
            return arm

        def checked[P: Plugin](plugin: P, key: str, offered: Collection[str] = ()) -> P:
            plugin = replace(plugin, found=self._code.found(plugin.kind))
            with _left_to_its_job():
                component = resolve(plugin.kind, plugin.found)
                return replace(plugin, settings=checked_settings(component, plugin, offered, f"{where}: {key}"))
            return plugin

        features, model, train = arm.features, arm.model, arm.train
        loss, augment = (
            {name: checked(plugin, f"train.{key}.{name}") for name, plugin in getattr(train, key).plugins.items()}
            for key in ("loss", "augment")
        )
        return replace(
            arm,
            features=features
            if features.is_log_mel
            else _without_unused(checked(features, "features", features.shared_settings)),
            model=checked(model, "model", ("features", "classes", "pooling_power"))
            if isinstance(model, UserModelConfig)
            else model,
            train=replace(
                train, loss=replace(train.loss, plugins=loss), augment=replace(train.augment, plugins=augment)
            ),
        )

    def with_sizes(self, arm: Arm, where: str) -> Arm:
        """The same, and with what running them shows: a front end's features, and a network's time pooling."""
        arm = self.with_settings(arm, where)
        trial = replace(arm.features, clip_seconds=arm.features.clip_seconds or _TRIAL_SECONDS)
        trial = FeatureConfig() if arm.auto else trial  # its own front end is not derived yet
        try:
            if not arm.features.is_log_mel:
                arm = replace(arm, features=_sized(arm.features, lambda: self._find_bands(trial)))
            if isinstance(model := arm.model, UserModelConfig):
                arm = replace(
                    arm,
                    model=_sized(
                        model, lambda: self._find_time_pool(model, arm.features.bands, trial.frames, _TRIAL_CLASSES)
                    ),
                )
        except InputError as error:
            raise InputError(f"{where}: {error}") from None
        return arm


def with_real_sizes(arm: Arm, classes: int) -> Arm:
    """A network that was written for one corpus's classes or window fails its trial, and gets a second one."""
    if not isinstance(model := arm.model, UserModelConfig) or not model.found or model.found.size:
        return arm
    return replace(
        arm, model=_sized(model, lambda: _find_time_pool(model, arm.features.bands, arm.features.frames, classes))
    )


def _without_unused(features: FeatureConfig) -> FeatureConfig:
    """Log-mel settings that a user's front end does not take go back to their defaults, so that no table shows them."""
    with _left_to_its_job():
        taken = {*inspect.signature(resolve(features.kind, features.found)).parameters, *_OF_EVERY_FRONT_END}
        unused = {name: value for name, value in FeatureConfig().shared_settings.items() if name not in taken}
        return features if "config" in taken else replace(features, **unused)
    return features


def _sized[P: Plugin](plugin: P, find: Callable[[], int]) -> P:
    assert plugin.found is not None
    # A broken contract is the code's fault too, not the study's.
    with suppress(InputError), _left_to_its_job():
        return replace(plugin, found=replace(plugin.found, size=find()))
    return plugin


def _find_bands(config: FeatureConfig) -> int:
    from sed_core.frontends.front_end import find_bands

    return find_bands(config)


def _find_time_pool(config: UserModelConfig, features: int, frames: int, classes: int) -> int:
    from sed_core.models.registry import find_time_pool

    return find_time_pool(config, features, frames, classes)
