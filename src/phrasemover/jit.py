"""The decorators that compile the package's kernels, and their cache on disk."""

import functools
import hashlib
import logging
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar, cast

from numba.core import caching, config
from numba.core.registry import CPUDispatcher
from numba.core.runtime import rtsys
from numba.core.types.misc import unliteral

from phrasemover import cache

Function = TypeVar("Function", bound=Callable[..., Any])

_PACKAGE = "phrasemover."


def kernel(function: Function) -> Function:
    """Compile with strict arithmetic, release the GIL, and keep the machine code on disk.

    Numba crashes if Ctrl-C comes as it hands a named tuple back to Python. A kernel that returns
    one is called only by other kernels, or through `parallel.on_own_thread`.

    A kernel that calls a NumPy reduction, such as `sum` or `max`, imports SciPy when it loads.
    """
    return _compile(function, {"fastmath": False, "_nrt": True}, cached=True)


def fast_kernel(function: Function) -> Function:
    """A kernel whose sums may be reordered and fused. Infinity and NaN still work."""
    return _compile(function, {"fastmath": {"reassoc", "contract"}, "_nrt": True}, cached=True)


def inline(function: Function) -> Function:
    """A small helper that becomes part of each kernel that calls it. Its arithmetic is strict."""
    # Left unset, fastmath would be taken from whichever caller happened to be compiled first.
    return _compile(function, {"forceinline": True, "fastmath": False, "_nrt": True}, cached=False)


def leaf_kernel(function: Function) -> Function:
    """A kernel that allocates nothing, and so need not count references to its arrays."""
    return _compile(function, {"fastmath": False, "_nrt": False}, cached=True)


def step(function: Function) -> Function:
    """Part of a leaf kernel. Python cannot call it, which makes it quicker to compile."""
    options = {"forceinline": True, "fastmath": False, "_nrt": False, "no_cpython_wrapper": True}
    return _compile(function, options, cached=False)


class _Dispatcher(CPUDispatcher):
    def get_call_template(self, args: Any, kws: Any) -> Any:
        # Left alone, Numba compiles a callee once more for each constant that is passed to it.
        plain = tuple(unliteral(argument) for argument in args)
        named = {name: unliteral(argument) for name, argument in kws.items()}
        return super().get_call_template(plain, named)


class _Locator(caching._SourceFileBackedLocatorMixin, caching._CacheLocator):
    """Keeps machine code in $NUMBA_CACHE_DIR, else beside its source, else in our own cache."""

    def __init__(self, function: Callable[..., Any], file: str) -> None:
        self._py_file, self._lineno = file, function.__code__.co_firstlineno
        self._folder = _code_folder(Path(file).parent, self.get_suitable_cache_subpath(file))

    def get_cache_path(self) -> str:
        return str(self._folder)

    def ensure_cache_path(self) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)


@functools.cache
def _code_folder(package: Path, name: str) -> Path:
    chosen = getattr(config, "CACHE_DIR", "")
    folder = Path(chosen, name) if chosen else package / "__pycache__"
    return folder if cache.make_writable(folder) else cache.cache_dir("kernels") / name


class _CacheImpl(caching.CompileResultCacheImpl):
    _locator_classes = (_Locator,)


class _Cache(caching.FunctionCache):
    """Numba's cache, which also goes stale when a callee in another file changes."""

    _impl_class = _CacheImpl

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._cache_file = caching.IndexDataCacheFile(
            cache_path=self.cache_path,
            filename_base=self._impl.filename_base,
            source_stamp=_source_stamp(function.__module__),
        )

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        compiled = None
        # A damaged or outdated file can fail to unpickle in any way; compiling is the cure.
        try:
            # Numba would first import its whole compiler, of which cached code needs only this.
            rtsys.initialize(target_context)
            compiled = self._load_overload(sig, target_context)
        except Exception:
            with suppress(OSError):
                self.flush()
        if compiled is None:
            _announce_once()
        return compiled

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(OSError):
            super().save_overload(sig, data)


def _compile(function: Function, options: dict[str, Any], cached: bool) -> Function:
    shared = {"nopython": True, "nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
    dispatcher = _Dispatcher(function, locals={}, targetoptions=shared | options)
    if cached:
        with suppress(RuntimeError, OSError):  # such as a function that has no source file
            dispatcher._cache = _Cache(function)
    return cast(Function, dispatcher)


@functools.cache
def _announce_once() -> None:
    logging.getLogger("phrasemover").info(
        "Compiling kernels for this processor, which takes some seconds. "
        "Later runs load the result from a cache."
    )


@functools.cache
def _source_stamp(module_name: str) -> str:
    """A digest of a module and of the package's modules that it imports from, at any depth."""
    names = {module_name}
    pending = [module_name]
    while pending:
        found = _imported_modules(sys.modules[pending.pop()]) - names
        names |= found
        pending += found
    digest = hashlib.sha256()
    for name in sorted(names):
        digest.update(Path(sys.modules[name].__file__ or "").read_bytes())
    return digest.hexdigest()


def _imported_modules(module: ModuleType) -> set[str]:
    names = {
        value.__name__ if isinstance(value, ModuleType) else getattr(value, "__module__", None)
        for value in list(vars(module).values())
    }
    # A package's attributes depend on what has been imported so far, so it cannot be followed.
    return {
        name
        for name in names
        if isinstance(name, str)
        and name.startswith(_PACKAGE)
        and not hasattr(sys.modules[name], "__path__")
    }
