"""Names from a browser that become names of files and folders, on any system."""

import re

from driftgraph.errors import InputError

_LONGEST = 200  # bytes
_NOWHERE_ALLOWED = re.compile(r'[\x00-\x1f<>:"/\\|?*\ud800-\udfff]')
_DEVICES = re.compile(r"(con|prn|aux|nul|conin\$|conout\$|com[\d¹²³]|lpt[\d¹²³]) *(\..*)?", re.IGNORECASE)


def is_plain(name: str) -> bool:
    """Whether the name stands for one entry of a folder, and is not hidden."""
    if not name or _NOWHERE_ALLOWED.search(name) or _DEVICES.fullmatch(name):
        return False
    return name[0] not in ". " and name[-1] not in ". " and len(name.encode()) <= _LONGEST


def plain(name: str, what: str) -> str:
    if not is_plain(name):
        raise InputError(
            f"{name[:80]!r} cannot name {what}. Choose a name of up to {_LONGEST} bytes, with none of "
            '< > : " / \\ | ? * and no full stop or space at either end.'
        )
    return name
