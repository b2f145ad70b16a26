"""`suffice annotate`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from suffice.progress import printable, say
from suffice.records.mask_options import MaskOptions
from suffice.records.option import changed


def annotate(
    photos: Annotated[Path, typer.Argument(help="A folder of photos, perhaps with a folder a class.", exists=True)],
    *,
    out: Annotated[Path, typer.Option(help="The new data set's folder. An unfinished one there is continued.")],
    masks: MaskOptions,
    format: Annotated[
        Literal["masks", "coco"], typer.Option(help="Index masks with concepts.txt, or COCO for a labelling tool.")
    ] = "masks",
    device: Annotated[str | None, typer.Option(help="cpu, cuda and so on. Default: cuda where there is one.")] = None,
) -> None:
    """Make masks for photos that have none, and write a data set."""
    from suffice.api.annotate import annotate

    data = annotate(photos, out=out, format=format, device=device, **changed(masks))
    for problem in data.problems:
        say(problem)
    print(printable(f"{out} holds {len(data):,} photos with masks. Check them with `suffice inspect`."))
    raise typer.Exit(1 if data.problems else 0)
