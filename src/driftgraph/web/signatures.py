"""Routes whose parameters are those of a question, so that a new table or chart needs no code here."""

from collections.abc import Callable, Sequence
from inspect import Parameter, Signature, signature
from typing import Annotated, Any, get_type_hints

from fastapi import Query, Response

from driftgraph.questions.arguments import When, Words
from driftgraph.web.answers import Choice, Several, Text

_SOME = Annotated[list[str], Query(max_length=1000)]
_WHOLE = Query(ge=0, lt=1 << 32)
# The types of a question's arguments that HTTP spells in another way.
_IN_A_QUERY: dict[object, object] = {
    **dict.fromkeys((str, When), Text),
    **dict.fromkeys((str | None, When | None), Choice),
    **dict.fromkeys((Words, Sequence[str]), _SOME),
    **dict.fromkeys((Words | None, Sequence[str] | None), Several),
    **{int: Annotated[int, _WHOLE], int | None: Annotated[int | None, _WHOLE]},
}


def taking_arguments_of(
    question: Callable[..., Any], route: Callable[..., Response], without: Sequence[str] = ()
) -> Callable[..., Response]:
    """Spell out the route's `**arguments` as the question's own, after its Snapshot."""
    hints = get_type_hints(question)
    parameters = [each for each in signature(route).parameters.values() if each.kind != Parameter.VAR_KEYWORD]
    for each in list(signature(question).parameters.values())[1:]:
        if each.name not in without:
            kind = _IN_A_QUERY.get(hints[each.name], hints[each.name])
            is_one_of_several = kind in (_SOME, Several) and isinstance(each.default, str)
            parameters.append(
                each.replace(annotation=kind, default=[each.default] if is_one_of_several else each.default)
            )
    route.__signature__ = Signature([each.replace(kind=Parameter.KEYWORD_ONLY) for each in parameters])  # type: ignore[attr-defined]
    return route
