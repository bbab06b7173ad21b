"""S3, set up by the usual AWS_* variables. This is the only module that imports boto3."""

import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import boto3
from boto3.exceptions import Boto3Error
from boto3.s3.transfer import TransferConfig, create_transfer_manager
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError

from sed_components.redaction import without_credentials
from sed_core.errors import InputError, JobError

TRANSFERS = 16
_PART_BYTES = 16 * 2**20
_TRANSFER = TransferConfig(_PART_BYTES, TRANSFERS, _PART_BYTES, preferred_transfer_client="classic")
_SETTINGS = "AWS_ENDPOINT_URL, AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY"


@cache
def _client(patient: bool = True) -> Any:
    """Work waits out a server's restart. The check before any work answers within seconds."""
    config = Config(
        connect_timeout=10 if patient else 3,
        read_timeout=60 if patient else 3,
        retries={"mode": "standard", "total_max_attempts": 10 if patient else 2},
        max_pool_connections=2 * TRANSFERS,
    )
    return boto3.session.Session().client("s3", config=config)


def _code(error: BaseException) -> str:
    return str(error.response["Error"]["Code"]) if isinstance(error, ClientError) else ""


@dataclass(frozen=True)
class S3Folder:
    """The objects under one prefix, by their names below it."""

    bucket: str
    prefix: str

    @classmethod
    def at(cls, uri: str) -> "S3Folder":
        bucket, _, prefix = uri.removeprefix("s3://").partition("/")
        return cls(bucket, "".join(f"{part}/" for part in prefix.split("/") if part))

    @property
    def uri(self) -> str:
        return f"s3://{self.bucket}/{self.prefix}".rstrip("/")

    @contextmanager
    def _explained(self, kind: type[Exception] = JobError, advice: str = "") -> Iterator[None]:
        try:
            yield
        except (BotoCoreError, ClientError, Boto3Error, ValueError) as error:
            # A server's own message may quote the access key, so only its code is shown.
            reason = f"the server answered {_code(error)}" if _code(error) else without_credentials(str(error))
            raise kind(f"{self.uri}: {' '.join(reason.split())}. {advice}".strip()) from None

    def check(self, writable: bool = False) -> None:
        """Raise InputError, quickly, unless the folder can be listed, or written to."""
        with self._explained(InputError, f"Check that the bucket exists, and {_SETTINGS}."):
            if writable:
                _client(False).put_object(Bucket=self.bucket, Key=self.prefix + ".sedlab", Body=b"")
            _client(False).list_objects_v2(Bucket=self.bucket, Prefix=self.prefix, MaxKeys=1)

    def etags(self, within: str = "") -> dict[str, str]:
        """Of every object whose name starts with `within`."""
        with self._explained():
            pages = _client().get_paginator("list_objects_v2").paginate(Bucket=self.bucket, Prefix=self.prefix + within)
            listed = (item for page in pages for item in page.get("Contents", ()))
            return {item["Key"].removeprefix(self.prefix): item["ETag"] for item in listed}

    def read(self, name: str) -> bytes | None:
        with self._explained():
            try:
                return bytes(_client().get_object(Bucket=self.bucket, Key=self.prefix + name)["Body"].read())
            except ClientError as error:
                if _code(error) != "NoSuchKey":
                    raise
        return None

    def write_once(self, name: str, content: bytes) -> None:
        """Write the object unless it exists."""
        with self._explained():
            for wait in (0.1, 1, 5, None):
                try:
                    _client().put_object(Bucket=self.bucket, Key=self.prefix + name, Body=content, IfNoneMatch="*")
                    return
                except ClientError as error:
                    if _code(error) == "PreconditionFailed":
                        return
                    # Another writer is at it, and may yet fail.
                    if _code(error) != "ConditionalRequestConflict" or wait is None:
                        raise
                    time.sleep(wait)

    def upload(self, files: Mapping[str, Path]) -> None:
        """Side by side, and large files in parts."""
        with self._explained(), create_transfer_manager(_client(), _TRANSFER) as manager:
            for transfer in [
                manager.upload(str(path), self.bucket, self.prefix + name) for name, path in files.items()
            ]:
                transfer.result()

    def download(self, files: Mapping[str, Path]) -> None:
        """As `upload`. A file appears whole or not at all, and an object that is absent gives none."""
        for path in files.values():
            path.parent.mkdir(parents=True, exist_ok=True)
        with self._explained(), create_transfer_manager(_client(), _TRANSFER) as manager:
            for transfer in [
                manager.download(self.bucket, self.prefix + name, str(path)) for name, path in files.items()
            ]:
                try:
                    transfer.result()
                except ClientError as error:
                    if _code(error) not in ("404", "NoSuchKey"):
                        raise

    def delete(self, within: str) -> None:
        """Every object whose name starts with `within`."""
        with self._explained():
            for name in self.etags(within):
                _client().delete_object(Bucket=self.bucket, Key=self.prefix + name)
