"""Arguments that several commands take."""

from pathlib import Path
from typing import Annotated

import typer

_MODEL = "A Hugging Face name, a timm or transformers folder, a .onnx file, torchvision:NAME or file.py:function."

ModelName = Annotated[str, typer.Option("--model", help=_MODEL)]
RunFolder = Annotated[Path, typer.Argument(help="The --out folder of an audit.")]
