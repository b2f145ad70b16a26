"""A real scheduler and two worker processes, on loopback."""

import os
import signal
import threading
import time

import psutil
import pytest
from distributed import Client

import suffice
from suffice.runs.cluster import local_cluster
from tests import toy


@pytest.fixture(scope="module")
def client():
    with local_cluster(2) as cluster, Client(cluster, set_as_default=False) as client:
        yield client


def test_a_local_cluster_listens_on_loopback_only(client):
    processes = [psutil.Process(), *psutil.Process().children(recursive=True)]
    sockets = [socket for process in processes for socket in process.net_connections("inet")]
    assert sum(socket.status == "LISTEN" for socket in sockets) >= 5
    assert {address.ip for socket in sockets for address in (socket.laddr, socket.raddr) if address} == {"127.0.0.1"}


def test_a_module_in_memory_reaches_the_workers_of_a_scheduler_address(client, tmp_path):
    data, model = toy.write_data(tmp_path / "data", 6), suffice.load_model(toy.network(), **toy.NETWORK_OPTIONS)
    run = suffice.audit(model, data, out=tmp_path / "run", cluster=client.scheduler.address)
    assert len(list(run.records())) == 6 and suffice.verify(run, model=model).passed


def test_workers_load_the_model_once_and_one_can_be_killed_midway(client, tmp_path):
    data, out, loads = toy.write_data(tmp_path / "data", 90), tmp_path / "run", tmp_path / "loads"
    body = (
        f"time.sleep(0.01); return toy.classify(images)\nprint(os.getpid(), file=open({str(loads)!r}, 'a'), flush=True)"
    )
    model, victim, at_kill = toy.model(toy.write_model(tmp_path, body)[1]), min(client.run(os.getpid).values()), []

    def kill_midway():
        while str(victim) not in loads.read_text().split() or not suffice.Run(out).digests():
            time.sleep(0.01)
        at_kill.append(suffice.Run(out).pending)
        os.kill(victim, signal.SIGKILL)

    threading.Thread(target=kill_midway, daemon=True).start()
    run = suffice.audit(model, data, out=out, cluster=client, batch_size=4)
    assert at_kill[0] > 0
    assert list(run.records()) == list(suffice.audit(toy.model(), data, out=tmp_path / "alone").records())
    pids = loads.read_text().split()
    assert len(pids) == len(set(pids)) >= 3


def test_local_workers_give_the_records_of_one_process(tmp_path):
    data = toy.write_data(tmp_path / "data")
    runs = [suffice.audit(toy.model(), data, out=tmp_path / f"run{n}", workers=n) for n in (1, 2)]
    assert list(runs[0].records()) == list(runs[1].records())


def test_samples_in_memory_reach_the_workers(client, tmp_path):
    samples = [toy.sample(["sun", "leaf"], seed) for seed in range(4)]
    runs = [
        suffice.audit(toy.model(), samples, out=tmp_path / f"run{n}", cluster=c) for n, c in enumerate((None, client))
    ]
    assert list(runs[0].records()) == list(runs[1].records()) != []
