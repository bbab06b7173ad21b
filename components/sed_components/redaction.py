"""Keeping credentials out of messages and records."""

import re

from sed_core.base.errors import InputError


def without_credentials(text: str) -> str:
    """With `user:password@` taken out of each URI."""
    return re.sub(r"(?<=://)\S*@", "", text)


def is_s3(location: str) -> bool:
    """Whether a location is on S3, not a path. Locations are recorded, so one that holds a secret is refused."""
    scheme, separator, rest = location.partition("://")
    if not separator:
        return False
    if scheme != "s3":
        raise InputError(f"{scheme}:// is not supported. Give a path, or s3://BUCKET/PREFIX.")
    if re.search(r"^[^/]*[@:]|\?", rest):
        raise InputError("an s3:// address takes only a bucket and a prefix. Give the rest in the AWS_* variables.")
    return True
