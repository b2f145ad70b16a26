import struct
import zlib

import numpy as np
import pytest
from PIL import Image, ImageOps

from suffice.data.load import load_sample
from suffice.errors import InputError
from tests.data.files import noise, photo, save, stripes


def raw_png(width, height, depth, rows):
    """An RGB PNG, written by hand because Pillow cannot write 16 bits a channel."""
    header = struct.pack(">IIBBBBB", width, height, depth, 2, 0, 0, 0)
    chunks = [(b"IHDR", header), (b"IDAT", zlib.compress(b"".join(b"\0" + row for row in rows))), (b"IEND", b"")]
    packed = (struct.pack(">I", len(d)) + kind + d + struct.pack(">I", zlib.crc32(kind + d)) for kind, d in chunks)
    return b"\x89PNG\r\n\x1a\n" + b"".join(packed)


def test_a_grey_jpeg_has_three_equal_channels(tmp_path):
    path = save(tmp_path / "a.jpg", noise()[..., 0])
    assert (load_sample(path).photo == np.asarray(Image.open(path))[..., None].repeat(3, axis=2)).all()


@pytest.mark.parametrize(("mode", "name"), [("P", "a.png"), ("RGBA", "a.PNG"), ("CMYK", "é à.tif"), ("RGB", "a.bmp")])
def test_colour_modes_keep_their_colours(tmp_path, mode, name):
    pixels = stripes((255, 0, 0), (0, 0, 255))
    assert (load_sample(save(tmp_path / name, Image.fromarray(pixels).convert(mode))).photo == pixels).all()


def test_colours_under_transparency_stay_hidden(tmp_path):
    path = save(tmp_path / "a.png", stripes((200, 0, 0, 0), (0, 0, 0, 128), (1, 2, 3, 255), width=3))
    assert load_sample(path).photo[0].tolist() == [[255, 255, 255], [127, 127, 127], [1, 2, 3]]


@pytest.mark.parametrize("name", ["a.jpg", "a.tif"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_photos_are_turned_as_pillow_turns_them(tmp_path, orientation, name):
    path = photo(tmp_path / name, orientation=orientation)
    with path.open("rb") as file:
        assert np.array_equal(load_sample(path).photo, ImageOps.exif_transpose(Image.open(file)))


@pytest.mark.parametrize(("values", "white"), [((0, 300, 26001), 65535), ((0, 300, 4000), 4095)])
def test_sixteen_bits_are_scaled_and_the_range_is_recorded(tmp_path, values, white):
    grey = stripes(*values, width=3, height=1, dtype=np.uint16)
    colour = raw_png(3, 1, 16, [np.repeat(values, 3).astype(">u2").tobytes()])
    for path in (save(tmp_path / "grey.png", grey), save(tmp_path / "rgb.png", colour)):
        sample = load_sample(path)
        assert sample.intensity == (0, white)
        assert sample.photo[0, :, 1] == pytest.approx(np.array(values) / white)


def test_a_stated_range_is_used_and_changes_the_digest():
    scan = stripes(-1000, 0, 3000, width=3, dtype=np.int16)
    with pytest.raises(InputError, match=r"from -1000 to 3000.*--intensity"):
        load_sample(scan)
    sample = load_sample(scan, intensity=(-1000, 1000))
    assert sample.photo[0, :, 0].tolist() == [0, 0.5, 1]
    assert sample.digest != load_sample(scan, intensity=(-1000, 3000)).digest


def test_one_image_is_the_same_as_bytes_floats_pil_and_tensor():
    import torch

    pixels = noise()
    tensor = torch.tensor(pixels / 255, requires_grad=True).permute(2, 0, 1)
    assert (load_sample(Image.fromarray(pixels)).photo == pixels).all()
    assert (load_sample(torch.tensor(pixels).permute(2, 0, 1)).photo == pixels).all()
    for floats in (pixels / 255, tensor, tensor[None], pixels.astype(np.float32)):
        assert load_sample(floats).photo == pytest.approx(pixels / 255, abs=1e-7)


def test_floats_are_not_quantised():
    floats = np.random.default_rng(0).random((5, 6, 3), np.float32) / 1000
    assert (load_sample(floats).photo == floats).all()


@pytest.mark.parametrize(
    ("image", "message"),
    [
        ((noise() / 255 - 0.45) / 0.22, "before normalising"),
        (np.full((5, 5), np.nan), "NaN"),
        (np.zeros((2, 5, 5, 3)), "shape"),
        (np.zeros((0, 5)), "no pixels"),
        (object(), "not numbers"),
    ],
)
def test_unusable_arrays_are_refused(image, message):
    with pytest.raises(InputError, match=message):
        load_sample(image)


def test_damaged_and_huge_files_are_refused_by_name(tmp_path):
    whole = photo(tmp_path / "a.jpg", 64, 64).read_bytes()
    for name, content, message in [
        ("cut.jpg", whole[: len(whole) // 2], "cut.jpg cannot be read: image file is truncated"),
        ("empty.jpg", b"", "empty.jpg is not a picture"),
        ("huge.png", raw_png(50_000, 50_000, 8, [b""]), "huge.png is over the limit of 150 million pixels"),
    ]:
        with pytest.raises(InputError, match=message):
            load_sample(save(tmp_path / name, content))
