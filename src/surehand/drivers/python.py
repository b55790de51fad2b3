"""The `call` verb: a function in a Python file beside the flow."""

import asyncio
import inspect
import sys
import threading
import traceback
from collections.abc import Callable, Iterator, Mapping, Set
from concurrent.futures import Future
from dataclasses import asdict, is_dataclass
from datetime import date, time
from decimal import Decimal
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar

from surehand.core.actions.control import Call
from surehand.core.deadline import Deadline
from surehand.core.driver import Done, DriverConfig, Permit, ResolvedAction, Surface
from surehand.core.errors import Code, Doubt, Failure, did_you_mean
from surehand.core.secret import Secret
from surehand.core.values import BadCell, as_text

T = TypeVar("T")


class PythonDriver:
    def __init__(self, config: DriverConfig) -> None:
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
            # Last, so that the file can import its neighbours, and they cannot hide an installed package.
            if str(path.parent) not in sys.path:
                sys.path.append(str(path.parent))
            try:
                spec.loader.exec_module(module)
            except (Exception, SystemExit) as error:
                raise Failure(Code.APP_ERROR, _raised(path, error)) from None
            self._modules[path] = module
        found = getattr(self._modules[path], name, None)
        if not callable(found):
            fix = did_you_mean(name, vars(self._modules[path]))
            raise Failure(Code.NOT_FOUND, f'{path.name} has no function "{name}".', fix=fix)
        return found  # type: ignore[no-any-return]


@PythonSurface.handles(Call)
async def call(surface: PythonSurface, action: Call) -> ResolvedAction:
    file, _, name = action.function.rpartition(":")
    path = action.file(file)
    function = surface.function(path, name)
    given = _plain(action.args)
    args, keywords = ([], given) if isinstance(given, dict) else (given, {})

    try:
        inspect.signature(function).bind(*args, **keywords)
    except TypeError as error:
        raise Failure(Code.BAD_VALUE, f'"args" do not fit {name}: {error}.') from None

    async def invoke() -> Any:
        try:
            result = await in_thread(lambda: function(*args, **keywords))
            return _storable(await result if inspect.isawaitable(result) else result)
        except Exception as error:
            raise Doubt(Code.APP_ERROR, _raised(path, error)) from None

    async def perform(deadline: Deadline) -> Done:
        try:
            async with asyncio.timeout(deadline.left):
                return Done(f"{name} returned", await invoke())
        except TimeoutError:
            raise Doubt(Code.TIMEOUT, f"{name} did not return in {round(deadline.seconds, 1):g} s.") from None

    shown = action.args if isinstance(action.args, dict) else dict(enumerate(action.args, 1))
    return ResolvedAction(
        perform, place=str(path), values={str(key): as_text(value) for key, value in shown.items()}
    )


async def in_thread(function: Callable[[], T]) -> T:
    """As `asyncio.to_thread`, but a function that never returns does not keep the process from ending."""
    future: Future[T] = Future()
    future.set_running_or_notify_cancel()

    def work() -> None:
        try:
            future.set_result(function())
        except (SystemExit, StopIteration) as error:
            # A future cannot carry these.
            future.set_exception(RuntimeError(repr(error)).with_traceback(error.__traceback__))
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=work, name="surehand-call", daemon=True).start()
    return await asyncio.wrap_future(future)


def _storable(value: Any) -> Any:
    """A function's result as plain data, which is the same before and after a resume."""
    if is_dataclass(value) and not isinstance(value, type):
        value = asdict(value)
    if isinstance(value, Mapping):
        return {as_text(key): _storable(item) for key, item in value.items()}
    if isinstance(value, list | tuple | Set | Iterator):
        return [_storable(item) for item in value]
    if isinstance(value, float):
        return Decimal(as_text(value))
    return value if isinstance(value, str | int | Decimal | date | time | None) else str(value)


def _plain(value: Any) -> Any:
    if isinstance(value, BadCell):
        raise value.failure()
    if isinstance(value, Secret):
        return value.reveal()
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    return [_plain(item) for item in value] if isinstance(value, list) else value


def _raised(path: Path, error: BaseException) -> str:
    lines = [
        frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)
    ]
    place = f"{path.name}:{lines[-1]}" if lines else path.name
    return f"{place} raised {type(error).__name__}: {str(error).rstrip('.')}."
