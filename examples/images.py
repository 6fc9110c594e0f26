"""Compress and denoise simulated images, and find the closest one. Each pixel is a variable."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

import pcareport as pr

SIDE = 24
random = np.random.default_rng(0)

# A soft ring at a random place and of a random size, with noise on top.
y, x = np.mgrid[:SIDE, :SIDE].reshape(2, 1, -1)
across, down = random.uniform(9, 14, (2, 1500, 1))
radius = random.uniform(4, 8, (1500, 1))
clean = np.exp(-((np.hypot(x - across, y - down) - radius) ** 2) / 8)
noisy = clean + random.normal(0, 0.25, clean.shape)

known, new = noisy[5:], noisy[:5]
fit = pr.pca(known, scale=False, keep=20)
restored = fit.reconstruct(new).to_numpy()
closest = [known[fit.nearest(image, count=1).index[0]] for image in new]

print(f"Each image takes {fit.n_components} numbers in place of {SIDE**2}.")
print(f"Its error falls from {np.std(new - clean[:5]):.2f} to {np.std(restored - clean[:5]):.2f}.")

rows = {"Clean": clean[:5], "Noisy": new, "Restored": restored, "Closest known": closest}
figure = Figure(figsize=(7, 5.6), layout="constrained")
for axes, (name, images) in zip(figure.subplots(4, 5), rows.items(), strict=True):
    axes[0].set_ylabel(name)
    for ax, image in zip(axes, images, strict=True):
        ax.imshow(image.reshape(SIDE, SIDE), cmap="gray", vmin=0, vmax=1)
        ax.set(xticks=[], yticks=[])

output = Path(__file__).parent / "output"
output.mkdir(exist_ok=True)
figure.savefig(output / "images.png")
