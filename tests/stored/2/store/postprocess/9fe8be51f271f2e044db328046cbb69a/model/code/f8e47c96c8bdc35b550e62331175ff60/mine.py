from torch import nn


class Mlp(nn.Sequential):
    def __init__(self, features: int, classes: int, width: int = 8) -> None:
        super().__init__(nn.Linear(features, width), nn.Tanh(), nn.Linear(width, classes))
