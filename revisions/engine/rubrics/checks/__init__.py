"""The kinds of check. A class in this folder with a literal `kind` is one; forms and files follow its fields."""

import pkgutil
from importlib import import_module
from typing import TYPE_CHECKING, Union, get_args

from revisions.engine.rubrics.checks.base import Check

_MODULES = [import_module(f"{__name__}.{module.name}") for module in pkgutil.iter_modules(__path__)]

KINDS: dict[str, type[Check]] = {
    kind: found
    for module in _MODULES
    for found in vars(module).values()
    if isinstance(found, type) and issubclass(found, Check)
    for kind in get_args(found.model_fields["kind"].annotation)
}

if TYPE_CHECKING:
    AnyCheck = Check
else:
    AnyCheck = Union[tuple(KINDS.values())]  # noqa: UP007
