"""What is taken out of a study's warnings before they are passed on."""

import re

_EXAMPLES = re.compile(r"(?<=\d) \(.*\)\.$", re.DOTALL)  # of what was left out: files, rows and bits of text


def without_examples(warning: str) -> str:
    return _EXAMPLES.sub(".", warning)
