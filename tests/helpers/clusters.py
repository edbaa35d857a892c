"""A Dask cluster for the tests that name a scheduler by its address."""


def local_cluster():
    from distributed import LocalCluster

    options = {"dashboard_address": None, "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0", "dashboard": False}}
    return LocalCluster(n_workers=1, processes=False, protocol="tcp://", host="127.0.0.1", **options)
