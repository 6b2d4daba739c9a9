"""Each call is written once, as a generator. This module runs it by blocking, or in an event loop."""

import functools
import select
from collections.abc import Callable, Coroutine, Generator
from typing import Any, ParamSpec, TypeVar, cast

P = ParamSpec("P")
T = TypeVar("T")

# It yields a descriptor that it waits to read, or None to let other tasks run. An interruption is thrown into it.
Steps = Generator[int | None, None, T]


def blocking(call: Callable[P, Steps[T]]) -> Callable[P, T]:
    @functools.wraps(call)
    def finish(*arguments: P.args, **options: P.kwargs) -> T:
        steps = call(*arguments, **options)
        interruption: BaseException | None = None
        while True:
            try:
                awaited = next(steps) if interruption is None else steps.throw(interruption)
            except StopIteration as end:
                return cast(T, end.value)
            try:
                interruption = None
                if awaited is not None:
                    poll = select.poll()
                    poll.register(awaited, select.POLLIN)
                    poll.poll()
            except BaseException as error:
                interruption = error

    finish.__module__ = "assize"  # where pickle finds it
    return finish


async def _until_readable(descriptor: int | None) -> None:
    import asyncio

    if descriptor is None:
        return await asyncio.sleep(0)
    loop, readable = asyncio.get_running_loop(), asyncio.Event()
    loop.add_reader(descriptor, readable.set)
    try:
        await readable.wait()
    finally:
        loop.remove_reader(descriptor)


def awaitable(call: Callable[P, Steps[T]]) -> Callable[P, Coroutine[Any, Any, T]]:
    @functools.wraps(call)
    async def finish(*arguments: P.args, **options: P.kwargs) -> T:
        steps = call(*arguments, **options)
        interruption: BaseException | None = None
        while True:
            try:
                awaited = next(steps) if interruption is None else steps.throw(interruption)
            except StopIteration as end:
                return cast(T, end.value)
            try:
                interruption = None
                await _until_readable(awaited)
            except GeneratorExit:
                steps.close()
                raise
            except BaseException as error:
                interruption = error

    finish.__module__ = "assize.aio"
    return finish
