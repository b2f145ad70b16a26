"""Downloading a model from Hugging Face: the only use of the network."""

import json
import re
from pathlib import Path

from suffice.errors import ModelError, cause
from suffice.progress import say

_WEIGHTS = ("model*.safetensors", "pytorch_model*.bin")


def fetch(name: str | Path, *, with_code: bool = False) -> Path:
    """The local folder of a model. One that is already in the cache is used without any request."""
    if Path(name).is_dir():
        return Path(name)
    from huggingface_hub import snapshot_download, try_to_load_from_cache
    from huggingface_hub.utils.tqdm import disable_progress_bars

    repo, described = str(name), ["*.json", "*.py"] if with_code else ["*.json"]
    try:
        config = try_to_load_from_cache(repo, "config.json")
        if isinstance(config, str) and _is_whole(Path(config).parent, with_code):
            return Path(config).parent
        with disable_progress_bars():
            files = snapshot_download(repo, dry_run=True, allow_patterns=[*described, *_WEIGHTS])
        if any(file.filename.endswith(".safetensors") for file in files):
            files = [file for file in files if not file.filename.endswith(".bin")]
        if missing := [file for file in files if file.will_download]:
            say(f"Downloading {repo} from Hugging Face ({sum(file.file_size or 0 for file in missing) / 1e6:.0f} MB).")
        return Path(snapshot_download(repo, allow_patterns=[file.filename for file in files]))
    except Exception as error:
        raise ModelError(
            f"{name} is not a folder here, and could not be fetched from Hugging Face ({cause(error)}). "
            "Check the name and the connection, or give the folder of a copy."
        ) from error


def is_timm(folder: Path) -> bool:
    return "architecture" in json.loads((folder / "config.json").read_bytes())


def _is_whole(folder: Path, with_code: bool) -> bool:
    """Other programs fetch only the files that they need, and a download can be cut short."""
    weights = [file for pattern in _WEIGHTS for file in folder.glob(pattern)]
    shards = re.search(r"-of-(\d+)", weights[0].name) if weights else None
    described = is_timm(folder) or (folder / "preprocessor_config.json").is_file()
    return (
        described and len(weights) >= (int(shards[1]) if shards else 1) and (not with_code or any(folder.glob("*.py")))
    )
