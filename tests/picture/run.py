"""Compares --preprocess with the toolkits' own code: run.py [folder of models]

The tensor that enters the network must be within one grey level on 99.9% of its values. With the
folder, so it must be for each config there, and three models must give the toolkit's results.
"""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "reference"))
import environments

# Pillow 13 resizes some pictures in another order of axes than the releases before it.
PACKAGES = [one for one in environments.PACKAGES["onnx"] if not one.startswith("pillow")]
PACKAGES += ["pillow==12.0.0", "opencv-python-headless==4.10.0.84", "pyyaml==6.0.2"]

if __name__ == "__main__":
    environments.enter("picture", PACKAGES)
    from compare import main

    sys.exit(main(Path(sys.argv[1]) if len(sys.argv) > 1 else None))
