"""What is fixed when the pipeline is compiled."""

from dataclasses import dataclass

VOLUME_PATH = "/data"
_SECRET_KEYS = (
    "AWS_ACCESS_KEY_ID",
    "AWS_DEFAULT_REGION",
    "AWS_ENDPOINT_URL",
    "AWS_SECRET_ACCESS_KEY",
    "AWS_SESSION_TOKEN",
    "MLFLOW_TRACKING_PASSWORD",
    "MLFLOW_TRACKING_TOKEN",
    "MLFLOW_TRACKING_URI",
    "MLFLOW_TRACKING_USERNAME",
    "SEDLAB_CACHE",
    "SEDLAB_KFP_URL",
    "SEDLAB_MLFLOW_URL",
    "SEDLAB_STALL_SECONDS",
    "SEDLAB_YOUTUBE_CLIPS_AN_HOUR",
    "SEDLAB_YOUTUBE_COOKIES",
)
# The variable under which a pod gets each key. KFP's launcher would take AWS_* for its own uploads.
SECRET_VARIABLES = {key: f"SEDLAB_{key}" if key.startswith("AWS_") else key for key in _SECRET_KEYS}


@dataclass(frozen=True)
class Deployment:
    """`image` and `store` are the form's defaults. `volume` is a claim that every pod mounts at /data."""

    # No registry answers to this name, so a pipeline compiled without an image cannot pull a stranger's.
    image: str = "localhost/sedlab:0.1.0"
    store: str = "s3://sedlab/store"
    secret: str = "sedlab"
    volume: str | None = None
    parallelism: int = 8
