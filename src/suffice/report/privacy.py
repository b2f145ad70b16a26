"""Keeps the machine's folders out of a page that will be mailed."""

import re

# A folder's name may hold spaces but does not end in one, which keeps the words between two paths.
_FOLDERS = re.compile(r"""(?<![^\s'"(\[=:,])(?:~|[A-Za-z]:)?[\\/]+(?:[^\\/\n]*[^\\/\s'"(][\\/]+)+""")


def without_folders(text: str) -> str:
    """The text with each absolute path cut down to its last part."""
    return _FOLDERS.sub("", text)
