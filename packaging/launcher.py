"""The script of both executables; the name it runs under picks the front."""

import os
import sys
from pathlib import Path

from loglog_gui.engine.runtime import worker

os.environ["NUMBA_CACHE_LOCATOR_CLASSES"] = "kernel_cache.Locator"

if sys.argv[1:] == [worker.FLAG]:
    from loglog_gui.engine.runtime.worker import serve as main
elif Path(sys.executable).stem == "loglog":
    from loglog_gui.launch import command_line as main
elif sys.argv[1:2] == ["--smoke-test"]:
    from loglog_gui.launch import prepare

    prepare()  # as for the window, and before the driver loads numpy
    from smoke_driver import main
else:
    from loglog_gui.launch import window as main

sys.exit(main())
