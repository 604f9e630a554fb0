"""The two programs' entry points. Loading their libraries takes a moment, in which Ctrl-C must not give a traceback."""

import gc
import os
import signal

from .engine.base.system import keep_blas_to_one_thread

OBJECTS_BETWEEN_COLLECTIONS = 200_000  # loading the libraries makes about so many, and no garbage


def _quit_on_interrupt() -> None:
    """While there is nothing to tidy up. A KeyboardInterrupt inside an import can surface as any error at all."""
    signal.signal(signal.SIGINT, lambda *_: os._exit(130))


def prepare() -> None:
    _quit_on_interrupt()
    # OpenBLAS's idle threads otherwise spin for a tenth of a second, on the cores that the trials need.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "16")
    keep_blas_to_one_thread()


def command_line() -> int:
    prepare()
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    from .cli.main import main

    try:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        return main()
    except KeyboardInterrupt:
        return 130
    finally:
        _quit_on_interrupt()
        gc.freeze()  # or Python walks every library's objects on its way out


def window() -> int:
    prepare()
    from .ui.app import main

    return main()
