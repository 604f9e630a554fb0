"""Fetching an encoder from Hugging Face. This is the only code that opens the network, and it sends no text.

The hub's own download reports progress, and so would hear Cancel, only every 10 MB.
"""

import json
import os
import re
import shutil
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from ..base.errors import LogLogError, reason_for
from ..base.folders import draft_folder, open_private
from ..base.progress import Progress
from ..base.system import when_unlocked
from ..corpus.limits import size_text
from ..runtime.cache import ENCODERS, record_checksum
from .catalogue import PINNED, HubFile, HubModel
from .layout import PROMPTS, SECOND, files_in, needed_files, sha256_of
from .store import folder_of

T = TypeVar("T")

CHUNK = 1 << 16
PAUSES = (1, 2, 4, 8)  # seconds before each further try
PASSING_TROUBLES = (429, 500, 502, 503, 504)
STILL_WORKS = "Everything but the encoder works without it."


@contextmanager
def _hub(name: str) -> Iterator[Any]:
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    import httpx2
    import huggingface_hub
    from huggingface_hub import errors

    try:
        huggingface_hub.get_session()  # which reads the settings below, and connects to nothing
    except (ValueError, httpx2.InvalidURL):
        raise LogLogError(
            "The proxy in ALL_PROXY, HTTPS_PROXY or HTTP_PROXY cannot be used. "
            f"Its address must begin with http://, https:// or socks5://. {STILL_WORKS}"
        ) from None
    except OSError as error:
        raise LogLogError(
            f"The certificates in SSL_CERT_FILE or SSL_CERT_DIR cannot be read: {reason_for(error)}. {STILL_WORKS}"
        ) from None
    try:
        yield huggingface_hub
    except errors.HFValidationError:
        raise LogLogError(f"“{name}” is not a name on Hugging Face. One looks like owner/model.") from None
    except (errors.HfHubHTTPError, httpx2.HTTPStatusError) as error:
        if (status := error.response.status_code) in (401, 403, 404):
            raise LogLogError(f"There is no folder “{name}”, and Hugging Face offers no such encoder.") from None
        raise LogLogError(f"Hugging Face answered with error {status}. Try again later. {STILL_WORKS}") from None
    except (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.ProxyError, errors.OfflineModeIsEnabled):
        raise LogLogError(f"Hugging Face could not be reached. Is this computer online? {STILL_WORKS}") from None
    except httpx2.HTTPError:
        raise LogLogError(f"The download was interrupted, and nothing was kept. Try again. {STILL_WORKS}") from None
    except OSError as error:
        raise LogLogError(f"The encoder could not be stored: {reason_for(error)}.") from None


def _retried(request: Callable[[], T], progress: Progress) -> T:
    """A busy server or a dropped connection gets a few more tries. The library's own waiting would not hear Cancel."""
    import httpx2
    from huggingface_hub.errors import HfHubHTTPError

    for pause in PAUSES:
        try:
            return request()
        except (HfHubHTTPError, httpx2.HTTPStatusError) as error:
            if error.response.status_code not in PASSING_TROUBLES:
                raise
        except (httpx2.ReadError, httpx2.ReadTimeout, httpx2.RemoteProtocolError):
            pass
        for _ in range(10 * pause):
            progress.check()
            time.sleep(0.1)
    return request()


def _timeout() -> float:
    from huggingface_hub import constants

    return constants.HF_HUB_DOWNLOAD_TIMEOUT


def _url(hub: Any, repository: str, revision: str, name: str) -> str:
    return str(hub.hf_hub_url(repository, name, revision=revision, endpoint=os.environ.get("HF_ENDPOINT")))


def look_up(name: str, progress: Progress) -> HubModel:
    """What there is to download. For a pinned encoder this opens no connection."""
    if name in PINNED:
        return PINNED[name]
    progress.report(0, f"Looking up {name}")
    with _hub(name) as hub:
        timeout = _timeout()
        api = hub.HfApi(os.environ.get("HF_ENDPOINT"), token=False)
        try:
            info = _retried(partial(api.model_info, name, timeout=timeout), progress)
        except (TypeError, KeyError, json.JSONDecodeError):
            raise LogLogError("The answer did not come from Hugging Face. Does this network want a log-in?") from None
        # A name from the server becomes a path here.
        offered = [each.rfilename for each in info.siblings or () if re.fullmatch(r"(\w+/)?\w[\w.-]*", each.rfilename)]
        files = []
        for file in progress.each(needed_files(offered, name)):
            url = _url(hub, name, info.sha, file)
            about = _retried(partial(hub.get_hf_file_metadata, url, token=False, timeout=timeout), progress)
            files.append(HubFile(file, about.size or 0, about.etag if len(about.etag or "") == 64 else ""))
    return HubModel(name, name, info.sha, tuple(files))


def _chunks(hub: Any, url: str) -> Generator[bytes]:
    with hub.get_session().stream("GET", url, follow_redirects=True, timeout=_timeout()) as response:
        response.raise_for_status()
        yield from response.iter_bytes(CHUNK)


def _is_sound(file: HubFile, path: Path) -> bool:
    return file.size in (0, path.stat().st_size) and file.sha256 in ("", sha256_of(path))


def _fetch(hub: Any, part: HubModel, folder: Path, progress: Progress, message: str) -> None:
    folder.mkdir(mode=0o700)
    received, size = 0, sum(file.size for file in part.files)

    def fetch(file: HubFile) -> int:
        url = _url(hub, part.repository, part.revision, file.name)
        with open_private(folder / file.name) as output, closing(_chunks(hub, url)) as chunks:
            for chunk in chunks:
                output.write(chunk)
                progress.report((received + output.tell()) / max(size, 1), message)
            return output.tell()

    for file in part.files:
        (folder / file.name).parent.mkdir(mode=0o700, exist_ok=True)
        received += _retried(partial(fetch, file), progress)
        if not _is_sound(file, folder / file.name):
            raise LogLogError(f"The download was damaged, and nothing was kept. Try again. {STILL_WORKS}")
    if part.prefix:
        with open_private(folder / PROMPTS) as output:
            output.write(json.dumps({"prompts": {"own": part.prefix}, "default_prompt_name": "own"}).encode())


def download(hub_model: HubModel, progress: Progress) -> Path:
    """The folder appears whole and checked, or not at all."""
    target = folder_of(hub_model.name)
    message = f"Downloading the encoder ({size_text(hub_model.size)})"
    progress.report(0, message)
    second = hub_model.second
    first_share = 1 - second.size / hub_model.size if second else 1
    with _hub(hub_model.repository) as hub, draft_folder(ENCODERS.prepare()) as staging:
        draft = staging / "encoder"
        _fetch(hub, hub_model, draft, progress.part(0, first_share), message)
        if second:
            _fetch(hub, second, draft / SECOND, progress.part(first_share, 1), message)
        record_checksum(draft, files_in(draft), progress)
        shutil.rmtree(target, ignore_errors=True)
        when_unlocked(lambda: draft.replace(target))
    return target
