"""Times the Python peers for run.R, and prints one number per line.

    peers.py fit <peer> <file of float64 rows> <column count> <seed count>
    peers.py clean <input EDF> <output EDF> <reference channel>

Prints nothing if a required module is not installed.
"""

import resource
import statistics
import sys
import time
import warnings


def load_scikit_learn():
    from sklearn.decomposition import FastICA

    def fit(x, seed):
        return FastICA(whiten_solver="eigh", max_iter=1000, random_state=seed).fit(x).components_

    return fit


def load_picard():
    from picard import picard

    def fit(x, seed):
        whitening, rotation, _ = picard(x.T, random_state=seed)
        return rotation @ whitening

    return fit


def load_mne_infomax():
    import mne

    mne.set_log_level("ERROR")
    ica_class = mne.preprocessing.ICA

    def fit(x, seed):
        raw = mne.io.RawArray(x.T, mne.create_info(x.shape[1], 128, "eeg"))
        ica = ica_class(n_components=x.shape[1], method="infomax", random_state=seed).fit(raw)
        return ica.unmixing_matrix_ @ ica.pca_components_ / ica.pre_whitener_.T

    return fit


LOADERS = {"scikit-learn": load_scikit_learn, "Picard": load_picard, "MNE": load_mne_infomax}


def time_fit(peer, path, column_count, seed_count):
    """Returns the median time, and then the unmixing weights of each component."""
    import numpy

    fit = LOADERS[peer]()
    x = numpy.fromfile(path).reshape(-1, int(column_count))
    times, matrices = [], []
    for seed in range(int(seed_count)):
        started = time.perf_counter()
        matrices.append(fit(x, seed))
        times.append(time.perf_counter() - started)
    return [statistics.median(times), *matrices[0].ravel()]


def get_peak_mb():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def time_cleaning(input_path, output_path, reference):
    """Returns the time, the increase of the peak memory, and the count of removed components."""
    import edfio  # noqa: F401 (raw.export() needs it)
    import mne
    import picard  # noqa: F401

    mne.set_log_level("ERROR")
    ica = mne.preprocessing.ICA(method="picard", random_state=0)
    initial_mb = get_peak_mb()
    started = time.perf_counter()
    raw = mne.io.read_raw_edf(input_path, eog=[reference], preload=True)
    ica.fit(raw.copy().filter(1, None), picks="eeg")
    ica.exclude, _ = ica.find_bads_eog(raw, measure="correlation", threshold=0.6)
    ica.apply(raw).export(output_path, overwrite=True)
    return [time.perf_counter() - started, get_peak_mb() - initial_mb, len(ica.exclude)]


def main():
    warnings.simplefilter("ignore")
    try:
        results = {"fit": time_fit, "clean": time_cleaning}[sys.argv[1]](*sys.argv[2:])
    except ModuleNotFoundError as error:
        print(f"Skipping a Python peer, which needs {error.name}", file=sys.stderr)
        return
    for value in results:
        print(float(value))


if __name__ == "__main__":
    main()
