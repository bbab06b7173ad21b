"""Checking an arm's own network, front end, losses and augmentations. This runs the user's code."""

import sys
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from dataclasses import replace
from functools import cache
from typing import TypeVar

from sed_core.base.errors import InputError
from sed_core.base.plugin_settings import checked_settings
from sed_core.base.plugins import Plugin, plugins_in, resolve
from sed_core.frontends.config import FeatureConfig
from sed_core.models.config import UserModelConfig
from sed_pipelines.study.settings import Arm
from sed_pipelines.study.user_code import UserCode

P = TypeVar("P", bound=Plugin)
# Where the window is still to be chosen from the corpus.
_TRIAL_SECONDS = 10.0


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

        def checked(plugin: P, key: str, offered: Collection[str] = ()) -> P:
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
            features=features if features.is_log_mel else checked(features, "features", features.shared_settings),
            model=checked(model, "model", ("features", "classes")) if isinstance(model, UserModelConfig) else model,
            train=replace(
                train, loss=replace(train.loss, plugins=loss), augment=replace(train.augment, plugins=augment)
            ),
        )

    def with_sizes(self, arm: Arm, where: str) -> Arm:
        """The same, and with what running them shows: a front end's features, and a network's time pooling."""
        arm = self.with_settings(arm, where)
        trial = replace(arm.features, clip_seconds=arm.features.clip_seconds or _TRIAL_SECONDS)
        try:
            if not arm.features.is_log_mel:
                arm = replace(arm, features=_sized(arm.features, lambda: self._find_bands(trial)))
            if isinstance(model := arm.model, UserModelConfig):
                arm = replace(
                    arm, model=_sized(model, lambda: self._find_time_pool(model, arm.features.bands, trial.frames))
                )
        except InputError as error:
            raise InputError(f"{where}: {error}") from None
        return arm


def _sized(plugin: P, find: Callable[[], int]) -> P:
    assert plugin.found is not None
    # A broken contract is the code's fault too, not the study's.
    with suppress(InputError), _left_to_its_job():
        return replace(plugin, found=replace(plugin.found, size=find()))
    return plugin


def _find_bands(config: FeatureConfig) -> int:
    from sed_core.frontends.front_end import find_bands

    return find_bands(config)


def _find_time_pool(config: UserModelConfig, features: int, frames: int) -> int:
    from sed_core.models.registry import find_time_pool

    return find_time_pool(config, features, frames)
