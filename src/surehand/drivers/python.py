"""The `call` verb: a function in a Python file beside the flow."""

import asyncio
import inspect
import sys
import traceback
from collections.abc import Callable, Mapping
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any

from surehand.core.actions.control import Call
from surehand.core.deadline import Deadline
from surehand.core.driver import Aim, Done, Permit, Surface, Workplace
from surehand.core.errors import Code, Doubt, Failure, did_you_mean
from surehand.core.secret import Secret


class PythonDriver:
    def __init__(self, workplace: Workplace) -> None:
        self._modules: dict[Path, ModuleType] = {}

    async def open(self, permit: Permit) -> Surface:
        return PythonSurface(self._modules)

    async def close(self) -> None:
        self._modules.clear()


class PythonSurface(Surface):
    def __init__(self, modules: dict[Path, ModuleType]) -> None:
        self._modules = modules

    def function(self, path: Path, name: str) -> Callable[..., Any]:
        if path not in self._modules:
            spec = spec_from_file_location(f"surehand_call_{abs(hash(path))}", path)
            if not path.is_file() or spec is None or spec.loader is None:
                raise Failure(Code.NOT_FOUND, f"There is no file {path}.")
            sys.modules[spec.name] = module = module_from_spec(spec)
            try:
                spec.loader.exec_module(module)
            except Exception as error:
                raise Failure(Code.APP_ERROR, _raised(path, error)) from None
            self._modules[path] = module
        found = getattr(self._modules[path], name, None)
        if not callable(found):
            fix = did_you_mean(name, vars(self._modules[path]))
            raise Failure(Code.NOT_FOUND, f'{path.name} has no function "{name}".', fix=fix)
        return found  # type: ignore[no-any-return]


@PythonSurface.handles(Call)
async def call(surface: PythonSurface, action: Call) -> Aim:
    file, _, name = action.function.rpartition(":")
    path = action.file(file)
    function = surface.function(path, name)
    given = _plain(action.args)
    args, keywords = ([], given) if isinstance(given, dict) else (given, {})

    async def perform(deadline: Deadline) -> Done:
        try:
            async with asyncio.timeout(deadline.left):
                result = await asyncio.to_thread(function, *args, **keywords)
                return Done(f"{name} returned", await result if inspect.isawaitable(result) else result)
        except TimeoutError:
            raise Doubt(Code.TIMEOUT, f"{name} did not return in {deadline.seconds:g} s.") from None
        except (Exception, SystemExit) as error:
            raise Doubt(Code.APP_ERROR, _raised(path, error)) from None

    return Aim(perform, place=str(path), values={"arguments": repr(action.args)})


def _plain(value: Any) -> Any:
    if isinstance(value, Secret):
        return value.reveal()
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    return [_plain(item) for item in value] if isinstance(value, list) else value


def _raised(path: Path, error: BaseException) -> str:
    lines = [
        frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)
    ]
    return f"{path.name}{f':{lines[-1]}' if lines else ''} raised {type(error).__name__}: {error}."
