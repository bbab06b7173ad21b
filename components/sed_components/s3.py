"""S3, set up by the usual AWS_* variables. This is the only module that imports boto3."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import boto3
from boto3.exceptions import Boto3Error
from boto3.s3.transfer import TransferConfig, create_transfer_manager
from botocore import exceptions
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError
from s3transfer.exceptions import RetriesExceededError
from tenacity import RetryCallState, Retrying, retry_if_exception, wait_fixed

from sed_components.redaction import without_credentials
from sed_core.base.errors import InputError, JobError

TRANSFERS = 16
# How long a server may be away in the middle of work.
PATIENCE_SECONDS = 600
_BROKEN_CONNECTION = (
    exceptions.ConnectionError,
    exceptions.HTTPClientError,
    exceptions.IncompleteReadError,
    RetriesExceededError,
)
_PART_BYTES = 16 * 2**20
_TRANSFER = TransferConfig(_PART_BYTES, TRANSFERS, _PART_BYTES, preferred_transfer_client="classic")
_SETTINGS = "AWS_ENDPOINT_URL, AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY"


@cache
def _client(patient: bool = True) -> Any:
    """Work waits out a server's restart. The check before any work answers within seconds."""
    config = Config(
        connect_timeout=10 if patient else 3,
        read_timeout=60 if patient else 3,
        retries={"mode": "standard", "total_max_attempts": 3 if patient else 2},
        max_pool_connections=2 * TRANSFERS,
    )
    return boto3.session.Session().client("s3", config=config)


def _code(error: BaseException) -> str:
    return str(error.response["Error"]["Code"]) if isinstance(error, ClientError) else ""


@contextmanager
def _unless(*codes: str) -> Iterator[None]:
    try:
        yield
    except ClientError as error:
        if _code(error) not in codes:
            raise


def _may_pass(error: BaseException) -> bool:
    if not isinstance(error, ClientError):
        return isinstance(error, _BROKEN_CONNECTION)
    # A server forgets uploads when it restarts. In a conflict, another writer is at it and may yet fail.
    is_transient = _code(error) in ("NoSuchUpload", "InvalidPart", "ConditionalRequestConflict")
    return is_transient or error.response["ResponseMetadata"].get("HTTPStatusCode", 0) in (500, 502, 503, 504)


def _is_out_of_patience(state: RetryCallState) -> bool:
    """Counted from the first failure, since a large transfer may have gone well for longer than that."""
    first = vars(state).setdefault("first_failure", state.outcome_timestamp)
    return bool(state.outcome_timestamp - first > PATIENCE_SECONDS)


class S3Object(NamedTuple):
    """`age` is in seconds by the server's clock. `tag` is an object's ETag, or an unfinished upload's id."""

    name: str
    size: int
    age: float
    tag: str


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
        except (BotoCoreError, ClientError, Boto3Error, RetriesExceededError, ValueError) as error:
            # A server's own message may quote the access key, so only its code is shown.
            reason = f"the server answered {_code(error)}" if _code(error) else without_credentials(str(error))
            raise kind(f"{self.uri}: {' '.join(reason.split())}. {advice}".strip()) from None

    def check(self, writable: bool = False) -> None:
        """Raise InputError, quickly, unless the folder can be listed, or written to."""
        with self._explained(InputError, f"Check that the bucket exists, and {_SETTINGS}."):
            if writable:
                _client(False).put_object(Bucket=self.bucket, Key=self.prefix + ".sedlab", Body=b"")
            _client(False).list_objects_v2(Bucket=self.bucket, Prefix=self.prefix, MaxKeys=1)

    def _patiently[T](self, request: Callable[[], T]) -> T:
        """boto3 repeats single requests for a while. This also repeats what a restart broke off halfway."""
        with self._explained():
            return Retrying(
                retry=retry_if_exception(_may_pass), stop=_is_out_of_patience, wait=wait_fixed(2), reraise=True
            )(request)

    def _listed(self, operation: str, field: str, within: str) -> list[S3Object]:
        def request() -> list[S3Object]:
            found = []
            for page in _client().get_paginator(operation).paginate(Bucket=self.bucket, Prefix=self.prefix + within):
                now = parsedate_to_datetime(page["ResponseMetadata"]["HTTPHeaders"]["date"])
                for item in page.get(field, ()):
                    age = (now - item.get("LastModified", item.get("Initiated", now))).total_seconds()
                    tag = item.get("ETag") or item.get("UploadId", "")
                    found.append(S3Object(item["Key"].removeprefix(self.prefix), item.get("Size", 0), max(0, age), tag))
            return found

        return self._patiently(request)

    def objects(self, within: str = "") -> list[S3Object]:
        """Those whose names start with `within`."""
        return self._listed("list_objects_v2", "Contents", within)

    def unfinished(self, within: str = "") -> list[S3Object]:
        """Uploads in parts that were never completed. They take space, but are no objects."""
        return self._listed("list_multipart_uploads", "Uploads", within)

    def etags(self, within: str = "") -> dict[str, str]:
        return {each.name: each.tag for each in self.objects(within)}

    def read(self, name: str) -> bytes | None:
        def request() -> bytes | None:
            with _unless("NoSuchKey"):
                return bytes(_client().get_object(Bucket=self.bucket, Key=self.prefix + name)["Body"].read())
            return None

        return self._patiently(request)

    def write_once(self, name: str, content: bytes) -> None:
        """Write the object unless it exists."""

        def request() -> None:
            with _unless("PreconditionFailed"):
                _client().put_object(Bucket=self.bucket, Key=self.prefix + name, Body=content, IfNoneMatch="*")

        self._patiently(request)

    def _transfer(self, files: Mapping[str, Path], start: Callable[[Any, str, str], Any], *harmless: str) -> None:
        """Side by side, and large files in parts. Files that have arrived are not sent again."""
        left = dict(files)

        def request() -> None:
            with create_transfer_manager(_client(), _TRANSFER) as manager:
                for name, transfer in [(name, start(manager, self.prefix + name, str(left[name]))) for name in left]:
                    with _unless(*harmless):
                        transfer.result()
                    del left[name]

        self._patiently(request)

    def upload(self, files: Mapping[str, Path]) -> None:
        self._transfer(files, lambda manager, key, path: manager.upload(path, self.bucket, key))

    def download(self, files: Mapping[str, Path]) -> None:
        """A file appears whole or not at all, and an object that is absent gives none."""
        for path in files.values():
            path.parent.mkdir(parents=True, exist_ok=True)
        self._transfer(files, lambda manager, key, path: manager.download(self.bucket, key, path), "404", "NoSuchKey")

    def delete(self, names: Sequence[str], unfinished: bool = False) -> None:
        for upload in (each for each in (self.unfinished() if unfinished else ()) if each.name in names):
            place = {"Bucket": self.bucket, "Key": self.prefix + upload.name, "UploadId": upload.tag}
            with self._explained(), _unless("NoSuchUpload"):
                _client().abort_multipart_upload(**place)
        for name in names:
            self._patiently(partial(_client().delete_object, Bucket=self.bucket, Key=self.prefix + name))
