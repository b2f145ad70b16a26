"""Real processes that are killed or run out of disk. They are forked from a server that has imported torch once."""

import multiprocessing
import random
import resource
import signal
import time

import pytest

import suffice
from tests import toy

CONTEXT = multiprocessing.get_context("forkserver")
CONTEXT.set_forkserver_preload(["suffice.api.audit"])


def audit(data, out, started, disk=None):
    def slowly(images):
        time.sleep(0.004)
        return toy.classify(images)

    if disk:
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (disk, disk))
    started.set()
    try:
        suffice.audit(toy.model(slowly), data, out=out, batch_size=4)
    except OSError as error:
        raise SystemExit(3 if "Nothing saved so far is lost" in str(error) else 1) from None


def start(*arguments, **options):
    started = CONTEXT.Event()
    process = CONTEXT.Process(target=audit, args=(*arguments, started), kwargs=options)
    process.start()
    assert started.wait(120)
    return process


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    folder = tmp_path_factory.mktemp("unbroken")
    data = toy.write_data(folder / "data", 150)
    return data, list(suffice.audit(toy.model(), data, out=folder / "run").records())


def saved(out):
    try:
        return len(suffice.Run(out).digests())
    except suffice.InputError:
        return 0


def test_twenty_kills_at_random_moments_change_nothing(unbroken, tmp_path):
    (data, expected), out, rng, counts = unbroken, tmp_path / "run", random.Random(0), [0]
    for kill in range(20):
        process = start(data, out)
        # The first kills fall in the start-up; the rest wait for progress, however slow the machine is.
        while kill >= 5 and process.is_alive() and saved(out) == counts[-1]:
            time.sleep(0.005)
        time.sleep(rng.uniform(0, 0.06))
        process.kill()
        process.join()
        assert process.exitcode == -signal.SIGKILL
        counts.append(saved(out))
    assert counts == sorted(counts) and 15 <= counts[-1] < 150
    assert list(suffice.audit(toy.model(), data, out=out).records()) == expected


def test_a_full_disk_leaves_the_run_readable(unbroken, tmp_path):
    data, expected = unbroken
    process = start(data, tmp_path / "run", disk=120_000)
    process.join()
    assert process.exitcode == 3
    run = suffice.Run(tmp_path / "run")
    assert run.partial and set() < set(run.records()) < set(expected)
    assert list(suffice.audit(toy.model(), data, out=run.folder).records()) == expected
