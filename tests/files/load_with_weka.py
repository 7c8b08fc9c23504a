"""For each ARFF file given, writes what Weka's own loader reads as .json, and Weka's own text of it as .weka.arff."""

import json
import sys
from pathlib import Path

import jpype

from fsparity.bridge.jvm.start import bundled_jars

jpype.startJVM("-Duser.timezone=UTC", classpath=list(map(str, bundled_jars())), convertStrings=True)
for path in map(Path, sys.argv[1:]):
    data = jpype.JClass("weka.core.Instances")(jpype.JClass("java.io.StringReader")(path.read_bytes().decode()))
    attributes = [data.attribute(column) for column in range(data.numAttributes())]
    loaded = {
        "names": [attribute.name() for attribute in attributes],
        "levels": [list(map(attribute.value, range(attribute.numValues()))) for attribute in attributes],
        "values": [list(row.toDoubleArray()) for row in data],
    }
    path.with_suffix(".json").write_text(json.dumps(loaded))
    rows = "".join(f"{row.toStringMaxDecimalDigits(340)}\n" for row in data)
    path.with_suffix(".weka.arff").write_bytes(f"{data.stringFreeStructure()}\n{rows}".encode())
