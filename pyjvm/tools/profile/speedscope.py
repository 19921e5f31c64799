"""The file format of the speedscope viewer: a sampled profile for each thread."""

import json
from collections import defaultdict

from pyjvm import __version__
from pyjvm.tools.profile.model import Profile, Sample
from pyjvm.tools.profile.stacks import Frame

SCHEMA = "https://www.speedscope.app/file-format-schema.json"  # viewers know the format by this


def speedscope_text(profile: Profile) -> str:
    """A method has a frame for each tier that it ran in."""
    frames: dict[Frame, int] = {}
    threads: dict[str, list[Sample]] = defaultdict(list)
    for sample in profile.samples:
        threads[sample.thread].append(sample)
    profiles = [
        {
            "type": "sampled",
            "name": thread,
            "unit": "milliseconds",
            "startValue": 0,
            "endValue": sum(sample.weight for sample in samples),
            "samples": [
                [frames.setdefault(frame, len(frames)) for frame in reversed(sample.stack)]
                for sample in samples
            ],
            "weights": [sample.weight for sample in samples],
        }
        for thread, samples in threads.items()
    ]
    names = [{"name": f"{frame.function} [{frame.tier}]"} for frame in frames]
    return json.dumps(
        {
            "$schema": SCHEMA,
            "name": profile.command,
            "exporter": f"pyjvm {__version__}",
            "shared": {"frames": names},
            "profiles": profiles,
        }
    )
