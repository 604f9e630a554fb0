"""The two programs' entry points. Loading their libraries takes a moment, in which Ctrl-C must not give a traceback."""

import os
import signal


def _quit_on_interrupt() -> None:
    """While there is nothing to tidy up. A KeyboardInterrupt inside an import can surface as any error at all."""
    signal.signal(signal.SIGINT, lambda *_: os._exit(130))


def command_line() -> int:
    _quit_on_interrupt()
    from .cli.main import main

    try:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        return main()
    except KeyboardInterrupt:
        return 130
    finally:
        _quit_on_interrupt()


def window() -> int:
    _quit_on_interrupt()
    from .ui.app import main

    return main()
