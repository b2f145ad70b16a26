"""What several commands share."""

import json
from pathlib import Path
from typing import Annotated, Any

import typer

_MODEL = "A Hugging Face name, a timm or transformers folder, a .onnx file, torchvision:NAME or file.py:function."

ModelName = Annotated[str, typer.Option("--model", help=_MODEL)]
RunFolder = Annotated[Path, typer.Argument(metavar="RUN", help="The --out folder of an audit.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON instead of text.")]


def show(result: Any, as_json: bool) -> None:
    """Print a result that has `to_json` and a text form."""
    print(json.dumps(result.to_json()) if as_json else result)
