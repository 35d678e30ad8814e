"""The address of a server of the user's own."""

import re


def is_address(source: str) -> bool:
    return source.lower().startswith(("http://", "https://"))


def host_of(address: str) -> str:
    """Without any user name or password, so that it can be shown."""
    return re.split("[/?#]", address.partition("://")[2])[0].rpartition("@")[2]


def split_address(address: str) -> tuple[str, str]:
    """The server's own address, and the model that is named after a "#", if any."""
    url, _, name = address.partition("#")
    return url.strip(), name.strip()
