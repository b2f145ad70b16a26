import numpy as np
import pytest
from scipy.ndimage import gaussian_filter

import suffice
from suffice.masking.blend import Blender
from suffice.masking.view import frame
from suffice.models.preprocessing import Preprocessing
from tests import toy


def geometry(resize, size=(32, 32), resize_to=(40, 40), **more):
    return Preprocessing(size, resize, resize_to, (0, 0, 0), (1, 1, 1), **more)


@pytest.mark.parametrize("like_transformers", [False, True])
@pytest.mark.parametrize("resize", ["crop", "squash"])
def test_a_mask_lands_on_its_own_pixels_after_the_crop(resize, like_transformers):
    mask = np.zeros((121, 203), np.uint8)
    mask[30:70, 70:111], mask[80:, 120:150], mask[:, :12] = 1, 2, 3
    sample = suffice.load_sample(np.array(list(toy.COLOURS.values()), np.uint8)[mask], mask, names=toy.NAMES)
    view = frame(sample, geometry(resize, like_transformers=like_transformers), suffice.Settings())
    assert (view.concepts, view.cropped) == (("background", "flower", "leaf"), ("wave",))
    colours = np.array([toy.COLOURS[name] for name in view.concepts]) / 255
    nearest = np.linalg.norm(view.photo[:, :, None] - colours, axis=-1).argmin(-1)
    assert (nearest != view.mask).sum() <= 4  # A corner's colour is mostly its neighbour's.
    assert sum(view.areas) == pytest.approx(1)


def test_bytes_and_floats_of_one_photo_give_the_same_input():
    photo, mask = toy.scene(["sun", "leaf"])
    views = [
        frame(suffice.load_sample(pixels, mask, names=toy.NAMES), geometry("crop"), suffice.Settings())
        for pixels in (photo, photo / 255)
    ]
    assert (views[0].photo == views[1].photo).all()


def test_floats_are_never_quantised():
    fitted = geometry("crop").fit(np.full((50, 70, 3), 0.12345, np.float32))
    assert fitted == pytest.approx(0.12345, abs=1e-6)


@pytest.mark.parametrize("fill", ["blur", "zero", "mean"])
def test_a_picture_is_the_fill_under_the_feathered_mask(fill):
    settings = suffice.Settings(fill=fill, feather=0.04)
    view = frame(toy.sample(["sun", "leaf", "wave"]), geometry("squash", (24, 40), (24, 40)), settings)
    under = {"blur": gaussian_filter(view.photo, (0.085 * 24,) * 2 + (0,)), "zero": 0, "mean": view.photo.mean((0, 1))}
    opacity = gaussian_filter(np.isin(view.mask, [1, 3]).astype(float), 0.04 * 24)[..., None]
    some, everything = Blender(view, settings).pictures([0b1010, 0b1111]).permute(0, 2, 3, 1).numpy()
    assert some == pytest.approx(opacity * view.photo + (1 - opacity) * under[fill], abs=1e-5)
    assert everything == pytest.approx(view.photo, abs=1e-6)


@pytest.mark.parametrize("side", [224, 448])
@pytest.mark.parametrize("feather", [0, 0.01])
def test_a_model_that_looks_only_at_a_three_pixel_defect_is_explained_by_it(side, feather):
    photo, mask = np.full((side, side, 3), 40, np.uint8), np.zeros((side, side), np.uint8)
    photo[100, 100:103], mask[100, 100:103], mask[150:] = 255, 1, 2
    sample = suffice.load_sample(photo, mask, names=["background", "defect", "table"])

    def brightest(images):
        return (images.max((1, 2, 3)) - 40 / 255).clip(0, 1)

    model = suffice.load_model(
        brightest, size=224, resize="squash", classes=["fine", "faulty"], outputs="probabilities"
    )
    explanation = suffice.explain(model, sample, target="faulty", feather=feather)
    assert explanation.sets == [{"defect"}]
    assert [found.concepts for found in explanation.record.necessary] == [("defect",)]
    assert explanation.record.grown == (("defect",) if feather or side > 224 else ())


def test_concepts_that_shrink_to_one_pixel_all_survive():
    mask = np.zeros((640, 640), np.uint8)
    mask[300, 300:304] = [1, 2, 3, 4]
    view = frame(
        suffice.load_sample(np.zeros((640, 640, 3), np.uint8), mask, names=toy.NAMES),
        geometry("crop"),
        suffice.Settings(),
    )
    assert (len(view.concepts), len(view.grown), view.cropped) == (5, 4, ())
